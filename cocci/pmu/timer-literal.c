// SPDX-License-Identifier: GPL-2.0-only

#define POLL 10000000000ULL /* expect: timer-literal note */
#define BOX_HRTIMER_INTERVAL (60 * 1000000000LL) /* expect: timer-literal note */
#define CLOCK_HZ 1000000000

static u64 idle_period = 5000000000; /* expect: timer-literal note */

static struct box box = {
	.period = 2000000000, /* expect: timer-literal note */
	.rate = 3000000000,
};

static int any_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}
static struct pmu polled = { .event_init = any_init };

void start(struct box *box)
{
	u64 first = 4000000000; /* expect: timer-literal note */
	u64 far = 7000000000; /* known miss: timer-literal note */
	u64 near = far;

	box->slack = 1000000000; /* expect: timer-literal note */
	box->hz = 1000000000;
	hrtimer_start(&timer, ns_to_ktime(POLL), HRTIMER_MODE_REL);
	hrtimer_start_range_ns(&timer, first + near, box->slack, HRTIMER_MODE_REL);
	hrtimer_forward_now(&timer, busy ? box->period : idle_period);
	hrtimer_forward_now(&timer, ns_to_ktime(1000000000)); /* expect: timer-literal note */
	hrtimer_forward_now(&timer, ns_to_ktime(1500000000));
}
