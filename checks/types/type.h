/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one model of a C type that DWARF and BTF are both read into, and the way
 * from a path such as "hw.state" to the bytes that it names.
 */
#ifndef PERFVET_TYPES_TYPE_H
#define PERFVET_TYPES_TYPE_H

#include <stdint.h>

#include "base/error.h"
#include "base/map.h"
#include "base/vec.h"

/* Beyond these a type is corrupt. They keep sums of bits in range and recursion short. */
#define TYPE_MAX_SIZE (UINT64_C(1) << 48)
#define TYPE_MAX_DEPTH 100

enum type_kind { TYPE_SCALAR, TYPE_ARRAY, TYPE_STRUCT, TYPE_UNION };

struct member {
	const char *name; /* NULL for an anonymous struct or union */
	const struct type *type;
	const char *spelling; /* of the type, for display only: compilers differ */
	uint64_t bit_offset; /* in memory order, whatever the byte order */
	uint64_t bits; /* of a bitfield; 0 for any other member */
	uint64_t stated_align; /* 0 without an attribute */
	const char *file; /* NULL if unknown */
	unsigned int line;
};

struct type {
	enum type_kind kind;
	const char *name; /* the tag, else the typedef; may be NULL */
	uint64_t size;
	uint64_t align; /* 0 if unknown */
	bool align_stated; /* the compiler recorded it; otherwise it is inferred */
	bool word; /* a pointer or a long, whose size is that of the machine */
	const struct type *element;
	uint64_t count; /* 0 for a flexible array */
	VEC(struct member) members;
	uint64_t parts; /* members at any depth */
	unsigned int depth;
	const char *file; /* NULL if unknown */
	unsigned int line;
};

/* The bytes from .start up to, but without, .end. */
struct byte_span {
	uint64_t start, end;
};

struct byte_spans {
	struct byte_span *at;
	size_t n, cap;
};

/* A named member, with the anonymous structs and unions around it dissolved. */
struct flat_member {
	const struct member *member;
	uint64_t bit_offset;
	struct byte_span bytes;
};

struct flat_members {
	struct flat_member *at;
	size_t n, cap;
};

struct type_list {
	const struct type **at;
	size_t n, cap;
};

/* What a path leads to. */
struct place {
	const struct type *type;
	struct byte_span bytes; /* of a flexible array: its first element */
	const struct member *top; /* the member that the path starts with */
	struct type_list through; /* the structs whose offsets it used */
};

/* Every reader ends a struct or an array with these. They refuse what no compiler emits. */
bool type_finish_struct(struct type *type, struct error *err);
bool type_finish_array(struct type *type, struct error *err);

bool type_has_members(const struct type *type);
/* "struct" or "union" */
const char *type_keyword(const struct type *type);
/* Its type with the dimensions, as in "u64[4]". */
const char *member_spelling(struct arena *arena, const struct member *member);
/* The same names at the same offsets, at every depth. */
bool type_same_layout(const struct type *left, const struct type *right);
struct flat_members type_fields(struct arena *arena, const struct type *type);
/* The gaps between the fields. The padding at the end is no hole. */
struct byte_spans type_holes(struct arena *arena, const struct type *type);
/* The bytes that hold data, without the padding of inner structs. */
struct byte_spans type_data(struct arena *arena, const struct type *type);

/* The room that @member takes, whether or not it is a bitfield. */
uint64_t member_bits(const struct member *member);

/* Whether @path has the form name{.name|[index]}. */
bool path_is_member(const char *path);
/*
 * The error says which step is wrong, and what was perhaps meant. @index starts empty and lives
 * in @arena: with one for all paths, each struct is read once.
 */
bool type_resolve(struct arena *arena, struct map *index, const struct type *type, const char *path,
		  struct place *place, struct error *err);

/* Sorts, joins those that touch, and drops the empty ones. */
void spans_merge(struct byte_spans *spans);
uint64_t spans_bytes(const struct byte_spans *spans);

#endif
