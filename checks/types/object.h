/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file that describes types: a vmlinux, module, object or debug file with DWARF
 * or BTF, or raw BTF. What cannot be read is refused with its cause, never taken
 * for a file without the struct.
 */
#ifndef PERFVET_TYPES_OBJECT_H
#define PERFVET_TYPES_OBJECT_H

#include "base/digest.h"
#include "base/map.h"
#include "types/abi.h"

struct object {
	struct arena *arena;
	const char *path; /* of the file that has the types: perhaps a separate debug file */
	const struct abi *abi; /* NULL for raw BTF */
	struct Elf *elf; /* NULL for raw BTF */
	/* One of these two is set. */
	struct dwarf_reader *dwarf;
	struct btf *btf;
	const char *btf_base; /* the vmlinux that a module's BTF builds on */
	const struct digest *id; /* of the content, if what pahole says of it may be cached */
	struct map pahole_outputs; /* what pahole said, by its arguments */
};

/* What an object has under one name: by tag, else by typedef. */
struct definitions {
	struct type_list types; /* they differ in layout or in their file */
	const char *unreadable; /* why there may be more */
};

enum resolved_state {
	RESOLVED_MISSING,
	RESOLVED_FOUND,
	RESOLVED_AMBIGUOUS,
	RESOLVED_OTHER_ARCH,
	RESOLVED_LEFT_OUT, /* by the config */
	RESOLVED_PROBE_FAILED, /* the file that defines it does not compile */
	RESOLVED_UNREADABLE, /* the debug info is reduced or corrupt */
};

/* What is known of a struct that was asked for by name, or why nothing is. */
struct resolved_type {
	enum resolved_state state;
	/* Unless it was found. It follows the struct's name; for the last two states it stands alone. */
	const char *why;
	const char *file; /* the kernel file that was compiled for it; may be NULL */
	const struct type *type;
	uint64_t align; /* 0 if unknown */
	const char *align_from;
	const char *source; /* "vmlinux", "probe" or "object" */
	struct object *object;
};

/* Lives as long as @arena, and so do its types. */
struct object *object_open(struct arena *arena, const char *path, struct error *err);
/* Searches every unit. Maps each of @names (NULL: every tag) to its struct definitions. */
bool object_find(struct object *object, const struct strv *names, struct map *found,
		 struct error *err);
/* The kernel release that a vmlinux or module names, or NULL. */
const char *object_release(const struct object *object);

/* The one of @definitions that is declared in a path that ends in @file, which may be NULL. */
struct resolved_type object_resolve(struct arena *arena, struct object *object,
				    const struct definitions *definitions, const char *file);
/* Whether @path is @tail, or ends in "/" and @tail. */
bool path_ends_in(const char *path, const char *tail);

/* For the readers. */
struct definitions *definitions_of(struct arena *arena, struct map *found, const char *name);
void definitions_add(struct arena *arena, struct definitions *definitions, const struct type *type);

#endif
