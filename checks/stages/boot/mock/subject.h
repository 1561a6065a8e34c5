/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which PMU drivers some files belong to, and what each is built from. It goes by the text of one
 * folder: a driver needs each file there that defines a function which it names.
 */
#ifndef PERFVET_STAGES_BOOT_MOCK_SUBJECT_H
#define PERFVET_STAGES_BOOT_MOCK_SUBJECT_H

#include "tree/view.h"

struct mock_subject {
	const char *path; /* the file with the platform or PCI driver, or a back end of one */
	struct strv sources; /* the C files that it needs, each before its users, and then itself */
	struct strv headers; /* those of its folder that they include */
	bool back_end; /* another file's driver calls it, for the hardware that it knows */
	bool has_exit; /* as a module, it can be unloaded */
	const char *why; /* it cannot run on a mock device; else NULL */
};

struct mock_subjects {
	struct mock_subject *at;
	size_t n, cap;
};

/* Adds each driver that is built from @paths. With @exact, a driver's file stands for it alone. */
void subjects_add(struct arena *arena, const struct view *view, const struct strv *paths,
		  bool exact, struct mock_subjects *subjects);
bool subject_has(const struct mock_subject *subject, const char *path);
/* "arm-cmn" */
const char *subject_stem(struct arena *arena, const char *path);

#endif
