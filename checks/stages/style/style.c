// SPDX-License-Identifier: GPL-2.0-only
#include "stages/style/style.h"

#include <fnmatch.h>

#include "base/str.h"
#include "base/tool.h"
#include "kbuild/symbol.h"
#include "tree/base_files.h"

#define TIMEOUT 900

void style_add(struct style *style, struct finding finding)
{
	SCRATCH(scratch);
	const char *text = finding.line ? view_read(scratch, &style->view, finding.file) : NULL;
	struct strv lines = str_lines(scratch, text ? text : "");

	if (finding.line && finding.line <= lines.n) {
		finding.source = lines.at[finding.line - 1];
		if (path_is_code(finding.file))
			finding.symbol = symbol_at(scratch, &lines, finding.line);
	}
	result_add(style->result, &finding);
}

void style_cover(struct style *style, const char *checker, const char *file, enum cause cause,
		 const char *why)
{
	const char *what = file ? arena_printf(style->arena, "%s: %s", file, checker) : checker;

	result_gap(style->result, cause, (struct coverage){ "style", what, why, .file = file });
}

struct strv style_touched(struct style *style, const char *pattern)
{
	struct strv files = { 0 };

	vec_each(path, &style->setup->scope->touched)
		if (fnmatch(pattern, *path, 0) == 0 && view_has(&style->view, *path))
			strv_push(style->arena, &files, *path);
	return files;
}

struct strv style_files(struct style *style, const char *pattern)
{
	struct strv files = { 0 };

	vec_each(file, &style->view.overlay->files)
		if ((*file)->mode && fnmatch(pattern, (*file)->path, 0) == 0)
			strv_push(style->arena, &files, (*file)->path);
	vec_each(file, &style->view.source->list.files)
		if (fnmatch(pattern, file->path, 0) == 0 &&
		    !overlay_find(style->view.overlay, file->path))
			strv_push(style->arena, &files, file->path);
	return files;
}

bool style_run(struct style *style, struct proc *proc, const char *dir, const char *readable,
	       int worst, struct error *err)
{
	struct arena *arena = style->arena;
	struct sandbox_needs needs = { .temp = dir };
	const char *name = proc->argv.at[0];

	strv_add(arena, &needs.tools, name, "{dt-*,gcc,as,ld,bison,flex}");
	strv_add(arena, &needs.readable, readable);
	strv_push(arena, &proc->env, "PYTHONDONTWRITEBYTECODE=1");
	proc->cwd = dir;
	proc->timeout = TIMEOUT;
	sandbox_enter(arena, style->setup->sandbox, proc, &needs);
	if (!tool_find(arena, name, err) || !proc_run(arena, proc, err))
		return false;
	return (!proc->timed_out && proc->status <= worst) ||
	       error_set(err, "%s ended with status %d: %s", name, proc->status,
			 str_trim(arena, str_tail(*proc->err ? proc->err : proc->out, 2)));
}

struct hasher style_hasher(const struct style *style, const char *tool, const char *text)
{
	struct hasher hasher;

	hasher_init(&hasher, "style");
	tool_hash(&hasher, tool);
	sandbox_hash(style->setup->sandbox, &hasher);
	base_hash(style->setup->cache, style->view.source, BASE_SCRIPTS, &hasher);
	hasher_str(&hasher, text);
	return hasher;
}
