// SPDX-License-Identifier: GPL-2.0-only
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A sanitizer sees an overrun only if each object is an allocation of its own. */
#ifdef PERFVET_SANITIZE
#define CHUNK_SIZE ((size_t)4)
#else
#define CHUNK_SIZE ((size_t)32 * 1024)
#endif
/* Most scratch arenas hold a path or two, and must not pay for clearing a whole chunk. */
#define FIRST_CHUNK_SIZE (CHUNK_SIZE / 64)

struct chunk {
	struct chunk *next;
	max_align_t data[];
};

struct deferred {
	struct deferred *next;
	void (*release)(void *object);
	void *object;
};

struct arena {
	struct chunk *chunks;
	struct deferred *deferred;
	char *free;
	size_t left, used;
};

static _Noreturn void out_of_memory(void)
{
	fputs("perfvet: out of memory\n", stderr);
	abort();
}

struct arena *arena_new(void)
{
	struct arena *arena = calloc(1, sizeof(*arena));

	if (!arena)
		out_of_memory();
	return arena;
}

void arena_free(struct arena *arena)
{
	if (!arena)
		return;
	for (struct deferred *entry = arena->deferred; entry; entry = entry->next)
		entry->release(entry->object);
	while (arena->chunks) {
		struct chunk *next = arena->chunks->next;

		free(arena->chunks);
		arena->chunks = next;
	}
	free(arena);
}

void arena_cleanup(struct arena **arena)
{
	arena_free(*arena);
}

static void *new_chunk(struct arena *arena, size_t size)
{
	struct chunk *chunk = size < SIZE_MAX / 2 ? calloc(1, sizeof(*chunk) + size) : NULL;

	if (!chunk)
		out_of_memory();
	chunk->next = arena->chunks;
	arena->chunks = chunk;
	return chunk->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
	if (!size || size >= CHUNK_SIZE / 4)
		return new_chunk(arena, size);

	size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
	if (size >= arena->left) {
		arena->left = MIN(CHUNK_SIZE, FIRST_CHUNK_SIZE + size + 2 * arena->used);
		arena->used += arena->left;
		arena->free = new_chunk(arena, arena->left);
	}
	arena->free += size;
	arena->left -= size;
	return arena->free - size;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		out_of_memory();
	return arena_alloc(arena, total);
}

void arena_defer(struct arena *arena, void (*release)(void *object), void *object)
{
	struct deferred *entry = arena_make(arena, struct deferred);

	*entry = (struct deferred){ arena->deferred, release, object };
	arena->deferred = entry;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_alloc(arena, length + 1);

	if (length)
		memcpy(copy, text, length);
	return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
	va_list again;
	char *text;
	int length;

	va_copy(again, args);
	length = vsnprintf(NULL, 0, format, again);
	va_end(again);
	if (length < 0)
		out_of_memory();
	text = arena_alloc(arena, (size_t)length + 1);
	vsnprintf(text, (size_t)length + 1, format, args);
	return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = arena_vprintf(arena, format, args);
	va_end(args);
	return text;
}
