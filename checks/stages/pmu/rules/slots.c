// SPDX-License-Identifier: GPL-2.0-only
/* The driver's record of which event has which counter: a table of events, or a mask. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "slot-busy",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "add can hand out a counter that is in use",
		.harm = "Two events then program one counter. The second resets the first's count, and "
			"the del of either stops both.",
		.bad = "demo->events[DEMO_CYCLES] = event;",
		.good = "if (demo->events[DEMO_CYCLES])\n"
			"\treturn -EAGAIN;\n"
			"demo->events[DEMO_CYCLES] = event;",
		.cure = "Test that the counter is free, and record that it is taken.",
	},
	{
		.id = "slot-leak",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "del does not give back the counter that add took",
		.harm = "The PMU runs out of counters for good, or goes on to use an event that has "
			"been freed.",
		.bad = "demo_stop(event, PERF_EF_UPDATE);",
		.good = "demo_stop(event, PERF_EF_UPDATE);\n"
			"demo->events[hwc->idx] = NULL;\n"
			"clear_bit(hwc->idx, demo->used);",
		.cure = "Clear in del each bit and slot that add sets.",
	},
	{
		.id = "slot-empty",
		.severity = SEVERITY_ERROR,
		.summary = "A handler uses the event of a slot that may be empty",
		.harm = "A counter's overflow can still be pending when del has emptied its slot, or "
			"at probe. The handler then follows NULL.",
		.bad = "for_each_set_bit(i, &status, DEMO_COUNTERS)\n"
		       "\tdemo_update(demo->events[i]);",
		.good = "for_each_set_bit(i, &status, DEMO_COUNTERS)\n"
			"\tif (demo->events[i])\n"
			"\t\tdemo_update(demo->events[i]);",
		.cure = "Test the slot for NULL.",
	},
};

#define TESTS_BIT \
	"test_bit test_and_set_bit* __test_and_set_bit find_first_zero_bit find_next_zero_bit bitmap_find_*"

struct slots {
	struct pmu_ctx *ctx;
	struct nodes add, del; /* with what they call */
	const struct node *table; /* a use of the member */
	const struct node *handler;
	VEC(const struct term *) found; /* what the handler has read from the table */
};

/* The member that holds the mask which @node, a bit operation of @list, works on. */
static const struct node *mask_of(const struct node *node, const char *list)
{
	const struct node *mask;

	if (!node_calls(node, list))
		return NULL;
	mask = object_of(node_argument(node, !name_in(node->text, "find_* bitmap_*")));
	if (mask && mask->local && mask->local->kids.n)
		mask = object_of(node_last(mask->local));
	return mask;
}

/* Whether @code changes the mask or table @member, by a call of @list or by an assignment. */
static bool changes(const struct nodes *code, const struct node *member, const char *list)
{
	vec_each(function, code) {
		node_walk(node, *function) {
			const struct node *target = mask_of(node, list);

			if (node->kind == NODE_ASSIGN)
				target = object_of(node_kid(node, 0));
			else if (
				node_calls(
					node,
					"WRITE_ONCE RCU_INIT_POINTER rcu_assign_pointer smp_store_release xchg cmpxchg memset memmove __assign_bit assign_bit") ||
				(!*list && node->local && node_is(node->parent, NODE_UNARY, "*") &&
				 node_is(node->parent->parent, NODE_ASSIGN, "=")))
				target = node_find(node->local ? *function : node, NODE_MEMBER,
						   member->text);
			/* A mask that is passed to a helper may be any. */
			if (node_is(target, member->kind, member->text) ||
			    (target && target->local && node->kind == NODE_CALL &&
			     target->local->type.pointer))
				return true;
		}
	}
	return false;
}

/* Whether @code tests the slot @slot, or with @any some slot of its table. */
static bool tests(const struct nodes *code, const struct node *slot, bool any)
{
	vec_each(function, code) {
		node_walk(node, *function) {
			const struct node *other = node;

			if (node->local && is_condition(node))
				other = value_source(node, NODE_MEMBER, object_of(slot)->text);
			if (other && other != node)
				other = other->parent;
			else if (node->kind != NODE_INDEX || !is_condition(node))
				continue;
			if (node_is(other, NODE_INDEX, NULL) &&
			    node_is(object_of(other), NODE_MEMBER, object_of(slot)->text) &&
			    (any || same_spelling(node_last(other), node_last(slot))))
				return true;
		}
	}
	return false;
}

/* "events[n++] = event" fills a list, not a table. */
static bool appends(const struct nodes *code, const struct node *index)
{
	const struct node *count = value_source(index, NODE_MEMBER, "*");

	vec_each(function, code) {
		node_walk(node, *function)
			if (count && !name_in(count->text, "idx config* attr hw") &&
			    (node->kind == NODE_STEP || node->kind == NODE_ASSIGN) &&
			    node_is(node_kid(node, 0), NODE_MEMBER, count->text))
				return true;
	}
	return node_find(index, NODE_STEP, "++");
}

/* A search beside the store to a @fixed slot is for the other slots. */
static bool is_known_free(struct slots *slots, const struct driver *driver, const struct node *slot,
			  bool fixed)
{
	struct nodes code = code_of(slots->ctx, driver, "event_init add"), others = { 0 };

	vec_each(function, &slots->add)
		if (*function != node_holder(slot))
			vec_push(slots->ctx->arena, &others, *function);
	if (fixed)
		return tests(&slots->add, slot, false) || tests(&others, slot, true) ||
		       nodes_find(&slots->add, NODE_CALL,
				  "test_bit test_and_set_bit* __test_and_set_bit");
	return tests(&slots->add, slot, true) ||
	       nodes_find(&slots->add, NODE_NAME, "EAGAIN ENOSPC EBUSY") ||
	       nodes_find(&code, NODE_CALL, TESTS_BIT " ffz ffs __ffs ida_* idr_* cmpxchg");
}

static void check_store(struct slots *slots, const struct driver *driver, const struct node *slot)
{
	struct pmu_ctx *ctx = slots->ctx;
	const struct node *table = object_of(slot), *index = node_last(slot);
	int64_t number;
	bool fixed = program_constant(&ctx->program, index, &number);
	const struct node *source = value_source(index, NODE_CALL, "*");
	bool by_pointer = index->local && node_is(node_last(index->local), NODE_CALL, "");

	if (appends(&slots->add, index))
		return;
	if (!by_pointer &&
	    (!source || node_calls(source, "FIELD_GET") ||
	     program_function(&ctx->program, node_kid(source, 0))) &&
	    !is_known_free(slots, driver, slot, fixed))
		pmu_emit(ctx, (struct pmu_report){ "slot-busy", slot, .key = "untested" },
			 "the event gets this slot of %s without a test that it is free",
			 table->text);
	if (changes(&slots->del, table, ""))
		slots->table = table;
	else if (tests(&driver->kin, slot, true) || !nodes_find(&slots->del, NODE_CALL, CLEARS_BIT))
		pmu_emit(ctx, (struct pmu_report){ "slot-leak", slots->del.at[0], .key = "table" },
			 "del leaves the event in %s, where add put it", table->text);
}

static bool is_never_marked(const struct slots *slots, const struct driver *driver,
			    const struct node *mask)
{
	if (mask->kind == NODE_MEMBER)
		return !changes(&driver->code, mask, SETS_BIT " bitmap_set");
	/* A helper that is given the mask: add must set a bit somewhere. */
	return mask->local && mask->local->parent->kind == NODE_FUNCTION &&
	       !nodes_find(&slots->add, NODE_CALL, SETS_BIT " bitmap_set __assign_bit") &&
	       nodes_find(&slots->del, NODE_CALL, CLEARS_BIT);
}

static void check_mask(struct slots *slots, const struct driver *driver, const struct node *node)
{
	struct pmu_ctx *ctx = slots->ctx;
	const struct node *searched = mask_of(node, "find_first_zero_bit find_next_zero_bit");
	const struct node *set = mask_of(node, SETS_BIT);
	int64_t bit;

	if (searched && is_never_marked(slots, driver, searched))
		pmu_emit(ctx, (struct pmu_report){ "slot-busy", node, .key = "unmarked" },
			 "a free counter is sought in %s, but never marked as taken",
			 searched->text);
	if (node_is(set, NODE_MEMBER, NULL) &&
	    !program_constant(&ctx->program, node_argument(node, 0), &bit) &&
	    node_holder(node)->file == slots->del.at[0]->file &&
	    !changes(&slots->del, set, CLEARS_BIT " bitmap_*") &&
	    !changes(&driver->kin, set, CLEARS_BIT " bitmap_clear bitmap_andnot"))
		pmu_emit(ctx, (struct pmu_report){ "slot-leak", slots->del.at[0], .key = "mask" },
			 "del does not clear the bit that add sets in %s", set->text);
}

static const struct term *load(struct walk *walk, const struct term *place, const struct node *node)
{
	struct slots *slots = walk->context;

	if (node->kind == NODE_INDEX && node_is(object_of(node), NODE_MEMBER, slots->table->text) &&
	    !str_eq(place->right->name, "idx"))
		vec_push(walk->terms.arena, &slots->found, place);
	return NULL;
}

static bool is_found(const struct slots *slots, const struct term *pointer)
{
	vec_each(event, &slots->found)
		if (*event == pointer)
			return true;
	return false;
}

static void check_use(struct walk *walk, const struct path_state *state, const struct term *pointer,
		      const struct node *node)
{
	const struct slots *slots = walk->context;

	if (!state->marks && is_found(slots, pointer) && state_truth(state, pointer) != KNOWN_TRUE)
		pmu_emit(slots->ctx,
			 (struct pmu_report){ "slot-empty", slots->handler,
					      .key = slots->table->text },
			 "an event from %s is used in %s without a test for NULL",
			 slots->table->text, node_holder(node)->text);
}

/* Paths that are joined forget which slot was tested, so one test in a loop stands for all. */
static void decide(struct walk *walk, struct path_state *state, const struct term *term, bool truth)
{
	(void)truth;
	state->marks |= is_found(walk->context, term) && term->right->kind != TERM_CONST;
}

static void visit(struct walk *walk, struct path_state *state, const struct node *node)
{
	if (node->kind == NODE_MEMBER && node->arrow && !node_is(node->parent, NODE_UNARY, "&")) {
		const struct term *root = term_root(walk_place(walk, state, node));

		if (root->kind == TERM_DEREF)
			check_use(walk, state, root->left, node);
	}
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	for (size_t i = 0; name_in(call->name, "perf_* local64_*") && i < 2; i++) {
		const struct term *root = term_root(call->arguments[i]);

		check_use(walk, state, root->kind == TERM_DEREF ? root->left : root, call->node);
	}
	return false;
}

/* A handler that looks at a mask which add keeps knows the slots that are in use. */
static bool knows_used(const struct slots *slots, const struct driver *driver,
		       const struct nodes *reached)
{
	struct nodes code = { 0 };

	vec_each(function, reached)
		if (!nodes_has(&driver->callbacks, *function))
			vec_push(slots->ctx->arena, &code, *function);
	vec_each(function, &slots->add) {
		node_walk(node, *function) {
			const struct node *mask = node_is(node, NODE_ASSIGN, "|=") ?
							  object_of(node_kid(node, 0)) :
							  mask_of(node, SETS_BIT " bitmap_*");

			if (node_is(mask, NODE_MEMBER, NULL) &&
			    !name_in(mask->text, "state flags config*") &&
			    nodes_find(&code, NODE_MEMBER, mask->text))
				return true;
		}
	}
	return false;
}

static void check_handlers(struct slots *slots, const struct driver *driver)
{
	static const struct hooks hooks = {
		.load = load, .call = call, .decide = decide, .visit = visit
	};
	struct nodes handlers = code_handlers(slots->ctx, driver);

	vec_each(handler, &handlers) {
		SCRATCH(scratch);
		struct nodes code = program_reach(&slots->ctx->program, *handler);
		struct walk *walk = walk_new(scratch, &slots->ctx->program, &hooks, slots);

		if (!nodes_find(&code, NODE_MEMBER, slots->table->text) ||
		    knows_used(slots, driver, &code) ||
		    nodes_find(&code, NODE_CALL, "perf_pmu_register perf_pmu_unregister cpuhp_*"))
			continue;
		slots->handler = *handler;
		walk->terms.patience = FEW_PATHS;
		slots->found = (__typeof__(slots->found)){ 0 };
		pmu_walk(slots->ctx, walk, *handler, (struct path_state){ 0 }, NULL);
	}
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct slots slots = { ctx, code_of(ctx, driver, "add"),
			       .del = code_of(ctx, driver, "del") };

	if (!slots.del.n || str_starts(driver->site->file->path, "kernel/"))
		return;
	vec_each(function, &slots.add) {
		node_walk(node, *function) {
			const struct node *slot = node_kid(node, 0);

			if (node->kind == NODE_CALL)
				check_mask(&slots, driver, node);
			else if (node_is(node, NODE_ASSIGN, "=") && slot->kind == NODE_INDEX &&
				 node_is(object_of(slot), NODE_MEMBER, NULL) &&
				 node_last(node)->local &&
				 str_eq(node_last(node)->local->tag, "perf_event") &&
				 node_last(node)->local->parent == *function)
				check_store(&slots, driver, slot);
		}
	}
	if (slots.table)
		check_handlers(&slots, driver);
}

PMU_RULES(rules, .for_pmu = check_pmu)
