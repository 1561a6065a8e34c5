// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/match.h"

#include "base/map.h"
#include "base/str.h"
#include "base/word.h"

struct matcher {
	struct arena *arena;
	const struct sighting *sighting;
	struct map texts[2]; /* files before and after the patch */
};

enum side { BEFORE, AFTER };

typedef bool (*pairs_fn)(struct matcher *matcher, const struct finding *old,
			 const struct finding *now);

const char *renamed(const struct step *step, const char *path)
{
	vec_each(change, &step->changes)
		if (path && change->path && str_eq(change->old_path, path))
			return change->path;
	return path;
}

bool on_changed_line(const struct step *step, const struct finding *finding)
{
	vec_each(change, &step->changes)
		if (str_eq(change->path, finding->file))
			vec_each(range, &change->lines)
				if (finding->line - range->first < range->count)
					return true;
	return false;
}

static bool same_kind(const struct finding *left, const struct finding *right)
{
	return str_eq(left->rule, right->rule) && str_eq(left->target, right->target);
}

bool same_identity(const struct finding *left, const struct finding *right)
{
	return same_kind(left, right) && str_eq(left->file, right->file) &&
	       str_eq(left->symbol, right->symbol) && str_eq(left->key, right->key);
}

static const char *text_of(struct matcher *matcher, enum side side, const char *file)
{
	const struct sighting *sighting = matcher->sighting;
	const char *text = map_get(&matcher->texts[side], file);

	if (!text) {
		text = view_read(matcher->arena,
				 side == AFTER ? &sighting->after : &sighting->before, file);
		text = text ? text : "";
		map_put(matcher->arena, &matcher->texts[side], file, text);
	}
	return text;
}

/* With white space folded, and the old symbol under its new name. */
static bool same_text(struct matcher *matcher, const char *old_text, const char *text,
		      const struct finding *old, const struct finding *now)
{
	struct arena *arena = matcher->arena;
	struct strv old_words, words;

	if (!old_text || !text || str_eq(old_text, text))
		return str_eq(old_text, text);
	if (old->symbol && now->symbol)
		old_text = word_replace(arena, old_text, old->symbol, now->symbol);
	old_words = str_split(arena, old_text, " \t");
	words = str_split(arena, text, " \t");
	return str_eq(strv_join(arena, &old_words, " "), strv_join(arena, &words, " "));
}

static bool identical(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	struct finding moved = *old;

	moved.file = renamed(matcher->sighting->step, old->file);
	return same_identity(&moved, now);
}

static bool edited_in_place(const struct step *step, const struct finding *old,
			    const struct finding *now)
{
	vec_each(change, &step->changes)
		if (str_eq(change->path, now->file))
			vec_each(range, &change->lines)
				if (now->line - range->first < range->count)
					return old->line - range->old_first < range->old_count;
	return true;
}

/* Many of sparse's messages name nothing, so the same words on a new line are a new finding. */
static bool reworded(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	return identical(matcher, old, now) && (!rule_is(now->rule, RULE_VAGUE_KEY) ||
						(now->detail && str_eq(old->detail, now->detail)) ||
						edited_in_place(matcher->sighting->step, old, now));
}

static bool untouched(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	return identical(matcher, old, now) &&
	       same_text(matcher, old->source, now->source, old, now);
}

static const char *line_above(struct matcher *matcher, enum side side,
			      const struct finding *finding)
{
	struct strv lines = str_lines(matcher->arena, text_of(matcher, side, finding->file));

	for (size_t line = finding->line; line > 1 && line <= lines.n; line--)
		if (*lines.at[line - 2])
			return lines.at[line - 2];
	return "";
}

static bool touched(const struct step *step, const char *path)
{
	vec_each(change, &step->changes)
		if (str_eq(change->old_path, path) || str_eq(change->path, path))
			return true;
	return false;
}

/*
 * The same fault under another symbol or in another file. The new home must itself be new,
 * so that a fault mended in one function does not excuse its like in the next.
 */
static bool moved(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	const struct step *step = matcher->sighting->step;
	const char *old_file = renamed(step, old->file);
	bool same_file = str_eq(old_file, now->file), vanished;

	if (!old->file || !now->file || !old->symbol || !now->symbol || !touched(step, old->file) ||
	    !touched(step, now->file) || !same_text(matcher, old->key, now->key, old, now))
		return false;
	if (str_eq(old->symbol, now->symbol))
		return same_text(matcher, old->source, now->source, old, now);
	if (word_find(text_of(matcher, BEFORE, same_file ? old->file : now->file), now->symbol))
		return false;
	vanished = !word_find(text_of(matcher, AFTER, old_file), old->symbol);
	if (vanished && same_file)
		return true;
	return same_text(matcher, old->source, now->source, old, now) &&
	       same_text(matcher, line_above(matcher, BEFORE, old), line_above(matcher, AFTER, now),
			 old, now);
}

size_t *match_findings(struct arena *arena, const struct sighting *sighting,
		       const struct finding *old, size_t old_count, const struct finding *now,
		       size_t count)
{
	/* Lines that the patch left alone choose first, so that of two alike the added one is new. */
	static const struct {
		pairs_fn pairs;
		bool changed_lines;
	} passes[] = {
		{ untouched, false }, { untouched, true }, { reworded, true }, { moved, true }
	};
	struct matcher matcher = { .arena = arena, .sighting = sighting };
	size_t *partners = arena_array(arena, count, sizeof(*partners));
	bool *taken = arena_array(arena, old_count, sizeof(*taken));

	for (size_t i = 0; i < count; i++)
		partners[i] = NO_PARTNER;
	for (size_t pass = 0; pass < ARRAY_SIZE(passes); pass++) {
		for (size_t i = 0; i < count; i++) {
			if (!passes[pass].changed_lines && on_changed_line(sighting->step, &now[i]))
				continue;
			for (size_t j = 0; j < old_count && partners[i] == NO_PARTNER; j++) {
				if (taken[j] || !same_kind(&old[j], &now[i]) ||
				    !passes[pass].pairs(&matcher, &old[j], &now[i]))
					continue;
				partners[i] = j;
				taken[j] = true;
			}
		}
	}
	return partners;
}
