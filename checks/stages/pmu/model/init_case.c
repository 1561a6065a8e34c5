// SPDX-License-Identifier: GPL-2.0-only
/* init_run_case(): plays the core's part towards one event_init. */
#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/model/init_behaviour.h"

/* The number of a dynamic type is far from every fixed one. */
#define NUMBER_OF(type) ((int)(type) < TYPE_MAX ? (type) : 1000 + (type))
#define SAMPLING "sample_period sample_freq"
#define CORE_PREDICATES "is_software_event in_software_context"
/* A call that only reads through the address that it is given. */
#define ONLY_READS "pr_* dev_* printk trace_* WARN* lockdep_* prefetch* ATTR_CFG_*"
#define WRITES_AND_RETURNS "test_and_* __test_and_* xchg* cmpxchg* local64_xchg local64_cmpxchg"

enum { WROTE_CPU = 1 << 0, WROTE_TYPE = 1 << 1, VETTED_CPU = 1 << 2, ON_OWNER = 1 << 3 };

struct init_run {
	struct pmu_ctx *ctx;
	const struct driver *driver;
	struct init_case init_case;
	struct init_outcome outcome;
	enum { TRACE_NONE, TRACE_EARLY, TRACE_ALL } errors; /* which of them the case asks about */
	struct nodes unseen; /* calls that take the event, and cannot be followed */
	const struct node *guest_read; /* the latest expression that gave READS_GUEST */
	/* Places, but for the three pointers to PMUs. */
	const struct term *event, *leader, *sibling, *pmu, *other_pmu, *software_pmu;
};

static int64_t constant(const struct init_run *run, const char *name)
{
	int64_t value = 0;

	interface_constant(&run->ctx->program, name, &value);
	return value;
}

static bool is_foreign(const struct init_run *run, const struct term *object)
{
	if (run->init_case.group == GROUP_FOREIGN_LEADER && object == run->leader)
		return true;
	return run->init_case.group >= GROUP_FOREIGN_LEADER && object == run->sibling;
}

/* The core rejects groups that span hardware PMUs, so a foreign sibling has a software leader. */
static bool is_software(const struct init_run *run, const struct term *object)
{
	if (run->init_case.group == GROUP_SOFTWARE)
		return object == run->leader || object == run->sibling;
	return run->init_case.group == GROUP_FOREIGN_SIBLING && object == run->leader;
}

static bool is_member(const struct init_run *run, const struct term *object)
{
	return object == run->event ||
	       (run->init_case.group && (object == run->leader || object == run->sibling));
}

/* The member of the event that @place lies in: "hw" for event->hw.idx. */
static const char *part_of(const struct term *place)
{
	const char *part = "";

	for (; place->kind == TERM_MEMBER || place->kind == TERM_INDEX; place = place->left)
		part = place->kind == TERM_MEMBER ? place->name : part;
	return part;
}

/* Only the PMU of an event knows what these members mean. */
static bool is_opaque(const struct term *place)
{
	return place->kind == TERM_MEMBER &&
	       (name_in(part_of(place), "hw pmu_private") || name_in(place->name, "config*"));
}

static void note_trust(struct init_run *run, const struct term *place, const struct node *node)
{
	const struct term *root = term_root(place);
	bool cast = root->kind == TERM_DEREF && term_is_op(root->left, "container_of") &&
		    root->left->left == run->other_pmu;
	bool private = is_foreign(run, root) && is_opaque(place);

	if (cast || private)
		nodes_add(run->ctx->arena, &run->outcome.trusts, node);
}

static const struct term *attribute(struct walk *walk, const struct term *place)
{
	const struct init_case *init_case = &((struct init_run *)walk->context)->init_case;
	bool sampling = name_in(place->name, SAMPLING),
	     excluding = str_starts(place->name, "exclude_");

	if (str_eq(place->name, "type"))
		return term_const(&walk->terms, NUMBER_OF(init_case->type), READS_TYPE);
	if ((sampling && init_case->sampling) || (excluding && init_case->excluding))
		return term_const(&walk->terms, 1, READS_MODE);
	if (sampling || excluding || name_in(place->name, "freq branch_sample_type"))
		return term_reading(&walk->terms, place, READS_MODE);
	return term_reading(&walk->terms, place,
			    str_starts(place->name, "config") ? READS_CONFIG : READS_OTHER);
}

static const struct term *event_member(struct walk *walk, const struct term *place)
{
	const struct init_run *run = walk->context;
	const struct init_case *init_case = &run->init_case;
	struct terms *terms = &walk->terms;

	if (str_eq(part_of(place), "attr") && place->left != run->event)
		return attribute(walk, place);
	if (str_eq(place->name, "cpu") && place->left == run->event)
		return init_case->target == ON_TASK ? term_const(terms, -1, READS_CPU) :
						      term_reading(terms, place, READS_CPU);
	/* The core has copied the period there. */
	if (str_eq(place->name, "sample_period"))
		return attribute(walk, place);
	if (name_in(place->name, "attach_state target") && init_case->target)
		return term_const(
			terms, init_case->target == ON_TASK ? constant(run, "PERF_ATTACH_TASK") : 0,
			READS_CPU);
	return term_reading(terms, place, READS_OTHER);
}

static const struct term *group_member(struct walk *walk, const struct term *place)
{
	struct init_run *run = walk->context;
	const struct term *object = term_root(place);

	run->outcome.identifies |= is_foreign(run, object) && name_in(place->name, "pmu type");
	if (str_eq(place->name, "pmu") && place->left == object)
		return is_foreign(run, object)	? run->other_pmu :
		       is_software(run, object) ? run->software_pmu :
						  run->pmu;
	if (str_eq(place->name, "group_leader") && run->init_case.group)
		return term_address(&walk->terms, run->leader);
	if (str_eq(place->name, "nr_siblings") && run->init_case.group == GROUP_NEW)
		return term_const(&walk->terms, 0, 0);
	if (object == run->event)
		return event_member(walk, place);
	if (str_eq(place->name, "type") && str_eq(part_of(place), "attr"))
		return term_const(&walk->terms,
				  NUMBER_OF(is_foreign(run, object)  ? TYPE_FOREIGN :
					    is_software(run, object) ? TYPE_SOFTWARE :
								       run->init_case.type),
				  0);
	return NULL;
}

static const struct term *pmu_member(struct walk *walk, const struct term *place,
				     const struct node *node)
{
	static const char *const contexts[] = { "perf_invalid_context", "perf_hw_context",
						"perf_sw_context" };
	const struct init_run *run = walk->context;
	const struct init_behaviour *behaviour = run->driver->behaviour;
	const struct term *root = term_root(place), *own = term_root(run->pmu);
	const char *owner = program_owner(walk->program, node);
	bool foreign = root->kind == TERM_DEREF && root->left == run->other_pmu;

	if (!foreign && !(owner ? str_eq(owner, "pmu") :
				  place->left == term_deref(&walk->terms, run->pmu) ||
					  node_is(node_kid(node, 0), NODE_MEMBER, "pmu")))
		return NULL;
	if (str_eq(place->name, "task_ctx_nr"))
		return term_const(
			&walk->terms,
			constant(run, contexts[foreign ? CONTEXT_INVALID : behaviour->context]), 0);
	if (foreign)
		return term_const(&walk->terms, NUMBER_OF(TYPE_FOREIGN), 0);
	/* Another static PMU of the same driver. */
	if (run->pmu->kind == TERM_ADDRESS && root->kind == TERM_NAME && root != own)
		return term_const(&walk->terms, NUMBER_OF(TYPES), 0);
	return term_const(&walk->terms, NUMBER_OF(behaviour->registered), 0);
}

/* A driver may know its own PMUs by a callback, or by a capability that only a CPU's PMU has. */
static const struct term *other_pmu_member(struct walk *walk, const struct term *place,
					   const struct node *node)
{
	const struct init_run *run = walk->context;

	if (place->left != term_deref(&walk->terms, run->other_pmu) &&
	    place->left != term_deref(&walk->terms, run->software_pmu))
		return NULL;
	if (name_in(place->name, DRIVER_CALLBACKS))
		return place->left->left;
	if (str_eq(place->name, "capabilities") && node_is(node->parent, NODE_BINARY, "&") &&
	    node_find(node->parent, NODE_NAME, SEVERAL_CPU_PMUS))
		return term_const(&walk->terms, 0, 0);
	return NULL;
}

/* Whether @node reads a copy of pmu->type that the driver keeps, as in "attr.type != unit->type". */
static bool is_saved_type(const struct init_run *run, const struct term *place,
			  const struct node *node)
{
	const struct c_program *program = &run->ctx->program;
	const struct term *root = term_root(place);
	const struct node *other = NULL;

	if (place->frame || is_member(run, root) || root->left == run->other_pmu)
		return false;
	vec_each(copy, &run->driver->behaviour->type_copies)
		if (node_is(node, (*copy)->kind, (*copy)->text))
			return true;
	if (node->parent->kind == NODE_BINARY && name_in(node->parent->text, "== !="))
		other = node_kid(node->parent, !node->position);
	return node_is(node, NODE_MEMBER, "type") && node_is(other, NODE_MEMBER, "type") &&
	       str_eq(program_owner(program, other), "perf_event_attr") &&
	       run->driver->identity.slot &&
	       str_eq(program_owner(program, node), run->driver->identity.slot->owner);
}

static const struct term *load(struct walk *walk, const struct term *place, const struct node *node)
{
	struct init_run *run = walk->context;

	if (is_saved_type(run, place, node))
		return term_const(&walk->terms, NUMBER_OF(run->driver->behaviour->registered), 0);
	if (place->kind != TERM_MEMBER)
		return NULL;
	note_trust(run, place, node);
	if (run->init_case.group == GROUP_SOFTWARE && is_software(run, term_root(place)) &&
	    is_opaque(place)) {
		run->guest_read = node;
		return term_reading(&walk->terms, place, READS_GUEST);
	}
	if (is_member(run, term_root(place)))
		return group_member(walk, place);
	if (node->kind == NODE_MEMBER && name_in(place->name, "type task_ctx_nr"))
		return pmu_member(walk, place, node);
	return other_pmu_member(walk, place, node);
}

static void store(struct walk *walk, struct path_state *state, const struct term *place,
		  const struct node *node)
{
	struct init_run *run = walk->context;

	note_trust(run, place, node);
	if (term_root(place) != run->event)
		return;
	nodes_add(run->ctx->arena, &run->outcome.writes, node);
	if (place->left == run->event && str_eq(place->name, "cpu"))
		state->marks |= WROTE_CPU;
	if (str_eq(place->name, "type") && str_eq(part_of(place), "attr"))
		state->marks |= WROTE_TYPE;
}

/* The core's inline helpers, for an event at @object. */
static const struct term *predicate(struct walk *walk, const char *name, const struct term *object)
{
	const struct init_run *run = walk->context;
	struct terms *terms = &walk->terms;
	const struct term *attr = term_member(terms, object, "attr");

	if (name_in(name, CORE_PREDICATES) && is_member(run, object))
		return term_const(terms,
				  is_software(run, object) ||
					  (!is_foreign(run, object) &&
					   run->driver->behaviour->context == CONTEXT_SW),
				  0);
	if (object != run->event)
		return NULL;
	if (str_eq(name, "is_sampling_event"))
		return attribute(walk, term_member(terms, attr, "sample_period"));
	if (str_eq(name, "event_has_any_exclude_flag"))
		return attribute(walk, term_member(terms, attr, "exclude_any"));
	if (name_in(name, "has_branch_stack needs_branch_stack"))
		return attribute(walk, term_member(terms, attr, "branch_sample_type"));
	return NULL;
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
		first->kind == TERM_ADDRESS ? predicate(walk, call->name, first->left) : NULL;
	const struct nodes *targets = program_targets(walk->program, call->node);
	bool direct = *call->name;

	if (!value && first == run->other_pmu && !targets->n)
		value = term_op(&walk->terms, "container_of", first, first);
	if (value) {
		walk_result(walk, *state, value);
		return true;
	}
	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++) {
		const struct term *argument = call->arguments[i];
		const struct term *object =
			argument->kind == TERM_ADDRESS ? term_root(argument) : NULL;

		if (object && is_foreign(run, object) && is_private(run, call, targets))
			nodes_add(run->ctx->arena, &run->outcome.trusts, call->node);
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
	    (mask || (equal && !is_member(run, term_root(term->left)) !=
				       !is_member(run, term_root(term->right)))))
		state->marks |=
			VETTED_CPU | (!mask || lists_owners(run, term->node) ? ON_OWNER : 0);
}

/* The early errors are -ENOENT, and those that come before the second test of the config. */
static bool traces(struct walk *walk, int64_t number, struct tested tested)
{
	const struct init_run *run = walk->context;

	if (run->errors != TRACE_EARLY)
		return run->errors == TRACE_ALL;
	return number == -constant(run, "ENOENT") || !(tested.prior & READS_CONFIG);
}

static const struct hooks hooks = { load, store, call, loop, decide, traces };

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

static void read_end(struct init_run *run, const struct path_state *end)
{
	struct init_outcome *outcome = &run->outcome;
	const struct term *value = end->value;
	struct refusal refusal = {
		value->node, term_is_error(value) && value->number == -constant(run, "ENOENT"),
		end->marks & WROTE_TYPE, value->returned ? value->tested : end->tested
	};

	if (run->init_case.type == TYPE_FOREIGN && run->unseen.n &&
	    (nodes_has(&run->unseen, value->node) || refusal.enoent))
		outcome->unread = run->unseen.at[0];
	else if (value->kind == TERM_RESULT && is_unread(run, value->node))
		outcome->unread = value->node;
	outcome->vets_cpu |= !!(end->marks & VETTED_CPU);
	if (state_truth(end, value) != KNOWN_TRUE) {
		outcome->accepts = true;
		outcome->binds |= end->marks & WROTE_CPU;
		outcome->leaves_cpu |= !(end->marks & (WROTE_CPU | ON_OWNER));
	} else if (value->node && (term_is_error(value) || value->kind == TERM_RESULT)) {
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
			     event_member(walk, term_member(terms, run.event, "cpu")),
			     (struct value_range){ .high = INT32_MAX });
	arguments[0] = term_address(terms, run.event);
	ends = pmu_walk(ctx, walk, driver->behaviour->init, start, arguments);
	vec_each(end, &ends)
		read_end(&run, end);
	return run.outcome;
}
