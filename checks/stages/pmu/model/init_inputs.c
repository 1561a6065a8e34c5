// SPDX-License-Identifier: GPL-2.0-only
/* What event_init sees of the event, its group and their PMUs, in each struct init_case. */
#include "base/digest.h"
#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/model/init_run.h"

/* The number of a dynamic type is far from every fixed one. */
#define NUMBER_OF(type) ((int)(type) < TYPE_MAX ? (type) : 1000 + (type))
#define CORE_PREDICATES "is_software_event in_software_context"

int64_t init_constant(const struct init_run *run, const char *name)
{
	int64_t value = 0;

	interface_constant(&run->ctx->program, name, &value);
	return value;
}

bool init_is_foreign(const struct init_run *run, const struct term *object)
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

bool init_is_member(const struct init_run *run, const struct term *object)
{
	return object == run->event ||
	       (run->init_case.group && (object == run->leader || object == run->sibling));
}

const char *event_part(const struct term *place)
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
	       (name_in(event_part(place), "hw pmu_private") || name_in(place->name, "config*"));
}

void init_note_trust(struct init_run *run, const struct term *place, const struct node *node)
{
	const struct term *root = term_root(place);
	bool cast = root->kind == TERM_DEREF && term_is_op(root->left, "container_of") &&
		    root->left->left == run->other_pmu;
	bool private = init_is_foreign(run, root) && is_opaque(place);

	if (cast || private)
		nodes_add(run->ctx->arena, &run->outcome.trusts, node);
	run->outcome.strays |=
		cast || (root->kind == TERM_DEREF && root->left->reads & READS_GUEST);
}

/* The parts of an event that tell one refusal from another. Each has a detail bit. */
static const char *const details[] = {
	"config",
	"config1",
	"config2",
	"config3",
	"config4",
	SAMPLING,
	"freq",
	"sample_type branch_sample_type",
	"precise_ip",
	"read_format",
	"inherit",
	"pinned",
	"exclusive",
	"cpu",
	"attach_state target",
	"exclude_user exclude_any",
	"exclude_kernel exclude_any",
	"exclude_hv exclude_any",
	"exclude_idle exclude_any",
	"exclude_host exclude_any",
	"exclude_guest exclude_any",
	"attr", /* any other member of it */
};

static uint32_t detail_of(const struct term *place)
{
	uint32_t bits = 0;

	for (size_t i = 0; i < ARRAY_SIZE(details) - 1; i++)
		bits |= (uint32_t)name_in(place->name, details[i]) << (DETAIL_SHIFT + i);
	if (!bits && place->kind == TERM_MEMBER && str_eq(place->left->name, "attr"))
		bits = 1U << (DETAIL_SHIFT + ARRAY_SIZE(details) - 1);
	return bits;
}

/*
 * How many conditions on the detail @bit lead to the error of @refusal. They are told apart by
 * place, and not by node: code with an #if in it is parsed once for each arm.
 */
static size_t count_tests(const struct init_outcome *outcome, const struct refusal *refusal,
			  uint32_t bit)
{
	SCRATCH(scratch);
	struct strv places = { 0 };

	vec_each(other, &outcome->refusals) {
		if (other->at != refusal->at || !(other->tested.detail & bit))
			continue;
		vec_each(test, &other->tests)
			if (test->decides && test->reads & bit)
				strv_push_unique(scratch, &places,
						 arena_printf(scratch, "%u %s",
							      test->node->first->offset,
							      node_spelling(scratch, test->node)));
	}
	return places.n ? places.n : 1;
}

static const char *route_to(struct arena *arena, const struct init_outcome *outcome,
			    const struct node *error)
{
	SCRATCH(scratch);
	struct strv tests = { 0 };
	const char *text;

	vec_each(refusal, &outcome->refusals) {
		if (refusal->at != error)
			continue;
		vec_each(test, &refusal->tests)
			strv_push_unique(scratch, &tests,
					 arena_printf(scratch, "%d %x %s", test->truth,
						      test->reads >> DETAIL_SHIFT,
						      node_spelling(scratch, test->node)));
	}
	strv_sort(&tests);
	text = strv_join(scratch, &tests, "\n");
	return tests.n ? arena_printf(arena, "%.8s", digest_of(text, strlen(text)).hex) : NULL;
}

void refusal_describe(struct arena *arena, const struct init_outcome *outcome,
		      const struct refusal *refusal, struct pmu_report *report)
{
	for (size_t i = 0; i < ARRAY_SIZE(details); i++) {
		uint32_t bit = 1U << (DETAIL_SHIFT + i);
		size_t count =
			refusal->tested.detail & bit ? count_tests(outcome, refusal, bit) : 0;

		while (count--)
			strv_push(arena, &report->inputs,
				  arena_strndup(arena, details[i], word_length(details[i])));
	}
	if (!report->inputs.n)
		strv_push(arena, &report->inputs, "other");
	report->route = route_to(arena, outcome, refusal->at);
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
		return term_reading(&walk->terms, place, READS_MODE | detail_of(place));
	return term_reading(&walk->terms, place,
			    (str_starts(place->name, "config") ? READS_CONFIG : READS_OTHER) |
				    detail_of(place));
}

const struct term *init_event_member(struct walk *walk, const struct term *place)
{
	const struct init_run *run = walk->context;
	const struct init_case *init_case = &run->init_case;
	struct terms *terms = &walk->terms;

	if (str_eq(event_part(place), "attr") && place->left != run->event)
		return attribute(walk, place);
	if (str_eq(place->name, "cpu") && place->left == run->event)
		return init_case->target == ON_TASK ?
			       term_const(terms, -1, READS_CPU) :
			       term_reading(terms, place, READS_CPU | detail_of(place));
	/* The core has copied the period there. */
	if (str_eq(place->name, "sample_period"))
		return attribute(walk, place);
	if (name_in(place->name, "attach_state target") && init_case->target)
		return term_const(
			terms,
			init_case->target == ON_TASK ? init_constant(run, "PERF_ATTACH_TASK") : 0,
			READS_CPU);
	return term_reading(terms, place, READS_OTHER | detail_of(place));
}

static const struct term *group_member(struct walk *walk, const struct term *place)
{
	struct init_run *run = walk->context;
	const struct term *object = term_root(place);

	run->outcome.identifies |= init_is_foreign(run, object) && name_in(place->name, "pmu type");
	if (str_eq(place->name, "pmu") && place->left == object)
		return init_is_foreign(run, object) ? run->other_pmu :
		       is_software(run, object)	    ? run->software_pmu :
						      run->pmu;
	if (str_eq(place->name, "group_leader") && run->init_case.group)
		return term_address(&walk->terms, run->leader);
	if (str_eq(place->name, "nr_siblings") && run->init_case.group == GROUP_NEW)
		return term_const(&walk->terms, 0, 0);
	if (object == run->event)
		return init_event_member(walk, place);
	if (str_eq(place->name, "type") && str_eq(event_part(place), "attr"))
		return term_const(&walk->terms,
				  NUMBER_OF(init_is_foreign(run, object) ? TYPE_FOREIGN :
					    is_software(run, object)	 ? TYPE_SOFTWARE :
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
			init_constant(run,
				      contexts[foreign ? CONTEXT_INVALID : behaviour->context]),
			0);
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

	if (place->frame || init_is_member(run, root) || root->left == run->other_pmu)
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

const struct term *init_load(struct walk *walk, const struct term *place, const struct node *node)
{
	struct init_run *run = walk->context;

	if (is_saved_type(run, place, node))
		return term_const(&walk->terms, NUMBER_OF(run->driver->behaviour->registered), 0);
	if (place->kind != TERM_MEMBER)
		return NULL;
	init_note_trust(run, place, node);
	if (run->init_case.group == GROUP_SOFTWARE && is_software(run, term_root(place)) &&
	    is_opaque(place)) {
		run->guest_read = node;
		run->outcome.reads_software = true;
		return term_reading(&walk->terms, place, READS_GUEST);
	}
	if (init_is_foreign(run, term_root(place)) && is_opaque(place))
		return term_reading(&walk->terms, place, READS_GUEST);
	if (init_is_member(run, term_root(place)))
		return group_member(walk, place);
	if (node->kind == NODE_MEMBER && name_in(place->name, "type task_ctx_nr"))
		return pmu_member(walk, place, node);
	return other_pmu_member(walk, place, node);
}

const struct term *init_predicate(struct walk *walk, const char *name, const struct term *object)
{
	const struct init_run *run = walk->context;
	struct terms *terms = &walk->terms;
	const struct term *attr = term_member(terms, object, "attr");

	if (name_in(name, CORE_PREDICATES) && init_is_member(run, object))
		return term_const(terms,
				  is_software(run, object) ||
					  (!init_is_foreign(run, object) &&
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
