// SPDX-License-Identifier: GPL-2.0-only
/*
 * SARIF 2.1.0. It holds only the open findings: GitHub ignores "baselineState" and "suppressions",
 * and would raise an alert for a finding of the base, or one that is waived.
 */
#include <ctype.h>
#include <string.h>

#include "base/digest.h"
#include "base/version.h"
#include "finding/identity.h"
#include "report/explain.h"
#include "report/formats.h"

/* GitHub rejects the whole report if one result, such as a link error, has no file. */
#define WHOLE_KERNEL "Makefile"

struct sarif {
	const struct report_view *view;
	json_t *rules;
	struct map occurrences; /* identity -> size_t */
};

/* In a message, brackets make links and braces make placeholders. */
static json_t *message(struct arena *arena, const char *text)
{
	struct buf out = { .arena = arena };

	for (text = str_printable(arena, text); *text; text++) {
		if (strchr("[]\\", *text))
			buf_putc(&out, '\\');
		else if (strchr("{}", *text))
			buf_putc(&out, *text);
		buf_putc(&out, *text);
	}
	return json_pack("{s:s}", "text", buf_str(&out));
}

static const char *uri_of(struct arena *arena, const char *path)
{
	struct buf uri = { .arena = arena };

	if (*path == '/')
		buf_puts(&uri, "file://");
	for (; *path; path++) {
		if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
			buf_putc(&uri, *path);
		else
			buf_printf(&uri, "%%%02X", (unsigned char)*path);
	}
	return buf_str(&uri);
}

static json_t *describe_rule(struct arena *arena, const struct rule *rule)
{
	struct buf plain = { .arena = arena }, markdown = { .arena = arena };

	explain_text(&plain, rule);
	explain_markdown(&markdown, rule);
	return json_pack("{s:s, s:{s:s}, s:{s:s}, s:{s:s, s:s}, s:{s:s}, s:{s:[s]}}", "id",
			 rule->id, "shortDescription", "text", rule->summary, "fullDescription",
			 "text", rule->harm, "help", "text", buf_str(&plain), "markdown",
			 buf_str(&markdown), "defaultConfiguration", "level",
			 severity_name(rule->severity), "properties", "tags", rule->stage);
}

static json_int_t rule_index(struct sarif *sarif, const char *id)
{
	const struct rule *rule = rule_find(id);
	size_t i;

	for (i = 0; i < json_array_size(sarif->rules); i++)
		if (str_eq(field(json_array_get(sarif->rules, i), "id"), id))
			return (json_int_t)i;
	json_array_append_new(sarif->rules, rule ? describe_rule(sarif->view->arena, rule) :
						   json_pack("{s:o}", "id", json_text(id)));
	return (json_int_t)i;
}

/* Findings with one identity are numbered in order, which does not change as lines shift. */
static const char *fingerprint(struct sarif *sarif, const struct finding *finding)
{
	struct arena *arena = sarif->view->arena;
	const char *identity = finding_identity_text(arena, finding);
	size_t *count = map_get(&sarif->occurrences, identity);
	struct digest digest = digest_of(identity, strlen(identity));

	if (!count) {
		count = arena_make(arena, size_t);
		map_put(arena, &sarif->occurrences, identity, count);
	}
	return arena_printf(arena, "%.32s:%zu", digest.hex, ++*count);
}

static json_t *region_of(const struct finding *finding)
{
	bool placed = finding->file && finding->line;
	json_t *region = json_pack("{s:I}", "startLine", (json_int_t)(placed ? finding->line : 1));

	if (placed && finding->source)
		json_object_set_new(region, "snippet",
				    json_pack("{s:o}", "text", json_text(finding->source)));
	return region;
}

static json_t *location_of(struct arena *arena, const struct finding *finding)
{
	json_t *location =
		json_pack("{s:{s:{s:s}, s:o}}", "physicalLocation", "artifactLocation", "uri",
			  uri_of(arena, finding->file ? finding->file : WHOLE_KERNEL), "region",
			  region_of(finding));

	if (finding->symbol)
		json_object_set_new(location, "logicalLocations",
				    json_pack("[{s:o}]", "name", json_text(finding->symbol)));
	return location;
}

static json_t *result_of(struct sarif *sarif, const struct report_item *item)
{
	const struct finding *finding = item->finding;
	struct arena *arena = sarif->view->arena;
	const char *context = item_context(arena, item), *fix = finding_cure(finding);
	const char *text =
		arena_printf(arena, "%s%s%s%s. %s", finding->message, context ? " (" : "",
			     context ? context : "", context ? ")" : "", fix ? fix : "");
	/* GitHub reads only primaryLocationLineHash. */
	const char *print = fingerprint(sarif, finding);
	json_t *result = json_pack(
		"{s:o, s:I, s:s, s:o, s:[o], s:{s:s, s:s}, s:[], s:{s:o, s:o*}}", "ruleId",
		json_text(finding->rule), "ruleIndex", rule_index(sarif, finding->rule), "level",
		severity_name(finding->severity), "message", message(arena, text), "locations",
		location_of(arena, finding), "partialFingerprints", "perfvetIdentity/v1", print,
		"primaryLocationLineHash", print, "suppressions", "properties", "targets",
		json_texts(&item->targets), "introducedBy",
		finding->introduced_by ? json_integer(finding->introduced_by) : NULL);

	if (finding->status != STATUS_NONE)
		json_object_set_new(
			result, "baselineState",
			json_string(finding->status == STATUS_EXISTING ? "unchanged" : "new"));
	return result;
}

static json_t *invocation_of(const struct report_view *view)
{
	const struct result *result = view->result;
	json_t *gaps = json_array();

	for (enum coverage_kind kind = UNCHECKED;
	     kind <= (result->strict ? NOT_APPLICABLE : UNCHECKED); kind++)
		vec_each(gap, &result->coverage[kind])
			json_array_append_new(
				gaps,
				json_pack("{s:s, s:o}", "level", "error", "message",
					  message(view->arena, coverage_line(view->arena, gap))));
	return json_pack("{s:b, s:i, s:s*, s:o}", "executionSuccessful", !json_array_size(gaps),
			 "exitCode", view->verdict, "commandLine",
			 json_get_str(view->run, "command"), "toolExecutionNotifications", gaps);
}

void sarif_render(struct buf *out, const struct report_view *view)
{
	const char *version = json_get_str(view->run, "perfvet");
	struct sarif sarif = { .view = view, .rules = json_array() };
	json_t *results = json_array();

	vec_each(item, &view->items[KIND_OPEN])
		json_array_append_new(results, result_of(&sarif, item));
	report_put_json(out,
			json_pack("{s:s, s:s, s:[{s:{s:{s:s, s:s, s:o}}, s:[o], s:o}]}", "$schema",
				  "https://json.schemastore.org/sarif-2.1.0.json", "version",
				  "2.1.0", "runs", "tool", "driver", "name", "perfvet", "version",
				  version ? version : PERFVET_VERSION, "rules", sarif.rules,
				  "invocations", invocation_of(view), "results", results));
}
