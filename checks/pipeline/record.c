// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/record.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/version.h"

static void add_flags(struct buf *command, const char *flag, const struct strv *values)
{
	vec_each(value, values)
		buf_printf(command, " --%s %s", flag, str_shell_quote(command->arena, *value));
}

static const char *command_line(struct arena *arena, const struct run *run,
				const struct strv *stages)
{
	const struct check_options *options = run->options;
	struct buf command = { .arena = arena };

	buf_printf(&command, "perfvet check --kernel %s", str_shell_quote(arena, run->kernel));
	add_flags(&command, "series", &options->series);
	add_flags(&command, "target", &options->targets);
	add_flags(&command, "contracts", &options->contracts);
	if (stages->n < STAGES)
		buf_printf(&command, " --only %s", strv_join(arena, stages, ","));
	buf_printf(&command, "%s%s%s", options->link ? " --link" : "",
		   options->boot && stages->n == STAGES ? " --boot" : "",
		   options->sandbox == SANDBOX_REQUIRED ? " --sandbox" : "");
	return buf_str(&command);
}

/* "6.12.1", from the first lines of the kernel's Makefile. */
static const char *base_release(struct arena *arena, const struct run *run)
{
	static const char *const fields[] = { "VERSION = ", "PATCHLEVEL = ", "SUBLEVEL = " };
	struct view view = run_view(run, 0);
	const char *text = view_read(arena, &view, "Makefile");
	struct strv numbers = { 0 };

	for (size_t i = 0; text && i < ARRAY_SIZE(fields); i++) {
		const char *at = strstr(text, fields[i]);

		if (at) {
			at += strlen(fields[i]);
			strv_push(arena, &numbers,
				  arena_strndup(arena, at, strspn(at, "0123456789")));
		}
	}
	return strv_join(arena, &numbers, ".");
}

static void add_tool(struct arena *arena, const struct run *run, json_t *tools, const char *name)
{
	const char *version;
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, "version");
	tool_hash(&hasher, name);
	key = hasher_finish(&hasher);
	version = cache_get(arena, run->cache, &key, NULL);
	if (!version && (version = tool_version(arena, name)))
		cache_put(run->cache, &key, version, strlen(version));
	if (version)
		json_object_set_new(tools, str_utf8(arena, path_base(name)), json_text(version));
}

static json_t *tools_used(struct arena *arena, const struct run *run)
{
	json_t *tools = json_object();

	vec_each(tree, &run->trees)
		if ((*tree)->subjects.entries.n || (*tree)->first_layout || (*tree)->linker)
			add_tool(arena, run, tools, (*tree)->kbuild->toolchain.compiler);
	if (run->stages[STAGE_LAYOUT])
		add_tool(arena, run, tools, "pahole");
	if (run->stages[STAGE_PMU])
		add_tool(arena, run, tools, "spatch");
	if (run->stages[STAGE_SPARSE])
		add_tool(arena, run, tools, toolchain_checker(arena).at[0]);
	return tools;
}

static struct digest series_digest(const struct run *run)
{
	struct hasher hasher;

	hasher_init(&hasher, "series");
	vec_each(patch, &run->series.patches)
		hasher_add(&hasher, patch->diff, patch->diff_size);
	return hasher_finish(&hasher);
}

void record_run(struct run *run)
{
	SCRATCH(scratch);
	struct strv stages = { 0 }, named = { 0 }, added = { 0 };
	json_t *base = json_pack(
		"{s:o, s:o, s:o}", "description", json_text(run->source->description), "release",
		json_text(base_release(scratch, run)), "commit", json_text(run->source->commit));

	for (enum stage stage = 0; stage < STAGES; stage++)
		if (run->options->stages[stage])
			strv_push(scratch, &stages, stage_names[stage]);
	vec_each(tree, &run->trees)
		if ((*tree)->named || (*tree)->subjects.entries.n)
			strv_push(scratch, (*tree)->named ? &named : &added,
				  (*tree)->kbuild->target->name);
	json_object_set_new(
		run->result->sections, "run",
		json_pack("{s:s, s:o, s:o, s:s, s:o, s:o, s:o, s:o}", "perfvet", PERFVET_VERSION,
			  "command", json_text(command_line(scratch, run, &stages)), "base", base,
			  "series", series_digest(run).hex, "stages", json_texts(&stages),
			  "targets", json_texts(&named), "added_targets", json_texts(&added),
			  "tools", tools_used(scratch, run)));
}
