/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One walk of event_init. init_inputs.c gives it its inputs, and init_case.c records what it does.
 */
#ifndef PERFVET_STAGES_PMU_MODEL_INIT_RUN_H
#define PERFVET_STAGES_PMU_MODEL_INIT_RUN_H

#include "stages/pmu/model/init_behaviour.h"

#define SAMPLING "sample_period sample_freq"

struct init_run {
	struct pmu_ctx *ctx;
	const struct driver *driver;
	struct init_case init_case;
	struct init_outcome outcome;
	enum { TRACE_NONE, TRACE_EARLY, TRACE_ALL } errors; /* which of them the case asks about */
	struct nodes unseen; /* calls that take the event, and cannot be followed */
	const struct node *guest_read; /* the latest expression that gave READS_GUEST */
	/* Places, but for the three pointers to PMUs. */
	const struct term *event, *leader, *sibling, *pmu, *other_pmu, *software_pmu;
};

int64_t init_constant(const struct init_run *run, const char *name);
bool init_is_foreign(const struct init_run *run, const struct term *object);
bool init_is_member(const struct init_run *run, const struct term *object);
/* The member of the event that @place lies in: "hw" for event->hw.idx. */
const char *event_part(const struct term *place);
void init_note_trust(struct init_run *run, const struct term *place, const struct node *node);
const struct term *init_event_member(struct walk *walk, const struct term *place);
const struct term *init_load(struct walk *walk, const struct term *place, const struct node *node);
/* The core's inline helpers, for an event at @object. */
const struct term *init_predicate(struct walk *walk, const char *name, const struct term *object);

#endif
