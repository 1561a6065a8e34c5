// SPDX-License-Identifier: GPL-2.0-only
#include "series/damage.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"

/* No line that is looked for is longer. */
#define MAX_LINE 400

struct sign {
	const char *line; /* a pattern */
	const char *why;
};

#define COLOURED "it has colour codes; make the diff with --no-color"
#define COMBINED "it has the combined diff of a merge; name the merged range instead"

static const struct sign unread[] = {
	{ "*\033\\[*", COLOURED },
	{ "diff --c[co]* *", COMBINED },
	{ "[*][*][*][*][*][*][*][*][*][*][*][*][*][*][*]*",
	  "it is a context diff; make it with 'diff -u'" },
	{ "*<[hH][tT][mM][lL]*", "it is a web page; fetch the raw message or the mbox" },
	{ ">*@@ -[0-9]* @@*", "its diff is quoted; save the mail that it was quoted from" },
	{ "[ \t]*@@ -[0-9]* @@*", "its diff is indented; save it as git wrote it" },
	{ "@@ -[0-9]* @@*", "its hunks name no file; save it whole, as git wrote it" },
	{ " [0-9]* file* changed*", "it is cut short before its diff; save it again" },
};

static const struct sign partly_read[] = {
	{ "\033\\[*diff --git *", COLOURED },
	{ "diff --c[co]* *", COMBINED },
	{ "Only in +([! ]): *", "it names a file that it does not hold; make it with 'diff -ruN'" },
	{ "Binary files * and * differ", "it lacks binary data; make it with 'git diff --binary'" },
	{ "File * is a * while file * is a *", "it lacks a change of type; make it with git" },
};

/* The first line, at or after @text, that matches @pattern. */
static const char *find_line(const char *text, const char *pattern)
{
	char line[MAX_LINE + 1];

	while (*text) {
		size_t length = strcspn(text, "\n"), used = length < MAX_LINE ? length : MAX_LINE;

		*(char *)mempcpy(line, text, used) = '\0';
		if (fnmatch(pattern, line, FNM_EXTMATCH) == 0)
			return text;
		text += length + (text[length] != '\0');
	}
	return NULL;
}

const char *damage_explain(const char *text)
{
	if (strchr(text, '\r') && !strchr(text, '\n'))
		return "its lines end in CR alone; convert them to LF";
	for (size_t i = 0; i < ARRAY_SIZE(unread); i++)
		if (find_line(text, unread[i].line))
			return unread[i].why;
	return NULL;
}

bool damage_shows_diff(const char *text)
{
	return strstr(text, "@@ -") && find_line(text, "*([ \t])?(\033*)@@ -[0-9]* @@*");
}

bool text_is_cover_letter(const char *text)
{
	return find_line(text, "[! \t>+-]* ([1-9]*([0-9])):") || find_line(text, "Interdiff*:") ||
	       find_line(text, "Range-diff*:");
}

/* git's "---" and diffstat end the log message. */
static const char *find_diffstat(const char *text)
{
	for (; (text = find_line(text, "---")); text += strlen("---")) {
		const char *total = find_line(text, " +([0-9]) file?(s) changed*");
		const char *diff = strstr(text, "\ndiff --git ");

		if (!total || !diff || total < diff)
			return total;
	}
	return NULL;
}

static size_t changed_lines(const struct patch *patch)
{
	size_t count = 0;

	vec_each(file, &patch->files)
		vec_each(hunk, &file->hunks)
			for (const char *at = hunk->text; (at = strchr(at + 1, '\n'));)
				count += at[1] == '+' || at[1] == '-';
	return count;
}

/* Of " 2 files changed, 3 insertions(+), 1 deletion(-)", the sum of the last two. */
static size_t counted_lines(const char *total)
{
	size_t count = 0;

	while (*(total += strcspn(total, ",\n")) == ',')
		count += strtoul(++total, NULL, 10);
	return count;
}

const char *damage_find(struct arena *arena, const char *text, struct patch *patch)
{
	const char *total = find_diffstat(text), *first = find_line(text, "@@ -*"), *line;

	if (total && first && first < total && strstr(total, "\ndiff --git "))
		patch->damage = (struct patch_damage){
			.why = "its log message holds a diff, which git am takes for part of the patch",
			.fix = "Indent the diff in the log message.",
		};
	/* A patch that was edited by hand has a stale diffstat too, but it has its signature. */
	if (!patch->damage.why && total && counted_lines(total) > changed_lines(patch) &&
	    str_ends(str_trim(arena, text), str_trim(arena, patch->diff)))
		patch->damage.why = "it is cut short: its diffstat counts more lines than it has";
	for (size_t i = 0; !patch->damage.why && i < ARRAY_SIZE(partly_read); i++)
		if ((line = find_line(text, partly_read[i].line)))
			return arena_printf(arena, "at '%.*s': %s", (int)strcspn(line, "\n"), line,
					    partly_read[i].why);
	return NULL;
}
