// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/sources.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/str.h"
#include "csrc/program.h"
#include "stages/pmu/offer.h"
#include "stages/pmu/scan.h"

#define MAX_INCLUDE 200

static void release(void *object)
{
	struct source *source = object;

	if (source->arena)
		arena_free(source->arena);
}

static bool is_seed(const char *text)
{
	return text_stores(text, "event_init") || text_word(text, text, "perf_pmu_register") ||
	       text_word(text, text, "perf_pmu_unregister") ||
	       text_word(text, text, "perf_pmu_migrate_context");
}

/* A line that starts in the margin, has "name(" and goes on to a body. */
static void list_exports(struct source *source)
{
	for (const char *line = source->text; *line; line += *line == '\n') {
		const char *open = line, *name;

		if (isalpha((unsigned char)*line) || *line == '_')
			open += strcspn(line, "(\n");
		for (name = open;
		     name > line && (isalnum((unsigned char)name[-1]) || name[-1] == '_');)
			name--;
		if (name < open && *open == '(' && !str_starts(line, "static") &&
		    open[strcspn(open, ";{")] == '{')
			map_put(source->arena, &source->exports,
				arena_strndup(source->arena, name, (size_t)(open - name)), source);
		line = strchrnul(line, '\n');
	}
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

static void read_source(const struct sources *sources, struct source *source)
{
	struct stat status;
	const char *path;

	release(source);
	*source = (struct source){ .path = source->path, .arena = arena_new() };
	path = path_join(source->arena, sources->tree, source->path);
	if (!lstat(path, &status) && S_ISREG(status.st_mode))
		source->text = read_text(source->arena, path);
	if (!source->text) {
		release(source);
		source->arena = NULL;
		return;
	}
	source->uses_perf = scan_covers(source->path) && scan_uses_perf(source->text);
	source->seed = source->uses_perf && is_seed(source->text);
	if (source->uses_perf)
		list_exports(source);
}

struct source *sources_get(struct sources *sources, const char *path)
{
	struct source *source = map_get(&sources->known, path);

	if (source)
		return source;
	source = arena_make(sources->arena, struct source);
	source->path = arena_strdup(sources->arena, path);
	arena_defer(sources->arena, release, source);
	map_put(sources->arena, &sources->known, path, source);
	read_source(sources, source);
	return source;
}

bool sources_scan(struct sources *sources, struct error *err)
{
	SCRATCH(scratch);
	struct strv paths = { 0 };

	if (!scan_tree(scratch, sources->tree, &paths, err))
		return false;
	vec_each(path, &paths)
		sources_get(sources, *path);
	return true;
}

bool sources_refresh(struct sources *sources, const char *path)
{
	struct source *source = map_get(&sources->known, path);
	struct source trial = { .path = path };

	if (source) {
		read_source(sources, source);
		return true;
	}
	if (!scan_covers(path))
		return false;
	read_source(sources, &trial);
	release(&trial);
	return trial.uses_perf && sources_get(sources, path);
}

struct source_list sources_using_perf(struct arena *arena, const struct sources *sources)
{
	struct source_list list = { 0 };
	struct strv paths = { 0 };

	vec_each(entry, &sources->known.entries)
		if (((const struct source *)entry->value)->uses_perf)
			strv_push(arena, &paths, entry->key);
	strv_sort(&paths);
	vec_each(path, &paths)
		vec_push(arena, &list, map_get(&sources->known, *path));
	return list;
}

bool source_list_has(const struct source_list *list, const struct source *source)
{
	vec_each(item, list)
		if (*item == source)
			return true;
	return false;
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
	return str_starts(path, "..") || !str_ends(path, ".h") || str_eq(path, OFFER_HEADER) ?
		       NULL :
		       path;
}

void sources_headers(struct arena *arena, struct sources *sources, const struct source *source,
		     struct source_list *headers)
{
	for (const char *at = strstr(source->text, "#include"); at; at = strstr(at, "#include")) {
		const char *path;
		struct source *header;

		at += strlen("#include");
		at += strspn(at, " \t");
		path = *at == '"' || *at == '<' ? included_path(arena, source->path, at) : NULL;
		header = path ? sources_get(sources, path) : NULL;
		if (!header || !header->text || source_list_has(headers, header))
			continue;
		/* Half of the kernel's common headers mention an event in passing. */
		if (!text_word(header->text, header->text, "struct pmu") &&
		    (*at == '<' || !strstr(header->text, "struct perf_event *")))
			continue;
		vec_push(arena, headers, header);
		sources_headers(arena, sources, header, headers);
	}
}

bool sources_parse(struct sources *sources, const struct source_list *list, struct error *err)
{
	SCRATCH(scratch);
	VEC(struct smpl_source) inputs = { 0 };
	struct source_list fresh = { 0 };

	vec_each(source, list) {
		if ((*source)->syntax)
			continue;
		vec_push(scratch, &fresh, *source);
		vec_add(scratch, &inputs)->text = (*source)->text;
	}
	if (!smpl_run(scratch, sources->cache, &syntax_rule, inputs.at, inputs.n, err))
		return false;
	for (size_t i = 0; i < fresh.n; i++)
		fresh.at[i]->syntax =
			syntax_build(fresh.at[i]->arena, fresh.at[i]->path, &inputs.at[i]);
	return true;
}
