// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/syntax.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "csrc/label.h"

/* Of two spans with the same extent, the one whose role comes first is the outer. */
static const char roles[] = "dsifpvme";
/* Everything that walks the tree recurses, so deeper spans are left out. */
#define MAX_DEPTH 400

const struct smpl_rule syntax_rule = {
	.path = "cocci/facts/syntax.cocci",
	.planted = "int planted_init(struct perf_event *event)\n{\n\treturn -EINVAL;\n}\n",
	.expected = "e 3 8 3 15\n",
};

struct span {
	uint32_t first, last; /* token indexes */
	uint32_t role;
};

struct nester {
	struct arena *arena;
	struct syntax *file;
	const struct token_list *list;
	VEC(struct span) spans;
	size_t next;
};

/* The index of the last token that starts at or before @offset. */
static uint32_t token_at(const struct token_list *list, size_t offset)
{
	size_t low = 0, high = list->n;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (list->at[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}
	return (uint32_t)low;
}

static bool add_span(struct arena *scratch, struct nester *nester, const char *role,
		     const size_t extent[2])
{
	struct span span = { token_at(nester->list, extent[0]),
			     token_at(nester->list, extent[1] - 1), (uint32_t)(role - roles) };
	const struct token *first = &nester->list->at[span.first];
	const struct token *last = &nester->list->at[span.last];

	if (!first->kind || !last->kind || first->offset != extent[0] ||
	    last->offset + last->length != extent[1])
		return false;
	vec_push(scratch, &nester->spans, span);
	return true;
}

/* Reads "LINE COLUMN LINE COLUMN" as two offsets. */
static bool read_extent(const struct tokens *tokens, const char *text, size_t extent[2])
{
	for (size_t i = 0; i < 2; i++) {
		char *end;
		unsigned long line = strtoul(text, &end, 10);

		if (!line || line > tokens->lines.n)
			return false;
		extent[i] = tokens->lines.at[line - 1] + strtoul(end, &end, 10);
		text = end;
	}
	return extent[0] < extent[1];
}

static int outer_first(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	if (a->first != b->first)
		return a->first < b->first ? -1 : 1;
	if (a->last != b->last)
		return a->last > b->last ? -1 : 1;
	return (a->role > b->role) - (a->role < b->role);
}

static struct node *nest(struct nester *nester, unsigned int depth)
{
	const struct span *span = &nester->spans.at[nester->next++];
	struct node *node = arena_make(nester->arena, struct node);
	const struct span *previous = NULL;

	node->text = "";
	node->file = nester->file;
	node->first = &nester->list->at[span->first];
	node->last = &nester->list->at[span->last];
	while (nester->next < nester->spans.n) {
		const struct span *inner = &nester->spans.at[nester->next];

		if (inner->first > span->last)
			break;
		if (depth == MAX_DEPTH)
			nester->file->failure = "its code is nested too deeply to follow";
		if (inner->last > span->last || !outer_first(inner, span) || depth == MAX_DEPTH ||
		    (previous && inner->first <= previous->last)) {
			nester->next++;
			continue;
		}
		previous = inner;
		label_adopt(nester->arena, node, nest(nester, depth + 1));
	}
	return label_span(nester->arena, node, roles[span->role]);
}

/* Points each name at the latest declaration of it that is in scope. */
static void bind_names(struct arena *scratch, struct node *function)
{
	VEC(const struct node *) declared = { 0 };

	node_walk(node, function) {
		if (node->kind == NODE_VARIABLE && node->parent)
			vec_push(scratch, &declared, node);
		for (size_t i = node->kind == NODE_NAME ? declared.n : 0; i--;) {
			const struct node *variable = declared.at[i], *scope = variable->parent;

			if (scope->kind == NODE_DECLARATION)
				scope = scope->parent;
			if (str_eq(variable->text, node->text) && node_within(node, scope)) {
				((struct node *)node)->local = variable;
				break;
			}
		}
	}
}

/* Pads for the parameters before @parameter that have no name. */
static void add_parameter(struct arena *arena, struct node *function, struct node *parameter)
{
	size_t position = 0, depth = 0;

	for (const struct token *at = function->first; at < parameter->first; at++) {
		depth += token_is(at, "(");
		depth -= token_is(at, ")");
		position += depth == 1 && token_is(at, ",");
	}
	while (function->kids.n < position)
		label_adopt(arena, function, label_empty(arena, function));
	label_adopt(arena, function, parameter);
}

/* A function comes as its name, its parameters and its body, side by side. */
static void gather_code(struct arena *scratch, struct nester *nester)
{
	struct node *function = NULL;

	while (nester->next < nester->spans.n) {
		struct node *node = nest(nester, 0);

		if (node->kind == NODE_FUNCTION) {
			function = node;
		} else if (function && node->kind == NODE_VARIABLE) {
			add_parameter(nester->arena, function, node);
		} else if (function && node->kind == NODE_BLOCK) {
			label_adopt(nester->arena, function, node);
			function->last = node->last;
			bind_names(scratch, function);
			vec_push(nester->arena, &nester->file->top, function);
			function = NULL;
		} else if (node->kind == NODE_DECLARATION) {
			vec_push(nester->arena, &nester->file->top, node);
		}
	}
}

/* If the expression @body is the whole of a #define, that macro. */
static struct node *macro_of(struct arena *arena, struct node *body)
{
	const struct token *name = body->first - 1;
	bool parameters = token_is(name, ")");
	struct node *macro;

	if (parameters) {
		name = token_opener(name);
		name -= name->kind != TOKEN_END;
	}
	if (body->last[1].kind || !name->kind || !token_is(name - 1, "define"))
		return NULL;
	macro = label_empty(arena, body);
	macro->kind = parameters ? NODE_FUNCTION : NODE_VARIABLE;
	macro->macro = macro->internal = true;
	macro->text = name->text;
	macro->first = name;
	macro->last = body->last;
	for (const struct token *at = name + 1; at < body->first; at++) {
		struct node *parameter;

		if (at->kind != TOKEN_WORD)
			continue;
		parameter = label_empty(arena, macro);
		parameter->kind = NODE_VARIABLE;
		parameter->text = at->text;
		label_adopt(arena, macro, parameter);
	}
	label_adopt(arena, macro, body);
	return macro;
}

static void gather_macros(struct arena *scratch, struct nester *nester)
{
	while (nester->next < nester->spans.n) {
		struct node *body = nest(nester, 0), *macro;

		if (body->kind == NODE_STATEMENT && body->kids.n == 1)
			body = body->kids.at[0];
		macro = body->statement ? NULL : macro_of(nester->arena, body);
		if (!macro)
			continue;
		bind_names(scratch, macro);
		vec_push(nester->arena, &nester->file->top, macro);
	}
}

static void sort_spans(struct nester *nester)
{
	if (nester->spans.n)
		qsort(nester->spans.at, nester->spans.n, sizeof(struct span), outer_first);
}

struct syntax *syntax_build(struct arena *arena, const char *path, const struct smpl_source *source)
{
	SCRATCH(scratch);
	struct syntax *file = arena_make(arena, struct syntax);
	struct nester code = { .arena = arena, .file = file, .list = &file->tokens.code };
	struct nester macros = { .arena = arena, .file = file, .list = &file->tokens.directives };

	file->path = arena_strdup(arena, path);
	file->text = arena_strdup(arena, source->text);
	file->failure = arena_strdup(arena, source->failure);
	vec_each(name, &source->unparsed)
		strv_push(arena, &file->unparsed, arena_strdup(arena, *name));
	tokens_read(arena, file->text, &file->tokens);
	for (const char *line = source->facts; line && *line;) {
		const char *role = strchr(roles, *line);
		size_t extent[2];

		if (role && read_extent(&file->tokens, line + 1, extent) &&
		    !add_span(scratch, &code, role, extent))
			add_span(scratch, &macros, role, extent);
		line = strchrnul(line, '\n');
		line += *line == '\n';
	}
	sort_spans(&code);
	sort_spans(&macros);
	gather_code(scratch, &code);
	gather_macros(scratch, &macros);
	return file;
}
