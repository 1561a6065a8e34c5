// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/walk/state.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "csrc/words.h"

static const struct value_range anything = { .low = INT64_MIN, .high = INT64_MAX };

static size_t position(const struct entries *entries, const struct term *key)
{
	size_t low = 0, high = entries->n;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (entries->at[middle].key->id < key->id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static const struct entry *get(const struct entries *entries, const struct term *key)
{
	size_t at = position(entries, key);

	return at < entries->n && entries->at[at].key == key ? &entries->at[at] : NULL;
}

/* An entry with no value deletes its key. */
static void put(struct arena *arena, struct entries *entries, struct entry entry)
{
	size_t at = position(entries, entry.key), added = entry.value != NULL;
	size_t rest = at + (at < entries->n && entries->at[at].key == entry.key);
	size_t count = at + added + entries->n - rest;
	struct entry *copy = arena_array(arena, count + !added, sizeof(*copy));

	copy[at] = entry;
	if (entries->n) {
		memcpy(copy, entries->at, at * sizeof(*copy));
		memcpy(copy + at + added, entries->at + rest, (entries->n - rest) * sizeof(*copy));
	}
	*entries = (struct entries){ copy, count };
}

const struct term *state_get(const struct path_state *state, const struct term *place)
{
	const struct entry *entry = get(&state->places, place);

	return entry ? entry->value : NULL;
}

void state_set(struct terms *terms, struct path_state *state, const struct term *place,
	       const struct term *value)
{
	if (state_get(state, place) != value)
		put(terms->arena, &state->places, (struct entry){ .key = place, .value = value });
}

void state_clear_members(struct terms *terms, struct path_state *state, const struct term *place)
{
	const struct entries old = state->places;

	vec_each(entry, &old)
		for (const struct term *part = entry->key; part->kind == TERM_MEMBER;)
			if ((part = part->left) == place)
				put(terms->arena, &state->places,
				    (struct entry){ .key = entry->key });
}

static bool ends(const struct term *place, unsigned int frame, bool all)
{
	return place->frame == frame && (all || place->kind == TERM_TEMP);
}

void state_leave(struct terms *terms, struct path_state *state, unsigned int frame, bool all)
{
	struct entry *copy;
	size_t kept = 0;

	vec_each(entry, &state->places)
		kept += !ends(entry->key, frame, all);
	if (kept == state->places.n)
		return;
	copy = arena_array(terms->arena, kept + 1, sizeof(*copy));
	kept = 0;
	vec_each(entry, &state->places)
		if (!ends(entry->key, frame, all))
			copy[kept++] = *entry;
	state->places = (struct entries){ copy, kept };
}

static bool is_static_address(const struct term *term)
{
	return term->kind == TERM_FUNCTION ||
	       (term->kind == TERM_ADDRESS && term_root(term)->kind == TERM_NAME);
}

/* A constant from a header that was not parsed is no errno. */
static bool errno_and_constant(const struct term *left, const struct term *right)
{
	return term_is_error(left) && left->number != -1 && right->kind == TERM_NAME &&
	       isupper((unsigned char)*right->name);
}

static enum known_truth equal(const struct path_state *state, const struct term *left,
			      const struct term *right)
{
	struct value_range a = state_range(state, left), b = state_range(state, right);

	if (term_errors_may_agree(left, right))
		return NOT_KNOWN;
	if (left == right || (a.low == a.high && b.low == b.high && a.low == b.low))
		return KNOWN_TRUE;
	if (left->kind == TERM_STRANGER || right->kind == TERM_STRANGER ||
	    errno_and_constant(left, right) || errno_and_constant(right, left) ||
	    (is_static_address(left) && is_static_address(right)))
		return KNOWN_FALSE;
	if (a.ones & b.zeros || a.zeros & b.ones)
		return KNOWN_FALSE;
	return a.high < b.low || b.high < a.low ? KNOWN_FALSE : NOT_KNOWN;
}

static enum known_truth less(const struct path_state *state, const struct term *left,
			     const struct term *right)
{
	struct value_range a = state_range(state, left), b = state_range(state, right);

	/* The walk has no types, and a mask such as ~0UL is no small number. */
	if (term_is_op(left, "~") || term_is_op(right, "~") || a.high < -MAX_ERRNO ||
	    b.high < -MAX_ERRNO)
		return NOT_KNOWN;
	if (left == right || a.low >= b.high)
		return KNOWN_FALSE;
	return a.high < b.low ? KNOWN_TRUE : NOT_KNOWN;
}

/* Lets the bounds and the known bits tighten one another. */
static struct value_range tightened(struct value_range range)
{
	if (range.low == range.high) {
		range.ones = (uint64_t)range.low;
		range.zeros = ~range.ones;
	} else if ((range.ones | range.zeros) >> 63) {
		range.low = MAX(range.low, (int64_t)range.ones);
		range.high = MIN(range.high, (int64_t)~range.zeros);
	}
	range.nonzero |= !!range.ones;
	return range;
}

static struct value_range range_of_truth(enum known_truth truth)
{
	return tightened((struct value_range){ truth == KNOWN_TRUE, .high = truth != KNOWN_FALSE });
}

static struct value_range range_of_bits(const struct path_state *state, const struct term *term)
{
	struct value_range a = state_range(state, term->left), range = anything;
	struct value_range b = *term->name == '~' ? a : state_range(state, term->right);

	if (*term->name == '~') {
		range.ones = a.zeros;
		range.zeros = a.ones;
	} else if (*term->name == '&') {
		range.ones = a.ones & b.ones;
		range.zeros = a.zeros | b.zeros;
	} else if (*term->name == '|') {
		range.ones = a.ones | b.ones;
		range.zeros = a.zeros & b.zeros;
		range.nonzero = a.nonzero || b.nonzero || a.high < 0 || b.high < 0;
	} else if (b.low == b.high && b.ones < 64) {
		range.ones = *term->name == '<' ? a.ones << b.ones : a.ones >> b.ones;
		range.zeros = *term->name == '<' ? ~(~a.zeros << b.ones) : a.zeros >> b.ones;
	}
	return tightened(range);
}

struct value_range state_range(const struct path_state *state, const struct term *term)
{
	const struct entry *fact;

	if (term->kind == TERM_CONST)
		return tightened((struct value_range){ term->number, .high = term->number });
	if (term->kind == TERM_ADDRESS || term->kind == TERM_FUNCTION ||
	    term->kind == TERM_STRANGER || term_is_op(term, "container_of"))
		return (struct value_range){ 1, INT64_MAX, .nonzero = true };
	fact = get(&state->facts, term);
	if (fact)
		return *fact->range;
	if (term_is_op(term, "!")) {
		enum known_truth inner = state_truth(state, term->left);

		return range_of_truth(inner == NOT_KNOWN   ? inner :
				      inner == KNOWN_FALSE ? KNOWN_TRUE :
							     KNOWN_FALSE);
	}
	if (term_is_op(term, "=="))
		return range_of_truth(equal(state, term->left, term->right));
	if (term_is_op(term, "<"))
		return range_of_truth(less(state, term->left, term->right));
	if (term->kind == TERM_OP && name_in(term->name, "& | ~ << >>"))
		return range_of_bits(state, term);
	return anything;
}

enum known_truth state_truth(const struct path_state *state, const struct term *term)
{
	struct value_range range = state_range(state, term);

	if (range.nonzero || range.low > 0 || range.high < 0)
		return KNOWN_TRUE;
	return range.low == range.high ? KNOWN_FALSE : NOT_KNOWN;
}

void state_narrow(struct terms *terms, struct path_state *state, const struct term *term,
		  struct value_range range)
{
	struct value_range old = state_range(state, term), *kept;

	range.low = old.low > range.low ? old.low : range.low;
	range.high = old.high < range.high ? old.high : range.high;
	range.nonzero |= old.nonzero;
	range.low += range.nonzero && !range.low;
	range.high -= range.nonzero && !range.high;
	range.ones |= old.ones;
	range.zeros |= old.zeros;
	range = tightened(range);
	if (term->kind == TERM_CONST ||
	    (range.low == old.low && range.high == old.high && range.nonzero == old.nonzero &&
	     range.ones == old.ones && range.zeros == old.zeros))
		return;
	kept = arena_make(terms->arena, struct value_range);
	*kept = range;
	put(terms->arena, &state->facts, (struct entry){ .key = term, .range = kept });
}

/* Only a constant bounds the other side: two unknowns may be of different signedness. */
static void bound(struct terms *terms, struct path_state *state, const struct term *test,
		  bool truth)
{
	bool on_right = test->right->kind == TERM_CONST;
	const struct term *limit = on_right ? test->right : test->left;
	const struct term *unknown = on_right ? test->left : test->right;
	struct value_range range = anything;

	if (limit->kind != TERM_CONST || limit->number < -MAX_ERRNO || limit->number == INT64_MAX)
		return;
	if (term_is_op(test, "==")) {
		if (truth)
			range.low = range.high = limit->number;
	} else if (on_right == truth) {
		range.high = limit->number - truth;
	} else {
		range.low = limit->number + truth;
	}
	state_narrow(terms, state, unknown, range);
}

/* "flags & MASK" is false if all of those bits are clear, and true if its only bit is set. */
static void assume_bits(struct terms *terms, struct path_state *state, const struct term *test,
			bool truth)
{
	bool on_left = test->left->kind == TERM_CONST;
	uint64_t mask = state_range(state, on_left ? test->left : test->right).ones;
	struct value_range range = anything;

	if (!truth)
		range.zeros = mask;
	else if ((on_left || test->right->kind == TERM_CONST) && !(mask & (mask - 1)))
		range.ones = mask;
	state_narrow(terms, state, on_left ? test->right : test->left, range);
}

void state_assume(struct terms *terms, struct path_state *state, const struct term *term,
		  bool truth)
{
	if (term_is_op(term, "!")) {
		state_assume(terms, state, term->left, !truth);
		return;
	}
	state_narrow(terms, state, term,
		     truth ? (struct value_range){ INT64_MIN, INT64_MAX, .nonzero = true } :
			     (struct value_range){ 0 });
	if (term_is_op(term, "&"))
		assume_bits(terms, state, term, truth);
	if (term_is_op(term, "==") || term_is_op(term, "<"))
		bound(terms, state, term, truth);
}

void states_take(struct arena *arena, struct path_states *to, struct path_states *from)
{
	if (!to->n)
		*to = *from;
	else
		vec_each(state, from)
			vec_push(arena, to, *state);
	*from = (struct path_states){ 0 };
}
