/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Members that hot paths write, in one line with members that they only read.
 */
#ifndef PERFVET_STAGES_LAYOUT_SHARING_H
#define PERFVET_STAGES_LAYOUT_SHARING_H

#include "stages/layout/hot_paths.h"

/* How the base's @path touched @member, which the series may have renamed; NULL if rarely or never. */
const struct touch *touch_before(const struct hot_path *path, const struct touch *member);
/* A finding of @path's statement that points at the member @name. */
struct finding *hot_finding(const struct hot_struct *hot, const struct hot_path *path,
			    const char *name, const char *text);

/* How many such pairs there are at an average start, if the struct is laid out as @type. */
double sharing_in(const struct hot_struct *hot, const struct type *type);
void sharing_judge(const struct hot_struct *hot);

#endif
