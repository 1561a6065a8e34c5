/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All of the PMUs' code, and the questions about it that rules of several families ask.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_CODE_H
#define PERFVET_STAGES_PMU_MODEL_CODE_H

#include "csrc/types.h"
#include "csrc/walk/walk.h"
#include "stages/pmu/ctx.h"

#define READS_REGISTER                                                                             \
	"readb readw readl readq readb_relaxed readw_relaxed readl_relaxed readq_relaxed ioread* " \
	"__raw_read* lo_hi_readq* hi_lo_readq*"
/* These take the value, and then the address. */
#define WRITES_REGISTER \
	"writeb* writew* writel* writeq* iowrite* __raw_write* lo_hi_writeq* hi_lo_writeq*"
#define REQUESTS_IRQ "request_irq devm_request_irq request_threaded_irq devm_request_threaded_irq"
#define SETS_BIT "set_bit __set_bit test_and_set_bit* __test_and_set_bit"
#define CLEARS_BIT "clear_bit* __clear_bit test_and_clear_bit __test_and_clear_bit"
#define BIT_OPERATIONS "test_bit " SETS_BIT " " CLEARS_BIT
#define FINDS_BIT \
	"find_first_bit find_first_zero_bit find_next_bit find_next_zero_bit find_last_bit"

/* NOLINTBEGIN(bugprone-macro-parentheses): @call is being declared */
#define code_each_call(call, root)                                                               \
	for (const struct node *call = (root)->kind == NODE_FUNCTION ? (root)->next_call : NULL; \
	     call; call = call->next_call)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether the C file has no other job: it sets up a PMU, or lies in a folder of PMU drivers. */
bool file_is_all_pmu(const struct c_file *source);
/*
 * The functions and variables of each such file, and of the rest the functions that a callback
 * reaches. A header's functions count if these use them. The core is left out.
 */
struct nodes code_gather(struct pmu_ctx *ctx);
bool code_has(const struct pmu_ctx *ctx, const struct node *root);
/* The functions in the @members of @driver, which is a list, and all that they call. */
struct nodes code_of(struct pmu_ctx *ctx, const struct driver *driver, const char *members);
/* Those of @driver's own files that only the kernel calls, and that are no callbacks: handlers, say. */
struct nodes code_handlers(struct pmu_ctx *ctx, const struct driver *driver);
/* The functions that may call @function, also through a pointer. */
const struct nodes *code_callers(struct pmu_ctx *ctx, const struct node *function);
/* Whether @function has callers in sight, and they all go on as if it could not fail. */
bool code_drops_result(struct pmu_ctx *ctx, const struct node *function);
/* The handler, and the thread if any, that a call of REQUESTS_IRQ installs. */
struct nodes irq_handlers(struct pmu_ctx *ctx, const struct node *request);
const struct node *irq_flags(const struct node *request);

/* The .patience of a walk that asks nothing about which errno is returned. */
#define FEW_PATHS 24
/* A walk that enters only the smallest helpers. */
struct walk *walk_near(struct arena *arena, struct pmu_ctx *ctx, const struct hooks *hooks,
		       void *context);

/* The member or variable that the expression @node is, points to, or is an element of. */
const struct node *object_of(const struct node *node);
/* A node of @kind with a text in @list, in @value or in what its local variables are given. */
const struct node *value_source(const struct node *value, enum node_kind kind, const char *list);
/* Whether the value of @node decides a branch, by itself or in a comparison. */
bool is_condition(const struct node *node);
/* Whether the two lie in different arms of one "if". */
bool exclude_each_other(const struct node *one, const struct node *other);
bool same_spelling(const struct node *left, const struct node *right);

#endif
