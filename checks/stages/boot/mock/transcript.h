/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the console of one guest with a mock device. Between the kernel's own lines, these follow
 * MOCK_PREFIX, where CODE is "function+0x10/0x40 [module]" or empty:
 *
 *	id INDEX|NAME			an entry of the driver's match tables that is worth a run
 *	scenario NAME ... done		around the lines of each scenario
 *	trial NUMBER|CODE|TEXT		starts a trial
 *	step TEXT			what it does next
 *	failing CALL CODE		the call that it makes fail
 *	fault CHECK|KEY|CODE|TEXT	and "doubt" likewise
 *	skip TEXT, gap TEXT		the scenario does not apply, or falls short
 *	tolerate 0|1			whether a WARN() is the driver's right
 *	probe [CODE] ... probed		around what every scenario needs
 *	probe-event CODE ... probed	likewise, around the first event
 *	unprobed TEXT			that has failed
 *	guess LINE			a line for a description, of something that has no value
 *	hang CODE			the stacks follow
 *	resume NUMBER			go on with that trial, in a new guest
 *	# failed: TEXT			a helper has given up
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_TRANSCRIPT_H
#define PERFVET_STAGES_BOOT_MOCK_TRANSCRIPT_H

#include "finding/coverage.h"
#include "stages/boot/mock/tables.h"

/* A step that starts so goes on with "CALL CODE". */
#define STEP_FAILING "failing "

/* A fault, as the console shows it. */
struct sighting {
	const char *rule;
	const char *check; /* a name from the table; else the kind of the kernel's report */
	const char *key, *message, *scenario;
	bool doubt;
	struct strv stack; /* lines with code in them, the most telling first */
	const char *code; /* where to put it if none of those is the driver's */
	struct strv steps;
	const char *console; /* may be NULL */
};

struct scenario_remark {
	const char *scenario, *text;
	enum cause cause;
};

struct match_id {
	int index;
	const char *name;
};

struct transcript {
	VEC(struct match_id) ids;
	VEC(struct sighting) sightings;
	VEC(struct scenario_remark) remarks;
	unsigned int done; /* a bit for each scenario */
	const char *unfinished; /* the scenario in which the guest ended, or NULL */
	bool crashed; /* the last sighting has ended it */
	unsigned int next_trial; /* of that; 0 if it began none */

	const char *unprobed; /* why the driver gave no PMU that works, or NULL */
	bool died_probing;
	const char *probe_code;
	struct strv guesses, probe_log; /* what it read and logged before that */
	struct strv unknown_symbols;
};

/* After most of the kernel's reports, its checkers are off or its memory is damaged. */
struct spoilage {
	bool probing, spoiled;
};

/* False from the first line that is of no more use. */
bool spoilage_allows(struct spoilage *spoilage, const char *line);
/* @text may hold any bytes. @hung: the guest was stopped as it fell silent. */
struct transcript *transcript_read(struct arena *arena, const char *text, size_t size, bool hung);

#endif
