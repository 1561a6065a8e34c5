// SPDX-License-Identifier: GPL-2.0-only
/*
 * The init of a 32-bit Arm machine, which perfvet itself does not boot. That architecture
 * resets its debug registers late in bringing a CPU up, and a kept breakpoint must outlive it.
 */
#include <linux/hw_breakpoint.h>
#include <sys/reboot.h>

#include "guest/event.h"

/* QEMU cannot step over an Arm breakpoint, so each fires only once. */
static uint64_t hits_after_write(int fd)
{
	run_on(1);
	watched = 1;
	run_on(0);
	return read_event(fd).count;
}

int main(void)
{
	struct perf_event_attr attr = watchpoint();
	int fd;

	/* Armv7 does not tell a store from a load. */
	attr.bp_type = HW_BREAKPOINT_RW;
	mount_all();
	tap_open();
	run_on(0);
	fd = open_cpu(attr, 1, NO_GROUP);
	note("plain: %" PRIu64 " hits", hits_after_write(fd));
	close(fd);

	fd = open_cpu(kept(attr), 1, NO_GROUP);
	cpu_down(1);
	cpu_up(1);
	note("kept: %" PRIu64 " hits", hits_after_write(fd));
	return reboot(RB_AUTOBOOT);
}
