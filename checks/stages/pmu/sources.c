// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/sources.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "csrc/program.h"
#include "stages/pmu/core_features.h"
#include "stages/pmu/scan.h"

#define MAX_INCLUDE 200

static void release(void *object)
{
	struct c_file *source = object;

	if (source->arena)
		arena_free(source->arena);
}

static bool is_seed(const char *text)
{
	return text_stores(text, "event_init") || word_find(text, "perf_pmu_register") ||
	       word_find(text, "perf_pmu_unregister") ||
	       word_find(text, "perf_pmu_migrate_context");
}

/* A line that starts in the margin, has "name(" and goes on to a body. */
static void list_exports(struct c_file *source)
{
	for (const char *line = source->text; *line; line += *line == '\n') {
		const char *open = line, *name;

		if (isalpha((unsigned char)*line) || *line == '_')
			open += strcspn(line, "(\n");
		for (name = open; name > line && is_word_char(name[-1]);)
			name--;
		if (name < open && *open == '(' && !str_starts(line, "static") &&
		    open[strcspn(open, ";{")] == '{')
			map_put(source->arena, &source->exports,
				arena_strndup(source->arena, name, (size_t)(open - name)), source);
		line = strchrnul(line, '\n');
	}
}

bool source_exports(struct c_file *source, const char *name)
{
	if (source->text && !source->exports.entries.n) {
		map_put(source->arena, &source->exports, "", source);
		list_exports(source);
	}
	return map_has(&source->exports, name);
}

/* A NUL is a blank to the compiler, and must not hide the rest of the file. */
static const char *read_text(struct arena *arena, const char *path)
{
	struct error ignored;
	size_t size;
	char *text = fs_read(arena, path, &size, &ignored);

	for (size_t at = text ? strlen(text) : 0; text && at < size; at += strlen(text + at))
		text[at] = ' ';
	return text;
}

static void read_source(const struct sources *sources, struct c_file *source)
{
	struct stat status;
	const char *path;

	release(source);
	*source = (struct c_file){ .path = source->path, .arena = arena_new() };
	path = path_join(source->arena, sources->tree, source->path);
	source->linked = !lstat(path, &status) && S_ISLNK(status.st_mode);
	if (fs_is_file(path))
		source->text = read_text(source->arena, path);
	if (!source->text) {
		release(source);
		source->arena = NULL;
		return;
	}
	source->uses_perf =
		scan_covers(source->path) && scan_uses_perf(source->text, strlen(source->text));
	source->seed = source->uses_perf && is_seed(source->text);
	source->names_pmu = str_ends(path, ".h") && word_find(source->text, "struct pmu");
	source->stores_init = str_ends(path, ".h") && text_stores(source->text, "event_init");
}

struct c_file *sources_get(struct sources *sources, const char *path)
{
	struct c_file *source = map_get(&sources->known, path);

	if (source)
		return source;
	source = arena_make(sources->arena, struct c_file);
	source->path = arena_strdup(sources->arena, path);
	arena_defer(sources->arena, release, source);
	map_put(sources->arena, &sources->known, path, source);
	read_source(sources, source);
	return source;
}

bool sources_scan(struct sources *sources, struct error *err)
{
	SCRATCH(scratch);
	struct strv paths = { 0 }, dangling = { 0 };

	if (!scan_tree(scratch, sources->tree, &paths, &dangling, err))
		return false;
	vec_each(path, &dangling)
		strv_push_unique(sources->arena, &sources->dangling,
				 arena_strdup(sources->arena, *path));
	vec_each(path, &paths)
		sources_get(sources, *path);
	return true;
}

/* Reads @source again, and with a header all that may have expanded its macros. */
static void reread(struct sources *sources, struct c_file *source)
{
	bool included = source->included;

	read_source(sources, source);
	vec_each(entry, &sources->known.entries)
		if (included && ((struct c_file *)entry->value)->syntax)
			read_source(sources, entry->value);
}

bool sources_refresh(struct sources *sources, const char *path)
{
	SCRATCH(scratch);
	struct c_file *source = map_get(&sources->known, path);
	struct c_file trial = { .path = path };
	struct error ignored;
	bool linked = false;

	vec_each(entry, &sources->known.entries) {
		if (!((struct c_file *)entry->value)->linked)
			continue;
		reread(sources, entry->value);
		linked = true;
	}
	if (source) {
		reread(sources, source);
		return true;
	}
	/* A new link to a folder. */
	if (fs_is_dir(path_join(scratch, sources->tree, path)))
		return sources_scan(sources, &ignored);
	if (!scan_covers(path))
		return linked;
	read_source(sources, &trial);
	release(&trial);
	if (trial.uses_perf || map_has(&sources->folders, path_dir(scratch, path)))
		return sources_get(sources, path);
	return linked;
}

struct source_list sources_in(struct arena *arena, struct sources *sources, const char *folder)
{
	struct source_list list = { 0 };
	struct strv names = { 0 };
	struct error ignored;

	map_put(sources->arena, &sources->folders, folder, sources);
	fs_list(arena, path_join(arena, sources->tree, folder), &names, &ignored);
	vec_each(name, &names)
		if (str_ends(*name, ".c"))
			vec_push(arena, &list,
				 sources_get(sources,
					     path_normal(arena, path_join(arena, folder, *name))));
	return list;
}

struct source_list sources_using_perf(struct arena *arena, const struct sources *sources)
{
	struct source_list list = { 0 };
	struct strv paths = { 0 };

	vec_each(entry, &sources->known.entries)
		if (((const struct c_file *)entry->value)->uses_perf)
			strv_push(arena, &paths, entry->key);
	strv_sort(&paths);
	vec_each(path, &paths)
		vec_push(arena, &list, map_get(&sources->known, *path));
	return list;
}

/* Where the include at @open, a quote or an angle bracket, leads. NULL if out of the tree. */
static const char *included_path(struct arena *arena, const char *from, const char *open)
{
	size_t length = strcspn(open + 1, "\">\n");
	const char *name, *path;

	if (length > MAX_INCLUDE || open[1] == '/')
		return NULL;
	name = arena_strndup(arena, open + 1, length);
	if (*open == '"')
		path = path_join(arena, path_dir(arena, from), name);
	else
		path = arena_printf(arena, "%.*sinclude/%s",
				    str_starts(name, "asm/") ? (int)path_arch(from) : 0, from,
				    name);
	path = path_normal(arena, path);
	return str_starts(path, "..") || str_ends(path, "linux/perf_event.h") ? NULL : path;
}

/*
 * A header in angle brackets is the kernel's, whose macros are the rules' vocabulary, unless it
 * is a PMU library, such as <linux/perf/arm_pmu.h>, or is named after the driver.
 */
static bool is_own_header(const struct c_file *header, const char *from)
{
	const char *name = path_base(header->path);

	return strstr(header->path, "/perf/") || strstr(name, "pmu") ||
	       !strncmp(name, path_base(from), strcspn(name, ".") + 1) || header->names_pmu;
}

static struct syntax *tokens_of(struct c_file *source)
{
	if (!source->syntax)
		source->syntax = syntax_new(source->arena, source->path, source->text);
	return source->syntax;
}

static const struct syntax *open_header(void *sources, const char *from, const char *operand)
{
	SCRATCH(scratch);
	const char *path =
		*operand == '"' || *operand == '<' ? included_path(scratch, from, operand) : NULL;
	struct c_file *header = path ? sources_get(sources, path) : NULL;

	if (!header)
		return NULL;
	/* A patch may add the header, or make it the driver's own. */
	header->included = true;
	return header->text && (*operand == '"' || is_own_header(header, from)) ?
		       tokens_of(header) :
		       NULL;
}

bool sources_is_seed(struct sources *sources, struct c_file *source)
{
	SCRATCH(scratch);
	static const char directive[] = "#include \"";

	for (const char *at = source->text; !source->seed && (at = strstr(at, directive)); at++) {
		const char *path = included_path(scratch, source->path, at + strlen(directive) - 1);

		source->seed = path && sources_get(sources, path)->stores_init;
	}
	return source->seed;
}

const struct syntax *sources_parse(struct sources *sources, struct c_file *source)
{
	if (!tokens_of(source)->code.n)
		syntax_parse(source->arena, source->syntax,
			     &(struct includer){ open_header, sources });
	return source->syntax;
}
