// SPDX-License-Identifier: GPL-2.0-only
#include "cli/each.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/fs.h"
#include "base/outdir.h"
#include "base/progress.h"
#include "cli/common_flags.h"
#include "finding/public.h"
#include "report/prose.h"
#include "report/view.h"

#define MAX_NAME 48

struct mailbox_run {
	struct arena *arena;
	const struct args *args;
	struct cache *cache;
	struct check_options options;
	json_t *json; /* the entries so far, for --format json; else NULL */
	struct buf lines;
	enum verdict verdict;
};

/* "02-perf-add-a-driver" */
static const char *folder_name(struct arena *arena, size_t number, const char *title)
{
	struct buf name = { .arena = arena };

	buf_printf(&name, "%02zu", number);
	for (bool gap = true; *title && name.length < MAX_NAME; title++) {
		bool kept = isalnum((unsigned char)*title) || *title == '_';

		if (kept)
			buf_printf(&name, "%s%c", gap ? "-" : "", tolower((unsigned char)*title));
		gap = !kept;
	}
	return buf_str(&name);
}

/* The same flags, with --out one folder further down. */
static struct args args_below(struct arena *arena, const struct args *args, const char *name)
{
	struct args below = { args->command, .operands = args->operands };

	vec_each(flag, &args->flags)
		*vec_add(arena, &below.flags) =
			(struct given_flag){ flag->name,
					     str_eq(flag->name, "out") ?
						     path_join(arena, flag->value, name) :
						     flag->value };
	return below;
}

/* The mailbox may have changed, and a pass of an earlier run must not stay behind. */
static bool clear_earlier(struct arena *arena, const struct args *args, struct error *err)
{
	const char *dir = args_get(args, "out");
	struct strv names = { 0 };

	if (dir && !fs_list(arena, dir, &names, err))
		return false;
	vec_each(name, &names) {
		struct args below = args_below(arena, args, *name);

		if (fnmatch("+([0-9])?(-*)", *name, FNM_EXTMATCH) == 0 &&
		    fs_exists(path_join(arena, args_get(&below, "out"), OUTDIR_LIST)) &&
		    !judge_clear(arena, &below, err))
			return false;
	}
	return true;
}

/* A series that cannot be reviewed has a result too, which says why. */
static struct result *review(struct arena *arena, struct mailbox_run *run,
			     const struct mailbox_entry *entry, const char *out)
{
	struct result *result = NULL;
	struct error failure;

	run->options.loaded = &entry->series;
	run->options.out = out;
	if (!entry->refusal)
		result = check_run(arena, run->cache, &run->options, &failure);
	if (result)
		return result;
	result = result_new(arena);
	result_gap(result, CAUSE_NOT_RUN,
		   (struct coverage){ "build", "the series",
				      .why = entry->refusal ? entry->refusal : failure.text });
	return result;
}

static const char *outcome(struct arena *arena, const struct result *result)
{
	vec_each(finding, &result->findings)
		if (rule_is(finding->rule, RULE_ENDS_REVIEW) && finding->severity == SEVERITY_ERROR)
			return finding->message;
	if (!result->patches.n)
		return result->coverage[UNCHECKED].at[0].why;
	return arena_printf(arena, "%s; %s", counted(arena, result->patches.n, "patch"),
			    view_headline(view_new(arena, result)));
}

static bool run_entry(struct mailbox_run *run, const struct mailbox_entry *entry, const char *name,
		      struct error *err)
{
	SCRATCH(scratch);
	const struct args args = args_below(scratch, run->args, name);
	const struct report_options options = { .verbose = args_has(&args, "verbose") };
	const char *out = args_get(&args, "out");
	struct result *result;
	enum verdict verdict;

	if (!judge_clear(scratch, &args, err) || (out && !fs_mkdirs(out, err)))
		return false;
	result = review(scratch, run, entry, out);
	judge_settle(&args, result);
	progress_clear();
	verdict = result_verdict(result);
	if (verdict != VERDICT_PASS && run->verdict != VERDICT_FAIL)
		run->verdict = verdict;
	prose_line(&run->lines, "", "%-10s  %s (%s)", verdict_name(verdict), out ? out : name,
		   outcome(scratch, result));
	if (out && !report_write_all(out, result, &options, err))
		return false;
	if (!run->json) {
		if (!out)
			printf("==> %s\n", name);
		return out ||
		       (report_render(stdout, "text", result, &options, err) && putchar('\n'));
	}
	result = result_public(scratch, result, err);
	if (result)
		json_array_append_new(run->json, json_pack("{s:s, s:o, s:o}", "name", name, "title",
							   json_text(entry->title), "result",
							   result_to_json(result)));
	return result != NULL;
}

/* What belongs to no series has no report, so it goes where progress does. */
static void tell_rest(struct arena *arena, const struct args *args, const struct series *rest)
{
	struct buf text = { .arena = arena };

	vec_each(note, &rest->notes)
		prose_line(&text, "perfvet: ", "%s", *note);
	for (size_t i = 0; args_has(args, "verbose") && i < rest->asides.n; i++)
		prose_line(&text, "perfvet: set aside ", "%s: %s", rest->asides.at[i].what,
			   rest->asides.at[i].why);
	if (rest->asides.n && !args_has(args, "verbose"))
		prose_line(&text, "perfvet: ", "set aside %s outside these series (-v says why)",
			   counted(arena, rest->asides.n, "item"));
	fputs(buf_str(&text), stderr);
}

int each_run(struct arena *arena, const struct args *args, struct cache *cache,
	     const struct check_options *options, struct error *err)
{
	struct mailbox_run run = { arena, args, cache, *options, .lines.arena = arena };
	struct series_list mailbox = { 0 };
	bool json;

	if (!clear_earlier(arena, args, err))
		return COMMAND_FAILED;
	if (!args_wants_json(args, &json, err))
		return command_error(err,
				     "--each prints text or json; --out writes the other formats");
	if (!check_read_mailbox(arena, options, &mailbox, err))
		return COMMAND_FAILED;
	run.json = json ? json_keep(arena, json_array()) : NULL;
	for (size_t i = 0; i < mailbox.entries.n; i++) {
		const struct mailbox_entry *entry = &mailbox.entries.at[i];

		progress("series %zu/%zu: %s", i + 1, mailbox.entries.n, entry->title);
		if (!run_entry(&run, entry, folder_name(arena, i + 1, entry->title), err))
			return COMMAND_FAILED;
	}
	tell_rest(arena, args, &mailbox.rest);
	if (json) {
		run.lines = (struct buf){ .arena = arena };
		report_put_json(&run.lines, json_incref(run.json));
	}
	fputs(buf_str(&run.lines), stdout);
	return (int)run.verdict;
}
