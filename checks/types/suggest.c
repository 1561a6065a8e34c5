// SPDX-License-Identifier: GPL-2.0-only
#include "types/suggest.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#define LONGEST 63

/* Edits from one word to the other; swapping two neighbours is one, and case is free. */
static size_t distance(const char *from, size_t rows, const char *to, size_t columns)
{
	unsigned char cost[LONGEST + 1][LONGEST + 1];

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			int best;

			if (!i || !j) {
				cost[i][j] = (unsigned char)(i + j);
				continue;
			}
			best = cost[i - 1][j - 1] + (tolower((unsigned char)from[i - 1]) !=
						     tolower((unsigned char)to[j - 1]));
			best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (unsigned char)best;
		}
	}
	return cost[rows][columns];
}

const char *suggest(struct arena *arena, const char *word, const struct strv *known)
{
	size_t length = strlen(word), least = SIZE_MAX;
	const char *best = NULL;

	for (size_t i = 0; i < known->n && length <= LONGEST; i++) {
		const char *name = known->at[i];
		size_t other = strlen(name), edits;
		/* A rename often only adds a prefix or a suffix. */
		bool part = MIN(length, other) >= 5 && (strstr(name, word) || strstr(word, name));

		if (other > LONGEST)
			continue;
		edits = distance(word, length, name, other);
		if (edits < least && (part || edits <= MAX(length, other) / 3)) {
			least = edits;
			best = name;
		}
	}
	return best ? arena_printf(arena, "; did you mean %s?", best) : "";
}
