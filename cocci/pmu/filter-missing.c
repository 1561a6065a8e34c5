// SPDX-License-Identifier: GPL-2.0-only

static int any_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}

static int picky_add(struct perf_event *event, int flags)
{
	if (!cpumask_test_cpu(smp_processor_id(), &supported))
		return -ENOENT;
	return 0;
}

static int local_add(struct perf_event *event, int flags)
{
	int cpu = raw_smp_processor_id();

	if (unlikely(!cpumask_test_cpu(cpu, &supported))) {
		pr_debug("not here\n");
		return -ENODEV;
	}
	return 0;
}

static int bit_add(struct perf_event *event, int flags)
{
	return event->attr.config1 & BIT_ULL(smp_processor_id()) ? 0 : -ENODEV;
}

static int easy_add(struct perf_event *event, int flags)
{
	return 0;
}

static struct pmu picky = {
	.event_init = any_init, /* expect: filter-missing warning */
	.add = picky_add,
};

static struct pmu local = {
	.add = local_add,
	.event_init = any_init, /* expect: filter-missing warning */
};

static struct pmu bit = {
	.event_init = any_init, /* known miss: filter-missing warning */
	.add = bit_add,
};

static struct pmu easy = { .event_init = any_init, .add = easy_add };

// file: drivers/demo/filtered.c
static int picky_add(struct perf_event *event, int flags)
{
	if (!cpumask_test_cpu(smp_processor_id(), &supported))
		return -ENOENT;
	return 0;
}

static int any_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}

static int match(struct perf_event *event)
{
	return cpumask_test_cpu(smp_processor_id(), &supported);
}

static struct pmu filtered = { .event_init = any_init, .add = picky_add, .filter_match = match };

// file: drivers/demo/bound.c
static int picky_add(struct perf_event *event, int flags)
{
	if (!cpumask_test_cpu(smp_processor_id(), &supported))
		return -ENOENT;
	return 0;
}

static int bound_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->cpu < 0)
		return -EINVAL;
	event->cpu = owner;
	return 0;
}

static struct pmu bound = { .event_init = bound_init, .add = picky_add };
