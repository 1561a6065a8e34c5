// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/verdict.h"

#include "base/str.h"

#define QUOTED_LINES 25

static void cover(const struct jury *jury, enum coverage_kind kind, const char *what,
		  const char *why)
{
	result_cover(jury->result, kind,
		     &(struct coverage){
			     .stage = "boot", .what = what, .why = why, .target = jury->target });
}

static void record(const struct jury *jury, const struct scenario *scenario, const char *status,
		   const char *detail)
{
	result_append(jury->result, "boot",
		      json_pack("{s:o, s:s, s:s, s:s, s:o}", "target", json_text(jury->target),
				"scenario", scenario->name, "title", scenario->title, "status",
				status, "detail", json_text(detail)));
}

void verdict_skip(const struct jury *jury, const struct scenario *scenario, enum coverage_kind kind,
		  const char *why)
{
	cover(jury, kind, scenario->name, why);
	record(jury, scenario, "skip", why);
}

void verdict_skip_all(const struct jury *jury, enum coverage_kind kind, const char *why)
{
	cover(jury, kind, "every scenario", why);
}

/* A fault that shows on each boot, or in each round of a loop, is still one fault. */
static void add_once(const struct jury *jury, struct finding finding)
{
	const struct result *result = jury->result;

	for (size_t i = jury->first_finding; i < result->findings.n; i++) {
		const struct finding *known = &result->findings.at[i];

		if (str_eq(known->rule, finding.rule) && str_eq(known->symbol, finding.symbol) &&
		    str_eq(known->key, finding.key))
			return;
	}
	finding.severity = SEVERITY_ERROR;
	finding.target = jury->target;
	finding.promised = jury->promised;
	result_add(jury->result, &finding);
}

static void add_failure(const struct jury *jury, const char *symbol, const char *key,
			const char *message, const struct strv *lines)
{
	SCRATCH(scratch);

	add_once(jury, (struct finding){
			       .rule = "boot-failed",
			       .symbol = symbol,
			       .key = key,
			       .message = message,
			       .detail = lines->n ? str_tail(strv_join(scratch, lines, "\n"),
							     QUOTED_LINES) :
						    NULL,
		       });
}

/* The boot ended at @symbol, before its time. Returns the message. */
static const char *add_early_end(struct arena *arena, const struct jury *jury, const char *symbol,
				 const char *when, const struct console *console, bool hung)
{
	const char *message =
		hung ? arena_printf(arena, "the guest hung %s, and was stopped after %u s", when,
				    jury->timeout) :
		       arena_printf(arena, "the guest died %s", when);

	add_failure(jury, symbol, hung ? "hung" : "died", message, &console->lines);
	return message;
}

static const char *add_not_ok(struct arena *arena, const struct jury *jury,
			      const struct outcome *outcome)
{
	const char *name = outcome->scenario->name;
	const char *reason = outcome->reason ? outcome->reason : "it gave no reason";

	vec_each(breach, &outcome->breaches)
		add_once(jury, (struct finding){ .rule = "probe-errno",
						 .symbol = breach->pmu,
						 .key = breach->trial,
						 .message = breach->text });
	if (!outcome->breaches.n)
		add_failure(jury, name, "failed",
			    arena_printf(arena, "scenario %s failed: %s", name, reason),
			    &outcome->lines);
	return reason;
}

static bool owns_shutdown(const struct outcome *outcome)
{
	return outcome->progress == PASSED && outcome->scenario->traits & SHUTS_DOWN;
}

static void judge_outcome(const struct jury *jury, const struct console *console,
			  const struct outcome *outcome, bool hung)
{
	SCRATCH(scratch);
	const char *name = outcome->scenario->name, *failure = NULL;

	if (outcome->progress == FAILED)
		failure = add_not_ok(scratch, jury, outcome);
	else if (outcome->progress == UNFINISHED ||
		 (owns_shutdown(outcome) && (hung || !console->ended)))
		failure =
			add_early_end(scratch, jury, name,
				      arena_printf(scratch, "in scenario %s", name), console, hung);
	else if (outcome->splatted)
		failure = "the kernel reported a fault while it ran";
	cover(jury, CHECKED, name, NULL);
	record(jury, outcome->scenario, failure ? "fail" : "pass",
	       failure ? failure : outcome->remark);
}

static void add_splat(const struct jury *jury, const struct sighting *sighting)
{
	SCRATCH(scratch);
	const struct splat *splat = &sighting->splat;
	const char *message = splat->headline;

	if (sighting->during)
		message = arena_printf(scratch, "%s (in scenario %s)", message,
				       sighting->during->name);
	add_once(jury, (struct finding){ .rule = "boot-splat",
					 .file = splat->file,
					 .line = splat->line,
					 .symbol = splat->function,
					 .key = splat->kind,
					 .message = message,
					 .detail = splat->text });
}

void verdict_on_console(const struct jury *jury, const struct console *console, bool hung)
{
	SCRATCH(scratch);
	const struct outcome *last = NULL;
	bool reached_all = true;

	vec_each(sighting, &console->splats)
		add_splat(jury, sighting);
	vec_each(outcome, &console->outcomes) {
		reached_all = outcome->progress != NOT_REACHED;
		if (!reached_all)
			break;
		judge_outcome(jury, console, outcome, hung);
		last = outcome;
	}
	if (!last)
		add_early_end(scratch, jury, "boot", "before its first scenario", console, hung);
	else if (last->progress == UNFINISHED || owns_shutdown(last))
		return;
	else if (!reached_all)
		add_early_end(scratch, jury, last->scenario->name,
			      arena_printf(scratch, "after scenario %s", last->scenario->name),
			      console, hung);
	else if (hung || !console->ended)
		add_early_end(scratch, jury, "shutdown", "while shutting down", console, hung);
}
