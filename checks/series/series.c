// SPDX-License-Identifier: GPL-2.0-only
#include "series/series.h"

#include <string.h>

#include "base/fs.h"
#include "base/git.h"
#include "base/str.h"
#include "series/damage.h"
#include "series/load.h"
#include "series/posting.h"
#include "series/thread.h"

void series_note(struct arena *arena, struct series *series, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strv_push_unique(arena, &series->notes, arena_vprintf(arena, format, args));
	va_end(args);
}

void series_set_aside(struct arena *arena, struct series *series, const char *what, const char *why)
{
	*vec_add(arena, &series->asides) = (struct aside){ what, why };
}

bool series_check_count(const struct series *series, size_t more, struct error *err)
{
	return series->patches.n + more <= SERIES_MAX_PATCHES ||
	       error_set(err, "the series is over the limit of %d patches; check it in parts",
			 SERIES_MAX_PATCHES);
}

bool series_add(struct arena *arena, struct series *series, const struct patch *patch,
		struct error *err)
{
	if (!series_check_count(series, 1, err))
		return false;
	series->files += patch->files.n;
	if (series->files > SERIES_MAX_FILES)
		return error_set(
			err, "the series is over the limit of %d changed files; check it in parts",
			SERIES_MAX_FILES);
	vec_push(arena, &series->patches, *patch);
	series->patches.at[series->patches.n - 1].number = (unsigned int)series->patches.n;
	return true;
}

/* What one --series names, if that is no range. */
struct input {
	struct arena *arena;
	const char *name, *repo;
	struct folder folder;
};

static void account_for(const struct input *input, struct series *series, const struct mail *mail)
{
	const char *id = mail->patch.message_id;
	struct arena *arena = input->arena;

	vec_each(extra, &mail->extras)
		series_set_aside(arena, series, extra->what, extra->why);
	if (!mail->set_aside)
		return;
	series_set_aside(arena, series,
			 !mail->has_headers ? mail->patch.origin :
					      arena_printf(arena, "'%s' %s", mail_name(mail),
							   id ? id : mail->patch.origin),
			 mail->set_aside);
	if (!mail_has_patch(mail) && !mail_is_cover(mail) && damage_shows_diff(mail->text))
		series_note(arena, series, "%s: left out '%s': %s", input->name, mail_name(mail),
			    damage_explain(mail->text));
	if (mail_has_patch(mail) && mail_is_cover(mail))
		series_note(arena, series, "%s: left out the diff in the cover letter",
			    input->name);
}

/* For the thread of @member, or with NULL for all that no series has accounted for yet. */
static void account(const struct input *input, struct series *series, const struct mail *member)
{
	struct strv replies = { 0 };

	vec_each(at, &input->folder.mails) {
		struct mail *mail = *at;

		if (mail->accounted ||
		    (member && mail != member && !mail_same_thread(mail, member)))
			continue;
		mail->accounted = true;
		account_for(input, series, mail);
		if (mail->set_aside && !mail->posting && mail->subject.reply &&
		    mail_has_patch(mail))
			strv_pushf(input->arena, &replies, "'%s' from %s", mail_name(mail),
				   mail->from ? mail->from : "nobody");
	}
	if (replies.n)
		series_note(
			input->arena, series, "%s: left out %zu %s own: %s", input->name, replies.n,
			replies.n > 1 ? "replies with diffs of their" : "reply with a diff of its",
			strv_join(input->arena, &replies, ", "));
}

static bool take_selection(const struct input *input, struct series *series,
			   const struct selection *selection, const struct mail *carrier,
			   struct error *err);

/* @carrier is the mail that it is attached to, or NULL. */
static bool take_mail(const struct input *input, struct series *series, const struct mail *mail,
		      const struct mail *carrier, struct error *err)
{
	struct patch patch = mail->patch;
	const char *why = mail->refusal;

	if (!mail_has_patch(mail)) {
		why = damage_explain(mail->text);
		return error_set(err, "%s%s%s%s holds no unified diff%s%s", patch.origin,
				 mail->has_headers ? ": '" : "",
				 mail->has_headers ? mail_name(mail) : "",
				 mail->has_headers ? "'" : "", why ? ": " : "; ",
				 why ? why : "fix or remove it");
	}
	if (why)
		return mail->has_headers ?
			       error_set(err, "%s: '%s': %s", patch.origin, mail_name(mail), why) :
			       error_set(err, "%s: %s", patch.origin, why);
	if (mail->attached.n) {
		struct selection parts = thread_find_one(input->arena, &mail->attached);

		vec_each(part, &mail->attached)
			account_for(input, series, *part);
		return take_selection(input, series, &parts, mail, err);
	}
	if (carrier) {
		patch.origin = carrier->patch.origin;
		patch.mail_subject = carrier->patch.mail_subject;
		patch.message_id = carrier->patch.message_id;
		patch.envelope = carrier->patch.envelope;
	}
	patch.subject = *mail->subject.title ? mail->subject.title : path_base(patch.origin);
	patch.manifest = input->folder.manifest;
	patch.quilt = input->folder.listed;
	return series_add(input->arena, series, &patch, err) ||
	       error_prefix(err, "%s", patch.origin);
}

static bool take_selection(const struct input *input, struct series *series,
			   const struct selection *selection, const struct mail *carrier,
			   struct error *err)
{
	if (selection->unclear)
		return error_set(err, "%s: %s", input->name, selection->unclear);
	vec_each(note, &selection->notes)
		series_note(input->arena, series, "%s: %s", input->name, *note);
	vec_each(mail, &selection->patches)
		if (!take_mail(input, series, *mail, carrier, err))
			return false;
	return true;
}

static void honour_base_commit(struct arena *arena, struct series *series, const char *hash,
			       const char *repo)
{
	series->base = repo ? git_commit(arena, repo, hash) : NULL;
	if (series->base)
		series_note(arena, series, "the series names its base-commit, %.12s", hash);
	else if (repo)
		series_note(arena, series,
			    "base-commit %s is not in the checkout, so it was not used; fetch the "
			    "tree that has it",
			    hash);
	else
		series_note(
			arena, series,
			"base-commit %s was not used, as the kernel is not a git checkout; name "
			"one that has it with --kernel",
			hash);
}

static void choose_base(const struct input *input, struct series *series,
			const struct selection *selection)
{
	const struct mail *naming = selection->cover;
	const char *repo = input->repo;
	struct arena *arena = input->arena;

	naming = naming && naming->base_commit ? naming : NULL;
	vec_each(mail, &selection->patches)
		if (!naming && (*mail)->base_commit)
			naming = *mail;
	if (naming)
		honour_base_commit(arena, series, naming->base_commit, repo);
	if (naming && naming->has_prerequisites)
		series_note(arena, series,
			    "the series names prerequisite patches; if the base lacks them, give "
			    "them first, with a --series of their own");
	if (series->base || !repo)
		return;
	series->base = range_find_parent(arena, repo, &series->patches.at[0]);
	if (series->base)
		series_note(arena, series,
			    "the branch already holds the first patch, so the base is the commit "
			    "before it, %.12s",
			    series->base);
}

static bool refuse_empty(const struct input *input, struct error *err)
{
	const char *why = NULL;

	vec_each(mail, &input->folder.mails)
		why = why ? why : damage_explain((*mail)->text);
	return error_set(
		err, "%s holds no patch: %s", input->name,
		why ? why : "expected a unified diff, mail that holds one, or a folder of those");
}

static bool read_input(struct input *input, struct series *series, const char *spec,
		       struct error *err)
{
	struct arena *arena = input->arena;
	struct folder *folder = &input->folder;

	input->name = str_eq(spec, "-") ? "standard input" : spec;
	if (!str_eq(spec, "-") && fs_is_dir(spec))
		return folder_read(arena, series, spec, folder, err);
	if (str_eq(path_base(spec), "series") && fs_is_file(spec))
		return folder_read(arena, series, path_dir(arena, spec), folder, err);
	if (!mail_read(arena, spec, input->name, &folder->mails, &series->bytes, err))
		return false;
	folder->lone = folder->mails.n == 1;
	return mail_decode(arena, &folder->mails, &series->bytes, err);
}

/* A "series" file says what is meant, and so does naming one message, whatever its number. */
static struct selection take_as_given(const struct input *input)
{
	struct selection selection = { 0 };

	vec_each(mail, &input->folder.mails) {
		if (input->folder.lone ?
			    mail_has_patch(*mail) :
			    !mail_is_cover(*mail) || (mail_has_patch(*mail) &&
						      !text_is_cover_letter((*mail)->text))) {
			vec_push(input->arena, &selection.patches, *mail);
		} else {
			(*mail)->set_aside = "a cover letter";
			selection.cover = *mail;
		}
	}
	return selection;
}

static bool take_whole(const struct input *input, struct series *series, struct error *err)
{
	const struct folder *folder = &input->folder;
	struct selection selection = folder->listed || folder->lone ?
					     take_as_given(input) :
					     thread_find_one(input->arena, &folder->mails);
	size_t before = series->patches.n;

	if (!take_selection(input, series, &selection, NULL, err))
		return false;
	if (series->patches.n == before)
		return refuse_empty(input, err);
	account(input, series, NULL);
	if (!before)
		choose_base(input, series, &selection);
	return true;
}

static bool is_path(const char *spec)
{
	return spec && (str_eq(spec, "-") || fs_exists(spec));
}

bool series_load(struct arena *arena, struct series *series, const char *spec, const char *repo,
		 struct error *err)
{
	struct input input = { arena, .repo = repo };

	if (is_path(spec))
		return read_input(&input, series, spec, err) && take_whole(&input, series, err);
	if (repo)
		return range_load(arena, series, spec, repo, err);
	if (!spec)
		return error_set(err,
				 "there is no kernel checkout here; name patches with --series");
	return error_set(err, "%s: no such file or folder%s", spec,
			 strstr(spec, "..") && !strstr(spec, "../") ?
				 "; a git range needs --kernel to be a checkout" :
				 "");
}

static void add_entry(const struct input *input, struct series_list *mailbox,
		      const struct selection *selection)
{
	struct mailbox_entry *entry = vec_add(input->arena, &mailbox->entries);
	const struct mail *head = selection->cover;
	struct error refusal;

	if (!head || strstr(head->subject.title, "***"))
		head = selection->patches.n ? selection->patches.at[0] : selection->first;
	entry->title = head->subject.title;
	if (take_selection(input, &entry->series, selection, NULL, &refusal))
		choose_base(input, &entry->series, selection);
	else
		entry->refusal = arena_strdup(input->arena, refusal.text);
	for (size_t i = 0; !entry->refusal && i < selection->members.n; i++)
		account(input, &entry->series, selection->members.at[i]);
}

bool mailbox_load(struct arena *arena, struct series_list *mailbox, const char *spec,
		  const char *repo, struct error *err)
{
	struct input input = { arena, .repo = repo };
	struct mailbox_entry entry = { 0 };
	struct selections all;

	if (is_path(spec) && !read_input(&input, &mailbox->rest, spec, err))
		return false;
	if (!is_path(spec) || input.folder.listed || input.folder.lone) {
		if (!(is_path(spec) ? take_whole(&input, &entry.series, err) :
				      series_load(arena, &entry.series, spec, repo, err)))
			return false;
		entry.title = entry.series.patches.at[0].subject;
		vec_push(arena, &mailbox->entries, entry);
		return true;
	}
	all = thread_find_all(arena, &input.folder.mails);
	vec_each(selection, &all)
		add_entry(&input, mailbox, selection);
	account(&input, &mailbox->rest, NULL);
	return all.n || refuse_empty(&input, err);
}
