// SPDX-License-Identifier: GPL-2.0-only
/* perfvet footprint: the members of a struct that some functions touch, and in how many lines. */
#include "base/str.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/from_source.h"
#include "cli/objects.h"
#include "stages/layout/draw.h"

static const struct flag flags[] = {
	{ "from", "FUNCTION", "where the path starts; FILE:FUNCTION if the name is not enough", 0,
	  true },
	SOURCE_FLAGS,
	{ "target", "T", "ARCH or ARCH:CONFIG; the default is x86_64", 0, false },
	{ "in", "FILE", "of several structs of one name, the one declared there", 0, false },
	{ 0 },
};

/* "--from a b STRUCT" names two functions. */
static struct args with_functions(struct arena *arena, const struct args *args, struct strv *names)
{
	struct args all = { .command = args->command };

	vec_each(flag, &args->flags)
		vec_push(arena, &all.flags, *flag);
	for (size_t i = 0; i + 1 < names->n; i++)
		vec_push(arena, &all.flags, ((struct given_flag){ "from", names->at[i] }));
	*names = (struct strv){ &names->at[names->n - 1], .n = 1 };
	return all;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct source_structs structs = { arena, .names = objects_names(arena, args, 0),
					  .with_paths = true };
	const char *format = args_get(args, "format"), *from = args_get(args, "from");
	const struct resolved_type *resolved;
	struct buf out = { .arena = arena };
	struct args all;

	if (!structs.names.n || !from || !str_split(arena, from, ", ").n)
		return command_error(
			err,
			"name a function and a struct: perfvet footprint --from FUNCTION... STRUCT");
	all = with_functions(arena, args, &structs.names);
	structs.args = &all;
	if (!source_structs_read(&structs, err))
		return COMMAND_FAILED;
	resolved = map_get(&structs.after, structs.names.at[0]);
	if (!resolved->type)
		return objects_refuse(resolved, structs.names.at[0], err);
	if (!source_paths_complete(&structs, err))
		return COMMAND_FAILED;
	if (format && !str_eq(format, "text"))
		return judge_finish(args, structs.result, err);
	draw_struct(&out, resolved, structs.line_size,
		    json_object_get(structs.result->sections, "footprints"), NULL);
	fputs(buf_str(&out), stdout);
	judge_settle(args, structs.result);
	return judge_save(args, structs.result, err) ? VERDICT_PASS : COMMAND_FAILED;
}

const struct command cmd_footprint = {
	.name = "footprint",
	.operands = "[FUNCTION...] STRUCT",
	.min_operands = 1,
	.max_operands = SIZE_MAX,
	.summary = "say which members of a struct some functions touch, and in how many lines",
	.flags = flags,
	.judges = true,
	.run = run,
};
