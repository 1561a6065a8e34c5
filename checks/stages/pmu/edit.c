// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/edit.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "series/diff.h"

#define TAB 8

static size_t end_of(const struct node *node)
{
	return node->last->offset + node->last->length;
}

struct edits edit_replace(struct arena *arena, const struct node *node, const char *text)
{
	struct edits edits = { 0 };

	if (node)
		vec_push(arena, &edits,
			 ((struct edit){ node->file, node->first->offset, end_of(node), text }));
	return edits;
}

static size_t width_of(const char *text, size_t length)
{
	size_t width = 0;

	for (size_t i = 0; i < length; i++)
		width = text[i] == '\t' ? width + TAB - width % TAB : width + 1;
	return width;
}

static bool starts_line(const struct syntax *file, const struct token *token)
{
	size_t line = syntax_line_start(file, token);

	return strspn(file->text + line, " \t") == token->offset - line;
}

struct edits edit_add_member(struct arena *arena, const struct node *beside, const char *member,
			     const char *value)
{
	bool field = beside->kind == NODE_FIELD;
	const struct token *name = field ? beside->first - 2 : node_kid(beside, 0)->last;
	const struct syntax *file = beside->file;
	size_t start = syntax_line_start(file, name), gap = name->offset + name->length;
	size_t column = width_of(file->text + start, name[1].offset - start);
	struct buf line = { .arena = arena };
	struct edits edits = { 0 };

	if (!starts_line(file, field ? name - 1 : beside->first) || name[1].line != name->line ||
	    (!field && !node_is(beside->parent->parent, NODE_BLOCK, NULL)))
		return edits;
	buf_add(&line, file->text + start, name->offset - start);
	buf_puts(&line, member);
	if (name[1].offset - gap > 1 || file->text[gap] == '\t')
		while (width_of(line.data, line.length) < column)
			buf_putc(&line, file->text[gap]);
	if (!strchr(" \t", line.data[line.length - 1]))
		buf_putc(&line, ' ');
	buf_printf(&line, "= %s%c\n", value, field ? ',' : ';');
	vec_push(arena, &edits, ((struct edit){ file, start, start, buf_str(&line) }));
	return edits;
}

/* The start of the first line after @token's that is not empty. */
static size_t next_line(const struct syntax *file, const struct token *token)
{
	const char *at = strchrnul(file->text + token->offset, '\n');

	return (size_t)(at + strspn(at, "\n") - file->text);
}

struct edits edit_hoist(struct arena *arena, const struct node *statement, const struct node *first)
{
	const struct syntax *file = statement->file;
	size_t to = next_line(file, first->first - 1), from = next_line(file, statement->first - 1);
	size_t end = next_line(file, statement->last);
	const char *moved = arena_strndup(arena, file->text + from, end > from ? end - from : 0);
	struct edits edits = { 0 };

	if (!starts_line(file, first->first) || !starts_line(file, statement->first) ||
	    !starts_line(file, statement->last + 1) || to > first->first->offset ||
	    from > statement->first->offset || memchr(file->text + to, '#', end - to))
		return edits;
	if (!str_ends(moved, "\n\n"))
		moved = arena_printf(arena, "%s\n", moved);
	vec_push(arena, &edits, ((struct edit){ file, to, to, moved }));
	/* Keep the empty line that parted the statements on either side. */
	end -= file->text[from - 2] != '\n' && file->text[end - 2] == '\n';
	vec_push(arena, &edits, ((struct edit){ file, from, end, "" }));
	return edits;
}

static bool collides(const struct edit *a, const struct edit *b)
{
	return a->file == b->file && ((a->start < b->end && b->start < a->end) ||
				      (a->start == b->start && str_eq(a->text, b->text)));
}

void edits_accept(struct arena *arena, struct edits *edits, const struct edits *fix)
{
	vec_each(edit, fix) {
		vec_each(known, edits)
			if (collides(edit, known))
				return;
	}
	vec_each(edit, fix)
		vec_push(arena, edits, *edit);
}

static char *edited(struct arena *arena, const struct edits *edits, const struct syntax *file)
{
	struct buf text = { .arena = arena };
	size_t length = strlen(file->text), skip = 0;

	for (size_t at = 0; at < length; at++) {
		vec_each(edit, edits) {
			if (edit->file != file || edit->start != at)
				continue;
			buf_puts(&text, edit->text);
			skip = edit->end > skip ? edit->end : skip;
		}
		if (at >= skip)
			buf_putc(&text, file->text[at]);
	}
	return buf_str(&text);
}

struct rewrite *rewrite_of(struct arena *arena, struct rewrites *rewrites, const char *path,
			   const char *text)
{
	vec_each(rewrite, rewrites)
		if (str_eq(rewrite->path, path))
			return rewrite;
	vec_push(arena, rewrites, ((struct rewrite){ path, text, text }));
	return &rewrites->at[rewrites->n - 1];
}

struct rewrites edits_apply(struct arena *arena, const struct edits *edits)
{
	struct rewrites rewrites = { 0 };

	vec_each(edit, edits) {
		struct rewrite *rewrite =
			rewrite_of(arena, &rewrites, edit->file->path, edit->file->text);

		if (rewrite->after == rewrite->before)
			rewrite->after = edited(arena, edits, edit->file);
	}
	return rewrites;
}

static char *diff_of(struct arena *arena, const struct rewrites *rewrites, const char *context,
		     struct error *err)
{
	SCRATCH(scratch);
	struct proc diff = { .cwd = fs_temp_dir(scratch, NULL, err) };

	if (!diff.cwd)
		return NULL;
	if (!rewrites->n)
		return arena_strdup(arena, "");
	vec_each(file, rewrites)
		if (!fs_write_text(arena_printf(scratch, "%s/a/%s", diff.cwd, file->path),
				   file->before, err) ||
		    !fs_write_text(arena_printf(scratch, "%s/b/%s", diff.cwd, file->path),
				   file->after, err))
			return NULL;
	strv_add(scratch, &diff.argv, "git", "diff", "--no-index", "--no-prefix", "--no-color",
		 "--no-ext-diff", context, "a", "b");
	strv_add(scratch, &diff.env, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		 "GIT_DIR=/dev/null");
	if (!proc_run(arena, &diff, err))
		return NULL;
	if (!diff.status || (diff.status == 1 && *diff.out))
		return diff.out;
	error_format(err, "git diff made no patch (exit %d): %s", diff.status, diff.err);
	return NULL;
}

char *rewrites_patch(struct arena *arena, const struct rewrites *rewrites, struct error *err)
{
	return diff_of(arena, rewrites, "-U3", err);
}

static bool is_wanted(const struct fix_places *places, long line)
{
	const struct fix_place *nearest = NULL;

	vec_each(place, places)
		if (!nearest || labs(place->line - line) < labs(nearest->line - line))
			nearest = place;
	return nearest && nearest->wanted;
}

/* Passes @count lines of *@text, and adds them to @out unless that is NULL. */
static void pass_lines(struct buf *out, const char **text, size_t count)
{
	const char *start = *text;

	for (; count && **text; count--)
		*text = strchrnul(*text, '\n') + (strchr(*text, '\n') != NULL);
	if (out)
		buf_add(out, start, (size_t)(*text - start));
}

bool rewrite_near(struct arena *arena, struct rewrite *rewrite, const char *after,
		  const struct fix_places *places, struct error *err)
{
	struct rewrite whole = { rewrite->path, rewrite->after, after };
	const char *diff = diff_of(arena, &(struct rewrites){ &whole, 1, 1 }, "-U0", err);
	const char *before = rewrite->after;
	struct buf text = { .arena = arena };
	struct patch patch = { 0 };
	unsigned int done = 0;

	if (!diff || !diff_parse(arena, diff, strlen(diff), 1, &patch, err))
		return false;
	vec_each(file, &patch.files) {
		vec_each(hunk, &file->hunks) {
			unsigned int same = hunk->old_start - (hunk->old_count != 0) - done;
			bool wanted = is_wanted(places, hunk->old_start);

			pass_lines(&text, &before, same);
			pass_lines(NULL, &after, same);
			pass_lines(wanted ? NULL : &text, &before, hunk->old_count);
			pass_lines(wanted ? &text : NULL, &after, hunk->new_count);
			done += same + hunk->old_count;
		}
	}
	buf_puts(&text, before);
	rewrite->after = buf_str(&text);
	return true;
}
