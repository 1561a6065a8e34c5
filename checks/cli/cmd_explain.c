// SPDX-License-Identifier: GPL-2.0-only
/* perfvet explain: the rule table in words. */
#include <string.h>

#include "cli/commands.h"
#include "report/explain.h"

static const struct flag flags[] = {
	{ "markdown", NULL, "write Markdown; without RULE, the whole page of rules", 0, false },
	{ "cocci", "FILE_OR_DIR", "also know these Coccinelle rules of your own", 0, true },
	{ 0 },
};

static int unknown_rule(struct arena *arena, const char *id, struct error *err)
{
	const char *family = arena_strndup(arena, id, strcspn(id, "-_"));
	const struct rule *rule;
	struct strv near = { 0 };

	for (size_t i = 0; (rule = rule_at(i)); i++)
		if (*family && strstr(rule->id, family))
			strv_push(arena, &near, rule->id);
	if (near.n)
		error_set(err, "there is no rule '%s'; did you mean %s?", id,
			  strv_join(arena, &near, ", "));
	else
		error_set(err, "there is no rule '%s'; 'perfvet explain' lists them", id);
	return COMMAND_FAILED;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	const char *id = args->operands.n ? args->operands.at[0] : NULL;
	const struct rule *rule = id ? rule_find(id) : NULL;
	bool markdown = args_has(args, "markdown");
	struct buf out = { .arena = arena };

	if (id && !rule)
		return unknown_rule(arena, id, err);
	if (rule)
		(markdown ? explain_markdown : explain_text)(&out, rule);
	else
		(markdown ? explain_all_markdown : explain_all_text)(&out);
	fputs(buf_str(&out), stdout);
	return 0;
}

const struct command cmd_explain = {
	.name = "explain",
	.operands = "[RULE]",
	.max_operands = 1,
	.summary = "say what a rule means and how to fix it, or list the rules",
	.flags = flags,
	.run = run,
};
