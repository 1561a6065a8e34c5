// SPDX-License-Identifier: GPL-2.0-only
#include "series/mail_header.h"

#include <string.h>
#include <strings.h>

#include "base/str.h"

#define MAX_NESTING 8

static size_t block_length(const char *text)
{
	const char *end = *text == '\n' ? text : strstr(text, "\n\n");

	return end ? (size_t)(end - text) : strlen(text);
}

char *header_block(struct arena *arena, const char *text)
{
	return arena_printf(arena, "%.*s\n\n", (int)block_length(text), text);
}

char *header_value(struct arena *arena, const char *text, const char *name)
{
	const char *end = text + block_length(text);
	struct buf value = { .arena = arena };
	size_t length = strlen(name);
	bool inside = false;

	for (const char *line = text; line < end; line = strchrnul(line, '\n') + 1) {
		const char *start = line;

		if (*line != ' ' && *line != '\t') {
			inside = strncasecmp(line, name, length) == 0 && line[length] == ':';
			start += inside ? length + 1 : 0;
			buf_puts(&value, inside && value.length ? "," : "");
		}
		if (inside)
			buf_add(&value, start, strcspn(start, "\n"));
	}
	return str_trim(arena, buf_str(&value));
}

char *header_parameter(struct arena *arena, const char *text, const char *name,
		       const char *parameter)
{
	for (const char *at = header_value(arena, text, name); (at = strchr(at, ';'));) {
		at += strspn(at, "; \t");
		/* RFC 2231 writes a long one as "filename*0=". */
		if (strcspn(at, "=* ") != strlen(parameter) || !strchr(at, '=') ||
		    strncasecmp(at, parameter, strlen(parameter)) != 0)
			continue;
		at = strchr(at, '=');
		at += strspn(at, "= \t");
		return *at == '"' ? arena_strndup(arena, at + 1, strcspn(at + 1, "\"")) :
				    arena_strndup(arena, at, strcspn(at, "; \t"));
	}
	return NULL;
}

/* Each "left@right" of an address list or of a list of message ids, without names and comments. */
static struct strv addresses(struct arena *arena, const char *list)
{
	struct strv found = { 0 };

	for (size_t length; *list; list += length) {
		length = strcspn(list, " \t,;:<>\"(");
		if (*list == '"' || *list == '(') {
			for (length = 1; !strchr(*list == '"' ? "\"" : ")", list[length]);)
				length += list[length] == '\\' && list[length + 1] ? 2 : 1;
			length += list[length] != '\0';
		} else if (memchr(list, '@', length)) {
			strv_push(arena, &found, arena_strndup(arena, list, length));
		}
		length += !length;
	}
	return found;
}

/* Each "<...>". An id need not look like an address. */
static struct strv message_ids(struct arena *arena, const char *list)
{
	struct strv found = { 0 };

	while ((list = strchr(list, '<')) && strchr(list, '>')) {
		strv_push(arena, &found, arena_strndup(arena, list, strcspn(list, ">") + 1));
		list = strchr(list, '>');
	}
	return found;
}

static time_t read_date(const char *text)
{
	struct tm date = { 0 }, zone = { 0 };

	text = strptime(text + strcspn(text, "0123456789"), "%d %b %Y %H:%M", &date);
	if (text && *text == ':')
		text = strptime(text, ":%S", &date);
	if (!text)
		return 0;
	strptime(text, " %z", &zone);
	return timegm(&date) - zone.tm_gmtoff;
}

void header_read(struct arena *arena, struct mail *mail)
{
	struct envelope *envelope = &mail->patch.envelope;
	const char *text = mail->text, *id = header_value(arena, text, "Message-ID");
	const char *date = header_value(arena, text, "Date");
	struct strv from = addresses(arena, header_value(arena, text, "From"));
	struct strv reply_to = addresses(arena, header_value(arena, text, "Reply-To"));
	struct strv own = message_ids(arena, id);
	struct strv parents = message_ids(arena, header_value(arena, text, "In-Reply-To"));

	mail->patch.message_id = own.n ? own.at[0] : *id ? arena_printf(arena, "<%s>", id) : NULL;
	envelope->date = *date ? date : NULL;
	envelope->to = addresses(arena, header_value(arena, text, "To"));
	envelope->cc = addresses(arena, header_value(arena, text, "Cc"));
	envelope->references = message_ids(arena, header_value(arena, text, "References"));
	if (parents.n)
		strv_push_unique(arena, &envelope->references, parents.at[0]);
	if (envelope->references.n)
		mail->parent_id = parents.n ? parents.at[0] :
					      envelope->references.at[envelope->references.n - 1];
	mail->from = from.n ? from.at[from.n - 1] : NULL;
	mail->reply_to = reply_to.n ? reply_to.at[0] : NULL;
	strv_append(arena, &envelope->to, &reply_to);
	mail->sent = read_date(date);
}

/* The newline before the next line that is @mark alone, or @mark and "--". */
static const char *find_boundary(const char *text, const char *mark)
{
	while ((text = strstr(text, mark))) {
		const char *after = text + strlen(mark);

		if (str_starts(after, "--") || strchr("\n", after[strspn(after, " \t")]))
			break;
		text = after;
	}
	return text;
}

static bool has_type(const char *text, const char *type)
{
	SCRATCH(scratch);

	return strncasecmp(header_value(scratch, text, "Content-Type"), type, strlen(type)) == 0;
}

/* False if @text has no parts. */
static bool add_parts(struct arena *arena, const char *text, unsigned int depth, struct strv *parts)
{
	const char *boundary = header_parameter(arena, text, "Content-Type", "boundary");
	const char *mark = arena_printf(arena, "\n--%s", boundary ? boundary : ""), *at, *next;
	size_t before = parts->n;

	if (!boundary || !has_type(text, "multipart/") || depth == MAX_NESTING)
		return false;
	for (at = find_boundary(text, mark); at && !str_starts(at + strlen(mark), "--");
	     at = next) {
		const char *start = strchrnul(at + 1, '\n'), *part;

		next = find_boundary(start, mark);
		start += *start && start != next;
		part = next ? arena_strndup(arena, start, (size_t)(next - start)) : start;
		/* The HTML form of a text would bring its diff a second time. */
		if (parts->n > before && has_type(text, "multipart/alternative") &&
		    has_type(part, "text/html"))
			continue;
		if (!add_parts(arena, part, depth + 1, parts))
			strv_push(arena, parts, part);
	}
	return parts->n > before;
}

struct strv mime_parts(struct arena *arena, const char *text)
{
	struct strv parts = { 0 };

	add_parts(arena, text, 0, &parts);
	return parts;
}
