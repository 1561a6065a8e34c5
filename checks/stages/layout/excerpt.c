// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/excerpt.h"

#include <ctype.h>
#include <string.h>

#include "base/map.h"
#include "base/str.h"
#include "base/word.h"
#include "csrc/token.h"

/* A function or a declaration at file scope. */
struct top_level {
	const struct token *first, *last;
	const struct token *function;
};

struct excerpt_scan {
	struct arena *arena;
	const char *text, *tag, *cache;
	struct map pointers; /* names that are declared to point to the struct */
};

bool is_allocator(const char *name)
{
	static const char *const layers[] = { "__", "devm_", "bpf_map_" };

	for (size_t i = 0; i < ARRAY_SIZE(layers); i++)
		if (str_starts(name, layers[i]))
			name += strlen(layers[i]);
	return str_starts_any(name, "kmalloc", "kzalloc", "kcalloc", "krealloc", "kvmalloc",
			      "kvzalloc", "kvcalloc", "kvrealloc", "vmalloc", "vzalloc", "vcalloc",
			      "kmemdup", "kvmemdup", "memdup_", "vmemdup_", "kmem_cache_alloc",
			      "kmem_cache_zalloc", "mempool_alloc", "memblock_alloc", "area_alloc");
}

/* Cheap enough for every file of the tree. */
static bool mentions_struct(const char *text, const char *tag)
{
	for (const char *at = text; (at = word_find(at, tag)); at += strlen(tag)) {
		const char *before = at;

		while (before > text && isspace((unsigned char)before[-1]))
			before--;
		if (before - text >= 6 && !memcmp(before - 6, "struct", 6))
			return true;
	}
	return false;
}

static bool names_struct(const struct excerpt_scan *scan, const struct token *token)
{
	return token_is(token, scan->tag) && token_is(token - 1, "struct");
}

static bool ends_statement(const struct token *token)
{
	return !token->kind || token_is(token, ";") || token_is(token, "{") || token_is(token, "}");
}

/* Adds every declarator up to the ";" to .pointers. A name too many only costs spatch time. */
static void note_pointers(struct excerpt_scan *scan, const struct token *token)
{
	bool naming = true;

	for (token++; !ends_statement(token); token++) {
		if (token_is(token, "(") || token_is(token, "="))
			naming = false;
		else if (token_is(token, ","))
			naming = token_is(token + 1, "*");
		else if (naming && token->kind == TOKEN_WORD)
			map_put(scan->arena, &scan->pointers, token->text, NULL);
	}
}

static bool statement_names_it(const struct excerpt_scan *scan, const struct token *token)
{
	while (!ends_statement(token - 1))
		token--;
	for (; !ends_statement(token); token++)
		if (token_is(token, scan->tag) || map_has(&scan->pointers, token->text))
			return true;
	return false;
}

static bool may_allocate(const struct excerpt_scan *scan, const struct token *token)
{
	if (token->kind != TOKEN_WORD)
		return false;
	if (token_is(token, scan->cache))
		return token_is(token + 1, "=");
	if (names_struct(scan, token))
		return token_is(token + 1, ",") ||
		       (token[1].kind == TOKEN_WORD && !token_is(token + 2, "*"));
	return token_is(token + 1, "(") &&
	       (is_allocator(token->text) || strstr(token->text, "alloc_percpu")) &&
	       statement_names_it(scan, token);
}

static bool next_top_level(struct top_level *item)
{
	const struct token *token = item->last + 1;

	*item = (struct top_level){ .first = token };
	for (; token->kind; token++) {
		if (token_function(token))
			item->function = token_function(token);
		item->last = token;
		if (!token->brace && token_is(token, item->function ? "}" : ";"))
			break;
	}
	return item->last != NULL;
}

static void add_text(struct buf *out, const struct excerpt_scan *scan, const struct top_level *item)
{
	buf_add(out, scan->text + item->first->offset,
		item->last->offset + item->last->length - item->first->offset);
	buf_putc(out, '\n');
}

/* Whether it declares a variable or member, which a function needs in order to know its type. */
static bool declares_pointer(const struct excerpt_scan *scan, const struct top_level *item)
{
	int depth = 0;

	for (const struct token *token = item->first; token <= item->last; token++) {
		depth += token_is(token, "(") - token_is(token, ")");
		if (!depth && names_struct(scan, token) && token_is(token + 1, "*") &&
		    token[2].kind && !token_is(token + 3, "("))
			return true;
	}
	return false;
}

static struct excerpt cut(const struct excerpt_scan *scan, const struct top_level *item,
			  const char *context)
{
	struct excerpt excerpt = { .first = 1, .line = item->first->line };
	struct buf text = { .arena = scan->arena };
	struct top_level own = *item;

	if (item->function) {
		excerpt.symbol = item->function->text;
		buf_puts(&text, context);
		for (; *context; context++)
			excerpt.first += *context == '\n';
	}
	/* spatch does not take SYSCALL_DEFINE2(...) for a function, and its body is all we need. */
	if (item->function && isupper((unsigned char)*item->function->text)) {
		while (own.first < own.last && !token_function(own.first))
			own.first++;
		excerpt.line = own.first->line;
		buf_printf(&text, "void defined_by_macro(void) ");
	}
	add_text(&text, scan, &own);
	excerpt.text = buf_str(&text);
	return excerpt;
}

struct excerpts excerpts_of(struct arena *arena, const char *text, const char *tag,
			    const char *cache)
{
	struct excerpt_scan scan = { arena, text, tag, .cache = cache };
	struct buf context = { .arena = arena };
	struct excerpts excerpts = { 0 };
	struct tokens tokens = { 0 };

	if (!mentions_struct(text, tag) && !word_find(text, cache))
		return excerpts;
	tokens_read(arena, text, &tokens);
	for (struct top_level item = { .last = tokens.code.at }; next_top_level(&item);) {
		bool wanted = false;

		for (const struct token *token = item.first; token <= item.last; token++) {
			if (names_struct(&scan, token))
				note_pointers(&scan, token);
			wanted = wanted || may_allocate(&scan, token);
		}
		if (wanted)
			vec_push(arena, &excerpts, cut(&scan, &item, buf_str(&context)));
		if (!item.function && declares_pointer(&scan, &item))
			add_text(&context, &scan, &item);
	}
	return excerpts;
}
