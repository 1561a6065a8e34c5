// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/toolchain.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "base/tool.h"

/* How far past the oldest clang that a kernel takes to look for a clang-N. */
#define CLANG_RELEASES 30

static char kernel_root[PATH_MAX];
static bool own_sparse;

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* LLVM is "1", a folder that ends in a slash, or a suffix such as "-17". */
static const char *llvm_clang(struct arena *arena, const char *llvm)
{
	if (str_ends(llvm, "/"))
		return arena_printf(arena, "%sclang", llvm);
	return arena_printf(arena, "clang%s", *llvm == '-' ? llvm : "");
}

static const char *real_compiler(struct arena *arena, const char *command)
{
	struct strv words = str_split(arena, command, " \t");

	vec_each(word, &words)
		if (!tool_is_wrapper(*word))
			return *word;
	return "gcc";
}

void toolchain_set_kernel(const char *root)
{
	snprintf(kernel_root, sizeof(kernel_root), "%s", root);
}

/* The tree's script is read, not run. Its last "echo" for llvm is for all other architectures. */
static const char *oldest_clang(struct arena *arena, const struct arch *arch)
{
	const char *path = arena_printf(arena, "%s/scripts/min-tool-version.sh", kernel_root);
	struct error ignored;
	const char *text = *kernel_root ? fs_read(arena, path, NULL, &ignored) : NULL;
	const char *branch = text ? strstr(text, "\nllvm)") : NULL, *version = NULL;
	struct strv words = str_split(arena, branch ? branch : "", " \t\n\"");
	bool ours = false;

	for (size_t i = 0; i + 1 < words.n && !str_eq(words.at[i], ";;"); i++) {
		ours |= str_eq(words.at[i], arch->name) || str_eq(words.at[i], arch->folder);
		if (!str_eq(words.at[i], "echo"))
			continue;
		version = words.at[i + 1];
		if (ours)
			break;
	}
	return version;
}

/* Of plain "clang"; "" if there is none. */
static const char *clang_version(void)
{
	static char version[32];
	SCRATCH(scratch);
	struct proc clang = { .timeout = 60 };
	struct error ignored;

	strv_add(scratch, &clang.argv, "clang", "-dumpversion");
	if (!*version && proc_check(scratch, &clang, &ignored))
		snprintf(version, sizeof(version), "%s", str_trim(scratch, clang.out));
	return version;
}

/* "" if plain "clang" is new enough, else a suffix such as "-19"; NULL if no clang is. */
static const char *clang_suffix(struct arena *arena, const struct arch *arch)
{
	const char *oldest = oldest_clang(arena, arch);
	unsigned long major = oldest ? strtoul(oldest, NULL, 10) : 0;
	struct error ignored;

	if (!major || strverscmp(clang_version(), oldest) >= 0)
		return "";
	for (unsigned long n = major; n < major + CLANG_RELEASES; n++)
		if (tool_find(arena, arena_printf(arena, "clang-%lu", n), &ignored) &&
		    (!setting("LLVM") ||
		     tool_find(arena, arena_printf(arena, "ld.lld-%lu", n), &ignored)))
			return arena_printf(arena, "-%lu", n);
	return NULL;
}

bool toolchain_wants_clang(struct arena *arena)
{
	return setting("CC") ? str_eq(real_compiler(arena, setting("CC")), "clang") :
			       str_eq(setting("LLVM"), "1");
}

bool toolchain_has_clang(const struct arch *arch)
{
	SCRATCH(scratch);
	const char *suffix = clang_suffix(scratch, arch);

	return suffix && tool_find(scratch, arena_printf(scratch, "clang%s", suffix), NULL);
}

unsigned int toolchain_missing_clang(const struct arch *arch)
{
	SCRATCH(scratch);

	if (clang_suffix(scratch, arch))
		return 0;
	return (unsigned int)strtoul(oldest_clang(scratch, arch), NULL, 10);
}

static void renew_clang(struct arena *arena, const struct arch *arch, const char **llvm,
			const char **cc)
{
	const char *suffix = toolchain_wants_clang(arena) ? clang_suffix(arena, arch) : NULL;
	struct strv words;

	if (!suffix || !*suffix)
		return;
	if (str_eq(*llvm, "1"))
		*llvm = suffix;
	if (!*cc)
		return;
	words = str_split(arena, *cc, " \t");
	vec_each(word, &words)
		if (str_eq(*word, "clang"))
			*word = arena_printf(arena, "clang%s", suffix);
	*cc = strv_join(arena, &words, " ");
}

static const char *with_ccache(struct arena *arena, const char *command)
{
	struct error ignored;

	/* ccache cannot hash what stands behind another wrapper; CCACHE_PREFIX=distcc has both. */
	if (!str_starts(command, real_compiler(arena, command)) ||
	    !tool_find(arena, "ccache", &ignored))
		return command;
	return arena_printf(arena, "ccache %s", command);
}

static struct digest identify(struct arena *arena, const struct toolchain *toolchain,
			      const char *cross)
{
	static const char *const flags[] = { "KCFLAGS", "KCPPFLAGS", "KAFLAGS", "LLVM_IAS" };
	struct hasher hasher;

	hasher_init(&hasher, "toolchain");
	hasher_strv(&hasher, &toolchain->variables);
	tool_hash(&hasher, toolchain->compiler);
	tool_hash(&hasher, arena_printf(arena, "%sld", cross));
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		hasher_str(&hasher, setting(flags[i]));
	/* sparse's flags; kbuild has them in its saved environment. */
	if (setting("CF"))
		hasher_str(&hasher, setting("CF"));
	return hasher_finish(&hasher);
}

struct toolchain toolchain_choose(struct arena *arena, const struct arch *arch, bool primary,
				  bool clang)
{
	const char *llvm = setting("LLVM"), *cc = setting("CC"), *cross = setting("CROSS_COMPILE");
	struct toolchain toolchain = { 0 };
	bool cross_named = cross && primary;

	renew_clang(arena, arch, &llvm, &cc);
	if (clang) {
		const char *suffix = clang_suffix(arena, arch);

		cc = arena_printf(arena, "clang%s", suffix ? suffix : "");
	}
	if (!cross_named)
		cross = arch_cross_prefix(arena, arch);
	/* CC=gcc, as many shells have it, is the host's compiler and no cross compiler. */
	if (cc && !strstr(cc, "clang") &&
	    (!primary || (*cross && !cross_named && !strstr(cc, "-linux"))))
		cc = NULL;
	if (!cc)
		cc = llvm ? llvm_clang(arena, llvm) : arena_printf(arena, "%sgcc", cross);

	toolchain.compiler = real_compiler(arena, cc);
	strv_add(arena, &toolchain.variables, arena_printf(arena, "ARCH=%s", arch->name),
		 arena_printf(arena, "CC=%s", with_ccache(arena, cc)),
		 arena_printf(arena, "HOSTCC=%s",
			      with_ccache(arena, llvm ? llvm_clang(arena, llvm) : "gcc")),
		 arena_printf(arena, "CROSS_COMPILE=%s", llvm && !cross_named ? "" : cross));
	if (llvm)
		strv_push(arena, &toolchain.variables, arena_printf(arena, "LLVM=%s", llvm));
	toolchain.id = identify(arena, &toolchain, cross);
	return toolchain;
}

const char *toolchain_own_sparse(struct arena *arena)
{
	const char *data = setting("XDG_DATA_HOME"), *home = setting("HOME");

	if (!data || *data != '/')
		data = home ? path_join(arena, home, ".local/share") : NULL;
	return data ? path_join(arena, data, "perfvet/tools/sparse") : NULL;
}

bool toolchain_use_own_sparse(void)
{
	SCRATCH(scratch);
	const char *path = toolchain_own_sparse(scratch);

	own_sparse = !setting("CHECK") && path && fs_is_file(path);
	return own_sparse;
}

struct strv toolchain_checker(struct arena *arena)
{
	struct strv words = str_split(arena, setting("CHECK") ? setting("CHECK") : "", " \t");
	struct error ignored;

	if (!words.n)
		strv_push(arena, &words, own_sparse ? toolchain_own_sparse(arena) : "sparse");
	/* It runs in an object tree, where a relative path would lead nowhere. */
	if (strchr(words.at[0], '/') && tool_find(arena, words.at[0], &ignored))
		words.at[0] = tool_find(arena, words.at[0], &ignored);
	return words;
}
