// SPDX-License-Identifier: GPL-2.0-only
#include "series/series.h"

#include <string.h>

#include "base/fs.h"
#include "base/git.h"
#include "series/diff.h"
#include "series/load.h"

void series_note(struct arena *arena, struct series *series, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strv_push_unique(arena, &series->notes, arena_vprintf(arena, format, args));
	va_end(args);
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

/* As "cat *.eml" gives: taken as one patch, they would hide their order and their gaps. */
static bool runs_into_another(const struct mail *mail)
{
	const char *at = strstr(mail->text, "\n@@ -");

	while (at && (at = strstr(at + 1, "\nSubject:")))
		if (memmem(at, strcspn(at + 1, "\n"), "PATCH", strlen("PATCH")))
			return true;
	return false;
}

static bool add_mail(struct arena *arena, struct series *series, const struct mail *mail,
		     const struct folder *folder, struct error *err)
{
	struct patch patch = {
		.subject = *mail->subject.title ? mail->subject.title : path_base(mail->origin),
		.mail_subject = mail->mail_subject,
		.author = mail->author,
		.message_id = mail->message_id,
		.commit = mail->commit,
		.origin = mail->origin,
		.manifest = folder->manifest,
		.quilt = folder->listed,
	};

	if (mail_is_cover(mail))
		return true;
	if (runs_into_another(mail))
		return error_set(err, "it holds several messages without an mbox's 'From ' line "
				      "before each; save them as an mbox, or as files in a folder");
	if (!diff_parse(arena, mail->text, mail->size, mail->strip, &patch, err))
		return mail->mail_subject ? error_prefix(err, "'%s'", mail->mail_subject) : false;
	if (patch.diff_size)
		return series_add(arena, series, &patch, err);
	return strstr(path_base(mail->origin), "cover") ||
	       error_set(err, "it holds no unified diff; fix or remove it");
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

static void choose_base(struct arena *arena, struct series *series, const struct mails *mails,
			const char *repo)
{
	const struct mail *naming = NULL;

	vec_each(mail, &mails->items)
		if (mail->base_commit && (!naming || mail_is_cover(mail)))
			naming = mail;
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

static const char *why_no_patch(const struct mails *mails)
{
	vec_each(mail, &mails->items) {
		if (strstr(mail->text, "\033["))
			return "it has colour codes; make the diff with --no-color";
		if (strstr(mail->text, "diff --cc ") || strstr(mail->text, "diff --combined "))
			return "it is the combined diff of a merge; name the merged range instead";
		if (strstr(mail->text, "\n***************"))
			return "it is a context diff; make it with 'diff -u'";
		if (strchr(mail->text, '\r') && !strchr(mail->text, '\n'))
			return "its lines end in CR alone; convert them to LF";
		if (strcasestr(mail->text, "<html"))
			return "it is a web page; fetch the raw message or the mbox";
	}
	return "expected a unified diff, mail that holds one, or a folder of those";
}

static bool read_path(struct arena *arena, struct series *series, const char *spec,
		      struct folder *folder, struct error *err)
{
	if (!str_eq(spec, "-") && fs_is_dir(spec))
		return folder_read(arena, series, spec, folder, err);
	if (str_eq(path_base(spec), "series") && fs_is_file(spec))
		return folder_read(arena, series, path_dir(arena, spec), folder, err);
	return mail_read(arena, spec, &folder->mails, &series->bytes, err) &&
	       mail_decode(arena, &folder->mails, err);
}

static bool load_path(struct arena *arena, struct series *series, const char *spec,
		      const char *repo, struct error *err)
{
	const char *name = str_eq(spec, "-") ? "standard input" : spec;
	size_t before = series->patches.n;
	struct folder folder = { 0 };
	struct mails all;

	if (!read_path(arena, series, spec, &folder, err))
		return false;
	all = folder.mails;
	if (!folder.listed &&
	    !thread_select(arena, name, fs_is_dir(spec), &folder.mails, &series->notes, err))
		return false;
	vec_each(mail, &folder.mails.items)
		if (!add_mail(arena, series, mail, &folder, err))
			return error_prefix(err, "%s", mail->origin);
	if (series->patches.n == before)
		return error_set(err, "%s holds no patch: %s", name, why_no_patch(&all));
	if (!before)
		choose_base(arena, series, &folder.mails, repo);
	return true;
}

bool series_load(struct arena *arena, struct series *series, const char *spec, const char *repo,
		 struct error *err)
{
	if (spec && (str_eq(spec, "-") || fs_exists(spec)))
		return load_path(arena, series, spec, repo, err);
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
