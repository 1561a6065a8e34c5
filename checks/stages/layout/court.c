// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/court.h"

#include <sys/param.h>

void ruling_set_aside(struct ruling *ruling, enum outcome outcome, const char *why)
{
	/* A note fails nothing, so nothing is lost if it cannot be judged. */
	bool harmless = ruling->statement->severity == SEVERITY_NOTE;

	ruling->outcome = harmless ? OUTCOME_NOT_APPLICABLE : outcome;
	ruling->why = why;
}

struct finding *court_convict(struct court *court, const struct member *member, uint64_t weight,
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

void court_convict_absent(struct court *court, const char *rule, const char *what,
			  const char *message)
{
	const struct contract *contract = court->hearing->contract;
	struct finding *finding = court_convict(court, NULL, 0, message);

	finding->rule = rule;
	finding->key = what;
	if (!contract->promised)
		finding->severity = MIN(finding->severity, contract->missing);
}

bool court_present(struct court *court, const struct subject *subject, const char *name)
{
	const char *message = arena_printf(court->arena, "%s %s", name, subject->why);

	if (subject->state == SUBJECT_MISSING)
		court_convict_absent(court, "layout-missing", name, message);
	else if (subject->state == SUBJECT_AMBIGUOUS)
		court_convict_absent(court, "layout-ambiguous", name, message);
	else if (subject->state == SUBJECT_LEFT_OUT)
		ruling_set_aside(court->ruling, OUTCOME_NOT_APPLICABLE, message);
	else if (subject->state == SUBJECT_UNREADABLE)
		ruling_set_aside(court->ruling, OUTCOME_UNCHECKED, subject->why);
	return subject->state == SUBJECT_FOUND;
}

void court_note_used(struct arena *arena, struct type_list *used, const struct type_list *types)
{
	vec_each(type, types) {
		bool known = false;

		vec_each(other, used)
			known |= *other == *type;
		if (!known)
			vec_push(arena, used, *type);
	}
}

const char *court_about(struct court *court, const char *text)
{
	return arena_printf(court->arena, "%s %s: %s", type_keyword(court->type),
			    court->hearing->contract->name, text);
}

uint64_t court_alignment_asked(const struct court *court)
{
	uint64_t number = court->ruling->statement->number;

	return number ? number : court->hearing->placement.line;
}
