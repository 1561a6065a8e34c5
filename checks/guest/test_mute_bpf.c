// SPDX-License-Identifier: GPL-2.0-only
/* sample_disable, driven by BPF programs. */
#include <fcntl.h>
#include <linux/bpf.h>
#include <sys/uio.h>

#include "program.h"

#define LIFETIME_ROUNDS 16

static int open_muted_faults(void)
{
	return open_self(muted(sampled(page_faults(), 1)), NO_GROUP);
}

/* The window is readv(), which nothing else here calls. It faults on the page that it fills. */
static uint64_t fault_in_window(int fd)
{
	struct iovec byte = { fresh_page(), 1 };

	must(readv(fd, &byte, 1), "readv");
	return (uintptr_t)byte.iov_base;
}

static bool window_is_sampled(struct ring ring)
{
	int ends[2];

	must(pipe(ends), "pipe");
	must(write(ends[1], "", 1), "write");
	drain_samples(ring);
	return drain(ring, (struct records){ .address = fault_in_window(ends[0]) }).samples > 0;
}

void mute_bpf_window(void)
{
	int fd = open_muted_faults(), array = event_array(1), ends[2];
	struct ring ring = ring_map(fd);
	pid_t child;

	set_slot(array, 0, fd);
	attach_muter("sys_enter_readv", array, 0, MUTE_DEC);
	attach_muter("sys_exit_readv", array, 0, MUTE_INC);
	require(!fault_is_sampled(ring), "a sample before the window");
	require(window_is_sampled(ring), "no sample inside the window");
	require(!fault_is_sampled(ring), "a sample after the window");

	must(pipe(ends), "pipe");
	child = (pid_t)must(fork(), "fork");
	if (child == 0) {
		run_on(1);
		fault_in_window(ends[0]);
		_exit(0);
	}
	await(fault_is_sampled(ring), "a window opened on another CPU does not unmute");
	require(window_is_sampled(ring), "no sample inside two windows");
	require(fault_is_sampled(ring), "closing one of two windows has muted the event");
	must(write(ends[1], "", 1), "write");
	join(child);
	require(!fault_is_sampled(ring), "a sample after both windows have closed");
}

static long call_helper(struct loaded_program program, uint64_t flags, uint64_t op)
{
	mailbox_put(program, (struct mailbox){ .argument = flags, .op = op, .result = 1 });
	getppid();
	return mailbox_get(program).result;
}

/* The verifier knows which maps a helper takes. A kfunc has to look for itself. */
static void require_ordinary_array_refused(int array)
{
	struct loaded_program program;

	if (series_abi()->helper) {
		require_errno(try_load_muter(array).fd, EINVAL,
			      "loading a program that passes an ordinary array");
		return;
	}
	program = attach_muter("sys_enter_getppid", array, 0, MUTE_SET);
	require_errno(call_helper(program, 0, MUTE_SET), EINVAL, "an ordinary array");
}

void mute_bpf_errors(void)
{
	enum { GOOD, EMPTY, PLAIN, SLOTS };
	int array = event_array(SLOTS), fd = open_muted_faults();
	struct loaded_program program = attach_muter("sys_enter_getppid", array, 0, MUTE_SET);

	set_slot(array, GOOD, fd);
	set_slot(array, PLAIN, open_self(sampled(page_faults(), 1), NO_GROUP));
	require_errno(call_helper(program, SLOTS, MUTE_SET), E2BIG, "an index outside the map");
	require_errno(call_helper(program, EMPTY, MUTE_SET), ENOENT, "an empty slot");
	require_errno(call_helper(program, GOOD, MUTE_OPS), EINVAL, "an unknown operation");
	require_errno(call_helper(program, 1ULL << 32, MUTE_SET), EINVAL, "an unknown flag");
	require_errno(call_helper(program, PLAIN, MUTE_SET), EINVAL,
		      "an event without sample_muted");
	require_ordinary_array_refused(program.mailbox);
	require(call_helper(program, BPF_F_CURRENT_CPU, MUTE_CLEAR) == 0 &&
			fault_is_sampled(ring_map(fd)),
		"BPF_F_CURRENT_CPU on CPU 0 does not unmute slot 0");
	if (series_abi()->revokes) {
		set_slot(array, PLAIN, open_self(pmu_event("test_pmu", ON_ANY_CPU), NO_GROUP));
		write_text(TEST_PMU_REVOKE, "1");
		require_errno(call_helper(program, PLAIN, MUTE_SET), ENODEV, "a revoked event");
	}
}

void mute_bpf_lsm(void)
{
	int array = event_array(1), fd = open_muted_faults();

	set_slot(array, 0, fd);
	clear_slot(array, 0);
	deny_event_writes();
	require_errno(try_ioctl(fd, IOC_SAMPLE_DISABLE, MUTE_CLEAR), EPERM, "the ioctl");
	require_errno(try_set_slot(array, 0, fd), EPERM,
		      "handing programs an event that the LSM lets nobody change");
	/* Programs can only read this one. */
	set_slot(array, 0, open_self(page_faults(), NO_GROUP));
}

static void level_outlives_the_slot(int array, struct loaded_program program)
{
	int fd = open_muted_faults();
	struct ring ring = ring_map(fd);

	set_slot(array, 0, fd);
	require(call_helper(program, 0, MUTE_CLEAR) == 0, "the helper does not unmute");
	clear_slot(array, 0);
	require_errno(call_helper(program, 0, MUTE_SET), ENOENT, "a deleted slot");
	require(fault_is_sampled(ring), "deleting the slot has muted the event");
	set_slot(array, 0, fd);
	require(call_helper(program, 0, MUTE_SET) == 0, "the helper does not mute");
	clear_slot(array, 0);
	require(!fault_is_sampled(ring), "deleting the slot has unmuted the event");
}

/* Only KASAN sees a failure here: the map holds the last reference to most of the events. */
void mute_bpf_lifetime(void)
{
	int array = event_array(1), fd = -1;
	struct loaded_program program = attach_muter("sys_enter_getppid", array, 0, MUTE_SET);
	struct ring ring;

	level_outlives_the_slot(array, program);
	if (must(fork(), "fork") == 0) {
		/* This copy would keep the map's file open. */
		close(array);
		run_on(1);
		for (;;)
			work();
	}
	for (unsigned int round = 0; round <= LIFETIME_ROUNDS; round++) {
		fd = open_cpu(muted(sampled(page_faults(), 1)), 1, NO_GROUP);
		set_slot(array, 0, fd);
		mailbox_put(program, (struct mailbox){ .op = round % MUTE_OPS, .result = 1 });
		await(mailbox_get(program).result == 0, "the program does not reach a new event");
		if (round == LIFETIME_ROUNDS)
			break;
		close(fd);
		if (round % 2)
			clear_slot(array, 0);
	}
	ring = ring_map(fd);
	mailbox_put(program, (struct mailbox){ .op = MUTE_CLEAR });
	await(drain_samples(ring), "the program does not unmute the last event");
	close(array);
	await(mailbox_get(program).result == -ENOENT, "closing the map does not empty it");
	drain_samples(ring);
	await(drain_samples(ring), "closing the map has muted the event");
}
