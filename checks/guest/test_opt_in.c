// SPDX-License-Identifier: GPL-2.0-only
/* Which events are kept across CPU hotplug, and which are not. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "uncore.h"

void hotplug_detach(void)
{
	int leader = open_cpu(cpu_clock(), 1, NO_GROUP),
	    sibling = open_cpu(page_faults(), 1, leader);
	int task = open_self(cpu_clock(), NO_GROUP);

	require_counting(leader, 1, "a CPU event");
	run_on(1);
	cpu_down(1);
	require_errno(try_open_cpu(cpu_clock(), 1, NO_GROUP), ENODEV, "an event on an offline CPU");
	require_counting(task, 0, "the event of a task that was pushed off its CPU");
	cpu_up(1);
	require(read_event(leader).count, "an event lost its count with its CPU");
	require_frozen(leader, 1, "a leader that lost its CPU");
	require_frozen(sibling, 1, "a sibling that lost its CPU");
	require_counting(task, 1, "a task event");
	require_counting(open_cpu(cpu_clock(), 1, NO_GROUP), 1, "a new event");
}

/* A kernel that takes the sibling would go on to use the leader after it is freed. */
void hotplug_leader(void)
{
	int leader = open_cpu(cpu_clock(), 1, NO_GROUP), sibling;

	cpu_down(1);
	cpu_up(1);
	sibling = try_open_cpu(page_faults(), 1, leader);
	/* In this order it does not come to that. */
	if (sibling >= 0)
		close(sibling);
	require_errno(sibling, ENODEV, "a sibling for a leader that lost its CPU");
}

void hotplug_errors(void)
{
	int with = open_cpu(kept(cpu_clock()), 1, NO_GROUP);
	int without = open_cpu(cpu_clock(), 1, NO_GROUP);

	require_errno(try_open_cpu(page_faults(), 1, with), EINVAL,
		      "a plain sibling of a kept leader");
	require_errno(try_open_cpu(kept(page_faults()), 1, without), EINVAL,
		      "a kept sibling of a plain leader");
	require_errno(try_open(kept(cpu_clock()), 0, -1, NO_GROUP, 0), EINVAL,
		      "keep_offline on a task event");
	require_errno(try_open(kept(cpu_clock()), 0, 1, NO_GROUP, 0), EINVAL,
		      "keep_offline on a task event that is bound to a CPU");
	require(try_open_cpu(kept(cpu_clock()), CPUS, NO_GROUP) < 0,
		"an event was opened on a CPU that cannot exist");
}

void hotplug_uncore(void)
{
	int fd, leader;

	open_cpu(kept(cpu_clock()), FIRST_CORE, NO_GROUP);
	require_errno(try_open_cpu(kept(uncore(UNCORE_FIXED)), FIRST_CORE, NO_GROUP), EOPNOTSUPP,
		      "keep_offline on an uncore event");
	override(KEEP_OFFLINE_SYSCTL, "1");
	fd = open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);
	leader = open_cpu(cpu_clock(), uncore_serving_cpu(), NO_GROUP);
	open_cpu(uncore(1), uncore_serving_cpu(), leader);
	cpu_down(FIRST_CORE);
	cpu_down(SECOND_CORE);
	cpu_up(SECOND_CORE);
	cpu_up(FIRST_CORE);
	require_frozen(fd, 0, "an uncore event that lost its package");
	require_frozen(leader, 0, "a software leader with an uncore sibling");
}

void hotplug_sysctl(void)
{
	int early, leader, sibling, late;

	require(read_number(KEEP_OFFLINE_SYSCTL) == 0, "the sysctl is on by default");
	require_errno(try_write(KEEP_OFFLINE_SYSCTL, "2"), EINVAL, "setting the sysctl to 2");
	early = open_cpu(cpu_clock(), 1, NO_GROUP);
	override(KEEP_OFFLINE_SYSCTL, "1");
	leader = open_cpu(cpu_clock(), 1, NO_GROUP);
	require_counting(open_self(cpu_clock(), NO_GROUP), 0, "a task event");
	cpu_down(1);
	late = open_cpu(cpu_clock(), 1, NO_GROUP);
	write_text(KEEP_OFFLINE_SYSCTL, "0");
	sibling = open_cpu(page_faults(), 1, leader);
	require_errno(try_open_cpu(cpu_clock(), 1, NO_GROUP), ENODEV,
		      "an event on an offline CPU, with the sysctl off again,");
	cpu_up(1);
	require_counting(leader, 1, "an event opened with the sysctl on");
	require_counting(sibling, 1, "its sibling, opened with the sysctl off,");
	require_counting(late, 1, "an event opened offline with the sysctl on");
	require_frozen(early, 1, "an event opened before the sysctl was on");
}

/* @request is "CPU KEEP". */
static int try_kernel_counter(const char *request)
{
	int fd = (int)must(open(TEST_CLIENT "/counter", O_RDWR), TEST_CLIENT "/counter");

	return write(fd, request, strlen(request)) < 0 ? -errno : fd;
}

static int kernel_counter(const char *request)
{
	int fd = try_kernel_counter(request);

	require(fd >= 0, "the kernel counter '%s' gave %s", request, strerrorname_np(-fd));
	return fd;
}

static uint64_t kernel_count(int fd)
{
	char text[80] = "";

	must(pread(fd, text, sizeof(text) - 1, 0), "reading a kernel counter");
	return strtoull(text, NULL, 10);
}

void hotplug_client(void)
{
	int keeps, plain, late, doomed[2];
	uint64_t kept_count, plain_count;

	/* It must make no difference: the watchdog, for one, relies on losing its event. */
	override(KEEP_OFFLINE_SYSCTL, "1");
	keeps = kernel_counter("1 1");
	plain = kernel_counter("1 0");
	doomed[0] = kernel_counter("1 1");
	doomed[1] = kernel_counter("1 0");
	cpu_down(1);
	require_errno(try_kernel_counter("1 0"), ENODEV, "a plain counter on an offline CPU");
	late = kernel_counter("1 1");
	close(doomed[0]);
	close(doomed[1]);
	kept_count = kernel_count(keeps);
	plain_count = kernel_count(plain);
	nap(10 * MS);
	require(kept_count && kernel_count(keeps) == kept_count && !kernel_count(late),
		"a kept counter does not hold its count while offline");
	cpu_up(1);
	await(kernel_count(keeps) > kept_count, "a kept counter does not resume");
	await(kernel_count(late), "a counter created offline does not start");
	require(kernel_count(plain) == plain_count, "a plain counter has resumed");
}
