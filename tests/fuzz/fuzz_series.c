// SPDX-License-Identifier: GPL-2.0-only
/* Diffs, subjects, threads and manifests: all of a series that perfvet itself parses. */
#include <stdlib.h>
#include <string.h>

#include "base/tree.h"
#include "series/damage.h"
#include "series/diff.h"
#include "series/load.h"
#include "series/thread.h"

#define MAX_MAILS 40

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

/* Each line is the subject of a message. Its length chooses the parent, sender and date. */
static struct mail *make_mail(struct arena *arena, const char *line, size_t number)
{
	struct mail *mail = arena_make(arena, struct mail);
	size_t length = strlen(line);

	*mail = (struct mail){
		.text = length % 7 ?
				arena_printf(arena, "--- a\n+++ a\n@@ -1 +1 @@\n-\n+%s\n", line) :
				"",
		.has_headers = true,
		.patch = { .origin = "thread", .message_id = arena_printf(arena, "<%zu>", number) },
		.subject = subject_parse(arena, line),
		.from = length % 5 ? "author" : "stranger",
		.sent = (time_t)(length % 3),
	};
	if (length % 2) {
		mail->parent_id = arena_printf(arena, "<%zu>", length / 2 % (number + 2));
		strv_push(arena, &mail->patch.envelope.references, mail->parent_id);
	}
	diff_parse(arena, mail->text, strlen(mail->text), 0, &mail->patch, NULL);
	return mail;
}

/* Unless the choice is refused, each mail is taken once or has a reason, and none is both. */
static void check_thread(struct arena *arena, const char *text)
{
	struct strv lines = str_lines(arena, text);
	struct mails mails = { 0 };
	struct selection selection;

	for (size_t i = 0; i < lines.n && i < MAX_MAILS; i++)
		vec_push(arena, &mails, make_mail(arena, lines.at[i], i));
	selection = thread_find_one(arena, &mails);
	if (selection.unclear)
		return;
	vec_each(mail, &mails) {
		size_t uses = (*mail)->set_aside != NULL;

		vec_each(patch, &selection.patches)
			uses += *patch == *mail;
		require(uses == 1);
	}
	for (size_t i = 0; i < selection.patches.n; i++) {
		const struct subject_tags *subject = &selection.patches.at[i]->subject;

		require(!subject->total || subject->index == i + 1);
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
	if (patch.diff_size)
		damage_find(arena, text, &patch);
	check_thread(arena, text);
	manifest_parse(arena, "/absent/manifest", text, &err);
	return 0;
}
