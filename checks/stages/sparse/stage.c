// SPDX-License-Identifier: GPL-2.0-only
/* The sparse stage: $CHECK, with kbuild's flags, on each planned C file. */
#include "stages/stage.h"

#include <string.h>

#include "base/str.h"
#include "base/tool.h"
#include "kbuild/tool_findings.h"
#include "stages/sparse/checker.h"

#define IMBALANCE "context imbalance in "
#define KFUNC "__bpf_kfunc "

static const struct rule rules[] = { {
	.id = "sparse",
	.stage = "sparse",
	.severity = SEVERITY_WARNING,
	.flags = RULE_VAGUE_KEY,
	.summary = "sparse reports a problem",
	.harm = "sparse sees what the compiler cannot: user, I/O, per-CPU and RCU pointers used "
		"as plain ones, byte order, and locks left held.",
	.bad = "void *base = devm_platform_ioremap_resource(pdev, 0);",
	.good = "void __iomem *base = devm_platform_ioremap_resource(pdev, 0);",
	.cure = "Correct the type or annotation instead of casting it away; 'make C=2' on the "
		"file shows the message.",
} };
REGISTER_RULES(rules)

static struct strv sparse_argv(struct arena *arena, const struct compile_cmd *cmd)
{
	struct strv argv = toolchain_checker(arena);

	strv_push_all(arena, &argv, cmd->checker_flags.at);
	/* sparse 0.6.4 stops at a RISC-V extension with a long name, such as _zicsr. */
	vec_each(flag, &cmd->flags)
		strv_push(arena, &argv,
			  str_starts(*flag, "-march=rv") ?
				  arena_strndup(arena, *flag, strcspn(*flag, "_")) :
				  *flag);
	/* After an error sparse keeps quiet about warnings, unless they count as errors too. */
	strv_add(arena, &argv, "-Wsparse-error", "-fmax-errors=unlimited");
	return argv;
}

static const struct file_tool sparse = { .argv = sparse_argv, .checker = true };

/* sparse sees a guard take its lock, and never sees it let go. */
static const struct file_tool sparse_without_guards = {
	.argv = sparse_argv,
	.header =
		"#strong_define perfvet_guard(...) do { } while (0)\n"
		"#strong_define guard(name) perfvet_guard\n"
		"#strong_define scoped_guard(name, ...) for (int perfvet = 1; perfvet; perfvet = 0)\n"
		"#strong_define scoped_cond_guard(name, ...) scoped_guard(name)\n",
	.checker = true,
};

static bool open_stage(struct stage_run *run, struct error *err)
{
	const struct stage_setup *setup = run->setup;
	struct strv checker;

	if (!setup->scope->code)
		return stage_skip(run, CAUSE_OUT_OF_SCOPE, "the series changes no code");
	if (!checker_choose(setup->base, setup->setup_command, err))
		return stage_skip(run, CAUSE_TOOL_FAILED, err->text);
	checker = toolchain_checker(setup->arena);
	run->tool = checker.at[0];
	hasher_strv(&run->inputs, &checker);
	tool_hash(&run->inputs, run->tool);
	return true;
}

/* After one of these sparse skips the rest of the function or file. */
static bool stops_sparse(const struct diagnostic *diagnostic)
{
	return str_starts(diagnostic->message, "Expected ") ||
	       str_starts(diagnostic->message, "unable to open") ||
	       str_starts(diagnostic->message, "too many errors") ||
	       str_starts(diagnostic->message, "unterminated ");
}

/* Makes a note of each new "context imbalance" that is gone once the guards are. */
static bool excuse_guards(struct kbuild *kbuild, const struct unit *unit, struct findings added,
			  struct error *err)
{
	SCRATCH(scratch);
	struct unit again = { unit->file, .tool = &sparse_without_guards };
	struct diagnostics said;

	if (!strstr(unit->output, IMBALANCE))
		return true;
	if (!units_run(scratch, kbuild, &(struct units){ &again, 1, 1 }, err))
		return false;
	/* After a new error, sparse may have skipped the function. */
	said = diagnostics_parse(scratch, again.output);
	vec_each(diagnostic, &said)
		if (!str_starts(diagnostic->message, IMBALANCE) &&
		    !strstr(unit->output, diagnostic->message))
			return true;
	vec_each(finding, &added) {
		const char *end = str_starts(finding->message, IMBALANCE) ?
					  strrchr(finding->message, '\'') :
					  NULL;

		if (!end || again.trouble ||
		    strstr(again.output, arena_strndup(scratch, finding->message,
						       (size_t)(end + 1 - finding->message))))
			continue;
		finding->severity = SEVERITY_NOTE;
		finding->cure = "Nothing is needed: this sparse does not see that guard() unlocks, "
				"and finds the function balanced without its guards.";
	}
	return true;
}

/* A kfunc is called only by BPF programs, so it has no prototype; nor may it be static. */
static void excuse_kfunc(const struct tool_findings *found, struct finding *finding)
{
	const struct strv *lines;

	if (!finding->source || !str_ends(finding->message, "Should it be static?"))
		return;
	lines = map_get(&found->sources, finding->file);
	/* The return type may have a line of its own. */
	if (!strstr(finding->source, KFUNC) &&
	    !(finding->line > 1 && str_starts(lines->at[finding->line - 2], KFUNC) &&
	      !strchr(lines->at[finding->line - 2], '(')))
		return;
	finding->severity = SEVERITY_NOTE;
	finding->cure =
		"Nothing is needed: Documentation/bpf/kfuncs.rst says to ignore this for a kfunc.";
}

static void read_messages(struct tool_findings *found, const struct unit *unit)
{
	struct arena *arena = found->result->arena;
	struct diagnostics said = diagnostics_parse(arena, unit->output);
	const char *why = NULL;

	vec_each(diagnostic, &said) {
		diagnostic->error = stops_sparse(diagnostic);
		tool_diagnostic_add(found, "sparse", unit->file, diagnostic);
		if (!why && diagnostic->error)
			why = arena_printf(arena, "sparse cannot parse all of it: %s",
					   diagnostic->message);
	}
	tool_cover(found, unit->file, why ? CAUSE_CANNOT_PARSE : CAUSE_NONE, why);
}

static bool measure(struct stage_run *run, const struct stage_input *input, struct result *result,
		    struct error *err)
{
	SCRATCH(scratch);
	struct tool_findings found = { result, input->kbuild, .stage = run->stage->name };
	struct units units = { 0 };

	vec_each(planned, &input->files)
		if (view_has(kbuild_view(input->kbuild), (*planned)->file))
			*vec_add(scratch, &units) =
				(struct unit){ (*planned)->file, .tool = &sparse };
	if (!units_run(scratch, input->kbuild, &units, err))
		return false;
	vec_each(unit, &units) {
		size_t known = result->findings.n;

		if (tool_answered(&found, unit))
			read_messages(&found, unit);
		for (size_t i = known; i < result->findings.n; i++)
			excuse_kfunc(&found, &result->findings.at[i]);
		if (result->findings.n > known &&
		    !excuse_guards(input->kbuild, unit,
				   (struct findings){ result->findings.at + known,
						      .n = result->findings.n - known },
				   err))
			return false;
	}
	return true;
}

const struct stage stage_sparse = {
	.name = "sparse",
	.scope = PER_FILE,
	.open = open_stage,
	.measure = measure,
	.excuse = checker_excuse,
};
