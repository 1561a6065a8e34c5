// SPDX-License-Identifier: GPL-2.0-only
/* Where an object can live: by its type, the struct around it, its cache, or assumption. */
#include <inttypes.h>
#include <sys/param.h>

#include "stages/layout/alloc.h"
#include "stages/layout/court.h"

#define NO_ALIGNMENT \
	"the verdict depends on alignment, which BTF does not record; give a file with DWARF"

static void start_from(struct court *court, const struct subject *subject, const char *from)
{
	court->hearing->placement.align = court->proven = MAX(subject->align, 1);
	court->hearing->align_from = court->proven_from = from;
	court->hearing->align_known = subject->align;
	court->doubt = subject->align ? NULL : NO_ALIGNMENT;
}

static bool hear_embedding(struct court *court)
{
	const struct statement *statement = court->ruling->statement;
	const char *path = statement->operands.at[0].text;
	struct hearing *hearing = court->hearing;
	const struct type *inner;
	struct place place;
	struct error err;
	uint64_t count = 1;

	if (!court_present(court, &hearing->outer,
			   arena_printf(court->arena, "struct %s", statement->name)))
		return false;
	if (!type_resolve(court->arena, hearing->outer.type, path, &place, &err)) {
		court_convict_absent(court, "layout-missing", path,
				     arena_strdup(court->arena, err.text));
		return false;
	}
	for (inner = place.type; inner->kind == TYPE_ARRAY; inner = inner->element)
		count = MIN(
			count * (inner->count ? MIN(inner->count, MAX_LINE_SIZE) : MAX_LINE_SIZE),
			MAX_LINE_SIZE);
	if (!type_same_layout(inner, court->type)) {
		court_convict_absent(
			court, "layout-missing", path,
			court_about(court, arena_printf(court->arena, "%s.%s is of another type",
							statement->name, path)));
		return false;
	}
	court_note_used(court->arena, &hearing->used_outer, &place.through);
	hearing->placement.offset = place.bytes.start;
	hearing->placement.stride = inner->size;
	hearing->placement.count = count;
	start_from(court, &hearing->outer,
		   arena_printf(court->arena,
				"of struct %s, which holds it at byte %" PRIu64 ": %s",
				statement->name, place.bytes.start, hearing->outer.align_from));
	return true;
}

static void hear_cache(struct court *court)
{
	struct hearing *hearing = court->hearing;
	struct ruling *ruling = court->ruling;
	const struct subject *owner =
		hearing->placement.count ? &hearing->outer : &hearing->subject;
	struct alloc_question question = { owner->type, owner->align, ruling->statement->name,
					   hearing->placement.line };
	struct alloc_proof proof;

	if (!hearing->allocator) {
		ruling_set_aside(ruling, OUTCOME_NOT_APPLICABLE,
				 "it needs the kernel's source (--kernel)");
		return;
	}
	proof = alloc_prove(court->arena, hearing->allocator, &question);
	if (proof.failure) {
		ruling_set_aside(ruling, OUTCOME_UNCHECKED, proof.failure);
		court->doubt = court->proven < question.line ? proof.failure : court->doubt;
	} else if (proof.absent) {
		court_convict_absent(court, "layout-missing", question.cache, proof.absent);
	} else if (proof.align > court->proven) {
		hearing->placement.align = court->proven = proof.align;
		hearing->align_known = true;
		hearing->align_from = court->proven_from =
			arena_printf(court->arena, "proven by kmem_cache %s", question.cache);
	}
	vec_each(fault, &proof.faults) {
		fault->severity = ruling->statement->severity;
		vec_push(court->arena, &ruling->findings, *fault);
		ruling->outcome = OUTCOME_FAILS;
	}
}

static void hear_assumption(struct court *court)
{
	struct hearing *hearing = court->hearing;

	if (court_alignment_asked(court) <= hearing->placement.align)
		return;
	hearing->placement.align = court_alignment_asked(court);
	hearing->align_from = "assumed by the contract";
	hearing->align_known = true;
}

bool court_place_object(struct court *court)
{
	static const enum statement_kind order[] = { EMBEDDED_IN, KMEM_CACHE, ASSUME_ALIGNED };

	start_from(court, &court->hearing->subject, court->hearing->subject.align_from);
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		vec_each(ruling, &court->hearing->rulings) {
			court->ruling = ruling;
			if (ruling->statement->kind != order[i])
				continue;
			if (ruling->outcome == OUTCOME_UNCHECKED)
				court->doubt = ruling->why;
			if (ruling->outcome != OUTCOME_HOLDS)
				continue;
			if (order[i] == KMEM_CACHE)
				hear_cache(court);
			else if (order[i] == ASSUME_ALIGNED)
				hear_assumption(court);
			else if (!hear_embedding(court))
				return false;
		}
	}
	return true;
}
