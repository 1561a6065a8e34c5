// SPDX-License-Identifier: GPL-2.0-only
/* Folders of patches: quilt's, git format-patch's, and maildirs. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "series/damage.h"
#include "series/diff.h"
#include "series/load.h"

static bool is_patch_name(const char *name)
{
	static const char *const endings[] = {
		".patch", ".diff", ".eml", ".mbox", ".mbx", ".cover"
	};
	size_t length = strlen(name) - (str_ends(name, ".gz") ? strlen(".gz") : 0);

	for (size_t i = 0; *name != '.' && i < ARRAY_SIZE(endings); i++)
		if (length > strlen(endings[i]) && strncasecmp(name + length - strlen(endings[i]),
							       endings[i], strlen(endings[i])) == 0)
			return true;
	return false;
}

/* "name [-pN]", as quilt has it. Cuts the option off @line. */
static bool read_entry(struct arena *arena, const char *dir, const char **line, int *strip,
		       struct error *err)
{
	const char *option = strstr(*line, " -");
	uint64_t level;

	*strip = STRIP_GUESS;
	if (!option)
		option = strstr(*line, "\t-");
	if (!option || fs_exists(path_join(arena, dir, *line)))
		return true;
	if (option[2] != 'p' || !str_to_u64(option + 3, &level) || level > 99)
		return error_set(err, "of quilt's options only -pN is supported, not '%s'",
				 option + 1);
	*strip = (int)level;
	*line = str_trim(arena, arena_strndup(arena, *line, (size_t)(option - *line)));
	return true;
}

static bool read_file(struct arena *arena, struct series *series, const char *path,
		      struct mails *mails, struct error *err)
{
	size_t before = mails->n;

	if (!mail_read(arena, path, path, mails, &series->bytes, err))
		return false;
	if (mails->n == before + 1 && is_patch_name(path_base(path)))
		mails->at[before]->named_patch = !str_ends_any(path, ".eml", ".mbox", ".mbx");
	return true;
}

/* Accounts for all in @dir but the @paths that were read. */
static bool list_others(struct arena *arena, struct series *series, const char *dir,
			const struct strv *paths, const char *why, struct error *err)
{
	struct strv names;

	if (!fs_list(arena, dir, &names, err))
		return false;
	vec_each(name, &names) {
		SCRATCH(scratch);
		const char *path = path_join(arena, dir, *name), *text = NULL;
		bool read = **name == '.' || str_is_any(*name, "series", "manifest") ||
			    str_ends(*name, ".device");

		vec_each(known, paths)
			read |= str_eq(*known, path) || path_below(*known, path);
		if (read)
			continue;
		series_set_aside(arena, series, path, arena_printf(arena, "%s it", why));
		if (fs_is_file(path))
			text = fs_read_input(scratch, path, "a patch", SERIES_MAX_BYTES, NULL,
					     NULL);
		if (text && text_is_cover_letter(text))
			continue;
		if (strcasestr(*name, ".patch") || strcasestr(*name, ".diff") ||
		    (text && strstr(text, "@@ -")))
			series_note(arena, series, "%s: %s %s, so it was left out", dir, why,
				    *name);
	}
	return true;
}

static bool read_listed_patch(struct arena *arena, struct series *series, const char *dir,
			      const char **name, struct mails *mails, struct error *err)
{
	size_t first = mails->n;
	int strip;

	if (!read_entry(arena, dir, name, &strip, err) ||
	    !read_file(arena, series, path_join(arena, dir, *name), mails, err))
		return false;
	while (first < mails->n)
		mails->at[first++]->strip = strip;
	return true;
}

static bool read_listed(struct arena *arena, struct series *series, const char *dir,
			struct mails *mails, struct error *err)
{
	const char *path = path_join(arena, dir, "series");
	const char *text = fs_read_text(arena, path, "a list of patches", err);
	struct strv lines, paths = { 0 };
	size_t count = 0;

	if (!text)
		return false;
	lines = list_lines(arena, text);
	vec_each(line, &lines)
		count += **line != '\0';
	if (!series_check_count(series, count, err))
		return error_prefix(err, "%s", path);
	for (size_t i = 0; i < lines.n; i++)
		if (*lines.at[i] &&
		    !read_listed_patch(arena, series, dir, &lines.at[i], mails, err))
			return error_prefix(err, "%s:%zu", path, i + 1);
	vec_each(line, &lines)
		strv_push(arena, &paths, path_join(arena, dir, path_normal(arena, *line)));
	return list_others(arena, series, dir, &paths, "the series file does not list", err);
}

static int by_number(const void *left, const void *right)
{
	return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* With @any, whatever their names. */
static bool find_files(struct arena *arena, const char *dir, bool any, struct strv *paths,
		       struct error *err)
{
	struct strv names;

	if (!fs_list(arena, dir, &names, err))
		return false;
	if (names.n)
		qsort(names.at, names.n, sizeof(*names.at), by_number);
	vec_each(name, &names) {
		const char *path = path_join(arena, dir, *name);

		if (any ? **name != '.' && fs_is_file(path) :
			  is_patch_name(*name) && !fs_is_dir(path))
			strv_push(arena, paths, path);
	}
	return true;
}

static bool read_unlisted(struct arena *arena, struct series *series, const char *dir,
			  struct mails *mails, struct error *err)
{
	const char *seen = path_join(arena, dir, "cur"), *unseen = path_join(arena, dir, "new");
	struct strv paths = { 0 };

	if (fs_is_dir(seen) && fs_is_dir(unseen)) {
		if (!find_files(arena, seen, true, &paths, err) ||
		    !find_files(arena, unseen, true, &paths, err))
			return false;
	} else if (!find_files(arena, dir, false, &paths, err) ||
		   (!paths.n && !find_files(arena, dir, true, &paths, err)) ||
		   !list_others(arena, series, dir, &paths,
				"none of *.patch, *.diff, *.eml and *.mbox matches", err)) {
		return false;
	}
	vec_each(path, &paths)
		if (!read_file(arena, series, *path, mails, err))
			return false;
	return true;
}

static bool read_manifest(struct arena *arena, const char *dir, struct folder *folder,
			  struct error *err)
{
	const char *path = path_join(arena, dir, "manifest"), *text;
	struct stat info;

	if (lstat(path, &info))
		return true;
	text = fs_read_text(arena, path, "a manifest", err);
	folder->manifest = text ? manifest_parse(arena, path, text, err) : NULL;
	return folder->manifest != NULL;
}

bool folder_read(struct arena *arena, struct series *series, const char *dir, struct folder *folder,
		 struct error *err)
{
	if (!fs_is_file(path_join(arena, dir, "series")) &&
	    fs_is_file(path_join(arena, dir, "patches/series")))
		dir = path_join(arena, dir, "patches");
	folder->listed = fs_is_file(path_join(arena, dir, "series"));
	return read_manifest(arena, dir, folder, err) &&
	       (folder->listed ? read_listed : read_unlisted)(arena, series, dir, &folder->mails,
							      err) &&
	       mail_decode(arena, &folder->mails, &series->bytes, err);
}
