// SPDX-License-Identifier: GPL-2.0-only
#include "report/folder.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/outdir.h"
#include "report/report.h"

static bool has_our_name(const char *subfolder, const char *name)
{
	if (str_eq(subfolder, REPORT_MAIL_FOLDER))
		return fnmatch("[0-9][0-9][0-9][0-9].eml", name, 0) == 0;
	return fnmatch("boot-*-*.log", name, 0) == 0 ||
	       (!str_eq(subfolder, "logs") &&
		str_is_any(name, "vmlinux", "image", "config", "build.log"));
}

struct strv out_folder_list(struct arena *arena, const char *dir, const char *subfolder)
{
	struct strv names, paths = { 0 };

	dir = path_join(arena, dir, subfolder);
	fs_list(arena, dir, &names, NULL);
	vec_each(name, &names)
		if (has_our_name(subfolder, *name))
			strv_push(arena, &paths, path_join(arena, dir, *name));
	return paths;
}

/* Not if @path is a symlink to an input: writing would replace the link. */
static bool is_input(const struct out_folder *folder, const char *path)
{
	struct stat ours, theirs;

	if (lstat(path, &ours) != 0)
		return false;
	vec_each(input, &folder->inputs)
		if (stat(*input, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
		    ours.st_ino == theirs.st_ino)
			return true;
	return false;
}

bool out_folder_rereads(const struct out_folder *folder)
{
	SCRATCH(scratch);

	return folder->reads_result &&
	       is_input(folder, path_join(scratch, folder->dir, REPORT_RESULT_FILE));
}

static struct strv list_files(struct arena *arena, const struct out_folder *folder,
			      const struct strv *subfolders)
{
	struct strv paths = { 0 };
	const char *name;

	for (size_t i = 0; (name = report_file_at(i)); i++)
		if (!str_eq(name, REPORT_RESULT_FILE) || !out_folder_rereads(folder))
			strv_push(arena, &paths, path_join(arena, folder->dir, name));
	vec_each(subfolder, subfolders) {
		struct strv more = out_folder_list(arena, folder->dir, *subfolder);

		strv_append(arena, &paths, &more);
	}
	return paths;
}

bool out_folder_clear(struct arena *arena, const struct out_folder *folder, struct error *err)
{
	struct strv subfolders = { 0 }, paths;

	if (!outdir_open(arena, folder->dir, err) ||
	    (!fs_exists(path_join(arena, folder->dir, OUTDIR_LIST)) &&
	     !out_folder_adopt(folder->dir, err)))
		return false;
	strv_push(arena, &subfolders, REPORT_MAIL_FOLDER);
	strv_append(arena, &subfolders, &folder->subfolders);
	paths = list_files(arena, folder, &subfolders);
	/* All removals come first: a refusal is a failed run too. */
	vec_each(path, &paths)
		if (!is_input(folder, *path) && !outdir_remove(*path, err))
			return false;
	vec_each(subfolder, &subfolders) {
		const char *path = path_join(arena, folder->dir, *subfolder);

		if (!fs_is_dir(path) && !outdir_may_write(path, err))
			return false;
	}
	vec_each(path, &paths)
		if (!outdir_may_write(*path, err))
			return false;
	return true;
}
