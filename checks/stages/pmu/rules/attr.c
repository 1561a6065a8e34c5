// SPDX-License-Identifier: GPL-2.0-only
/* Members of perf_event_attr that mean something only together with another. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "attr-meaning",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A member of attr is used without the one that gives it its meaning",
		.harm = "With attr.freq, sample_period holds a frequency. PERF_COUNT_HW_CPU_CYCLES is 0, "
			"and as a raw config that is another event. Valid events are refused, or "
			"count the wrong thing.",
		.bad = "if (event->attr.sample_period < DEMO_MIN_PERIOD)",
		.good = "if (!event->attr.freq && event->attr.sample_period < DEMO_MIN_PERIOD)",
		.cure = "Test attr.freq, or attr.type, first.",
	},
	{
		.id = "sample-half",
		.severity = SEVERITY_WARNING,
		.summary = "A sample's registers or branches are only half taken care of",
		.harm = "A PMU that cannot give the user's registers cannot give those at the interrupt "
			"either. A branch that is filtered by its target alone shows kernel addresses "
			"to any user.",
		.bad = "if (!kernel_allowed && kernel_ip(to))",
		.good = "if (!kernel_allowed && (kernel_ip(to) || kernel_ip(from)))",
		.cure = "Treat REGS_USER and REGS_INTR alike, and both ends of a branch.",
	},
	{
		.id = "privilege-test",
		.severity = SEVERITY_WARNING,
		.summary = "perfmon_capable() decides what a task's event may see",
		.harm = "It bypasses perf_event_paranoid and the security hook, so the administrator's "
			"policy does not hold for this PMU.",
		.bad = "if (wants_addresses && !perfmon_capable())\n"
		       "\treturn -EACCES;",
		.good = "if (wants_addresses)\n"
			"\treturn perf_allow_kernel();",
		.cure = "Use perf_allow_kernel() or perf_allow_cpu().",
	},
};

static const struct node *attr_member(const struct c_program *program, const struct node *value,
				      const char *list)
{
	const struct node *member = value_source(value, NODE_MEMBER, list);

	return member && str_eq(program_owner(program, member), "perf_event_attr") ? member : NULL;
}

/* Whether @function, or each way to it, looks at a member in @list. */
static bool looks_at(struct pmu_ctx *ctx, const struct node *function, const char *list, int hops)
{
	const struct nodes *callers = code_callers(ctx, function);
	bool all = hops && callers->n;

	if (attr_member(&ctx->program, function, list))
		return true;
	vec_each(caller, callers)
		all = all && looks_at(ctx, *caller, list, hops - 1);
	return all;
}

static bool serves_one_type(const struct pmu_ctx *ctx, const struct node *function)
{
	vec_each(driver, &ctx->drivers) {
		unsigned int types = 0;

		for (int type = 0; type < TYPES; type++)
			types += driver->behaviour->outcomes[type].accepts;
		if (types == 1 && nodes_has(&driver->code, function))
			return true;
	}
	return false;
}

static void check_comparison(struct pmu_ctx *ctx, const struct node *test)
{
	const struct node *function = node_holder(test);

	for (size_t side = 0; side < 2; side++) {
		const struct node *one = node_kid(test, side), *other = node_kid(test, !side);

		if (*test->text == '=' && str_starts(other->text, "PERF_COUNT_HW_") &&
		    !str_starts(other->text, "PERF_COUNT_HW_CACHE_") && one->kind == NODE_MEMBER &&
		    attr_member(&ctx->program, one, "config") &&
		    !looks_at(ctx, function, "type", 1) && !serves_one_type(ctx, function))
			pmu_emit(ctx, (struct pmu_report){ "attr-meaning", test, .key = "type" },
				 "attr.config is compared with %s, whatever attr.type is",
				 other->text);
		if (*test->text != '=' && one->kind == NODE_MEMBER && !node_is_null(other) &&
		    attr_member(&ctx->program, one, "sample_period") &&
		    !looks_at(ctx, function, "freq", 1))
			pmu_emit(
				ctx, (struct pmu_report){ "attr-meaning", test, .key = "freq" },
				"attr.sample_period is held against a limit, though it may be a frequency");
	}
}

static void check_registers(struct pmu_ctx *ctx, const struct node *function)
{
	const struct node *user = node_find(function, NODE_MEMBER, "sample_regs_user");
	const struct node *flag = node_find(function, NODE_NAME, "PERF_SAMPLE_REGS_USER");
	bool other = node_find(function, NODE_NAME, "PERF_SAMPLE_REGS_INTR");

	if (user && other && !node_find(function, NODE_MEMBER, "sample_regs_intr"))
		pmu_emit(ctx, (struct pmu_report){ "sample-half", user, .key = "mask" },
			 "sample_regs_user is tested, and sample_regs_intr is not");
	else if (flag && !other && !user && node_is(flag->parent, NODE_BINARY, "|") &&
		 node_find(function, NODE_NAME,
			   "PERF_SAMPLE_CALLCHAIN PERF_SAMPLE_IP PERF_SAMPLE_BRANCH_STACK"))
		pmu_emit(ctx, (struct pmu_report){ "sample-half", flag, .key = "flag" },
			 "this has PERF_SAMPLE_REGS_USER, and not PERF_SAMPLE_REGS_INTR");
}

/* Whether the truth of @test, as it is, goes into a condition or a result. */
static bool decides(const struct node *test)
{
	while (test->parent->kind == NODE_UNARY || name_in(test->parent->text, "&& ||"))
		test = test->parent;
	return test->parent->kind == NODE_IF || test->parent->kind == NODE_RETURN;
}

/* The ends of a branch have the names that they have in struct perf_branch_entry. */
static void check_branch(struct pmu_ctx *ctx, const struct node *function)
{
	const struct node *target = NULL;
	bool has_source = false;

	node_walk(node, function) {
		const struct node *end = node_calls(node, "kernel_ip is_kernel_addr") ?
						 object_of(node_argument(node, 0)) :
						 NULL;

		if (end && str_eq(end->text, "from"))
			return;
		if (end && !target && str_eq(end->text, "to") && decides(node))
			target = node;
		has_source |= str_eq(node->text, "from");
	}
	if (target && has_source)
		pmu_emit(
			ctx, (struct pmu_report){ "sample-half", target, .key = "branch" },
			"the target of a branch is tested for being the kernel's, and its source is not");
}

/* A copy of the interrupted registers gets the PMU's own marks, and must keep the rest. */
static void check_flags(struct pmu_ctx *ctx, const struct node *store)
{
	if (str_eq(program_owner(&ctx->program, store), "pt_regs") && node_kid(store, 0)->arrow &&
	    !value_source(node_last(store), NODE_MEMBER, "*"))
		pmu_emit(ctx, (struct pmu_report){ "sample-half", store, .key = "flags" },
			 "this overwrites the flags that the sample is to show");
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	if (root->kind != NODE_FUNCTION)
		return;
	node_walk(node, root)
		if (node->kind == NODE_BINARY && name_in(node->text, "== < <= > >="))
			check_comparison(ctx, node);
		else if (node_is(node, NODE_ASSIGN, "=") && str_eq(store_member(node), "flags"))
			check_flags(ctx, node);
	check_registers(ctx, root);
	if (node_find(root, NODE_CALL, "kernel_ip is_kernel_addr"))
		check_branch(ctx, root);
}

/* To refuse all who lack the privilege is no more than the core would do for a whole CPU. */
static void check_privilege(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct nodes code = driver->behaviour->takes_tasks ? code_of(ctx, driver, "event_init") :
							     (struct nodes){ 0 };

	vec_each(function, &code) {
		code_each_call(call, *function)
			if (node_calls(call, "perfmon_capable") && code_has(ctx, *function) &&
			    !(node_is(call->parent->parent, NODE_IF, NULL) &&
			      !branch_around(call) && *function == driver->init))
				pmu_emit(
					ctx,
					(struct pmu_report){ "privilege-test", call,
							     .via = driver->init->text },
					"perfmon_capable() ignores perf_event_paranoid and the security hook");
	}
}

PMU_RULES(rules, .for_pmu = check_privilege, .for_code = check_code)
