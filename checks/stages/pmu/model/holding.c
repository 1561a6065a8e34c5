// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/holding.h"

#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/model/init_behaviour.h"

/* A path has two marks for each: it is held, and it is stored where it outlives the function. */
#define MAX_TAKEN 15
#define HELD(index) (1U << (index))
#define STORED(index) (HELD(index) << MAX_TAKEN)
#define FAILED (1U << 31)
#define KEEPS_NOTHING                                                                                  \
	"dev_* pr_* printk WARN* IS_ERR* PTR_ERR mem* str* snprintf sprintf sysfs_emit* read* write* " \
	"ioread* iowrite* pci_read_* pci_write_* pci_find_* of_property_* of_device_is_* device_release_driver"

struct taken {
	struct held held;
	const struct node *call; /* in this function */
	const struct term *value; /* the pointer, or the lock; may be NULL */
	const struct term *owner; /* what it is stored in, if that was taken here too */
	struct nodes releases;
};

struct holder {
	struct holdings *holdings;
	const struct node *function;
	struct taken taken[MAX_TAKEN];
	size_t count;
	bool full; /* something found no room in .taken */
	/* The pairs that it has taken so far, and those that it gave back before that. */
	uint64_t ever, borrowed;
};

static const struct term *failed_place(struct walk *walk)
{
	return term_name(&walk->terms, "$failed");
}

static void hold(struct holder *holder, struct path_state *state, struct taken taken)
{
	size_t i = 0;

	while (i < holder->count && (holder->taken[i].call != taken.call ||
				     holder->taken[i].held.pair != taken.held.pair ||
				     holder->taken[i].held.exit != taken.held.exit))
		i++;
	if (i == MAX_TAKEN) {
		holder->full = true;
		return;
	}
	if (i == holder->count)
		holder->taken[holder->count++] = taken;
	state->marks = (state->marks & ~STORED(i)) | HELD(i) | (taken.held.kept ? STORED(i) : 0);
}

static bool points_into(const struct term *pointer, const struct term *value)
{
	const struct term *root = term_root(pointer);

	if (root->kind == TERM_CONST)
		return false;
	if (term_is_op(root, "+"))
		return points_into(root->left, value);
	return value &&
	       (root == value || (pointer->kind == TERM_ADDRESS && root->kind == TERM_DEREF &&
				  points_into(root->left, value)));
}

static bool is_passed(const struct call *call, const struct term *value)
{
	for (size_t i = 0; call && i < WALK_MAX_ARGUMENTS; i++)
		if (call->arguments[i] == value || (call->arguments[i]->kind == TERM_ADDRESS &&
						    call->node->parent->kind == NODE_CLEANUP))
			return true;
	return false;
}

/*
 * Gives back what is passed to @call. If nothing is, or with @any, it may be about whatever else
 * is stored. @call is NULL for a loop.
 */
static void release(struct holder *holder, struct path_state *state, const struct call *call,
		    uint64_t pairs, uint64_t any)
{
	uint32_t passed = 0, others = 0;

	for (size_t i = 0; i < holder->count; i++) {
		const struct taken *taken = &holder->taken[i];
		uint64_t bit = state->marks & HELD(i) ? pair_bit(taken->held.pair) : 0;

		/* Any call that turns interrupts on does so, whichever turned them off. */
		if (bit & pairs &&
		    (is_passed(call, taken->value) || node_calls(taken->held.taken, "local_irq_*")))
			passed |= HELD(i);
		else if (bit & any && (state->marks & STORED(i) || taken->owner || !call ||
				       taken->held.pair->fails != FAILS_NULL))
			others |= HELD(i);
	}
	if (!passed || (call && !pairs_given_by(call->node)))
		passed |= others;
	for (size_t i = 0; call && i < holder->count; i++)
		if (passed & HELD(i))
			nodes_add(holder->holdings->ctx->arena, &holder->taken[i].releases,
				  call->node);
	state->marks &= ~(passed | passed << MAX_TAKEN);
}

static const struct term *success_value(struct walk *walk, struct path_state *state,
					const struct node *call, int64_t low)
{
	const struct term *value = term_make(
		&walk->terms, (struct term){ TERM_RESULT, .name = "taken", .node = call });

	state_narrow(&walk->terms, state, value, (struct value_range){ low, .high = INT64_MAX });
	return value;
}

/* "if (!p) p = kzalloc(...)" keeps the memory for the next time. */
static bool is_made_once(const struct node *call)
{
	const struct node *arm = branch_around(call), *test = arm ? node_kid(arm->parent, 0) : NULL;

	if (!arm || !node_is(test, NODE_UNARY, "!") || arm->position != 1 ||
	    !(pair_taken_by(call)->flags & PAIR_PASSIVE) ||
	    pair_taken_by(call)->flags & PAIR_MAY_LACK ||
	    (node_kid(test, 0)->local && !node_kid(test, 0)->local->type.pointer))
		return false;
	node_walk(node, arm)
		if (node->kind == NODE_ASSIGN &&
		    same_spelling(node_kid(node, 0), node_kid(test, 0)))
			return true;
	return false;
}

static void take(struct walk *walk, struct path_state state, const struct call *call,
		 const struct call_pair *pair)
{
	struct taken taken = { { pair, .taken = call->node }, .call = call->node };
	bool pointer = pair->fails == FAILS_NULL || pair->fails == FAILS_ERR_PTR;
	const struct term *value = term_const(&walk->terms, pair->fails == FAILS_FALSE, 0);
	struct path_state failed = state;

	if (pair->fails && call->node->parent->kind != NODE_STATEMENT) {
		failed.marks |= pair->flags & PAIR_MAY_LACK ? 0 : FAILED;
		state_set(&walk->terms, &failed, failed_place(walk),
			  success_value(walk, &failed, call->node, 0));
		walk_result(walk, failed,
			    pair->fails == FAILS_NULL || pair->fails == FAILS_FALSE ?
				    term_const(&walk->terms, 0, 0) :
				    walk_error(walk, call->node, WALK_OTHER_ERRNO));
		state.marks &= ~FAILED;
	}
	if (pointer || !pair->fails || name_in(call->name, RETURNS_NUMBER))
		value = success_value(walk, &state, call->node,
				      pointer || strstr(call->name, "irq"));
	taken.value = pointer ? value : pair->flags & PAIR_SCOPED ? call->arguments[0] : NULL;
	taken.held.kept = !pointer && !(pair->flags & PAIR_SCOPED);
	if (*pair->gives && !is_made_once(call->node))
		hold(walk->context, &state, taken);
	walk_result(walk, state, value);
}

/* The outcomes of a helper that leaves something to its caller. */
static void take_through(struct walk *walk, struct path_state before, const struct call *call,
			 const struct node *helper, const struct holding *holding)
{
	bool is_bool = helper->type.bits == 1 && !helper->type.pointer, constructs = false;

	/* Whatever else it keeps is taken to be a part of what it returns. */
	vec_each(held, &holding->held)
		constructs |= held->returned;
	for (int fails = 0;
	     fails <= (holding->can_fail && call->node->parent->kind != NODE_STATEMENT); fails++) {
		struct path_state state = before;
		const struct term *value = term_const(&walk->terms, is_bool && !fails, 0);

		if (fails && !is_bool && !holding->fails_with_null)
			value = walk_error(walk, call->node, WALK_OTHER_ERRNO);
		else if (!fails && !is_bool && !holding->succeeds_with_zero)
			value = success_value(walk, &state, call->node, helper->type.pointer);
		vec_each(held, &holding->held) {
			struct taken taken = { *held, call->node,
					       .value = held->returned ? value : NULL };

			if (!held->kept || held->on_failure != fails ||
			    held->returned != constructs)
				continue;
			taken.held.kept = held->stored;
			taken.held.exit = fails ? held->exit : NULL;
			hold(walk->context, &state, taken);
		}
		walk_result(walk, state, value);
	}
}

static bool leaves_something(const struct holding *holding)
{
	vec_each(held, &holding->held)
		if (held->kept)
			return true;
	return false;
}

/* A managed action gives back what @function does when its time comes. */
static void hand_over(struct holder *holder, struct path_state *state, const struct term *function)
{
	if (function->kind == TERM_NAME)
		release(holder, state, NULL, 0, pairs_given_by_name(function->name));
	else if (function->kind == TERM_FUNCTION)
		release(holder, state, NULL, 0,
			holding_of(holder->holdings, function->node)->gives);
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	struct holder *holder = walk->context;
	const struct nodes *targets = program_targets(walk->program, call->node);
	const struct call_pair *pair = targets->n ? NULL : pair_taken_by(call->node);
	uint64_t gives = pairs_given_by(call->node);
	bool stood_in = false;

	holder->borrowed |= gives & ~holder->ever;
	holder->ever |= pair ? pair_bit(pair) : 0;
	release(holder, state, call, gives, pair ? 0 : gives);
	if (name_in(call->name, DEFERS)) {
		if (!str_ends(call->name, "_or_reset"))
			walk_result(walk, *state, walk_error(walk, call->node, WALK_OTHER_ERRNO));
		hand_over(holder, state, call->arguments[1]);
		if (str_ends(call->name, "_or_reset"))
			walk_result(walk, *state, walk_error(walk, call->node, WALK_OTHER_ERRNO));
		walk_result(walk, *state, term_const(&walk->terms, 0, 0));
		return true;
	}
	vec_each(target, targets) {
		const struct holding *inner = holding_of(holder->holdings, *target);

		release(holder, state, call, inner->gives, inner->gives & ~inner->takes);
	}
	for (size_t i = 0; i < holder->count && !name_in(call->name, KEEPS_NOTHING); i++)
		for (size_t j = 0;
		     j < WALK_MAX_ARGUMENTS && !(holder->taken[i].held.pair->flags & PAIR_SCOPED);
		     j++)
			if (state->marks & HELD(i) &&
			    points_into(call->arguments[j], holder->taken[i].value))
				state->marks |= STORED(i);
	/* The walk cannot store to a kernel macro such as per_cpu(). */
	if (node_is(call->node->parent, NODE_ASSIGN, "=") &&
	    node_kid(call->node->parent, 0)->kind == NODE_CALL)
		return false;
	if (pair)
		take(walk, *state, call, pair);
	vec_each(target, targets) {
		const struct holding *inner = holding_of(holder->holdings, *target);

		if (*call->name && leaves_something(inner)) {
			take_through(walk, *state, call, *target, inner);
			stood_in = true;
		}
	}
	if (stood_in || pair || !targets->n)
		return stood_in || pair;
	walk_result(walk, *state,
		    term_make(&walk->terms,
			      (struct term){ TERM_RESULT, .name = call->name, .node = call->node,
					     .number = ++walk->terms.serial }));
	return true;
}

static void visit(struct walk *walk, struct path_state *state, const struct node *node)
{
	struct holder *holder = walk->context;
	const struct term *place, *value;

	if (!node_is(node, NODE_ASSIGN, "=") && node->kind != NODE_FIELD)
		return;
	value = walk_value(walk, state, node_last(node));
	place = node->kind == NODE_FIELD ? failed_place(walk) :
					   walk_place(walk, state, node_kid(node, 0));
	for (size_t i = 0; i < holder->count && place->kind != TERM_LOCAL; i++) {
		struct taken *taken = &holder->taken[i];

		if (!(state->marks & HELD(i)) || taken->held.pair->flags & PAIR_SCOPED ||
		    !points_into(value, taken->value))
			continue;
		for (size_t j = 0; j < holder->count; j++)
			if (j != i && state->marks & HELD(j) &&
			    points_into(term_address(&walk->terms, place), holder->taken[j].value))
				taken->owner = holder->taken[j].value;
		state->marks |= taken->owner ? 0 : STORED(i);
	}
}

/* A loop that only gives back is trusted to go round as often as it must. */
static enum known_truth loop(struct walk *walk, struct path_state *state, const struct node *node,
			     int round)
{
	struct holder *holder = walk->context;
	uint64_t gives = 0, takes = 0;

	if (round || !state->marks)
		return NOT_KNOWN;
	node_walk(part, node) {
		if (part->kind != NODE_CALL)
			continue;
		gives |= pairs_given_by(part);
		takes |= pair_taken_by(part) ? pair_bit(pair_taken_by(part)) : 0;
		vec_each(target, program_targets(walk->program, part)) {
			gives |= holding_of(holder->holdings, *target)->gives;
			takes |= holding_of(holder->holdings, *target)->takes;
		}
	}
	for (size_t i = 0; i < holder->count; i++)
		if (holder->taken[i].held.pair->flags & PAIR_SCOPED)
			takes |= pair_bit(holder->taken[i].held.pair);
	release(holder, state, NULL, 0, gives & ~takes);
	return NOT_KNOWN;
}

/* "if (have_it) release();" on the way to @exit, where the walk cannot relate the two. */
static bool is_released_if(const struct taken *taken, const struct node *exit)
{
	vec_each(call, &taken->releases) {
		const struct node *arm = branch_around(*call);

		if (arm && arm->kind != NODE_CASE && !node_within(exit, arm->parent) &&
		    node_within(exit, arm->parent->parent) && !node_within(taken->call, arm) &&
		    (exit->kind == NODE_BLOCK || arm->first < exit->first) &&
		    !node_find(arm, NODE_RETURN, "return") && !node_find(arm, NODE_GOTO, "*"))
			return true;
	}
	return false;
}

static enum known_truth has_failed(struct walk *walk, const struct node *function,
				   const struct path_state *end)
{
	const struct term *value = end->value;
	struct value_range range = state_range(end, value);

	if (function->type.pointer || function->type.bits == 1)
		return range.high <= 0 ? KNOWN_TRUE : KNOWN_FALSE;
	if (range.high < 0 || (range.nonzero && range.low < 0 && value->kind != TERM_OP))
		return KNOWN_TRUE;
	if (value->kind != TERM_RESULT || range.low >= 0 || !function->type.is_signed)
		return KNOWN_FALSE;
	vec_each(target, program_targets(walk->program, value->node))
		if (!program_summary(walk->program, *target, "ENO* EIN* EBUSY EIO PTR_ERR")
			     .mentions)
			return KNOWN_FALSE;
	return NOT_KNOWN;
}

static bool is_kept(const struct holder *holder, const struct path_state *end, size_t index,
		    int hops)
{
	for (size_t i = 0; hops && i < holder->count; i++)
		if (end->marks & HELD(i) && holder->taken[index].owner &&
		    holder->taken[i].value == holder->taken[index].owner)
			return is_kept(holder, end, i, hops - 1);
	return end->marks & STORED(index) || points_into(end->value, holder->taken[index].value);
}

/* @on_success has the marks of all the paths that succeed. */
static void read_end(struct walk *walk, struct holding *holding, const struct path_state *end,
		     uint32_t on_success)
{
	const struct holder *holder = walk->context;
	struct arena *arena = holder->holdings->ctx->arena;
	enum known_truth failed = has_failed(walk, holder->function, end);
	const struct term *culprit = state_get(end, failed_place(walk));

	holding->can_fail |= failed != KNOWN_FALSE;
	holding->fails_with_null |=
		failed == KNOWN_TRUE && state_truth(end, end->value) == KNOWN_FALSE;
	if (failed == KNOWN_FALSE)
		holding->succeeds_with_zero &= state_truth(end, end->value) == KNOWN_FALSE;
	if (end->marks & FAILED && failed == KNOWN_FALSE && culprit->kind == TERM_RESULT &&
	    (state_truth(end, end->value) == KNOWN_FALSE ||
	     node_calls(node_kid(end->exit, 0), "PTR_ERR")))
		vec_push(arena, &holding->lost, ((struct lost_error){ culprit->node, end->exit }));
	for (size_t i = 0; i < holder->count; i++) {
		struct held held = holder->taken[i].held;

		if (!(end->marks & HELD(i)) || is_released_if(&holder->taken[i], end->exit))
			continue;
		held.returned = points_into(end->value, holder->taken[i].value);
		held.kept = is_kept(holder, end, i, MAX_TAKEN);
		held.stored = held.kept && (!held.returned || end->marks & STORED(i));
		if (failed == KNOWN_FALSE && holder->taken[i].owner && !held.kept)
			continue;
		/* A helper may drop its caller's lock and take it again, or only take it. */
		if (held.pair->flags & PAIR_SCOPED && holder->borrowed & pair_bit(held.pair))
			continue;
		if (held.pair->flags & PAIR_SCOPED)
			held.stored = held.kept = !(holding->gives & pair_bit(held.pair)) ||
						  (failed == KNOWN_FALSE && on_success & HELD(i));
		/* What a helper left when it failed stays its fault, unless that was no error here. */
		if (held.exit && failed == KNOWN_FALSE)
			continue;
		held.exit = held.exit ? held.exit : end->exit;
		for (held.on_failure = failed == KNOWN_TRUE;; held.on_failure = true) {
			vec_push(arena, &holding->held, held);
			if (held.on_failure || failed == KNOWN_FALSE)
				break;
		}
	}
}

const struct holding *holding_of(struct holdings *holdings, const struct node *function)
{
	static const struct hooks hooks = { .call = call, .loop = loop, .visit = visit };
	struct pmu_ctx *ctx = holdings->ctx;
	struct holding *holding = map_get(&holdings->known, address_key(function).text);
	bool walks = false;

	if (holding)
		return holding;
	holding = arena_make(ctx->arena, struct holding);
	map_put(ctx->arena, &holdings->known, address_key(function).text, holding);
	code_each_call(call, function) {
		holding->gives |= pairs_given_by(call);
		holding->takes |= pair_taken_by(call) ? pair_bit(pair_taken_by(call)) : 0;
		walks |= !!pair_taken_by(call);
		vec_each(target, program_targets(&ctx->program, call)) {
			const struct holding *inner = holding_of(holdings, *target);

			holding->gives |= inner->gives;
			holding->takes |= inner->takes;
			walks |= *call->text && leaves_something(inner);
		}
	}
	if (walks && code_has(ctx, function)) {
		SCRATCH(scratch);
		struct holder holder = { holdings, .function = function };
		struct walk *walk = walk_near(scratch, ctx, &hooks, &holder);
		struct path_states ends =
			pmu_walk(ctx, walk, function, (struct path_state){ 0 }, NULL);
		uint32_t on_success = UINT32_MAX;

		if (holder.full)
			pmu_unchecked(
				ctx, CAUSE_NOT_MODELLED, function->file, function->text,
				"it acquires more than perfvet can follow, so a leak may go unseen");
		holding->succeeds_with_zero = true;
		vec_each(end, &ends)
			on_success &= has_failed(walk, function, end) == KNOWN_TRUE ? UINT32_MAX :
										      end->marks;
		vec_each(end, &ends)
			read_end(walk, holding, end, on_success);
	}
	return holding;
}
