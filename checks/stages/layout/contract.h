/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Contracts: what *.layout files say, as data. docs/contracts.md has the language.
 */
#ifndef PERFVET_STAGES_LAYOUT_CONTRACT_H
#define PERFVET_STAGES_LAYOUT_CONTRACT_H

#include <stdint.h>

#include "base/digest.h"
#include "finding/rule.h"
#include "stages/layout/condition.h"

enum statement_kind {
	SAME_LINE,
	APART,
	ALONE,
	MAX_SIZE,
	MAX_LINES,
	MAX_HOLES,
	ALIGNED,
	OFFSET,
	KMEM_CACHE,
	ASSUME_ALIGNED,
	EMBEDDED_IN,
	INSIDE,
	PATH,
};

enum path_filter { PATH_ALL, PATH_READS, PATH_WRITES, PATH_USUAL, PATH_ALWAYS };

/* The members that some functions touch. */
struct code_path {
	const char *name;
	struct strv from;
	enum path_filter filter;
};

/* One member, every byte from one member to another, or a path that is yet to be traced. */
struct member_range {
	const char *first, *last; /* .last is NULL for one member */
	const struct code_path *path; /* with .first set, the member is one of that path's */
};

/* A member, a range or a group. */
struct operand {
	const char *text;
	VEC(struct member_range) ranges;
};

struct statement {
	enum statement_kind kind;
	const char *rule; /* the id of its findings */
	const char *text; /* single-spaced, without severity, condition and reason */
	unsigned int line;
	enum severity severity;
	const char *reason; /* may be NULL */
	const struct condition *condition; /* may be NULL */
	VEC(struct operand) operands;
	uint64_t number; /* for an alignment, 0 is "line" */
	const char *name; /* the cache, or the outer struct whose member is the operand */
	const struct code_path *path; /* of PATH */
};

struct contract {
	const char *path; /* of the .layout file */
	struct digest digest; /* of that file */
	unsigned int line;
	const char *keyword; /* "struct", "union" or "typedef" */
	const char *name;
	const char *file; /* that declares it; may be NULL */
	const struct condition *condition; /* may be NULL */
	enum severity missing; /* the highest severity of layout-missing and layout-ambiguous */
	bool promised;
	VEC(struct statement) statements;
};

struct contracts {
	struct contract *at;
	size_t n, cap;
};

/* Appends the contracts in @text, as fs_read_text() gives it. An error starts with "@path:line:column". */
bool contracts_parse(struct arena *arena, const char *path, const char *text, size_t size,
		     struct contracts *contracts, struct error *err);
/* Reads the files, and the *.layout of the folders, in @paths and @promised; each once. */
bool contracts_load(struct arena *arena, const struct strv *paths, const struct strv *promised,
		    struct contracts *contracts, struct error *err);

/* Its embedded-in statement, or NULL. */
const struct statement *contract_embedding(const struct contract *contract);

#endif
