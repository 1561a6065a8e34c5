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

const char *record_mock_command(struct arena *arena, const struct review *review)
{
	const struct check_options *options = review->options;
	struct buf command = { .arena = arena };

	buf_printf(&command, "perfvet mock --kernel %s", str_shell_quote(arena, review->kernel));
	if (review->scope.tip)
		add_flags(&command, "series", &options->series);
	add_flags(&command, "device", &options->devices);
	return buf_str(&command);
}

static const char *command_line(struct arena *arena, const struct review *review,
				const struct strv *stages)
{
	const struct check_options *options = review->options;
	struct buf command = { .arena = arena };

	if (options->drivers.n) {
		buf_puts(&command, record_mock_command(arena, review));
		add_flags(&command, "scenario", &options->scenarios);
		vec_each(driver, &options->drivers)
			buf_printf(&command, " %s", str_shell_quote(arena, *driver));
		return buf_str(&command);
	}
	buf_printf(&command, "perfvet check --kernel %s", str_shell_quote(arena, review->kernel));
	add_flags(&command, "series", &options->series);
	buf_puts(&command, options->loaded ? " --each" : "");
	add_flags(&command, "target", &options->targets);
	add_flags(&command, "contracts", &options->contracts);
	add_flags(&command, "device", &options->devices);
	if (options->only.n)
		buf_printf(&command, " --only %s", strv_join(arena, stages, ","));
	if (options->skip.n)
		buf_printf(&command, " --skip %s", strv_join(arena, &options->skip, ","));
	buf_printf(&command, "%s%s%s", options->link ? " --link" : "",
		   options->boot && !options->only.n ? " --boot" : "",
		   options->sandbox == SANDBOX_REQUIRED ? " --sandbox" : "");
	return buf_str(&command);
}

/* "6.12.1", from the first lines of the kernel's Makefile. */
static const char *base_release(struct arena *arena, const struct review *review)
{
	static const char *const fields[] = { "VERSION = ", "PATCHLEVEL = ", "SUBLEVEL = " };
	struct view view = scope_view(&review->scope, 0);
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

static void add_tool(struct arena *arena, const struct review *review, json_t *tools,
		     const char *name)
{
	const char *version;
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, "version");
	tool_hash(&hasher, name);
	key = hasher_finish(&hasher);
	version = cache_get(arena, review->cache, &key, NULL);
	if (!version && (version = tool_version(arena, name)))
		cache_put(review->cache, &key, version, strlen(version));
	if (version)
		json_object_set_new(tools, str_utf8(arena, path_base(name)), json_text(version));
}

static json_t *tools_used(struct arena *arena, const struct review *review)
{
	json_t *tools = json_object();

	vec_each(state, &review->trees)
		if ((*state)->used)
			add_tool(arena, review, tools,
				 objtree_toolchain((*state)->tree->obj)->compiler);
	vec_each(run, &review->runs)
		if (run->tool && !run->cause)
			add_tool(arena, review, tools, run->tool);
	return tools;
}

static struct digest series_digest(const struct review *review)
{
	struct hasher hasher;

	hasher_init(&hasher, "series");
	vec_each(patch, &review->series.patches)
		hasher_add(&hasher, patch->diff, patch->diff_size);
	return hasher_finish(&hasher);
}

void record_run(struct review *review)
{
	SCRATCH(scratch);
	struct strv stages = { 0 }, named = { 0 }, added = { 0 };
	json_t *idle = json_object();
	json_t *base = json_pack("{s:o, s:o, s:o}", "description",
				 json_text(review->scope.source->description), "release",
				 json_text(base_release(scratch, review)), "commit",
				 json_text(review->scope.source->commit));

	vec_each(run, &review->runs) {
		strv_push(scratch, &stages, run->stage->name);
		if (run->cause == CAUSE_OUT_OF_SCOPE)
			json_object_set_new(idle, run->stage->name, json_text(run->why));
	}
	vec_each(tree, &review->plan.trees)
		if ((*tree)->named || (*tree)->files.entries.n)
			strv_push(scratch, (*tree)->named ? &named : &added, (*tree)->target->name);
	json_object_set_new(review->result->sections, "run",
			    json_pack("{s:s, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o}", "perfvet",
				      PERFVET_VERSION, "command",
				      json_text(command_line(scratch, review, &stages)), "base",
				      base, "series", series_digest(review).hex, "stages",
				      json_texts(&stages), "idle_stages", idle, "targets",
				      json_texts(&named), "added_targets", json_texts(&added),
				      "tools", tools_used(scratch, review)));
}
