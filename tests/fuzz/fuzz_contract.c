// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as a contract file. What parses is also evaluated, against one small struct. */
#include <stdlib.h>

#include "base/str.h"
#include "stages/layout/eval.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct type *sample(struct arena *arena)
{
	static const struct type word = { TYPE_SCALAR, .size = 8, .align = 8 };
	static const struct type row = { TYPE_ARRAY, .size = 64, .align = 8, .element = &word,
					 .count = 8 };
	static const char *const names[] = { "a", "b", "count", "handler", "context", "slots" };
	struct type *type = arena_make(arena, struct type);

	*type = (struct type){ TYPE_STRUCT, "event", .size = 104, .align = 8 };
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		*vec_add(arena, &type->members) =
			(struct member){ names[i], i + 1 < ARRAY_SIZE(names) ? &word : &row, "long",
					 .bit_offset = i * 64 };
	return type;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const struct kernel_facts kernel = { abi_named("x86_64"), "6.12", .line_size = 64 };
	const struct resolved_type resolved = { RESOLVED_FOUND, "", .type = sample(arena),
						.align = 8, .align_from = "given" };
	struct contracts contracts = { 0 };
	struct error err;

	if (!contracts_parse(arena, "fuzz", (const char *)data, size, &contracts, &err)) {
		if (!str_starts(err.text, "fuzz:"))
			abort();
		return 0;
	}
	vec_each(contract, &contracts) {
		struct contract_result result = { contract, resolved, .outer = resolved };

		contract_eval(arena, &kernel, &(struct source_tools){ 0 }, &result);
		if (result.statements.n != contract->statements.n)
			abort();
		vec_each(statement, &result.statements)
			if (statement->gap.cause == CAUSE_NOT_RUN)
				abort();
	}
	return 0;
}
