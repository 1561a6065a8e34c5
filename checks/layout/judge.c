// SPDX-License-Identifier: GPL-2.0-only
#include "layout/judge.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/str.h"
#include "layout/alloc.h"
#include "layout/cure.h"
#include "layout/wording.h"

#define NO_ALIGNMENT \
	"the verdict depends on alignment, which BTF does not record; give a file with DWARF"

struct court {
	struct arena *arena;
	struct hearing *hearing;
	const struct type *type;
	struct ruling *ruling;
	uint64_t proven; /* the alignment without what is assumed */
	const char *proven_from;
	const char *doubt; /* why the alignment may be greater than it seems */
};

static void set_aside(struct ruling *ruling, enum outcome outcome, const char *why)
{
	/* A note fails nothing, so nothing is lost if it cannot be judged. */
	bool harmless = ruling->statement->severity == SEVERITY_NOTE;

	ruling->outcome = harmless ? OUTCOME_NOT_APPLICABLE : outcome;
	ruling->why = why;
}

/* The finding points at @member if that is not NULL, else at the struct. */
static struct finding *convict(struct court *court, const struct member *member, uint64_t weight,
			       const char *message)
{
	const struct statement *statement = court->ruling->statement;
	struct finding *finding = vec_add(court->arena, &court->ruling->findings);

	court->ruling->outcome = OUTCOME_FAILS;
	*finding = (struct finding){
		.rule = statement->rule,
		.severity = statement->severity,
		.message = message,
		.key = statement->text,
		.weight = weight,
	};
	if (court->type) {
		finding->file = member ? member->file : court->type->file;
		finding->line = member ? member->line : court->type->line;
	}
	return finding;
}

static void convict_absent(struct court *court, const char *rule, const char *what,
			   const char *message)
{
	const struct contract *contract = court->hearing->contract;
	struct finding *finding = convict(court, NULL, 0, message);

	finding->rule = rule;
	finding->key = what;
	if (!contract->promised)
		finding->severity = MIN(finding->severity, contract->missing);
}

/* Whether the statements can be tested; if not, the current one gets the reason. */
static bool present(struct court *court, const struct subject *subject, const char *name)
{
	const char *message = arena_printf(court->arena, "%s %s", name, subject->why);

	if (subject->state == SUBJECT_MISSING)
		convict_absent(court, "layout-missing", name, message);
	else if (subject->state == SUBJECT_AMBIGUOUS)
		convict_absent(court, "layout-ambiguous", name, message);
	else if (subject->state == SUBJECT_LEFT_OUT)
		set_aside(court->ruling, OUTCOME_NOT_APPLICABLE, message);
	else if (subject->state == SUBJECT_UNREADABLE)
		set_aside(court->ruling, OUTCOME_UNCHECKED, subject->why);
	return subject->state == SUBJECT_FOUND;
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

static bool build(struct court *court, struct claim *claim)
{
	struct hearing *hearing = court->hearing;
	const char *missing;
	struct error err;
	bool built = claim_build(court->arena, court->ruling->statement, court->type, claim,
				 &missing, &err);

	vec_each(named, &claim->places) {
		note_used(court->arena, &hearing->used, &named->place.through);
		if (named->place.top)
			strv_push_unique(court->arena, &hearing->marked, named->place.top->name);
	}
	if (!built)
		convict_absent(court, "layout-missing", missing,
			       arena_strdup(court->arena, err.text));
	return built;
}

static const char *about(struct court *court, const char *text)
{
	return arena_printf(court->arena, "%s %s: %s", type_keyword(court->type),
			    court->hearing->contract->name, text);
}

static void hear_lines(struct court *court)
{
	const struct statement *statement = court->ruling->statement;
	struct placement placement = court->hearing->placement, best = placement;
	struct arena *arena = court->arena;
	struct finding *finding;
	struct breach breach;
	struct claim claim;

	if (!build(court, &claim))
		return;
	breach = claim_test(arena, &claim, &placement);
	if (!breach.starts.n)
		return;
	if (court->doubt) {
		/* Only a fault that the best alignment leaves is certain. */
		best.align = best.line;
		breach = claim_test(arena, &claim, &best);
		if (!breach.starts.n) {
			set_aside(court->ruling, OUTCOME_UNCHECKED, court->doubt);
			return;
		}
		placement = best;
	}
	finding =
		convict(court, claim.places.n ? claim.places.at[0].place.top : NULL, breach.weight,
			about(court, wording_breach(arena, statement, court->type, &breach,
						    placement.line)));
	finding->cure = cure_lines(arena, statement, court->type, &placement);
	finding->detail = arena_printf(
		arena, "%salignment %" PRIu64 " (%s)",
		wording_evidence(arena, &claim, &breach, placement.line), placement.align,
		court->doubt ? "not known, so the best case" : court->hearing->align_from);
}

static void hear_budget(struct court *court, uint64_t bytes, const char *what)
{
	uint64_t budget = court->ruling->statement->number;
	const char *text = arena_printf(
		court->arena, "%s %" PRIu64 " bytes, %" PRIu64 " over the budget of %" PRIu64, what,
		bytes, bytes - budget, budget);

	if (bytes > budget)
		convict(court, NULL, bytes - budget, about(court, text))->cure =
			cure_holes(court->arena, court->type);
}

static uint64_t alignment_asked(const struct court *court)
{
	uint64_t number = court->ruling->statement->number;

	return number ? number : court->hearing->placement.line;
}

static void hear_aligned(struct court *court)
{
	struct placement placement = court->hearing->placement;
	uint64_t wanted = alignment_asked(court), have;

	placement.align = court->proven;
	have = placement_align(&placement);
	if (have >= wanted)
		return;
	if (court->doubt && have == placement.align)
		set_aside(court->ruling, OUTCOME_UNCHECKED, court->doubt);
	else
		convict(court, NULL, wanted / have,
			about(court,
			      arena_printf(court->arena,
					   "its proven alignment is %" PRIu64 ", not %" PRIu64,
					   have, wanted)))
			->detail = arena_printf(court->arena, "alignment %" PRIu64 " (%s)",
						court->proven, court->proven_from);
}

static void hear_offset(struct court *court)
{
	uint64_t wanted = court->ruling->statement->number, have;
	const struct named_place *named;
	struct claim claim;

	if (!build(court, &claim))
		return;
	named = claim.places.at;
	have = named->place.bytes.start;
	if (have != wanted)
		convict(court, named->place.top, MAX(have, wanted) - MIN(have, wanted),
			about(court,
			      arena_printf(court->arena, "%s is at byte %" PRIu64 ", not %" PRIu64,
					   named->path, have, wanted)));
}

static void hear(struct court *court)
{
	struct spans holes;

	switch (court->ruling->statement->kind) {
	case MAX_SIZE:
		hear_budget(court, court->type->size, "it has");
		break;
	case MAX_HOLES:
		holes = type_holes(court->arena, court->type);
		hear_budget(court, spans_bytes(&holes), "its holes take");
		break;
	case ALIGNED:
		hear_aligned(court);
		break;
	case OFFSET:
		hear_offset(court);
		break;
	default:
		hear_lines(court);
	}
}

static void start_from(struct court *court, const struct subject *subject, const char *from)
{
	court->hearing->placement.align = court->proven = MAX(subject->align, 1);
	court->hearing->align_from = court->proven_from = from;
	court->hearing->align_known = subject->align;
	court->doubt = subject->align ? NULL : NO_ALIGNMENT;
}

static bool hear_embedding(struct court *court)
{
	const struct statement *statement = court->ruling->statement;
	const char *path = statement->operands.at[0].text;
	struct hearing *hearing = court->hearing;
	const struct type *inner;
	struct place place;
	struct error err;
	uint64_t count = 1;

	if (!present(court, &hearing->outer,
		     arena_printf(court->arena, "struct %s", statement->name)))
		return false;
	if (!type_resolve(court->arena, hearing->outer.type, path, &place, &err)) {
		convict_absent(court, "layout-missing", path, arena_strdup(court->arena, err.text));
		return false;
	}
	for (inner = place.type; inner->kind == TYPE_ARRAY; inner = inner->element)
		count = MIN(
			count * (inner->count ? MIN(inner->count, MAX_LINE_SIZE) : MAX_LINE_SIZE),
			MAX_LINE_SIZE);
	if (!type_same_layout(inner, court->type)) {
		convict_absent(court, "layout-missing", path,
			       about(court, arena_printf(court->arena, "%s.%s is of another type",
							 statement->name, path)));
		return false;
	}
	note_used(court->arena, &hearing->used_outer, &place.through);
	hearing->placement.offset = place.bytes.start;
	hearing->placement.stride = inner->size;
	hearing->placement.count = count;
	start_from(court, &hearing->outer,
		   arena_printf(court->arena,
				"of struct %s, which holds it at byte %" PRIu64 ": %s",
				statement->name, place.bytes.start, hearing->outer.align_from));
	return true;
}

static void hear_cache(struct court *court)
{
	struct hearing *hearing = court->hearing;
	struct ruling *ruling = court->ruling;
	const struct subject *owner =
		hearing->placement.count ? &hearing->outer : &hearing->subject;
	struct alloc_question question = { owner->type, owner->align, ruling->statement->name,
					   hearing->placement.line };
	struct alloc_proof proof;

	if (!hearing->allocator) {
		set_aside(ruling, OUTCOME_NOT_APPLICABLE,
			  "it needs the kernel's source (--kernel)");
		return;
	}
	proof = alloc_prove(court->arena, hearing->allocator, &question);
	if (proof.failure) {
		set_aside(ruling, OUTCOME_UNCHECKED, proof.failure);
		court->doubt = court->proven < question.line ? proof.failure : court->doubt;
	} else if (proof.absent) {
		convict_absent(court, "layout-missing", question.cache, proof.absent);
	} else if (proof.align > court->proven) {
		hearing->placement.align = court->proven = proof.align;
		hearing->align_known = true;
		hearing->align_from = court->proven_from =
			arena_printf(court->arena, "proven by kmem_cache %s", question.cache);
	}
	vec_each(fault, &proof.faults) {
		fault->severity = ruling->statement->severity;
		vec_push(court->arena, &ruling->findings, *fault);
		ruling->outcome = OUTCOME_FAILS;
	}
}

static void hear_assumption(struct court *court)
{
	struct hearing *hearing = court->hearing;

	if (alignment_asked(court) <= hearing->placement.align)
		return;
	hearing->placement.align = alignment_asked(court);
	hearing->align_from = "assumed by the contract";
	hearing->align_known = true;
}

static enum outcome admit(struct arena *arena, const struct hearing *hearing,
			  const struct condition *condition, const char **why)
{
	enum subject_state state = hearing->subject.state;
	struct question question = { hearing->setting, hearing->subject.type, NO, NULL };
	enum truth truth;

	/* If there is a struct and we cannot look at it, present() tells why. */
	if (hearing->contract->promised || (state != SUBJECT_FOUND && state != SUBJECT_MISSING))
		question.has = YES;
	truth = condition_test(condition, &question);
	if (truth == YES)
		return OUTCOME_HOLDS;
	*why = truth == NO ?
		       arena_printf(arena, "it applies only if %s", condition_text(condition)) :
		       arena_printf(arena, "'if %s' needs %s", condition_text(condition),
				    question.lacking);
	return truth == NO ? OUTCOME_NOT_APPLICABLE : OUTCOME_UNCHECKED;
}

static void open_rulings(struct court *court)
{
	struct hearing *hearing = court->hearing;
	const struct contract *contract = hearing->contract;
	const char *name = arena_printf(court->arena, "%s %s", contract->keyword, contract->name);

	vec_each(statement, &contract->statements) {
		const char *why = NULL;
		enum outcome outcome = admit(
			court->arena, hearing,
			condition_both(court->arena, contract->condition, statement->condition),
			&why);

		court->ruling = vec_add(court->arena, &hearing->rulings);
		*court->ruling = (struct ruling){ statement, .outcome = OUTCOME_HOLDS };
		court->ruling->excused = outcome == OUTCOME_NOT_APPLICABLE;
		if (outcome != OUTCOME_HOLDS)
			set_aside(court->ruling, outcome, why);
		else if (statement->rule)
			present(court, &hearing->subject, name);
	}
}

/* Settles where the object can live. False if that is not known, and so nothing can be judged. */
static bool place_object(struct court *court)
{
	static const enum statement_kind order[] = { EMBEDDED_IN, KMEM_CACHE, ASSUME_ALIGNED };

	start_from(court, &court->hearing->subject, court->hearing->subject.align_from);
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		vec_each(ruling, &court->hearing->rulings) {
			court->ruling = ruling;
			if (ruling->statement->kind != order[i])
				continue;
			if (ruling->outcome == OUTCOME_UNCHECKED)
				court->doubt = ruling->why;
			if (ruling->outcome != OUTCOME_HOLDS)
				continue;
			if (order[i] == KMEM_CACHE)
				hear_cache(court);
			else if (order[i] == ASSUME_ALIGNED)
				hear_assumption(court);
			else if (!hear_embedding(court))
				return false;
		}
	}
	return true;
}

void judge(struct arena *arena, struct hearing *hearing)
{
	struct court court = { arena, hearing, .type = hearing->subject.type };
	bool placed = false;

	hearing->placement.line = hearing->setting->line_size;
	open_rulings(&court);
	if (court.type) {
		vec_push(arena, &hearing->used, court.type);
		placed = place_object(&court);
	}
	vec_each(ruling, &hearing->rulings) {
		bool test = ruling->statement->rule && ruling->statement->kind != KMEM_CACHE;

		court.ruling = ruling;
		if (ruling->outcome == OUTCOME_HOLDS && test && placed)
			hear(&court);
		else if (ruling->outcome == OUTCOME_HOLDS && !placed)
			set_aside(ruling, OUTCOME_NOT_APPLICABLE,
				  "the struct was not found in place");
		if (ruling->statement->rule || ruling->outcome != OUTCOME_HOLDS)
			hearing->outcome = MAX(hearing->outcome, ruling->outcome);
	}
	vec_each(ruling, &hearing->rulings)
		if (!hearing->why && ruling->outcome == hearing->outcome && ruling->statement->rule)
			hearing->why = ruling->why;
}

const char *outcome_name(enum outcome outcome)
{
	static const char *const names[] = { "not_applicable", "holds", "unchecked", "fails" };

	return names[outcome];
}
