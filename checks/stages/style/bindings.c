// SPDX-License-Identifier: GPL-2.0-only
/* style_bindings(): the tree's yamllint rules, and dt_binding_check where it can run. */
#include "stages/style/style.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "kbuild/diagnostic.h"

#define FOLDER "Documentation/devicetree/bindings/"
#define LEAST_VERSION "DT_SCHEMA_MIN_VERSION = "

static void add(struct style *style, const char *path, unsigned long line, const char *message)
{
	style_add(style, (struct finding){ "binding", SEVERITY_WARNING, path, (unsigned int)line,
					   .message = message, .key = message });
}

/* "FILE:LINE:COLUMN: [error] message (rule)" */
static bool lint(struct style *style, const char *path, const char *text, struct error *err)
{
	struct arena *arena = style->arena;
	const char *rules = view_read_base(arena, &style->view, FOLDER ".yamllint"), *dir;
	struct hasher hasher = style_hasher(style, "yamllint", text);
	struct proc yamllint = { 0 };
	struct digest key;
	struct strv lines;

	hasher_str(&hasher, rules);
	key = hasher_finish(&hasher);
	yamllint.out = cache_get(arena, style->setup->cache, &key, NULL);
	strv_add(arena, &yamllint.argv, "yamllint", "-f", "parsable", "-d",
		 rules ? rules : "relaxed", "binding", "planted");
	if (!yamllint.out) {
		dir = cache_temp_dir(arena, style->setup->cache, err);
		if (!dir || !fs_write_text(path_join(arena, dir, "binding"), text, err) ||
		    !fs_write_text(path_join(arena, dir, "planted"), "a: ]", err) ||
		    !style_run(style, &yamllint, dir, NULL, 1, err))
			return false;
		if (!strstr(yamllint.out, "planted:1:"))
			return error_set(err, "yamllint gave no answer: %s",
					 str_trim(arena, str_tail(yamllint.err, 1)));
		cache_put(style->setup->cache, &key, yamllint.out, yamllint.out_size);
	}
	lines = str_lines(arena, yamllint.out);
	vec_each(line, &lines)
		if (str_starts(*line, "binding:") && strstr(*line, "] "))
			add(style, path, strtoul(*line + strlen("binding:"), NULL, 10),
			    strstr(*line, "] ") + 2);
	return true;
}

/* The usual slip of a binding that was copied or renamed. */
static void check_id(struct style *style, const char *path, const char *text)
{
	const char *id = arena_printf(style->arena, "http://devicetree.org/schemas/%s#",
				      path + strlen(FOLDER));
	struct strv lines = str_lines(style->arena, text);
	size_t line = 0;

	while (line < lines.n && !str_starts(lines.at[line], "$id:"))
		line++;
	if (line == lines.n || !strstr(lines.at[line], id))
		add(style, path, line < lines.n ? line + 1 : 0,
		    arena_printf(style->arena, "its $id must be %s", id));
}

/* NULL if a dtschema that is new enough for the tree runs in the sandbox; else what is needed. */
static const char *lacking_dtschema(struct style *style, const char *dir)
{
	struct arena *arena = style->arena;
	const char *rules = view_read_base(arena, &style->view, FOLDER "Makefile");
	const char *least = rules ? strstr(rules, LEAST_VERSION) : NULL;
	struct proc version = { 0 };

	least = least ? least + strlen(LEAST_VERSION) : "0";
	least = arena_strndup(arena, least, strcspn(least, " \n"));
	strv_add(arena, &version.argv, "dt-doc-validate", "--version");
	if (style_run(style, &version, dir, NULL, 0, &(struct error){ "" }) &&
	    strverscmp(str_trim(arena, version.out), least) >= 0)
		return NULL;
	return arena_printf(arena, "its schema and examples need dtschema %s or later", least);
}

/* make may read any file of the series but the C of the kernel itself. */
static struct digest validation_key(const struct style *style, const char *path)
{
	struct hasher hasher = style_hasher(style, "dt-doc-validate", path);

	hasher_str(&hasher, style->view.source->id.hex);
	vec_each(file, &style->view.overlay->files) {
		if (str_starts_any((*file)->path, "drivers/", "kernel/", "include/linux/",
				   "MAINTAINERS") ||
		    str_ends((*file)->path, ".rst"))
			continue;
		hasher_str(&hasher, (*file)->path);
		hasher_str(&hasher, (*file)->mode ? (*file)->digest.hex : NULL);
	}
	return hasher_finish(&hasher);
}

/* What the unindented lines of @log say after the name of the binding, or of its example. */
static struct strv messages_about(struct arena *arena, const char *path, const char *log)
{
	const char *stem = arena_strndup(arena, path, strlen(path) - strlen("yaml"));
	struct strv lines = str_lines(arena, log), messages = { 0 };

	vec_each(line, &lines) {
		const char *name = strstr(*line, stem), *rest = name ? strchr(name, ':') : NULL;

		if (!rest || strchr(" \t", **line) || str_starts(*line, "make") ||
		    strstr(rest, "ignoring, error"))
			continue;
		rest += strspn(rest, ":0123456789.- ");
		/* "one must be fixed:" goes on below. */
		if (str_ends(rest, ":") && line + 1 < lines.at + lines.n)
			rest = arena_printf(arena, "%s %s", rest, str_trim(arena, line[1]));
		strv_push_unique(arena, &messages,
				 arena_printf(arena, "%s%s",
					      str_starts(name + strlen(stem), "example") ?
						      "in the example: " :
						      "",
					      rest));
	}
	return messages;
}

static bool validate(struct style *style, const char *path, const char *dir, struct error *err)
{
	struct arena *arena = style->arena;
	struct workspace *workspace = style->input->workspace;
	const struct digest key = validation_key(style, path);
	struct proc make = { .merge = true,
			     .out = cache_get(arena, style->setup->cache, &key, NULL) };
	bool known = make.out != NULL;
	struct strv messages;

	if (!known) {
		progress("dt_binding_check: %s", path);
		if (!workspace_sync(workspace, style->view.overlay, err))
			return false;
		strv_add(arena, &make.argv, "make", "-s", "-k", "-C", workspace->tree->src,
			 arena_printf(arena, "O=%s", dir), "DT_SCHEMA_LINT=",
			 arena_printf(arena, "DT_SCHEMA_FILES=%s", path + strlen(FOLDER)),
			 "dt_binding_check");
		if (!style_run(style, &make, dir, workspace->tree->src, 2, err))
			return false;
	}
	messages = messages_about(arena, path, make.out);
	if (make.status && !messages.n)
		return error_set(err, "make dt_binding_check failed: %s",
				 str_trim(arena, str_tail(make.out, 4)));
	if (!known && !diagnostics_trouble(arena, make.out))
		cache_put(style->setup->cache, &key, make.out, make.out_size);
	vec_each(message, &messages)
		add(style, path, 0, *message);
	return true;
}

void style_bindings(struct style *style)
{
	struct strv files = style_touched(style, FOLDER "*.yaml");
	struct error err;
	const char *dir = files.n ? cache_temp_dir(style->arena, style->setup->cache, &err) : NULL;
	const char *lacking = dir ? lacking_dtschema(style, dir) : NULL;

	vec_each(path, &files) {
		const char *text = view_read(style->arena, &style->view, *path);

		if (!dir || !lint(style, *path, text ? text : "", &err)) {
			style_cover(style, "yamllint", *path, CAUSE_TOOL_FAILED, err.text);
			continue;
		}
		style_cover(style, "yamllint", *path, CAUSE_NONE, NULL);
		if (lacking || !path_is_plain(*path)) {
			const char *why = lacking ? lacking : "make cannot take its name";

			check_id(style, *path, text ? text : "");
			style_cover(style, "dt_binding_check", *path,
				    lacking ? CAUSE_NO_TOOL : CAUSE_NOT_MODELLED, why);
			result_note(style->result,
				    "Of %s only the YAML and the $id were checked: %s.", *path,
				    why);
		} else if (validate(style, *path, dir, &err)) {
			style_cover(style, "dt_binding_check", *path, CAUSE_NONE, NULL);
		} else {
			style_cover(style, "dt_binding_check", *path, CAUSE_TOOL_FAILED, err.text);
		}
	}
}
