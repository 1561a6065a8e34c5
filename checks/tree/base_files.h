/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Questions about all files of the base. The answers outlast a rebase that does not bear on them.
 */
#ifndef PERFVET_TREE_BASE_FILES_H
#define PERFVET_TREE_BASE_FILES_H

#include "cache/cache.h"
#include "tree/source.h"

/*
 * The lines that "grep -r @flags @pattern" prints in the base, Documentation/ aside. When the base
 * has moved, only the files that changed are searched again.
 */
bool base_grep(struct arena *arena, struct cache *cache, const struct source *source,
	       const struct strv *flags, const char *pattern, struct strv *lines,
	       struct error *err);

/* The parts of the base that make's own work depends on. */
enum base_part {
	BASE_SCRIPTS, /* the top Makefile, and the programs that kbuild and Kconfig run */
	BASE_KCONFIG, /* those, and all else that decides a .config */
	BASE_GENERATORS, /* the scripts, and whatever generated headers come from that is not C */
};

/* Adds the names and the content of those files. */
void base_hash(struct cache *cache, const struct source *source, enum base_part part,
	       struct hasher *hasher);

#endif
