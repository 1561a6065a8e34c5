/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A result as others may see it. Stages name files as precisely as they like; every report but
 * the terminal's is rendered from this copy.
 */
#ifndef PERFVET_FINDING_PUBLIC_H
#define PERFVET_FINDING_PUBLIC_H

#include "finding/result.h"

/* A copy in @arena without local paths, be they this run's or those of a saved result. */
struct result *result_public(struct arena *arena, const struct result *result, struct error *err);

#endif
