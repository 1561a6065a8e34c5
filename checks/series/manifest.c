// SPDX-License-Identifier: GPL-2.0-only
/* The "manifest" of a series folder: one promise a line. */
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "series/load.h"

/* What kbuild takes as ARCH=. A series may name one that perfvet has no target for. */
#define KERNEL_ARCHES                                                                            \
	"alpha", "arc", "arm", "arm64", "csky", "hexagon", "i386", "ia64", "loongarch", "m68k",  \
		"microblaze", "mips", "nios2", "openrisc", "parisc", "powerpc", "riscv", "s390", \
		"sh", "sparc", "um", "x86", "x86_64", "xtensa"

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
		strv_push(arena, &manifest->contracts, path);
	return path != NULL;
}

static bool add_config(struct arena *arena, struct manifest *manifest, const char *rest,
		       size_t number, struct error *err)
{
	struct manifest_config config = { .line = rest, .number = number };
	struct strv arches = { 0 };
	size_t length = strcspn(rest, " \t");

	if (!str_starts(rest, "CONFIG_")) {
		config.arch = arena_strndup(arena, rest, length);
		config.line = str_trim(arena, rest + length);
	}
	length = strcspn(config.line, "= \t");
	if (!str_starts(config.line, "CONFIG_") || config.line[length] != '=' ||
	    !config.line[length + 1])
		return error_set(err, "write 'config [ARCH] CONFIG_NAME=VALUE'");
	if (config.arch && !str_is_any(config.arch, KERNEL_ARCHES)) {
		strv_add(arena, &arches, KERNEL_ARCHES);
		return error_set(err, "the kernel has no architecture '%s'; write one of %s",
				 config.arch, strv_join(arena, &arches, ", "));
	}
	vec_push(arena, &manifest->configs, config);
	return true;
}

static bool parse_line(struct arena *arena, struct manifest *manifest, const char *line,
		       size_t number, struct error *err)
{
	size_t length = strcspn(line, " \t");
	const char *word = arena_strndup(arena, line, length);
	const char *rest = str_trim(arena, line + length);

	if (str_eq(word, "contract") && *rest)
		return add_contract(arena, manifest, rest, err);
	if (str_eq(word, "config"))
		return add_config(arena, manifest, rest, number, err);
	if (str_eq(word, "tested-on") && *rest)
		manifest->tested_on = rest;
	else if (str_eq(word, "fixes") && *rest)
		strv_push(arena, &manifest->fixes, rest);
	else if (str_eq(word, "boot") && str_eq(rest, "all"))
		manifest->boot_all = true;
	else if (*word)
		return error_set(
			err,
			"'%s' is none of 'tested-on VERSION', 'contract FILE', "
			"'config [ARCH] CONFIG_NAME=VALUE', 'fixes SCENARIO' and 'boot all'",
			line);
	return true;
}

/* A '#' inside a word starts no comment, nor does one in a string, as in CONFIG_CMDLINE="a #b". */
static size_t length_before_comment(const char *line)
{
	bool quoted = false;
	size_t i;

	for (i = 0; line[i]; i++) {
		if (quoted && line[i] == '\\' && line[i + 1])
			i++;
		else if (line[i] == '"')
			quoted = !quoted && i && line[i - 1] == '=';
		else if (line[i] == '#' && !quoted && (!i || strchr(" \t", line[i - 1])))
			break;
	}
	return i;
}

struct strv list_lines(struct arena *arena, const char *text)
{
	struct strv lines = str_lines(arena, text);

	vec_each(line, &lines)
		*line = str_trim(arena, arena_strndup(arena, *line, length_before_comment(*line)));
	return lines;
}

struct manifest *manifest_parse(struct arena *arena, const char *path, const char *text,
				struct error *err)
{
	struct manifest *manifest = arena_make(arena, struct manifest);
	struct strv lines = list_lines(arena, text);

	manifest->path = path;
	for (size_t i = 0; i < lines.n; i++) {
		if (!parse_line(arena, manifest, lines.at[i], i + 1, err))
			return error_prefix_null(err, "%s:%zu", path, i + 1);
	}
	return manifest;
}

bool series_starts_manifest(const struct series *series, const struct patch *patch)
{
	return patch->manifest &&
	       (patch == series->patches.at || patch[-1].manifest != patch->manifest);
}
