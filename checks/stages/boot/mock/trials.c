// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/trials.h"

#include "base/progress.h"
#include "base/str.h"

/* For one scenario. */
#define MAX_RESTARTS 40
#define MAX_REPEATS 3

/* The guests of one driver, ID and lane, one after another. */
struct guest_chain {
	struct mock_guest guest; /* its job has the scenarios that are still due */
	struct driver_trials *driver;
	const char *id;
	unsigned int restarts;
	const char *crash; /* where the last guest has ended */
	unsigned int repeats; /* of that, in a row */
};

struct guest_chains {
	struct guest_chain **at;
	size_t n, cap;
};

/* An ID's match data gives the events and the counters. The rest is run for the first ID alone. */
static void add_chains(struct arena *arena, struct guest_chains *chains,
		       struct driver_trials *driver, const struct match_id *id)
{
	for (enum mock_lane lane = 0; lane < (id->name ? LANE_EVENTS + 1 : MOCK_LANES); lane++) {
		struct guest_chain *chain = arena_make(arena, struct guest_chain);
		const struct scenario_row *scenario;

		*chain = (struct guest_chain){ { driver->job, .modules = &driver->modules },
					       driver,
					       .id = id->name };
		chain->guest.job.id = id->index;
		chain->guest.job.brief = id->name != NULL;
		for (size_t i = 0; (scenario = scenario_row_at(i)); i++)
			if (scenario->lane != lane)
				chain->guest.job.scenarios &= ~(1U << i);
		vec_push(arena, chains, chain);
	}
}

static bool has_id(const struct guest_chains *chains, const struct driver_trials *driver,
		   const struct match_id *id)
{
	vec_each(chain, chains)
		if ((*chain)->driver == driver && str_eq((*chain)->id, id->name))
			return true;
	return false;
}

/* The first guests take the first ID, and tell of the others. */
static void take_ids(struct arena *arena, struct guest_chains *chains, struct driver_trials *driver,
		     const struct transcript *transcript)
{
	vec_each(chain, chains)
		if ((*chain)->driver == driver && !(*chain)->id && transcript->ids.n)
			(*chain)->id = transcript->ids.at[0].name;
	vec_each(id, &transcript->ids)
		if (!has_id(chains, driver, id))
			add_chains(arena, chains, driver, id);
}

/*
 * Where the guest has crashed, if that may recur in each trial of the block: "open" has one for each
 * event, and "failure" goes on until a probe gets through.
 */
static const char *block_crash(struct arena *arena, const struct transcript *transcript)
{
	const struct sighting *last =
		transcript->sightings.n ? &transcript->sightings.at[transcript->sightings.n - 1] :
					  NULL;

	if (!last || !transcript->crashed || !transcript->next_trial ||
	    !str_is_any(transcript->unfinished, "open", "failure"))
		return NULL;
	vec_each(step, &last->steps)
		if (str_starts(*step, STEP_FAILING))
			return NULL;
	return arena_printf(arena, "%s %u %s", transcript->unfinished,
			    transcript->next_trial / TRIAL_BLOCK,
			    last->stack.n ? last->stack.at[0] : "");
}

static void skip_repeats(struct arena *arena, struct guest_chain *chain,
			 struct transcript *transcript)
{
	const char *crash = block_crash(arena, transcript);

	chain->repeats = crash && str_eq(crash, chain->crash) ? chain->repeats + 1 : 1;
	chain->crash = crash;
	if (chain->repeats < MAX_REPEATS)
		return;
	transcript->next_trial += TRIAL_BLOCK - transcript->next_trial % TRIAL_BLOCK;
	vec_push(arena, &transcript->remarks,
		 ((struct scenario_remark){
			 transcript->unfinished,
			 "several trials crash alike, so the rest of their kind did not run",
			 CAUSE_NOT_MODELLED }));
}

static void advance(struct arena *arena, struct guest_chain *chain, struct transcript *transcript)
{
	struct mock_job *job = &chain->guest.job;
	unsigned int first;

	/* An earlier scenario may have left the guest unfit for another probe. */
	if (transcript->unprobed && transcript->done && !transcript->next_trial) {
		transcript->unprobed = NULL;
		job->scenarios &= ~transcript->done;
		job->first_trial = 0;
		return;
	}
	job->scenarios &= transcript->unprobed ? 0 : ~transcript->done;
	first = job->scenarios & -job->scenarios;
	chain->restarts = transcript->done ? 0 : chain->restarts + 1;
	job->first_trial = transcript->next_trial;
	if (!first || (scenario_bit(transcript->unfinished) == first && transcript->next_trial &&
		       chain->restarts < MAX_RESTARTS))
		return;
	vec_push(arena, &transcript->remarks,
		 ((struct scenario_remark){
			 scenario_row_at((size_t)__builtin_ctz(first))->name,
			 "the guest ended again and again, so its last trials did not run",
			 CAUSE_NOT_MODELLED }));
	job->scenarios &= ~first;
	job->first_trial = chain->restarts = 0;
}

static void take_guest(struct arena *arena, struct guest_chains *chains, struct guest_chain *chain)
{
	const struct mock_guest *guest = &chain->guest;
	struct transcript *transcript =
		transcript_read(arena, guest->console, guest->size, guest->hung);

	take_ids(arena, chains, chain->driver, transcript);
	vec_push(arena, &chain->driver->guests, ((struct guest_record){ chain->id, transcript }));
	buf_printf(&chain->driver->log, "\n==== a new guest, for %s\n",
		   chain->id ? chain->id : "the first ID");
	buf_add(&chain->driver->log, guest->console, guest->size);
	skip_repeats(arena, chain, transcript);
	advance(arena, chain, transcript);
}

bool trials_run(struct arena *arena, struct mock_machine *machine, struct driver_trials *drivers,
		size_t count, struct error *err)
{
	struct guest_chains chains = { 0 };

	for (size_t i = 0; i < count; i++)
		add_chains(arena, &chains, &drivers[i], &(struct match_id){ .index = -1 });
	for (size_t finished = 0;;) {
		VEC(struct mock_guest *) guests = { 0 };
		struct guest_chains due = { 0 };

		vec_each(chain, &chains) {
			if (!(*chain)->guest.job.scenarios)
				continue;
			vec_push(arena, &due, *chain);
			vec_push(arena, &guests, &(*chain)->guest);
		}
		if (!due.n)
			return true;
		progress_tick("mock devices: %zu guests done, %zu running", finished, due.n);
		if (!mock_machine_run(machine, guests.at, guests.n, err))
			return false;
		vec_each(chain, &due)
			take_guest(arena, &chains, *chain);
		finished += due.n;
	}
}
