// SPDX-License-Identifier: GPL-2.0-only
// rules: filter-missing filter-polarity add-return

static int any_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}

static int bound_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	event->cpu = owner;
	return 0;
}

static bool serves(struct perf_event *event, int cpu)
{
	if (event->attr.config1 & BIT_ULL(cpu))
		return true;
	return false;
}

static int picky_add(struct perf_event *event, int flags)
{
	if (!serves(event, smp_processor_id()))
		return -ENODEV;
	return 0;
}

static int full_add(struct perf_event *event, int flags)
{
	struct counters *here = per_cpu_ptr(counters, smp_processor_id());

	if (firmware_start(smp_processor_id()))
		return -EIO;
	if (here->used == COUNTERS)
		return 1; /* expect: add-return */
	return 0;
}

static int right_match(struct perf_event *event)
{
	return serves(event, smp_processor_id());
}

static int wrong_match(struct perf_event *event) /* expect: filter-polarity */
{
	return !serves(event, smp_processor_id());
}

static bool right_filter(struct pmu *pmu, int cpu)
{
	return !cpumask_test_cpu(cpu, &supported);
}

static void test_cpu(int cpu, bool *skip)
{
	*skip = cpumask_test_cpu(cpu, &supported); /* expect: filter-polarity */
}

static bool wrong_filter(struct pmu *pmu, int cpu)
{
	bool skip = false;

	static_call_cond(demo_filter)(cpu, &skip);
	return skip;
}

void choose(void)
{
	static_call_update(demo_filter, test_cpu);
}

static bool plain_filter(struct pmu *pmu, int cpu)
{
	return cpumask_test_cpu(cpu, &supported); /* expect: filter-polarity */
}

static bool idle_filter(struct pmu *pmu, int cpu)
{
	return false;
}

static struct pmu missing = { .event_init = any_init, .add = picky_add }; /* expect: filter-missing */
static struct pmu pinned = { .event_init = bound_init, .add = picky_add };
static struct pmu anywhere = { .event_init = any_init, .add = full_add };
static struct pmu matched = { .event_init = any_init, .add = picky_add, .filter_match = right_match };
static struct pmu mismatched = { .event_init = any_init, .add = picky_add, .filter_match = wrong_match };
static struct pmu filtered = { .event_init = any_init, .filter = right_filter };
static struct pmu reversed = { .event_init = any_init, .filter = wrong_filter };
static struct pmu plain = { .event_init = any_init, .filter = plain_filter };
static struct pmu hybrid = {
	.event_init = any_init, /* expect: filter-missing */
	.capabilities = PERF_PMU_CAP_EXTENDED_HW_TYPE,
	.filter = idle_filter,
};
