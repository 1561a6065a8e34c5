// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: machine KIND COMMAND...
 * Runs a command with the system calls refused that another kind of machine refuses:
 *   desktop  none
 *   docker   a new user namespace, as Docker's default seccomp profile does
 *   ubuntu   mounting in one, as Ubuntu 24.04's AppArmor does
 *   bare     a new user namespace, and Landlock
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define REFUSE_IF(wanted, error) \
	BPF_STMT(BPF_RET, (wanted) ? SECCOMP_RET_ERRNO | (error) : SECCOMP_RET_ALLOW)

static bool restrict_as(const char *kind)
{
	bool bare = strcmp(kind, "bare") == 0;
	struct sock_filter code[] = {
		LOAD(nr),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_landlock_create_ruleset, 0, 1),
		REFUSE_IF(bare, ENOSYS),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_mount, 0, 1),
		REFUSE_IF(strcmp(kind, "ubuntu") == 0, EACCES),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_clone, 0, 3),
		LOAD(args[0]),
		BPF_JUMP(BPF_JMP | BPF_JSET, CLONE_NEWUSER, 0, 1),
		REFUSE_IF(bare || strcmp(kind, "docker") == 0, EPERM),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(code) / sizeof(code[0]), code };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

int main(int argc, char **argv)
{
	if (argc > 2 && restrict_as(argv[1]))
		execvp(argv[2], argv + 2);
	perror("machine");
	return 127;
}
