/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A .cocci file as it is written for the kernel's "make coccicheck": the explanation in its
 * header, and the mode and options in which it reports. docs/writing-a-rule.md has the format.
 */
#ifndef PERFVET_SPATCH_RULE_FILE_H
#define PERFVET_SPATCH_RULE_FILE_H

#include "base/error.h"
#include "base/vec.h"
#include "finding/rule.h"
#include "spatch/smpl.h"

/* How a rule file tells what it found. */
enum rule_output { OUTPUT_NONE, OUTPUT_LINES, OUTPUT_DIFF };

struct rule_file {
	struct rule rule; /* .stage is left to the caller */
	const char *path;
	const char *text; /* without BOM or CR */
	const char *rules; /* that text, from the first "@" on */
	struct strv preamble; /* the lines before, but for comments */
	struct strv options; /* for spatch */
	struct strv words; /* a file without any of them has no match; empty if unknown */
	const char *mode; /* the virtual rule to define; may be NULL */
	enum rule_output output;
	bool has_severity; /* its header gives one */
	bool transforms; /* in patch mode */
	bool stars, edits; /* in .mode, some line starts with "*"; with "-" or "+" */
	bool spatch_died; /* on it, by a signal or a time-out */
	bool includes; /* another rule file */
};

struct rule_files {
	struct rule_file **at;
	size_t n, cap;
};

/* Starts no process, and takes any text. */
struct rule_file *rule_file_read(struct arena *arena, const char *path, struct error *err);
/* False if spatch rejects the file, or it can report nothing. Learns its .words, if it has none. */
bool rule_file_check(struct arena *arena, struct rule_file *file, struct error *err);
/* Its options, and the one that defines the virtual rule @mode if it has that. */
struct strv rule_file_options(struct arena *arena, const struct rule_file *file, const char *mode);

/*
 * One script that runs all of @files, with the mode and options of the first, and prints
 * "@rule INDEX" before the output of each. It has a planted fault.
 */
struct smpl_rule rule_files_script(struct arena *arena, const struct rule_files *files);

#endif
