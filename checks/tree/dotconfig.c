// SPDX-License-Identifier: GPL-2.0-only
#include "tree/dotconfig.h"

#include <string.h>

#include "base/str.h"

struct map dotconfig_parse(struct arena *arena, const char *text)
{
	struct strv lines = str_split(arena, str_skip_bom(text), "\r\n");
	struct map config = { 0 };

	vec_each(line, &lines) {
		char *rest = str_trim(arena, *line);
		const char *symbol;

		if (str_starts(rest, "CONFIG_") && strchr(rest, '=')) {
			symbol = strsep(&rest, "=");
			map_put(arena, &config, symbol, str_eq(rest, "n") ? NULL : rest);
		} else if (str_starts(rest, "# CONFIG_") && str_ends(rest, " is not set")) {
			rest += strlen("# ");
			map_put(arena, &config, strsep(&rest, " "), NULL);
		}
	}
	return config;
}

bool dotconfig_builtin(const struct map *config, const char *symbol)
{
	return str_eq(map_get(config, symbol), "y");
}
