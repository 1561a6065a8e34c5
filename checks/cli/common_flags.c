// SPDX-License-Identifier: GPL-2.0-only
#include "cli/common_flags.h"

#include <string.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/outdir.h"
#include "base/progress.h"
#include "cli/commands.h"
#include "cli/paths.h"
#include "finding/merge.h"
#include "finding/waiver.h"
#include "stages/pmu/smpl_rules.h"

const struct flag judge_flags[] = {
	{ "format", "FORMAT", "text (default), json, mail, html, sarif, junit, patchwork or brief",
	  0, false },
	{ "out", "DIR", "also write every format, and the logs, there", 0, false },
	{ "waivers", "FILE", "silence the findings that it lists", 0, true },
	{ "shard", "K/N", "mark the result as one of N that 'report' must merge", 0, false },
	{ "strict", NULL, "count what is not applicable as unchecked", 0, false },
	{ "no-cache", NULL, "use no result of an earlier run", 0, false },
	{ "jobs", "N", "run N jobs at once (default: make's, else one a CPU)", 'j', false },
	{ "verbose", NULL, "list existing findings and all that was checked", 'v', false },
	{ "quiet", NULL, "show no progress", 'q', false },
	{ 0 },
};

static const char *format_of(const struct args *args)
{
	return args_has(args, "format") ? args_get(args, "format") : "text";
}

/* Read once, before the work: a bad waiver should cost no build, and a pipe reads only once. */
static struct {
	struct waivers waivers;
	uint64_t shard, shards;
} terms;

bool flags_load_rules(struct arena *arena, const struct args *args, struct error *err)
{
	struct strv paths = args_all(arena, args, "cocci");

	return smpl_rules_add(&paths, err);
}

static bool read_terms(struct arena *arena, const struct args *args, struct error *err)
{
	struct strv paths = args_all(arena, args, "waivers"), numbers;
	const char *shard = args_get(args, "shard");

	if (!flags_load_rules(arena, args, err))
		return false;
	vec_each(path, &paths)
		if (!waivers_load(arena, *path, &terms.waivers, err))
			return false;
	if (args->command != &cmd_report && !waivers_check(&terms.waivers, err))
		return false;
	if (!shard)
		return true;
	numbers = str_split(arena, shard, "/");
	if (numbers.n != 2 || !str_to_u64(numbers.at[0], &terms.shard) ||
	    !str_to_u64(numbers.at[1], &terms.shards) || !terms.shard ||
	    terms.shard > terms.shards || terms.shards > MAX_SHARDS)
		return error_set(err, "--shard takes K/N with 1 <= K <= N <= %d, not '%s'",
				 MAX_SHARDS, shard);
	return true;
}

bool judge_clear(struct arena *arena, const struct args *args, struct error *err)
{
	const struct out_folder folder = paths_out_folder(arena, args);

	return !folder.dir || out_folder_clear(arena, &folder, err);
}

bool judge_begin(struct arena *arena, const struct args *args, struct error *err)
{
	unsigned int jobs = 0;

	progress_set_quiet(args_has(args, "quiet"));
	paths_mark_local(args);
	if (!judge_clear(arena, args, err) || !args_number(args, "jobs", 1, 4096, &jobs, err))
		return false;
	if (args_has(args, "fix") && (args_has(args, "format") || args_has(args, "each")))
		return error_set(err, "--fix prints a patch, not a report: drop --%s",
				 args_has(args, "each") ? "each" : "format");
	if (jobs)
		jobs_set(jobs);
	return report_check_format(format_of(args), err) && read_terms(arena, args, err) &&
	       (!args_has(args, "out") || fs_mkdirs(args_get(args, "out"), err));
}

struct cache *judge_cache(struct arena *arena, const struct args *args, struct error *err)
{
	struct cache *cache = cache_open(arena, !args_has(args, "no-cache"), err);

	return cache && fs_set_temp_parent(arena, cache_temp_dir(arena, cache, err)) ? cache : NULL;
}

/* A flag that changes the verdict belongs in the command that reproduces it. */
static void record_flag(struct result *result, const char *words)
{
	json_t *run = json_object_get(result->sections, "run");
	const char *command = json_get_str(run, "command");

	if (command && !strstr(arena_printf(result->arena, "%s ", command),
			       arena_printf(result->arena, " %s ", words)))
		json_object_set_new(
			run, "command",
			json_text(arena_printf(result->arena, "%s %s", command, words)));
}

void judge_settle(const struct args *args, struct result *result)
{
	struct arena *arena = result->arena;

	result->strict |= args_has(args, "strict");
	if (args_has(args, "strict"))
		record_flag(result, "--strict");
	vec_each(flag, &args->flags)
		if (str_eq(flag->name, "waivers") || str_eq(flag->name, "cocci"))
			record_flag(result, arena_printf(arena, "--%s %s", flag->name,
							 str_shell_quote(arena, flag->value)));
	rules_restore(result->sections);
	rules_save(result->sections);
	waivers_apply(&terms.waivers, result);
	if (terms.shards)
		merge_mark_shard(result, (unsigned int)terms.shard, (unsigned int)terms.shards);
	result_sort(result);
}

static bool save(const struct args *args, const struct result *result,
		 struct report_options options, struct error *err)
{
	SCRATCH(scratch);
	const struct out_folder folder = paths_out_folder(scratch, args);
	bool rereads = out_folder_rereads(&folder);

	/* The new result.json holds all that the input did, unless it is narrowed to one patch. */
	options.keep_result = rereads && options.patch;
	if (rereads && !options.keep_result &&
	    !outdir_adopt(path_join(scratch, folder.dir, REPORT_RESULT_FILE), err))
		return false;
	return report_write_all(folder.dir, result, &options, err);
}

int judge_report(const struct args *args, const struct result *result,
		 struct report_options options, struct error *err)
{
	bool saved;

	if (!waivers_check(&terms.waivers, err))
		return COMMAND_FAILED;
	options.verbose = args_has(args, "verbose");
	progress_clear();
	/* The files come first, as a pager that quits would end us. */
	saved = !args_has(args, "out") || save(args, result, options, err);
	if (!report_render(stdout, format_of(args), result, &options, err) || !saved)
		return COMMAND_FAILED;
	if (str_eq(format_of(args), "mail"))
		report_tell_troubles(result);
	return (int)result_verdict(result);
}

bool judge_save(const struct args *args, const struct result *result, struct error *err)
{
	return !args_has(args, "out") || save(args, result, (struct report_options){ 0 }, err);
}

int judge_print_fix(const struct args *args, const struct result *result, const char *patch,
		    struct error *err)
{
	progress_clear();
	if (!judge_save(args, result, err))
		return COMMAND_FAILED;
	fputs(patch, stdout);
	report_tell_troubles(result);
	if (!*patch && result_verdict(result) == VERDICT_FAIL)
		progress("no finding has a mechanical fix: run without --fix to see them");
	return (int)result_verdict(result);
}

const struct waivers *judge_waivers(void)
{
	return &terms.waivers;
}

int judge_finish(const struct args *args, struct result *result, struct error *err)
{
	judge_settle(args, result);
	return judge_report(args, result, (struct report_options){ 0 }, err);
}
