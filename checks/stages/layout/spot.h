/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where in a struct an operand of the compiler's IR lands. The IR has the names of members, and
 * DWARF has their offsets.
 */
#ifndef PERFVET_STAGES_LAYOUT_SPOT_H
#define PERFVET_STAGES_LAYOUT_SPOT_H

#include "ir/gimple.h"
#include "types/type.h"

/* The object itself, or a part of it. */
struct spot {
	const struct type *type; /* NULL if only the offset is known */
	uint64_t bit, bits; /* from the start of the object */
	/* What an access to it is called, as in a contract, and the bytes that this counts for. */
	const char *name;
	struct byte_span bytes;
	const char *array; /* the innermost array that it lies in, with its bytes; may be NULL */
	struct byte_span array_bytes;
	bool final; /* its parts go by that name too */
	bool spread; /* it lies in some element of the array .name */
};

struct spots {
	struct spot *at;
	size_t n, cap;
};

struct spot_root {
	struct arena *arena;
	const struct type *type;
	uint64_t word; /* the bytes of a pointer */
	bool big_endian;
	const char *mismatch; /* set if the IR has a member where DWARF has none */
};

struct spot spot_of_root(const struct spot_root *root);
/* Whether it is a small struct of another header, such as a lock, which counts as one member. */
bool spot_is_opaque(const struct spot *spot);
/* Where a pointer to @from points @bytes on; false if that is outside the object. */
bool spot_advance(const struct spot_root *root, const struct spot *from, int64_t bytes,
		  struct spot *to);
/* The same for a number that is not known: anywhere in its array, else in itself. */
bool spot_spread(const struct spot *from, struct spot *to);
/* The struct @tag that the object starts with, as a tcp_sock does with a sock. */
bool spot_of_base(const struct spot_root *root, const char *tag, struct spot *to);

/*
 * What the memory @operand is, if its pointer is to @from and is declared to point to a @tag
 * (may be NULL). The dump does not tell anonymous members apart, so there may be several.
 */
struct spots spot_follow(struct spot_root *root, const struct spot *from, const char *tag,
			 const struct ir_operand *operand);
/* The members that a load or a store of @operand touches, after spot_follow() gave @places. */
struct spots spot_members(struct spot_root *root, const struct spots *places,
			  const struct ir_operand *operand);

#endif
