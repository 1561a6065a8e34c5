// SPDX-License-Identifier: GPL-2.0-only
/* Assignments, and the expressions that split a path. */
#include <string.h>

#include "base/str.h"
#include "csrc/walk/frame.h"

void walk_store(struct walk *walk, struct path_state *state, const struct node *target,
		const struct term *value)
{
	const struct term *place = walk_place(walk, state, target);

	if (walk->hooks->store)
		walk->hooks->store(walk, state, place, target);
	if (place->kind == TERM_CONST || place->kind == TERM_FRESH)
		return;
	state_clear_members(&walk->terms, state, place);
	state_set(&walk->terms, state, place, value);
}

void walk_initialise(struct walk *walk, struct path_state *state, const struct term *place,
		     const struct node *holder)
{
	const struct node *value = holder->braces ? holder : node_kid(holder, 0);

	if (!value->braces)
		state_set(&walk->terms, state, place, walk_value(walk, state, value));
	vec_each(field, &value->kids)
		if ((*field)->kind == NODE_FIELD && place->frame)
			walk_initialise(walk, state,
					term_member(&walk->terms, place, (*field)->text), *field);
}

static void assign(struct walk *walk, struct path_state *state, const struct node *node)
{
	const struct node *target = node_kid(node, 0);
	const struct term *value = walk_value(walk, state, node_last(node));

	if (name_in(node->text, "|= &= <<= >>=") ||
	    (node->kind == NODE_ASSIGN && node->text[1] &&
	     (term_holds_errno(value) || term_holds_errno(walk_value(walk, state, target)))))
		value = term_op(
			&walk->terms,
			arena_strndup(walk->terms.arena, node->text, strlen(node->text) - 1),
			walk_value(walk, state, target), value);
	else if (!str_eq(node->text, "="))
		value = term_fresh(&walk->terms,
				   value->reads | walk_value(walk, state, target)->reads);
	walk_store(walk, state, target, value);
	if (node_last(node)->braces)
		walk_initialise(walk, state, walk_place(walk, state, target), node_last(node));
}

static void decided(struct walk *walk, struct path_state state, const struct term *term,
		    struct passed_test test, struct path_states *side)
{
	bool truth = test.truth;

	if (walk->keeps_trail && test.node && term->kind != TERM_CONST)
		state.trail = trail_test(walk->terms.arena, state.trail, test);
	for (; term_is_op(term, "!"); term = term->left)
		truth = !truth;
	if (walk->hooks->decide)
		walk->hooks->decide(walk, &state, term, truth);
	vec_push(walk->terms.arena, side, state);
}

void walk_test(struct walk *walk, struct path_state state, const struct node *node,
	       const struct term *term, struct path_states *yes, struct path_states *no)
{
	enum known_truth truth = state_truth(&state, term);
	struct passed_test test = { node, .reads = term->reads };

	/* "if (ret)" on a known error decides nothing: the test that led to the error still does. */
	test.decides = term->reads >> DETAIL_SHIFT ||
		       (!state.tested.guard && (term->reads || term->kind != TERM_CONST));
	if (test.decides)
		state.tested.detail = term->reads >> DETAIL_SHIFT << DETAIL_SHIFT;
	state.tested.seen |= term->reads;
	state.tested.guard |= term->reads;
	for (int side = 0; side < 2; side++) {
		struct path_state next = state;

		test.truth = !side;
		if (truth == NOT_KNOWN)
			state_assume(&walk->terms, &next, term, test.truth);
		if (truth != (test.truth ? KNOWN_FALSE : KNOWN_TRUE))
			decided(walk, next, term, test, test.truth ? yes : no);
	}
}

void walk_split(struct walk *walk, struct path_state state, const struct term *term,
		struct path_states *yes, struct path_states *no)
{
	walk_test(walk, state, NULL, term, yes, no);
}

void walk_branch(struct walk *walk, const struct node *node, struct path_states *states,
		 struct path_states *yes, struct path_states *no)
{
	struct path_states undecided = { 0 };

	if (node_is(node, NODE_UNARY, "!")) {
		walk_branch(walk, node_kid(node, 0), states, no, yes);
	} else if (node_is(node, NODE_BINARY, "&&") || node_is(node, NODE_BINARY, "||")) {
		bool both = *node->text == '&';

		walk_branch(walk, node_kid(node, 0), states, both ? &undecided : yes,
			    both ? no : &undecided);
		walk_branch(walk, node_kid(node, 1), &undecided, yes, no);
	} else if (node_calls(node, "likely unlikely") && node->kids.n == 2) {
		walk_branch(walk, node_last(node), states, yes, no);
	} else if (node->kind == NODE_EMPTY) {
		states_take(walk->terms.arena, yes, states);
	} else {
		walk_effects(walk, node, states);
		vec_each(state, states)
			walk_test(walk, *state, node, walk_value(walk, state, node), yes, no);
		*states = (struct path_states){ 0 };
	}
}

static void logical(struct walk *walk, const struct node *node, struct path_states *states)
{
	struct path_states sides[2] = { 0 };

	walk_branch(walk, node, states, &sides[1], &sides[0]);
	for (int truth = 0; truth < 2; truth++) {
		vec_each(state, &sides[truth])
			state_set(&walk->terms, state, walk_temp(walk, node),
				  term_const(&walk->terms, truth,
					     state->tested.guard | state->tested.detail));
		states_take(walk->terms.arena, states, &sides[truth]);
	}
	states_merge(&walk->terms, states);
}

static void choice(struct walk *walk, const struct node *node, struct path_states *states)
{
	struct path_states sides[2] = { 0 };

	walk_branch(walk, node_kid(node, 0), states, &sides[0], &sides[1]);
	for (size_t i = 0; i < 2; i++) {
		const struct node *arm = node_kid(node, node->kids.n - 2 + i);

		if (arm->position)
			walk_effects(walk, arm, &sides[i]);
		vec_each(state, &sides[i])
			state_set(&walk->terms, state, walk_temp(walk, node),
				  walk_value(walk, state, arm));
		states_take(walk->terms.arena, states, &sides[i]);
	}
	states_merge(&walk->terms, states);
}

/* An entry of a table, such as { 1, 2, -ENOENT }, may be each errno that the table has. */
static void read_table(struct walk *walk, const struct node *node, struct path_states *states)
{
	const struct node *table = program_variable(walk->program, node_kid(node, 0));
	size_t count = states->n;
	int64_t number, last = -1;

	for (size_t i = 0; table && table->braces && i < table->kids.n; i++) {
		const struct node *entry = node_kid(table, i);

		if (entry->kind != NODE_UNARY || !program_constant(walk->program, entry, &number) ||
		    number >= -1 || number < -MAX_ERRNO || number == last)
			continue;
		last = number;
		for (size_t j = 0; j < count; j++) {
			struct path_state state = states->at[j];
			const struct term *place = walk_place(walk, &state, node);

			state_set(&walk->terms, &state, place,
				  term_reading(&walk->terms, walk_error(walk, entry, (int)-number),
					       place->reads));
			vec_push(walk->terms.arena, states, state);
		}
	}
}

static void compound(struct walk *walk, const struct node *node, struct path_states *states)
{
	walk->frame->compounds++;
	vec_each(kid, &node->kids)
		walk_statement(walk, *kid, states);
	walk->frame->compounds--;
	vec_each(state, states)
		state_set(&walk->terms, state, walk_temp(walk, node),
			  walk_value(walk, state, node_last(node)));
}

void walk_effects(struct walk *walk, const struct node *node, struct path_states *states)
{
	if (!node->kids.n || !states->n)
		return;
	if (node->kind == NODE_COMPOUND) {
		compound(walk, node, states);
		return;
	}
	if (node->kind == NODE_CHOICE) {
		choice(walk, node, states);
		return;
	}
	if (node->kind == NODE_BINARY && name_in(node->text, "&& ||")) {
		logical(walk, node, states);
		return;
	}
	vec_each(kid, &node->kids)
		walk_effects(walk, *kid, states);
	for (size_t i = 0; walk->hooks->visit && node->kind != NODE_CALL && i < states->n; i++)
		walk->hooks->visit(walk, &states->at[i], node);
	if (node->kind == NODE_CALL)
		walk_call(walk, node, states);
	else if (node->kind == NODE_INDEX)
		read_table(walk, node, states);
	else if (node->kind == NODE_ASSIGN || node->kind == NODE_STEP)
		vec_each(state, states)
			assign(walk, state, node);
}
