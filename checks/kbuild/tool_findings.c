// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/tool_findings.h"

#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "kbuild/symbol.h"

static const struct strv *source_lines(struct tool_findings *found, const char *file)
{
	struct arena *arena = found->result->arena;
	struct strv *lines = map_get(&found->sources, file);

	if (!lines) {
		const char *text = view_read(arena, kbuild_view(found->kbuild), file);

		lines = arena_make(arena, struct strv);
		*lines = str_lines(arena, text ? text : "");
		map_put(arena, &found->sources, file, lines);
	}
	return lines;
}

void tool_finding_add(struct tool_findings *found, struct finding finding)
{
	struct arena *arena = found->result->arena;
	const char *file = finding.file ? finding.file : "";
	const char *place =
		arena_printf(arena, "%s:%u:%u:%s", file, finding.line, finding.column, finding.key);
	const struct strv *lines = source_lines(found, file);

	if (map_has(&found->seen, place))
		return;
	map_put(arena, &found->seen, place, NULL);
	if (finding.line && finding.line <= lines->n)
		finding.source = lines->at[finding.line - 1];
	finding.symbol = symbol_at(arena, lines, finding.line);
	finding.target = kbuild_target(found->kbuild)->name;
	result_add(found->result, &finding);
}

/* Each tool has its own line for what holds of a whole function. Here it is that of the name. */
static void move_to_head(struct tool_findings *found, struct finding *finding)
{
	const struct strv *lines = source_lines(found, finding->file ? finding->file : "");
	const char *name = symbol_at(found->result->arena, lines, finding->line);

	for (unsigned int line = finding->line; name && line; line--) {
		if (is_word_char(*lines->at[line - 1]) && word_find(lines->at[line - 1], name)) {
			finding->line = line;
			finding->column = 0;
			return;
		}
	}
}

void tool_diagnostic_add(struct tool_findings *found, const char *rule, const char *file,
			 const struct diagnostic *diagnostic)
{
	struct finding finding = {
		.rule = rule,
		.severity = diagnostic->error ? SEVERITY_ERROR : SEVERITY_WARNING,
		.file = diagnostic->file ? diagnostic->file : file,
		.line = diagnostic->line,
		.column = diagnostic->column,
		.message = diagnostic->message,
		.detail = diagnostic->detail,
		.key = diagnostic_key(found->result->arena, diagnostic->message),
	};

	if (strstr(finding.message, "frame size") || strstr(finding.message, "section mismatch"))
		move_to_head(found, &finding);
	tool_finding_add(found, finding);
}

static void add_make_error(struct tool_findings *found, const char *message, const char *detail)
{
	tool_finding_add(found, (struct finding){ "build-error", SEVERITY_ERROR, .message = message,
						  .detail = detail, .key = message });
}

/* The linker and modpost name a symbol, and no line that can be relied on. */
static void add_link_error(struct tool_findings *found, const char *line)
{
	static const char *const signs[] = { "undefined reference to ",
					     "undefined symbol: ", "multiple definition of ",
					     "ERROR: modpost: ", "No rule to make target " };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strstr(line, signs[i]))
			add_make_error(found, strstr(line, signs[i]), line);
}

void tool_make_failed(struct tool_findings *found, const char *log)
{
	struct arena *arena = found->result->arena;
	struct diagnostics said = diagnostics_parse(arena, log);
	struct strv lines = str_lines(arena, log);
	size_t before = found->result->findings.n;

	vec_each(diagnostic, &said)
		if (diagnostic->error)
			tool_diagnostic_add(found, "build-error", NULL, diagnostic);
	vec_each(line, &lines)
		add_link_error(found, *line);
	if (found->result->findings.n == before)
		add_make_error(found, "make fails", str_trim(arena, str_tail(log, 10)));
}

void tool_cover(struct tool_findings *found, const char *file, enum cause cause, const char *why)
{
	result_gap(found->result, cause,
		   (struct coverage){ found->stage, file, why, kbuild_target(found->kbuild)->name,
				      .file = file });
}

bool tool_answered(struct tool_findings *found, const struct unit *unit)
{
	/* The warnings of a file that a later patch lets the config build are not that patch's. */
	if (unit->left_out && view_has(kbuild_view(found->kbuild), unit->file))
		tool_cover(found, unit->file, CAUSE_OTHER_CONFIG, "the config leaves it out");
	if (unit->trouble)
		tool_cover(found, unit->file, CAUSE_TOOL_FAILED, unit->trouble);
	return !unit->left_out && !unit->trouble;
}
