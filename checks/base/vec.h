/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Growable arrays in an arena. A zeroed vector is empty, and the slot after the
 * last item is always zero, so a vector of strings is a valid argv.
 */
#ifndef PERFVET_BASE_VEC_H
#define PERFVET_BASE_VEC_H

#include <stdbool.h>

#include "base/arena.h"

#define VEC(type)              \
	struct {               \
		type *at;      \
		size_t n, cap; \
	}

void *vec_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

/* Appends a zeroed item and yields a pointer to it, valid until the next append. */
#define vec_add(arena, vec)                                            \
	((vec)->at = vec_grow(arena, (vec)->at, (vec)->n, &(vec)->cap, \
			      sizeof(__typeof__(*(vec)->at))),         \
	 &(vec)->at[(vec)->n++])
#define vec_push(arena, vec, item) (*vec_add(arena, vec) = (item))
/* NOLINTBEGIN(bugprone-macro-parentheses): @item is being declared */
#define vec_each(item, vec) \
	for (__typeof__(*(vec)->at) *item = (vec)->at; item && item < (vec)->at + (vec)->n; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

struct strv {
	const char **at;
	size_t n, cap;
};

/* These store the pointers; they do not copy the strings. */
void strv_push(struct arena *arena, struct strv *strv, const char *text);
void strv_push_all(struct arena *arena, struct strv *strv, const char *const *texts);
void strv_push_unique(struct arena *arena, struct strv *strv, const char *text);
#define strv_add(arena, strv, ...) \
	strv_push_all(arena, strv, (const char *const[]){ __VA_ARGS__, NULL })
#define strv_pushf(arena, strv, ...) strv_push(arena, strv, arena_printf(arena, __VA_ARGS__))
/* @more may be empty. */
void strv_append(struct arena *arena, struct strv *strv, const struct strv *more);

bool strv_has(const struct strv *strv, const char *text);
/* Sorts, and drops repeats. */
void strv_sort(struct strv *strv);
char *strv_join(struct arena *arena, const struct strv *strv, const char *separator);

#endif
