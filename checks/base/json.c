// SPDX-License-Identifier: GPL-2.0-only
#include "base/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/str.h"

json_t *json_text(const char *text)
{
	json_t *value = text ? json_string(text) : json_null();

	if (!value) {
		SCRATCH(scratch);

		value = json_string(str_utf8(scratch, text));
	}
	return value;
}

json_t *json_texts(const struct strv *texts)
{
	json_t *array = json_array();

	vec_each(text, texts)
		json_array_append_new(array, json_text(*text));
	return array;
}

const char *json_key(struct arena *arena, const json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
	const struct digest digest = digest_of(text ? text : "", text ? strlen(text) : 0);

	free(text);
	return arena_strdup(arena, digest.hex);
}

json_t *json_known(uint64_t number)
{
	return number ? json_integer((json_int_t)number) : json_null();
}

const char *json_get_str(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

json_int_t json_get_int(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

struct strv json_get_strv(struct arena *arena, const json_t *object, const char *key)
{
	const json_t *array = json_object_get(object, key);
	struct strv texts = { 0 };

	for (size_t i = 0; i < json_array_size(array); i++) {
		const char *text = json_string_value(json_array_get(array, i));

		if (text)
			strv_push(arena, &texts, arena_strdup(arena, text));
	}
	return texts;
}

static void release(void *value)
{
	json_decref(value);
}

json_t *json_keep(struct arena *arena, json_t *value)
{
	arena_defer(arena, release, value);
	return value;
}
