// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/external.h"

#include <ctype.h>
#include <string.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "kbuild/config.h"
#include "kbuild/diagnostic.h"
#include "kbuild/objtree.h"

/* After the name of the object tree. make may write there, and the seal does not cover it. */
#define FOLDER ".tmp/modules/"

char *external_relative(struct arena *arena, const char *text)
{
	struct buf out = { .arena = arena };

	for (const char *found; (found = strstr(text, FOLDER)); text = found + strlen(FOLDER)) {
		const char *start = found;

		while (start > text && !isspace((unsigned char)start[-1]))
			start--;
		buf_add(&out, text, (size_t)(start - text));
	}
	buf_puts(&out, text);
	return buf_str(&out);
}

static bool prepare(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	struct proc make = { 0 };
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, MODULES_STAMP);
	kbuild_hash(kbuild, &hasher);
	key = hasher_finish(&hasher);
	if (!kbuild_configure(kbuild, err) || !objtree_open(kbuild, err))
		return false;
	if (objtree_stamped(kbuild, MODULES_STAMP, &key))
		return true;
	objtree_stamp(kbuild, MODULES_STAMP, NULL);
	strv_push(scratch, &make.argv, "modules_prepare");
	if (!config_install(kbuild, err) || !objtree_make(scratch, kbuild, &make, err))
		return false;
	objtree_stamp(kbuild, MODULES_STAMP, &key);
	return objtree_seal(kbuild, err);
}

static void explain_refusal(const char *log, struct error *err)
{
	SCRATCH(scratch);
	const char *text = external_relative(scratch, log);
	struct diagnostics all = diagnostics_parse(scratch, text);

	error_format(err, "it does not build as a module: %s",
		     str_trim(scratch, str_tail(text, 5)));
	for (size_t i = all.n; i--;)
		if (all.at[i].error && all.at[i].file && all.at[i].line)
			error_format(err, "it does not build as a module: %s:%u: %s",
				     all.at[i].file, all.at[i].line, all.at[i].message);
}

/* The kernel has no Module.symvers, so a symbol that it lacks shows when the module is loaded. */
static bool make_modules(const char *dir, struct kbuild *kbuild, bool *refused, struct error *err)
{
	SCRATCH(scratch);
	const char *earlier = kbuild->refusal;
	struct proc make = { 0 };

	strv_add(scratch, &make.argv, arena_printf(scratch, "M=%s", dir), "KBUILD_MODPOST_WARN=1",
		 "modules");
	if (objtree_make(scratch, kbuild, &make, err))
		return objtree_seal(kbuild, err);
	if (kbuild->refusal != earlier)
		explain_refusal(kbuild->refusal, err);
	if (refused)
		*refused = kbuild->refusal != earlier;
	kbuild->refusal = earlier;
	return false;
}

static struct digest module_key(const struct external_modules *modules, const char *name)
{
	struct hasher hasher;

	hasher_init(&hasher, modules->id.hex);
	hasher_str(&hasher, name);
	return hasher_finish(&hasher);
}

static bool build(struct arena *arena, struct kbuild *kbuild, struct external_modules *modules,
		  bool *refused, struct error *err)
{
	SCRATCH(scratch);
	const char *dir;

	progress_tick("%s: building the module %s", kbuild->obj->target->name,
		      modules->list.at[modules->list.n - 1].name);
	if (!prepare(kbuild, err))
		return false;
	dir = path_normal(scratch, arena_printf(scratch, "%s" FOLDER, kbuild->obj->dir));
	if (!fs_remove(dir, err))
		return false;
	vec_each(file, &modules->files.entries)
		if (!fs_write_text(path_join(scratch, dir, file->key), file->value, err))
			return false;
	if (!make_modules(dir, kbuild, refused, err))
		return false;
	vec_each(module, &modules->list) {
		const struct digest key = module_key(modules, module->name);

		module->data =
			sandbox_read(arena, dir, arena_printf(scratch, "%s.ko", module->name),
				     &module->size, err);
		if (!module->data)
			return false;
		cache_put(kbuild->obj->cache, &key, module->data, module->size);
	}
	return true;
}

bool external_build(struct arena *arena, struct kbuild *kbuild, struct external_modules *modules,
		    bool *refused, struct error *err)
{
	struct hasher hasher;

	hasher_init(&hasher, "external modules");
	kbuild_hash(kbuild, &hasher);
	vec_each(file, &modules->files.entries) {
		hasher_str(&hasher, file->key);
		hasher_str(&hasher, file->value);
	}
	modules->id = hasher_finish(&hasher);
	vec_each(module, &modules->list) {
		const struct digest key = module_key(modules, module->name);

		module->data = cache_get(arena, kbuild->obj->cache, &key, &module->size);
		if (!module->data)
			return build(arena, kbuild, modules, refused, err);
	}
	return true;
}
