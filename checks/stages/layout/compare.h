/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the report says of the structs that a series has changed.
 */
#ifndef PERFVET_STAGES_LAYOUT_COMPARE_H
#define PERFVET_STAGES_LAYOUT_COMPARE_H

#include "finding/result.h"

/*
 * @base is a target's measurement without the series; @tip, the one with it. Rewrites "structs"
 * of @tip to those that changed or fail, before and after, and tells its findings what moved.
 */
void layout_compare(const struct result *base, struct result *tip);

#endif
