// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/contract.h"

#include <string.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/str.h"

static bool list_folder(struct arena *arena, const char *dir, struct strv *files, struct error *err)
{
	struct strv names = { 0 };
	size_t before = files->n;

	if (!fs_list(arena, dir, &names, err))
		return false;
	vec_each(name, &names)
		if (str_ends(*name, ".layout") && **name != '.')
			strv_push(arena, files, path_join(arena, dir, *name));
	return files->n > before ||
	       error_set(err, "%s has no contract; its files must end in .layout", dir);
}

static bool contracts_list(struct arena *arena, const struct strv *paths, struct strv *files,
			   struct error *err)
{
	for (size_t i = 0; paths && i < paths->n; i++) {
		if (!fs_is_dir(paths->at[i]))
			strv_push(arena, files, arena_strdup(arena, paths->at[i]));
		else if (!list_folder(arena, paths->at[i], files, err))
			return false;
	}
	return true;
}

bool contracts_load(struct arena *arena, const struct strv *paths, const struct strv *promised,
		    struct contracts *contracts, struct error *err)
{
	struct strv files = { 0 };
	struct map seen = { 0 };
	size_t promises;

	if (!contracts_list(arena, promised, &files, err))
		return false;
	promises = files.n;
	if (!contracts_list(arena, paths, &files, err))
		return false;
	for (size_t i = 0; i < files.n; i++) {
		const char *text = fs_read_text(arena, files.at[i], "a contract", err);
		size_t first = contracts->n;
		struct digest digest;
		const char *identity;

		if (!text)
			return false;
		/* A series may carry its own copy of a bundled contract. */
		identity = arena_printf(arena, "%s/%s", path_base(files.at[i]), text);
		if (map_has(&seen, identity))
			continue;
		map_put(arena, &seen, identity, NULL);
		if (!contracts_parse(arena, files.at[i], text, strlen(text), contracts, err))
			return false;
		digest = digest_of(text, strlen(text));
		for (; first < contracts->n; first++) {
			contracts->at[first].promised = i < promises;
			contracts->at[first].digest = digest;
		}
	}
	return true;
}

const struct statement *contract_embedding(const struct contract *contract)
{
	vec_each(statement, &contract->statements)
		if (statement->kind == EMBEDDED_IN)
			return statement;
	return NULL;
}
