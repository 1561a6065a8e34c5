/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Joins the results of shards, which checked one series on different targets, into
 * the result that one run would have given. A shard that is missing is unchecked.
 */
#ifndef PERFVET_FINDING_MERGE_H
#define PERFVET_FINDING_MERGE_H

#include "finding/result.h"

#define MAX_SHARDS 1024

struct shard {
	const char *name; /* its file, for errors */
	const struct result *result;
};

/* Marks @result as shard @index, from 1, of @count. */
void merge_mark_shard(struct result *result, unsigned int index, unsigned int count);
/* At least one shard. Fails if they are not of the same series and base. */
struct result *merge_results(struct arena *arena, const struct shard *shards, size_t count,
			     struct error *err);
/*
 * A multiset union: what both have stands once, and the twins within @from stay. A finding on one
 * of the compile-only targets @added is left out if @merged has it on any target.
 */
void merge_findings(struct result *merged, const struct result *from, const struct strv *added);
/* Lists @target as unchecked unless the run was asked to check it. */
void merge_expect_target(struct result *result, const char *target);

#endif
