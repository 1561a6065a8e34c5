// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/flow.h"

#include <string.h>

struct block_flow flow_new(struct arena *arena, const struct ir_function *function)
{
	size_t count = function->blocks.n;
	struct block_flow flow = {
		function,
		arena_array(arena, count, sizeof(bool *)),
		arena_array(arena, count, sizeof(bool)),
		arena_array(arena, count, sizeof(bool)),
		arena_array(arena, count, sizeof(bool)),
	};

	for (size_t i = 0; i < count; i++)
		flow.taken[i] =
			arena_array(arena, function->blocks.at[i].edges.n + 1, sizeof(bool));
	flow.live[IR_ENTRY] = true;
	return flow;
}

bool flow_take(struct block_flow *flow, size_t block, size_t edge)
{
	bool news = !flow->taken[block][edge];

	flow->taken[block][edge] = true;
	flow->live[flow->function->blocks.at[block].edges.at[edge].to] = true;
	return news;
}

bool flow_is_taken(const struct block_flow *flow, size_t from, size_t to)
{
	const struct ir_function *function = flow->function;
	const struct ir_block *block =
		from < function->blocks.n ? &function->blocks.at[from] : NULL;

	for (size_t i = 0; block && i < block->edges.n; i++)
		if (block->edges.at[i].to == to && flow->taken[from][i])
			return true;
	return false;
}

/* Marks what follows @from on common edges, up to the blocks in @avoid (may be NULL). */
static void reach(const struct block_flow *flow, size_t from, const bool *avoid, bool *seen)
{
	const struct ir_block *block = &flow->function->blocks.at[from];
	size_t choices = 0;

	if (avoid && avoid[from])
		return;
	for (size_t i = 0; i < block->edges.n; i++)
		choices += flow->taken[from][i];
	for (size_t i = 0; i < block->edges.n; i++) {
		const struct ir_edge *edge = &block->edges.at[i];

		if (!flow->taken[from][i] || seen[edge->to] ||
		    (edge->rare && choices > 1 && !flow->forced[from]))
			continue;
		seen[edge->to] = true;
		reach(flow, edge->to, avoid, seen);
	}
}

/* "while (likely(more))" ends all the same. Returns whether it found such a loop. */
static bool force_loops(struct block_flow *flow)
{
	bool found = false;

	for (size_t i = 0; i < flow->function->blocks.n; i++) {
		SCRATCH(arena);
		bool *seen = arena_array(arena, flow->function->blocks.n, sizeof(bool));

		if (!flow->common[i] || flow->forced[i])
			continue;
		reach(flow, i, NULL, seen);
		flow->forced[i] = seen[i] && !seen[IR_EXIT];
		found |= flow->forced[i];
	}
	return found;
}

void flow_rate(struct block_flow *flow)
{
	do {
		memset(flow->common, 0, flow->function->blocks.n * sizeof(bool));
		flow->common[IR_ENTRY] = true;
		reach(flow, IR_ENTRY, NULL, flow->common);
	} while (force_loops(flow));
}

bool flow_is_certain(const struct block_flow *flow, const bool *blocks)
{
	SCRATCH(arena);
	bool *seen = arena_array(arena, flow->function->blocks.n, sizeof(bool));

	reach(flow, IR_ENTRY, blocks, seen);
	return flow->common[IR_EXIT] && !seen[IR_EXIT];
}
