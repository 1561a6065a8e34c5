// SPDX-License-Identifier: GPL-2.0-only
// rules: cap-exclude cap-sampling cap-extended-type

static int any_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}

static int strict_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->hw.sample_period || event->attr.exclude_user | event->attr.exclude_kernel)
		return -EINVAL;
	return 0;
}
static struct pmu strict = { .event_init = strict_init };

static struct pmu lax = { .event_init = any_init }; /* expect: cap-exclude cap-sampling */
static struct pmu later = { .event_init = any_init };

static int cluster_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_HARDWARE)
		return -ENOENT;
	if (event->cpu >= 0 && !cpumask_test_cpu(event->cpu, &supported))
		return -ENOENT;
	return strict_init(event) == -EINVAL ? -EINVAL : 0;
}
static struct pmu cluster = { .event_init = cluster_init, .capabilities = PERF_PMU_CAP_NO_INTERRUPT }; /* expect: cap-extended-type */

void finish(void)
{
	int capabilities = PERF_PMU_CAP_NO_EXCLUDE;

	capabilities |= PERF_PMU_CAP_NO_INTERRUPT;
	later.capabilities |= capabilities;
}
