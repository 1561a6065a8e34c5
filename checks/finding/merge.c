// SPDX-License-Identifier: GPL-2.0-only
#include "finding/merge.h"

#include "base/local.h"
#include "base/str.h"
#include "finding/command.h"
#include "finding/identity.h"
#include "finding/waiver.h"

/* The stage of the gaps that merging itself finds. */
#define STAGE "report"

static json_t *run_of(const struct result *result)
{
	return json_object_get(result->sections, "run");
}

void merge_mark_shard(struct result *result, unsigned int index, unsigned int count)
{
	if (!json_is_object(run_of(result)))
		json_object_set_new(result->sections, "run", json_object());
	json_object_set_new(run_of(result), "shards",
			    json_pack("{s:i, s:[i]}", "count", count, "held", index));
}

static bool same_value(const json_t *left, const json_t *right, const char *key)
{
	left = json_object_get(left, key);
	right = json_object_get(right, key);
	return left == right || json_equal(left, right);
}

static bool same_base(const json_t *left, const json_t *right)
{
	left = json_object_get(left, "base");
	right = json_object_get(right, "base");
	/* A checkout's description holds its path, which differs from runner to runner. */
	if (json_get_str(left, "commit"))
		return same_value(left, right, "commit");
	return same_value(left, right, "description") && same_value(left, right, "release");
}

static json_int_t shard_count(const json_t *run)
{
	return json_get_int(json_object_get(run, "shards"), "count");
}

static bool belong_together(const struct shard *first, const struct shard *other, struct error *err)
{
	const json_t *left = run_of(first->result), *right = run_of(other->result);
	const char *differs = NULL;

	if (!same_value(left, right, "series") ||
	    first->result->patches.n != other->result->patches.n)
		differs = "series";
	else if (!same_base(left, right))
		differs = "base kernels";
	else if (shard_count(left) != shard_count(right))
		differs = "sets of shards";
	return !differs || error_set(err,
				     "%s and %s are of different %s, so they cannot be merged; "
				     "'perfvet compare' sets two runs side by side",
				     first->name, other->name, differs);
}

/* On one target, two shards saw the same code, and so agree on the line and on the blame. */
static const char *repeat_key(struct arena *arena, struct finding finding, bool any_target)
{
	if (any_target)
		finding.target = NULL;
	/* gcc and clang have their own words for one fault. */
	if (any_target && finding.line && rule_is(finding.rule, RULE_OWN_WORDS))
		finding.key = NULL;
	return arena_printf(arena, "%d %u %d %u %s", any_target, finding.line, finding.status,
			    any_target ? 0 : finding.introduced_by,
			    finding_identity_text(arena, &finding));
}

/* The findings that share a repeat_key(). Each stands for one repeat, and is then taken. */
struct repeat_queue {
	VEC(bool *) taken;
	size_t next;
};

static void enqueue(struct arena *arena, struct map *queues, const char *key, bool *taken)
{
	struct repeat_queue *queue = map_get(queues, key);

	queue = queue ? queue : arena_make(arena, struct repeat_queue);
	vec_push(arena, &queue->taken, taken);
	map_put(arena, queues, key, queue);
}

static bool take_next(struct repeat_queue *queue)
{
	while (queue && queue->next < queue->taken.n) {
		bool *taken = queue->taken.at[queue->next++];

		if (!*taken) {
			*taken = true;
			return true;
		}
	}
	return false;
}

void merge_findings(struct result *merged, const struct result *from, const struct strv *added)
{
	SCRATCH(scratch);
	struct map queues = { 0 };

	vec_each(known, &merged->findings) {
		bool *taken = arena_make(scratch, bool);
		struct finding placeless = *known;

		enqueue(scratch, &queues, repeat_key(scratch, *known, false), taken);
		enqueue(scratch, &queues, repeat_key(scratch, *known, true), taken);
		/* Another compiler's debug information may give it no line. */
		placeless.line = 0;
		placeless.symbol = NULL;
		if (known->line && rule_is(known->rule, RULE_OWN_WORDS))
			enqueue(scratch, &queues, repeat_key(scratch, placeless, true), taken);
	}
	vec_each(finding, &from->findings) {
		bool any_target = finding->target && strv_has(added, finding->target);

		if (!take_next(map_get(&queues, repeat_key(scratch, *finding, any_target))))
			result_add(merged, finding);
	}
}

static const char *subject_key(struct arena *arena, const struct coverage *entry)
{
	return arena_printf(arena, "%s\n%s", entry->stage, entry->what);
}

/* What one shard's targets could not reach, such as arm64 code on x86_64, another may have. */
static struct map checked_whole(struct arena *arena, const struct shard *shards, size_t count)
{
	struct map whole = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct result *result = shards[i].result;
		struct map gaps = { 0 };

		for (enum coverage_kind kind = UNCHECKED; kind < COVERAGE_KINDS; kind++)
			vec_each(gap, &result->coverage[kind])
				map_put(arena, &gaps, subject_key(arena, gap), NULL);
		vec_each(entry, &result->coverage[CHECKED])
			if (!map_has(&gaps, subject_key(arena, entry)))
				map_put(arena, &whole, subject_key(arena, entry), NULL);
	}
	return whole;
}

static bool is_shard_gap(const struct coverage *entry)
{
	return str_eq(entry->stage, STAGE) && str_starts(entry->what, "shard ");
}

static void merge_coverage(struct result *merged, const struct result *from,
			   const struct map *whole)
{
	SCRATCH(scratch);

	for (enum coverage_kind kind = 0; kind < COVERAGE_KINDS; kind++)
		vec_each(entry, &from->coverage[kind])
			if (kind == CHECKED ||
			    !((shard_count(run_of(from)) && is_shard_gap(entry)) ||
			      (!entry->target && map_has(whole, subject_key(scratch, entry)))))
				result_cover(merged, kind, entry);
}

static bool array_has(const json_t *array, const json_t *value)
{
	for (size_t i = 0; i < json_array_size(array); i++)
		if (json_equal(json_array_get(array, i), value))
			return true;
	return false;
}

static void unite_lists(json_t *into, const json_t *from)
{
	SCRATCH(scratch);
	struct map known = { 0 };
	json_t *item;
	size_t i;

	json_array_foreach(into, i, item)
		map_put(scratch, &known, json_key(scratch, item), NULL);
	json_array_foreach(from, i, item) {
		const char *key = json_key(scratch, item);

		if (!map_has(&known, key))
			json_array_append(into, item);
		map_put(scratch, &known, key, NULL);
	}
}

/* Adds the keys that @into lacks, and unites the lists that both have. */
static void unite(json_t *into, json_t *from)
{
	const char *key;
	json_t *value;

	json_object_foreach(from, key, value) {
		json_t *known = json_object_get(into, key);

		if (!known)
			json_object_set_new(into, key, json_deep_copy(value));
		else if (json_is_object(known))
			unite(known, value);
		else
			unite_lists(known, value);
	}
}

static void merge_sections(struct result *merged, const struct result *from)
{
	json_t *sections = json_keep(merged->arena, json_copy(from->sections));

	waivers_record(merged, json_object_get(sections, "waivers"));
	json_object_del(sections, "waivers");
	unite(merged->sections, sections);
}

/* The first shard's command, with the targets of all where its own stood. */
static void merge_commands(struct result *merged)
{
	struct arena *arena = merged->arena;
	json_t *run = run_of(merged);
	const char *command = json_get_str(run, "command");
	struct strv words = command_words(arena, command ? command : ""), kept = { 0 };
	struct strv targets = json_get_strv(arena, run, "targets"), flags = { 0 };

	vec_each(target, &targets)
		strv_add(arena, &flags, "--target", str_shell_quote(arena, *target));
	for (size_t i = 0; i < words.n; i++) {
		if (str_eq(words.at[i], "--shard")) {
			i++;
		} else if (str_eq(words.at[i], "--target")) {
			vec_each(flag, &flags)
				strv_push(arena, &kept, *flag);
			flags.n = 0;
			i++;
		} else {
			strv_push(arena, &kept, words.at[i]);
		}
	}
	vec_each(flag, &flags)
		strv_push(arena, &kept, *flag);
	if (command)
		json_object_set_new(run, "command", json_text(strv_join(arena, &kept, " ")));
}

static bool note_missing_shards(struct result *merged, const char *name, struct error *err)
{
	const json_t *shards = json_object_get(run_of(merged), "shards");
	json_int_t count = json_get_int(shards, "count");
	struct arena *arena = merged->arena;
	bool whole = true;

	if (shards && (count < 1 || count > MAX_SHARDS))
		return error_set(
			err, "%s: the count of its shards is wrong; check that shard again", name);
	for (json_int_t index = 1; index <= count; index++) {
		if (array_has(json_object_get(shards, "held"),
			      json_keep(arena, json_integer(index))))
			continue;
		result_gap(
			merged, CAUSE_NO_RESULT,
			(struct coverage){
				STAGE, arena_printf(arena, "shard %lld of %lld", index, count),
				.why = "its result is missing; run that job again, and name its result too" });
		whole = false;
	}
	if (whole)
		json_object_del(run_of(merged), "shards");
	return true;
}

struct result *merge_results(struct arena *arena, const struct shard *shards, size_t count,
			     struct error *err)
{
	SCRATCH(scratch);
	const struct map whole = checked_whole(scratch, shards, count);
	struct result *merged = result_new(arena);

	vec_each(patch, &shards[0].result->patches)
		result_add_patch(merged, patch);
	for (size_t i = 0; i < count; i++) {
		struct strv added = json_get_strv(arena, run_of(shards[i].result), "added_targets");

		if (!belong_together(&shards[0], &shards[i], err))
			return NULL;
		merged->strict |= shards[i].result->strict;
		merge_findings(merged, shards[i].result, &added);
		merge_coverage(merged, shards[i].result, &whole);
		merge_sections(merged, shards[i].result);
	}
	if (count > 1)
		merge_commands(merged);
	return note_missing_shards(merged, shards[0].name, err) ? merged : NULL;
}

void merge_expect_target(struct result *result, const char *target)
{
	struct strv targets = json_get_strv(result->arena, run_of(result), "targets");

	if (!strv_has(&targets, target) && !strv_has(&targets, local_hide(result->arena, target)))
		result_gap(
			result, CAUSE_NO_RESULT,
			(struct coverage){
				STAGE, arena_printf(result->arena, "target %s", target),
				.why = "no result holds it; check that target, and name its result too" });
}
