// SPDX-License-Identifier: GPL-2.0-only
/*
 * Landlock guards the content of files. It does not guard their modes and times, nor
 * other processes against limits or, before Linux 6.12, signals. The keeper vets those calls.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jail_parts.h"
#include "base/str.h"

/* Newer than some distributions' headers. */
#define ACCESS_REFER ((uint64_t)1 << 13)
#define ACCESS_TRUNCATE ((uint64_t)1 << 14)
#define SCOPE_SIGNAL ((uint64_t)1 << 1)

#define ACCESS_READ \
	(LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ACCESS_OF_FILES \
	(LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE)

#define OWN_MAP "/proc/self/maps"

static void allow(int ruleset, const struct strv *paths, uint64_t access)
{
	vec_each(path, paths) {
		struct landlock_path_beneath_attr rule = {
			.allowed_access = fs_is_dir(*path) ? access : access & ACCESS_OF_FILES,
			.parent_fd = open(*path, O_PATH | O_CLOEXEC),
		};

		if (rule.parent_fd < 0)
			continue;
		jail_must(syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule,
				  0) == 0,
			  "add a Landlock rule");
		close(rule.parent_fd);
	}
}

void jail_landlock(const struct jail *jail)
{
	long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
	const struct {
		uint64_t files, network, scope;
	} handled = {
		.files = (ACCESS_REFER - 1) | (abi >= 2 ? ACCESS_REFER : 0) |
			 (abi >= 3 ? ACCESS_TRUNCATE : 0),
		.scope = abi >= 6 ? SCOPE_SIGNAL : 0,
	};
	int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);

	jail_must(ruleset >= 0, "use Landlock");
	allow(ruleset, &jail->readable, ACCESS_READ);
	allow(ruleset, &jail->writable, handled.files);
	jail_must(syscall(SYS_landlock_restrict_self, ruleset, 0) == 0, "use Landlock");
}

/* Fills @name, which is all zeros, with the caller's string at @address. */
static bool read_name(pid_t caller, uint64_t address, char *name, size_t size)
{
	SCRATCH(scratch);
	int memory = open(arena_printf(scratch, "/proc/%d/mem", (int)caller), O_RDONLY | O_CLOEXEC);
	bool known = pread(memory, name, size - 1, (off_t)address) > 0;

	if (memory >= 0)
		close(memory);
	return known;
}

/* Opens what the caller names by the descriptor @dir and the string at @address, which may be 0. */
static int open_named(pid_t caller, int dir, uint64_t address)
{
	SCRATCH(scratch);
	const char *process = arena_printf(scratch, "/proc/%d", (int)caller), *path, *own;
	char name[PATH_MAX] = "";

	if (address && !read_name(caller, address, name, sizeof(name)))
		return -1;
	path = dir == AT_FDCWD ? path_join(scratch, process, "cwd") :
				 arena_printf(scratch, "%s/fd/%d", process, dir);
	own = str_after(name, "/proc/self/");
	if (*name)
		path = own ? path_join(scratch, process, own) : path_join(scratch, path, name);
	return open(path, O_PATH | O_CLOEXEC);
}

static bool is_writable(const struct jail *jail, const char *path)
{
	SCRATCH(scratch);
	struct error ignored;
	const char *real = path_real(scratch, path, &ignored);

	vec_each(dir, &jail->writable)
		if (real && path_below(real, *dir))
			return true;
	return false;
}

/*
 * The keeper sets a mode itself, since the caller could change the path once it is checked.
 * @mode is NULL for a change of times, which is not worth that.
 */
static void answer_file(const struct jail *jail, int file, const __u64 *mode,
			struct seccomp_notif_resp *answer)
{
	SCRATCH(scratch);
	const char *path;

	if (file < 0) {
		answer->error = -errno;
		return;
	}
	path = arena_printf(scratch, "/proc/self/fd/%d", file);
	if (!is_writable(jail, path))
		answer->error = -EPERM;
	else if (!mode)
		answer->flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else if (chmod(path, (mode_t)*mode & ACCESSPERMS) != 0)
		answer->error = -errno;
	close(file);
}

/*
 * objtool reads its own memory map. A Landlock rule could grant that only with all of /proc,
 * which shows everyone's command line, so the keeper opens it. Landlock vets any other path.
 */
static void answer_open(int listener, const struct seccomp_notif *call,
			struct seccomp_notif_resp *answer)
{
	SCRATCH(scratch);
	struct seccomp_notif_addfd gift = { .id = call->id };
	char name[sizeof(OWN_MAP) + 1] = "";
	int map, given;

	if (!read_name((pid_t)call->pid, call->data.args[1], name, sizeof(name)) ||
	    strcmp(name, OWN_MAP) != 0) {
		answer->flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
		return;
	}
	map = open(arena_printf(scratch, "/proc/%u/maps", call->pid), O_RDONLY | O_CLOEXEC);
	if (map < 0) {
		answer->error = -errno;
		return;
	}
	gift.srcfd = (uint32_t)map;
	given = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
	if (given < 0)
		answer->error = -errno;
	else
		answer->val = given;
	close(map);
}

static void answer_process(pid_t target, pid_t group, struct seccomp_notif_resp *answer)
{
	if (!target || (target > 0 ? getpgid(target) : -target) == group)
		answer->flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
	else
		answer->error = -ESRCH;
}

void jail_answer(const struct jail *jail, int listener, pid_t group)
{
	struct seccomp_notif call = { 0 };
	struct seccomp_notif_resp answer = { 0 };
	const __u64 *args = call.data.args;
	pid_t caller;

	if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
		return;
	answer.id = call.id;
	caller = (pid_t)call.pid;
	switch (call.data.nr) {
#ifdef SYS_chmod
	case SYS_chmod:
		answer_file(jail, open_named(caller, AT_FDCWD, args[0]), &args[1], &answer);
		break;
#endif
	case SYS_fchmod:
		answer_file(jail, open_named(caller, (int)args[0], 0), &args[1], &answer);
		break;
	case SYS_fchmodat:
		answer_file(jail, open_named(caller, (int)args[0], args[1]), &args[2], &answer);
		break;
	case SYS_utimensat:
		answer_file(jail, open_named(caller, (int)args[0], args[1]), NULL, &answer);
		break;
	case SYS_openat:
		answer_open(listener, &call, &answer);
		break;
	default:
		answer_process((pid_t)args[0], group, &answer);
	}
	ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}
