// SPDX-License-Identifier: GPL-2.0-only
/* Every run lists two or three kernel trees, so the top folders are shared among threads. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/tree.h"

#define MAX_THREADS 8
#define BLOCK_BYTES 512

/* One entry of the root, with all that is below it. */
struct branch {
	const char *name;
	struct arena *arena;
	struct tree_list list;
	const char *failed;
	int error;
};

struct tree_scanner {
	int root;
	bool (*skip)(const char *path, bool folder);
	VEC(struct branch) branches;
	atomic_size_t next;
};

static int64_t nanoseconds(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec);
}

int64_t tree_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return nanoseconds(now);
}

static mode_t git_mode(mode_t mode)
{
	if (S_ISREG(mode))
		return mode & S_IXUSR ? MODE_PROGRAM : MODE_FILE;
	return S_ISLNK(mode) ? MODE_LINK : 0;
}

mode_t tree_mode(const char *root, const char *path)
{
	SCRATCH(scratch);
	struct stat info;

	if (lstat(arena_printf(scratch, "%s/%s", root, path), &info) != 0)
		return 0;
	return git_mode(info.st_mode);
}

static char *join(struct arena *arena, const char *dir, const char *name)
{
	char *path = arena_alloc(arena, strlen(dir) + strlen(name) + 2);

	stpcpy(stpcpy(stpcpy(path, dir), "/"), name);
	return path;
}

/* A file that went away under us is simply not listed. */
static void note_failure(struct branch *branch, const char *path)
{
	if (errno != ENOENT && !branch->failed) {
		branch->failed = path;
		branch->error = errno;
	}
}

static void visit(const struct tree_scanner *scan, struct branch *branch, int parent,
		  const char *name, const char *path);

static void descend(const struct tree_scanner *scan, struct branch *branch, int parent,
		    const char *name, const char *path)
{
	SCRATCH(scratch);
	int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	DIR *dir = fd < 0 ? NULL : fdopendir(fd);
	struct strv names;

	if (!dir) {
		note_failure(branch, path);
		if (fd >= 0)
			close(fd);
		return;
	}
	names = fs_names(scratch, dir);
	vec_each(child, &names)
		visit(scan, branch, fd, *child, join(branch->arena, path, *child));
	closedir(dir);
}

static void visit(const struct tree_scanner *scan, struct branch *branch, int parent,
		  const char *name, const char *path)
{
	struct tree_list *list = &branch->list;
	struct stat info;
	bool folder;

	if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) != 0) {
		note_failure(branch, path);
		return;
	}
	folder = S_ISDIR(info.st_mode);
	if (scan->skip && scan->skip(path, folder))
		return;
	*(folder || info.st_nlink < 2 ? &list->disk : &list->shared_disk) +=
		(uint64_t)info.st_blocks * BLOCK_BYTES;
	if (folder)
		descend(scan, branch, parent, name, path);
	else
		*vec_add(branch->arena, &list->files) =
			(struct tree_file){ path, git_mode(info.st_mode), info.st_size,
					    nanoseconds(info.st_mtim), nanoseconds(info.st_ctim) };
}

static void *work(void *context)
{
	struct tree_scanner *scan = context;
	size_t index;

	while ((index = atomic_fetch_add(&scan->next, 1)) < scan->branches.n) {
		struct branch *branch = &scan->branches.at[index];

		branch->arena = arena_new();
		visit(scan, branch, scan->root, branch->name, branch->name);
	}
	return NULL;
}

static void work_in_threads(struct tree_scanner *scan)
{
	pthread_t threads[MAX_THREADS];
	size_t started = 0;

	while (started < MAX_THREADS && started + 1 < jobs_limit() &&
	       pthread_create(&threads[started], NULL, work, scan) == 0)
		started++;
	work(scan);
	while (started)
		pthread_join(threads[--started], NULL);
}

static bool gather(struct arena *arena, const struct tree_scanner *scan, const char *root,
		   struct tree_list *list, struct error *err)
{
	bool ok = true;

	vec_each(branch, &scan->branches)
		list->files.cap += branch->list.files.n;
	list->files.at = arena_array(arena, ++list->files.cap, sizeof(struct tree_file));
	vec_each(branch, &scan->branches) {
		vec_each(file, &branch->list.files) {
			list->files.at[list->files.n] = *file;
			list->files.at[list->files.n++].path = arena_strdup(arena, file->path);
		}
		list->disk += branch->list.disk;
		list->shared_disk += branch->list.shared_disk;
		if (branch->failed) {
			errno = branch->error;
			ok = error_errno(err, "cannot read %s/%s", root, branch->failed);
		}
		arena_free(branch->arena);
	}
	return ok;
}

bool tree_scan(struct arena *arena, const char *root, bool (*skip)(const char *path, bool folder),
	       struct tree_list *list, struct error *err)
{
	SCRATCH(scratch);
	struct tree_scanner scan = { .skip = skip };
	DIR *dir = opendir(root);
	struct strv names;

	*list = (struct tree_list){ 0 };
	if (!dir)
		return error_errno(err, "cannot list %s", root);
	scan.root = dirfd(dir);
	names = fs_names(scratch, dir);
	vec_each(name, &names)
		vec_add(scratch, &scan.branches)->name = *name;
	work_in_threads(&scan);
	closedir(dir);
	return gather(arena, &scan, root, list, err);
}

static int rank(char c)
{
	return c == '/' ? 1 : c ? (unsigned char)c + 1 : 0;
}

int tree_path_order(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return rank(*left) - rank(*right);
}

static int order_path_and_file(const void *path, const void *file)
{
	return tree_path_order(path, ((const struct tree_file *)file)->path);
}

const struct tree_file *tree_find(const struct tree_list *list, const char *path)
{
	if (!list->files.n)
		return NULL;
	return bsearch(path, list->files.at, list->files.n, sizeof(struct tree_file),
		       order_path_and_file);
}

bool tree_same_stamp(const struct tree_file *left, const struct tree_file *right)
{
	return left->mode == right->mode && left->size == right->size &&
	       left->mtime == right->mtime;
}
