// SPDX-License-Identifier: GPL-2.0-only
/* perfvet show: a struct drawn by cacheline, a contract to start from, or pahole's opinion. */
#include "base/progress.h"
#include "cli/commands.h"
#include "cli/from_source.h"
#include "cli/objects.h"
#include "finding/result.h"
#include "stages/layout/draw.h"
#include "stages/layout/snapshot.h"
#include "types/pahole.h"

static const struct flag flags[] = {
	OBJECT_FLAGS,
	SOURCE_FLAGS,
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

static int show(const struct source_structs *found, struct error *err)
{
	json_t *footprints =
		found->result ? json_object_get(found->result->sections, "footprints") : NULL;
	json_t *structs = json_keep(found->arena, json_array());
	struct buf out = { .arena = found->arena };
	const struct args *args = found->args;

	vec_each(name, &found->names) {
		const struct resolved_type *resolved = map_get(&found->after, *name);
		const char *file = args_get(args, "in");

		if (resolved->state != RESOLVED_FOUND)
			return objects_refuse(resolved, *name, err);
		buf_puts(&out, out.length ? "\n" : "");
		if (args_has(args, "contract"))
			draw_contract(&out, resolved, file ? file : resolved->file,
				      found->line_size);
		else
			draw_struct(&out, resolved, found->line_size, footprints,
				    map_get(&found->before, *name));
		json_array_append_new(structs,
				      json_pack("{s:o, s:i, s:o}", "struct", json_text(*name),
						"line_size", (int)found->line_size, "after",
						snapshot_of(resolved->type, resolved->align)));
	}
	if (str_eq(args_get(args, "format"), "json"))
		objects_print_json(structs, footprints);
	else
		fputs(buf_str(&out), stdout);
	return VERDICT_PASS;
}

static int show_source(struct source_structs *found, struct error *err)
{
	found->compares = args_has(found->args, "series") && !args_has(found->args, "contract");
	found->with_paths = !args_has(found->args, "contract");
	if (!source_structs_read(found, err))
		return COMMAND_FAILED;
	if (show(found, err) == COMMAND_FAILED)
		return COMMAND_FAILED;
	if (!source_paths_complete(found, err))
		progress("not every path is marked: %s", err->text);
	return VERDICT_PASS;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	bool from_source = source_is_named(args), checking = args_has(args, "cross-check"), json;
	struct source_structs found = { arena, args,
					.names = objects_names(arena, args, !from_source) };
	struct opened opened;

	if (!args_wants_json(args, &json, err))
		return COMMAND_FAILED;
	if (checking + args_has(args, "contract") + json > 1)
		return command_error(
			err, "give only one of --contract, --cross-check and --format json");
	if (!found.names.n && !checking)
		return command_error(err, "name a struct: perfvet show OBJECT STRUCT");
	if (from_source)
		return show_source(&found, err);
	if (!objects_open(arena, args, args->operands.at[0], found.names.n ? &found.names : NULL,
			  &opened, err))
		return COMMAND_FAILED;
	if (checking)
		return cross_check(arena, &opened, &found.names, err);
	found.line_size = opened.line_size;
	vec_each(name, &found.names) {
		struct resolved_type *resolved = arena_make(arena, struct resolved_type);

		*resolved = objects_resolve(arena, args, &opened, *name);
		map_put(arena, &found.after, *name, resolved);
	}
	return show(&found, err);
}

const struct command cmd_show = {
	.name = "show",
	.operands = "OBJECT STRUCT... | --kernel SRC STRUCT...",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.summary = "draw a struct by cacheline",
	.flags = flags,
	.run = run,
};
