// SPDX-License-Identifier: GPL-2.0-only
/* The constants of program.h. */
#include <stdlib.h>

#include "base/str.h"
#include "csrc/types.h"

/* Constants may refer to one another in a circle. */
#define MAX_STEPS 200

bool constant_fold(const char *op, uint64_t left, uint64_t right, uint64_t *result)
{
	if (str_eq(op, "=="))
		*result = left == right;
	else if (str_eq(op, "<"))
		*result = (int64_t)left < (int64_t)right;
	else if (str_eq(op, "+") || str_eq(op, "-"))
		*result = *op == '+' ? left + right : left - right;
	else if (str_eq(op, "&") || str_eq(op, "|"))
		*result = *op == '&' ? left & right : left | right;
	else if (str_eq(op, "*") || str_eq(op, "^"))
		*result = *op == '*' ? left * right : left ^ right;
	else if ((str_eq(op, "/") || str_eq(op, "%")) && (int64_t)left >= 0 && (int64_t)right > 0)
		*result = *op == '/' ? left / right : left % right;
	else if ((str_eq(op, "<<") || str_eq(op, ">>")) && right < 64)
		*result = *op == '<' ? left << right : left >> right;
	else
		return false;
	return true;
}

static bool evaluate(const struct c_program *program, const struct node *node, uint64_t *value,
		     int *steps);

/* The trees leave out "[index] =". An index of one word or number is read from the tokens. */
static bool entry_index(const struct c_program *program, const struct node *entry, uint64_t *value,
			int *steps)
{
	const struct token *word = entry->first - 3;
	const struct node index = { word->kind == TOKEN_WORD ? NODE_NAME : NODE_NUMBER,
				    .text = word->text, .file = entry->file,
				    .ifdef = entry->ifdef };

	return token_is(word + 1, "]") && token_is(word - 1, "[") &&
	       name_in(word[-2].text, "{ ,") && evaluate(program, &index, value, steps);
}

/* Without a size, the entries are counted. A kernel macro among them may hold several. */
static bool count_entries(const struct c_program *program, const struct node *table,
			  uint64_t *value, int *steps)
{
	uint64_t next = 0;

	*value = 0;
	vec_each(entry, &table->kids) {
		if ((*entry)->kind == NODE_CALL || (*entry)->kind == NODE_FIELD ||
		    (*entry)->ifdef != table->ifdef ||
		    (!name_in((*entry)->first[-1].text, "{ ,") &&
		     !entry_index(program, *entry, &next, steps)))
			return false;
		*value = ++next > *value ? next : *value;
	}
	return table->braces;
}

static bool array_length(const struct c_program *program, const struct node *array, uint64_t *value,
			 int *steps)
{
	const struct node *size = program_extent(program, array);

	if (node_is(size, NODE_EMPTY, NULL))
		return count_entries(program, program_declaration(program, array), value, steps);
	return evaluate(program, size, value, steps);
}

static bool evaluate(const struct c_program *program, const struct node *node, uint64_t *value,
		     int *steps)
{
	const struct node *first = node_kid(node, 0), *base = node;
	uint64_t left = 0;

	if (!node || --*steps < 0)
		return false;
	switch (node->kind) {
	case NODE_NUMBER:
		*value = strtoull(node->text, NULL, 0);
		return true;
	case NODE_NAME:
		base = program_variable(program, node);
		base = base ? base : map_get(&program->interface, node->text);
		/* Another arm of the #if may give it another value. */
		return base && base->constant && !ifdef_open(base->ifdef, node->ifdef) &&
		       evaluate(program, base, value, steps);
	case NODE_ENUMERATOR:
		while (!base->kids.n && base->position && base->ifdef == node->parent->ifdef)
			base = node_kid(node->parent, base->position - 1);
		if (base->ifdef != node->parent->ifdef ||
		    (base->kids.n && !evaluate(program, node_kid(base, 0), &left, steps)))
			return false;
		*value = left + node->position - base->position;
		return true;
	case NODE_VARIABLE:
	case NODE_CAST:
		return !node->braces && evaluate(program, first, value, steps);
	case NODE_CALL:
		return node_calls(node, "ARRAY_SIZE") &&
		       array_length(program, node_argument(node, 0), value, steps);
	case NODE_BINARY:
		return evaluate(program, first, &left, steps) &&
		       evaluate(program, node_last(node), value, steps) &&
		       constant_fold(node->text, left, *value, value);
	default:
		return node_is(node, NODE_UNARY, "-") && evaluate(program, first, value, steps) &&
		       constant_fold("-", 0, *value, value);
	}
}

bool program_constant(const struct c_program *program, const struct node *node, int64_t *value)
{
	int steps = MAX_STEPS;

	return evaluate(program, node, (uint64_t *)value, &steps);
}

bool program_length(const struct c_program *program, const struct node *array, int64_t *length)
{
	int steps = MAX_STEPS;

	return array_length(program, array, (uint64_t *)length, &steps) && *length > 0;
}

bool interface_constant(const struct c_program *program, const char *name, int64_t *value)
{
	return program_constant(program, map_get(&program->interface, name), value);
}

static void index_interface(struct c_program *program, const char *text)
{
	struct syntax *file = syntax_new(program->arena, "", text);

	syntax_parse(program->arena, file, NULL);
	vec_each(top, &file->top) {
		node_walk(node, *top) {
			if (node->kind == NODE_ENUMERATOR) {
				map_put(program->arena, &program->interface, node->text, node);
			} else if (node->kind == NODE_SLOT && node->owner) {
				const char *key = arena_printf(program->arena, "%s.", node->owner);

				map_put(program->arena, &program->interface, key, node);
				key = arena_printf(program->arena, "%s%s", key, node->text);
				map_put(program->arena, &program->interface, key, node);
			}
		}
	}
}

void program_add_interface(struct c_program *program, const char *text)
{
	SCRATCH(scratch);
	struct buf enums = { .arena = program->arena };
	struct tokens tokens;

	index_interface(program, text);
	/* Each "#define NAME value" is read as "enum { NAME = value };". */
	tokens_read(scratch, text, &tokens);
	vec_each(token, &tokens.directives) {
		if (!token_is(token, "define") || !token[1].kind || !token[2].kind ||
		    token[2].offset == token[1].offset + token[1].length)
			continue;
		buf_printf(&enums, "enum { %s =", token[1].text);
		for (const struct token *value = token + 2; value->kind; value++)
			buf_printf(&enums, " %s", value->text);
		buf_puts(&enums, " };\n");
	}
	index_interface(program, buf_str(&enums));
}
