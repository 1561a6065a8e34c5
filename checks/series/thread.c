// SPDX-License-Identifier: GPL-2.0-only
#include "series/thread.h"

#include <string.h>

#include "base/str.h"
#include "series/damage.h"
#include "series/version.h"

#define MAX_LISTED 8
#define PICK "save the mails that you mean, or name them one by one with --series"

static PRINTF_LIKE(3, 4) void note(struct arena *arena, struct selection *selection,
				   const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strv_push_unique(arena, &selection->notes, arena_vprintf(arena, format, args));
	va_end(args);
}

static PRINTF_LIKE(3, 4) void refuse(struct arena *arena, struct selection *selection,
				     const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!selection->unclear)
		selection->unclear = arena_vprintf(arena, format, args);
	va_end(args);
}

/* The highest number in it: "6/5" is how an afterthought is sent. */
static unsigned int length_of(const struct selection *selection)
{
	unsigned int last = selection->tags->total;

	vec_each(patch, &selection->patches)
		last = (*patch)->subject.index > last ? (*patch)->subject.index : last;
	return last;
}

/* The place in @selection of the patch that @mail is a new version of, or NULL. */
static struct mail **place_of(const struct selection *selection, const struct mail *mail)
{
	const struct subject_tags *tags = &mail->posting->tags;
	bool minor = tags->version % VERSION_UNIT || tags->version <= selection->tags->version;

	vec_each(place, &selection->patches) {
		const struct mail *old = *place;
		bool named = str_eq(old->subject.title, mail->subject.title);

		if (tags->total ? tags->total == selection->tags->total &&
					  mail->subject.index == old->subject.index &&
					  (mail_descends(mail, old) || (minor && named)) :
				  named && (mail_same_thread(mail, old) ||
					    !tags_advance(selection->tags, tags)))
			return place;
	}
	return NULL;
}

/* Whether @posting is only some patches of @selection again, or one that it lacks. */
static bool is_reroll(const struct selection *selection, const struct posting *posting)
{
	const struct subject_tags *tags = &posting->tags;
	size_t length = tags->total ? tags->total : selection->patches.n;

	vec_each(patch, &posting->patches) {
		const struct mail *mail = *patch;
		bool fills = tags->total && tags->total == selection->tags->total &&
			     (!tags->version || tags->version == selection->tags->version);

		vec_each(old, &selection->patches)
			fills &= (*old)->subject.index != mail->subject.index;
		if (!place_of(selection, mail) && !fills)
			return false;
	}
	return posting->patches.n && posting->patches.n < length;
}

static const char *describe(struct arena *arena, const struct subject_tags *tags)
{
	return arena_printf(arena, "%s%s", tags->rfc ? "the RFC " : "",
			    version_name(arena, tags->version));
}

/* Refuses where the order of two mails rests on nothing, or where the evidence disagrees. */
static void replace(struct arena *arena, struct selection *selection, struct mail *old,
		    const struct mail *new, bool whole)
{
	const struct posting *was = old->posting, *now = new->posting;
	const struct mail *rival = now->tags.total ? posting_patch(now, old->subject.index) : new;
	bool same = tags_same_version(&was->tags, &now->tags);

	if (now->tags.version && now->tags.version < was->tags.version && !was->tags.rfc)
		refuse(arena, selection, "'%s' was sent after '%s', and has a lower version; " PICK,
		       mail_name(new), mail_name(old));
	else if (!posting_follows(now, was) && tags_advance(&was->tags, &now->tags) &&
		 tags_advance(&now->tags, &was->tags))
		refuse(arena, selection, "nothing tells whether '%s' or '%s' is the newer; " PICK,
		       mail_name(new), mail_name(old));
	else if (same && !posting_follows(now, was) &&
		 !(rival && str_eq(rival->subject.title, old->subject.title) &&
		   was->tags.total == now->tags.total))
		refuse(arena, selection,
		       "both '%s' and '%s' have that version; remove the stale one", mail_name(old),
		       mail_name(rival ? rival : new));
	else if (!whole && new->patch.message_id && !mail_same_sender(new, old))
		refuse(arena, selection,
		       "'%s' would replace '%s', but somebody else sent it; " PICK, mail_name(new),
		       mail_name(old));
	old->set_aside = "it was posted again";
	if (same && rival && str_eq(rival->patch.diff, old->patch.diff))
		return;
	if (whole && now->tags.version > VERSION_UNIT && now->tags.version > was->tags.version)
		note(arena, selection, "took %s, the newest version, and left out %s",
		     describe(arena, &now->tags), describe(arena, &was->tags));
	else
		note(arena, selection, "took '%s', the later one, and left out '%s'",
		     mail_name(whole ? now->first : new), mail_name(whole ? was->first : old));
	if (whole && !mails_titled(&now->patches, old->subject.title))
		note(arena, selection, "the newer version has no '%s'", old->subject.title);
}

static void take_posting(struct arena *arena, struct selection *selection,
			 const struct posting *posting)
{
	if (selection->tags && is_reroll(selection, posting)) {
		vec_each(patch, &posting->patches) {
			struct mail **place = place_of(selection, *patch);

			if (!place) {
				vec_push(arena, &selection->patches, *patch);
				continue;
			}
			replace(arena, selection, *place, *patch, false);
			(*patch)->subject.index = (*place)->subject.index;
			*place = *patch;
		}
		return;
	}
	/* A cover letter that is sent again by itself changes no patch. */
	if (selection->tags && !posting->patches.n &&
	    !tags_advance(selection->tags, &posting->tags))
		return;
	vec_each(old, &selection->patches)
		replace(arena, selection, *old, posting->first, true);
	selection->patches = (struct mails){ 0 };
	vec_each(patch, &posting->patches)
		vec_push(arena, &selection->patches, *patch);
	selection->cover = posting->cover;
	selection->tags = &posting->tags;
}

static void put_in_order(struct arena *arena, struct selection *selection)
{
	unsigned int last = length_of(selection), missing = 0;
	struct buf list = { .arena = arena };
	struct mail **places;

	if (last > SERIES_MAX_PATCHES) {
		refuse(arena, selection,
		       "it has %u patches, over the limit of %d; check it in parts", last,
		       SERIES_MAX_PATCHES);
		return;
	}
	places = arena_array(arena, last + 2, sizeof(struct mail *));
	vec_each(patch, &selection->patches)
		places[(*patch)->subject.index] = *patch;
	for (unsigned int i = 1; i <= last; i++)
		if (!places[i] && ++missing <= MAX_LISTED)
			buf_printf(&list, "%s%u/%u", missing > 1 ? ", " : "", i,
				   selection->tags->total);
	if (!missing) {
		selection->patches = (struct mails){ places + 1, last, last + 1 };
		return;
	}
	refuse(arena, selection,
	       "a gap in the numbering: patch %s%s%s is missing; save the whole series, or name the "
	       "patches one by one with --series",
	       buf_str(&list), missing > MAX_LISTED ? ", ..." : "",
	       selection->tags->version > VERSION_UNIT ?
		       arena_printf(arena, " of %s",
				    version_name(arena, selection->tags->version)) :
		       "");
}

/* Mails that are not in the series, and may have been meant to be. */
static void refuse_strays(struct arena *arena, struct selection *selection, const struct mails *all)
{
	const struct mail *cover = selection->cover;

	if (cover && mail_has_patch(cover) && !text_is_cover_letter(cover->text))
		refuse(arena, selection,
		       "'%s' has the number of a cover letter, but holds a patch; " PICK,
		       mail_name(cover));
	vec_each(at, all) {
		const struct mail *mail = *at,
				  *old = mails_titled(&selection->patches, mail->subject.title);

		if (old && !mail->posting && (mail->inner.title || mail->has_scissors) &&
		    mail_has_patch(mail) && mail_same_sender(mail, old) &&
		    mail_descends(mail, old) && !str_eq(mail->patch.diff, old->patch.diff))
			refuse(arena, selection,
			       "its author sent '%s' again in a reply, without a new version; " PICK,
			       mail_name(old));
	}
}

static struct selection select_newest(struct arena *arena, const struct postings *all,
				      const struct posting *series, const struct mails *mails)
{
	struct postings versions = { 0 };
	struct selection selection = { 0 };

	vec_each(posting, all) {
		size_t at = versions.n;

		if (posting_series(*posting) != series)
			continue;
		vec_push(arena, &versions, *posting);
		for (; at && posting_is_newer(versions.at[at - 1], *posting); at--)
			versions.at[at] = versions.at[at - 1];
		versions.at[at] = *posting;
	}
	vec_each(posting, &versions) {
		selection.first = selection.first ? selection.first : (*posting)->first;
		if ((*posting)->cover)
			(*posting)->cover->set_aside = "a cover letter";
		vec_each(patch, &(*posting)->patches)
			vec_push(arena, &selection.members, *patch);
		take_posting(arena, &selection, *posting);
	}
	if (selection.tags && selection.tags->total)
		put_in_order(arena, &selection);
	refuse_strays(arena, &selection, mails);
	return selection;
}

struct selections thread_find_all(struct arena *arena, const struct mails *mails)
{
	struct postings postings = postings_find(arena, mails);
	struct selections selections = { 0 };

	postings_join(&postings);
	vec_each(posting, &postings) {
		struct selection selection;

		if (posting_series(*posting) != *posting)
			continue;
		selection = select_newest(arena, &postings, *posting, mails);
		vec_push(arena, &selections, selection);
	}
	return selections;
}

/* Whether @other is a patch that somebody sent in answer to the series of @selection. */
static bool is_follow_up(const struct selection *other, const struct selection *selection)
{
	const struct mail *mail = other->first, *first = selection->first;

	if (other == selection || other->tags->total > 1 || other->tags->odd_number ||
	    first->subject.reply)
		return false;
	/* Without an id of its own, it is in no thread but that of the series. */
	if (!mail_same_thread(mail, first))
		return selection->tags->total > 1 && mail->parent_id && !mail->patch.message_id;
	if (mail_same_sender(mail, first))
		return selection->tags->total > 1 && !tags_advance(selection->tags, other->tags);
	return selection->tags->total > 1 || mail_descends(mail, first);
}

/* "git log" prints the newest commit first. */
static bool is_backwards(const struct mails *patches)
{
	bool linked = false, descending = true;

	for (size_t i = 0; i < patches->n; i++) {
		const struct mail *mail = patches->at[i];

		if (mail->subject.total || mail->patch.message_id || !mail->patch.commit ||
		    !str_eq(mail->patch.origin, patches->at[0]->patch.origin))
			return false;
		descending &= !strstr(mail->text, "---\n") &&
			      (!i || mail->sent < patches->at[i - 1]->sent);
		for (size_t j = 0; j < i; j++) {
			if (mail_builds_on(mail, patches->at[j]))
				return false;
			linked |= mail_builds_on(patches->at[j], mail);
		}
	}
	return patches->n > 1 && (linked || descending);
}

/* Why two series of the input do not stack, if they do not. */
static void refuse_pair(struct arena *arena, struct selection *whole, const struct selection *left,
			const struct selection *right)
{
	const struct mail *one = left->first, *other = right->first;
	bool thread = mail_same_thread(one, other);

	if (left->tags->total && right->tags->odd_number && (thread || !other->thread))
		refuse(arena, whole,
		       "the number of '%s' does not tell its place in the series; " PICK,
		       mail_name(other));
	else if (thread && one->subject.reply && other->subject.reply)
		refuse(arena, whole,
		       "it holds no posted patch, but diffs in several replies, such as '%s' from %s "
		       "and '%s' from %s; save the one that you mean, or review each with --each",
		       mail_name(other), other->from ? other->from : "nobody", mail_name(one),
		       one->from ? one->from : "nobody");
	else if (left->tags->total && (right->tags->total || (thread && left->tags->total > 1)))
		refuse(arena, whole,
		       "it holds two series or more, '%s' and '%s'; review each by itself with --each, "
		       "stack them with a --series for each, or remove the stale one",
		       mail_name(one), mail_name(other));
}

static void stack(struct arena *arena, struct selection *whole, const struct selection *part)
{
	vec_each(patch, &part->patches)
		vec_push(arena, &whole->patches, *patch);
	strv_append(arena, &whole->notes, &part->notes);
	whole->cover = whole->cover ? whole->cover : part->cover;
	whole->unclear = whole->unclear ? whole->unclear : part->unclear;
}

struct selection thread_find_one(struct arena *arena, const struct mails *mails)
{
	struct selections all = thread_find_all(arena, mails);
	VEC(const struct selection *) parts = { 0 };
	struct selection whole = { 0 };
	struct strv threads = { 0 };

	vec_each(selection, &all) {
		bool follows_up = false;

		vec_each(other, &all)
			follows_up |= is_follow_up(selection, other);
		if (!follows_up) {
			vec_push(arena, &parts, selection);
			continue;
		}
		vec_each(patch, &selection->patches) {
			(*patch)->set_aside = "it answers the series, and is not part of it";
			note(arena, &whole,
			     "left out '%s', which is not part of the series; --each reviews it too",
			     mail_name(*patch));
		}
	}
	vec_each(part, &parts) {
		const struct mail *first = (*part)->first;

		for (size_t i = 0; !whole.unclear && i < parts.n; i++)
			if (parts.at[i] != *part)
				refuse_pair(arena, &whole, *part, parts.at[i]);
		if (first->patch.message_id)
			strv_push_unique(arena, &threads,
					 first->thread ? first->thread : first->patch.message_id);
	}
	/* In a folder, a patch without a number goes on top of the numbered ones. */
	for (int numbered = 1; numbered >= 0; numbered--)
		vec_each(part, &parts)
			if (((*part)->tags->total != 0) == numbered)
				stack(arena, &whole, *part);
	if (threads.n > 1)
		note(arena, &whole,
		     "it holds %zu unrelated threads, whose patches were stacked in its order; "
		     "--each reviews each by itself",
		     threads.n);
	if (whole.unclear || !is_backwards(&whole.patches))
		return whole;
	for (size_t i = 0, j = whole.patches.n - 1; i < j; i++, j--) {
		struct mail *mail = whole.patches.at[i];

		whole.patches.at[i] = whole.patches.at[j];
		whole.patches.at[j] = mail;
	}
	note(arena, &whole,
	     "its newest commit is first, as in 'git log', so it was read backwards");
	return whole;
}
