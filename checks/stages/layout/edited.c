// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/edited.h"

#include "base/str.h"
#include "csrc/token.h"
#include "tree/paths.h"
#include "tree/view.h"

static bool is_keyword(const struct token *token)
{
	return token_is(token, "struct") || token_is(token, "union");
}

/* "struct" or "union", if only attributes such as __aligned(8) lie between that and @name. */
static const char *keyword_before(const struct token *name)
{
	const struct token *token = name - 1;

	while (token->kind && (token_is(token, ")") || str_starts(token->text, "__"))) {
		token = token_is(token, ")") ? token_opener(token) : token;
		token -= token->kind != TOKEN_END;
	}
	return is_keyword(token) ? token->text : NULL;
}

/* @open is a "{" at file scope, and @end the ";" after its "}". */
static struct type_name name_of(const struct token *open, const struct token *end)
{
	const struct token *name = open - 1;

	if (name->kind != TOKEN_WORD)
		return (struct type_name){ 0 };
	if (!is_keyword(name))
		return (struct type_name){ keyword_before(name), .name = name->text };
	while (end > open && !token_is(end - 1, "}"))
		end--;
	while (str_starts(end->text, "__") && end[1].kind == TOKEN_WORD)
		end++;
	return (struct type_name){ token_is(name - 1, "typedef") ? "typedef" : NULL,
				   .name = end->text };
}

struct map definitions_in(struct arena *arena, const char *path, const char *text)
{
	SCRATCH(scratch);
	struct tokens tokens = { 0 };
	struct map found = { 0 };

	tokens_read(scratch, text ? text : "", &tokens);
	vec_each(token, &tokens.code) {
		const struct token *end = token + 1;
		struct definition_text *definition;
		struct type_name name;

		if (token->brace || !token_is(token, "{") || token[-1].kind != TOKEN_WORD)
			continue;
		while (end->kind && (end->brace || !token_is(end, ";")))
			end++;
		name = name_of(token, end);
		if (!name.keyword || !end->kind)
			continue;
		/* The arms of an #if can each have one. */
		definition = map_get(&found, name.name);
		definition = definition ? definition : arena_make(arena, struct definition_text);
		*definition = (struct definition_text){
			{ arena_strdup(arena, name.keyword), arena_strdup(arena, name.name), path },
			arena_printf(arena, "%s%.*s", definition->text ? definition->text : "",
				     (int)(end->offset - token->offset), text + token->offset),
		};
		map_put(arena, &found, name.name, definition);
	}
	return found;
}

struct edited_structs edited_structs_find(struct arena *arena, const struct series_scope *scope)
{
	struct view base = scope_view(scope, 0), tip = scope_view(scope, scope->tip);
	VEC(const struct definition_text *) arrived = { 0 };
	struct edited_structs edited = { 0 };
	struct map left = { 0 };

	vec_each(path, &scope->touched) {
		SCRATCH(scratch);
		struct map old, now;

		if (path_kind(*path) != PATH_C && path_kind(*path) != PATH_HEADER)
			continue;
		old = definitions_in(arena, *path, view_read(scratch, &base, *path));
		now = definitions_in(arena, *path, view_read(scratch, &tip, *path));
		vec_each(entry, &old.entries)
			if (!map_has(&now, entry->key))
				map_put(arena, &left, entry->key, entry->value);
		vec_each(entry, &now.entries) {
			const struct definition_text *before = map_get(&old, entry->key),
						     *after = entry->value;

			if (!before)
				vec_push(arena, &arrived, after);
			else if (!str_eq(before->text, after->text))
				*vec_add(arena, &edited) =
					(struct edited_struct){ before->name, after->name };
		}
	}
	vec_each(after, &arrived) {
		const struct definition_text *before = map_get(&left, (*after)->name.name);

		if (before && !str_eq(before->text, (*after)->text))
			*vec_add(arena, &edited) =
				(struct edited_struct){ before->name, (*after)->name };
	}
	return edited;
}
