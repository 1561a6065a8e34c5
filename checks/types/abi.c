// SPDX-License-Identifier: GPL-2.0-only
#include "types/abi.h"

#include <elf.h>
#include <sys/param.h>

#include "base/str.h"

/* The first row of a name is the target of that name. The last two take any other machine. */
static const struct abi abis[] = {
	{ "x86_64", "x86", EM_X86_64, 64, 64, 16 },
	{ "i386", "x86", EM_386, 32, 64, 4 },
	{ "arm64", "arm64", EM_AARCH64, 64, 64, 16 },
	{ "arm", "arm", EM_ARM, 32, 64, 8 },
	{ "riscv", "riscv", EM_RISCV, 64, 64, 16 },
	{ "riscv", "riscv", EM_RISCV, 32, 64, 16 },
	{ "powerpc", "powerpc", EM_PPC64, 64, 128, 16 },
	{ "powerpc", "powerpc", EM_PPC, 32, 64, 16 },
	{ "s390", "s390", EM_S390, 64, 256, 8 },
	{ "s390", "s390", EM_S390, 32, 256, 8 },
	{ "loongarch", "loongarch", EM_LOONGARCH, 64, 64, 16 },
	{ "mips", "mips", EM_MIPS, 64, 64, 16 },
	{ "mips", "mips", EM_MIPS, 32, 64, 8 },
	{ "sparc", "sparc", EM_SPARCV9, 64, 64, 16 },
	{ "m68k", "m68k", EM_68K, 32, 64, 2 },
	{ NULL, NULL, EM_NONE, 32, 64, 4 },
	{ NULL, NULL, EM_NONE, 64, 64, 8 },
};

const struct abi *abi_of_machine(unsigned int machine, unsigned int bits)
{
	const struct abi *abi = abis;

	while (abi < &abis[ARRAY_SIZE(abis) - 1] &&
	       (abi->bits != bits || (abi->name && abi->machine != machine)))
		abi++;
	return abi;
}

const struct abi *abi_named(const char *name)
{
	for (const struct abi *abi = abis; abi->name; abi++)
		if (str_eq(abi->name, name))
			return abi;
	return NULL;
}

struct strv abi_names(struct arena *arena)
{
	struct strv names = { 0 };

	for (const struct abi *abi = abis; abi->name; abi++) {
		strv_push_unique(arena, &names, abi->name);
		strv_push_unique(arena, &names, abi->family);
	}
	return names;
}

uint64_t abi_scalar_align(const struct abi *abi, uint64_t size)
{
	return size ? MIN(size & -size, abi->scalar_align) : 1;
}

static bool sits_naturally(const struct member *member)
{
	uint64_t into_unit = member->bit_offset % (member->type->align * 8);

	return member->bits ? into_unit + member->bits <= member->type->size * 8 : !into_unit;
}

uint64_t abi_struct_align(const struct type *type)
{
	uint64_t natural = 1, stated = 1;
	bool packed = false;

	vec_each(member, &type->members) {
		natural = MAX(natural, member->type->align);
		packed |= !sits_naturally(member);
		/* clang repeats an aligned typedef on the member even where packing undoes it. */
		if (member->stated_align && !(member->bit_offset % (member->stated_align * 8)) &&
		    !(type->size % member->stated_align))
			stated = MAX(stated, member->stated_align);
	}
	return packed || type->size % natural ? stated : MAX(natural, stated);
}
