// SPDX-License-Identifier: GPL-2.0-only
/*
 * The end of a reply. Why a tool gave no answer is the reviewer's concern, and the recipient has
 * none of the reviewer's files, so neither is named here.
 */
#include <string.h>

#include "finding/command.h"
#include "report/mail_parts.h"
#include "report/prose.h"

#define LABEL_WIDTH 8

/* The gaps that lie in the patch, and so concern its author. */
static const char *const told[CAUSES] = {
	[CAUSE_BUILD_FAILED] = "it does not build",
	[CAUSE_CANNOT_PARSE] = "perfvet cannot follow this code",
	[CAUSE_NOT_MODELLED] = "perfvet cannot follow this code",
	[CAUSE_NOT_FOUND] = "the kernel lacks what it names",
	[CAUSE_NO_CONFIG] = "no config that was tried has it",
};

static void list_gaps(struct buf *body, const struct result *result)
{
	struct arena *arena = body->arena;
	struct strv lines = { 0 }, stages = { 0 };

	if (result_has_gap(result, CAUSE_APPLY_FAILED)) {
		reply_paragraph(body, "The series was not checked any further.");
		return;
	}
	vec_each(gap, &result->coverage[UNCHECKED])
		if (told[gap->cause])
			strv_push_unique(
				arena, &lines,
				arena_printf(arena, "%s: %s", gap->what, told[gap->cause]));
		else
			strv_push_unique(arena, &stages, gap->stage);
	if (stages.n)
		strv_pushf(arena, &lines, "all or part of the stage%s %s", stages.n > 1 ? "s" : "",
			   strv_join(arena, &stages, ", "));
	for (size_t i = 0; result->strict && i < result->coverage[NOT_APPLICABLE].n; i++)
		strv_push_unique(arena, &lines, result->coverage[NOT_APPLICABLE].at[i].what);
	if (lines.n)
		reply_paragraph(body, "The review is incomplete. This was not checked:");
	vec_each(line, &lines)
		prose_wrap(body, "  - ", "    ", MAIL_WIDTH, *line);
}

static const char *stages_run(const struct report_view *view)
{
	struct strv stages = { 0 };

	vec_each(stage, &view->stages)
		vec_each(entry, &view->result->coverage[CHECKED])
			if (str_eq(entry->stage, *stage))
				strv_push_unique(view->arena, &stages, *stage);
	vec_each(item, &view->items[KIND_OPEN])
		if (!rule_is(item->finding->rule, RULE_ENDS_REVIEW))
			strv_push_unique(view->arena, &stages, finding_stage(item->finding));
	return stages.n ? strv_join(view->arena, &stages, ", ") : "none";
}

static void fact(struct buf *body, const char *label, const char *text)
{
	const char *local = strstr(text, " (local source ");

	prose_wrap(body,
		   arena_printf(body->arena, "%-*s", LABEL_WIDTH,
				arena_printf(body->arena, "%s:", label)),
		   arena_printf(body->arena, "%*s", LABEL_WIDTH, ""), MAIL_WIDTH,
		   local ? arena_strndup(body->arena, text, (size_t)(local - text)) : text);
}

/* The author has the series in git. It goes on Debian's kernel, or stays on its own base. */
static struct strv name_series(const struct report_view *view, const char *verb)
{
	const json_t *base = json_object_get(view->run, "base");
	const char *release = str_after(field(base, "description"), "linux-source-");
	const struct result_patch *first = &view->result->patches.at[0];
	struct arena *arena = view->arena;
	size_t count = view->result->patches.n;

	if (release)
		return str_split(
			arena,
			arena_printf(arena,
				     "git format-patch -%zu --stdout | perfvet %s "
				     "--kernel %s --series -",
				     count, verb,
				     str_shell_quote(
					     arena, arena_strndup(arena, release,
								  strspn(release, "0123456789.")))),
			" ");
	/* A range may hold merges, so it is not counted. */
	if (first->commit && !first->mail_subject && *field(base, "commit"))
		release = str_shell_quote(arena,
					  arena_printf(arena, "%.12s..", field(base, "commit")));
	else
		release = arena_printf(arena, "HEAD~%zu..", count);
	return str_split(arena, arena_printf(arena, "perfvet %s --series %s", verb, release), " ");
}

/* The run's command, without the reviewer's files. @lost gets what that leaves out. */
static struct strv recipients_command(const struct report_view *view, bool renamed,
				      struct strv *lost)
{
	struct arena *arena = view->arena;
	struct strv old = command_words(arena, str_printable(arena, field(view->run, "command")));
	const char *verb = old.n > 1 && str_eq(old.at[1], "mock") ? "mock" : "check";
	struct strv words = renamed ? name_series(view, verb) : (struct strv){ 0 };

	for (size_t i = renamed ? 2 : 0; i < old.n; i++) {
		const char *word = old.at[i], *value = old.at[i + 1] ? old.at[i + 1] : "";
		const char *config = strchr(value, ':');

		if (str_is_any(word, "--each", "--sandbox"))
			continue;
		if (str_eq(word, "--target") && config && strpbrk(config, "-./")) {
			strv_add(arena, &words, word,
				 arena_strndup(arena, value + (*value == '\''),
					       strcspn(value + (*value == '\''), ":")));
			strv_push_unique(arena, lost, "config");
		} else if (str_is_any(word, "--contracts", "--cocci")) {
			strv_push_unique(arena, lost,
					 str_eq(word, "--cocci") ? "Coccinelle rules" :
								   "contracts");
		} else if (str_eq(word, "--device")) {
			strv_push_unique(arena, lost, "device descriptions");
		} else if (!str_eq(word, "--waivers") &&
			   !(renamed && str_is_any(word, "--kernel", "--series"))) {
			strv_push(arena, &words, word);
			continue;
		}
		i++;
	}
	return words;
}

static void reproduction(struct buf *body, const struct report_view *view)
{
	/* Without --series, and outside a checkout, it is the bundled series. */
	bool renamed =
		view->result->patches.n && (strstr(field(view->run, "command"), " --series ") ||
					    *field(json_object_get(view->run, "base"), "commit"));
	struct strv lost = { 0 }, words = recipients_command(view, renamed, &lost);
	size_t column = 1;

	buf_printf(body, "\nTo reproduce%s:\n\n ",
		   renamed ? ", with the series checked out in git" : "");
	vec_each(word, &words) {
		size_t width = 1 + prose_width(*word);
		bool flag = str_starts(*word, "--") && word[1] && !str_starts(word[1], "--");

		if (word != words.at &&
		    column + width + (flag ? 1 + prose_width(word[1]) : 0) + strlen(" \\") >
			    MAIL_WIDTH) {
			buf_puts(body, " \\\n   ");
			column = 3;
		}
		buf_printf(body, " %s", *word);
		column += width;
	}
	buf_putc(body, '\n');
	if (lost.n)
		reply_paragraph(body,
				arena_printf(body->arena,
					     "This review also used my own %s, which I can send.",
					     strv_join(body->arena, &lost, " and ")));
}

void reply_footer(struct buf *body, const struct report_view *view, const struct report_view *part)
{
	struct map facts = view_provenance(view);
	const char *commit = map_get(&facts, "commit");
	bool built = false;

	vec_each(entry, &view->result->coverage[CHECKED])
		built |= entry->target != NULL;
	list_gaps(body, part->result);
	buf_putc(body, '\n');
	fact(body, "stages", stages_run(view));
	if (commit || map_has(&facts, "base"))
		fact(body, "base",
		     commit ? arena_printf(view->arena, "commit %s", commit) :
			      map_get(&facts, "base"));
	if (built && map_has(&facts, "config"))
		fact(body, "config", map_get(&facts, "config"));
	fact(body, "tools", map_get(&facts, "tools"));
	if (json_get_str(view->run, "command"))
		reproduction(body, view);
}
