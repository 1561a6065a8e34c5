// SPDX-License-Identifier: GPL-2.0-only
/* The review as replies to the list, one for each patch that has findings. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "finding/command.h"
#include "report/formats.h"
#include "report/prose.h"

#define MAIL_WIDTH 72
#define QUOTED_LINES 7
/* RFC 5322 allows 998 bytes. */
#define MAX_LINE 900
#define HEADER_WIDTH 78
/* So that a line of one encoded word stays within RFC 2047's 76 characters. */
#define ENCODED_WIDTH 42
#define MAX_ADDRESS 250

static bool needs_encoding(const char *text)
{
	size_t word = 0;

	for (const char *at = text; *at; at++) {
		word = *at == ' ' ? 0 : word + 1;
		if (*at & 0x80 || word >= HEADER_WIDTH)
			return true;
	}
	/* A reader would decode this, line breaks and all. */
	return strstr(text, "=?") != NULL;
}

static void add_encoded(struct buf *out, const char *text)
{
	size_t start = out->length;

	buf_puts(out, "=?UTF-8?q?");
	for (; *text; text++) {
		bool continues = (*text & 0xc0) == 0x80;

		if (!continues && out->length - start > strlen("=?UTF-8?q?") + ENCODED_WIDTH) {
			buf_puts(out, "?=\n ");
			start = out->length;
			buf_puts(out, "=?UTF-8?q?");
		}
		if (isalnum((unsigned char)*text) || strchr(":[]/-.,", *text))
			buf_putc(out, *text);
		else
			buf_printf(out, "=%02X", (unsigned char)*text);
	}
	buf_puts(out, "?=\n");
}

static void add_subject(struct buf *out, const char *subject)
{
	subject = str_printable(out->arena, subject);
	if (needs_encoding(subject)) {
		buf_puts(out, "Subject: ");
		add_encoded(out, subject);
	} else {
		prose_wrap(out, "Subject: ", " ", HEADER_WIDTH, subject);
	}
}

/* The "left@right" of an address or a message id, or NULL if it is not plainly one. */
static const char *plain_address(struct arena *arena, const char *text)
{
	const char *bracket = text ? strrchr(text, '<') : NULL;

	if (bracket)
		text = arena_strndup(arena, bracket + 1, strcspn(bracket + 1, ">"));
	if (!text || !strchr(text, '@') || strlen(text) > MAX_ADDRESS || strstr(text, "=?"))
		return NULL;
	for (const char *at = text; *at; at++)
		if (!isgraph((unsigned char)*at) || strchr("<>()\\,;:\"", *at))
			return NULL;
	return text;
}

static const char *reply_subject(struct arena *arena, const struct result_patch *patch,
				 size_t patch_count)
{
	if (!patch)
		return "perfvet report";
	if (patch->mail_subject)
		return arena_printf(arena, "Re: %s", patch->mail_subject);
	if (patch_count == 1)
		return arena_printf(arena, "Re: [PATCH] %s", patch->subject);
	return arena_printf(arena, "Re: [PATCH %u/%zu] %s", patch->number, patch_count,
			    patch->subject);
}

/* From the mbox separator to the blank line. Without @patch, the mail answers none. */
static void mail_header(struct buf *out, const struct result_patch *patch, size_t patch_count)
{
	const char *author = patch ? plain_address(out->arena, patch->author) : NULL;
	const char *id = patch ? plain_address(out->arena, patch->message_id) : NULL;

	/* git's own fixed date. From: and Date: are for whoever sends the mail. */
	buf_puts(out, "From perfvet Mon Sep 17 00:00:00 2001\n");
	if (author)
		buf_printf(out, "To: %s\n", author);
	add_subject(out, reply_subject(out->arena, patch, patch_count));
	if (id)
		buf_printf(out, "In-Reply-To: <%s>\nReferences: <%s>\n", id, id);
	buf_puts(out, "MIME-Version: 1.0\n"
		      "Content-Type: text/plain; charset=UTF-8\n"
		      "Content-Transfer-Encoding: 8bit\n\n");
}

/* How far the mail has quoted, so that comments on one hunk share one quote. */
struct quote {
	const char *hunk, *file;
	size_t next;
};

static void paragraph(struct buf *body, const char *text)
{
	prose_wrap(body, body->length ? "\n" : "", "", MAIL_WIDTH, text);
}

static bool quote_hunk(struct buf *body, const struct finding *finding, struct quote *quote)
{
	struct strv lines = str_lines(body->arena, finding->hunk ? finding->hunk : "");
	size_t end = finding->hunk_line, first = end > QUOTED_LINES ? end - QUOTED_LINES : 0;
	bool same = str_eq(quote->hunk, finding->hunk) && quote->next <= end;
	size_t header = 0, at;

	if (!end || end > lines.n)
		return false;
	if (same && quote->next == end)
		return true;
	while (header < end && !str_starts(lines.at[header], "@@"))
		header++;
	at = same ? quote->next : str_eq(quote->file, finding->file) ? header : 0;
	buf_putc(body, '\n');
	for (; at < end; at++) {
		if (at > header && at + 1 < first) {
			buf_puts(body, "[...]\n");
			at = first;
		}
		prose_line(body, "> ", "%s", lines.at[at]);
	}
	*quote = (struct quote){ finding->hunk, finding->file, end };
	return true;
}

static void quote_source(struct buf *body, const struct finding *finding, struct quote *quote)
{
	*quote = (struct quote){ 0 };
	if (finding->file)
		prose_line(body, "\nAt ", "%s:", finding_place(body->arena, finding));
	if (finding->source) {
		buf_putc(body, '\n');
		prose_block(body, "> ", finding->source);
	}
}

static void evidence(struct buf *body, const char *detail)
{
	struct strv lines = str_lines(body->arena, detail ? detail : "");

	if (lines.n)
		buf_putc(body, '\n');
	vec_each(line, &lines) {
		if (prose_width(arena_printf(body->arena, "  %s", *line)) > MAIL_WIDTH)
			prose_wrap(body, "  ", "    ", MAIL_WIDTH, *line);
		else
			prose_line(body, "  ", "%s", *line);
	}
}

/* A message as a sentence. Its first word is often an identifier, whose case must stay. */
static void add_sentence(struct buf *out, const char *message)
{
	size_t start = out->length;

	buf_puts(out, message);
	if (!start &&
	    str_starts_any(message, "a ", "an ", "the ", "this ", "these ", "no ", "nothing "))
		out->data[0] = (char)toupper((unsigned char)*message);
	if (!str_ends(message, ".") && !str_ends(message, "?"))
		buf_putc(out, '.');
}

static void comment(struct buf *body, const struct report_item *item, struct strv *explained)
{
	const struct finding *finding = item->finding;
	const struct rule *rule = rule_find(finding->rule);
	struct arena *arena = body->arena;
	const char *context = item_context(arena, item), *fix = finding_cure(finding);
	struct buf what = { .arena = arena };

	if (finding->severity == SEVERITY_NOTE)
		buf_puts(&what, "Nit: ");
	add_sentence(&what, finding->message);
	if (finding->detail) {
		paragraph(body, buf_str(&what));
		evidence(body, finding->detail);
		what = (struct buf){ .arena = arena };
	}
	if (rule && !strv_has(explained, rule->id))
		buf_printf(&what, " %s", rule->harm);
	strv_push(arena, explained, finding->rule);
	if (what.length)
		paragraph(body, buf_str(&what));
	paragraph(body, arena_printf(arena, "%s [%s%s%s]", fix ? fix : "", finding->rule,
				     context ? ", " : "", context ? context : ""));
}

static void list_gaps(struct buf *body, const struct result *result, enum coverage_kind kind)
{
	if (result->coverage[kind].n)
		paragraph(body, "This could not be checked:");
	vec_each(gap, &result->coverage[kind])
		prose_wrap(body, "  - ", "    ", MAIL_WIDTH, coverage_line(body->arena, gap));
}

static void reproduction(struct buf *body, const char *command)
{
	struct strv words = command_words(body->arena, str_printable(body->arena, command));
	size_t column = 1;

	buf_puts(body, "\nTo reproduce:\n\n ");
	vec_each(word, &words) {
		size_t width = 1 + prose_width(*word);

		if (word != words.at && column + width + strlen(" \\") > MAIL_WIDTH) {
			buf_puts(body, " \\\n   ");
			column = 3;
		}
		buf_printf(body, " %s", *word);
		column += width;
	}
	buf_putc(body, '\n');
}

static void ending(struct buf *body, const struct report_view *part)
{
	struct map facts = view_provenance(part);

	list_gaps(body, part->result, UNCHECKED);
	if (part->result->strict)
		list_gaps(body, part->result, NOT_APPLICABLE);
	buf_putc(body, '\n');
	vec_each(fact, &facts.entries)
		prose_wrap(body,
			   arena_printf(body->arena, "%-8s",
					arena_printf(body->arena, "%s:", fact->key)),
			   "        ", MAIL_WIDTH, fact->value);
	if (json_get_str(part->run, "command"))
		reproduction(body, field(part->run, "command"));
}

/* At the start of a line these begin another mail, or make git send-email add a recipient. */
static bool is_special(const char *line)
{
	size_t word = strcspn(line, ": ");

	if (str_starts(line, "From "))
		return true;
	return line[word] == ':' && (strncasecmp(line, "cc:", 3) == 0 ||
				     (word > 3 && strncasecmp(line + word - 3, "-by", 3) == 0));
}

static const char *assemble(const struct report_view *view, const struct result_patch *patch,
			    struct buf *body)
{
	struct strv lines = str_lines(view->arena, buf_str(body));
	struct buf mail = { .arena = view->arena };

	mail_header(&mail, patch, view->result->patches.n);
	vec_each(line, &lines) {
		size_t length = strnlen(*line, MAX_LINE);

		while (((*line)[length] & 0xc0) == 0x80)
			length--;
		buf_printf(&mail, "%s%.*s%s\n", is_special(*line) ? " " : "", (int)length, *line,
			   (*line)[length] ? "[...]" : "");
	}
	return buf_str(&mail);
}

static const char *reply(const struct report_view *part, const struct result_patch *patch)
{
	struct buf body = { .arena = part->arena };
	struct strv explained = { 0 };
	struct quote quote = { 0 };

	paragraph(&body, arena_printf(part->arena, "perfvet checked %s: %s.",
				      !patch		       ? "this code" :
				      part->items[KIND_OPEN].n ? "this patch" :
								 "this series",
				      view_headline(part)));
	vec_each(item, &part->items[KIND_OPEN]) {
		if (!quote_hunk(&body, item->finding, &quote))
			quote_source(&body, item->finding, &quote);
		comment(&body, item, &explained);
	}
	ending(&body, part);
	return assemble(part, patch, &body);
}

struct map mail_messages(const struct report_view *view)
{
	const struct result *result = view->result;
	struct map mails = { 0 };

	vec_each(patch, &result->patches) {
		const struct report_view *part = view_narrow(view, patch->number, NULL);

		if (part->items[KIND_OPEN].n)
			map_put(view->arena, &mails,
				arena_printf(view->arena, "%04u.eml", patch->number),
				reply(part, patch));
	}
	if (!mails.entries.n)
		map_put(view->arena, &mails, "0000.eml",
			reply(view, result->patches.n ? &result->patches.at[0] : NULL));
	return mails;
}

void mail_render(struct buf *out, const struct report_view *view)
{
	struct map mails = mail_messages(view);

	vec_each(mail, &mails.entries)
		buf_printf(out, "%s%s", out->length ? "\n" : "", (const char *)mail->value);
}
