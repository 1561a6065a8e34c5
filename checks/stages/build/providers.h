/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which file gives a symbol to the rest of the kernel in one config, found without building that
 * file. Its text is believed where it says yes; kbuild and the preprocessor must confirm a no.
 */
#ifndef PERFVET_STAGES_BUILD_PROVIDERS_H
#define PERFVET_STAGES_BUILD_PROVIDERS_H

#include "kbuild/unit.h"

/* The exports of the base. Lives as long as @arena, and is read when it is first needed. */
struct export_index *export_index_new(struct arena *arena, struct cache *cache);

/* Start one for each kernel as: { arena, index, kbuild }. */
struct providers {
	struct arena *arena;
	struct export_index *index;
	struct kbuild *kbuild;
	struct map patched, files; /* the exports of the overlay; what is known of each file */
};

enum provision {
	PROVIDED,
	PROVIDED_BY_MODULE, /* but the user is built in */
	NOT_EXPORTED, /* the config has it, but not for the user, which is a module */
	NOT_BUILT, /* in this config */
	NO_PROVIDER, /* no file is known to export it */
};

struct provider {
	enum provision provision;
	const char *file;
	bool gpl_only;
	const char *namespace;
	const char *needs; /* with NOT_BUILT: the options that are off; may be empty */
};

/* The best that the files which export @symbol do for @user. */
bool provider_find(struct providers *providers, const struct unit *user, const char *symbol,
		   struct provider *best, struct error *err);
/* The same of one @file that defines it. Built-in code needs no export. */
bool provider_ask(struct providers *providers, const char *file, const char *symbol,
		  struct provider *answer, struct error *err);

/*
 * Whether @text seems to define @symbol for other files. A macro that defines a name may export
 * it too, so with @plainly only the DEFINE_ family counts.
 */
bool text_defines(const char *text, const char *symbol, bool plainly);

#endif
