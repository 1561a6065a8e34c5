// SPDX-License-Identifier: GPL-2.0-only
/* Statements. Each leaves in the set the states that go on to the next. */
#include "base/str.h"
#include "csrc/walk/frame.h"

#define ROUNDS 2
/* States times statements. The largest driver of Linux 6.12 needs a thirtieth of this. */
#define MAX_STEPS 400000
#define RUNS_ONCE "scoped_guard scoped_cond_guard"

static void drop_temps(struct walk *walk, struct states *states)
{
	vec_each(state, states)
		state_leave(&walk->terms, state, walk->frame->depth, false);
}

static void join(struct walk *walk, struct states *states, struct states *others)
{
	states_take(walk->terms.arena, states, others);
	states_merge(&walk->terms, states);
}

static void expression(struct walk *walk, const struct node *node, struct states *states)
{
	walk_effects(walk, node, states);
	drop_temps(walk, states);
}

static void begin_test(struct states *states)
{
	vec_each(state, states) {
		state->tested.prior = state->tested.seen;
		state->tested.guard = 0;
	}
}

/* Leaves the states for which @node holds in @states, and adds the others to @no. */
static void condition(struct walk *walk, const struct node *node, struct states *states,
		      struct states *no)
{
	struct states yes = { 0 };

	begin_test(states);
	walk_branch(walk, node, states, &yes, no);
	drop_temps(walk, &yes);
	drop_temps(walk, no);
	states_merge(&walk->terms, no);
	join(walk, states, &yes);
}

/* A constant that is returned depends on the tests that led to it. */
static const struct term *stamp(struct walk *walk, const struct term *value, struct tested tested)
{
	struct term error = { .kind = TERM_CONST, .number = value->number, .returned = true };

	if (!term_is_error(value))
		return term_reading(&walk->terms, value, tested.guard);
	error.reads = tested.guard & READS_HERE;
	if (walk->errors == ERRORS_ALL ||
	    (walk->errors == ERRORS_EARLY &&
	     (value->number == -WALK_ENOENT || !(tested.prior & READS_CONFIG)))) {
		error.node = value->node;
		error.reads = tested.guard;
		error.tested = tested;
	}
	return term_make(&walk->terms, error);
}

void walk_return(struct walk *walk, const struct node *node, const struct node *expression,
		 struct states *states)
{
	if (expression)
		walk_effects(walk, expression, states);
	vec_each(state, states) {
		state->value = expression ? walk_value(walk, state, expression) :
					    term_const(&walk->terms, 0, 0);
		if (state->value->kind == TERM_CONST && !state->value->returned)
			state->value = stamp(walk, state->value, state->tested);
		state->exit = node;
		state_leave(&walk->terms, state, walk->frame->depth, true);
	}
	states_take(walk->terms.arena, &walk->frame->returned, states);
}

static void declare(struct walk *walk, const struct node *variable, struct states *states)
{
	if (variable->kind != NODE_VARIABLE || !variable->kids.n || variable->internal)
		return;
	walk_effects(walk, variable, states);
	if (!variable->braces)
		vec_each(state, states)
			state_set(&walk->terms, state, walk_local(walk, variable),
				  walk_value(walk, state, node_kid(variable, 0)));
	drop_temps(walk, states);
}

static void if_else(struct walk *walk, const struct node *node, struct states *states)
{
	struct states otherwise = { 0 };

	condition(walk, node_kid(node, 0), states, &otherwise);
	walk_statement(walk, node_kid(node, 1), states);
	if (node_kid(node, 2))
		walk_statement(walk, node_kid(node, 2), &otherwise);
	join(walk, states, &otherwise);
}

static void jump(struct walk *walk, const char *label, const struct node *to, struct states *states)
{
	if (states->n)
		vec_push(walk->terms.arena, &walk->frame->jumps,
			 ((struct jump){ label, to, *states }));
	*states = (struct states){ 0 };
}

static void land(struct walk *walk, const struct node *node, struct states *states)
{
	vec_each(pending, &walk->frame->jumps)
		if (pending->to == node ||
		    (node->kind == NODE_LABEL && str_eq(pending->label, node->text)))
			states_take(walk->terms.arena, states, &pending->states);
	states_merge(&walk->terms, states);
	if (node->kids.n && node_last(node)->statement)
		walk_statement(walk, node_last(node), states);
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
		     struct states *states)
{
	struct states yes = { 0 }, no = { 0 }, above = { 0 };
	bool range = label->kids.n == 3;

	vec_each(state, states)
		walk_split(walk, *state,
			   term_op(&walk->terms,
				   range ? ">=" : "==", walk_value(walk, state, value),
				   walk_value(walk, state, node_kid(label, 0))),
			   range ? &above : &yes, &no);
	vec_each(state, &above)
		walk_split(walk, *state,
			   term_op(&walk->terms, "<=", walk_value(walk, state, value),
				   walk_value(walk, state, node_kid(label, 1))),
			   &yes, &no);
	drop_temps(walk, &yes);
	jump(walk, NULL, label, &yes);
	*states = no;
}

static void switch_on(struct walk *walk, const struct node *node, struct states *states)
{
	struct states *outer = walk->frame->breaks, after = { 0 };
	const struct node *body = node_kid(node, 1), *fallback = NULL;

	begin_test(states);
	walk_effects(walk, node_kid(node, 0), states);
	node_walk(label, body) {
		if (!is_case_of(label, node))
			continue;
		if (str_eq(label->text, "default"))
			fallback = label;
		else
			try_case(walk, node_kid(node, 0), label, states);
	}
	drop_temps(walk, states);
	if (fallback)
		jump(walk, NULL, fallback, states);
	states_take(walk->terms.arena, &after, states);
	walk->frame->breaks = &after;
	walk_statement(walk, body, states);
	walk->frame->breaks = outer;
	join(walk, states, &after);
}

static void forget(struct walk *walk, const struct node *name, struct states *states)
{
	const struct term *fresh = term_fresh(&walk->terms, 0);

	if (node_is(name, NODE_NAME, NULL))
		vec_each(state, states)
			state_set(&walk->terms, state, walk_place(walk, state, name),
				  term_reading(&walk->terms, fresh,
					       walk_value(walk, state, name)->reads));
}

/* Two rounds stand for any number, so whatever counts the rounds is unknown. */
static void forget_counters(struct walk *walk, const struct node *loop, struct states *states)
{
	node_walk(node, loop)
		if (node->kind == NODE_STEP || (node->kind == NODE_ASSIGN && node->text[1]))
			forget(walk, node_kid(node, 0), states);
}

/* Leaves in @states those that run the body once more. */
static void enter_round(struct walk *walk, const struct node *node, int round,
			struct states *states, struct states *after)
{
	struct states entering = { 0 };

	if (node->kind == NODE_EACH && node->kids.n > 1 && node_kid(node, 0)->local)
		forget(walk, node_kid(node, 0), states);
	vec_each(state, states) {
		enum truth runs = walk->hooks->loop ? walk->hooks->loop(walk, state, node, round) :
						      TRUTH_OPEN;

		if (runs != TRUTH_NO)
			vec_push(walk->terms.arena, &entering, *state);
		if (runs == TRUTH_NO || (runs == TRUTH_OPEN && node->kind == NODE_EACH))
			vec_push(walk->terms.arena, after, *state);
	}
	*states = entering;
	if (node->kind == NODE_FOR)
		condition(walk, node_kid(node, 1), states, after);
}

static void loop(struct walk *walk, const struct node *node, struct states *states)
{
	struct frame *frame = walk->frame;
	struct states *breaks = frame->breaks, *continues = frame->continues;
	struct states after = { 0 }, again = { 0 };

	if (node->kind == NODE_FOR)
		expression(walk, node_kid(node, 0), states);
	forget_counters(walk, node, states);
	frame->breaks = &after;
	frame->continues = &again;
	for (int round = 0; round <= ROUNDS && states->n; round++) {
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

void walk_statement(struct walk *walk, const struct node *node, struct states *states)
{
	struct frame *frame = walk->frame;

	if (!node)
		return;
	walk->steps += states->n;
	if (walk->steps > MAX_STEPS) {
		walk->exhausted = true;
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
		if (name_in(node->text, RUNS_ONCE))
			walk_statement(walk, node_last(node), states);
		else
			loop(walk, node, states);
		break;
	case NODE_CASE:
	case NODE_LABEL:
		land(walk, node, states);
		break;
	case NODE_GOTO:
		jump(walk, node->text, NULL, states);
		break;
	case NODE_BREAK:
	case NODE_CONTINUE:
		if (node->kind == NODE_BREAK ? frame->breaks : frame->continues)
			states_take(walk->terms.arena,
				    node->kind == NODE_BREAK ? frame->breaks : frame->continues,
				    states);
		break;
	case NODE_RETURN:
		walk_return(walk, node, node_kid(node, 0), states);
		break;
	default:
		expression(walk, node, states);
	}
}
