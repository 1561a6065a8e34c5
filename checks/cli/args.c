// SPDX-License-Identifier: GPL-2.0-only
#include "cli/args.h"

#include <getopt.h>

#include "base/str.h"
#include "cli/common_flags.h"

#define FIRST_LONG 256

static const struct flag general_flags[] = {
	{ "help", NULL, "show this help", 'h', false },
	{ 0 },
};

const struct flag *command_flag(const struct command *command, size_t index)
{
	const struct flag *const tables[] = { command->flags, command->judges ? judge_flags : NULL,
					      general_flags };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct flag *flag = tables[i]; flag && flag->name; flag++)
			if (index-- == 0)
				return flag;
	return NULL;
}

void command_help(const struct command *command, FILE *out)
{
	SCRATCH(scratch);
	const struct flag *flag;

	fprintf(out, "usage: perfvet %s [OPTION]...%s%s\n\n%s\n\n", command->name,
		command->operands ? " " : "", command->operands ? command->operands : "",
		command->summary);
	for (size_t i = 0; (flag = command_flag(command, i)); i++)
		fprintf(out, "  %s--%-22s %s%s\n",
			flag->letter ? arena_printf(scratch, "-%c, ", flag->letter) : "    ",
			arena_printf(scratch, "%s %s", flag->name, flag->value ? flag->value : ""),
			flag->help, flag->repeats ? " (may repeat)" : "");
}

static bool take_flag(struct arena *arena, struct args *args, int code, const char *word,
		      struct error *err)
{
	const struct flag *flag;

	if (code == ':')
		return error_set(err, "%s needs a value", word);
	for (size_t i = 0; (flag = command_flag(args->command, i)); i++)
		if (code == FIRST_LONG + (int)i || code == flag->letter)
			break;
	if (!flag)
		return error_set(err, "unknown option '%s'", word);
	if (flag->value && !*optarg)
		return error_set(err, "--%s needs a value", flag->name);
	if (flag->value && !flag->repeats && args_has(args, flag->name))
		return error_set(err, "--%s is given twice", flag->name);
	*vec_add(arena, &args->flags) =
		(struct given_flag){ flag->name, flag->value ? optarg : "" };
	return true;
}

static bool parse(struct arena *arena, int argc, char **argv, struct args *args, struct error *err)
{
	const struct command *command = args->command;
	VEC(struct option) options = { 0 };
	struct buf letters = { .arena = arena };
	const struct flag *flag;
	struct error later;
	bool sound = true;
	int code;

	buf_putc(&letters, ':');
	for (size_t i = 0; (flag = command_flag(command, i)); i++) {
		*vec_add(arena, &options) = (struct option){ flag->name, flag->value != NULL, NULL,
							     FIRST_LONG + (int)i };
		if (flag->letter)
			buf_printf(&letters, "%c%s", flag->letter, flag->value ? ":" : "");
	}
	optind = 0;
	while ((code = getopt_long(argc, argv, buf_str(&letters), options.at, NULL)) != -1) {
		bool letter = code == '?' && optopt > 0 && optopt < FIRST_LONG;

		sound &= take_flag(arena, args, code,
				   letter ? arena_printf(arena, "-%c", optopt) : argv[optind - 1],
				   sound ? err : &later);
	}
	while (optind < argc)
		strv_push(arena, &args->operands, argv[optind++]);
	if (!sound || args_has(args, "help"))
		return sound;
	if (args->operands.n < command->min_operands)
		return error_set(err, "%s needs %s", command->name, command->operands);
	if (args->operands.n > command->max_operands)
		return error_set(err, "unexpected argument '%s'",
				 args->operands.at[command->max_operands]);
	return true;
}

bool args_parse(struct arena *arena, const struct command *command, int argc, char **argv,
		struct args *args, struct error *err)
{
	*args = (struct args){ .command = command };
	return parse(arena, argc, argv, args, err) ||
	       error_set(err, "%s; see 'perfvet %s --help'", err->text, command->name);
}

const char *args_get(const struct args *args, const char *name)
{
	vec_each(flag, &args->flags)
		if (str_eq(flag->name, name))
			return flag->value;
	return NULL;
}

bool args_has(const struct args *args, const char *name)
{
	return args_get(args, name) != NULL;
}

struct strv args_all(struct arena *arena, const struct args *args, const char *name)
{
	struct strv values = { 0 };

	vec_each(flag, &args->flags)
		if (str_eq(flag->name, name))
			strv_push(arena, &values, flag->value);
	return values;
}

struct strv args_list(struct arena *arena, const struct args *args, const char *name)
{
	struct strv lists = args_all(arena, args, name);

	return str_split(arena, strv_join(arena, &lists, ","), ", ");
}

bool args_wants_json(const struct args *args, bool *json, struct error *err)
{
	const char *format = args_get(args, "format");

	*json = str_eq(format, "json");
	return !format || *json || str_eq(format, "text") ||
	       error_set(err, "unknown format '%s'; --format takes text or json", format);
}

bool args_number(const struct args *args, const char *name, unsigned int min, unsigned int max,
		 unsigned int *value, struct error *err)
{
	const char *text = args_get(args, name);
	uint64_t number;

	if (!text)
		return true;
	if (!str_to_u64(text, &number) || number < min || number > max)
		return error_set(err, "--%s takes a number from %u to %u, not '%s'", name, min, max,
				 text);
	*value = (unsigned int)number;
	return true;
}
