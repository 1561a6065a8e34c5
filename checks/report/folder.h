/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes the --out folder ready, before any work: what an earlier run wrote goes, so that a run
 * that fails leaves no pass behind, and a file of the user's that is in the way is an error.
 */
#ifndef PERFVET_REPORT_FOLDER_H
#define PERFVET_REPORT_FOLDER_H

#include "base/error.h"
#include "base/vec.h"

struct out_folder {
	const char *dir;
	struct strv subfolders; /* those that the run may write kernels or logs to */
	struct strv inputs; /* the files that it is yet to read, which stay */
	bool reads_result; /* one of them may be the result.json that it will write again */
};

bool out_folder_clear(struct arena *arena, const struct out_folder *folder, struct error *err);
/* Whether the folder's result.json is among the inputs. */
bool out_folder_rereads(const struct out_folder *folder);

/* The paths in @dir/@subfolder that have the name of a kernel, a log or a mail of ours. */
struct strv out_folder_list(struct arena *arena, const char *dir, const char *subfolder);
/* Lists as ours what perfvet wrote in @dir, which has no list. */
bool out_folder_adopt(const char *dir, struct error *err);

#endif
