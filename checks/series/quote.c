// SPDX-License-Identifier: GPL-2.0-only
#include "series/quote.h"

#include <stdlib.h>

#include "base/fs.h"
#include "base/str.h"
#include "series/diff.h"

#define HEADER_LINES 3

struct hunk_choice {
	const struct hunk *hunk;
	unsigned int index;
	long cost;
};

static bool stays(const char *line)
{
	return *line != '-' && *line != '\\';
}

static bool lies_at(const struct strv *hunk, const struct strv *file, long number)
{
	for (size_t i = 1; i < hunk->n; i++) {
		const char *line = hunk->at[i];

		if (stays(line) && (number < 1 || number > (long)file->n ||
				    !str_eq(line + (*line != '\0'), file->at[number++ - 1])))
			return false;
	}
	return true;
}

/* A hunk may apply at an offset. As git does, this takes the nearest place that fits. */
static long landing(const struct strv *hunk, const struct strv *file, long stated)
{
	for (long away = 0; away <= (long)file->n; away++) {
		if (lies_at(hunk, file, stated + away))
			return stated + away;
		if (lies_at(hunk, file, stated - away))
			return stated - away;
	}
	return stated;
}

/* The changed line that is nearest to the finding's; of two, the one that is added. */
static void consider(struct arena *arena, const struct hunk *hunk, const struct strv *file,
		     unsigned int wanted, struct hunk_choice *best)
{
	struct strv lines = str_lines(arena, hunk->text);
	long number = landing(&lines, file, hunk->new_start);

	for (unsigned int i = 1; i < lines.n; i++) {
		const char *line = lines.at[i];
		long cost = 2 * labs(number - (long)wanted) + (*line == '-');

		if ((*line == '+' || *line == '-') && (!best->hunk || cost < best->cost))
			*best = (struct hunk_choice){ hunk, i, cost };
		number += stays(line);
	}
}

static const char *text_after(struct arena *arena, const struct changes *changes, const char *path)
{
	const char *text = NULL;

	vec_each(change, changes)
		if (str_eq(change->path, path))
			text = fs_read(arena, change->blob, NULL, NULL);
	return text ? text : "";
}

void quote_hunk(struct arena *arena, const struct patch *patch, const struct changes *changes,
		struct finding *finding)
{
	vec_each(file, &patch->files) {
		SCRATCH(scratch);
		struct hunk_choice best = { 0 };
		struct strv lines;

		if (!finding->line || !file->new_path || !str_eq(file->new_path, finding->file))
			continue;
		lines = str_lines(scratch, text_after(scratch, changes, finding->file));
		vec_each(hunk, &file->hunks)
			consider(scratch, hunk, &lines, finding->line, &best);
		if (!best.hunk)
			continue;
		finding->hunk = diff_hunk_text(arena, file, best.hunk);
		finding->hunk_line = HEADER_LINES + best.index + 1;
	}
}
