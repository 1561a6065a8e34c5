// SPDX-License-Identifier: GPL-2.0-only
/* How event_init validates the group that an event joins. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "group-foreign",
		.severity = SEVERITY_ERROR,
		.summary = "Another PMU's group member is treated as this PMU's",
		.harm = "The core refuses a group of two hardware PMUs only after event_init "
			"has run. Until then the leader or a sibling may be anybody's, and its "
			"pmu, hw and config mean something else. It is a note if they are only "
			"read, and taken for no pointer or index, or if the architecture has no other "
			"hardware PMU. That a software member gets there is always an error.",
		.bad = "for_each_sibling_event(sibling, leader)\n"
		       "\tif (!is_software_event(sibling))\n"
		       "\t\tused |= BIT(sibling->hw.idx);",
		.good = "for_each_sibling_event(sibling, leader)\n"
			"\tif (sibling->pmu == event->pmu)\n"
			"\t\tused |= BIT(sibling->hw.idx);",
		.cure = "Compare each member's pmu with event->pmu before using anything else "
			"of it, the leader's too.",
	},
	{
		.id = "group-leader-walk",
		.severity = SEVERITY_WARNING,
		.summary = "The siblings of a new leader are walked",
		.harm = "for_each_sibling_event() asserts that the leader's context is locked. "
			"An event that leads its own group has no context yet in event_init, so "
			"lockdep warns on an ordinary open.",
		.bad = "for_each_sibling_event(sibling, event->group_leader)\n"
		       "\tcounters++;",
		.good = "if (event->group_leader == event)\n"
			"\treturn 0;\n"
			"for_each_sibling_event(sibling, event->group_leader)\n"
			"\tcounters++;",
		.cure = "Skip the group's validation when event->group_leader is the event.",
	},
	{
		.id = "group-size",
		.severity = SEVERITY_ERROR,
		.summary = "A group is not checked against the counters, or overruns an array",
		.harm = "A user chooses the size of a group. One that is collected in an array "
			"without a bound overwrites what follows it. One that is merely "
			"accepted can never be scheduled, and counts nothing without an error: "
			"that is only a note.",
		.bad = "for_each_sibling_event(sibling, leader)\n"
		       "\tmembers[n++] = sibling;\n"
		       "return n <= DEMO_COUNTERS;",
		.good = "for_each_sibling_event(sibling, leader) {\n"
			"\tif (n == DEMO_COUNTERS)\n"
			"\t\treturn false;\n"
			"\tmembers[n++] = sibling;\n"
			"}\n"
			"return true;",
		.cure = "Count the group's members in event_init, test the count before each "
			"store, and return -EINVAL if they do not fit.",
	},
};

#define TAKES_ROOM \
	"set_bit __set_bit test_and_set_bit __test_and_set_bit bitmap_* find_* hweight* atomic_*"

static struct init_outcome ask(struct pmu_ctx *ctx, const struct driver *driver, int group)
{
	return init_run_case(ctx, driver,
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

static void check_overrun(struct pmu_ctx *ctx, const struct driver *driver, const struct node *loop)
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
			pmu_emit(ctx,
				 (struct pmu_report){ "group-size", node,
						      driver->behaviour->init->text,
						      .key = "overrun" },
				 "each sibling is stored in %s with no test that it has room",
				 node_spelling(ctx->arena, node_kid(target, 0)));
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

static void check_size(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct init_outcome outcome = ask(ctx, driver, GROUP_OWN);
	bool counted = false;

	vec_each(loop, &outcome.walks) {
		check_overrun(ctx, driver, *loop);
		counted |= counts(&ctx->program, *loop);
	}
	/* Such a group only fails to be scheduled, and some drivers choose to let it. */
	if (outcome.accepts && !counted && driver->behaviour->scarce)
		pmu_emit(ctx,
			 (struct pmu_report){ "group-size", driver->behaviour->init,
					      .key = "unchecked", .as_note = true },
			 "event_init accepts a group of any size, but add can run out of counters");
}

/*
 * The leader and the siblings each need a test. One that is missing leads to many uses, so only
 * the first in each file is reported, and each write. Returns whether there was any.
 */
static bool report_misuse(struct pmu_ctx *ctx, const struct node *init,
			  const struct init_outcome *outcome, const char *role, bool software,
			  bool rivals)
{
	struct pmu_report report = { "group-foreign", .via = init->text };
	struct strv files = { 0 };

	report.as_note = !software && !rivals;
	vec_each(write, &outcome->corrupts) {
		report.at = *write;
		strv_push(ctx->arena, &files, (*write)->file->path);
		report.key = "write";
		pmu_emit(ctx, report,
			 "this writes to a member of the group that may be another PMU's");
	}
	report.key = role;
	vec_each(trust, &outcome->trusts) {
		/* To look at a member's config, and then refuse the group anyway, does no harm. */
		if ((!outcome->accepts && name_in((*trust)->text, "config*")) ||
		    strv_has(&files, (*trust)->file->path))
			continue;
		strv_push(ctx->arena, &files, (*trust)->file->path);
		report.at = *trust;
		report.as_note = !software && !(rivals && outcome->strays);
		pmu_emit(ctx, report, "a %s of another %s gets here, and is treated as this PMU's",
			 role, software ? "PMU, even a software event," : "hardware PMU");
	}
	return files.n;
}

/* At worst a valid group is refused, so this is a note. */
static void check_software(struct pmu_ctx *ctx, const struct driver *driver,
			   struct init_outcome outcome)
{
	if (outcome.trusts.n)
		pmu_emit(
			ctx,
			(struct pmu_report){
				"group-foreign", outcome.trusts.at[0],
				driver->behaviour->init->text, .key = "software", .as_note = true,
				.cure = "Skip each member for which is_software_event() is true." },
			"a software event of the group gets here, and is read as one of this PMU's");
}

/* Whether another hardware PMU can be in a machine that has this one, add-in cards aside. */
static bool has_rivals(const struct pmu_ctx *ctx, const struct driver *driver)
{
	const char *path = driver->site->file->path;

	vec_each(other, &ctx->drivers)
		if (other->site != driver->site && other->behaviour->context != CONTEXT_SW &&
		    path_links(other->site->file->path, path))
			return true;
	return !path_arch(path) || driver->behaviour->system;
}

static void check_foreign(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct node *init = driver->behaviour->init;
	struct init_outcome leader = ask(ctx, driver, GROUP_FOREIGN_LEADER);
	struct init_outcome sibling = ask(ctx, driver, GROUP_FOREIGN_SIBLING);
	struct init_outcome software = ask(ctx, driver, GROUP_SOFTWARE);
	bool rivals = has_rivals(ctx, driver);
	bool misused =
		report_misuse(ctx, init, &leader, "group leader", software.reads_software, rivals);

	misused |= report_misuse(ctx, init, &sibling, "sibling", software.reads_software, rivals);
	if (misused)
		return;
	check_software(ctx, driver, software);
	if (sibling.accepts && !sibling.identifies && sibling.walks.n &&
	    counts(&ctx->program, sibling.walks.at[0]))
		pmu_emit(
			ctx,
			(struct pmu_report){ "group-foreign", sibling.walks.at[0], init->text,
					     .key = "counted", .as_note = true },
			"a sibling of another hardware PMU is counted as if it used this PMU's counters");
}

static void check_groups(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct node *init = driver->behaviour->init;
	struct init_outcome outcome;

	if (!init || driver->behaviour->context == CONTEXT_SW)
		return;
	check_size(ctx, driver);
	if (!nodes_find(&driver->code, NODE_MEMBER, "group_leader") &&
	    !nodes_find(&driver->code, NODE_EACH, "for_each_sibling_event"))
		return;
	outcome = ask(ctx, driver, GROUP_NEW);
	if (ctx->features.sibling_walk_needs_context)
		vec_each(loop, &outcome.walks)
			pmu_emit(
				ctx,
				(struct pmu_report){ .rule = "group-leader-walk",
						     .at = *loop,
						     .via = init->text },
				"the siblings of a new leader are walked before it has a context to lock");
	check_foreign(ctx, driver);
}

PMU_RULES(rules, .for_pmu = check_groups)
