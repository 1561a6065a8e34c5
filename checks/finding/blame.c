// SPDX-License-Identifier: GPL-2.0-only
#include "finding/blame.h"

#include "base/str.h"
#include "base/word.h"
#include "finding/identity.h"

struct history {
	struct finding finding; /* as last seen; .introduced_by is 0 while it is the base's */
	struct finding base; /* as the base had it; .rule is NULL if it did not */
	bool widened; /* some patch has given it more cases */
};

struct gaps {
	struct coverage *at;
	size_t n, cap;
};

struct blame {
	struct arena *arena, *live_arena;
	VEC(struct history) live, gone;
	struct findings of_patches; /* see RULE_OF_PATCH */
	bool seen_any;
	struct gaps old_gaps; /* those that have been there ever since the base */
};

/* What one stage saw after one patch. */
struct step_result {
	unsigned int patch;
	const struct changes *changes;
	bool measured;
	struct gaps gaps;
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

static bool is_whole_file(const struct coverage *gap)
{
	return str_eq(gap->what, gap->file);
}

static bool has_gap(const struct gaps *gaps, const struct coverage *gap)
{
	vec_each(other, gaps)
		if (str_eq(other->what, gap->what))
			return true;
	return false;
}

static bool gap_hides(const struct coverage *gap, const struct finding *finding)
{
	return str_eq(gap->file, finding->file) && !rule_is(finding->rule, RULE_STOPS_BUILD) &&
	       (is_whole_file(gap) || (finding->symbol && word_find(gap->what, finding->symbol)) ||
		(finding->via && word_find(gap->what, finding->via)));
}

static bool as_in_base(const struct history *history)
{
	const struct finding *now = &history->finding, *base = &history->base;

	return base->rule && !finding_worse(now, base) &&
	       !(history->widened && finding_wider(now, base));
}

static void blame_on(struct finding *finding, const struct finding *culprit, unsigned int patch)
{
	finding->introduced_by = patch;
	finding->hunk = patch ? culprit->hunk : NULL;
	finding->hunk_line = patch ? culprit->hunk_line : 0;
}

static struct history carry_on(const struct history *old, const struct finding *now, bool wider,
			       unsigned int patch)
{
	struct history next = { *now, old->base, old->widened || wider };
	/* The patch that makes a note fail is to blame, and not the one that brought the note. */
	bool promoted = old->finding.severity == SEVERITY_NOTE && now->severity != SEVERITY_NOTE;

	if (as_in_base(&next))
		blame_on(&next.finding, &old->finding,
			 now->promised ? old->finding.introduced_by : 0);
	else if (old->finding.introduced_by && !promoted)
		blame_on(&next.finding, &old->finding, old->finding.introduced_by);
	else
		blame_on(&next.finding, now, patch);
	return next;
}

/* Takes back the record that it was fixed. A broken build in between stays on record. */
static bool revive(struct blame *blame, struct history *fresh)
{
	vec_each(gone, &blame->gone) {
		if (!finding_same(&gone->finding, &fresh->finding) ||
		    finding_wider(&fresh->finding, &gone->finding) || finding_fails(&gone->finding))
			continue;
		fresh->base = gone->base;
		fresh->widened = gone->widened;
		*gone = blame->gone.at[--blame->gone.n];
		return true;
	}
	return false;
}

/* Whether the base may have had @finding, in code that could not be analysed until now. */
static bool was_hidden(const struct blame *blame, const struct finding *finding,
		       const struct step_result *step)
{
	if (changes_around(step->changes, finding))
		return false;
	vec_each(gap, &blame->old_gaps)
		if (gap->cause != CAUSE_NOT_FOUND && gap_hides(gap, finding) &&
		    (is_whole_file(gap) || !has_gap(&step->gaps, gap)))
			return true;
	return !blame->seen_any;
}

static struct history appear(struct blame *blame, const struct finding *finding,
			     const struct step_result *step)
{
	struct history fresh = { .finding = *finding };
	bool revived = revive(blame, &fresh);

	if (!revived && was_hidden(blame, finding, step))
		fresh.base = *finding;
	blame_on(&fresh.finding, finding,
		 as_in_base(&fresh) && !(revived && finding->promised) ? 0 : step->patch);
	return fresh;
}

/* A finding that the stage could not have seen is not fixed. */
static bool may_be_hidden(const struct blame *blame, const struct finding *finding,
			  const struct step_result *step)
{
	bool in_header = finding->file && str_ends(finding->file, ".h") &&
			 !rule_is(finding->rule, RULE_STOPS_BUILD);

	/* A header's findings come through the files that include it. */
	vec_each(gap, &step->gaps)
		if (gap_hides(gap, finding) ||
		    (in_header && is_whole_file(gap) && !has_gap(&blame->old_gaps, gap)))
			return true;
	return !step->measured;
}

static struct history history_copy(struct arena *arena, struct history history)
{
	history.finding = finding_copy(arena, &history.finding);
	history.base = finding_copy(arena, &history.base);
	return history;
}

static void retire(struct blame *blame, const struct history *old, unsigned int patch)
{
	struct history gone = history_copy(blame->arena, *old);

	gone.finding.status = STATUS_FIXED;
	gone.finding.fixed_by = patch;
	vec_push(blame->arena, &blame->gone, gone);
}

static struct step_result read_gaps(struct arena *arena, const struct result *result)
{
	struct step_result step = { .measured = result != NULL };

	for (enum coverage_kind kind = UNCHECKED; result && kind < COVERAGE_KINDS; kind++) {
		vec_each(gap, &result->coverage[kind]) {
			if (gap->file && (kind == UNCHECKED || is_whole_file(gap)))
				vec_push(arena, &step.gaps, *gap);
			else if (gap->cause == CAUSE_TOOL_FAILED && !result->coverage[CHECKED].n &&
				 !result->findings.n)
				step.measured = false;
		}
	}
	return step;
}

static void note_old_gaps(struct blame *blame, const struct step_result *step)
{
	struct gaps still = { 0 };

	vec_each(gap, &blame->old_gaps)
		if (has_gap(&step->gaps, gap))
			vec_push(blame->arena, &still, *gap);
	vec_each(gap, &step->gaps)
		if (!blame->seen_any)
			*vec_add(blame->arena, &still) =
				(struct coverage){ .what = arena_strdup(blame->arena, gap->what),
						   .file = arena_strdup(blame->arena, gap->file),
						   .cause = gap->cause };
	blame->old_gaps = still;
	blame->seen_any = true;
}

void blame_step(struct blame *blame, unsigned int patch, const struct changes *changes,
		const struct result *result)
{
	SCRATCH(scratch);
	struct arena *arena = arena_new();
	struct step_result step = read_gaps(scratch, result);
	struct findings old = { 0 }, now = { 0 };
	struct blame next = { 0 };
	struct pairing pairing;

	step.patch = patch;
	step.changes = changes;
	for (size_t i = 0; result && i < result->findings.n; i++) {
		struct finding finding = result->findings.at[i];

		if (!rule_is(finding.rule, RULE_OF_PATCH)) {
			vec_push(scratch, &now, finding);
			continue;
		}
		finding.status = STATUS_NEW;
		finding.introduced_by = patch;
		vec_push(blame->arena, &blame->of_patches, finding_copy(blame->arena, &finding));
	}
	vec_each(live, &blame->live)
		vec_push(scratch, &old, live->finding);
	pairing = findings_pair(scratch, changes, &old, &now);
	for (size_t i = 0; i < now.n; i++) {
		const struct finding_pair *pair = &pairing.pairs[i];
		struct history history = pair->old ? carry_on(&blame->live.at[pair->old - old.at],
							      &now.at[i], pair->wider, patch) :
						     appear(blame, &now.at[i], &step);

		vec_push(arena, &next.live, history_copy(arena, history));
	}
	vec_each(lost, &blame->live) {
		if (pairing.continued[lost - blame->live.at])
			continue;
		lost->finding.file = changes_rename(changes, lost->finding.file);
		if (may_be_hidden(blame, &lost->finding, &step))
			vec_push(arena, &next.live, history_copy(arena, *lost));
		else
			retire(blame, lost, patch);
	}
	if (step.measured)
		note_old_gaps(blame, &step);
	arena_free(blame->live_arena);
	blame->live_arena = arena;
	blame->live = next.live;
}

void blame_finish(const struct blame *blame, unsigned int manifest_patch, struct result *result)
{
	vec_each(live, &blame->live) {
		struct finding *finding = result_add(result, &live->finding);

		if (finding->promised && !finding->introduced_by)
			finding->introduced_by = manifest_patch;
		finding->status = finding->introduced_by ? STATUS_NEW : STATUS_EXISTING;
	}
	vec_each(finding, &blame->of_patches)
		result_add(result, finding);
	/* A promise is about the tip: that its member was not there at first is no bug. */
	vec_each(gone, &blame->gone)
		if (!gone->finding.promised || (!gone->finding.introduced_by &&
						!rule_is(gone->finding.rule, RULE_ABSENT_SUBJECT)))
			result_add(result, &gone->finding);
}
