// SPDX-License-Identifier: GPL-2.0-only
/* perfvet diff: what moved between two builds, and across which line. */
#include "base/progress.h"
#include "base/str.h"
#include "cli/commands.h"
#include "cli/from_source.h"
#include "cli/objects.h"
#include "finding/result.h"
#include "stages/layout/snapshot.h"

static const struct flag flags[] = {
	OBJECT_FLAGS, SOURCE_FLAGS,
	STRUCT_FLAGS, { "exit-code", NULL, "exit with 1 if a layout changed", 0, false },
	{ 0 },
};

struct layout_diff {
	struct arena *arena;
	const struct args *args;
	struct opened old, new;
	json_t *structs; /* those that changed */
	size_t compared;
};

static json_t *snapshot_or_null(const struct type *type)
{
	return type ? snapshot_of(type, type->align) : json_null();
}

/* A snapshot is JSON's null where the struct is absent. */
static void compare_snapshots(struct layout_diff *diff, const char *name, json_t *before,
			      json_t *after)
{
	SCRATCH(arena);
	struct strv changes = { 0 };

	diff->compared++;
	if (json_is_object(before) && json_is_object(after))
		changes = snapshot_changes(arena, before, after, diff->new.line_size);
	else
		strv_push(arena, &changes, json_is_object(after) ? "it is new" : "it is gone");
	if (changes.n)
		json_array_append_new(
			diff->structs,
			json_pack("{s:o, s:i, s:o, s:O, s:O}", "struct", json_text(name),
				  "line_size", (int)diff->new.line_size, "changes",
				  json_texts(&changes), "before", before, "after", after));
}

static void compare(struct layout_diff *diff, const char *name, const struct type *old,
		    const struct type *new)
{
	SCRATCH(arena);

	compare_snapshots(diff, name, json_keep(arena, snapshot_or_null(old)),
			  json_keep(arena, snapshot_or_null(new)));
}

/* Structs of one name are paired by layout, so that only real changes are left, then by file. */
static const struct type *partner(const struct type *type, const struct definitions *others)
{
	const struct type *best = NULL;

	for (size_t i = 0; others && i < others->types.n; i++) {
		const struct type *other = others->types.at[i];

		if (type_same_layout(type, other) && type->align == other->align)
			return other;
		if (others->types.n == 1 || (type->file && str_eq(type->file, other->file)))
			best = other;
	}
	return best;
}

static bool compare_all(struct layout_diff *diff, struct error *err)
{
	vec_each(entry, &diff->new.found.entries) {
		const struct definitions *old = map_get(&diff->old.found, entry->key);
		const struct definitions *new = entry->value;

		if (new->unreadable || (old && old->unreadable))
			return error_set(err, "struct %s: %s", entry->key,
					 new->unreadable ? new->unreadable : old->unreadable);
		vec_each(type, &new->types)
			compare(diff, entry->key, partner(*type, old), *type);
	}
	vec_each(entry, &diff->old.found.entries) {
		const struct definitions *old = entry->value;

		if (old->types.n && !map_has(&diff->new.found, entry->key))
			compare(diff, entry->key, old->types.at[0], NULL);
	}
	return true;
}

static bool compare_named(struct layout_diff *diff, const struct strv *names, struct error *err)
{
	vec_each(name, names) {
		struct resolved_type old =
			objects_resolve(diff->arena, diff->args, &diff->old, *name);
		struct resolved_type new =
			objects_resolve(diff->arena, diff->args, &diff->new, *name);
		bool old_known = old.type || old.state == RESOLVED_MISSING;

		if (!old_known || (!new.type && (new.state != RESOLVED_MISSING || !old.type))) {
			objects_refuse(old_known ? &new : &old, *name, err);
			return false;
		}
		compare(diff, *name, old.type, new.type);
	}
	return true;
}

static void print_text(const struct layout_diff *diff)
{
	struct arena *arena = diff->arena;
	json_t *item;
	size_t i;

	json_array_foreach(diff->structs, i, item) {
		struct strv changes = json_get_strv(arena, item, "changes");

		printf("struct %s\n", str_printable(arena, json_get_str(item, "struct")));
		vec_each(change, &changes)
			printf("  %s\n", str_printable(arena, *change));
	}
	printf("%zu of %zu structs changed (%u-byte lines, counted from the struct's start)\n",
	       json_array_size(diff->structs), diff->compared, diff->new.line_size);
}

static bool compare_objects(struct layout_diff *diff, struct error *err)
{
	const struct args *args = diff->args;
	struct strv names = objects_names(diff->arena, args, 2);
	const struct strv *wanted = names.n ? &names : NULL;

	if (args->operands.n < 2)
		return error_set(
			err,
			"name two builds, or a series with --series; see 'perfvet diff --help'");
	return objects_open(diff->arena, args, args->operands.at[0], wanted, &diff->old, err) &&
	       objects_open(diff->arena, args, args->operands.at[1], wanted, &diff->new, err) &&
	       (wanted ? compare_named(diff, wanted, err) : compare_all(diff, err));
}

static bool compare_source(struct layout_diff *diff, struct error *err)
{
	struct source_structs found = { diff->arena, diff->args,
					objects_names(diff->arena, diff->args, 0),
					.compares = true };

	if (!source_structs_read(&found, err))
		return false;
	if (!found.compares)
		return error_set(
			err,
			"there is no patch to compare the kernel with; name a series with --series");
	diff->new.line_size = found.line_size;
	vec_each(entry, &found.after.entries) {
		const struct resolved_type *after = entry->value;
		json_t *before = map_get(&found.before, entry->key);

		if (!after->type && !found.names.n && after->state <= RESOLVED_LEFT_OUT &&
		    !before) {
			progress("struct %s %s", entry->key, after->why);
			continue;
		}
		if (!after->type && (!before || after->state == RESOLVED_AMBIGUOUS ||
				     after->state > RESOLVED_LEFT_OUT)) {
			objects_refuse(after, entry->key, err);
			return false;
		}
		compare_snapshots(diff, entry->key, before ? before : json_null(),
				  after->type ? json_keep(diff->arena,
							  snapshot_of(after->type, after->align)) :
						json_null());
	}
	return true;
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct layout_diff diff = { arena, args, .structs = json_keep(arena, json_array()) };
	bool json;

	if (!args_wants_json(args, &json, err) ||
	    !(source_is_named(args) ? compare_source : compare_objects)(&diff, err))
		return COMMAND_FAILED;
	if (json)
		objects_print_json(diff.structs, NULL);
	else
		print_text(&diff);
	return args_has(args, "exit-code") && json_array_size(diff.structs) ? VERDICT_FAIL :
									      VERDICT_PASS;
}

const struct command cmd_diff = {
	.name = "diff",
	.operands = "OLD NEW [STRUCT...] | --series S [STRUCT...]",
	.max_operands = SIZE_MAX,
	.summary = "say what moved between two builds, or with a series, and across which line",
	.flags = flags,
	.run = run,
};
