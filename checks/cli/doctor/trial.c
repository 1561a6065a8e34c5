// SPDX-License-Identifier: GPL-2.0-only
#include "cli/doctor/trial.h"

#include <string.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "base/tool.h"

#define TIMEOUT 60
#define BIOS_SIZE 65536
#define RESET_VECTOR (BIOS_SIZE - 16)

static const char *const inputs[][2] = {
	{ "planted.c", "struct planted { char small; long large; } planted;\n"
		       "int peek(int *pointer);\n"
		       "int peek(int *pointer) { int idle; return pointer == 0; }\n" },
	{ "planted.cocci", "@r@\nidentifier x;\n@@\n*int x;\n\n"
			   "@script:python@\nx << r.x;\n@@\nprint('found ' + x)\n" },
	{ "planted.patch", "--- a/planted.c\n+++ b/planted.c\n@@ -1 +1 @@\n-absent\n+present\n" },
	{ "planted.mk", "all: absent\n" },
	{ "planted.l", "%%\n{absent} ;\n" },
	{ "planted.y", "%%\nstart: absent;\n" },
	{ "planted.bc", "1 / 0\nquit\n" },
	{ "elf.c", "#include <gelf.h>\nint main(void) { int idle; }\n" },
	{ "ssl.c", "#include <openssl/opensslv.h>\nint main(void) { int idle; }\n" },
};

/* Firmware that writes "!!" to the serial port and stops the machine. */
static bool plant_firmware(const char *dir, struct error *err)
{
	/* mov dx, 0x3f8; mov al, '!'; out; out; then a reset through the keyboard controller */
	static const unsigned char x86[] = { 0xba, 0xf8, 0x03, 0xb0, 0x21, 0xee,
					     0xee, 0xb0, 0xfe, 0xe6, 0x64, 0xf4 };
	/* mov x1, 0x9000000; mov w2, '!'; strb; strb; then PSCI's SYSTEM_OFF */
	static const unsigned char arm64[] = { 0x01, 0x20, 0xa1, 0xd2, 0x22, 0x04, 0x80,
					       0x52, 0x22, 0x00, 0x00, 0x39, 0x22, 0x00,
					       0x00, 0x39, 0x00, 0x01, 0x80, 0x52, 0x00,
					       0x80, 0xb0, 0x72, 0x02, 0x00, 0x00, 0xd4 };
	SCRATCH(scratch);
	unsigned char *bios = arena_alloc(scratch, BIOS_SIZE);

	memcpy(bios + RESET_VECTOR, x86, sizeof(x86));
	return fs_write(path_join(scratch, dir, "x86.bin"), bios, BIOS_SIZE, err) &&
	       fs_write(path_join(scratch, dir, "arm64.bin"), arm64, sizeof(arm64), err);
}

bool trial_plant(const char *dir, struct error *err)
{
	SCRATCH(scratch);

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++)
		if (!fs_write_text(path_join(scratch, dir, inputs[i][0]), inputs[i][1], err))
			return false;
	return plant_firmware(dir, err);
}

static const char *complaint(struct arena *arena, const struct proc *proc)
{
	const char *said = str_trim(arena, proc->out);

	if (proc->timed_out)
		return "it timed out";
	if (!*said)
		return "it printed nothing";
	return arena_printf(arena, "it said: %.*s", (int)strcspn(said, "\n"), said);
}

struct diagnosis trial_run(struct arena *arena, const char *dir, const char *program,
			   const struct trial *trial)
{
	struct proc proc = { .cwd = dir, .timeout = TIMEOUT, .merge = true };
	struct diagnosis diagnosis = { trial->name, trial->package, trial->needed_for,
				       HEALTH_MISSING, "not found" };
	struct error err;

	proc.argv = str_split(arena, arena_printf(arena, "%s %s", program, trial->arguments), " ");
	if (!diagnosis.package)
		diagnosis.package = tool_package(arena, proc.argv.at[0]);
	proc.argv.at[0] = tool_find(arena, proc.argv.at[0], &err);
	if (!proc.argv.at[0])
		return diagnosis;
	strv_add(arena, &proc.env, "CCACHE_DIR=ccache", "TMPDIR=.");
	diagnosis.health = HEALTH_BROKEN;
	if (!proc_run(arena, &proc, &err)) {
		diagnosis.detail = arena_strdup(arena, err.text);
	} else if (proc.timed_out || !strstr(proc.out, trial->expected)) {
		diagnosis.detail = arena_printf(arena, "a working one %s, but %s", trial->feat,
						complaint(arena, &proc));
	} else {
		diagnosis.health = HEALTH_OK;
		diagnosis.detail = trial->feat;
	}
	return diagnosis;
}
