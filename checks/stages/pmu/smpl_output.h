/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Findings from what coccicheck's modes print: the lines of "report" and "org", and the
 * diff of "context" and "patch".
 */
#ifndef PERFVET_STAGES_PMU_SMPL_OUTPUT_H
#define PERFVET_STAGES_PMU_SMPL_OUTPUT_H

#include "finding/result.h"
#include "stages/pmu/smpl_rules.h"

/* Adds to @result what @group printed for @source, which is the file @path. */
void smpl_output_read(const struct smpl_group *group, const char *path,
		      const struct smpl_source *source, struct result *result);

#endif
