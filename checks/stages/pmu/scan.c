// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"

#define MAX_THREADS 8
#define FIRST_BUFFER (1 << 20)

struct candidate {
	const char *path;
	bool uses_perf;
	int error;
};

struct scan {
	struct arena *arena;
	const char *tree;
	int root;
	VEC(struct candidate) files;
	atomic_size_t next;
};

static bool left_out(const char *path)
{
	return *path == '.' || strstr(path, "/.") || str_starts(path, "tools/") ||
	       str_starts(path, "scripts/") || str_starts(path, "Documentation/");
}

bool scan_covers(const char *path)
{
	return str_ends(path, ".c") && !left_out(path);
}

bool scan_uses_perf(const char *text)
{
	for (const char *at = strstr(text, "perf_"); at; at = strstr(at + 1, "perf_"))
		if (str_starts(at, "perf_event") || str_starts(at, "perf_pmu_") ||
		    str_starts(at, "perf_invalid_context"))
			return true;
	return false;
}

static unsigned char type_of(DIR *dir, const struct dirent *entry)
{
	int fd = dirfd(dir);
	struct stat status;

	if (entry->d_type != DT_UNKNOWN || fd < 0 ||
	    fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
		return entry->d_type;
	return IFTODT(status.st_mode);
}

/* @prefix is empty, or ends with a slash. */
static bool list(struct scan *scan, const char *prefix, struct error *err)
{
	const char *folder = path_join(scan->arena, scan->tree, prefix);
	DIR *dir = opendir(folder);
	const struct dirent *entry;
	bool good = true;

	if (!dir)
		return error_errno(err, "cannot look for PMUs in %s", folder);
	while (good && (entry = readdir(dir))) {
		unsigned char type = type_of(dir, entry);
		const char *path;

		if (type != DT_DIR && (type != DT_REG || !str_ends(entry->d_name, ".c")))
			continue;
		path = arena_printf(scan->arena, "%s%s%s", prefix, entry->d_name,
				    type == DT_DIR ? "/" : "");
		if (left_out(path))
			continue;
		if (type == DT_DIR)
			good = list(scan, path, err);
		else
			vec_add(scan->arena, &scan->files)->path = path;
	}
	closedir(dir);
	return good;
}

static void examine(const struct scan *scan, struct candidate *file, struct buf *buffer)
{
	int fd = openat(scan->root, file->path, O_RDONLY | O_CLOEXEC);
	ssize_t got = fd < 0 ? -1 : 1;

	for (buffer->length = 0; got > 0; buffer->length += got > 0 ? (size_t)got : 0) {
		if (buffer->length + 1 == buffer->capacity) {
			buffer->capacity *= 2;
			buffer->data = memcpy(arena_alloc(buffer->arena, buffer->capacity),
					      buffer->data, buffer->length);
		}
		got = read(fd, buffer->data + buffer->length,
			   buffer->capacity - buffer->length - 1);
	}
	file->error = got < 0 ? errno : 0;
	buffer->data[buffer->length] = '\0';
	for (size_t at = 0; at < buffer->length && !file->uses_perf;
	     at += strlen(buffer->data + at) + 1)
		file->uses_perf = scan_uses_perf(buffer->data + at);
	if (fd >= 0)
		close(fd);
}

static void *work(void *context)
{
	SCRATCH(scratch);
	struct buf buffer = { scratch, arena_alloc(scratch, FIRST_BUFFER), 0, FIRST_BUFFER };
	struct scan *scan = context;

	for (size_t i = scan->next++; i < scan->files.n; i = scan->next++)
		examine(scan, &scan->files.at[i], &buffer);
	return NULL;
}

bool scan_tree(struct arena *arena, const char *tree, struct strv *paths, struct error *err)
{
	struct scan scan = { .arena = arena, .tree = tree };
	pthread_t threads[MAX_THREADS];
	size_t started = 0;

	if (!list(&scan, "", err))
		return false;
	scan.root = open(tree, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (scan.root < 0)
		return error_errno(err, "cannot open %s", tree);
	while (started + 1 < jobs_limit() && started < MAX_THREADS &&
	       !pthread_create(&threads[started], NULL, work, &scan))
		started++;
	work(&scan);
	while (started)
		pthread_join(threads[--started], NULL);
	close(scan.root);
	vec_each(file, &scan.files) {
		errno = file->error;
		if (file->error)
			return error_errno(err, "cannot look for PMUs in %s/%s", tree, file->path);
		if (file->uses_perf)
			strv_push(arena, paths, file->path);
	}
	return true;
}
