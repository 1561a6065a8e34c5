/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A stage measures one kernel, and gives findings and coverage. It knows no other stage and no
 * other patch: the pipeline decides when it runs, caches its result and blames its findings.
 * To add one, define a struct stage in a folder of its own, and name it in table.c.
 */
#ifndef PERFVET_STAGES_STAGE_H
#define PERFVET_STAGES_STAGE_H

#include "configs/plan.h"
#include "finding/result.h"
#include "kbuild/link.h"

enum stage_scope {
	PER_SOURCE, /* at each patch, on the source alone; in a second process if others run too */
	PER_TARGET, /* at each patch, on each target that was named */
	PER_FILE, /* at each patch, on the planned files of every object tree */
	PER_KERNEL, /* on the linked tip of each target; on the base only to blame a finding */
};

/* What holds for a whole review. */
struct stage_setup {
	struct arena *arena;
	struct cache *cache;
	const struct sandbox *sandbox;
	const struct series *series;
	const struct series_scope *scope;
	struct kbuild *base; /* the first target, without the series */
	const char *setup_command; /* installs the tools that this kernel needs */
	struct strv contracts; /* those that the user names */
	struct strv promised; /* those of the manifests */
	struct strv fixes; /* the scenarios that the manifests promise to make pass */
	bool boot_all, boot_required;
};

/* A stage in one review. open() fills in all but the first two. */
struct stage_run {
	const struct stage *stage;
	const struct stage_setup *setup;

	void *state;
	struct hasher inputs; /* all that its results depend on, besides the kernel and perfvet */
	const char *tool; /* its version goes into the result; may be NULL */
	/* If it is not to run: CAUSE_OUT_OF_SCOPE or CAUSE_TOOL_FAILED, and why. */
	enum cause cause;
	const char *why;
};

struct stage_input {
	struct workspace *workspace; /* for PER_SOURCE, with the overlay to sync it to */
	const struct overlay *overlay;
	/* For PER_SOURCE, if it is in the cache: its result for the kernel before .changes. */
	const struct result *earlier;
	const struct changes *changes;
	const struct patch *patch; /* with .reads_patch, and NULL on the base */
	struct kbuild *kbuild; /* for the other scopes */
	VEC(const struct planned_file *) files; /* for PER_FILE */
	const struct result *base; /* with .compare: its result for the base; NULL on the base */
	bool tip; /* likewise: this is the last step */
	const struct linked *linked; /* NULL unless this kernel was linked */
	const char *scenario; /* for PER_KERNEL: run only this one; may be NULL */
	const char *log_dir; /* may be NULL */
};

/* What the user has said about running single drivers. */
struct driver_request {
	struct strv paths; /* in the tree; with none, the drivers that the series changes */
	struct map operands; /* each of those -> as it was named */
	struct strv devices, scenarios;
	struct strv folders; /* of the series, where descriptions may lie */
	const char *command; /* runs one again, if its path is added */
};

struct driver_plan {
	bool compares; /* the base's drivers run too; the pipeline sets it */
	bool any; /* there is some driver to account for */
	struct strv files; /* of those that can run, at any patch */
};

struct driver_input {
	struct view view; /* has the drivers, which the kernel lacks */
	struct kbuild *kbuild; /* of the kernel; NULL if there is none, for .cause and .why */
	const struct linked *linked;
	enum cause cause;
	const char *why;
	const char *log_dir; /* may be NULL */
};

/* For a stage that also runs drivers, as modules of a kernel for .target. */
struct driver_runner {
	const char *target;
	/* @request lasts for the review. False for bad input. */
	bool (*plan)(struct stage_run *run, const struct driver_request *request,
		     const struct view *tip, struct driver_plan *plan, struct error *err);
	bool (*measure)(struct stage_run *run, const struct driver_input *input,
			struct result *result, struct error *err);
	void (*compare)(const struct result *base, struct result *now);
	/* Adds the blamed findings to those of the other stages. */
	void (*merge)(struct result *review, const struct result *blamed);
};

struct stage {
	const char *name;
	enum stage_scope scope;
	bool compiles; /* PER_FILE: it takes each file that has a .depth, not those .for_checker */
	bool reads_patch; /* PER_SOURCE: it judges the patch that led to this kernel, too */

	/* May be NULL. False for bad input, which ends the review. */
	bool (*open)(struct stage_run *run, struct error *err);
	/* Where it has a kbuild, false means that the object tree failed: see kbuild_refusal(). */
	bool (*measure)(struct stage_run *run, const struct stage_input *input,
			struct result *result, struct error *err);
	/* May be NULL. Adds to the tip's result what has changed since the base's. */
	void (*compare)(const struct result *base, struct result *tip);
	/* May be NULL. Makes notes of the blamed findings that the base shows to be harmless. */
	void (*excuse)(struct result *blamed);
	/* May be NULL; PER_SOURCE. A patch with the mechanical fixes for the @wanted findings. */
	char *(*fix)(struct stage_run *run, const struct stage_input *input,
		     const struct findings *wanted, struct error *err);
	const struct driver_runner *drivers; /* may be NULL */
};

/* NULL past the end. */
const struct stage *stage_at(size_t index);
struct strv stage_names(struct arena *arena);

/* For open(): it is not to run. Returns true. */
bool stage_skip(struct stage_run *run, enum cause cause, const char *why);

#endif
