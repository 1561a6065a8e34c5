// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/macros.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "kbuild/diagnostic.h"
#include "kbuild/inputs.h"
#include "kbuild/objtree.h"

static struct overlay overlay_with(struct arena *arena, const struct overlay *overlay,
				   const struct overlay_file *swapped)
{
	struct overlay result = { 0 };
	struct hasher hasher;

	vec_each(file, &overlay->files)
		if (strcmp((*file)->path, swapped->path) < 0)
			vec_push(arena, &result.files, *file);
	vec_push(arena, &result.files, swapped);
	vec_each(file, &overlay->files)
		if (strcmp((*file)->path, swapped->path) > 0)
			vec_push(arena, &result.files, *file);
	hasher_init(&hasher, overlay->digest.hex);
	hasher_str(&hasher, swapped->path);
	hasher_str(&hasher, swapped->digest.hex);
	result.digest = hasher_finish(&hasher);
	return result;
}

const char *macros_with(struct arena *arena, struct kbuild *kbuild, const struct compile_cmd *cmd,
			const char *file, const char *text, struct error *err)
{
	SCRATCH(scratch);
	struct workspace *workspace = kbuild->obj->workspace;
	const char *dir = cache_temp_dir(scratch, workspace->cache, err);
	struct overlay_file swapped = { file, 0100644, NULL, digest_of(text, strlen(text)) };
	struct overlay overlay = overlay_with(scratch, kbuild->view.overlay, &swapped);
	struct proc cpp = { .argv = inputs_for(scratch, kbuild, cmd).command,
			    .timeout = UNIT_TIMEOUT };
	bool ran;

	if (!dir)
		return NULL;
	swapped.blob = path_join(scratch, dir, "swapped");
	strv_add(scratch, &cpp.argv, "-E", "-dM", "-w");
	objtree_enter(scratch, kbuild, &cpp, NULL);
	ran = fs_write_text(swapped.blob, text, err) && workspace_sync(workspace, &overlay, err) &&
	      proc_run(scratch, &cpp, err);
	if (ran && (cpp.status >= 126 || (cpp.status && diagnostics_trouble(scratch, cpp.err))))
		ran = error_set(err, "the preprocessor was stopped on %s", cmd->file);
	return ran ? arena_strdup(arena, cpp.status ? "" : cpp.out) : NULL;
}
