// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/counter_run.h"

#include <ctype.h>

#include "base/str.h"
#include "stages/pmu/model/init_behaviour.h"

#define STORES "local64_set local64_xchg local64_cmpxchg local64_try_cmpxchg"
#define UNDOES \
	"list_del hlist_del hlist_del_rcu list_del_rcu perf_sched_cb_dec atomic_dec* refcount_dec* pm_runtime_put*"
#define INTERESTS "count prev_count state start " WRITES_REGISTER " " READS_REGISTER " " UNDOES
#define HUGE_BACK_END 1500 /* nodes */
#define HUGE_HELPER 20000

enum { READS_PREV = 1 << 0, READS_COUNTER = 1 << 1 };

/* What is left of an address without its base and the counter's number. */
static uint64_t shape_of(const struct term *term)
{
	uint64_t shape = 0;

	if (term->kind == TERM_CONST)
		return hash_mix(1, (uint64_t)term->number);
	if (term->kind == TERM_OP)
		shape = hash_mix(shape_of(term->left), term->right ? shape_of(term->right) : 0);
	else if (term->kind == TERM_NAME ? !isupper((unsigned char)*term->name) :
					   term->kind != TERM_MEMBER || str_eq(term->name, "idx"))
		return 0;
	for (const char *c = term->name; *c; c++)
		shape = hash_mix(shape, (uint64_t)*c);
	return shape;
}

static bool is_counter(const struct counter_run *run, const struct term *address)
{
	vec_each(shape, &run->counters)
		if (*shape == shape_of(address))
			return true;
	return false;
}

static void learn_counters(struct counter_run *run, const struct term *value)
{
	if (term_is_op(value, "register")) {
		if (shape_of(value->left) && !is_counter(run, value->left) && !run->selects)
			vec_push(run->walk->terms.arena, &run->counters, shape_of(value->left));
	} else if (value->kind == TERM_OP && value->right) {
		learn_counters(run, value->left);
		learn_counters(run, value->right);
	}
}

static bool is_member_at(const struct term *pointer, const char *name)
{
	return pointer->kind == TERM_ADDRESS && pointer->left->kind == TERM_MEMBER &&
	       str_eq(pointer->left->name, name);
}

static void mark(struct counter_run *run, struct path_state *state, uint32_t marks)
{
	state->marks |= marks;
	run->marks |= marks;
	run->sure_marks |= state->marks & DID_GUESS ? 0 : marks;
}

static void store_prev(struct counter_run *run, struct path_state *state, const struct call *call)
{
	const struct term *value = call->arguments[strstr(call->name, "cmpxchg") ? 2 : 1];

	if (!run->starts.n)
		learn_counters(run, value);
	/* An update may add first, and then store what it read. */
	if (state->marks & DID_UPDATE && !(state->marks & DID_WRITE) &&
	    value->reads & READS_COUNTER)
		return;
	mark(run, state, DID_REBASE);
}

static const struct term *count_call(struct counter_run *run, struct path_state *state,
				     const struct call *call)
{
	struct terms *terms = &run->walk->terms;
	const struct term *const *given = call->arguments;
	bool adds = name_in(call->name, "local64_add* local64_sub*");

	if (is_member_at(given[adds], "count") && (adds || name_in(call->name, STORES))) {
		run->uses_prev |= given[!adds]->reads & READS_PREV;
		if (given[!adds]->kind != TERM_CONST) {
			state->marks &= ~(DID_REBASE | DID_RESET);
			mark(run, state, DID_UPDATE);
		}
	}
	if (!is_member_at(given[adds], "prev_count"))
		return NULL;
	if (!str_eq(call->name, "local64_read"))
		store_prev(run, state, call);
	return term_fresh(terms, READS_PREV);
}

/* A bit of one of the driver's masks is a place of its own. */
static const struct term *bit_call(struct walk *walk, struct path_state *state,
				   const struct call *call)
{
	const struct term *place =
		term_op(&walk->terms, "bit", call->arguments[0], call->arguments[1]);
	const struct term *old = state_get(state, place);

	if (!str_eq(call->name, "test_bit"))
		state_set(&walk->terms, state, place,
			  term_const(&walk->terms, name_in(call->name, SETS_BIT), 0));
	return old ? old : place;
}

/* The back ends of a CPU's PMU are too many to walk. They are trusted with the count. */
static bool trusts(struct counter_run *run, struct path_state *state, const struct node *call)
{
	struct summary total = { 0 };

	vec_each(target, program_targets(run->walk->program, call)) {
		struct summary one = program_summary(run->walk->program, *target, "count");

		if (nodes_has(&run->driver->callbacks, *target))
			return false;
		total = (struct summary){ total.nodes + one.nodes, total.mentions || one.mentions };
	}
	if (total.nodes < (*call->text ? HUGE_HELPER : HUGE_BACK_END))
		return false;
	mark(run, state, total.mentions ? DID_UPDATE : 0);
	return true;
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	struct counter_run *run = walk->context;
	const struct term *first = call->arguments[0], *value = NULL;

	vec_each(target, program_targets(walk->program, call->node))
		mark(run, state, nodes_has(&run->starts, *target) ? DID_START : 0);
	if (node_is(node_kid(call->node, 0), NODE_MEMBER, "start"))
		mark(run, state, DID_START);
	run->selects |= name_in(call->name, WRITES_REGISTER) &&
			!(state->marks & (DID_UPDATE | DID_REBASE)) && !run->starts.n;
	if (str_starts(call->name, "local64_")) {
		value = count_call(run, state, call);
	} else if (name_in(call->name, READS_REGISTER)) {
		value = term_op(&walk->terms, "register", first,
				term_fresh(&walk->terms, READS_COUNTER));
	} else if (name_in(call->name, WRITES_REGISTER) && is_counter(run, call->arguments[1])) {
		mark(run, state, DID_WRITE | (first->reads & READS_PREV ? 0 : DID_RESET));
		run->reset = call->node;
	} else if (name_in(call->name, BIT_OPERATIONS)) {
		value = bit_call(walk, state, call);
	} else if (name_in(call->name, "WARN* BUG_ON") && state_truth(state, first) == KNOWN_TRUE &&
		   value_source(call->node, NODE_MEMBER, "state")) {
		mark(run, state, DID_WARN);
		run->warning = call->node;
	} else if (name_in(call->name, UNDOES)) {
		mark(run, state, DID_UNDO);
		run->undo = call->node;
	} else if (trusts(run, state, call->node)) {
		value = term_fresh(&walk->terms, 0);
	}
	if (value)
		walk_result(walk, *state, value);
	return value;
}

static const struct term *load(struct walk *walk, const struct term *place, const struct node *node)
{
	struct counter_run *run = walk->context;

	if (run->in_handler && place->kind == TERM_INDEX &&
	    str_eq(program_tag(walk->program, node), "perf_event"))
		return term_address(&walk->terms, run->event);
	return NULL;
}

/* Whether a user can choose how @term comes out. */
static bool is_chosen(const struct counter_run *run, const struct term *term)
{
	if (term->kind == TERM_OP)
		return !str_eq(term->name, "bit") && is_chosen(run, term->left) &&
		       (!term->right || is_chosen(run, term->right));
	if (term->kind == TERM_RESULT)
		return name_in(term->name, "is_sampling_event has_branch_stack");
	return term->kind == TERM_CONST || term->kind == TERM_NAME ||
	       (term_root(term) == run->event && term->kind == TERM_MEMBER &&
		(str_eq(term->left->name, "attr") || str_eq(term->name, "attach_state")));
}

static void decide(struct walk *walk, struct path_state *state, const struct term *term, bool truth)
{
	(void)truth;
	if (!is_chosen(walk->context, term))
		state->marks |= DID_GUESS;
}

static const struct term *state_place(struct counter_run *run)
{
	struct terms *terms = &run->walk->terms;

	return term_member(terms, term_member(terms, run->event, "hw"), "state");
}

struct path_states counter_run_fresh(struct counter_run *run, int64_t flags)
{
	struct terms *terms = &run->walk->terms;
	struct path_states states = { 0 };

	state_set(terms, vec_add(terms->arena, &states), state_place(run),
		  term_const(terms, flags, 0));
	return states;
}

enum known_truth counter_run_has(struct counter_run *run, const struct path_state *path,
				 int64_t flag)
{
	struct value_range range = state_range(path, state_get(path, state_place(run)));

	return range.ones & (uint64_t)flag  ? KNOWN_TRUE :
	       range.zeros & (uint64_t)flag ? KNOWN_FALSE :
					      NOT_KNOWN;
}

struct path_states counter_run_call(struct counter_run *run, const struct node *function,
				    const struct path_states *before, int64_t flags)
{
	struct terms *terms = &run->walk->terms;
	const struct term *arguments[] = { term_address(terms, run->event),
					   term_const(terms, flags, 0), NULL };
	struct path_states joined = { 0 }, ends;
	uint32_t everywhere = UINT32_MAX;

	run->marks = run->sure_marks = 0;
	run->in_handler = !str_eq(node_kid(function, 0)->tag, "perf_event");
	vec_each(path, before)
		vec_push(terms->arena, &joined,
			 ((struct path_state){ path->places, .facts = path->facts }));
	states_merge(terms, &joined);
	if (!joined.n)
		return joined;
	run->walk->steps = 0;
	ends = pmu_walk(run->ctx, run->walk, function, joined.at[0],
			run->in_handler ? NULL : arguments);
	vec_each(end, &ends)
		everywhere &= end->marks;
	run->sure_marks |= everywhere & run->marks;
	return ends;
}

bool counter_run_begin(struct arena *arena, struct pmu_ctx *ctx, const struct driver *driver,
		       struct counter_run *run)
{
	static const struct hooks hooks = { .load = load, .call = call, .decide = decide };
	struct nodes reads = driver_callbacks(&ctx->program, driver, "read");
	struct path_states running;

	*run = (struct counter_run){ ctx, driver,
				     .walk = walk_new(arena, &ctx->program, &hooks, run) };
	run->walk->interests = INTERESTS;
	run->walk->terms.patience = FEW_PATHS;
	run->event = term_name(&run->walk->terms, "$event");
	running = counter_run_fresh(run, 0);
	if (reads.n == 1)
		counter_run_call(run, reads.at[0], &running, 0);
	run->starts = driver_callbacks(&ctx->program, driver, "start");
	return run->marks & DID_UPDATE;
}
