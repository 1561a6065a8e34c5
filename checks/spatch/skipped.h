/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * spatch says nothing of the code that it skips. So what cocci/facts/frame.cocci has seen of a
 * source is held against the source's tokens.
 */
#ifndef PERFVET_SPATCH_SKIPPED_H
#define PERFVET_SPATCH_SKIPPED_H

#include "spatch/smpl.h"

/* Fills in .unparsed and .skipped of @source. @frame is the frame's "@function" and "@line" lines. */
void skipped_list(struct arena *arena, const struct smpl_rule *rule, struct smpl_source *source,
		  const char *frame);

#endif
