// SPDX-License-Identifier: GPL-2.0-only
/* directives_read(): #if, #define and #include. */
#include <stdlib.h>

#include "base/str.h"
#include "csrc/parse/preprocess.h"
#include "csrc/words.h"

#define MAX_INCLUDE_DEPTH 64
#define MAX_SECTIONS 100

/*
 * The kernel's macros stay names, but for these, which declare, jump or compute a constant.
 * Each is reduced to what the walker needs of it.
 */
static const char kernel_macros[] =
	"#define __KERNEL__ 1\n"
	"#undef __ASSEMBLY__\n"
	"#undef __ASSEMBLER__\n"
	"#define BIT(n) (1UL << (n))\n"
	"#define BIT_ULL(n) (1ULL << (n))\n"
	"#define GENMASK(high, low) ((2UL << (high)) - BIT(low))\n"
	"#define GENMASK_ULL(high, low) ((2ULL << (high)) - BIT_ULL(low))\n"
	"#define PTR_IF(test, pointer) ((test) ? (pointer) : NULL)\n"
	"#define __exit_p(function) function\n"
	"#define DECLARE_BITMAP(name, bits) unsigned long name[BITS_TO_LONGS(bits)]\n"
	"#define DEFINE_PER_CPU(type, name) type name\n"
	"#define DEFINE_FREE(name, type, free) static void __free_##name(type _T) { free; }\n"
	"#define DEFINE_GUARD(name, type, lock, ...) static void __guard_##name(type _T) { lock; }\n"
	"#define DEFINE_LOCK_GUARD_1 DEFINE_GUARD\n"
	"#define struct_group(name, ...) __VA_ARGS__\n"
	"#define context_lock_struct(name, ...) struct name\n"
	"#define context_unsafe(...) ({ __VA_ARGS__; })\n"
	"#define return_ptr(pointer) return no_free_ptr(pointer)\n"
	"#define scoped_guard(...) switch (scoped_guard(__VA_ARGS__)) default:\n"
	"#define scoped_cond_guard(name, fail, ...) "
	"if (scoped_cond_guard(name, __VA_ARGS__)) { fail; } else switch (0) default:\n";

/* From an #if or #elif to its #endif. */
struct if_section {
	struct token marker;
	const struct ifdef *outer;
	int value; /* of its test; -1 if that depends on the config */
	bool in_dead_code, is_elif, in_else;
};

struct directive_reader {
	struct preprocessor *cpp;
	const struct syntax *file;
	const struct ifdef *ifdef;
	const struct token *place; /* the #include that puts this header's code within braces */
	bool dead;
	VEC(struct if_section) sections;
};

static void read_file(struct directive_reader reader);

/* A header at file scope gives its macros only: its code is parsed by itself, once. */
static bool gives_code(const struct directive_reader *reader)
{
	return reader->file == reader->cpp->file || reader->place;
}

static void emit(const struct directive_reader *reader, struct token token)
{
	if (reader->place) {
		token.offset = reader->place->offset;
		token.line = reader->place->line;
		token.brace = 1;
		token.expanded = true;
	}
	if (gives_code(reader) && !reader->dead && --reader->cpp->budget > 0)
		vec_push(reader->cpp->scratch, &reader->cpp->unexpanded, token);
}

/* The value of #ifdef @name, or of #if @name; -1 if the file does not decide it. */
static int value_of(const struct directive_reader *reader, const struct token *name, bool defined)
{
	const struct macro *macro = macro_find(reader->cpp, name->text, reader->ifdef);

	if (macro && !ifdef_open(macro->ifdef, reader->ifdef)) {
		if (defined || !macro->body)
			return macro->body != NULL;
		name = macro->body->kind && !macro->body[1].kind ? macro->body : name;
	}
	return name->kind == TOKEN_NUMBER ? strtoull(name->text, NULL, 0) != 0 : -1;
}

static void read_test(const struct directive_reader *reader, const struct token *word,
		      struct if_section *section)
{
	const struct token *name = word + 1, *end;
	bool defined = str_ends(word->text, "def"), negated = str_ends(word->text, "ndef");
	struct buf test = { .arena = reader->cpp->arena };

	for (; name_in(name->text, "! ( defined IS_ENABLED"); name++) {
		negated ^= token_is(name, "!");
		defined |= token_is(name, "defined");
	}
	for (end = name + !!name->kind; token_is(end, ")");)
		end++;
	if (end->kind || !name->kind) {
		while ((++word)->kind)
			buf_puts(&test, word->text);
		section->marker.text = buf_str(&test);
		return;
	}
	section->marker.text = name->text;
	section->marker.negated = negated;
	section->value = value_of(reader, name, defined);
	/* "#ifndef X" and then "#define X" is an include guard, or a default. */
	if (section->value < 0 && negated && end + 3 < vec_end(&reader->file->tokens.directives) &&
	    token_is(end + 2, "define") && token_is(end + 3, name->text))
		section->value = 0;
	if (section->value >= 0)
		section->value ^= negated;
}

static void enter_arm(struct directive_reader *reader, struct if_section *section,
		      enum token_kind kind)
{
	section->in_else = kind == TOKEN_ELSE;
	section->marker.kind = kind;
	reader->dead = section->in_dead_code || section->value == section->in_else;
	if (section->value >= 0)
		return;
	emit(reader, section->marker);
	reader->ifdef = ifdef_new(reader->cpp->scratch, section->outer, section->marker.text,
				  section->marker.negated == section->in_else);
}

static void open_section(struct directive_reader *reader, const struct token *word)
{
	struct if_section section = { *word, reader->ifdef, -1, reader->dead,
				      .is_elif = *word->text == 'e' };

	if (reader->sections.n == MAX_SECTIONS)
		reader->cpp->file->failure = "its #if blocks are nested too deeply";
	read_test(reader, word, &section);
	enter_arm(reader, &section, TOKEN_IF);
	vec_push(reader->cpp->scratch, &reader->sections, section);
}

static void enter_else(struct directive_reader *reader)
{
	if (reader->sections.n && !vec_end(&reader->sections)[-1].in_else)
		enter_arm(reader, vec_end(&reader->sections) - 1, TOKEN_ELSE);
}

static void close_section(struct directive_reader *reader)
{
	for (bool more = true; more && reader->sections.n; reader->sections.n--) {
		struct if_section *section = vec_end(&reader->sections) - 1;

		enter_else(reader);
		section->marker.kind = TOKEN_ENDIF;
		if (section->value < 0)
			emit(reader, section->marker);
		reader->ifdef = section->outer;
		reader->dead = section->in_dead_code;
		more = section->is_elif;
	}
}

static void define(const struct directive_reader *reader, const struct token *name, bool undefine)
{
	struct preprocessor *cpp = reader->cpp;
	struct macro *macro = arena_make(cpp->scratch, struct macro);
	const struct token *body = name + 1;

	if (token_is(body, "(") && body->offset == name->offset + name->length) {
		macro->parameters = body;
		while (body->kind && !token_is(body - 1, ")"))
			body++;
	}
	macro->body = undefine ? NULL : body;
	macro->ifdef = reader->ifdef;
	macro->position = cpp->position;
	macro->earlier = map_get(&cpp->macros, name->text);
	map_put(cpp->scratch, &cpp->macros, name->text, macro);
}

/* @before is the latest token of code in the file that has the #include at @word. */
static void include(const struct directive_reader *reader, const struct token *word,
		    const struct token *before)
{
	struct preprocessor *cpp = reader->cpp;
	struct directive_reader inner = { cpp, NULL, reader->ifdef, .place = reader->place };
	struct token hash = word[-1];

	if (reader->file == cpp->file && (before->brace || token_is(before, "{")))
		inner.place = word;
	if (cpp->includer && cpp->depth < MAX_INCLUDE_DEPTH && --cpp->budget > 0)
		inner.file = cpp->includer->open(cpp->includer->context, reader->file->path,
						 reader->file->text + word[1].offset);
	hash.brace = 1;
	/* Code would be missed: leave a "#", which does not parse. */
	if (!inner.file && inner.place)
		emit(reader, hash);
	if (!inner.file || inner.file == cpp->file ||
	    (!inner.place && strv_has(&cpp->file->headers, inner.file->path)))
		return;
	if (!inner.place)
		strv_push(cpp->arena, &cpp->file->headers, inner.file->path);
	cpp->depth++;
	read_file(inner);
	cpp->depth--;
}

static void read_directive(struct directive_reader *reader, const struct token *word,
			   const struct token *before)
{
	reader->cpp->position = reader->cpp->unexpanded.n;
	if (str_starts(word->text, "el"))
		enter_else(reader);
	if (name_in(word->text, "if* elif*"))
		open_section(reader, word);
	else if (token_is(word, "endif"))
		close_section(reader);
	else if (!reader->dead && token_is(word, "include"))
		include(reader, word, before);
	else if (!reader->dead && name_in(word->text, "define undef") && word[1].kind == TOKEN_WORD)
		define(reader, word + 1, *word->text == 'u');
}

static void read_file(struct directive_reader reader)
{
	const struct syntax *file = reader.file;
	const struct token *code = file->tokens.code.at + 1;

	vec_each(token, &file->tokens.directives) {
		if (!token->kind || token[-1].kind || reader.cpp->file->failure)
			continue;
		while (gives_code(&reader) && code->kind && code->offset < token->offset)
			emit(&reader, *code++);
		read_directive(&reader, token + 1, code - 1);
	}
	while (gives_code(&reader) && code->kind)
		emit(&reader, *code++);
	while (reader.sections.n)
		close_section(&reader);
}

void directives_read(struct preprocessor *cpp)
{
	vec_push(cpp->scratch, &cpp->unexpanded, *cpp->file->tokens.code.at);
	read_file((struct directive_reader){ cpp,
					     .file = syntax_new(cpp->arena, "", kernel_macros) });
	read_file((struct directive_reader){ cpp, .file = cpp->file });
}
