// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/emit.h"

#include <string.h>
#include <sys/param.h>

#include "base/fs.h"
#include "base/str.h"
#include "finding/identity.h"
#include "stages/layout/outline.h"
#include "stages/layout/since_base.h"
#include "stages/layout/snapshot.h"
#include "types/pahole.h"

static const char *const status_names[] = { "not_applicable", "holds", "unchecked", "fails" };

/* For all contracts, so that none has to look at every other. */
struct layout_index {
	struct map findings; /* their places in the result */
	struct map on_type; /* by type: a struct contract_list */
	struct map queries; /* by object: a struct pahole_query */
};

/* One run of pahole serves every contract on the same object. */
struct pahole_query {
	struct strv names;
	const struct pahole_output *outputs[2]; /* of all structs, and of .names */
};

struct contract_list {
	VEC(const struct contract_result *) all;
};

/* For one contract. */
struct layout_emitter {
	struct layout_index *index;
	struct arena *arena;
	const struct layout_check *check;
	struct result *result;
	struct contract_result *current;
	const struct statement *embedding; /* of .current, or NULL */
	struct strv pahole; /* its lines for the marked members */
	const char *unconfirmed; /* why pahole did not confirm the offsets */
};

static bool used_offsets(const struct contract_result *result)
{
	return result->resolved.type && contract_status(result) != CONTRACT_NOT_APPLICABLE;
}

static void add_names(struct arena *arena, const struct type_list *types, struct strv *names)
{
	vec_each(type, types)
		if ((*type)->name)
			strv_push(arena, names, (*type)->name);
}

/* What @map holds for the address @pointer; a new one is @size zeroed bytes. */
static void *slot_of(struct arena *arena, struct map *map, const void *pointer, size_t size)
{
	const char *key = arena_printf(arena, "%p", pointer);

	if (!map_has(map, key))
		map_put(arena, map, key, arena_array(arena, 1, size));
	return map_get(map, key);
}

static struct pahole_query *query_of(struct arena *arena, struct layout_index *index,
				     const struct object *object)
{
	return slot_of(arena, &index->queries, object, sizeof(struct pahole_query));
}

static void index_contracts(struct arena *arena, const struct layout_check *check,
			    struct layout_index *index)
{
	vec_each(current, &check->contracts) {
		struct contract_list *list =
			slot_of(arena, &index->on_type, current->resolved.type, sizeof(*list));

		vec_push(arena, &list->all, current);
		if (!used_offsets(current))
			continue;
		add_names(arena, &current->used,
			  &query_of(arena, index, current->resolved.object)->names);
		add_names(arena, &current->used_outer,
			  &query_of(arena, index, current->outer.object)->names);
	}
	vec_each(entry, &index->queries.entries)
		strv_sort(&((struct pahole_query *)entry->value)->names);
}

static bool all_agree(struct layout_emitter *emitter, const struct pahole_output *output,
		      const struct type_list *used, struct error *err)
{
	const struct contract_result *current = emitter->current;
	struct strv lines = { 0 };

	vec_each(type, used)
		if ((*type)->name &&
		    !pahole_agrees(emitter->arena, output, *type,
				   *type == current->resolved.type ? &current->marked : NULL,
				   &lines, err))
			return false;
	strv_append(emitter->arena, &emitter->pahole, &lines);
	return true;
}

static void cross_check(struct layout_emitter *emitter, struct object *object,
			const struct type_list *used)
{
	struct pahole_query *query = query_of(emitter->arena, emitter->index, object);
	const struct pahole_output *output;
	struct error err;

	if (!used->n || emitter->unconfirmed)
		return;
	/* Asked by name, pahole shows only the first struct of that name, which may be another. */
	for (int by_name = 1; by_name >= 0; by_name--) {
		if (!query->outputs[by_name])
			query->outputs[by_name] = pahole_read(
				object, emitter->check->cache, by_name ? &query->names : NULL,
				emitter->check->kernel.line_size, &err);
		output = query->outputs[by_name];
		if (!output)
			break;
		if (all_agree(emitter, output, used, &err))
			return;
	}
	emitter->unconfirmed = arena_strdup(emitter->arena, err.text);
	/* The findings stand if pahole did not run, and are dropped if it shows other offsets. */
	vec_each(result, &emitter->current->statements) {
		if (output && statement_status(result) != CONTRACT_NOT_APPLICABLE) {
			result->gap =
				(struct layout_gap){ CAUSE_TOOL_FAILED, emitter->unconfirmed };
			result->findings.n = 0;
		}
	}
}

/* DWARF has the path that the compiler saw; a finding has the one below the kernel root. */
static const char *in_kernel(struct arena *arena, const char *tree, const char *path)
{
	static const char *const tops[] = { "/arch/", "/drivers/", "/include/", "/fs/",
					    "/net/",  "/mm/",	   "/kernel/" };

	for (const char *rest = path; tree && rest; rest = strchr(rest, '/')) {
		rest += *rest == '/';
		if (*rest != '.' && fs_is_file(path_join(arena, tree, rest)))
			return rest;
	}
	if (!path || (*path != '/' && *path != '.' && !str_starts(path, "debian/")) ||
	    str_starts(path, "/usr/include/"))
		return path;
	for (size_t i = 0; i < ARRAY_SIZE(tops); i++)
		if (strstr(path, tops[i]))
			return strstr(path, tops[i]) + 1;
	return path;
}

static const char *source_line(struct arena *arena, const char *tree, const struct finding *finding)
{
	const char *path = tree && finding->file ? path_join(arena, tree, finding->file) : NULL;
	const char *text = path && fs_is_file(path) ? fs_read(arena, path, NULL, NULL) : NULL;

	for (unsigned int line = 1; text && line < finding->line; line++) {
		text = strchr(text, '\n');
		text = text ? text + 1 : NULL;
	}
	return text && finding->line ? arena_strndup(arena, text, strcspn(text, "\r\n")) : NULL;
}

void layout_locate(struct arena *arena, const char *tree, struct finding *finding)
{
	finding->file = in_kernel(arena, tree, finding->file);
	finding->source = source_line(arena, tree, finding);
}

/* Several statements may miss the same member: report it once, at the worst severity. */
static void add_once(struct layout_emitter *emitter, const struct finding *finding)
{
	struct arena *arena = emitter->arena;
	const char *key =
		arena_printf(arena, "%u %s", finding->line, finding_identity_text(arena, finding));
	size_t *place = map_get(&emitter->index->findings, key);
	struct findings *findings = &emitter->result->findings;

	if (place) {
		findings->at[*place].severity =
			MAX(findings->at[*place].severity, finding->severity);
		return;
	}
	place = arena_make(arena, size_t);
	*place = findings->n;
	map_put(arena, &emitter->index->findings, key, place);
	result_add(emitter->result, finding);
}

static void emit_finding(struct layout_emitter *emitter, const struct statement *statement,
			 struct finding finding)
{
	const struct contract *contract = emitter->current->contract;
	const struct statement *embedding = emitter->embedding;
	struct arena *arena = emitter->arena;
	struct buf detail = { .arena = arena };

	finding.symbol = finding.symbol ? finding.symbol : contract->name;
	layout_locate(arena, emitter->check->tree, &finding);
	finding.target = emitter->check->target;
	finding.promised = contract->promised;
	finding.key = arena_printf(arena, "%s: %s%s%s", path_base(contract->path), finding.key,
				   embedding ? ", " : "", embedding ? embedding->text : "");
	if (finding.detail)
		buf_printf(&detail, "%s\n", finding.detail);
	buf_printf(&detail, "%s:%u: %s", path_base(contract->path), statement->line,
		   statement->text);
	if (statement->reason)
		buf_printf(&detail, "\nbecause \"%s\"", statement->reason);
	finding.detail = buf_str(&detail);
	add_once(emitter, &finding);
}

/*
 * A gap in a file's source is excused where the base has it too and the series leaves the file
 * alone. A layout also depends on every header that the file includes, so those name no file.
 */
static void emit_gap(struct layout_emitter *emitter, struct coverage entry,
		     const struct statement_result *result)
{
	enum cause cause = statement_cause(result);

	entry.why = result->gap.why;
	entry.file = cause_is_in_source(cause) ? NULL : emitter->current->resolved.file;
	result_gap(emitter->result, cause, entry);
}

/* The first statement that is unchecked, else the first that tests something. */
static const struct statement_result *main_statement(const struct contract_result *contract)
{
	const struct statement_result *first = NULL;

	vec_each(result, &contract->statements) {
		if (cause_kind(statement_cause(result)) == UNCHECKED)
			return result;
		if (!first && result->statement->rule)
			first = result;
	}
	return first;
}

static void emit_coverage(struct layout_emitter *emitter)
{
	const struct contract *contract = emitter->current->contract;
	const struct statement_result *chief = main_statement(emitter->current);
	const char *title = arena_printf(emitter->arena, "%s: %s %s", path_base(contract->path),
					 contract->keyword, contract->name);
	struct coverage entry = { "layout", title, emitter->unconfirmed,
				  .target = emitter->check->target };
	bool unchecked = cause_kind(statement_cause(chief)) == UNCHECKED;
	bool evaluated = false, same_reason = true;

	if (emitter->unconfirmed) {
		result_gap(emitter->result, CAUSE_TOOL_FAILED, entry);
		return;
	}
	vec_each(result, &emitter->current->statements) {
		evaluated |= result->statement->rule && !result->gap.cause;
		same_reason &= !result->statement->rule || str_eq(result->gap.why, chief->gap.why);
	}
	if (!evaluated && (same_reason || !unchecked)) {
		emit_gap(emitter, entry, chief);
		return;
	}
	entry.file = emitter->current->resolved.file;
	if (!unchecked)
		result_checked(emitter->result, entry);
	vec_each(result, &emitter->current->statements) {
		entry.what = arena_printf(emitter->arena, "%s: %s", title, result->statement->text);
		/* A statement for another kernel or config is no gap in the check. */
		if (result->gap.cause && !result->condition_false)
			emit_gap(emitter, entry, result);
	}
}

static json_t *statement_json(const struct statement_result *result)
{
	const struct statement *statement = result->statement;
	const struct finding *finding = result->findings.n ? result->findings.at : NULL;

	return json_pack("{s:s, s:s, s:s, s:o, s:o}", "text", statement->text, "status",
			 status_names[statement_status(result)], "severity",
			 severity_name(finding ? finding->severity : statement->severity), "reason",
			 json_text(statement->reason), "why",
			 json_text(finding ? NULL : result->gap.why));
}

static void emit_contract(struct layout_emitter *emitter)
{
	const struct contract_result *current = emitter->current;
	const struct contract *contract = current->contract;
	enum contract_status status = contract_status(current);
	const char *why = emitter->unconfirmed;
	json_t *statements = json_array();
	const struct finding *worst = NULL;

	if (why)
		status = MAX(status, CONTRACT_UNCHECKED);
	else if (status == CONTRACT_UNCHECKED || status == CONTRACT_NOT_APPLICABLE)
		why = main_statement(current)->gap.why;
	vec_each(result, &current->statements) {
		vec_each(finding, &result->findings)
			worst = worst && worst->severity >= finding->severity ? worst : finding;
		json_array_append_new(statements, statement_json(result));
	}
	result_append(
		emitter->result, "contracts",
		json_pack("{s:o, s:s, s:o, s:s, s:s?, s:o, s:b, s:o, s:o, s:o, s:s?, s:o, s:o}",
			  "contract", json_text(path_base(contract->path)), "struct",
			  contract->name, "target", json_text(emitter->check->target), "status",
			  status_names[status], "severity",
			  worst ? severity_name(worst->severity) : NULL, "why", json_text(why),
			  "promised", contract->promised, "line_size",
			  json_known(current->placement.line), "alignment",
			  json_known(current->align_known ? current->placement.align : 0),
			  "alignment_from", json_text(current->align_from), "source",
			  current->resolved.source, "statements", statements, "pahole",
			  json_texts(&emitter->pahole)));
}

/* One snapshot for all the contracts on a struct, emitted with the first of them. */
static void emit_snapshot(struct layout_emitter *emitter)
{
	const struct contract_result *current = emitter->current;
	const struct type *type = current->resolved.type;
	const struct contract_list *list =
		slot_of(emitter->arena, &emitter->index->on_type, type, sizeof(*list));
	bool wanted = emitter->check->every_snapshot;
	struct strv marked = { 0 };
	struct map names = { 0 };

	if (!type || list->all.at[0] != current)
		return;
	vec_each(other, &list->all) {
		wanted |= contract_status(*other) == CONTRACT_FAILS;
		vec_each(name, &(*other)->marked)
			map_put(emitter->arena, &names, *name, NULL);
	}
	vec_each(entry, &names.entries)
		strv_push(emitter->arena, &marked, entry->key);
	if (emitter->check->every_snapshot)
		outline_store(emitter->result, current->contract->name, type);
	if (wanted)
		result_append(emitter->result, "structs",
			      json_pack("{s:s, s:o, s:i, s:o, s:[], s:n, s:o}", "struct",
					current->contract->name, "target",
					json_text(emitter->check->target), "line_size",
					(int)current->placement.line, "marked", json_texts(&marked),
					"changes", "before", "after",
					snapshot_of(type, current->resolved.align)));
}

static void emit_footprints(struct layout_emitter *emitter)
{
	const struct contract_result *current = emitter->current;

	vec_each(result, &current->statements) {
		struct starts starts;
		json_t *item;

		if (!result->footprint || result->gap.cause)
			continue;
		starts = placement_starts(emitter->arena, &current->placement);
		item = json_pack("{s:s, s:s, s:o}", "struct", current->contract->name, "path",
				 result->statement->path->name, "target",
				 json_text(emitter->check->target));
		json_object_update_new(item, footprint_to_json(result->footprint, &starts));
		result_append(emitter->result, "footprints", item);
	}
}

void layout_emit(struct arena *arena, struct layout_check *check, struct result *result)
{
	struct layout_index index = { 0 };

	vec_each(current, &check->contracts)
		contract_eval(arena, &check->kernel, &check->tools, current);
	if (check->base)
		contracts_since_base(arena, check);
	index_contracts(arena, check, &index);
	vec_each(current, &check->contracts) {
		struct layout_emitter emitter = {
			&index, arena,	 check,
			result, current, .embedding = contract_embedding(current->contract)
		};

		if (check->cross_check && used_offsets(current)) {
			cross_check(&emitter, current->resolved.object, &current->used);
			cross_check(&emitter, current->outer.object, &current->used_outer);
		}
		vec_each(statement, &current->statements)
			vec_each(finding, &statement->findings)
				emit_finding(&emitter, statement->statement, *finding);
		emit_coverage(&emitter);
		emit_contract(&emitter);
		emit_snapshot(&emitter);
		emit_footprints(&emitter);
	}
}
