// SPDX-License-Identifier: GPL-2.0-only
/* Code that must not sleep: the callbacks that drive a counter, and whatever holds a spinlock. */
#include "base/str.h"
#include "stages/pmu/model/pairs.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "atomic-sleep",
		.severity = SEVERITY_WARNING,
		.summary = "A callback that drives a counter, or code under a spinlock, can sleep",
		.harm = "The core calls add, del, start, stop, read, pmu_enable and pmu_disable "
			"with interrupts off and a raw lock held, also from the scheduler. Sleeping "
			"there can deadlock, and on PREEMPT_RT a spinlock_t sleeps too.",
		.bad = "static int demo_add(struct perf_event *event, int flags)\n"
		       "{\n"
		       "\tmutex_lock(&demo_lock);\n"
		       "\t...\n"
		       "}",
		.good = "static int demo_add(struct perf_event *event, int flags)\n"
			"{\n"
			"\traw_spin_lock(&demo_lock);\n"
			"\t...\n"
			"}",
		.cure = "Use a raw_spinlock_t, and move whatever must sleep to event_init or "
			"event->destroy.",
	},
};

#define SLEEPS                                                                                               \
	"mutex_lock* rt_mutex_lock* down down_interruptible down_killable down_timeout down_read "           \
	"down_write down_read_killable down_write_killable msleep* ssleep fsleep usleep_range* "             \
	"wait_for_completion* wait_event* schedule schedule_timeout* cond_resched might_sleep "              \
	"synchronize_rcu synchronize_srcu synchronize_irq flush_work cancel_work_sync "                      \
	"cancel_delayed_work_sync cpus_read_lock clk_prepare* clk_disable_unprepare vmalloc "                \
	"vzalloc vcalloc vmalloc_array vmalloc_node vzalloc_node vmalloc_user alloc_percpu "                 \
	"__alloc_percpu devm_alloc_percpu pm_runtime_get_sync pm_runtime_resume_and_get readl_poll_timeout " \
	"readq_poll_timeout readl_relaxed_poll_timeout request_irq free_irq read_poll_timeout "              \
	"readx_poll_timeout regmap_read_poll_timeout flush_workqueue flush_delayed_work kthread_stop "       \
	"synchronize_rcu_* clk_unprepare clk_bulk_prepare* pm_runtime_put_sync disable_irq ioremap* "        \
	"percpu_down_* copy_from_user copy_to_user request_threaded_irq devm_request_* "                     \
	"perf_pmu_register perf_pmu_unregister cpuhp_state_* cpuhp_setup_state cpuhp_setup_state_multi"
#define SLEEPS_ON_RT                                                                              \
	"spin_lock spin_lock_irq* spin_lock_bh spin_lock_nest* read_lock read_lock_* write_lock " \
	"write_lock_* local_lock local_lock_irq* local_lock_nested_bh"
#define BLOCKING_GFP "GFP_KERNEL GFP_KERNEL_ACCOUNT GFP_NOFS GFP_NOIO GFP_USER GFP_HIGHUSER*"
#define SMALL_CALLEE 40 /* nodes: such a helper may compute a flag that is tested here */
/* The only input: allocation flags that allow sleeping. */
#define READS_GFP 1
#define GUARDED (1U << 31)

struct atomic_check {
	struct pmu_ctx *ctx;
	const struct node *callback;
	const char *member; /* NULL for any other function: a path's marks then count its locks */
	struct nodes suspects; /* the functions that lead to something that may sleep */
	const struct node *flags; /* the latest name that gave READS_GFP */
};

/* Types among them, which are no nodes. */
static size_t count_arguments(const struct node *call)
{
	size_t count = 1;
	int depth = 0;

	for (const struct token *token = node_kid(call, 0)->last + 1; token < call->last; token++) {
		depth += name_in(token->text, "( [ {") - name_in(token->text, ") ] }");
		count += depth == 1 && token_is(token, ",");
	}
	return count;
}

/* kzalloc_obj() and its family take GFP_KERNEL when their last argument is left out. */
static bool has_default_gfp(const struct node *node)
{
	static const char *const forms[] = { "alloc_obj", "alloc_objs", "alloc_flex" };

	if (!node_calls(node, "kmalloc_* kzalloc_* kvmalloc_* kvzalloc_*"))
		return false;
	/* Each form needs one argument more than the one before. */
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		if (str_ends(node->text, forms[i]))
			return count_arguments(node) == i + 1;
	return false;
}

static bool is_blocking_gfp(const struct node *node)
{
	if (node->kind != NODE_NAME || !name_in(node->text, BLOCKING_GFP))
		return false;
	while (node_is(node->parent, NODE_BINARY, "|"))
		node = node->parent;
	return !node_is(node->parent, NODE_BINARY, "&") ||
	       !node_find(node->parent, NODE_NAME, "__GFP_DIRECT_RECLAIM __GFP_RECLAIM");
}

/* Also by a class of lock that the driver makes with DEFINE_GUARD(). */
static bool calls(struct pmu_ctx *ctx, const struct node *node, const char *list, const char *locks)
{
	const char *lock = guarded_lock(node);
	const struct nodes *classes = program_definitions(
		&ctx->program, *lock ? arena_printf(ctx->arena, "__guard_%s", lock) : "");

	vec_each(function, classes)
		if (((*function)->file == node->file ||
		     strv_has(&node->file->headers, (*function)->file->path)) &&
		    program_reaches(&ctx->program, *function, list))
			return true;
	return node_calls(node, list) || name_in(lock, locks);
}

static bool sleeps(struct pmu_ctx *ctx, const struct node *node)
{
	return calls(ctx, node, SLEEPS, "mutex* rwsem* percpu_read percpu_write cpus_read_lock") ||
	       is_blocking_gfp(node) || has_default_gfp(node);
}

static bool sleeps_on_rt(struct pmu_ctx *ctx, const struct node *node)
{
	return calls(ctx, node, SLEEPS_ON_RT,
		     "spinlock spinlock_irq* spinlock_bh* spinlock_try read_lock* write_lock* local_lock*") &&
	       file_may_be_realtime(ctx->sources, node->file->path);
}

/* The same for a lock however it is taken: spin_lock(), spin_lock_irqsave() or guard(spinlock). */
static const char *kind_of(const struct node *node)
{
	static const char *const kinds[][2] = {
		{ "spinlock", "spin_lock* spinlock*" },
		{ "mutex", "mutex*" },
		{ "rwlock", "read_lock* write_lock*" },
		{ "rwsem", "down_read* down_write* rwsem*" },
		{ "percpu rwsem", "percpu_*" },
		{ "sleep", "msleep* usleep_range* fsleep ssleep" },
		{ "local lock", "local_lock*" },
	};
	const char *name = *guarded_lock(node) ? guarded_lock(node) : node->text;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (name_in(name, kinds[i][1]))
			return kinds[i][0];
	return is_blocking_gfp(node) || has_default_gfp(node) ? "allocation" : name;
}

static void check_node(const struct atomic_check *check, const struct path_state *state,
		       const struct node *node)
{
	struct pmu_report report = { "atomic-sleep", node, check->callback->text,
				     .key = kind_of(node) };
	const char *name = *guarded_lock(node) ? guarded_lock(node) : node->text;

	if (!check->member) {
		report.cure =
			"Do it before the lock or get_cpu(), or after its end. An allocation may take GFP_ATOMIC.";
		if (state->marks && sleeps(check->ctx, node))
			pmu_emit(
				check->ctx, report,
				"%s can sleep, and %s has taken a spinlock or turned preemption off",
				name, check->callback->text);
	} else if (sleeps(check->ctx, node)) {
		pmu_emit(check->ctx, report, "%s can sleep, and %s runs with interrupts off", name,
			 check->member);
	} else if (sleeps_on_rt(check->ctx, node)) {
		report.cure = "Make the lock a raw_spinlock_t.";
		pmu_emit(check->ctx, report, "%s %s, and %s runs with interrupts off", name,
			 file_depends_on(check->ctx->sources, check->callback->file->path,
					 "!PREEMPT_RT") ?
				 "is a lock that lockdep refuses under a raw one" :
				 "sleeps on PREEMPT_RT",
			 check->member);
	}
}

static const struct term *load(struct walk *walk, const struct term *place, const struct node *node)
{
	struct atomic_check *check = walk->context;

	if (!is_blocking_gfp(node))
		return NULL;
	check->flags = node;
	return term_reading(&walk->terms, place, READS_GFP);
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	const struct atomic_check *check = walk->context;
	const struct nodes *targets = program_targets(walk->program, call->node);
	bool small = targets->n == 1 &&
		     program_summary(walk->program, targets->at[0], GUARDS).nodes < SMALL_CALLEE;
	bool blocks = false;

	if (name_in(call->name, "irqs_disabled in_atomic preemptible")) {
		walk_result(walk, *state,
			    term_const(&walk->terms, !str_eq(call->name, "preemptible"), 0));
		return true;
	}
	if (!check->member && !state->marks && is_guarded_by(call->node, ATOMIC_GUARDS)) {
		state->marks = GUARDED;
	} else if (node_holder(call->node) == check->callback &&
		   !is_guarded_by(call->node, ATOMIC_GUARDS)) {
		state->marks &= ~GUARDED;
	}
	check_node(check, state, call->node);
	if (!check->member)
		state->marks = pairs_depth(call->node, PAIR_ATOMIC, state->marks);
	vec_each(target, targets)
		if (small ||
		    (nodes_has(&check->suspects, *target) && (check->member || state->marks)))
			return false;
	if (!check->member && targets->n == 1)
		state->marks = pairs_depth_after(targets->at[0], PAIR_ATOMIC, state->marks);
	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++)
		blocks |= call->arguments[i]->reads & READS_GFP;
	if (blocks)
		check_node(check, state, check->flags);
	if (targets->n || blocks)
		walk_result(walk, *state, term_fresh(&walk->terms, 0));
	return targets->n || blocks;
}

static bool may_sleep(const struct atomic_check *check, const struct node *function)
{
	node_walk(node, function) {
		if ((node->kind == NODE_CALL || *node->text == 'G') &&
		    (sleeps(check->ctx, node) || (check->member && sleeps_on_rt(check->ctx, node))))
			return true;
	}
	return false;
}

static bool calls_suspect(const struct atomic_check *check, const struct node *function)
{
	const struct nodes *callees = program_callees(&check->ctx->program, function);

	vec_each(callee, callees)
		if (nodes_has(&check->suspects, *callee))
			return true;
	return false;
}

static void check_callback(struct atomic_check check)
{
	static const struct hooks hooks = { .load = load, .call = call };
	SCRATCH(scratch);
	struct pmu_ctx *ctx = check.ctx;
	struct nodes code = program_reach(&ctx->program, check.callback);

	vec_each(function, &code)
		if (may_sleep(&check, *function))
			nodes_add(scratch, &check.suspects, *function);
	for (size_t known = 0; known != check.suspects.n;) {
		known = check.suspects.n;
		vec_each(function, &code)
			if (calls_suspect(&check, *function))
				nodes_add(scratch, &check.suspects, *function);
	}
	/* With nothing that sleeps in all that it leads to, every path is clean. */
	if (check.suspects.n)
		pmu_walk(ctx, walk_new(scratch, &ctx->program, &hooks, &check), check.callback,
			 (struct path_state){ 0 }, NULL);
	else if (check.member)
		nodes_add(ctx->arena, &ctx->walked, check.callback);
}

static void check_callbacks(struct pmu_ctx *ctx, const struct driver *driver)
{
	static const char *const members[] = { "add",  "del",	     "start",	   "stop",
					       "read", "pmu_enable", "pmu_disable" };

	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		struct nodes callbacks = driver_callbacks(&ctx->program, driver, members[i]);

		vec_each(callback, &callbacks)
			check_callback(
				(struct atomic_check){ ctx, *callback, .member = members[i] });
	}
}

static void check_locked(struct pmu_ctx *ctx, const struct node *root)
{
	code_each_call(lock, root)
		if (pairs_depth(lock, PAIR_ATOMIC, 0) ||
		    name_in(guarded_lock(lock), ATOMIC_GUARDS)) {
			check_callback((struct atomic_check){ ctx, .callback = root });
			return;
		}
}

PMU_RULES(rules, .for_pmu = check_callbacks, .for_code = check_locked)
