// SPDX-License-Identifier: GPL-2.0-only
#include "series/version.h"

#include <string.h>

#include "base/str.h"

struct mail *mails_titled(const struct mails *mails, const char *title)
{
	vec_each(mail, mails)
		if (str_eq((*mail)->subject.title, title))
			return *mail;
	return NULL;
}

bool tags_advance(const struct subject_tags *old, const struct subject_tags *new)
{
	return (new->version > VERSION_UNIT &&new->version > old->version) ||
	       (old->rfc && !new->rfc);
}

static size_t shared_patches(const struct posting *left, const struct posting *right)
{
	size_t count = 0;

	vec_each(patch, &left->patches) {
		const struct mail *other = mails_titled(&right->patches, (*patch)->subject.title);

		count += other && mail_shares_file(*patch, other);
	}
	return count;
}

static bool share_file(const struct posting *left, const struct posting *right)
{
	vec_each(one, &left->patches)
		vec_each(other, &right->patches)
			if (mail_shares_file(*one, *other))
				return true;
	return !left->patches.n || !right->patches.n;
}

static bool are_versions(const struct posting *left, const struct posting *right)
{
	const struct mail *one = left->first, *other = right->first;
	const struct posting *new = tags_advance(&left->tags, &right->tags) ? right : left;
	const struct posting *old = new == left ? right : left;
	bool sent = one->patch.message_id && other->patch.message_id;
	bool ordered = tags_advance(&old->tags, &new->tags), thread = mail_same_thread(one, other);
	size_t shared = shared_patches(left, right);

	/* Replies share the title of what they answer. */
	if (!one->has_headers || !other->has_headers || one->subject.reply ||
	    other->subject.reply || left->tags.branch != right->tags.branch)
		return false;
	/* A branch may have two commits called "fixup". */
	if (!sent && !left->tags.total && !right->tags.total &&
	    tags_same_version(&left->tags, &right->tags))
		return false;
	/* Somebody may take a series over; "MAINTAINERS: Add entry" is in many. */
	if (sent && !mail_same_sender(one, other))
		return thread ? shared && (ordered || left->tags.total) :
				ordered && 2 * shared > old->patches.n;
	if (shared && (ordered || thread || !sent || 2 * shared > left->patches.n ||
		       2 * shared > right->patches.n))
		return true;
	if (left->cover && right->cover && !strstr(left->cover->subject.title, "***") &&
	    str_eq(left->cover->subject.title, right->cover->subject.title))
		return true;
	/* One new patch below a series may be that series squashed, or a fix on top. */
	return thread && ordered && (new->tags.total || !old->tags.total) &&
	       share_file(left, right);
}

struct posting *posting_series(struct posting *posting)
{
	while (posting->same != posting)
		posting = posting->same = posting->same->same;
	return posting;
}

/* Whether @new was sent in answer to @old, and not only below its cover letter or first patch. */
static bool answers(const struct posting *new, const struct posting *old)
{
	for (const struct mail *above = new->first->parent; above; above = above->parent)
		if (above->posting == old)
			return above->subject.index >= new->first->subject.index;
	return false;
}

/* Of patches that were never sent the dates are their commits', so only a clear gap counts. */
static bool is_later(const struct posting *new, const struct posting *old)
{
	time_t earliest = new->first->sent, latest = old->first->sent;

	vec_each(patch, &new->patches)
		earliest = (*patch)->sent < earliest ? (*patch)->sent : earliest;
	vec_each(patch, &old->patches)
		latest = (*patch)->sent > latest ? (*patch)->sent : latest;
	return latest && earliest > latest;
}

bool posting_follows(const struct posting *new, const struct posting *old)
{
	return answers(new, old) || (!answers(old, new) && is_later(new, old));
}

bool posting_is_newer(const struct posting *new, const struct posting *old)
{
	const struct subject_tags *left = &new->tags, *right = &old->tags;
	const struct mail *rival = posting_patch(old, new->first->subject.index);

	if (posting_follows(new, old) || posting_follows(old, new))
		return posting_follows(new, old);
	if (tags_advance(right, left) != tags_advance(left, right))
		return tags_advance(right, left);
	if (left->resend != right->resend)
		return left->resend;
	return rival && new->first->sent > rival->sent;
}

void postings_join(const struct postings *postings)
{
	for (size_t i = 0; i < postings->n; i++)
		for (size_t j = 0; j < i; j++)
			if (posting_series(postings->at[i]) != posting_series(postings->at[j]) &&
			    are_versions(postings->at[j], postings->at[i]))
				posting_series(postings->at[i])->same =
					posting_series(postings->at[j]);
}
