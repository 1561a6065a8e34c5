// SPDX-License-Identifier: GPL-2.0-only
#include "base/jail.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/jail_parts.h"
#include "base/jobs.h"
#include "base/str.h"

/* In a new user namespace they read as "nobody" until they are mapped. */
static uid_t outer_uid;
static gid_t outer_gid;

void jail_must(bool ok, const char *what)
{
	if (ok)
		return;
	dprintf(STDERR_FILENO, "cannot %s: %s\n", what, strerror(errno));
	_exit(127);
}

static pid_t fork_with(unsigned long flags)
{
#ifdef __s390__
	return (pid_t)syscall(SYS_clone, 0, flags | SIGCHLD, 0, 0, 0);
#else
	return (pid_t)syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0);
#endif
}

pid_t jail_fork(const struct jail *jail)
{
	if (jail->method != JAIL_NAMESPACES)
		return fork();
	outer_uid = geteuid();
	outer_gid = getegid();
	/* The filter refuses every socket, which is quicker than a network namespace. */
	return fork_with(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC);
}

/* Whatever the user's shell left open would be a way out. */
static void withhold_descriptors(void)
{
	SCRATCH(scratch);
	struct error ignored;
	struct strv names;
	uint64_t fd;

	jail_must(fs_list(scratch, "/proc/self/fd", &names, &ignored), "list the open files");
	vec_each(name, &names)
		if (str_to_u64(*name, &fd) && fd > STDERR_FILENO && !jobs_uses_fd((int)fd))
			fcntl((int)fd, F_SETFD, FD_CLOEXEC);
}

/* With no_new_privs, not even root gets a capability back at exec. */
static void drop_privilege(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	jail_must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
			  syscall(SYS_capset, &header, none) == 0,
		  "drop privileges");
}

/* The filter lets no process leave the program's group. */
static _Noreturn void finish(pid_t program, int status)
{
	kill(-program, SIGKILL);
	while (wait(NULL) > 0)
		continue;
	_exit(status);
}

static void take_signal(int signals, pid_t program)
{
	static bool stopping;
	struct signalfd_siginfo info;
	int status;
	pid_t ended;

	if (read(signals, &info, sizeof(info)) != sizeof(info))
		return;
	if (info.ssi_signo == SIGALRM)
		finish(program, 128 + SIGTERM);
	/* make gets a moment to give back the tokens of the jobserver. */
	if (info.ssi_signo == SIGTERM && !stopping) {
		stopping = true;
		kill(-program, SIGTERM);
		alarm(1);
	}
	while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
		if (ended == program)
			finish(program,
			       WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

static _Noreturn void keep(const struct jail *jail, pid_t program, int signals, int listener)
{
	for (;;) {
		struct pollfd fds[] = { { .fd = signals, .events = POLLIN },
					{ .fd = listener, .events = POLLIN } };

		poll(fds, ARRAY_SIZE(fds), -1);
		if (fds[0].revents)
			take_signal(signals, program);
		else if (fds[1].revents & POLLIN)
			jail_answer(jail, listener, program);
	}
}

void jail_enter(const struct jail *jail)
{
	sigset_t all, watched, before;
	int signals, listener = -1;
	pid_t program;

	sigfillset(&all);
	sigemptyset(&watched);
	sigaddset(&watched, SIGCHLD);
	sigaddset(&watched, SIGTERM);
	sigaddset(&watched, SIGALRM);
	sigprocmask(SIG_BLOCK, &all, &before);
	signals = signalfd(-1, &watched, SFD_CLOEXEC);
	jail_must(signals >= 0, "watch for signals");
	withhold_descriptors();
	if (jail->method == JAIL_NAMESPACES)
		jail_build_root(jail, outer_uid, outer_gid);
	else
		listener = fcntl(signals, F_DUPFD_CLOEXEC, 0);
	/* The keeper's memory holds the user's whole environment. */
	prctl(PR_SET_DUMPABLE, 0);
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	/* The two share descriptors until the exec, so the child can fill in @listener. */
	program = fork_with(CLONE_FILES | CLONE_VFORK);
	jail_must(program >= 0, "start a process");
	if (program)
		keep(jail, program, signals, listener);
	setpgid(0, 0);
	drop_privilege();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (jail->method == JAIL_LANDLOCK) {
		jail_landlock(jail);
		jail_must(dup3(jail_filter(jail->method), listener, O_CLOEXEC) >= 0,
			  "pass on the filter");
	} else {
		jail_filter(jail->method);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
}
