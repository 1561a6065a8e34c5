// SPDX-License-Identifier: GPL-2.0-only
#include "base/fs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"

#define NO_BREAK_SPACE "\xc2\xa0"

char *path_join(struct arena *arena, const char *dir, const char *name)
{
	if (*name == '/' || !*dir)
		return arena_strdup(arena, name);
	return arena_printf(arena, "%s%s%s", dir, str_ends(dir, "/") ? "" : "/", name);
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_dir(struct arena *arena, const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return arena_strdup(arena, ".");
	return arena_strndup(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_normal(struct arena *arena, const char *path)
{
	SCRATCH(scratch);
	struct strv parts = str_split(scratch, path, "/"), kept = { 0 };

	vec_each(part, &parts) {
		if (str_eq(*part, "..") && kept.n && !str_eq(kept.at[kept.n - 1], ".."))
			kept.n--;
		else if (!str_eq(*part, "."))
			strv_push(scratch, &kept, *part);
	}
	return arena_printf(arena, "%s%s",
			    *path == '/' ? "/" :
			    kept.n	 ? "" :
					   ".",
			    strv_join(scratch, &kept, "/"));
}

char *path_real(struct arena *arena, const char *path, struct error *err)
{
	char resolved[PATH_MAX];

	if (!realpath(path, resolved))
		return error_errno_null(err, "%s", path);
	return arena_strdup(arena, resolved);
}

const char *path_below(const char *path, const char *dir)
{
	const char *rest = str_after(path, dir);

	if (!rest || str_ends(dir, "/"))
		return rest;
	return *rest == '/' ? rest + 1 : NULL;
}

bool fs_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool fs_is_dir(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool fs_is_file(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* Reads to the end, whatever the size said: pipes and sysfs files have none. */
static char *read_all(struct arena *arena, int fd, size_t limit, size_t *size)
{
	struct stat info;
	size_t stated = fstat(fd, &info) == 0 && info.st_size > 0 ? (size_t)info.st_size : 0;
	size_t capacity = stated ? stated + 2 : 4096;
	char *data = stated > limit ? NULL : arena_alloc(arena, capacity);

	for (*size = 0; data;) {
		ssize_t got = read(fd, data + *size, capacity - *size - 1);

		if (got < 0 && errno == EINTR)
			continue;
		if (got <= 0)
			return got ? NULL : data;
		*size += (size_t)got;
		if (*size > limit)
			break;
		if (*size + 1 == capacity) {
			capacity = capacity < limit / 2 ? 2 * capacity : limit + 2;
			data = memcpy(arena_alloc(arena, capacity), data, *size);
		}
	}
	errno = EFBIG;
	return NULL;
}

char *fs_read_input(struct arena *arena, const char *path, const char *kind, size_t limit,
		    size_t *size, struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t ignored;
	char *data = fd < 0 ? NULL : read_all(arena, fd, limit, size ? size : &ignored);

	if (!data && errno == EFBIG)
		error_format(err,
			     "%s is over the limit of %zu MiB for %s; name the right file, "
			     "or a smaller one",
			     path, limit >> 20, kind);
	else if (!data)
		error_errno(err, "cannot read %s", path);
	if (fd >= 0)
		close(fd);
	return data;
}

char *fs_read_text(struct arena *arena, const char *path, const char *kind, struct error *err)
{
	size_t size;
	char *text = fs_read_input(arena, path, kind, INPUT_LIMIT, &size, err), *to = text;

	if (!text)
		return NULL;
	if (strlen(text) != size)
		return error_null(err, "%s: not a text file; save %s as UTF-8, uncompressed", path,
				  kind);
	for (const char *from = str_skip_bom(text); *from; from++) {
		if (str_starts(from, NO_BREAK_SPACE)) {
			*to++ = ' ';
			from++;
		} else if (*from != '\r') {
			*to++ = *from;
		} else if (from[1] != '\n') {
			*to++ = '\n';
		}
	}
	*to = '\0';
	return text;
}

char *fs_read(struct arena *arena, const char *path, size_t *size, struct error *err)
{
	return fs_read_input(arena, path, "a file", SIZE_MAX / 2, size, err);
}

bool fs_write_all(int fd, const char *data, size_t size)
{
	while (size) {
		ssize_t done = write(fd, data, size);

		if (done < 0 && errno == EINTR)
			continue;
		if (done < 0)
			return false;
		data += done;
		size -= (size_t)done;
	}
	return true;
}

bool fs_write_mode(const char *path, const void *data, size_t size, mode_t mode, struct error *err)
{
	SCRATCH(scratch);
	const char *dir = path_dir(scratch, path);
	char *temporary = path_join(scratch, dir, ".perfvet-XXXXXX");
	bool written;
	int fd;

	if (!fs_mkdirs(dir, err))
		return false;
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		return error_errno(err, "cannot write %s", path);
	written = fs_write_all(fd, data, size) && fchmod(fd, mode) == 0;
	if (close(fd) == 0 && written && rename(temporary, path) == 0)
		return true;
	error_errno(err, "cannot write %s", path);
	unlink(temporary);
	return false;
}

bool fs_write(const char *path, const void *data, size_t size, struct error *err)
{
	return fs_write_mode(path, data, size, 0644, err);
}

bool fs_write_text(const char *path, const char *text, struct error *err)
{
	return fs_write(path, text, strlen(text), err);
}

bool fs_copy(const char *from, const char *to, struct error *err)
{
	SCRATCH(scratch);
	size_t size;
	const char *data = fs_read(scratch, from, &size, err);

	return data && fs_write_mode(to, data, size, access(from, X_OK) == 0 ? 0755 : 0644, err);
}

bool fs_mkdirs(const char *path, struct error *err)
{
	if (fs_is_dir(path))
		return true;

	SCRATCH(scratch);
	const char *parent = path_dir(scratch, path);

	if (!str_eq(parent, path) && !fs_mkdirs(parent, err))
		return false;
	if (mkdir(path, 0777) == 0 || (errno == EEXIST && fs_is_dir(path)))
		return true;
	return error_errno(err, "cannot create the folder %s", path);
}

/* Leaves errno set on failure. */
static bool remove_at(int parent, const char *name)
{
	const struct dirent *entry;
	struct stat info;
	bool emptied = true;
	DIR *stream;
	int fd, cause;

	if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) != 0)
		return errno == ENOENT;
	if (!S_ISDIR(info.st_mode))
		return unlinkat(parent, name, 0) == 0 || errno == ENOENT;
	/* A build may leave a folder that even its owner cannot list or change. */
	if ((info.st_mode & S_IRWXU) != S_IRWXU)
		fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
	fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0)
		return errno == ENOENT;
	stream = fdopendir(fd);
	if (!stream) {
		close(fd);
		return false;
	}
	while (emptied && (entry = readdir(stream)))
		emptied = str_eq(entry->d_name, ".") || str_eq(entry->d_name, "..") ||
			  remove_at(fd, entry->d_name);
	cause = errno;
	closedir(stream);
	errno = cause;
	return emptied && (unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT);
}

bool fs_remove(const char *path, struct error *err)
{
	return remove_at(AT_FDCWD, path) || error_errno(err, "cannot remove %s", path);
}

struct strv fs_names(struct arena *arena, DIR *stream)
{
	struct strv names = { 0 };
	const struct dirent *entry;

	while ((entry = readdir(stream)))
		if (!str_eq(entry->d_name, ".") && !str_eq(entry->d_name, ".."))
			strv_push(arena, &names, arena_strdup(arena, entry->d_name));
	strv_sort(&names);
	return names;
}

bool fs_list(struct arena *arena, const char *dir, struct strv *names, struct error *err)
{
	DIR *stream = opendir(dir);

	*names = stream ? fs_names(arena, stream) : (struct strv){ 0 };
	if (!stream)
		return error_errno(err, "cannot list %s", dir);
	closedir(stream);
	return true;
}

static void remove_temp_dir(void *path)
{
	fs_remove(path, NULL);
}

static const char *temp_parent;

static void forget_temp_parent(void *unused)
{
	(void)unused;
	temp_parent = NULL;
}

bool fs_set_temp_parent(struct arena *arena, const char *dir)
{
	temp_parent = dir;
	arena_defer(arena, forget_temp_parent, NULL);
	return dir != NULL;
}

char *fs_temp_dir(struct arena *arena, const char *parent, struct error *err)
{
	char *path;

	if (!parent)
		parent = temp_parent ? temp_parent : getenv("TMPDIR");
	if (!parent || !*parent)
		parent = "/tmp";
	if (!fs_mkdirs(parent, err))
		return NULL;
	path = path_join(arena, parent, "perfvet-XXXXXX");
	if (!mkdtemp(path))
		return error_errno_null(err, "cannot create a folder in %s", parent);
	arena_defer(arena, remove_temp_dir, path);
	return path;
}
