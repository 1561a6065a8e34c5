// SPDX-License-Identifier: GPL-2.0-only
#include "configs/conditions.h"

#include <string.h>

#include "base/str.h"
#include "base/word.h"

#define NO_TARGET "it is for an architecture that perfvet has no target for"

const char *conditions_first_dead(struct arena *arena, const char *conditions,
				  const struct strv *live)
{
	for (const char *at = conditions; *at;) {
		size_t length = strcspn(at, "\n");

		if (!strv_has(live, arena_strndup(arena, conditions,
						  (size_t)(at - conditions) + length + 1)))
			return arena_strndup(arena, at, length);
		at += length + 1;
	}
	return "";
}

void conditions_options(struct arena *arena, const char *directive, struct strv *options)
{
	for (const char *at = directive; (at = strstr(at, "CONFIG_")); at += word_length(at)) {
		size_t length = word_length(at);
		const char *option = arena_strndup(arena, at, length);

		if (str_ends(option, "_MODULE"))
			option = arena_strndup(arena, at, length - strlen("_MODULE"));
		strv_push_unique(arena, options, option);
	}
}

/* Whether some option of @directive exists on @arch, or with NULL on any of ours. */
static bool options_exist(const struct build_plan *plan, const char *directive,
			  const struct arch *arch, bool *exist, bool *anywhere, struct error *err)
{
	SCRATCH(scratch);
	struct view tip = scope_view(plan->scope, plan->scope->tip);
	struct strv options = { 0 }, files;
	const struct arch *each;

	*exist = *anywhere = false;
	conditions_options(scratch, directive, &options);
	vec_each(option, &options) {
		if (!view_option_definers(scratch, plan->workspace->cache, &tip, *option, &files,
					  err))
			return false;
		*anywhere |= files.n > 0;
		vec_each(file, &files)
			for (size_t i = 0; (each = arch_at(i)); i++)
				*exist |= (!arch || each == arch) &&
					  !path_is_other_arch(*file, each->folder);
	}
	return true;
}

bool conditions_may_change(const struct build_plan *plan, const char *directive,
			   const struct arch *arch, bool *may, struct error *err)
{
	static const char *const hints[][2] = {
		{ "BITS_PER_LONG", "i386" }, { "CONFIG_64BIT", "i386" }, { "_ENDIAN", "s390" },
		{ "__aarch64__", "arm64" },  { "__arm__", "arm" },	 { "__i386__", "i386" },
		{ "__x86_64__", "x86_64" },  { "__riscv", "riscv" },	 { "__powerpc", "powerpc" },
		{ "__s390", "s390" },
	};
	bool hinted = false, anywhere;

	*may = false;
	for (size_t i = 0; i < ARRAY_SIZE(hints); i++) {
		hinted |= strstr(directive, hints[i][0]) != NULL;
		*may |= strstr(directive, hints[i][0]) && str_eq(arch->name, hints[i][1]);
	}
	return hinted || options_exist(plan, directive, arch, may, &anywhere, err);
}

static void excuse(struct plan_entry *entry, enum cause cause, const char *why)
{
	entry->cause = cause;
	entry->why = why;
}

bool conditions_excuse(const struct build_plan *plan, const char *conditions,
		       const struct strv *live, struct plan_entry *entry, struct error *err)
{
	SCRATCH(scratch);
	const char *dead = conditions_first_dead(scratch, conditions, live);
	struct strv directives = str_lines(scratch, conditions);
	const struct arch *arch;
	bool ours = false, exist, anywhere;

	for (size_t i = 0; (arch = arch_at(i)); i++)
		ours |= !path_is_other_arch(entry->file, arch->folder);
	if (!ours)
		excuse(entry, CAUSE_NO_TARGET, NO_TARGET);
	if (word_find(dead, "__KERNEL__") || word_find(dead, "__cplusplus") ||
	    strstr(dead, "__ASSEMBL") || word_find(dead, "__CHECKER__") ||
	    word_find(dead, "__GENKSYMS__"))
		excuse(entry, CAUSE_NOT_KERNEL_CODE, "it is not for the kernel's C compiler");
	vec_each(directive, &directives) {
		if (str_eq(*directive, "#if 0"))
			excuse(entry, CAUSE_DEAD_CODE, "no config can compile it");
		if (!options_exist(plan, *directive, NULL, &exist, &anywhere, err))
			return false;
		if (anywhere && !exist && !strstr(*directive, "#el") && !strchr(*directive, '!') &&
		    !str_starts(*directive, "#ifndef"))
			excuse(entry, CAUSE_NO_TARGET, NO_TARGET);
	}
	return true;
}
