/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Waivers silence findings without touching kernel source. A file holds one a line:
 *
 *	RULE FILE SYMBOL REASON...
 *
 * docs/reports.md has the details.
 */
#ifndef PERFVET_FINDING_WAIVER_H
#define PERFVET_FINDING_WAIVER_H

#include "finding/result.h"

struct waiver {
	const char *rule;
	const char *file, *symbol; /* "-" stands for a finding without one */
	const char *reason;
	const char *origin; /* "path:line" */
};

struct waivers {
	VEC(struct waiver) list;
};

/* Both append. @name is the file's, for errors. */
bool waivers_parse(struct arena *arena, const char *name, const char *text, struct waivers *waivers,
		   struct error *err);
bool waivers_load(struct arena *arena, const char *path, struct waivers *waivers,
		  struct error *err);
/* False if one names no rule. A stored result may bring rules, so this is a step of its own. */
bool waivers_check(const struct waivers *waivers, struct error *err);

/* Marks the findings that are waived, and records in "waivers" what became of each waiver. */
void waivers_apply(const struct waivers *waivers, struct result *result);
/* Adds each of @entries to "waivers". Of two for one waiver, the status that says more stays. */
void waivers_record(struct result *result, const json_t *entries);

#endif
