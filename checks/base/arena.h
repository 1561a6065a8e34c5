/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Memory that is freed together. Allocation never fails: running out of memory
 * aborts with a message. An arena belongs to one thread.
 */
#ifndef PERFVET_BASE_ARENA_H
#define PERFVET_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);
void arena_cleanup(struct arena **arena);

/* Declares an arena that is freed when it goes out of scope. */
#define SCRATCH(name) struct arena *name __attribute__((cleanup(arena_cleanup))) = arena_new()

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_array(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define arena_make(arena, type) ((type *)arena_alloc(arena, sizeof(type)))

/* Calls @release(@object) when the arena is freed, latest first. */
void arena_defer(struct arena *arena, void (*release)(void *object), void *object);

/* The copy of NULL is NULL. */
char *arena_strdup(struct arena *arena, const char *text);
/* Copies exactly @length bytes and adds a NUL. */
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

#endif
