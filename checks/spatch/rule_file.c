// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/rule_file.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/word.h"
#include "spatch/batch.h"

#define BLANKS " \t\n"
/* In the order of how much they tell: the first two give a message. */
#define MODES "report org context patch"
#define HEAD_KEYWORDS "depends extends using disable exists forall expression identifier type"

#define PLANTED_SOURCE "void perfvet_planted(void)\n{\n\tperfvet_fault();\n}\n"
#define PLANTED_REPORT ":3:1-14: planted\n"
#define PLANTED_RULE                                                    \
	"\n@perfvet_planted@\nposition p;\n@@\n  perfvet_fault@p()\n\n" \
	"@script:python@\np << perfvet_planted.p;\n@@\n"                \
	"if p[0].file == \"planted.c\": coccilib.report.print_report(p[0], \"planted\")\n"

/* One rule of a file: "@head@ declarations @@ body". */
struct smpl_section {
	const char *head, *declarations, *body;
};

static const char *between(struct arena *arena, const char *start, const char *end)
{
	return arena_strndup(arena, start, (size_t)(end - start));
}

/* Takes the rule at *@at off the text. False at the end, or where spatch will find an error. */
static bool next_section(struct arena *arena, const char **at, struct smpl_section *section)
{
	const char *head_end = **at ? strchr(*at + 1, '@') : NULL;
	const char *body = head_end ? strstr(head_end + 1, "@@") : NULL, *end;

	if (!body)
		return false;
	end = strstr(body, "\n@");
	end = end ? end + 1 : body + strlen(body);
	*section = (struct smpl_section){ between(arena, *at + 1, head_end),
					  between(arena, head_end + 1, body),
					  between(arena, body + 2, end) };
	*at = end;
	return true;
}

/* Whether a rule with this head runs if @mode alone is defined. @mode may be NULL. */
static bool runs_in(struct arena *arena, const char *head, const char *mode)
{
	const char *condition = word_find(head, "depends");
	struct strv modes = str_split(arena, MODES, " ");
	bool needs_other = false;

	vec_each(name, &modes) {
		const char *use = condition ? word_find(condition, *name) : NULL;

		if (use && str_eq(*name, mode))
			return use[-1] != '!';
		needs_other |= use && use[-1] != '!';
	}
	return !needs_other;
}

static bool declares(const struct rule_file *file, const char *mode)
{
	vec_each(line, &file->preamble)
		if (mode && str_starts(*line, "virtual") && word_find(*line, mode))
			return true;
	return false;
}

/* Whether a line of a rule that runs in @mode starts with one of @marks. */
static bool is_marked(const struct rule_file *file, const char *mode, const char *marks)
{
	SCRATCH(scratch);
	struct smpl_section section;

	for (const char *at = file->rules; next_section(scratch, &at, &section);) {
		const char *line = strchr(section.head, ':') ? NULL : strchr(section.body, '\n');

		for (; line && runs_in(scratch, section.head, mode); line = strchr(line + 1, '\n'))
			if (line[1] && strchr(marks, line[1]))
				return true;
	}
	return false;
}

/* How the file reports in @mode. A script that prints wins over lines that start with @marks. */
static enum rule_output output_in(const struct rule_file *file, const char *mode, const char *marks)
{
	SCRATCH(scratch);
	bool scripted = false, prints = false;
	struct smpl_section section;

	for (const char *at = file->rules; next_section(scratch, &at, &section);) {
		if (!strchr(section.head, ':') || !runs_in(scratch, section.head, mode))
			continue;
		scripted |= !word_find(section.head, "initialize");
		prints |= (strstr(section.body, "print") && !strstr(section.body, "stderr")) ||
			  strstr(section.body, "print_") || strstr(section.body, "stdout");
	}
	if (scripted && prints)
		return OUTPUT_LINES;
	return is_marked(file, mode, marks) ? OUTPUT_DIFF : OUTPUT_NONE;
}

static void choose_mode(struct arena *arena, struct rule_file *file)
{
	struct strv modes = str_split(arena, MODES, " ");

	for (size_t i = 0; i <= modes.n && !file->output; i++) {
		file->mode = modes.at[i];
		if (!file->mode || declares(file, file->mode))
			file->output = output_in(file, file->mode, "*-+");
	}
	file->stars = is_marked(file, file->mode, "*");
	file->edits = is_marked(file, file->mode, "-+");
	file->transforms = output_in(file, "patch", "-+") == OUTPUT_DIFF;
}

static const char *one_line(struct arena *arena, const char *text)
{
	struct strv words = str_split(arena, text, BLANKS);

	return strv_join(arena, &words, " ");
}

/* The "///" lines: a sentence of summary, the harm, and the parts that a label starts. */
static void read_explanation(struct arena *arena, const struct strv *lines, struct rule_file *file)
{
	enum { PROSE, BAD, GOOD, FIX, PARTS };
	static const char *const labels[PARTS] = { NULL, " Bad:", " Good:", " Fix:" };
	const char *parts[PARTS] = { "", "", "", "" }, *name = path_base(file->path), *stop;
	struct rule *rule = &file->rule;
	size_t part = PROSE;

	vec_each(line, lines) {
		const char *text = *line + (**line == '\t');

		for (size_t i = BAD; i < PARTS; i++) {
			if (str_starts(*line, labels[i])) {
				part = i;
				text += strlen(labels[i]);
			}
		}
		if (*text)
			parts[part] = arena_printf(arena, "%s%s%s", parts[part],
						   *parts[part] ? "\n" : "", text);
	}
	parts[PROSE] = arena_printf(arena, "%s ", one_line(arena, parts[PROSE]));
	stop = strstr(parts[PROSE], ". ");
	rule->summary = one_line(arena, stop ? between(arena, parts[PROSE], stop) : parts[PROSE]);
	if (!*rule->summary)
		rule->summary = arena_printf(arena, "This code matches %s", name);
	rule->harm = stop && stop[2] ? one_line(arena, stop + 2) :
				       arena_printf(arena, "%s.", rule->summary);
	rule->bad = *parts[BAD] ? parts[BAD] : NULL;
	rule->good = *parts[GOOD] ? parts[GOOD] : NULL;
	rule->cure = *parts[FIX] ? one_line(arena, parts[FIX]) :
				   arena_printf(arena, "See %s, or waive the finding.", name);
}

/* A comment such as "// Severity: error". */
static bool read_field(struct arena *arena, const char *line, struct rule_file *file,
		       struct error *err)
{
	const char *field = line + strspn(line, "/#* \t"), *value;
	struct strv options = { 0 };

	if ((value = str_after(field, "Words:")))
		file->words = str_split(arena, value, ", \t");
	if ((value = str_after(field, "Options:")))
		options = str_split(arena, value, BLANKS);
	/* These two change nothing: headers are sources in their own right, and include nothing. */
	vec_each(option, &options)
		if (!str_eq(*option, "--no-includes") && !str_eq(*option, "--include-headers"))
			strv_push(arena, &file->options, *option);
	if (!(value = str_after(field, "Severity:")))
		return true;
	file->has_severity = true;
	return severity_parse(str_trim(arena, value), &file->rule.severity) ||
	       error_set(err, "%s: '%s' is no severity: write error, warning or note", file->path,
			 str_trim(arena, value));
}

static bool read_header(struct arena *arena, struct rule_file *file, struct error *err)
{
	struct strv lines = str_lines(arena, file->text), explanation = { 0 };
	bool in_comment = false;

	file->rules = file->text;
	vec_each(raw, &lines) {
		const char *line = *raw + strspn(*raw, BLANKS);

		if (*line == '@' && !in_comment)
			break;
		file->rules += strlen(*raw) + 1;
		in_comment |= str_starts(line, "/*");
		if (str_starts(line, "///"))
			strv_push(arena, &explanation, str_utf8(arena, line + strspn(line, "/")));
		else if (!in_comment && *line && !str_starts(line, "//"))
			strv_push(arena, &file->preamble, line);
		else if (!read_field(arena, line, file, err))
			return false;
		file->includes |= !in_comment && str_starts(line, "#include");
		in_comment &= !strstr(line, "*/");
	}
	file->rules += strspn(file->rules, BLANKS);
	read_explanation(arena, &explanation, file);
	return true;
}

struct rule_file *rule_file_read(struct arena *arena, const char *path, struct error *err)
{
	struct rule_file *file = arena_make(arena, struct rule_file);
	size_t size;
	const char *text = fs_read_input(arena, path, "a Coccinelle rule", INPUT_LIMIT, &size, err);
	char *id = str_utf8(arena, path_base(path));
	struct strv lines;

	if (!text)
		return NULL;
	if (strlen(text) != size) {
		error_format(err, "%s: not a text file; save the rule as UTF-8", path);
		return NULL;
	}
	lines = str_lines(arena, str_skip_bom(text));
	if (str_ends(id, ".cocci"))
		*strrchr(id, '.') = '\0';
	file->rule = (struct rule){ .id = id, .severity = SEVERITY_WARNING };
	file->path = arena_strdup(arena, path);
	file->text = arena_printf(arena, "%s\n", strv_join(arena, &lines, "\n"));
	if (!read_header(arena, file, err))
		return NULL;
	choose_mode(arena, file);
	return file;
}

struct strv rule_file_options(struct arena *arena, const struct rule_file *file, const char *mode)
{
	struct strv options = { 0 };

	vec_each(option, &file->options)
		strv_push(arena, &options, *option);
	if (declares(file, mode))
		strv_add(arena, &options, "-D", mode);
	return options;
}

/* spatch ends its dump with the words by which it would choose files itself. */
static bool parse(struct arena *arena, struct rule_file *file, struct error *err)
{
	SCRATCH(scratch);
	struct proc proc = { .cwd = fs_temp_dir(scratch, NULL, err) };
	struct strv options = rule_file_options(scratch, file, file->mode);
	const char *query;

	if (!proc.cwd || !batch_timeout(&proc.timeout, err) ||
	    !fs_write_text(path_join(scratch, proc.cwd, BATCH_SCRIPT), file->text, err))
		return false;
	strv_add(scratch, &proc.argv, "spatch", "--very-quiet", "--parse-cocci", BATCH_SCRIPT);
	vec_each(option, &options)
		strv_push(scratch, &proc.argv, *option);
	if (!proc_run(scratch, &proc, err))
		return false;
	/* spatch itself rejects a script with 255. */
	file->spatch_died = proc.timed_out || (proc.status > 128 && proc.status != 255);
	if (strstr(proc.err, "No rules apply") || strstr(proc.out, "No rules apply"))
		file->output = OUTPUT_NONE;
	else if (proc.status || proc.timed_out)
		return error_set(
			err,
			"%s: spatch rejects it; correct it until 'spatch --parse-cocci' passes:\n%.400s",
			file->path,
			word_replace(scratch, str_trim(scratch, proc.err), BATCH_SCRIPT,
				     path_base(file->path)));
	query = strstr(proc.out, "\nGrep query\n");
	if (query && !file->words.n)
		file->words = str_split(arena, query + strlen("\nGrep query\n"), BLANKS "|");
	return true;
}

bool rule_file_check(struct arena *arena, struct rule_file *file, struct error *err)
{
	struct error missing;

	if (file->includes)
		return error_set(
			err, "%s: an #include of rules is not followed: name those files instead",
			file->path);
	/* A missing spatch is for the run itself to report, as unchecked. */
	if (*file->rules && tool_find(arena, "spatch", &missing) && !parse(arena, file, err))
		return false;
	return file->output ||
	       error_set(err,
			 "%s: it can report nothing: mark a line with '*', or call "
			 "coccilib.report.print_report() in a script that depends on report",
			 file->path);
}

/* The name in such as "name depends on other" or "script:python name"; NULL if there is none. */
static const char *section_name(struct arena *arena, const char *head)
{
	struct strv words = str_split(arena, head, BLANKS ":");
	size_t index = strchr(head, ':') ? 2 : 0;

	return index < words.n && !word_find(HEAD_KEYWORDS, words.at[index]) ? words.at[index] :
									       NULL;
}

/* Among declarations, a rule's name stands only before a dot. */
static const char *rename_uses(struct arena *arena, const char *text, const char *name,
			       const char *with)
{
	struct buf out = { .arena = arena };

	for (const char *use; (use = word_find(text, name)); text = use + strlen(name)) {
		buf_add(&out, text, (size_t)(use - text));
		buf_puts(&out, use[strlen(name)] == '.' ? with : name);
	}
	buf_puts(&out, text);
	return buf_str(&out);
}

/* Every author calls a rule "r", so the names of each file get a prefix. */
static void add_renamed(struct buf *out, const struct rule_file *file, size_t index)
{
	struct arena *arena = out->arena;
	struct smpl_section section;
	struct strv names = { 0 };
	const char *at = file->rules;

	while (next_section(arena, &at, &section)) {
		if (section_name(arena, section.head))
			strv_push_unique(arena, &names, section_name(arena, section.head));
		vec_each(name, &names) {
			const char *with = arena_printf(arena, "file%zu_%s", index, *name);

			section.head = word_replace(arena, section.head, *name, with);
			section.declarations =
				rename_uses(arena, section.declarations, *name, with);
		}
		buf_printf(out, "@%s@%s@@%s", section.head, section.declarations, section.body);
	}
	buf_puts(out, at);
}

static char *join(struct arena *arena, const struct rule_files *files)
{
	struct buf rules = { .arena = arena };
	struct strv preamble = { 0 };

	for (size_t i = 0; i < files->n; i++) {
		vec_each(line, &files->at[i]->preamble)
			strv_push_unique(arena, &preamble, *line);
		buf_printf(&rules, "\n@script:python@\n@@\nprint(\"@rule %zu\")\n\n", i);
		if (files->n > 1)
			add_renamed(&rules, files->at[i], i);
		else
			buf_puts(&rules, files->at[i]->rules);
	}
	return arena_printf(arena, "%s\n%s", strv_join(arena, &preamble, "\n"), buf_str(&rules));
}

struct smpl_rule rule_files_script(struct arena *arena, const struct rule_files *files)
{
	return (struct smpl_rule){
		.path = files->at[0]->path,
		.text = arena_printf(arena, "%s" PLANTED_RULE, join(arena, files)),
		.planted = PLANTED_SOURCE,
		.expected = PLANTED_REPORT,
		.options = rule_file_options(arena, files->at[0], files->at[0]->mode),
	};
}
