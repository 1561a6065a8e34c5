/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whole trees of files: listing them quickly, and changing them without ever
 * following a symlink or writing into a file that has another hard link.
 */
#ifndef PERFVET_BASE_TREE_H
#define PERFVET_BASE_TREE_H

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/vec.h"

/* Modes as git has them. */
#define MODE_FILE ((mode_t)0100644)
#define MODE_PROGRAM ((mode_t)0100755)
#define MODE_LINK ((mode_t)0120000)

#define NS_PER_SECOND INT64_C(1000000000)

struct tree_file {
	const char *path; /* below the root */
	mode_t mode; /* 0 for a socket, a pipe or a device */
	int64_t size, mtime, ctime; /* times in ns */
};

struct tree_list {
	VEC(struct tree_file) files; /* in the order of tree_path_order() */
	uint64_t disk; /* bytes in use, less those of files with another hard link */
	uint64_t shared_disk; /* the bytes of those */
};

/* Lists all but the folders, and leaves out whatever @skip (may be NULL) is true of. */
bool tree_scan(struct arena *arena, const char *root, bool (*skip)(const char *path, bool folder),
	       struct tree_list *list, struct error *err);
/* As strcmp(), but a folder's files stay together. */
int tree_path_order(const char *left, const char *right);
const struct tree_file *tree_find(const struct tree_list *list, const char *path);
/* Whether mode, size and mtime are equal. */
bool tree_same_stamp(const struct tree_file *left, const struct tree_file *right);
int64_t tree_now(void);

/* Whether @path is relative and has no empty, ".", ".." or ".git" part. */
bool tree_path_is_safe(const char *path);
/* The mode of a file or symlink; 0 for anything else, or nothing. */
mode_t tree_mode(const char *root, const char *path);
/* A file's content, or a symlink's target. */
char *tree_read(struct arena *arena, const char *root, const char *path, size_t *size,
		struct error *err);

/* Start one as: struct tree_writer writer = { .root = root }; */
struct tree_writer {
	const char *root;
	char ready[4096]; /* the last folder known to be a real one */
};

/* Both replace whatever is in the way. The first gives the present time, the second keeps it. */
bool tree_put(struct tree_writer *writer, const char *path, mode_t mode, const char *data,
	      size_t size, struct error *err);
bool tree_link(struct tree_writer *writer, const char *from_root, const struct tree_file *file,
	       struct error *err);
/* Also removes the folders that this leaves empty. A missing file is no error. */
bool tree_remove(struct tree_writer *writer, const char *path, struct error *err);

#endif
