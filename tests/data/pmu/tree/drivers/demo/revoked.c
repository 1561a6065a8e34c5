// SPDX-License-Identifier: GPL-2.0-only
// rules: timer-leak

static int counting_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	return 0;
}

static int polled_add(struct perf_event *event, int flags)
{
	hrtimer_start(&timer, period, HRTIMER_MODE_REL);
	return 0;
}

static void polled_del(struct perf_event *event, int flags)
{
	hrtimer_cancel(&timer);
}

static void polled_read(struct perf_event *event)
{
}

static struct pmu counting = {
	.event_init = counting_init,
	.add = polled_add,
	.del = polled_del,
	.read = polled_read,
};

static struct pmu mapped = {
	.event_init = counting_init,
	.add = polled_add,
	.del = polled_del,
	.read = polled_read,
	.event_unmapped = unmapped,
};

static struct pmu tracing = {
	.event_init = counting_init,
	.add = polled_add,
	.del = polled_del,
	.read = polled_read,
	.setup_aux = setup_aux,
};

int start(void)
{
	hrtimer_setup(&timer, poll, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	return perf_pmu_register(&counting, "counting", -1);
}

void stop(void)
{
	perf_pmu_unregister(&counting); /* expect: old:timer-leak */
}
