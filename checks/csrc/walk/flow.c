// SPDX-License-Identifier: GPL-2.0-only
/* Statements. Each leaves in the set the states that go on to the next. */
#include "base/str.h"
#include "csrc/walk/frame.h"

#define ROUNDS 2
/* States times statements. The largest driver of Linux 6.12 needs a thirtieth of this. */
#define MAX_STEPS 400000
/* Rounds of the whole body, for backward gotos that lead to one another. */
#define MAX_PASSES 16

static void drop_temps(struct walk *walk, struct path_states *states)
{
	vec_each(state, states)
		if (!walk->frame->compounds)
			state_leave(&walk->terms, state, walk->frame->depth, false);
}

static void join(struct walk *walk, struct path_states *states, struct path_states *others)
{
	states_take(walk->terms.arena, states, others);
	states_merge(&walk->terms, states);
}

static void expression(struct walk *walk, const struct node *node, struct path_states *states)
{
	walk_effects(walk, node, states);
	drop_temps(walk, states);
}

static void begin_test(struct path_states *states)
{
	vec_each(state, states) {
		state->tested.prior = state->tested.seen;
		state->tested.guard = 0;
	}
}

/* Leaves the states for which @node holds in @states, and adds the others to @no. */
static void condition(struct walk *walk, const struct node *node, struct path_states *states,
		      struct path_states *no)
{
	struct path_states yes = { 0 };

	begin_test(states);
	walk_branch(walk, node, states, &yes, no);
	drop_temps(walk, &yes);
	drop_temps(walk, no);
	states_merge(&walk->terms, no);
	join(walk, states, &yes);
}

/* A constant that is returned depends on the tests that led to it. */
static const struct term *stamp(struct walk *walk, struct path_state *state,
				const struct node *expression)
{
	const struct term *value = state->value;
	struct tested tested = state->tested;
	struct term error = { .kind = TERM_CONST, .number = value->number, .returned = true };

	if (!term_is_error(value))
		return term_reading(&walk->terms, value, tested.guard | tested.detail);
	error.reads = tested.guard & walk->terms.inputs.shallow;
	if (walk->hooks->traces && walk->hooks->traces(walk, value->number, tested)) {
		error.node = value->node ? value->node : expression;
		error.reads = tested.guard | tested.detail;
		error.tested = tested;
		state->trail = trail_return(walk->terms.arena, state->trail, error.node);
	}
	return term_make(&walk->terms, error);
}

static const struct term *cleaned_variable(struct walk *walk, const struct node *cleanup)
{
	return walk_local(walk, node_bare(node_last(node_kid(cleanup, 0)))->local);
}

/* A variable with __free() is cleaned up when its function returns, whatever its block. */
static void clean_up(struct walk *walk, struct path_states *states)
{
	for (size_t i = walk->frame->cleanups.n; i--;) {
		const struct node *call = node_kid(walk->frame->cleanups.at[i], 0);
		const struct term *variable = cleaned_variable(walk, walk->frame->cleanups.at[i]);
		struct path_states sides[2] = { 0 };

		vec_each(state, states)
			vec_push(walk->terms.arena, &sides[!state_get(state, variable)], *state);
		walk_effects(walk, call, &sides[0]);
		states_take(walk->terms.arena, &sides[0], &sides[1]);
		*states = sides[0];
	}
}

/* The members of a struct that is returned by value outlive the frame, as those of a new object. */
static const struct term *carry_out(struct walk *walk, struct path_state *state,
				    const struct term *local)
{
	const struct term *copy =
		term_make(&walk->terms, (struct term){ TERM_FRESH, .node = local->node });
	const struct entries places = state->places;

	vec_each(entry, &places)
		if (entry->key->kind == TERM_MEMBER && entry->key->left == local)
			state_set(&walk->terms, state,
				  term_member(&walk->terms, copy, entry->key->name), entry->value);
	return copy;
}

/* Ends @states with the value of @expression, which may be NULL. */
static void leave(struct walk *walk, const struct node *node, const struct node *expression,
		  struct path_states *states)
{
	const struct term *result = walk_temp(walk, node);

	if (expression)
		walk_effects(walk, expression, states);
	vec_each(state, states) {
		state->value = expression ? walk_value(walk, state, expression) :
					    term_const(&walk->terms, 0, 0);
		if (state->value->kind == TERM_CONST && !state->value->returned)
			state->value = stamp(walk, state, expression);
		if (state->value->kind == TERM_LOCAL && state->value->frame == walk->frame->depth)
			state->value = carry_out(walk, state, state->value);
		if (walk->frame->cleanups.n)
			state_set(&walk->terms, state, result, state->value);
	}
	clean_up(walk, states);
	vec_each(state, states) {
		state->value = walk->frame->cleanups.n ? state_get(state, result) : state->value;
		state->exit = node;
		state_leave(&walk->terms, state, walk->frame->depth, true);
	}
	states_take(walk->terms.arena, &walk->frame->returned, states);
}

static void declare(struct walk *walk, const struct node *node, struct path_states *states)
{
	if (node->kind == NODE_CLEANUP) {
		const struct term *variable = cleaned_variable(walk, node);

		nodes_add(walk->terms.arena, &walk->frame->cleanups, node);
		/* clean_up() knows the paths that came by here from the variable having a value. */
		vec_each(state, states)
			if (!state_get(state, variable))
				state_set(&walk->terms, state, variable,
					  term_fresh(&walk->terms, 0));
	}
	if (node->kind != NODE_VARIABLE || !node->kids.n || node->internal)
		return;
	walk_effects(walk, node, states);
	vec_each(state, states)
		walk_initialise(walk, state, walk_local(walk, node->local ? node->local : node),
				node);
	drop_temps(walk, states);
}

void walk_ifdef(struct walk *walk, const struct ifdef *ifdef, struct path_states *states,
		struct path_states *others)
{
	for (; ifdef; ifdef = ifdef->outer) {
		struct path_states kept = { 0 };

		vec_each(state, states)
			walk_split(walk, *state, term_name(&walk->terms, ifdef->test),
				   ifdef->value ? &kept : others, ifdef->value ? others : &kept);
		*states = kept;
	}
}

static void if_else(struct walk *walk, const struct node *node, struct path_states *states)
{
	struct path_states otherwise = { 0 };

	/* An #if is no test of the program's: what follows still depends on the test before it. */
	if (node_kid(node, 0)->kind == NODE_CONFIG)
		walk_ifdef(walk, &(struct ifdef){ node_kid(node, 0)->text, .value = true }, states,
			   &otherwise);
	else
		condition(walk, node_kid(node, 0), states, &otherwise);
	walk_statement(walk, node_kid(node, 1), states);
	if (node_kid(node, 2))
		walk_statement(walk, node_kid(node, 2), &otherwise);
	join(walk, states, &otherwise);
}

/* @node is a goto, or the case that a switch goes to. */
static void jump(struct walk *walk, const struct node *node, struct path_states *states)
{
	if (states->n)
		vec_push(walk->terms.arena, &walk->frame->jumps,
			 ((struct jump){ node, .states = *states }));
	*states = (struct path_states){ 0 };
}

static void land(struct walk *walk, const struct node *node, struct path_states *states)
{
	vec_each(pending, &walk->frame->jumps)
		if (pending->from == node ||
		    (node->kind == NODE_LABEL && node_is(pending->from, NODE_GOTO, node->text)))
			states_take(walk->terms.arena, states, &pending->states);
	states_merge(&walk->terms, states);
}

static bool is_case_of(const struct node *node, const struct node *choice)
{
	const struct node *outer = node->parent;

	if (node->kind != NODE_CASE)
		return false;
	while (outer->kind != NODE_SWITCH)
		outer = outer->parent;
	return outer == choice;
}

/* Sends the states that match @label to it, and leaves the others. */
static void try_case(struct walk *walk, const struct node *value, const struct node *label,
		     struct path_states *states)
{
	struct path_states yes = { 0 }, no = { 0 }, above = { 0 };
	bool range = label->kids.n == 2;

	if (label->ifdef != value->ifdef)
		walk_ifdef(walk, label->ifdef, states, &no);
	vec_each(state, states)
		walk_test(walk, *state, label,
			  term_op(&walk->terms, range ? ">=" : "==", walk_value(walk, state, value),
				  walk_value(walk, state, node_kid(label, 0))),
			  range ? &above : &yes, &no);
	vec_each(state, &above)
		walk_test(walk, *state, label,
			  term_op(&walk->terms, "<=", walk_value(walk, state, value),
				  walk_value(walk, state, node_kid(label, 1))),
			  &yes, &no);
	drop_temps(walk, &yes);
	jump(walk, label, &yes);
	*states = no;
}

static void switch_on(struct walk *walk, const struct node *node, struct path_states *states)
{
	struct path_states *outer = walk->frame->breaks, after = { 0 };
	const struct node *body = node_kid(node, 1);
	struct nodes defaults = { 0 };

	begin_test(states);
	walk_effects(walk, node_kid(node, 0), states);
	node_walk(label, body) {
		if (!is_case_of(label, node))
			continue;
		if (str_eq(label->text, "default"))
			nodes_add(walk->terms.arena, &defaults, label);
		else
			try_case(walk, node_kid(node, 0), label, states);
	}
	drop_temps(walk, states);
	vec_each(label, &defaults) {
		struct path_states others = { 0 };

		if ((*label)->ifdef != node->ifdef)
			walk_ifdef(walk, (*label)->ifdef, states, &others);
		jump(walk, *label, states);
		*states = others;
	}
	states_take(walk->terms.arena, &after, states);
	walk->frame->breaks = &after;
	walk_statement(walk, body, states);
	walk->frame->breaks = outer;
	join(walk, states, &after);
}

static void forget(struct walk *walk, const struct node *name, struct path_states *states)
{
	const struct term *fresh = term_fresh(&walk->terms, 0);

	if (node_is(name, NODE_NAME, NULL))
		vec_each(state, states)
			state_set(&walk->terms, state, walk_place(walk, state, name),
				  term_reading(&walk->terms, fresh,
					       walk_value(walk, state, name)->reads));
}

/* Two rounds stand for any number, so whatever counts the rounds is unknown. */
static void forget_counters(struct walk *walk, const struct node *loop, struct path_states *states)
{
	node_walk(node, loop)
		if (node->kind == NODE_STEP || (node->kind == NODE_ASSIGN && node->text[1]))
			forget(walk, node_kid(node, 0), states);
}

static bool runs_once(const struct node *loop)
{
	return loop->kind == NODE_DO && node_is_null(node_last(loop));
}

/* Leaves in @states those that run the body once more. */
static void enter_round(struct walk *walk, const struct node *node, int round,
			struct path_states *states, struct path_states *after)
{
	struct path_states entering = { 0 };

	if (runs_once(node))
		return;
	if (node->kind == NODE_EACH && node->kids.n > 1 && node_kid(node, 0)->local)
		forget(walk, node_kid(node, 0), states);
	vec_each(state, states) {
		enum known_truth runs =
			walk->hooks->loop ? walk->hooks->loop(walk, state, node, round) : NOT_KNOWN;

		if (runs != KNOWN_FALSE)
			vec_push(walk->terms.arena, &entering, *state);
		if (runs == KNOWN_FALSE || (runs == NOT_KNOWN && node->kind == NODE_EACH))
			vec_push(walk->terms.arena, after, *state);
	}
	*states = entering;
	if (node->kind == NODE_FOR)
		condition(walk, node_kid(node, 1), states, after);
}

static void loop(struct walk *walk, const struct node *node, struct path_states *states)
{
	struct frame *frame = walk->frame;
	struct path_states *breaks = frame->breaks, *continues = frame->continues;
	struct path_states after = { 0 }, again = { 0 };

	if (node->kind == NODE_FOR)
		walk_statement(walk, node_kid(node, 0), states);
	if (!runs_once(node))
		forget_counters(walk, node, states);
	frame->breaks = &after;
	frame->continues = &again;
	/* With no state, the first round still serves the gotos that lead into the body. */
	for (int round = 0; round <= ROUNDS && (states->n || !round); round++) {
		enter_round(walk, node, round, states, &after);
		if (round == ROUNDS)
			break;
		walk_statement(walk, node->kind == NODE_DO ? node_kid(node, 0) : node_last(node),
			       states);
		join(walk, states, &again);
		if (node->kind == NODE_DO)
			condition(walk, node_kid(node, 1), states, &after);
		else if (node->kind == NODE_FOR)
			expression(walk, node_kid(node, 2), states);
	}
	frame->breaks = breaks;
	frame->continues = continues;
	*states = after;
	states_merge(&walk->terms, states);
}

static bool has_jumps(const struct frame *frame)
{
	vec_each(pending, &frame->jumps)
		if (pending->states.n)
			return true;
	return false;
}

/* Drops the states of each goto that has gone round often enough. */
static void end_rounds(struct frame *frame)
{
	vec_each(pending, &frame->jumps) {
		int rounds = 0;

		for (const struct jump *other = frame->jumps.at; other < pending; other++)
			rounds += other->from == pending->from && other->backward;
		pending->backward |= pending->states.n > 0;
		if (rounds >= ROUNDS)
			pending->states.n = 0;
	}
}

void walk_body(struct walk *walk, struct path_states *states)
{
	const struct node *body = node_last(walk->frame->function);

	for (int pass = 0; !pass || has_jumps(walk->frame); pass++) {
		if (pass == MAX_PASSES) {
			walk->gap = walk->gap ? walk->gap : "one of its gotos cannot be followed";
			return;
		}
		walk_statement(walk, body, states);
		leave(walk, body, NULL, states);
		end_rounds(walk->frame);
	}
}

void walk_statement(struct walk *walk, const struct node *node, struct path_states *states)
{
	struct frame *frame = walk->frame;

	if (!node)
		return;
	walk->steps += states->n;
	if (walk->steps > MAX_STEPS) {
		walk->gap = "it has too many paths to follow: split it into simpler functions";
		states->n = 0;
		return;
	}
	switch (node->kind) {
	case NODE_BLOCK:
		vec_each(kid, &node->kids)
			walk_statement(walk, *kid, states);
		break;
	case NODE_DECLARATION:
		vec_each(kid, &node->kids)
			declare(walk, *kid, states);
		break;
	case NODE_IF:
		if_else(walk, node, states);
		break;
	case NODE_SWITCH:
		switch_on(walk, node, states);
		break;
	case NODE_EACH:
	case NODE_FOR:
	case NODE_DO:
		loop(walk, node, states);
		break;
	case NODE_CASE:
	case NODE_LABEL:
		land(walk, node, states);
		break;
	case NODE_GOTO:
		jump(walk, node, states);
		break;
	case NODE_BREAK:
	case NODE_CONTINUE:
		if (node->kind == NODE_BREAK ? frame->breaks : frame->continues)
			states_take(walk->terms.arena,
				    node->kind == NODE_BREAK ? frame->breaks : frame->continues,
				    states);
		break;
	case NODE_RETURN:
		leave(walk, node, node_kid(node, 0), states);
		break;
	default:
		expression(walk, node, states);
	}
}
