// SPDX-License-Identifier: GPL-2.0-only
/* Picks the series out of a thread or a folder: its newest version, whole and in order. */
#include <string.h>

#include "base/str.h"
#include "series/mail.h"

#define MAX_LISTED 8

struct thread {
	struct arena *arena;
	const char *origin;
	struct mails all, posted; /* posted: the patches and cover letters */
	struct strv *notes;
};

static const char *shown(const struct mail *mail)
{
	return mail->mail_subject ? mail->mail_subject : mail->subject.title;
}

static PRINTF_LIKE(2, 3) void note(struct thread *thread, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strv_push_unique(thread->arena, thread->notes,
			 arena_printf(thread->arena, "%s: %s", thread->origin,
				      arena_vprintf(thread->arena, format, args)));
	va_end(args);
}

static void find_posted(struct thread *thread)
{
	struct mails suggestions = { 0 };

	vec_each(mail, &thread->all.items) {
		if (!mail->subject.reply && (mail_is_cover(mail) || mail_has_diff(mail)))
			vec_push(thread->arena, &thread->posted.items, *mail);
		else if (mail->subject.reply && mail_has_diff(mail))
			vec_push(thread->arena, &suggestions.items, *mail);
	}
	/* One saved reply with a diff in it is what the user wants checked. */
	if (thread->all.items.n == 1 && suggestions.items.n) {
		thread->posted = suggestions;
		thread->posted.items.at[0].subject.total = 0;
	} else if (suggestions.items.n) {
		note(thread, "left out %zu %s with a diff of %s own", suggestions.items.n,
		     suggestions.items.n > 1 ? "replies" : "reply",
		     suggestions.items.n > 1 ? "their" : "its");
	}
}

/* Unnumbered patches outside a thread are separate works, each with versions of its own. */
static bool is_one_work(const struct mails *mails)
{
	size_t roots = 0;

	vec_each(mail, &mails->items) {
		if (mail->subject.total)
			return true;
		roots += !mail->in_thread;
	}
	return roots <= 1;
}

static void keep_newest(struct thread *thread)
{
	bool one_work = is_one_work(&thread->posted);
	struct mails kept = { 0 };

	vec_each(mail, &thread->posted.items) {
		unsigned int newest = mail->subject.version;

		vec_each(other, &thread->posted.items)
			if (other->subject.version > newest && mail->has_headers &&
			    (one_work || str_eq(other->subject.title, mail->subject.title)))
				newest = other->subject.version;
		if (newest == mail->subject.version)
			vec_push(thread->arena, &kept.items, *mail);
		else
			note(thread, "took v%u, the newest version, and left out v%u", newest,
			     mail->subject.version);
	}
	thread->posted = kept;
}

/* An RFC often has another length than the series that follows it, and the same version. */
static bool find_total(struct thread *thread, unsigned int *total, struct error *err)
{
	const struct mail *first = NULL;

	vec_each(mail, &thread->posted.items)
		if (mail->subject.total && (!first || (first->subject.rfc && !mail->subject.rfc)))
			first = mail;
	*total = first ? first->subject.total : 0;
	vec_each(mail, &thread->posted.items) {
		if (!first || !mail->subject.total || mail->subject.total == *total)
			continue;
		if (!mail->subject.rfc || first->subject.rfc)
			return error_set(
				err,
				"it holds two series, '%s' and '%s'; keep one, or give each "
				"its own --series",
				shown(first), shown(mail));
		note(thread, "left out the earlier RFC");
	}
	return *total <= SERIES_MAX_PATCHES ||
	       error_set(err, "it has %u patches, over the limit of %d; check it in parts", *total,
			 SERIES_MAX_PATCHES);
}

static bool same_patch(const struct mail *left, const struct mail *right)
{
	return (left->message_id && str_eq(left->message_id, right->message_id)) ||
	       (left->size == right->size && memcmp(left->text, right->text, left->size) == 0 &&
		str_eq(left->subject.title, right->subject.title));
}

/* Of two mails with one number, such as a patch and its RESEND, the later one is taken. */
static bool take_place(struct thread *thread, const struct mail **place, const struct mail *mail,
		       struct error *err)
{
	const struct mail *earlier = *place;

	if (earlier && same_patch(earlier, mail))
		return true;
	if (earlier && earlier->subject.rfc != mail->subject.rfc) {
		note(thread, "left out the earlier RFC");
		if (mail->subject.rfc)
			return true;
	} else if (earlier && !str_eq(earlier->subject.title, mail->subject.title)) {
		return error_set(err, "both '%s' and '%s' have that number; remove the stale one",
				 shown(earlier), shown(mail));
	} else if (earlier) {
		note(thread, "'%s' is there twice; took the later one", shown(mail));
	}
	*place = mail;
	return true;
}

static bool refuse_gaps(const struct thread *thread, const struct mail *const *places,
			unsigned int total, struct error *err)
{
	unsigned int version = 0, missing = 0;
	struct buf list = { .arena = thread->arena };

	for (unsigned int i = 1; i <= total; i++)
		if (!places[i] && ++missing <= MAX_LISTED)
			buf_printf(&list, "%s%u/%u", missing > 1 ? ", " : "", i, total);
	if (!missing)
		return true;
	vec_each(mail, &thread->posted.items)
		if (mail->subject.total)
			version = mail->subject.version;
	return error_set(err,
			 "a gap in the numbering: patch %s%s%s is missing or has no diff; save the "
			 "whole series, or name the patches one by one with --series",
			 buf_str(&list), missing > MAX_LISTED ? ", ..." : "",
			 version > 1 ? arena_printf(thread->arena, " of v%u", version) : "");
}

/* Equal titles alone prove nothing: a branch may have two commits called "fixup". */
static bool is_superseded(const struct thread *thread, const struct mail *mail)
{
	vec_each(other, &thread->posted.items)
		if (str_eq(other->subject.title, mail->subject.title) &&
		    (other->subject.rfc != mail->subject.rfc ?
			     mail->subject.rfc :
			     other->subject.resend && !mail->subject.resend))
			return true;
	return false;
}

/* In a thread, a patch without a number is somebody's follow-up; in a folder, one more patch. */
static void add_unnumbered(struct thread *thread, bool numbered, struct mails *series)
{
	vec_each(mail, &thread->posted.items) {
		bool repeated = false;

		if (mail->subject.total)
			continue;
		vec_each(other, &series->items)
			repeated |= mail->message_id && str_eq(mail->message_id, other->message_id);
		if (numbered && mail->in_thread)
			note(thread, "left out '%s', which is not part of the series", shown(mail));
		else if (is_superseded(thread, mail))
			note(thread, "left out '%s', which was posted again", shown(mail));
		else if (!repeated)
			vec_push(thread->arena, &series->items, *mail);
	}
}

static bool arrange(struct thread *thread, struct mails *series, struct error *err)
{
	const struct mail **places;
	unsigned int total, last;

	if (!find_total(thread, &total, err))
		return false;
	/* "6/5" is how an afterthought is sent. */
	last = total;
	vec_each(mail, &thread->posted.items)
		if (mail->subject.total == total && mail->subject.index > last)
			last = mail->subject.index;
	places = arena_array(thread->arena, last + 1, sizeof(const struct mail *));
	vec_each(mail, &thread->posted.items)
		if (total && mail->subject.total == total &&
		    !take_place(thread, &places[mail->subject.index], mail, err))
			return false;
	if (!refuse_gaps(thread, places, last, err))
		return false;
	for (unsigned int i = 1; i <= last; i++)
		vec_push(thread->arena, &series->items, *places[i]);
	add_unnumbered(thread, total != 0, series);
	if (places[0])
		vec_push(thread->arena, &series->items, *places[0]);
	return true;
}

bool thread_select(struct arena *arena, const char *origin, bool whole, struct mails *mails,
		   struct strv *notes, struct error *err)
{
	struct thread thread = { .arena = arena, .origin = origin, .all = *mails, .notes = notes };

	*mails = (struct mails){ 0 };
	find_posted(&thread);
	if (!thread.posted.items.n)
		return true;
	if (!whole && thread.all.items.n == 1) {
		*mails = thread.posted;
		return true;
	}
	keep_newest(&thread);
	return arrange(&thread, mails, err) || error_prefix(err, "%s", origin);
}
