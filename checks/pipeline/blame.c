// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/blame.h"

#include "base/str.h"
#include "pipeline/match.h"
#include "pipeline/quote.h"

struct tracked {
	struct finding finding; /* as last seen; .introduced_by is 0 while it is the base's */
	bool in_base;
	uint64_t base_weight;
};

struct blame {
	struct arena *arena, *live_arena;
	VEC(struct tracked) live, gone;
	bool seen_any;
	struct strv unseen; /* files that have been obscured ever since the base */
};

static void release(void *blame)
{
	arena_free(((struct blame *)blame)->live_arena);
}

struct blame *blame_new(struct arena *arena)
{
	struct blame *blame = arena_make(arena, struct blame);

	blame->arena = arena;
	arena_defer(arena, release, blame);
	return blame;
}

static void blame_on(struct arena *arena, struct finding *finding, const struct sighting *sighting)
{
	finding->introduced_by = sighting->number;
	if (sighting->patch)
		quote_hunk(arena, sighting->patch, finding);
}

static struct tracked carry_on(struct arena *arena, const struct tracked *old,
			       const struct finding *now, const struct sighting *sighting)
{
	struct tracked next = { *now, old->in_base, old->base_weight };
	bool as_base = old->in_base && now->weight <= old->base_weight;

	if (as_base && !now->promised)
		return next;
	if (old->finding.introduced_by) {
		next.finding.introduced_by = old->finding.introduced_by;
		next.finding.hunk = old->finding.hunk;
		next.finding.hunk_line = old->finding.hunk_line;
	} else if (!as_base) {
		blame_on(arena, &next.finding, sighting);
	}
	return next;
}

/* Takes back the record that @finding was fixed. A broken build in between stays on record. */
static bool revive(struct blame *blame, const struct finding *finding, struct tracked *old)
{
	vec_each(gone, &blame->gone) {
		if (!same_identity(&gone->finding, finding) || finding_fails(&gone->finding))
			continue;
		*old = *gone;
		*gone = blame->gone.at[--blame->gone.n];
		return true;
	}
	return false;
}

static struct tracked appear(struct arena *arena, struct blame *blame,
			     const struct finding *finding, const struct sighting *sighting)
{
	struct tracked fresh = { .finding = *finding }, old;
	bool hidden_so_far = !blame->seen_any || (strv_has(&blame->unseen, finding->file) &&
						  !rule_is(finding->rule, RULE_STOPS_BUILD));

	if (revive(blame, finding, &old)) {
		fresh.in_base = old.in_base;
		fresh.base_weight = old.base_weight;
		if (old.in_base && finding->weight <= old.base_weight && !finding->promised)
			return fresh;
	} else if (hidden_so_far && !on_changed_line(sighting->step, finding)) {
		return (struct tracked){ *finding, true, finding->weight };
	}
	blame_on(arena, &fresh.finding, sighting);
	return fresh;
}

/* A finding that the stage could not have seen is not fixed. An error is what hid the rest. */
static bool may_be_hidden(const struct blame *blame, const struct finding *finding,
			  const struct sighting *sighting)
{
	const struct strv *obscured = sighting->obscured;

	if (!sighting->result)
		return true;
	if (!obscured || !finding->file || rule_is(finding->rule, RULE_STOPS_BUILD))
		return false;
	return strv_has(obscured, finding->file) ||
	       (obscured->n > blame->unseen.n && str_ends(finding->file, ".h"));
}

static void retire(struct blame *blame, const struct tracked *old, unsigned int number)
{
	struct tracked *gone = vec_add(blame->arena, &blame->gone);

	*gone = *old;
	gone->finding = finding_copy(blame->arena, &old->finding);
	gone->finding.status = STATUS_FIXED;
	gone->finding.fixed_by = number;
}

static void note_unseen(struct blame *blame, const struct sighting *sighting)
{
	struct strv still = { 0 };

	for (size_t i = 0; sighting->obscured && i < sighting->obscured->n; i++)
		if (!blame->seen_any || strv_has(&blame->unseen, sighting->obscured->at[i]))
			strv_push(blame->arena, &still,
				  arena_strdup(blame->arena, sighting->obscured->at[i]));
	blame->unseen = still;
	blame->seen_any = true;
}

static void keep(struct arena *arena, struct blame *next, struct tracked tracked)
{
	tracked.finding = finding_copy(arena, &tracked.finding);
	vec_push(arena, &next->live, tracked);
}

void blame_step(struct blame *blame, const struct sighting *sighting)
{
	SCRATCH(scratch);
	struct arena *arena = arena_new();
	size_t old_count = blame->live.n,
	       count = sighting->result ? sighting->result->findings.n : 0;
	const struct finding *now = count ? sighting->result->findings.at : NULL;
	struct finding *old = arena_array(scratch, old_count, sizeof(*old));
	bool *matched = arena_array(scratch, old_count, sizeof(*matched));
	struct blame next = { 0 };
	const size_t *partners;

	for (size_t i = 0; i < old_count; i++)
		old[i] = blame->live.at[i].finding;
	partners = match_findings(scratch, sighting, old, old_count, now, count);
	for (size_t i = 0; i < count; i++) {
		if (partners[i] == NO_PARTNER) {
			keep(arena, &next, appear(scratch, blame, &now[i], sighting));
			continue;
		}
		matched[partners[i]] = true;
		keep(arena, &next,
		     carry_on(scratch, &blame->live.at[partners[i]], &now[i], sighting));
	}
	for (size_t i = 0; i < old_count; i++) {
		struct tracked *lost = &blame->live.at[i];

		if (matched[i])
			continue;
		lost->finding.file = renamed(sighting->step, lost->finding.file);
		if (may_be_hidden(blame, &lost->finding, sighting))
			keep(arena, &next, *lost);
		else
			retire(blame, lost, sighting->number);
	}
	if (sighting->result)
		note_unseen(blame, sighting);
	arena_free(blame->live_arena);
	blame->live_arena = arena;
	blame->live = next.live;
}

void blame_finish(const struct blame *blame, unsigned int promiser, struct result *result)
{
	vec_each(live, &blame->live) {
		struct finding *finding = result_add(result, &live->finding);

		if (finding->promised && !finding->introduced_by)
			finding->introduced_by = promiser;
		finding->status = finding->introduced_by ? STATUS_NEW : STATUS_EXISTING;
	}
	/* A promise is about the tip: that its member was not there at first is no fault. */
	vec_each(gone, &blame->gone)
		if (!gone->finding.promised || (!gone->finding.introduced_by &&
						!rule_is(gone->finding.rule, RULE_ABSENT_SUBJECT)))
			result_add(result, &gone->finding);
}
