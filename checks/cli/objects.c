// SPDX-License-Identifier: GPL-2.0-only
#include "cli/objects.h"

#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "finding/result.h"
#include "stages/layout/constraint.h"

static bool apply_target(struct arena *arena, const char *target, struct object *object,
			 struct error *err)
{
	const struct abi *abi = abi_named(arena_strndup(arena, target, strcspn(target, ":")));

	if (!abi)
		return error_set(err,
				 "--target: unknown architecture '%s'; name one such as x86_64, "
				 "or give --line-size",
				 target);
	if (object->abi && !str_eq(object->abi->name, abi->name))
		return error_set(
			err, "%s was built for %s, not for %s; leave --target out", object->path,
			object->abi->name ? object->abi->name : "another machine", abi->name);
	object->abi = object->abi ? object->abi : abi;
	return true;
}

bool objects_open(struct arena *arena, const struct args *args, const char *path,
		  const struct strv *names, struct opened *opened, struct error *err)
{
	const char *target = args_get(args, "target");

	*opened = (struct opened){ 0 };
	if (!args_number(args, "line-size", 1, MAX_LINE_SIZE, &opened->line_size, err))
		return false;
	if (!powerof2(opened->line_size))
		return error_set(err, "--line-size: %u is not a power of two", opened->line_size);
	opened->object = object_open(arena, path, err);
	if (!opened->object || (target && !apply_target(arena, target, opened->object, err)))
		return false;
	if (!opened->line_size && !opened->object->abi)
		return error_set(err,
				 "%s: raw BTF does not tell its machine; give --line-size or "
				 "--target",
				 path);
	if (!opened->line_size)
		opened->line_size = opened->object->abi->line_size;
	return object_find(opened->object, names, &opened->found, err);
}

struct strv objects_names(struct arena *arena, const struct args *args, size_t first)
{
	struct strv names = { 0 };

	for (size_t i = first; i < args->operands.n; i++) {
		struct strv words = str_split(arena, args->operands.at[i], " ,");

		vec_each(word, &words)
			if (!str_eq(*word, "struct") && !str_eq(*word, "union"))
				strv_push_unique(arena, &names, *word);
	}
	return names;
}

struct resolved_type objects_resolve(struct arena *arena, const struct args *args,
				     const struct opened *opened, const char *name)
{
	static const struct definitions none;
	const struct definitions *definitions = map_get(&opened->found, name);

	return object_resolve(arena, opened->object, definitions ? definitions : &none,
			      args_get(args, "in"));
}

int objects_refuse(const struct resolved_type *resolved, const char *name, struct error *err)
{
	error_format(err, "struct %s%s %s%s", name,
		     resolved->state >= RESOLVED_PROBE_FAILED ? ":" : "", resolved->why,
		     resolved->state == RESOLVED_AMBIGUOUS ? "; pick one with --in FILE" : "");
	return COMMAND_FAILED;
}

void objects_print_json(json_t *structs, json_t *footprints)
{
	json_t *root = json_pack("{s:i, s:O, s:O*}", "schema", RESULT_SCHEMA, "structs", structs,
				 "footprints", footprints);

	json_dumpf(root, stdout, JSON_INDENT(2));
	putchar('\n');
	json_decref(root);
}
