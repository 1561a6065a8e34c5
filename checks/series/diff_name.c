// SPDX-License-Identifier: GPL-2.0-only
/* File names in diffs: quoting, time stamps and prefixes. */
#include <ctype.h>
#include <string.h>

#include "series/diff.h"

/* Reads a C string from its opening quote, and sets @end to what follows it. */
static char *unquote(struct arena *arena, const char *text, const char **end)
{
	static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
	struct buf name = { .arena = arena };

	for (text++; *text && *text != '"'; text++) {
		const char *letter;

		if (*text != '\\' || !text[1]) {
			buf_putc(&name, *text);
		} else if (strspn(++text, "01234567") >= 3) {
			buf_putc(&name, (char)((text[0] - '0') << 6 | (text[1] - '0') << 3 |
					       (text[2] - '0')));
			text += 2;
		} else {
			letter = strchr(letters, *text);
			buf_putc(&name, letter ? controls[letter - letters] : *text);
		}
	}
	*end = text + (*text == '"');
	return buf_str(&name);
}

/* A mailer may have turned the tab before "2024-01-31 12:00" into spaces. */
static size_t name_length(const char *text)
{
	size_t length = strcspn(text, "\t");

	for (const char *at = text; !text[length] && (at = strchr(at, ' ')); at++)
		if (strspn(at + 1, "0123456789-") == strlen("2024-01-31") && at[11] == ' ' &&
		    isdigit((unsigned char)at[12]))
			length = (size_t)(at - text);
	while (length && text[length - 1] == ' ')
		length--;
	return length;
}

char *diff_read_name(struct arena *arena, const char *text)
{
	char *name = *text == '"' ? unquote(arena, text, &text) :
				    arena_strndup(arena, text, name_length(text));

	return str_eq(name, "/dev/null") ? NULL : name;
}

static const char *without_first(const char *path)
{
	const char *slash = strchr(path, '/');

	return slash ? slash + 1 : path;
}

bool diff_split_names(struct arena *arena, const char *text, const char **old, const char **new)
{
	char *copy = str_trim(arena, text);

	if (*text == '"') {
		*old = unquote(arena, text, &text);
		*new = diff_read_name(arena, text + (*text == ' '));
		return *new != NULL;
	}
	for (char *space = copy; (space = strchr(space, ' ')); *space++ = ' ') {
		*space = '\0';
		if (str_eq(without_first(copy), without_first(space + 1))) {
			*old = copy;
			*new = space + 1;
			return true;
		}
	}
	return false;
}

static bool starts_at_top(const char *path)
{
	return !strchr(path, '/') ||
	       str_starts_any(path, "Documentation/", "LICENSES/", "arch/", "block/", "certs/",
			      "crypto/", "drivers/", "fs/", "include/", "init/", "io_uring/",
			      "ipc/", "kernel/", "lib/", "mm/", "net/", "rust/", "samples/",
			      "scripts/", "security/", "sound/", "tools/", "usr/", "virt/");
}

/* "diff -u kernel/a.c.orig kernel/a.c" needs 0; "diff -ru kernel.orig kernel" needs 1. */
static int guess_strip(const char *old, const char *new)
{
	return (!old || starts_at_top(old) || *old == '/') && (!new || starts_at_top(new)) ? 0 : 1;
}

static void strip_name(const char **name, int strip)
{
	/* An absolute path, or one that starts with "..", stays so, to be refused. */
	for (; *name && **name != '/' && !str_starts(*name, "../") && strip > 0; strip--)
		*name = without_first(*name);
	while (*name && str_starts(*name, "./"))
		*name += strlen("./");
}

void diff_strip_names(const char **old, const char **new, int strip)
{
	if (strip == STRIP_GUESS)
		strip = guess_strip(*old, *new);
	strip_name(old, strip);
	strip_name(new, strip);
}

const char *diff_file_path(const struct patch_file *file)
{
	return file->new_path ? file->new_path : file->old_path;
}

bool diff_lacks_context(const struct patch_file *files, size_t count)
{
	bool inside = false;

	for (size_t i = 0; i < count; i++) {
		vec_each(hunk, &files[i].hunks) {
			if (strstr(hunk->text, "\n ") || strstr(hunk->text, "\n\n"))
				return false;
			inside |= hunk->old_start > (hunk->old_count != 0) || files[i].hunks.n > 1;
		}
	}
	return inside;
}

static void write_name(struct buf *out, const char *before, const char *prefix, const char *path,
		       const char *after)
{
	if (!path) {
		buf_printf(out, "%s/dev/null%s", before, after);
		return;
	}
	buf_printf(out, "%s\"%s", before, prefix);
	for (const unsigned char *c = (const unsigned char *)path; *c; c++)
		buf_printf(out, *c < ' ' || *c > '~' || *c == '"' || *c == '\\' ? "\\%03o" : "%c",
			   *c);
	buf_printf(out, "\"%s", after);
}

void diff_write_file(struct buf *out, const struct patch_file *file)
{
	const char *old = file->old_path, *new = file->new_path;
	unsigned int old_mode = file->old_mode, new_mode = file->new_mode;

	write_name(out, "diff --git ", "a/", old ? old : new, " ");
	write_name(out, "", "b/", new ? new : old, "\n");
	if (!old)
		buf_printf(out, "new file mode %o\n", new_mode);
	else if (!new)
		buf_printf(out, "deleted file mode %o\n", old_mode);
	else if (old_mode && new_mode)
		buf_printf(out, "old mode %o\nnew mode %o\n", old_mode, new_mode);
	if (old && new && !str_eq(old, new)) {
		write_name(out, file->copy ? "copy from " : "rename from ", "", old, "\n");
		write_name(out, file->copy ? "copy to " : "rename to ", "", new, "\n");
	}
	if (file->literal) {
		buf_printf(out, "index %s\nGIT binary patch\n%s", file->index ? file->index : "",
			   file->literal);
	} else if (file->hunks.n) {
		write_name(out, "--- ", "a/", old, "\n");
		write_name(out, "+++ ", "b/", new, "\n");
		vec_each(hunk, &file->hunks)
			buf_add(out, hunk->text, hunk->size);
	}
}

char *diff_hunk_text(struct arena *arena, const struct patch_file *file, const struct hunk *hunk)
{
	const char *old = file->old_path, *new = file->new_path;

	return arena_printf(arena, "diff --git a/%s b/%s\n--- %s%s\n+++ %s%s\n%s", old ? old : new,
			    new ? new : old, old ? "a/" : "", old ? old : "/dev/null",
			    new ? "b/" : "", new ? new : "/dev/null", hunk->text);
}
