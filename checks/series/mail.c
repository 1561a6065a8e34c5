// SPDX-License-Identifier: GPL-2.0-only
/* Decodes messages with "git mailinfo", which knows encodings, charsets and in-body headers. */
#include "series/mail.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "base/fs.h"
#include "base/git.h"
#include "series/damage.h"
#include "series/diff.h"
#include "series/mail_header.h"

#define HEX_DIGITS "0123456789abcdef"
#define SHORTEST_HASH 7
#define FULL_HASH 40
/* Of mails that are attached to mails. */
#define MAX_DEPTH 4
/* After a first part, mailinfo looks for no in-body header, and leaves the next as it is. */
#define FIRST_PART "x\n"

struct decoder {
	struct arena *arena, *scratch;
	const char *dir;
	size_t *bytes, runs;
	unsigned int depth;
};

/* A message on its way through mailinfo. */
struct decoding {
	struct mail *mail;
	const char *headers, *body; /* .body starts with the headers that describe it */
	struct strv attachments;
};

static bool decode_all(struct decoder *decoder, const struct mails *mails, struct error *err);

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

/* Its last two arguments are the files for the log message and for the rest. */
static struct proc mailinfo(struct decoder *decoder, const char *text, size_t size,
			    const char *charset_flag)
{
	struct arena *scratch = decoder->scratch;
	size_t run = decoder->runs++;
	struct proc git = git_proc(scratch, NULL, "mailinfo", "-k", "--scissors", charset_flag,
				   arena_printf(scratch, "%s/%zu.log", decoder->dir, run),
				   arena_printf(scratch, "%s/%zu.diff", decoder->dir, run));

	git.input = text;
	git.input_size = size;
	return git;
}

/* Both files of a run, joined again. @log_size may be NULL. */
static bool read_body(struct decoder *decoder, const struct proc *git, struct buf *body,
		      size_t *log_size, struct error *err)
{
	SCRATCH(scratch);

	/* mailinfo does not notice a full disk, and leaves half a diff. */
	if (!fs_write_text(path_join(scratch, decoder->dir, "room"), "\n", err))
		return false;
	for (size_t i = git->argv.n - 2; i < git->argv.n; i++) {
		size_t size;
		const char *data = fs_read(scratch, git->argv.at[i], &size, err);

		if (!data)
			return false;
		if (log_size)
			*log_size = body->length;
		buf_add(body, data, size);
	}
	return true;
}

static const char *person(struct arena *arena, const char *info)
{
	const char *name = field(arena, info, "Author:"), *email = field(arena, info, "Email:");

	if (!email || !*email)
		return NULL;
	return name && !str_eq(name, email) ? arena_printf(arena, "%s <%s>", name, email) : email;
}

/* Headers in the body name the commit, but the mail's own have the number and the "Re:". */
static bool take_headers(struct decoder *decoder, const struct decoding *decoding, const char *info,
			 struct error *err)
{
	struct arena *arena = decoder->arena, *scratch = decoder->scratch;
	struct mail *mail = decoding->mail;
	const char *inner = field(arena, info, "Subject:"), *outer = info;

	if (!str_eq(inner, header_value(scratch, decoding->headers, "Subject")) ||
	    !str_eq(mail->from, field(scratch, info, "Email:"))) {
		struct proc git = mailinfo(decoder, decoding->headers, 0, "-u");

		if (!proc_run(scratch, &git, err))
			return false;
		outer = git.status ? info : git.out;
	}
	mail->patch.author = person(arena, info);
	mail->patch.envelope.sender = person(arena, outer);
	/* A relay, such as b4's, sends in the author's name. */
	if (mail->reply_to && str_eq(mail->reply_to, field(scratch, info, "Email:"))) {
		mail->patch.envelope.sender = mail->patch.author;
		mail->from = mail->reply_to;
	}
	mail->patch.mail_subject = field(arena, outer, "Subject:");
	if (!mail->patch.mail_subject)
		mail->patch.mail_subject = "";
	mail->subject = subject_parse(arena, mail->patch.mail_subject);
	if (inner && !str_eq(inner, mail->patch.mail_subject)) {
		mail->inner = subject_parse(arena, inner);
		mail->subject.title = mail->inner.title;
	}
	return true;
}

/* As "cat *.eml" gives: taken as one patch, they would hide their order and their gaps. */
static bool runs_into_another(const char *text)
{
	const char *at = strstr(text, "\n@@ -");

	while (at && (at = strstr(at + 1, "\nSubject:")))
		if (memmem(at, strcspn(at + 1, "\n"), "PATCH", strlen("PATCH")))
			return true;
	return false;
}

/* The diff is in the text from @start on. */
static void take_diff(struct arena *arena, struct mail *mail, size_t start)
{
	const char *base = field(arena, mail->text + start, "base-commit:");
	struct error refusal;

	mail->base_commit = hash_at(arena, base ? base : field(arena, mail->text, "base-commit:"),
				    SHORTEST_HASH);
	mail->has_prerequisites = find_field(mail->text, "prerequisite-patch-id:") != NULL;
	if (!diff_parse(arena, mail->text + start, mail->size - start, mail->strip, &mail->patch,
			&refusal))
		mail->refusal = arena_strdup(arena, refusal.text);
	else if (mail->patch.diff_size && runs_into_another(mail->text))
		mail->refusal = "it holds several messages without an mbox's 'From ' line before "
				"each; save them as an mbox, or as files in a folder";
	else if (mail->patch.diff_size)
		mail->refusal = damage_find(arena, mail->text, &mail->patch);
}

/* A diff, perhaps with prose, as "git show" or quilt writes it. */
static void take_plain(struct arena *arena, struct mail *mail)
{
	const char *title = field(arena, mail->text, "Subject:");

	take_diff(arena, mail, 0);
	mail->patch.commit = hash_at(arena, str_after(mail->text, "commit "), FULL_HASH);
	if (mail->patch.commit) {
		title = field(arena, mail->text, "    ");
		mail->patch.author = field(arena, mail->text, "Author:");
		if (hash_at(arena, find_field(strchr(mail->text, '\n'), "commit "), FULL_HASH))
			mail->refusal =
				"this is a log of several commits; name their range, or use "
				"'git format-patch'";
	}
	mail->subject = subject_parse(arena, title ? title : "");
	if (!*mail->subject.title)
		mail->subject.title = path_base(mail->patch.origin);
}

static const char *part_name(struct arena *arena, const char *part)
{
	const char *name = header_parameter(arena, part, "Content-Disposition", "filename");

	return name ? name : header_parameter(arena, part, "Content-Type", "name");
}

/* Reads an attachment as the file that it would be saved as. */
static bool read_attachment(struct decoder *decoder, const char *part, const char *name,
			    struct mails *mails, struct error *err)
{
	SCRATCH(scratch);
	const char *headers_end = *part == '\n' ? part : strstr(part, "\n\n"), *path;
	struct proc git = mailinfo(
		decoder,
		arena_printf(scratch,
			     "Content-Type: multipart/mixed; boundary=perfvet-part\n\n"
			     "--perfvet-part\n\n" FIRST_PART "--perfvet-part\n"
			     "Content-Transfer-Encoding: %s\n\n%s\n--perfvet-part--\n",
			     header_value(scratch, part, "Content-Transfer-Encoding"),
			     headers_end ? headers_end + (headers_end == part ? 1 : 2) : ""),
		0, "-n");
	struct buf body = { .arena = scratch };
	size_t skip;

	if (!proc_check(scratch, &git, err) || !read_body(decoder, &git, &body, NULL, err))
		return false;
	path = git.argv.at[git.argv.n - 1];
	skip = str_starts(buf_str(&body), FIRST_PART) ? strlen(FIRST_PART) : 0;
	return fs_write(path, buf_str(&body) + skip, body.length - skip, err) &&
	       mail_read(decoder->arena, path, name, mails, decoder->bytes, err);
}

static bool starts_alike(const struct patch *left, const struct patch *right)
{
	const struct patch_file *one = left->files.at, *other = right->files.at;

	return one && other && one->hunks.n && other->hunks.n &&
	       (left->damage.why || left->files.n == right->files.n) &&
	       str_eq(diff_file_path(one), diff_file_path(other)) &&
	       str_eq(one->index, other->index) &&
	       one->hunks.at->old_start == other->hunks.at->old_start &&
	       one->hunks.at->new_count == other->hunks.at->new_count;
}

/* People attach a patch that is also inline, in case their mailer spoils that. */
static void attach(struct arena *arena, struct mail *mail, struct mail *patch)
{
	struct mail **first = mail->attached.at;

	if (first && (*first)->text == mail->text && starts_alike(&mail->patch, &patch->patch))
		*first = patch;
	else
		vec_push(arena, &mail->attached, patch);
}

static void take_attachment(struct decoder *decoder, struct mail *mail, const char *part,
			    const char *name)
{
	struct arena *arena = decoder->arena;
	const char *why = "an attachment without a patch";
	bool meant = strcasestr(name, ".patch") || strcasestr(name, ".diff"), found = false;
	struct mails inner = { 0 };
	struct error failure = { "" };

	if (!read_attachment(decoder, part, name, &inner, &failure) ||
	    !decode_all(decoder, &inner, &failure)) {
		/* A packed log or config is no reason to refuse the mail. */
		if (meant || !str_ends_any(name, ".gz", ".xz", ".bz2", ".zst", ".zip"))
			mail->refusal = arena_printf(arena, "its attachment %s", failure.text);
		why = "a packed attachment that is not named as a patch";
		inner.n = 0;
	}
	vec_each(one, &inner) {
		const char *damage = damage_explain((*one)->text);

		found |= mail_has_patch(*one);
		vec_each(nested, &(*one)->attached)
			attach(arena, mail, *nested);
		if (mail_has_patch(*one) && !(*one)->attached.n)
			attach(arena, mail, *one);
		else if (!mail_has_patch(*one) && (meant || (*one)->subject.tagged) &&
			 !(*one)->subject.reply && !mail_is_cover(*one))
			mail->refusal =
				arena_printf(arena, "its attachment %s holds no unified diff%s%s",
					     name, damage ? ": " : "", damage ? damage : "");
	}
	if (!found)
		*vec_add(arena, &mail->extras) =
			(struct aside){ arena_printf(arena, "%s in '%s'", name, mail_name(mail)),
					why };
}

/* The mail takes the place of its first patch, and needs .attached only for more than one. */
static void adopt_attached(struct mail *mail)
{
	const struct mail *first = mail->attached.at[0];
	struct patch patch = first->patch;

	patch.origin = mail->patch.origin;
	patch.mail_subject = mail->patch.mail_subject;
	patch.message_id = mail->patch.message_id;
	patch.envelope = mail->patch.envelope;
	patch.author = patch.author ? patch.author : mail->patch.author;
	patch.commit = patch.commit ? patch.commit : mail->patch.commit;
	mail->patch = patch;
	if (!mail->base_commit)
		mail->base_commit = mail->attached.at[mail->attached.n - 1]->base_commit;
	if (mail->attached.n > 1)
		return;
	mail->attached.n = 0;
	mail->refusal = mail->refusal ? mail->refusal : first->refusal;
	if (first->has_headers && !str_eq(first->patch.mail_subject, patch.mail_subject)) {
		mail->inner = first->subject;
		mail->subject.title = first->subject.title;
	}
}

static void take_attachments(struct decoder *decoder, const struct decoding *decoding)
{
	struct arena *arena = decoder->arena;
	struct mail *mail = decoding->mail;

	if (mail->patch.diff_size) {
		struct mail *body = arena_make(arena, struct mail);

		*body = *mail;
		body->subject = (struct subject_tags){ .title = mail->subject.title };
		body->patch.message_id = body->parent_id = NULL;
		attach(arena, mail, body);
	}
	decoder->depth++;
	for (size_t i = 0; i < decoding->attachments.n; i++) {
		const char *part = decoding->attachments.at[i], *name = part_name(arena, part);

		take_attachment(decoder, mail, part,
				name ? name : arena_printf(arena, "part %zu", i + 2));
	}
	decoder->depth--;
	if (mail->attached.n)
		adopt_attached(mail);
}

static bool take_mail(struct decoder *decoder, const struct decoding *decoding, struct proc *git,
		      struct error *err)
{
	struct mail *mail = decoding->mail;
	const char *flowed =
		header_parameter(decoder->scratch, decoding->body, "Content-Type", "format");
	struct buf body = { .arena = decoder->arena };
	size_t log_size = 0;

	/* Bytes that are not in the declared charset stop the conversion, so go without. */
	if (git->status != 0) {
		*git = mailinfo(decoder, git->input, git->input_size, "-n");
		if (!proc_check(decoder->scratch, git, err))
			return false;
	}
	header_read(decoder->arena, mail);
	if (!read_body(decoder, git, &body, &log_size, err) ||
	    !take_headers(decoder, decoding, git->out, err))
		return false;
	mail->patch.commit = hash_at(decoder->arena, str_after(mail->text, "From "), FULL_HASH);
	mail->patch.flowed = flowed && strcasecmp(flowed, "flowed") == 0;
	mail->has_scissors = strstr(mail->text, "- >8 -") || strstr(mail->text, "->8-") ||
			     strstr(mail->text, "- 8< -") || strstr(mail->text, "-8<-");
	mail->text = buf_str(&body);
	mail->size = body.length;
	mail->patch.log = arena_strndup(decoder->arena, mail->text, log_size);
	take_diff(decoder->arena, mail, log_size);
	if (decoding->attachments.n)
		take_attachments(decoder, decoding);
	return true;
}

/* mailinfo runs all parts together, so it gets the first alone. */
static struct proc start_mail(struct decoder *decoder, struct decoding *decoding)
{
	struct arena *scratch = decoder->scratch;
	const struct mail *mail = decoding->mail;
	struct strv parts = mime_parts(scratch, mail->text);
	const char *boundary = header_parameter(scratch, mail->text, "Content-Type", "boundary");
	bool has_body = parts.n && !part_name(scratch, parts.at[0]) &&
			!strcasestr(header_value(scratch, parts.at[0], "Content-Type"), "message/");

	decoding->headers = header_block(scratch, mail->text);
	decoding->body = has_body ? parts.at[0] : mail->text;
	if (!parts.n)
		return mailinfo(decoder, mail->text, mail->size, "-u");
	strv_push_all(scratch, &decoding->attachments, parts.at + has_body);
	return mailinfo(decoder,
			arena_printf(scratch, "%s--%s\n%s\n--%s--\n", decoding->headers, boundary,
				     has_body ? parts.at[0] : "\n", boundary),
			0, "-u");
}

static bool decode_all(struct decoder *decoder, const struct mails *mails, struct error *err)
{
	struct arena *scratch = decoder->scratch;
	VEC(struct decoding) decodings = { 0 };
	VEC(struct proc) procs = { 0 };

	if (decoder->depth > MAX_DEPTH)
		return error_set(err, "is nested too deeply; save it as a file");
	vec_each(mail, mails) {
		struct decoding decoding = { .mail = *mail };
		struct proc git;

		(*mail)->has_headers = has_headers((*mail)->text);
		if (!(*mail)->has_headers) {
			take_plain(decoder->arena, *mail);
			continue;
		}
		if (!decoder->dir && !(decoder->dir = fs_temp_dir(scratch, NULL, err)))
			return false;
		git = start_mail(decoder, &decoding);
		vec_push(scratch, &procs, git);
		vec_push(scratch, &decodings, decoding);
	}
	if (!proc_run_all(scratch, procs.at, procs.n, err))
		return false;
	for (size_t i = 0; i < procs.n; i++)
		if (!take_mail(decoder, &decodings.at[i], &procs.at[i], err))
			return error_prefix(err, "%s", decodings.at[i].mail->patch.origin);
	return true;
}

bool mail_decode(struct arena *arena, const struct mails *mails, size_t *bytes, struct error *err)
{
	SCRATCH(scratch);
	struct decoder decoder = { .arena = arena, .scratch = scratch };

	decoder.bytes = bytes;
	return decode_all(&decoder, mails, err);
}

bool mail_is_cover(const struct mail *mail)
{
	const char *name = path_base(mail->patch.origin);

	if (mail->subject.total)
		return !mail->subject.index;
	if (mail_has_patch(mail))
		return false;
	if (text_is_cover_letter(mail->text))
		return true;
	/* As git and b4 name them. "error-recovery.patch" is no cover letter. */
	return fnmatch("?(*[!a-z])cover?([-_.]letter*|.+([a-z]))", name,
		       FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
	       !damage_explain(mail->text);
}
