// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign errno-owned init-no-type-test init-early-write

static int greedy_init(struct perf_event *event) /* expect: init-no-type-test */
{
	if (event->pmu != &greedy)
		return -ENOENT;
	if (is_sampling_event(event))
		return -EINVAL;
	return 0;
}
static struct pmu greedy = { .event_init = greedy_init };

static int blunt_init(struct perf_event *event) /* expect: init-no-type-test */
{
	return 0;
}
static struct pmu blunt = { .event_init = blunt_init };

static int trusting_init(struct perf_event *event) /* expect: init-no-type-test */
{
	event->hw.config = to_unit(event->pmu)->vendor->encode(event);
	return 0;
}
static struct pmu trusting = { .event_init = trusting_init };

void start(void)
{
	perf_pmu_register(&blunt, "blunt", -1);
}
