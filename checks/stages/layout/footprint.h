/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A footprint: the members of one object that some functions touch, and the lines that they fill.
 */
#ifndef PERFVET_STAGES_LAYOUT_FOOTPRINT_H
#define PERFVET_STAGES_LAYOUT_FOOTPRINT_H

#include <jansson.h>

#include "stages/layout/constraint.h"
#include "stages/layout/trace.h"

struct footprint {
	struct strv from, files;
	VEC(struct touch) members; /* by offset */
	VEC(struct open_call) calls;
	bool any_object;
	/* Unless it was traced. With CAUSE_NOT_FOUND, .absent is the function. */
	enum cause cause;
	const char *why, *absent;
};

/* Traces paths in one kernel, which it compiles a few files of. Lives as long as @arena. */
struct tracer *tracer_new(struct arena *arena, struct cache *cache, struct kbuild *kbuild,
			  const struct strv *touched);
/* Never NULL. It lives as long as @tracer. */
const struct footprint *tracer_run(struct tracer *tracer, const struct type *type,
				   const struct strv *from);

/* The bytes of the members that are touched at least @when. */
struct byte_spans footprint_bytes(struct arena *arena, const struct footprint *footprint,
				  enum frequency when);

/* An item of "footprints", but for "struct", "path" and "target". */
json_t *footprint_to_json(const struct footprint *footprint, const struct starts *starts);
/* Its members and its starts. */
struct footprint footprint_from_json(struct arena *arena, const json_t *item,
				     struct starts *starts);
/* "8 lines", or "7 to 9 lines (7.9 on average)". */
const char *lines_text(struct arena *arena, const struct line_count *lines);

#endif
