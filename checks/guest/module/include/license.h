/* SPDX-License-Identifier: GPL-2.0-only */
/* Each file is compiled after this. A driver that is only ever built in has no MODULE_LICENSE(). */
static const char perfvet_license[] __attribute__((section(".modinfo"), used, aligned(1))) =
	"license=GPL";
