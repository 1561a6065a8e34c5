// SPDX-License-Identifier: GPL-2.0-only
/* Code that asks which CPU it is on, or uses that CPU's registers, where that means nothing. */
#include "base/str.h"
#include "stages/pmu/model/device.h"
#include "stages/pmu/model/pairs.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "cpu-preemptible",
		.severity = SEVERITY_WARNING,
		.summary = "smp_processor_id() is called where the task can move",
		.harm = "probe, event_init and sysfs run with preemption on. The answer may be stale at "
			"once, and a kernel with DEBUG_PREEMPT reports a BUG.",
		.bad = "demo->cpu = smp_processor_id();",
		.good = "demo->cpu = raw_smp_processor_id();",
		.cure = "Use get_cpu() and put_cpu(), or raw_smp_processor_id() if any CPU will do.",
	},
	{
		.id = "hotplug-other-cpu",
		.severity = SEVERITY_ERROR,
		.summary = "A prepare or dead callback acts on the CPU that it runs on",
		.harm = "Those callbacks run on another CPU than the one that comes or goes. They "
			"disturb the counters there, and leave those of the right CPU as they were.",
		.bad = "wrmsrq(MSR_DEMO_CTL, 0);\t/* in the dead callback */",
		.cure = "Do it in the starting or dying callback, which runs on the CPU itself.",
	},
};

#define ASKS_CPU "smp_processor_id this_cpu_ptr __this_cpu_read __this_cpu_write"
#define ACTS_HERE "wrmsr wrmsrl wrmsrq write_sysreg* mtspr csr_write apic_write " ASKS_CPU
#define PINNING_GUARDS "spinlock* raw_spinlock* irq irqsave preempt* migrate"
/* The members that hold code which runs in a task that can be moved. */
#define PREEMPTIBLE "probe remove remove_new event_init destroy show store setup_aux"

struct context_check {
	struct pmu_ctx *ctx;
	const struct node *entry;
	bool hotplug;
};

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	const struct context_check *check = walk->context;
	struct pmu_report report = { .at = call->node, check->entry->text, .key = call->name };
	bool pinned =
		!check->hotplug && (state->marks || is_guarded_by(call->node, PINNING_GUARDS));

	state->marks = pairs_depth(call->node, PAIR_PINS, state->marks);
	if (!pinned && name_in(call->name, walk->interests) && !pair_taken_by(call->node) &&
	    !(check->hotplug && node_calls(call->node->parent, "pr_* dev_* trace_* WARN*"))) {
		report.rule = check->hotplug ? "hotplug-other-cpu" : "cpu-preemptible";
		pmu_emit(
			check->ctx, report,
			check->hotplug ?
				"%s() acts on the CPU that runs %s, not on the one that comes or goes" :
				"%s() is called with preemption on, from %s",
			call->name, check->entry->text);
	}
	vec_each(target, program_targets(walk->program, call->node))
		if (!pinned && program_summary(walk->program, *target, walk->interests).mentions)
			return false;
	if (!program_targets(walk->program, call->node)->n)
		return false;
	state->marks = pairs_depth_after(program_targets(walk->program, call->node)->at[0],
					 PAIR_PINS, state->marks);
	walk_result(walk, *state, term_fresh(&walk->terms, 0));
	return true;
}

static void check_entry(struct pmu_ctx *ctx, const struct node *entry, bool hotplug)
{
	static const struct hooks hooks = { .call = call };
	SCRATCH(scratch);
	struct context_check check = { ctx, entry, hotplug };
	struct walk *walk = walk_near(scratch, ctx, &hooks, &check);

	walk->interests = hotplug ? ACTS_HERE : ASKS_CPU;
	walk->terms.patience = 4;
	if (program_summary(&ctx->program, entry, walk->interests).mentions)
		pmu_walk(ctx, walk, entry, (struct path_state){ 0 }, NULL);
}

static void check_state(struct pmu_ctx *ctx, const struct node *setup)
{
	struct nodes callbacks = { 0 };

	if (hotplug_runs_on_cpu(ctx, setup))
		return;
	program_pointees(&ctx->program, node_argument(setup, 2), &callbacks);
	program_pointees(&ctx->program, node_argument(setup, 3), &callbacks);
	vec_each(callback, &callbacks)
		check_entry(ctx, *callback, true);
}

static void check_tree(struct pmu_ctx *ctx)
{
	struct strv members = str_split(ctx->arena, PREEMPTIBLE, " ");
	struct nodes entries = { 0 };

	vec_each(member, &members) {
		vec_each(store, program_stores(&ctx->program, *member))
			if (code_has(ctx, node_holder(*store)) &&
			    !program_slot(&ctx->program, *store))
				nodes_add(ctx->arena, &entries,
					  program_function(&ctx->program, store_value(*store)));
	}
	vec_each(root, &ctx->code) {
		code_each_call(setup, *root)
			if (node_calls(setup, SETUP_STATE))
				check_state(ctx, setup);
		if ((*root)->kind != NODE_FUNCTION || code_callers(ctx, *root)->n ||
		    !program_summary(&ctx->program, *root, ASKS_CPU).mentions)
			continue;
		/* An early initcall runs before the other CPUs are up. */
		if (is_show_or_store(*root) ||
		    (initcall_of(*root) && !str_starts(initcall_of(*root), "early")))
			nodes_add(ctx->arena, &entries, *root);
	}
	vec_each(entry, &entries)
		check_entry(ctx, *entry, false);
}

PMU_RULES(rules, .for_tree = check_tree)
