// SPDX-License-Identifier: GPL-2.0-only

static int hasty_init(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;

	event->cpu = owner; /* expect: init-early-write error */
	event->hw.idx = -1; /* expect: init-early-write error */
	hw->config = 1; /* known miss: init-early-write error */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	event->hw.config = event->attr.config;
	return 0;
}
static struct pmu hasty = { .event_init = hasty_init };

static int twice_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	event->cpu = owner;
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}
static struct pmu twice = { .event_init = twice_init };

static int lookup_init(struct perf_event *event)
{
	struct unit *unit;

	unit = event_to_unit(event);
	event->hw.idx = -1; /* expect: init-early-write error */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}
static struct pmu lookup = { .event_init = lookup_init };
