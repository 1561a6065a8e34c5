// SPDX-License-Identifier: GPL-2.0-only
/* The review as replies to the list, one for each patch that has findings. */
#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "report/formats.h"
#include "report/mail_parts.h"
#include "report/prose.h"

#define QUOTED_LINES 7
/* RFC 5322 allows 998 bytes. */
#define MAX_LINE 900

/* How far the mail has quoted, so that comments on one hunk share one quote. */
struct quote {
	const char *hunk, *file;
	size_t next;
	bool opening; /* it follows the attribution line */
};

void reply_paragraph(struct buf *body, const char *text)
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
	if (!quote->opening)
		buf_putc(body, '\n');
	for (; at < end; at++) {
		if (at > header && at + 1 < first) {
			buf_puts(body, "[...]\n");
			at = first;
		}
		prose_line(body, "> ", "%s", lines.at[at]);
	}
	*quote = (struct quote){ finding->hunk, finding->file, .next = end };
	return true;
}

/* The quote ends at what the patch did, which need not be the line that is wrong. */
static void show_place(struct buf *body, const struct finding *finding, bool quoted)
{
	struct strv lines = str_lines(body->arena, quoted ? finding->hunk : "");
	const char *last = quoted ? lines.at[finding->hunk_line - 1] : "";

	if (quoted &&
	    (!finding->source || (*last && *last != '-' && str_eq(last + 1, finding->source))))
		return;
	if (finding->file)
		prose_line(body, quoted ? "\nWith this change, at " : "\nAt ",
			   "%s:", finding_place(body->arena, finding));
	if (finding->source) {
		buf_putc(body, '\n');
		prose_block(body, "  ", finding->source);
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
		reply_paragraph(body, buf_str(&what));
		evidence(body, finding->detail);
		what = (struct buf){ .arena = arena };
	}
	if (rule && !strv_has(explained, rule->id))
		buf_printf(&what, " %s", rule->harm);
	strv_push(arena, explained, finding->rule);
	if (what.length)
		reply_paragraph(body, buf_str(&what));
	reply_paragraph(body, arena_printf(arena, "%s [%s%s%s]", fix ? fix : "", finding->rule,
					   context ? ", " : "", context ? context : ""));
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

	reply_header(&mail, patch, view->result->patches.n);
	vec_each(line, &lines) {
		size_t length = strnlen(*line, MAX_LINE);

		while (((*line)[length] & 0xc0) == 0x80)
			length--;
		buf_printf(&mail, "%s%.*s%s\n", is_special(*line) ? " " : "", (int)length, *line,
			   (*line)[length] ? "[...]" : "");
	}
	return buf_str(&mail);
}

static void attribution(struct buf *body, const struct result_patch *patch)
{
	const char *who = patch->envelope.sender ? patch->envelope.sender : patch->author;
	const char *date = patch->envelope.date, *address = who ? strstr(who, " <") : NULL;

	prose_line(body, "", "%s%s%s%.*s wrote:", date ? "On " : "", date ? date : "",
		   date ? ", " : "", address ? (int)(address - who) : INT_MAX, who ? who : "You");
}

static bool is_merged(const struct finding *finding)
{
	return rule_is(finding->rule, RULE_ENDS_REVIEW) &&
	       str_ends(finding->message, APPLIED_ALREADY);
}

/* The reviewer may have the wrong tree, so this asks, and names no option of perfvet's. */
static void apply_failure(struct buf *body, const struct finding *finding)
{
	const char *rest = strstr(finding->message, " does not apply");
	unsigned int before = finding->introduced_by ? finding->introduced_by - 1 : 0;

	reply_paragraph(body,
			arena_printf(body->arena, "On the base below%s, this%s. [%s]",
				     before ? arena_printf(body->arena, " and %s before it",
							   counted(body->arena, before, "patch")) :
					      "",
				     rest ? rest : " does not apply", finding->rule));
	reply_paragraph(body, finding->cure ? finding->cure :
					      "Unless it has been merged, which tree is it for? "
					      "'git format-patch --base' would record that.");
}

static void comments(struct buf *body, const struct report_view *part, struct quote quote)
{
	struct strv explained = { 0 };

	vec_each(item, &part->items[KIND_OPEN]) {
		bool quoted = quote_hunk(body, item->finding, &quote);

		if (!quoted)
			quote = (struct quote){ 0 };
		if (rule_is(item->finding->rule, RULE_ENDS_REVIEW)) {
			apply_failure(body, item->finding);
			continue;
		}
		show_place(body, item->finding, quoted);
		comment(body, item, &explained);
	}
}

static const char *summary(const struct report_view *part, const struct result_patch *patch)
{
	bool one = part->items[KIND_OPEN].n || part->result->patches.n == 1;
	size_t fixed = part->items[KIND_FIXED].n;

	return arena_printf(part->arena, "perfvet checked %s: %s.%s",
			    !patch ? "this code" :
			    one	   ? "this patch" :
				     "this series",
			    view_counts(part),
			    fixed ? arena_printf(part->arena, " It fixes %s.",
						 counted(part->arena, fixed, "earlier finding")) :
				    "");
}

static const char *reply(const struct report_view *view, const struct report_view *part,
			 const struct result_patch *patch)
{
	const struct report_item *first = part->items[KIND_OPEN].at;
	bool merged = first && is_merged(first->finding);
	bool opens_with_hunk = first && first->finding->hunk_line && !merged;
	struct buf body = { .arena = part->arena };

	if (patch)
		attribution(&body, patch);
	if (patch && !opens_with_hunk)
		prose_line(&body, "> ", "%s", patch->subject);
	if (merged)
		reply_paragraph(&body, "The base below seems to have this change already, so "
				       "perfvet did not review it. Nothing is needed from you.");
	else
		comments(&body, part, (struct quote){ .opening = opens_with_hunk });
	if (!merged && !result_has_gap(part->result, CAUSE_APPLY_FAILED))
		reply_paragraph(&body, summary(part, patch));
	reply_footer(&body, view, part);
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
				reply(view, part, patch));
	}
	/* Input that could not be read is no news for anybody but the reviewer. */
	if (!mails.entries.n &&
	    (result->patches.n || result->findings.n || result->coverage[CHECKED].n))
		map_put(view->arena, &mails, "0000.eml",
			reply(view, view, result->patches.n ? &result->patches.at[0] : NULL));
	return mails;
}

void mail_render(struct buf *out, const struct report_view *view)
{
	struct map mails = mail_messages(view);

	vec_each(mail, &mails.entries)
		buf_printf(out, "%s%s", out->length ? "\n" : "", (const char *)mail->value);
}
