/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A function's loads, stores, calls and blocks, from gcc's GIMPLE. The dump is that of the
 * pass "profile_estimate": dead code is gone, small functions are inlined, no function is split
 * or cloned yet, and each branch has a probability.
 */
#ifndef PERFVET_IR_GIMPLE_H
#define PERFVET_IR_GIMPLE_H

#include <stdint.h>

#include "base/error.h"
#include "base/map.h"
#include "base/vec.h"

#define IR_DUMP "-fdump-tree-profile_estimate"
/*
 * Without forwprop, an access keeps the names of its members. With the parameter, unlikely()
 * stands out from the branches that gcc only guesses at.
 */
#define IR_FLAGS \
	"-fno-tree-forwprop", "-fguess-branch-probability", "--param=builtin-expect-probability=100"

enum ir_operand_kind { IR_UNKNOWN, IR_NUMBER, IR_NAME, IR_MEMORY, IR_ADDRESS };

#define IR_ANY_INDEX UINT64_MAX

/* ".member" or "[index]". */
struct ir_step {
	const char *member; /* NULL for an index; "" for an anonymous struct or union */
	uint64_t index;
};

struct ir_operand {
	enum ir_operand_kind kind;
	/* An SSA name, a variable or a function. For memory, the pointer that leads to it. */
	const char *name;
	size_t slot; /* of .name in its function */
	bool direct; /* .name is no pointer, but the variable that holds the memory */
	int64_t number; /* for memory, the bytes that are added to the pointer */
	const char *type; /* what the memory is taken for; NULL if the pointer's type tells */
	VEC(struct ir_step) steps;
	/* If .bits is not 0, only those from .bit on. Of their value, only .mask, unless it is 0. */
	uint64_t bit, bits, mask;
};

enum ir_op {
	IR_OTHER,
	IR_COPY,
	IR_ADD,
	IR_AND,
	IR_OR,
	IR_EQ,
	IR_NE,
	IR_ABOVE, /* ">" or "<=" */
	IR_BELOW, /* "<" or ">=" */
	IR_PHI,
	IR_CALL,
	IR_ASM,
	IR_RETURN
};

struct ir_insn {
	enum ir_op op;
	struct ir_operand to, callee;
	VEC(struct ir_operand) args;
	size_t outputs; /* of IR_ASM: that many of .args are written */
	bool writes_input; /* of IR_ASM: and so is its input in memory */
	VEC(size_t) from; /* of IR_PHI: the block that each of .args comes from */
};

struct ir_edge {
	size_t to;
	bool rare; /* unlikely(), a static branch that is off, or the way to a cold function */
	bool if_true, if_false;
};

struct ir_block {
	VEC(struct ir_insn) insns;
	VEC(struct ir_edge) edges;
	double chance; /* gcc's guess at how often it runs in one call */
	size_t test; /* the slot that .if_true and .if_false are about */
};

/* gcc numbers them so. */
#define IR_EXIT 1
#define IR_ENTRY 2

struct ir_variable {
	const char *name;
	const char *points_to; /* the tag of a struct or union; else NULL */
	bool local; /* its function declares it */
	bool in_memory; /* it is no SSA name */
	bool assigned; /* it is a parameter, or some instruction gives it a value */
};

struct ir_function {
	const char *name;
	const struct ir_file *file;
	bool weak;
	size_t parameters; /* they are the first slots */
	VEC(struct ir_variable) slots;
	VEC(struct ir_block) blocks;
	const char *unreadable; /* the first statement that was not understood; else NULL */
};

struct ir_file;

/* @dump must last as long as @arena. Each function is parsed when it is first asked for. */
struct ir_file *ir_file_new(struct arena *arena, const char *path, const char *dump);
const char *ir_file_path(const struct ir_file *file);
/* NULL if the file has no body for it. */
const struct ir_function *ir_function_in(const struct ir_file *file, const char *name);

/* "x" for "const struct x"; NULL for a type that is no struct or union. */
const char *ir_type_tag(struct arena *arena, const char *type);
/* The bytes of "u32" or "char[12]", with pointers of @word bytes; 0 if the name does not tell. */
uint64_t ir_type_size(const char *type, uint64_t word);

#endif
