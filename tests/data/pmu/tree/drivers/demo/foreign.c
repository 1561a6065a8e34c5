// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign errno-owned init-no-type-test init-early-write

static int early_init(struct perf_event *event)
{
	if (has_branch_stack(event))
		return -EOPNOTSUPP; /* expect: errno-foreign */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event))
		return -EINVAL;
	return 0;
}
static struct pmu early = { .event_init = early_init };

static int preset_init(struct perf_event *event)
{
	struct perf_event_attr *attr = &event->attr;
	int err = -ENODEV; /* expect: errno-foreign */

	if (attr->type != event->pmu->type)
		goto out;
	err = 0;
out:
	return err;
}
static struct pmu preset = { .event_init = preset_init };

static int map(u32 type)
{
	switch (type) {
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_RAW:
		return 1;
	default:
		return -EINVAL; /* expect: errno-foreign */
	}
}

static int mapped_init(struct perf_event *event)
{
	int id = map(event->attr.type);

	return id < 0 ? id : 0;
}
static struct pmu mapped = { .event_init = mapped_init };

static int gated_init(struct perf_event *event)
{
	int err = perf_allow_cpu(&event->attr); /* expect: errno-foreign */

	if (unlikely(err))
		return err;
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}
static struct pmu gated = { .event_init = gated_init };

/* The second test of the type, and the test of a container for NULL, are dead. */
static int twice_init(struct perf_event *event)
{
	if (!container_of(event->pmu, struct twice, pmu))
		return -EINVAL;
	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_RAW:
		break;
	default:
		return -ENOENT;
	}
	return map(event->attr.type) < 0 ? -EOPNOTSUPP : 0;
}
static struct pmu twice = { .event_init = twice_init };

static int big_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_HARDWARE)
		return -ENOENT;
	if (event->cpu >= 0 && !cpumask_test_cpu(event->cpu, &big_cpus))
		return -EINVAL; /* expect: errno-foreign */
	return 0;
}
static struct pmu big = { .event_init = big_init, .capabilities = PERF_PMU_CAP_EXTENDED_HW_TYPE };
