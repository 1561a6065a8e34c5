/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The reader of .config files and of config fragments. A line means what it means to Kconfig's
 * conf_read_simple(). Without the Kconfig files, the type of a symbol is that of its value.
 */
#ifndef PERFVET_TREE_DOTCONFIG_H
#define PERFVET_TREE_DOTCONFIG_H

#include "base/error.h"
#include "base/map.h"

/*
 * The settings of the user's config at @path, as Kconfig would write them. Kconfig drops one that
 * it cannot read and takes the default, which nobody meant: here that is an error.
 */
char *dotconfig_read(struct arena *arena, const char *path, struct error *err);
/* Whether dotconfig_read() would take @line. */
bool dotconfig_check(const char *line, struct error *err);

/*
 * Maps each symbol, such as "CONFIG_SMP", to its value; to NULL where it is "n" or "is not set".
 * The last line on a symbol wins. A string keeps its quotes, and a hex number starts with 0x.
 */
struct map dotconfig_parse(struct arena *arena, const char *text);
/* Whether @symbol is "y". */
bool dotconfig_builtin(const struct map *config, const char *symbol);
/* A string @value without its quotes and escapes; any other as it is. */
const char *dotconfig_unquote(struct arena *arena, const char *value);

#endif
