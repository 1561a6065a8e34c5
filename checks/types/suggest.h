/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * "Did you mean", for a misspelt member, keyword or architecture.
 */
#ifndef PERFVET_TYPES_SUGGEST_H
#define PERFVET_TYPES_SUGGEST_H

#include "base/vec.h"

/* "; did you mean NAME?" for the nearest of @known, or "" if none is near. */
const char *suggest(struct arena *arena, const char *word, const struct strv *known);

#endif
