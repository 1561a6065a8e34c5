// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/kernels.h"

#include <string.h>
#include <sys/resource.h>

#include "base/fs.h"
#include "base/outdir.h"
#include "base/proc.h"
#include "base/str.h"
#include "finding/identity.h"
#include "kbuild/tool_findings.h"
#include "pipeline/trees.h"

static bool has_stage(const struct review *review, enum stage_scope scope)
{
	vec_each(run, &review->runs)
		if (stage_runs(run, scope))
			return true;
	return false;
}

/* Only our configs are known to have what the guest needs, so another boots only if asked. */
static bool can_boot(const struct review *review, const struct target *target)
{
	return target->arch->image && (target_is_ours(target) || review->options->boot);
}

static bool wants_link(const struct review *review, const struct tree_state *state)
{
	const struct target *target = state->tree->target;
	bool skipped = false;

	for (size_t i = 0; stage_at(i); i++)
		skipped |= stage_at(i)->scope == PER_KERNEL &&
			   strv_has(&review->options->skip, stage_at(i)->name);
	return review->options->link || (state->boots && can_boot(review, target)) ||
	       (review->plan.compiles && !skipped && review->setup.promised.n &&
		target->arch->image && target_is_ours(target));
}

static void cover(struct review *review, const struct tree_state *state, enum cause cause,
		  const char *stage, const char *what, const char *why)
{
	result_gap(review->result, cause,
		   (struct coverage){ stage, what, why, .target = state->tree->target->name });
}

/* DIR/<arch>, or DIR/<arch>-<n> for a further target of one architecture. */
static const char *out_dir(const struct review *review, const struct tree_state *state)
{
	const struct arch *arch = state->tree->target->arch;
	unsigned int number = 1;

	if (!review->options->out)
		return NULL;
	for (size_t i = 0; review->trees.at[i] != state; i++)
		number += review->trees.at[i]->tree->target->arch == arch;
	return path_join(review->arena, review->options->out,
			 number == 1 ? arch->name :
				       arena_printf(review->arena, "%s-%u", arch->name, number));
}

static bool copy_out(struct arena *arena, const char *dir, const struct linked *linked,
		     struct error *err)
{
	const char *const files[][2] = { { linked->vmlinux, "vmlinux" },
					 { linked->image, "image" },
					 { linked->config, "config" } };
	const char *log;
	size_t size;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		if (!outdir_copy(files[i][0], path_join(arena, dir, files[i][1]), err))
			return false;
	log = fs_read(arena, linked->log, &size, err);
	return log && outdir_write_log(path_join(arena, dir, "build.log"), log, size, err);
}

static void verify_object(struct review *review, const struct tree_state *state, const char *object)
{
	if (strv_has(&state->linked.objects, object))
		cover(review, state, CAUSE_NONE, "build", object, NULL);
	else
		cover(review, state, CAUSE_NO_CONFIG, "build", object,
		      "it is not in the linked kernel; the config or a Makefile leaves it out");
}

static struct kbuild *linker_at(const struct review *review, const struct tree_state *state,
				unsigned int step)
{
	return plan_kbuild(&review->plan, state->linker, step);
}

static bool link_step(struct arena *arena, struct review *review, struct tree_state *state,
		      unsigned int step, struct linked *linked, struct error *err)
{
	state->used = true;
	if (!state->linker)
		state->linker = plan_objtree(&review->plan, &review->link_space,
					     state->tree->target, NULL, err);
	return state->linker && link_kernel(arena, linker_at(review, state, step), linked, err);
}

/* The first step that does not link, found by bisection; 0 if the base does not. */
static unsigned int first_broken(struct review *review, struct tree_state *state)
{
	unsigned int low = 0, high = review->scope.tip;
	struct linked linked;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;
		SCRATCH(scratch);

		if (link_step(scratch, review, state, middle, &linked, &(struct error){ "" }))
			low = middle + 1;
		else
			high = middle;
	}
	return high;
}

static void blame_link(struct review *review, struct tree_state *state, const char *why)
{
	SCRATCH(scratch);
	struct tool_findings found = { .result = result_new(scratch) };
	const char *log = NULL, *dir = out_dir(review, state);
	unsigned int step;

	if (state->linker) {
		found.kbuild = linker_at(review, state, review->scope.tip);
		log = kbuild_refusal(found.kbuild);
	}
	cover(review, state, log ? CAUSE_BUILD_FAILED : CAUSE_TOOL_FAILED, "build", "vmlinux", why);
	if (log && dir)
		outdir_write_log(path_join(scratch, dir, "build.log"), log, strlen(log),
				 &(struct error){ "" });
	step = log ? first_broken(review, state) : 0;
	if (step)
		tool_make_failed(&found, log);
	vec_each(finding, &found.result->findings) {
		finding->status = STATUS_NEW;
		finding->introduced_by = step;
		result_add(review->result, finding);
	}
}

static bool fails_to_compile(const struct review *review, const struct tree_state *state)
{
	SCRATCH(scratch);
	const struct result *blamed = tree_findings(scratch, review, state);

	vec_each(finding, &blamed->findings)
		if (finding->status == STATUS_NEW && rule_is(finding->rule, RULE_STOPS_BUILD))
			return true;
	return state->lost ||
	       kbuild_refusal(plan_kbuild(&review->plan, state->tree->obj, review->scope.tip));
}

/* Whatever goes wrong here goes wrong again in kernels_link(), which reports it. */
static void link_ahead(void *context)
{
	struct review *review = context;
	struct linked linked;
	SCRATCH(scratch);

	/* The other process has the longer chain of jobs. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
	review->link_space.arena = scratch;
	link_step(scratch, review, review->trees.at[0], review->scope.tip, &linked,
		  &(struct error){ "" });
}

void kernels_start(struct review *review, bool planned)
{
	struct tree_state *first = review->trees.at[0];

	for (size_t i = 0; i < review->plan.named && has_stage(review, PER_KERNEL); i++)
		review->trees.at[i]->boots =
			review->setup.boot_required ||
			(planned && plan_runs_change(&review->plan, review->trees.at[i]->tree));
	/* Both processes need the config, so it is made first. */
	if (!first->linking && wants_link(review, first) && has_stage(review, PER_FILE) &&
	    cache_works(review->cache) &&
	    kbuild_configure(plan_kbuild(&review->plan, first->tree->obj, review->scope.tip),
			     &(struct error){ "" }))
		first->linking = proc_fork(review->arena, link_ahead, review);
}

bool kernels_link(struct review *review, struct tree_state *state, struct error *err)
{
	const struct target *target = state->tree->target;
	const char *dir = out_dir(review, state);

	if (!wants_link(review, state))
		return true;
	/* Even if it must fail: an object tree whose make was killed is not used again. */
	proc_join(state->linking);
	if (fails_to_compile(review, state)) {
		cover(review, state, CAUSE_BUILD_FAILED, "build", "vmlinux",
		      "the tree does not compile");
		return true;
	}
	if (!link_step(review->arena, review, state, review->scope.tip, &state->linked, err)) {
		blame_link(review, state, err->text);
		return true;
	}
	verify_object(review, state, "kernel/events/core.o");
	if (target_is_ours(target) && str_eq(target->arch->name, "x86_64"))
		verify_object(review, state, "arch/x86/events/intel/uncore.o");
	cover(review, state, CAUSE_NONE, "build", "vmlinux", NULL);
	return !dir || copy_out(review->arena, dir, &state->linked, err);
}

/* Such a step has the tip's kernel, which we hold locked: linking it again would wait for ever. */
static bool is_like_tip(const struct series_scope *scope, unsigned int step)
{
	return digest_eq(&scope_view(scope, step).overlay->digest,
			 &scope_view(scope, scope->tip).overlay->digest);
}

/* Not from the cache: the stage leaves logs, and a kernel that failed once may not fail again. */
static struct result *measure(struct review *review, struct stage_run *run,
			      struct tree_state *state, unsigned int step, const char *scenario,
			      struct error *err)
{
	SCRATCH(scratch);
	struct result *result = result_new(review->arena);
	struct stage_input input = { .kbuild = linker_at(review, state, step),
				     .linked = &state->linked,
				     .scenario = scenario };
	struct linked earlier;

	if (!is_like_tip(&review->scope, step)) {
		if (!link_step(scratch, review, state, step, &earlier, err))
			return NULL;
		input.linked = &earlier;
	} else if (!scenario) {
		input.log_dir = out_dir(review, state);
	}
	return run->stage->measure(run, &input, result, err) ? result : NULL;
}

static void blame_kernel(struct review *review, struct stage_run *run, struct tree_state *state,
			 const struct result *tip, const struct result *base)
{
	struct pairing pairing =
		findings_pair(review->arena, NULL, &base->findings, &tip->findings);

	for (size_t i = 0; i < tip->findings.n; i++) {
		struct finding *added = result_add(review->result, &tip->findings.at[i]);

		added->status =
			pairing.pairs[i].old && !added->promised ? STATUS_EXISTING : STATUS_NEW;
		added->introduced_by = added->status == STATUS_NEW && review->scope.tip == 1;
		if (added->status == STATUS_EXISTING)
			cover(review, state, CAUSE_AS_IN_BASE, run->stage->name,
			      added->symbol ? added->symbol : added->rule,
			      "it fails on the base too");
	}
}

static bool ran(const struct result *result, const char *scenario)
{
	vec_each(item, &result->coverage[CHECKED])
		if (str_eq(item->stage, "boot") && str_eq(item->what, scenario))
			return true;
	return false;
}

static bool breaks_promise(const struct result *result)
{
	vec_each(finding, &result->findings)
		if (finding->promised)
			return true;
	return false;
}

/*
 * Finds the patch from which on @scenario passes by itself, by bisection. There may be none,
 * though it passed among the others at the tip: one of those can spend a WARN_ONCE().
 */
static void credit_fix(struct review *review, struct stage_run *run, struct tree_state *state,
		       const char *scenario)
{
	const struct result *failed = NULL;
	unsigned int low = 0, never = review->scope.tip + 1, high = never;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;
		struct error why = { "it did not run" };
		const struct result *result = measure(review, run, state, middle, scenario, &why);

		if (!result || !ran(result, scenario)) {
			cover(review, state, CAUSE_BUILD_FAILED, run->stage->name,
			      arena_printf(review->arena, "%s after %u patches", scenario, middle),
			      arena_printf(review->arena, "which patch fixes it is not known: %s",
					   why.text));
			return;
		}
		if (breaks_promise(result)) {
			failed = result;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	if (!failed) {
		result_note(
			review->result,
			"The base passes %s too, which the manifest says that the series fixes.",
			scenario);
		return;
	}
	vec_each(finding, &failed->findings) {
		struct finding judged = *finding;

		judged.status = high == never ? STATUS_NEW : STATUS_FIXED;
		judged.fixed_by = high == never ? 0 : high;
		judged.promised = high == never;
		if (finding->promised)
			result_add(review->result, &judged);
	}
}

static bool run_kernel(struct review *review, struct stage_run *run, struct tree_state *state,
		       struct error *err)
{
	const struct series_scope *scope = &review->scope;
	const struct result *tip = measure(review, run, state, scope->tip, NULL, err);
	const struct result *base = result_new(review->arena);

	if (!tip)
		return false;
	result_absorb_evidence(review->result, tip);
	/* What a manifest promises must hold whatever the base does. */
	if (tip->findings.n && !review->setup.boot_all)
		base = is_like_tip(scope, 0) ? tip : measure(review, run, state, 0, NULL, err);
	if (base)
		blame_kernel(review, run, state, tip, base);
	else
		cover(review, state, CAUSE_BUILD_FAILED, run->stage->name, "the base",
		      arena_printf(
			      review->arena,
			      "a scenario failed, and the base could not be booted to compare: %s",
			      err->text));
	vec_each(scenario, &review->setup.fixes)
		if (ran(tip, *scenario) && !breaks_promise(tip))
			credit_fix(review, run, state, *scenario);
	return true;
}

static void explain_no_kernel(struct review *review, const char *stage,
			      const struct tree_state *state)
{
	const struct target *target = state->tree->target;
	enum cause cause = target->arch->image ? CAUSE_OTHER_CONFIG : CAUSE_NO_TARGET;
	bool any = !review->options->boot;

	if (can_boot(review, target)) {
		cover(review, state, CAUSE_BUILD_FAILED, stage, target->name,
		      "there is no kernel to boot");
		return;
	}
	/* A boot that was asked for by name must happen on some target. */
	for (size_t i = 0; i < review->plan.named; i++)
		any |= can_boot(review, review->trees.at[i]->tree->target);
	cover(review, state, any ? cause : CAUSE_NO_CONFIG, stage, target->name,
	      target->arch->image ? "a config of your own boots only with --boot" :
				    "perfvet boots only x86_64 and arm64");
}

/* One target may lack what a promised scenario needs, but not all of them. */
static void require_fixes(struct review *review, const char *stage)
{
	vec_each(scenario, &review->setup.fixes)
		if (!ran(review->result, *scenario))
			result_gap(review->result, CAUSE_NO_CONFIG,
				   (struct coverage){
					   .stage = stage,
					   .what = *scenario,
					   .why = "the manifest promises it, and no target ran it; "
						  "-v says what it needs" });
}

bool kernels_run_stages(struct review *review, struct error *err)
{
	vec_each(run, &review->runs) {
		bool wanted = false;

		for (size_t i = 0; stage_runs(run, PER_KERNEL) && i < review->plan.named; i++) {
			struct tree_state *state = review->trees.at[i];

			if (!state->boots)
				continue;
			wanted = true;
			if (!can_boot(review, state->tree->target) || !state->linked.image)
				explain_no_kernel(review, run->stage->name, state);
			else if (!run_kernel(review, run, state, err))
				return false;
		}
		if (wanted)
			require_fixes(review, run->stage->name);
		else if (stage_runs(run, PER_KERNEL) && !(run->stage->drivers && review->drivers))
			stage_skip(run, CAUSE_OUT_OF_SCOPE,
				   "the series changes no perf code that the targets compile");
	}
	return true;
}
