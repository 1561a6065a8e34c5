// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/excerpt.h"

#include <ctype.h>
#include <string.h>

#include "base/map.h"
#include "base/str.h"
#include "csrc/token.h"
#include "stages/layout/search.h"

/* A function or a declaration at file scope. */
struct chunk {
	const struct token *first, *last;
	const struct token *function;
};

struct sifter {
	struct arena *arena;
	const char *text, *tag, *cache;
	struct map pointers; /* names that are declared to point to the struct */
};

bool is_allocator(const char *name)
{
	static const char *const layers[] = { "__", "devm_", "bpf_map_" };
	static const char *const families[] = {
		"kmalloc",	     "kzalloc",	      "kcalloc",	"krealloc",
		"kvmalloc",	     "kvzalloc",      "kvcalloc",	"kvrealloc",
		"vmalloc",	     "vzalloc",	      "vcalloc",	"kmemdup",
		"kvmemdup",	     "memdup_",	      "vmemdup_",	"kmem_cache_alloc",
		"kmem_cache_zalloc", "mempool_alloc", "memblock_alloc", "area_alloc",
	};

	for (size_t i = 0; i < ARRAY_SIZE(layers); i++)
		if (str_starts(name, layers[i]))
			name += strlen(layers[i]);
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		if (str_starts(name, families[i]))
			return true;
	return false;
}

/* Cheap enough for every file of the tree. */
static bool mentions_struct(const char *text, const char *tag)
{
	for (const char *at = text; (at = search_word(text, at, tag)); at++) {
		const char *before = at;

		while (before > text && isspace((unsigned char)before[-1]))
			before--;
		if (before - text >= 6 && !memcmp(before - 6, "struct", 6))
			return true;
	}
	return false;
}

static bool names_struct(const struct sifter *sifter, const struct token *token)
{
	return token_is(token, sifter->tag) && token_is(token - 1, "struct");
}

static bool ends_statement(const struct token *token)
{
	return !token->kind || token_is(token, ";") || token_is(token, "{") || token_is(token, "}");
}

/* Too many names only cost time, so every declarator up to the ";" counts. */
static void note_pointers(struct sifter *sifter, const struct token *token)
{
	bool naming = true;

	for (token++; !ends_statement(token); token++) {
		if (token_is(token, "(") || token_is(token, "="))
			naming = false;
		else if (token_is(token, ","))
			naming = token_is(token + 1, "*");
		else if (naming && token->kind == TOKEN_WORD)
			map_put(sifter->arena, &sifter->pointers, token->text, NULL);
	}
}

static bool statement_names_it(const struct sifter *sifter, const struct token *token)
{
	while (!ends_statement(token - 1))
		token--;
	for (; !ends_statement(token); token++)
		if (token_is(token, sifter->tag) || map_has(&sifter->pointers, token->text))
			return true;
	return false;
}

static bool is_lead(const struct sifter *sifter, const struct token *token)
{
	if (token->kind != TOKEN_WORD)
		return false;
	if (token_is(token, sifter->cache))
		return token_is(token + 1, "=");
	if (names_struct(sifter, token))
		return token_is(token + 1, ",") ||
		       (token[1].kind == TOKEN_WORD && !token_is(token + 2, "*"));
	return token_is(token + 1, "(") &&
	       (is_allocator(token->text) || strstr(token->text, "alloc_percpu")) &&
	       statement_names_it(sifter, token);
}

static bool next_chunk(struct chunk *chunk)
{
	const struct token *token = chunk->last + 1;

	*chunk = (struct chunk){ .first = token };
	for (; token->kind; token++) {
		if (token_function(token))
			chunk->function = token_function(token);
		chunk->last = token;
		if (!token->brace && token_is(token, chunk->function ? "}" : ";"))
			break;
	}
	return chunk->last != NULL;
}

static void add_text(struct buf *out, const struct sifter *sifter, const struct chunk *chunk)
{
	buf_add(out, sifter->text + chunk->first->offset,
		chunk->last->offset + chunk->last->length - chunk->first->offset);
	buf_putc(out, '\n');
}

/* Whether it declares a variable or member, which a function needs in order to know its type. */
static bool declares_pointer(const struct sifter *sifter, const struct chunk *chunk)
{
	int depth = 0;

	for (const struct token *token = chunk->first; token <= chunk->last; token++) {
		depth += token_is(token, "(") - token_is(token, ")");
		if (!depth && names_struct(sifter, token) && token_is(token + 1, "*") &&
		    token[2].kind && !token_is(token + 3, "("))
			return true;
	}
	return false;
}

static struct excerpt cut(const struct sifter *sifter, const struct chunk *chunk,
			  const char *context)
{
	struct excerpt excerpt = { .first = 1, .line = chunk->first->line };
	struct buf text = { .arena = sifter->arena };
	struct chunk own = *chunk;

	if (chunk->function) {
		excerpt.symbol = chunk->function->text;
		buf_puts(&text, context);
		for (; *context; context++)
			excerpt.first += *context == '\n';
	}
	/* spatch does not take SYSCALL_DEFINE2(...) for a function, and its body is all we need. */
	if (chunk->function && isupper((unsigned char)*chunk->function->text)) {
		while (own.first < own.last && !token_function(own.first))
			own.first++;
		excerpt.line = own.first->line;
		buf_printf(&text, "void defined_by_macro(void) ");
	}
	add_text(&text, sifter, &own);
	excerpt.text = buf_str(&text);
	return excerpt;
}

struct excerpts excerpts_of(struct arena *arena, const char *text, const char *tag,
			    const char *cache)
{
	struct sifter sifter = { arena, text, tag, .cache = cache };
	struct buf context = { .arena = arena };
	struct excerpts excerpts = { 0 };
	struct tokens tokens = { 0 };

	if (!mentions_struct(text, tag) && !search_word(text, text, cache))
		return excerpts;
	tokens_read(arena, text, &tokens);
	for (struct chunk chunk = { .last = tokens.code.at }; next_chunk(&chunk);) {
		bool lead = false;

		for (const struct token *token = chunk.first; token <= chunk.last; token++) {
			if (names_struct(&sifter, token))
				note_pointers(&sifter, token);
			lead = lead || is_lead(&sifter, token);
		}
		if (lead)
			vec_push(arena, &excerpts, cut(&sifter, &chunk, buf_str(&context)));
		if (!chunk.function && declares_pointer(&sifter, &chunk))
			add_text(&context, &sifter, &chunk);
	}
	return excerpts;
}
