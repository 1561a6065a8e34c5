/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads what gcc, clang, sparse, smatch, the assembler, kernel-doc, Kconfig and make print.
 */
#ifndef PERFVET_KBUILD_DIAGNOSTIC_H
#define PERFVET_KBUILD_DIAGNOSTIC_H

#include "base/vec.h"

struct diagnostic {
	const char *file; /* NULL if the tool named none */
	unsigned int line, column;
	bool error;
	const char *message;
	const char *detail; /* sparse's "expected" and "got" lines; may be NULL */
};

struct diagnostics {
	struct diagnostic *at;
	size_t n, cap;
};

/* A message from inside a macro or an inlined function is placed where that was used. */
struct diagnostics diagnostics_parse(struct arena *arena, const char *output);
/* Whether @line starts with "FILE:LINE". */
bool diagnostic_has_place(const char *line);
/* The line of @output which shows that the machine failed, and not the code; else NULL. */
const char *diagnostics_trouble(struct arena *arena, const char *output);
/* The message without the counters and sizes that shift when other code changes. */
char *diagnostic_key(struct arena *arena, const char *message);

#endif
