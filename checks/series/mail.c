// SPDX-License-Identifier: GPL-2.0-only
/* Decodes messages with "git mailinfo", which knows MIME, charsets and in-body headers. */
#include "series/mail.h"

#include <string.h>
#include <strings.h>

#include "base/fs.h"
#include "base/git.h"
#include "series/diff.h"

#define HEX_DIGITS "0123456789abcdef"
#define SHORTEST_HASH 7
#define FULL_HASH 40

/* The rest of the first line, at or after @text, that starts with @name in any case. */
static const char *find_field(const char *text, const char *name)
{
	size_t length = strlen(name);

	for (; text; text = strchr(text, '\n')) {
		text += *text == '\n';
		if (strncasecmp(text, name, length) == 0)
			return text + length;
	}
	return NULL;
}

static char *field(struct arena *arena, const char *text, const char *name)
{
	const char *value = find_field(text, name);

	return value ? str_trim(arena, arena_strndup(arena, value, strcspn(value, "\n"))) : NULL;
}

static char *header_block(struct arena *arena, const char *text)
{
	const char *end = strstr(text, "\n\n");

	return arena_printf(arena, "%.*s\n\n", (int)(end ? (size_t)(end - text) : strlen(text)),
			    text);
}

static bool has_headers(const char *text)
{
	SCRATCH(scratch);
	size_t name = strcspn(text, ": \t\n");

	return (str_starts(text, "From ") || (name && text[name] == ':')) &&
	       !str_starts(text, "Index:") && find_field(header_block(scratch, text), "Subject:");
}

static char *hash_at(struct arena *arena, const char *text, size_t shortest)
{
	size_t length = text ? strspn(text, HEX_DIGITS) : 0;

	return length >= shortest && strspn(text, "0") < length ?
		       arena_strndup(arena, text, length) :
		       NULL;
}

static void find_base(struct arena *arena, struct mail *mail, const char *text)
{
	const char *hash = hash_at(arena, field(arena, text, "base-commit:"), SHORTEST_HASH);

	if (hash)
		mail->base_commit = hash;
	if (find_field(text, "prerequisite-patch-id:"))
		mail->has_prerequisites = true;
}

static struct proc mailinfo(struct arena *arena, const char *dir, size_t index, const char *text,
			    size_t size, const char *charset_flag)
{
	struct proc git = git_proc(arena, NULL, "mailinfo", "-k", "-m", charset_flag,
				   arena_printf(arena, "%zu.log", index),
				   arena_printf(arena, "%zu.diff", index));

	git.cwd = dir;
	git.input = text;
	git.input_size = size;
	return git;
}

/* A "Subject:" in the body names the commit, but the mail's own has the number and the "Re:". */
static const char *outer_subject(struct arena *arena, const char *dir, const char *headers)
{
	struct proc git = mailinfo(arena, dir, SIZE_MAX, headers, 0, "-u");

	return proc_check(arena, &git, NULL) ? field(arena, git.out, "Subject:") : NULL;
}

static void take_subject(struct arena *arena, struct mail *mail, const char *dir, const char *info)
{
	SCRATCH(scratch);
	const char *headers = header_block(scratch, mail->text), *outer = NULL;
	const char *inner = field(arena, info, "Subject:");

	if (find_field(find_field(mail->text, "Subject:"), "Subject:"))
		outer = arena_strdup(arena, outer_subject(scratch, dir, headers));
	if (!inner)
		inner = "";
	mail->mail_subject = outer ? outer : inner;
	mail->subject = subject_parse(arena, mail->mail_subject);
	mail->subject.title = subject_parse(arena, inner).title;
	mail->in_thread = find_field(headers, "In-Reply-To:") != NULL;
}

static bool take_info(struct arena *arena, struct mail *mail, const char *dir, size_t index,
		      const char *info, struct error *err)
{
	SCRATCH(scratch);
	const char *log =
		fs_read(scratch, arena_printf(scratch, "%s/%zu.log", dir, index), NULL, err);
	const char *name = field(scratch, info, "Author:"), *email = field(scratch, info, "Email:");
	const char *id = NULL;

	if (!log)
		return false;
	take_subject(arena, mail, dir, info);
	if (email && *email)
		mail->author = name && !str_eq(name, email) ?
				       arena_printf(arena, "%s <%s>", name, email) :
				       arena_strdup(arena, email);
	/* mailinfo -m puts it last; a trailer of the same name may come before. */
	for (const char *at = log; (at = find_field(at, "Message-Id:"));)
		id = at;
	if (id && find_field(header_block(scratch, mail->text), "Message-Id:"))
		mail->message_id = field(arena, id, "");
	mail->commit = hash_at(arena, str_after(mail->text, "From "), FULL_HASH);
	mail->text =
		fs_read(arena, arena_printf(scratch, "%s/%zu.diff", dir, index), &mail->size, err);
	if (!mail->text)
		return false;
	find_base(arena, mail, log);
	return true;
}

/* A diff, perhaps with prose, as "git show" or quilt writes it. */
static bool take_plain(struct arena *arena, struct mail *mail, struct error *err)
{
	const char *title = field(arena, mail->text, "Subject:");

	mail->commit = hash_at(arena, str_after(mail->text, "commit "), FULL_HASH);
	if (mail->commit) {
		title = field(arena, mail->text, "    ");
		mail->author = field(arena, mail->text, "Author:");
		if (hash_at(arena, find_field(strchr(mail->text, '\n'), "commit "), FULL_HASH))
			return error_set(err, "this is a log of several commits; name their range, "
					      "or use 'git format-patch'");
	}
	mail->subject = subject_parse(arena, title && *title ? title : "");
	if (!*mail->subject.title)
		mail->subject.title = path_base(mail->origin);
	return true;
}

static bool decode_one(struct arena *arena, struct mail *mail, const char *dir, size_t index,
		       struct proc *git, struct error *err)
{
	SCRATCH(scratch);

	if (!git)
		return take_plain(arena, mail, err);
	/* Bytes that are not in the declared charset stop the conversion, so go without. */
	if (git->status != 0) {
		*git = mailinfo(scratch, dir, index, mail->text, mail->size, "-n");
		if (!proc_check(scratch, git, err))
			return false;
	}
	return take_info(arena, mail, dir, index, git->out, err);
}

bool mail_decode(struct arena *arena, struct mails *mails, struct error *err)
{
	SCRATCH(scratch);
	VEC(struct proc) procs = { 0 };
	const char *dir = NULL;
	size_t next = 0;

	vec_each(mail, &mails->items) {
		mail->has_headers = has_headers(mail->text);
		if (!mail->has_headers)
			continue;
		if (!dir && !(dir = fs_temp_dir(scratch, NULL, err)))
			return false;
		next = procs.n;
		vec_push(scratch, &procs,
			 mailinfo(scratch, dir, next, mail->text, mail->size, "-u"));
	}
	/* mailinfo does not notice a full disk, and leaves half a diff. */
	if (!proc_run_all(scratch, procs.at, procs.n, err) ||
	    (dir && !fs_write_text(path_join(scratch, dir, "room"), "\n", err)))
		return false;
	next = 0;
	vec_each(mail, &mails->items) {
		if (!decode_one(arena, mail, dir, next, mail->has_headers ? &procs.at[next] : NULL,
				err))
			return error_prefix(err, "%s", mail->origin);
		next += mail->has_headers;
		find_base(arena, mail, mail->text);
	}
	return true;
}

bool mail_is_cover(const struct mail *mail)
{
	return mail->subject.total && !mail->subject.index;
}

bool mail_has_diff(const struct mail *mail)
{
	struct patch patch = { 0 };
	SCRATCH(scratch);

	return !diff_parse(scratch, mail->text, mail->size, mail->strip, &patch, NULL) ||
	       patch.diff_size;
}
