/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Subprocesses: an argument vector, never a shell. Each runs in a process group
 * of its own, which a time-out or a fatal signal to perfvet ends as a whole.
 */
#ifndef PERFVET_BASE_PROC_H
#define PERFVET_BASE_PROC_H

#include "base/error.h"
#include "base/jail.h"

struct proc {
	struct strv argv;
	const char *cwd;
	struct strv env; /* NAME=value sets, a bare NAME removes; LC_ALL is C */
	bool own_env; /* it inherits no variable, and is looked for on the PATH of .env */
	const struct jail *jail; /* may be NULL */
	const char *input; /* standard input; /dev/null if NULL */
	size_t input_size; /* 0: up to the NUL */
	unsigned int timeout; /* seconds; 0 for none */
	bool merge; /* standard error joins .out */
	/* Sees standard output as it arrives. Returning false ends the process. */
	bool (*watch)(void *context, const char *data, size_t size);
	void *context;
	bool renew; /* .watch sets it to start the time-out afresh */

	int status; /* the exit code, or 128 plus the signal */
	bool timed_out;
	char *out, *err; /* NUL-terminated, never NULL after a run */
	size_t out_size;
};

/* False only if the program could not be started: see .status for how it ended. */
bool proc_run(struct arena *arena, struct proc *proc, struct error *err);
/* The same for several, as many at once as base/jobs.h allows, started in order. */
bool proc_run_all(struct arena *arena, struct proc *procs, size_t count, struct error *err);
/* proc_run(), but a time-out or a status other than 0 is an error that quotes the program. */
bool proc_check(struct arena *arena, struct proc *proc, struct error *err);

/*
 * Runs @work(@context) in a copy of this process, beside it, if there is a job to spare.
 * proc_join() waits for it. Freeing @arena ends it. Returns NULL if it was not started.
 */
struct worker *proc_fork(struct arena *arena, void (*work)(void *context), void *context);
void proc_join(struct worker *worker);

/* Makes SIGINT, SIGTERM, SIGHUP and SIGQUIT end every child before they end perfvet. */
void proc_trap_signals(void);

#endif
