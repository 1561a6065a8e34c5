// SPDX-License-Identifier: GPL-2.0-only
/*
 * A root folder that holds only the jail's paths, each where it is outside. While it is
 * being built, it is the working folder: "/usr" is the real one, and "./usr" the new one.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jail_parts.h"
#include "base/str.h"

#define RECURSIVE 0x8000 /* AT_RECURSIVE */

static void write_proc(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	jail_must(fd >= 0 && write(fd, text, strlen(text)) > 0, "set up a user namespace");
	close(fd);
}

/* Makes each folder and symlink on the way to @path, which exists, and a place to mount it. */
static void mirror(struct arena *arena, const char *path)
{
	struct strv parts = str_split(arena, path, "/");
	const char *done = "/";

	for (size_t i = 0; i < parts.n; i++) {
		const char *next = path_normal(arena, path_join(arena, done, parts.at[i]));
		const char *inside = arena_printf(arena, ".%s", next);
		char target[PATH_MAX] = "";
		struct error ignored;

		if (readlink(next, target, sizeof(target) - 1) > 0) {
			if (symlink(target, inside) == 0)
				mirror(arena, path_join(arena, done, target));
			next = path_real(arena, next, &ignored);
			jail_must(next, "follow a symlink");
		} else if (fs_is_dir(next)) {
			mkdir(inside, 0755);
		} else {
			mknod(inside, S_IFREG | 0644, 0);
		}
		done = next;
	}
}

static bool make_read_only(const char *path, unsigned int flags)
{
	const uint64_t attributes[4] = { MS_RDONLY };

	return syscall(SYS_mount_setattr, AT_FDCWD, path, flags, attributes, sizeof(attributes)) ==
	       0;
}

static void bind_all(struct arena *arena, const struct strv *paths, bool writable)
{
	vec_each(path, paths) {
		struct error ignored;
		const char *real = path_real(arena, *path, &ignored);
		const char *inside = real ? arena_printf(arena, ".%s", real) : NULL;

		/* A device or a pipe can be written on a read-only mount, but not given a mode. */
		jail_must(!real || (mount(real, inside, NULL, MS_BIND | MS_REC, NULL) == 0 &&
				    ((writable && fs_is_dir(real)) ||
				     make_read_only(inside, RECURSIVE))),
			  arena_printf(arena, "mount %s", *path));
	}
}

static void mirror_all(struct arena *arena, const struct strv *paths)
{
	vec_each(path, paths)
		if (fs_exists(*path))
			mirror(arena, *path);
}

void jail_build_root(const struct jail *jail, uid_t uid, gid_t gid)
{
	static const char *const links[][2] = { { "/proc/self/fd", "dev/fd" },
						{ "fd/0", "dev/stdin" },
						{ "fd/1", "dev/stdout" },
						{ "fd/2", "dev/stderr" } };
	SCRATCH(scratch);

	write_proc("/proc/self/setgroups", "deny");
	write_proc("/proc/self/uid_map", arena_printf(scratch, "%u %u 1", uid, uid));
	write_proc("/proc/self/gid_map", arena_printf(scratch, "%u %u 1", gid, gid));
	/* "/" goes on meaning what is under the new mount; "/.." steps on top of it. */
	jail_must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
			  mount("none", "/", "tmpfs", MS_NOSUID, "mode=755") == 0 &&
			  chdir("/..") == 0 && mkdir("proc", 0755) == 0 && mkdir("dev", 0755) == 0,
		  "mount in a user namespace");
	for (size_t i = 0; i < ARRAY_SIZE(links); i++)
		jail_must(symlink(links[i][0], links[i][1]) == 0, "fill /dev");
	mirror_all(scratch, &jail->readable);
	mirror_all(scratch, &jail->writable);
	bind_all(scratch, &jail->readable, false);
	bind_all(scratch, &jail->writable, true);
	/* Read-only, as root needs no capability to write /proc/sys. hidepid hides the keeper. */
	jail_must(mount("none", "proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC,
			"hidepid=ptraceable") == 0,
		  "mount /proc");
	jail_must(make_read_only(".", 0) && syscall(SYS_pivot_root, ".", ".") == 0 &&
			  umount2(".", MNT_DETACH) == 0 && chdir("/") == 0,
		  "change the root folder");
}
