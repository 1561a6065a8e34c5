/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The Coccinelle rules of this process: the files of cocci/pmu, and those of --cocci.
 * Loading registers their explanations.
 */
#ifndef PERFVET_STAGES_PMU_SMPL_RULES_H
#define PERFVET_STAGES_PMU_SMPL_RULES_H

#include "spatch/rule_file.h"
#include "spatch/smpl.h"

/* Rule files that one spatch runs together. */
struct smpl_group {
	struct rule_files files;
	struct smpl_rule script;
	struct strv words; /* a source without any of them has no match; empty if unknown */
	bool user; /* from --cocci */
	bool joined; /* its rules do not ask which file they are in */
	bool backed; /* the walker checks the same rules, so a skipped function is no gap */
};

struct smpl_groups {
	struct smpl_group *at;
	size_t n, cap;
};

/* Reads cocci/pmu once, and starts no process. smpl_rules_group() tells of a failure. */
void smpl_rules_load(void);
/* Adds the rule files at @paths, and in those folders. */
bool smpl_rules_add(const struct strv *paths, struct error *err);
bool smpl_rules_group(struct arena *arena, struct smpl_groups *groups, struct error *err);

#endif
