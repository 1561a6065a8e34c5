// SPDX-License-Identifier: GPL-2.0-only
#include "finding/identity.h"

#include <string.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/str.h"
#include "base/word.h"

enum patch_side { BEFORE, AFTER };

struct matcher {
	struct arena *arena;
	const struct changes *changes;
	bool changes_known;
	struct map blobs;
	const struct findings *old, *now;
	struct pairing pairing;
};

/* One case of an older finding that has no partner. */
struct loose_case {
	const struct finding *finding;
	const char *text;
	const struct finding *taken_by;
};

struct loose_cases {
	struct loose_case *at;
	size_t n, cap;
};

typedef bool (*pairs_fn)(struct matcher *matcher, const struct finding *old,
			 const struct finding *now);

const char *changes_rename(const struct changes *changes, const char *path)
{
	vec_each(change, changes)
		if (path && change->path && str_eq(change->old_path, path))
			return change->path;
	return path;
}

bool changes_touch(const struct changes *changes, const char *path)
{
	vec_each(change, changes)
		if (path && (str_eq(change->old_path, path) || str_eq(change->path, path)))
			return true;
	return false;
}

const struct line_range *changes_around(const struct changes *changes,
					const struct finding *finding)
{
	vec_each(change, changes)
		if (str_eq(change->path, finding->file))
			vec_each(range, &change->lines)
				if (finding->line - range->first < range->count)
					return range;
	return NULL;
}

static bool same_kind(const struct finding *left, const struct finding *right)
{
	return str_eq(left->rule, right->rule) && str_eq(left->target, right->target);
}

bool finding_same(const struct finding *left, const struct finding *right)
{
	return str_eq(left->rule, right->rule) && str_eq(left->file, right->file) &&
	       str_eq(left->symbol, right->symbol) && str_eq(left->key, right->key) &&
	       str_eq(left->target, right->target);
}

const char *finding_identity_text(struct arena *arena, const struct finding *finding)
{
	const char *const parts[] = { finding->rule, finding->target, finding->file,
				      finding->symbol, finding->key };
	struct buf text = { .arena = arena };

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		buf_printf(&text, "%zu:%s", parts[i] ? strlen(parts[i]) : 0,
			   parts[i] ? parts[i] : "");
	return buf_str(&text);
}

bool finding_same_code(const struct finding *left, const struct finding *right)
{
	return str_eq(left->rule, right->rule) && left->symbol &&
	       str_eq(left->symbol, right->symbol) && str_eq(left->key, right->key) &&
	       str_eq(left->source, right->source);
}

bool finding_worse(const struct finding *now, const struct finding *old)
{
	return now->weight > old->weight || now->severity > old->severity;
}

static const char *route_of(const char *text)
{
	const char *route = strstr(text, CASE_ROUTE);

	return route ? route : text + strlen(text);
}

bool case_same_request(const char *left, const char *right)
{
	return route_of(left) - left == route_of(right) - right &&
	       !strncmp(left, right, (size_t)(route_of(left) - left));
}

static bool same_route(const char *left, const char *right)
{
	return *route_of(left) && str_eq(route_of(left), route_of(right));
}

/* Sets to NULL each case of @left that has a like one in @right, and that one too. */
static size_t strike_cases(struct strv *left, struct strv *right,
			   bool (*alike)(const char *, const char *))
{
	size_t count = 0;

	vec_each(one, left) {
		vec_each(other, right) {
			if (!*one || !*other ||
			    !alike(*one + word_length(*one), *other + word_length(*other)))
				continue;
			*one = *other = NULL;
			count++;
		}
	}
	return count;
}

/* How many cases of @now are among those of @old, whatever their callbacks are called. */
static size_t shared_cases(const struct finding *now, const struct finding *old, size_t *count)
{
	SCRATCH(scratch);
	struct strv cases = str_split(scratch, now->cases, "\n");
	struct strv known = str_split(scratch, old->cases, "\n");
	size_t shared = strike_cases(&cases, &known, case_same_request);

	*count = cases.n;
	return shared + strike_cases(&cases, &known, same_route);
}

bool finding_wider(const struct finding *now, const struct finding *old)
{
	size_t count;

	return now->cases && old->cases && shared_cases(now, old, &count) < count;
}

/* The content of a file that the patch touches; else "". */
static const char *text_of(struct matcher *matcher, enum patch_side side, const char *file)
{
	vec_each(change, matcher->changes) {
		const char *blob = side == AFTER ? change->blob : change->old_blob, *text;

		if (!blob || !str_eq(side == AFTER ? change->path : change->old_path, file))
			continue;
		text = map_get(&matcher->blobs, blob);
		if (!text)
			text = fs_read(matcher->arena, blob, NULL, &(struct error){ "" });
		map_put(matcher->arena, &matcher->blobs, blob, text);
		return text ? text : "";
	}
	return "";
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

	moved.file = changes_rename(matcher->changes, old->file);
	return finding_same(&moved, now);
}

static bool untouched(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	return identical(matcher, old, now) &&
	       same_text(matcher, old->source, now->source, old, now);
}

/* Where a key names nothing, the same key on a line that replaces another is a new finding. */
static bool edited(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	const struct line_range *range = changes_around(matcher->changes, now);

	return identical(matcher, old, now) &&
	       (!rule_is(now->rule, RULE_VAGUE_KEY) ||
		(now->detail && str_eq(old->detail, now->detail)) || !range ||
		old->line - range->old_first < range->old_count);
}

static const char *line_above(struct matcher *matcher, enum patch_side side,
			      const struct finding *finding)
{
	struct strv lines = str_lines(matcher->arena, text_of(matcher, side, finding->file));

	for (size_t line = finding->line; line > 1 && line <= lines.n; line--)
		if (*lines.at[line - 2])
			return lines.at[line - 2];
	return "";
}

/* How often the files that the patch touches have the word @name. */
static size_t mentioned(struct matcher *matcher, enum patch_side side, const char *name)
{
	size_t count = 0;

	vec_each(change, matcher->changes) {
		const char *at =
			text_of(matcher, side, side == AFTER ? change->path : change->old_path);

		for (; *name && (at = word_find(at, name)); at += strlen(name))
			count++;
	}
	return count;
}

/* Whether code can have gone from the file of @old to that of @now. */
static bool may_move(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	if (!old->file || !now->file)
		return false;
	if (!matcher->changes_known)
		return str_eq(path_dir(matcher->arena, old->file),
			      path_dir(matcher->arena, now->file));
	return changes_touch(matcher->changes, old->file) &&
	       changes_touch(matcher->changes, now->file);
}

/*
 * The same code under another symbol or in another file. A new symbol must itself be new,
 * so that a bug fixed in one function does not excuse its like in the next.
 */
static bool moved(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	const char *old_file = changes_rename(matcher->changes, old->file);
	bool same_file = str_eq(old_file, now->file);

	if (!old->symbol || !now->symbol || !may_move(matcher, old, now) ||
	    !same_text(matcher, old->key, now->key, old, now))
		return false;
	if (str_eq(old->symbol, now->symbol))
		return same_text(matcher, old->source, now->source, old, now);
	/* A user's rule names no callback, so its line alone shows a helper being extracted or inlined. */
	if (rule_is(now->rule, RULE_FROM_USER) &&
	    same_text(matcher, old->source, now->source, old, now) &&
	    changes_around(matcher->changes, now) &&
	    (!mentioned(matcher, BEFORE, now->symbol) || !mentioned(matcher, AFTER, old->symbol)))
		return true;
	if (!matcher->changes_known ||
	    word_find(text_of(matcher, BEFORE, same_file ? old->file : now->file), now->symbol))
		return false;
	if (same_file && !word_find(text_of(matcher, AFTER, old_file), old->symbol))
		return true;
	return same_text(matcher, old->source, now->source, old, now) &&
	       same_text(matcher, line_above(matcher, BEFORE, old), line_above(matcher, AFTER, now),
			 old, now);
}

static bool widened(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	size_t count;

	return old->cases && now->cases && identical(matcher, old, now) &&
	       shared_cases(now, old, &count);
}

/* Whether @after is @before with one name changed, as from -ENOENT to -EINVAL. */
static bool one_name_differs(const char *before, const char *after)
{
	size_t same = 0;

	while (before[same] && before[same] == after[same])
		same++;
	while (same && is_word_char(before[same - 1]))
		same--;
	return word_length(before + same) && word_length(after + same) &&
	       str_eq(before + same + word_length(before + same),
		      after + same + word_length(after + same));
}

/* @old was fixed where it stood, so @now, which the patch brings elsewhere in its function, is new. */
static bool fixed_in_place(struct matcher *matcher, const struct finding *old,
			   const struct finding *now)
{
	if (!old->source || !str_eq(old->symbol, now->symbol) ||
	    !changes_around(matcher->changes, now))
		return false;
	vec_each(change, matcher->changes) {
		if (!str_eq(change->old_path, old->file))
			continue;
		vec_each(range, &change->lines) {
			struct strv lines;

			if (range->old_first != old->line || range->old_count != 1 ||
			    !range->count || range->first == now->line)
				continue;
			lines = str_lines(matcher->arena, text_of(matcher, AFTER, change->path));
			return range->first <= lines.n &&
			       one_name_differs(old->source, lines.at[range->first - 1]);
		}
	}
	return false;
}

static void pair_up(struct matcher *matcher, const struct finding *old, const struct finding *now)
{
	matcher->pairing.pairs[now - matcher->now->at].old = old;
	matcher->pairing.continued[old - matcher->old->at] = true;
}

static void pair_by(struct matcher *matcher, pairs_fn pairs, bool changed_lines)
{
	vec_each(now, matcher->now) {
		struct finding_pair *pair = &matcher->pairing.pairs[now - matcher->now->at];

		if (pair->old || (!changed_lines && changes_around(matcher->changes, now)))
			continue;
		vec_each(old, matcher->old) {
			if (matcher->pairing.continued[old - matcher->old->at] ||
			    !same_kind(old, now) || fixed_in_place(matcher, old, now) ||
			    !pairs(matcher, old, now))
				continue;
			pair->wider = pairs == widened;
			if (!pair->wider && (finding_wider(now, old) || finding_wider(old, now)))
				continue;
			pair_up(matcher, old, now);
			break;
		}
	}
}

static bool is_removed(struct matcher *matcher, const char *name)
{
	return name && mentioned(matcher, BEFORE, name) && !mentioned(matcher, AFTER, name);
}

static bool same_case(struct matcher *matcher, const char *old, const char *now)
{
	const char *old_name = arena_strndup(matcher->arena, old, word_length(old));
	const char *name = arena_strndup(matcher->arena, now, word_length(now));

	return case_same_request(old + strlen(old_name), now + strlen(name)) &&
	       (str_eq(old_name, name) ||
		(is_removed(matcher, old_name) && !mentioned(matcher, BEFORE, name)));
}

/* Without .cases, a finding has one: its key, in the callback that reaches it. */
static struct strv cases_of(struct arena *arena, const struct finding *finding)
{
	const char *callback = finding->via ? finding->via : finding->symbol;

	if (finding->cases || !callback)
		return str_split(arena, finding->cases ? finding->cases : "", "\n");
	return str_split(arena,
			 arena_printf(arena, "%s %s", callback, finding->key ? finding->key : ""),
			 "\n");
}

static const struct finding *take_case(struct matcher *matcher, struct loose_cases *loose,
				       const struct finding *now, const char *text)
{
	vec_each(one, loose) {
		const struct finding *old = one->finding;

		/* A helper that is inlined leaves a copy of its bug at each call. */
		if (!same_kind(old, now) || fixed_in_place(matcher, old, now) ||
		    (one->taken_by && !is_removed(matcher, old->via ? old->symbol : NULL)) ||
		    !(old->via || now->via || now->cases) ||
		    (!str_eq(changes_rename(matcher->changes, old->file), now->file) &&
		     !may_move(matcher, old, now)) ||
		    !same_case(matcher, one->text, text))
			continue;
		one->taken_by = now;
		return old;
	}
	return NULL;
}

/* "if (a || b)" may become two tests, in two helpers. Each older case excuses one newer one. */
static void pair_by_cases(struct matcher *matcher)
{
	struct loose_cases loose = { 0 };

	vec_each(old, matcher->old) {
		struct strv cases = { 0 };

		if (!matcher->pairing.continued[old - matcher->old->at])
			cases = cases_of(matcher->arena, old);
		vec_each(text, &cases)
			*vec_add(matcher->arena, &loose) =
				(struct loose_case){ old, .text = *text };
	}
	vec_each(now, matcher->now) {
		struct strv cases = { 0 };
		size_t taken = 0;

		if (!matcher->pairing.pairs[now - matcher->now->at].old)
			cases = cases_of(matcher->arena, now);
		vec_each(text, &cases)
			taken += take_case(matcher, &loose, now, *text) != NULL;
		vec_each(one, &loose) {
			if (one->taken_by == now && taken == cases.n)
				pair_up(matcher, one->finding, now);
			else if (one->taken_by == now)
				one->taken_by = NULL;
		}
	}
}

/* Whether @now is a copy of the helper's bug @old, for a call that the patch takes away. */
static bool is_inlined(struct matcher *matcher, const struct finding *old,
		       const struct finding *now)
{
	struct strv cases, known;
	size_t copies = 0;

	if (!same_kind(old, now) || !old->symbol || str_eq(old->symbol, now->symbol) ||
	    !may_move(matcher, old, now) || !(old->via || rule_is(old->rule, RULE_FROM_USER)) ||
	    !str_eq(old->key, now->key) ||
	    (!old->cases && !same_text(matcher, old->source, now->source, old, now)))
		return false;
	cases = cases_of(matcher->arena, now);
	known = cases_of(matcher->arena, old);
	for (size_t i = 0; old->cases && i < cases.n; i++) {
		bool found = false;

		vec_each(text, &known)
			found |= same_case(matcher, *text, cases.at[i]);
		if (!found)
			return false;
	}
	for (size_t i = 0; i < matcher->now->n; i++)
		copies += matcher->pairing.pairs[i].old == old &&
			  !str_eq(matcher->now->at[i].symbol, old->symbol);
	return mentioned(matcher, AFTER, old->symbol) &&
	       mentioned(matcher, BEFORE, old->symbol) >
		       mentioned(matcher, AFTER, old->symbol) + copies;
}

/* The helper stays for its other callers, and so does its own finding. */
static void pair_inlined(struct matcher *matcher)
{
	vec_each(now, matcher->now) {
		const struct finding_pair *pair = &matcher->pairing.pairs[now - matcher->now->at];

		vec_each(old, matcher->old)
			if (!pair->old && changes_around(matcher->changes, now) &&
			    is_inlined(matcher, old, now))
				pair_up(matcher, old, now);
	}
}

struct pairing findings_pair(struct arena *arena, const struct changes *changes,
			     const struct findings *old, const struct findings *now)
{
	static const struct changes none;
	struct matcher matcher = {
		.arena = arena,
		.changes = changes ? changes : &none,
		.changes_known = changes != NULL,
		.old = old,
		.now = now,
		.pairing = { arena_array(arena, now->n, sizeof(struct finding_pair)),
			     arena_array(arena, old->n, sizeof(bool)) },
	};

	/* Lines that the patch left alone choose first, so that of two alike the added one is new. */
	pair_by(&matcher, untouched, false);
	pair_by(&matcher, untouched, true);
	pair_by(&matcher, edited, true);
	pair_by(&matcher, moved, true);
	pair_by_cases(&matcher);
	pair_by(&matcher, widened, true);
	pair_inlined(&matcher);
	return matcher.pairing;
}
