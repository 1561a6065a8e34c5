// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign errno-owned init-no-type-test init-early-write

static int base_init(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	u64 config = event->attr.config;

	event->cpu = owner; /* expect: init-early-write */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	hw->config = config;
	return 0;
}
static struct pmu base = { .event_init = base_init };

static int hasty_init(struct perf_event *event)
{
	struct hw_perf_event *hw = &event->hw;
	int err = base_init(event);

	hw->config &= MASK; /* expect: init-early-write */
	return err;
}
static struct pmu hasty = { .event_init = hasty_init };

static int patient_init(struct perf_event *event)
{
	int err = base_init(event);

	if (!err)
		event->hw.config &= MASK;
	return err;
}
static struct pmu patient = { .event_init = patient_init };
