// SPDX-License-Identifier: GPL-2.0-only
/* A file through series_load() and series_apply(), and so through what git prints of it. */
#include <stdint.h>
#include <stdlib.h>

#include "base/fs.h"
#include "series/apply.h"

/* git is started for these, so only one input in so many goes all the way. */
#define ONE_IN 32

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	static unsigned int runs;
	struct result *result = result_new(arena);
	struct series series = { 0 };
	const char *dir, *path;
	struct steps steps;
	struct error err;

	runs++;
	if (runs > ONE_IN + 1 && runs % ONE_IN)
		return -1;
	dir = fs_temp_dir(arena, NULL, &err);
	if (!dir)
		abort();
	path = path_join(arena, dir, "input");
	if (!fs_write(path, data, size, &err) ||
	    !fs_write_text(path_join(arena, dir, "base/dir/a"), "1\n2\n3\n", &err))
		abort();
	if (!series_load(arena, &series, path, NULL, &err))
		return 0;
	/* Whatever loads either applies or is an error. */
	if (!series_apply(arena, &series, path_join(arena, dir, "base"),
			  path_join(arena, dir, "scratch"), &steps, result, &err) ||
	    (steps.steps.n == series.patches.n + 1) ==
		    (result->findings.n &&
		     result->findings.at[result->findings.n - 1].severity == SEVERITY_ERROR))
		abort();
	return 0;
}
