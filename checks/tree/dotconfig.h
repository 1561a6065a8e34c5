/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The reader of .config files and of config fragments.
 */
#ifndef PERFVET_TREE_DOTCONFIG_H
#define PERFVET_TREE_DOTCONFIG_H

#include "base/map.h"

/*
 * Maps each symbol, such as "CONFIG_SMP", to its value; to NULL where it is "n" or "is not set".
 * The last line on a symbol wins. CRLF, a BOM and blanks around a line make no difference.
 */
struct map dotconfig_parse(struct arena *arena, const char *text);
/* Whether @symbol is "y". */
bool dotconfig_builtin(const struct map *config, const char *symbol);

#endif
