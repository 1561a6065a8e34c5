// SPDX-License-Identifier: GPL-2.0-only
#include "base/data.h"

#include <stdlib.h>

#include "base/fs.h"

char *data_program(struct arena *arena, struct error *err)
{
	return path_real(arena, "/proc/self/exe", err);
}

static const char *data_root(struct arena *arena, struct error *err)
{
	/* Installed; build/perfvet; build/VARIANT/perfvet; build/VARIANT/tests/NAME. */
	static const char *const places[] = { "../share/perfvet", "..", "../..", "../../.." };
	const char *chosen = getenv("PERFVET_DATA"), *program;

	if (chosen && *chosen)
		return path_real(arena, chosen, err);
	program = data_program(arena, err);
	if (!program)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *root = path_join(arena, path_dir(arena, program), places[i]);

		if (fs_is_dir(path_join(arena, root, "ci/targets")))
			return path_normal(arena, root);
	}
	return error_null(
		err, "cannot find the rules and contracts of %s; reinstall it or set PERFVET_DATA",
		program);
}

char *data_path(struct arena *arena, const char *relative, struct error *err)
{
	const char *root = data_root(arena, err);
	char *path = root ? path_join(arena, root, relative) : NULL;

	if (path && !fs_exists(path))
		return error_null(err, "%s is missing; reinstall perfvet or correct PERFVET_DATA",
				  path);
	return path;
}
