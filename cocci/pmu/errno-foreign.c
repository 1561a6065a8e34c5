// SPDX-License-Identifier: GPL-2.0-only

static int late_init(struct perf_event *event)
{
	if (!container_of(event->pmu, struct unit, pmu))
		return -EINVAL;
	if (has_branch_stack(event))
		return -EOPNOTSUPP; /* expect: errno-foreign error */
	if (event->cpu < 0 || event->attr.exclude_user)
		return -EINVAL; /* expect: errno-foreign error */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event))
		return -EINVAL;
	return 0;
}
static struct pmu late = { .event_init = late_init };

static int blunt_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -EINVAL; /* expect: errno-foreign error */
	return 0;
}

void set_up(struct unit *unit)
{
	unit->pmu.event_init = blunt_init;
}

/* The second test of the type is dead. */
static int twice_init(struct perf_event *event)
{
	if (!is_ours(event))
		return -ENOENT;
	if (event->cpu < 0)
		return -EINVAL;
	if (event->attr.type != event->pmu->type)
		return -EINVAL;
	return 0;
}
static struct pmu twice = { .event_init = twice_init };

static bool is_ours(struct perf_event *event)
{
	return event->attr.type == event->pmu->type;
}

static int preset_init(struct perf_event *event)
{
	int err = -ENODEV; /* known miss: errno-foreign error */

	if (event->attr.type != event->pmu->type)
		goto out;
	err = 0;
out:
	return err;
}
static struct pmu preset = { .event_init = preset_init };

static int generic_init(struct perf_event *event)
{
	struct unit *unit = event_to_unit(event);

	if (unit->closed)
		return -ENODEV; /* expect: errno-foreign error */
	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
		break;
	default:
		return -ENOENT;
	}
	return 0;
}
static struct pmu generic = { .event_init = generic_init };
