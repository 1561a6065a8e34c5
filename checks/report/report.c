// SPDX-License-Identifier: GPL-2.0-only
#include "report/report.h"

#include "base/fs.h"
#include "base/str.h"

bool report_check_format(const char *format, struct error *err)
{
	return str_eq(format, "text") || str_eq(format, "json") ||
	       error_set(err, "unknown format '%s'", format);
}

bool report_render(FILE *out, const char *format, const struct result *result,
		   const struct report_options *options, struct error *err)
{
	SCRATCH(scratch);

	(void)options;
	if (str_eq(format, "json")) {
		json_dumpf(json_keep(scratch, result_to_json(result)), out, JSON_INDENT(1));
	} else {
		vec_each(finding, &result->findings)
			fprintf(out, "%s:%u: %s: %s [%s]\n", finding->file ? finding->file : "",
				finding->line, severity_name(finding->severity), finding->message,
				finding->rule);
		vec_each(entry, &result->coverage[UNCHECKED])
			fprintf(out, "unchecked: %s: %s\n", entry->what, entry->why);
		fprintf(out, "%s\n", verdict_name(result_verdict(result)));
	}
	return fflush(out) == 0 || error_errno(err, "cannot write the report");
}

bool report_write_all(const char *dir, const struct result *result,
		      const struct report_options *options, struct error *err)
{
	SCRATCH(scratch);
	FILE *out =
		fs_mkdirs(dir, err) ? fopen(path_join(scratch, dir, "result.json"), "we") : NULL;
	bool ok = out && report_render(out, "json", result, options, err);

	if (out)
		fclose(out);
	return ok;
}
