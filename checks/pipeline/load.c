// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/load.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "tree/dotconfig.h"

static const char *bundled_series(const char *kernel)
{
	if (str_eq(kernel, SOURCE_DEFAULT))
		return "kernel-patches/" SOURCE_DEFAULT;
	return str_eq(kernel, SOURCE_LATEST) ? "kernel-patches/mainline" : NULL;
}

static bool load_specs(struct review *review, const char *repo, struct error *err)
{
	const char *bundled = bundled_series(review->kernel);

	if (review->options->loaded) {
		review->series = *review->options->loaded;
		return true;
	}
	if (review->options->series.n) {
		vec_each(spec, &review->options->series)
			if (!str_eq(*spec, "none") &&
			    !series_load(review->arena, &review->series, *spec, repo, err))
				return false;
		return true;
	}
	if (repo)
		return series_load(review->arena, &review->series, NULL, repo, err);
	if (!bundled) {
		result_note(review->result, "No series was named, so this is the kernel as it is.");
		return true;
	}
	bundled = data_path(review->arena, bundled, err);
	return bundled && series_load(review->arena, &review->series, bundled, NULL, err);
}

static bool take_patch(struct review *review, const struct patch *patch, struct error *err)
{
	const struct manifest *manifest = patch->manifest;

	result_add_patch(review->result,
			 &(struct result_patch){ patch->number, patch->subject, patch->mail_subject,
						 patch->author, patch->message_id, patch->commit,
						 patch->envelope });
	if (!manifest)
		return true;
	review->manifest_patch = patch->number;
	if (!series_starts_manifest(&review->series, patch))
		return true;
	review->setup.boot_all |= manifest->boot_all;
	strv_append(review->arena, &review->setup.fixes, &manifest->fixes);
	strv_append(review->arena, &review->setup.promised, &manifest->contracts);
	vec_each(config, &manifest->configs)
		if (!dotconfig_check(config->line, err))
			return error_prefix(err, "%s:%zu", manifest->path, config->number);
	return true;
}

static const char *find_repo(struct arena *arena, const char *kernel)
{
	return !kernel || fs_is_dir(kernel) ? source_checkout(arena, kernel ? kernel : ".") : NULL;
}

bool check_read_mailbox(struct arena *arena, const struct check_options *options,
			struct series_list *mailbox, struct error *err)
{
	const char *repo = find_repo(arena, options->kernel);

	vec_each(spec, &options->series)
		if (!mailbox_load(arena, mailbox, *spec, repo, err))
			return false;
	return mailbox->entries.n ||
	       error_set(err, "--each needs a mailbox; name one with --series");
}

bool load_series(struct review *review, struct error *err)
{
	const char *named = review->options->kernel, *scratch;
	const char *repo = find_repo(review->arena, named);

	review->kernel = source_choose(review->arena, named);
	if (!load_specs(review, repo, err))
		return false;
	review->scope.source =
		source_open(review->arena, review->cache, review->kernel, review->series.base, err);
	if (!review->scope.source ||
	    !series_settle_merges(review->arena, &review->series, review->scope.source->root, err))
		return false;
	vec_each(patch, &review->series.patches)
		if (!take_patch(review, patch, err))
			return false;
	vec_each(aside, &review->series.asides)
		result_set_aside(review->result, aside->what, aside->why);
	vec_each(note, &review->series.notes)
		result_note(review->result, "%s", *note);

	scratch = cache_temp_dir(review->arena, review->cache, err);
	if (!scratch || !series_apply(review->arena, &review->series, review->scope.source->root,
				      scratch, &review->steps, review->result, err))
		return false;
	vec_each(note, &review->scope.source->notes)
		result_note(review->result, "%s", *note);
	toolchain_set_kernel(review->scope.source->root);
	review->scope.steps = &review->steps;
	review->scope.tip = (unsigned int)review->steps.steps.n - 1;
	return true;
}

/* Whether @kernel may once have meant @version. "latest" has meant each release after our default. */
static bool once_meant(const char *kernel, const char *version)
{
	SCRATCH(scratch);

	if (str_eq(kernel, SOURCE_LATEST))
		return strverscmp(version, SOURCE_DEFAULT) > 0 &&
		       !str_starts(version, SOURCE_DEFAULT ".");
	return str_starts(version, arena_printf(scratch, "%s.", kernel));
}

/* Only a series that stands directly on Debian's kernel can blame a newer one. */
static bool base_drifted(const struct review *review, const struct patch *failed)
{
	const struct manifest *manifest = failed->manifest;
	const char *version = review->scope.source->debian_version;

	return manifest && manifest->tested_on && version &&
	       !str_eq(version, manifest->tested_on) &&
	       review->series.patches.at[0].manifest == manifest &&
	       once_meant(review->kernel, manifest->tested_on);
}

bool load_applied(struct review *review)
{
	const struct findings *failures = &review->result->findings;
	const struct patch *failed;
	const char *why;

	if (!failures->n)
		return true;
	failed = &review->series.patches.at[failures->at[failures->n - 1].introduced_by - 1];
	why = arena_printf(review->arena, "patch %u does not apply", failed->number);
	if (base_drifted(review, failed)) {
		why = arena_printf(
			review->arena,
			"the base drifted: the series was tested on Debian's %s, this is "
			"%s, and %s to it. Install the tested version of the linux-source "
			"package, or rebase the series and update %s",
			failed->manifest->tested_on, review->scope.source->debian_version, why,
			failed->manifest->path);
		review->result->findings.n = 0;
	} else if (review->scope.tip == review->series.patches.n) {
		return true;
	}
	result_gap(review->result, CAUSE_APPLY_FAILED,
		   (struct coverage){ "build", "the series", .why = why });
	return false;
}
