// SPDX-License-Identifier: GPL-2.0-only
/* Folders of patches: quilt's, git format-patch's, and maildirs. */
#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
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

static bool read_listed_patch(struct arena *arena, struct series *series, const char *dir,
			      const char **name, struct mails *mails, struct error *err)
{
	size_t first = mails->items.n;
	int strip;

	if (!read_entry(arena, dir, name, &strip, err) ||
	    !mail_read(arena, path_join(arena, dir, *name), mails, &series->bytes, err))
		return false;
	while (first < mails->items.n)
		mails->items.at[first++].strip = strip;
	return true;
}

static bool read_listed(struct arena *arena, struct series *series, const char *dir,
			struct mails *mails, struct error *err)
{
	const char *path = path_join(arena, dir, "series");
	const char *text = fs_read_input(arena, path, "a list of patches", INPUT_LIMIT, NULL, err);
	struct strv lines, names;
	size_t count = 0;

	if (!text || !fs_list(arena, dir, &names, err))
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
	vec_each(name, &names)
		if (is_patch_name(*name) && !strstr(text, *name) && !strstr(*name, "cover"))
			series_note(arena, series, "%s does not list %s, so it was left out", path,
				    *name);
	return true;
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
		   (!paths.n && !find_files(arena, dir, true, &paths, err))) {
		return false;
	}
	vec_each(path, &paths)
		if (!mail_read(arena, *path, mails, &series->bytes, err))
			return false;
	return true;
}

static bool read_manifest(struct arena *arena, const char *dir, struct folder *folder,
			  struct error *err)
{
	const char *path = path_join(arena, dir, "manifest"), *text;

	if (!fs_exists(path))
		return true;
	text = fs_read_input(arena, path, "a manifest", INPUT_LIMIT, NULL, err);
	folder->manifest = text ? manifest_parse(arena, path, text, err) : NULL;
	return folder->manifest != NULL;
}

/* A file that was meant as a patch must not be passed over as if it were a reply. */
static bool refuse_empty(const struct folder *folder, struct error *err)
{
	vec_each(mail, &folder->mails.items)
		if (!mail->has_headers &&
		    (folder->listed || is_patch_name(path_base(mail->origin))) &&
		    !strstr(path_base(mail->origin), "cover") && !mail_has_diff(mail))
			return error_set(err, "%s holds no unified diff; fix or remove it",
					 mail->origin);
	return true;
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
	       mail_decode(arena, &folder->mails, err) && refuse_empty(folder, err);
}
