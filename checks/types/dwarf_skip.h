/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Steps quickly over the file-scope DWARF entries that cannot matter. Most entries
 * with the same abbreviation have the same shape, so libdw decodes the first one in
 * a unit, and the others are stepped over by its measurements. Whatever is irregular
 * is left to libdw. This halves the time of a search of a distribution's vmlinux.
 */
#ifndef PERFVET_TYPES_DWARF_SKIP_H
#define PERFVET_TYPES_DWARF_SKIP_H

#include "types/reader.h"

#define SKIP_SHAPES 512

/* Positions count from the start of the entry; 0 means that it varies, or that there is none. */
struct shape {
	bool measured;
	bool candidate; /* a struct, union or typedef with a name */
	uint16_t size, sibling, name;
};

struct skipper {
	const unsigned char *start, *end; /* of the unit; both NULL if nothing may be skipped */
	struct shape shapes[SKIP_SHAPES];
	/* One bit for each offset into .debug_str that is known not to be a wanted name. */
	unsigned char *unwanted;
	size_t strings;
};

void skipper_init(struct arena *arena, struct skipper *skipper, const struct dwarf_reader *reader);
void skipper_enter(struct skipper *skipper, const struct dwarf_reader *reader, Dwarf_Die *unit);
/* Like dwarf_siblingof(). Unless @die was @wanted, later entries of its name are skipped. */
int skipper_next(struct skipper *skipper, Dwarf_Die *die, bool wanted);

#endif
