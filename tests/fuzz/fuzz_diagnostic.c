// SPDX-License-Identifier: GPL-2.0-only
/* What the tools print, and the source text that a finding points into. */
#include <stdint.h>

#include "base/str.h"
#include "configs/blocks.h"
#include "kbuild/diagnostic.h"
#include "kbuild/symbol.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const char *text = arena_strndup(arena, (const char *)data, size);
	struct diagnostics said = diagnostics_parse(arena, text);
	struct blocks blocks = blocks_scan(arena, text);
	struct strv lines = str_lines(arena, text), live = { 0 };

	vec_each(diagnostic, &said) {
		diagnostic_key(arena, diagnostic->message);
		symbol_at(arena, &lines, diagnostic->line);
	}
	symbol_at(arena, &lines, (unsigned int)lines.n);
	blocks_live(arena, &blocks, blocks_mark(arena, &blocks, text), &live);
	str_printable(arena, text);
	return 0;
}
