// SPDX-License-Identifier: GPL-2.0-only
/* Finds the command, runs it, and turns its error into a message and exit code 2. */
#include <malloc.h>

#include "base/proc.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/common_flags.h"

static const struct command *const commands[] = {
	&cmd_check, &cmd_layout, &cmd_show,  &cmd_diff,	  &cmd_footprint, &cmd_pmu,
	&cmd_boot,  &cmd_mock,	 &cmd_probe, &cmd_report, &cmd_compare,	  &cmd_explain,
	&cmd_setup, &cmd_doctor, &cmd_cache, &cmd_hooks,
};

static void usage(FILE *out)
{
	fputs("usage: perfvet COMMAND [OPTION]...\n\n"
	      "The pre-submit check for patch series to Linux perf.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'perfvet COMMAND --help' lists a command's options; --version prints the version.\n"
	      "Exit codes: 0 passed, 1 found a fault, 2 could not check.\n",
	      out);
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (str_eq(commands[i]->name, name))
			return commands[i];
	return NULL;
}

static int run(struct arena *arena, int argc, char **argv, struct error *err)
{
	const struct command *command = find_command(argv[0]);
	struct args args;

	if (str_eq(argv[0], "--version")) {
		puts("perfvet " PERFVET_VERSION);
		return 0;
	}
	if (str_eq(argv[0], "--help") || str_eq(argv[0], "-h") || str_eq(argv[0], "help")) {
		usage(stdout);
		return 0;
	}
	if (!command) {
		error_set(err, "unknown command '%s'; see 'perfvet --help'", argv[0]);
		return COMMAND_FAILED;
	}
	if (!args_parse(arena, command, argc, argv, &args, err)) {
		struct error ignored;

		if (command->judges)
			judge_clear(arena, &args, &ignored);
		return COMMAND_FAILED;
	}
	if (args_has(&args, "help")) {
		command_help(command, stdout);
		return 0;
	}
	if (!(command->judges ? judge_begin : flags_load_rules)(arena, &args, err))
		return COMMAND_FAILED;
	return command->run(arena, &args, err);
}

int main(int argc, char **argv)
{
	SCRATCH(arena);
	struct error err = { "" };
	struct strv lines;
	int code;

	if (argc < 2) {
		usage(stderr);
		return VERDICT_INCOMPLETE;
	}
	/* Arenas come and go by the thousand: keep their memory, and spare the page faults. */
	mallopt(M_TOP_PAD, 64 << 20);
	proc_trap_signals();
	code = run(arena, argc - 1, argv + 1, &err);
	progress_clear();
	if (code != COMMAND_FAILED && fflush(stdout) == 0 && !ferror(stdout))
		return code;
	if (code != COMMAND_FAILED)
		error_errno(&err, "cannot write to standard output");
	lines = str_lines(arena, err.text);
	for (size_t i = 0; i < lines.n; i++)
		fprintf(stderr, "%s%s\n",
			i ? "  " : "perfvet: ", str_printable(arena, lines.at[i]));
	return VERDICT_INCOMPLETE;
}
