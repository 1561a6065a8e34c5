// SPDX-License-Identifier: GPL-2.0-only
#include "ir/gimple.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "ir/operand.h"
#include "ir/tidy.h"

#define HEADING ";; Function "
/* gcc gives the way to a cold function 0.04%, and the exit of no loop less than 1%. */
#define RARE_PERCENT 0.5
#define ENTRY_LINE "\n;; 2 succs"

struct ir_body {
	const char *text, *end;
	struct ir_function *function; /* NULL until it is asked for */
};

struct ir_file {
	struct arena *arena;
	const char *path;
	struct map bodies;
};

struct gimple_parser {
	struct arena *arena;
	struct ir_function *function;
	struct map slots, declared; /* by name: its slot; the tag that it points to */
	size_t block, max_blocks;
	double entry_count;
	unsigned int arms; /* the gotos that the last "if" still has to come */
};

struct ir_file *ir_file_new(struct arena *arena, const char *path, const char *dump)
{
	struct ir_file *file = arena_make(arena, struct ir_file);

	*file = (struct ir_file){ arena, .path = arena_strdup(arena, path) };
	for (const char *at = strstr(dump, HEADING), *next; at; at = next) {
		struct ir_body *body = arena_make(arena, struct ir_body);

		at = strchr(at, 'F') + strlen("Function ");
		next = strstr(at, "\n" HEADING);
		*body = (struct ir_body){ at, .end = next ? next : strchr(at, '\0') };
		map_put(arena, &file->bodies, arena_strndup(arena, at, strcspn(at, " \n")), body);
	}
	return file;
}

const char *ir_file_path(const struct ir_file *file)
{
	return file->path;
}

/* The length of "event" in "event_3"; that of all @name if it is no SSA name. */
static size_t stem_length(const char *name)
{
	size_t end = strcspn(name, "("), digits = end;

	while (digits && isdigit((unsigned char)name[digits - 1]))
		digits--;
	return digits && digits < end && name[digits - 1] == '_' ? digits - 1 : strlen(name);
}

static size_t add_slot(struct gimple_parser *parser, const char *key, struct ir_variable variable)
{
	size_t *slot = arena_make(parser->arena, size_t);

	*slot = parser->function->slots.n;
	vec_push(parser->arena, &parser->function->slots, variable);
	map_put(parser->arena, &parser->slots, key, slot);
	return *slot;
}

/* "event_3(D)" is the value that the parameter "event" starts with. */
static size_t slot_of(struct gimple_parser *parser, const char *name)
{
	const char *stem = arena_strndup(parser->arena, name, stem_length(name));
	const char *key = strstr(name, "(D)") ? arena_printf(parser->arena, "%s(D)", stem) : name;
	const size_t *slot = map_get(&parser->slots, key);
	bool whole = map_has(&parser->declared, name);

	return slot ? *slot :
		      add_slot(parser, key,
			       (struct ir_variable){
				       name, map_get(&parser->declared, whole ? name : stem),
				       .local = whole || str_eq(name, IR_RESULT),
				       .in_memory = str_eq(stem, name) });
}

static struct ir_operand operand_at(struct gimple_parser *parser, const char **text)
{
	struct ir_operand operand = ir_operand_parse(parser->arena, text);

	if (operand.name)
		operand.slot = slot_of(parser, operand.name);
	if (operand.kind == IR_NAME && parser->function->slots.at[operand.slot].in_memory) {
		operand.kind = IR_MEMORY;
		operand.direct = true;
	}
	return operand;
}

/* Adds the operands of a list that starts at @text, and returns where it ends. */
static const char *add_list(struct gimple_parser *parser, struct ir_insn *insn, const char *text,
			    const char *stops)
{
	while (*text && !strchr(stops + 1, *text)) {
		text += strspn(text, ", ");
		vec_push(parser->arena, &insn->args, operand_at(parser, &text));
		if (insn->op == IR_PHI)
			vec_push(parser->arena, &insn->from,
				 strtoul(text + (*text == '('), NULL, 10));
		text = ir_skip_to(text, stops);
	}
	return text;
}

/* A declaration such as "struct perf_event * event". Inlining gives one name several. */
static const char *declare(struct gimple_parser *parser, const char *text, const char **tag)
{
	struct arena *arena = parser->arena;
	const char *blank = strrchr(text, ' '), *name = blank ? blank + 1 : text;

	*tag = ir_type_tag(arena, ir_pointee(arena, text));
	map_put(arena, &parser->declared, name,
		map_has(&parser->declared, name) &&
				!str_eq(map_get(&parser->declared, name), *tag) ?
			NULL :
			*tag);
	return name;
}

static void parse_signature(struct gimple_parser *parser, const char *line)
{
	struct arena *arena = parser->arena;
	const char *at = strstr(line, arena_printf(arena, "%s (", parser->function->name));

	for (at = at ? strchr(at, '(') : ""; *at && *at != ')' && at[1] != ')';) {
		const char *end = ir_skip_to(at + 1, ",)"), *tag;
		const char *name =
			declare(parser, arena_strndup(arena, at + 1, (size_t)(end - at - 1)), &tag);

		add_slot(parser, arena_printf(arena, "%s(D)", name),
			 (struct ir_variable){ name, tag, .assigned = true });
		parser->function->parameters++;
		at = end;
	}
}

static struct ir_block *block_at(struct gimple_parser *parser, size_t number)
{
	while (parser->function->blocks.n <= number % parser->max_blocks)
		vec_add(parser->arena, &parser->function->blocks);
	return &parser->function->blocks.at[number % parser->max_blocks];
}

/* ";; 6 succs { 7 10 }" */
static void parse_successors(struct gimple_parser *parser, const char *line)
{
	char *rest;
	size_t from = strtoul(line + 2, &rest, 10);
	const char *at = str_after(rest, " succs {");

	for (size_t to; at && (to = strtoul(at, &rest, 10) % parser->max_blocks); at = rest) {
		block_at(parser, to);
		vec_add(parser->arena, &block_at(parser, from)->edges)->to = to;
	}
}

/* "<bb 5> [local count: 354334798]:" */
static void parse_label(struct gimple_parser *parser, const char *number)
{
	const char *count = strstr(number, "count: ");
	double runs = count ? strtod(count + strlen("count: "), NULL) : 0;

	if (!parser->block)
		parser->entry_count = runs;
	parser->block = strtoul(number, NULL, 10);
	block_at(parser, parser->block)->chance =
		parser->entry_count ? runs / parser->entry_count : 0;
}

/* "goto <bb 3>; [0.00%]" */
static void parse_goto(struct gimple_parser *parser, const char *number)
{
	const char *chance = strchr(number, '[');

	vec_each(edge, &block_at(parser, parser->block)->edges) {
		if (!parser->arms || edge->to != strtoul(number, NULL, 10))
			continue;
		edge->if_true |= parser->arms == 2;
		edge->if_false |= parser->arms == 1;
		edge->rare = chance && isdigit((unsigned char)chance[1]) &&
			     strtod(chance + 1, NULL) < RARE_PERCENT;
	}
	parser->arms -= parser->arms > 0;
}

/* @text follows the template: " : "name" "=m" memory, ... : inputs : clobbers);" */
static void parse_asm(struct gimple_parser *parser, struct ir_insn *insn, const char *text)
{
	insn->op = IR_ASM;
	for (unsigned int section = 0; *text && *text != ')' && section < 3;) {
		if (*text == '"') {
			text = ir_skip_to(text, " ,)");
		} else if (strchr(" ,:", *text)) {
			section += *text++ == ':';
		} else {
			vec_push(parser->arena, &insn->args, operand_at(parser, &text));
			insn->outputs += section == 1;
			text = ir_skip_to(text, ",:)");
		}
	}
}

/* The two templates whose operands do not tell what they do. */
static void read_template(struct gimple_parser *parser, struct ir_insn *insn, const char *text,
			  const char *end)
{
	struct strv words =
		str_split(parser->arena, arena_strndup(parser->arena, text, (size_t)(end - text)),
			  " \t\n;\"");

	/* set_bit() and its like on x86, which clobber all memory instead. */
	vec_each(word, &words)
		insn->writes_input |= str_starts_any(*word, "bts", "btr", "btc");
	/* RELOC_HIDE() and OPTIMIZER_HIDE_VAR() */
	if (end > text && end[-1] == '"' && insn->outputs == 1 && insn->args.n == 2 &&
	    insn->args.at[0].kind == IR_NAME && insn->args.at[1].kind != IR_NUMBER) {
		insn->op = IR_COPY;
		insn->to = insn->args.at[0];
		insn->args.at[0] = insn->args.at[--insn->args.n];
	}
}

/* Returns what is left of @text. An instruction with a memory operand leaves nothing. */
static const char *parse_value(struct gimple_parser *parser, struct ir_insn *insn, const char *text)
{
	static const struct {
		const char *text;
		enum ir_op op;
	} binary[] = { { " + ", IR_ADD },    { " & ", IR_AND },	  { " | ", IR_OR },
		       { " == ", IR_EQ },    { " != ", IR_NE },	  { " > ", IR_ABOVE },
		       { " <= ", IR_ABOVE }, { " < ", IR_BELOW }, { " >= ", IR_BELOW } };
	struct ir_operand first;

	if (*text == '(' && text[1] != '*')
		text = ir_skip_to(text + 1, ")") + strspn(ir_skip_to(text + 1, ")"), ") ");
	/* An internal function, such as .DEFERRED_INIT, stands for no code. */
	if (*text == '.' || *text == '"' || str_starts(text, "&\""))
		return "";
	first = operand_at(parser, &text);
	if (first.kind != IR_UNKNOWN && str_starts(text, " (")) {
		insn->op = IR_CALL;
		/* gcc prints the call of a pointer that it knows to be NULL as "0B ()". */
		insn->callee = first.name ? first :
					    (struct ir_operand){ IR_NAME, "NULL",
								 .slot = slot_of(parser, "NULL") };
		add_list(parser, insn, text + 2, ",)");
		return "";
	}
	vec_push(parser->arena, &insn->args, first);
	insn->op = *text == ';' || !*text ? IR_COPY : IR_OTHER;
	for (size_t i = 0; i < ARRAY_SIZE(binary); i++) {
		if (str_starts(text, binary[i].text)) {
			text += strlen(binary[i].text);
			vec_push(parser->arena, &insn->args, operand_at(parser, &text));
			insn->op = binary[i].op;
			break;
		}
	}
	return text;
}

static const char *parse_assignment(struct gimple_parser *parser, struct ir_insn *insn,
				    const char *text)
{
	const char *equals = ir_skip_to(text, "="), *value;

	if (!*equals)
		return parse_value(parser, insn, text);
	insn->to = operand_at(parser, &text);
	value = equals + strcspn(equals, " ");
	value += strspn(value, " ");
	if (text + 1 != equals)
		return text;
	if (!str_starts(value, "PHI <"))
		return parse_value(parser, insn, value);
	insn->op = IR_PHI;
	return add_list(parser, insn, value + strlen("PHI <"), ",>");
}

static void parse_statement(struct gimple_parser *parser, const char *text)
{
	struct ir_function *function = parser->function;
	struct ir_insn insn = { 0 };
	const char *rest = "";

	if (str_starts(text, "__asm__")) {
		const char *last = strrchr(text, '\n'), *end = strstr(last ? last : text, "\" :");

		parse_asm(parser, &insn, end ? end + 1 : "");
		read_template(parser, &insn, text, end ? end : text);
	} else if (str_starts(text, "if (")) {
		rest = parse_value(parser, &insn, text + strlen("if ("));
		insn.to = (struct ir_operand){ IR_NAME, "if", .slot = function->slots.n };
		vec_add(parser->arena, &function->slots);
		block_at(parser, parser->block)->test = insn.to.slot;
		parser->arms = 2;
	} else if (str_starts_any(text, "return ", "return;")) {
		insn.op = IR_RETURN;
		add_list(parser, &insn, text + strlen("return"), ",;");
	} else {
		rest = parse_assignment(parser, &insn, text + strspn(text, "# "));
	}
	if (!function->unreadable && (strstr(rest, "->") || strstr(rest, "MEM")))
		function->unreadable = text;
	if (insn.to.kind == IR_NAME)
		function->slots.at[insn.to.slot].assigned = true;
	vec_push(parser->arena, &block_at(parser, parser->block)->insns, insn);
}

static bool is_ignored(const char *text)
{
	return !*text || str_starts_any(text, "//", "switch (", "goto ", "GIMPLE_NOP", "# DEBUG") ||
	       str_eq(text, "else") || str_ends(text, ":") || strstr(text, "{CLOBBER");
}

static void parse_line(struct gimple_parser *parser, const char *text)
{
	const char *tag;

	if (str_starts(text, "<bb "))
		parse_label(parser, text + strlen("<bb "));
	else if (str_starts(text, "goto <bb "))
		parse_goto(parser, text + strlen("goto <bb "));
	else if (!parser->block)
		declare(parser, arena_strndup(parser->arena, text, strcspn(text, ";=")), &tag);
	else if (str_starts(text, "__asm__") || !is_ignored(text))
		parse_statement(parser, text);
}

static void parse_body(struct gimple_parser *parser, const struct ir_body *body)
{
	struct arena *arena = parser->arena;
	struct strv lines = str_lines(
		arena, arena_strndup(arena, body->text, (size_t)(body->end - body->text)));
	size_t i = 1;

	for (; i < lines.n && !str_eq(lines.at[i], "{"); i++) {
		if (str_starts(lines.at[i], ";;"))
			parse_successors(parser, lines.at[i]);
		else if (str_starts(lines.at[i], "__attribute__"))
			parser->function->weak = word_find(lines.at[i], "weak") != NULL;
	}
	parse_signature(parser, lines.n ? lines.at[i - 1] : "");
	if (!memmem(body->text, (size_t)(body->end - body->text), ENTRY_LINE, strlen(ENTRY_LINE)))
		parser->function->unreadable = "no list of blocks";
	block_at(parser, IR_ENTRY);
	while (++i < lines.n && !str_eq(lines.at[i], "}")) {
		struct buf text = { .arena = arena };

		buf_puts(&text, lines.at[i] + strspn(lines.at[i], " "));
		/* A template is printed as it is, with its line ends and its quotes. */
		while (str_starts(buf_str(&text), "__asm__") && i + 1 < lines.n &&
		       !(str_ends(lines.at[i], ");") && strchr(lines.at[i], '"')))
			buf_printf(&text, "\n%s", lines.at[++i]);
		parse_line(parser, buf_str(&text));
	}
	if (i >= lines.n)
		parser->function->unreadable = "no end of the function";
}

const struct ir_function *ir_function_in(const struct ir_file *file, const char *name)
{
	struct ir_body *body = map_get(&file->bodies, name);
	struct gimple_parser parser = { .arena = file->arena };

	if (!body || body->function)
		return body ? body->function : NULL;
	parser.function = body->function = arena_make(file->arena, struct ir_function);
	*parser.function = (struct ir_function){ arena_strdup(file->arena, name), .file = file };
	/* An asm template can imitate the label of any block, and no real one is that short. */
	parser.max_blocks = (size_t)(body->end - body->text) / strlen("<bb 2>:") + IR_ENTRY + 1;
	parse_body(&parser, body);
	ir_function_tidy(parser.function);
	return parser.function;
}
