// SPDX-License-Identifier: GPL-2.0-only
/* Groups, and how the counters are shared out. */
#include "guest/mock/bench.h"

static void with_software(const char *name, uint64_t config)
{
	struct perf_event_attr software = event_of(PERF_TYPE_SOFTWARE, config);
	int fds[3];

	if (trial(pmu.code.event_init, "open two of %s under a %s leader", event_text(&pmu.usual),
		  name)) {
		fds[0] = open_cpu(pinned(software), pmu_owner(), NO_GROUP);
		fds[1] = try_member(&pmu.usual, fds[0]);
		fds[2] = try_member(&pmu.usual, fds[0]);
		if (fds[1] >= 0 && look_at(fds[1]).active)
			count_of(fds[1]);
		close_all(fds, 3);
	}
	if (trial(pmu.code.event_init, "open a group of two %s with a %s between them",
		  event_text(&pmu.usual), name)) {
		fds[0] = start_usual();
		fds[1] = try_open_cpu(software, look_at(fds[0]).cpu, fds[0]);
		fds[2] = try_member(&pmu.usual, fds[0]);
		close_all(fds, 3);
	}
}

/* One more than the counters, and further, for an array of members that has no bound. */
static void overfill(void)
{
	int fds[MAX_COUNTERS];
	size_t room, count = 0, idle = 0;

	if (!trial(pmu.code.event_init, "open more of %s in one group than there are counters",
		   event_text(&pmu.usual)))
		return;
	room = fill_counters(&pmu.usual, fds);
	close_all(fds, room);
	did("%zu of them run at once", room);
	for (; count < MAX_COUNTERS && count < room + 3; count++) {
		fds[count] = try_member(&pmu.usual, count ? fds[0] : NO_GROUP);
		if (fds[count] < 0)
			break;
		if (!idle && !look_at(fds[count]).active)
			idle = count + 1;
	}
	if (idle)
		fault_at(
			GROUP_IDLE, "", pmu.code.event_init,
			"a group of %zu events opens on a PMU with %zu counter%s for them, and never runs",
			idle, room, room == 1 ? "" : "s");
	close_all(fds, count);
}

/* A field that the PMU has only once, such as a filter, must be equal in a group. */
static void mix(const struct sysfs_field *field)
{
	struct named_event other = pmu.usual;
	bool runs;
	int fds[2];

	other.config[field->word] ^= field->mask & -field->mask;
	if (!trial(pmu.code.event_init, "open a group of two events that differ in the field %s",
		   field->name))
		return;
	fds[0] = start_usual();
	fds[1] = try_member(&pmu.usual, fds[0]);
	runs = fds[1] >= 0 && look_at(fds[1]).active;
	close_all(fds, 2);
	fds[0] = try_start(&other);
	runs &= fds[0] >= 0 && look_at(fds[0]).active;
	close(fds[0]);
	if (!runs)
		return;
	fds[0] = start_usual();
	did("open %s in its group", event_text(&other));
	fds[1] = try_member(&other, fds[0]);
	if (fds[1] >= 0 && !look_at(fds[1]).active)
		fault_at(GROUP_IDLE, field->name, pmu.code.event_init,
			 "a group whose events differ in %s opens, and never runs", field->name);
	close_all(fds, 2);
}

struct counter_user {
	struct bench_counter counter;
	struct mock_trace start;
};

static int start_traced(const struct named_event *event, struct mock_trace *start)
{
	int fd;

	take_trace();
	fd = try_start(event);
	*start = *take_trace();
	return fd;
}

/* A counter that runs freely can serve many events, but not if to close one turns it off. */
static bool takes_counter(int *fd, const struct counter_user *user)
{
	if (look_at(*fd).index != look_at(user->counter.fd).index ||
	    counter_find(*fd).address != user->counter.address)
		return false;
	take_trace();
	close(*fd);
	*fd = -1;
	return writes_more(take_trace(), &user->start);
}

/* The events beside it are each of sysfs in turn, or all the same. */
static void share(const struct named_event *event, bool same)
{
	struct counter_user user = { 0 };
	int fds[MAX_COUNTERS];
	size_t count = 0;

	if (!trial(pmu.code.add, "open %s, then other events until no counter is left",
		   event_text(event)))
		return;
	while (count < MAX_COUNTERS) {
		const struct named_event *next = same || !count || !pmu.event_count ?
							 event :
							 &pmu.events[count % pmu.event_count];
		struct mock_trace start;
		int *fd = &fds[count++];

		*fd = start_traced(next, &start);
		if (*fd < 0)
			continue;
		if (!look_at(*fd).active)
			break;
		if (user.counter.address && !user.counter.selected && takes_counter(fd, &user)) {
			did("open %s as event number %zu, and close it", event_text(next), count);
			fault_at(COUNTER_SHARED, "", pmu.code.add,
				 "add gives an event the counter that another is using");
			break;
		}
		/* If so many run, the PMU may have no bound. Then it is the last ones that share. */
		if (*fd >= 0 && (count == 1 || count == MAX_COUNTERS - 1))
			user = (struct counter_user){ counter_find(*fd), start };
	}
	close_all(fds, count);
}

static void share_same(const struct named_event *event)
{
	share(event, true);
}

static void refill(void)
{
	int fds[MAX_COUNTERS];
	size_t before, after;

	if (!trial(pmu.code.del, "take every counter with %s, close them, and do it again",
		   event_text(&pmu.usual)))
		return;
	before = fill_counters(&pmu.usual, fds);
	close_all(fds, before);
	after = fill_counters(&pmu.usual, fds);
	close_all(fds, after);
	if (after < before)
		fault_at(COUNTER_KEPT, "", pmu.code.del,
			 "%zu events ran at once, and after they were closed only %zu do", before,
			 after);
}

static void group_pmu(void)
{
	mock_do(MOCK_SET_MODE, MOCK_QUIET);
	refill();
	with_software("cpu-clock", PERF_COUNT_SW_CPU_CLOCK);
	with_software("task-clock", PERF_COUNT_SW_TASK_CLOCK);
	with_software("dummy", PERF_COUNT_SW_DUMMY);
	overfill();
	for (size_t i = 0; i < pmu.field_count; i++)
		mix(&pmu.fields[i]);
	share(&pmu.usual, false);
	each_kind_of_event(share_same);
	mock_do(MOCK_SET_MODE, 0);
}

void scenario_groups(void)
{
	each_pmu(group_pmu);
}
