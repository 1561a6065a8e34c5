// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/ctx.h"

#include "base/fs.h"
#include "base/str.h"

bool pmu_covers(const struct pmu_ctx *ctx, const char *path)
{
	vec_each(prefix, ctx->scope)
		if (str_eq(path, *prefix) || path_below(path, *prefix))
			return true;
	return !ctx->scope->n;
}

/* By place, not by node: code with an #if in it is parsed once for each arm. */
static const char *id_of(struct pmu_ctx *ctx, const struct pmu_report *report)
{
	return arena_printf(ctx->arena, "%s %s %u %s", report->rule, report->at->file->path,
			    report->at->first->offset, report->key ? report->key : "");
}

bool pmu_emitted(struct pmu_ctx *ctx, const struct pmu_report *report)
{
	return map_has(&ctx->reported, id_of(ctx, report));
}

/* Text that a macro made cannot be edited where the macro is used. */
static bool touches_macro(const struct pmu_report *report)
{
	vec_each(edit, &report->fix)
		if (syntax_expanded_at(edit->file, edit->start))
			return true;
	return report->at->first->expanded || report->at->last->expanded;
}

void pmu_emit(struct pmu_ctx *ctx, struct pmu_report report, const char *format, ...)
{
	const struct syntax *file = report.at->file;
	const struct token *token = report.at->first;
	bool as_note = report.as_note || (rule_is(report.rule, RULE_MISSING_CODE) &&
					  strv_has(&ctx->incomplete, file->path));
	struct finding finding = {
		.rule = report.rule,
		.severity = as_note ? SEVERITY_NOTE : rule_find(report.rule)->severity,
		.file = file->path,
		.line = token->line,
		.column = (unsigned int)(token->offset - syntax_line_start(file, token) + 1),
		.symbol = node_holder(report.at)->text,
		.cure = report.cure,
		.source = syntax_line(ctx->arena, file, token),
		.key = report.key,
	};
	va_list args;

	if (pmu_emitted(ctx, &report))
		return;
	map_put(ctx->arena, &ctx->reported, id_of(ctx, &report), ctx);
	if (!pmu_covers(ctx, file->path))
		return;
	finding.via = str_eq(report.via, finding.symbol) ? NULL : report.via;
	va_start(args, format);
	finding.message = arena_vprintf(ctx->arena, format, args);
	va_end(args);
	result_add(ctx->result, &finding);
	if (!as_note && !touches_macro(&report))
		edits_accept(ctx->arena, &ctx->fixes, &report.fix);
}

void pmu_unchecked(struct pmu_ctx *ctx, enum cause cause, const struct syntax *file,
		   const char *name, const char *why)
{
	const struct coverage entry = {
		.stage = PMU_STAGE,
		.what = name ? arena_printf(ctx->arena, "%s: %s", file->path, name) : file->path,
		.why = why,
		.file = file->path,
	};

	strv_push_unique(ctx->arena, &ctx->incomplete, file->path);
	if (pmu_covers(ctx, file->path))
		result_gap(ctx->result, cause, entry);
}
