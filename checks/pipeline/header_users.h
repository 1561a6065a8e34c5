/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A change to a header of perf can break a driver that the series leaves alone and that the
 * target's config leaves out. Those of the target's architecture, and those of any other that
 * use what has changed, get a syntax check at the tip in allmodconfig. Only one that draws a
 * message is then followed through the series.
 */
#ifndef PERFVET_PIPELINE_HEADER_USERS_H
#define PERFVET_PIPELINE_HEADER_USERS_H

#include "pipeline/review.h"

/* Call it once every tree has been walked. */
bool header_users_check(struct review *review, struct error *err);

#endif
