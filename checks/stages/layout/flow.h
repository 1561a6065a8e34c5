/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How often the blocks of a function run, given the edges that can be taken.
 */
#ifndef PERFVET_STAGES_LAYOUT_FLOW_H
#define PERFVET_STAGES_LAYOUT_FLOW_H

#include "stages/layout/trace.h"

struct block_flow {
	const struct ir_function *function;
	bool **taken; /* by block and edge */
	bool *live; /* by block */
	bool *common; /* by block, after flow_rate(): no rare edge is needed to get there */
	bool *forced; /* by block: its rare edges are the only way out of a loop */
};

/* Only the entry is live. */
struct block_flow flow_new(struct arena *arena, const struct ir_function *function);
/* Returns whether that is news. */
bool flow_take(struct block_flow *flow, size_t block, size_t edge);
bool flow_is_taken(const struct block_flow *flow, size_t from, size_t to);
void flow_rate(struct block_flow *flow);
/* Whether each common way from the entry to the exit meets one of @blocks. */
bool flow_is_certain(const struct block_flow *flow, const bool *blocks);

#endif
