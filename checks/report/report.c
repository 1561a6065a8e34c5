// SPDX-License-Identifier: GPL-2.0-only
#include "report/report.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/outdir.h"
#include "finding/public.h"
#include "report/formats.h"

struct format {
	const char *name, *file;
	renderer *render;
};

static int append(const char *data, size_t size, void *out)
{
	buf_add(out, data, size);
	return 0;
}

void report_put_json(struct buf *out, json_t *value)
{
	json_dump_callback(value, append, out, JSON_INDENT(1) | JSON_ENSURE_ASCII);
	buf_putc(out, '\n');
	json_decref(value);
}

static void json_render(struct buf *out, const struct report_view *view)
{
	report_put_json(out, result_to_json(view->result));
}

static const struct format formats[] = {
	{ "text", "report.txt", text_render },
	{ "json", REPORT_RESULT_FILE, json_render },
	{ "mail", "review.eml", mail_render },
	{ "html", "report.html", html_render },
	{ "sarif", "report.sarif", sarif_render },
	{ "junit", "junit.xml", junit_render },
	{ "patchwork", "patchwork.json", patchwork_render },
	{ "brief", "brief.txt", brief_render },
};

static const struct format *find_format(const char *name, struct error *err)
{
	SCRATCH(scratch);
	struct strv names = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (str_eq(formats[i].name, name))
			return &formats[i];
		strv_push(scratch, &names, formats[i].name);
	}
	return error_null(err, "unknown format '%s'; the formats are %s", name,
			  strv_join(scratch, &names, ", "));
}

bool report_check_format(const char *format, struct error *err)
{
	return find_format(format, err) != NULL;
}

bool report_wants_colour(FILE *out)
{
	const char *refusal = getenv("NO_COLOR");

	return isatty(fileno(out)) && !(refusal && *refusal) && !str_eq(getenv("TERM"), "dumb");
}

bool report_render(FILE *out, const char *name, const struct result *result,
		   const struct report_options *options, struct error *err)
{
	SCRATCH(scratch);
	const struct format *format = find_format(name, err);
	struct report_view *view;
	struct buf report = { .arena = scratch };

	if (format && format->render != text_render)
		result = result_public(scratch, result, err);
	if (!format || !result)
		return false;
	view = view_new(scratch, result);
	view->options = *options;
	view->options.colour = format->render == text_render && report_wants_colour(out);
	format->render(&report, view);
	return (fputs(buf_str(&report), out) >= 0 && fflush(out) == 0) ||
	       error_errno(err, "cannot write the report");
}

void report_tell_troubles(const struct result *result)
{
	SCRATCH(scratch);
	const struct report_view *view = view_new(scratch, result);
	struct strv gaps = coverage_lines(view, UNCHECKED), notes = view_remarks(view);

	vec_each(gap, &gaps)
		fprintf(stderr, "perfvet: unchecked: %s\n", str_printable(scratch, *gap));
	vec_each(note, &notes)
		fprintf(stderr, "perfvet: note: %s\n", str_printable(scratch, *note));
}

const char *report_file_at(size_t index)
{
	return index < ARRAY_SIZE(formats) ? formats[index].file : NULL;
}

bool report_write_all(const char *dir, const struct result *result,
		      const struct report_options *options, struct error *err)
{
	SCRATCH(arena);
	const struct result *public = result_public(arena, result, err);
	const char *mail_dir = path_join(arena, dir, REPORT_MAIL_FOLDER);
	struct report_view *view;
	struct map mails;

	if (!public)
		return false;
	view = view_new(arena, public);
	view->options = *options;
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		SCRATCH(scratch);
		struct buf report = { .arena = scratch };

		if (options->keep_result && formats[i].render == json_render)
			continue;
		formats[i].render(&report, view);
		if (!outdir_write_text(path_join(scratch, dir, formats[i].file), buf_str(&report),
				       err))
			return false;
	}
	mails = mail_messages(view);
	vec_each(mail, &mails.entries)
		if (!outdir_write_text(path_join(arena, mail_dir, mail->key), mail->value, err))
			return false;
	return true;
}
