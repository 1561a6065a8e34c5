// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/emit.h"

#include "base/str.h"

#define QUOTED_LINES 25

static void record(const struct boot_emitter *emitter, const struct scenario *scenario,
		   const char *status, const char *detail)
{
	result_append(emitter->result, "boot",
		      json_pack("{s:o, s:s, s:s, s:s, s:o}", "target", json_text(emitter->target),
				"scenario", scenario->name, "title", scenario->title, "status",
				status, "detail", json_text(detail)));
}

void boot_emit_skip(const struct boot_emitter *emitter, const struct scenario *scenario,
		    enum cause cause, const char *why)
{
	result_gap(emitter->result, cause,
		   (struct coverage){ "boot", scenario->name, why, .target = emitter->target });
	record(emitter, scenario, "skip", why);
}

void boot_emit_gap(const struct boot_emitter *emitter, enum cause cause, const char *why)
{
	result_gap(emitter->result, cause,
		   (struct coverage){ "boot", "every scenario", why, .target = emitter->target });
}

/* A WARN() that fires on each machine, or in each cycle of hotplug-race, is one finding. */
static void add_once(const struct boot_emitter *emitter, const char *during, struct finding finding)
{
	const struct result *result = emitter->result;

	finding.promised = emitter->promised || strv_has(&emitter->fixes, during);
	for (size_t i = emitter->first_finding; i < result->findings.n; i++) {
		struct finding *known = &result->findings.at[i];

		if (str_eq(known->rule, finding.rule) && str_eq(known->symbol, finding.symbol) &&
		    str_eq(known->key, finding.key)) {
			known->promised |= finding.promised;
			return;
		}
	}
	finding.severity = SEVERITY_ERROR;
	finding.target = emitter->target;
	result_add(emitter->result, &finding);
}

static void add_failure(const struct boot_emitter *emitter, const char *symbol, const char *key,
			const char *message, const struct strv *lines)
{
	SCRATCH(scratch);

	add_once(emitter, symbol,
		 (struct finding){
			 .rule = "boot-failed",
			 .symbol = symbol,
			 .key = key,
			 .message = message,
			 .detail = lines->n ?
					   str_tail(strv_join(scratch, lines, "\n"), QUOTED_LINES) :
					   NULL,
		 });
}

/* The boot ended at @symbol, before its time. Returns the message. */
static const char *add_early_end(struct arena *arena, const struct boot_emitter *emitter,
				 const char *symbol, const char *when,
				 const struct console *console, bool hung)
{
	const char *message =
		hung ? arena_printf(arena, "the guest hung %s, and was stopped after %u s", when,
				    emitter->timeout) :
		       arena_printf(arena, "the guest died %s", when);

	add_failure(emitter, symbol, hung ? "hung" : "died", message, &console->lines);
	return message;
}

static const char *add_not_ok(struct arena *arena, const struct boot_emitter *emitter,
			      const struct scenario_outcome *outcome)
{
	const char *name = outcome->scenario->name;
	const char *reason = outcome->reason ? outcome->reason : "it gave no reason";

	vec_each(violation, &outcome->violations)
		add_once(emitter, name,
			 (struct finding){ .rule = "probe-errno",
					   .symbol = violation->pmu,
					   .key = violation->trial,
					   .message = violation->text });
	if (!outcome->violations.n)
		add_failure(emitter, name, "failed",
			    arena_printf(arena, "scenario %s failed: %s", name, reason),
			    &outcome->lines);
	return reason;
}

static bool owns_shutdown(const struct scenario_outcome *outcome)
{
	return outcome->progress == PASSED && outcome->scenario->traits & SHUTS_DOWN;
}

static void emit_outcome(const struct boot_emitter *emitter, const struct console *console,
			 const struct scenario_outcome *outcome, bool hung)
{
	SCRATCH(scratch);
	const char *name = outcome->scenario->name, *failure = NULL;

	if (outcome->progress == FAILED)
		failure = add_not_ok(scratch, emitter, outcome);
	else if (outcome->progress == UNFINISHED ||
		 (owns_shutdown(outcome) && (hung || !console->ended)))
		failure =
			add_early_end(scratch, emitter, name,
				      arena_printf(scratch, "in scenario %s", name), console, hung);
	else if (outcome->splatted)
		failure = "the kernel reported a fault while it ran";
	result_checked(emitter->result,
		       (struct coverage){ "boot", name, .target = emitter->target });
	record(emitter, outcome->scenario, failure ? "fail" : "pass",
	       failure ? failure : outcome->remark);
}

static void add_splat(const struct boot_emitter *emitter, const struct console_splat *seen)
{
	SCRATCH(scratch);
	const struct splat *splat = &seen->splat;
	const char *message = splat->headline;

	if (seen->during)
		message = arena_printf(scratch, "%s (in scenario %s)", message, seen->during->name);
	add_once(emitter, seen->during ? seen->during->name : "boot",
		 (struct finding){ .rule = "boot-splat",
				   .file = splat->file,
				   .line = splat->line,
				   .symbol = splat->function,
				   .key = splat->kind,
				   .message = message,
				   .detail = splat->text });
}

void boot_emit_console(const struct boot_emitter *emitter, const struct console *console, bool hung)
{
	SCRATCH(scratch);
	const struct scenario_outcome *last = NULL;
	bool reached_all = true;

	vec_each(seen, &console->splats)
		add_splat(emitter, seen);
	vec_each(outcome, &console->outcomes) {
		reached_all = outcome->progress != NOT_REACHED;
		if (!reached_all)
			break;
		emit_outcome(emitter, console, outcome, hung);
		last = outcome;
	}
	if (!last)
		add_early_end(scratch, emitter, "boot", "before its first scenario", console, hung);
	else if (last->progress == UNFINISHED || owns_shutdown(last))
		return;
	else if (!reached_all)
		add_early_end(scratch, emitter, last->scenario->name,
			      arena_printf(scratch, "after scenario %s", last->scenario->name),
			      console, hung);
	else if (hung || !console->ended)
		add_early_end(scratch, emitter, "shutdown", "while shutting down", console, hung);
}
