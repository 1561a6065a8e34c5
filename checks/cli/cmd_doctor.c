// SPDX-License-Identifier: GPL-2.0-only
/* perfvet doctor: what is installed, and whether it works. */
#include "base/str.h"
#include "cli/commands.h"
#include "doctor/doctor.h"
#include "finding/result.h"

static const struct flag flags[] = {
	{ "target", "T", "count this target's tools as needed (default: x86_64)", 0, true },
	{ 0 },
};

static void print_diagnosis(struct arena *arena, const struct diagnosis *diagnosis)
{
	static const char *const needed[] = { "ok", "MISSING", "BROKEN" };
	static const char *const optional[] = { "ok", "missing", "broken" };

	printf("%-8s %-26s %s", (diagnosis->needed_for ? optional : needed)[diagnosis->health],
	       str_printable(arena, diagnosis->name), str_printable(arena, diagnosis->detail));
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
	bool ready = true;

	if (!doctor_examine(arena, &targets, &diagnoses, err))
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
