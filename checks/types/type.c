// SPDX-License-Identifier: GPL-2.0-only
#include "types/type.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "types/suggest.h"

/* Shared inner types can make a walk exponential in the size of the file. */
#define MAX_PARTS (UINT64_C(1) << 20)

uint64_t member_bits(const struct member *member)
{
	return member->bits ? member->bits : member->type->size * 8;
}

static bool within_limits(const struct type *type, struct error *err)
{
	if (type->size > TYPE_MAX_SIZE || type->parts > MAX_PARTS || type->depth > TYPE_MAX_DEPTH)
		return error_set(err, "a type is too large, or nested too deeply, to be real");
	return true;
}

bool type_finish_struct(struct type *type, struct error *err)
{
	vec_each(member, &type->members) {
		if (member->bit_offset > type->size * 8 ||
		    member_bits(member) > type->size * 8 - member->bit_offset)
			return error_set(err, "member %s lies outside its struct",
					 member->name ? member->name : "(anonymous)");
		type->parts += 1 + member->type->parts;
		if (member->type->depth >= type->depth)
			type->depth = member->type->depth + 1;
	}
	return within_limits(type, err);
}

bool type_finish_array(struct type *type, struct error *err)
{
	if (__builtin_mul_overflow(type->count, type->element->size, &type->size))
		type->size = UINT64_MAX;
	type->kind = TYPE_ARRAY;
	type->align = type->element->align;
	type->align_stated = type->element->align_stated;
	type->parts = type->element->parts;
	type->depth = type->element->depth + 1;
	return within_limits(type, err);
}

bool type_has_members(const struct type *type)
{
	return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

const char *type_keyword(const struct type *type)
{
	return type->kind == TYPE_UNION ? "union" : "struct";
}

const char *member_spelling(struct arena *arena, const struct member *member)
{
	struct buf text = { .arena = arena };

	buf_puts(&text, member->spelling);
	for (const struct type *type = member->type; type->kind == TYPE_ARRAY && !type->name;
	     type = type->element)
		buf_printf(&text, "[%.0" PRIu64 "]", type->count);
	return buf_str(&text);
}

bool type_same_layout(const struct type *left, const struct type *right)
{
	if (left->kind != right->kind || left->size != right->size ||
	    left->members.n != right->members.n)
		return false;
	if (left->kind == TYPE_ARRAY)
		return type_same_layout(left->element, right->element);
	for (size_t i = 0; i < left->members.n; i++) {
		const struct member *a = &left->members.at[i], *b = &right->members.at[i];

		if (!str_eq(a->name, b->name) || a->bit_offset != b->bit_offset ||
		    a->bits != b->bits || !type_same_layout(a->type, b->type))
			return false;
	}
	return true;
}

static void flatten(struct arena *arena, const struct type *type, uint64_t base, bool named_too,
		    struct flat_members *fields)
{
	vec_each(member, &type->members) {
		uint64_t first = base + member->bit_offset;
		struct byte_span bytes = { first / 8, (first + member_bits(member) + 7) / 8 };

		if (type_has_members(member->type) && (named_too || !member->name))
			flatten(arena, member->type, first, named_too, fields);
		else if (member->name)
			vec_push(arena, fields, ((struct flat_member){ member, first, bytes }));
	}
}

struct flat_members type_fields(struct arena *arena, const struct type *type)
{
	struct flat_members fields = { 0 };

	flatten(arena, type, 0, false, &fields);
	return fields;
}

struct byte_spans type_data(struct arena *arena, const struct type *type)
{
	struct flat_members fields = { 0 };
	struct byte_spans data = { 0 };

	flatten(arena, type, 0, true, &fields);
	vec_each(field, &fields)
		vec_push(arena, &data, field->bytes);
	spans_merge(&data);
	return data;
}

struct byte_spans type_holes(struct arena *arena, const struct type *type)
{
	struct flat_members fields = type_fields(arena, type);
	struct byte_spans used = { 0 }, holes = { 0 };
	uint64_t end = 0, last = 0;

	vec_each(field, &fields) {
		vec_push(arena, &used, field->bytes);
		if (field->bytes.start > last)
			last = field->bytes.start;
	}
	spans_merge(&used);
	vec_each(span, &used) {
		if (span->start > end)
			vec_push(arena, &holes, ((struct byte_span){ end, span->start }));
		end = span->end;
	}
	if (last > end)
		vec_push(arena, &holes, ((struct byte_span){ end, last }));
	return holes;
}

static size_t name_length(const char *text)
{
	return isdigit((unsigned char)*text) ? 0 : word_length(text);
}

bool path_is_member(const char *path)
{
	do {
		if (!name_length(path))
			return false;
		path += name_length(path);
		while (*path == '[') {
			size_t digits = strspn(path + 1, "0123456789");

			if (!digits || digits > 9 || path[digits + 1] != ']')
				return false;
			path += digits + 2;
		}
	} while (*path++ == '.');
	return !path[-1];
}

/* The fields of @type by name. */
static const struct map *fields_by_name(struct arena *arena, struct map *index,
					const struct type *type)
{
	struct flat_members fields;
	struct map *by_name;
	char key[32];

	snprintf(key, sizeof(key), "%p", (const void *)type);
	by_name = map_get(index, key);
	if (by_name)
		return by_name;
	by_name = arena_make(arena, struct map);
	fields = type_fields(arena, type);
	vec_each(field, &fields)
		if (!map_has(by_name, field->member->name))
			map_put(arena, by_name, field->member->name, field);
	map_put(arena, index, key, by_name);
	return by_name;
}

static bool step_to_member(struct arena *arena, const struct map *fields, const char *name,
			   const char *owner, struct place *place, struct error *err)
{
	const struct flat_member *field = map_get(fields, name);
	uint64_t base = place->bytes.start, outer_size = place->type->size;
	struct strv names = { 0 };
	const struct type *type;

	if (!field) {
		vec_each(entry, &fields->entries)
			strv_push(arena, &names, entry->key);
		return error_set(err, "%s has no member %s%s", owner, name,
				 suggest(arena, name, &names));
	}
	type = field->member->type;
	vec_push(arena, &place->through, place->type);
	place->type = type;
	place->bytes = (struct byte_span){ base + field->bytes.start, base + field->bytes.end };
	/* An empty array anywhere but at the end is a marker, and has no bytes. */
	if (type->kind == TYPE_ARRAY && !type->count &&
	    (field == fields->entries.at[fields->entries.n - 1].value ||
	     field->bytes.start == outer_size))
		place->bytes.end += type->element->size;
	if (!place->top)
		place->top = field->member;
	return true;
}

static bool step_to_element(uint64_t index, const char *owner, struct place *place,
			    struct error *err)
{
	const struct type *array = place->type;

	if (array->kind != TYPE_ARRAY)
		return error_set(err, "%s is not an array", owner);
	if ((array->count && index >= array->count) ||
	    (index && array->element->size > TYPE_MAX_SIZE / index))
		return error_set(err, "%s has %" PRIu64 " elements, so none at [%" PRIu64 "]",
				 owner, array->count, index);
	place->type = array->element;
	place->bytes.start += index * array->element->size;
	place->bytes.end = place->bytes.start + array->element->size;
	return true;
}

bool type_resolve(struct arena *arena, struct map *index, const struct type *type, const char *path,
		  struct place *place, struct error *err)
{
	const char *owner = arena_printf(arena, "%s %s", type_keyword(type), type->name);
	const char *rest = path;

	*place = (struct place){ .type = type };
	while (*rest) {
		if (*rest == '[') {
			if (!step_to_element(strtoull(rest + 1, NULL, 10), owner, place, err))
				return false;
			rest += strcspn(rest, "]") + 1;
		} else {
			rest += *rest == '.';
			if (!step_to_member(arena, fields_by_name(arena, index, place->type),
					    arena_strndup(arena, rest, name_length(rest)), owner,
					    place, err))
				return false;
			rest += name_length(rest);
		}
		owner = arena_strndup(arena, path, (size_t)(rest - path));
	}
	return true;
}

static int by_start(const void *left, const void *right)
{
	const struct byte_span *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

void spans_merge(struct byte_spans *spans)
{
	size_t kept = 0;

	if (spans->n)
		qsort(spans->at, spans->n, sizeof(*spans->at), by_start);
	vec_each(span, spans) {
		if (span->start == span->end)
			continue;
		if (!kept || span->start > spans->at[kept - 1].end)
			spans->at[kept++] = *span;
		else if (span->end > spans->at[kept - 1].end)
			spans->at[kept - 1].end = span->end;
	}
	/* vec_add() promises zeroed items. */
	while (spans->n > kept)
		spans->at[--spans->n] = (struct byte_span){ 0 };
}

uint64_t spans_bytes(const struct byte_spans *spans)
{
	uint64_t total = 0;

	vec_each(span, spans)
		total += span->end - span->start;
	return total;
}
