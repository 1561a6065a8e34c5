// SPDX-License-Identifier: GPL-2.0-only
#include "stages/style/style.h"

#include "base/str.h"
#include "base/tool.h"

static const struct rule rules[] = {
	{
		.id = "checkpatch",
		.flags = RULE_OF_PATCH,
		.stage = "style",
		.severity = SEVERITY_WARNING,
		.summary = "checkpatch objects to the patch",
		.harm = "Maintainers and patchwork run it on every posting, and its errors cost a respin. "
			"Its warnings are a matter of taste, so they are notes here.",
		.bad = "if(!pmu) return -ENOMEM;",
		.good = "if (!pmu)\n\treturn -ENOMEM;",
		.cure = "Correct it in this patch; 'scripts/checkpatch.pl' on the patch shows the message.",
	},
	{
		.id = "coccicheck",
		.flags = RULE_VAGUE_KEY,
		.stage = "style",
		.severity = SEVERITY_WARNING,
		.summary = "One of the kernel's own Coccinelle scripts matches",
		.harm = "Build robots run scripts/coccinelle on what is posted. Some find a use after free or "
			"a lock left held. What a script only suggests is a note here.",
		.bad = "irq = platform_get_irq(pdev, 0);\nif (irq < 0) {\n\tdev_err(dev, \"no irq\\n\");\n\treturn irq;\n}",
		.good = "irq = platform_get_irq(pdev, 0);\nif (irq < 0)\n\treturn irq;",
		.cure = "The head of the script that the message names says what to write.",
	},
	{
		.id = "binding",
		.stage = "style",
		.severity = SEVERITY_WARNING,
		.summary = "A device tree binding is not valid, or a compatible has none",
		.harm = "The device tree maintainers' robot answers such a posting, and no board with that "
			"compatible can pass dtbs_check.",
		.bad = "{ .compatible = \"acme,l3-pmu\" },\t/* and the binding has acme,l3pmu */",
		.cure = "Correct the binding until 'make dt_binding_check DT_SCHEMA_FILES=...' is silent.",
	},
	{
		.id = "docs",
		.stage = "style",
		.severity = SEVERITY_WARNING,
		.summary = "No index names a page, or an index names a page that is not there",
		.harm = "'make htmldocs' warns, and no reader finds the page.",
		.cure = "Add the page to the toctree of its folder's index.rst.",
	},
	{
		.id = "maintainers",
		.stage = "style",
		.severity = SEVERITY_WARNING,
		.summary = "A pattern of MAINTAINERS matches no file",
		.harm = "get_maintainer.pl sends the patches for that code to nobody who knows it.",
		.bad = "F:\tdrivers/perf/acme-l3-pmu.c",
		.good = "F:\tdrivers/perf/acme_l3_pmu.c",
		.cure = "Correct the pattern, in the patch that adds, moves or removes the file.",
	},
};
REGISTER_RULES(rules)

static bool open_stage(struct stage_run *run, struct error *err)
{
	static const char *const tools[] = { "perl", "spatch", "yamllint", "dt-doc-validate" };
	const struct series_scope *scope = run->setup->scope;
	struct view base = scope_view(scope, 0);

	(void)err;
	if (!scope->tip)
		return stage_skip(run, CAUSE_OUT_OF_SCOPE, "there is no patch");
	if (!view_has(&base, "scripts/checkpatch.pl"))
		return stage_skip(run, CAUSE_OUT_OF_SCOPE, "the tree has no checkers of its own");
	/* Which files and functions are read at each patch depends on the whole series. */
	hasher_strv(&run->inputs, &scope->touched);
	hasher_str(&run->inputs, scope_view(scope, scope->tip).overlay->digest.hex);
	sandbox_hash(run->setup->sandbox, &run->inputs);
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++)
		tool_hash(&run->inputs, tools[i]);
	run->state = arena_make(run->setup->arena, struct tree_scripts *);
	return true;
}

static bool measure(struct stage_run *run, const struct stage_input *input, struct result *result,
		    struct error *err)
{
	SCRATCH(scratch);
	struct style style = { scratch, run->setup,
			       input,	{ run->setup->scope->source, input->overlay },
			       result,	run->state };

	(void)err;
	if (input->patch)
		style_checkpatch(&style);
	style_coccicheck(&style);
	style_bindings(&style);
	style_compatibles(&style);
	style_docs(&style);
	style_maintainers(&style);
	return true;
}

const struct stage stage_style = {
	.name = "style",
	.scope = PER_SOURCE,
	.reads_patch = true,
	.open = open_stage,
	.measure = measure,
};
