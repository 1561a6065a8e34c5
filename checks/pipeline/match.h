/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Pairs the findings before a patch with those after it. Identity is rule, target,
 * file (through renames), symbol and key, as a multiset; a finding also keeps it when
 * its function is renamed, or its code moves to another function or file.
 */
#ifndef PERFVET_PIPELINE_MATCH_H
#define PERFVET_PIPELINE_MATCH_H

#include "pipeline/blame.h"

#define NO_PARTNER SIZE_MAX

/* For each of @now, the index of its partner in @old. */
size_t *match_findings(struct arena *arena, const struct sighting *sighting,
		       const struct finding *old, size_t old_count, const struct finding *now,
		       size_t count);

bool same_identity(const struct finding *left, const struct finding *right);
/* What @step calls the file that was @path before it. */
const char *renamed(const struct step *step, const char *path);
bool on_changed_line(const struct step *step, const struct finding *finding);

#endif
