/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Findings from what coccicheck's modes print: the lines of "report" and "org", and the
 * diff of "context" and "patch".
 */
#ifndef PERFVET_SPATCH_OUTPUT_H
#define PERFVET_SPATCH_OUTPUT_H

#include "finding/result.h"
#include "spatch/rule_file.h"
#include "spatch/smpl.h"

/* Adds to @result what @script, made of @files, printed for @source, which is the file @path. */
void smpl_output_read(const struct rule_files *files, const struct smpl_rule *script,
		      const char *path, const struct smpl_source *source, struct result *result);

#endif
