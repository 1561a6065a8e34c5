// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/drivers.h"

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "finding/identity.h"
#include "pipeline/record.h"
#include "pipeline/track.h"
#include "tree/makefile.h"

struct driver_review {
	struct review *review;
	struct stage_run *run;
	struct driver_request request;
	struct driver_plan plan;
	struct view tip; /* with the files that were named on disk */
	struct objtree *obj;
	const struct tree_state *named; /* if the runner's target is also one of the review */
	struct driver_input kernel,
		older; /* the kernels of the tip, and of a patch that needs its own */
};

/* Its place in the tree, if it is in one; else where a PMU driver of that name is, or would go. */
static const char *path_in_tree(const struct driver_review *drivers, const char *file)
{
	struct arena *arena = drivers->review->arena;
	const char *real = path_real(arena, file, NULL), *name = path_base(file);
	struct strv folders = view_folder(arena, &drivers->tip, "drivers/perf");

	for (const char *dir = real; dir && !str_eq(dir, "/");) {
		dir = path_dir(arena, dir);
		if (fs_is_file(path_join(arena, dir, "kernel/events/core.c")))
			return path_below(real, dir);
	}
	vec_each(folder, &folders)
		if (view_has(&drivers->tip, path_join(arena, *folder, name)))
			return path_join(arena, *folder, name);
	return path_join(arena, "drivers/perf", name);
}

static bool lay_file(struct driver_review *drivers, const char *path, const char *file,
		     struct error *err)
{
	const struct overlay *overlay =
		overlay_with(drivers->review->arena, drivers->tip.overlay, path, file, err);

	if (overlay)
		drivers->tip.overlay = overlay;
	return overlay;
}

/* A file on disk brings the headers beside it. In a kernel tree, the C files there too. */
static bool lay_folder(struct driver_review *drivers, const char *path, const char *file,
		       struct error *err)
{
	struct arena *arena = drivers->review->arena;
	const char *dir = path_dir(arena, file), *real = path_real(arena, file, err);
	struct strv names;

	if (!real || !fs_list(arena, dir, &names, err))
		return false;
	vec_each(name, &names) {
		const char *other = path_join(arena, dir, *name);

		if ((str_ends(*name, ".h") || (str_ends(*name, ".c") && str_ends(real, path))) &&
		    fs_is_file(other) &&
		    !lay_file(drivers, path_join(arena, path_dir(arena, path), *name), other, err))
			return false;
	}
	return lay_file(drivers, path, file, err);
}

/* With a series, a path of the patched tree is that file, even in a checkout that has it too. */
static bool take_operand(struct driver_review *drivers, const char *operand, struct error *err)
{
	struct arena *arena = drivers->review->arena;
	const char *path = path_normal(arena, operand);
	bool in_tree = view_has(&drivers->tip, path);

	if (!str_ends_any(path, ".c", ".h"))
		return error_set(err, "%s is no C file; name the driver's source", operand);
	if (fs_is_file(operand) && !(in_tree && drivers->review->scope.tip)) {
		path = path_in_tree(drivers, operand);
		drivers->plan.compares = false;
		if (!lay_folder(drivers, path, operand, err))
			return false;
	} else if (!in_tree) {
		return error_set(err,
				 "%s is neither a file nor a path in %s; name one such as "
				 "drivers/perf/arm-cmn.c",
				 operand, drivers->review->scope.source->description);
	}
	strv_push(arena, &drivers->request.paths, path);
	map_put(arena, &drivers->request.operands, path, operand);
	return true;
}

static bool plan_for(struct review *review, struct stage_run *run, struct error *err)
{
	const struct check_options *options = review->options;
	struct driver_review *drivers = arena_make(review->arena, struct driver_review);

	*drivers = (struct driver_review){
		review,
		run,
		{ .devices = options->devices,
		  .scenarios = options->scenarios,
		  .command = record_mock_command(review->arena, review) },
		{ .compares = review->scope.tip > 0 },
		.tip = scope_view(&review->scope, review->scope.tip),
	};
	vec_each(spec, &options->series)
		if (fs_exists(*spec))
			strv_push(review->arena, &drivers->request.folders,
				  fs_is_dir(*spec) ? *spec : path_dir(review->arena, *spec));
	vec_each(operand, &options->drivers)
		if (!take_operand(drivers, *operand, err))
			return false;
	if (!run->stage->drivers->plan(run, &drivers->request, &drivers->tip, &drivers->plan, err))
		return false;
	review->drivers = drivers->plan.any ? drivers : NULL;
	return true;
}

bool drivers_plan(struct review *review, struct error *err)
{
	vec_each(run, &review->runs)
		if (run->stage->drivers)
			return plan_for(review, run, err);
	return true;
}

/* Whether the kernel under the drivers is another for a change to @path at @step. */
static bool is_core(const struct driver_review *drivers, unsigned int step, const char *path)
{
	SCRATCH(scratch);
	const struct review *review = drivers->review;
	const struct view view = scope_view(&review->scope, step);
	struct kbuild *base = plan_kbuild(&review->plan, drivers->obj, 0);
	const struct kconfig *config;

	if (!path || strv_has(&drivers->plan.files, path) ||
	    scope_kind(&review->scope, path) == PATH_OTHER ||
	    path_is_other_arch(path, kbuild_target(base)->arch->folder))
		return false;
	if (!str_starts(path, "drivers/") || path_kind(path) != PATH_C)
		return !str_starts(path, "drivers/") || !path_is_build_file(path);
	config = kbuild_kconfig(base);
	return !config || makefile_condition_value(makefile_condition(scratch, &view, path),
						   &config->values) != 'n';
}

/* The last patch up to @step that changes the kernel under the drivers; 0 if none does. */
static unsigned int core_step(const struct driver_review *drivers, unsigned int step)
{
	for (; step; step--)
		vec_each(change, scope_changes(&drivers->review->scope, step))
			if (is_core(drivers, step, change->path) ||
			    is_core(drivers, step - 1, change->old_path))
				return step;
	return 0;
}

static struct kbuild *kernel_at(const struct driver_review *drivers, unsigned int step)
{
	const struct view view = scope_view(&drivers->review->scope, core_step(drivers, step));

	return kbuild_at(drivers->obj, overlay_without(drivers->review->arena, view.overlay,
						       &drivers->plan.files));
}

/* A kernel that the review holds already must not be asked for again. */
static struct driver_input get_kernel(const struct driver_review *drivers, struct kbuild *kbuild)
{
	const struct review *review = drivers->review;
	struct linked *linked = arena_make(review->arena, struct linked);
	struct error why;

	if (drivers->named && drivers->named->linked.image &&
	    kbuild == plan_kbuild(&review->plan, drivers->obj, review->scope.tip))
		return (struct driver_input){ .kbuild = kbuild, .linked = &drivers->named->linked };
	if (link_kernel(review->arena, kbuild, linked, &why))
		return (struct driver_input){ .kbuild = kbuild, .linked = linked };
	return (struct driver_input){
		.cause = kbuild_refusal(kbuild) ? CAUSE_BUILD_FAILED : CAUSE_TOOL_FAILED,
		.why = arena_printf(review->arena, "there is no kernel to run it on: %s", why.text),
	};
}

static bool open_kernel(struct driver_review *drivers, struct error *err)
{
	struct review *review = drivers->review;
	const char *name = drivers->run->stage->drivers->target;
	const struct target *target = target_parse(review->arena, name, err);

	vec_each(state, &review->trees)
		if (str_eq((*state)->tree->target->name, name) && (*state)->linker)
			drivers->named = *state;
	drivers->obj =
		drivers->named ? drivers->named->linker :
		target ? plan_objtree(&review->plan, &review->link_space, target, NULL, err) :
			 NULL;
	if (!drivers->obj)
		return false;
	progress("mock devices need a kernel for %s; the first run on a base builds it", name);
	drivers->kernel = get_kernel(drivers, kernel_at(drivers, review->scope.tip));
	return true;
}

static struct result *measure_on(const struct driver_review *drivers, struct driver_input input,
				 unsigned int step, struct error *err)
{
	const struct review *review = drivers->review;
	struct result *result = result_new(review->arena);
	bool tip = step == review->scope.tip;

	input.view = tip ? drivers->tip : scope_view(&review->scope, step);
	if (tip && review->options->out)
		input.log_dir = path_join(review->arena, review->options->out, "logs");
	if (input.kbuild)
		progress("running drivers on mock devices%s",
			 tip  ? "" :
			 step ? arena_printf(review->arena, ", after patch %u", step) :
				", as the base has them");
	return drivers->run->stage->drivers->measure(drivers->run, &input, result, err) ? result :
											  NULL;
}

/*
 * The tip's kernel serves for an older driver too, unless that does not build with it. What the base's
 * driver shows there may be the new core's doing, so that is tried on the base's kernel as well.
 */
static struct result *measure(struct driver_review *drivers, unsigned int step, struct error *err)
{
	struct result *result = measure_on(drivers, drivers->kernel, step, err);
	struct kbuild *own;

	if (!result || !drivers->kernel.kbuild ||
	    !(result_has_gap(result, CAUSE_BUILD_FAILED) ||
	      (!step && result_verdict(result) != VERDICT_PASS)))
		return result;
	own = kernel_at(drivers, step);
	if (own == drivers->kernel.kbuild)
		return result;
	if (own != drivers->older.kbuild)
		drivers->older = get_kernel(drivers, own);
	return measure_on(drivers, drivers->older, step, err);
}

static bool touches_drivers(const struct driver_review *drivers, unsigned int step)
{
	if (drivers->older.kbuild && step == core_step(drivers, drivers->review->scope.tip))
		return true;
	vec_each(change, scope_changes(&drivers->review->scope, step))
		if ((change->path && strv_has(&drivers->plan.files, change->path)) ||
		    (change->old_path && strv_has(&drivers->plan.files, change->old_path)))
			return true;
	return false;
}

static bool differ(const struct result *base, const struct result *tip)
{
	SCRATCH(scratch);
	struct pairing pairing = findings_pair(scratch, NULL, &base->findings, &tip->findings);

	for (size_t i = 0; i < tip->findings.n; i++)
		if (!pairing.pairs[i].old ||
		    !finding_same(&tip->findings.at[i], pairing.pairs[i].old) ||
		    finding_worse(&tip->findings.at[i], pairing.pairs[i].old))
			return true;
	return base->findings.n != tip->findings.n;
}

/* The patches between base and tip are run only if there is something to blame on one. */
static bool walk(struct driver_review *drivers, struct track *track, struct error *err)
{
	const struct review *review = drivers->review;
	struct result *tip = measure(drivers, review->scope.tip, err);
	struct result *base = tip ? measure(drivers, 0, err) : NULL;
	unsigned int last = review->scope.tip;
	bool differs;

	if (!base)
		return false;
	if (drivers->older.why)
		result_gap(tip, drivers->older.cause,
			   (struct coverage){ drivers->run->stage->name, "the base's drivers",
					      .why = drivers->older.why });
	while (last && !touches_drivers(drivers, last))
		last--;
	drivers->run->stage->drivers->compare(base, tip);
	differs = differ(base, tip);
	track_step(review, track, NULL, 0, base);
	for (unsigned int step = 1; step <= review->scope.tip; step++) {
		struct result *result = step >= last ? tip : NULL;

		if (!result && differs && touches_drivers(drivers, step)) {
			result = measure(drivers, step, err);
			if (!result)
				return false;
			drivers->run->stage->drivers->compare(base, result);
		}
		track_step(review, track, NULL, step, result);
	}
	return true;
}

bool drivers_run(struct review *review, struct error *err)
{
	struct driver_review *drivers = review->drivers;
	struct track track;
	struct result *result;

	if (!drivers)
		return true;
	if (drivers->plan.files.n && !open_kernel(drivers, err))
		return false;
	if (drivers->plan.compares) {
		track = track_new(review, drivers->run);
		result = walk(drivers, &track, err) ?
				 track_findings(review->arena, review, &track) :
				 NULL;
	} else {
		track.coverage = result = measure(drivers, review->scope.tip, err);
	}
	if (!result)
		return false;
	drivers->run->stage->drivers->merge(review->result, result);
	result_absorb_evidence(review->result, track.coverage);
	return true;
}
