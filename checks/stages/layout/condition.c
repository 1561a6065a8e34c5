// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/condition.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "stages/layout/lexer.h"
#include "tree/dotconfig.h"

#define MAX_TERMS 256

enum condition_kind { IF_AND, IF_OR, IF_NOT, IF_ARCH, IF_CONFIG, IF_KERNEL, IF_LINE, IF_HAS };

struct condition {
	enum condition_kind kind;
	const struct condition *left, *right;
	const char *name; /* of the architecture, symbol or member */
	const char *relation, *value; /* NULL for a symbol that only has to be set */
	uint64_t number; /* of a line size */
	const char *text;
};

static struct condition *parse_either(struct lexer *lexer, enum condition_kind kind);

size_t version_parse(const char *text, unsigned long parts[3])
{
	size_t count = 0;
	char *end;

	parts[0] = parts[1] = parts[2] = 0;
	while (count < 3 && isdigit((unsigned char)*text)) {
		parts[count++] = strtoul(text, &end, 10);
		if (*end != '.')
			break;
		text = end + 1;
	}
	return count;
}

static bool take_relation(struct lexer *lexer, struct condition *condition)
{
	if (lexer->next->kind != LEX_MARK || !strchr("<>=!", *lexer->next->text))
		return false;
	condition->relation = lexer->next++->text;
	return true;
}

static bool parse_kernel(struct lexer *lexer, struct condition *condition)
{
	unsigned long parts[3];
	const char *text;

	condition->kind = IF_KERNEL;
	if (!take_relation(lexer, condition))
		return lexer_expected(lexer, "one of < <= = != >= >", NULL);
	text = lexer->next->text;
	if (!version_parse(text, parts) || text[strspn(text, "0123456789.")])
		return lexer_expected(lexer, "a version such as 6.12", NULL);
	condition->value = lexer->next++->text;
	return true;
}

static bool parse_line(struct lexer *lexer, struct condition *condition)
{
	condition->kind = IF_LINE;
	if (!take_relation(lexer, condition))
		return lexer_expected(lexer, "one of < <= = != >= >", NULL);
	if (!str_to_u64(lexer->next->text, &condition->number))
		return lexer_expected(lexer, "a number", NULL);
	lexer->next++;
	return true;
}

/* Kconfig has negative ints, and hex numbers of 64 bits. False unless both are numbers. */
static bool order_numbers(const char *left, const char *right, int *order)
{
	uint64_t a, b;
	int sign;

	if (!str_to_u64(left + (*left == '-'), &a) || !str_to_u64(right + (*right == '-'), &b))
		return false;
	sign = a && *left == '-' ? -1 : 1;
	*order = (sign < 0) == (b && *right == '-') ? sign * ((a > b) - (a < b)) : sign;
	return true;
}

static bool parse_config(struct lexer *lexer, struct condition *condition)
{
	int order;

	condition->kind = IF_CONFIG;
	condition->name = lexer->next++->text;
	if (!take_relation(lexer, condition))
		return true;
	if (lexer->next->kind != LEX_WORD && lexer->next->kind != LEX_STRING)
		return lexer_expected(lexer, "a value", NULL);
	if (strchr("<>", *condition->relation) && !order_numbers(lexer->next->text, "0", &order))
		return lexer_expected(lexer, "a number", NULL);
	condition->value = lexer->next++->text;
	return true;
}

static bool parse_test(struct lexer *lexer, struct condition *condition)
{
	struct strv known = { 0 };

	if (lexer_take(lexer, "kernel"))
		return parse_kernel(lexer, condition);
	if (lexer_take(lexer, "line"))
		return parse_line(lexer, condition);
	if (lexer->next->kind == LEX_WORD && str_starts(lexer->next->text, "CONFIG_"))
		return parse_config(lexer, condition);
	if (lexer_take(lexer, "has")) {
		condition->kind = IF_HAS;
		if (!path_is_member(lexer->next->text))
			return lexer_expected(lexer, "a member", NULL);
	} else if (lexer_take(lexer, "arch")) {
		condition->kind = IF_ARCH;
		known = abi_names(lexer->arena);
		if (!strv_has(&known, lexer->next->text))
			return lexer_expected(lexer, "an architecture such as arm64", &known);
	} else {
		strv_add(lexer->arena, &known, "arch", "kernel", "line", "has", "not");
		return lexer_expected(lexer, "arch, kernel, line, has, not or a CONFIG_ symbol",
				      &known);
	}
	condition->name = lexer->next++->text;
	return true;
}

static struct condition *parse_term(struct lexer *lexer)
{
	struct condition *condition = arena_make(lexer->arena, struct condition);

	if (++lexer->nesting > MAX_NESTING) {
		lexer_complain(lexer, lexer->next, "this is nested too deeply");
		return NULL;
	}
	if (lexer_take(lexer, "not")) {
		condition->kind = IF_NOT;
		condition->left = parse_term(lexer);
		if (!condition->left)
			return NULL;
	} else if (lexer_take(lexer, "(")) {
		condition = parse_either(lexer, IF_OR);
		if (!condition || (!lexer_take(lexer, ")") && !lexer_expected(lexer, "')'", NULL)))
			return NULL;
	} else if (!parse_test(lexer, condition)) {
		return NULL;
	}
	lexer->nesting--;
	return condition;
}

static struct condition *join(struct arena *arena, enum condition_kind kind,
			      const struct condition *left, const struct condition *right)
{
	struct condition *condition = arena_make(arena, struct condition);

	*condition = (struct condition){ .kind = kind, .left = left, .right = right };
	return condition;
}

/* A chain of "or", whose links are chains of "and". */
static struct condition *parse_either(struct lexer *lexer, enum condition_kind kind)
{
	struct condition *chain = NULL;
	size_t terms = 0;

	do {
		struct condition *link =
			kind == IF_OR ? parse_either(lexer, IF_AND) : parse_term(lexer);

		if (!link)
			return NULL;
		if (++terms > MAX_TERMS) {
			lexer_complain(lexer, lexer->next, "this condition is too long");
			return NULL;
		}
		chain = chain ? join(lexer->arena, kind, chain, link) : link;
	} while (lexer_take(lexer, kind == IF_OR ? "or" : "and"));
	return chain;
}

const struct condition *condition_parse(struct lexer *lexer)
{
	const struct lexeme *first = lexer->next;
	struct condition *condition = parse_either(lexer, IF_OR);
	struct buf text = { .arena = lexer->arena };

	if (!condition)
		return NULL;
	for (const struct lexeme *at = first; at < lexer->next; at++) {
		if (at > first && !str_eq(at[-1].text, "(") && !str_eq(at->text, ")"))
			buf_putc(&text, ' ');
		buf_puts(&text, at->text);
	}
	condition->text = buf_str(&text);
	return condition;
}

const struct condition *condition_both(struct arena *arena, const struct condition *left,
				       const struct condition *right)
{
	struct condition *both;

	if (!left || !right)
		return left ? left : right;
	both = join(arena, IF_AND, left, right);
	both->text = arena_printf(arena, "%s, and %s", left->text, right->text);
	return both;
}

const char *condition_text(const struct condition *condition)
{
	return condition->text;
}

static enum condition_value value_of(bool value)
{
	return value ? COND_TRUE : COND_FALSE;
}

static enum condition_value unknown(struct condition_ctx *ctx, const char *lacking)
{
	ctx->lacking = lacking;
	return COND_UNKNOWN;
}

static enum condition_value related(int order, const char *relation)
{
	if (*relation == '!')
		return value_of(order != 0);
	return value_of(strchr(relation, order < 0 ? '<' : order > 0 ? '>' : '=') != NULL);
}

/* Only the numbers that the contract gives count: 6.12.5 is 6.12. */
static enum condition_value test_kernel(const struct condition *condition,
					struct condition_ctx *ctx)
{
	const char *release = ctx->kernel->release;
	unsigned long have[3], want[3];
	size_t count = version_parse(condition->value, want);

	if (!release || !version_parse(release, have))
		return unknown(ctx, "the kernel's version (--kernel-version)");
	for (size_t i = 0; i < count; i++)
		if (have[i] != want[i])
			return related(have[i] < want[i] ? -1 : 1, condition->relation);
	return related(0, condition->relation);
}

static enum condition_value test_config(const struct condition *condition,
					struct condition_ctx *ctx)
{
	const struct kernel_facts *kernel = ctx->kernel;
	const char *value;
	SCRATCH(scratch);
	int order;

	if (kernel->config)
		value = kernel->config(kernel->config_source, condition->name);
	else if (kernel->abi && str_eq(condition->name, "CONFIG_64BIT"))
		value = kernel->abi->bits == 64 ? "y" : NULL;
	else
		return unknown(ctx, "the kernel's config (--config)");
	if (value && !*value)
		return unknown(ctx, "a value for that symbol in the config");
	if (!condition->relation)
		return value_of(value);
	value = value ? dotconfig_unquote(scratch, value) : NULL;
	if (value && order_numbers(value, condition->value, &order))
		return related(order, condition->relation);
	if (strchr("<>", *condition->relation))
		return value ? unknown(ctx, "a number for that symbol in the config") : COND_FALSE;
	return related(strcmp(value ? value : "n", condition->value), condition->relation);
}

static enum condition_value test_has(const struct condition *condition, struct condition_ctx *ctx)
{
	SCRATCH(arena);
	struct place place;

	if (ctx->has != COND_FALSE)
		return ctx->has;
	return value_of(ctx->type && type_resolve(arena, &(struct map){ 0 }, ctx->type,
						  condition->name, &place, NULL));
}

enum condition_value condition_test(const struct condition *condition, struct condition_ctx *ctx)
{
	const struct abi *abi = ctx->kernel->abi;
	uint64_t line = ctx->kernel->line_size;
	enum condition_value left, right;

	if (!condition)
		return COND_TRUE;
	switch (condition->kind) {
	case IF_AND:
	case IF_OR:
		left = condition_test(condition->left, ctx);
		right = condition_test(condition->right, ctx);
		return condition->kind == IF_AND ? MIN(left, right) : MAX(left, right);
	case IF_NOT:
		return COND_TRUE - condition_test(condition->left, ctx);
	case IF_ARCH:
		if (!abi)
			return unknown(ctx, "the architecture (--target)");
		return value_of(str_eq(abi->name, condition->name) ||
				str_eq(abi->family, condition->name));
	case IF_CONFIG:
		return test_config(condition, ctx);
	case IF_KERNEL:
		return test_kernel(condition, ctx);
	case IF_LINE:
		if (!line)
			return unknown(ctx, "the line size");
		return related((line > condition->number) - (line < condition->number),
			       condition->relation);
	default:
		return test_has(condition, ctx);
	}
}
