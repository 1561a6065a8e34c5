/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where perfvet's own files are. An installed share/perfvet has the layout of
 * the source tree (cocci/, layouts/, kernel-patches/, ci/, checks/guest/),
 * so one relative path serves both.
 */
#ifndef PERFVET_BASE_DATA_H
#define PERFVET_BASE_DATA_H

#include "base/error.h"

/* Finds @relative below $PERFVET_DATA, else beside the program. It must exist. */
char *data_path(struct arena *arena, const char *relative, struct error *err);
/* The running program. */
char *data_program(struct arena *arena, struct error *err);

#endif
