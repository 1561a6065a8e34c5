// SPDX-License-Identifier: GPL-2.0-only
/* The uncore driver as a stock kernel has it. Its registers read 0, so only times move. */
#include "uncore.h"

#include <string.h>

struct perf_event_attr uncore(uint64_t config)
{
	return pmu_event("uncore", config);
}

uint64_t uncore_member(size_t index)
{
	return index < UNCORE_GENERAL ? 0x10 * (index + 1) : UNCORE_FIXED;
}

int uncore_open_full_group(int cpu)
{
	int leader = open_cpu(disabled(grouped(uncore(uncore_member(0)))), cpu, NO_GROUP);

	for (size_t i = 1; i <= UNCORE_GENERAL; i++)
		open_cpu(uncore(uncore_member(i)), cpu, leader);
	enable(leader);
	return leader;
}

int uncore_serving_cpu(void)
{
	const char *mask = read_text(PMUS "/uncore/cpumask");

	require(strcmp(mask, "0,2") == 0 || strcmp(mask, "0,3") == 0,
		"the cpumask is %s, not one CPU of each package", mask);
	return mask[2] - '0';
}

int uncore_unplug_owner(void)
{
	int owner = uncore_serving_cpu();

	cpu_down(owner);
	require(uncore_serving_cpu() != owner, "the cpumask still has the offline CPU %d", owner);
	return owner;
}

void require_running(int fd, const char *what)
{
	struct reading before = read_event(fd);

	await(read_event(fd).running > before.running, "%s does not run", what);
}

void uncore_errors(void)
{
	struct perf_event_attr good = uncore(UNCORE_FIXED), user = good, kernel = good, foreign;

	user.exclude_user = 1;
	kernel.exclude_kernel = 1;
	foreign = sampled(user, MS);
	foreign.type += 1000;
	require_running(open_cpu(good, 0, NO_GROUP), "a plain event");
	require_errno(try_open_cpu(user, 0, NO_GROUP), EINVAL, "exclude_user");
	require_errno(try_open_cpu(kernel, 0, NO_GROUP), EINVAL, "exclude_kernel");
	require_errno(try_open_cpu(sampled(good, MS), 0, NO_GROUP), EINVAL, "sampling");
	require_errno(try_open(good, 0, -1, NO_GROUP, 0), EINVAL, "a task event");
	require_errno(try_open_cpu(foreign, 0, NO_GROUP), ENOENT, "a foreign type");
}

void uncore_groups(void)
{
	int leader = uncore_open_full_group(FIRST_CORE);
	struct reading members[UNCORE_GENERAL + 1];

	await((read_group(leader, members, COUNT_OF(members)), members[0].running),
	      "a group of eight general events and a fixed one does not run");
	leader = open_cpu(uncore(1), 0, NO_GROUP);
	for (size_t i = 1; i < UNCORE_GENERAL; i++)
		open_cpu(uncore(1), 0, leader);
	require_errno(try_open_cpu(uncore(1), 0, leader), EINVAL, "a ninth general event");
	leader = open_cpu(uncore(UNCORE_FIXED), 0, NO_GROUP);
	require_errno(try_open_cpu(uncore(UNCORE_FIXED), 0, leader), EINVAL,
		      "a second fixed event");
}

void uncore_owner(void)
{
	int first = open_cpu(uncore(1), FIRST_CORE, NO_GROUP);
	int second = open_cpu(uncore(2), SECOND_CORE, NO_GROUP);

	for (int round = 0; round < 2; round++) {
		int old = uncore_unplug_owner();

		step("with CPU %d offline", old);
		require_running(first, "the event opened on CPU 2");
		require_running(second, "the event opened on CPU 3");
		cpu_up(old);
		require(uncore_serving_cpu() != old, "the CPU took its package back");
	}
}

void uncore_package(void)
{
	int fd = open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);

	cpu_down(FIRST_CORE);
	cpu_down(SECOND_CORE);
	require_errno(try_open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP), EINVAL,
		      "an event of an offline package");
	require_frozen(fd, 0, "an event of an offline package");
	cpu_up(FIRST_CORE);
	cpu_up(SECOND_CORE);
	require_frozen(fd, 0, "an event that lost its package");
	require_running(open_cpu(uncore(UNCORE_FIXED), SECOND_CORE, NO_GROUP), "a new event");
}
