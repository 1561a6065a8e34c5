// SPDX-License-Identifier: GPL-2.0-only
/*
 * The init of a 32-bit Arm machine, which perfvet itself does not boot. That architecture
 * resets its debug registers late in bringing a CPU up, and a kept breakpoint must outlive it.
 */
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
	int fd;

	mount_all();
	tap_open();
	run_on(0);
	fd = open_cpu(watchpoint(), 1, NO_GROUP);
	note("plain: %" PRIu64 " hits", hits_after_write(fd));
	close(fd);

	fd = open_cpu(kept(watchpoint()), 1, NO_GROUP);
	cpu_down(1);
	cpu_up(1);
	note("kept: %" PRIu64 " hits", hits_after_write(fd));
	return reboot(RB_AUTOBOOT);
}
