// SPDX-License-Identifier: GPL-2.0-only
/* init_run_case(): plays the core's part towards one event_init. */
#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/model/init_run.h"

/* A call that only reads through the address that it is given. */
#define ONLY_READS "pr_* dev_* printk trace_* WARN* lockdep_* prefetch* ATTR_CFG_*"
#define WRITES_AND_RETURNS "test_and_* __test_and_* xchg* cmpxchg* local64_xchg local64_cmpxchg"

enum { WROTE_CPU = 1 << 0, WROTE_TYPE = 1 << 1, VETTED_CPU = 1 << 2, ON_OWNER = 1 << 3 };

static void store(struct walk *walk, struct path_state *state, const struct term *place,
		  const struct node *node)
{
	struct init_run *run = walk->context;

	init_note_trust(run, place, node);
	if (init_is_foreign(run, term_root(place)))
		nodes_add(run->ctx->arena, &run->outcome.corrupts, node);
	if (term_root(place) != run->event)
		return;
	nodes_add(run->ctx->arena, &run->outcome.writes, node);
	if (place->left == run->event && str_eq(place->name, "cpu"))
		state->marks |= WROTE_CPU;
	if (str_eq(place->name, "type") && str_eq(event_part(place), "attr"))
		state->marks |= WROTE_TYPE;
}

/* Whether @call is driver code that the walk cannot see into. The core's helpers suit any event. */
static bool is_private(const struct init_run *run, const struct call *call,
		       const struct nodes *targets)
{
	const char *header = sources_get(run->ctx->sources, CORE_HEADER)->text;

	if (targets->n)
		return !*call->name;
	return !word_find(header, call->name);
}

/* Whether the kernel function of @call writes through its argument @index, a part of the event. */
static bool writes_through(const struct call *call, size_t index)
{
	if (name_in(call->name, "mem* str* bitmap_* cpumask_copy") && index)
		return false;
	return name_in(call->name, WRITES_AND_RETURNS) ||
	       (call->node->parent->kind == NODE_STATEMENT && !name_in(call->name, ONLY_READS));
}

/* Whether @call goes to the driver's own code, and that was not found or does not parse. */
static bool is_unread(const struct init_run *run, const struct node *call)
{
	struct c_program *program = &run->ctx->program;

	return !program_targets(program, call)->n &&
	       (program_prototype(program, node_kid(call, 0)) ||
		pmu_unparsed(run->ctx, call->file, call->text));
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	struct init_run *run = walk->context;
	const struct term *first = call->arguments[0];
	const struct term *value =
		first->kind == TERM_ADDRESS ? init_predicate(walk, call->name, first->left) : NULL;
	const struct nodes *targets = program_targets(walk->program, call->node);
	bool direct = *call->name;

	if (!value && first == run->other_pmu && !targets->n)
		value = term_op(&walk->terms, "container_of", first, first);
	run->outcome.strays |= first->reads & READS_GUEST && str_ends(call->name, "_bit");
	if (value) {
		walk_result(walk, *state, value);
		return true;
	}
	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++) {
		const struct term *argument = call->arguments[i];
		const struct term *object =
			argument->kind == TERM_ADDRESS ? term_root(argument) : NULL;

		if (object && init_is_foreign(run, object) && is_private(run, call, targets)) {
			nodes_add(run->ctx->arena, &run->outcome.trusts, call->node);
			run->outcome.strays = true;
		}
		if (targets->n || (object != run->event && !(argument->reads & READS_TYPE)))
			continue;
		if (call->node->parent->kind != NODE_STATEMENT &&
		    (!direct || is_unread(run, call->node)))
			nodes_add(run->ctx->arena, &run->unseen, call->node);
		if (object && argument->left != object && writes_through(call, i))
			store(walk, state, argument->left, call->node);
	}
	return false;
}

static enum known_truth loop(struct walk *walk, struct path_state *state, const struct node *node,
			     int round)
{
	struct init_run *run = walk->context;
	const struct node *list = node_kid(node, 1);

	if (node->kind != NODE_EACH || !run->init_case.group || node->kids.n < 3 ||
	    (!str_eq(node->text, "for_each_sibling_event") &&
	     !node_is(node_bare(list), NODE_MEMBER, "sibling_list")))
		return NOT_KNOWN;
	if (run->init_case.group != GROUP_NEW ||
	    walk_value(walk, state, list) == term_address(&walk->terms, run->event))
		nodes_add(run->ctx->arena, &run->outcome.walks, node);
	state_set(&walk->terms, state, walk_place(walk, state, node_kid(node, 0)),
		  term_address(&walk->terms, run->sibling));
	if (run->init_case.group == GROUP_NEW)
		return KNOWN_FALSE;
	return run->init_case.group == GROUP_FOREIGN_SIBLING && !round ? KNOWN_TRUE : NOT_KNOWN;
}

/* A mask of owners loses a CPU that goes offline; one of the CPUs that share the PMU does not. */
static bool lists_owners(const struct init_run *run, const struct node *test)
{
	const struct node *mask = node_bare(node_argument(test, 1));
	bool any = false;

	vec_each(function, &run->driver->kin) {
		node_walk(node, *function) {
			if (!mask ||
			    !node_calls(node, "cpumask_clear_cpu cpumask_test_and_clear_cpu"))
				continue;
			if (node_is(node_bare(node_argument(node, 1)), mask->kind, mask->text))
				return true;
			any = true;
		}
	}
	return !any;
}

static void decide(struct walk *walk, struct path_state *state, const struct term *term, bool truth)
{
	struct init_run *run = walk->context;
	bool mask = term->kind == TERM_RESULT && str_eq(term->name, "cpumask_test_cpu") &&
		    !node_find(term->node, NODE_NAME, "cpu_online_mask cpu_possible_mask");
	bool equal = term_is_op(term, "==") && term->left->kind != TERM_CONST &&
		     term->right->kind != TERM_CONST;

	/* A software member may always be there, so to read it is a fault only if that decides. */
	if (term->reads & READS_GUEST && run->guest_read)
		nodes_add(run->ctx->arena, &run->outcome.trusts, run->guest_read);
	/* A comparison with the CPU of a group's other members proves nothing. */
	if (term->reads & READS_CPU && truth &&
	    (mask || (equal && !init_is_member(run, term_root(term->left)) !=
				       !init_is_member(run, term_root(term->right)))))
		state->marks |=
			VETTED_CPU | (!mask || lists_owners(run, term->node) ? ON_OWNER : 0);
}

/* The early errors are -ENOENT, and those that come before the second test of the config. */
static bool traces(struct walk *walk, int64_t number, struct tested tested)
{
	const struct init_run *run = walk->context;

	if (run->errors != TRACE_EARLY)
		return run->errors == TRACE_ALL;
	return number == -init_constant(run, "ENOENT") || !(tested.prior & READS_CONFIG);
}

static void visit(struct walk *walk, struct path_state *state, const struct node *node)
{
	struct init_run *run = walk->context;

	if (walk->guest && node->kind == NODE_INDEX)
		run->outcome.strays |= !!(walk_place(walk, state, node)->reads & READS_GUEST);
	else if (walk->guest && node_is(node, NODE_BINARY, "<<"))
		run->outcome.strays |=
			!!(walk_value(walk, state, node_last(node))->reads & READS_GUEST);
}

static const struct hooks hooks = { init_load, store, call, loop, decide, traces, visit };

/* A static PMU has an address that the driver can compare; any other is just some pointer. */
static const struct term *own_pmu(struct walk *walk, const struct identity *identity)
{
	const struct term *place;

	if (!identity->global || (!identity->slot && !str_eq(identity->global->tag, "pmu")) ||
	    token_is(identity->global->first - 1, "*"))
		return term_name(&walk->terms, "$pmu");
	place = term_name(&walk->terms, identity->global->text);
	if (identity->slot)
		place = term_member(&walk->terms, place, identity->slot->text);
	return term_address(&walk->terms, place);
}

/* Whether @value, which the walk knows nothing of, is a variable that can hold an errno. */
static bool is_kept_errno(const struct init_run *run, const struct term *value,
			  const struct syntax *file)
{
	const struct c_program *program = &run->ctx->program;
	int64_t number;

	if (term_is_op(value, "-"))
		value = value->right;
	if (value->kind == TERM_NAME)
		return map_has(&program->variables, value->name);
	if (value->kind != TERM_MEMBER)
		return value->node && value->node->kind == NODE_VARIABLE && value->node->internal;
	vec_each(store, program_stores(program, value->name))
		if ((*store)->file == file &&
		    program_constant(program, store_value(*store), &number) && number < -1 &&
		    number >= -MAX_ERRNO)
			return true;
	return false;
}

/* Why the walk cannot tell which verdict @end returns; NULL if it can. */
static const char *why_unread(const struct init_run *run, const struct path_state *end, bool enoent)
{
	struct arena *arena = run->ctx->arena;
	const struct term *value = end->value;
	const struct node *call = NULL;

	if (run->init_case.type == TYPE_FOREIGN && run->unseen.n &&
	    (nodes_has(&run->unseen, value->node) || enoent))
		call = run->unseen.at[0];
	else if (value->kind == TERM_RESULT && is_unread(run, value->node))
		call = value->node;
	if (call)
		return arena_printf(arena,
				    "its verdict may come from %s, which was not found or parsed",
				    node_spelling(arena, node_kid(call, 0)));
	if (value->kind == TERM_CONST || state_truth(end, value) == KNOWN_FALSE)
		return NULL;
	if (term_holds_errno(value))
		return "it does arithmetic on an errno: choose that with 'if' or '?:'";
	if (is_kept_errno(run, value, end->exit->file))
		return "it returns an errno that is kept in a variable which other code can change";
	return NULL;
}

static void read_end(struct init_run *run, const struct path_state *end)
{
	struct init_outcome *outcome = &run->outcome;
	const struct term *value = end->value;
	struct refusal refusal = {
		value->node, term_is_error(value) && value->number == -init_constant(run, "ENOENT"),
		end->marks & WROTE_TYPE, .tested = value->returned ? value->tested : end->tested
	};

	if (!outcome->unread)
		outcome->unread = why_unread(run, end, refusal.enoent);
	outcome->vets_cpu |= !!(end->marks & VETTED_CPU);
	if (state_truth(end, value) != KNOWN_TRUE) {
		outcome->accepts = true;
		outcome->binds |= end->marks & WROTE_CPU;
		outcome->leaves_cpu |= !(end->marks & (WROTE_CPU | ON_OWNER));
	} else if (value->node && (term_is_error(value) || value->kind == TERM_RESULT)) {
		refusal.tests = trail_read(run->ctx->arena, end->trail,
					   value->returned ? value->node : NULL);
		vec_push(run->ctx->arena, &outcome->refusals, refusal);
	}
}

/* Leaves out of the walk what cannot change the answer. */
static void focus(struct walk *walk, struct init_run *run)
{
	struct init_case *init_case = &run->init_case;

	if (init_case->type == TYPE_FOREIGN) {
		run->errors = TRACE_ALL;
		return;
	}
	if (init_case->group) {
		walk->interests =
			init_case->group >= GROUP_SOFTWARE ?
				"group_leader for_each_sibling_event sibling_list is_software_event" :
				"for_each_sibling_event sibling_list";
		return;
	}
	if (init_case->target) {
		walk->interests = "cpu attach_state";
	} else if (init_case->sampling) {
		walk->interests = SAMPLING " is_sampling_event";
	} else if (init_case->excluding) {
		walk->interests = "exclude_* event_has_any_exclude_flag";
	} else {
		walk->interests = "ENOENT PERF_TYPE_*";
		run->errors = TRACE_EARLY;
	}
	if (run->errors == TRACE_NONE || init_case->type != TYPE_DYNAMIC)
		init_case->group = GROUP_NEW;
}

struct init_outcome init_run_case(struct pmu_ctx *ctx, const struct driver *driver,
				  struct init_case init_case)
{
	SCRATCH(scratch);
	struct init_run run = { .ctx = ctx, .driver = driver, .init_case = init_case };
	struct walk *walk = walk_new(scratch, &ctx->program, &hooks, &run);
	struct terms *terms = &walk->terms;
	struct path_state start = { 0 };
	const struct term *arguments[2] = { 0 };
	struct path_states ends;

	focus(walk, &run);
	terms->inputs =
		(struct input_bits){ .each = READS_TYPE | READS_CONFIG, .any = READS_REQUEST };
	walk->subject_reads = READS_OTHER;
	walk->keeps_trail = run.errors != TRACE_NONE;
	for (const struct ifdef *ifdef = driver->config; ifdef; ifdef = ifdef->outer)
		state_assume(terms, &start, term_name(terms, ifdef->test), ifdef->value);
	walk->subject = run.event = term_name(terms, "$event");
	run.leader = run.init_case.group == GROUP_NEW ? run.event : term_name(terms, "$leader");
	run.sibling = term_name(terms, "$sibling");
	if (init_case.group >= GROUP_FOREIGN_LEADER)
		walk->guest = init_case.group == GROUP_FOREIGN_LEADER ? run.leader : run.sibling;
	run.pmu = own_pmu(walk, &driver->identity);
	run.other_pmu = term_make(terms, (struct term){ .kind = TERM_STRANGER });
	run.software_pmu = term_make(terms, (struct term){ .kind = TERM_STRANGER, .number = 1 });
	if (init_case.target == ON_CPU)
		state_narrow(terms, &start,
			     init_event_member(walk, term_member(terms, run.event, "cpu")),
			     (struct value_range){ .high = INT32_MAX });
	arguments[0] = term_address(terms, run.event);
	ends = pmu_walk(ctx, walk, driver->behaviour->init, start, arguments);
	vec_each(end, &ends)
		read_end(&run, end);
	return run.outcome;
}
