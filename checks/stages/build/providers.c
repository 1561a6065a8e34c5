// SPDX-License-Identifier: GPL-2.0-only
#include "stages/build/providers.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "configs/blocks.h"
#include "configs/conditions.h"
#include "tree/base_files.h"
#include "tree/makefile.h"

#define EXPORT_LABEL "__export_symbol_"

struct export_line {
	const char *file, *macro;
	const struct export_line *next;
};

struct export_index {
	struct arena *arena;
	struct cache *cache;
	struct map lines; /* symbol -> struct export_line */
};

struct provider_file {
	const char *path, *text, *condition;
	struct blocks blocks;
	bool has_namespace; /* for all its exports */
	const char *expanded; /* by the preprocessor; NULL until it is needed, "" if that fails */
};

struct export_index *export_index_new(struct arena *arena, struct cache *cache)
{
	struct export_index *index = arena_make(arena, struct export_index);

	*index = (struct export_index){ arena, .cache = cache };
	return index;
}

/* @use is such as "EXPORT_SYMBOL(name". */
static void add_export(struct arena *arena, struct map *lines, const char *file, const char *use)
{
	const char *macro = arena_strndup(arena, use, word_length(use));
	const char *name = use + strlen(macro);
	struct export_line *line;

	if (*name++ != '(')
		return;
	name += strspn(name, " \t\n");
	name = arena_strndup(arena, name, word_length(name));
	line = arena_make(arena, struct export_line);
	*line = (struct export_line){ file, macro, map_get(lines, name) };
	map_put(arena, lines, name, line);
}

static bool load(struct providers *providers, struct error *err)
{
	const struct view *view = kbuild_view(providers->kbuild);
	struct export_index *index = providers->index;
	struct strv flags = { 0 }, lines = { 0 };
	SCRATCH(scratch);

	if (map_has(&providers->patched, ""))
		return true;
	strv_add(scratch, &flags, "-o", "--include=*.[chS]", "--exclude-dir=tools");
	if (!index->lines.entries.n && !base_grep(scratch, index->cache, view->source, &flags,
						  "EXPORT[A-Z_]*\\(\\w+", &lines, err))
		return false;
	vec_each(line, &lines)
		if (strchr(*line, ':'))
			add_export(index->arena, &index->lines,
				   arena_strndup(index->arena, *line, strcspn(*line, ":")),
				   strrchr(*line, ':') + 1);
	vec_each(file, &view->overlay->files) {
		const char *at = path_is_code((*file)->path) ?
					 view_read(scratch, view, (*file)->path) :
					 NULL;

		for (; at && (at = strstr(at, "EXPORT")); at += word_length(at))
			add_export(providers->arena, &providers->patched, (*file)->path, at);
	}
	map_put(providers->arena, &providers->patched, "", NULL);
	return true;
}

static bool is_argument(const char *line, const char *name)
{
	for (const char *at = line + 1; at < name; at++)
		if (*at == '(' && is_word_char(at[-1]))
			return true;
	return false;
}

/* In kernel style only a definition, or a prototype, has its name on an unindented line. */
bool text_defines(const char *text, const char *symbol, bool plainly)
{
	for (const char *at = text; at && (at = word_find(at, symbol)); at += strlen(symbol)) {
		const char *start = at, *after = at + strlen(symbol);

		while (start > text && start[-1] != '\n')
			start--;
		if (!is_word_char(*start) || str_starts(start, "extern") ||
		    str_starts(start, "static") || memchr(start, '=', (size_t)(at - start)))
			continue;
		if (plainly && is_argument(start, at) && !str_starts(start, "DEFINE_"))
			continue;
		after += strspn(after, " \t");
		if (*after == '(' ? after[strcspn(after, "{;")] == '{' :
				    *after && strchr("=;[),_", *after))
			return true;
	}
	return false;
}

static struct provider_file *file_of(struct providers *providers, const char *path)
{
	struct arena *arena = providers->arena;
	const struct view *view = kbuild_view(providers->kbuild);
	struct provider_file *file = map_get(&providers->files, path);
	const char *text, *makefile;

	if (file)
		return file;
	text = view_read(arena, view, path);
	makefile = view_read(arena, view, path_join(arena, path_dir(arena, path), "Makefile"));
	file = arena_make(arena, struct provider_file);
	*file = (struct provider_file){ path, text ? text : "",
					makefile_condition(arena, view, path),
					.blocks = blocks_scan(arena, text ? text : "") };
	file->has_namespace = strstr(file->text, "DEFAULT_SYMBOL_NAMESPACE") ||
			      (makefile && strstr(makefile, "DEFAULT_SYMBOL_NAMESPACE"));
	map_put(arena, &providers->files, path, file);
	return file;
}

static void add_unset(const struct providers *providers, const char *text, struct strv *unset)
{
	struct strv options = { 0 };

	conditions_options(providers->arena, text, &options);
	vec_each(option, &options)
		if (!kbuild_config(providers->kbuild, *option))
			strv_push_unique(providers->arena, unset, *option + strlen("CONFIG_"));
}

/* Whether the text of @directive suggests that it is false. Adds the options that are off. */
static bool seems_false(const struct providers *providers, const char *directive,
			struct strv *unset)
{
	struct strv options = { 0 }, off = { 0 };
	bool negated = (strchr(directive, '!') || strstr(directive, "ifndef")) !=
		       (strchr(directive + 1, '#') != NULL);

	conditions_options(providers->arena, directive, &options);
	add_unset(providers, directive, &off);
	if (options.n == 1 && negated)
		return !off.n;
	strv_append(providers->arena, unset, &off);
	return off.n || (options.n && negated);
}

/* Whether such an #if holds each definition and export of @symbol. */
static bool seems_left_out(const struct providers *providers, const struct provider_file *file,
			   const char *symbol, struct strv *unset)
{
	const char *start = file->text;
	bool seen = false;
	size_t line = 0;

	for (const char *at = start; (at = word_find(at, symbol)); at += strlen(symbol)) {
		const char *after = at + strlen(symbol);
		struct strv directives;
		bool dead = false;

		for (const char *end; (end = strchr(start, '\n')) && end < at; start = end + 1)
			line++;
		if (!is_word_char(*start) || line >= file->blocks.lines.n ||
		    (*after == '(' && after[strcspn(after, "{;")] == ';'))
			continue;
		directives = str_split(
			providers->arena,
			file->blocks.all.at[file->blocks.lines.at[line].block].conditions, "\n");
		vec_each(directive, &directives)
			dead |= seems_false(providers, *directive, unset);
		if (!dead)
			return false;
		seen = true;
	}
	return seen;
}

static struct strv expand_argv(struct arena *arena, const struct compile_cmd *cmd)
{
	struct strv argv = compile_cmd_argv(arena, cmd);

	strv_add(arena, &argv, "-E", "-P", "-w");
	return argv;
}

static bool expand(struct providers *providers, struct provider_file *file, struct error *err)
{
	static const struct file_tool preprocessor = { .argv = expand_argv };
	struct unit unit = { file->path, .tool = &preprocessor };

	if (file->expanded)
		return true;
	if (!units_run(providers->arena, providers->kbuild, &(struct units){ &unit, 1, 1 }, err))
		return false;
	file->expanded = unit.failed ? "" : unit.output;
	return !unit.trouble || error_set(err, "%s", unit.trouble);
}

/* After the label come: .asciz \"GPL\" ; .ascii \"module:\" \"kvm\" \"\\0\" ; .balign */
static void read_export(struct arena *arena, const char *label, struct provider *answer)
{
	const char *end = strstr(label, ".balign");
	const char *text = arena_strndup(arena, label, end ? (size_t)(end - label) : 0);
	struct strv statements = str_split(arena, text, ";"), strings = { 0 };

	vec_each(statement, &statements) {
		const char *quote = strstr(*statement, ".asci") ? strchr(*statement, '"') : NULL;
		struct strv pieces = str_split(arena, quote ? quote : "", "\\\" ");

		pieces.n -= pieces.n && str_eq(pieces.at[pieces.n - 1], "0");
		if (quote)
			strv_push(arena, &strings, strv_join(arena, &pieces, ""));
	}
	if (strings.n == 2) {
		answer->gpl_only = *strings.at[0];
		answer->namespace = strings.at[1];
	}
}

static bool ask_preprocessor(struct providers *providers, struct provider_file *file,
			     const char *symbol, bool for_module, struct provider *answer,
			     struct error *err)
{
	struct arena *arena = providers->arena;
	const char *header =
		view_read(arena, kbuild_view(providers->kbuild), "include/linux/export.h");
	const char *label;

	if (!expand(providers, file, err))
		return false;
	label = strstr(file->expanded, arena_printf(arena, EXPORT_LABEL "%s:", symbol));
	if (label)
		read_export(arena, label, answer);
	else if (*file->expanded && !text_defines(file->expanded, symbol, false))
		answer->provision = NOT_BUILT;
	/* Before Linux 6.5, exports had another form. */
	else if (*file->expanded && for_module && header && strstr(header, EXPORT_LABEL))
		answer->provision = NOT_EXPORTED;
	return true;
}

static bool ask_kbuild(struct providers *providers, const struct provider_file *file, char built,
		       struct provider *answer, struct error *err)
{
	const char *path = file->path;
	const struct compile_cmd *cmd;
	struct strv options = str_split(providers->arena, file->condition + strlen("y"), "&|() ");
	struct strv unset = { 0 };

	if (!compile_cmds_query(providers->kbuild, &(struct strv){ &path, 1, 1 }, err))
		return false;
	cmd = compile_cmd_of(providers->kbuild, path);
	if (cmd && cmd->module.n)
		answer->provision = PROVIDED_BY_MODULE;
	if (cmd || built != 'n')
		return true;
	vec_each(option, &options)
		add_unset(providers, arena_printf(providers->arena, "CONFIG_%s", *option), &unset);
	answer->provision = NOT_BUILT;
	answer->needs = strv_join(providers->arena, &unset, ", ");
	return true;
}

static bool ask(struct providers *providers, const struct export_line *line, const char *symbol,
		bool for_module, struct provider *answer, struct error *err)
{
	const struct kconfig *config = kbuild_kconfig(providers->kbuild);
	struct provider_file *file;
	struct strv guards = { 0 };
	bool doubtful;
	char built;

	*answer = (struct provider){ PROVIDED, line->file, strstr(line->macro, "GPL") != NULL, "",
				     "" };
	if (path_kind(line->file) != PATH_C || !config)
		return true;
	file = file_of(providers, line->file);
	built = makefile_condition_value(file->condition, &config->values);
	if ((built == 'n' || (built == 'm' && !for_module)) &&
	    !ask_kbuild(providers, file, built, answer, err))
		return false;
	if (for_module && answer->provision == PROVIDED_BY_MODULE)
		answer->provision = PROVIDED;
	if (answer->provision != PROVIDED)
		return true;
	doubtful = seems_left_out(providers, file, symbol, &guards);
	strv_sort(&guards);
	answer->needs = strv_join(providers->arena, &guards, ", ");
	if (doubtful ||
	    (for_module && (file->has_namespace || strstr(line->macro, "_NS") ||
			    strstr(line->macro, "_FOR_") || strstr(line->macro, "_IF_"))))
		return ask_preprocessor(providers, file, symbol, for_module, answer, err);
	return true;
}

bool provider_ask(struct providers *providers, const char *file, const char *symbol,
		  struct provider *answer, struct error *err)
{
	return ask(providers, &(struct export_line){ file, .macro = "" }, symbol, false, answer,
		   err);
}

bool provider_find(struct providers *providers, const struct unit *user, const char *symbol,
		   struct provider *best, struct error *err)
{
	const struct overlay *overlay = kbuild_view(providers->kbuild)->overlay;
	const char *folder = kbuild_target(providers->kbuild)->arch->folder;
	const struct map *const sources[] = { &providers->patched, &providers->index->lines };
	struct provider answer;

	*best = (struct provider){ .provision = NO_PROVIDER };
	if (!load(providers, err))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		for (const struct export_line *line = map_get(sources[i], symbol);
		     line && best->provision != PROVIDED; line = line->next) {
			if (path_is_other_arch(line->file, folder) ||
			    (i && overlay_find(overlay, line->file)))
				continue;
			if (!ask(providers, line, symbol, user->module.n, &answer, err))
				return false;
			if (answer.provision < best->provision)
				*best = answer;
		}
	}
	return true;
}
