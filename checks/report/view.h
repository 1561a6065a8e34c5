/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What every renderer asks of a result: its findings sorted into kinds, counts,
 * the table of contracts, and the sentences that sum it up. Text that comes back
 * is as foreign as the result's own: the renderer must still escape it.
 */
#ifndef PERFVET_REPORT_VIEW_H
#define PERFVET_REPORT_VIEW_H

#include "base/map.h"
#include "report/report.h"

/* Open findings are the reader's to deal with: all that fail the run, and new notes. */
enum finding_kind { KIND_OPEN, KIND_FIXED, KIND_EXISTING, KIND_WAIVED, KINDS };

/* A finding, with every target that gave the same one. */
struct report_item {
	const struct finding *finding;
	struct strv targets;
};

struct report_view {
	struct arena *arena;
	const struct result *result;
	struct report_options options; /* all zero from view_new() */
	const json_t *run; /* may be NULL */
	enum verdict verdict;
	bool review; /* of a series, so the base's state is background */
	VEC(struct report_item) items[KINDS];
	struct strv stages; /* those that the result mentions */
};

struct report_view *view_new(struct arena *arena, const struct result *result);

enum finding_kind finding_kind(const struct finding *finding);
/* "file:line", with ":column" if known; the symbol or "perfvet" if there is no file. */
const char *finding_place(struct arena *arena, const struct finding *finding);
const char *finding_stage(const struct finding *finding);
/* "in f, reached from g, on arm64"; NULL if there is nothing to say. */
const char *item_context(struct arena *arena, const struct report_item *item);
/* "stage: what (target, patch 2): why" */
const char *coverage_line(struct arena *arena, const struct coverage *entry);
/* Those lines, with one for what is the same on several targets. */
struct strv coverage_lines(const struct report_view *view, enum coverage_kind kind);

const json_t *view_section(const struct report_view *view, const char *name);
/* NULL for an unknown number. */
const struct result_patch *view_patch(const struct report_view *view, unsigned int number);
/* "2 errors, 1 note" */
const char *view_counts(const struct report_view *view);
/* "2 errors, 1 note; 3 fixed; 90 existing" */
const char *view_headline(const struct report_view *view);
/* "layout 6, pmu 72", or NULL if nothing is of that kind. */
const char *view_coverage(const struct report_view *view, enum coverage_kind kind);
/* The run's notes, and a sentence for each waiver that silenced nothing. */
struct strv view_remarks(const struct report_view *view);
/* Pairs of label and value: base, targets, tools. The command is not among them. */
struct map view_provenance(const struct report_view *view);

enum outcome { OUTCOME_PASS, OUTCOME_NOTE, OUTCOME_UNCHECKED, OUTCOME_FAIL };

/*
 * Whether a finding of patch @blamed (0: none) belongs in the report on patch @number. One that
 * no patch is blamed for, such as boot-failed, was seen at the tip and goes to the last patch.
 */
bool view_concerns(const struct report_view *view, unsigned int blamed, unsigned int number);
/* The view of one patch, and of one stage unless that is NULL. A gap of the run is a gap of all. */
struct report_view *view_narrow(const struct report_view *view, unsigned int number,
				const char *stage);
enum outcome view_outcome(const struct report_view *view);

/* The entries of "contracts": a row for each contract and struct, a column for each target. */
struct contract_table {
	struct strv targets;
	struct map rows; /* label -> const json_t *[targets.n], with NULL for no entry */
};

struct contract_table view_contracts(const struct report_view *view);
/* "64-byte lines, aligned to 8 (inferred)"; else why it was not evaluated, or NULL. */
const char *contract_basis(struct arena *arena, const json_t *entry);

/* A string of a section's entry, or "" for anything else. */
const char *field(const json_t *object, const char *key);
/* The status of a contract or a statement, for a table. A violation that fails nothing is "note". */
const char *status_word(const json_t *entry);
/* "1 error", "2 errors" */
const char *counted(struct arena *arena, size_t count, const char *noun);

#endif
