// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/hostprogs.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"

struct include_search {
	struct arena *arena;
	const struct view *view;
	const char *arch;
	struct map *files;
};

static bool add_file(const struct include_search *search, const char *dir, const char *name);

static bool add_either(const struct include_search *search, const char *dir, const char *name)
{
	SCRATCH(scratch);
	bool generic = add_file(search, dir, name);

	return add_file(search, arena_printf(scratch, "arch/%s/%s", search->arch, dir), name) ||
	       generic;
}

/* The Makefile's -I flags are not read. A host program takes the UAPI header where there is one. */
static void add_include(const struct include_search *search, const char *dir, const char *name,
			bool quoted)
{
	SCRATCH(scratch);
	const char *suffix = arena_printf(scratch, "/%s", name);

	if (add_file(search, dir, name) || add_either(search, "include/uapi", name) ||
	    add_either(search, "include", name) || !quoted)
		return;
	vec_each(file, &search->view->source->list.files)
		if (str_ends(file->path, suffix))
			add_file(search, "", file->path);
}

/* False if there is no such file. */
static bool add_file(const struct include_search *search, const char *dir, const char *name)
{
	SCRATCH(scratch);
	const char *path = path_normal(scratch, path_join(scratch, dir, name)), *at;

	if (map_has(search->files, path))
		return true;
	at = view_read(scratch, search->view, path);
	if (!at)
		return false;
	map_put(search->arena, search->files, path, NULL);
	while ((at = strchr(at, '#'))) {
		const char *rest = str_after(at + 1 + strspn(at + 1, " \t"), "include");

		at = rest ? rest + strspn(rest, " \t") : at + 1;
		if (rest && (*at == '"' || *at == '<'))
			add_include(search, path_dir(scratch, path),
				    arena_strndup(scratch, at + 1, strcspn(at + 1, "\">\n")),
				    *at == '"');
	}
	return true;
}

void hostprogs_add(struct arena *arena, const struct view *view, const char *arch,
		   const char *makefile, struct map *files)
{
	SCRATCH(scratch);
	const struct include_search search = { arena, view, arch, files };
	char *text = view_read(scratch, view, makefile);
	struct strv lines;

	if (!text || !strstr(text, "hostprogs"))
		return;
	for (char *joint = text; (joint = strstr(joint, "\\\n"));)
		joint[0] = joint[1] = ' ';
	lines = str_lines(scratch, text);
	/* "hostprogs += gen_table", or "gen_table-objs := main.o". */
	vec_each(line, &lines) {
		struct strv words = { 0 };

		if (strstr(*line, "hostprogs") || strstr(*line, "-objs"))
			words = str_split(scratch, *line, " \t=");
		vec_each(word, &words)
			add_file(&search, path_dir(scratch, makefile),
				 arena_printf(scratch, "%.*s.c",
					      (int)strlen(*word) - (str_ends(*word, ".o") ? 2 : 0),
					      *word));
	}
}
