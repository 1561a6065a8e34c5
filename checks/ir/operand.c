// SPDX-License-Identifier: GPL-2.0-only
#include "ir/operand.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"

static bool take(const char **text, const char *prefix)
{
	const char *rest = str_after(*text, prefix);

	*text = rest ? rest : *text;
	return rest != NULL;
}

const char *ir_skip_to(const char *text, const char *stops)
{
	unsigned int depth = 0;

	for (bool quoted = false; *text; text++) {
		if (quoted) {
			quoted = *text != '"';
			text += *text == '\\' && text[1];
		} else if (str_starts(text, "->")) {
			text++;
		} else if (!depth && strchr(stops, *text)) {
			break;
		} else if (strchr("([<{", *text)) {
			depth++;
		} else if (strchr(")]>}", *text)) {
			depth -= depth > 0;
		} else {
			quoted = *text == '"';
		}
	}
	return text;
}

/* What lies before the mark @close, which is stepped over too. */
static const char *take_until(struct arena *arena, const char **text, const char *close)
{
	const char *start = *text, *end = ir_skip_to(start, close);

	*text = end + (*end != '\0');
	return arena_strndup(arena, start, (size_t)(end - start));
}

/* Such as "_7", "event_3(D)", "iftmp.19_60", "D.98421" and "pmd$pmd_7". */
static const char *take_name(struct arena *arena, const char **text)
{
	const char *start = *text, *end = start;

	if (take(text, IR_RESULT))
		return IR_RESULT;
	while (is_word_char(*end) || *end == '$' || (*end == '.' && isdigit((unsigned char)end[1])))
		end++;
	*text = end;
	take(text, "(D)");
	take(text, "(ab)");
	return end > start ? arena_strndup(arena, start, (size_t)(*text - start)) : NULL;
}

/* gcc prints a negative offset as an unsigned number, and a pointer with a "B". */
static int64_t take_number(const char **text)
{
	char *end;
	uint64_t number = strtoull(*text, &end, 10);

	*text = end + (*end == 'B');
	return (int64_t)number;
}

static void take_steps(struct arena *arena, const char **text, struct ir_operand *operand)
{
	for (;;) {
		struct ir_step step = { .index = IR_ANY_INDEX };
		bool arrow = take(text, "->");

		if (arrow || take(text, ".")) {
			step.member = take_name(arena, text);
			if (!step.member || strchr(step.member, '.'))
				step.member = "";
		} else if (take(text, "[")) {
			str_to_u64(take_until(arena, text, "]"), &step.index);
		} else {
			return;
		}
		if (operand->kind == IR_NAME)
			operand->direct = !arrow;
		if (operand->kind != IR_UNKNOWN)
			operand->kind = IR_MEMORY;
		vec_push(arena, &operand->steps, step);
	}
}

const char *ir_pointee(struct arena *arena, const char *type)
{
	const char *star = strrchr(type, '*');

	return star ? str_trim(arena, arena_strndup(arena, type, (size_t)(star - type))) : NULL;
}

/* "MEM <type> [(pointer type)base + 8B]", where the first type and the offset may be absent. */
static struct ir_operand take_mem(struct arena *arena, const char **text)
{
	const char *type = take(text, " <") ? take_until(arena, text, ">") : NULL, *inside, *cast;
	struct ir_operand operand;

	take(text, " ");
	take(text, "[");
	inside = take_until(arena, text, "]");
	cast = take(&inside, "(") ? take_until(arena, &inside, ")") : "";
	operand = ir_operand_parse(arena, &inside);
	if (operand.kind != IR_NAME && operand.kind != IR_ADDRESS)
		return (struct ir_operand){ 0 };
	operand.kind = IR_MEMORY;
	operand.number += take(&inside, " + ") ? take_number(&inside) : 0;
	operand.type = type ? type : ir_pointee(arena, cast);
	return operand;
}

/* "BIT_FIELD_REF <memory, bits, first bit>" */
static struct ir_operand take_bits(struct arena *arena, const char **text)
{
	const char *inside = take_until(arena, text, ">");
	struct ir_operand operand = ir_operand_parse(arena, &inside);

	operand.bits = take(&inside, ", ") ? (uint64_t)take_number(&inside) : 0;
	operand.bit = take(&inside, ", ") ? (uint64_t)take_number(&inside) : 0;
	return operand.kind == IR_MEMORY ? operand : (struct ir_operand){ 0 };
}

/* "VIEW_CONVERT_EXPR<type>(memory)" is how gcc reads a struct of bit-fields in one piece. */
static struct ir_operand take_view(struct arena *arena, const char **text)
{
	const char *type = take_until(arena, text, ">");
	const char *inside = take(text, "(") ? take_until(arena, text, ")") : "";
	struct ir_operand operand = ir_operand_parse(arena, &inside);

	operand.bits = operand.steps.n ? ir_type_size(type, 0) * 8 : 0;
	take_steps(arena, text, &(struct ir_operand){ 0 });
	return operand;
}

struct ir_operand ir_operand_parse(struct arena *arena, const char **text)
{
	struct ir_operand operand = { 0 };

	if (take(text, "&")) {
		operand = ir_operand_parse(arena, text);
		operand.direct |= operand.kind == IR_NAME;
		if (operand.kind != IR_UNKNOWN)
			operand.kind = IR_ADDRESS;
		return operand;
	}
	if (isdigit((unsigned char)(*text)[**text == '-']))
		return (struct ir_operand){ IR_NUMBER, .number = take_number(text) };
	if (take(text, "BIT_FIELD_REF <"))
		return take_bits(arena, text);
	if (take(text, "VIEW_CONVERT_EXPR<"))
		return take_view(arena, text);
	if (str_starts_any(*text, "MEM[", "MEM <")) {
		take(text, "MEM");
		operand = take_mem(arena, text);
	} else if (take(text, "(*") || take(text, "*")) {
		bool bracketed = (*text)[-2] == '(';

		operand = (struct ir_operand){ IR_MEMORY, .name = take_name(arena, text) };
		*text += bracketed && **text == ')';
	} else {
		operand = (struct ir_operand){ IR_NAME, .name = take_name(arena, text) };
	}
	if (!operand.name)
		operand.kind = IR_UNKNOWN;
	take_steps(arena, text, &operand);
	return operand;
}

const char *ir_type_tag(struct arena *arena, const char *type)
{
	const char *keyword = type ? word_find(type, "struct") : NULL;

	keyword = keyword || !type ? keyword : word_find(type, "union");
	return keyword && !strpbrk(type, "*[") ? word_before(arena, keyword, strchr(type, '\0')) :
						 NULL;
}

uint64_t ir_type_size(const char *type, uint64_t word)
{
	static const struct {
		const char *name;
		uint64_t size; /* 0: that of a pointer */
	} sizes[] = {
		{ "*", 0 },	{ "long long", 8 }, { "long", 0 }, { "short", 2 }, { "char", 1 },
		{ "_Bool", 1 }, { "int", 4 },	    { "u8", 1 },   { "u16", 2 },   { "u32", 4 },
		{ "u64", 8 },	{ "s8", 1 },	    { "s16", 2 },  { "s32", 4 },   { "s64", 8 },
	};
	const char *count = type ? strchr(type, '[') : NULL;

	for (size_t i = 0; type && i < ARRAY_SIZE(sizes); i++)
		if (i ? word_find(type, sizes[i].name) : strchr(type, '*'))
			return (sizes[i].size ? sizes[i].size : word) *
			       (count ? strtoull(count + 1, NULL, 10) : 1);
	return 0;
}
