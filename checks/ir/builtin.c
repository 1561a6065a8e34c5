// SPDX-License-Identifier: GPL-2.0-only
#include "ir/builtin.h"

#include "base/str.h"

static const struct ir_builtin builtins[] = {
	{ "expect", "", true },
	{ "assume_aligned", "", true },
	{ "constant_p", "", false },
	{ "object_size", "", false },
	{ "dynamic_object_size", "", false },
	{ "prefetch", "", false },
	{ "memcpy", "wrn", true },
	{ "memmove", "wrn", true },
	{ "memset", "w-n", true },
	{ "memcmp", "rrn", false },
	{ "memchr", "r-n", false },
	{ "strcpy", "wr", true },
	{ "strncpy", "wrn", true },
	{ "strcat", "wr", true },
	{ "strchr", "r", false },
	{ "strlen", "r", false },
	{ "strnlen", "r", false },
	{ "strcmp", "rr", false },
	{ "strncmp", "rr", false },
	{ "__atomic_load_", "r", false },
	{ "__atomic_", "w", false },
	{ "__sync_", "w", false },
	/* The sanitizers only look. */
	{ "__kasan_", "", false },
	{ "__kcsan_", "", false },
	{ "__tsan_", "", false },
	{ "kmsan_", "", false },
};

const struct ir_builtin *ir_builtin_named(const char *name)
{
	const char *rest = str_after(name, "__builtin_");

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++)
		if (str_ends(builtins[i].name, "_") ? str_starts(name, builtins[i].name) :
						      str_eq(rest ? rest : name, builtins[i].name))
			return &builtins[i];
	return NULL;
}
