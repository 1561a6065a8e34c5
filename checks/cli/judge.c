// SPDX-License-Identifier: GPL-2.0-only
#include "cli/judge.h"

#include "base/fs.h"
#include "base/jobs.h"
#include "base/progress.h"
#include "report/report.h"

const struct flag judge_flags[] = {
	{ "format", "FORMAT", "text (default), json, mail, html, sarif or junit", 0, false },
	{ "out", "DIR", "also write every format, and the logs, there", 0, false },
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

bool judge_begin(const struct args *args, struct error *err)
{
	unsigned int jobs = 0;

	progress_set_quiet(args_has(args, "quiet"));
	if (!args_number(args, "jobs", 1, 4096, &jobs, err))
		return false;
	if (jobs)
		jobs_set(jobs);
	return report_check_format(format_of(args), err) &&
	       (!args_has(args, "out") || fs_mkdirs(args_get(args, "out"), err));
}

struct cache *judge_cache(struct arena *arena, const struct args *args, struct error *err)
{
	return cache_open(arena, !args_has(args, "no-cache"), err);
}

int judge_finish(const struct args *args, struct result *result, struct error *err)
{
	const struct report_options options = { .verbose = args_has(args, "verbose") };

	progress_clear();
	result->strict |= args_has(args, "strict");
	result_sort(result);
	if (!report_render(stdout, format_of(args), result, &options, err))
		return COMMAND_FAILED;
	if (args_has(args, "out") &&
	    !report_write_all(args_get(args, "out"), result, &options, err))
		return COMMAND_FAILED;
	return (int)result_verdict(result);
}
