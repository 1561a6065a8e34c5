// SPDX-License-Identifier: GPL-2.0-only
#include "configs/blocks.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"

#define MARK "PERFVET_LIVE_"

struct open_block {
	size_t block;
	const char *branches; /* "#if A #elif B": the directives of this chain so far */
};

struct block_scanner {
	struct arena *arena;
	struct blocks blocks;
	VEC(struct open_block) stack;
	const char *text, *at;
	struct buf code; /* the present logical line, without comments */
	bool line_has_code;
};

static size_t innermost(const struct block_scanner *scanner)
{
	return scanner->stack.n ? scanner->stack.at[scanner->stack.n - 1].block : 0;
}

static void end_line(struct block_scanner *scanner)
{
	*vec_add(scanner->arena, &scanner->blocks.lines) =
		(struct line_owner){ innermost(scanner), scanner->line_has_code };
	scanner->line_has_code = false;
}

static void skip_comment(struct block_scanner *scanner)
{
	for (scanner->at += 2; *scanner->at && !str_starts(scanner->at, "*/"); scanner->at++)
		if (*scanner->at == '\n')
			end_line(scanner);
	scanner->at += *scanner->at ? 2 : 0;
	buf_putc(&scanner->code, ' ');
}

static size_t literal_length(const char *text)
{
	size_t length = 1;

	while (text[length] && text[length] != '\n' && text[length] != text[0])
		length += text[length] == '\\' && text[length + 1] && text[length + 1] != '\n' ? 2 :
												 1;
	return length + (text[length] == text[0]);
}

static void read_logical_line(struct block_scanner *scanner)
{
	scanner->code.length = 0;
	while (*scanner->at && *scanner->at != '\n') {
		const char *at = scanner->at;

		if (str_starts(at, "/*")) {
			skip_comment(scanner);
		} else if (str_starts(at, "//")) {
			scanner->at += strcspn(at, "\n");
		} else if (str_starts(at, "\\\n")) {
			scanner->at += 2;
			end_line(scanner);
		} else {
			size_t length = *at == '"' || *at == '\'' ? literal_length(at) : 1;

			buf_add(&scanner->code, at, length);
			scanner->line_has_code |= !isspace((unsigned char)*at);
			scanner->at += length;
		}
	}
	scanner->at += *scanner->at == '\n';
	end_line(scanner);
}

static void open_block(struct block_scanner *scanner, const char *branches, unsigned int line)
{
	struct arena *arena = scanner->arena;
	const char *outer = scanner->blocks.all.at[innermost(scanner)].conditions;

	*vec_add(arena, &scanner->stack) = (struct open_block){ scanner->blocks.all.n, branches };
	*vec_add(arena, &scanner->blocks.all) = (struct block){
		.conditions = arena_printf(arena, "%s%s\n", outer, branches),
		.label = branches,
		.line = line,
		.body = (size_t)(scanner->at - scanner->text),
	};
}

static void read_directive(struct block_scanner *scanner, const char *code, unsigned int line)
{
	struct arena *arena = scanner->arena;
	struct strv words = str_split(arena, code, " \t\r");
	const char *directive = arena_printf(arena, "#%s", strv_join(arena, &words, " "));

	if (str_starts(directive, "#if")) {
		open_block(scanner, directive, line);
	} else if (str_starts(directive, "#el") && scanner->stack.n) {
		const char *earlier = scanner->stack.at[--scanner->stack.n].branches;

		open_block(scanner, arena_printf(arena, "%s %s", earlier, directive), line);
	} else if (str_starts(directive, "#endif") && scanner->stack.n) {
		scanner->stack.n--;
	} else {
		return;
	}
	/* A changed condition is tested by compiling what it guards. */
	for (size_t i = line - 1; i < scanner->blocks.lines.n; i++)
		scanner->blocks.lines.at[i].block = innermost(scanner);
}

struct blocks blocks_scan(struct arena *arena, const char *text)
{
	struct block_scanner scanner = {
		.arena = arena, .text = text, .at = text, .code.arena = arena
	};

	*vec_add(arena, &scanner.blocks.all) = (struct block){ .conditions = "", .label = "" };
	while (*scanner.at) {
		unsigned int line = (unsigned int)scanner.blocks.lines.n + 1;
		const char *code;

		read_logical_line(&scanner);
		code = buf_str(&scanner.code);
		code += strspn(code, " \t");
		if (*code == '#')
			read_directive(&scanner, code + 1, line);
	}
	return scanner.blocks;
}

char *blocks_mark(struct arena *arena, const struct blocks *blocks, const char *text)
{
	struct buf out = { .arena = arena };
	size_t copied = 0;

	for (size_t i = 0; i < blocks->all.n; i++) {
		buf_add(&out, text + copied, blocks->all.at[i].body - copied);
		buf_printf(&out, "\n#define " MARK "%zu\n", i);
		copied = blocks->all.at[i].body;
	}
	buf_puts(&out, text + copied);
	return buf_str(&out);
}

void blocks_live(struct arena *arena, const struct blocks *blocks, const char *macros,
		 struct strv *live)
{
	while ((macros = strstr(macros, MARK))) {
		uint64_t index;

		macros += strlen(MARK);
		if (str_to_u64(arena_strndup(arena, macros, word_length(macros)), &index) &&
		    index < blocks->all.n)
			strv_push_unique(arena, live, blocks->all.at[index].conditions);
	}
}
