/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One pass of the rules over a tree: what they read, and where they report.
 */
#ifndef PERFVET_STAGES_PMU_AUDIT_H
#define PERFVET_STAGES_PMU_AUDIT_H

#include "finding/result.h"
#include "stages/pmu/driver.h"
#include "stages/pmu/edit.h"
#include "stages/pmu/offer.h"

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
};

struct audit {
	struct arena *arena;
	struct sources *sources;
	const struct strv *scope; /* paths to report on; empty for the whole tree */
	struct offer offer;
	struct c_program program;
	struct drivers drivers;
	struct result *result;
	struct map reported;
	struct strv incomplete; /* files with PMU code that was not analysed */
	struct nodes walked; /* the functions that a rule has followed along every path */
	struct edits fixes;
};

/* Parses the PMU files and those that their callbacks lead into, and finds the PMUs. */
void audit_load(struct audit *audit);
/* Before the rules: lists the PMU code that was not parsed or found. */
void audit_coverage(struct audit *audit);
/* After them: lists the callbacks that no walk completed, and the files that have no gap. */
void audit_account(struct audit *audit);
void audit_run(struct audit *audit);

bool audit_covers(const struct audit *audit, const char *path);
/* A fault that several PMUs share is reported once. */
void audit_report(struct audit *audit, struct pmu_report fault, const char *format, ...)
	PRINTF_LIKE(3, 4);
bool audit_reported(struct audit *audit, const struct pmu_report *fault);
/* @name, in @file, may be NULL. */
void audit_unchecked(struct audit *audit, enum cause cause, const struct syntax *file,
		     const char *name, const char *why);
/* Whether a function or variable of this name, which @from could use, does not parse. */
bool audit_unparsed(const struct audit *audit, const struct syntax *from, const char *name);

#endif
