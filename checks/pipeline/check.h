/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The whole review: applies the series, runs the stages at the base and after each
 * patch, and blames what changed.
 */
#ifndef PERFVET_PIPELINE_CHECK_H
#define PERFVET_PIPELINE_CHECK_H

#include "base/str.h"
#include "cache/cache.h"
#include "finding/waiver.h"
#include "kbuild/sandbox.h"
#include "series/series.h"
#include "stages/stage.h"

struct check_options {
	const char *kernel; /* may be NULL */
	struct strv series, targets, contracts; /* each may be empty */
	const struct series *loaded; /* one of the series in .series, to review alone; or NULL */
	struct strv only, skip; /* names of stages; with no .only, all */
	struct strv drivers; /* if any, only these are run on mock devices, and no stage is */
	struct strv devices, scenarios; /* for those, or for the drivers that the series changes */
	bool link; /* link the kernel, even if nothing calls for it */
	bool boot; /* and boot it */
	enum sandbox_wish sandbox;
	bool tools_only; /* only prepare each target, and try the tools on it */
	const char *out; /* takes the logs and the kernels; may be NULL */
	/* If not NULL, takes a patch for the tip that fixes what .waivers do not silence. */
	struct buf *fix;
	const struct waivers *waivers;
};

/* Finds each series in @options->series, for .loaded. */
bool check_read_mailbox(struct arena *arena, const struct check_options *options,
			struct series_list *mailbox, struct error *err);
/* The first target, without the series and with it. Both last only for the call. */
typedef bool check_visitor(void *context, const struct stage_setup *setup, struct kbuild *tip,
			   struct error *err);
/* Applies the series, and runs @visit in place of the stages. */
bool check_visit(struct cache *cache, const struct check_options *options, check_visitor *visit,
		 void *context, struct error *err);

struct result *check_run(struct arena *arena, struct cache *cache,
			 const struct check_options *options, struct error *err);

#endif
