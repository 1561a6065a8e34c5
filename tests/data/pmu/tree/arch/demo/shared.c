// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign errno-owned init-no-type-test init-early-write

static int low_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_RAW && event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.config >= HIGH_BASE)
		return -ENOENT;
	if (event->attr.config & 1)
		return -EINVAL;
	return 0;
}
static struct pmu low = { .event_init = low_init };

static int high_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_RAW && event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.config < HIGH_BASE)
		return -EINVAL; /* expect: errno-foreign */
	return 0;
}
static struct pmu high = { .event_init = high_init };
