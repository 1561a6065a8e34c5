// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/config.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/word.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"
#include "tree/base_files.h"
#include "tree/dotconfig.h"
#include "tree/kconfig.h"

#define UNSET " is not set"
#define FRAGMENT_FILE "perfvet.config"
#define UNMET "WARNING: unmet direct dependencies detected for "

static bool append_fragment(struct buf *out, const char *name, bool optional, struct error *err)
{
	const char *dir = data_path(out->arena, "ci/targets", err), *path, *text;

	if (!dir)
		return false;
	path = arena_printf(out->arena, "%s/%s.config", dir, name);
	if (optional && !fs_exists(path))
		return true;
	text = dotconfig_read(out->arena, path, err);
	if (text)
		buf_puts(out, text);
	return text != NULL;
}

static bool append_target(struct buf *out, const struct target *target, struct error *err)
{
	const char *arch = target->arch->name;

	if (target->kind == CONFIG_ALL_MODULES)
		return append_fragment(out, "allmodconfig", false, err);
	/* The fragment of an architecture that boots is about the guest, and not the processor. */
	if (target->kind == CONFIG_MINIMAL)
		return append_fragment(out, "minimal", false, err) &&
		       (target->arch->image || append_fragment(out, arch, false, err));
	if (target->kind == CONFIG_DEFAULT)
		buf_puts(out, "CONFIG_PERF_EVENTS=y\n");
	if (target->kind == CONFIG_DEFAULT || target->kind == CONFIG_FILE) {
		buf_puts(out, "# CONFIG_WERROR" UNSET "\n");
		return true;
	}
	if (!append_fragment(out, "common", false, err) || !append_fragment(out, arch, false, err))
		return false;
	return target->kind != CONFIG_DEBUG ||
	       (append_fragment(out, "debug", false, err) &&
		append_fragment(out, arena_printf(out->arena, "%s-debug", arch), true, err));
}

char *config_fragment(struct arena *arena, const struct target *target, const struct strv *extra,
		      struct error *err)
{
	struct buf out = { .arena = arena };

	if (!append_target(&out, target, err))
		return NULL;
	vec_each(line, extra)
		buf_printf(&out, "%s\n", *line);
	return buf_str(&out);
}

/* An option that this kernel does not have at all is no loss. */
static bool find_dropped(struct arena *arena, const struct kbuild *kbuild, const char *text,
			 struct strv *dropped, struct error *err)
{
	struct map wanted = dotconfig_parse(arena, kbuild->obj->fragment),
		   got = dotconfig_parse(arena, text);

	vec_each(entry, &wanted.entries) {
		struct strv definers;

		if (str_eq(entry->value, map_get(&got, entry->key)))
			continue;
		if (!view_option_definers(arena, kbuild->obj->cache, &kbuild->view, entry->key,
					  &definers, err))
			return false;
		if (definers.n)
			strv_push(arena, dropped,
				  arena_printf(arena, "%s=%s", entry->key,
					       entry->value ? (const char *)entry->value : "n"));
	}
	return true;
}

/* Returns what make said. @variable may be NULL. */
static const char *make_config(struct arena *arena, struct kbuild *kbuild, const char *goal,
			       const char *variable, struct error *err)
{
	struct proc make = { 0 };

	strv_add(arena, &make.argv, goal, variable);
	return objtree_make(arena, kbuild, &make, err) ? make.out : NULL;
}

static struct strv find_unmet(struct arena *arena, const char *log)
{
	struct strv options = { 0 };

	while ((log = strstr(log, UNMET))) {
		log += strlen(UNMET);
		strv_push_unique(arena, &options,
				 arena_printf(arena, "CONFIG_%.*s", (int)word_length(log), log));
	}
	return options;
}

/*
 * tinyconfig reads all of Kconfig three times, so it is made once, from the base. The options
 * that a series brings then get their defaults, as in the .config of anybody who applies it.
 */
static char *tiny_config(struct arena *arena, struct kbuild *kbuild, struct error *err)
{
	static const struct overlay no_patch;
	struct objtree *obj = kbuild->obj;
	struct kbuild *base = kbuild_at(obj, &no_patch);
	struct hasher hasher;
	struct digest key;
	char *text;

	hasher_init(&hasher, "tinyconfig");
	sandbox_hash(obj->sandbox, &hasher);
	base_hash(obj->cache, base->view.source, BASE_KCONFIG, &hasher);
	hasher_str(&hasher, obj->toolchain.id.hex);
	key = hasher_finish(&hasher);
	text = cache_get(arena, obj->cache, &key, NULL);
	if (text)
		return text;
	if (objtree_open(base, err) && make_config(arena, base, "tinyconfig", NULL, err) &&
	    objtree_seal(base, err))
		text = objtree_read(arena, base, ".config", NULL, err);
	if (!text)
		return NULL;
	cache_put(obj->cache, &key, text, strlen(text));
	return objtree_open(kbuild, err) ? text : NULL;
}

static const char *starting_config(struct arena *arena, struct kbuild *kbuild, struct error *err)
{
	const struct target *target = kbuild->obj->target;

	if (target->kind == CONFIG_FILE)
		return dotconfig_read(arena, target->config, err);
	if (target->kind != CONFIG_DEFAULT)
		return tiny_config(arena, kbuild, err);
	return make_config(arena, kbuild, target->config, NULL, err) ?
		       objtree_read(arena, kbuild, ".config", NULL, err) :
		       NULL;
}

/* Leaves the target's config, with the fragment laid over it, in .config. Returns what make said. */
static const char *write_config(struct arena *arena, struct kbuild *kbuild, struct error *err)
{
	const char *path = path_join(arena, kbuild->obj->dir, ".config"), *text;
	enum config_kind kind = kbuild->obj->target->kind;

	if (kind == CONFIG_ALL_MODULES || kind == CONFIG_MINIMAL)
		return fs_write_text(path_join(arena, kbuild->obj->dir, FRAGMENT_FILE),
				     kbuild->obj->fragment, err) ?
			       make_config(arena, kbuild,
					   kind == CONFIG_MINIMAL ? "allnoconfig" : "allmodconfig",
					   "KCONFIG_ALLCONFIG=" FRAGMENT_FILE, err) :
			       NULL;
	text = starting_config(arena, kbuild, err);
	if (!text ||
	    !fs_write_text(path, arena_printf(arena, "%s\n%s", text, kbuild->obj->fragment), err))
		return NULL;
	return make_config(arena, kbuild, "olddefconfig", NULL, err);
}

static json_t *generate(struct arena *arena, struct kbuild *kbuild, struct error *err)
{
	enum config_kind kind = kbuild->obj->target->kind;
	struct strv dropped = { 0 }, unmet;
	const char *text, *log;

	if (!objtree_open(kbuild, err))
		return NULL;
	progress("%s: configuring", kbuild->obj->target->name);
	log = write_config(arena, kbuild, err);
	if (!log || !objtree_seal(kbuild, err))
		return NULL;
	unmet = find_unmet(arena, log);
	text = objtree_read(arena, kbuild, ".config", NULL, err);
	if (!text || (kind != CONFIG_MINIMAL && kind != CONFIG_ALL_MODULES &&
		      !find_dropped(arena, kbuild, text, &dropped, err)))
		return NULL;
	return json_keep(arena, json_pack("{s:o, s:o, s:o}", "text", json_text(text), "dropped",
					  json_texts(&dropped), "unmet", json_texts(&unmet)));
}

/* Help is left out: a respin often changes nothing else. */
static void hash_config_input(const struct kbuild *kbuild, const struct overlay_file *file,
			      struct hasher *hasher)
{
	SCRATCH(scratch);
	const char *path = file->path, *old, *new = file->mode ? file->digest.hex : NULL;

	if ((path_kind(path) != PATH_KCONFIG && !str_starts(path, "scripts/")) ||
	    path_is_other_arch(path, kbuild->obj->target->arch->folder))
		return;
	if (new &&str_starts(path_base(path), "Kconfig")) {
		old = view_read_base(scratch, &kbuild->view, path);
		new = view_read(scratch, &kbuild->view, path);
		new = new ? kconfig_without_help(scratch, new) : NULL;
		if (old && str_eq(new, kconfig_without_help(scratch, old)))
			return;
	}
	hasher_str(hasher, path);
	hasher_str(hasher, new);
	hasher_add(hasher, &file->mode, sizeof(file->mode));
}

bool kbuild_configure(struct kbuild *kbuild, struct error *err)
{
	struct arena *arena;
	struct hasher hasher;
	struct digest key, own;
	json_t *made;
	SCRATCH(scratch);

	if (kbuild->refusal)
		return error_set(err, "make failed for %s:\n%s", kbuild->obj->target->name,
				 str_trim(scratch, str_tail(kbuild->refusal, 12)));
	if (kbuild->obj->configured == kbuild)
		return true;
	hasher_init(&hasher, "config");
	hasher_str(&hasher, kbuild->obj->id.hex);
	base_hash(kbuild->obj->cache, kbuild->view.source, BASE_KCONFIG, &hasher);
	vec_each(file, &kbuild->view.overlay->files)
		hash_config_input(kbuild, *file, &hasher);
	key = hasher_finish(&hasher);
	own = taint_key(kbuild, &key);
	if (digest_eq(&own, &kbuild->obj->config_key)) {
		kbuild->obj->configured = kbuild;
		return true;
	}

	made = taint_get_json(scratch, kbuild, &key);
	if (!made) {
		made = generate(scratch, kbuild, err);
		if (!made)
			return false;
		taint_put_json(kbuild, &key, made);
	}
	arena_free(kbuild->obj->config_arena);
	arena = kbuild->obj->config_arena = arena_new();
	kbuild->obj->config.text = arena_strdup(arena, json_get_str(made, "text"));
	kbuild->obj->config.values = dotconfig_parse(arena, kbuild->obj->config.text);
	kbuild->obj->config.dropped = json_get_strv(arena, made, "dropped");
	kbuild->obj->config.unmet = json_get_strv(arena, made, "unmet");
	kbuild->obj->config_key = own;
	kbuild->obj->configured = kbuild;
	return true;
}

bool config_install(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	const char *path = path_join(scratch, kbuild->obj->dir, ".config");

	return str_eq(objtree_read(scratch, kbuild, ".config", NULL, err),
		      kbuild->obj->config.text) ||
	       fs_write_text(path, kbuild->obj->config.text, err);
}

const struct kconfig *kbuild_kconfig(const struct kbuild *kbuild)
{
	struct objtree *obj = kbuild->obj;
	struct error ignored;

	if (obj->configured != kbuild &&
	    !kbuild_configure(kbuild_at(obj, kbuild->view.overlay), &ignored))
		return NULL;
	return &obj->config;
}

const char *kbuild_config(const struct kbuild *kbuild, const char *symbol)
{
	const struct kconfig *config = kbuild_kconfig(kbuild);

	return config ? map_get(&config->values, symbol) : NULL;
}
