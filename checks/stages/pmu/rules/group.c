// SPDX-License-Identifier: GPL-2.0-only
/* How event_init validates the group that an event joins. */
#include "base/str.h"
#include "stages/pmu/rules/rules.h"

#define TAKES_ROOM \
	"set_bit __set_bit test_and_set_bit __test_and_set_bit bitmap_* find_* hweight* atomic_*"

static struct init_outcome ask(struct audit *audit, const struct driver *driver, int group)
{
	return init_run_case(audit, driver,
			     (struct init_case){ driver->behaviour->usual, .group = group });
}

static bool is_stepped(const struct node *loop, const struct node *variable)
{
	node_walk(node, loop)
		if ((node->kind == NODE_STEP || node->kind == NODE_ASSIGN) && variable &&
		    node_kid(node, 0)->local == variable)
			return true;
	return false;
}

static bool varies(const struct node *loop, const struct node *expression)
{
	node_walk(node, expression)
		if (is_stepped(loop, node->local))
			return true;
	return false;
}

/* Whether, before @store, the loop leaves when a counter reaches something that is no counter. */
static bool is_bounded(const struct node *loop, const struct node *store)
{
	node_walk(node, loop) {
		const struct node *test = node->kind == NODE_IF ? node_kid(node, 0) : NULL;

		if (node == store)
			break;
		if (!test ||
		    (!node_within(store, node) && !node_find(node, NODE_RETURN, "return") &&
		     !node_find(node, NODE_BREAK, "break") && !node_find(node, NODE_GOTO, "*")))
			continue;
		node_walk(part, test)
			if (part->kind == NODE_BINARY && name_in(part->text, "== != < <= > >=") &&
			    varies(loop, node_kid(part, 0)) != varies(loop, node_kid(part, 1)))
				return true;
	}
	return false;
}

static void check_overrun(struct audit *audit, const struct driver *driver, const struct node *loop)
{
	node_walk(node, loop) {
		const struct node *target = node->kind == NODE_ASSIGN ? node_kid(node, 0) : NULL;
		bool appends = false;

		if (!node_is(target, NODE_INDEX, NULL))
			continue;
		node_walk(index, node_kid(target, 1)) {
			node_walk(step, loop)
				appends |= step->kind == NODE_STEP && index->local &&
					   node_kid(step, 0)->local == index->local &&
					   step->parent->kind != NODE_FOR;
		}
		if (appends && !is_bounded(loop, node))
			audit_report(audit,
				     (struct pmu_report){ "group-size", node,
							  driver->behaviour->init->text,
							  .key = "overrun" },
				     "each sibling is stored in %s with no test that it has room",
				     node_spelling(audit->arena, node_kid(target, 0)));
	}
}

/* Whether the function tests, returns or hands on its local @counter. */
static bool is_used(const struct node *counter)
{
	const struct node *function = node_holder(counter);

	node_walk(node, function)
		if (node->local == counter &&
		    (node->position || !node_is(node->parent->parent, NODE_STATEMENT, NULL)))
			return true;
	return false;
}

static bool is_wasted(const struct node *call)
{
	const struct node *sum = call->parent;

	return node_is(sum, NODE_ASSIGN, "+=") && node_kid(sum, 0)->local &&
	       !is_used(node_kid(sum, 0)->local);
}

/* Whether @call goes to code in sight that changes nothing, and so can only compare. */
static bool only_compares(struct c_program *program, const struct node *call)
{
	struct nodes code = program_reach(program, call);

	vec_each(function, &code) {
		node_walk(node, *function) {
			const struct node *target = node_kid(node, 0);

			if (node->kind == NODE_STEP ||
			    (node->kind == NODE_ASSIGN && (!target->local || *node->text != '=')) ||
			    node_calls(node, TAKES_ROOM) ||
			    (node_is(node, NODE_CALL, "") && !program_targets(program, node)->n))
				return false;
		}
	}
	return program_targets(program, call)->n;
}

static bool counts(struct c_program *program, const struct node *loop)
{
	node_walk(node, node_last(loop)) {
		if (node->kind == NODE_CALL && !is_wasted(node) && !only_compares(program, node) &&
		    !name_in(node->text, "is_software_event dev_* pr_*"))
			return true;
		if ((node->kind == NODE_STEP || node->kind == NODE_ASSIGN) &&
		    (!node_kid(node, 0)->local || is_used(node_kid(node, 0)->local)))
			return true;
	}
	return false;
}

static void check_size(struct audit *audit, const struct driver *driver)
{
	struct init_outcome outcome = ask(audit, driver, GROUP_OWN);
	bool counted = false;

	vec_each(loop, &outcome.walks) {
		check_overrun(audit, driver, *loop);
		counted |= counts(&audit->program, *loop);
	}
	/* Such a group only fails to be scheduled, and some drivers choose to let it. */
	if (outcome.accepts && !counted && driver->behaviour->scarce)
		audit_report(
			audit,
			(struct pmu_report){ "group-size", driver->behaviour->init,
					     .key = "unchecked", .as_note = true },
			"event_init accepts a group of any size, but add can run out of counters");
}

/*
 * The leader and the siblings each need a test. One that is missing leads to many uses, so only
 * the first in each file is reported. Returns whether there was any.
 */
static bool report_misuse(struct audit *audit, const struct node *init,
			  const struct init_outcome *outcome, const char *role)
{
	struct strv files = { 0 };

	vec_each(trust, &outcome->trusts) {
		/* To look at a member's config, and then refuse the group anyway, does no harm. */
		if ((!outcome->accepts && name_in((*trust)->text, "config*")) ||
		    strv_has(&files, (*trust)->file->path))
			continue;
		strv_push(audit->arena, &files, (*trust)->file->path);
		audit_report(
			audit,
			(struct pmu_report){ "group-foreign", *trust, init->text, .key = role },
			"a %s of another hardware PMU gets here, and is treated as this PMU's",
			role);
	}
	return files.n;
}

/* At worst a valid group is refused, so this is a note. */
static void check_software(struct audit *audit, const struct driver *driver)
{
	struct init_outcome outcome = ask(audit, driver, GROUP_SOFTWARE);

	if (outcome.trusts.n)
		audit_report(
			audit,
			(struct pmu_report){
				"group-foreign", outcome.trusts.at[0],
				driver->behaviour->init->text, .key = "software", .as_note = true,
				.cure = "Skip each member for which is_software_event() is true." },
			"a software event of the group gets here, and is read as one of this PMU's");
}

static void check_foreign(struct audit *audit, const struct driver *driver)
{
	const struct node *init = driver->behaviour->init;
	struct init_outcome leader = ask(audit, driver, GROUP_FOREIGN_LEADER);
	struct init_outcome sibling = ask(audit, driver, GROUP_FOREIGN_SIBLING);
	bool misused = report_misuse(audit, init, &leader, "group leader");

	misused |= report_misuse(audit, init, &sibling, "sibling");
	if (misused)
		return;
	check_software(audit, driver);
	if (sibling.accepts && !sibling.identifies && sibling.walks.n &&
	    counts(&audit->program, sibling.walks.at[0]))
		audit_report(
			audit,
			(struct pmu_report){ "group-foreign", sibling.walks.at[0], init->text,
					     .key = "counted", .as_note = true },
			"a sibling of another hardware PMU is counted as if it used this PMU's counters");
}

void check_groups(struct audit *audit, const struct driver *driver)
{
	const struct node *init = driver->behaviour->init;
	struct init_outcome outcome;

	if (!init || driver->behaviour->context == CONTEXT_SW)
		return;
	check_size(audit, driver);
	if (!nodes_find(&driver->code, NODE_MEMBER, "group_leader") &&
	    !nodes_find(&driver->code, NODE_EACH, "for_each_sibling_event"))
		return;
	outcome = ask(audit, driver, GROUP_NEW);
	if (audit->offer.sibling_walk_needs_context)
		vec_each(loop, &outcome.walks)
			audit_report(
				audit,
				(struct pmu_report){ .rule = "group-leader-walk",
						     .at = *loop,
						     .via = init->text },
				"the siblings of a new leader are walked before it has a context to lock");
	check_foreign(audit, driver);
}
