/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the text of a Makefile or Kconfig file says in its plain, common forms. These are
 * hints that save calls of make, which has the last word (kbuild/compile_cmd.h).
 */
#ifndef PERFVET_TREE_MAKEFILE_H
#define PERFVET_TREE_MAKEFILE_H

#include "base/map.h"
#include "base/vec.h"

struct view;

/* Any tree's files. .read gives NULL for one that is absent. */
struct file_reader {
	const char *(*read)(struct arena *arena, const void *context, const char *path);
	const void *context;
};

struct file_reader view_reader(const struct view *view);

enum linkage { LINKAGE_UNKNOWN, LINKAGE_BUILT_IN, LINKAGE_MODULAR };

/* The Kconfig entry that decides whether the C file @file is built, or only its type; may be NULL. */
const char *makefile_entry(struct arena *arena, struct file_reader reader, const char *file);
/* Whether the C file @file can be built into a module. */
enum linkage makefile_linkage(struct file_reader reader, const char *file);

/* Whether a Makefile in the folder of @file, or above it, names its object. */
bool makefile_names(const struct view *view, const char *file);
/* The options of which one must be set for @file to be built; none if that is not plain. */
struct strv makefile_options(struct arena *arena, const struct view *view, const char *file);

/* The same as a Kconfig condition, with those of its folders: "y && (A || B) && (PCI)". */
const char *makefile_condition(struct arena *arena, const struct view *view, const char *file);
/* 'y', 'm' or 'n': how a config with these @values ("CONFIG_PCI" -> "y") builds such a file. */
char makefile_condition_value(const char *condition, const struct map *values);

/* Adds the sources of the objects that @line of the Makefile in @dir names, absent ones too. */
void makefile_line_sources(struct arena *arena, const struct view *view, const char *dir,
			   const char *line, struct strv *files);
/* Those, with all in the folders that it names, and all that a name with a variable may mean. */
void makefile_line_reach(struct arena *arena, const struct view *view, const char *dir,
			 const char *line, struct strv *files);
/* Adds those of the lines that mention @option, which may be NULL. */
void makefile_option_sources(struct arena *arena, const struct view *view, const char *dir,
			     const char *option, struct strv *files);
/* The "CONFIG_FOO" whose entry holds @line, counted from 1, of a Kconfig file; or NULL. */
const char *kconfig_option_at(struct arena *arena, const struct strv *lines, size_t line);

#endif
