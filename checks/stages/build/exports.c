// SPDX-License-Identifier: GPL-2.0-only
#include "stages/build/exports.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "tree/base_files.h"

struct exports {
	struct arena *arena;
	struct cache *cache;
	struct view tip;
	bool loaded;
	struct map files; /* symbol -> struct strv of the base's files that export it */
};

struct exports *exports_new(struct arena *arena, struct cache *cache, const struct view *tip)
{
	struct exports *exports = arena_make(arena, struct exports);

	*exports = (struct exports){ .arena = arena, .cache = cache, .tip = *tip };
	return exports;
}

/* The lines that text_defines() could take for a definition. A respin seldom changes those. */
void exports_hash(const struct exports *exports, struct hasher *hasher)
{
	vec_each(file, &exports->tip.overlay->files) {
		SCRATCH(scratch);
		const char *path = (*file)->path;
		const char *text =
			path_kind(path) == PATH_C ? view_read(scratch, &exports->tip, path) : NULL;
		struct strv lines = str_lines(scratch, text ? text : "");

		vec_each(line, &lines)
			if (is_word_char(**line) && !str_starts(*line, "static"))
				hasher_str(hasher, *line);
	}
}

static bool load(struct exports *exports, struct error *err)
{
	struct strv flags = { 0 }, lines;
	SCRATCH(scratch);

	strv_add(scratch, &flags, "-o", "--include=*.[chS]", "--exclude-dir=tools");
	if (!base_grep(scratch, exports->cache, exports->tip.source, &flags, "EXPORT[A-Z_]*\\(\\w+",
		       &lines, err))
		return false;
	vec_each(line, &lines) {
		const char *paren = strrchr(*line, '(');
		struct strv *files = paren ? map_get(&exports->files, paren + 1) : NULL;

		if (!paren)
			continue;
		if (!files) {
			files = arena_make(exports->arena, struct strv);
			map_put(exports->arena, &exports->files, paren + 1, files);
		}
		strv_push(exports->arena, files,
			  arena_strndup(exports->arena, *line, strcspn(*line, ":")));
	}
	exports->loaded = true;
	return true;
}

static bool text_exports(const char *text, const char *symbol)
{
	SCRATCH(scratch);

	for (const char *at = text; at && (at = word_find(at, symbol)); at += strlen(symbol)) {
		const char *paren = at, *macro;

		while (paren > text && strchr(" \t\n", paren[-1]))
			paren--;
		macro = paren > text && paren[-1] == '(' ? word_before(scratch, text, paren - 1) :
							   NULL;
		if (macro && strstr(macro, "EXPORT"))
			return true;
	}
	return false;
}

static bool file_exports(const struct view *view, const char *file, const char *symbol)
{
	SCRATCH(scratch);

	return text_exports(view_read(scratch, view, file), symbol);
}

static bool is_exported(const struct exports *exports, const struct view *view,
			const struct arch *arch, const char *symbol)
{
	const struct strv *files = map_get(&exports->files, symbol);

	for (size_t i = 0; files && i < files->n; i++)
		if (!path_is_other_arch(files->at[i], arch->folder) &&
		    !overlay_find(view->overlay, files->at[i]))
			return true;
	vec_each(file, &view->overlay->files)
		if (path_is_code((*file)->path) &&
		    !path_is_other_arch((*file)->path, arch->folder) &&
		    file_exports(view, (*file)->path, symbol))
			return true;
	return false;
}

static bool is_argument(const char *line, const char *name)
{
	for (const char *at = line + 1; at < name; at++)
		if (*at == '(' && is_word_char(at[-1]))
			return true;
	return false;
}

/*
 * In kernel style only a definition, or a prototype, has its name on an unindented line. A macro
 * that defines a name may export it too, so with @plainly only the DEFINE_ family counts.
 */
static bool text_defines(const char *text, const char *symbol, bool plainly)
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

static bool defines(const struct view *view, const char *file, const char *symbol, bool plainly)
{
	SCRATCH(scratch);

	return text_defines(view_read(scratch, view, file), symbol, plainly);
}

static bool module_defines(const struct view *view, const struct unit *unit, const char *symbol)
{
	SCRATCH(scratch);

	vec_each(object, &unit->module) {
		const char *path = path_normal(scratch, *object);
		int stem = (int)strlen(path) - 2;

		if (defines(view, arena_printf(scratch, "%.*s.c", stem, path), symbol, false) ||
		    defines(view, arena_printf(scratch, "%.*s.S", stem, path), symbol, false))
			return true;
	}
	return false;
}

static const char *find_definer(const struct view *view, const struct arch *arch,
				const struct strv *files, const char *symbol, bool plainly)
{
	vec_each(file, files)
		if (path_kind(*file) == PATH_C && !path_is_other_arch(*file, arch->folder) &&
		    defines(view, *file, symbol, plainly))
			return *file;
	return NULL;
}

/* Debug information has no line for a use in an initialiser. */
static unsigned int line_naming(const char *text, const char *symbol)
{
	SCRATCH(scratch);
	struct strv lines = str_lines(scratch, text ? text : "");
	size_t found = 0;

	for (size_t i = lines.n; i--;)
		if (word_find(lines.at[i], symbol) && (!found || strchr(lines.at[i], '=')))
			found = i + 1;
	return (unsigned int)found;
}

static void report(struct tool_findings *found, const struct unit *unit, const char *symbol,
		   const char *message, const char *cure)
{
	struct arena *arena = found->result->arena;
	const json_t *use = json_object_get(unit->undefined, symbol);
	unsigned int line = (unsigned int)json_get_int(use, "line");

	if (!line)
		line = line_naming(view_read(arena, kbuild_view(found->kbuild), unit->file),
				   symbol);
	if (json_get_str(use, "through"))
		message = arena_printf(arena, "%s; %s() uses it", message,
				       json_get_str(use, "through"));
	tool_finding_add(found, (struct finding){
					.rule = "build-error",
					.severity = SEVERITY_ERROR,
					.file = unit->file,
					.line = line,
					.message = message,
					.cure = cure,
					.key = arena_printf(arena, "needs %s", symbol),
				});
}

/* A C file that the module includes in one of its own is part of it, whatever kbuild lists. */
static bool module_includes(const struct view *view, const struct unit *unit, const char *file)
{
	SCRATCH(scratch);
	const char *include = arena_printf(scratch, "%s\"", path_base(file));

	vec_each(object, &unit->module) {
		const char *source =
			arena_printf(scratch, "%.*s.c", (int)strlen(*object) - 2, *object);
		const char *text = view_read(scratch, view, path_normal(scratch, source));

		if (text && strstr(text, include))
			return true;
	}
	return false;
}

static bool check_suspects(struct exports *exports, struct tool_findings *found,
			   const struct arch *arch, const struct unit *unit,
			   const struct strv *suspects, struct error *err)
{
	static const char *const sources[] = { "*.c", NULL };
	struct arena *arena = found->result->arena;
	const char *pattern = arena_printf(arena, "\\b(%s)\\b", strv_join(arena, suspects, "|"));
	struct strv now, later;

	if (!view_search(arena, exports->cache, kbuild_view(found->kbuild), pattern, sources, &now,
			 err) ||
	    !view_search(arena, exports->cache, &exports->tip, pattern, sources, &later, err))
		return false;
	vec_each(symbol, suspects) {
		const char *definer =
			find_definer(kbuild_view(found->kbuild), arch, &now, *symbol, true);

		if (definer && unit->module.n &&
		    !file_exports(kbuild_view(found->kbuild), definer, *symbol) &&
		    !module_includes(kbuild_view(found->kbuild), unit, definer))
			report(found, unit, *symbol,
			       arena_printf(arena,
					    "as a module this needs '%s', which is not exported",
					    *symbol),
			       arena_printf(
				       arena,
				       "Use an exported interface, or add EXPORT_SYMBOL_GPL(%s) to "
				       "%s in this patch or an earlier one.",
				       *symbol, definer));
		else if (!find_definer(kbuild_view(found->kbuild), arch, &now, *symbol, false) &&
			 find_definer(&exports->tip, arch, &later, *symbol, false))
			report(found, unit, *symbol,
			       arena_printf(arena,
					    "this needs '%s', which only a later patch defines",
					    *symbol),
			       "Move the definition into this patch or an earlier one.");
	}
	return true;
}

static bool is_long_division(const char *symbol)
{
	static const char *const helpers[] = { "__divdi3",	  "__udivdi3",	     "__moddi3",
					       "__umoddi3",	  "__divmoddi4",     "__udivmoddi4",
					       "__aeabi_ldivmod", "__aeabi_uldivmod" };

	for (size_t i = 0; i < ARRAY_SIZE(helpers); i++)
		if (str_eq(symbol, helpers[i]))
			return true;
	return false;
}

/* Names that only the compiler, the linker or a macro makes: no search could find them. */
static bool is_generated(const char *symbol)
{
	static const char *const prefixes[] = { "__SC",	    "__tracepoint_", "__traceiter_",
						"__x86_",   "__this_module", "__asan_",
						"__ubsan_", "__sanitizer_" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (str_starts(symbol, prefixes[i]))
			return true;
	return symbol[word_length(symbol)] != '\0';
}

/* Adds what built-in code needs, and a file defines at the tip but not yet. */
static void add_latecomers(const struct exports *exports, const struct tool_findings *found,
			   const struct unit *unit, struct strv *suspects)
{
	vec_each(file, &exports->tip.overlay->files) {
		SCRATCH(scratch);
		const struct overlay_file *now =
			overlay_find(kbuild_view(found->kbuild)->overlay, (*file)->path);
		const char *later, *present, *symbol;
		json_t *use;

		if (path_kind((*file)->path) != PATH_C ||
		    (now && digest_eq(&now->digest, &(*file)->digest)))
			continue;
		later = view_read(scratch, &exports->tip, (*file)->path);
		present = view_read(scratch, kbuild_view(found->kbuild), (*file)->path);
		json_object_foreach((json_t *)unit->undefined, symbol, use)
			if (!is_generated(symbol) && text_defines(later, symbol, false) &&
			    !text_defines(present, symbol, false))
				strv_push_unique(found->result->arena, suspects, symbol);
	}
}

bool exports_check(struct exports *exports, struct tool_findings *found, const struct unit *unit,
		   struct error *err)
{
	const struct arch *arch = kbuild_target(found->kbuild)->arch;
	struct arena *arena = found->result->arena;
	struct strv suspects = { 0 };
	const char *symbol;
	json_t *use;

	if (unit->module.n && !exports->loaded && !load(exports, err))
		return false;
	json_object_foreach((json_t *)unit->undefined, symbol, use) {
		if (is_long_division(symbol))
			report(found, unit, symbol,
			       arena_printf(
				       arena,
				       "a 64-bit division needs '%s' on %s, which the kernel lacks",
				       symbol, arch->name),
			       "Use div_u64(), div64_u64() or do_div(), from <linux/math64.h>.");
		else if (unit->module.n && !is_generated(symbol) &&
			 !is_exported(exports, kbuild_view(found->kbuild), arch, symbol) &&
			 !module_defines(kbuild_view(found->kbuild), unit, symbol))
			strv_push(arena, &suspects, symbol);
	}
	if (!unit->module.n && kbuild_view(found->kbuild)->overlay->files.n)
		add_latecomers(exports, found, unit, &suspects);
	return !suspects.n || check_suspects(exports, found, arch, unit, &suspects, err);
}
