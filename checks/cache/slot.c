// SPDX-License-Identifier: GPL-2.0-only
#include "cache/slot.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tree.h"
#include "cache/store.h"

#define MAX_NAME 160
#define RETRY_MS 100

/*
 * After "kill -9", a make may go on writing in a slot that is no longer locked. So whoever writes
 * in a slot also holds a child lock, which its children inherit. To the next owner of the slot,
 * any process that holds it is an orphan of a dead run. Waiting for those could take as long as a
 * kernel build. The child_lock_*() functions need the slot's own lock, held for writing.
 */
static const char *child_lock_path(struct arena *arena, const char *lock_path)
{
	/* No slot has this character in its name. */
	return arena_printf(arena, "%s~children", lock_path);
}

/* A backup program may have the file open too, so look for the lock in fdinfo. */
static bool holds(const char *pid, const char *path)
{
	SCRATCH(scratch);
	struct strv fds;

	fs_list(scratch, arena_printf(scratch, "/proc/%s/fd", pid), &fds, NULL);
	vec_each(fd, &fds) {
		char target[PATH_MAX] = "";
		const char *info;

		if (readlink(arena_printf(scratch, "/proc/%s/fd/%s", pid, *fd), target,
			     sizeof(target) - 1) < 0 ||
		    !str_eq(target, path))
			continue;
		info = fs_read(scratch, arena_printf(scratch, "/proc/%s/fdinfo/%s", pid, *fd), NULL,
			       NULL);
		if (info && strstr(info, "FLOCK"))
			return true;
	}
	return false;
}

static void kill_holders(const char *path)
{
	SCRATCH(scratch);
	struct strv names;
	uint64_t pid;

	fs_list(scratch, "/proc", &names, NULL);
	vec_each(name, &names)
		if (str_to_u64(*name, &pid) && holds(*name, path))
			kill((pid_t)pid, SIGKILL);
}

/* The file goes, so that a daemon that the build started, such as sccache, is no orphan later. */
static void child_lock_drop(const char *lock_path, int fd)
{
	SCRATCH(scratch);

	unlink(child_lock_path(scratch, lock_path));
	close(fd);
}

/* Kills the orphans, and waits for any that it may not kill. */
static void child_lock_end_orphans(const char *lock_path)
{
	SCRATCH(scratch);
	const char *path = child_lock_path(scratch, lock_path);
	int fd = open(path, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return;
	for (bool said = false; flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
	     said = true) {
		if (!said)
			progress("ending what a killed run left running in %s",
				 path_base(lock_path));
		kill_holders(path);
		poll(NULL, 0, RETRY_MS);
	}
	child_lock_drop(lock_path, fd);
}

/* Ends the orphans first. Returns a descriptor, or -1. */
static int child_lock_take(const char *lock_path, struct error *err)
{
	SCRATCH(scratch);
	const char *path = child_lock_path(scratch, lock_path);
	int fd;

	child_lock_end_orphans(lock_path);
	fd = open(path, O_RDWR | O_CREAT, 0666);
	if (fd >= 0 && flock(fd, LOCK_EX) == 0)
		return fd;
	error_errno(err, "cannot lock %s", path);
	if (fd >= 0)
		close(fd);
	return -1;
}

char *store_lock_path(struct arena *arena, const struct cache *cache, const char *area,
		      const char *name)
{
	return arena_printf(arena, "%s/" STORE_LOCKS "/%s/%s", cache->store, area, name);
}

/* Eviction removes the lock file, perhaps while we wait for it. */
static bool is_current(int fd, const char *path)
{
	struct stat held, named;

	return fstat(fd, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

static int lock_once(const char *path, int how)
{
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666), status, cause;

	if (fd < 0)
		return -1;
	status = flock(fd, how | LOCK_NB);
	if (status != 0 && errno == EWOULDBLOCK && !(how & LOCK_NB)) {
		progress("waiting for another run to finish with %s", path_base(path));
		while ((status = flock(fd, how)) != 0 && errno == EINTR)
			continue;
	}
	if (status == 0)
		return fd;
	cause = errno;
	close(fd);
	errno = cause;
	return -1;
}

static bool make_parent(const char *path, struct error *err)
{
	SCRATCH(scratch);

	return fs_mkdirs(path_dir(scratch, path), err);
}

/* With LOCK_NB, errno is EWOULDBLOCK if another run has it. */
static int take_lock(const char *path, int how, struct error *err)
{
	int fd, cause;

	if (!make_parent(path, err))
		return -1;
	while ((fd = lock_once(path, how)) >= 0 && !is_current(fd, path))
		close(fd);
	cause = errno;
	if (fd < 0)
		error_errno(err, "cannot lock %s", path);
	errno = cause;
	return fd;
}

static void unlock(void *object)
{
	struct slot *slot = object;
	int64_t now = tree_now();
	const struct timespec time = { now / NS_PER_SECOND, now % NS_PER_SECOND };

	if (slot->child_lock >= 0)
		child_lock_drop(slot->lock_path, slot->child_lock);
	slot->child_lock = -1;
	if (slot->lock < 0)
		return;
	/* To the nanosecond: a base is let go just after its work trees, and must outlast them. */
	futimens(slot->lock, (const struct timespec[]){ time, time });
	close(slot->lock);
	slot->lock = -1;
}

/* kbuild cannot bear a colon or a space in a path. */
static const char *folder_name(struct arena *arena, const char *name)
{
	char *plain = arena_printf(arena, "%.*s", MAX_NAME, name);

	for (char *c = plain; *c; c++)
		if (!isalnum((unsigned char)*c) && (c == plain || !strchr("+-._", *c)))
			*c = '_';
	if (strcmp(plain, name) == 0)
		return plain;
	return arena_printf(arena, "%s-%.8s", plain, digest_of(name, strlen(name)).hex);
}

static struct slot *new_in(struct arena *arena, struct cache *cache, const char *area,
			   const char *name)
{
	struct slot *slot = arena_make(arena, struct slot);

	slot->cache = cache;
	slot->dir = arena_printf(arena, "%s/%s/%s", cache->store, area, name);
	slot->lock_path = store_lock_path(arena, cache, area, name);
	slot->lock = slot->child_lock = -1;
	arena_defer(arena, unlock, slot);
	return slot;
}

struct slot *slot_new(struct arena *arena, struct cache *cache, const char *name)
{
	return new_in(arena, cache, STORE_SLOTS, folder_name(arena, name));
}

static bool lock(struct slot *slot, int how, struct error *err)
{
	unlock(slot);
	slot->lock = take_lock(slot->lock_path, how, err);
	if (slot->lock < 0)
		return false;
	futimens(slot->lock, NULL);
	return fs_mkdirs(slot->dir, err);
}

static bool take_child_lock(struct slot *slot, struct error *err)
{
	slot->child_lock = child_lock_take(slot->lock_path, err);
	return slot->child_lock >= 0;
}

bool slot_lock(struct slot *slot, enum slot_access access, struct error *err)
{
	if (access == SLOT_READ)
		return lock(slot, LOCK_SH, err);
	return lock(slot, LOCK_EX, err) && take_child_lock(slot, err);
}

bool slot_empty(const char *dir, struct error *err)
{
	return fs_remove(dir, err) && fs_mkdirs(dir, err);
}

void slot_set_tree_size(struct cache *cache, const char *dir, uint64_t bytes)
{
	SCRATCH(scratch);
	const char *text = arena_printf(scratch, "%" PRIu64, bytes);

	cache_write_file(path_join(scratch, dir, SLOT_TREE_SIZE), text, strlen(text), NULL);
	cache->grew = true;
}

char *cache_slot(struct arena *arena, struct cache *cache, const char *name, struct error *err)
{
	struct slot *slot = slot_new(arena, cache, name);

	if (!fs_is_dir(slot->dir))
		cache->grew = true;
	return slot_lock(slot, SLOT_WRITE, err) ? arena_strdup(arena, slot->dir) : NULL;
}

char *slot_take_any(struct arena *arena, struct cache *cache, const char *name, unsigned int count,
		    struct error *err)
{
	VEC(struct slot *) slots = { 0 };

	for (unsigned int i = 1; i <= count; i++)
		vec_push(arena, &slots,
			 slot_new(arena, cache,
				  i > 1 ? arena_printf(arena, "%s-%u", name, i) : name));
	/* flock() cannot wait for whichever comes free first. */
	for (bool said = false;; said = true) {
		vec_each(slot, &slots) {
			if (lock(*slot, LOCK_EX | LOCK_NB, err))
				return take_child_lock(*slot, err) ?
					       arena_strdup(arena, (*slot)->dir) :
					       NULL;
			if (errno != EWOULDBLOCK)
				return NULL;
		}
		if (!said)
			progress("waiting for another run to finish with %s", name);
		poll(NULL, 0, RETRY_MS);
	}
}

static void remove_temp(void *object)
{
	const struct slot *slot = object;

	fs_remove(slot->dir, NULL);
	unlink(slot->lock_path);
}

static struct slot *new_temp(struct arena *arena, struct cache *cache)
{
	return new_in(arena, cache, STORE_TEMP,
		      arena_printf(arena, "%d-%" PRIx64, (int)getpid(), (uint64_t)tree_now()));
}

char *cache_temp_dir(struct arena *arena, struct cache *cache, struct error *err)
{
	struct slot *slot = new_temp(arena, cache);

	/* No child lock: nobody else ever uses this name. */
	if (!lock(slot, LOCK_EX, err))
		return NULL;
	arena_defer(arena, remove_temp, slot);
	return arena_strdup(arena, slot->dir);
}

bool store_evict(const struct cache *cache, const char *area, const char *name)
{
	SCRATCH(scratch);
	const char *lock_path = store_lock_path(scratch, cache, area, name);
	const char *dir = arena_printf(scratch, "%s/%s/%s", cache->store, area, name);
	const char *grave = arena_printf(scratch, "%s/" STORE_TEMP "/%s.%" PRIx64, cache->store,
					 area, (uint64_t)tree_now());
	int held = take_lock(lock_path, LOCK_EX | LOCK_NB, NULL);
	bool removed;

	if (held < 0)
		return false;
	child_lock_end_orphans(lock_path);
	/* Moved away first, so that nobody finds half a slot if we are killed. */
	if (make_parent(grave, NULL) && rename(dir, grave) == 0)
		dir = grave;
	removed = fs_remove(dir, NULL);
	unlink(lock_path);
	close(held);
	return removed;
}

void store_sweep(const struct cache *cache)
{
	SCRATCH(scratch);
	struct strv names;

	if (!fs_list(scratch, path_join(scratch, cache->store, STORE_TEMP), &names, NULL))
		return;
	vec_each(name, &names)
		store_evict(cache, STORE_TEMP, *name);
}
