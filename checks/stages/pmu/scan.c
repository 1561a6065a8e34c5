// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"
#include "base/tree.h"
#include "csrc/words.h"

#define MAX_THREADS 8
#define FIRST_BUFFER (1 << 20)

struct candidate {
	const char *path;
	bool uses_perf;
	int error;
};

struct perf_scan {
	struct arena *arena;
	const char *tree;
	int root;
	VEC(struct candidate) files;
	struct strv folders; /* the real paths of the tree, and of the linked folders outside it */
	struct strv *dangling;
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

typedef unsigned char bytes16 __attribute__((vector_size(16), aligned(1), may_alias));

/* Tests 16 places at once for "p..f_": strstr() is several times slower over a whole tree. */
static bool may_start_perf(const char *at)
{
	const bytes16 hits =
		(bytes16)((*(const bytes16 *)at == 'p') & (*(const bytes16 *)(at + 3) == 'f') &
			  (*(const bytes16 *)(at + 4) == '_'));
	uint64_t halves[2];

	memcpy(halves, &hits, sizeof(halves));
	return halves[0] | halves[1];
}

bool scan_uses_perf(const char *text, size_t length)
{
	for (const char *at = text, *end = text + length; at < end; at++) {
		while (end - at > 20 && !may_start_perf(at))
			at += 16;
		if (*at == 'p' && (str_starts(at, "perf_event") || str_starts(at, "perf_pmu_") ||
				   str_starts(at, "perf_invalid_context")))
			return true;
	}
	return false;
}

static bool skip(const char *path, bool folder)
{
	const char *suffix = strrchr(path_base(path), '.');

	if (folder)
		return *path_base(path) == '.' || name_in(path, "tools scripts Documentation");
	/* A name without a suffix may be a link to a folder. */
	return suffix && !str_eq(suffix, ".c");
}

/* A link into what is listed anyway adds nothing, and one to a folder above that is a loop. */
static bool is_listed(const struct perf_scan *scan, const char *real)
{
	vec_each(folder, &scan->folders) {
		const char *below = path_below(real, *folder);

		if (str_eq(real, *folder) || str_eq(real, "/") || path_below(*folder, real) ||
		    (below && !left_out(below)))
			return true;
	}
	return false;
}

/* @prefix is empty, or ends with a slash. */
static bool list(struct perf_scan *scan, const char *prefix, struct error *err)
{
	const char *real = path_real(scan->arena, path_join(scan->arena, scan->tree, prefix), err);
	struct tree_list found;

	if (!real || is_listed(scan, real))
		return real;
	strv_push(scan->arena, &scan->folders, real);
	if (!tree_scan(scan->arena, real, skip, &found, err))
		return false;
	vec_each(file, &found.files) {
		const char *path = arena_printf(scan->arena, "%s%s", prefix, file->path);
		const char *link =
			file->mode == MODE_LINK ? path_join(scan->arena, scan->tree, path) : NULL;

		if (link && !fs_exists(path_join(scan->arena, link, ".")) && !fs_is_file(link)) {
			strv_push(scan->arena, scan->dangling, path);
		} else if (link && fs_is_dir(link)) {
			if (!list(scan, arena_printf(scan->arena, "%s/", path), err))
				return false;
		} else if (file->mode && scan_covers(path)) {
			vec_add(scan->arena, &scan->files)->path = path;
		}
	}
	return true;
}

static void examine(const struct perf_scan *scan, struct candidate *file, struct buf *buffer)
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
	file->uses_perf = scan_uses_perf(buffer->data, buffer->length);
	if (fd >= 0)
		close(fd);
}

static void *work(void *context)
{
	SCRATCH(scratch);
	struct buf buffer = { scratch, arena_alloc(scratch, FIRST_BUFFER), 0, FIRST_BUFFER };
	struct perf_scan *scan = context;

	for (size_t i = scan->next++; i < scan->files.n; i = scan->next++)
		examine(scan, &scan->files.at[i], &buffer);
	return NULL;
}

bool scan_tree(struct arena *arena, const char *tree, struct strv *paths, struct strv *dangling,
	       struct error *err)
{
	struct perf_scan scan = { .arena = arena, .tree = tree, .dangling = dangling };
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
