// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/offer.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "csrc/program.h"

/* An object may be part of a composite one, and that of another. */
#define MAX_COMPOSITES 3
#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

static void read_members(struct arena *arena, const struct token_list *code, struct offer *offer)
{
	vec_each(token, code) {
		const struct token *open = &code->at[token->brace];

		if (token->kind != TOKEN_WORD || token->brace < 2 || !token_is(open - 1, "pmu") ||
		    !token_is(open - 2, "struct"))
			continue;
		if (token_is(token + 1, ";") ||
		    (token_is(token - 1, "*") && token_is(token - 2, "(")))
			strv_push(arena, &offer->members, token->text);
	}
}

bool offer_read(struct arena *arena, struct sources *sources, struct offer *offer,
		struct error *err)
{
	const char *text = sources_get(sources, OFFER_HEADER)->text;
	const char *core = sources_get(sources, OFFER_CORE)->text;
	struct tokens tokens;

	*offer = (struct offer){ 0 };
	if (!text)
		return error_set(err, "%s has no %s: name the top folder of a Linux source tree",
				 sources->tree, OFFER_HEADER);
	tokens_read(arena, text, &tokens);
	read_members(arena, &tokens.code, offer);
	if (!strv_has(&offer->members, "event_init"))
		return error_set(err, "%s/%s defines no struct pmu with an event_init: restore it",
				 sources->tree, OFFER_HEADER);
	vec_each(token, &tokens.directives)
		if (str_starts(token->text, "PERF_PMU_CAP_"))
			strv_push(arena, &offer->capabilities, token->text);
	offer->sibling_walk_needs_context = text_word(text, text, "lockdep_assert_event_ctx");
	offer->revokes = text_word(text, text, "PERF_EVENT_STATE_REVOKED");
	offer->throttles_groups = core && text_word(core, core, "perf_event_throttle_group");
	offer->contexts_in_pmu = strv_has(&offer->members, "pmu_cpu_context");
	return true;
}

enum linkage { LINKAGE_UNKNOWN, LINKAGE_BUILT_IN, LINKAGE_MODULAR };

static enum linkage option_in(struct arena *arena, const char *kconfig, const char *option)
{
	const char *entry = text_word(kconfig, kconfig, arena_printf(arena, "config %s", option));
	struct strv words;

	if (!entry)
		entry = text_word(kconfig, kconfig, arena_printf(arena, "menuconfig %s", option));
	if (!entry)
		return LINKAGE_UNKNOWN;
	words = str_split(arena, arena_strndup(arena, entry, strnlen(entry, 1000)), " \t\r\n");
	vec_each(word, &words)
		if (name_in(*word, "tristate def_tristate bool def_bool"))
			return strstr(*word, "tristate") ? LINKAGE_MODULAR : LINKAGE_BUILT_IN;
	return LINKAGE_UNKNOWN;
}

static enum linkage option_linkage(struct arena *arena, struct sources *sources, const char *folder,
				   const char *option)
{
	const char *text;

	for (;; folder = path_dir(arena, folder)) {
		const char *path = path_normal(arena, path_join(arena, folder, "Kconfig"));
		enum linkage linkage;

		text = sources_get(sources, path)->text;
		linkage = text ? option_in(arena, text, option) : LINKAGE_UNKNOWN;

		if (linkage)
			return linkage;
		if (str_eq(folder, "."))
			break;
	}
	text = sources_get(sources, "init/Kconfig")->text;
	return text ? option_in(arena, text, option) : LINKAGE_UNKNOWN;
}

/* The variable, such as "obj-$(CONFIG_X)", to which @makefile adds @object. */
static const char *listed_in(struct arena *arena, const char *makefile, const char *object)
{
	for (const char *at = text_word(makefile, makefile, object); at;
	     at = text_word(makefile, at + 1, object)) {
		const char *line = at;

		while (line > makefile &&
		       (line[-1] != '\n' || (line > makefile + 1 && line[-2] == '\\')))
			line--;
		line += strspn(line, " \t");
		if (at > line && *line != '#' && strchr(" \t=", at[-1]))
			return arena_strndup(arena, line, strcspn(line, " \t:+="));
	}
	return NULL;
}

static enum linkage object_linkage(struct arena *arena, struct sources *sources, const char *folder,
				   const char *object)
{
	const char *path = path_normal(arena, path_join(arena, folder, "Makefile"));
	const char *makefile = sources_get(sources, path)->text;

	for (int i = 0; makefile && i < MAX_COMPOSITES; i++) {
		const char *variable = listed_in(arena, makefile, object);
		const char *option = variable ? str_after(variable, "obj-$(CONFIG_") : NULL;
		const char *dash = variable ? strrchr(variable, '-') : NULL;

		if (option)
			return option_linkage(
				arena, sources, folder,
				arena_strndup(arena, option, strspn(option, WORD_CHARACTERS)));
		if (!dash)
			break;
		if (str_starts(variable, "obj-"))
			return str_eq(dash, "-m") ? LINKAGE_MODULAR : LINKAGE_BUILT_IN;
		object = arena_printf(arena, "%.*s.o", (int)(dash - variable), variable);
	}
	return LINKAGE_UNKNOWN;
}

bool offer_modular(struct sources *sources, const char *path)
{
	SCRATCH(scratch);
	const char *text = sources_get(sources, path)->text;
	const char *folder = path_dir(scratch, path);

	for (;; folder = path_dir(scratch, folder)) {
		const char *name = str_eq(folder, ".") ? path : path + strlen(folder) + 1;
		enum linkage linkage =
			object_linkage(scratch, sources, folder,
				       arena_printf(scratch, "%.*so", (int)strlen(name) - 1, name));

		if (linkage)
			return linkage == LINKAGE_MODULAR;
		if (str_eq(folder, "."))
			return text && text_word(text, text, "MODULE_LICENSE");
	}
}

bool offer_realtime(struct sources *sources, const char *path)
{
	SCRATCH(scratch);
	const char *text;

	if (!path_arch(path))
		return true;
	text = sources_get(sources,
			   arena_printf(scratch, "%.*sKconfig", (int)path_arch(path), path))
		       ->text;
	return text && text_word(text, text, "ARCH_SUPPORTS_RT");
}
