// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/rule.h"

#include "base/str.h"

static struct arena *checks_arena;
static VEC(struct pmu_check) checks;

void pmu_rules_register(struct rule *rules, size_t count, struct pmu_check check)
{
	for (size_t i = 0; i < count; i++) {
		rules[i].stage = PMU_STAGE;
		rule_register(&rules[i]);
	}
	if (!checks_arena)
		checks_arena = arena_new();
	vec_push(checks_arena, &checks, check);
}

void pmu_run_rules(struct pmu_ctx *ctx)
{
	/* Whether a type is shared depends on the other PMUs, so all are tried first. */
	vec_each(driver, &ctx->drivers)
		driver->behaviour = init_observe(ctx, driver);
	vec_each(check, &checks) {
		vec_each(driver, &ctx->drivers)
			if (check->for_pmu)
				check->for_pmu(ctx, driver);
		vec_each(file, &ctx->program.files)
			if (check->for_file && *file != ctx->program.core &&
			    sources_get(ctx->sources, (*file)->path)->seed)
				check->for_file(ctx, *file);
		vec_each(root, &ctx->code)
			if (check->for_code)
				check->for_code(ctx, *root);
		if (check->for_tree)
			check->for_tree(ctx);
	}
	pmu_list_checked(ctx);
}

bool pmu_finding_at(const struct node *node, const struct finding *finding)
{
	return node->first->line == finding->line && str_eq(node->file->path, finding->file);
}

bool pmu_rules_refute(const struct pmu_ctx *ctx, const struct finding *finding)
{
	vec_each(check, &checks)
		if (check->refutes && check->refutes(ctx, finding))
			return true;
	return false;
}
