/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One pass of the rules over a tree: what they read, and where they report.
 */
#ifndef PERFVET_STAGES_PMU_CTX_H
#define PERFVET_STAGES_PMU_CTX_H

#include "finding/result.h"
#include "stages/pmu/driver.h"
#include "stages/pmu/edit.h"
#include "stages/pmu/core_features.h"

#define PMU_STAGE "pmu"

struct pmu_report {
	const char *rule;
	const struct node *at;
	const char *via; /* the callback that leads there */
	/* Tells the faults of one rule in one function apart. It holds no name of the driver's. */
	const char *key;
	const char *cure; /* if more exact than the rule's */
	bool as_note; /* only a note, whatever the rule's severity */
	struct edits fix;
	/* What an event must have to meet the fault, once for each test of it; by default, .key. */
	struct strv inputs;
	const char *route; /* a digest of the tests on the way, in any order; may be NULL */
};

/* The edits that fix one finding of the result, by its index. */
struct finding_edits {
	size_t finding;
	struct edits edits;
};

struct pmu_ctx {
	struct arena *arena;
	struct sources *sources;
	const struct strv *scope; /* paths to report on; empty for the whole tree */
	struct core_features features;
	struct c_program program;
	struct drivers drivers;
	struct nodes code; /* see code_gather() */
	struct map in_code, callers; /* for code_has() and code_callers() */
	struct result *result;
	struct map reported; /* to the index of its finding, as a size_t */
	struct strv incomplete; /* files with PMU code that was not analysed */
	struct nodes walked; /* the functions that a rule has followed along every path */
	VEC(struct finding_edits) fixes;
};

/* Parses the PMU files and those that their callbacks lead into, and finds the PMUs. */
void pmu_load_drivers(struct pmu_ctx *ctx);
/* Before the rules: lists the PMU code that was not parsed or found. */
void pmu_list_unread(struct pmu_ctx *ctx);
/* After them: lists the callbacks that no walk completed, and the files that have no gap. */
void pmu_list_checked(struct pmu_ctx *ctx);
void pmu_run_rules(struct pmu_ctx *ctx);
/* After that: whether a rule in C knows @finding, of an SmPL rule, to be false. */
bool pmu_rules_refute(const struct pmu_ctx *ctx, const struct finding *finding);

bool pmu_covers(const struct pmu_ctx *ctx, const char *path);
/* A fault that several PMUs share is reported once. */
void pmu_emit(struct pmu_ctx *ctx, struct pmu_report report, const char *format, ...)
	PRINTF_LIKE(3, 4);
/* A place to report at, for text that the trees lack: a kernel macro's use at file scope. */
const struct node *pmu_place(struct pmu_ctx *ctx, const struct syntax *file,
			     const struct token *token, const char *symbol);
bool pmu_emitted(struct pmu_ctx *ctx, const struct pmu_report *report);
/* @name, in @file, may be NULL. */
void pmu_unchecked(struct pmu_ctx *ctx, enum cause cause, const struct syntax *file,
		   const char *name, const char *why);
/* Whether a function or variable of this name, which @from could use, does not parse. */
bool pmu_unparsed(const struct pmu_ctx *ctx, const struct syntax *from, const char *name);

#endif
