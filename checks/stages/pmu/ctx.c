// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/ctx.h"

#include "base/fs.h"
#include "base/str.h"
#include "finding/identity.h"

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

const struct node *pmu_place(struct pmu_ctx *ctx, const struct syntax *file,
			     const struct token *token, const char *symbol)
{
	struct node *node = arena_make(ctx->arena, struct node);

	*node = (struct node){ NODE_OPAQUE, .text = symbol, .first = token, .last = token,
			       .file = file };
	return node;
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

/* The function of the same file from which @function is reached, such as probe for its helper. */
static const char *outermost(const struct pmu_ctx *ctx, const struct node *function)
{
	SCRATCH(scratch);
	struct nodes chain = { 0 };

	while (!nodes_has(&chain, function)) {
		const struct node *callee = function;

		vec_push(scratch, &chain, callee);
		vec_each(call, program_calls(&ctx->program, callee->text))
			if (function == callee && (*call)->file == callee->file)
				function = node_holder(*call);
	}
	return function->text;
}

/* Adds the ways in which @report reaches @finding: see finding/identity.h. */
static void add_cases(struct pmu_ctx *ctx, struct finding *finding, struct pmu_report report)
{
	struct strv cases = str_split(ctx->arena, finding->cases ? finding->cases : "", "\n");
	const char *entry = report.via ? report.via : outermost(ctx, node_holder(report.at));

	if (!report.inputs.n)
		strv_push(ctx->arena, &report.inputs, report.key ? report.key : "any");
	vec_each(input, &report.inputs) {
		const char *text = arena_printf(ctx->arena, "%s %s", entry, *input);
		int missing = 0;

		for (const char **other = report.inputs.at; other <= input; other++)
			missing += str_eq(*other, *input);
		vec_each(known, &cases)
			missing -= case_same_request(*known, text);
		if (missing > 0)
			strv_push(ctx->arena, &cases,
				  report.route ? arena_printf(ctx->arena, "%s" CASE_ROUTE "%s",
							      text, report.route) :
						 text);
	}
	finding->cases = strv_join(ctx->arena, &cases, "\n");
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
	size_t *index;
	va_list args;

	index = map_get(&ctx->reported, id_of(ctx, &report));
	if (index && pmu_covers(ctx, file->path))
		add_cases(ctx, &ctx->result->findings.at[*index], report);
	if (index)
		return;
	index = arena_make(ctx->arena, size_t);
	*index = ctx->result->findings.n;
	map_put(ctx->arena, &ctx->reported, id_of(ctx, &report), index);
	if (!pmu_covers(ctx, file->path))
		return;
	add_cases(ctx, &finding, report);
	finding.via = str_eq(report.via, finding.symbol) ? NULL : report.via;
	va_start(args, format);
	finding.message = arena_vprintf(ctx->arena, format, args);
	va_end(args);
	result_add(ctx->result, &finding);
	if (!as_note && !touches_macro(&report))
		*vec_add(ctx->arena, &ctx->fixes) = (struct finding_edits){ *index, report.fix };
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
