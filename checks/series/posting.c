// SPDX-License-Identifier: GPL-2.0-only
#include "series/posting.h"

#include <string.h>
#include <strings.h>

#include "base/map.h"
#include "base/str.h"
#include "series/damage.h"
#include "series/diff.h"

struct sorter {
	struct arena *arena;
	const struct mails *mails;
	struct postings postings;
};

bool mail_descends(const struct mail *mail, const struct mail *ancestor)
{
	while (mail && mail->parent != ancestor)
		mail = mail->parent;
	return mail != NULL;
}

bool mail_same_thread(const struct mail *left, const struct mail *right)
{
	return left->thread && str_eq(left->thread, right->thread);
}

bool mail_same_sender(const struct mail *left, const struct mail *right)
{
	return strcasecmp(left->from ? left->from : "", right->from ? right->from : "") == 0;
}

/* An "index" line is "OLD..NEW MODE", with hashes that may be cut to any length. */
static bool same_blob(const char *left, const char *right)
{
	size_t length = strcspn(left, ". "), other = strcspn(right, ". ");

	return length && other && strncmp(left, right, length < other ? length : other) == 0;
}

bool mail_builds_on(const struct mail *mail, const struct mail *below)
{
	vec_each(file, &mail->patch.files) {
		vec_each(other, &below->patch.files) {
			const char *dots = other->index ? strstr(other->index, "..") : NULL;

			if (file->index && dots && same_blob(file->index, dots + 2) &&
			    str_eq(diff_file_path(file), diff_file_path(other)))
				return true;
		}
	}
	return false;
}

bool mail_shares_file(const struct mail *left, const struct mail *right)
{
	vec_each(file, &left->patch.files)
		vec_each(other, &right->patch.files)
			if (str_eq(diff_file_path(file), diff_file_path(other)))
				return true;
	return !left->patch.files.n || !right->patch.files.n;
}

static unsigned int version_of(const struct subject_tags *tags)
{
	return tags->version ? tags->version : VERSION_UNIT;
}

bool tags_same_version(const struct subject_tags *left, const struct subject_tags *right)
{
	return version_of(left) == version_of(right) && left->rfc == right->rfc &&
	       left->resend == right->resend && left->branch == right->branch;
}

/* "v5.1" is a version of the series if there is a v5. Else, or in [PATCH v6.12 v2], it is a kernel. */
static void settle_versions(const struct mails *mails)
{
	vec_each(mail, mails) {
		struct subject_tags *tags = &(*mail)->subject;
		bool follows = tags->point / VERSION_UNIT == 1, release = false;

		for (size_t i = 0; tags->point && i < mails->n; i++) {
			const struct subject_tags *other = &mails->at[i]->subject;

			follows |= other->version / VERSION_UNIT == tags->point / VERSION_UNIT;
			release |= other->point == tags->point && other->version &&
				   other->version != tags->point;
		}
		if (tags->point)
			*(follows && !release ? &tags->version : &tags->branch) = tags->point;
	}
}

static bool is_copy(const struct mail *mail, const struct mail *first)
{
	return str_eq(mail_name(mail), mail_name(first)) &&
	       str_eq(mail->patch.diff, first->patch.diff);
}

static void link_threads(const struct sorter *sorter)
{
	SCRATCH(scratch);
	struct map by_id = { 0 };

	vec_each(mail, sorter->mails) {
		const char *id = (*mail)->patch.message_id;
		const struct mail *first = id ? map_get(&by_id, id) : NULL;

		if (first && is_copy(*mail, first))
			(*mail)->set_aside = "a second copy";
		else if (id && !first)
			map_put(scratch, &by_id, id, *mail);
	}
	vec_each(at, sorter->mails) {
		struct mail *mail = *at;
		const struct strv *references = &mail->patch.envelope.references;
		struct mail *parent = mail->parent_id ? map_get(&by_id, mail->parent_id) : NULL;

		for (size_t i = references->n; !parent && i; i--)
			parent = map_get(&by_id, references->at[i - 1]);
		if (parent != mail && !mail_descends(parent, mail))
			mail->parent = parent;
	}
	vec_each(mail, sorter->mails) {
		struct mail *top = *mail;

		while (top->parent)
			top = top->parent;
		if (top->patch.envelope.references.n)
			(*mail)->thread = top->patch.envelope.references.at[0];
		else if (top != *mail)
			(*mail)->thread = top->thread = top->patch.message_id;
	}
}

/* The nearest mail above it that is no reply. */
static const struct mail *answered(const struct mail *mail)
{
	do
		mail = mail->parent;
	while (mail && mail->subject.reply);
	return mail;
}

/* Without "Re:" come a ping, a bot's copy such as "[tip: perf/core] title", and some mailers' replies. */
static bool is_reply(const struct mails *mails, const struct mail *mail)
{
	const struct subject_tags *tags = &mail->subject;
	const struct mail *parent = mail->parent;
	bool bare = !mail_has_patch(mail) && !damage_shows_diff(mail->text);

	if (tags->reply || (!mail->parent_id && !(bare && strcasestr(mail_name(mail), "ping]"))))
		return tags->reply;
	if (parent && parent->subject.tagged && !tags->tagged && !tags->rfc && !tags->total &&
	    !mail_same_sender(mail, parent))
		return true;
	for (size_t i = 0; (bare || !tags->tagged) && i < mails->n; i++) {
		const struct mail *other = mails->at[i];

		if (other != mail && other->subject.tagged && !other->subject.reply &&
		    str_eq(other->subject.title, tags->title) &&
		    (bare ? tags_same_version(&other->subject, tags) &&
				     other->subject.index == tags->index &&
				     (mail_has_patch(other) || mail_descends(mail, other)) :
			    !mail_same_sender(mail, other)))
			return true;
	}
	return false;
}

/* An author who answers with the next version of a patch has posted it. */
static void promote_reroll(struct mail *mail)
{
	const struct mail *old = answered(mail);
	const struct subject_tags *tags = mail->inner.title ? &mail->inner : &mail->subject;
	unsigned int version = tags->version ? tags->version : tags->point;

	if (!old || !(mail_has_patch(mail) || damage_shows_diff(mail->text)) ||
	    !mail_same_sender(mail, old) || !old->subject.tagged ||
	    version <= version_of(&old->subject))
		return;
	/* A reply only repeats the version of what it answers, be that missing from the input. */
	if (tags == &mail->subject && (!str_eq(mail->parent_id, mail->parent->patch.message_id) ||
				       version == mail->parent->subject.version))
		return;
	mail->subject = *tags;
	mail->subject.version = version;
	mail->subject.reply = false;
}

static bool has_numbered_answer(const struct sorter *sorter, const struct mail *mail)
{
	vec_each(other, sorter->mails)
		if ((*other)->parent == mail && (*other)->subject.total &&
		    !(*other)->subject.reply && mail_has_patch(*other))
			return true;
	return false;
}

static const char *why_set_aside(const struct sorter *sorter, struct mail *mail)
{
	struct subject_tags *tags = &mail->subject;

	if (tags->reply)
		return mail_has_patch(mail) ? "a reply with a diff of its own" : "a reply";
	/* The test robot numbers its reports too: "[tip:perf/core 3/12] a.c:1: warning". */
	if (mail_has_patch(mail) || (tags->total && (tags->tagged || tags->rfc || !tags->index)))
		return NULL;
	if (mail_is_cover(mail) || (tags->tagged && has_numbered_answer(sorter, mail))) {
		/* Its version holds for the patches below it. */
		tags->tagged = true;
		return "a cover letter";
	}
	/* What claims to be a patch stays in, and is refused unless a later version replaces it. */
	if (tags->tagged || mail->named_patch || mail->patch.commit ||
	    (!mail->has_headers && damage_explain(mail->text)))
		return NULL;
	return damage_shows_diff(mail->text) ? damage_explain(mail->text) : "it holds no patch";
}

struct mail *posting_patch(const struct posting *posting, unsigned int index)
{
	vec_each(patch, &posting->patches)
		if ((*patch)->subject.index == index)
			return *patch;
	return NULL;
}

static bool has_room(const struct posting *posting, const struct mail *mail)
{
	const struct subject_tags *tags = &mail->subject;

	if (tags->total && !tags->index)
		return !posting->cover && posting->tags.total == tags->total;
	/* A cover letter may count wrongly, and its only patch may lack the "1/1". */
	if (!tags->total)
		return posting->tags.total == 1 && !posting->patches.n;
	if (!posting->patches.n && mail->parent == posting->cover)
		return true;
	return posting->tags.total == tags->total && !posting_patch(posting, tags->index);
}

/* Its own tags, and where it has none those of the mail that it was sent below. */
static struct subject_tags inherit(const struct mail *mail, const struct subject_tags *above)
{
	struct subject_tags tags = mail->subject;

	tags.version = tags.version ? tags.version : above->version;
	tags.branch = tags.branch ? tags.branch : above->branch;
	tags.rfc |= above->rfc;
	tags.resend |= above->resend;
	return tags;
}

/* Without a thread, as in a folder, only the subjects tell what belongs together. */
static bool may_join(const struct posting *posting, const struct mail *mail,
		     const struct subject_tags *tags)
{
	const struct mail *first = posting->first;
	struct subject_tags own = *tags;

	if (!mail->thread && posting->cover &&
	    (!posting->patches.n || !posting->patches.at[0]->subject.version))
		own = inherit(mail, &posting->tags);
	if (!has_room(posting, mail) || !tags_same_version(&posting->tags, &own))
		return false;
	if (mail->thread && first->thread)
		return mail_same_thread(mail, first);
	return !mail->patch.message_id || mail_same_sender(mail, first);
}

/* "git format-patch -N --thread" sends a series without numbers. */
static bool continues(const struct posting *posting, const struct mail *mail)
{
	if (posting->tags.total || !tags_same_version(&posting->tags, &mail->subject) ||
	    !mail_same_thread(posting->first, mail) || !mail_same_sender(posting->first, mail))
		return false;
	vec_each(patch, &posting->patches)
		if (str_eq((*patch)->subject.title, mail->subject.title) &&
		    !mail_builds_on(mail, *patch))
			return false;
	return true;
}

static struct posting *find_posting(const struct sorter *sorter, const struct mail *mail,
				    struct subject_tags *tags)
{
	const struct mail *parent = mail->parent;
	struct posting *above = parent ? parent->posting : NULL;

	if (parent && !above && parent->subject.tagged && !parent->subject.reply)
		*tags = inherit(mail, &parent->subject);
	if (above && parent->subject.total &&
	    (parent->subject.index < tags->index || (!tags->total && !parent->subject.index))) {
		struct subject_tags inherited = inherit(mail, &above->tags);

		if (tags_same_version(&inherited, &above->tags) && has_room(above, mail)) {
			*tags = inherited;
			return above;
		}
	}
	for (size_t i = sorter->postings.n; i--;)
		if (may_join(sorter->postings.at[i], mail, tags) ||
		    (!tags->total && continues(sorter->postings.at[i], mail)))
			return sorter->postings.at[i];
	return NULL;
}

static void place(struct sorter *sorter, struct mail *mail)
{
	struct subject_tags tags = mail->subject;
	struct posting *posting;

	if (mail->posting || mail->set_aside)
		return;
	if (mail->parent)
		place(sorter, mail->parent);
	posting = find_posting(sorter, mail, &tags);
	if (!posting) {
		posting = arena_make(sorter->arena, struct posting);
		*posting = (struct posting){ tags, mail, .same = posting };
		vec_push(sorter->arena, &sorter->postings, posting);
	}
	mail->posting = posting;
	if (tags.total && !tags.index) {
		posting->cover = mail;
		return;
	}
	if (tags.total)
		posting->tags.total = tags.total;
	else if (posting->tags.total)
		mail->subject.index = mail->subject.total = 1;
	vec_push(sorter->arena, &posting->patches, mail);
}

/* In a thread that began with a bug report, the patch is in a reply. */
static void promote_answers(const struct sorter *sorter)
{
	SCRATCH(scratch);
	struct map posted = { 0 }; /* threads and titles */

	vec_each(mail, sorter->mails) {
		if ((*mail)->posting)
			map_put(scratch, &posted, (*mail)->subject.title, NULL);
		if ((*mail)->posting && (*mail)->thread)
			map_put(scratch, &posted, (*mail)->thread, NULL);
	}
	vec_each(at, sorter->mails) {
		struct mail *mail = *at;

		if (!mail->subject.reply || !mail_has_patch(mail) ||
		    str_eq(mail->set_aside, "a second copy") ||
		    (mail->thread && map_has(&posted, mail->thread)) ||
		    map_has(&posted, mail->subject.title) ||
		    (posted.entries.n && mail->subject.tagged))
			continue;
		mail->subject = mail->inner.title ?
					mail->inner :
					(struct subject_tags){ .title = mail->subject.title };
		mail->subject.reply = true;
		mail->set_aside = NULL;
	}
}

struct postings postings_find(struct arena *arena, const struct mails *mails)
{
	struct sorter sorter = { arena, .mails = mails };
	struct postings ordered = { 0 };

	settle_versions(mails);
	link_threads(&sorter);
	vec_each(mail, mails)
		(*mail)->subject.reply = is_reply(mails, *mail);
	vec_each(mail, mails)
		if ((*mail)->subject.reply)
			promote_reroll(*mail);
	vec_each(mail, mails)
		if (!(*mail)->set_aside)
			(*mail)->set_aside = why_set_aside(&sorter, *mail);
	vec_each(mail, mails)
		if ((*mail)->subject.total)
			place(&sorter, *mail);
	vec_each(mail, mails)
		place(&sorter, *mail);
	promote_answers(&sorter);
	vec_each(mail, mails)
		place(&sorter, *mail);
	vec_each(mail, mails)
		if ((*mail)->posting && (*mail)->posting->first == *mail)
			vec_push(arena, &ordered, (*mail)->posting);
	return ordered;
}
