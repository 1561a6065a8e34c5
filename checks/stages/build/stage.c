// SPDX-License-Identifier: GPL-2.0-only
/* The build stage: the compiler, kernel-doc and modpost with W=1, and make on Makefiles and Kconfig. */
#include "stages/stage.h"

#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "stages/build/modules.h"

static struct strv syntax_argv(struct arena *arena, const struct compile_cmd *cmd)
{
	struct strv argv = compile_cmd_argv(arena, cmd);

	strv_add(arena, &argv, "-fdiagnostics-color=never", "-fsyntax-only");
	return argv;
}

static struct strv object_argv(struct arena *arena, const struct compile_cmd *cmd)
{
	struct strv argv = compile_cmd_argv(arena, cmd);

	/* Line tables are enough to place a symbol, and cost far less than types. */
	strv_add(arena, &argv, "-fdiagnostics-color=never", "-g0", "-g1");
	return argv;
}

static struct strv doc_argv(struct arena *arena, const struct compile_cmd *cmd)
{
	struct strv argv = { 0 };

	if (cmd->doc_check.n)
		strv_push(arena, &argv, "env");
	strv_push_all(arena, &argv, cmd->doc_check.at);
	return argv;
}

static const struct file_tool syntax_check = { .argv = syntax_argv };
static const struct file_tool compiler = { .argv = object_argv, .makes_object = true };
static const struct file_tool kernel_doc = { .argv = doc_argv, .in_tree = true };

static bool open_stage(struct stage_run *run, struct error *err)
{
	const struct series_scope *scope = run->setup->scope;
	struct view tip = scope_view(scope, scope->tip);

	(void)err;
	run->state = export_index_new(run->setup->arena, run->setup->cache);
	symbols_hash(&tip, &run->inputs);
	hasher_add(&run->inputs, &scope->kconfig, sizeof(scope->kconfig));
	return true;
}

/* Event maps set a whole range to "unsupported", and then override each supported entry. */
static void excuse_override(const struct tool_findings *found, struct finding *finding)
{
	SCRATCH(scratch);
	const char *text = strstr(finding->message, "-Woverride-init") ||
					   strstr(finding->message, "-Winitializer-overrides") ?
				   view_read(scratch, kbuild_view(found->kbuild), finding->file) :
				   NULL;
	struct strv lines = str_lines(scratch, text ? text : "");

	for (size_t i = finding->line; i && i <= lines.n && !is_word_char(*lines.at[i - 1]); i--) {
		if (!strstr(lines.at[i - 1], " ... ") &&
		    !strstr(lines.at[i - 1], "_ALL_UNSUPPORTED"))
			continue;
		finding->severity = SEVERITY_NOTE;
		finding->cure = "Nothing is needed if it overrides the table's default.";
	}
}

static void read_messages(struct tool_findings *found, const struct unit *unit)
{
	struct findings *findings = &found->result->findings;
	size_t known = findings->n;
	struct diagnostics said = diagnostics_parse(found->result->arena, unit->output);

	vec_each(diagnostic, &said) {
		/* What kernel-doc calls an error does not stop a build. */
		diagnostic->error &= unit->failed;
		tool_diagnostic_add(found, diagnostic->error ? "build-error" : "build-warning",
				    unit->file, diagnostic);
	}
	for (; known < findings->n; known++)
		if (findings->at[known].severity == SEVERITY_WARNING)
			excuse_override(found, &findings->at[known]);
	if (unit->failed)
		tool_cover(found, unit->file, CAUSE_BUILD_FAILED, "it does not compile");
	else if (unit->tool != &kernel_doc)
		tool_cover(found, unit->file, CAUSE_NONE, NULL);
}

static void read_unit(struct tool_findings *found, const struct unit *unit)
{
	const struct view *view = kbuild_view(found->kbuild);

	if (unit->tool != &kernel_doc || !unit->left_out) {
		if (tool_answered(found, unit))
			read_messages(found, unit);
	} else if (compile_cmd_of(found->kbuild, unit->file) &&
		   (view_has(view, "scripts/kernel-doc") ||
		    view_has(view, "tools/docs/kernel-doc"))) {
		result_gap(
			found->result, CAUSE_NOT_MODELLED,
			(struct coverage){ found->stage, "kernel-doc",
					   .why = "this kbuild has no cmd_checkdoc to run it by" });
	}
}

static bool compile(struct stage_run *run, const struct stage_input *input,
		    struct tool_findings *found, struct error *err)
{
	SCRATCH(scratch);
	const struct series_scope *scope = run->setup->scope;
	struct units units = { 0 };
	struct symbol_check check = { found,
				      { scratch, run->state, .kbuild = input->kbuild },
				      run->setup->cache,
				      scope_view(scope, scope->tip),
				      .units = &units };

	vec_each(planned, &input->files)
		if (path_is_code((*planned)->file))
			*vec_add(scratch, &units) =
				(struct unit){ (*planned)->file,
					       .tool = (*planned)->depth == DEPTH_OBJECT ?
							       &compiler :
							       &syntax_check };
	vec_each(planned, &input->files)
		if ((*planned)->depth == DEPTH_OBJECT && (*planned)->for_checker &&
		    view_has(kbuild_view(input->kbuild), (*planned)->file))
			*vec_add(scratch, &units) =
				(struct unit){ (*planned)->file, .tool = &kernel_doc };
	if (!units_run(scratch, input->kbuild, &units, err))
		return false;
	vec_each(unit, &units)
		read_unit(found, unit);
	return modules_check(&check, err);
}

static bool is_planned(const struct stage_input *input, const char *object)
{
	vec_each(planned, &input->files)
		if (strlen((*planned)->file) == strlen(object) &&
		    strncmp((*planned)->file, object, strlen(object) - 1) == 0)
			return true;
	return false;
}

static bool read_makefile(const struct stage_input *input, const char *makefile,
			  struct tool_findings *found, struct error *err)
{
	const struct compile_cmd *cmd;

	if (!compile_cmds_query(input->kbuild, &(struct strv){ &makefile, 1, 1 }, err))
		return false;
	cmd = compile_cmd_of(input->kbuild, makefile);
	if (!cmd)
		return true;
	vec_each(name, &cmd->missing) {
		const char *message =
			arena_printf(found->result->arena, "it builds %s, %s", *name,
				     str_ends(*name, "/") ? "which has no Makefile" :
							    "which make has no rule for");

		/* The compiler has said so already of a source that is planned and absent. */
		if (!is_planned(input, *name))
			tool_finding_add(
				found,
				(struct finding){
					"build-error", SEVERITY_ERROR, makefile, .message = message,
					.key = *name,
					.cure = "Add the missing files to this patch, or take the name out." });
	}
	tool_cover(found, makefile, CAUSE_NONE, NULL);
	return true;
}

static void add_unmet(struct tool_findings *found, const char *option)
{
	const struct finding finding = {
		.rule = "build-warning",
		.severity = SEVERITY_WARNING,
		.message = arena_printf(
			found->result->arena,
			"unmet direct dependencies: %s is selected without what it depends on",
			option),
		.cure = "Give the option that selects it the same dependencies, "
			"or use 'depends on' instead of 'select'.",
		.key = option,
	};

	tool_finding_add(found, finding);
}

static bool measure(struct stage_run *run, const struct stage_input *input, struct result *result,
		    struct error *err)
{
	struct tool_findings found = { result, input->kbuild, .stage = run->stage->name };

	if (!compile(run, input, &found, err))
		return false;
	vec_each(planned, &input->files) {
		const char *file = (*planned)->file;

		if (path_kind(file) == PATH_MAKEFILE && !read_makefile(input, file, &found, err))
			return false;
		if (path_kind(file) != PATH_KCONFIG)
			continue;
		if (!kbuild_prepare(input->kbuild, err))
			return false;
		tool_cover(&found, file, CAUSE_NONE, NULL);
	}
	if (!run->setup->scope->kconfig)
		return true;
	if (!kbuild_configure(input->kbuild, err))
		return false;
	vec_each(option, &kbuild_kconfig(input->kbuild)->unmet)
		add_unmet(&found, *option);
	return true;
}

const struct stage stage_build = {
	.name = "build",
	.scope = PER_FILE,
	.compiles = true,
	.open = open_stage,
	.measure = measure,
};
