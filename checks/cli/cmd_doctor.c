// SPDX-License-Identifier: GPL-2.0-only
/* perfvet doctor: what is installed, and whether it works. */
#include "base/str.h"
#include "cli/commands.h"
#include "cli/doctor.h"
#include "finding/result.h"

static const struct flag flags[] = {
	{ "kernel", "SRC", "try the tools on this kernel (default: this checkout)", 0, false },
	{ "target", "T", "count this target's tools as needed (default: x86_64)", 0, true },
	{ 0 },
};

static void print_diagnosis(struct arena *arena, const struct diagnosis *diagnosis)
{
	static const char *const needed[] = { "ok", "MISSING", "BROKEN" };
	static const char *const optional[] = { "ok", "missing", "broken" };
	struct strv lines = str_split(arena, diagnosis->detail, "\n");

	printf("%-8s %-26s ", (diagnosis->needed_for ? optional : needed)[diagnosis->health],
	       str_printable(arena, diagnosis->name));
	for (size_t i = 0; i < lines.n; i++)
		printf("%s%s", i ? "\n\t" : "", str_printable(arena, lines.at[i]));
	if (diagnosis->health != HEALTH_OK && diagnosis->package)
		printf("; package %s", str_printable(arena, diagnosis->package));
	if (diagnosis->health != HEALTH_OK && diagnosis->needed_for)
		printf(" (only for %s)", diagnosis->needed_for);
	putchar('\n');
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct strv targets = args_all(arena, args, "target"), packages = { 0 };
	struct diagnoses diagnoses = { 0 };
	const char *kernel = args_get(args, "kernel");
	bool ready = true;

	if (!doctor_examine(arena, kernel, &targets, &diagnoses, err))
		return COMMAND_FAILED;
	vec_each(diagnosis, &diagnoses.list) {
		print_diagnosis(arena, diagnosis);
		if (diagnosis->health == HEALTH_OK || diagnosis->needed_for)
			continue;
		ready = false;
		if (diagnosis->package)
			strv_push_unique(arena, &packages, diagnosis->package);
	}
	printf("\nperfvet is %s.\n", ready ? "ready" : "not ready");
	if (diagnoses.needs_setup)
		printf("For the tools that this kernel needs: perfvet setup%s%s\n",
		       kernel ? " --kernel " : "",
		       kernel ? str_printable(arena, str_shell_quote(arena, kernel)) : "");
	if (packages.n)
		printf("On Debian: sudo apt-get install --reinstall %s\n",
		       str_printable(arena, strv_join(arena, &packages, " ")));
	return ready ? VERDICT_PASS : VERDICT_INCOMPLETE;
}

const struct command cmd_doctor = {
	.name = "doctor",
	.summary = "try each tool on a planted fault, and name the packages that are missing",
	.flags = flags,
	.run = run,
};
