// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/run.h"

#include "base/str.h"

struct view run_view(const struct run *run, unsigned int step)
{
	return (struct view){ run->source, &run->steps.steps.at[step].overlay };
}

void run_goto(struct run *run, unsigned int step)
{
	run->steps_space.view = run_view(run, step);
}

struct sighting run_sighting(const struct run *run, unsigned int step, const struct result *result,
			     const struct strv *obscured)
{
	return (struct sighting){
		.number = step,
		.patch = step ? &run->series.patches.at[step - 1] : NULL,
		.step = &run->steps.steps.at[step],
		.before = run_view(run, step ? step - 1 : 0),
		.after = run_view(run, step),
		.result = result,
		.obscured = obscured,
	};
}

void run_blind_step(const struct run *run, struct blame *blame, unsigned int step)
{
	struct sighting sighting = run_sighting(run, step, NULL, NULL);

	blame_step(blame, &sighting);
}

bool run_step_has(const struct run *run, unsigned int step, enum path_kind kind)
{
	vec_each(change, &run->steps.steps.at[step].changes)
		if (path_kind(change->path ? change->path : change->old_path) == kind)
			return true;
	return false;
}

struct kbuild *run_kbuild(struct run *run, struct workspace *workspace, const struct target *target,
			  const struct strv *extra, struct error *err)
{
	const struct arch *first =
		run->trees.n ? run->trees.at[0]->kbuild->target->arch : target->arch;
	bool ours = target->kind == CONFIG_SMALL || target->kind == CONFIG_DEBUG;
	struct strv lines = { 0 };

	vec_each(patch, &run->series.patches) {
		if (!patch->manifest || !ours)
			continue;
		vec_each(config, &patch->manifest->configs)
			if (!config->arch || str_eq(config->arch, target->arch->name))
				strv_push_unique(run->arena, &lines, config->line);
	}
	strv_push_all(run->arena, &lines, extra ? extra->at : NULL);
	return kbuild_new(run->arena, workspace, target,
			  str_eq(first->triplet, target->arch->triplet), &lines, err);
}

void tree_start_blame(const struct run *run, struct tree *tree)
{
	tree->make = blame_new(run->arena);
	tree->sparse = blame_new(run->arena);
	tree->build = blame_new(run->arena);
	tree->layout = blame_new(run->arena);
}

struct tree *run_tree(struct run *run, const struct target *target, const struct strv *extra,
		      struct error *err)
{
	struct tree *tree;

	vec_each(known, &run->trees)
		if (str_eq((*known)->kbuild->target->name, target->name))
			return *known;
	tree = arena_make(run->arena, struct tree);
	tree->kbuild = run_kbuild(run, &run->steps_space, target, extra, err);
	if (!tree->kbuild)
		return NULL;
	strv_push_all(run->arena, &tree->flips, extra ? extra->at : NULL);
	tree_start_blame(run, tree);
	vec_push(run->arena, &run->trees, tree);
	return tree;
}

struct tree *run_stock_tree(struct run *run, const struct arch *arch, enum config_kind kind,
			    struct error *err)
{
	const struct target *target =
		target_parse(run->arena,
			     arena_printf(run->arena, "%s:%s", arch->name,
					  kind == CONFIG_SMALL ? "small" : "allmodconfig"),
			     err);

	return target ? run_tree(run, target, NULL, err) : NULL;
}

struct subject *tree_subject(struct run *run, struct tree *tree, const char *file)
{
	struct subject *subject = map_get(&tree->subjects, file);

	if (subject)
		return subject;
	subject = arena_make(run->arena, struct subject);
	subject->file = arena_strdup(run->arena, file);
	subject->claimed = arena_array(run->arena, run->tip + 1, sizeof(bool));
	map_put(run->arena, &tree->subjects, file, subject);
	return subject;
}

struct result *run_recall(struct arena *arena, const struct run *run, const struct digest *key)
{
	SCRATCH(scratch);
	json_t *saved = cache_get_json(scratch, run->cache, key);
	struct error ignored;

	return saved ? result_from_json(arena, saved, &ignored) : NULL;
}

bool run_cache_works(const struct run *run)
{
	SCRATCH(scratch);

	cache_put(run->cache, &run->program, "y", 1);
	return cache_get(scratch, run->cache, &run->program, NULL) != NULL;
}

void run_remember(const struct run *run, const struct digest *key, const struct result *result)
{
	SCRATCH(scratch);

	cache_put_json(run->cache, key, json_keep(scratch, result_to_json(result)));
}

static bool unchecked_in(const struct result *result, const struct coverage *entry)
{
	if (!result)
		return false;
	vec_each(other, &result->coverage[UNCHECKED])
		if (str_eq(other->what, entry->what) && other->file)
			return true;
	return false;
}

void run_take_coverage(struct run *run, unsigned int step, const struct result *first,
		       const struct result *measured)
{
	vec_each(entry, &measured->coverage[UNCHECKED]) {
		bool inherited = entry->file && unchecked_in(first, entry) &&
				 !strv_has(&run->touched, entry->file);

		if (step == run->tip || !entry->file)
			result_cover(run->result, inherited ? NOT_APPLICABLE : UNCHECKED, entry);
	}
	if (step == run->tip) {
		struct result rest = *measured;

		rest.coverage[UNCHECKED].n = 0;
		result_absorb_evidence(run->result, &rest);
	}
}
