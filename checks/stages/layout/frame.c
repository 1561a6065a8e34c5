// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/frame.h"

#include <sys/param.h>

/* gcc gives a branch that it knows nothing of 0.5. */
#define MOST_CALLS 0.55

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

enum frequency frame_rate(const struct trace_frame *frame)
{
	if (!frame->flow.common[frame->block])
		return RARELY;
	return frame->function->blocks.at[frame->block].chance > MOST_CALLS ? USUALLY : SOMETIMES;
}

void frame_note_certain(struct trace_frame *frame, const struct touch *touch)
{
	struct arena *arena = frame->tracing->arena;
	bool *blocks = map_get(&frame->certain, touch->name);
	size_t count = frame->function->blocks.n;

	blocks = blocks ? blocks : arena_array(arena, 2 * count, sizeof(bool));
	blocks[frame->block] |= touch->when == ALWAYS;
	blocks[count + frame->block] |= touch->written == ALWAYS;
	map_put(arena, &frame->certain, touch->name, blocks);
}

void frame_settle(struct trace_frame *frame)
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

void frame_note_call(struct trace_frame *frame, enum call_kind kind, const char *name)
{
	if (frame->recording)
		add_call(frame->tracing->arena, &frame->summary->trace,
			 &(struct open_call){ kind, name, frame->function->name, ALWAYS },
			 frame_rate(frame));
}

struct trace_value tracing_object(const struct tracing *tracing)
{
	struct trace_value value = { .kind = VALUE_OBJECT };

	vec_push(tracing->arena, &value.targets, spot_of_root(tracing->root));
	return value;
}

bool frame_is_seed(const struct trace_frame *frame, const char *tag)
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
	if (!frame_is_seed(frame, ir_type_tag(frame->tracing->arena, operand->type)))
		return frame->values[operand->slot];
	operand->number = 0;
	return tracing_object(frame->tracing);
}

static struct spots places_of(const struct trace_frame *frame, const struct spot *target,
			      const struct ir_operand *operand)
{
	return spot_follow(
		frame->tracing->root, target,
		operand->name ? frame->function->slots.at[operand->slot].points_to : NULL, operand);
}

void frame_access(struct trace_frame *frame, const struct trace_value *pointer,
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
				  frame_rate(frame));
			frame_note_certain(frame, &touch);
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

	frame_access(frame, &base, &operand, false);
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

void frame_store(struct trace_frame *frame, struct ir_operand operand,
		 const struct trace_value *value)
{
	struct trace_value base = base_of(frame, &operand);
	bool local = operand.direct ? frame->function->slots.at[operand.slot].local :
				      base.kind == VALUE_LOCAL || base.carries;

	frame_access(frame, &base, &operand, true);
	if (!local && exposes_object(value))
		frame_note_call(frame, CALL_STORED,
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

struct trace_value frame_value(struct trace_frame *frame, const struct ir_operand *operand,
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

struct trace_value frame_advance(struct trace_frame *frame, const struct trace_value *pointer,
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
			frame_note_call(frame, CALL_OFFSET, "a variable offset");
	}
	if (pointer->kind != VALUE_UNSET && (pointer->kind != VALUE_OBJECT || !value.targets.n))
		value.kind = VALUE_OTHER;
	return value;
}

void frame_hold(struct trace_frame *frame, const char *name)
{
	add_holder(frame->tracing, variable_key(frame, name));
}
