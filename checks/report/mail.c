// SPDX-License-Identifier: GPL-2.0-only
/* The review as replies to the list, one for each patch that has findings. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "finding/command.h"
#include "report/formats.h"
#include "report/mail_header.h"
#include "report/prose.h"

#define MAIL_WIDTH 72
#define QUOTED_LINES 7
/* RFC 5322 allows 998 bytes. */
#define MAX_LINE 900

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

static void comment(struct buf *body, const struct item *item, struct strv *explained)
{
	const struct finding *finding = item->finding;
	const struct rule *rule = rule_find(finding->rule);
	struct arena *arena = body->arena;
	const char *context = item_context(arena, item), *cure = finding_cure(finding);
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
	paragraph(body, arena_printf(arena, "%s [%s%s%s]", cure ? cure : "", finding->rule,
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

static void ending(struct buf *body, const struct view *part)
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

static const char *assemble(const struct view *view, const struct result_patch *patch,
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

static const char *reply(const struct view *part, const struct result_patch *patch)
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

struct map mail_messages(const struct view *view)
{
	const struct result *result = view->result;
	struct map mails = { 0 };

	vec_each(patch, &result->patches) {
		const struct view *part = view_narrow(view, patch->number, NULL);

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

void mail_render(struct buf *out, const struct view *view, const struct report_options *options)
{
	struct map mails = mail_messages(view);

	(void)options;
	vec_each(mail, &mails.entries)
		buf_printf(out, "%s%s", out->length ? "\n" : "", (const char *)mail->value);
}
