// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/judge.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/str.h"
#include "stages/layout/court.h"
#include "stages/layout/cure.h"
#include "stages/layout/wording.h"

static bool build(struct court *court, struct claim *claim)
{
	struct hearing *hearing = court->hearing;
	const char *missing;
	struct error err;
	bool built = claim_build(court->arena, court->ruling->statement, court->type, claim,
				 &missing, &err);

	vec_each(named, &claim->places) {
		court_note_used(court->arena, &hearing->used, &named->place.through);
		if (named->place.top)
			strv_push_unique(court->arena, &hearing->marked, named->place.top->name);
	}
	if (!built)
		court_convict_absent(court, "layout-missing", missing,
				     arena_strdup(court->arena, err.text));
	return built;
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
			ruling_set_aside(court->ruling, OUTCOME_UNCHECKED, court->doubt);
			return;
		}
		placement = best;
	}
	finding = court_convict(court, claim.places.n ? claim.places.at[0].place.top : NULL,
				breach.weight,
				court_about(court, wording_breach(arena, statement, court->type,
								  &breach, placement.line)));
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
		court_convict(court, NULL, bytes - budget, court_about(court, text))->cure =
			cure_holes(court->arena, court->type);
}

static void hear_aligned(struct court *court)
{
	struct placement placement = court->hearing->placement;
	uint64_t wanted = court_alignment_asked(court), have;

	placement.align = court->proven;
	have = placement_align(&placement);
	if (have >= wanted)
		return;
	if (court->doubt && have == placement.align)
		ruling_set_aside(court->ruling, OUTCOME_UNCHECKED, court->doubt);
	else
		court_convict(court, NULL, wanted / have,
			      court_about(court, arena_printf(court->arena,
							      "its proven alignment is %" PRIu64
							      ", not %" PRIu64,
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
		court_convict(
			court, named->place.top, MAX(have, wanted) - MIN(have, wanted),
			court_about(court, arena_printf(court->arena,
							"%s is at byte %" PRIu64 ", not %" PRIu64,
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

static enum outcome admit(struct arena *arena, const struct hearing *hearing,
			  const struct condition *condition, const char **why)
{
	enum subject_state state = hearing->subject.state;
	struct question question = { hearing->setting, hearing->subject.type, NO, NULL };
	enum truth truth;

	/* If there is a struct and we cannot look at it, court_present() tells why. */
	if (hearing->contract->promised || (state != SUBJECT_FOUND && state != SUBJECT_MISSING))
		question.has = YES;
	truth = condition_test(condition, &question);
	if (truth == YES)
		return OUTCOME_HOLDS;
	*why = truth == NO ? arena_printf(arena, "its condition '%s' does not hold",
					  condition_text(condition)) :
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
			ruling_set_aside(court->ruling, outcome, why);
		else if (statement->rule)
			court_present(court, &hearing->subject, name);
	}
}

void judge(struct arena *arena, struct hearing *hearing)
{
	struct court court = { arena, hearing, .type = hearing->subject.type };
	bool placed = false;

	hearing->placement.line = hearing->setting->line_size;
	open_rulings(&court);
	if (court.type) {
		vec_push(arena, &hearing->used, court.type);
		placed = court_place_object(&court);
	}
	vec_each(ruling, &hearing->rulings) {
		bool test = ruling->statement->rule && ruling->statement->kind != KMEM_CACHE;

		court.ruling = ruling;
		if (ruling->outcome == OUTCOME_HOLDS && test && placed)
			hear(&court);
		else if (ruling->outcome == OUTCOME_HOLDS && !placed)
			ruling_set_aside(ruling, OUTCOME_NOT_APPLICABLE,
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
