// SPDX-License-Identifier: GPL-2.0-only
/* The "manifest" of a series folder: one promise a line. */
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "series/load.h"

static bool add_contract(struct arena *arena, struct manifest *manifest, const char *name,
			 struct error *err)
{
	const char *path = path_join(arena, path_dir(arena, manifest->path), name);

	if (!fs_exists(path))
		path = data_path(arena, arena_printf(arena, "layouts/%s", name), err);
	if (!path)
		return error_set(err, "the contract %s is neither beside it nor a bundled one",
				 name);
	path = path_real(arena, path, err);
	if (path)
		strv_push_unique(arena, &manifest->contracts, path);
	return path != NULL;
}

static bool add_config(struct arena *arena, struct manifest *manifest, const char *rest,
		       struct error *err)
{
	struct manifest_config config = { .line = rest };
	size_t length = strcspn(rest, " \t");

	if (!str_starts(rest, "CONFIG_")) {
		config.arch = arena_strndup(arena, rest, length);
		config.line = str_trim(arena, rest + length);
	}
	length = strcspn(config.line, "= \t");
	if (!str_starts(config.line, "CONFIG_") || config.line[length] != '=' ||
	    !config.line[length + 1])
		return error_set(err, "write 'config [ARCH] CONFIG_NAME=VALUE'");
	vec_push(arena, &manifest->configs, config);
	return true;
}

static bool parse_line(struct arena *arena, struct manifest *manifest, const char *line,
		       struct error *err)
{
	size_t length = strcspn(line, " \t");
	const char *word = arena_strndup(arena, line, length);
	const char *rest = str_trim(arena, line + length);

	if (str_eq(word, "contract") && *rest)
		return add_contract(arena, manifest, rest, err);
	if (str_eq(word, "config"))
		return add_config(arena, manifest, rest, err);
	if (str_eq(word, "tested-on") && *rest)
		manifest->tested_on = rest;
	else if (str_eq(word, "boot") && str_eq(rest, "all"))
		manifest->boot_all = true;
	else if (*word)
		return error_set(err,
				 "'%s' is none of 'tested-on VERSION', 'contract FILE', "
				 "'config [ARCH] CONFIG_NAME=VALUE' and 'boot all'",
				 line);
	return true;
}

struct strv list_lines(struct arena *arena, const char *text)
{
	struct strv lines = str_lines(arena, str_skip_bom(text));

	vec_each(line, &lines) {
		const char *hash = *line;

		while ((hash = strchr(hash, '#')) && hash > *line && !strchr(" \t", hash[-1]))
			hash++;
		*line = str_trim(arena, hash ? arena_strndup(arena, *line, (size_t)(hash - *line)) :
					       *line);
	}
	return lines;
}

struct manifest *manifest_parse(struct arena *arena, const char *path, const char *text,
				struct error *err)
{
	struct manifest *manifest = arena_make(arena, struct manifest);
	struct strv lines = list_lines(arena, text);

	manifest->path = path;
	for (size_t i = 0; i < lines.n; i++) {
		if (!parse_line(arena, manifest, lines.at[i], err))
			return error_prefix_null(err, "%s:%zu", path, i + 1);
	}
	return manifest;
}
