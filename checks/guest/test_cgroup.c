// SPDX-License-Identifier: GPL-2.0-only
/* Cgroup events across CPU hotplug. */
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "uncore.h"

#define CGROUPS "/cgroup"

static void cgroups_mount(void)
{
	if (mkdir(CGROUPS, 0755) == 0)
		must(mount("none", CGROUPS, "cgroup", 0, "perf_event"), "mounting cgroups");
}

static void cgroup_make(const char *name)
{
	cgroups_mount();
	must(mkdir(text_of(CGROUPS "/%s", name), 0755), "making a cgroup");
}

static void cgroup_enter(const char *name, pid_t pid)
{
	write_text(text_of(CGROUPS "/%s/cgroup.procs", name), text_of("%d", pid));
}

static int open_in_cgroup(struct perf_event_attr attr, const char *name, int cpu)
{
	int folder = (int)must(open(text_of(CGROUPS "/%s", name), O_RDONLY), "opening a cgroup");
	int fd = open_event(kept(attr), folder, cpu, NO_GROUP, PERF_FLAG_PID_CGROUP);

	close(folder);
	return fd;
}

void hotplug_cgroup(void)
{
	struct worker_task member = worker_start();
	int theirs, mine;
	uint64_t count;

	cgroup_make("theirs");
	cgroup_make("mine");
	cgroup_enter("theirs", member.pid);
	cgroup_enter("mine", getpid());
	theirs = open_in_cgroup(disabled(cpu_clock()), "theirs", 1);
	cpu_down(1);
	/* The core notes the cgroup of whoever enables the first event, here on another CPU. */
	enable(theirs);
	mine = open_in_cgroup(cpu_clock(), "mine", 1);
	cpu_up(1);
	nap(20 * MS);
	require(!read_event(mine).count,
		"the enabler's cgroup was counted on a CPU that it avoids");
	require_counting(mine, 1, "the event of the cgroup that runs");
	require(!read_event(theirs).count, "an event counts another cgroup");
	count = read_event(mine).count;
	worker_work_on(&member, 1);
	require(read_event(theirs).count, "the event does not count its own cgroup");
	require(read_event(mine).count == count, "an event counts another cgroup");
}

/* Most failures here are use-after-free, which only KASAN reports. */
void hotplug_cgroup_close(void)
{
	int doomed, survivor;

	cgroup_make("doomed");
	cgroup_make("survivor");
	cgroup_enter("doomed", getpid());
	doomed = open_in_cgroup(cpu_clock(), "doomed", 1);
	require_counting(doomed, 1, "a cgroup event");
	cpu_down(1);
	close(doomed);
	survivor = open_in_cgroup(cpu_clock(), "survivor", 1);
	cgroup_enter("survivor", getpid());
	must(rmdir(CGROUPS "/doomed"), "removing a cgroup");
	/* A cgroup is freed some grace periods later. */
	nap(200 * MS);
	cpu_up(1);
	require_counting(survivor, 1, "the event of the other cgroup");
}

/* With an event on the hotplug thread, the core schedules a task context at both ends. */
void hotplug_cgroup_time(void)
{
	const uint64_t offline = 2000 * MS;
	struct reading before, gain;
	int root;

	cgroups_mount();
	open_event(cpu_clock(), find_thread("cpuhp/1"), -1, NO_GROUP, 0);
	root = open_in_cgroup(cpu_clock(), ".", 1);
	require_counting(root, 1, "an event of the root cgroup");
	before = read_event(root);
	cpu_down(1);
	require_frozen(root, 0, "an event of the root cgroup");
	nap(offline);
	cpu_up(1);
	require_counting(root, 1, "an event of the root cgroup");
	gain = reading_since(read_event(root), before);
	require(gain.enabled < offline, "the time offline was taken for enabled: " READING,
		READING_OF(gain));
}

/* An event of a cgroup that is not running need not activate the context that it is first in. */
void hotplug_cgroup_uncore(void)
{
	int fd = open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);

	cgroup_make("empty");
	open_in_cgroup(cpu_clock(), "empty", FIRST_CORE + SECOND_CORE - uncore_serving_cpu());
	uncore_unplug_owner();
	require_running(fd, "the event that has moved");
}
