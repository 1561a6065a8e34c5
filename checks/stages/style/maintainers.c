// SPDX-License-Identifier: GPL-2.0-only
/* style_maintainers(): the file patterns of MAINTAINERS. */
#include "stages/style/style.h"

#include <fnmatch.h>
#include <string.h>

#include "base/str.h"

#define FILE_NAME "MAINTAINERS"

/* As in get_maintainer.pl, it matches the start of a path, and one star stays in one folder. */
static bool matches_any(struct arena *arena, const char *pattern, const struct strv *paths)
{
	const char *glob = arena_printf(arena, "%s*", pattern);
	int flags = strstr(pattern, "**") ? 0 : FNM_PATHNAME | FNM_LEADING_DIR;

	vec_each(path, paths)
		if (fnmatch(glob, *path, flags) == 0)
			return true;
	return false;
}

/* Debian leaves files out, so only the new patterns count, and those of files that the series removes. */
void style_maintainers(struct style *style)
{
	struct arena *arena = style->arena;
	const struct series_scope *scope = style->setup->scope;
	struct strv removed = { 0 }, lines, before, all = { 0 };
	struct map known = { 0 };
	const char *text, *old;

	vec_each(file, &style->view.overlay->files)
		if (!(*file)->mode)
			strv_push(arena, &removed, (*file)->path);
	if (!removed.n && !strv_has(&scope->touched, FILE_NAME))
		return;
	text = view_read(arena, &style->view, FILE_NAME);
	old = view_read_base(arena, &style->view, FILE_NAME);
	lines = str_lines(arena, text ? text : "");
	before = str_lines(arena, old ? old : "");
	vec_each(line, &before)
		map_put(arena, &known, *line, NULL);
	for (unsigned int i = 0; i < lines.n; i++) {
		const char *pattern = str_starts_any(lines.at[i], "F:", "X:") ?
					      str_trim(arena, lines.at[i] + 2) :
					      NULL;

		if (!pattern ||
		    (map_has(&known, lines.at[i]) && !matches_any(arena, pattern, &removed)))
			continue;
		all = all.n ? all : style_files(style, "*");
		if (!matches_any(arena, pattern, &all))
			style_add(style,
				  (struct finding){
					  "maintainers", SEVERITY_WARNING, FILE_NAME, i + 1,
					  .message = arena_printf(
						  arena, "the pattern %s matches no file", pattern),
					  .key = pattern });
	}
	style_cover(style, "patterns", FILE_NAME, CAUSE_NONE, NULL);
}
