// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/skipped.h"

#include <stdlib.h>

#include "base/str.h"
#include "csrc/words.h"

enum { SEEN_FUNCTION = 1, SEEN_CODE = 2 };

struct skip_search {
	struct arena *arena;
	const struct smpl_rule *rule;
	struct smpl_source *source;
	struct tokens tokens;
	uint8_t *seen; /* for each line */
};

static char *text_between(struct arena *arena, const struct skip_search *search,
			  const struct token *first, const struct token *last)
{
	return arena_strndup(arena, search->source->text + first->offset,
			     last->offset + last->length - first->offset);
}

/* With no words to go by, only an expression counts: "break;" leaves the frame nothing to see. */
static bool may_match(const struct skip_search *search, const struct token *first,
		      const struct token *last)
{
	SCRATCH(scratch);
	const char *text = text_between(scratch, search, first, last);
	const struct strv *words = &search->rule->words;

	return words->n && !strv_has(words, "") ? smpl_may_match(words, text) :
						  strpbrk(text, "(=") != NULL;
}

static void check_piece(const struct skip_search *search, const struct token *first,
			const struct token *last)
{
	if (!search->rule->every_line || first > last)
		return;
	for (uint32_t line = first->line; line <= last->line; line++)
		if (search->seen[line])
			return;
	if (may_match(search, first, last))
		*vec_add(search->arena, &search->source->skipped) =
			(struct smpl_piece){ text_between(search->arena, search, first, last),
					     first->line };
}

/* What the braces at @open hold, if they are a function's or an initialiser's. Returns its end. */
static const struct token *check_body(const struct skip_search *search, const struct token *open)
{
	SCRATCH(scratch);
	const struct token *name = token_function(open), *close = open + 1;

	while (close->brace)
		close++;
	close -= !close->kind;
	if (!name)
		check_piece(search, open, close);
	else if (!(search->seen[name->line] & SEEN_FUNCTION) &&
		 smpl_may_match(&search->rule->words, text_between(scratch, search, name, close)))
		strv_push(search->arena, &search->source->unparsed,
			  arena_strdup(search->arena, name->text));
	return close;
}

static void check_definitions(const struct skip_search *search)
{
	const struct token *start = search->tokens.code.at + 1;

	for (const struct token *at = start; at->kind; at++) {
		if (at->brace)
			continue;
		if (token_function(at) || (token_is(at, "{") && token_is(at - 1, "="))) {
			at = check_body(search, at);
			start = at + 1;
		} else if (token_is(at, ";") || !at[1].kind) {
			check_piece(search, start, at);
			start = at + 1;
		}
	}
}

/* @name follows "#define". */
static void check_macro(const struct skip_search *search, const struct token *name)
{
	bool parameters = token_is(name + 1, "(") && name[1].offset == name->offset + name->length;
	const struct token *head = parameters ? token_closer(name + 1) : name, *last = head;

	while (last->kind && last[1].kind)
		last++;
	check_piece(search, head + 1, last);
}

/* spatch reads only the first arm of an #if that stands within a statement or an initialiser. */
static void check_arm(const struct skip_search *search, const struct token *word)
{
	const struct token_list *directives = &search->tokens.directives;
	const struct token *end = word + 1, *first = search->tokens.code.at + 1, *after;

	for (int depth = 0; end < directives->at + directives->n - 1; end++) {
		if (!token_is(end - 1, "#") || end[-2].kind)
			continue;
		if (!depth && name_in(end->text, "el* endif"))
			break;
		depth += str_starts(end->text, "if") - token_is(end, "endif");
	}
	while (first->kind && first->offset < word->offset)
		first++;
	for (after = first; after->kind && after->offset < end->offset;)
		after++;
	check_piece(search, first, after - 1);
}

void skipped_list(struct arena *arena, const struct smpl_rule *rule, struct smpl_source *source,
		  const char *frame)
{
	SCRATCH(scratch);
	struct skip_search search = { arena, rule, .source = source };
	struct strv lines = str_lines(scratch, frame);

	tokens_read(scratch, source->text, &search.tokens);
	search.seen = arena_array(scratch, search.tokens.lines.n + 1, sizeof(*search.seen));
	vec_each(text, &lines) {
		size_t line = strtoul(*text + strcspn(*text, " "), NULL, 10);

		if (line <= search.tokens.lines.n)
			search.seen[line] |=
				str_starts(*text, "@line ") ? SEEN_CODE : SEEN_FUNCTION;
	}
	check_definitions(&search);
	vec_each(token, &search.tokens.directives) {
		if (!rule->every_line || !token_is(token, "#") || token[-1].kind || !token[1].kind)
			continue;
		if (token_is(token + 1, "define") && token[2].kind)
			check_macro(&search, token + 2);
		else if (str_starts(token[1].text, "el"))
			check_arm(&search, token + 1);
	}
}
