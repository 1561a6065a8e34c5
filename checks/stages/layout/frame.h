/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One call that is being traced: what its operands are worth, and what its loads and stores touch.
 * Private to trace.c.
 */
#ifndef PERFVET_STAGES_LAYOUT_FRAME_H
#define PERFVET_STAGES_LAYOUT_FRAME_H

#include "stages/layout/flow.h"
#include "stages/layout/value.h"

/* What one function does with one set of arguments. */
struct call_summary {
	struct trace trace;
	struct trace_value result;
};

struct tracing {
	struct arena *arena;
	struct spot_root *root;
	const struct ir_program *program;
	const struct ir_file *seeded; /* in this file any pointer of the type counts; may be NULL */
	struct map summaries; /* by function and arguments */
	/* The variables, such as a perf_output_handle, that lead to the object; and by which members. */
	struct map holders, cells;
	bool cells_grew;
};

struct trace_frame {
	struct tracing *tracing;
	const struct ir_function *function;
	struct trace_value *values; /* by slot */
	struct block_flow flow;
	struct call_summary *summary;

	size_t block;
	bool recording; /* the values have settled */
	struct map certain; /* by member: the blocks that are sure to touch it */
};

/* How often the current block runs, short of ALWAYS. */
enum frequency frame_rate(const struct trace_frame *frame);
/* ALWAYS is left to frame_settle(): the two arms of an "if" can earn it together. */
void frame_note_certain(struct trace_frame *frame, const struct touch *touch);
void frame_settle(struct trace_frame *frame);
void frame_note_call(struct trace_frame *frame, enum call_kind kind, const char *name);
struct trace_value tracing_object(const struct tracing *tracing);
/* Whether any pointer to a @tag counts as the object here. */
bool frame_is_seed(const struct trace_frame *frame, const char *tag);
/* Notes the members that the memory @operand covers behind @pointer. */
void frame_access(struct trace_frame *frame, const struct trace_value *pointer,
		  const struct ir_operand *operand, bool write);
void frame_store(struct trace_frame *frame, struct ir_operand operand,
		 const struct trace_value *value);
/* With @whole, memory may be a struct that is copied, passed or returned. */
struct trace_value frame_value(struct trace_frame *frame, const struct ir_operand *operand,
			       bool whole);
/* @bytes is NULL if the number is not known. */
struct trace_value frame_advance(struct trace_frame *frame, const struct trace_value *pointer,
				 const struct ir_operand *bytes);
/* The variable @name leads to the object. */
void frame_hold(struct trace_frame *frame, const char *name);

#endif
