// SPDX-License-Identifier: GPL-2.0-only
#include "report/explain.h"

#include <string.h>

#include "report/prose.h"

#define TERMINAL_WIDTH 78
#define MARKDOWN_WIDTH 100

static void text_example(struct buf *out, const char *title, const char *code)
{
	if (!code)
		return;
	buf_printf(out, "\n%s\n", title);
	prose_block(out, "\t", code);
}

void explain_text(struct buf *out, const struct rule *rule)
{
	buf_printf(out, "%s (%s, stage %s)\n", rule->id, severity_name(rule->severity),
		   rule->stage);
	prose_wrap(out, "", "", TERMINAL_WIDTH, rule->summary);
	prose_wrap(out, "\nHarm:\n\t", "\t", TERMINAL_WIDTH, rule->harm);
	text_example(out, "Bad:", rule->bad);
	text_example(out, "Good:", rule->good);
	prose_wrap(out, "\nFix:\n\t", "\t", TERMINAL_WIDTH, rule->cure);
}

static const char *markdown_escape(struct arena *arena, const char *text)
{
	struct buf out = { .arena = arena };

	for (; *text; text++) {
		if (strchr("*<|\\", *text) || str_starts(text, "__"))
			buf_putc(&out, '\\');
		buf_putc(&out, *text);
	}
	return buf_str(&out);
}

static void markdown_example(struct buf *out, const char *title, const char *code)
{
	if (!code)
		return;
	buf_printf(out, "\n%s\n\n```c\n", title);
	prose_block(out, "", code);
	buf_puts(out, "```\n");
}

void explain_markdown(struct buf *out, const struct rule *rule)
{
	struct arena *arena = out->arena;

	buf_printf(out, "## %s\n\n**%s.**\n\n", rule->id, markdown_escape(arena, rule->summary));
	prose_wrap(out, "", "", MARKDOWN_WIDTH, markdown_escape(arena, rule->harm));
	markdown_example(out, "Bad:", rule->bad);
	markdown_example(out, "Good:", rule->good);
	prose_wrap(out, "\nFix: ", "", MARKDOWN_WIDTH, markdown_escape(arena, rule->cure));
}

void explain_all_text(struct buf *out)
{
	const struct rule *rule;

	for (size_t i = 0; (rule = rule_at(i)); i++)
		buf_printf(out, "%-20s %-7s %-8s %s\n", rule->id, rule->stage,
			   severity_name(rule->severity), rule->summary);
}

void explain_all_markdown(struct buf *out)
{
	const struct rule *rule;

	buf_puts(
		out,
		"# Rules\n\n"
		"`make docs` writes this page from the explanation that each rule holds.\n"
		"`perfvet explain RULE` prints one entry. An error or a warning fails the run, and a\n"
		"note does not. A [waiver](reports.md#waivers) silences a finding.\n\n"
		"| Rule | Stage | Severity | Finds |\n|---|---|---|---|\n");
	for (size_t i = 0; (rule = rule_at(i)); i++)
		buf_printf(out, "| [`%s`](#%s) | %s | %s | %s |\n", rule->id, rule->id, rule->stage,
			   severity_name(rule->severity),
			   markdown_escape(out->arena, rule->summary));
	for (size_t i = 0; (rule = rule_at(i)); i++) {
		buf_putc(out, '\n');
		explain_markdown(out, rule);
	}
}
