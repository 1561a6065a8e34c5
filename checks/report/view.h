/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What every renderer asks of a result: its findings sorted into kinds, counts,
 * the table of contracts, and the sentences that sum it up. Text that comes back
 * is as foreign as the result's own: the renderer must still escape it.
 */
#ifndef PERFVET_REPORT_VIEW_H
#define PERFVET_REPORT_VIEW_H

#include "base/map.h"
#include "base/str.h"
#include "finding/result.h"

/* Open findings are the reader's to deal with: all that fail the run, and new notes. */
enum kind { KIND_OPEN, KIND_FIXED, KIND_EXISTING, KIND_WAIVED, KINDS };

/* A finding, with every target that gave the same one. */
struct item {
	const struct finding *finding;
	struct strv targets;
};

struct view {
	struct arena *arena;
	const struct result *result;
	const json_t *run; /* may be NULL */
	enum verdict verdict;
	bool review; /* of a series, so the base's state is background */
	VEC(struct item) items[KINDS];
	struct strv stages; /* those that the result mentions */
};

struct view *view_new(struct arena *arena, const struct result *result);

enum kind finding_kind(const struct finding *finding);
/* "file:line", with ":column" if known; the symbol or "perfvet" if there is no file. */
const char *finding_place(struct arena *arena, const struct finding *finding);
const char *finding_stage(const struct finding *finding);
/* "in f, reached from g, on arm64"; NULL if there is nothing to say. */
const char *item_context(struct arena *arena, const struct item *item);
/* "stage: what (target, patch 2): why" */
const char *coverage_line(struct arena *arena, const struct coverage *entry);

const json_t *view_section(const struct view *view, const char *name);
/* NULL for an unknown number. */
const struct result_patch *view_patch(const struct view *view, unsigned int number);
/* "2 errors, 1 note; 3 fixed; 90 existing" */
const char *view_headline(const struct view *view);
/* "layout 6, pmu 72", or NULL if nothing is of that kind. */
const char *view_coverage(const struct view *view, enum coverage_kind kind);
/* The run's notes, and a sentence for each waiver that silenced nothing. */
struct strv view_remarks(const struct view *view);
/* Pairs of label and value: base, targets, tools. The command is not among them. */
struct map view_provenance(const struct view *view);

enum outcome { OUTCOME_PASS, OUTCOME_NOTE, OUTCOME_UNCHECKED, OUTCOME_FAIL };

/*
 * Whether what is blamed on patch @blamed (0: none) is for patch @number to answer. What
 * no patch is blamed for was seen at the tip, so it goes to the last.
 */
bool view_concerns(const struct view *view, unsigned int blamed, unsigned int number);
/* The view of one patch, and of one stage unless that is NULL. A gap of the run is a gap of all. */
struct view *view_narrow(const struct view *view, unsigned int number, const char *stage);
enum outcome view_outcome(const struct view *view);

/* The entries of "contracts": a row for each contract and struct, a column for each target. */
struct contract_table {
	struct strv targets;
	struct map rows; /* label -> const json_t *[targets.n], with NULL for no entry */
};

struct contract_table view_contracts(const struct view *view);
/* "64-byte lines, aligned to 8 (inferred)"; else why it was not judged, or NULL. */
const char *contract_basis(struct arena *arena, const json_t *entry);

/* A string of a section's entry, or "" for anything else. */
const char *field(const json_t *object, const char *key);
/* The status of a contract or a statement, for a table. A breach that fails nothing is "note". */
const char *status_word(const json_t *entry);
/* "1 error", "2 errors" */
const char *counted(struct arena *arena, size_t count, const char *noun);

#endif
