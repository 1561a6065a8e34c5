// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/since_base.h"

#include "base/json.h"
#include "base/str.h"
#include "stages/layout/hot_paths.h"
#include "stages/layout/sharing.h"

/* The contracts on one struct. */
struct struct_contracts {
	VEC(struct contract_result *) all;
};

const json_t *footprint_in(const struct result *result, const char *name, const json_t *from)
{
	const json_t *item;
	size_t i;

	json_array_foreach(json_object_get(result->sections, "footprints"), i, item)
		if (str_eq(json_get_str(item, "struct"), name) &&
		    json_equal(json_object_get(item, "from"), from))
			return item;
	return NULL;
}

static bool is_about_places(const struct statement *statement)
{
	return statement->rule && statement->kind != ALIGNED && statement->kind != KMEM_CACHE &&
	       statement->kind != PATH;
}

static struct held_statements held_of(struct arena *arena, const struct struct_contracts *contracts)
{
	struct held_statements held = { 0 };

	vec_each(contract, &contracts->all)
		vec_each(result, &(*contract)->statements)
			if (is_about_places(result->statement) &&
			    statement_status(result) == CONTRACT_HOLDS)
				*vec_add(arena, &held) =
					(struct held_statement){ result->statement,
								 &(*contract)->placement };
	return held;
}

static bool names_member(const struct statement *statement, const char *name)
{
	vec_each(operand, &statement->operands)
		vec_each(range, &operand->ranges)
			if (!range->path &&
			    (str_eq(range->first, name) || str_eq(range->last, name)))
				return true;
	return false;
}

/* A member that the statement names was meant to be there, so any other is tried first. */
static const char *move_edits(const struct hot_struct *hot, const struct held_statement *broken,
			      const struct held_statements *held)
{
	struct strv all = { 0 }, others = { 0 };
	const char *fix;

	strv_append(hot->arena, &all, &hot->edits.added);
	strv_append(hot->arena, &all, &hot->edits.moved);
	vec_each(name, &all)
		if (!names_member(broken->statement, *name))
			strv_push(hot->arena, &others, *name);
	fix = fix_by_moving(hot->arena, broken, hot->type, &others, held);
	return fix || others.n == all.n ? fix :
					  fix_by_moving(hot->arena, broken, hot->type, &all, held);
}

static void advise(const struct hot_struct *hot, const struct contract_result *contract,
		   struct statement_result *result)
{
	const struct held_statement broken = { result->statement, &contract->placement };
	const char *fix = move_edits(hot, &broken, hot->held);

	/* A note that the new member breaks wherever it goes must not hide the way to fix an error. */
	fix = fix ? fix : move_edits(hot, &broken, NULL);
	vec_each(finding, &result->findings)
		finding->cure = fix ? fix : finding->cure;
}

static void add_path(struct hot_struct *hot, const struct result *base,
		     const struct contract_result *contract, struct statement_result *result)
{
	const json_t *from = json_keep(hot->arena, json_texts(&result->footprint->from));
	const json_t *before = footprint_in(base, hot->name, from);
	struct hot_path *path;

	vec_each(other, &hot->paths)
		if (other->result->footprint == result->footprint)
			return;
	if (!before)
		return;
	hot->starts = placement_starts(hot->arena, &contract->placement);
	path = vec_add(hot->arena, &hot->paths);
	*path = (struct hot_path){ result, .before = footprint_from_json(hot->arena, before,
									 &hot->old_starts) };
	vec_each(member, &result->footprint->members)
		vec_push(hot->arena, &path->now.members, *member);
	/* One more early return halves gcc's guess for all that follows it, and the path is no colder. */
	vec_each(member, &path->now.members) {
		const struct touch *old = touch_before(path, member);

		if (old && old->when >= USUALLY && member->when == SOMETIMES)
			member->when = USUALLY;
	}
}

static void judge_struct(struct arena *arena, const struct result *base,
			 const struct struct_contracts *contracts)
{
	const struct contract_result *first = contracts->all.at[0];
	struct held_statements held = held_of(arena, contracts);
	struct hot_struct hot = { arena, first->contract->name, first->resolved.type,
				  .held = &held };
	struct outline before, now = outline_of(arena, hot.type);

	if (!outline_load(arena, base, hot.name, &before))
		return;
	hot.edits = outline_edits(arena, &before, &now);
	vec_each(contract, &contracts->all) {
		vec_each(result, &(*contract)->statements) {
			if (result->footprint)
				add_path(&hot, base, *contract, result);
			else if (result->findings.n && !result->gap.cause &&
				 is_about_places(result->statement))
				advise(&hot, *contract, result);
		}
	}
	hot_paths_judge(&hot);
}

void contracts_since_base(struct arena *arena, struct layout_check *check)
{
	struct map by_type = { 0 };

	vec_each(contract, &check->contracts) {
		const char *key = arena_printf(arena, "%p", (const void *)contract->resolved.type);
		struct struct_contracts *contracts = map_get(&by_type, key);

		if (!contract->resolved.type)
			continue;
		contracts = contracts ? contracts : arena_make(arena, struct struct_contracts);
		vec_push(arena, &contracts->all, contract);
		map_put(arena, &by_type, key, contracts);
	}
	vec_each(entry, &by_type.entries)
		judge_struct(arena, check->base, entry->value);
}
