/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Commands and their flags, as tables. Parsing and --help come from them.
 */
#ifndef PERFVET_CLI_ARGS_H
#define PERFVET_CLI_ARGS_H

#include <stdio.h>

#include "base/error.h"
#include "base/vec.h"

/* What a command returns, instead of an exit code, when it has filled in the error. */
#define COMMAND_FAILED (-1)
#define command_error(err, ...) (error_format(err, __VA_ARGS__), COMMAND_FAILED)

struct flag {
	const char *name; /* without the dashes */
	const char *value; /* what its value is called; NULL for a switch */
	const char *help;
	char letter;
	bool repeats;
};

struct given_flag {
	const char *name, *value;
};

struct args {
	const struct command *command;
	VEC(struct given_flag) flags;
	struct strv operands;
};

struct command {
	const char *name;
	const char *operands; /* for the usage line: "TREE [PATH...]" */
	size_t min_operands, max_operands;
	const char *summary;
	const struct flag *flags; /* ended by one without a name; may be NULL */
	bool judges; /* it takes the flags of cli/common_flags.h too */
	int (*run)(struct arena *arena, const struct args *args, struct error *err);
};

/* The command's own flags, then the shared ones; NULL past the end. */
const struct flag *command_flag(const struct command *command, size_t index);
void command_help(const struct command *command, FILE *out);

/* @argv starts with the command's name. On failure, @args holds all that was understood. */
bool args_parse(struct arena *arena, const struct command *command, int argc, char **argv,
		struct args *args, struct error *err);
bool args_has(const struct args *args, const char *name);
/* NULL if it was not given. */
const char *args_get(const struct args *args, const char *name);
struct strv args_all(struct arena *arena, const struct args *args, const char *name);
/* The items of a flag that may repeat, and whose values are lists with commas or blanks. */
struct strv args_list(struct arena *arena, const struct args *args, const char *name);
/* For a command whose --format is text or json. */
bool args_wants_json(const struct args *args, bool *json, struct error *err);
/* Leaves @value alone if the flag was not given. */
bool args_number(const struct args *args, const char *name, unsigned int min, unsigned int max,
		 unsigned int *value, struct error *err);

#endif
