// SPDX-License-Identifier: GPL-2.0-only
/* What "Re: [RFC PATCH v2 3/5] title" says about a message's place in a series. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "series/mail.h"

#define DIGITS "0123456789"
#define MAX_DIGITS 6

/* Passes the number at *@text, if there is one. */
static bool read_count(const char **text, unsigned int *count)
{
	size_t length = strspn(*text, DIGITS);

	if (!length || length > MAX_DIGITS)
		return false;
	*count = (unsigned int)strtoul(*text, NULL, 10);
	*text += length;
	return true;
}

/* Passes @word at *@text, and what joins it to the next, as in "RFC/PATCH" and "PATCH-v2". */
static bool read_word(const char **text, const char *word)
{
	if (strncasecmp(*text, word, strlen(word)) != 0)
		return false;
	*text += strlen(word);
	*text += strspn(*text, "-_/:");
	return true;
}

/* "v5", "v5.1" or "v5b". "v6.12.3" and "v4l" are none. */
static bool read_version(const char **tag, struct subject_tags *subject)
{
	const char *at = *tag;
	unsigned int major, minor = 0;
	bool point;

	if (!(read_word(&at, "v") || read_word(&at, "rev")) || !read_count(&at, &major) || !major)
		return false;
	point = *at == '.';
	at += point;
	if (point && (!read_count(&at, &minor) || minor >= VERSION_UNIT))
		return false;
	if (!point && *at >= 'a' && *at <= 'f')
		minor = (unsigned int)(*at++ - 'a') + 1;
	if (!strchr("/-_:", *at))
		return false;
	*(point ? &subject->point : &subject->version) = major * VERSION_UNIT + minor;
	*tag = at + (*at != '\0');
	return true;
}

static void read_number(const char *tag, struct subject_tags *subject)
{
	const char *at = tag + (*tag == '#');
	unsigned int index, total;

	if (read_count(&at, &index) && *at++ == '/' && read_count(&at, &total) && total &&
	    strchr(":)", *at)) {
		subject->index = index;
		subject->total = total;
	} else if (strchr(tag, '/') && (isdigit((unsigned char)tag[*tag == '-']) ||
					isdigit((unsigned char)strchr(tag, '/')[1]))) {
		subject->odd_number = true;
	}
}

static void read_tag(const char *tag, struct subject_tags *subject)
{
	unsigned int major, minor;

	for (;;) {
		if (read_word(&tag, "RFC") || read_word(&tag, "RFT"))
			subject->rfc = true;
		else if (read_word(&tag, "RESEND") || read_word(&tag, "REPOST") ||
			 read_word(&tag, "RESENT"))
			subject->resend = true;
		else if (read_word(&tag, "PATCH") || read_version(&tag, subject))
			subject->tagged = true;
		else
			break;
	}
	read_number(tag, subject);
	/* "6.6", "6.6.y", "v6.12.3", "5.10/5.15" */
	tag += *tag == 'v';
	if (read_count(&tag, &major) && *tag++ == '.' && read_count(&tag, &minor) && major > 2 &&
	    minor < VERSION_UNIT && !subject->branch && (*tag != '/' || strchr(tag, '.'))) {
		subject->branch = major * VERSION_UNIT + minor;
		subject->odd_number = false;
	}
}

/* Mercurial writes "1 of 3", and people "1 / 3" and "take 2". */
static void read_tags(const char *text, size_t length, struct subject_tags *subject)
{
	SCRATCH(scratch);
	struct strv words = str_split(scratch, arena_strndup(scratch, text, length), " \t,;[](");

	for (size_t i = 0; i < words.n; i++) {
		const char *word = words.at[i];

		if (i + 2 < words.n && str_is_any(words.at[i + 1], "of", "Of", "OF", "/")) {
			word = arena_printf(scratch, "%s/%s", word, words.at[i + 2]);
			i += 2;
		} else if (i + 1 < words.n && str_is_any(word, "take", "Take", "v", "V")) {
			word = arena_printf(scratch, "v%s", words.at[++i]);
		}
		read_tag(word, subject);
	}
}

static size_t prefix_length(const char *text, struct subject_tags *subject)
{
	static const char *const replies[] = { "Re:",	"Re :",	  "Aw:",  "Sv:",
					       "回复:", "回复：", "答复:" };
	static const char *const forwards[] = { "Fwd:", "Fw:" };

	for (size_t i = 0; i < ARRAY_SIZE(replies); i++) {
		if (strncasecmp(text, replies[i], strlen(replies[i])) == 0) {
			subject->reply = true;
			return strlen(replies[i]);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(forwards); i++)
		if (strncasecmp(text, forwards[i], strlen(forwards[i])) == 0)
			return strlen(forwards[i]);
	return strspn(text, " \t");
}

/* Of the brackets that @text starts with, which may nest; else 0. */
static size_t bracket_length(const char *text)
{
	size_t depth = 0;

	for (size_t i = 0; *text == '[' && text[i]; i++) {
		depth += text[i] == '[';
		if (text[i] == ']' && !--depth)
			return i + 1;
	}
	return 0;
}

struct subject_tags subject_parse(struct arena *arena, const char *text)
{
	struct subject_tags subject = { 0 };

	for (size_t length = 1; length; text += length)
		if (!(length = prefix_length(text, &subject)) && (length = bracket_length(text)))
			read_tags(text, length, &subject);
	subject.title = str_trim(arena, text);
	subject.odd_number &= !subject.total;
	return subject;
}

const char *version_name(struct arena *arena, unsigned int version)
{
	unsigned int major = version ? version / VERSION_UNIT : 1, minor = version % VERSION_UNIT;

	return minor ? arena_printf(arena, "v%u.%u", major, minor) :
		       arena_printf(arena, "v%u", major);
}
