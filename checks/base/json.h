/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Small conveniences over Jansson, chiefly for text that may not be UTF-8,
 * which json_string() would silently drop.
 */
#ifndef PERFVET_BASE_JSON_H
#define PERFVET_BASE_JSON_H

#include <jansson.h>
#include <stdint.h>

#include "base/vec.h"

/* A JSON string for any bytes; null for NULL. */
json_t *json_text(const char *text);
json_t *json_texts(const struct strv *texts);
/* null for 0, which stands for a number that is not known. */
json_t *json_known(uint64_t number);
/* NULL, or 0, if the key is absent or of another type. */
const char *json_get_str(const json_t *object, const char *key);
json_int_t json_get_int(const json_t *object, const char *key);
/* Copies the strings of an array. */
struct strv json_get_strv(struct arena *arena, const json_t *object, const char *key);
/* A key for a map: the same for values that are json_equal(). */
const char *json_key(struct arena *arena, const json_t *value);
/* Hands the reference to @arena, and returns @value. */
json_t *json_keep(struct arena *arena, json_t *value);

#endif
