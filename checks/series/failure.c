// SPDX-License-Identifier: GPL-2.0-only
/* Why a patch does not apply, found by trying parts of it with git, not by parsing its messages. */
#include <string.h>

#include "base/git.h"
#include "base/tree.h"
#include "series/diff.h"
#include "series/scratch_tree.h"

/* A file that has this many bytes of the added lines has the patch, and not a "}" by chance. */
#define TELLING_BYTES 60
#define MERGED_FIX "To review it, name a tree from before it with --kernel."
#define MAILER_FIX \
	"Send or save the patch again, unaltered: git send-email and b4 keep white space."

struct proc scratch_apply(struct arena *arena, const char *root, const struct patch_file *files,
			  size_t count, const char *const *flags)
{
	struct proc git = git_proc(arena, NULL, "apply", "--whitespace=nowarn");
	struct buf text = { .arena = arena };

	for (size_t i = 0; i < count; i++)
		diff_write_file(&text, &files[i]);
	if (diff_lacks_context(files, count))
		strv_push(arena, &git.argv, "--unidiff-zero");
	strv_push_all(arena, &git.argv, flags);
	git.cwd = root;
	git.input = buf_str(&text);
	git.input_size = text.length;
	return git;
}

bool scratch_would_apply(const char *root, const struct patch_file *files, size_t count,
			 const char *flag)
{
	SCRATCH(scratch);
	struct proc git = scratch_apply(scratch, root, files, count,
					(const char *const[]){ "--check", flag, NULL });

	return proc_check(scratch, &git, NULL);
}

struct finding *failure_add(struct result *result, const struct patch *patch, const char *path,
			    unsigned int hunk, const char *why)
{
	SCRATCH(scratch);
	const char *place = !path ? "" :
			    hunk  ? arena_printf(scratch, " to %s, at hunk %u", path, hunk) :
				    arena_printf(scratch, " to %s", path);

	return result_add(result,
			  &(struct finding){
				  .rule = "apply-failed",
				  .severity = SEVERITY_ERROR,
				  .file = path,
				  .message = arena_printf(scratch, "patch %u does not apply%s: %s",
							  patch->number, place, why),
				  .key = patch->subject,
				  .status = STATUS_NEW,
				  .introduced_by = patch->number,
			  });
}

static void show_hunk(struct result *result, struct finding *finding, const struct patch_file *file,
		      unsigned int number)
{
	if (!number || number > file->hunks.n)
		return;
	finding->line = file->hunks.at[number - 1].old_start;
	finding->hunk = diff_hunk_text(result->arena, file, &file->hunks.at[number - 1]);
}

void failure_of_damage(struct result *result, const struct patch *patch)
{
	const struct patch_damage *damage = &patch->damage;
	struct finding *finding = failure_add(
		result, patch, damage->path, damage->hunk,
		arena_printf(result->arena, "it %s: %s",
			     patch->flowed     ? "is spoilt by format=flowed" :
			     damage->by_mailer ? "seems whitespace-damaged or line-wrapped" :
						 "is malformed",
			     damage->why));

	finding->cure = damage->fix			   ? damage->fix :
			damage->by_mailer || patch->flowed ? MAILER_FIX :
							     "Make the patch again with git.";
	if (damage->line)
		finding->detail = arena_printf(result->arena, "at the line: %.200s", damage->line);
	if (patch->files.n)
		show_hunk(result, finding, &patch->files.at[patch->files.n - 1], damage->hunk);
}

void failure_of_merged(struct result *result, const struct patch *patch, enum severity severity)
{
	const char *path = patch->files.n ? diff_file_path(patch->files.at) : NULL;
	struct finding *finding = failure_add(result, patch, path, 0, APPLIED_ALREADY);

	finding->severity = severity;
	finding->cure = MERGED_FIX;
}

/* The first @count hunks of @file, as a plain edit. */
static struct patch_file first_hunks(const struct patch_file *file, size_t count)
{
	struct patch_file part = { .old_path = file->old_path, .new_path = file->old_path };

	part.hunks.at = file->hunks.at;
	part.hunks.n = count;
	return part;
}

/* Both bisect: a patch may have thousands of files or hunks. */
static const struct patch_file *failing_file(const struct patch *patch, const char *root)
{
	size_t good = 0, bad = patch->files.n;

	while (bad - good > 1) {
		size_t middle = (good + bad) / 2;

		*(scratch_would_apply(root, patch->files.at, middle, NULL) ? &good : &bad) = middle;
	}
	return &patch->files.at[bad - 1];
}

static unsigned int failing_hunk(const struct patch_file *file, const char *root)
{
	size_t good = 0, bad = file->hunks.n;

	while (file->old_path && bad - good > 1) {
		size_t middle = (good + bad) / 2;
		struct patch_file part = first_hunks(file, middle);

		*(scratch_would_apply(root, &part, 1, NULL) ? &good : &bad) = middle;
	}
	return file->old_path ? (unsigned int)bad : bad != 0;
}

/* A mailer's no-break space counts as white space too. */
static void add_visible(struct buf *out, const char *text, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (i + 1 < size && text[i] == '\xc2' && text[i + 1] == '\xa0')
			i++;
		else if (!strchr(" \t\r", text[i]))
			buf_putc(out, text[i]);
	}
}

/* The lines of @hunk that start with one of @kinds, without that character. */
static char *side_of(struct arena *arena, const struct hunk *hunk, const char *kinds)
{
	struct strv lines = str_lines(arena, hunk->text);
	struct buf side = { .arena = arena };

	for (size_t i = 1; i < lines.n; i++)
		if (strchr(kinds, *lines.at[i] ? *lines.at[i] : ' '))
			buf_printf(&side, "%s\n", lines.at[i] + (*lines.at[i] != '\0'));
	return buf_str(&side);
}

/* git's --ignore-whitespace does not forgive indentation that has gone altogether. */
static bool matches_but_for_space(const char *root, const struct patch_file *file,
				  const struct hunk *hunk)
{
	SCRATCH(scratch);
	struct buf wanted = { .arena = scratch }, found = { .arena = scratch };
	const char *exact = side_of(scratch, hunk, " -");
	size_t size;
	const char *text = tree_read(scratch, root, file->old_path, &size, NULL);

	if (!text || strstr(text, exact))
		return false;
	add_visible(&wanted, exact, strlen(exact));
	add_visible(&found, text, size);
	return strstr(buf_str(&found), buf_str(&wanted)) != NULL;
}

/* Later patches may have changed the context, so that the hunk does not come off either. */
static bool has_added_lines(const char *root, const char *path, const struct hunk *hunk,
			    size_t *telling)
{
	SCRATCH(scratch);
	struct strv added = str_lines(scratch, side_of(scratch, hunk, "+"));
	const char *before = side_of(scratch, hunk, " -"), *at;
	size_t size;

	at = tree_read(scratch, root, path, &size, NULL);
	vec_each(line, &added) {
		at = at ? strstr(at, arena_printf(scratch, "\n%s\n", *line)) : NULL;
		if (!at)
			return false;
		at += strlen(*line) + 1;
		if (!strstr(before, *line))
			*telling += strlen(*line);
	}
	return true;
}

bool failure_seems_applied(const struct patch *patch, const char *root)
{
	size_t telling = 0;

	if (scratch_would_apply(root, patch->files.at, patch->files.n, "--reverse"))
		return true;
	vec_each(file, &patch->files) {
		vec_each(hunk, &file->hunks) {
			if (!file->new_path || !strstr(hunk->text, "\n+"))
				continue;
			if (!has_added_lines(root, file->new_path, hunk, &telling))
				return false;
		}
	}
	return telling >= TELLING_BYTES;
}

struct explanation {
	const char *why, *fix;
};

static struct explanation find_cause(const struct patch *patch, const char *root,
				     const struct patch_file *file, unsigned int hunk)
{
	struct patch_file alone = first_hunks(file, 1);

	if (failure_seems_applied(patch, root))
		return (struct explanation){ APPLIED_ALREADY, MERGED_FIX };
	if (file->old_path && !tree_mode(root, file->old_path))
		return (struct explanation){ "there is no such file", NULL };
	if (file->new_path && !str_eq(file->old_path, file->new_path) &&
	    tree_mode(root, file->new_path))
		return (struct explanation){ "the file that it creates exists already", NULL };
	if (!hunk || !file->old_path)
		return (struct explanation){ "the file is not the one that it was made from",
					     NULL };
	if (patch->flowed)
		return (struct explanation){
			"it was sent as format=flowed, which rewraps lines and drops white space",
			MAILER_FIX
		};
	alone.hunks.at += hunk - 1;
	if (scratch_would_apply(root, &alone, 1, "--reverse"))
		return (struct explanation){ "that hunk seems to be applied already", NULL };
	if (matches_but_for_space(root, file, alone.hunks.at))
		return (struct explanation){
			"it seems whitespace-damaged: its lines differ from the "
			"file's in white space alone",
			MAILER_FIX
		};
	if (scratch_would_apply(root, &alone, 1, "-C1"))
		return (struct explanation){
			"the lines around the change differ, so it needs a rebase", NULL
		};
	return (struct explanation){ "the file does not have the lines that it expects", NULL };
}

struct finding *failure_diagnose(struct result *result, const struct patch *patch, const char *root,
				 const char *said)
{
	const struct patch_file *file = failing_file(patch, root);
	unsigned int hunk = failing_hunk(file, root);
	struct explanation cause = find_cause(patch, root, file, hunk);
	struct finding *finding = failure_add(
		result, patch, file->old_path ? file->old_path : file->new_path, hunk, cause.why);

	finding->cure = cause.fix;
	finding->detail = said ? str_trim(result->arena, str_tail(said, 6)) : NULL;
	show_hunk(result, finding, file, hunk);
	return finding;
}
