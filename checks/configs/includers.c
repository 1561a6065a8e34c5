// SPDX-License-Identifier: GPL-2.0-only
#include "configs/includers.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "tree/base_files.h"
#include "tree/paths.h"

#define MAX_PUBLIC_HEADERS 4

static const char *const code_globs[] = { "*.[chS]", "*.inc", "*.def", NULL };

/* How many leading folders two paths share. */
static size_t shared_folders(const char *left, const char *right)
{
	size_t count = 0;

	for (; *left && *left == *right; left++, right++)
		count += *left == '/';
	return count;
}

static bool name_leads_to(struct arena *arena, const struct view *view, const char *file,
			  const char *name, const char *header)
{
	const char *beside = path_normal(arena, path_join(arena, path_dir(arena, file), name));
	const char *generic = str_after(name, "asm/");

	if (str_eq(beside, header))
		return true;
	if (generic && str_eq(header, path_join(arena, "include/asm-generic", generic)))
		return true;
	if (view_has(view, beside) || !str_ends(header, arena_printf(arena, "/%s", name)))
		return false;
	if (path_is_public_header(header))
		return strchr(name, '/') &&
		       (!str_starts(header, "arch/") || !str_starts(file, "arch/") ||
			shared_folders(file, header) >= 2);
	/* A private header that is not beside the file is found through a -I of its subsystem. */
	return !view_has(view, path_join(arena, "include", name)) &&
	       shared_folders(file, header) >= 2;
}

static bool includes(const struct view *view, const char *file, const char *header)
{
	SCRATCH(scratch);
	const char *text = view_read(scratch, view, file), *base = path_base(header);

	for (const char *at = text; at && (at = strstr(at, base)); at++) {
		const char *start = at, *end = at + strlen(base);

		while (start > text && !strchr("\"< \t\n", start[-1]))
			start--;
		if (start > text && strchr("\"<", start[-1]) && *end && strchr("\">", *end) &&
		    name_leads_to(scratch, view, file,
				  arena_strndup(scratch, start, (size_t)(end - start)), header))
			return true;
	}
	return false;
}

static bool mentions(const struct view *view, const char *file, const char *name)
{
	SCRATCH(scratch);
	const char *text = view_read(scratch, view, file);

	for (; text && (text = strstr(text, name)); text++)
		if (!is_word_char(text[strlen(name)]))
			return true;
	return false;
}

/*
 * The name in "#include MACRO" may be pasted together, or come from a Makefile. So @file may read
 * @path if it or its build files spell that name or, for a path below it, the name's suffix.
 */
static bool may_compute(const struct view *view, const char *file, const char *path)
{
	static const char *const neighbours[] = { "Makefile", "Kbuild", "Kconfig" };
	SCRATCH(scratch);
	const char *dir = path_dir(scratch, file), *name = path_base(path);
	const char *suffix = strrchr(name, '.');

	/* include/trace/define_trace.h says "perf.h", and does not mean the one of tools/perf. */
	if (!path_below(path, dir))
		return suffix && strlen(suffix) > strlen(".h") && mentions(view, file, name);
	for (size_t i = 0; i < ARRAY_SIZE(neighbours); i++)
		if (mentions(view, path_join(scratch, dir, neighbours[i]), name))
			return true;
	return mentions(view, file, suffix ? suffix : name);
}

/* Adds the files that may reach @path through a macro. The preprocessor has the last word. */
static bool search_computed(struct arena *arena, struct cache *cache, const struct view *view,
			    const char *path, struct strv *files, struct error *err)
{
	struct strv found;

	if (!view_search(arena, cache, view, "^[ \t]*#[ \t]*include[ \t]+[A-Za-z_]", code_globs,
			 &found, err))
		return false;
	vec_each(file, &found)
		if (!str_starts(*file, "tools/") && may_compute(view, *file, path))
			strv_push_unique(arena, files, *file);
	return true;
}

/* Adds the direct includers of @header to @headers or to @files. */
static bool search(struct arena *arena, struct cache *cache, const struct view *view,
		   const char *header, struct strv *headers, struct strv *files, struct error *err)
{
	struct buf pattern = { .arena = arena };
	struct strv found, direct = { 0 };

	buf_puts(&pattern, "[\"</]");
	for (const char *at = path_base(header); *at; at++)
		buf_printf(&pattern, strchr(".+", *at) ? "\\%c" : "%c", *at);
	buf_puts(&pattern, "[\">]");
	if (!path_is_plain(header))
		return true;
	if (!view_search(arena, cache, view, buf_str(&pattern), code_globs, &found, err))
		return false;
	vec_each(file, &found)
		if (!str_starts(*file, "tools/") && includes(view, *file, header))
			strv_push(arena, &direct, *file);
	if (!direct.n && path_kind(header) == PATH_OTHER &&
	    !search_computed(arena, cache, view, header, &direct, err))
		return false;
	vec_each(file, &direct) {
		enum path_kind kind = path_kind(*file);

		if (kind == PATH_C || kind == PATH_ASSEMBLY)
			strv_push(arena, files, *file);
		else if (kind == PATH_HEADER || str_starts(*file, "include/") ||
			 str_ends(*file, ".inc") || str_ends(*file, ".def"))
			strv_push_unique(arena, headers, *file);
	}
	return true;
}

bool includers_exist(struct cache *cache, const struct view *view, const char *path, bool *exist,
		     struct error *err)
{
	/*
	 * One search serves every path: the lines that include anything but a plain header, and
	 * those that give a file's name to a macro.
	 */
	static const char pattern[] =
		"^\\s*#\\s*(include\\s*[\"<]([^\">]*([^h\">]|[^.]h)[\">]|[^\">]*(dt-bindings|tools)/)|"
		"define\\s+\\w+\\s+[\"<][^\"> ]*\\.\\w+[\">])";
	SCRATCH(scratch);
	struct strv flags = { 0 }, lines = { 0 }, files = { 0 }, computed = { 0 };

	strv_add(scratch, &flags, "--include=*.[chS]", "--exclude-dir=tools");
	if (!str_starts(path, "Documentation/") && strchr(path, '/') &&
	    (!base_grep(scratch, cache, view->source, &flags, pattern, &lines, err) ||
	     !search_computed(scratch, cache, view, path, &computed, err)))
		return false;
	vec_each(line, &lines)
		if (strstr(*line + strcspn(*line, ":"), path_base(path)))
			strv_push(scratch, &files,
				  arena_strndup(scratch, *line, strcspn(*line, ":")));
	vec_each(file, &view->overlay->files)
		strv_push(scratch, &files, (*file)->path);
	*exist |= computed.n > 0;
	vec_each(file, &files)
		*exist = *exist || (path_is_code(*file) && includes(view, *file, path));
	return true;
}

bool includers_of_private(struct arena *arena, struct cache *cache, const struct view *view,
			  const char *header, struct strv *files, struct error *err)
{
	struct strv headers = { 0 };

	*files = (struct strv){ 0 };
	strv_push(arena, &headers, header);
	for (size_t i = 0; i < headers.n; i++)
		if ((i == 0 || !path_is_public_header(headers.at[i])) &&
		    !search(arena, cache, view, headers.at[i], &headers, files, err))
			return false;
	strv_sort(files);
	return true;
}

static int rank(const char *file, const struct strv *preferred)
{
	if (strv_has(preferred, file))
		return 0;
	if (path_is_perf(file))
		return 1;
	return str_starts(file, "kernel/") || str_starts(file, "mm/") ? 2 : 3;
}

bool includers_of_public(struct arena *arena, struct cache *cache, const struct view *view,
			 const char *header, struct strv *files, struct error *err)
{
	struct strv headers = { 0 };

	*files = (struct strv){ 0 };
	strv_push(arena, &headers, header);
	for (size_t i = 0; i < headers.n && i < MAX_PUBLIC_HEADERS && !files->n; i++)
		if (!search(arena, cache, view, headers.at[i], &headers, files, err))
			return false;
	return true;
}

struct strv includers_ranked(struct arena *arena, const char *header, const struct strv *includers,
			     const struct strv *preferred)
{
	struct strv files = { 0 };

	/* These two reach nearly every header of perf and of the core, directly or not. */
	if (path_is_perf(header))
		strv_push(arena, &files, "kernel/events/core.c");
	for (int wanted = 0; wanted <= 3; wanted++)
		vec_each(file, includers)
			if (rank(*file, preferred) == wanted)
				strv_push(arena, &files, *file);
	strv_push(arena, &files, "kernel/exit.c");
	return files;
}
