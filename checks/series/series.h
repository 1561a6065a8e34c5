/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A stack of patches, read from whatever --series names.
 */
#ifndef PERFVET_SERIES_SERIES_H
#define PERFVET_SERIES_SERIES_H

#include <sys/types.h>

#include "base/error.h"
#include "finding/result.h"

/* Each is far above any real series. */
#define SERIES_MAX_BYTES ((size_t)64 << 20)
#define SERIES_MAX_PATCHES 1000
#define SERIES_MAX_MAILS 5000
#define SERIES_MAX_FILES 20000

struct hunk {
	unsigned int old_start, old_count, new_start, new_count; /* as the patch says */
	const char *text; /* from its "@@" line on */
	size_t size; /* of the text, which may hold a NUL */
};

struct patch_file {
	const char *old_path, *new_path; /* NULL for a new, or a deleted, file */
	bool binary;
	VEC(struct hunk) hunks;
	bool copy; /* the old path stays */
	mode_t old_mode, new_mode; /* 0 unless the patch sets or changes the mode */
	const char *index, *literal; /* a binary file's "index" line and data */
};

/* Where the text of a patch stops making sense. */
struct patch_damage {
	const char *why; /* NULL if it is sound */
	const char *path, *line;
	const char *fix; /* if more exact than the usual one */
	unsigned int hunk; /* from 1; 0 if it is in none */
	bool by_mailer; /* it looks wrapped, or stripped of white space */
};

struct manifest_config {
	const char *arch; /* NULL for all */
	const char *line; /* "CONFIG_FOO=y" */
	size_t number; /* of its line in the manifest */
};

/* What a series folder promises in its "manifest". */
struct manifest {
	const char *path;
	const char *tested_on; /* Debian's version, or NULL */
	struct strv contracts; /* absolute paths */
	VEC(struct manifest_config) configs;
	struct strv fixes; /* boot scenarios that the series makes pass */
	bool boot_all; /* every boot scenario is mandatory */
};

struct patch {
	unsigned int number; /* from 1, over the whole stack */
	const char *subject; /* without [PATCH ...]; the file's name for a plain diff */
	const char *mail_subject, *author, *message_id, *commit; /* each may be NULL */
	const char *log; /* the commit message below its subject; NULL for a plain diff */
	struct envelope envelope;
	const char *origin; /* the file or range that it came from */
	const struct manifest *manifest; /* of its folder, or NULL */
	const char *diff;
	size_t diff_size;
	VEC(struct patch_file) files;
	struct patch_damage damage;
	bool quilt; /* listed in a "series" file, so it may apply with fuzz */
	bool flowed; /* it was sent as format=flowed */
};

/* A mail, attachment, file or commit of the input that is not applied. */
struct aside {
	const char *what, *why;
};

struct asides {
	struct aside *at;
	size_t n, cap;
};

struct series {
	VEC(struct patch) patches;
	/* The commit that the first patch applies to, if the repository has it; else NULL. */
	const char *base;
	struct asides asides;
	struct strv notes; /* for the report: "took v2 and left v1", ... */
	/* If the first .whole_count patches are a range with merges: its net diff, as one patch. */
	struct series *whole;
	size_t whole_count;
	size_t bytes, files; /* so far, for the limits */
};

/*
 * Appends the patches of @spec: a file, "-", a folder, or a range of the git checkout
 * @repo (may be NULL). A NULL @spec is the branch of @repo against its upstream.
 */
bool series_load(struct arena *arena, struct series *series, const char *spec, const char *repo,
		 struct error *err);
/* Whether @patch, of @series, is the first of a folder that has a manifest. */
bool series_starts_manifest(const struct series *series, const struct patch *patch);

/* One series of a mailbox. */
struct mailbox_entry {
	const char *title;
	const char *refusal; /* why it cannot be reviewed, or NULL */
	struct series series;
};

struct series_list {
	VEC(struct mailbox_entry) entries;
	struct series rest; /* has the notes, and what was set aside, of no entry */
};

/* As series_load(), but each series that @spec holds becomes an entry of its own. */
bool mailbox_load(struct arena *arena, struct series_list *mailbox, const char *spec,
		  const char *repo, struct error *err);

#endif
