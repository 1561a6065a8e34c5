// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/load.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"

#define BUNDLED_SERIES "kernel-patches/" SOURCE_DEFAULT

static bool load_specs(struct run *run, const char *repo, struct error *err)
{
	const char *bundled;

	if (run->options->series.n) {
		run->series_specs = run->options->series;
		vec_each(spec, &run->series_specs)
			if (!str_eq(*spec, "none") &&
			    !series_load(run->arena, &run->series, *spec, repo, err))
				return false;
		return true;
	}
	if (repo)
		return series_load(run->arena, &run->series, NULL, repo, err);
	if (!str_eq(run->kernel, SOURCE_DEFAULT)) {
		result_note(run->result, "No series was named, so this is the kernel as it is.");
		return true;
	}
	bundled = data_path(run->arena, BUNDLED_SERIES, err);
	return bundled && series_load(run->arena, &run->series, bundled, NULL, err);
}

static void take_patch(struct run *run, const struct patch *patch)
{
	result_add_patch(run->result,
			 &(struct result_patch){ patch->number, patch->subject, patch->mail_subject,
						 patch->author, patch->message_id, patch->commit });
	if (!patch->manifest)
		return;
	run->promiser = patch->number;
	run->boot_all |= patch->manifest->boot_all;
	vec_each(contract, &patch->manifest->contracts)
		strv_push_unique(run->arena, &run->promised, *contract);
}

const char *load_setup_command(const struct run *run)
{
	const char *named = run->options->kernel;

	return named ? arena_printf(run->arena, "perfvet setup --kernel %s",
				    str_shell_quote(run->arena, named)) :
		       "perfvet setup";
}

bool load_series(struct run *run, struct error *err)
{
	const char *named = run->options->kernel, *scratch;
	const char *repo = !named || fs_is_dir(named) ?
				   source_checkout(run->arena, named ? named : ".") :
				   NULL;

	run->kernel = source_choose(run->arena, named);
	if (!load_specs(run, repo, err))
		return false;
	run->source = source_open(run->arena, run->cache, run->kernel, run->series.base, err);
	if (!run->source || !series_settle_merges(run->arena, &run->series, run->source->root, err))
		return false;
	vec_each(patch, &run->series.patches)
		take_patch(run, patch);
	vec_each(note, &run->series.notes)
		result_note(run->result, "%s", *note);

	scratch = cache_temp_dir(run->arena, run->cache, err);
	if (!scratch || !series_apply(run->arena, &run->series, run->source->root, scratch,
				      &run->steps, run->result, err))
		return false;
	vec_each(note, &run->source->notes)
		result_note(run->result, "%s", *note);
	toolchain_set_kernel(run->source->root);
	run->tip = (unsigned int)run->steps.steps.n - 1;
	return true;
}

/* Only a series that stands directly on Debian's kernel can blame a new point release. */
static bool base_drifted(const struct run *run, const struct patch *failed)
{
	const struct manifest *manifest = failed->manifest;
	const char *version = run->source->debian_version;

	return manifest && manifest->tested_on && version &&
	       !str_eq(version, manifest->tested_on) &&
	       run->series.patches.at[0].manifest == manifest &&
	       str_starts(manifest->tested_on, arena_printf(run->arena, "%s.", run->kernel));
}

bool load_applied(struct run *run)
{
	const struct patch *failed;
	const char *why;

	if (run->tip == run->series.patches.n)
		return true;
	failed = &run->series.patches.at[run->tip];
	why = arena_printf(run->arena, "patch %u does not apply", failed->number);
	if (base_drifted(run, failed)) {
		why = arena_printf(
			run->arena,
			"the base drifted: the series was tested on Debian's %s, this is "
			"%s, and %s to it. Install the tested version of the linux-source "
			"package, or rebase the series and update %s",
			failed->manifest->tested_on, run->source->debian_version, why,
			failed->manifest->path);
		run->result->findings.n = 0;
	}
	result_gap(run->result, CAUSE_APPLY_FAILED,
		   (struct coverage){ "build", "the series", .why = why });
	return false;
}

/* Wider than the perf folders: PMUs live all over drivers/, and their helpers elsewhere. */
static bool concerns_perf(const struct view *view, const char *path)
{
	SCRATCH(scratch);
	const char *text = path_is_code(path) ? view_read(scratch, view, path) : NULL;

	return path_is_perf(path) || (text && (strstr(text, "perf_") ||
					       strstr(text, "struct pmu") || strstr(text, "_pmu")));
}

static void note_path(struct run *run, unsigned int step, const char *path)
{
	struct view view = run_view(run, step);
	enum path_kind kind = path_kind(path);

	strv_push(run->arena, &run->touched, path);
	run->changes_code |= kind != PATH_OTHER;
	run->changes_perf = run->changes_perf || concerns_perf(&view, path);
	run->changes_headers |= (kind == PATH_HEADER && path_is_public_header(path)) ||
				kind == PATH_KCONFIG || kind == PATH_GENERATOR;
	if (kind == PATH_OTHER || kind == PATH_GENERATOR)
		result_cover(run->result, NOT_APPLICABLE,
			     &(struct coverage){ .stage = "build",
						 .what = path,
						 .why = "not kernel code",
						 .file = path });
}

void load_scope(struct run *run)
{
	for (unsigned int step = 1; step <= run->tip; step++) {
		vec_each(change, &run->steps.steps.at[step].changes) {
			if (change->old_path)
				note_path(run, step - 1, change->old_path);
			if (change->path)
				note_path(run, step, change->path);
		}
	}
	strv_sort(&run->touched);
	/* With no patch, or with promises to keep, the whole of perf is the subject. */
	run->changes_perf |= !run->tip || run->promiser;
	run->changes_code |= run->changes_perf;
	if (run->changes_perf)
		return;
	result_note(run->result, "The series does not touch perf, so the PMU rules were not run%s.",
		    run->changes_headers || run->options->contracts.n ?
			    "" :
			    ", nor the layout contracts");
	run->stages[STAGE_PMU] = false;
	run->stages[STAGE_LAYOUT] &= run->changes_headers || run->options->contracts.n;
}
