/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the commands layout, show and diff share: an object file with its line size,
 * and one struct out of it.
 */
#ifndef PERFVET_CLI_OBJECTS_H
#define PERFVET_CLI_OBJECTS_H

#include "base/json.h"
#include "cli/args.h"
#include "types/object.h"

/* clang-format off */
#define OBJECT_FLAGS \
	{ "line-size", "N", "bytes in a cacheline (default: by the object's machine)", 0, false }, \
	{ "target", "T", "the architecture, which raw BTF does not tell; or what to build", 0, false }
#define STRUCT_FLAGS \
	{ "in", "FILE", "of several structs of one name, the one declared there", 0, false }, \
	{ "format", "FORMAT", "text (default) or json", 0, false }, \
	{ "quiet", NULL, "show no progress", 'q', false }
/* clang-format on */

struct opened {
	struct object *object;
	unsigned int line_size;
	struct map found; /* as from object_find() */
};

/* Opens @path as OBJECT_FLAGS say, and looks for @names (NULL: every struct). */
bool objects_open(struct arena *arena, const struct args *args, const char *path,
		  const struct strv *names, struct opened *opened, struct error *err);
/* The operands from @first on, without "struct " or "union ". */
struct strv objects_names(struct arena *arena, const struct args *args, size_t first);
/* Heeds --in. */
struct resolved_type objects_resolve(struct arena *arena, const struct args *args,
				     const struct opened *opened, const char *name);
/* Says why @resolved, which was not found, cannot be shown. Returns COMMAND_FAILED. */
int objects_refuse(const struct resolved_type *resolved, const char *name, struct error *err);

/* Prints {"structs": @structs}, and "footprints" unless that is NULL. */
void objects_print_json(json_t *structs, json_t *footprints);

#endif
