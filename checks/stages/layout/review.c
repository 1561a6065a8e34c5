// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/review.h"

#include <string.h>
#include <sys/param.h>

#include "base/fs.h"
#include "base/str.h"
#include "stages/layout/picture.h"
#include "types/pahole.h"

#define STAGE "layout"

struct clerk {
	struct arena *arena;
	const struct review *review;
	struct result *result;
	struct map keys; /* of the findings that were added */

	struct hearing *hearing;
	const char *title;
	struct strv pahole;
	const char *unconfirmed; /* why pahole did not confirm the verdicts */
};

static bool was_heard(const struct hearing *hearing)
{
	return hearing->subject.type && hearing->outcome != OUTCOME_NOT_APPLICABLE;
}

static void add_names(struct arena *arena, const struct type_list *types, struct strv *names)
{
	vec_each(type, types)
		if ((*type)->name)
			strv_push(arena, names, (*type)->name);
}

/* One run of pahole serves every contract on the same object. */
static struct strv names_used(const struct clerk *clerk, const struct object *object)
{
	struct strv names = { 0 };

	vec_each(hearing, &clerk->review->hearings) {
		if (was_heard(hearing) && hearing->subject.object == object)
			add_names(clerk->arena, &hearing->used, &names);
		if (was_heard(hearing) && hearing->outer.object == object)
			add_names(clerk->arena, &hearing->used_outer, &names);
	}
	strv_sort(&names);
	return names;
}

static void withdraw(struct hearing *hearing, const char *why)
{
	vec_each(ruling, &hearing->rulings)
		if (ruling->outcome != OUTCOME_NOT_APPLICABLE)
			*ruling =
				(struct ruling){ ruling->statement, OUTCOME_UNCHECKED, .why = why };
	hearing->outcome = OUTCOME_UNCHECKED;
}

static bool all_agree(struct clerk *clerk, const struct transcript *transcript,
		      const struct type_list *used, struct error *err)
{
	const struct hearing *hearing = clerk->hearing;
	struct strv lines = { 0 };

	vec_each(type, used)
		if ((*type)->name &&
		    !pahole_agrees(clerk->arena, transcript, *type,
				   *type == hearing->subject.type ? &hearing->marked : NULL, &lines,
				   err))
			return false;
	vec_each(line, &lines)
		strv_push(clerk->arena, &clerk->pahole, *line);
	return true;
}

static void confirm(struct clerk *clerk, struct object *object, const struct type_list *used)
{
	struct hearing *hearing = clerk->hearing;
	struct strv names = names_used(clerk, object);
	const struct transcript *transcript;
	struct error err;

	if (!used->n || clerk->unconfirmed)
		return;
	/* Asked by name, pahole shows only the first struct of that name, which may be another. */
	for (int by_name = 1; by_name >= 0; by_name--) {
		transcript = pahole_read(object, clerk->review->cache, by_name ? &names : NULL,
					 hearing->setting->line_size, &err);
		if (!transcript)
			break;
		if (all_agree(clerk, transcript, used, &err))
			return;
	}
	clerk->unconfirmed = arena_strdup(clerk->arena, err.text);
	/* A fault stands without a second opinion, but not against one. */
	if (transcript)
		withdraw(hearing, clerk->unconfirmed);
	hearing->outcome = MAX(hearing->outcome, OUTCOME_UNCHECKED);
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
	struct error ignored;
	const char *path = tree && finding->file ? path_join(arena, tree, finding->file) : NULL;
	const char *text = path && fs_is_file(path) ? fs_read(arena, path, NULL, &ignored) : NULL;

	for (unsigned int line = 1; text && line < finding->line; line++) {
		text = strchr(text, '\n');
		text = text ? text + 1 : NULL;
	}
	return text && finding->line ? arena_strndup(arena, text, strcspn(text, "\r\n")) : NULL;
}

static void add_finding(struct clerk *clerk, const struct statement *statement,
			struct finding finding)
{
	const struct contract *contract = clerk->hearing->contract;
	const struct statement *embedding = contract_embedding(contract);
	struct arena *arena = clerk->arena;
	struct buf detail = { .arena = arena };
	const char *identity;
	struct finding *twin;

	finding.symbol = finding.symbol ? finding.symbol : contract->name;
	finding.file = in_kernel(arena, clerk->review->tree, finding.file);
	finding.source = source_line(arena, clerk->review->tree, &finding);
	finding.target = clerk->review->target;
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

	/* Several statements may miss the same member: it is told once, at the worst severity. */
	identity = arena_printf(arena, "%s %s %s %s:%u", finding.rule, finding.symbol, finding.key,
				finding.file ? finding.file : "", finding.line);
	if (map_has(&clerk->keys, identity)) {
		twin = &clerk->result->findings.at[*(size_t *)map_get(&clerk->keys, identity)];
		twin->severity = MAX(twin->severity, finding.severity);
		return;
	}
	map_put(arena, &clerk->keys, identity,
		memcpy(arena_make(arena, size_t), &clerk->result->findings.n, sizeof(size_t)));
	result_add(clerk->result, &finding);
}

static void cover(struct clerk *clerk, enum outcome outcome, const char *what, const char *why)
{
	struct coverage entry = { STAGE, what, why, clerk->review->target,
				  .file = clerk->hearing->subject.file };

	result_cover(clerk->result,
		     outcome == OUTCOME_UNCHECKED      ? UNCHECKED :
		     outcome == OUTCOME_NOT_APPLICABLE ? NOT_APPLICABLE :
							 CHECKED,
		     &entry);
}

static void add_coverage(struct clerk *clerk)
{
	const struct hearing *hearing = clerk->hearing;
	bool alike = hearing->why != NULL;

	if (clerk->unconfirmed) {
		/* Without a file: a tool's failure is never excused as the base's problem. */
		result_cover(clerk->result, UNCHECKED,
			     &(struct coverage){ STAGE, clerk->title, clerk->unconfirmed,
						 .target = clerk->review->target });
		return;
	}
	vec_each(ruling, &hearing->rulings)
		alike &= !ruling->statement->rule || str_eq(ruling->why, hearing->why);
	if (alike || hearing->outcome == OUTCOME_NOT_APPLICABLE) {
		cover(clerk, hearing->outcome, clerk->title, hearing->why);
		return;
	}
	if (hearing->outcome != OUTCOME_UNCHECKED)
		cover(clerk, OUTCOME_HOLDS, clerk->title, NULL);
	vec_each(ruling, &hearing->rulings) {
		/* A statement for another kernel or config is no gap in the check. */
		if (ruling->why && !ruling->excused)
			cover(clerk, ruling->outcome,
			      arena_printf(clerk->arena, "%s: %s", clerk->title,
					   ruling->statement->text),
			      ruling->why);
	}
}

static json_t *known(uint64_t number)
{
	return number ? json_integer((json_int_t)number) : json_null();
}

static void add_contract(struct clerk *clerk)
{
	const struct hearing *hearing = clerk->hearing;
	const struct contract *contract = hearing->contract;
	json_t *statements = json_array();
	const struct finding *worst = NULL;

	vec_each(ruling, &hearing->rulings) {
		const struct statement *statement = ruling->statement;
		enum severity severity =
			ruling->findings.n ? ruling->findings.at[0].severity : statement->severity;

		vec_each(finding, &ruling->findings)
			worst = worst && worst->severity >= finding->severity ? worst : finding;
		json_array_append_new(statements, json_pack("{s:s, s:s, s:s, s:o, s:o}", "text",
							    statement->text, "status",
							    outcome_name(ruling->outcome),
							    "severity", severity_name(severity),
							    "reason", json_text(statement->reason),
							    "why", json_text(ruling->why)));
	}
	result_append(
		clerk->result, "contracts",
		json_pack("{s:o, s:s, s:o, s:s, s:s?, s:o, s:b, s:o, s:o, s:o, s:s?, s:o, s:o}",
			  "contract", json_text(path_base(contract->path)), "struct",
			  contract->name, "target", json_text(clerk->review->target), "status",
			  outcome_name(hearing->outcome), "severity",
			  worst ? severity_name(worst->severity) : NULL, "why",
			  json_text(clerk->unconfirmed ? clerk->unconfirmed : hearing->why),
			  "promised", contract->promised, "line_size",
			  known(hearing->setting->line_size), "alignment",
			  known(hearing->align_known ? hearing->placement.align : 0),
			  "alignment_from", json_text(hearing->align_from), "source",
			  hearing->subject.source, "statements", statements, "pahole",
			  json_texts(&clerk->pahole)));
}

static bool same_struct(const struct hearing *left, const struct hearing *right)
{
	return left->subject.type && left->subject.type == right->subject.type;
}

/* One picture for all the contracts on a struct, when the first of them comes by. */
static void add_picture(struct clerk *clerk)
{
	const struct hearing *hearing = clerk->hearing;
	bool wanted = clerk->review->every_picture;
	struct strv marked = { 0 };

	vec_each(other, &clerk->review->hearings) {
		if (!same_struct(other, hearing))
			continue;
		if (other < hearing)
			return;
		wanted |= other->outcome == OUTCOME_FAILS;
		vec_each(name, &other->marked)
			strv_push_unique(clerk->arena, &marked, *name);
	}
	if (wanted && hearing->subject.type)
		result_append(clerk->result, "structs",
			      json_pack("{s:s, s:o, s:i, s:o, s:[], s:n, s:o}", "struct",
					hearing->contract->name, "target",
					json_text(clerk->review->target), "line_size",
					(int)hearing->setting->line_size, "marked",
					json_texts(&marked), "changes", "before", "after",
					picture_of(hearing->subject.type, hearing->subject.align)));
}

void review_run(struct arena *arena, struct review *review, struct result *result)
{
	struct clerk clerk = { arena, review, .result = result };

	vec_each(hearing, &review->hearings)
		judge(arena, hearing);
	vec_each(hearing, &review->hearings) {
		const struct contract *contract = hearing->contract;

		clerk.hearing = hearing;
		clerk.title = arena_printf(arena, "%s: %s %s", path_base(contract->path),
					   contract->keyword, contract->name);
		clerk.pahole = (struct strv){ 0 };
		clerk.unconfirmed = NULL;
		if (review->cross_check && was_heard(hearing)) {
			confirm(&clerk, hearing->subject.object, &hearing->used);
			confirm(&clerk, hearing->outer.object, &hearing->used_outer);
		}
		vec_each(ruling, &hearing->rulings)
			vec_each(finding, &ruling->findings)
				add_finding(&clerk, ruling->statement, *finding);
		add_coverage(&clerk);
		add_contract(&clerk);
		add_picture(&clerk);
	}
}
