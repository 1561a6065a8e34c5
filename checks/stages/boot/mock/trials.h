/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Takes drivers through their scenarios, once for each of their IDs. When a guest crashes, hangs or
 * is spoiled, another goes on at the next trial.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_TRIALS_H
#define PERFVET_STAGES_BOOT_MOCK_TRIALS_H

#include "base/str.h"
#include "stages/boot/mock/description.h"
#include "stages/boot/mock/machine.h"
#include "stages/boot/mock/subject.h"
#include "stages/boot/mock/transcript.h"

struct guest_record {
	const char *id; /* of the device; NULL if the driver did not get as far as to name one */
	struct transcript *transcript;
};

struct driver_trials {
	const struct mock_subject *subject;
	const struct description *description;
	struct external_modules modules;
	struct mock_job job;

	VEC(struct guest_record) guests;
	struct buf log; /* all their consoles */
};

bool trials_run(struct arena *arena, struct mock_machine *machine, struct driver_trials *drivers,
		size_t count, struct error *err);

#endif
