// SPDX-License-Identifier: GPL-2.0-only
/* The headers of a reply to all. Whatever the patch's own held, they add no header. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "report/mail_parts.h"
#include "report/prose.h"

#define HEADER_WIDTH 78
/* So that a line of one encoded word stays within RFC 2047's 76 characters. */
#define ENCODED_WIDTH 42
#define MAX_ADDRESS 250

static bool needs_encoding(const char *text)
{
	size_t word = 0;

	for (const char *at = text; *at; at++) {
		word = *at == ' ' ? 0 : word + 1;
		if (*at & 0x80 || word >= HEADER_WIDTH)
			return true;
	}
	/* A reader would decode this, line breaks and all. */
	return strstr(text, "=?") != NULL;
}

static void add_encoded(struct buf *out, const char *text)
{
	size_t start = out->length;

	buf_puts(out, "=?UTF-8?q?");
	for (; *text; text++) {
		bool continues = (*text & 0xc0) == 0x80;

		if (!continues && out->length - start > strlen("=?UTF-8?q?") + ENCODED_WIDTH) {
			buf_puts(out, "?=\n ");
			start = out->length;
			buf_puts(out, "=?UTF-8?q?");
		}
		if (isalnum((unsigned char)*text) || strchr(":[]/-.,", *text))
			buf_putc(out, *text);
		else
			buf_printf(out, "=%02X", (unsigned char)*text);
	}
	buf_puts(out, "?=\n");
}

static void add_subject(struct buf *out, const char *subject)
{
	subject = str_printable(out->arena, subject);
	if (needs_encoding(subject)) {
		buf_puts(out, "Subject: ");
		add_encoded(out, subject);
	} else {
		prose_wrap(out, "Subject: ", " ", HEADER_WIDTH, subject);
	}
}

/* The "left@right" of an address or a message id, or NULL if it is not plainly one. */
static const char *plain_address(struct arena *arena, const char *text)
{
	const char *bracket = text ? strrchr(text, '<') : NULL;

	if (bracket)
		text = arena_strndup(arena, bracket + 1, strcspn(bracket + 1, ">"));
	if (!text || !strchr(text, '@') || strlen(text) > MAX_ADDRESS || strstr(text, "=?"))
		return NULL;
	for (const char *at = text; *at; at++)
		if (!isgraph((unsigned char)*at) || strchr("<>()\\,;:\"", *at))
			return NULL;
	return text;
}

static const char *reply_subject(struct arena *arena, const struct result_patch *patch,
				 size_t patch_count)
{
	if (!patch)
		return "perfvet report";
	if (patch->mail_subject)
		return strncasecmp(patch->mail_subject, "Re:", strlen("Re:")) == 0 ?
			       patch->mail_subject :
			       arena_printf(arena, "Re: %s", patch->mail_subject);
	if (patch_count == 1)
		return arena_printf(arena, "Re: [PATCH] %s", patch->subject);
	return arena_printf(arena, "Re: [PATCH %u/%zu] %s", patch->number, patch_count,
			    patch->subject);
}

static void add_new(struct arena *arena, struct strv *list, const char *text)
{
	const char *address = plain_address(arena, text);

	vec_each(known, list)
		if (address && strcasecmp(*known, address) == 0)
			return;
	if (address)
		strv_push(arena, list, address);
}

static void add_recipients(struct buf *out, const struct result_patch *patch)
{
	struct strv all = { 0 };

	add_new(out->arena, &all, patch->envelope.sender);
	add_new(out->arena, &all, patch->author);
	vec_each(address, &patch->envelope.to)
		add_new(out->arena, &all, *address);
	vec_each(address, &patch->envelope.cc)
		add_new(out->arena, &all, *address);
	for (size_t i = 0; i < all.n; i++)
		buf_printf(out, "%s%s%s\n",
			   !i	  ? "To: " :
			   i == 1 ? "Cc: " :
				    " ",
			   all.at[i], i && i + 1 < all.n ? "," : "");
}

static void add_thread(struct buf *out, const struct result_patch *patch)
{
	const char *id = plain_address(out->arena, patch->message_id);
	struct strv ids = { 0 };

	if (!id)
		return;
	vec_each(reference, &patch->envelope.references)
		add_new(out->arena, &ids, *reference);
	add_new(out->arena, &ids, id);
	buf_printf(out, "In-Reply-To: <%s>\nReferences: <%s>\n", id,
		   strv_join(out->arena, &ids, ">\n <"));
}

void reply_header(struct buf *out, const struct result_patch *patch, size_t patch_count)
{
	/* git's own fixed date. From: and Date: are for whoever sends the mail. */
	buf_puts(out, "From perfvet Mon Sep 17 00:00:00 2001\n");
	if (patch)
		add_recipients(out, patch);
	add_subject(out, reply_subject(out->arena, patch, patch_count));
	if (patch)
		add_thread(out, patch);
	buf_puts(out, "MIME-Version: 1.0\n"
		      "Content-Type: text/plain; charset=UTF-8\n"
		      "Content-Transfer-Encoding: 8bit\n\n");
}
