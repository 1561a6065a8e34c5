// SPDX-License-Identifier: GPL-2.0-only
// rules: timer-leak timer-literal

static int bound_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	event->cpu = owner;
	return 0;
}
static struct pmu bound = { .event_init = bound_init, .task_ctx_nr = perf_invalid_context };

#define POLL 10000000000ULL /* expect: timer-literal */
#define CLOCK_HZ 1000000000

void start(void)
{
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	hrtimer_start(&timer, ns_to_ktime(POLL), HRTIMER_MODE_REL);
	hrtimer_forward_now(&timer, ns_to_ktime(1000000000)); /* expect: timer-literal */
	perf_pmu_register(&bound, "bound", -1);
}

void leaky_stop(void)
{
	perf_pmu_unregister(&bound); /* expect: timer-leak */
}

void tidy_stop(void)
{
	perf_pmu_unregister(&bound);
	hrtimer_cancel(&timer);
}
