// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/trace.h"

#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "ir/builtin.h"
#include "stages/layout/flow.h"
#include "stages/layout/value.h"

/* gcc gives a branch that it knows nothing of 0.5. */
#define MOST_CALLS 0.55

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

static const struct call_summary *summarize(struct tracing *tracing,
					    const struct ir_function *function,
					    const struct trace_value *args, size_t count);

static void add_touch(struct arena *arena, struct trace *trace, const struct touch *more,
		      enum frequency when)
{
	struct touch *touch = map_get(&trace->touches, more->name);

	if (!touch) {
		touch = arena_make(arena, struct touch);
		*touch = (struct touch){ more->name, .bytes = more->bytes };
		map_put(arena, &trace->touches, more->name, touch);
	}
	if (MIN(more->when, when) > touch->when)
		touch->by = more->by;
	touch->when = MAX(touch->when, MIN(more->when, when));
	touch->written = MAX(touch->written, MIN(more->written, when));
}

static void add_call(struct arena *arena, struct trace *trace, const struct open_call *more,
		     enum frequency when)
{
	const char *key = arena_printf(arena, "%s %s %d", more->name, more->in, more->kind);
	struct open_call *call = map_get(&trace->calls, key);

	if (!call) {
		call = arena_make(arena, struct open_call);
		*call = (struct open_call){ more->kind, more->name, .in = more->in };
		map_put(arena, &trace->calls, key, call);
	}
	call->when = MAX(call->when, MIN(more->when, when));
}

void trace_merge(struct arena *arena, struct trace *trace, const struct trace *more,
		 enum frequency when)
{
	vec_each(entry, &more->touches.entries)
		add_touch(arena, trace, entry->value, when);
	vec_each(entry, &more->calls.entries)
		add_call(arena, trace, entry->value, when);
	vec_each(entry, &more->files.entries)
		map_put(arena, &trace->files, entry->key, NULL);
	trace->any_object |= more->any_object;
	trace->unreadable = trace->unreadable ? trace->unreadable : more->unreadable;
}

static enum frequency block_rate(const struct trace_frame *frame)
{
	if (!frame->flow.common[frame->block])
		return RARELY;
	return frame->function->blocks.at[frame->block].chance > MOST_CALLS ? USUALLY : SOMETIMES;
}

/* ALWAYS is left to settle_certain(): the two arms of an "if" can earn it together. */
static void note_certain(struct trace_frame *frame, const struct touch *touch)
{
	struct arena *arena = frame->tracing->arena;
	bool *blocks = map_get(&frame->certain, touch->name);
	size_t count = frame->function->blocks.n;

	blocks = blocks ? blocks : arena_array(arena, 2 * count, sizeof(bool));
	blocks[frame->block] |= touch->when == ALWAYS;
	blocks[count + frame->block] |= touch->written == ALWAYS;
	map_put(arena, &frame->certain, touch->name, blocks);
}

static void settle_certain(struct trace_frame *frame)
{
	vec_each(entry, &frame->certain.entries) {
		struct touch *touch = map_get(&frame->summary->trace.touches, entry->key);
		const bool *blocks = entry->value;

		if (flow_is_certain(&frame->flow, blocks))
			touch->when = ALWAYS;
		if (flow_is_certain(&frame->flow, blocks + frame->function->blocks.n))
			touch->written = ALWAYS;
	}
}

static void note_call(struct trace_frame *frame, enum call_kind kind, const char *name)
{
	if (frame->recording)
		add_call(frame->tracing->arena, &frame->summary->trace,
			 &(struct open_call){ kind, name, frame->function->name, ALWAYS },
			 block_rate(frame));
}

static struct trace_value whole_object(const struct tracing *tracing)
{
	struct trace_value value = { .kind = VALUE_OBJECT };

	vec_push(tracing->arena, &value.targets, spot_of_root(tracing->root));
	return value;
}

static bool is_seed(const struct trace_frame *frame, const char *tag)
{
	return frame->function->file == frame->tracing->seeded && tag &&
	       str_eq(tag, frame->tracing->root->type->name);
}

static const char *variable_key(const struct trace_frame *frame, const char *name)
{
	return arena_printf(frame->tracing->arena, "%s:%s", frame->function->name, name);
}

static void add_holder(struct tracing *tracing, const char *key)
{
	tracing->cells_grew |= !map_has(&tracing->holders, key);
	map_put(tracing->arena, &tracing->holders, key, NULL);
}

/* The pointer behind the memory or the address @operand. */
static struct trace_value base_of(const struct trace_frame *frame, struct ir_operand *operand)
{
	if (operand->direct) {
		const char *name = variable_key(frame, operand->name);

		return (struct trace_value){ VALUE_LOCAL, .name = name,
					     .carries = map_has(&frame->tracing->holders, name) };
	}
	if (!is_seed(frame, ir_type_tag(frame->tracing->arena, operand->type)))
		return frame->values[operand->slot];
	operand->number = 0;
	return whole_object(frame->tracing);
}

static struct spots places_of(const struct trace_frame *frame, const struct spot *target,
			      const struct ir_operand *operand)
{
	return spot_follow(
		frame->tracing->root, target,
		operand->name ? frame->function->slots.at[operand->slot].points_to : NULL, operand);
}

static void note_access(struct trace_frame *frame, const struct trace_value *pointer,
			const struct ir_operand *operand, bool write)
{
	for (size_t i = 0; frame->recording && i < pointer->targets.n; i++) {
		struct spots places = places_of(frame, &pointer->targets.at[i], operand);
		struct spots members = spot_members(frame->tracing->root, &places, operand);
		bool sure = pointer->kind == VALUE_OBJECT && pointer->targets.n == 1;
		enum frequency when = sure ? ALWAYS : USUALLY;

		vec_each(member, &members) {
			struct touch touch = { member->name, member->bytes, when,
					       write ? when : NEVER, frame->function->name };

			add_touch(frame->tracing->arena, &frame->summary->trace, &touch,
				  block_rate(frame));
			note_certain(frame, &touch);
		}
	}
}

static const char *last_member(const struct ir_operand *operand)
{
	for (size_t i = operand->steps.n; i--;)
		if (operand->steps.at[i].member)
			return operand->steps.at[i].member;
	return "";
}

/* With @whole, it may be a struct that is copied, passed or returned. */
static struct trace_value load(struct trace_frame *frame, struct ir_operand operand, bool whole)
{
	struct trace_value base = base_of(frame, &operand);
	struct trace_value value = { VALUE_OTHER, .name = operand.steps.n ? last_member(&operand) :
									    operand.name };
	const struct trace_value *cell =
		base.carries ? map_get(&frame->tracing->cells, last_member(&operand)) : NULL;

	note_access(frame, &base, &operand, false);
	if (whole)
		value.carries = base.carries;
	else if (cell)
		value = (struct trace_value){ VALUE_OTHER, 0, value.name, cell->targets,
					      cell->carries };
	return value;
}

static void fill_cell(struct tracing *tracing, const char *member, const struct trace_value *value)
{
	struct trace_value *cell = map_get(&tracing->cells, member);

	cell = cell ? cell : arena_make(tracing->arena, struct trace_value);
	tracing->cells_grew |= value_join(tracing->arena, cell, value);
	map_put(tracing->arena, &tracing->cells, member, cell);
}

/* Whether it points to more than a list head or the like, which is there to be linked to. */
static bool exposes_object(const struct trace_value *value)
{
	vec_each(target, &value->targets)
		if (!spot_is_opaque(target))
			return true;
	return false;
}

static void store(struct trace_frame *frame, struct ir_operand operand,
		  const struct trace_value *value)
{
	struct trace_value base = base_of(frame, &operand);
	bool local = operand.direct ? frame->function->slots.at[operand.slot].local :
				      base.kind == VALUE_LOCAL || base.carries;

	note_access(frame, &base, &operand, true);
	if (!local && exposes_object(value))
		note_call(frame, CALL_STORED,
			  operand.steps.n ? last_member(&operand) : operand.name);
	if (!local || (!value->targets.n && !value->carries))
		return;
	/* A pointer to the member reaches it without its name. */
	fill_cell(frame->tracing, last_member(&operand), value);
	fill_cell(frame->tracing, "", value);
	if (base.kind == VALUE_LOCAL)
		add_holder(frame->tracing, base.name);
}

static struct trace_value address_of(const struct trace_frame *frame, struct ir_operand operand)
{
	struct trace_value base = base_of(frame, &operand), value = base;

	value.targets = (struct spots){ 0 };
	vec_each(target, &base.targets) {
		struct spots places = places_of(frame, target, &operand);

		if (places.n)
			vec_push(frame->tracing->arena, &value.targets, places.at[0]);
	}
	if (base.kind == VALUE_OBJECT ? !value.targets.n :
					base.kind != VALUE_LOCAL && base.kind != VALUE_UNSET)
		return (struct trace_value){ VALUE_OTHER, .targets = value.targets,
					     .carries = base.carries };
	return value;
}

static struct trace_value value_of(struct trace_frame *frame, const struct ir_operand *operand,
				   bool whole)
{
	switch (operand->kind) {
	case IR_NUMBER:
		return value_of_number(operand->number);
	case IR_NAME:
		return frame->values[operand->slot];
	case IR_ADDRESS:
		return address_of(frame, *operand);
	case IR_MEMORY:
		/* gcc prints a function as a bare name, like a variable. */
		if (operand->direct && !operand->steps.n &&
		    ir_callee(frame->tracing->program, frame->function, operand->name))
			return (struct trace_value){ VALUE_FUNCTION, .name = operand->name };
		return load(frame, *operand, whole);
	default:
		return (struct trace_value){ .kind = VALUE_OTHER };
	}
}

/* @bytes is NULL if the number is not known. */
static struct trace_value advance(struct trace_frame *frame, const struct trace_value *pointer,
				  const struct ir_operand *bytes)
{
	struct trace_value value = { pointer->kind, .carries = pointer->carries };
	bool known = bytes && bytes->kind == IR_NUMBER;
	struct spot to;

	vec_each(from, &pointer->targets) {
		if (known ? spot_advance(frame->tracing->root, from, bytes->number, &to) :
			    spot_spread(from, &to))
			vec_push(frame->tracing->arena, &value.targets, to);
		else if (!known)
			note_call(frame, CALL_OFFSET, "a variable offset");
	}
	if (pointer->kind != VALUE_UNSET && (pointer->kind != VALUE_OBJECT || !value.targets.n))
		value.kind = VALUE_OTHER;
	return value;
}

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
			pointer = advance(frame, &args[i], NULL);
		note_access(frame, &pointer, &memory, builtin->access[i] == 'w');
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
		note_access(frame, &args[i], &(struct ir_operand){ .kind = IR_MEMORY }, true);
	note_call(frame, opaque ? CALL_OPAQUE : CALL_UNKNOWN, name);
}

static struct trace_value enter(struct trace_frame *frame, const struct ir_function *callee,
				const struct trace_value *args, size_t count)
{
	const struct call_summary *summary = summarize(frame->tracing, callee, args, count);
	struct trace_value result = summary->result;

	if (frame->recording) {
		trace_merge(frame->tracing->arena, &frame->summary->trace, &summary->trace,
			    block_rate(frame));
		vec_each(entry, &summary->trace.touches.entries)
			note_certain(frame, entry->value);
	}
	if (callee->weak)
		note_call(frame, CALL_WEAK, callee->name);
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
		note_call(frame, CALL_INDIRECT,
			  target.name ? target.name :
					frame->function->slots.at[insn->callee.slot].name);
	return (struct trace_value){ .kind = VALUE_OTHER };
}

static bool assign(struct trace_frame *frame, const struct ir_operand *to, struct trace_value value)
{
	if (to->kind == IR_MEMORY)
		store(frame, *to, &value);
	if (to->kind != IR_NAME)
		return false;
	if (is_seed(frame, frame->function->slots.at[to->slot].points_to))
		value = whole_object(frame->tracing);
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
			value = value_of(frame, arg, false);
		given |= value.targets.n > 0;
		given_member |= exposes_object(&value) && *value.targets.at[0].name;
	}
	/* Beside a memory operand, as in cmpxchg(), the object is only the value that is stored. */
	if (given_member || (given && !names_memory))
		note_call(frame, CALL_ASM, "asm");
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
			args[i] = value_of(frame, &insn->args.at[i],
					   insn->op != IR_COPY || insn->to.kind != IR_NAME);
	if (insn->op == IR_COPY) {
		value = args[0];
	} else if (insn->op == IR_ADD) {
		value = advance(frame, &args[0], &insn->args.at[1]);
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
			add_holder(tracing, variable_key(&frame, function->slots.at[i].name));
	while (run_blocks(&frame))
		;
	flow_rate(&frame.flow);
	frame.recording = true;
	run_blocks(&frame);
	settle_certain(&frame);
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
			args[i] = whole_object(tracing);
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
