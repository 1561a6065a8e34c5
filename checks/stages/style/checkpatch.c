// SPDX-License-Identifier: GPL-2.0-only
/* style_checkpatch(): scripts/checkpatch.pl on one patch. */
#include "stages/style/style.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "finding/identity.h"

#define MAIL "the.patch"
/* Ends every mail, so that a checkpatch which says nothing is found out. */
#define PLANTED \
	"diff --git a/planted b/planted\n--- a/planted\n+++ b/planted\n@@ -9,0 +10 @@\n+planted \n"

static void add_header(const struct style *style, struct buf *mail, const char *old,
		       const char *new)
{
	mode_t mode = 0;

	vec_each(file, &style->input->patch->files)
		if (str_eq(file->new_path, new))
			mode = file->new_mode;
	buf_printf(mail, "diff --git a/%s b/%s\n", old ? old : new, new ? new : old);
	if (!old || !new)
		buf_printf(mail, "%s file mode %o\n", old ? "deleted" : "new",
			   mode ? mode : MODE_FILE);
	else if (mode)
		buf_printf(mail, "new mode %o\n", mode);
	if (old && new && !str_eq(old, new))
		buf_printf(mail, "rename from %s\nrename to %s\n", old, new);
}

/* checkpatch ends a name at its first blank. */
static bool can_be_named(const char *path)
{
	return !path || !strpbrk(path, " \t\r\n");
}

/* Made anew, so that its lines are those of the tree, wherever the hunks have landed. */
static bool add_diff(struct style *style, struct buf *mail, const struct change *change,
		     bool reversed, struct error *err)
{
	struct arena *arena = style->arena;
	const char *const paths[] = { change->old_path, change->path };
	const char *const blobs[] = { change->old_blob, change->blob };
	const char *old = paths[reversed], *new = paths[!reversed];
	struct proc diff = { 0 };

	if (change->binary || !can_be_named(old) || !can_be_named(new))
		return true;
	strv_add(arena, &diff.argv, "diff", "-aup", "--label",
		 old ? path_join(arena, "a", old) : "/dev/null", "--label",
		 new ? path_join(arena, "b", new) : "/dev/null",
		 old ? blobs[reversed] : "/dev/null", new ? blobs[!reversed] : "/dev/null");
	if (!proc_run(arena, &diff, err))
		return false;
	add_header(style, mail, old, new);
	buf_puts(mail, diff.out);
	return diff.status <= 1 || error_set(err, "diff failed: %s", diff.err);
}

static const char *mail_of(struct style *style, bool reversed, struct error *err)
{
	const struct patch *patch = style->input->patch;
	struct buf mail = { .arena = style->arena };

	if (patch->log && !reversed)
		buf_printf(&mail, "From: %s\nSubject: [PATCH] %s\n\n%s\n---\n",
			   patch->author ? patch->author : "", patch->subject,
			   str_trim(style->arena, patch->log));
	vec_each(change, style->input->changes)
		if (!add_diff(style, &mail, change, reversed, err))
			return NULL;
	buf_puts(&mail, PLANTED);
	return buf_str(&mail);
}

/* Without the tree it asks neither git nor get_maintainer.pl, which take most of its time. */
static const char *run_checkpatch(struct style *style, const char *mail, struct error *err)
{
	struct arena *arena = style->arena;
	struct hasher hasher = style_hasher(style, "perl", mail);
	const struct digest key = hasher_finish(&hasher);
	const char *scripts = path_join(arena, style->view.source->root, "scripts"), *dir;
	struct proc perl = { .out = cache_get(arena, style->setup->cache, &key, NULL) };

	if (perl.out)
		return perl.out;
	dir = cache_temp_dir(arena, style->setup->cache, err);
	strv_add(arena, &perl.argv, "perl", path_join(arena, scripts, "checkpatch.pl"), "--no-tree",
		 "--no-summary", "--show-types", "--terse", "--color=never", MAIL);
	/* Not the user's own .checkpatch.conf: a robot has none. */
	strv_pushf(arena, &perl.env, "HOME=%s", dir ? dir : "");
	if (!dir || !fs_write_text(path_join(arena, dir, MAIL), mail, err) ||
	    !style_run(style, &perl, dir, scripts, 1, err))
		return NULL;
	if (!strstr(perl.out, "TRAILING_WHITESPACE"))
		return error_null(err, "checkpatch gave no answer: %s",
				  str_trim(arena, str_tail(perl.err, 2)));
	cache_put(style->setup->cache, &key, perl.out, perl.out_size);
	return perl.out;
}

/* Gives @finding the file and line that line @number of the mail stands for, if it is in a diff. */
static void place(struct style *style, const struct strv *mail, size_t number,
		  struct finding *finding)
{
	unsigned int next = 0;

	for (size_t i = 0; i < number && i < mail->n; i++) {
		const char *line = mail->at[i];

		if (str_starts(line, "diff --git a/") && strstr(line, " b/")) {
			finding->file = strstr(line, " b/") + strlen(" b/");
			next = 0;
		} else if (finding->file && str_starts(line, "@@ -") && strchr(line, '+')) {
			next = (unsigned int)strtoul(strchr(line, '+') + 1, NULL, 10);
		}
		finding->line = next;
		finding->source = next && *line == '+' ? line + 1 : NULL;
		next += next && strchr(" +", *line);
	}
	if (finding->file && !view_has(&style->view, finding->file))
		finding->line = 0;
}

/* "the.patch:LINE: ERROR:TYPE: message" */
static struct findings read_output(struct style *style, const char *mail, const char *output)
{
	struct arena *arena = style->arena;
	struct strv lines = str_lines(arena, output ? output : ""),
		    mail_lines = str_lines(arena, output ? mail : "");
	struct findings findings = { 0 };

	vec_each(line, &lines) {
		char *rest = NULL;
		size_t number = str_starts(*line, MAIL ":") ?
					strtoul(*line + strlen(MAIL ":"), &rest, 10) :
					0;
		struct finding finding = { .rule = "checkpatch" };
		const char *type;

		if (!rest || !str_starts_any(rest, ": ERROR:", ": WARNING:", ": CHECK:"))
			continue;
		type = strchr(rest + 1, ':') + 1;
		finding.key = arena_strndup(arena, type, word_length(type));
		type += word_length(type);
		finding.message =
			arena_printf(arena, "%s (%s)", type + strspn(type, ": "), finding.key);
		/* It says these of the commit message when it has come to the diff, or to the end. */
		if (!str_is_any(finding.key, "MISSING_SIGN_OFF", "NO_AUTHOR_SIGN_OFF",
				"FROM_SIGN_OFF_MISMATCH", "COMMIT_MESSAGE")) {
			finding.severity =
				str_starts(rest, ": ERROR") ? SEVERITY_WARNING : SEVERITY_NOTE;
			place(style, &mail_lines, number, &finding);
		}
		if (!str_eq(finding.file, "planted"))
			vec_push(arena, &findings, finding);
	}
	return findings;
}

/* An error that the removed lines had too is not the patch's: the reversed patch shows those. */
static bool excuse_old_errors(struct style *style, struct findings *findings, struct error *err)
{
	const char *mail = mail_of(style, true, err);
	const char *output = mail ? run_checkpatch(style, mail, err) : NULL;
	struct findings before = read_output(style, mail, output);

	vec_each(finding, findings) {
		vec_each(old, &before) {
			if (finding->severity == SEVERITY_NOTE || !finding->file ||
			    !str_eq(old->message, finding->message) ||
			    !(str_eq(changes_rename(style->input->changes, old->file),
				     finding->file) ||
			      (old->source && str_eq(old->source, finding->source))))
				continue;
			old->message = NULL;
			finding->severity = SEVERITY_NOTE;
			finding->cure =
				"Nothing is needed: checkpatch says so of the lines that the patch removes, too.";
		}
	}
	return output != NULL;
}

/* Whether the macro on @line stands for a list, an initialiser or a string, and not a value. */
static bool is_no_value(const char *const *line)
{
	const char *at = strstr(*line, "define");
	int depth = 0;

	for (; at; at = str_ends(*line, "\\") ? *++line : NULL) {
		for (; *at; at++) {
			depth += (*at == '(') - (*at == ')');
			if (strchr("{#\"", *at) || (!depth && strchr(",;", *at)) ||
			    str_starts(at, "] ="))
				return true;
		}
	}
	return false;
}

/* Two errors that no edit could cure, and that the tables of most PMU drivers draw. */
static bool is_beyond_cure(struct style *style, const struct finding *finding)
{
	const char *text =
		finding->line ? view_read(style->arena, &style->view, finding->file) : NULL;
	struct strv lines = str_lines(style->arena, text ? text : "");
	const char *line = text && finding->line <= lines.n ? lines.at[finding->line - 1] : "";
	const char *macro = line + strspn(line, " \t");

	if (str_eq(finding->key, "COMPLEX_MACRO"))
		return *line && is_no_value(&lines.at[finding->line - 1]);
	/* A macro makes a string of a name such as read-count-return. */
	return str_eq(finding->key, "SPACING") && strstr(finding->message, "that '-'") &&
	       macro[strspn(macro, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] == '(' &&
	       str_ends(line, "),");
}

void style_checkpatch(struct style *style)
{
	struct error err;
	const char *mail = mail_of(style, false, &err);
	const char *output = mail ? run_checkpatch(style, mail, &err) : NULL;
	struct findings findings = read_output(style, mail, output);
	bool errors = false;

	vec_each(finding, &findings) {
		if (finding->severity != SEVERITY_NOTE && is_beyond_cure(style, finding)) {
			finding->severity = SEVERITY_NOTE;
			finding->cure =
				"Nothing is needed: checkpatch takes this for an expression.";
		}
		errors |= finding->file && finding->severity != SEVERITY_NOTE;
	}
	if (!output || (errors && !excuse_old_errors(style, &findings, &err))) {
		style_cover(style, "checkpatch", NULL, CAUSE_TOOL_FAILED, err.text);
		return;
	}
	vec_each(finding, &findings)
		style_add(style, *finding);
	vec_each(path, &style->setup->scope->touched)
		if (can_be_named(*path))
			style_cover(style, "checkpatch", *path, CAUSE_NONE, NULL);
		else
			style_cover(style, "checkpatch", *path, CAUSE_OUT_OF_SCOPE,
				    "checkpatch cannot read its name");
}
