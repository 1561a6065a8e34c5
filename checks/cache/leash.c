// SPDX-License-Identifier: GPL-2.0-only
#include "cache/leash.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"

#define RETRY_MS 50

static const char *leash_path(struct arena *arena, const char *lock_path)
{
	/* No slot has this character in its name. */
	return arena_printf(arena, "%s~children", lock_path);
}

/* Having the file open is not enough: a backup program may too. */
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

void leash_end_orphans(const char *lock_path)
{
	SCRATCH(scratch);
	const char *path = leash_path(scratch, lock_path);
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
	leash_drop(lock_path, fd);
}

int leash_take(const char *lock_path, struct error *err)
{
	SCRATCH(scratch);
	const char *path = leash_path(scratch, lock_path);
	int fd;

	leash_end_orphans(lock_path);
	fd = open(path, O_RDWR | O_CREAT, 0666);
	if (fd >= 0 && flock(fd, LOCK_EX) == 0)
		return fd;
	error_errno(err, "cannot lock %s", path);
	if (fd >= 0)
		close(fd);
	return -1;
}

/* A daemon that a build started, such as a compiler cache, keeps a file that has no name. */
void leash_drop(const char *lock_path, int leash)
{
	SCRATCH(scratch);

	unlink(leash_path(scratch, lock_path));
	close(leash);
}
