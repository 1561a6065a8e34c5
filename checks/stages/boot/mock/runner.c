// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/runner.h"

#include <stdio.h>

#include "base/fs.h"
#include "base/outdir.h"
#include "stages/boot/mock/emit.h"
#include "stages/boot/mock/modules.h"
#include "stages/boot/mock/selection.h"
#include "stages/boot/mock/verdict.h"
#include "tree/kconfig.h"
#include "tree/makefile.h"

struct mock_review {
	struct mock_selection selection;
	struct mock_machine *machine;
	const struct kbuild *machine_kbuild;
};

static bool make_plan(struct stage_run *run, const struct driver_request *request,
		      const struct view *tip, struct driver_plan *plan, struct error *err)
{
	struct mock_review *review = arena_make(run->setup->arena, struct mock_review);

	run->state = review;
	review->selection.request = request;
	return selection_make(run->setup->arena, run->setup->scope, tip, &review->selection, plan,
			      err);
}

static bool builds_on_arm64(const struct view *view, const char *path)
{
	SCRATCH(scratch);

	return kconfig_satisfy(scratch, kconfig_read(scratch, view, "arm64", 64),
			       makefile_condition(scratch, view, path), false, &(struct strv){ 0 });
}

static bool build(struct arena *arena, const struct driver_input *input,
		  struct driver_trials *driver, struct result *result)
{
	const char *path = driver->subject->path;
	bool refused = false;
	struct error why;

	if (modules_of_driver(arena, &input->view, driver->subject, &driver->modules, &why) &&
	    external_build(arena, input->kbuild, &driver->modules, &refused, &why))
		return true;
	if (refused && !builds_on_arm64(&input->view, path))
		mock_emit_gap(result, path, NULL, CAUSE_NO_TARGET, "it is not for arm64");
	else
		mock_emit_gap(result, path, NULL, refused ? CAUSE_BUILD_FAILED : CAUSE_TOOL_FAILED,
			      why.text);
	return false;
}

static void fill_job(const struct mock_review *review, const struct view *view,
		     struct driver_trials *driver)
{
	struct mock_job *job = &driver->job;

	*job = driver->description->job;
	job->scenarios = review->selection.scenarios;
	vec_each(skip, &driver->description->skips.entries)
		job->scenarios &= ~scenario_bit(skip->key);
	job->built_in =
		!driver->subject->has_exit ||
		makefile_linkage(view_reader(view), driver->subject->path) == LINKAGE_BUILT_IN;
	for (size_t i = 0; i < driver->modules.list.n; i++)
		snprintf(job->modules[i], sizeof(job->modules[i]), "%s",
			 driver->modules.list.at[i].name);
}

static bool leave_out(struct result *result, const struct driver_trials *driver, enum cause cause,
		      const char *why)
{
	mock_emit_gap(result, driver->subject->path, NULL, cause, why);
	return false;
}

/* False if the driver is not to run, and @result says why. */
static bool get_ready(struct arena *arena, const struct mock_review *review,
		      const struct driver_input *input, struct driver_trials *driver,
		      struct result *result)
{
	const struct mock_subject *subject = driver->subject;
	const char *why =
		subject->why ? subject->why : map_get(&driver->description->skips, SKIP_ALL);

	if (why)
		return leave_out(result, driver, CAUSE_OUT_OF_SCOPE, why);
	if (subject->back_end && !driver->description->path)
		return leave_out(result, driver, CAUSE_NOT_MODELLED,
				 arena_printf(arena,
					      "it runs only on hardware that it knows; write the "
					      "registers that tell it so in %s" DESCRIPTION_SUFFIX,
					      subject_stem(arena, subject->path)));
	if (!input->kbuild)
		return leave_out(result, driver, input->cause, input->why);
	if (!build(arena, input, driver, result))
		return false;
	fill_job(review, &input->view, driver);
	return driver->job.scenarios ||
	       leave_out(result, driver, CAUSE_OUT_OF_SCOPE, "its description skips each scenario");
}

static const char *repeat_command(struct arena *arena, const struct driver_request *request,
				  const struct driver_trials *driver)
{
	const char *path = driver->subject->path, *operand = map_get(&request->operands, path);

	return arena_printf(arena, "%s %s", request->command,
			    str_shell_quote(arena, operand ? operand : path));
}

static bool run_drivers(struct arena *arena, struct stage_run *run,
			const struct driver_input *input, struct driver_trials *drivers,
			size_t count, struct error *err)
{
	const struct stage_setup *setup = run->setup;
	struct mock_review *review = run->state;

	if (review->machine_kbuild != input->kbuild)
		review->machine = mock_machine_new(setup->arena, setup->cache, setup->sandbox,
						   input->kbuild, input->linked, err);
	review->machine_kbuild = review->machine ? input->kbuild : NULL;
	return review->machine && trials_run(arena, review->machine, drivers, count, err);
}

static void cover_strangers(const struct mock_review *review, const struct view *view,
			    const struct mock_subjects *subjects, struct result *result)
{
	vec_each(path, &review->selection.request->paths) {
		bool known = !view_has(view, *path);

		vec_each(subject, subjects)
			known |= subject_has(subject, *path);
		if (!known)
			mock_emit_gap(
				result, *path, NULL, CAUSE_OUT_OF_SCOPE,
				"it is no part of a platform or PCI driver that registers a PMU");
	}
}

static bool measure(struct stage_run *run, const struct driver_input *input, struct result *result,
		    struct error *err)
{
	SCRATCH(arena);
	const struct mock_review *review = run->state;
	const struct mock_subjects subjects = selection_at(arena, &review->selection, &input->view);
	VEC(struct driver_trials) drivers = { 0 };
	struct error why;
	bool ran;

	cover_strangers(review, &input->view, &subjects, result);
	vec_each(subject, &subjects) {
		struct driver_trials driver = {
			subject, map_get(&review->selection.descriptions, subject->path),
			.log = { .arena = arena }
		};

		if (driver.description && get_ready(arena, review, input, &driver, result))
			vec_push(arena, &drivers, driver);
	}
	ran = !drivers.n || run_drivers(arena, run, input, drivers.at, drivers.n, &why);
	vec_each(driver, &drivers) {
		const char *path = driver->subject->path;
		const char *log = arena_printf(arena, "mock-%s.log", subject_stem(arena, path));

		if (ran)
			mock_emit(result, &input->view, driver,
				  repeat_command(arena, review->selection.request, driver));
		else
			mock_emit_gap(result, path, NULL, CAUSE_TOOL_FAILED, why.text);
		if (input->log_dir &&
		    !outdir_write_log(path_join(arena, input->log_dir, log), buf_str(&driver->log),
				      driver->log.length, err))
			return false;
	}
	return true;
}

const struct driver_runner mock_runner = {
	.target = MOCK_TARGET,
	.plan = make_plan,
	.measure = measure,
	.compare = mock_compare,
	.merge = mock_merge,
};
