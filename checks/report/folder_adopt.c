// SPDX-License-Identifier: GPL-2.0-only
/*
 * An --out folder without a list of files: one of the first release, or an artifact that lost its
 * hidden files. A file is taken for ours only if both its content and its time say so.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/outdir.h"
#include "kbuild/target.h"
#include "report/folder.h"
#include "report/report.h"

/* Seconds within which one run writes its reports, or copies a kernel's files. */
#define BURST 10
#define MAIL_START "From perfvet Mon Sep 17 00:00:00 2001\n"
/* Written by every run, and of no use to edit, so its time is that of the run. */
#define ANCHOR "patchwork.json"

/* How a file starts and ends, and a text in it. */
struct look {
	const char *name, *start, *mark, *end;
};

static const struct look reports[] = {
	{ ANCHOR, "[]\n", "", "[]\n" },
	{ ANCHOR, "[", "\"context\": \"perfvet\"", "]\n" },
	{ "report.txt", "", "\nVerdict: ", ")\n" },
	{ REPORT_RESULT_FILE, "{\n \"schema\": 1,\n \"verdict\": ", "", "\n}\n" },
	{ "review.eml", MAIL_START, "", "\n" },
	{ "report.html", "<!DOCTYPE html>", "<title>perfvet: ", "</html>\n" },
	{ "report.sarif", "{", "\"name\": \"perfvet\"", "\n}\n" },
	{ "junit.xml", "<?xml", "<testsuites name=\"perfvet\"", "</testsuites>\n" },
};

/* 0 unless it is a plain file. */
static time_t written_at(const char *path)
{
	struct stat info;

	return lstat(path, &info) == 0 && S_ISREG(info.st_mode) ? info.st_mtime : 0;
}

static bool written_with(const char *path, time_t time)
{
	return written_at(path) && llabs(written_at(path) - time) <= BURST;
}

static bool looks(const char *path, const char *start, const char *mark, const char *end)
{
	SCRATCH(scratch);
	size_t size;
	const char *text = fs_read(scratch, path, &size, NULL);

	return text && str_starts(text, start) && memmem(text, size, mark, strlen(mark)) &&
	       str_ends(text, end);
}

static bool is_brief(const char *path)
{
	SCRATCH(scratch);
	const char *text = fs_read(scratch, path, NULL, NULL);
	struct strv lines = str_lines(scratch, text ? text : "?");

	vec_each(line, &lines)
		if (!str_starts(*line, "ERROR: ") && !str_starts(*line, "NOTE: "))
			return false;
	return true;
}

/* review.eml is the mails, one after the other, so an edit of either shows. */
static bool adopt_mails(const char *dir, time_t run, struct error *err)
{
	SCRATCH(scratch);
	struct strv paths = out_folder_list(scratch, dir, REPORT_MAIL_FOLDER);
	const char *mbox = path_join(scratch, dir, "review.eml");
	const char *all = outdir_owns(mbox) ? fs_read(scratch, mbox, NULL, err) : NULL;

	vec_each(path, &paths) {
		const char *mail =
			written_with(*path, run) ? fs_read(scratch, *path, NULL, err) : NULL;
		const char *at =
			all && mail && str_starts(mail, MAIL_START) ? strstr(all, mail) : NULL;

		if (at && (!at[strlen(mail)] || str_starts(at + strlen(mail), "\n" MAIL_START)) &&
		    !outdir_adopt(*path, err))
			return false;
	}
	return true;
}

static bool is_our_kernel_file(const char *path, bool linked)
{
	SCRATCH(scratch);
	const char *name = path_base(path), *dir = path_dir(scratch, path);
	const char *config = path_join(scratch, dir, "config");
	time_t copied = written_at(path_join(scratch, dir, "build.log"));

	if (str_starts(name, "boot-"))
		return looks(path, "", "perfvet", "");
	/* A failed link leaves build.log alone. Any other copies all four at once. */
	if (str_eq(name, "build.log") && linked)
		return true;
	return written_with(path, copied) && written_with(config, copied) &&
	       looks(config, "#\n# Automatically generated file", "", "") &&
	       (!str_eq(name, "vmlinux") || looks(path, "\177ELF", "", ""));
}

static bool tried_link(const char *path, const char *arch)
{
	SCRATCH(scratch);
	struct error ignored;
	const struct result *result = result_load(scratch, path, &ignored);

	for (enum coverage_kind kind = CHECKED; result && kind <= UNCHECKED; kind++)
		vec_each(entry, &result->coverage[kind])
			if (str_eq(entry->what, "vmlinux") && entry->target &&
			    str_starts(entry->target, arch))
				return true;
	return false;
}

static bool adopt_kernels(const char *dir, time_t run, struct error *err)
{
	SCRATCH(scratch);
	const char *result = path_join(scratch, dir, REPORT_RESULT_FILE);
	struct strv names;

	if (!fs_list(scratch, dir, &names, err))
		return false;
	vec_each(name, &names) {
		const char *arch = arena_strndup(scratch, *name, strcspn(*name, "-"));
		struct strv paths;
		bool linked;

		if (!arch_find(arch) && !str_eq(*name, "logs"))
			continue;
		paths = out_folder_list(scratch, dir, *name);
		linked = outdir_owns(result) && tried_link(result, arch);
		vec_each(path, &paths)
			if (written_at(*path) && written_at(*path) <= run + BURST &&
			    is_our_kernel_file(*path, linked) && !outdir_adopt(*path, err))
				return false;
	}
	return true;
}

bool out_folder_adopt(const char *dir, struct error *err)
{
	SCRATCH(scratch);
	const char *brief = path_join(scratch, dir, "brief.txt");
	time_t run = written_at(path_join(scratch, dir, ANCHOR));

	/* Without these two, a result.json is one that the user saved from --format json. */
	if (!run || !written_with(brief, run))
		return true;
	if (is_brief(brief) && !outdir_adopt(brief, err))
		return false;
	for (const struct look *look = reports; look < reports + ARRAY_SIZE(reports); look++) {
		const char *path = path_join(scratch, dir, look->name);

		if (written_with(path, run) && looks(path, look->start, look->mark, look->end) &&
		    !outdir_adopt(path, err))
			return false;
	}
	return adopt_mails(dir, run, err) && adopt_kernels(dir, run, err);
}
