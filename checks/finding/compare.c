// SPDX-License-Identifier: GPL-2.0-only
#include "finding/compare.h"

#include <string.h>

#include "base/map.h"
#include "base/str.h"

struct twins {
	VEC(const struct finding *) unpaired;
};

const char *fate_name(enum fate fate)
{
	static const char *const names[] = { "fixed", "waived", "remaining", "unknown", "added" };

	return names[fate];
}

const char *finding_identity_text(struct arena *arena, const struct finding *finding)
{
	const char *const parts[] = { finding->rule, finding->target, finding->file,
				      finding->symbol, finding->key };
	struct buf text = { .arena = arena };

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		buf_printf(&text, "%zu:%s", parts[i] ? strlen(parts[i]) : 0,
			   parts[i] ? parts[i] : "");
	return buf_str(&text);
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

static struct map index_own(struct arena *arena, const struct result *result)
{
	struct map index = { 0 };

	vec_each(finding, &result->findings) {
		const char *identity = finding_identity_text(arena, finding);
		struct twins *twins = map_get(&index, identity);

		if (!is_own(finding) || finding->waived)
			continue;
		if (!twins) {
			twins = arena_make(arena, struct twins);
			map_put(arena, &index, identity, twins);
		}
		vec_push(arena, &twins->unpaired, finding);
	}
	return index;
}

/* The fate of a finding of the newer result, or FATES if it is of no interest. */
static enum fate pair(struct twins *twins, const struct finding *finding)
{
	const struct finding *before;

	if (!twins || !twins->unpaired.n)
		return finding->waived ? FATES : FATE_ADDED;
	before = twins->unpaired.at[--twins->unpaired.n];
	if (finding->waived)
		return FATE_WAIVED;
	if (finding->weight > before->weight || finding->severity > before->severity)
		return FATE_ADDED;
	return FATE_REMAINING;
}

struct comparison compare_results(struct arena *arena, const struct result *older,
				  const struct result *newer)
{
	struct map index = index_own(arena, older);
	struct comparison comparison = { .verdict = VERDICT_PASS };

	vec_each(finding, &newer->findings) {
		struct twins *twins = map_get(&index, finding_identity_text(arena, finding));
		enum fate fate = is_own(finding) ? pair(twins, finding) : FATES;

		if (fate != FATES)
			vec_push(arena, &comparison.findings[fate], finding);
	}
	vec_each(entry, &index.entries) {
		const struct twins *twins = entry->value;

		vec_each(gone, &twins->unpaired) {
			enum fate fate =
				looked_for(arena, *gone, older, newer) ? FATE_FIXED : FATE_UNKNOWN;

			vec_push(arena, &comparison.findings[fate], *gone);
		}
	}
	if (comparison.findings[FATE_UNKNOWN].n || has_gaps(newer))
		comparison.verdict = VERDICT_INCOMPLETE;
	vec_each(added, &comparison.findings[FATE_ADDED])
		if (finding_fails(*added))
			comparison.verdict = VERDICT_FAIL;
	return comparison;
}
