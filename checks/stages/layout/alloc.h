/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Evidence about a struct's allocator: that its kmem_cache is cacheline-aligned, and
 * that nothing else allocates it. cocci/facts/alloc.cocci finds the places.
 */
#ifndef PERFVET_STAGES_LAYOUT_ALLOC_H
#define PERFVET_STAGES_LAYOUT_ALLOC_H

#include "finding/coverage.h"
#include "finding/finding.h"
#include "spatch/smpl.h"
#include "stages/layout/search.h"
#include "types/type.h"

extern const struct smpl_rule alloc_rule;

struct allocator {
	struct source_search *search;
	struct map sites; /* of each file, by its content and the request */
};

struct alloc_request {
	const struct type *type;
	uint64_t align; /* the type's; 0 if unknown */
	const char *cache;
	uint64_t line;
};

struct alloc_proof {
	enum cause cause; /* why nothing is proven; CAUSE_NOT_FOUND if nothing creates the cache */
	const char *why;
	uint64_t align; /* of every object; 0 if some come from elsewhere */
	VEC(struct finding) findings;
};

struct alloc_proof alloc_prove(struct arena *arena, struct allocator *allocator,
			       const struct alloc_request *request);

#endif
