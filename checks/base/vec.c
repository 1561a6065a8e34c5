// SPDX-License-Identifier: GPL-2.0-only
#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"

void *vec_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
	void *bigger;

	if (count + 2 <= *capacity) {
		memset((char *)items + count * size, 0, 2 * size);
		return items;
	}
	*capacity = count < 4 ? 8 : count * 2;
	bigger = arena_array(arena, *capacity, size);
	if (count)
		memcpy(bigger, items, count * size);
	return bigger;
}

void strv_push(struct arena *arena, struct strv *strv, const char *text)
{
	vec_push(arena, strv, text);
}

void strv_push_all(struct arena *arena, struct strv *strv, const char *const *texts)
{
	for (; texts && *texts; texts++)
		strv_push(arena, strv, *texts);
}

void strv_append(struct arena *arena, struct strv *strv, const struct strv *more)
{
	vec_each(text, more)
		strv_push(arena, strv, *text);
}

void strv_push_unique(struct arena *arena, struct strv *strv, const char *text)
{
	if (!strv_has(strv, text))
		strv_push(arena, strv, text);
}

bool strv_has(const struct strv *strv, const char *text)
{
	vec_each(item, strv)
		if (str_eq(*item, text))
			return true;
	return false;
}

static int compare_strings(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strv_sort(struct strv *strv)
{
	size_t kept = 1;

	if (!strv->n)
		return;
	qsort(strv->at, strv->n, sizeof(*strv->at), compare_strings);
	for (size_t i = 1; i < strv->n; i++)
		if (!str_eq(strv->at[i], strv->at[kept - 1]))
			strv->at[kept++] = strv->at[i];
	if (kept < strv->n)
		strv->at[kept] = NULL;
	strv->n = kept;
}

char *strv_join(struct arena *arena, const struct strv *strv, const char *separator)
{
	struct buf joined = { .arena = arena };

	for (size_t i = 0; i < strv->n; i++)
		buf_printf(&joined, "%s%s", i ? separator : "", strv->at[i]);
	return buf_str(&joined);
}
