/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's calls that can fail or that take something, and those that give it back.
 * Registered PMUs and hotplug states have rules of their own: see resource.h.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_PAIRS_H
#define PERFVET_STAGES_PMU_MODEL_PAIRS_H

#include "stages/pmu/model/code.h"

/* What a call returns if it fails. */
enum failure_value { NEVER_FAILS, FAILS_NULL, FAILS_ERR_PTR, FAILS_NEGATIVE, FAILS_FALSE };

enum {
	PAIR_SCOPED = 1 << 0, /* whoever takes it gives it back, on every path */
	PAIR_ATOMIC = 1 << 1, /* nothing may sleep while it is held */
	PAIR_PINS = 1 << 2, /* the task stays on its CPU while it is held */
	PAIR_PASSIVE = 1 << 3, /* it runs no code, so to lose it once, at boot, does no harm */
	PAIR_NEEDED = 1 << 4, /* a probe cannot do without it */
	PAIR_MAY_LACK = 1 << 5, /* failure only says that there is no such thing */
};

struct call_pair {
	const char *what;
	const char *takes,
		*gives; /* lists. .gives is empty if that is managed, or there is nothing */
	enum failure_value fails;
	unsigned int flags;
};

#define MAX_PAIRS 64
/* Those of FAILS_NEGATIVE that return a number, and not 0, if they succeed. */
#define RETURNS_NUMBER \
	"ida_alloc* ida_simple_get idr_alloc platform_get_irq platform_get_irq_byname pci_irq_vector"

/* The pair whose .takes has the callee of @call; NULL if none has. */
const struct call_pair *pair_taken_by(const struct node *call);
/* A bit for each pair whose .gives has it. */
uint64_t pairs_given_by(const struct node *call);
uint64_t pairs_given_by_name(const char *name);
uint64_t pair_bit(const struct call_pair *pair);
/* The count @depth of what is held with @flag, after @call. It stays within a few bits. */
uint32_t pairs_depth(const struct node *call, unsigned int flag, uint32_t depth);
/* The same after the calls of @helper, in the order of the source. */
uint32_t pairs_depth_after(const struct node *helper, unsigned int flag, uint32_t depth);
/* Whether a guard() or scoped_guard() of one of @classes covers @node in its function. */
bool is_guarded_by(const struct node *node, const char *classes);
#define ATOMIC_GUARDS "spinlock* raw_spinlock* irq irqsave preempt* rcu"
/* What @call returns if it fails, also if it goes to a helper that hands on such a pointer. */
enum failure_value call_failure(struct c_program *program, const struct node *call);

#endif
