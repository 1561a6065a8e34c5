/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The readers behind types/object.h. Their errors do not name the file.
 */
#ifndef PERFVET_TYPES_READER_H
#define PERFVET_TYPES_READER_H

#include <elfutils/libdw.h>

#include "types/object.h"

/* elf.c: opens object->path, or the debug file that it points to, and picks the reader. */
bool read_elf(struct object *object, struct error *err);
/* A section's bytes; NULL if it is absent or empty. */
Elf_Data *read_section(Elf *elf, const char *name);

/* btf.c: @data is a .BTF section, or NULL for a raw file. */
bool read_btf(struct object *object, const Elf_Data *data, struct error *err);
bool find_in_btf(struct object *object, const struct strv *names, struct map *found,
		 struct error *err);

#define MAX_SCANNERS 8

struct dwarf_reader {
	struct arena *arena;
	const struct abi *abi;
	bool big_endian;
	/* libdw is not thread-safe: each thread has a handle, and all share one mapping. */
	Dwarf *handles[MAX_SCANNERS];
	size_t handle_count;
	/* .debug_info, if it is a clean part of the mapping that can be dropped and read again. */
	const char *clean;
	size_t clean_size;
	size_t strings_size; /* of .debug_str */
	struct map types; /* by the address of their entry */
};

/* dwarf_scan.c */
bool find_in_dwarf(struct dwarf_reader *reader, const struct strv *names, struct map *found,
		   struct error *err);
/* dwarf_type.c */
const struct type *read_dwarf_type(struct dwarf_reader *reader, Dwarf_Die *die, struct error *err);

#endif
