// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/output.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "kbuild/symbol.h"

/* Both give the file, the line, the column and the message, in these groups. */
enum { PLACE_FILE = 1, PLACE_LINE = 2, PLACE_COLUMN = 4, PLACE_MESSAGE = 5, PLACE_GROUPS };
#define ORG_PLACE "view:([^:]+)::face=[^:]*::linb=([0-9]+)(::colb=([0-9]+))[^]]*\\]\\[(.*)\\]\\]$"
#define REPORT_PLACE "([^ :]+\\.[ch]): ?([0-9]+)(:([0-9]+)-?[0-9]*)?:? *(.*)"

struct smpl_reader {
	struct arena *arena;
	const struct rule_file *file; /* whose output this is */
	const char *path;
	struct strv lines; /* of the source */
	struct result *result;
	bool reads_headers, placed;
};

/* The kernel's rules say such as "preceding lock on line 120", and org mode names the file. */
static const char *key_of(const struct smpl_reader *reader, const char *message)
{
	struct buf key = { .arena = reader->arena };

	for (const char *at = word_replace(reader->arena, message, reader->path, ""); *at;) {
		size_t length = word_length(at) ? word_length(at) : 1;

		if (strspn(at, "0123456789") < length)
			buf_add(&key, at, length);
		at += length;
	}
	return buf_str(&key);
}

/* Takes "WARNING: " and the rule's id off @finding's message. The header's severity is a limit. */
static void read_severity(const struct smpl_reader *reader, struct finding *finding)
{
	static const char *const labels[] = { "NOTE", "WARNING", "ERROR" };
	const char *rest;

	for (enum severity severity = SEVERITY_NOTE; severity <= SEVERITY_ERROR; severity++) {
		rest = str_after(finding->message, labels[severity]);
		if (!rest || is_word_char(*rest))
			continue;
		if (!reader->file->has_severity || severity < finding->severity)
			finding->severity = severity;
		finding->message = rest + strspn(rest, ": ");
	}
	rest = str_after(finding->message, arena_printf(reader->arena, "%s: ", finding->rule));
	finding->message = rest ? rest : finding->message;
}

/* Coccinelle prints a line for each set of bindings, so one place can come up many times. */
static bool is_repeat(const struct result *result, const struct finding *finding)
{
	vec_each(known, &result->findings)
		if (known->line == finding->line && known->column == finding->column &&
		    str_eq(known->file, finding->file) && str_eq(known->rule, finding->rule) &&
		    str_eq(known->key, finding->key))
			return true;
	return false;
}

static void add(struct smpl_reader *reader, unsigned long line, unsigned long column,
		const char *message)
{
	const struct rule *known = rule_find(reader->file->rule.id);
	const struct rule *rule = known ? known : &reader->file->rule;
	struct finding finding = { .rule = rule->id,
				   .severity = rule->severity,
				   .file = reader->path,
				   .message = str_trim(reader->arena, message) };

	if (line && line <= reader->lines.n) {
		finding.line = (unsigned int)line;
		finding.column = (unsigned int)column;
		finding.source = reader->lines.at[line - 1];
		finding.symbol = symbol_at(reader->arena, &reader->lines, finding.line);
	}
	read_severity(reader, &finding);
	finding.key = *finding.message ? key_of(reader, finding.message) : "match";
	finding.message = *finding.message ? finding.message : rule->summary;
	if (!is_repeat(reader->result, &finding))
		result_add(reader->result, &finding);
	reader->placed = true;
}

static bool find_place(const char *pattern, const char *text, regmatch_t *groups)
{
	regex_t regex;
	bool found;

	if (regcomp(&regex, pattern, REG_EXTENDED))
		return false;
	found = !regexec(&regex, text, PLACE_GROUPS, groups, 0);
	regfree(&regex);
	return found;
}

/* A line without a place goes on from the last one. If there was none, it is about the file. */
static void read_line(struct smpl_reader *reader, const char *text)
{
	regmatch_t at[PLACE_GROUPS];
	bool org = str_starts(text, "* TODO [[");
	const char *message;

	if (!find_place(org ? ORG_PLACE : REPORT_PLACE, text, at)) {
		if (!reader->placed && *text)
			add(reader, 0, 0, text);
		return;
	}
	/* A header that a patch touches is a source in its own right. */
	if (reader->reads_headers && text[at[PLACE_FILE].rm_eo - 1] == 'h' &&
	    !str_starts(text + at[PLACE_FILE].rm_so, reader->path))
		return;
	message = arena_printf(reader->arena, "%.*s%.*s", org ? 0 : (int)at[0].rm_so, text,
			       (int)(at[PLACE_MESSAGE].rm_eo - at[PLACE_MESSAGE].rm_so),
			       text + at[PLACE_MESSAGE].rm_so);
	add(reader, strtoul(text + at[PLACE_LINE].rm_so, NULL, 10),
	    at[PLACE_COLUMN].rm_so < 0 ? 0 : strtoul(text + at[PLACE_COLUMN].rm_so, NULL, 10) + 1,
	    message);
}

/* Also the head of an "if" or a loop, after which another statement starts. */
static bool ends_statement(const struct smpl_reader *reader, const char *line)
{
	const char *text = str_trim(reader->arena, line);

	return strchr(text, ';') || str_ends(text, ")") || str_ends(text, "{") ||
	       str_ends(text, "else");
}

/* "@@ -LINE,COUNT" of a diff without context. Neighbours share a hunk: each statement counts. */
static void read_hunk(struct smpl_reader *reader, const char *numbers)
{
	char *rest;
	unsigned long first = strtoul(numbers, &rest, 10);
	unsigned long count = *rest == ',' ? strtoul(rest + 1, NULL, 10) : 1;

	add(reader, first ? first : 1, 0, "");
	for (unsigned long line = first + 1; line < first + count && line <= reader->lines.n;
	     line++)
		if (line > 1 && ends_statement(reader, reader->lines.at[line - 2]) &&
		    strpbrk(reader->lines.at[line - 1], ";("))
			add(reader, line, 0, "");
}

void smpl_output_read(const struct rule_files *files, const struct smpl_rule *script,
		      const char *path, const struct smpl_source *source, struct result *result)
{
	SCRATCH(scratch);
	struct strv output = str_lines(scratch, source->facts);
	struct smpl_reader reader = { scratch, files->at[0], path, .result = result,
				      .reads_headers = script->tree };
	bool in_header = false;

	vec_each(line, &output) {
		const char *number = str_after(*line, "@rule ");
		uint64_t index;

		if (number && str_to_u64(number, &index) && index < files->n) {
			reader.file = files->at[index];
			reader.placed = false;
			continue;
		}
		if (!reader.lines.n)
			reader.lines = str_lines(scratch, source->text);
		if (reader.file->output == OUTPUT_LINES)
			read_line(&reader, *line);
		else if (reader.reads_headers && str_starts(*line, "--- "))
			in_header = str_starts(*line, "--- /");
		else if (str_starts(*line, "@@ -") && !in_header)
			read_hunk(&reader, *line + strlen("@@ -"));
	}
}
