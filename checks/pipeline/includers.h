/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which files include a header.
 */
#ifndef PERFVET_PIPELINE_INCLUDERS_H
#define PERFVET_PIPELINE_INCLUDERS_H

#include "kernel/view.h"

/* Every C and assembly file that includes the private @header, through other headers too. */
bool includers_of_private(struct arena *arena, struct cache *cache, const struct view *view,
			  const char *header, struct strv *files, struct error *err);
/* Files that probably include the public @header; first those in @preferred, then core code. */
bool includers_of_public(struct arena *arena, struct cache *cache, const struct view *view,
			 const char *header, const struct strv *preferred, struct strv *files,
			 struct error *err);

#endif
