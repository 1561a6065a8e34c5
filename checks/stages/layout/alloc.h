/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Evidence about a struct's allocator: that its kmem_cache is cacheline-aligned, and
 * that nothing else allocates it. cocci/facts/alloc.cocci finds the places.
 */
#ifndef PERFVET_STAGES_LAYOUT_ALLOC_H
#define PERFVET_STAGES_LAYOUT_ALLOC_H

#include "finding/finding.h"
#include "spatch/smpl.h"
#include "stages/layout/search.h"
#include "types/type.h"

extern const struct smpl_rule alloc_rule;

struct allocator {
	struct search *search;
	struct map sites; /* of each file, by its content and the question */
};

struct alloc_question {
	const struct type *type;
	uint64_t align; /* the type's; 0 if unknown */
	const char *cache;
	uint64_t line;
};

struct alloc_proof {
	const char *failure; /* why nothing is known; it names the tool */
	const char *absent; /* set if nothing creates the cache */
	uint64_t align; /* of every object; 0 if some come from elsewhere */
	VEC(struct finding) faults;
};

struct alloc_proof alloc_prove(struct arena *arena, struct allocator *allocator,
			       const struct alloc_question *question);

#endif
