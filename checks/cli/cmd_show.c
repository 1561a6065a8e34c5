// SPDX-License-Identifier: GPL-2.0-only
/* perfvet show: a struct drawn by cacheline, a contract to start from, or pahole's opinion. */
#include "cli/commands.h"
#include "cli/objects.h"
#include "finding/result.h"
#include "stages/layout/draw.h"
#include "stages/layout/snapshot.h"
#include "types/pahole.h"

static const struct flag flags[] = {
	OBJECT_FLAGS,
	STRUCT_FLAGS,
	{ "contract", NULL, "write a contract to start from instead", 0, false },
	{ "cross-check", NULL, "compare with pahole instead; without STRUCT, every struct", 0,
	  false },
	{ 0 },
};

static size_t report_difference(struct arena *arena, const char *name, const char *text)
{
	printf("%s: %s\n", str_printable(arena, name), str_printable(arena, text));
	return 1;
}

static int cross_check(struct arena *arena, const struct opened *opened, const struct strv *names,
		       struct error *err)
{
	const struct pahole_output *output =
		pahole_read(opened->object, NULL, NULL, opened->line_size, err);
	size_t agreed = 0, differing = 0;

	if (!output)
		return COMMAND_FAILED;
	vec_each(entry, &opened->found.entries) {
		const struct definitions *definitions = entry->value;

		if (definitions->unreadable)
			differing += report_difference(arena, entry->key, definitions->unreadable);
		else if (names->n && !definitions->types.n)
			differing +=
				report_difference(arena, entry->key, "there is no such struct");
		vec_each(type, &definitions->types) {
			if (pahole_agrees(arena, output, *type, NULL, NULL, err))
				agreed++;
			else
				differing += report_difference(arena, entry->key, err->text);
		}
	}
	printf("%zu structs agree with pahole, %zu do not\n", agreed, differing);
	return differing || !agreed ? VERDICT_INCOMPLETE : VERDICT_PASS;
}

static int show(struct arena *arena, const struct args *args, const struct opened *opened,
		const struct strv *names, struct error *err)
{
	json_t *structs = json_keep(arena, json_array());
	struct buf out = { .arena = arena };
	bool json;

	if (!args_wants_json(args, &json, err))
		return COMMAND_FAILED;
	vec_each(name, names) {
		struct resolved_type resolved = objects_resolve(arena, args, opened, *name);

		if (resolved.state != RESOLVED_FOUND)
			return objects_refuse(&resolved, *name, err);
		buf_puts(&out, out.length ? "\n" : "");
		if (args_has(args, "contract"))
			draw_contract(&out, &resolved, args_get(args, "in"), opened->line_size);
		else
			draw_struct(&out, &resolved, opened->line_size);
		json_array_append_new(structs,
				      json_pack("{s:o, s:i, s:o}", "struct", json_text(*name),
						"line_size", (int)opened->line_size, "after",
						snapshot_of(resolved.type, resolved.align)));
	}
	if (json)
		objects_print_json(structs);
	else
		fputs(buf_str(&out), stdout);
	return VERDICT_PASS;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct strv names = objects_names(arena, args, 1);
	bool checking = args_has(args, "cross-check");
	struct opened opened;

	if (checking + args_has(args, "contract") + str_eq(args_get(args, "format"), "json") > 1)
		return command_error(
			err, "give only one of --contract, --cross-check and --format json");
	if (!names.n && !checking)
		return command_error(err, "name a struct: perfvet show OBJECT STRUCT");
	if (!objects_open(arena, args, args->operands.at[0], names.n ? &names : NULL, &opened, err))
		return COMMAND_FAILED;
	return checking ? cross_check(arena, &opened, &names, err) :
			  show(arena, args, &opened, &names, err);
}

const struct command cmd_show = {
	.name = "show",
	.operands = "OBJECT STRUCT...",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.summary = "draw a struct by cacheline",
	.flags = flags,
	.run = run,
};
