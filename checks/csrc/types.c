// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/types.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/str.h"

/* Helpers and variables may lead in a circle. */
#define MAX_STEPS 200

struct typed_names {
	const char *names;
	struct c_type type;
};

static const struct typed_names typedefs[] = {
	{ "bool", { .bits = 1 } },
	{ "u8 __u8 uint8_t", { .bits = 8 } },
	{ "u16 __u16 uint16_t", { .bits = 16 } },
	{ "u32 __u32 uint32_t uint", { .bits = 32 } },
	{ "u64 __u64 uint64_t phys_addr_t dma_addr_t resource_size_t", { .bits = 64 } },
	{ "s8 __s8 int8_t", { 8, .is_signed = true } },
	{ "s16 __s16 int16_t", { 16, .is_signed = true } },
	{ "s32 __s32 int32_t", { 32, .is_signed = true } },
	{ "s64 __s64 int64_t", { 64, .is_signed = true } },
	{ "size_t ulong uintptr_t", { 64, .is_long = true } },
	{ "ssize_t", { 64, true, .is_signed = true } },
	{ "void", { .is_void = true } },
};

/* What the kernel's accessors return. */
static const struct typed_names results[] = {
	{ "readb* ioread8", { .bits = 8 } },
	{ "readw* ioread16*", { .bits = 16 } },
	{ "readl readl_relaxed __raw_readl ioread32* lower_32_bits upper_32_bits", { .bits = 32 } },
	{ "readq readq_relaxed __raw_readq ioread64* lo_hi_readq* hi_lo_readq* local64_read",
	  { .bits = 64 } },
};

static const struct c_type *find_type(const struct typed_names *rows, size_t count,
				      const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (name_in(name, rows[i].names))
			return &rows[i].type;
	return NULL;
}

void type_add_word(struct c_type *type, const char *word)
{
	const struct c_type *named = find_type(typedefs, ARRAY_SIZE(typedefs), word);

	if (named)
		*type = *named;
	if (!name_in(word, "int unsigned signed long char short"))
		return;
	if (!type->bits)
		*type = (struct c_type){ 32, .is_signed = true };
	type->is_signed &= *word != 'u';
	if (*word == 'l')
		type->is_long = type->bits == 32;
	if (name_in(word, "long char short"))
		type->bits = *word == 'l' ? 64 : *word == 'c' ? 8 : 16;
}

const struct node *program_declaration(const struct c_program *program, const struct node *node)
{
	SCRATCH(scratch);
	const struct node *slot;
	const char *owner;

	while (node_is(node, NODE_INDEX, NULL))
		node = node_kid(node, 0);
	if (!node_is(node, NODE_MEMBER, NULL))
		return program_variable(program, node);
	slot = program_slot(program, node);
	owner = slot ? NULL : program_owner(program, node);
	return owner ? map_get(&program->interface,
			       arena_printf(scratch, "%s.%s", owner, node->text)) :
		       slot;
}

static size_t dimension_of(const struct node *array)
{
	size_t dimension = 0;

	for (; node_is(array, NODE_INDEX, NULL); array = node_kid(array, 0))
		dimension++;
	return dimension;
}

const struct node *program_extent(const struct c_program *program, const struct node *array)
{
	const struct node *declared = program_declaration(program, array);

	/* The size may be that of another config. */
	if (!declared || !ifdef_agrees(declared->ifdef, array->ifdef))
		return NULL;
	return node_kid(declared->extents, dimension_of(array));
}

bool program_bitmap_length(const struct c_program *program, const struct node *bitmap,
			   int64_t *length)
{
	const struct node *size = program_extent(program, bitmap);
	const struct node *word = program_declaration(program, node_bare(bitmap));

	if (node_calls(size, "BITS_TO_LONGS"))
		return program_constant(program, node_argument(size, 0), length);
	*length = 64;
	return node_is(bitmap, NODE_UNARY, "&") && word && word->type.is_long &&
	       !word->type.array && !word->type.pointer;
}

static struct c_type literal_type(const char *digits)
{
	char *suffix;
	uint64_t value = strtoull(digits, &suffix, 0);
	const char *length = strpbrk(suffix, "lL");
	bool is_unsigned = strpbrk(suffix, "uU");

	if (length || value > UINT32_MAX)
		return (struct c_type){ 64, length && value <= UINT32_MAX && length[1] != *length,
					.is_signed = !is_unsigned };
	return (struct c_type){ 32, .is_signed = !is_unsigned && value <= INT32_MAX };
}

static struct c_type promoted(struct c_type type)
{
	return type.bits && type.bits < 32 ? (struct c_type){ 32, .is_signed = true } : type;
}

/* With one side unknown, the result is known only if the other is as wide as any. */
static struct c_type common_type(struct c_type left, struct c_type right)
{
	int order = (left.bits - left.is_long) - (right.bits - right.is_long);
	struct c_type wider = order > 0 || (!order && !left.is_signed) ? left : right;

	if ((!left.bits || !right.bits) && (wider.bits < 64 || wider.is_long))
		return (struct c_type){ 0 };
	return wider;
}

static struct c_type declared_type(const struct node *declared, size_t indexes)
{
	size_t levels = declared ? declared->type.pointer : 0;

	levels += declared && declared->extents ? declared->extents->kids.n : 0;
	return declared && levels == indexes ? declared->type : (struct c_type){ 0 };
}

static struct c_type result_type(struct c_program *program, const struct node *call)
{
	const struct c_type *known = find_type(results, ARRAY_SIZE(results), call->text);
	const struct nodes *targets = program_targets(program, call);

	if (node_calls(call, "FIELD_GET FIELD_PREP READ_ONCE likely unlikely"))
		return program_type(program, node_argument(call, 0));
	return known ? *known : declared_type(targets->n ? targets->at[0] : NULL, 0);
}

struct c_type program_type(struct c_program *program, const struct node *node)
{
	const struct node *first = node_kid(node, 0);

	switch (node ? node->kind : NODE_EMPTY) {
	case NODE_NUMBER:
		return literal_type(node->text);
	case NODE_NAME:
	case NODE_MEMBER:
	case NODE_INDEX:
		return declared_type(program_declaration(program, node), dimension_of(node));
	case NODE_CAST:
	case NODE_VARIABLE:
	case NODE_FUNCTION:
		return declared_type(node, 0);
	case NODE_CALL:
		return result_type(program, node);
	case NODE_UNARY:
		if (*node->text == '*')
			return declared_type(program_declaration(program, first), 1);
		return strchr("-~", *node->text) ? promoted(program_type(program, first)) :
						   (struct c_type){ 0 };
	case NODE_ASSIGN:
	case NODE_STEP:
		return program_type(program, first);
	case NODE_BINARY:
		if (name_in(node->text, "<< >>"))
			return promoted(program_type(program, first));
		if (node->text[1] || strchr("<>,", *node->text))
			return (struct c_type){ 0 };
		return common_type(promoted(program_type(program, first)),
				   promoted(program_type(program, node_last(node))));
	default:
		return (struct c_type){ 0 };
	}
}

static unsigned int width_of(struct c_program *program, const struct node *node, int *steps);

static unsigned int width_of_result(struct c_program *program, const struct node *call, int *steps)
{
	const struct nodes *targets = program_targets(program, call);
	unsigned int width = targets->n ? 0 : 64;
	int64_t mask;

	if (node_calls(call, "FIELD_GET") &&
	    program_constant(program, node_argument(call, 0), &mask))
		return (unsigned int)__builtin_popcountll((uint64_t)mask);
	vec_each(target, targets) {
		node_walk(node, *target) {
			unsigned int one = node->kind == NODE_RETURN ?
						   width_of(program, node_kid(node, 0), steps) :
						   0;

			width = MAX(width, one);
		}
	}
	return width;
}

/* A variable whose address is taken, or that a macro is given, may hold anything. */
static unsigned int width_of_local(struct c_program *program, const struct node *variable,
				   int *steps)
{
	const struct node *function = node_holder(variable);
	unsigned int width = variable->kids.n ? width_of(program, node_last(variable), steps) : 0;

	node_walk(node, function) {
		const struct node *user = node->local == variable ? node->parent : NULL;
		unsigned int one = 0;

		if (node_is(user, NODE_UNARY, "&") || node_calls(user, "rdmsr* get_user"))
			one = 64;
		else if (user && !node->position &&
			 (user->kind == NODE_STEP || user->kind == NODE_ASSIGN) &&
			 !name_in(user->text, "&= >>="))
			one = name_in(user->text, "= |=") ?
				      width_of(program, node_last(user), steps) :
				      64;
		width = MAX(width, one);
	}
	return width && variable->parent != function ? width : 64;
}

static unsigned int width_of_operation(struct c_program *program, const struct node *node,
				       int *steps)
{
	unsigned int left = width_of(program, node_kid(node, 0), steps), right;
	int64_t shift;

	if (name_in(node->text, "<< >>")) {
		if (!program_constant(program, node_last(node), &shift) || (uint64_t)shift >= 64)
			return *node->text == '>' ? left : 64;
		return *node->text == '<' ? left + (unsigned int)shift :
					    left - MIN(left, (unsigned int)shift);
	}
	right = width_of(program, node_last(node), steps);
	if (str_eq(node->text, "&"))
		return MIN(left, right);
	return name_in(node->text, "| ^") ? MAX(left, right) : 64;
}

static unsigned int width_of(struct c_program *program, const struct node *node, int *steps)
{
	struct c_type type = program_type(program, node);
	unsigned int width = 64, other;
	int64_t value;

	if (--*steps < 0)
		return type.bits ? type.bits : 64;
	if (program_constant(program, node, &value))
		return value ? 64 - (unsigned int)__builtin_clzll((uint64_t)value) : 0;
	if (node_is(node, NODE_CAST, NULL)) {
		width = width_of(program, node_kid(node, 0), steps);
	} else if (node_is(node, NODE_BINARY, NULL)) {
		width = width_of_operation(program, node, steps);
	} else if (node_is(node, NODE_CHOICE, NULL)) {
		width = width_of(program, node_kid(node, node->kids.n - 2), steps);
		other = width_of(program, node_last(node), steps);
		width = MAX(width, other);
	} else if (node_is(node, NODE_CALL, NULL)) {
		width = width_of_result(program, node, steps);
	} else if (node_is(node, NODE_NAME, NULL) && node->local) {
		width = width_of_local(program, node->local, steps);
	}
	return MIN(width, type.bits ? type.bits : 64U);
}

unsigned int program_width(struct c_program *program, const struct node *node)
{
	int steps = MAX_STEPS;

	return width_of(program, node, &steps);
}
