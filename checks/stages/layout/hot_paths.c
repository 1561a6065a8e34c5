// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/hot_paths.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/str.h"
#include "base/word.h"
#include "stages/layout/sharing.h"
#include "types/arrange.h"

/*
 * In lines, at an average start. A new hot member must lie somewhere: right beside the others it
 * still costs its own bytes, which are free up to SMALL. So is a cold member that parts hot ones
 * by less than that.
 */
#define SMALL 0.25
#define LARGE 0.5
#define SHARING_COST 0.1
#define ROUNDING 0.001
#define MAX_SUSPECTS 12

/* What a path touches at least .when. It grows in three steps, and each has its own causes. */
struct path_growth {
	enum frequency when;
	struct line_count base;
	struct line_count before; /* the same bytes, at today's starts */
	struct line_count shifted; /* where its old members are today */
	struct line_count now; /* with .fresh, the members that it did not touch */
	struct strv fresh;
	double allowance; /* for those */

	/* The step that is being judged. */
	bool by_fresh;
	double excess;
};

struct place_search {
	const struct hot_struct *hot;
	const struct hot_path *path;
	const struct path_growth *growth;

	/* Of the best place so far. */
	const char *text;
	struct line_count lines;
	double score;
	uint64_t cost;
};

/* What a move must save to be worth naming. */
static double least_saving(const struct path_growth *growth)
{
	return MAX(MIN(growth->excess, SMALL) - ROUNDING, ROUNDING);
}

static struct line_count lines_in(struct arena *arena, struct map *index,
				  const struct hot_struct *hot, const struct type *type,
				  const struct hot_path *path, enum frequency when)
{
	struct byte_spans spans = { 0 };
	struct place place;

	vec_each(member, &path->now.members)
		if (member->when >= when &&
		    type_resolve(arena, index, type, member->name, &place, NULL))
			vec_push(arena, &spans, place.bytes);
	spans_merge(&spans);
	return lines_touched(&spans, &hot->starts);
}

/* Less is better: the lines of all paths, and a little for each pair that is shared falsely. */
static double score_of(const struct hot_struct *hot, const struct type *type)
{
	SCRATCH(arena);
	double score = SHARING_COST * sharing_in(hot, type);
	struct map index = { 0 };

	vec_each(path, &hot->paths)
		score += lines_in(arena, &index, hot, type, path, SOMETIMES).mean +
			 lines_in(arena, &index, hot, type, path, USUALLY).mean;
	return score;
}

static void try_place(void *context, const struct member_move *move)
{
	SCRATCH(arena);
	struct place_search *search = context;
	const struct hot_struct *hot = search->hot;
	struct line_count lines = lines_in(arena, &(struct map){ 0 }, hot, move->type, search->path,
					   search->growth->when);
	double score;

	if (search->growth->now.mean - lines.mean < least_saving(search->growth))
		return;
	score = score_of(hot, move->type);
	if (score > search->score + ROUNDING ||
	    (score > search->score - ROUNDING && (!search->text || move->cost >= search->cost)) ||
	    !statements_hold(hot->held, move->type))
		return;
	search->text = arena_strdup(hot->arena, move->text);
	search->lines = lines;
	search->score = score;
	search->cost = move->cost;
}

/* The best place for @names; .text is NULL if none is better than where they are. */
static struct place_search best_place(const struct hot_struct *hot, const struct hot_path *path,
				      const struct path_growth *growth, const struct strv *names)
{
	struct place_search search = { hot, path, growth, .lines = growth->now,
				       .score = score_of(hot, hot->type) };

	type_each_move(hot->type, names, try_place, &search);
	return search;
}

/* Members that only became more or less certain cost nothing, so USUALLY takes today's set. */
static struct path_growth growth_of(const struct hot_struct *hot, const struct hot_path *path,
				    enum frequency when)
{
	const struct footprint *now = &path->now;
	struct byte_spans spans = footprint_bytes(hot->arena, now, when), old = { 0 }, kept = { 0 };
	struct path_growth growth = { when, .now = lines_touched(&spans, &hot->starts) };
	uint64_t bytes = 0;

	vec_each(member, &now->members) {
		const struct touch *before = touch_before(path, member);

		if (member->when < when)
			continue;
		if (before) {
			vec_push(hot->arena, &old, before->bytes);
			vec_push(hot->arena, &kept, member->bytes);
			continue;
		}
		strv_push(hot->arena, &growth.fresh, member->name);
		bytes += roundup(member->bytes.end - member->bytes.start, sizeof(uint64_t));
	}
	spans_merge(&old);
	spans_merge(&kept);
	growth.shifted = lines_touched(&kept, &hot->starts);
	if (when != USUALLY)
		old = footprint_bytes(hot->arena, &path->before, when);
	growth.base = lines_touched(&old, &hot->old_starts);
	growth.before = lines_touched(&old, &hot->starts);
	growth.allowance = MIN((double)bytes / (double)hot->starts.line, SMALL);
	return growth;
}

static const struct touch *hot_touch(const struct hot_path *path, const char *name)
{
	vec_each(member, &path->now.members)
		if (member->when > RARELY && member_is_within(member->name, name))
			return member;
	return NULL;
}

static bool moves_hot_member(const struct hot_struct *hot, const struct hot_path *path)
{
	vec_each(name, &hot->edits.moved)
		if (hot_touch(path, *name))
			return true;
	return false;
}

/* Sets .excess for one step, and returns whether that is worth a finding. */
static bool has_grown(const struct hot_struct *hot, const struct hot_path *path,
		      struct path_growth *growth, bool by_fresh)
{
	growth->by_fresh = by_fresh;
	if (by_fresh) {
		growth->excess = growth->now.mean - MAX(growth->shifted.mean, growth->before.mean) -
				 growth->allowance;
		return growth->excess > ROUNDING;
	}
	growth->excess = growth->shifted.mean - growth->before.mean;
	if (moves_hot_member(hot, path))
		return growth->excess > growth->allowance + ROUNDING ||
		       (!growth->fresh.n && growth->now.max > growth->before.max);
	return growth->excess > growth->allowance + SMALL - ROUNDING;
}

static const char *cause_text(const struct hot_struct *hot, const struct hot_path *path,
			      const struct path_growth *growth, const char *name)
{
	const struct touch *touch = hot_touch(path, name);
	const char *edit = strv_has(&hot->edits.moved, name)   ? "moved" :
			   strv_has(&hot->edits.resized, name) ? "resized" :
								 "new";

	if (!*name)
		return "with members gone";
	if (strv_has(&growth->fresh, name) && !strv_has(&hot->edits.added, name) && touch)
		return arena_printf(hot->arena, "now that it %s %s",
				    touch->written > RARELY ? "writes" : "reads", name);
	return arena_printf(hot->arena, "with the %s member %s", edit, name);
}

/* A maintainer sends back a cost that the patch could have avoided, and that most calls pay. */
static bool is_harm(const struct hot_struct *hot, const struct hot_path *path,
		    const struct path_growth *growth, const char *name, double saving)
{
	const struct touch *touch = hot_touch(path, name);

	if (saving < SMALL - ROUNDING)
		return false;
	if (!touch || (!growth->by_fresh && !strv_has(&hot->edits.moved, name)))
		return growth->when == USUALLY && growth->excess > LARGE - ROUNDING;
	return touch->when >= USUALLY || strv_has(&hot->edits.added, name) ||
	       strv_has(&hot->edits.moved, name);
}

static void report(const struct hot_struct *hot, const struct hot_path *path,
		   const struct path_growth *growth, const char *name,
		   const struct place_search *place)
{
	const struct statement *statement = path->result->statement;
	const struct touch *touch = hot_touch(path, name);
	double saving = growth->now.mean - place->lines.mean;
	struct arena *arena = hot->arena;
	struct finding *finding = hot_finding(
		hot, path, name,
		arena_printf(arena, "%s, the %s path %stouches %s instead of %s",
			     cause_text(hot, path, growth, name), statement->path->name,
			     growth->when == USUALLY ? "usually " : "",
			     lines_text(arena, &growth->now), lines_text(arena, &growth->before)));

	if (is_harm(hot, path, growth, name, saving))
		finding->severity = statement->severity;
	if (touch)
		finding->detail = arena_printf(arena, "%s() %s %s, at byte %" PRIu64, touch->by,
					       touch->written > RARELY ? "writes" : "reads",
					       touch->name, touch->bytes.start);
	finding->cure = "No move of one member saves the line: say in the changelog what it buys.";
	if (place->text)
		finding->cure = arena_printf(arena, "%s The path then %stouches %s.",
					     fix_sentence(arena, place->text),
					     growth->when == USUALLY ? "usually " : "",
					     lines_text(arena, &place->lines));
}

/* The members that cost a line by themselves; failing that, all that the path did not touch. */
static struct strv costly_members(const struct hot_struct *hot, const struct hot_path *path,
				  const struct path_growth *growth)
{
	struct strv names = { 0 };

	vec_each(name, &growth->fresh) {
		struct byte_spans rest = { 0 };

		vec_each(member, &path->now.members)
			if (member->when >= growth->when && member->name != *name)
				vec_push(hot->arena, &rest, member->bytes);
		spans_merge(&rest);
		if (growth->now.mean - lines_touched(&rest, &hot->starts).mean > SMALL - ROUNDING)
			strv_push(hot->arena, &names, *name);
	}
	return names.n ? names : growth->fresh;
}

/* Reports each of @suspects that a move of its own, or one of all together, would make cheaper. */
static bool report_movable(const struct hot_struct *hot, const struct hot_path *path,
			   const struct path_growth *growth, const struct strv *suspects)
{
	struct place_search together = { .lines = growth->now }, places[MAX_SUSPECTS];
	size_t count = MIN(suspects->n, MAX_SUSPECTS), reported = 0;
	double least = growth->now.mean;

	for (size_t i = 0; i < count; i++) {
		places[i] =
			best_place(hot, path, growth, &(struct strv){ &suspects->at[i], .n = 1 });
		least = MIN(least, places[i].lines.mean);
	}
	if (count > 1)
		together = best_place(hot, path, growth, suspects);
	for (size_t i = 0; i < count; i++) {
		bool joint = together.lines.mean < least - SMALL + ROUNDING &&
			     word_find(together.text, suspects->at[i]);
		const struct place_search *place = joint ? &together : &places[i];

		if (!place->text)
			continue;
		report(hot, path, growth, suspects->at[i], place);
		reported++;
	}
	return reported;
}

/* The first edit that lies between two members of the path, and so can have parted them. */
static const char *first_wedge(const struct hot_struct *hot, const struct hot_path *path)
{
	const struct strv *const lists[] = { &hot->edits.moved, &hot->edits.resized,
					     &hot->edits.added };
	struct byte_spans spans = footprint_bytes(hot->arena, &path->now, SOMETIMES);
	struct map index = { 0 };
	struct place place;

	for (size_t i = 0; spans.n && i < ARRAY_SIZE(lists); i++)
		vec_each(name, lists[i])
			if (type_resolve(hot->arena, &index, hot->type, *name, &place, NULL) &&
			    (i == 0 || place.bytes.start < spans.at[spans.n - 1].end))
				return *name;
	return "";
}

/* A stricter alignment only picks among the old starts. A looser one can add a worse start. */
static void judge_alignment(const struct hot_struct *hot, const struct hot_path *path,
			    const struct path_growth *growth)
{
	struct arena *arena = hot->arena;

	if (MIN(growth->before.max, growth->now.max) <= growth->base.max)
		return;
	hot_finding(hot, path, "its alignment",
		    arena_printf(arena,
				 "with its new alignment, the %s path touches %s instead of %s",
				 path->result->statement->path->name,
				 lines_text(arena, &growth->now), lines_text(arena, &growth->base)))
		->cure =
		"Keep the old alignment, or regroup the members; 'perfvet show' marks the path.";
}

static void judge_step(const struct hot_struct *hot, const struct hot_path *path,
		       struct path_growth common, struct path_growth usual, bool by_fresh)
{
	bool commonly = has_grown(hot, path, &common, by_fresh);
	bool usually = has_grown(hot, path, &usual, by_fresh) &&
		       (!commonly || usual.excess > MIN(common.excess, LARGE) - ROUNDING);
	const struct path_growth *growth = usually ? &usual : &common;
	struct place_search nowhere = { .lines = growth->now };
	struct strv edited = { 0 }, names = { 0 };

	strv_append(hot->arena, &edited, &hot->edits.moved);
	vec_each(name, &hot->edits.added)
		if (!strv_has(&growth->fresh, *name))
			strv_push(hot->arena, &edited, *name);
	if ((!commonly && !usually) ||
	    report_movable(hot, path, growth, by_fresh ? &growth->fresh : &edited))
		return;
	if (by_fresh)
		names = costly_members(hot, path, growth);
	else
		strv_push(hot->arena, &names, first_wedge(hot, path));
	for (size_t i = 0; i < MIN(names.n, MAX_SUSPECTS); i++)
		report(hot, path, growth, names.at[i], &nowhere);
}

static void judge_path(const struct hot_struct *hot, const struct hot_path *path)
{
	struct path_growth common = growth_of(hot, path, SOMETIMES),
			   usual = growth_of(hot, path, USUALLY);

	judge_alignment(hot, path, &common);
	judge_step(hot, path, common, usual, true);
	judge_step(hot, path, common, usual, false);
}

void hot_paths_judge(const struct hot_struct *hot)
{
	vec_each(path, &hot->paths)
		judge_path(hot, path);
	sharing_judge(hot);
}
