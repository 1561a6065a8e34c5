/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From an address in an object file or a module to a line of its own sources. Code that was inlined
 * from a header stands at the call.
 */
#ifndef PERFVET_KBUILD_CODE_PLACE_H
#define PERFVET_KBUILD_CODE_PLACE_H

#include <stdint.h>

#include "base/vec.h"

struct code_map;

struct code_place {
	const char *file; /* one of the sources that were asked for */
	unsigned int line;
	const char *function; /* that holds the line; may be NULL */
	const char *through; /* the inline function of a header that has the code, or NULL */
};

/* @data is the ELF file. The map, and the names that it gives, live as long as @arena. */
struct code_map *code_map_open(struct arena *arena, const char *data, size_t size);
/* These are false if no line of @sources leads there. An @offset of 0 gives the function's head. */
bool code_map_find(const struct code_map *map, const char *symbol, uint64_t offset,
		   const struct strv *sources, struct code_place *place);
bool code_map_find_in_section(const struct code_map *map, size_t section, uint64_t offset,
			      const struct strv *sources, struct code_place *place);

#endif
