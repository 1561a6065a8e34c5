// SPDX-License-Identifier: GPL-2.0-only
#include "tree/paths.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"

static bool matches(const char *path, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, path, 0) == 0)
			return true;
	return false;
}

#define MATCHES(path, ...) matches(path, (const char *const[]){ __VA_ARGS__, NULL })

enum path_kind path_kind(const char *path)
{
	const char *name = path_base(path);

	if (MATCHES(path, "scripts/kconfig/*", "kernel/configs/tiny*", "Makefile") ||
	    fnmatch("arch/*/Makefile", path, FNM_PATHNAME) == 0)
		return PATH_KCONFIG;
	if (MATCHES(path, "scripts/*", "tools/objtool/*", "arch/*/tools/*", "Kbuild"))
		return PATH_GENERATOR;
	if (MATCHES(path, "tools/*", "*/boot/dts/*", "include/dt-bindings/*", "*.lds.S"))
		return PATH_OTHER;
	if (str_starts(name, "Kconfig"))
		return PATH_KCONFIG;
	if (MATCHES(path, "Documentation/*", "samples/*", "LICENSES/*"))
		return PATH_OTHER;
	if (MATCHES(path, "*.tbl", "*.bc", "*include/*Kbuild", "arch/*vdso*/Makefile"))
		return PATH_GENERATOR;
	if (MATCHES(name, "Makefile*", "Kbuild*", "*.mk"))
		return PATH_MAKEFILE;
	if (str_ends(name, ".c"))
		return PATH_C;
	if (str_ends(name, ".S"))
		return PATH_ASSEMBLY;
	return str_ends(name, ".h") ? PATH_HEADER : PATH_OTHER;
}

bool path_is_code(const char *path)
{
	enum path_kind kind = path_kind(path);

	return kind == PATH_C || kind == PATH_ASSEMBLY || kind == PATH_HEADER;
}

bool path_is_build_file(const char *path)
{
	return path_kind(path) == PATH_MAKEFILE || path_kind(path) == PATH_KCONFIG;
}

bool path_is_linker_script(const char *path)
{
	return MATCHES(path, "arch/*/kernel/vmlinux.lds.S");
}

bool path_needs_link(const char *path)
{
	return MATCHES(path, "*.lds.S", "*.rs") &&
	       !MATCHES(path, "tools/*", "scripts/*", "samples/*", "Documentation/*");
}

bool path_is_public_header(const char *path)
{
	return !str_ends(path, "Kbuild") &&
	       (str_starts(path, "include/") ||
		fnmatch("arch/*/include", path, FNM_PATHNAME | FNM_LEADING_DIR) == 0);
}

bool path_is_perf(const char *path)
{
	return path_kind(path) != PATH_OTHER &&
	       MATCHES(path, "kernel/events/*", "drivers/perf/*", "arch/*/events/*",
		       "arch/*/perf/*", "arch/*/kernel/perf_*", "include/linux/perf/*",
		       "*include/*/perf_*.h", "*include/*/hw_breakpoint.h");
}

bool path_is_other_arch(const char *path, const char *folder)
{
	const char *rest = str_after(path, "arch/");

	return rest && strchr(rest, '/') && !path_below(rest, folder);
}

bool path_is_plain(const char *path)
{
	for (; *path; path++)
		if (!isalnum((unsigned char)*path) && !strchr("+,-./_", *path))
			return false;
	return true;
}
