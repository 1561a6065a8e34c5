/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a path of the kernel tree is, by its name alone.
 */
#ifndef PERFVET_TREE_PATHS_H
#define PERFVET_TREE_PATHS_H

#include <stdbool.h>

enum path_kind {
	PATH_OTHER, /* documentation, device trees, tools: nothing that perfvet checks */
	PATH_C,
	PATH_ASSEMBLY,
	PATH_HEADER,
	PATH_KCONFIG, /* it can change a .config */
	PATH_MAKEFILE, /* it can change only which objects a folder builds, and how */
	PATH_GENERATOR, /* scripts and tables that generated headers can come from */
};

enum path_kind path_kind(const char *path);
bool path_is_code(const char *path);
/* A Makefile or a Kconfig file. */
bool path_is_build_file(const char *path);
/* The kernel's own, which only a link reads. */
bool path_is_linker_script(const char *path);
/* Kernel code that perfvet cannot compile by itself: a linker script, or Rust. */
bool path_needs_link(const char *path);
/* Below include/ or arch/NAME/include/, where any file can reach it. */
bool path_is_public_header(const char *path);
bool path_is_perf(const char *path);
/* Whether @path lies in arch/ but not in arch/@folder/. */
bool path_is_other_arch(const char *path, const char *folder);
/* Whether make would read it as one plain word. */
bool path_is_plain(const char *path);

#endif
