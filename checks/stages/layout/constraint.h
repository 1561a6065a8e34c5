/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A statement about cachelines as spans of bytes, tested at every
 * position in a line where an object can start.
 */
#ifndef PERFVET_STAGES_LAYOUT_CONSTRAINT_H
#define PERFVET_STAGES_LAYOUT_CONSTRAINT_H

#include "stages/layout/contract.h"
#include "types/type.h"

#define MAX_LINE_SIZE 4096

/* Objects lie at any multiple of .align, plus .offset, plus a multiple of .stride below .count. */
struct placement {
	uint64_t line, align; /* powers of two */
	uint64_t offset, stride, count; /* all 0 unless it is embedded in another struct */
};

/* The bytes into a line at which an object can start. */
struct starts {
	uint64_t *at;
	size_t n, cap;
	uint64_t line;
};

struct line_count {
	uint64_t min, max;
	double mean;
};

struct line_constraint {
	enum statement_kind kind; /* SAME_LINE, APART, ALONE, MAX_LINES or INSIDE */
	uint64_t lines; /* the most that .sides[0] may touch, where that is the test */
	VEC(struct byte_spans) sides; /* otherwise no two of them may share a line */
	VEC(struct named_place {
		const char *path;
		struct place place;
	}) places;
};

struct violation {
	size_t possible;
	VEC(uint64_t) starts; /* the bytes into a line at which it fails, in order */
	/* The lines too many, or shared, at an average start, times the line size. */
	uint64_t weight;
};

/* Fails if a member is absent; @missing is then its path. */
bool constraint_build(struct arena *arena, const struct statement *statement,
		      const struct type *type, struct line_constraint *constraint,
		      const char **missing, struct error *err);
struct violation constraint_test(struct arena *arena, const struct line_constraint *constraint,
				 const struct placement *placement);

/* One line: what happens, and at how many of the possible starts. */
const char *violation_message(struct arena *arena, const struct statement *statement,
			      const struct type *type, const struct violation *violation,
			      uint64_t line);
/* Lines: the starts that break it, and where each member lies at the first of them. */
const char *violation_detail(struct arena *arena, const struct line_constraint *constraint,
			     const struct violation *violation, uint64_t line);

/* For INSIDE: the members of the first operand of which the others hold no byte. */
struct strv constraint_outsiders(struct arena *arena, const struct statement *statement,
				 const struct type *type, const struct line_constraint *constraint);
/* "a, b and c", from the operand at @first on. */
const char *operand_list(struct arena *arena, const struct statement *statement, size_t first);

struct starts placement_starts(struct arena *arena, const struct placement *placement);
/* @spans are merged. */
struct line_count lines_touched(const struct byte_spans *spans, const struct starts *starts);
/* The fraction of @starts at which some line has bytes of both. */
double starts_sharing(struct byte_span left, struct byte_span right, const struct starts *starts);
/* What every address of @placement is a multiple of. */
uint64_t placement_align(const struct placement *placement);

#endif
