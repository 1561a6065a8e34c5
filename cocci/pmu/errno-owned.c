// SPDX-License-Identifier: GPL-2.0-only

static int plain_init(struct perf_event *event)
{
	struct perf_event_attr *attr = &event->attr;
	u64 config = event->attr.config;

	if (!hardware_present)
		return -ENOENT;
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (!to_box(event->pmu)->present)
		return -ENOENT;
	if (event->attr.config > 7)
		return -ENOENT; /* expect: errno-owned error */
	if (config == 5)
		return -ENOENT; /* expect: errno-owned error */
	if (unlikely(is_sampling_event(event) || attr->exclude_user)) {
		pr_debug("counting only\n");
		return -ENOENT; /* expect: errno-owned error */
	}
	if (event->attr.config1)
		return -EINVAL;
	return 0;
}
static struct pmu plain = { .event_init = plain_init };

static int joined_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type || event->attr.config > 7)
		return -ENOENT; /* expect: errno-owned error */
	return 0;
}

void set_up(struct pmu *joined)
{
	joined->event_init = joined_init;
}

static int absent_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type || !hardware_present)
		return -ENOENT;
	return 0;
}
static struct pmu absent = { .event_init = absent_init };

/* A generic event that this PMU cannot map may be another's. */
static int generic_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_HARDWARE)
		return -ENOENT;
	if (!generic[event->attr.config])
		return -ENOENT;
	return 0;
}
static struct pmu generic = { .event_init = generic_init };

static int validate(struct perf_event *event)
{
	return event->attr.config > 7 ? -ENOENT : 0; /* known miss: errno-owned error */
}

static int helped_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return validate(event);
}
static struct pmu helped = { .event_init = helped_init };

/* No PMU's callback: its caller may go on to another table. */
int look_up(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.config > 7)
		return -ENOENT;
	return 0;
}
