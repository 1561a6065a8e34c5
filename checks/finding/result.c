// SPDX-License-Identifier: GPL-2.0-only
#include "finding/result.h"

#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/str.h"

struct result *result_new(struct arena *arena)
{
	struct result *result = arena_make(arena, struct result);

	result->arena = arena;
	result->sections = json_keep(arena, json_object());
	return result;
}

struct finding *result_add(struct result *result, const struct finding *finding)
{
	struct finding copy = finding_copy(result->arena, finding);
	struct finding *added = vec_add(result->arena, &result->findings);

	*added = copy;
	return added;
}

static struct strv copy_all(struct arena *arena, const struct strv *texts)
{
	struct strv copy = { 0 };

	vec_each(text, texts)
		strv_push(arena, &copy, arena_strdup(arena, *text));
	return copy;
}

void result_add_patch(struct result *result, const struct result_patch *patch)
{
	const struct envelope *envelope = &patch->envelope;
	struct arena *arena = result->arena;

	*vec_add(arena, &result->patches) = (struct result_patch){
		.number = patch->number,
		.subject = arena_strdup(arena, patch->subject),
		.mail_subject = arena_strdup(arena, patch->mail_subject),
		.author = arena_strdup(arena, patch->author),
		.message_id = arena_strdup(arena, patch->message_id),
		.commit = arena_strdup(arena, patch->commit),
		.envelope = { arena_strdup(arena, envelope->sender),
			      arena_strdup(arena, envelope->date), copy_all(arena, &envelope->to),
			      copy_all(arena, &envelope->cc),
			      copy_all(arena, &envelope->references) },
	};
}

/* The keys of the first .count entries of a list. */
struct result_index {
	struct map keys;
	size_t count;
	const json_t *array; /* if the list is a section */
};

/* A stage may shorten a list, or replace a section: its index then starts again. */
static struct result_index *index_of(struct result *result, const char *name, const json_t *array,
				     size_t count)
{
	struct result_index *index = map_get(&result->indexes, name);

	if (!index || index->array != array || index->count > count) {
		index = arena_make(result->arena, struct result_index);
		index->array = array;
		map_put(result->arena, &result->indexes, name, index);
	}
	return index;
}

/* False if @index has @key. Otherwise the caller adds the entry to the list. */
static bool index_add(struct arena *arena, struct result_index *index, const char *key)
{
	if (map_has(&index->keys, key))
		return false;
	map_put(arena, &index->keys, key, NULL);
	index->count++;
	return true;
}

static struct digest coverage_key(const struct coverage *entry)
{
	struct hasher hasher;

	hasher_init(&hasher, "coverage");
	hasher_str(&hasher, entry->stage);
	hasher_str(&hasher, entry->what);
	hasher_str(&hasher, entry->target);
	hasher_str(&hasher, entry->why);
	hasher_add(&hasher, &entry->patch, sizeof(entry->patch));
	return hasher_finish(&hasher);
}

void result_cover(struct result *result, enum coverage_kind kind, const struct coverage *entry)
{
	static const char *const names[] = { "checked", "unchecked", "not_applicable" };
	struct result_index *index = index_of(result, names[kind], NULL, result->coverage[kind].n);
	struct arena *arena = result->arena;

	for (; index->count < result->coverage[kind].n; index->count++)
		map_put(arena, &index->keys,
			coverage_key(&result->coverage[kind].at[index->count]).hex, NULL);
	if (!index_add(arena, index, coverage_key(entry).hex))
		return;
	*vec_add(arena, &result->coverage[kind]) = (struct coverage){
		.stage = arena_strdup(arena, entry->stage),
		.what = arena_strdup(arena, entry->what),
		.why = arena_strdup(arena, entry->why),
		.target = arena_strdup(arena, entry->target),
		.file = arena_strdup(arena, entry->file),
		.patch = entry->patch,
		.cause = entry->cause,
	};
}

void result_checked(struct result *result, struct coverage entry)
{
	result_cover(result, CHECKED, &entry);
}

void result_gap(struct result *result, enum cause cause, struct coverage entry)
{
	entry.cause = cause;
	result_cover(result, cause_kind(cause), &entry);
}

bool result_has_gap(const struct result *result, enum cause cause)
{
	vec_each(entry, &result->coverage[cause_kind(cause)])
		if (entry->cause == cause)
			return true;
	return false;
}

void result_note(struct result *result, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	result_append(result, "notes", json_text(arena_vprintf(result->arena, format, args)));
	va_end(args);
}

void result_set_aside(struct result *result, const char *what, const char *why)
{
	result_append(result, "set_aside",
		      json_pack("{s:o, s:o}", "what", json_text(what), "why", json_text(why)));
}

void result_append(struct result *result, const char *section, json_t *item)
{
	json_t *array = json_object_get(result->sections, section);
	struct result_index *index;
	SCRATCH(scratch);

	if (!array) {
		array = json_array();
		json_object_set_new(result->sections, section, array);
	}
	index = index_of(result, section, array, json_array_size(array));
	for (; index->count < json_array_size(array); index->count++)
		map_put(result->arena, &index->keys,
			json_key(scratch, json_array_get(array, index->count)), NULL);
	if (index_add(result->arena, index, json_key(scratch, item)))
		json_array_append(array, item);
	json_decref(item);
}

void result_absorb_evidence(struct result *result, const struct result *from)
{
	const char *name;
	json_t *section;

	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++)
		vec_each(entry, &from->coverage[kind])
			result_cover(result, kind, entry);
	json_object_foreach(from->sections, name, section) {
		if (!json_is_array(section) && !json_object_get(result->sections, name))
			json_object_set_new(result->sections, name, json_deep_copy(section));
		for (size_t i = 0; i < json_array_size(section); i++)
			result_append(result, name, json_deep_copy(json_array_get(section, i)));
	}
}

void result_absorb(struct result *result, const struct result *from)
{
	vec_each(finding, &from->findings)
		result_add(result, finding);
	result_absorb_evidence(result, from);
}

static int order_numbers(unsigned int left, unsigned int right)
{
	return (left > right) - (left < right);
}

static int order_texts(const char *left, const char *right)
{
	return strcmp(left ? left : "", right ? right : "");
}

static int order_findings(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;
	const int orders[] = {
		order_numbers(a->status, b->status),
		order_numbers(a->introduced_by, b->introduced_by),
		order_texts(a->file, b->file),
		order_numbers(a->line, b->line),
		order_numbers(a->column, b->column),
		order_texts(a->rule, b->rule),
		order_texts(a->target, b->target),
		order_texts(a->symbol, b->symbol),
		order_texts(a->message, b->message),
	};

	for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
		if (orders[i])
			return orders[i];
	return 0;
}

void result_sort(struct result *result)
{
	if (result->findings.n)
		qsort(result->findings.at, result->findings.n, sizeof(struct finding),
		      order_findings);
}

enum verdict result_verdict(const struct result *result)
{
	vec_each(finding, &result->findings)
		if (finding_fails(finding))
			return VERDICT_FAIL;
	if (result->coverage[UNCHECKED].n || (result->strict && result->coverage[NOT_APPLICABLE].n))
		return VERDICT_INCOMPLETE;
	return VERDICT_PASS;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { "pass", "fail", "incomplete" };

	return names[verdict];
}
