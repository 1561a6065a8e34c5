// SPDX-License-Identifier: GPL-2.0-only
/* Declarations, function definitions and initialisers. */
#include "base/str.h"
#include "csrc/parse/parser.h"
#include "csrc/types.h"

#define MAX_DESIGNATORS 8

enum keyword { NO_KEYWORD, QUALIFIER, BASIC_TYPE, TAGGED_TYPE, TYPE_OF, ATTRIBUTE, STATEMENT_WORD };

/* __free(name), __cleanup(name) or __attribute__((cleanup(name))). */
struct cleanup {
	const struct token *word, *name;
};

/* What the declarators of one declaration share. */
struct specifiers {
	const char *tag;
	struct c_type type;
	struct cleanup cleanup; /* if it stands before the first name */
	bool typed, is_static, is_const, is_typedef;
};

struct declarator {
	const struct token *name;
	const struct token *parameters; /* the "(" after the name of a function */
	struct cleanup cleanup;
	struct node *extents;
	bool pointer, has_type;
	/* The name is one of these: annotations, such as __init, stand on either side of it. */
	const struct token *last_plain, *first_reserved, *function;
};

static enum keyword keyword_of(const struct token *token)
{
	static const char *const words[] = {
		[QUALIFIER] = "static const inline extern volatile register typedef restrict",
		[BASIC_TYPE] =
			"int void unsigned long char bool short signed float double auto __auto_type _Bool",
		[TAGGED_TYPE] = "struct enum union",
		[TYPE_OF] = "typeof typeof_unqual __typeof* TYPEOF_UNQUAL",
		[ATTRIBUTE] = "__attribute__ __attribute _Alignas",
		[STATEMENT_WORD] =
			"return if else for while do switch case goto break continue sizeof",
	};

	if (token->kind != TOKEN_WORD || !strchr("_Tabcdefgilrstuvw", *token->text) ||
	    strnlen(token->text, 18) == 18)
		return NO_KEYWORD;
	for (enum keyword keyword = QUALIFIER; keyword <= STATEMENT_WORD; keyword++)
		if (name_in(token->text, words[keyword]))
			return keyword;
	return NO_KEYWORD;
}

bool starts_declaration(struct c_parser *p)
{
	const struct token *first = parser_peek(p);
	enum keyword keyword = keyword_of(first);
	unsigned int next = 1;

	if (keyword || first->kind != TOKEN_WORD || parser_local(p, first))
		return keyword && keyword != STATEMENT_WORD;
	/* u64 (*read)(void) */
	if (token_is(parser_ahead(p, 1), "("))
		return token_is(parser_ahead(p, 2), "*") && token_is(parser_ahead(p, 4), ")") &&
		       name_in(parser_ahead(p, 5)->text, "( [");
	while (token_is(parser_ahead(p, next), "*"))
		next++;
	return parser_ahead(p, next)->kind == TOKEN_WORD;
}

bool starts_type(struct c_parser *p, unsigned int ahead)
{
	const struct token *first = parser_ahead(p, ahead), *last = first, *next;
	enum keyword keyword = keyword_of(first);
	bool two_words = parser_ahead(p, ahead + 1)->kind == TOKEN_WORD;

	if (keyword || first->kind != TOKEN_WORD)
		return keyword && keyword != STATEMENT_WORD;
	while ((next = parser_ahead(p, ++ahead))->kind == TOKEN_WORD || token_is(next, "*"))
		last = next;
	if (token_is(next, "("))
		return token_is(parser_ahead(p, ahead + 1), "*") &&
		       token_is(parser_ahead(p, ahead + 2), ")");
	return (token_is(next, ")") || token_is(next, ",")) && (two_words || token_is(last, "*"));
}

static void parse_member(struct c_parser *p, struct node *list);

static void parse_enumerator(struct c_parser *p, struct node *list)
{
	const struct token *name = parser_take(p);
	struct node *node = parser_node(p, NODE_ENUMERATOR, name, name->text);

	node->internal = node->constant = true;
	if (parser_sees(p, "("))
		parser_skip(p);
	if (parser_accept(p, "="))
		parser_adopt(p, node, parse_assignment(p));
	parser_accept(p, ",");
	parser_adopt(p, list, node);
}

static void parse_tagged(struct c_parser *p, const struct token *keyword, struct node *list,
			 struct specifiers *specifiers)
{
	const char *tag = NULL, *outer = p->owner;

	while (keyword_of(parser_peek(p)) == ATTRIBUTE || parser_sees(p, "__packed") ||
	       parser_sees(p, "("))
		parser_skip(p);
	if (parser_peek(p)->kind == TOKEN_WORD)
		tag = parser_take(p)->text;
	if (token_is(keyword, "struct"))
		specifiers->tag = tag;
	if (!parser_sees(p, "{"))
		return;
	if (token_is(keyword, "enum")) {
		struct node *enumerators = parser_node(p, NODE_OPAQUE, keyword, "");

		parse_braces(p, enumerators, parse_enumerator);
		parser_adopt(p, list, enumerators);
		return;
	}
	p->owner = tag ? tag : outer;
	parse_braces(p, list, parse_member);
	p->owner = outer;
}

static void note_cleanup(const struct token *word, struct specifiers *specifiers,
			 struct declarator *d)
{
	struct cleanup cleanup = { word, word + 2 };

	if (d->last_plain || d->pointer)
		d->cleanup = cleanup;
	else
		specifiers->cleanup = cleanup;
}

static void parse_attribute(struct c_parser *p, struct specifiers *specifiers, struct declarator *d)
{
	const struct token *at = parser_peek(p);

	parser_skip(p);
	for (; at < p->last; at++)
		if (name_in(at->text, "cleanup __cleanup__") && token_is(at + 1, "("))
			note_cleanup(at, specifiers, d);
}

/* A word that is no keyword: a typedef, the name, an annotation or a macro. */
static void parse_word(struct c_parser *p, const struct token *word, struct specifiers *specifiers,
		       struct declarator *d)
{
	bool reserved = str_starts(word->text, "__"), named = d->function || d->last_plain;

	if (parser_sees(p, "(") && (!token_is(parser_ahead(p, 1), "*") || (reserved && named))) {
		if (name_in(word->text, "__free __cleanup")) {
			note_cleanup(word, specifiers, d);
		} else if (!reserved || token_opens_parameters(p->at) ||
			   (!named && specifiers->typed &&
			    (!d->first_reserved || token_is(p->at + 1, ")")))) {
			d->function = word;
			d->parameters = p->at;
			d->last_plain = NULL;
			d->has_type = specifiers->typed;
			specifiers->typed = true;
		}
		parser_skip(p);
	} else if (!specifiers->typed) {
		specifiers->typed = true;
	} else if (!reserved) {
		d->last_plain = word;
	} else if (!d->first_reserved) {
		d->first_reserved = word;
	}
}

static void parse_specifier(struct c_parser *p, struct node *list, struct specifiers *specifiers,
			    struct declarator *d)
{
	const struct token *word = parser_take(p);
	enum keyword keyword = keyword_of(word);

	specifiers->is_static |= token_is(word, "static");
	specifiers->is_const |= token_is(word, "const");
	specifiers->is_typedef |= token_is(word, "typedef");
	type_add_word(&specifiers->type, word->text);
	if (keyword == NO_KEYWORD)
		parse_word(p, word, specifiers, d);
	else if (keyword == STATEMENT_WORD)
		parser_fail(p);
	else if (keyword == TAGGED_TYPE)
		parse_tagged(p, word, list, specifiers);
	else if (keyword == ATTRIBUTE)
		parse_attribute(p, specifiers, d);
	else if (keyword == TYPE_OF)
		parser_skip(p);
	if (keyword >= BASIC_TYPE && keyword <= TYPE_OF) {
		specifiers->typed = true;
		*d = (struct declarator){ 0 };
	}
}

/* A size that is no expression, as in "[static 4]", is left empty. */
static void parse_extent(struct c_parser *p, struct declarator *d)
{
	const struct token *open = parser_take(p);
	struct node *size = parser_sees(p, "]") ? NULL : parse_assignment(p);

	if (p->stopped != STOPPED_AT_IF && !parser_accept(p, "]")) {
		p->stopped = PARSING;
		p->at = open;
		parser_skip(p);
		size = NULL;
	}
	d->extents =
		parser_adopt(p, d->extents ? d->extents : parser_node(p, NODE_OPAQUE, open, ""),
			     size ? size : parser_node(p, NODE_EMPTY, open, ""));
}

/* Reads the specifiers too, if there are any. What they define is added to @list. */
static struct declarator parse_declarator(struct c_parser *p, struct node *list,
					  struct specifiers *specifiers)
{
	struct declarator d = { 0 };
	unsigned int open = 0;

	for (;;) {
		if (parser_peek(p)->kind == TOKEN_WORD) {
			parse_specifier(p, list, specifiers, &d);
		} else if (parser_accept(p, "*")) {
			d = (struct declarator){ .cleanup = d.cleanup, .pointer = true };
		} else if (parser_sees(p, "(") &&
			   (token_is(parser_ahead(p, 1), "*") ||
			    (token_is(parser_ahead(p, 3), "=") && !d.last_plain))) {
			open += parser_accept(p, "(");
		} else if (parser_sees(p, "[")) {
			parse_extent(p, &d);
		} else if (parser_sees(p, "(")) {
			parser_skip(p);
		} else if (open && parser_accept(p, ")")) {
			open--;
		} else {
			break;
		}
	}
	if (!d.cleanup.word)
		d.cleanup = specifiers->cleanup;
	if (d.function && (!d.last_plain || parser_sees(p, "{"))) {
		d.name = d.function;
	} else {
		d.name = d.last_plain ? d.last_plain : d.first_reserved;
		d.parameters = NULL;
	}
	return d;
}

static void give_type(struct node *node, const struct specifiers *specifiers,
		      const struct declarator *d)
{
	node->tag = specifiers->tag;
	node->type = specifiers->type;
	node->type.pointer = d->pointer;
	node->type.array = d->extents;
	node->extents = d->extents;
}

void parse_type(struct c_parser *p, struct node *node)
{
	struct specifiers specifiers = { 0 };
	struct node unused = { .kind = NODE_OPAQUE, .first = parser_peek(p) };
	struct declarator d = parse_declarator(p, &unused, &specifiers);

	if (!node->tag)
		give_type(node, &specifiers, &d);
}

static struct node *declared(struct c_parser *p, enum node_kind kind,
			     const struct specifiers *specifiers, const struct declarator *d)
{
	struct node *node = parser_node(p, kind, d->name, d->name->text);

	give_type(node, specifiers, d);
	node->internal = specifiers->is_static || kind == NODE_PROTOTYPE;
	node->constant = specifiers->is_const && !d->pointer;
	return node;
}

static void parse_member(struct c_parser *p, struct node *list)
{
	struct specifiers specifiers = { 0 };

	do {
		struct declarator d = parse_declarator(p, list, &specifiers);

		if (d.name && !d.parameters) {
			struct node *slot = declared(p, NODE_SLOT, &specifiers, &d);

			slot->owner = p->owner;
			parser_adopt(p, list, slot);
		}
		if (parser_accept(p, ":"))
			parse_assignment(p);
	} while (parser_accept(p, ","));
	if (!parser_accept(p, ";") && !parser_sees(p, "}"))
		parser_fail(p);
}

/* ".a.b = 1, .a.c = 2" gives the tree of ".a = { .b = 1, .c = 2 }". Indexes are left out. */
static void parse_element(struct c_parser *p, struct node *list)
{
	const struct token *name = NULL;
	unsigned int names = 0;
	bool indexed = false;

	while (parser_sees(p, "[") || parser_sees(p, ".")) {
		indexed = parser_sees(p, "[");
		parser_skip(p);
		if (indexed)
			continue;
		if (name) {
			struct node *outer = NULL;

			vec_each(kid, &list->kids)
				outer = node_is(*kid, NODE_FIELD, name->text) ? *kid : outer;
			if (!outer || !outer->braces) {
				outer = parser_node(p, NODE_FIELD, name, name->text);
				parser_adopt(p, list, outer);
			}
			outer->braces = true;
			list = outer;
		}
		name = parser_take(p);
		if (++names > MAX_DESIGNATORS)
			parser_fail(p);
	}
	if (name || indexed)
		parser_accept(p, "=");
	if (name)
		parser_adopt(p, list,
			     parse_initialiser(
				     p, parser_node(p, NODE_FIELD, parser_peek(p), name->text)));
	else
		parser_adopt(p, list, parse_assignment(p));
	/* A kernel macro such as SET_RUNTIME_PM_OPS() brings its own comma. */
	parser_accept(p, ",");
}

struct node *parse_initialiser(struct c_parser *p, struct node *holder)
{
	holder->braces = parser_sees(p, "{");
	if (holder->braces)
		parse_braces(p, holder, parse_element);
	else
		parser_adopt(p, holder, parse_assignment(p));
	holder->last = p->last;
	return holder;
}

static void add_local(struct c_parser *p, struct node *variable)
{
	for (size_t i = p->block; i < p->locals.n; i++)
		if (token_is(variable->first, p->locals.at[i]->text))
			variable->local = p->locals.at[i];
	if (!variable->local)
		vec_push(p->scratch, &p->locals, variable);
}

static struct node *parse_function(struct c_parser *p, struct node *function,
				   const struct token *parameters)
{
	const struct token *body = p->at;

	for (p->at = parameters + 1; !p->stopped && !parser_sees(p, ")"); parser_accept(p, ",")) {
		struct specifiers specifiers = { 0 };
		struct node unused = { .kind = NODE_OPAQUE, .first = p->at };
		struct declarator d = parse_declarator(p, &unused, &specifiers);

		if (d.name) {
			struct node *parameter = declared(p, NODE_VARIABLE, &specifiers, &d);

			add_local(p, parameter);
			parser_adopt(p, function, parameter);
		} else if (!token_is(p->last, "void") && specifiers.typed) {
			parser_adopt(p, function, parser_node(p, NODE_EMPTY, p->last, ""));
		}
		while (!p->stopped && !parser_sees(p, ",") && !parser_sees(p, ")"))
			parser_skip(p);
	}
	p->at = body;
	return parser_adopt(p, function, parse_block(p));
}

/* "p __free(name)" calls __free_name(p), and the other forms call name(&p). */
static struct node *cleanup_of(struct c_parser *p, const struct node *variable,
			       struct cleanup cleanup)
{
	const struct token *word = cleanup.word;
	bool by_value = token_is(word, "__free");
	const char *name =
		arena_printf(p->arena, "%s%s", by_value ? "__free_" : "", cleanup.name->text);
	struct node *call = parser_node(p, NODE_CALL, word, name);
	struct node *argument = parser_node(p, NODE_NAME, variable->first, variable->text);

	argument->local = variable->local ? variable->local : variable;
	if (!by_value)
		argument = parser_adopt(p, parser_node(p, NODE_UNARY, word, "&"), argument);
	parser_adopt(p, call, parser_node(p, NODE_NAME, word, name));
	parser_adopt(p, call, argument);
	return parser_adopt(p, parser_node(p, NODE_CLEANUP, word, ""), call);
}

static void parse_variable(struct c_parser *p, struct node *list, struct node *variable,
			   const struct declarator *d, bool file_scope)
{
	if (!file_scope)
		add_local(p, variable);
	if (parser_accept(p, "="))
		parse_initialiser(p, variable);
	variable->last = variable->first;
	parser_adopt(p, list, variable);
	if (d->cleanup.word && !file_scope)
		parser_adopt(p, list, cleanup_of(p, variable, d->cleanup));
}

struct node *parse_declaration(struct c_parser *p, bool file_scope)
{
	struct node *list = parser_node(p, NODE_DECLARATION, parser_peek(p), "");
	struct specifiers specifiers = { 0 };

	do {
		struct declarator d = parse_declarator(p, list, &specifiers);

		if (!d.name || specifiers.is_typedef)
			continue;
		if (file_scope)
			p->defining = d.name->text;
		if (d.parameters && file_scope && parser_sees(p, "{"))
			return parse_function(p, declared(p, NODE_FUNCTION, &specifiers, &d),
					      d.parameters);
		if (!d.parameters || parser_sees(p, "="))
			parse_variable(p, list, declared(p, NODE_VARIABLE, &specifiers, &d), &d,
				       file_scope);
		else if (!file_scope && !keyword_of(list->first))
			parser_fail(p); /* a call, after a macro that lacks its semicolon */
		else if (d.has_type)
			parser_adopt(p, list, declared(p, NODE_PROTOTYPE, &specifiers, &d));
	} while (parser_accept(p, ","));
	parser_expect(p, ";");
	list->last = p->last;
	return list;
}
