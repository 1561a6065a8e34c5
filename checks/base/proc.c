// SPDX-License-Identifier: GPL-2.0-only
#include "base/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/jobs.h"
#include "base/str.h"
#include "base/tool.h"

#define MAX_RUNNING 256
#define MAX_OUTPUT ((size_t)512 << 20)
#define POLL_MS 50

struct child {
	struct proc *proc;
	pid_t pid;
	int fds[2]; /* standard output and error; -1 at their end */
	struct buf text[2];
	time_t deadline;
};

struct pool {
	struct arena *arena;
	struct child children[MAX_RUNNING];
	size_t running;
};

/* What the signal handler must end. */
static volatile sig_atomic_t groups[MAX_RUNNING];
/* And what it must give back to make's jobserver. */
static volatile sig_atomic_t tokens;

static void return_token(void)
{
	tokens--;
	jobs_return_token();
}

static void note_group(pid_t old, pid_t new)
{
	for (size_t i = 0; i < MAX_RUNNING; i++) {
		if (groups[i] == old) {
			groups[i] = new;
			return;
		}
	}
}

static bool signal_groups(int signal_number)
{
	bool any = false;

	for (size_t i = 0; i < MAX_RUNNING; i++)
		if (groups[i] && kill(-groups[i], signal_number) == 0)
			any = true;
	return any;
}

/* SIGTERM comes first so that make can delete the files that it has half written. */
static void on_fatal_signal(int signal_number)
{
	signal_groups(SIGTERM);
	for (int tries = 0; tries < 100 && signal_groups(0); tries++) {
		poll(NULL, 0, 20);
		while (waitpid(-1, NULL, WNOHANG) > 0)
			continue;
	}
	signal_groups(SIGKILL);
	while (tokens > 0)
		return_token();
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

void proc_trap_signals(void)
{
	static const int fatal[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	struct sigaction action = { .sa_handler = on_fatal_signal }, before;

	/* A parent that ignores it would leave us no exit status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(fatal[i], &action, NULL);
}

static time_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* A file in memory cannot fill up and deadlock, as a pipe could. */
static int open_input(const struct proc *proc)
{
	size_t size;
	int fd;

	if (!proc->input)
		return open("/dev/null", O_RDONLY | O_CLOEXEC);
	size = proc->input_size ? proc->input_size : strlen(proc->input);
	fd = memfd_create("input", MFD_CLOEXEC);
	if (fd >= 0 && pwrite(fd, proc->input, size, 0) != (ssize_t)size) {
		close(fd);
		return -1;
	}
	return fd;
}

static _Noreturn void become(const struct proc *proc, const char *program, int in, int out, int err)
{
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	dup2(in, STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	dup2(proc->merge ? out : err, STDERR_FILENO);
	/* First, as the variables and the program's name may have come from a jail. */
	if (proc->jail)
		jail_enter(proc->jail);
	if (proc->own_env)
		clearenv();
	setenv("LC_ALL", "C", 1);
	vec_each(setting, &proc->env) {
		if (strchr(*setting, '='))
			putenv((char *)*setting);
		else
			unsetenv(*setting);
	}
	if (!proc->cwd || chdir(proc->cwd) == 0)
		execvp(program, (char *const *)proc->argv.at);
	dprintf(STDERR_FILENO, "cannot run %s in %s: %s\n", program, proc->cwd ? proc->cwd : ".",
		strerror(errno));
	_exit(127);
}

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static bool start(struct pool *pool, struct proc *proc, struct error *err)
{
	const char *name = proc->argv.at[0];
	const char *program = strchr(name, '/') ? name : tool_find(pool->arena, name, err);
	int in, out[2] = { -1, -1 }, errors[2] = { -1, -1 };
	pid_t pid = -1;

	if (!program)
		return false;
	in = open_input(proc);
	if (in >= 0 && pipe2(out, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0)
		pid = proc->jail ? jail_fork(proc->jail) : fork();
	if (pid == 0)
		become(proc, proc->own_env ? name : program, in, out[1], errors[1]);
	if (pid < 0)
		error_errno(err, "cannot start %s", name);
	close_fd(&in);
	close_fd(&out[1]);
	close_fd(&errors[1]);
	if (pid < 0) {
		close_fd(&out[0]);
		close_fd(&errors[0]);
		return false;
	}
	setpgid(pid, pid);
	note_group(0, pid);
	proc->timed_out = false;
	pool->children[pool->running++] = (struct child){
		.proc = proc,
		.pid = pid,
		.fds = { out[0], errors[0] },
		.text = { { .arena = pool->arena }, { .arena = pool->arena } },
		.deadline = proc->timeout ? now_ms() + (time_t)proc->timeout * 1000 : 0,
	};
	return true;
}

static void stop(struct child *child)
{
	/* A jail's keeper must live to kill all that is in it. */
	kill(-child->pid, child->proc->jail ? SIGTERM : SIGKILL);
	close_fd(&child->fds[0]);
	close_fd(&child->fds[1]);
}

static void drain(struct child *child, size_t stream)
{
	struct proc *proc = child->proc;
	char data[65536];
	ssize_t got = read(child->fds[stream], data, sizeof(data));

	if (got <= 0) {
		if (got == 0 || errno != EINTR)
			close_fd(&child->fds[stream]);
		return;
	}
	buf_add(&child->text[stream], data, (size_t)got);
	if (child->text[stream].length > MAX_OUTPUT ||
	    (stream == 0 && proc->watch && !proc->watch(proc->context, data, (size_t)got)))
		stop(child);
	if (proc->renew && child->deadline)
		child->deadline = now_ms() + (time_t)proc->timeout * 1000;
	proc->renew = false;
}

/* With PERFVET_TRACE set, says what ran and how much processor time it took. */
static void trace(const struct proc *proc, const struct rusage *usage)
{
	SCRATCH(scratch);
	struct timeval total;

	if (!getenv("PERFVET_TRACE"))
		return;
	timeradd(&usage->ru_utime, &usage->ru_stime, &total);
	fprintf(stderr, "trace: %ld.%02ld s: %s\n", (long)total.tv_sec, (long)total.tv_usec / 10000,
		str_printable(scratch, strv_join(scratch, &proc->argv, " ")));
}

/* Returns whether the child has ended. */
static bool reap(struct child *child)
{
	struct proc *proc = child->proc;
	struct rusage usage = { 0 };
	int status = 0;

	if (child->deadline && now_ms() > child->deadline) {
		proc->timed_out = true;
		stop(child);
	}
	if (child->fds[0] >= 0 || child->fds[1] >= 0 ||
	    !wait4(child->pid, &status, WNOHANG, &usage))
		return false;
	trace(proc, &usage);
	note_group(child->pid, 0);
	proc->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	proc->out = buf_str(&child->text[0]);
	proc->out_size = child->text[0].length;
	proc->err = buf_str(&child->text[1]);
	return true;
}

static void pump(struct pool *pool)
{
	struct pollfd fds[2 * MAX_RUNNING];
	int patience = POLL_MS;

	for (size_t i = 0; i < pool->running; i++) {
		const int *own = pool->children[i].fds;

		fds[2 * i] = (struct pollfd){ .fd = own[0], .events = POLLIN };
		fds[2 * i + 1] = (struct pollfd){ .fd = own[1], .events = POLLIN };
		if (own[0] < 0 && own[1] < 0)
			patience = 1;
	}
	poll(fds, 2 * pool->running, patience);
	for (size_t i = 0; i < 2 * pool->running; i++)
		if (fds[i].revents && pool->children[i / 2].fds[i % 2] >= 0)
			drain(&pool->children[i / 2], i % 2);
	for (size_t i = pool->running; i-- > 0;) {
		if (!reap(&pool->children[i]))
			continue;
		pool->children[i] = pool->children[--pool->running];
		if (pool->running)
			return_token();
	}
}

static bool may_start(const struct pool *pool)
{
	if (!pool->running)
		return true;
	if (pool->running >= jobs_limit() || pool->running >= MAX_RUNNING || !jobs_take_token())
		return false;
	tokens++;
	return true;
}

bool proc_run_all(struct arena *arena, struct proc *procs, size_t count, struct error *err)
{
	struct pool pool = { .arena = arena };
	size_t next = 0;
	bool ok = true;

	while (pool.running || (ok && next < count)) {
		while (ok && next < count && may_start(&pool)) {
			ok = start(&pool, &procs[next++], err);
			if (!ok && pool.running)
				return_token();
		}
		if (pool.running)
			pump(&pool);
	}
	return ok;
}

bool proc_run(struct arena *arena, struct proc *proc, struct error *err)
{
	return proc_run_all(arena, proc, 1, err);
}

bool proc_check(struct arena *arena, struct proc *proc, struct error *err)
{
	const char *said;

	if (!proc_run(arena, proc, err))
		return false;
	if (proc->timed_out)
		return error_set(err, "%s timed out after %u s", proc->argv.at[0], proc->timeout);
	if (proc->status == 0)
		return true;
	said = str_trim(arena, str_tail(*proc->err ? proc->err : proc->out, 8));
	return error_set(err, "%s exited with status %d%s%s", proc->argv.at[0], proc->status,
			 *said ? ": " : "", said);
}

struct worker {
	pid_t pid; /* 0 once it has ended */
};

void proc_join(struct worker *worker)
{
	int status = 0;

	if (!worker || !worker->pid)
		return;
	/* This process is idle meanwhile, so the other may use its job. */
	return_token();
	while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	note_group(worker->pid, 0);
	/* One that was killed has not given back its own token, which then is ours. */
	while (!WIFSIGNALED(status) && !jobs_take_token())
		poll(NULL, 0, POLL_MS);
	tokens++;
	worker->pid = 0;
}

static void end_worker(void *object)
{
	struct worker *worker = object;

	if (worker->pid)
		kill(worker->pid, SIGTERM);
	proc_join(worker);
}

struct worker *proc_fork(struct arena *arena, void (*work)(void *context), void *context)
{
	struct worker *worker = arena_make(arena, struct worker);

	if (jobs_limit() < 2 || !jobs_take_token())
		return NULL;
	worker->pid = fork();
	if (worker->pid < 0) {
		jobs_return_token();
		return NULL;
	}
	if (worker->pid == 0) {
		for (size_t i = 0; i < MAX_RUNNING; i++)
			groups[i] = 0;
		setpgid(0, 0);
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		work(context);
		/* Now, and not when it is joined: a kernel build may be waiting for it. */
		jobs_return_token();
		_exit(0);
	}
	setpgid(worker->pid, worker->pid);
	note_group(0, worker->pid);
	arena_defer(arena, end_worker, worker);
	return worker;
}
