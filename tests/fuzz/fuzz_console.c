// SPDX-License-Identifier: GPL-2.0-only
/* Any console gives a verdict, and passes only if it holds every result. */
#include <stdlib.h>

#include "stages/boot/emit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const struct boot_emitter emitter = { .result = result_new(arena), .target = "x86_64" };
	struct scenarios due = { 0 };
	const struct console *console;
	bool passes;

	vec_push(arena, &due, scenario_find("probe"));
	vec_push(arena, &due, scenario_find("hotplug-reboot"));
	console = console_read(arena, (const char *)data, size, &due);
	boot_emit_console(&emitter, console, false);
	passes = result_verdict(emitter.result) == VERDICT_PASS;
	if (passes != console_is_clean(console))
		abort();
	if (passes && !(strv_has(&console->lines, "perfvet: ok 1 probe") &&
			strv_has(&console->lines, "perfvet: ok 2 hotplug-reboot")))
		abort();
	return 0;
}
