// SPDX-License-Identifier: GPL-2.0-only
#include "series/quote.h"

#include <stdlib.h>

#include "base/str.h"
#include "series/diff.h"

#define HEADER_LINES 3
/* Hunks may apply at an offset, so the line's text counts for more than any distance. */
#define OTHER_TEXT 1000000L

struct hunk_choice {
	const struct hunk *hunk;
	unsigned int index;
	long cost;
};

static void consider(struct arena *arena, const struct hunk *hunk, const struct finding *finding,
		     struct hunk_choice *best)
{
	struct strv lines = str_lines(arena, hunk->text);
	unsigned int number = hunk->new_start;

	for (unsigned int i = 1; i < lines.n; i++) {
		const char *line = lines.at[i];
		bool same = *line && *line != '-' && str_eq(line + 1, finding->source);
		long cost = labs((long)number - (long)finding->line) + (same ? 0 : OTHER_TEXT);

		if ((same || *line == '+' || *line == '-') && (!best->hunk || cost < best->cost))
			*best = (struct hunk_choice){ hunk, i, cost };
		number += *line != '-' && *line != '\\';
	}
}

void quote_hunk(struct arena *arena, const struct patch *patch, struct finding *finding)
{
	vec_each(file, &patch->files) {
		struct hunk_choice best = { 0 };

		if (!file->new_path || !str_eq(file->new_path, finding->file))
			continue;
		vec_each(hunk, &file->hunks)
			consider(arena, hunk, finding, &best);
		if (!best.hunk)
			continue;
		finding->hunk = diff_hunk_text(arena, file, best.hunk);
		finding->hunk_line = HEADER_LINES + best.index + 1;
	}
}
