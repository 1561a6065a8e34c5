// SPDX-License-Identifier: GPL-2.0-only

static int any_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}

static bool wrong_filter(struct pmu *pmu, int cpu)
{
	return cpumask_test_cpu(cpu, &big); /* expect: filter-polarity error */
}
static struct pmu wrong = { .event_init = any_init, .filter = wrong_filter };

static bool right_filter(struct pmu *pmu, int cpu)
{
	return !cpumask_test_cpu(cpu, &big);
}
static struct pmu right = { .event_init = any_init, .filter = right_filter };

static int wrong_match(struct perf_event *event)
{
	return !cpumask_test_cpu(smp_processor_id(), &little); /* expect: filter-polarity error */
}
static struct pmu mismatched = { .event_init = any_init, .filter_match = wrong_match };

static int right_match(struct perf_event *event)
{
	return cpumask_test_cpu(smp_processor_id(), &middle);
}
static struct pmu matched = { .event_init = any_init, .filter_match = right_match };

/* This mask lists the CPUs that cannot count. */
static int wary_add(struct perf_event *event, int flags)
{
	if (cpumask_test_cpu(smp_processor_id(), &broken))
		return -ENOENT;
	return 0;
}

static bool wary_filter(struct pmu *pmu, int cpu)
{
	return cpumask_test_cpu(cpu, &broken);
}
static struct pmu wary = { .event_init = any_init, .add = wary_add, .filter = wary_filter };

static bool stored_filter(struct pmu *pmu, int cpu)
{
	bool skip = cpumask_test_cpu(cpu, &other); /* known miss: filter-polarity error */

	return skip;
}
static struct pmu stored = { .event_init = any_init, .filter = stored_filter };
