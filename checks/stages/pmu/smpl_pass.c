// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/smpl_pass.h"

#include <string.h>

#include "base/map.h"
#include "base/str.h"
#include "spatch/output.h"
#include "stages/pmu/smpl_rules.h"

#define SKIPPED \
	"spatch could not parse it for %s: run spatch --parse-c on the file, and simplify that line"

struct smpl_pass {
	struct sources *sources;
	struct smpl_groups groups;
	struct view base; /* of the series; all zero without one */
	/* Each struct smpl_source so far, so that --no-cache too runs spatch once for a series. */
	struct map done;
	struct result *found; /* by the last run, and not by the walker */
};

struct smpl_pass *smpl_pass_new(struct sources *sources, struct error *err)
{
	struct smpl_pass *pass = arena_make(sources->arena, struct smpl_pass);

	pass->sources = sources;
	if (!smpl_rules_group(sources->arena, &pass->groups, err))
		return NULL;
	vec_each(group, &pass->groups) {
		vec_each(option, &group->script.options)
			if (strstr(*option, "-includes") ||
			    str_starts(*option, "--include-headers-for"))
				group->script.tree = sources->tree;
		/* Each source has its own header paths. */
		group->script.stateful |= group->script.tree != NULL;
	}
	return pass;
}

void smpl_pass_set_base(struct smpl_pass *pass, struct view base)
{
	pass->base = base;
}

static const char *done_key(struct arena *arena, const struct smpl_group *group, const char *path,
			    const char *text)
{
	return arena_printf(arena, "%p %s %s", (const void *)group,
			    digest_of(text, strlen(text)).hex, path);
}

static size_t occurrences(const char *text, const char *part)
{
	size_t count = 0;

	for (; text && (text = strstr(text, part)); text++)
		count++;
	return count;
}

/* Many drivers have a macro that spatch skips. Only one that the series changes fails the review. */
static void report_skipped(const struct smpl_pass *pass, const struct smpl_source *source,
			   struct coverage entry, struct result *result)
{
	SCRATCH(scratch);
	const char *old = pass->base.source && source->skipped.n ?
				  view_read(scratch, &pass->base, entry.file) :
				  NULL;

	vec_each(piece, &source->skipped) {
		bool changed =
			occurrences(source->text, piece->text) > occurrences(old, piece->text);

		entry.what = arena_printf(result->arena, "%s: line %u", entry.file, piece->line);
		result_gap(result, changed ? CAUSE_CANNOT_PARSE : CAUSE_AS_IN_BASE, entry);
	}
}

static void report(const struct smpl_pass *pass, const struct smpl_group *group, const char *path,
		   const struct smpl_source *source, struct result *result)
{
	struct coverage entry = { "pmu", path, source->failure, .file = path };

	if (source->failure) {
		result_gap(result, CAUSE_TOOL_FAILED, entry);
		return;
	}
	smpl_output_read(&group->files, &group->script, path, source, result);
	entry.why = arena_printf(result->arena, SKIPPED, group->script.path);
	report_skipped(pass, source, entry, result);
	for (size_t i = 0; !group->backed && i < source->unparsed.n; i++) {
		entry.what = arena_printf(result->arena, "%s: %s", path, source->unparsed.at[i]);
		result_gap(result, CAUSE_CANNOT_PARSE, entry);
	}
}

static bool run_group(struct smpl_pass *pass, const struct smpl_group *group,
		      const struct strv *paths, struct result *result, struct error *err)
{
	SCRATCH(scratch);
	struct arena *arena = pass->sources->arena;
	VEC(struct smpl_source) inputs = { 0 };
	struct strv pending = { 0 };

	vec_each(path, paths) {
		const char *text = sources_get(pass->sources, *path)->text;
		struct smpl_source *known;

		if (!text || !smpl_may_match(&group->words, text))
			continue;
		known = map_get(&pass->done, done_key(scratch, group, *path, text));
		if (known) {
			known->text = text;
			report(pass, group, *path, known, result);
			continue;
		}
		strv_push(scratch, &pending, *path);
		vec_push(arena, &inputs,
			 ((struct smpl_source){ .text = text,
						.path = group->joined ? NULL : *path }));
	}
	if (inputs.n &&
	    !smpl_run(arena, pass->sources->cache, &group->script, inputs.at, inputs.n, err))
		return false;
	for (size_t i = 0; i < inputs.n; i++) {
		report(pass, group, pending.at[i], &inputs.at[i], result);
		if (inputs.at[i].facts && !group->script.tree)
			map_put(arena, &pass->done,
				done_key(scratch, group, pending.at[i], inputs.at[i].text),
				&inputs.at[i]);
	}
	return true;
}

/* In a joined script spatch names no file for a syntax error, so each is tried by itself. */
static void report_failure(const struct smpl_group *group, struct error *failure,
			   struct result *result)
{
	for (size_t i = 0;
	     group->joined && strstr(failure->text, "whole content =") && i < group->files.n; i++)
		if (!rule_file_check(result->arena, group->files.at[i], failure))
			break;
	result_gap(result, CAUSE_TOOL_FAILED,
		   (struct coverage){ "pmu", "spatch", .why = failure->text });
}

/* The walker's finding has the callback and the edit, so it stands for both. */
static bool settled_by(const struct pmu_ctx *walker, const struct finding *finding)
{
	vec_each(known, &walker->result->findings)
		if (known->line == finding->line && str_eq(known->file, finding->file) &&
		    str_eq(known->rule, finding->rule))
			return true;
	return pmu_rules_refute(walker, finding);
}

/* A file is checked only if both the walker and spatch got through it. */
static void withdraw_checked(struct result *result, const struct result *smpl)
{
	size_t kept = 0;

	vec_each(entry, &result->coverage[CHECKED]) {
		bool failed = false;

		vec_each(gap, &smpl->coverage[UNCHECKED])
			failed |= !gap->file || str_eq(gap->file, entry->file);
		if (!failed)
			result->coverage[CHECKED].at[kept++] = *entry;
	}
	result->coverage[CHECKED].n = kept;
}

void smpl_pass_run(struct smpl_pass *pass, const struct pmu_ctx *walker, const struct strv *touched,
		   struct result *result)
{
	SCRATCH(scratch);
	struct result *all = result_new(scratch);
	struct strv drivers = { 0 }, everything = { 0 };
	struct error failure;

	for (enum coverage_kind kind = CHECKED; kind <= UNCHECKED; kind++) {
		vec_each(entry, &walker->result->coverage[kind]) {
			if (!entry->file)
				continue;
			strv_push_unique(scratch, &drivers, entry->file);
			strv_push_unique(scratch, &everything, entry->file);
		}
	}
	vec_each(path, touched) {
		if (strv_has(&everything, *path) || !sources_get(pass->sources, *path)->text)
			continue;
		strv_push(scratch, &everything, *path);
		result_checked(all, (struct coverage){ "pmu", *path, .file = *path });
	}
	vec_each(group, &pass->groups)
		if (!run_group(pass, group, group->user ? &everything : &drivers, all, &failure))
			report_failure(group, &failure, all);
	pass->found = result_new(pass->sources->arena);
	vec_each(finding, &all->findings)
		if (!settled_by(walker, finding))
			result_add(pass->found, finding);
	result_absorb(result, pass->found);
	result_absorb_evidence(result, all);
	withdraw_checked(result, all);
}

static bool fix_rule(struct arena *arena, const struct smpl_pass *pass,
		     const struct rule_file *file, const struct findings *wanted,
		     struct rewrites *rewrites, struct error *err)
{
	const struct smpl_rule script = { .text = file->text,
					  .options = rule_file_options(arena, file, "patch") };
	struct strv paths = { 0 };

	vec_each(finding, &pass->found->findings)
		if (str_eq(finding->rule, file->rule.id) && findings_have(wanted, finding))
			strv_push_unique(arena, &paths, finding->file);
	vec_each(path, &paths) {
		struct rewrite *rewrite =
			rewrite_of(arena, rewrites, *path, sources_get(pass->sources, *path)->text);
		const char *after = smpl_transform(arena, &script, rewrite->after, err);
		struct fix_places places = { 0 };

		vec_each(finding, &pass->found->findings)
			if (str_eq(finding->rule, file->rule.id) && str_eq(finding->file, *path))
				*vec_add(arena, &places) =
					(struct fix_place){ finding->line,
							    findings_have(wanted, finding) };
		if (!after || !rewrite_near(arena, rewrite, after, &places, err))
			return error_prefix(err, "cannot apply %s to %s", file->path, *path);
	}
	return true;
}

bool smpl_pass_fix(struct arena *arena, const struct smpl_pass *pass, const struct findings *wanted,
		   struct rewrites *rewrites, struct error *err)
{
	vec_each(group, &pass->groups) {
		vec_each(file, &group->files)
			if ((*file)->transforms &&
			    !fix_rule(arena, pass, *file, wanted, rewrites, err))
				return false;
	}
	return true;
}
