/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The conditions in the source that a path has passed. Paths that are joined keep both pasts,
 * so the gotos that lead to one "return -ENOENT" can still be counted.
 */
#ifndef PERFVET_CSRC_WALK_TRAIL_H
#define PERFVET_CSRC_WALK_TRAIL_H

#include "csrc/syntax.h"

struct trail;

struct passed_test {
	const struct node *node; /* an operand of a condition, or a case label */
	bool truth;
	bool decides; /* it set the .detail of struct tested */
	uint32_t reads;
};

struct passed_tests {
	struct passed_test *at;
	size_t n, cap;
};

/* An empty trail is NULL. */
struct trail *trail_test(struct arena *arena, struct trail *before, struct passed_test test);
/* The error that @error makes is returned here. */
struct trail *trail_return(struct arena *arena, struct trail *before, const struct node *error);
struct trail *trail_join(struct arena *arena, struct trail *left, struct trail *right);

/*
 * The tests before @error was returned, or all of them if it is NULL. Only the last that
 * .decides on each path keeps that flag.
 */
struct passed_tests trail_read(struct arena *arena, struct trail *trail, const struct node *error);

#endif
