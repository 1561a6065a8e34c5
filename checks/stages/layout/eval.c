// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/eval.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/str.h"
#include "base/word.h"
#include "stages/layout/alloc.h"
#include "stages/layout/expand.h"
#include "stages/layout/fix.h"

#define NO_ALIGNMENT \
	"the verdict depends on alignment, which BTF does not record; give a file with DWARF"

#define NO_TRACER "a path needs the kernel's source and config; run 'perfvet check --only layout'"

struct contract_eval {
	struct arena *arena;
	const struct source_tools *tools;
	struct contract_result *result;
	const struct type *type;
	struct statement_result *current;
	uint64_t proven; /* the alignment without assume-aligned */
	const char *proven_from;
	struct map marked;
	struct layout_gap align_gap; /* why the alignment may be greater than .proven */
};

static bool is_pending(const struct statement_result *result)
{
	return result->gap.cause == CAUSE_NOT_RUN;
}

static void mark_evaluated(struct contract_eval *eval)
{
	eval->current->gap = (struct layout_gap){ 0 };
}

/* The finding points at @member if that is not NULL, else at the struct. */
static struct finding *add_finding(struct contract_eval *eval, const struct member *member,
				   const char *message)
{
	const struct statement *statement = eval->current->statement;
	struct finding *finding = vec_add(eval->arena, &eval->current->findings);

	*finding = (struct finding){
		.rule = statement->rule,
		.severity = statement->severity,
		.message = message,
		.key = statement->text,
	};
	if (eval->type) {
		finding->file = member ? member->file : eval->type->file;
		finding->line = member ? member->line : eval->type->line;
	}
	return finding;
}

static const char *about_struct(const struct contract_eval *eval, const char *text)
{
	return arena_printf(eval->arena, "%s %s: %s", type_keyword(eval->type),
			    eval->result->contract->name, text);
}

static struct finding *add_violation(struct contract_eval *eval, const struct member *member,
				     uint64_t weight, const char *text)
{
	struct finding *finding = add_finding(eval, member, about_struct(eval, text));

	finding->weight = weight;
	return finding;
}

/*
 * The base has the finding for a misspelt name too, so that alone would fail nothing: the gap
 * keeps the run from passing. "missing note" says that some kernels lack the name.
 */
static void add_absent(struct contract_eval *eval, const char *rule, const char *name,
		       const char *message)
{
	const struct contract *contract = eval->result->contract;
	enum severity most = contract->promised ? SEVERITY_ERROR : contract->missing;
	struct finding *finding = add_finding(eval, NULL, arena_strdup(eval->arena, message));

	finding->rule = rule;
	finding->key = name;
	finding->severity = MIN(finding->severity, most);
	eval->current->gap.cause = most == SEVERITY_NOTE ? CAUSE_OTHER_CONFIG : CAUSE_NOT_FOUND;
	eval->current->gap.why = finding->message;
}

/* If @resolved has no type, the current statement gets the reason. */
static bool require_type(struct contract_eval *eval, const struct resolved_type *resolved,
			 const char *keyword, const char *tag)
{
	const char *name = arena_printf(eval->arena, "%s %s", keyword, tag);
	const char *message = arena_printf(eval->arena, "%s %s", name, resolved->why);
	struct layout_gap *gap = &eval->current->gap;

	switch (resolved->state) {
	case RESOLVED_FOUND:
		return true;
	case RESOLVED_MISSING:
		add_absent(eval, "layout-missing", name, message);
		break;
	case RESOLVED_AMBIGUOUS:
		add_absent(eval, "layout-ambiguous", name, message);
		break;
	case RESOLVED_OTHER_ARCH:
		*gap = (struct layout_gap){ CAUSE_OTHER_CONFIG, message };
		break;
	case RESOLVED_LEFT_OUT:
		/* A manifest that promises the contract can also ask for the option. */
		gap->cause =
			eval->result->contract->promised ? CAUSE_NO_CONFIG : CAUSE_OTHER_CONFIG;
		gap->why = message;
		break;
	case RESOLVED_PROBE_FAILED:
		*gap = (struct layout_gap){ CAUSE_BUILD_FAILED, resolved->why };
		break;
	case RESOLVED_UNREADABLE:
		*gap = (struct layout_gap){ CAUSE_CANNOT_PARSE, resolved->why };
	}
	return false;
}

static void note_used(struct arena *arena, struct type_list *used, const struct type_list *types)
{
	vec_each(type, types) {
		bool known = false;

		vec_each(other, used)
			known |= *other == *type;
		if (!known)
			vec_push(arena, used, *type);
	}
}

static uint64_t alignment_asked(const struct contract_eval *eval)
{
	uint64_t number = eval->current->statement->number;

	return number ? number : eval->result->placement.line;
}

static void set_alignment(struct contract_eval *eval, uint64_t align, const char *from)
{
	eval->result->placement.align = MAX(align, 1);
	eval->result->align_from = from;
	eval->result->align_known = align;
}

/* @align is 0 if it is unknown. */
static void prove_alignment(struct contract_eval *eval, uint64_t align, const char *from)
{
	set_alignment(eval, align, from);
	eval->proven = MAX(align, 1);
	eval->proven_from = from;
}

static void start_alignment(struct contract_eval *eval, uint64_t align, const char *from)
{
	prove_alignment(eval, align, from);
	eval->align_gap = align ? (struct layout_gap){ 0 } :
				  (struct layout_gap){ CAUSE_NOT_MODELLED, NO_ALIGNMENT };
}

static void eval_embedding(struct contract_eval *eval)
{
	const char *tag = eval->current->statement->name;
	const char *path = eval->current->statement->operands.at[0].text;
	struct contract_result *result = eval->result;
	const struct type *inner;
	struct place place;
	struct error err;
	uint64_t count = 1;

	if (!require_type(eval, &result->outer, "struct", tag))
		return;
	if (!type_resolve(eval->arena, &(struct map){ 0 }, result->outer.type, path, &place,
			  &err)) {
		add_absent(eval, "layout-missing", path, err.text);
		return;
	}
	for (inner = place.type; inner->kind == TYPE_ARRAY; inner = inner->element)
		count = MIN(
			count * (inner->count ? MIN(inner->count, MAX_LINE_SIZE) : MAX_LINE_SIZE),
			MAX_LINE_SIZE);
	if (!type_same_layout(inner, eval->type)) {
		error_format(&err, "%s.%s is of another type", tag, path);
		add_absent(eval, "layout-missing", path, about_struct(eval, err.text));
		return;
	}
	mark_evaluated(eval);
	note_used(eval->arena, &result->used_outer, &place.through);
	result->placement.offset = place.bytes.start;
	result->placement.stride = inner->size;
	result->placement.count = count;
	start_alignment(eval, result->outer.align,
			arena_printf(eval->arena,
				     "of struct %s, which holds it at byte %" PRIu64 ": %s", tag,
				     place.bytes.start, result->outer.align_from));
}

static void eval_cache(struct contract_eval *eval)
{
	const struct contract_result *result = eval->result;
	const struct resolved_type *owner =
		result->placement.count ? &result->outer : &result->resolved;
	struct statement_result *current = eval->current;
	struct alloc_request request = { owner->type, owner->align, current->statement->name,
					 result->placement.line };
	struct alloc_proof proof;

	if (!eval->tools->allocator) {
		current->gap = (struct layout_gap){ CAUSE_OUT_OF_SCOPE,
						    "it needs the kernel's source (--kernel)" };
		return;
	}
	proof = alloc_prove(eval->arena, eval->tools->allocator, &request);
	current->gap = (struct layout_gap){ proof.cause, proof.why };
	if (proof.cause == CAUSE_NOT_FOUND)
		add_absent(eval, "layout-missing", request.cache, proof.why);
	else if (proof.cause && eval->proven < request.line)
		eval->align_gap = current->gap;
	else if (proof.align > eval->proven)
		prove_alignment(
			eval, proof.align,
			arena_printf(eval->arena, "proven by kmem_cache %s", request.cache));
	vec_each(finding, &proof.findings) {
		finding->severity = current->statement->severity;
		vec_push(eval->arena, &current->findings, *finding);
	}
}

static void eval_assumption(struct contract_eval *eval)
{
	mark_evaluated(eval);
	if (alignment_asked(eval) > eval->result->placement.align)
		set_alignment(eval, alignment_asked(eval), "assumed by the contract");
}

/* NULL if there is none; the current statement then says why. */
static const struct footprint *trace_path(void *context, const struct code_path *path)
{
	struct contract_eval *eval = context;
	const struct contract *contract = eval->result->contract;
	const struct footprint *footprint;

	if (!eval->tools->tracer) {
		eval->current->gap = (struct layout_gap){ CAUSE_NO_CONFIG, NO_TRACER };
		return NULL;
	}
	footprint = tracer_run(eval->tools->tracer, eval->type, &path->from);
	if (!footprint->cause)
		return footprint;
	eval->current->gap = (struct layout_gap){ footprint->cause, footprint->why };
	if (footprint->cause == CAUSE_NOT_FOUND)
		add_absent(eval, "layout-missing", footprint->absent, footprint->why);
	else if (footprint->cause == CAUSE_OTHER_CONFIG &&
		 (contract->promised || contract->missing != SEVERITY_NOTE))
		eval->current->gap.cause = CAUSE_NO_CONFIG;
	else if (footprint->cause == CAUSE_NO_TOOL && eval->current->statement->kind != PATH)
		eval->current->gap.cause = CAUSE_NOT_MODELLED;
	return NULL;
}

static void mark(struct contract_eval *eval, const char *path)
{
	const char *top = path ? arena_strndup(eval->arena, path, word_length(path)) : NULL;

	if (!top || map_has(&eval->marked, top))
		return;
	map_put(eval->arena, &eval->marked, top, NULL);
	strv_push(eval->arena, &eval->result->marked, top);
}

static bool build_constraint(struct contract_eval *eval, struct line_constraint *constraint)
{
	const struct statement *expanded =
		statement_expand(eval->arena, eval->current->statement, trace_path, eval);
	const char *missing;
	struct error err;
	bool built;

	if (!expanded)
		return false;
	eval->current->statement = expanded;
	built = constraint_build(eval->arena, eval->current->statement, eval->type, constraint,
				 &missing, &err);
	vec_each(named, &constraint->places)
		note_used(eval->arena, &eval->result->used, &named->place.through);
	vec_each(operand, &eval->current->statement->operands) {
		vec_each(range, &operand->ranges) {
			mark(eval, range->path ? NULL : range->first);
			mark(eval, range->last);
		}
	}
	if (!built)
		add_absent(eval, "layout-missing", missing, err.text);
	return built;
}

/* What a patch has done to the path is left to hot_paths.h, which needs all of them. */
static void eval_path(struct contract_eval *eval)
{
	const char *unwatched = eval->tools->tracer ? eval->tools->unwatched : NO_TRACER;
	struct statement_result *current = eval->current;
	struct map index = { 0 };
	struct place place;

	current->gap = (struct layout_gap){ CAUSE_OUT_OF_SCOPE, unwatched };
	current->footprint = unwatched ? NULL : trace_path(eval, current->statement->path);
	if (!current->footprint)
		return;
	mark_evaluated(eval);
	vec_each(member, &current->footprint->members)
		if (type_resolve(eval->arena, &index, eval->type, member->name, &place, NULL))
			note_used(eval->arena, &eval->result->used, &place.through);
}

static void eval_inside(struct contract_eval *eval)
{
	struct arena *arena = eval->arena;
	const struct statement *statement;
	struct line_constraint constraint;
	struct map index = { 0 };
	const struct operand *inner;
	struct strv outsiders;
	struct place place;

	if (!build_constraint(eval, &constraint))
		return;
	mark_evaluated(eval);
	statement = eval->current->statement;
	outsiders = constraint_outsiders(arena, statement, eval->type, &constraint);
	inner = statement->operands.at;
	for (const char **name = outsiders.at; inner && name && *name; name++) {
		type_resolve(arena, &index, eval->type, *name, &place, NULL);
		add_violation(eval, place.top, 0,
			      arena_printf(arena, "%s is in %s, and outside %s", *name, inner->text,
					   operand_list(arena, statement, 1)))
			->key = arena_printf(arena, "%s: %s", statement->text, *name);
	}
}

static void eval_lines(struct contract_eval *eval)
{
	const struct statement *statement;
	struct placement placement = eval->result->placement;
	const char *align_from = eval->result->align_from;
	struct arena *arena = eval->arena;
	struct line_constraint constraint;
	struct violation violation;
	struct finding *finding;

	if (!build_constraint(eval, &constraint))
		return;
	statement = eval->current->statement;
	violation = constraint_test(arena, &constraint, &placement);
	mark_evaluated(eval);
	if (violation.starts.n && eval->align_gap.cause) {
		/* Only a violation that remains with a line-aligned object is certain. */
		placement.align = placement.line;
		align_from = "not known, so the best case";
		violation = constraint_test(arena, &constraint, &placement);
		if (!violation.starts.n)
			eval->current->gap = eval->align_gap;
	}
	if (!violation.starts.n)
		return;
	finding = add_violation(
		eval, constraint.places.n ? constraint.places.at[0].place.top : NULL,
		violation.weight,
		violation_message(arena, statement, eval->type, &violation, placement.line));
	finding->cure = fix_lines(arena, statement, eval->type, &placement);
	finding->detail =
		arena_printf(arena, "%salignment %" PRIu64 " (%s)",
			     violation_detail(arena, &constraint, &violation, placement.line),
			     placement.align, align_from);
}

static void eval_budget(struct contract_eval *eval)
{
	const struct statement *statement = eval->current->statement;
	struct byte_spans holes = type_holes(eval->arena, eval->type);
	uint64_t bytes = statement->kind == MAX_SIZE ? eval->type->size : spans_bytes(&holes);
	uint64_t excess = bytes - statement->number;
	const char *text;

	mark_evaluated(eval);
	if (bytes <= statement->number)
		return;
	text = arena_printf(eval->arena,
			    "%s %" PRIu64 " bytes, %" PRIu64 " over the budget of %" PRIu64,
			    statement->kind == MAX_SIZE ? "it has" : "its holes take", bytes,
			    excess, statement->number);
	add_violation(eval, NULL, excess, text)->cure = fix_holes(eval->arena, eval->type);
}

static void eval_aligned(struct contract_eval *eval)
{
	struct placement placement = eval->result->placement;
	uint64_t wanted = alignment_asked(eval), have;
	const char *text;

	placement.align = eval->proven;
	have = placement_align(&placement);
	if (have < wanted && have == eval->proven && eval->align_gap.cause) {
		eval->current->gap = eval->align_gap;
		return;
	}
	mark_evaluated(eval);
	if (have >= wanted)
		return;
	text = arena_printf(eval->arena, "its proven alignment is %" PRIu64 ", not %" PRIu64, have,
			    wanted);
	add_violation(eval, NULL, wanted / have, text)->detail = arena_printf(
		eval->arena, "alignment %" PRIu64 " (%s)", eval->proven, eval->proven_from);
}

static void eval_offset(struct contract_eval *eval)
{
	uint64_t wanted = eval->current->statement->number, have;
	struct line_constraint constraint;
	const struct named_place *named;

	if (!build_constraint(eval, &constraint))
		return;
	mark_evaluated(eval);
	named = constraint.places.at;
	have = named->place.bytes.start;
	if (have != wanted)
		add_violation(eval, named->place.top, MAX(have, wanted) - MIN(have, wanted),
			      arena_printf(eval->arena, "%s is at byte %" PRIu64 ", not %" PRIu64,
					   named->path, have, wanted));
}

/* The statements that settle where the object can live come first, and in this order. */
static const struct {
	enum statement_kind kind;
	bool places;
	void (*eval)(struct contract_eval *eval);
} evaluators[] = {
	{ EMBEDDED_IN, true, eval_embedding },
	{ KMEM_CACHE, true, eval_cache },
	{ ASSUME_ALIGNED, true, eval_assumption },
	{ SAME_LINE, false, eval_lines },
	{ APART, false, eval_lines },
	{ ALONE, false, eval_lines },
	{ MAX_LINES, false, eval_lines },
	{ MAX_SIZE, false, eval_budget },
	{ MAX_HOLES, false, eval_budget },
	{ ALIGNED, false, eval_aligned },
	{ OFFSET, false, eval_offset },
	{ INSIDE, false, eval_inside },
	{ PATH, false, eval_path },
};

/* Leaves the current statement pending if its conditions hold and its struct is there. */
static void start_statement(struct contract_eval *eval, const struct kernel_facts *kernel)
{
	const struct contract *contract = eval->result->contract;
	const struct resolved_type *resolved = &eval->result->resolved;
	struct statement_result *current = eval->current;
	const struct condition *condition =
		condition_both(eval->arena, contract->condition, current->statement->condition);
	struct condition_ctx ctx = { kernel, .type = eval->type };
	enum condition_value value;

	/* "has" must not hide a struct that exists and cannot be read: require_type() reports it. */
	if (contract->promised || (!eval->type && resolved->state != RESOLVED_MISSING))
		ctx.has = COND_TRUE;
	value = condition_test(condition, &ctx);
	current->condition_false = value == COND_FALSE;
	if (value == COND_FALSE)
		current->gap = (struct layout_gap){ CAUSE_OTHER_CONFIG,
						    arena_printf(eval->arena,
								 "its condition '%s' does not hold",
								 condition_text(condition)) };
	else if (value == COND_UNKNOWN)
		current->gap =
			(struct layout_gap){ CAUSE_NO_CONFIG,
					     arena_printf(eval->arena, "'if %s' needs %s",
							  condition_text(condition), ctx.lacking) };
	else if (current->statement->rule)
		require_type(eval, resolved, contract->keyword, contract->name);
	else if (!eval->type)
		current->gap =
			(struct layout_gap){ CAUSE_OUT_OF_SCOPE, "there is no struct to place" };
}

void contract_eval(struct arena *arena, const struct kernel_facts *kernel,
		   const struct source_tools *tools, struct contract_result *result)
{
	struct contract_eval eval = { arena, tools, result, .type = result->resolved.type };
	struct layout_gap unplaced = { 0 }; /* of an embedded-in that failed */

	result->placement.line = kernel->line_size;
	vec_each(statement, &result->contract->statements) {
		eval.current = vec_add(arena, &result->statements);
		eval.current->statement = statement;
		eval.current->gap = (struct layout_gap){ CAUSE_NOT_RUN, "it was not evaluated" };
		start_statement(&eval, kernel);
	}
	if (!eval.type)
		return;
	vec_push(arena, &result->used, eval.type);
	start_alignment(&eval, result->resolved.align, result->resolved.align_from);
	for (size_t i = 0; i < ARRAY_SIZE(evaluators); i++) {
		vec_each(current, &result->statements) {
			if (current->statement->kind != evaluators[i].kind)
				continue;
			eval.current = current;
			if (!is_pending(current)) {
				if (evaluators[i].places && !current->condition_false)
					eval.align_gap = current->gap;
			} else if (unplaced.cause) {
				current->gap = unplaced;
			} else {
				evaluators[i].eval(&eval);
				if (evaluators[i].kind == EMBEDDED_IN)
					unplaced = current->gap;
			}
		}
	}
}

enum cause statement_cause(const struct statement_result *result)
{
	enum cause cause = result->gap.cause;

	/* A note fails nothing, so its gap hides no failure. A tool's failure must not be cached. */
	if (result->statement->severity == SEVERITY_NOTE && cause_kind(cause) == UNCHECKED &&
	    cause != CAUSE_TOOL_FAILED)
		return CAUSE_OUT_OF_SCOPE;
	return cause;
}

enum contract_status statement_status(const struct statement_result *result)
{
	static const enum contract_status by_kind[] = {
		[CHECKED] = CONTRACT_HOLDS,
		[UNCHECKED] = CONTRACT_UNCHECKED,
		[NOT_APPLICABLE] = CONTRACT_NOT_APPLICABLE,
	};

	return result->findings.n ? CONTRACT_FAILS : by_kind[cause_kind(statement_cause(result))];
}

enum contract_status contract_status(const struct contract_result *result)
{
	enum contract_status worst = CONTRACT_NOT_APPLICABLE;

	/* assume-aligned and embedded-in test nothing, so they cannot make a contract hold. */
	vec_each(statement, &result->statements)
		if (statement->statement->rule || statement_status(statement) != CONTRACT_HOLDS)
			worst = MAX(worst, statement_status(statement));
	return worst;
}
