// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/walk/term.h"

#include <string.h>

#include "base/str.h"
#include "csrc/program.h"

#define FIRST_TABLE 256
/* "x = x | x", repeated, would double the cost of each test of x. */
#define MAX_HEIGHT 16

uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL + 1;
	return hash ^ (hash >> 29);
}

static uint64_t small_fields(const struct term *term)
{
	return (uint64_t)term->kind << 48 | (uint64_t)term->frame << 32 |
	       (uint64_t)term->returned << 24 | (uint64_t)term->tested.seen << 16 |
	       (uint64_t)term->tested.guard << 8 | term->tested.prior;
}

static const struct term **find(const struct terms *terms, const struct term *term)
{
	uint64_t hash = hash_mix(hash_mix(0, small_fields(term)), (uint64_t)term->number);

	hash = hash_mix(hash_mix(hash, (uintptr_t)term->left), (uintptr_t)term->right);
	hash = hash_mix(hash_mix(hash, term->reads), (uintptr_t)term->node);
	for (const char *c = term->name; c && *c; c++)
		hash = hash * 31 + (unsigned char)*c;
	for (hash = hash_mix(hash, 0);; hash++) {
		const struct term **slot = &terms->table[hash & (terms->size - 1)], *known = *slot;

		if (!known ||
		    (small_fields(known) == small_fields(term) && known->number == term->number &&
		     known->reads == term->reads && known->tested.detail == term->tested.detail &&
		     known->left == term->left && known->right == term->right &&
		     known->node == term->node && str_eq(known->name, term->name)))
			return slot;
	}
}

static void grow(struct terms *terms)
{
	const struct term **old = terms->table;
	size_t size = terms->size;

	terms->size = size ? size * 4 : FIRST_TABLE;
	terms->table = arena_array(terms->arena, terms->size, sizeof(const struct term *));
	for (size_t i = 0; i < size; i++)
		if (old[i])
			*find(terms, old[i]) = old[i];
}

const struct term *term_make(struct terms *terms, struct term term)
{
	const struct term **slot;

	if ((size_t)terms->count * 2 >= terms->size)
		grow(terms);
	slot = find(terms, &term);
	if (!*slot) {
		struct term *made = arena_make(terms->arena, struct term);

		*made = term;
		made->id = ++terms->count;
		made->height = 1 + (term.left ? term.left->height : 0);
		if (term.right && term.right->height >= made->height)
			made->height = 1 + term.right->height;
		*slot = made;
	}
	return *slot;
}

const struct term *term_const(struct terms *terms, int64_t number, unsigned int reads)
{
	return term_make(terms, (struct term){ TERM_CONST, reads, .number = number });
}

const struct term *term_name(struct terms *terms, const char *name)
{
	return term_make(terms, (struct term){ .kind = TERM_NAME, .name = name });
}

const struct term *term_fresh(struct terms *terms, unsigned int reads)
{
	return term_make(terms, (struct term){ TERM_FRESH, reads, .number = ++terms->serial });
}

const struct term *term_reading(struct terms *terms, const struct term *term, unsigned int reads)
{
	struct term copy = *term;

	copy.reads |= reads;
	return copy.reads == term->reads ? term : term_make(terms, copy);
}

const struct term *term_member(struct terms *terms, const struct term *object, const char *name)
{
	return term_make(terms, (struct term){ TERM_MEMBER, object->reads & ~terms->inputs.shallow,
					       object->frame, .name = name, .left = object });
}

const struct term *term_deref(struct terms *terms, const struct term *pointer)
{
	if (pointer->kind == TERM_ADDRESS)
		return pointer->left;
	return term_make(terms, (struct term){ TERM_DEREF, pointer->reads & ~terms->inputs.shallow,
					       .left = pointer });
}

const struct term *term_address(struct terms *terms, const struct term *place)
{
	if (place->kind == TERM_DEREF || place->kind == TERM_FUNCTION)
		return place->left ? place->left : place;
	return term_make(terms, (struct term){ TERM_ADDRESS, place->reads & ~terms->inputs.shallow,
					       .left = place });
}

const struct term *term_not(struct terms *terms, const struct term *term)
{
	if (term->kind == TERM_CONST)
		return term_const(terms, !term->number, term->reads);
	return term_make(terms, (struct term){ TERM_OP, term->reads, .name = "!", .left = term });
}

static bool is_zero(const struct term *term)
{
	return term->kind == TERM_CONST && !term->number;
}

/* An error that comes of an errno keeps the place that made it. */
static const struct term *folded(struct terms *terms, const struct term *left,
				 const struct term *right, int64_t number)
{
	struct term term = { TERM_CONST, left->reads | right->reads, .number = number };

	if (term_is_error(&term))
		term.node = term_holds_errno(left) ? left->node : right->node;
	return term_make(terms, term);
}

const struct term *term_op(struct terms *terms, const char *op, const struct term *left,
			   const struct term *right)
{
	unsigned int reads = left->reads | right->reads;
	uint64_t result;

	if (left->height > MAX_HEIGHT || right->height > MAX_HEIGHT)
		return term_fresh(terms, reads);
	if (str_eq(op, "!="))
		return term_not(terms, term_op(terms, "==", left, right));
	if (str_eq(op, ">="))
		return term_not(terms, term_op(terms, "<", left, right));
	if (str_eq(op, "<="))
		return term_not(terms, term_op(terms, "<", right, left));
	if (str_eq(op, ">"))
		return term_op(terms, "<", right, left);
	/* "ret |= check();" keeps the error, and the place that made it. */
	if (name_in(op, "| +") && (is_zero(left) || is_zero(right)))
		return is_zero(left) ? right : left;
	if (left->kind == TERM_CONST && right->kind == TERM_CONST &&
	    !(str_eq(op, "==") && term_errors_may_agree(left, right)) &&
	    constant_fold(op, (uint64_t)left->number, (uint64_t)right->number, &result))
		return folded(terms, left, right, (int64_t)result);
	if (str_eq(op, "&") && (is_zero(left) || is_zero(right)))
		return term_const(terms, 0, reads);
	if (str_eq(op, "==") && (is_zero(left) || is_zero(right)))
		return term_reading(terms, term_not(terms, is_zero(left) ? right : left), reads);
	if (str_eq(op, "==") && left->id > right->id)
		return term_op(terms, op, right, left);
	return term_make(terms,
			 (struct term){ TERM_OP, reads, .name = op, .left = left, .right = right });
}

const struct term *term_root(const struct term *term)
{
	while (term->kind == TERM_MEMBER || term->kind == TERM_INDEX || term->kind == TERM_ADDRESS)
		term = term->left;
	return term;
}

bool term_is_op(const struct term *term, const char *op)
{
	return term->kind == TERM_OP && str_eq(term->name, op);
}

bool term_is_error(const struct term *term)
{
	return term && term->kind == TERM_CONST && term->number < 0 && term->number >= -MAX_ERRNO;
}

bool term_holds_errno(const struct term *term)
{
	if (term->kind == TERM_CONST)
		return term->number != -1 && (term->node || term->returned);
	return term->kind == TERM_OP &&
	       (strchr("+-*/%&|^~>", *term->name) || term_is_op(term, "<<")) &&
	       (term_holds_errno(term->left) || term_holds_errno(term->right));
}

bool term_errors_may_agree(const struct term *left, const struct term *right)
{
	return term_is_error(left) && term_is_error(right) &&
	       (left->number == -WALK_OTHER_ERRNO) != (right->number == -WALK_OTHER_ERRNO);
}
