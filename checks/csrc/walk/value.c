// SPDX-License-Identifier: GPL-2.0-only
/* The value of an expression whose effects have been run. */
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "csrc/walk/frame.h"

const struct term *walk_error(struct walk *walk, const struct node *node, int number)
{
	return term_make(&walk->terms,
			 (struct term){ .kind = TERM_CONST, .number = -number, .node = node });
}

const struct term *walk_temp(struct walk *walk, const struct node *node)
{
	return term_make(
		&walk->terms,
		(struct term){ .kind = TERM_TEMP, .frame = walk->frame->depth, .node = node });
}

const struct term *walk_local(struct walk *walk, const struct node *variable)
{
	return term_make(
		&walk->terms,
		(struct term){ .kind = TERM_LOCAL, .frame = walk->frame->depth, .node = variable });
}

static const struct term *unknown(struct walk *walk, const struct node *node)
{
	return term_make(&walk->terms, (struct term){ .kind = TERM_FRESH, .node = node });
}

static const struct term *global_place(struct walk *walk, const struct node *name)
{
	const struct node *function = program_function(walk->program, name);

	if (!function)
		return term_name(&walk->terms, name->text);
	return term_make(&walk->terms, (struct term){ .kind = TERM_FUNCTION, .node = function });
}

const struct term *walk_place(struct walk *walk, const struct path_state *state,
			      const struct node *node)
{
	struct terms *terms = &walk->terms;
	const struct node *kid = node_kid(node, 0);
	const struct term *base, *index;

	switch (node->kind) {
	case NODE_NAME:
		return node->local ? walk_local(walk, node->local) : global_place(walk, node);
	case NODE_MEMBER:
		base = node->arrow ? term_deref(terms, walk_value(walk, state, kid)) :
				     walk_place(walk, state, kid);
		return term_member(terms, base, node->text);
	case NODE_INDEX:
		base = walk_value(walk, state, kid);
		index = walk_value(walk, state, node_kid(node, 1));
		return term_make(
			terms, (struct term){ TERM_INDEX,
					      (base->reads | index->reads) & ~terms->inputs.shallow,
					      base->frame, .left = base, .right = index });
	default:
		if (node_is(node, NODE_UNARY, "*"))
			return term_deref(terms, walk_value(walk, state, kid));
		return walk_value(walk, state, node);
	}
}

/* After "copy = *object", a member of the copy is that of the object. */
static const struct term *original(struct walk *walk, const struct path_state *state,
				   const struct term *place)
{
	const struct term *whole;

	if (place->kind != TERM_MEMBER || !place->frame)
		return place;
	whole = state_get(state, place->left);
	if (!whole)
		whole = original(walk, state, place->left);
	/* Without the bits that a hook gave it. */
	if (whole->kind == TERM_MEMBER)
		whole = term_member(&walk->terms, whole->left, whole->name);
	return term_member(&walk->terms, whole, place->name);
}

/* A local's member that is read but was never written is a view of another, as in a union. */
static uint32_t overlaid_reads(const struct path_state *state, const struct term *place)
{
	uint32_t reads = 0;

	if (place->kind != TERM_MEMBER || !place->frame)
		return 0;
	vec_each(entry, &state->places)
		if (term_root(entry->key) == term_root(place))
			reads |= entry->value->reads;
	return reads;
}

const struct term *walk_load(struct walk *walk, const struct path_state *state,
			     const struct term *place, const struct node *node)
{
	const struct term *value = state_get(state, place);

	if (!value && place->frame) {
		place = original(walk, state, place);
		value = state_get(state, place);
	}
	if (!value && walk->hooks->load)
		value = walk->hooks->load(walk, place, node);
	return value ? value : term_reading(&walk->terms, place, overlaid_reads(state, place));
}

static const struct term *load(struct walk *walk, const struct path_state *state,
			       const struct node *node)
{
	return walk_load(walk, state, walk_place(walk, state, node), node);
}

static bool is_errno_name(const char *name)
{
	return name[0] == 'E' && !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ2")];
}

static const struct term *name_value(struct walk *walk, const struct path_state *state,
				     const struct node *node)
{
	int64_t number;

	if ((node->local && !node->local->internal) ||
	    !program_constant(walk->program, node, &number))
		return load(walk, state, node);
	if (is_errno_name(node->text) && map_has(&walk->program->interface, node->text))
		return walk_error(walk, node, (int)-number);
	/* An error is made where its name is used. */
	return number < -1 && number >= -MAX_ERRNO ? walk_error(walk, node, (int)-number) :
						     term_const(&walk->terms, number, 0);
}

/* A tree need not have the header that gives an errno its number. */
static bool is_errno(const struct term *term)
{
	return term->kind == TERM_NAME && is_errno_name(term->name);
}

static const struct term *unary_value(struct walk *walk, const struct path_state *state,
				      const struct node *node)
{
	struct terms *terms = &walk->terms;
	const struct term *operand;

	if (str_eq(node->text, "*"))
		return load(walk, state, node);
	if (str_eq(node->text, "&"))
		return term_address(terms, walk_place(walk, state, node_kid(node, 0)));
	operand = walk_value(walk, state, node_kid(node, 0));
	if (str_eq(node->text, "!"))
		return term_not(terms, operand);
	if (str_eq(node->text, "~"))
		return term_op(terms, "~", operand, operand);
	if (str_eq(node->text, "-") && is_errno(operand))
		return walk_error(walk, node,
				  WALK_OTHER_ERRNO / 2 + (int)operand->id % (WALK_OTHER_ERRNO / 2));
	if (str_eq(node->text, "-") && operand->kind == TERM_CONST && operand->number > 0 &&
	    operand->number < WALK_OTHER_ERRNO)
		return walk_error(walk, node, (int)operand->number);
	return term_op(terms, node->text, term_const(terms, 0, 0), operand);
}

static const struct term *temp_value(struct walk *walk, const struct path_state *state,
				     const struct node *node)
{
	const struct term *value = state_get(state, walk_temp(walk, node));

	return value ? value : unknown(walk, node);
}

static const struct term *binary_value(struct walk *walk, const struct path_state *state,
				       const struct node *node)
{
	const struct term *left;

	if (name_in(node->text, "&& ||"))
		return temp_value(walk, state, node);
	if (str_eq(node->text, ","))
		return walk_value(walk, state, node_kid(node, 1));
	left = walk_value(walk, state, node_kid(node, 0));
	return term_op(&walk->terms, node->text, left, walk_value(walk, state, node_kid(node, 1)));
}

const struct term *walk_value(struct walk *walk, const struct path_state *state,
			      const struct node *node)
{
	switch (node->kind) {
	case NODE_NAME:
		return name_value(walk, state, node);
	case NODE_NUMBER:
		return term_const(&walk->terms, (int64_t)strtoull(node->text, NULL, 0), 0);
	case NODE_CONFIG:
		return term_name(&walk->terms, node->text);
	case NODE_MEMBER:
	case NODE_INDEX:
		return load(walk, state, node);
	case NODE_UNARY:
		return unary_value(walk, state, node);
	case NODE_BINARY:
		return binary_value(walk, state, node);
	case NODE_CALL:
	case NODE_CHOICE:
	case NODE_COMPOUND:
		return temp_value(walk, state, node);
	case NODE_CAST:
	case NODE_ASSIGN:
	case NODE_STEP:
		return walk_value(walk, state, node_kid(node, 0));
	default:
		return unknown(walk, node);
	}
}
