// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/toolchain.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"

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

struct toolchain toolchain_choose(struct arena *arena, const struct arch *arch, bool primary)
{
	const char *llvm = setting("LLVM"), *cc = setting("CC"), *cross = setting("CROSS_COMPILE");
	struct toolchain toolchain = { 0 };
	bool cross_named = cross && primary;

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

struct strv toolchain_checker(struct arena *arena)
{
	struct strv words = str_split(arena, setting("CHECK") ? setting("CHECK") : "", " \t");
	struct error ignored;

	if (!words.n)
		strv_push(arena, &words, "sparse");
	/* It runs in an object tree, where a relative path would lead nowhere. */
	if (strchr(words.at[0], '/') && tool_find(arena, words.at[0], &ignored))
		words.at[0] = tool_find(arena, words.at[0], &ignored);
	return words;
}
