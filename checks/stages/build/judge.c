// SPDX-License-Identifier: GPL-2.0-only
#include "stages/build/judge.h"

#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "kbuild/diagnostic.h"
#include "kbuild/symbol.h"

const struct strv *judge_source(struct judge *judge, const char *file)
{
	struct arena *arena = judge->result->arena;
	struct strv *lines = map_get(&judge->sources, file);

	if (!lines) {
		const char *text = view_read(arena, judge->view, file);

		lines = arena_make(arena, struct strv);
		*lines = str_lines(arena, text ? text : "");
		map_put(arena, &judge->sources, file, lines);
	}
	return lines;
}

void judge_add(struct judge *judge, struct finding finding)
{
	struct arena *arena = judge->result->arena;
	const char *file = finding.file ? finding.file : "";
	const char *place =
		arena_printf(arena, "%s:%u:%u:%s", file, finding.line, finding.column, finding.key);
	const struct strv *lines = judge_source(judge, file);

	if (map_has(&judge->seen, place))
		return;
	map_put(arena, &judge->seen, place, NULL);
	if (finding.line && finding.line <= lines->n)
		finding.source = lines->at[finding.line - 1];
	finding.symbol = symbol_at(arena, lines, finding.line);
	finding.target = judge->target;
	result_add(judge->result, &finding);
}

static void add_diagnostic(struct judge *judge, const char *rule, const char *file,
			   const struct diagnostic *diagnostic)
{
	judge_add(judge, (struct finding){
				 .rule = rule,
				 .severity = diagnostic->error ? SEVERITY_ERROR : SEVERITY_WARNING,
				 .file = diagnostic->file ? diagnostic->file : file,
				 .line = diagnostic->line,
				 .column = diagnostic->column,
				 .message = diagnostic->message,
				 .detail = diagnostic->detail,
				 .key = diagnostic_key(judge->result->arena, diagnostic->message),
			 });
}

static void give_up(struct judge *judge, const char *stage, const char *file, const char *why)
{
	result_cover(judge->result, UNCHECKED,
		     &(struct coverage){ stage, file, why, judge->target, file, .patch = 0 });
	strv_push_unique(judge->result->arena, &judge->obscured, file);
}

/* The warnings of a file that a later patch lets the config build are not that patch's. */
static bool is_left_out(struct judge *judge, const struct unit *unit)
{
	if (unit->left_out && unit->tool != UNIT_DOC && view_has(judge->view, unit->file))
		strv_push_unique(judge->result->arena, &judge->obscured, unit->file);
	return unit->left_out;
}

/* A tool that gave no answer is at fault itself, so the entry is not about the file. */
static bool had_trouble(struct judge *judge, const char *stage, const struct unit *unit)
{
	if (!unit->trouble)
		return false;
	result_cover(judge->result, UNCHECKED,
		     &(struct coverage){ stage, unit->file, unit->trouble, judge->target, NULL,
					 .patch = 0 });
	strv_push_unique(judge->result->arena, &judge->obscured, unit->file);
	return true;
}

static void checked(struct judge *judge, const char *stage, const char *file)
{
	result_cover(judge->result, CHECKED,
		     &(struct coverage){ stage, file, NULL, judge->target, file, .patch = 0 });
}

/* After one of these sparse skips the rest of the function or file, and still exits 0. */
static bool stops_sparse(const struct diagnostic *diagnostic)
{
	return str_starts(diagnostic->message, "Expected ") ||
	       str_starts(diagnostic->message, "unable to open") ||
	       str_starts(diagnostic->message, "too many errors") ||
	       str_starts(diagnostic->message, "No such file") ||
	       str_starts(diagnostic->message, "unterminated ");
}

void judge_sparse(struct judge *judge, const struct unit *unit)
{
	struct arena *arena = judge->result->arena;
	struct diagnostics said;
	const char *why = NULL;

	if (is_left_out(judge, unit) || had_trouble(judge, "sparse", unit))
		return;
	said = diagnostics_parse(arena, unit->output);
	vec_each(diagnostic, &said) {
		diagnostic->error = stops_sparse(diagnostic);
		add_diagnostic(judge, "sparse", unit->file, diagnostic);
		if (!why && diagnostic->error)
			why = arena_printf(arena, "sparse cannot parse all of it: %s",
					   diagnostic->message);
	}
	if (!why && unit->failed && !said.n)
		why = arena_printf(arena, "sparse failed: %s",
				   str_tail(str_trim(arena, unit->output), 1));
	if (why)
		give_up(judge, "sparse", unit->file, why);
	else
		checked(judge, "sparse", unit->file);
}

static void add_failure(struct judge *judge, const char *file, const char *message, const char *log)
{
	struct arena *arena = judge->result->arena;

	judge_add(judge, (struct finding){ .rule = "build-error",
					   .severity = SEVERITY_ERROR,
					   .file = file,
					   .message = message,
					   .detail = str_trim(arena, str_tail(log, 10)),
					   .key = "failed" });
}

void judge_compiler(struct judge *judge, const struct unit *unit)
{
	struct diagnostics said;
	bool explained = false;

	if (is_left_out(judge, unit) || had_trouble(judge, "build", unit))
		return;
	said = diagnostics_parse(judge->result->arena, unit->output);
	vec_each(diagnostic, &said) {
		/* What kernel-doc calls an error does not stop a build. */
		diagnostic->error &= unit->failed;
		add_diagnostic(judge, diagnostic->error ? "build-error" : "build-warning",
			       unit->file, diagnostic);
		explained |= diagnostic->error;
	}
	if (unit->failed && !explained)
		add_failure(judge, unit->file, "it does not compile", unit->output);
	if (unit->failed)
		give_up(judge, "build", unit->file, "it does not compile");
	else if (unit->tool != UNIT_DOC)
		checked(judge, "build", unit->file);
}

/* The linker and modpost name a symbol, and no line that can be relied on. */
static bool add_link_error(struct judge *judge, const char *line)
{
	static const char *const signs[] = { "undefined reference to ",
					     "undefined symbol: ", "multiple definition of ",
					     "ERROR: modpost: ", "No rule to make target " };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		const char *message = strstr(line, signs[i]);

		if (!message)
			continue;
		judge_add(judge, (struct finding){ .rule = "build-error",
						   .severity = SEVERITY_ERROR,
						   .message = message,
						   .detail = line,
						   .key = message });
		return true;
	}
	return false;
}

void judge_make(struct judge *judge, const char *log)
{
	struct diagnostics said = diagnostics_parse(judge->result->arena, log);
	struct strv lines = str_lines(judge->result->arena, log);
	bool explained = false;

	vec_each(diagnostic, &said) {
		if (diagnostic->error)
			add_diagnostic(judge, "build-error", NULL, diagnostic);
		explained |= diagnostic->error;
	}
	vec_each(line, &lines)
		explained |= add_link_error(judge, *line);
	if (!explained)
		add_failure(judge, NULL, "make fails", log);
}

void judge_config(struct judge *judge, const struct strv *unmet)
{
	vec_each(option, unmet)
		judge_add(
			judge,
			(struct finding){
				.rule = "build-warning",
				.severity = SEVERITY_WARNING,
				.message = arena_printf(judge->result->arena,
							"unmet direct dependencies: %s is selected "
							"without what it depends on",
							*option),
				.cure = "Give the option that selects it the same dependencies, "
					"or use 'depends on' instead of 'select'.",
				.key = *option,
			});
}
