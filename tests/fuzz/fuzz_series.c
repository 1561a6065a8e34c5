// SPDX-License-Identifier: GPL-2.0-only
/* Diffs, subjects, threads and manifests: all of a series that perfvet itself parses. */
#include <stdlib.h>
#include <string.h>

#include "base/tree.h"
#include "series/diff.h"
#include "series/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
	if (!holds)
		abort();
}

/* What git is given must name the very paths and hunks that were checked. */
static void check_round_trip(struct arena *arena, const struct patch_file *file)
{
	struct buf text = { .arena = arena };
	struct patch again = { 0 };
	struct error err;

	require(!file->old_path || tree_path_is_safe(file->old_path));
	require(!file->new_path || tree_path_is_safe(file->new_path));
	diff_write_file(&text, file);
	require(diff_parse(arena, text.data, text.length, 1, &again, &err));
	require(again.files.n == 1 && again.files.at[0].hunks.n == file->hunks.n);
	require(str_eq(again.files.at[0].old_path, file->old_path));
	require(str_eq(again.files.at[0].new_path, file->new_path));
}

/* Each line is the subject of a message with a patch of its own. */
static void check_thread(struct arena *arena, const char *text)
{
	struct strv lines = str_lines(arena, text), notes = { 0 };
	struct mails mails = { 0 };
	struct error err;

	vec_each(line, &lines) {
		const char *diff =
			arena_printf(arena, "--- a\n+++ a\n@@ -1 +1 @@\n-\n+%s\n", *line);

		*vec_add(arena, &mails.items) = (struct mail){
			.text = diff,
			.size = strlen(diff),
			.has_headers = true,
			.in_thread = strlen(*line) % 2,
			.subject = subject_parse(arena, *line),
		};
	}
	if (!thread_select(arena, "thread", true, &mails, &notes, &err))
		return;
	for (size_t i = 0; i < mails.items.n; i++) {
		const struct subject_tags *subject = &mails.items.at[i].subject;

		require(!subject->total || !subject->index || subject->index == i + 1);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const char *text = arena_strndup(arena, (const char *)data, size);
	struct patch patch = { 0 };
	struct error err;

	if (diff_parse(arena, (const char *)data, size, STRIP_GUESS, &patch, &err) &&
	    !patch.damage.why)
		vec_each(file, &patch.files)
			check_round_trip(arena, file);
	check_thread(arena, text);
	manifest_parse(arena, "/absent/manifest", text, &err);
	return 0;
}
