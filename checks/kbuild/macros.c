// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/macros.h"

#include "base/fs.h"
#include "base/str.h"
#include "kbuild/diagnostic.h"
#include "kbuild/inputs.h"
#include "kbuild/objtree.h"

const char *macros_with(struct arena *arena, struct kbuild *kbuild, const struct compile_cmd *cmd,
			const char *file, const char *text, struct error *err)
{
	SCRATCH(scratch);
	struct workspace *workspace = kbuild->obj->workspace;
	const char *dir = cache_temp_dir(scratch, workspace->cache, err);
	const char *swapped = dir ? path_join(scratch, dir, "swapped") : NULL;
	const struct overlay *overlay;
	struct proc cpp = { .argv = inputs_for(scratch, kbuild, cmd).command,
			    .timeout = UNIT_TIMEOUT };
	bool ran;

	if (!swapped || !fs_write_text(swapped, text, err))
		return NULL;
	overlay = overlay_with(scratch, kbuild->view.overlay, file, swapped, err);
	strv_add(scratch, &cpp.argv, "-E", "-dM", "-w");
	objtree_enter(scratch, kbuild, &cpp, NULL);
	ran = overlay && workspace_sync(workspace, overlay, err) && proc_run(scratch, &cpp, err);
	if (ran && (cpp.status >= 126 || (cpp.status && diagnostics_trouble(scratch, cpp.err))))
		ran = error_set(err, "the preprocessor was stopped on %s", cmd->file);
	return ran ? arena_strdup(arena, cpp.status ? "" : cpp.out) : NULL;
}
