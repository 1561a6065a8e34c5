// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as gcc's dump, which an asm template of a patch can write into. Its f() is traced. */
#include <stdlib.h>

#include "stages/layout/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct type *sample(struct arena *arena)
{
	static const struct type word = { TYPE_SCALAR, .size = 8, .align = 8 };
	static const struct type row = { TYPE_ARRAY, .size = 64, .align = 8, .element = &word,
					 .count = 8 };
	struct type *type = arena_make(arena, struct type), *inner = arena_make(arena, struct type);

	*inner = (struct type){ TYPE_UNION, .size = 8, .align = 8 };
	*vec_add(arena, &inner->members) = (struct member){ "a", &word, .spelling = "long" };
	*vec_add(arena, &inner->members) = (struct member){ "on", &word, "long", .bits = 1 };
	*type = (struct type){ TYPE_STRUCT, "s", .size = 72, .align = 8 };
	*vec_add(arena, &type->members) = (struct member){ NULL, inner, .spelling = "union" };
	*vec_add(arena, &type->members) =
		(struct member){ "slots", &row, "long", .bit_offset = 64 };
	return type;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const struct ir_file *file =
		ir_file_new(arena, "fuzz.c", arena_strndup(arena, (const char *)data, size));
	const struct ir_function *function = ir_function_in(file, "f");
	struct spot_root root = { arena, sample(arena), .word = 8 };
	struct trace trace;

	if (!function)
		return 0;
	trace = trace_function(&root, &(struct ir_program){ 0 }, function);
	vec_each(entry, &trace.touches.entries) {
		const struct touch *touch = entry->value;

		if (touch->bytes.end > root.type->size || touch->written > touch->when ||
		    !*touch->name)
			abort();
	}
	return 0;
}
