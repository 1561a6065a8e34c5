// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/trace.h"

#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "ir/builtin.h"
#include "stages/layout/frame.h"

static const struct call_summary *summarize(struct tracing *tracing,
					    const struct ir_function *function,
					    const struct trace_value *args, size_t count);

static struct trace_value call_builtin(struct trace_frame *frame, const struct ir_builtin *builtin,
				       const struct ir_insn *insn, const struct trace_value *args)
{
	size_t count = MIN(strlen(builtin->access), insn->args.n);
	struct ir_operand memory = { .kind = IR_MEMORY };

	for (size_t i = 0; i < count; i++)
		if (builtin->access[i] == 'n' && insn->args.at[i].kind == IR_NUMBER)
			memory.bits = (uint64_t)MIN(insn->args.at[i].number, INT32_MAX) * 8;
	for (size_t i = 0; i < count; i++) {
		struct trace_value pointer = args[i];

		if (!strchr("rw", builtin->access[i]))
			continue;
		if (!memory.bits && *builtin->name != '_')
			pointer = frame_advance(frame, &args[i], NULL);
		frame_access(frame, &pointer, &memory, builtin->access[i] == 'w');
	}
	return builtin->copies && insn->args.n ? args[0] :
						 (struct trace_value){ .kind = VALUE_OTHER };
}

/* Locks, lists and timers are written by what they are passed to, and their files are large. */
static void call_unknown(struct trace_frame *frame, const char *name,
			 const struct trace_value *args, size_t count)
{
	bool opaque = true;

	for (size_t i = 0; i < count; i++) {
		opaque &= args[i].targets.n || !args[i].carries;
		vec_each(target, &args[i].targets)
			opaque &= spot_is_opaque(target);
	}
	for (size_t i = 0; opaque && i < count; i++)
		frame_access(frame, &args[i], &(struct ir_operand){ .kind = IR_MEMORY }, true);
	frame_note_call(frame, opaque ? CALL_OPAQUE : CALL_UNKNOWN, name);
}

static struct trace_value enter(struct trace_frame *frame, const struct ir_function *callee,
				const struct trace_value *args, size_t count)
{
	const struct call_summary *summary = summarize(frame->tracing, callee, args, count);
	struct trace_value result = summary->result;

	if (frame->recording) {
		trace_merge(frame->tracing->arena, &frame->summary->trace, &summary->trace,
			    frame_rate(frame));
		vec_each(entry, &summary->trace.touches.entries)
			frame_note_certain(frame, entry->value);
	}
	if (callee->weak)
		frame_note_call(frame, CALL_WEAK, callee->name);
	if (result.kind == VALUE_UNSET)
		result.kind = VALUE_OTHER;
	return result;
}

static struct trace_value call(struct trace_frame *frame, const struct ir_insn *insn,
			       const struct trace_value *args)
{
	struct tracing *tracing = frame->tracing;
	struct trace_value target = { VALUE_FUNCTION, .name = insn->callee.name };
	const struct ir_function *callee = NULL;
	bool given = false;

	if (insn->callee.kind == IR_NAME)
		target = frame->values[insn->callee.slot];
	if (target.kind == VALUE_FUNCTION && ir_builtin_named(target.name))
		return call_builtin(frame, ir_builtin_named(target.name), insn, args);
	for (size_t i = 0; i < insn->args.n; i++)
		given |= args[i].targets.n || args[i].carries;
	if (target.kind == VALUE_FUNCTION && (given || tracing->seeded))
		callee = ir_callee(tracing->program, frame->function, target.name);
	if (callee && (given || callee->file == tracing->seeded))
		return enter(frame, callee, args, insn->args.n);
	if (given && target.kind == VALUE_FUNCTION)
		call_unknown(frame, target.name, args, insn->args.n);
	else if (given)
		frame_note_call(frame, CALL_INDIRECT,
				target.name ? target.name :
					      frame->function->slots.at[insn->callee.slot].name);
	return (struct trace_value){ .kind = VALUE_OTHER };
}

static bool assign(struct trace_frame *frame, const struct ir_operand *to, struct trace_value value)
{
	if (to->kind == IR_MEMORY)
		frame_store(frame, *to, &value);
	if (to->kind != IR_NAME)
		return false;
	if (frame_is_seed(frame, frame->function->slots.at[to->slot].points_to))
		value = tracing_object(frame->tracing);
	return value_join(frame->tracing->arena, &frame->values[to->slot], &value);
}

static bool run_asm(struct trace_frame *frame, const struct ir_insn *insn)
{
	bool grew = false, given = false, given_member = false, names_memory = false;

	for (size_t i = 0; i < insn->args.n; i++) {
		const struct ir_operand *arg = &insn->args.at[i];
		struct trace_value value = { .kind = VALUE_OTHER };

		names_memory |= arg->kind == IR_MEMORY;
		if (i < insn->outputs || (insn->writes_input && arg->kind == IR_MEMORY))
			grew |= assign(frame, arg, value);
		else
			value = frame_value(frame, arg, false);
		given |= value.targets.n > 0;
		vec_each(target, &value.targets)
			given_member |= *target->name && !spot_is_opaque(target);
	}
	/* Beside a memory operand, as in cmpxchg(), the object is only the value that is stored. */
	if (given_member || (given && !names_memory))
		frame_note_call(frame, CALL_ASM, "asm");
	return grew;
}

/* Returns whether a value grew. */
static bool run_insn(struct trace_frame *frame, const struct ir_insn *insn)
{
	SCRATCH(scratch);
	struct trace_value *args = arena_array(scratch, insn->args.n + 2, sizeof(*args));
	struct trace_value value = { .kind = VALUE_OTHER };
	struct arena *arena = frame->tracing->arena;

	if (insn->op == IR_ASM)
		return run_asm(frame, insn);
	for (size_t i = 0; i < insn->args.n; i++)
		if (insn->op != IR_PHI ||
		    flow_is_taken(&frame->flow, insn->from.at[i], frame->block))
			args[i] = frame_value(frame, &insn->args.at[i],
					      insn->op != IR_COPY || insn->to.kind != IR_NAME);
	if (insn->op == IR_COPY) {
		value = args[0];
	} else if (insn->op == IR_ADD) {
		value = frame_advance(frame, &args[0], &insn->args.at[1]);
	} else if (insn->op == IR_AND || insn->op == IR_OR || insn->op == IR_EQ ||
		   insn->op == IR_NE) {
		value = value_combine(insn->op, &args[0], &args[1]);
	} else if (insn->op == IR_CALL) {
		value = call(frame, insn, args);
	} else if (insn->op == IR_RETURN && frame->recording) {
		value_join(arena, &frame->summary->result, &args[0]);
	} else if (insn->op == IR_PHI) {
		value.kind = VALUE_UNSET;
		for (size_t i = 0; i < insn->args.n; i++)
			value_join(arena, &value, &args[i]);
	}
	return assign(frame, &insn->to, value);
}

static bool run_blocks(struct trace_frame *frame)
{
	bool grew = false;

	for (frame->block = 0; frame->block < frame->function->blocks.n; frame->block++) {
		const struct ir_block *block = &frame->function->blocks.at[frame->block];

		if (!frame->flow.live[frame->block])
			continue;
		vec_each(insn, &block->insns)
			grew |= run_insn(frame, insn);
		vec_each(edge, &block->edges) {
			const struct trace_value *test = &frame->values[block->test];

			if ((!edge->if_true && !edge->if_false) || test->kind != VALUE_NUMBER ||
			    (test->number ? edge->if_true : edge->if_false))
				grew |= flow_take(&frame->flow, frame->block,
						  (size_t)(edge - block->edges.at));
		}
	}
	return grew;
}

static const struct call_summary *summarize(struct tracing *tracing,
					    const struct ir_function *function,
					    const struct trace_value *args, size_t count)
{
	struct arena *arena = tracing->arena;
	struct trace_frame frame = { tracing, .function = function };
	struct buf key = { .arena = arena };

	buf_printf(&key, "%p", (const void *)function);
	for (size_t i = 0; i < count; i++)
		value_print(&key, &args[i]);
	if (map_has(&tracing->summaries, buf_str(&key)))
		return map_get(&tracing->summaries, buf_str(&key));
	/* A recursive call finds this one, which adds nothing. */
	map_put(arena, &tracing->summaries, buf_str(&key), arena_make(arena, struct call_summary));
	frame.summary = arena_make(arena, struct call_summary);
	frame.values = arena_array(arena, function->slots.n + 1, sizeof(*frame.values));
	frame.flow = flow_new(arena, function);
	for (size_t i = 0; i < function->slots.n; i++)
		if (i < function->parameters || !function->slots.at[i].assigned)
			assign(&frame, &(struct ir_operand){ IR_NAME, .slot = i },
			       i < MIN(count, function->parameters) && args[i].kind != VALUE_UNSET ?
				       args[i] :
				       (struct trace_value){ .kind = VALUE_OTHER });
	for (size_t i = 0; i < MIN(count, function->parameters); i++)
		if (args[i].carries)
			frame_hold(&frame, function->slots.at[i].name);
	while (run_blocks(&frame))
		;
	flow_rate(&frame.flow);
	frame.recording = true;
	run_blocks(&frame);
	frame_settle(&frame);
	map_put(arena, &frame.summary->trace.files, ir_file_path(function->file), NULL);
	if (function->unreadable)
		frame.summary->trace.unreadable =
			arena_printf(arena, "gcc's dump of %s() has what perfvet cannot read: %s",
				     function->name, function->unreadable);
	map_put(arena, &tracing->summaries, buf_str(&key), frame.summary);
	return frame.summary;
}

/* The first parameter of the object's type; else the first of a struct that it starts with. */
static bool give_object(const struct tracing *tracing, const struct ir_function *function,
			struct trace_value *args)
{
	for (int exact = 1; exact >= 0; exact--) {
		for (size_t i = 0; i < function->parameters; i++) {
			const char *tag = function->slots.at[i].points_to;
			struct spot base;

			if (!tag || (exact && !str_eq(tag, tracing->root->type->name)) ||
			    !spot_of_base(tracing->root, tag, &base))
				continue;
			args[i] = tracing_object(tracing);
			args[i].targets.at[0] = base;
			return true;
		}
	}
	return false;
}

struct trace trace_function(struct spot_root *root, const struct ir_program *program,
			    const struct ir_function *function)
{
	struct tracing tracing = { root->arena, root, .program = program };
	struct trace_value *args =
		arena_array(root->arena, function->parameters + 1, sizeof(*args));
	struct trace trace;

	if (!give_object(&tracing, function, args))
		tracing.seeded = function->file;
	do {
		tracing.cells_grew = false;
		tracing.summaries = (struct map){ 0 };
		trace = summarize(&tracing, function, args, function->parameters)->trace;
	} while (tracing.cells_grew);
	trace.any_object = tracing.seeded != NULL;
	return trace;
}
