// SPDX-License-Identifier: GPL-2.0-only
#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/str.h"

bool tree_path_is_safe(const char *path)
{
	for (;; path++) {
		size_t length = strcspn(path, "/");

		if (length > NAME_MAX || (length <= 2 && strspn(path, ".") == length) ||
		    (length == strlen(".git") && strncasecmp(path, ".git", length) == 0))
			return false;
		path += length;
		if (!*path)
			return true;
	}
}

char *tree_read(struct arena *arena, const char *root, const char *path, size_t *size,
		struct error *err)
{
	const char *full = path_join(arena, root, path);
	char target[PATH_MAX];
	ssize_t length = readlink(full, target, sizeof(target));

	if (length < 0)
		return fs_read(arena, full, size, err);
	*size = (size_t)length;
	return arena_strndup(arena, target, *size);
}

/* Whether each folder above @full is a real one. With @make, sees to it. */
static bool real_parents(struct tree_writer *writer, char *full, bool make)
{
	size_t length = (size_t)(strrchr(full, '/') - full);

	if (strlen(writer->ready) == length && strncmp(writer->ready, full, length) == 0)
		return true;
	for (char *slash = full + strlen(writer->root); (slash = strchr(slash + 1, '/'));) {
		struct stat info;
		bool real;

		*slash = '\0';
		real = lstat(full, &info) == 0 && S_ISDIR(info.st_mode);
		if (!real && make)
			real = (unlink(full) == 0 || errno == ENOENT) && mkdir(full, 0777) == 0;
		*slash = '/';
		if (!real)
			return false;
	}
	snprintf(writer->ready, sizeof(writer->ready), "%.*s", (int)length, full);
	return true;
}

/* Returns the full path, with its folders made and nothing left at it. */
static char *make_room(struct arena *arena, struct tree_writer *writer, const char *path,
		       struct error *err)
{
	char *full = path_join(arena, writer->root, path);

	if (!tree_path_is_safe(path))
		return error_null(err, "refusing to write '%s': it is not a plain path in the tree",
				  path);
	if (!real_parents(writer, full, true))
		return error_errno_null(err, "cannot create the folder of %s", full);
	return unlink(full) == 0 || errno == ENOENT || fs_remove(full, err) ? full : NULL;
}

static bool create(const char *full, mode_t mode, const char *data, size_t size)
{
	int fd = open(full, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & 0777);
	bool written = fd >= 0 && fs_write_all(fd, data, size);

	return fd >= 0 && close(fd) == 0 && written;
}

static bool put(const char *full, const struct tree_file *file, const char *data, struct error *err)
{
	SCRATCH(scratch);
	const struct timespec time = { file->mtime / NS_PER_SECOND, file->mtime % NS_PER_SECOND };
	const struct timespec times[2] = { time, time };
	size_t size = (size_t)file->size;
	bool made = file->mode == MODE_LINK ?
			    symlink(arena_strndup(scratch, data, size), full) == 0 :
			    create(full, file->mode, data, size);

	if (made && utimensat(AT_FDCWD, full, times, AT_SYMLINK_NOFOLLOW) == 0)
		return true;
	error_errno(err, "cannot write %s", full);
	unlink(full);
	return false;
}

bool tree_put(struct tree_writer *writer, const char *path, mode_t mode, const char *data,
	      size_t size, struct error *err)
{
	SCRATCH(scratch);
	const char *full = make_room(scratch, writer, path, err);
	/* The file system's own clock is coarse: make could take the file for an old one. */
	const struct tree_file file = { .mode = mode, .size = (int64_t)size, .mtime = tree_now() };

	return full && put(full, &file, data, err);
}

bool tree_link(struct tree_writer *writer, const char *from_root, const struct tree_file *file,
	       struct error *err)
{
	SCRATCH(scratch);
	const char *full = make_room(scratch, writer, file->path, err), *data;
	struct tree_file copy = *file;
	size_t size;

	if (!full)
		return false;
	if (linkat(AT_FDCWD, path_join(scratch, from_root, file->path), AT_FDCWD, full, 0) == 0)
		return true;
	/* Some file systems have no hard links. */
	data = tree_read(scratch, from_root, file->path, &size, err);
	if (!data)
		return false;
	copy.size = (int64_t)size;
	return put(full, &copy, data, err);
}

bool tree_remove(struct tree_writer *writer, const char *path, struct error *err)
{
	SCRATCH(scratch);
	char *full = path_join(scratch, writer->root, path), *slash;

	if (!real_parents(writer, full, false))
		return true;
	if (unlink(full) != 0 && errno != ENOENT && errno != EISDIR)
		return error_errno(err, "cannot remove %s", full);
	while ((slash = strrchr(full, '/')) > full + strlen(writer->root)) {
		*slash = '\0';
		if (rmdir(full) != 0)
			break;
		writer->ready[0] = '\0';
	}
	return true;
}
