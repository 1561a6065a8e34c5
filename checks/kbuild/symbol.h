/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which function, variable or macro holds a line. Like git's hunk headers, this goes
 * by the kernel's style, where only a definition starts in the first column.
 */
#ifndef PERFVET_KBUILD_SYMBOL_H
#define PERFVET_KBUILD_SYMBOL_H

#include "base/vec.h"

/* @line counts from 1. NULL if the line belongs to no definition. */
const char *symbol_at(struct arena *arena, const struct strv *lines, unsigned int line);

#endif
