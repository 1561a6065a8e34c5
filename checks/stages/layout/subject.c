// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/subject.h"

static const char *align_source(const struct type *type)
{
	if (!type->align)
		return "unknown: BTF records none";
	return type->align_stated ? "declared by the type" : "inferred from the ABI";
}

struct subject subject_in(struct arena *arena, struct object *object,
			  const struct definitions *definitions, const char *file)
{
	struct type_list picked = definitions_pick(arena, definitions, file);
	struct subject subject = { .source = "object", .object = object };

	if (picked.n > 1) {
		subject.state = SUBJECT_AMBIGUOUS;
		subject.why = arena_printf(arena, "has %zu different definitions: %s", picked.n,
					   definitions_describe(arena, &picked));
	} else if (definitions->unreadable) {
		subject.state = SUBJECT_UNREADABLE;
		subject.why = arena_printf(arena, "%s: %s", object->path, definitions->unreadable);
	} else if (picked.n) {
		subject.state = SUBJECT_FOUND;
		subject.type = picked.at[0];
		subject.align = subject.type->align;
		subject.align_from = align_source(subject.type);
	} else if (definitions->types.n) {
		subject.why = arena_printf(arena, "is not declared in %s, but in %s", file,
					   definitions_describe(arena, &definitions->types));
	} else {
		subject.why = arena_printf(arena, "is not in %s", object->path);
	}
	return subject;
}
