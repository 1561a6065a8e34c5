/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What an object file does not record and its architecture decides: natural
 * alignment, and the usual cacheline.
 */
#ifndef PERFVET_TYPES_ABI_H
#define PERFVET_TYPES_ABI_H

#include "types/type.h"

struct abi {
	const char *name; /* as in --target; NULL for a machine that we do not know */
	const char *family; /* the folder below arch/ */
	unsigned int machine, bits;
	unsigned int line_size;
	unsigned int scalar_align; /* no scalar is aligned to more */
};

/* Never NULL. */
const struct abi *abi_of_machine(unsigned int machine, unsigned int bits);
/* NULL for an unknown name. */
const struct abi *abi_named(const char *name);
/* Every name and family. */
struct strv abi_names(struct arena *arena);

uint64_t abi_scalar_align(const struct abi *abi, uint64_t size);
/* The least alignment that the members prove. Packing shows only in their offsets. */
uint64_t abi_struct_align(const struct type *type);

#endif
