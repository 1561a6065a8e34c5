// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/resolved.h"

static const char *align_source(const struct type *type)
{
	if (!type->align)
		return "unknown: BTF records none";
	return type->align_stated ? "declared by the type" : "inferred from the ABI";
}

struct resolved_type resolve_in_object(struct arena *arena, struct object *object,
				       const struct definitions *definitions, const char *file)
{
	struct type_list picked = definitions_pick(arena, definitions, file);
	struct resolved_type resolved = { .source = "object", .object = object };

	if (picked.n > 1) {
		resolved.state = RESOLVED_AMBIGUOUS;
		resolved.why = arena_printf(arena, "has %zu different definitions: %s", picked.n,
					    definitions_describe(arena, &picked));
	} else if (definitions->unreadable) {
		resolved.state = RESOLVED_UNREADABLE;
		resolved.why = arena_printf(arena, "%s: %s", object->path, definitions->unreadable);
	} else if (picked.n) {
		resolved.state = RESOLVED_FOUND;
		resolved.type = picked.at[0];
		resolved.align = resolved.type->align;
		resolved.align_from = align_source(resolved.type);
	} else if (definitions->types.n) {
		resolved.why = arena_printf(arena, "is not declared in %s, but in %s", file,
					    definitions_describe(arena, &definitions->types));
	} else {
		resolved.why = arena_printf(arena, "is not in %s", object->path);
	}
	return resolved;
}
