// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/modules.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "guest/module/abi.h"

#define SOURCES "checks/guest/module"

/* NOSTDINC_FLAGS come before the kernel's own -I. */
static const char common_rules[] =
	"NOSTDINC_FLAGS += -I$(src)/include\n"
	"ccflags-y += -DCONFIG_ACPI=1 -DCONFIG_RESET_CONTROLLER=1 -include $(src)/include/license.h\n";

/* Maps each file of the mock in @dir to its text. */
static bool read_sources(struct arena *arena, const char *dir, struct map *files, struct error *err)
{
	const char *root = data_path(arena, path_join(arena, SOURCES, dir), err);
	struct strv names;

	if (!root || !fs_list(arena, root, &names, err))
		return false;
	vec_each(name, &names) {
		const char *text, *path = path_normal(arena, path_join(arena, dir, *name));

		if (!str_ends_any(*name, ".c", ".h"))
			continue;
		text = fs_read(arena, path_join(arena, root, *name), NULL, err);
		if (!text)
			return false;
		map_put(arena, files, path, text);
	}
	return true;
}

static bool start(struct arena *arena, struct external_modules *modules, struct buf *rules,
		  struct error *err)
{
	*modules = (struct external_modules){ 0 };
	buf_puts(rules, common_rules);
	return read_sources(arena, "include", &modules->files, err) &&
	       read_sources(arena, "include/asm-generic", &modules->files, err);
}

static void add_module(struct external_modules *modules, struct buf *rules, const char *name,
		       const struct strv *sources)
{
	vec_add(rules->arena, &modules->list)->name = name;
	buf_printf(rules, "obj-m += %s.o\n", name);
	vec_each(source, sources)
		buf_printf(rules, "%s-y += %.*so\n", name, (int)strlen(*source) - 1, *source);
}

bool modules_of_mock(struct arena *arena, struct external_modules *modules, struct error *err)
{
	struct buf rules = { .arena = arena };
	struct strv sources = { 0 };

	if (!start(arena, modules, &rules, err) || !read_sources(arena, ".", &modules->files, err))
		return false;
	vec_each(file, &modules->files.entries)
		if (str_ends(file->key, ".c"))
			strv_push(arena, &sources, file->key);
	add_module(modules, &rules, MOCK_MODULE, &sources);
	buf_puts(&rules, "KASAN_SANITIZE := n\nUBSAN_SANITIZE := n\n");
	map_put(arena, &modules->files, "Kbuild", buf_str(&rules));
	return true;
}

/* The word that follows each @prefix in @text. */
static struct strv names_after(struct arena *arena, const char *text, const char *prefix)
{
	struct strv names = { 0 };

	for (const char *at = text; at && (at = strstr(at, prefix));) {
		at += strlen(prefix);
		strv_push_unique(arena, &names, arena_strndup(arena, at, word_length(at)));
	}
	return names;
}

static bool add_wraps(struct buf *rules, struct error *err)
{
	struct map files = { 0 };

	if (!read_sources(rules->arena, ".", &files, err))
		return false;
	vec_each(file, &files.entries) {
		struct strv hooks = names_after(rules->arena, file->value, "\nHOOK(");

		vec_each(hook, &hooks)
			buf_printf(rules, "WRAPS += --wrap=%s\n", *hook);
	}
	return true;
}

/* The options of its own folder choose a driver's optional parts, such as CONFIG_ARM_CCI400_PMU. */
static void add_options(struct buf *rules, const char *text, const char *kconfig)
{
	struct strv options = names_after(rules->arena, text, "CONFIG_");

	vec_each(option, &options)
		if (kconfig && **option &&
		    word_find(kconfig, arena_printf(rules->arena, "config %s", *option)))
			buf_printf(rules, "ccflags-y += -DCONFIG_%s=1\n", *option);
}

/* As the kernel names it. */
static const char *module_name(struct arena *arena, const char *source)
{
	char *name = arena_strdup(arena, subject_stem(arena, source));

	for (char *at = name; *at; at++)
		if (!is_word_char(*at))
			*at = '_';
	return name;
}

bool modules_of_driver(struct arena *arena, const struct view *view,
		       const struct mock_subject *subject, struct external_modules *modules,
		       struct error *err)
{
	const char *dir = path_dir(arena, subject->path);
	const char *kconfig = view_read(arena, view, path_join(arena, dir, "Kconfig"));
	struct buf rules = { .arena = arena };
	struct strv parts = { 0 };

	if (!start(arena, modules, &rules, err) || !add_wraps(&rules, err))
		return false;
	vec_each(header, &subject->headers)
		map_put(arena, &modules->files, *header, view_read(arena, view, *header));
	vec_each(source, &subject->sources) {
		const char *text = view_read(arena, view, *source), *name;

		if (!text || !path_is_plain(*source))
			return error_set(err, "kbuild cannot build %s; rename it", *source);
		map_put(arena, &modules->files, *source, text);
		add_options(&rules, text, kconfig);
		strv_push(arena, &parts, *source);
		if (!str_eq(*source, subject->path) && !strstr(text, "EXPORT_SYMBOL"))
			continue;
		name = module_name(arena, *source);
		add_module(modules, &rules, name, &parts);
		parts = (struct strv){ 0 };
	}
	buf_printf(&rules, "ldflags-y += $(WRAPS)\nccflags-y += -I$(srctree)/%s\n", dir);
	map_put(arena, &modules->files, "Kbuild", buf_str(&rules));
	return true;
}
