/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A kernel tree at one patch, told as what differs from the base. series/ makes
 * overlays and tree/ lays them over a tree; neither knows the other.
 */
#ifndef PERFVET_BASE_OVERLAY_H
#define PERFVET_BASE_OVERLAY_H

#include <sys/types.h>

#include "base/digest.h"

struct overlay_file {
	const char *path; /* relative to the kernel root */
	mode_t mode; /* as git has it: 0100644, 0100755 or 0120000; 0 if deleted */
	const char *blob; /* a file that holds the content (a symlink's target); NULL if deleted */
	struct digest digest; /* of that content */
};

struct overlay {
	VEC(const struct overlay_file *) files; /* sorted by path; none equals the base's */
	struct digest digest; /* of every path, mode and content */
};

#endif
