// SPDX-License-Identifier: GPL-2.0-only
/* style_coccicheck(): scripts/coccinelle on the functions that the series changes. */
#include "stages/style/style.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/word.h"
#include "spatch/output.h"

#define FOLDER "scripts/coccinelle/"
/* spatch takes minutes over the largest files. Beyond this size it reads only what has changed. */
#define MAX_WHOLE_BYTES 40000
#define INITIALIZE "@initialize:python@"

struct tree_scripts {
	struct rule_files files;
	const char *failure; /* of spatch itself, on some script; else NULL */
};

/* Scripts that run together share Python's globals, and several call theirs "relevant". */
static void rename_globals(struct arena *arena, struct rule_file *file, size_t index)
{
	const char *start = strstr(file->rules, INITIALIZE);
	struct strv lines = str_lines(arena, start ? start + strlen(INITIALIZE) : "");

	vec_each(line, &lines) {
		const char *at = str_starts(*line, "def ") ? *line + strlen("def ") : *line;
		const char *name = arena_strndup(arena, at, word_length(at));

		if (**line == '@' && !str_starts(*line, "@@"))
			break;
		if (*name && str_starts_any(at + strlen(name), " =", at == *line ? "=" : "("))
			file->rules = word_replace(arena, file->rules, name,
						   arena_printf(arena, "%s_%zu", name, index));
	}
}

/* Learns its words. A script for a newer spatch than this one is "-". */
static bool is_usable(struct style *style, struct tree_scripts *scripts, struct rule_file *file)
{
	struct arena *arena = style->setup->arena;
	struct hasher hasher = style_hasher(style, "spatch", file->text);
	const struct digest key = hasher_finish(&hasher);
	const char *words = cache_get(style->arena, style->setup->cache, &key, NULL);
	struct error err = { "" };

	if (!words) {
		words = rule_file_check(arena, file, &err) ?
				strv_join(style->arena, &file->words, " ") :
				"-";
		if (!*err.text || strstr(err.text, "parse error"))
			cache_put(style->setup->cache, &key, words, strlen(words));
		else if (file->spatch_died)
			scripts->failure = arena_strdup(arena, err.text);
	}
	file->words = str_split(arena, words, " ");
	return !str_eq(words, "-");
}

/* Those that report, in Python. OCaml would need its compiler. No header is read. */
static struct tree_scripts *load_scripts(struct style *style)
{
	struct arena *arena = style->setup->arena;
	const struct source *source = style->view.source;
	struct tree_scripts *scripts = arena_make(arena, struct tree_scripts);
	struct rule_files last = { 0 };

	vec_each(entry, &source->list.files) {
		struct rule_file *file =
			str_starts(entry->path, FOLDER) && str_ends(entry->path, ".cocci") ?
				rule_file_read(arena, path_join(arena, source->root, entry->path),
					       &(struct error){ "" }) :
				NULL;

		if (!file || !str_eq(file->mode, "report") || file->output != OUTPUT_LINES ||
		    strstr(file->rules, ":ocaml"))
			continue;
		file->path = file->rule.id = entry->path;
		file->options = (struct strv){ 0 };
		file->has_severity = true;
		file->rule.severity =
			strstr(file->text, "Confidence: Low") ? SEVERITY_NOTE : SEVERITY_WARNING;
		if (!is_usable(style, scripts, file))
			file->output = OUTPUT_NONE;
		rename_globals(arena, file, scripts->files.n + last.n);
		/* After "symbol true;" no script can say "when != true". */
		if (strstr(file->rules, "\nsymbol "))
			vec_push(arena, &last, file);
		else
			vec_push(arena, &scripts->files, file);
	}
	vec_each(file, &last)
		vec_push(arena, &scripts->files, *file);
	return scripts;
}

static const char *line_start(const char *text, const char *at)
{
	while (at > text && at[-1] != '\n')
		at--;
	return at;
}

/* The first line of the function whose "{" starts the line at @brace. */
static const char *function_start(const char *text, const char *brace)
{
	const char *start = brace;

	while (start - text > 1 && !strchr("\n;}/\\", start[-2]) &&
	       *line_start(text, start - 1) != '#')
		start = line_start(text, start - 1);
	return start;
}

/* The file, with each function blanked that the series leaves alone. */
static char *changed_part(struct style *style, const char *path)
{
	const struct series_scope *scope = style->setup->scope;
	struct view last = scope_view(scope, scope->tip);
	const char *base = view_read_base(style->arena, &last, path);
	const char *tip = view_read(style->arena, &last, path);
	char *text = view_read(style->arena, &style->view, path), *end;

	for (char *at = text;
	     at && base && (at = strstr(at, "\n{\n")) && (end = strstr(at, "\n}\n")); at = end) {
		char *start = (char *)function_start(text, at + 1);
		const char *function =
			arena_strndup(style->arena, start, (size_t)(end + 2 - start));

		if (start > at || !strstr(base, function) || (tip && !strstr(tip, function)))
			continue;
		for (; start < end + 2; start++)
			*start = *start == '\n' ? '\n' : ' ';
	}
	return text;
}

static bool only_suggests(const char *message)
{
	return strcasestr(message, "opportunity") || strcasestr(message, "consider");
}

static bool run_together(struct style *style, const struct rule_files *files, const char *path,
			 const char *text, struct error *err)
{
	struct smpl_rule script = rule_files_script(style->arena, files);
	struct smpl_source source = { .text = text };
	struct result *found = result_new(style->arena);
	const char *changed;

	script.path = FOLDER;
	script.sandbox = style->setup->sandbox;
	/* What one script declares, another may use as a keyword. */
	if (!smpl_run(style->arena, style->setup->cache, &script, &source, 1, err))
		return files->n > 1 && strstr(err->text, "whole content =") &&
		       run_together(style, &(struct rule_files){ files->at, .n = files->n / 2 },
				    path, text, err) &&
		       run_together(style,
				    &(struct rule_files){ files->at + files->n / 2,
							  .n = files->n - files->n / 2 },
				    path, text, err);
	if (source.failure)
		return error_set(err, "%s", source.failure);
	/* "make coccicheck" skips these too, and most are macros that no author could write otherwise. */
	changed = source.unparsed.n ? changed_part(style, path) : "";
	vec_each(name, &source.unparsed)
		if (strstr(changed, arena_printf(style->arena, "%s(", *name)))
			style_cover(style, arena_printf(style->arena, "coccicheck of %s", *name),
				    path, CAUSE_NO_TOOL, "this spatch cannot parse it");
	smpl_output_read(files, &script, path, &source, found);
	vec_each(finding, &found->findings) {
		finding->cure = arena_printf(style->arena, "The head of %s says what to write.",
					     finding->rule);
		finding->key =
			arena_printf(style->arena, "%s %s", path_base(finding->rule), finding->key);
		finding->severity =
			only_suggests(finding->message) ? SEVERITY_NOTE : finding->severity;
		finding->message = arena_printf(style->arena, "%s (%s)", finding->message,
						path_base(finding->rule));
		finding->rule = "coccicheck";
		style_add(style, *finding);
	}
	return true;
}

/* One "*" in a script changes what "..." means in all its rules, and an edit what they see. */
static bool check_file(struct style *style, const char *path, struct error *err)
{
	const char *base = view_read_base(style->arena, &style->view, path);
	const char *text = base && strlen(base) > MAX_WHOLE_BYTES ?
				   changed_part(style, path) :
				   view_read(style->arena, &style->view, path);
	struct rule_files groups[2] = { 0 };
	size_t refused = 0;

	vec_each(entry, &(*style->scripts)->files) {
		struct rule_file *file = *entry;

		refused += !file->output;
		if (!file->output)
			style_cover(style, file->path, NULL, CAUSE_NO_TOOL,
				    "this spatch does not take the script");
		if (!text || !file->output || !smpl_may_match(&file->words, text))
			continue;
		if (!file->edits)
			vec_push(style->arena, &groups[file->stars], file);
		else if (!run_together(style, &(struct rule_files){ entry, 1, 1 }, path, text, err))
			return false;
	}
	if (refused && refused == (*style->scripts)->files.n)
		return error_set(err, "spatch takes none of the scripts in " FOLDER
				      "; reinstall coccinelle");
	if ((*style->scripts)->failure)
		return error_set(err, "%s", (*style->scripts)->failure);
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		if (groups[i].n && !run_together(style, &groups[i], path, text, err))
			return false;
	return true;
}

void style_coccicheck(struct style *style)
{
	struct strv files = style_touched(style, "*.[ch]");
	struct error err;

	vec_each(path, &files) {
		if (!path_is_code(*path) || scope_adds_enumerators(style->setup->scope, *path))
			continue;
		if (!tool_find(style->arena, "spatch", &err)) {
			style_cover(style, "coccicheck", *path, CAUSE_TOOL_FAILED, err.text);
			continue;
		}
		if (!*style->scripts)
			*style->scripts = load_scripts(style);
		if (check_file(style, *path, &err))
			style_cover(style, "coccicheck", *path, CAUSE_NONE, NULL);
		else
			style_cover(style, "coccicheck", *path, CAUSE_TOOL_FAILED, err.text);
	}
}
