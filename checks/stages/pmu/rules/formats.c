// SPDX-License-Identifier: GPL-2.0-only
/*
 * The strings of a PMU's format and events folders. They are read as tokens, since each driver
 * has macros of its own for them: NAME(..., field, "config:0-7").
 */
#include <ctype.h>
#include <stdlib.h>

#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "format-overlap",
		.severity = SEVERITY_WARNING,
		.summary = "Two fields of a format share bits",
		.harm = "A tool that sets one field changes the other. Fields may be aliases, or be "
			"meant for different events, so one that lies within another is reported only "
			"if an event sets both.",
		.bad = "PMU_FORMAT_ATTR(event, \"config:0-7\");\n"
		       "PMU_FORMAT_ATTR(port, \"config:7-11\");",
		.good = "PMU_FORMAT_ATTR(event, \"config:0-7\");\n"
			"PMU_FORMAT_ATTR(port, \"config:8-11\");",
		.cure = "Give each field the bits that the driver reads for it.",
	},
	{
		.id = "event-term",
		.severity = SEVERITY_ERROR,
		.summary = "An event string has an unknown term, or a value too wide for its field",
		.harm = "The perf tool cannot parse the event, so nobody can open it by its name.",
		.bad = "PMU_FORMAT_ATTR(event, \"config:0-7\");\n"
		       "PMU_EVENT_ATTR_STRING(reads, demo_reads, \"event=0x100,chanel=1\");",
		.good = "PMU_FORMAT_ATTR(event, \"config:0-8\");\n"
			"PMU_EVENT_ATTR_STRING(reads, demo_reads, \"event=0x100\");",
		.cure = "Use the names of the format's fields, and values that fit them.",
	},
};

/* Terms that the tool knows for every PMU. */
#define BUILT_IN "config* period freq name time percore inherit overwrite"

struct format_field {
	const char *name, *variable; /* the first argument of its macro */
	const struct token *string;
	long word;
	uint64_t bits;
};

struct formats {
	struct pmu_ctx *ctx;
	const struct syntax *file;
	VEC(struct format_field) fields;
	VEC(const struct token *) events;
	bool has_more; /* fields whose names are not known, as when a show function prints the string */
};

/* The "(" of the macro that @token is an argument of, or the TOKEN_END before it. */
static const struct token *arguments_around(const struct token *token)
{
	while (token->kind && !token_is(token, "(") && !token_is(token, ";"))
		token = token_is(token, ")") ? token_opener(token) - !!token_opener(token)->kind :
					       token - 1;
	return token;
}

/* "config1:0-7,32" */
static bool read_field(const struct token *string, struct format_field *field)
{
	const struct token *open;
	char *at = (char *)str_after(string->text, "\"config");

	if (!at || !token_is(string - 1, ","))
		return false;
	open = arguments_around(string);
	*field = (struct format_field){ string[-2].kind == TOKEN_WORD ? string[-2].text :
									open[1].text,
					open[1].text, string, .word = strtol(at, &at, 10) };
	if (token_is(open, "(") && name_in(open[-1].text, "sprintf snprintf sysfs_emit*"))
		return false;
	if (strstr(field->name, "show"))
		field->name = field->variable;
	while (*at == (field->bits ? ',' : ':') && isdigit((unsigned char)at[1])) {
		unsigned long low = strtoul(at + 1, &at, 10),
			      high = *at == '-' ? strtoul(at + 1, &at, 10) : low;

		if (low > high || high > 63)
			return false;
		field->bits |= (2ULL << high) - (1ULL << low);
	}
	return field->bits && *at == '"';
}

/* "event=0x1,umask=?", and not the format of a message. */
static bool is_event(const struct token *string)
{
	const struct token *open = arguments_around(string);
	size_t length = word_length(string->text + 1);

	return length && string->text[length + 1] == '=' && !strpbrk(string->text, "%\\") &&
	       token_is(open, "(") &&
	       (strstr(open[-1].text, "EVENT") || strstr(open[-1].text, "ATTR"));
}

/* The next "name=value" of an event string. @name is NULL at first. */
static const char *next_term(const struct token *string, const char *name)
{
	name = name ? strchr(name, ',') : string->text;
	return name ? name + 1 + strspn(name + 1, " ") : NULL;
}

static bool is_term(const char *term, const char *name)
{
	return word_length(term) == strlen(name) && str_starts(term, name);
}

static bool sets(const struct token *string, const struct format_field *field)
{
	for (const char *term = next_term(string, NULL); term; term = next_term(string, term))
		if (is_term(term, field->name))
			return true;
	return false;
}

/* The braces of each table that lists @field: in place, or as &format_attr_NAME.attr. */
static bool is_listed_in(const struct formats *formats, const struct format_field *field,
			 uint32_t brace)
{
	const struct token *token = formats->file->tokens.code.at + brace + 1;

	if (field->string->brace)
		return field->string->brace == brace;
	for (; token->kind && token->brace; token++) {
		const char *rest = str_after(token->text, "format_attr_");

		if (str_eq(rest ? rest : token->text, field->variable))
			return true;
	}
	return false;
}

static bool share_table(const struct formats *formats, const struct format_field *one,
			const struct format_field *other)
{
	const struct token_list *code = &formats->file->tokens.code;

	for (uint32_t i = 3; i < code->n; i++)
		if (token_is(&code->at[i], "{") && token_is(&code->at[i - 2], "]") &&
		    is_listed_in(formats, one, i) && is_listed_in(formats, other, i))
			return true;
	return false;
}

/* The names of a field with several layouts say nothing of which one an event means. */
static bool is_set_with(const struct formats *formats, const struct format_field *one,
			const struct format_field *other)
{
	vec_each(field, &formats->fields)
		if ((str_eq(field->name, one->name) && field->bits != one->bits) ||
		    (str_eq(field->name, other->name) && field->bits != other->bits))
			return false;
	vec_each(event, &formats->events)
		if (sets(*event, one) && sets(*event, other))
			return true;
	return false;
}

static void check_overlap(const struct formats *formats, const struct format_field *field)
{
	for (const struct format_field *other = formats->fields.at; other < field; other++) {
		uint64_t both = field->bits & other->bits;
		bool crosses = both != field->bits && both != other->bits;

		if (other->word != field->word || !both || str_eq(field->name, other->name) ||
		    !share_table(formats, field, other))
			continue;
		/* Every event has a number, so nothing else can be meant for those bits. */
		if (crosses || is_set_with(formats, field, other) ||
		    (str_eq(other->name, "event") && both != other->bits &&
		     other->bits <= UINT16_MAX))
			pmu_emit(formats->ctx,
				 (struct pmu_report){ "format-overlap",
						      pmu_place(formats->ctx, formats->file,
								field->string, field->name),
						      .key = other->name },
				 "the fields %s and %s share bit %d", other->name, field->name,
				 __builtin_ctzll(both));
	}
}

static void check_term(const struct formats *formats, const struct token *at, const char *name,
		       uint64_t value)
{
	const struct token *first = arguments_around(at) + 1;
	struct pmu_report report = { "event-term",
				     pmu_place(formats->ctx, formats->file, at, first->text),
				     .key = name };
	int width = 0;

	vec_each(field, &formats->fields)
		if (str_eq(field->name, name) && __builtin_popcountll(field->bits) > width)
			width = __builtin_popcountll(field->bits);
	if (name_in(name, BUILT_IN))
		return;
	if (!width && !formats->has_more)
		pmu_emit(formats->ctx, report, "the format has no field %s", name);
	else if (width && width < 64 && value >> width)
		pmu_emit(formats->ctx, report, "0x%llx does not fit in the %d bits of %s",
			 (unsigned long long)value, width, name);
}

static void check_event(const struct formats *formats, const struct token *string)
{
	for (const char *term = next_term(string, NULL); term; term = next_term(string, term)) {
		size_t length = word_length(term);

		if (term[length] == '=')
			check_term(formats, string,
				   arena_strndup(formats->ctx->arena, term, length),
				   strtoull(term + length + 1, NULL, 0));
	}
}

/* PMU_EVENT_ATTR_ID(name, show, number), where show prints "event=0x%llx". */
static void check_number(const struct formats *formats, const struct node *call)
{
	struct c_program *program = &formats->ctx->program;
	const struct node *show = program_function(program, node_argument(call, 1));
	const struct node *format = show ? node_find(show, NODE_STRING, "*") : NULL;
	size_t length = format ? word_length(format->text + 1) : 0;
	int64_t number;

	if (length && format->text[length + 1] == '=' && !strchr(format->text, ',') &&
	    !node_find(show, NODE_BINARY, "& >>") && !node_find(show, NODE_CALL, "FIELD_GET") &&
	    program_constant(program, node_argument(call, 2), &number))
		check_term(formats, call->first + 2,
			   arena_strndup(formats->ctx->arena, format->text + 1, length),
			   (uint64_t)number);
}

static void add_fields(struct formats *formats, const struct token_list *tokens)
{
	struct format_field field;

	vec_each(token, tokens) {
		const struct token *open =
			token + 1 + (strstr(token->text, "FORMAT") && token[1].kind == TOKEN_WORD);
		bool computed = strstr(token->text, "FORMAT") && token_is(open, "(");

		for (const struct token *part = token; computed && part < token_closer(open);
		     part++)
			computed = !read_field(part, &field);
		if (token->kind == TOKEN_STRING && str_starts(token->text, "\"config") &&
		    strchr(token->text, ':') && !read_field(token, &field) &&
		    tokens == &formats->file->tokens.code)
			formats->has_more = true;
		formats->has_more |= token_is(token, "__stringify");
		vec_each(known, &formats->fields)
			computed &= known->string->offset != token->offset;
		/* A macro that computes the string gives a field of any width, in a word of its own. */
		if (computed)
			field = (struct format_field){ open[1].text, "", token,
						       -(long)formats->fields.n - 1, UINT64_MAX };
		if (computed || read_field(token, &field))
			vec_push(formats->ctx->arena, &formats->fields, field);
	}
}

/* The use of a macro, as it is written, from which @made comes. */
static const struct token *use_of(const struct syntax *file, const struct token *made)
{
	vec_each(token, &file->tokens.code)
		if (token->kind == TOKEN_WORD && token->offset == made->offset &&
		    token_is(token + 1, "("))
			return token;
	return NULL;
}

/* A macro may put a string together: it is then read as if MACRO(name, "string") were written. */
static void add_joined(struct formats *formats)
{
	struct arena *arena = formats->ctx->arena;

	vec_each(token, &formats->file->code) {
		bool starts = token->kind == TOKEN_STRING && token->expanded &&
			      token[1].kind == TOKEN_STRING && token[-1].kind != TOKEN_STRING;
		const struct token *use = starts ? use_of(formats->file, token) : NULL,
				   *part = token;
		struct buf text = { .arena = arena };
		struct token *copy;
		struct format_field field;

		if (!use)
			continue;
		for (; part->kind == TOKEN_STRING; part++)
			buf_printf(&text, "%.*s", (int)strlen(part->text) - 2, part->text + 1);
		if (part->kind == TOKEN_WORD)
			continue;
		copy = arena_array(arena, 7, sizeof(*copy));
		copy[0].text = copy[6].text = "";
		memcpy(copy + 1, use, 3 * sizeof(*copy));
		copy[4] = copy[5] = *use;
		copy[4].text = ",";
		copy[5].kind = TOKEN_STRING;
		copy[5].text = arena_printf(arena, "\"%s\"", buf_str(&text));
		if (read_field(&copy[5], &field))
			vec_push(arena, &formats->fields, field);
		else if (is_event(&copy[5]))
			vec_push(arena, &formats->events, &copy[5]);
	}
}

static void check_file(struct pmu_ctx *ctx, const struct syntax *file)
{
	struct formats formats = { ctx, .file = file };

	add_joined(&formats);
	add_fields(&formats, &file->tokens.code);
	vec_each(token, &file->tokens.code)
		if (token->kind == TOKEN_STRING && is_event(token))
			vec_push(ctx->arena, &formats.events, token);
	vec_each(one, &formats.fields)
		check_overlap(&formats, one);
	/* Fields in a macro or a header are not known to be in any table, but events may use them. */
	add_fields(&formats, &file->tokens.directives);
	vec_each(header, &file->headers) {
		add_fields(&formats, &sources_get(ctx->sources, *header)->syntax->tokens.code);
		add_fields(&formats,
			   &sources_get(ctx->sources, *header)->syntax->tokens.directives);
	}
	if (!formats.fields.n || !strstr(file->text, "FORMAT"))
		return;
	vec_each(event, &formats.events)
		check_event(&formats, *event);
	vec_each(call, program_calls(&ctx->program, "PMU_EVENT_ATTR_ID"))
		if ((*call)->file == file)
			check_number(&formats, *call);
}

static void check_tree(struct pmu_ctx *ctx)
{
	vec_each(file, &ctx->program.files)
		if (file_is_all_pmu(sources_get(ctx->sources, (*file)->path)))
			check_file(ctx, *file);
}

PMU_RULES(rules, .for_tree = check_tree)
