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

static const struct coverage *entry_for(const struct result *result, enum coverage_kind kind,
					const char *what)
{
	vec_each(entry, &result->coverage[kind])
		if (str_eq(entry->what, what))
			return entry;
	return NULL;
}

static bool has_probe_note(const struct result *result, const struct finding *note)
{
	vec_each(finding, &result->findings)
		if (str_eq(finding->rule, note->rule) && str_eq(finding->file, note->file) &&
		    str_eq(finding->key, note->key))
			return true;
	return false;
}

void mock_compare(const struct result *base, struct result *now)
{
	size_t kept = 0;

	vec_each(gap, &now->coverage[UNCHECKED]) {
		const struct coverage *old = entry_for(base, UNCHECKED, gap->what);

		if (old && old->cause == gap->cause && gap->cause != CAUSE_TOOL_FAILED)
			result_gap(now, CAUSE_AS_IN_BASE, *gap);
		else
			now->coverage[UNCHECKED].at[kept++] = *gap;
	}
	now->coverage[UNCHECKED].n = kept;
	vec_each(finding, &now->findings) {
		if (!str_eq(finding->rule, "mock-probe") || has_probe_note(base, finding) ||
		    !entry_for(base, CHECKED, finding->file))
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
		if (read->status == ran->status && str_eq(read->file, ran->file) &&
		    ran->severity != SEVERITY_NOTE && is_static_twin(ran, read) &&
		    (!best ||
		     labs((long)read->line - ran->line) < labs((long)best->line - ran->line)))
			best = read;
	return best;
}

void mock_merge(struct result *review, const struct result *blamed)
{
	vec_each(ran, &blamed->findings) {
		struct finding *twin = twin_of(review, ran);

		if (!twin) {
			result_add(review, ran);
		} else if (!str_ends(twin->message, CONFIRMED)) {
			twin->message = arena_printf(review->arena, "%s" CONFIRMED, twin->message);
			twin->detail = arena_printf(
				review->arena, "%s%sOn a mock device: %s [%s]\n%s",
				twin->detail ? twin->detail : "", twin->detail ? "\n" : "",
				ran->message, ran->rule, ran->detail);
		}
		if (twin && twin->severity < ran->severity)
			twin->severity = ran->severity;
	}
}
