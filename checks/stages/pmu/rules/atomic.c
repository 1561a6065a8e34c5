// SPDX-License-Identifier: GPL-2.0-only
/* The core calls the callbacks that drive a counter with interrupts off, under a raw lock. */
#include "base/str.h"
#include "stages/pmu/rules/rules.h"

#define SLEEPS                                                                                               \
	"mutex_lock* rt_mutex_lock* down down_interruptible down_killable down_timeout down_read "           \
	"down_write down_read_killable down_write_killable msleep* ssleep fsleep usleep_range* "             \
	"wait_for_completion* wait_event* schedule schedule_timeout* cond_resched might_sleep "              \
	"synchronize_rcu synchronize_srcu synchronize_irq flush_work cancel_work_sync "                      \
	"cancel_delayed_work_sync cpus_read_lock clk_prepare* clk_disable_unprepare vmalloc "                \
	"vzalloc vcalloc vmalloc_array vmalloc_node vzalloc_node vmalloc_user alloc_percpu "                 \
	"__alloc_percpu devm_alloc_percpu pm_runtime_get_sync pm_runtime_resume_and_get readl_poll_timeout " \
	"readq_poll_timeout readl_relaxed_poll_timeout request_irq free_irq"
#define SLEEPS_ON_RT \
	"spin_lock spin_lock_* read_lock read_lock_* write_lock write_lock_* local_lock local_lock_*"
#define BLOCKING_GFP "GFP_KERNEL GFP_KERNEL_ACCOUNT GFP_NOFS GFP_NOIO GFP_USER GFP_HIGHUSER*"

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

const char *guarded_lock(const struct node *node)
{
	if (node_calls(node, "guard ACQUIRE") && node_argument(node, 0))
		return node_argument(node, 0)->text;
	return node->kind == NODE_EACH && name_in(node->text, "scoped_guard scoped_cond_guard") ?
		       node_kid(node, 0)->text :
		       "";
}

static void check_node(struct audit *audit, const struct node *node, const struct node *callback,
		       const char *member)
{
	struct fault fault = { "atomic-sleep", node, callback->text, .key = node->text };
	const char *lock = guarded_lock(node);

	if (node_calls(node, SLEEPS) ||
	    name_in(lock, "mutex* rwsem* percpu_read percpu_write cpus_read_lock") ||
	    is_blocking_gfp(node) || has_default_gfp(node)) {
		audit_report(audit, fault, "%s can sleep, and %s runs with interrupts off",
			     *lock ? lock : node->text, member);
	} else if ((node_calls(node, SLEEPS_ON_RT) ||
		    name_in(lock, "spinlock* read_lock* write_lock* local_lock*")) &&
		   offer_realtime(audit->sources, node->file->path)) {
		fault.cure = "Make the lock a raw_spinlock_t.";
		audit_report(audit, fault,
			     "%s sleeps on PREEMPT_RT, and %s runs with interrupts off",
			     *lock ? lock : node->text, member);
	}
}

void check_callbacks(struct audit *audit, const struct driver *driver)
{
	static const char *const members[] = { "add",  "del",	     "start",	   "stop",
					       "read", "pmu_enable", "pmu_disable" };

	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		struct nodes code = driver_callbacks(&audit->program, driver, members[i]);

		program_close(&audit->program, &code);
		vec_each(function, &code) {
			node_walk(node, *function)
				check_node(audit, node, code.at[0], members[i]);
		}
	}
}
