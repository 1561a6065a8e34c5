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

/* The length of the number at @text, or 0. */
static size_t read_count(const char *text, unsigned int *count)
{
	size_t length = strspn(text, DIGITS);

	if (!length || length > MAX_DIGITS)
		return 0;
	*count = (unsigned int)strtoul(text, NULL, 10);
	return length;
}

static void read_tag(const char *tag, struct subject_tags *subject)
{
	unsigned int first, second;
	size_t length, more;

	subject->resend |= strcasecmp(tag, "RESEND") == 0;
	if (strncasecmp(tag, "RFC", strlen("RFC")) == 0) {
		subject->rfc = true;
		tag += strlen("RFC");
	}
	if (strncasecmp(tag, "PATCH", strlen("PATCH")) == 0)
		tag += strlen("PATCH");
	tag += *tag == '-' || *tag == '_';
	/* "v6.12" is a kernel, not a version of the series. */
	if (tolower((unsigned char)*tag) == 'v' && (length = read_count(tag + 1, &first)) &&
	    !tag[1 + length] && first) {
		subject->version = first;
	} else if ((length = read_count(tag, &first)) && tag[length] == '/' &&
		   (more = read_count(tag + length + 1, &second)) && !tag[length + 1 + more]) {
		subject->index = first;
		subject->total = second;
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

struct subject_tags subject_parse(struct arena *arena, const char *text)
{
	SCRATCH(scratch);
	struct subject_tags subject = { .version = 1 };
	const char *close;
	size_t length;

	for (;;) {
		if ((length = prefix_length(text, &subject))) {
			text += length;
		} else if (*text == '[' && (close = strchr(text, ']'))) {
			const char *inside =
				arena_strndup(scratch, text + 1, (size_t)(close - text - 1));
			struct strv tags = str_split(scratch, inside, " \t,");

			vec_each(tag, &tags)
				read_tag(*tag, &subject);
			text = close + 1;
		} else {
			subject.title = str_trim(arena, text);
			return subject;
		}
	}
}
