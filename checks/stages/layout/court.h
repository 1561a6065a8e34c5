/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Inside layout/judge.h: the state of one hearing, and how a statement gets its ruling.
 */
#ifndef PERFVET_STAGES_LAYOUT_COURT_H
#define PERFVET_STAGES_LAYOUT_COURT_H

#include "stages/layout/judge.h"

struct court {
	struct arena *arena;
	struct hearing *hearing;
	const struct type *type;
	struct ruling *ruling;
	uint64_t proven; /* the alignment without what is assumed */
	const char *proven_from;
	const char *doubt; /* why the alignment may be greater than it seems */
};

void ruling_set_aside(struct ruling *ruling, enum outcome outcome, const char *why);
/* The finding points at @member if that is not NULL, else at the struct. */
struct finding *court_convict(struct court *court, const struct member *member, uint64_t weight,
			      const char *message);
void court_convict_absent(struct court *court, const char *rule, const char *what,
			  const char *message);
/* Whether the statements can be tested; if not, the current one gets the reason. */
bool court_present(struct court *court, const struct subject *subject, const char *name);
void court_note_used(struct arena *arena, struct type_list *used, const struct type_list *types);
const char *court_about(struct court *court, const char *text);
uint64_t court_alignment_asked(const struct court *court);

/* Settles where the object can live. False if that is not known, and so nothing can be judged. */
bool court_place_object(struct court *court);

#endif
