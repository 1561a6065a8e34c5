/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Plays the core's part towards one event that is open: calls its callbacks one after another,
 * each on the paths that the one before has left, and marks what they do to its count.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_COUNTER_RUN_H
#define PERFVET_STAGES_PMU_MODEL_COUNTER_RUN_H

#include "stages/pmu/model/code.h"

/* What the latest callback has done on a path. */
enum {
	DID_UPDATE = 1 << 0, /* event->count has changed */
	DID_REBASE = 1 << 1, /* since then, prev_count got a value that is not the old counter's */
	DID_RESET = 1 << 2, /* since then, the counter was written, and not from prev_count */
	DID_WRITE = 1 << 3, /* the counter was written at all */
	DID_START = 1 << 4, /* the start callback was called */
	DID_UNDO = 1 << 5, /* something that must not be done twice, such as list_del() */
	DID_WARN = 1 << 6, /* about hw.state */
	DID_GUESS =
		1 << 7, /* it passed a test of the driver's own state, which may go either way */
};

struct counter_run {
	struct pmu_ctx *ctx;
	const struct driver *driver;
	struct walk *walk;
	const struct term *event;
	struct nodes starts;
	VEC(uint64_t) counters; /* the shapes of the addresses whose value gets into prev_count */
	bool selects; /* read writes a register first, so one address may stand for many */
	bool uses_prev; /* read takes its delta from prev_count */

	/* Of the latest callback, on any path; each may be NULL. */
	uint32_t marks;
	uint32_t sure_marks; /* those that a path got before DID_GUESS, or that all paths have */
	const struct node *reset, *warning, *undo;
	bool in_handler;
};

/* Walks read, to learn the counter's register. False if that never changes the count. */
bool counter_run_begin(struct arena *arena, struct pmu_ctx *ctx, const struct driver *driver,
		       struct counter_run *run);
/* An event whose hw.state is @flags. */
struct path_states counter_run_fresh(struct counter_run *run, int64_t flags);
/* Calls @function with the event and @flags. A handler finds the event in each of its slots. */
struct path_states counter_run_call(struct counter_run *run, const struct node *function,
				    const struct path_states *before, int64_t flags);
/* Whether hw.state has @flag at the end of @path. */
enum known_truth counter_run_has(struct counter_run *run, const struct path_state *path,
				 int64_t flag);

#endif
