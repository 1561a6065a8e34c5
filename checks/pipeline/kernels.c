// SPDX-License-Identifier: GPL-2.0-only
#include "pipeline/kernels.h"

#include <string.h>
#include <sys/resource.h>

#include "base/fs.h"
#include "base/outdir.h"
#include "base/str.h"
#include "pipeline/match.h"
#include "stages/boot/boot.h"
#include "stages/build/judge.h"

static bool has_our_config(const struct target *target)
{
	return target->kind == CONFIG_SMALL || target->kind == CONFIG_DEBUG;
}

static bool wants_boot(const struct run *run, const struct tree *tree)
{
	return run->stages[STAGE_BOOT] &&
	       (run->options->boot || run->boot_all || tree->runs_change);
}

/* Only our configs are known to have what the guest needs, so another boots only if asked. */
static bool can_boot(const struct run *run, const struct target *target)
{
	return target->arch->image && (has_our_config(target) || run->options->boot);
}

static bool wants_link(const struct run *run, const struct tree *tree)
{
	const struct target *target = tree->kbuild->target;

	return run->options->link || (wants_boot(run, tree) && can_boot(run, target)) ||
	       (run->stages[STAGE_BUILD] && run->promised.n && target->arch->image &&
		has_our_config(target));
}

static void cover(struct run *run, const struct tree *tree, enum coverage_kind kind,
		  const char *stage, const char *what, const char *why)
{
	result_cover(run->result, kind,
		     &(struct coverage){ stage, what, why, tree->kbuild->target->name, NULL,
					 .patch = 0 });
}

/* DIR/<arch>, or DIR/<arch>-<n> for a further target of one architecture. */
static const char *out_dir(const struct run *run, const struct tree *tree)
{
	const struct arch *arch = tree->kbuild->target->arch;
	unsigned int number = 1;

	if (!run->options->out)
		return NULL;
	for (size_t i = 0; run->trees.at[i] != tree; i++)
		number += run->trees.at[i]->kbuild->target->arch == arch;
	if (number == 1)
		return path_join(run->arena, run->options->out, arch->name);
	return path_join(run->arena, run->options->out,
			 arena_printf(run->arena, "%s-%u", arch->name, number));
}

static bool copy_out(const struct run *run, const struct tree *tree, struct error *err)
{
	const struct linked *linked = &tree->linked;
	const char *dir = out_dir(run, tree);
	const char *const files[][2] = { { linked->vmlinux, "vmlinux" },
					 { linked->image, "image" },
					 { linked->config, "config" } };
	const char *log;
	size_t size;

	if (!dir)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		if (!outdir_copy(files[i][0], path_join(run->arena, dir, files[i][1]), err))
			return false;
	log = fs_read(run->arena, linked->log, &size, err);
	return log && outdir_write_log(path_join(run->arena, dir, "build.log"), log, size, err);
}

static void verify_objects(struct run *run, const struct tree *tree)
{
	const struct target *target = tree->kbuild->target;
	struct strv wanted = { 0 };

	strv_push(run->arena, &wanted, "kernel/events/core.o");
	if (has_our_config(target) && str_eq(target->arch->name, "x86_64"))
		strv_push(run->arena, &wanted, "arch/x86/events/intel/uncore.o");
	vec_each(object, &wanted) {
		if (strv_has(&tree->linked.objects, *object))
			cover(run, tree, CHECKED, "build", *object, NULL);
		else
			cover(run, tree, UNCHECKED, "build", *object,
			      "it is not in the linked kernel; the config or a Makefile leaves it out");
	}
	cover(run, tree, CHECKED, "build", "vmlinux", NULL);
}

static bool link_step(struct arena *arena, struct run *run, struct tree *tree, unsigned int step,
		      struct linked *linked, struct error *err)
{
	run->link_space.view = run_view(run, step);
	if (!tree->linker)
		tree->linker = run_kbuild(run, &run->link_space, tree->kbuild->target, NULL, err);
	return tree->linker && link_kernel(arena, tree->linker, linked, err);
}

/* The first step that does not link, found by bisection; 0 if the base does not. */
static unsigned int first_broken(struct run *run, struct tree *tree)
{
	unsigned int low = 0, high = run->tip;
	struct linked linked;
	struct error ignored;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;
		SCRATCH(scratch);

		if (link_step(scratch, run, tree, middle, &linked, &ignored))
			low = middle + 1;
		else
			high = middle;
	}
	return high;
}

static void blame_link(struct run *run, struct tree *tree, const char *why)
{
	SCRATCH(scratch);
	const char *log = tree->linker ? tree->linker->failure : NULL, *dir = out_dir(run, tree);
	unsigned int step = log ? first_broken(run, tree) : 0;
	struct view view = run_view(run, run->tip);
	struct judge judge = { .result = result_new(scratch),
			       .view = &view,
			       .target = tree->kbuild->target->name };
	struct error ignored;

	if (log && dir)
		outdir_write_log(path_join(scratch, dir, "build.log"), log, strlen(log), &ignored);
	cover(run, tree, UNCHECKED, "build", "vmlinux", why);
	if (step)
		judge_make(&judge, log);
	vec_each(finding, &judge.result->findings) {
		finding->status = STATUS_NEW;
		finding->introduced_by = step;
		result_add(run->result, finding);
	}
}

static bool fails_to_compile(const struct run *run, const struct tree *tree)
{
	SCRATCH(scratch);
	struct result *blamed = result_new(scratch);

	blame_finish(tree->build, run->promiser, blamed);
	vec_each(finding, &blamed->findings)
		if (finding->status == STATUS_NEW && rule_is(finding->rule, RULE_STOPS_BUILD))
			return true;
	return tree->broken != NULL;
}

static bool has_types(const struct kbuild *kbuild)
{
	return kbuild_config(kbuild, "CONFIG_DEBUG_INFO") &&
	       !kbuild_config(kbuild, "CONFIG_DEBUG_INFO_REDUCED") &&
	       !kbuild_config(kbuild, "CONFIG_DEBUG_INFO_SPLIT") &&
	       !kbuild_config(kbuild, "CONFIG_DEBUG_INFO_COMPRESSED_ZSTD");
}

/* Whatever goes wrong here goes wrong again in kernels_link(), which reports it. */
static void link_ahead(void *context)
{
	struct run *run = context;
	struct linked linked;
	struct error ignored;
	SCRATCH(scratch);

	/* The other process has the longer chain of jobs. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
	run->link_space.arena = run->arena = scratch;
	link_step(scratch, run, run->trees.at[0], run->tip, &linked, &ignored);
}

void kernels_start(struct run *run)
{
	struct tree *tree = run->trees.at[0];
	struct error ignored;

	if (tree->linking || tree->suspect || !wants_link(run, tree) || !run_cache_works(run) ||
	    (!run->stages[STAGE_SPARSE] && !run->stages[STAGE_BUILD]))
		return;
	/* Both processes need the config, so it is made first. */
	run_goto(run, run->tip);
	if (kbuild_configure(tree->kbuild, &ignored))
		tree->linking = proc_fork(run->arena, link_ahead, run);
}

bool kernels_link(struct run *run, struct tree *tree, const char **vmlinux, struct error *err)
{
	if (!wants_link(run, tree))
		return true;
	/* Even if it must fail: an object tree whose make was killed is not used again. */
	proc_join(tree->linking);
	if (tree->lost || fails_to_compile(run, tree)) {
		cover(run, tree, UNCHECKED, "build", "vmlinux", "the tree does not compile");
		return true;
	}
	if (!link_step(run->arena, run, tree, run->tip, &tree->linked, err)) {
		blame_link(run, tree, arena_strdup(run->arena, err->text));
		return true;
	}
	verify_objects(run, tree);
	if (kbuild_configure(tree->kbuild, err) && has_types(tree->kbuild))
		*vmlinux = tree->linked.vmlinux;
	return copy_out(run, tree, err);
}

static struct result *boot(struct run *run, const struct tree *tree, const struct linked *linked,
			   const char *log_dir, struct error *err)
{
	struct result *result = result_new(run->arena);
	const struct boot_request request = {
		.target = tree->kbuild->target,
		.image = linked->image,
		.config = linked->config,
		.base = run->source->root,
		.base_id = run->source->id,
		.all = run->boot_all,
		.log_dir = log_dir,
		.sandbox = &run->sandbox,
	};

	return boot_run(run->cache, &request, result, err) ? result : NULL;
}

static const struct result *boot_base(struct run *run, struct tree *tree, const struct result *tip,
				      struct error *err)
{
	SCRATCH(scratch);
	struct linked stock;

	if (digest_eq(&run_view(run, 0).overlay->digest, &run_view(run, run->tip).overlay->digest))
		return tip;
	return link_step(scratch, run, tree, 0, &stock, err) ? boot(run, tree, &stock, NULL, err) :
							       NULL;
}

static bool found_in(const struct result *result, const struct finding *finding)
{
	vec_each(other, &result->findings)
		if (same_identity(other, finding))
			return true;
	return false;
}

/* A boot was asked for by name, and no target can give one. */
static bool nothing_boots(const struct run *run)
{
	for (size_t i = 0; i < run->named; i++)
		if (can_boot(run, run->trees.at[i]->kbuild->target))
			return false;
	return run->options->boot;
}

bool kernels_boot(struct run *run, struct tree *tree, struct error *err)
{
	const struct target *target = tree->kbuild->target;
	const struct result *tip, *base = NULL;

	if (!wants_boot(run, tree))
		return true;
	if (!can_boot(run, target) || !tree->linked.image) {
		cover(run, tree,
		      can_boot(run, target) || nothing_boots(run) ? UNCHECKED : NOT_APPLICABLE,
		      "boot", target->name,
		      can_boot(run, target) ? "there is no kernel to boot" :
		      target->arch->image   ? "a config of your own boots only with --boot" :
					      "perfvet boots only x86_64 and arm64");
		return true;
	}
	tip = boot(run, tree, &tree->linked, out_dir(run, tree), err);
	if (!tip)
		return false;
	result_absorb_evidence(run->result, tip);
	if (tip->findings.n && !run->boot_all) {
		base = boot_base(run, tree, tip, err);
		if (!base) {
			cover(run, tree, UNCHECKED, "boot", "the base",
			      arena_printf(run->arena,
					   "a scenario failed, and the base could not be "
					   "booted to compare: %s",
					   err->text));
			return true;
		}
	}
	vec_each(finding, &tip->findings) {
		struct finding *added = result_add(run->result, finding);

		added->status = base && found_in(base, finding) ? STATUS_EXISTING : STATUS_NEW;
		added->introduced_by = added->status == STATUS_NEW && run->tip == 1;
		if (added->status == STATUS_EXISTING)
			cover(run, tree, NOT_APPLICABLE, "boot",
			      finding->symbol ? finding->symbol : finding->rule,
			      "it fails on the base too");
	}
	return true;
}
