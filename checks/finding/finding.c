// SPDX-License-Identifier: GPL-2.0-only
#include "finding/finding.h"

#include <limits.h>

#include "base/str.h"

struct json_field {
	const char *key;
	size_t offset;
	bool core; /* written even when it is null */
};

/* clang-format off */
#define FIELD(name, core) { #name, offsetof(struct finding, name), core }
/* clang-format on */

static const struct json_field texts[] = {
	FIELD(rule, true),    FIELD(file, true), FIELD(symbol, true), FIELD(message, true),
	FIELD(target, true),  FIELD(via, false), FIELD(cure, false),  FIELD(detail, false),
	FIELD(source, false), FIELD(key, false), FIELD(hunk, false),  FIELD(waived, false),
	FIELD(cases, false),
};

static const struct json_field numbers[] = {
	FIELD(line, true),     FIELD(column, false),	FIELD(introduced_by, true),
	FIELD(fixed_by, true), FIELD(hunk_line, false),
};

static const char *const statuses[] = { NULL, "new", "existing", "fixed" };

static const char **text_of(const struct finding *finding, const struct json_field *field)
{
	return (const char **)((const char *)finding + field->offset);
}

static unsigned int *number_of(const struct finding *finding, const struct json_field *field)
{
	return (unsigned int *)((const char *)finding + field->offset);
}

struct finding finding_copy(struct arena *arena, const struct finding *finding)
{
	struct finding copy = *finding;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		*text_of(&copy, &texts[i]) = arena_strdup(arena, *text_of(finding, &texts[i]));
	return copy;
}

bool findings_have(const struct findings *findings, const struct finding *finding)
{
	vec_each(other, findings)
		if (other->line == finding->line && other->column == finding->column &&
		    str_eq(other->rule, finding->rule) && str_eq(other->file, finding->file))
			return true;
	return false;
}

bool finding_fails(const struct finding *finding)
{
	if (finding->severity == SEVERITY_NOTE || finding->waived)
		return false;
	/* A build that is broken in the middle of a series cannot be bisected. */
	if (finding->status == STATUS_FIXED)
		return finding->introduced_by && rule_is(finding->rule, RULE_STOPS_BUILD);
	return finding->status != STATUS_EXISTING;
}

const char *finding_cure(const struct finding *finding)
{
	const struct rule *rule = finding->cure ? NULL : rule_find(finding->rule);

	return rule ? rule->cure : finding->cure;
}

const char *status_name(enum status status)
{
	return statuses[status];
}

json_t *finding_to_json(const struct finding *finding)
{
	json_t *object =
		json_pack("{s:n, s:s, s:s?}", "rule", "severity", severity_name(finding->severity),
			  "status", status_name(finding->status));

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		const char *text = *text_of(finding, &texts[i]);

		if (text || texts[i].core)
			json_object_set_new(object, texts[i].key, json_text(text));
	}
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		unsigned int number = *number_of(finding, &numbers[i]);

		if (number || numbers[i].core)
			json_object_set_new(object, numbers[i].key,
					    number ? json_integer(number) : json_null());
	}
	if (finding->weight)
		json_object_set_new(object, "weight", json_integer((json_int_t)finding->weight));
	if (finding->promised)
		json_object_set_new(object, "promised", json_true());
	return object;
}

static bool absent(const json_t *value)
{
	return !value || json_is_null(value);
}

const char *finding_from_json(const json_t *object, struct finding *finding)
{
	const char *status = json_get_str(object, "status");

	*finding = (struct finding){
		.weight = (uint64_t)json_get_int(object, "weight"),
		.promised = json_is_true(json_object_get(object, "promised")),
	};
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		const json_t *value = json_object_get(object, texts[i].key);

		if (!absent(value) && !json_is_string(value))
			return texts[i].key;
		*text_of(finding, &texts[i]) = json_string_value(value);
	}
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		const json_t *value = json_object_get(object, numbers[i].key);
		json_int_t number = json_integer_value(value);

		if ((!absent(value) && !json_is_integer(value)) || number < 0 || number > UINT_MAX)
			return numbers[i].key;
		*number_of(finding, &numbers[i]) = (unsigned int)number;
	}
	if (!finding->rule || !finding->message)
		return finding->rule ? "message" : "rule";
	if (!severity_parse(json_get_str(object, "severity"), &finding->severity))
		return "severity";
	for (size_t i = 0; i < ARRAY_SIZE(statuses); i++) {
		if (str_eq(status, statuses[i])) {
			finding->status = (enum status)i;
			return NULL;
		}
	}
	return "status";
}
