// SPDX-License-Identifier: GPL-2.0-only
/* The grammar of a contract file. */
#include <string.h>
#include <sys/param.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/str.h"
#include "stages/layout/contract.h"
#include "stages/layout/lexer.h"
#include "types/suggest.h"

/* "group b @a @a; group c @b @b; ..." would grow without bound. */
#define MAX_RANGES 4096

struct contract_parser {
	struct lexer lexer;
	struct contract *contract;
	struct map groups;
};

static bool is_name(const struct lexeme *lexeme)
{
	return lexeme->kind == LEX_WORD && path_is_member(lexeme->text) &&
	       !strpbrk(lexeme->text, ".[");
}

static bool take_name(struct lexer *lexer, const char *what, const char **name)
{
	if (!is_name(lexer->next))
		return lexer_expected(lexer, what, NULL);
	*name = lexer->next++->text;
	return true;
}

static bool at_operand(const struct lexer *lexer)
{
	return lexer->next->kind == LEX_WORD && !lexer_at(lexer, "if") &&
	       !lexer_at(lexer, "because");
}

static bool take_member(struct lexer *lexer, const char **path)
{
	if (!at_operand(lexer) || !path_is_member(lexer->next->text))
		return lexer_expected(lexer, "a member such as count, hw.state or slots[3]", NULL);
	*path = lexer->next++->text;
	return true;
}

static bool take_group(struct contract_parser *parser, struct operand *operand)
{
	struct lexer *lexer = &parser->lexer;
	const char *name = lexer->next->text + 1;
	const struct operand *group = map_get(&parser->groups, name);
	struct strv known = { 0 };

	if (group) {
		*operand = *group;
		lexer->next++;
		return true;
	}
	vec_each(entry, &parser->groups.entries)
		strv_push(lexer->arena, &known, entry->key);
	return lexer_error(lexer, lexer->next, "no group %s was defined above%s", name,
			   suggest(lexer->arena, name, &known));
}

static bool take_operand(struct contract_parser *parser, struct operand *operand)
{
	struct lexer *lexer = &parser->lexer;
	struct member_range range = { 0 };

	if (lexer->next->kind == LEX_WORD && *lexer->next->text == '@')
		return take_group(parser, operand);
	if (!take_member(lexer, &range.first) ||
	    (lexer_take(lexer, "..") && !take_member(lexer, &range.last)))
		return false;
	vec_push(lexer->arena, &operand->ranges, range);
	operand->text = range.last ? arena_printf(lexer->arena, "%s..%s", range.first, range.last) :
				     range.first;
	return true;
}

static bool parse_members(struct contract_parser *parser, struct statement *statement)
{
	struct lexer *lexer = &parser->lexer;

	do {
		if (!take_operand(parser, vec_add(lexer->arena, &statement->operands)))
			return false;
	} while (at_operand(lexer) || ((statement->kind == APART || statement->kind == INSIDE) &&
				       statement->operands.n < 2));
	return true;
}

static bool parse_number(struct contract_parser *parser, struct statement *statement)
{
	struct lexer *lexer = &parser->lexer;

	if (lexer->next->kind != LEX_WORD || !str_to_u64(lexer->next->text, &statement->number) ||
	    statement->number > TYPE_MAX_SIZE)
		return lexer_expected(lexer, "a number", NULL);
	lexer->next++;
	return true;
}

static bool parse_lines(struct contract_parser *parser, struct statement *statement)
{
	struct lexer *lexer = &parser->lexer;

	while (at_operand(lexer) &&
	       (*lexer->next->text == '@' || path_is_member(lexer->next->text)) &&
	       lexer->next[1].kind != LEX_BREAK)
		if (!take_operand(parser, vec_add(lexer->arena, &statement->operands)))
			return false;
	return parse_number(parser, statement);
}

static bool parse_alignment(struct contract_parser *parser, struct statement *statement)
{
	struct lexer *lexer = &parser->lexer;
	const struct lexeme *start = lexer->next;

	if (lexer_take(lexer, "line") ||
	    (parse_number(parser, statement) && statement->number && powerof2(statement->number)))
		return true;
	lexer->next = start;
	return lexer_expected(lexer, "'line' or a power of two", NULL);
}

static void add_member(struct arena *arena, struct statement *statement, const char *path)
{
	struct operand *operand = vec_add(arena, &statement->operands);

	operand->text = path;
	vec_add(arena, &operand->ranges)->first = path;
}

static bool parse_offset(struct contract_parser *parser, struct statement *statement)
{
	const char *path = NULL;

	if (!take_member(&parser->lexer, &path))
		return false;
	add_member(parser->lexer.arena, statement, path);
	return parse_number(parser, statement);
}

static bool parse_cache(struct contract_parser *parser, struct statement *statement)
{
	return take_name(&parser->lexer, "the variable that holds the cache", &statement->name);
}

static bool parse_outer(struct contract_parser *parser, struct statement *statement)
{
	struct lexer *lexer = &parser->lexer;
	const char *text = lexer->next->text, *dot = text + strcspn(text, ".[");

	if (contract_embedding(parser->contract))
		return lexer_error(lexer, lexer->next - 1,
				   "a contract has one embedded-in; write another for this one");
	if (!path_is_member(text) || *dot != '.')
		return lexer_expected(lexer, "the outer struct and its member, as in perf_event.hw",
				      NULL);
	statement->name = arena_strndup(lexer->arena, text, (size_t)(dot - text));
	add_member(lexer->arena, statement, dot + 1);
	lexer->next++;
	return true;
}

/* Takes the name of a new group. */
static struct operand *define_group(struct contract_parser *parser, const char *what)
{
	struct lexer *lexer = &parser->lexer;
	struct operand *group = arena_make(lexer->arena, struct operand);
	const char *name = NULL;

	if (!take_name(lexer, what, &name))
		return NULL;
	if (map_has(&parser->groups, name)) {
		lexer_complain(lexer, lexer->next - 1, "group %s is already defined", name);
		return NULL;
	}
	group->text = arena_printf(lexer->arena, "@%s", name);
	return group;
}

static bool parse_path(struct contract_parser *parser, struct statement *statement)
{
	static const char *const filters[] = { "from", "reads", "writes", "usually", "always" };
	struct lexer *lexer = &parser->lexer;
	struct code_path *path = arena_make(lexer->arena, struct code_path);
	struct operand *group = define_group(parser, "a name for the path");

	if (!group)
		return false;
	path->name = group->text + 1;
	for (size_t i = PATH_READS; i < ARRAY_SIZE(filters) && !path->filter; i++)
		if (lexer_take(lexer, filters[i]))
			path->filter = (enum path_filter)i;
	if (!lexer_take(lexer, filters[PATH_ALL]))
		return lexer_expected(lexer, "'from' and the functions that the path starts in",
				      NULL);
	do {
		const char *colon = at_operand(lexer) ? strrchr(lexer->next->text, ':') : NULL;

		if (!at_operand(lexer) ||
		    !is_name(&(struct lexeme){ LEX_WORD,
					       .text = colon ? colon + 1 : lexer->next->text }))
			return lexer_expected(lexer, "FUNCTION or FILE:FUNCTION", NULL);
		strv_push(lexer->arena, &path->from, lexer->next++->text);
	} while (at_operand(lexer));
	vec_add(lexer->arena, &group->ranges)->path = statement->path = path;
	map_put(lexer->arena, &parser->groups, path->name, group);
	return true;
}

static const struct form {
	const char *keyword, *rule;
	bool (*parse)(struct contract_parser *parser, struct statement *statement);
} forms[] = {
	[SAME_LINE] = { "same-line", "layout-same-line", parse_members },
	[APART] = { "apart", "layout-apart", parse_members },
	[ALONE] = { "alone", "layout-alone", parse_members },
	[MAX_SIZE] = { "max-size", "layout-size", parse_number },
	[MAX_LINES] = { "max-lines", "layout-lines", parse_lines },
	[MAX_HOLES] = { "max-holes", "layout-holes", parse_number },
	[ALIGNED] = { "aligned", "layout-aligned", parse_alignment },
	[OFFSET] = { "offset", "layout-offset", parse_offset },
	[KMEM_CACHE] = { "kmem-cache", "alloc-unaligned", parse_cache },
	[ASSUME_ALIGNED] = { "assume-aligned", NULL, parse_alignment },
	[EMBEDDED_IN] = { "embedded-in", NULL, parse_outer },
	[INSIDE] = { "inside", "layout-group", parse_members },
	[PATH] = { "path", "layout-footprint", parse_path },
};

static bool take_severity(struct lexer *lexer, enum severity *severity)
{
	if (lexer->next->kind != LEX_WORD || !severity_parse(lexer->next->text, severity))
		return false;
	lexer->next++;
	return true;
}

static bool take_condition(struct lexer *lexer, const struct condition **condition)
{
	const struct condition *own;

	if (!lexer_take(lexer, "if"))
		return true;
	own = condition_parse(lexer);
	*condition = condition_both(lexer->arena, *condition, own);
	return own != NULL;
}

/* "because" may start a new line, and so may each of its strings. */
static bool take_reason(struct lexer *lexer, const char **reason)
{
	const struct lexeme *end = lexer->next;
	struct strv parts = { 0 };

	lexer_skip_breaks(lexer);
	if (lexer_take(lexer, "because")) {
		for (lexer_skip_breaks(lexer); lexer->next->kind == LEX_STRING;
		     lexer_skip_breaks(lexer)) {
			strv_push(lexer->arena, &parts, str_trim(lexer->arena, lexer->next->text));
			end = ++lexer->next;
		}
		if (!parts.n)
			return lexer_expected(lexer, "a reason in double quotes", NULL);
		*reason = strv_join(lexer->arena, &parts, " ");
	}
	lexer->next = end;
	return true;
}

static const char *text_since(const struct lexer *lexer, const struct lexeme *first)
{
	struct buf text = { .arena = lexer->arena };

	for (const struct lexeme *at = first; at < lexer->next; at++) {
		if (at > first && at->kind != LEX_MARK && at[-1].kind != LEX_MARK)
			buf_putc(&text, ' ');
		buf_puts(&text, at->text);
	}
	return buf_str(&text);
}

static bool parse_statement(struct contract_parser *parser, const struct condition *condition)
{
	struct lexer *lexer = &parser->lexer;
	struct statement statement = { .line = lexer->next->line,
				       .severity = SEVERITY_ERROR,
				       .condition = condition };
	const struct lexeme *first;
	struct strv known = { 0 };

	if (!take_severity(lexer, &statement.severity) && lexer_at(lexer, "path"))
		statement.severity = SEVERITY_WARNING;
	first = lexer->next;
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		strv_push(lexer->arena, &known, forms[i].keyword);
		if (!lexer_take(lexer, forms[i].keyword))
			continue;
		statement.kind = (enum statement_kind)i;
		statement.rule = forms[i].rule;
		if (!forms[i].parse(parser, &statement))
			return false;
		statement.text = text_since(lexer, first);
		if (!take_condition(lexer, &statement.condition) ||
		    !take_reason(lexer, &statement.reason))
			return false;
		/* A part of a path is only a group. */
		if (!statement.path || !statement.path->filter)
			vec_push(lexer->arena, &parser->contract->statements, statement);
		return true;
	}
	strv_add(lexer->arena, &known, "group", "cacheline-group", "missing", "note", "warning",
		 "error");
	return lexer_expected(lexer, "a statement or '}'", &known);
}

static bool parse_group(struct contract_parser *parser)
{
	struct lexer *lexer = &parser->lexer;
	const struct lexeme *start = lexer->next;
	struct operand *group = define_group(parser, "a name for the group");
	struct statement list = { 0 };

	if (!group)
		return false;
	lexer_take(lexer, "=");
	if (!parse_members(parser, &list))
		return false;
	vec_each(operand, &list.operands) {
		if (group->ranges.n + operand->ranges.n > MAX_RANGES)
			return lexer_error(lexer, start, "group %s is too large", start->text);
		vec_each(range, &operand->ranges)
			vec_push(lexer->arena, &group->ranges, *range);
	}
	map_put(lexer->arena, &parser->groups, start->text, group);
	return true;
}

/* __cacheline_group_begin() and __cacheline_group_end() each leave an empty member. */
static bool parse_cacheline_groups(struct contract_parser *parser)
{
	struct lexer *lexer = &parser->lexer;

	do {
		struct operand *group = define_group(parser, "the name of a __cacheline_group");

		if (!group)
			return false;
		*vec_add(lexer->arena, &group->ranges) = (struct member_range){
			arena_printf(lexer->arena, "__cacheline_group_begin__%s", group->text + 1),
			.last = arena_printf(lexer->arena, "__cacheline_group_end__%s",
					     group->text + 1),
		};
		map_put(lexer->arena, &parser->groups, group->text + 1, group);
	} while (at_operand(lexer));
	return true;
}

static bool parse_block(struct contract_parser *parser, const struct condition *condition);

static bool parse_item(struct contract_parser *parser, const struct condition *condition)
{
	struct lexer *lexer = &parser->lexer;

	if (lexer_at(lexer, "if"))
		return take_condition(lexer, &condition) && parse_block(parser, condition);
	if (lexer_take(lexer, "group"))
		return parse_group(parser);
	if (lexer_take(lexer, "cacheline-group"))
		return parse_cacheline_groups(parser);
	if (!lexer_take(lexer, "missing"))
		return parse_statement(parser, condition);
	if (condition)
		return lexer_error(lexer, lexer->next - 1, "'missing' cannot have a condition");
	return take_severity(lexer, &parser->contract->missing) ||
	       lexer_expected(lexer, "note, warning or error", NULL);
}

static bool parse_block(struct contract_parser *parser, const struct condition *condition)
{
	struct lexer *lexer = &parser->lexer;

	lexer_skip_breaks(lexer);
	if (!lexer_take(lexer, "{"))
		return lexer_expected(lexer, "'{'", NULL);
	if (++lexer->nesting > MAX_NESTING)
		return lexer_error(lexer, lexer->next - 1, "this is nested too deeply");
	for (lexer_skip_breaks(lexer); !lexer_take(lexer, "}"); lexer_skip_breaks(lexer)) {
		if (!parse_item(parser, condition))
			return false;
		if (lexer->next->kind != LEX_BREAK && !lexer_at(lexer, "}"))
			return lexer_expected(
				lexer,
				lexer->next->kind == LEX_END ? "'}'" : "the end of the statement",
				NULL);
	}
	lexer->nesting--;
	return true;
}

/* The name ends up in an #include, so it is held to what a kernel path looks like. */
static bool take_file(struct lexer *lexer, const char **file)
{
	const char *text = lexer->next->text;

	if ((lexer->next->kind != LEX_WORD && lexer->next->kind != LEX_STRING) || !*text ||
	    *text == '/' || strstr(text, "..") || strpbrk(text, "\"\\"))
		return lexer_expected(lexer, "a file, relative to the kernel root", NULL);
	*file = path_normal(lexer->arena, lexer->next++->text);
	return true;
}

static bool parse_contract(struct contract_parser *parser, struct contract *contract)
{
	struct lexer *lexer = &parser->lexer;
	const struct lexeme *first = lexer->next;
	struct strv known = { 0 };

	*contract = (struct contract){ .path = lexer->path,
				       .line = first->line,
				       .keyword = first->text,
				       .missing = SEVERITY_ERROR };
	parser->contract = contract;
	parser->groups = (struct map){ 0 };
	strv_add(lexer->arena, &known, "struct", "union", "typedef");
	if (first->kind != LEX_WORD || !strv_has(&known, first->text))
		return lexer_expected(lexer, "'struct NAME {'", &known);
	lexer->next++;
	if (!take_name(lexer, "the name of the type", &contract->name) ||
	    (lexer_take(lexer, "in") && !take_file(lexer, &contract->file)) ||
	    !take_condition(lexer, &contract->condition) || !parse_block(parser, NULL))
		return false;
	vec_each(statement, &contract->statements)
		if (statement->rule)
			return true;
	return lexer_error(lexer, first,
			   "the contract on %s tests nothing; add a statement such as same-line",
			   contract->name);
}

bool contracts_parse(struct arena *arena, const char *path, const char *text, size_t size,
		     struct contracts *contracts, struct error *err)
{
	struct contract_parser parser = { .lexer = { .arena = arena, .path = path, .err = err } };
	struct lexer *lexer = &parser.lexer;

	if (!lexer_start(lexer, text, size))
		return false;
	lexer_skip_breaks(lexer);
	if (lexer->next->kind == LEX_END)
		return lexer_error(lexer, lexer->next,
				   "the file has no contract; one starts with 'struct NAME {'");
	for (; lexer->next->kind != LEX_END; lexer_skip_breaks(lexer))
		if (!parse_contract(&parser, vec_add(arena, contracts)))
			return false;
	return true;
}
