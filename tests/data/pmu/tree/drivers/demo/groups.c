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
