// SPDX-License-Identifier: GPL-2.0-only
#include "finding/compare.h"

#include "base/str.h"
#include "finding/identity.h"

const char *fate_name(enum fate fate)
{
	static const char *const names[] = { "fixed", "waived", "remaining", "unknown", "added" };

	return names[fate];
}

static bool is_own(const struct finding *finding)
{
	return finding->status == STATUS_NONE || finding->status == STATUS_NEW ||
	       finding_fails(finding);
}

static bool has_gaps(const struct result *result)
{
	vec_each(finding, &result->findings)
		if (rule_is(finding->rule, RULE_ENDS_REVIEW))
			return true;
	return result->coverage[UNCHECKED].n;
}

static bool run_lists(struct arena *arena, const struct result *result, const char *key,
		      const char *name)
{
	struct strv names = json_get_strv(arena, json_object_get(result->sections, "run"), key);

	return strv_has(&names, name);
}

static bool looked_for(struct arena *arena, const struct finding *finding,
		       const struct result *older, const struct result *newer)
{
	const struct rule *rule = rule_find(finding->rule);
	bool ran;

	if (!rule)
		return false;
	vec_each(other, &newer->findings)
		if (rule_is(other->rule, RULE_ENDS_REVIEW))
			return false;
	vec_each(gap, &newer->coverage[UNCHECKED])
		if (str_eq(gap->stage, rule->stage) &&
		    (!gap->file || str_eq(gap->file, finding->file)))
			return false;
	if (finding->target && run_lists(arena, older, "targets", finding->target) &&
	    !run_lists(arena, newer, "targets", finding->target))
		return false;
	if (rule_is(finding->rule, RULE_ENDS_REVIEW) ||
	    run_lists(arena, newer, "stages", rule->stage))
		return true;
	/* Without a series there is no list of stages, and the run may have had other paths. */
	ran = false;
	vec_each(entry, &newer->coverage[CHECKED])
		ran |= str_eq(entry->stage, rule->stage) &&
		       (str_eq(rule->stage, "layout") || str_eq(entry->what, finding->file) ||
			str_eq(entry->file, finding->file));
	return ran;
}

static struct findings own_findings(struct arena *arena, const struct result *result,
				    bool waived_too)
{
	struct findings own = { 0 };

	vec_each(finding, &result->findings)
		if (is_own(finding) && (waived_too || !finding->waived))
			vec_push(arena, &own, *finding);
	return own;
}

static enum fate fate_of(const struct finding *finding, const struct finding_pair *pair)
{
	if (finding->waived)
		return FATE_WAIVED;
	return !pair->old || pair->wider || finding_worse(finding, pair->old) ? FATE_ADDED :
										FATE_REMAINING;
}

struct comparison compare_results(struct arena *arena, const struct result *older,
				  const struct result *newer)
{
	struct findings old = own_findings(arena, older, false);
	struct findings now = own_findings(arena, newer, true);
	struct pairing pairing = findings_pair(arena, NULL, &old, &now);
	struct comparison comparison = { .verdict = VERDICT_PASS };

	for (size_t i = 0; i < now.n; i++) {
		enum fate fate = fate_of(&now.at[i], &pairing.pairs[i]);

		if (fate != FATE_WAIVED || pairing.pairs[i].old)
			vec_push(arena, &comparison.findings[fate], &now.at[i]);
	}
	for (size_t i = 0; i < old.n; i++) {
		enum fate fate =
			looked_for(arena, &old.at[i], older, newer) ? FATE_FIXED : FATE_UNKNOWN;

		if (!pairing.continued[i])
			vec_push(arena, &comparison.findings[fate], &old.at[i]);
	}
	if (comparison.findings[FATE_UNKNOWN].n || has_gaps(newer))
		comparison.verdict = VERDICT_INCOMPLETE;
	vec_each(added, &comparison.findings[FATE_ADDED])
		if (finding_fails(*added))
			comparison.verdict = VERDICT_FAIL;
	return comparison;
}
