// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/verdict.h"

#include <stdlib.h>

#include "base/str.h"
#include "csrc/words.h"
#include "stages/boot/mock/tables.h"

#define CONFIRMED " (confirmed by running)"

/* The static rules for what the kernel reports, by the start of its kind and by scenario. */
static const struct {
	const char *kind, *scenarios, *rules;
} splat_rules[] = {
	{ "UBSAN", NULL, "config-bound index-bound group-size shift-width" },
	{ "BUG: KASAN", "open groups", "config-bound index-bound group-size group-foreign" },
	{ "BUG: using smp", NULL, "cpu-preemptible" },
	{ "BUG: sleeping", NULL, "atomic-sleep" },
	{ "WARN()", "open groups counting interrupts hotplug failure removal",
	  "group-leader-walk stop-twice" },
	{ "Oops", "groups", "group-foreign" },
	{ "Oops", "interrupts", "slot-empty" },
	{ "Oops", "pending", "irq-early" },
	{ "Oops", "failure", "null-untested failure-test" },
	{ "", "removal", "pmu-unbind pmu-module timer-leak unregister-order" },
};

static bool has_run(const struct result *result, const char *path)
{
	vec_each(entry, &result->coverage[CHECKED])
		if (str_eq(entry->what, path))
			return true;
	return false;
}

static bool has_probe_note(const struct result *result, const struct finding *note)
{
	vec_each(finding, &result->findings)
		if (str_eq(finding->rule, note->rule) && str_eq(finding->file, note->file) &&
		    str_eq(finding->key, note->key))
			return true;
	return false;
}

/* Why a driver or an ID does not run may be told in other words. A scenario's gaps are several. */
static bool has_gap(const struct result *base, const struct coverage *gap)
{
	bool whole = str_eq(gap->what, gap->file) || strstr(gap->what, ": id ");

	vec_each(old, &base->coverage[UNCHECKED])
		if (str_eq(old->what, gap->what) && old->cause == gap->cause &&
		    gap->cause != CAUSE_TOOL_FAILED && (whole || str_eq(old->why, gap->why)))
			return true;
	return false;
}

static bool has_stopped(const struct result *base, const struct coverage *gap)
{
	return gap->cause == CAUSE_OTHER_CONFIG && has_run(base, gap->what);
}

static void move_gaps(const struct result *base, struct result *now, enum coverage_kind from,
		      bool (*moves)(const struct result *base, const struct coverage *gap),
		      enum cause cause)
{
	size_t kept = 0;

	vec_each(gap, &now->coverage[from]) {
		if (moves(base, gap))
			result_gap(now, cause, *gap);
		else
			now->coverage[from].at[kept++] = *gap;
	}
	now->coverage[from].n = kept;
}

void mock_compare(const struct result *base, struct result *now)
{
	move_gaps(base, now, UNCHECKED, has_gap, CAUSE_AS_IN_BASE);
	move_gaps(base, now, NOT_APPLICABLE, has_stopped, CAUSE_NO_CONFIG);
	vec_each(finding, &now->findings) {
		if (!str_eq(finding->rule, "mock-probe") || has_probe_note(base, finding) ||
		    !has_run(base, finding->file))
			continue;
		finding->severity = rule_find(finding->rule)->severity;
		finding->message =
			arena_printf(now->arena, "it ran on the base; now, %s", finding->message);
	}
}

/* A key is "CHECK|KEY", or "KIND|" for a report of the kernel, whose message names the scenario. */
static bool is_static_twin(const struct finding *ran, const struct finding *read)
{
	SCRATCH(scratch);
	const struct check_row *check = check_find(str_split(scratch, ran->key, "|").at[0]);
	const char *last_word = strrchr(ran->message, ' ') + 1;
	bool near = str_eq(ran->symbol, read->symbol);

	if (check)
		return name_in(read->rule, check->static_rules);
	for (size_t i = 0; i < ARRAY_SIZE(splat_rules); i++)
		if (str_starts(ran->key, splat_rules[i].kind) &&
		    name_in(read->rule, splat_rules[i].rules) &&
		    (!splat_rules[i].scenarios || name_in(last_word, splat_rules[i].scenarios)) &&
		    (near || name_in(last_word, "pending removal")))
			return true;
	return false;
}

/* Of several, the one on the nearest line. */
static struct finding *twin_of(const struct result *review, const struct finding *ran)
{
	struct finding *best = NULL;

	vec_each(read, &review->findings)
		if (read->status == ran->status && read->introduced_by == ran->introduced_by &&
		    read->fixed_by == ran->fixed_by && str_eq(read->file, ran->file) &&
		    ran->severity != SEVERITY_NOTE && is_static_twin(ran, read) &&
		    (!best ||
		     labs((long)read->line - ran->line) < labs((long)best->line - ran->line)))
			best = read;
	return best;
}

static void confirm(struct arena *arena, struct finding *twin, const struct finding *ran)
{
	if (!str_ends(twin->message, CONFIRMED))
		twin->message = arena_printf(arena, "%s" CONFIRMED, twin->message);
	twin->detail = arena_printf(arena, "%s%sOn a mock device, at line %u: %s [%s]\n%s",
				    twin->detail ? twin->detail : "",
				    twin->detail && !str_ends(twin->detail, "\n") ? "\n" : "",
				    ran->line, ran->message, ran->rule, ran->detail);
	if (twin->severity < ran->severity)
		twin->severity = ran->severity;
}

void mock_merge(struct result *review, const struct result *blamed)
{
	vec_each(ran, &blamed->findings) {
		struct finding *twin = twin_of(review, ran);

		if (twin)
			confirm(review->arena, twin, ran);
		else
			result_add(review, ran);
	}
}
