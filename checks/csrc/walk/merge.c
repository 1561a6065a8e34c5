// SPDX-License-Identifier: GPL-2.0-only
/* states_merge() of state.h: what keeps the number of paths small. */
#include "csrc/walk/state.h"

enum grain { FINE, COARSE, MARKS_ONLY };

/* With more states than this, the next coarser grain is tried. */
static const size_t enough[] = { [FINE] = 12, [COARSE] = 600 };

static uint64_t value_key(const struct path_state *state, const struct term *value,
			  enum grain grain)
{
	if (grain == FINE && value->kind == TERM_CONST && value->number >= 0)
		return 1 + (uint64_t)value->number;
	if (grain == FINE)
		return hash_mix(value->id, state_truth(state, value));
	if (grain == MARKS_ONLY)
		return 0;
	if (value->kind == TERM_CONST && value->number <= 1)
		return value->number < 0 ? hash_mix(value->id, 0) : 1 + (uint64_t)value->number;
	return 0;
}

static uint64_t key_of(struct input_bits inputs, const struct path_state *state, enum grain grain)
{
	uint64_t key = hash_mix(state->marks, state->tested.seen & inputs.each);

	key = hash_mix(key, !(state->tested.seen & inputs.any));
	if (state->value)
		key = hash_mix(key, value_key(state, state->value, grain));
	vec_each(entry, &state->places) {
		/* A member may hold the error to be returned. In one such as hw.idx, -1 is none. */
		bool counts = entry->key->frame ||
			      (term_is_error(entry->value) && entry->value->number < -1);
		uint64_t value = counts ? value_key(state, entry->value, grain) : 0;

		/* Flags and counters would double the paths at each test. */
		if (grain == COARSE && entry->key->kind != TERM_TEMP &&
		    !term_is_error(entry->value))
			continue;
		if (value)
			key = hash_mix(hash_mix(key, entry->key->id), value);
	}
	return key;
}

static struct value_range hull(struct value_range a, struct value_range b)
{
	return (struct value_range){ a.low < b.low ? a.low : b.low,
				     a.high > b.high ? a.high : b.high,
				     (a.nonzero || a.low > 0 || a.high < 0) &&
					     (b.nonzero || b.low > 0 || b.high < 0),
				     a.ones & b.ones, a.zeros & b.zeros };
}

struct join {
	struct terms *terms;
	const struct path_state *left, *right;
	struct path_state result;
};

static void join_facts(struct join *join)
{
	const struct entries *facts = &join->left->facts;
	struct arena *arena = join->terms->arena;
	struct entry *kept;
	size_t count = 0;

	if (facts->at == join->right->facts.at)
		return;
	kept = arena_array(arena, facts->n + 1, sizeof(*kept));
	vec_each(fact, facts) {
		struct value_range range = hull(*fact->range, state_range(join->right, fact->key));
		struct value_range *wider;

		if (range.low == fact->range->low && range.high == fact->range->high &&
		    range.nonzero >= fact->range->nonzero && range.ones == fact->range->ones &&
		    range.zeros == fact->range->zeros) {
			kept[count++] = *fact;
		} else if (fact->key->kind != TERM_OP &&
			   (range.nonzero || range.low > INT64_MIN || range.high < INT64_MAX)) {
			wider = arena_make(arena, struct value_range);
			*wider = range;
			kept[count++] = (struct entry){ .key = fact->key, .range = wider };
		}
	}
	join->result.facts = (struct entries){ kept, count };
}

static const struct term *join_values(struct join *join, const struct term *left,
				      const struct term *right)
{
	const struct term *fresh;

	if (left == right)
		return left;
	if (left->kind == TERM_CONST && right->kind == TERM_CONST && left->number == right->number)
		return term_reading(join->terms, left, right->reads);
	fresh = term_fresh(join->terms, left->reads | right->reads);
	state_narrow(join->terms, &join->result, fresh,
		     hull(state_range(join->left, left), state_range(join->right, right)));
	return fresh;
}

/* A local that only one side set is not read on the other. Any other place held its old value. */
static const struct term *join_lone(struct join *join, const struct entry *entry)
{
	if (entry->key->frame || entry->value->kind == TERM_FRESH)
		return entry->value;
	return term_fresh(join->terms, entry->value->reads);
}

static size_t count_keys(const struct entries *a, const struct entries *b)
{
	size_t count = a->n + b->n;

	for (size_t i = 0, j = 0; i < a->n && j < b->n;) {
		uint32_t left = a->at[i].key->id, right = b->at[j].key->id;

		count -= left == right;
		i += left <= right;
		j += right <= left;
	}
	return count;
}

static void join_places(struct join *join)
{
	const struct entries *a = &join->left->places, *b = &join->right->places;
	size_t i = 0, j = 0, count = 0;
	struct entry *joined;

	if (a->at == b->at)
		return;
	joined = arena_array(join->terms->arena, count_keys(a, b) + 1, sizeof(*joined));
	for (; i < a->n || j < b->n; count++) {
		if (i < a->n && j < b->n && a->at[i].key == b->at[j].key) {
			joined[count].key = a->at[i].key;
			joined[count].value = join_values(join, a->at[i++].value, b->at[j++].value);
		} else {
			bool first = j == b->n || (i < a->n && a->at[i].key->id < b->at[j].key->id);
			const struct entry *lone = first ? &a->at[i++] : &b->at[j++];

			joined[count].key = lone->key;
			joined[count].value = join_lone(join, lone);
		}
	}
	join->result.places = (struct entries){ joined, count };
}

static void join_into(struct terms *terms, struct path_state *into, const struct path_state *other)
{
	struct join join = { terms, into, other, *into };

	join_facts(&join);
	join_places(&join);
	if (into->value && other->value)
		join.result.value = join_values(&join, into->value, other->value);
	join.result.tested.seen |= other->tested.seen;
	join.result.tested.guard |= other->tested.guard;
	join.result.tested.prior |= other->tested.prior;
	join.result.tested.detail |= other->tested.detail;
	join.result.trail = trail_join(terms->arena, into->trail, other->trail);
	*into = join.result;
}

static void merge_by(struct terms *terms, struct path_states *states, enum grain grain)
{
	uint64_t *keys = arena_array(terms->arena, states->n, sizeof(*keys));
	size_t kept = 0;

	for (size_t i = 0; i < states->n; i++) {
		uint64_t key = key_of(terms->inputs, &states->at[i], grain);
		size_t same = 0;

		while (same < kept && keys[same] != key)
			same++;
		if (same < kept) {
			join_into(terms, &states->at[same], &states->at[i]);
			continue;
		}
		keys[kept] = key;
		states->at[kept++] = states->at[i];
	}
	states->n = kept;
}

void states_merge(struct terms *terms, struct path_states *states)
{
	for (enum grain grain = FINE; states->n > 1; grain++) {
		terms->lost_errors |= grain == MARKS_ONLY;
		merge_by(terms, states, grain);
		if (grain == MARKS_ONLY || (states->n <= enough[grain] &&
					    (!terms->patience || states->n <= terms->patience)))
			return;
	}
}
