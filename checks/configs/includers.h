/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which files include a header.
 */
#ifndef PERFVET_CONFIGS_INCLUDERS_H
#define PERFVET_CONFIGS_INCLUDERS_H

#include "tree/view.h"

/* Whether kernel code may include @path, which is no header by its name: x.inc, dt-bindings. */
bool includers_exist(struct cache *cache, const struct view *view, const char *path, bool *exist,
		     struct error *err);
/* Every C and assembly file that includes the private @header, through other headers too. */
bool includers_of_private(struct arena *arena, struct cache *cache, const struct view *view,
			  const char *header, struct strv *files, struct error *err);
/* Those that include the public @header themselves; failing that, through another header. */
bool includers_of_public(struct arena *arena, struct cache *cache, const struct view *view,
			 const char *header, struct strv *files, struct error *err);
/* Files to compile a public header through: first @includers in @preferred, then core code. */
struct strv includers_ranked(struct arena *arena, const char *header, const struct strv *includers,
			     const struct strv *preferred);

#endif
