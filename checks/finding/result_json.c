// SPDX-License-Identifier: GPL-2.0-only
/* The result file. Top-level keys that this release does not know are kept as they are. */
#include "base/fs.h"
#include "base/str.h"
#include "finding/result.h"

#define RESULT_LIMIT ((size_t)128 << 20)

static const char *const coverage_keys[] = { "checked", "unchecked", "not_applicable" };

static void put_optional(json_t *object, const char *key, const char *text)
{
	if (text)
		json_object_set_new(object, key, json_text(text));
}

static void put_list(json_t *object, const char *key, const struct strv *texts)
{
	if (texts->n)
		json_object_set_new(object, key, json_texts(texts));
}

static json_t *coverage_to_json(const struct coverage *entry)
{
	json_t *object = json_object();

	put_optional(object, "stage", entry->stage);
	put_optional(object, "what", entry->what);
	put_optional(object, "why", entry->why);
	put_optional(object, "cause", cause_name(entry->cause));
	put_optional(object, "target", entry->target);
	put_optional(object, "file", entry->file);
	if (entry->patch)
		json_object_set_new(object, "patch", json_integer(entry->patch));
	return object;
}

static json_t *patch_to_json(const struct result_patch *patch)
{
	json_t *object = json_pack("{s:I}", "number", (json_int_t)patch->number);

	put_optional(object, "subject", patch->subject);
	put_optional(object, "mail_subject", patch->mail_subject);
	put_optional(object, "author", patch->author);
	put_optional(object, "message_id", patch->message_id);
	put_optional(object, "commit", patch->commit);
	put_optional(object, "sender", patch->envelope.sender);
	put_optional(object, "date", patch->envelope.date);
	put_list(object, "to", &patch->envelope.to);
	put_list(object, "cc", &patch->envelope.cc);
	put_list(object, "references", &patch->envelope.references);
	return object;
}

json_t *result_to_json(const struct result *result)
{
	json_t *findings = json_array(), *patches = json_array();
	json_t *root = json_pack("{s:i, s:s, s:b, s:o, s:o}", "schema", RESULT_SCHEMA, "verdict",
				 verdict_name(result_verdict(result)), "strict", result->strict,
				 "findings", findings, "patches", patches);

	vec_each(finding, &result->findings)
		json_array_append_new(findings, finding_to_json(finding));
	vec_each(patch, &result->patches)
		json_array_append_new(patches, patch_to_json(patch));
	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++) {
		json_t *entries = json_array();

		vec_each(entry, &result->coverage[kind])
			json_array_append_new(entries, coverage_to_json(entry));
		json_object_set_new(root, coverage_keys[kind], entries);
	}
	json_object_update_missing(root, result->sections);
	return root;
}

static bool read_finding(struct result *result, const json_t *item, struct error *err)
{
	struct finding finding;
	const char *bad = finding_from_json(item, &finding);

	if (bad)
		return error_set(err, "\"%s\" is missing or wrong", bad);
	result_add(result, &finding);
	return true;
}

static bool read_patch(struct result *result, const json_t *item, struct error *err)
{
	SCRATCH(scratch);
	const struct result_patch patch = {
		.number = (unsigned int)json_get_int(item, "number"),
		.subject = json_get_str(item, "subject"),
		.mail_subject = json_get_str(item, "mail_subject"),
		.author = json_get_str(item, "author"),
		.message_id = json_get_str(item, "message_id"),
		.commit = json_get_str(item, "commit"),
		.envelope = { json_get_str(item, "sender"), json_get_str(item, "date"),
			      json_get_strv(scratch, item, "to"),
			      json_get_strv(scratch, item, "cc"),
			      json_get_strv(scratch, item, "references") },
	};

	if (!patch.number || !patch.subject)
		return error_set(err, "it needs a \"number\" and a \"subject\"");
	result_add_patch(result, &patch);
	return true;
}

static bool read_coverage(struct result *result, enum coverage_kind kind, const json_t *item,
			  struct error *err)
{
	const struct coverage entry = {
		.stage = json_get_str(item, "stage"),
		.what = json_get_str(item, "what"),
		.why = json_get_str(item, "why"),
		.target = json_get_str(item, "target"),
		.file = json_get_str(item, "file"),
		.patch = (unsigned int)json_get_int(item, "patch"),
		.cause = cause_parse(json_get_str(item, "cause")),
	};

	if (!entry.stage || !entry.what || (kind != CHECKED && !entry.why))
		return error_set(err, "\"stage\", \"what\" or \"why\" is missing");
	result_cover(result, kind, &entry);
	return true;
}

static bool read_item(struct result *result, const char *key, const json_t *item, struct error *err)
{
	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++)
		if (str_eq(key, coverage_keys[kind]))
			return read_coverage(result, kind, item, err);
	if (str_eq(key, "patches"))
		return read_patch(result, item, err);
	return read_finding(result, item, err);
}

static bool read_result(struct result *result, json_t *root, struct error *err)
{
	static const char *const lists[] = { "findings", "patches", "checked", "unchecked",
					     "not_applicable" };
	json_int_t schema = json_get_int(root, "schema");

	if (schema > RESULT_SCHEMA)
		return error_set(err, "schema %lld is newer than this perfvet; upgrade it", schema);
	if (schema != RESULT_SCHEMA)
		return error_set(err, "not a perfvet result: \"schema\" is missing or wrong");
	result->strict = json_is_true(json_object_get(root, "strict"));
	json_object_update(result->sections, root);
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		const json_t *list = json_object_get(root, lists[i]);

		if (!json_is_array(list))
			return error_set(err, "\"%s\" is missing or is not a list", lists[i]);
		for (size_t at = 0; at < json_array_size(list); at++)
			if (!read_item(result, lists[i], json_array_get(list, at), err))
				return error_prefix(err, "item %zu of \"%s\"", at + 1, lists[i]);
		json_object_del(result->sections, lists[i]);
	}
	json_object_del(result->sections, "schema");
	json_object_del(result->sections, "verdict");
	json_object_del(result->sections, "strict");
	return true;
}

struct result *result_from_json(struct arena *arena, json_t *root, struct error *err)
{
	struct result *result = result_new(arena);

	return read_result(result, root, err) ? result : NULL;
}

struct result *result_load(struct arena *arena, const char *path, struct error *err)
{
	SCRATCH(scratch);
	size_t size;
	const char *text = fs_read_input(scratch, path, "a result", RESULT_LIMIT, &size, err);
	struct result *result = NULL;
	json_error_t problem;
	const char *start;
	json_t *root;

	if (!text)
		return NULL;
	start = str_skip_bom(text);
	root = json_keep(scratch, json_loadb(start, size - (size_t)(start - text), 0, &problem));
	if (root)
		result = result_from_json(arena, root, err);
	else
		error_set(err, "line %d: %s", problem.line, problem.text);
	if (!result)
		error_set(err, "%s: %s (a result is what --format json or --out writes)", path,
			  err->text);
	return result;
}
