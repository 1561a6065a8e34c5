/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The result: what was found, checked and not checked. Stages fill one in, the
 * pipeline compares them, and renderers read nothing else.
 */
#ifndef PERFVET_FINDING_RESULT_H
#define PERFVET_FINDING_RESULT_H

#include "base/error.h"
#include "base/map.h"
#include "finding/coverage.h"
#include "finding/finding.h"

#define RESULT_SCHEMA 1

/* The values are the exit codes. */
enum verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_INCOMPLETE };

/* What a reply needs of the mail that it answers. The strings may be NULL. */
struct envelope {
	const char *sender; /* "Name <address>" */
	const char *date;
	struct strv to, cc; /* addresses, without names */
	struct strv references; /* message ids, with their brackets; the last is its parent */
};

struct result_patch {
	unsigned int number;
	const char *subject; /* without [PATCH ...] */
	/* These may be NULL. */
	const char *mail_subject; /* as it was sent */
	const char *author, *message_id, *commit;
	struct envelope envelope;
};

struct result {
	struct arena *arena; /* owns the result and all that is added to it */
	bool strict; /* what is not applicable counts as unchecked */
	struct findings findings;
	VEC(struct result_patch) patches;
	VEC(struct coverage) coverage[COVERAGE_KINDS];
	/*
	 * Every other top-level key of the JSON form: "run", "notes", "contracts",
	 * "structs", "pmus", "boot" and whatever a later release adds.
	 */
	json_t *sections;
	struct map indexes; /* for result.c, to find an entry that is already there */
};

/* Lives as long as @arena. */
struct result *result_new(struct arena *arena);

/* All of these copy their strings. The pointer is valid until the next finding is added. */
struct finding *result_add(struct result *result, const struct finding *finding);
void result_add_patch(struct result *result, const struct result_patch *patch);
/* An entry that is already there is not added again. */
void result_checked(struct result *result, struct coverage entry);
void result_gap(struct result *result, enum cause cause, struct coverage entry);
/* For an entry of another result, which may be so old that it has no cause. */
void result_cover(struct result *result, enum coverage_kind kind, const struct coverage *entry);
bool result_has_gap(const struct result *result, enum cause cause);
/* A remark about the run, for "notes"; it is no finding and fails nothing. */
void result_note(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);
/* A part of the input that was not applied, for "set_aside". */
void result_set_aside(struct result *result, const char *what, const char *why);
/* Appends to the array @section, unless an equal item is there. Takes over the reference. */
void result_append(struct result *result, const char *section, json_t *item);

/* Adds the coverage and the sections of @from; result_absorb() its findings too. */
void result_absorb_evidence(struct result *result, const struct result *from);
void result_absorb(struct result *result, const struct result *from);
/* Orders findings by patch, file and line, so that equal runs give equal reports. */
void result_sort(struct result *result);

enum verdict result_verdict(const struct result *result);
const char *verdict_name(enum verdict verdict);

json_t *result_to_json(const struct result *result);
struct result *result_from_json(struct arena *arena, json_t *root, struct error *err);
struct result *result_load(struct arena *arena, const char *path, struct error *err);

#endif
