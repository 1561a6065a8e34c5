// SPDX-License-Identifier: GPL-2.0-only
#include "tree/plain_edit.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "tree/paths.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

bool edit_adds_enumerators(struct arena *arena, const char *old, const char *new,
			   struct strv *names)
{
	SCRATCH(scratch);
	struct strv before = str_lines(scratch, old ? old : "");
	struct strv after = str_lines(scratch, new ? new : "");
	size_t kept = 0;

	vec_each(line, &after) {
		const char *name = *line + strspn(*line, "\t ");
		size_t length = strspn(name, CAPITALS);

		if (kept < before.n && str_eq(*line, before.at[kept]))
			kept++;
		else if (!length || !str_eq(name + length, ","))
			return false;
		else if (names)
			strv_push(arena, names, arena_strndup(arena, name, length));
	}
	return old && new &&kept == before.n;
}

/* "obj-$(CONFIG_DEMO) += demo.o sub/", or "demo-y := core.o". */
static bool lists_objects(struct arena *arena, const char *line)
{
	struct strv words = str_split(arena, line, " \t");
	const char *option = words.n ? strstr(words.at[0], "-$(CONFIG_") : NULL;

	if (!words.n || (*line == '#' && !strchr(line, '$')))
		return true;
	if (words.n < 3 || *line == '\t' || !str_is_any(words.at[1], "+=", ":=", "="))
		return false;
	if (option ? !str_eq(option + 3 + word_length(option + 3), ")") :
		     !str_ends_any(words.at[0], "-y", "-objs"))
		return false;
	if (option)
		words.at[0] = arena_strndup(arena, words.at[0], (size_t)(option - words.at[0]));
	for (size_t i = 2; i < words.n; i++)
		if (!is_word_char(*words.at[i]) || !path_is_plain(words.at[i]) ||
		    strstr(words.at[i], "..") || !str_ends_any(words.at[i], ".o", "/"))
			return false;
	return path_is_plain(words.at[0]);
}

/* Kconfig drops what it cannot read, so any line with at most one word before "=" may assign. */
static bool may_assign(const char *line)
{
	size_t words = 0, length = strcspn(line, "=");

	for (size_t i = 0; i < length; i++)
		words += is_word_char(line[i]) && (!i || strchr(" \t", line[i - 1]));
	return line[length] && words < 2 && line[strspn(line, " \t")] != '#';
}

/* Help is held to this too, so that nothing depends on where it ends. */
static bool is_plain_kconfig(const char *line)
{
	return !strchr(line, '$') && !may_assign(line) &&
	       !(strpbrk(line, "\"'") && (word_find(line, "default") || strstr(line, "def_") ||
					  word_find(line, "range") || word_find(line, "source")));
}

/* The lines that could run something. */
static const char *active_lines(struct arena *arena, const char *text, bool kconfig)
{
	char *joined = arena_strdup(arena, text ? text : "");
	struct strv lines, active = { 0 };
	bool commented = false;

	/* A backslash that is left makes its line active. Kconfig continues no comment. */
	for (char *at = joined; *at; at++) {
		commented = *at != '\n' && (commented || *at == '#');
		if (!commented && str_starts(at, "\\\n"))
			at[0] = at[1] = ' ';
	}
	lines = str_lines(arena, joined);
	vec_each(line, &lines)
		if (strpbrk(*line, "\\\r") ||
		    !(kconfig ? is_plain_kconfig(*line) : lists_objects(arena, *line)))
			strv_push(arena, &active, *line);
	return strv_join(arena, &active, "\n");
}

bool edit_runs_nothing(const char *path, const char *old, const char *new)
{
	SCRATCH(scratch);
	bool kconfig = path_kind(path) == PATH_KCONFIG && str_starts(path_base(path), "Kconfig");

	/* "tool-objs += x.o" puts code into a program of hostprogs or userprogs. */
	if (!new || (!kconfig && (path_kind(path) != PATH_MAKEFILE || strstr(new, "progs"))))
		return false;
	return str_eq(active_lines(scratch, old, kconfig), active_lines(scratch, new, kconfig));
}
