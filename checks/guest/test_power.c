// SPDX-License-Identifier: GPL-2.0-only
/* Suspend, reboot and kexec with events that are kept. */
#include <linux/kexec.h>
#include <signal.h>
#include <sys/syscall.h>

#include "event.h"

/*
 * What kexec starts instead of a kernel: it prints a line on the serial port, and
 * resets the machine. The address is one that QEMU has memory at.
 */
#define PAYLOAD(code)                                                                            \
	__asm__(".pushsection .rodata\n.globl payload, payload_end\n.balign 16\npayload:\n" code \
		"9: .asciz \"\\n" GUEST_PREFIX GUEST_KEXEC_ARRIVED "\\n\"\n"                     \
		"payload_end:\n.popsection")

#if defined(__aarch64__)
#define PAYLOAD_ADDRESS 0x50000000
PAYLOAD("	adr	x1, 9f\n"
	"	mov	x2, 0x09000000\n" /* the PL011's data register */
	"1:	ldrb	w3, [x1], 1\n"
	"	cbz	w3, 2f\n"
	"	strb	w3, [x2]\n"
	"	b	1b\n"
	"2:	mov	x0, 0x84000000\n"
	"	add	x0, x0, 9\n" /* PSCI SYSTEM_RESET */
	"	hvc	0\n"
	"	b	2b\n");
#else
#define PAYLOAD_ADDRESS 0x10000000
PAYLOAD("	lea	9f(%rip), %rsi\n"
	"1:	mov	$0x3fd, %dx\n" /* the 8250's line status */
	"	in	%dx, %al\n"
	"	test	$0x20, %al\n"
	"	jz	1b\n"
	"	lodsb\n"
	"	test	%al, %al\n"
	"	jz	2f\n"
	"	mov	$0x3f8, %dx\n"
	"	out	%al, %dx\n"
	"	jmp	1b\n"
	"2:	mov	$0xcf9, %dx\n" /* the chipset's reset control */
	"	mov	$6, %al\n"
	"	out	%al, %dx\n"
	"	jmp	2b\n");
#endif

extern const char payload[], payload_end[];

void hotplug_suspend(void)
{
	int online = open_cpu(kept(cpu_clock()), 1, NO_GROUP);
	int plain = open_cpu(cpu_clock(), 1, NO_GROUP);
	int offline = open_cpu(kept(cpu_clock()), 2, NO_GROUP);

	cpu_down(2);
	/* Goes as far as unplugging the other CPUs, and comes straight back. */
	write_text("/sys/module/suspend/parameters/pm_test_delay", "0");
	write_text("/sys/power/mem_sleep", "deep");
	write_text("/sys/power/pm_test", "processors");
	write_text("/sys/power/state", "mem");
	require_frozen(plain, 1, "a plain event, if the suspend unplugged its CPU,");
	require_counting(online, 1, "a kept event");
	require_frozen(offline, 0, "an event whose CPU was offline all along");
	cpu_up(2);
	require_counting(offline, 2, "an event whose CPU was offline in the suspend");
}

/* init takes the stop for a pass, and shuts down with all of this open. */
void hotplug_reboot(void)
{
	for (int cpu = 0; cpu < CPUS; cpu++) {
		int leader = open_cpu(kept(sampled(cpu_clock(), 10 * MS)), cpu, NO_GROUP);

		open_cpu(kept(page_faults()), cpu, leader);
		ring_map(leader);
		for (int i = 0; i <= TEST_PMU_COUNTERS; i++)
			open_cpu(kept(pmu_event("test_pmu", ON_ANY_CPU)), cpu, NO_GROUP);
	}
	cpu_down(1);
	raise(SIGSTOP);
}

void hotplug_kexec(void)
{
	const struct {
		const void *buffer;
		size_t size;
		uintptr_t address;
		size_t room;
	} segment = { payload, (uintptr_t)payload_end - (uintptr_t)payload, PAYLOAD_ADDRESS,
		      (size_t)getpagesize() };

	must(syscall(SYS_kexec_load, segment.address, 1UL, &segment, (long)KEXEC_ARCH_DEFAULT),
	     "kexec_load");
	hotplug_reboot();
}
