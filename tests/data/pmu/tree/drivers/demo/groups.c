// SPDX-License-Identifier: GPL-2.0-only
// rules: group-foreign group-leader-walk group-size

static bool fits(struct perf_event *member)
{
	struct unit *unit = container_of(member->pmu, struct unit, pmu);

	if (is_software_event(member))
		return true;
	return unit->free > 0; /* expect: group-foreign */
}

static int casting_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return fits(event->group_leader) ? 0 : -EINVAL;
}
static struct pmu casting = { .event_init = casting_init };

static int walking_init(struct perf_event *event)
{
	struct perf_event *sibling, *members[COUNTERS];
	int count = 0;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	for_each_sibling_event(sibling, event->group_leader) { /* expect: group-leader-walk */
		if (sibling->pmu == event->pmu)
			members[count++] = sibling; /* expect: group-size */
	}
	return count <= COUNTERS ? 0 : -EINVAL;
}
static struct pmu walking = { .event_init = walking_init };

static int counting_init(struct perf_event *event)
{
	struct perf_event *sibling;
	int count = 1;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->group_leader == event)
		return 0;
	for_each_sibling_event(sibling, event->group_leader) /* expect: group-foreign */
		count += !is_software_event(sibling);
	return count <= COUNTERS ? 0 : -EINVAL;
}
static struct pmu counting = { .event_init = counting_init };

static int scarce_add(struct perf_event *event, int flags)
{
	return used == COUNTERS ? -EAGAIN : 0;
}

static int careless_init(struct perf_event *event) /* expect: group-size */
{
	struct perf_event *sibling;
	int count = 0;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->group_leader != event)
		for_each_sibling_event(sibling, event->group_leader)
			count += width(sibling->pmu == event->pmu);
	return 0;
}
static struct pmu careless = { .event_init = careless_init, .add = scarce_add };

static bool same_filter(struct perf_event *one, struct perf_event *other)
{
	return one->pmu == other->pmu && one->attr.config1 == other->attr.config1;
}

static int comparing_init(struct perf_event *event) /* expect: group-size */
{
	struct perf_event *sibling;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->group_leader != event)
		for_each_sibling_event(sibling, event->group_leader)
			if (!is_software_event(sibling) && !same_filter(sibling, event))
				return -EINVAL;
	return 0;
}
static struct pmu comparing = { .event_init = comparing_init, .add = scarce_add };

/* The leader and the siblings each lack their test. */
static int trusting_init(struct perf_event *event)
{
	struct perf_event *sibling, *leader = event->group_leader;
	int used;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (leader == event)
		return 0;
	used = BIT(leader->hw.idx); /* expect: group-foreign */
	for_each_sibling_event(sibling, leader)
		used |= BIT(sibling->hw.idx); /* expect: group-foreign */
	return used == ALL ? -EINVAL : 0;
}
static struct pmu trusting = { .event_init = trusting_init };

static int colliding_init(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (leader == event)
		return 0;
	if (leader->pmu != event->pmu && !is_software_event(leader))
		return -EINVAL;
	if (COLUMN(event->attr.config) == COLUMN(leader->attr.config)) /* expect: group-foreign */
		return -EINVAL;
	return 0;
}
static struct pmu colliding = { .event_init = colliding_init };

/* The first loop has refused any foreign sibling before the second reads it. */
static int careful_init(struct perf_event *event)
{
	struct perf_event *sibling, *leader = event->group_leader;
	int count = 0, used[COUNTERS];

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (leader == event)
		return 0;
	if (leader->pmu != event->pmu && !is_software_event(leader))
		return -EINVAL;
	for_each_sibling_event(sibling, leader)
		if (sibling->pmu != event->pmu)
			return -EINVAL;
	for_each_sibling_event(sibling, leader) {
		if (count == COUNTERS)
			return -EINVAL;
		used[count++] = sibling->hw.idx;
	}
	return 0;
}
static struct pmu careful = { .event_init = careful_init, .add = scarce_add };

/* A new leader has no siblings, and only a CPU's PMU has this capability. */
static int hybrid_init(struct perf_event *event)
{
	struct perf_event *sibling, *leader = event->group_leader;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (leader->pmu->event_init == hybrid_init)
		leader->hw.flags |= GROUPED;
	if (!leader->nr_siblings)
		return 0;
	for_each_sibling_event(sibling, leader)
		if (sibling->pmu->capabilities & PERF_PMU_CAP_EXTENDED_HW_TYPE)
			sibling->hw.flags |= GROUPED;
	return 0;
}
static struct pmu hybrid = { .event_init = hybrid_init };
