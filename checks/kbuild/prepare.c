// SPDX-License-Identifier: GPL-2.0-only
/* kbuild_prepare(): "make prepare", but only when something that it reads has changed. */
#include "kbuild/kbuild.h"

#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/word.h"
#include "kbuild/config.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"
#include "tree/base_files.h"
#include "tree/paths.h"
#include "tree/plain_edit.h"

#define AUTO_CONF "include/config/auto.conf"
#define AUTOCONF_H "include/generated/autoconf.h"

/* Both are JSON objects, to be kept in the stamp. */
struct recorded {
	json_t *inputs; /* the path of a source -> whether only offsets come of it */
	json_t *options;
};

/* kbuild has recorded, in its .cmd files, every source and option of the generated files. */
static void read_command_file(const struct kbuild *kbuild, const char *path,
			      struct recorded *recorded)
{
	SCRATCH(scratch);
	const char *text = objtree_read(scratch, kbuild, path, NULL, NULL);
	struct strv words = str_split(scratch, text ? text : "", " \t\n)");

	vec_each(word, &words) {
		const char *source = path_below(*word, kbuild_source(kbuild));
		const char *option = str_after(*word, "include/config/");

		if (!source)
			source = str_after(*word, "../src/");
		if (source)
			source = path_normal(scratch, source);
		if (source && !json_is_false(json_object_get(recorded->inputs, source)))
			json_object_set_new(recorded->inputs, source,
					    json_boolean(str_ends(path, "-offsets.s.cmd")));
		if (option)
			json_object_set_new(recorded->options,
					    arena_printf(scratch, "CONFIG_%s", option),
					    json_true());
	}
}

/* The Makefiles and scripts that "make prepare" may read. */
static bool steers_prepare(const struct kbuild *kbuild, const char *path)
{
	if (str_starts(path, "arch/"))
		return !path_is_other_arch(path, kbuild->obj->target->arch->folder) &&
		       str_starts_any(path_base(path), "Makefile", "Kbuild");
	return str_is_any(path, "Makefile", "Kbuild") ||
	       (str_starts(path, "scripts/") && !str_ends_any(path, ".c", ".h"));
}

static void read_makefile(const struct kbuild *kbuild, const char *path, struct recorded *recorded)
{
	SCRATCH(scratch);
	const char *at = view_read(scratch, &kbuild->view, path);

	for (; at && (at = strstr(at, "CONFIG_")); at += word_length(at))
		json_object_set_new(recorded->options, arena_strndup(scratch, at, word_length(at)),
				    json_true());
}

static void record_inputs(struct kbuild *kbuild)
{
	char *const roots[] = { (char *)kbuild->obj->dir, NULL };
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	struct recorded recorded = { json_object(), json_object() };
	const FTSENT *entry;

	while (walk && (entry = fts_read(walk)))
		if (entry->fts_name[0] == '.' && str_ends(entry->fts_name, ".cmd"))
			read_command_file(kbuild, entry->fts_path, &recorded);
	if (walk)
		fts_close(walk);
	vec_each(file, &kbuild->view.source->list.files)
		if (steers_prepare(kbuild, file->path))
			read_makefile(kbuild, file->path, &recorded);
	vec_each(file, &kbuild->view.overlay->files)
		if (steers_prepare(kbuild, (*file)->path))
			read_makefile(kbuild, (*file)->path, &recorded);
	json_object_set_new(kbuild->obj->stamp, "inputs", recorded.inputs);
	json_object_set_new(kbuild->obj->stamp, "options", recorded.options);
}

static bool is_prepare_input(const struct kbuild *kbuild, const char *path)
{
	const json_t *input = json_object_get(json_object_get(kbuild->obj->stamp, "inputs"), path);
	const struct view *view = &kbuild->view;
	enum path_kind kind = path_kind(path);
	SCRATCH(scratch);

	/* One more hotplug state moves no member, and nothing is linked in this tree. */
	if (input)
		return !json_is_true(input) ||
		       !edit_adds_enumerators(scratch, view_read_base(scratch, view, path),
					      view_read(scratch, view, path), NULL);
	if (path_is_other_arch(path, kbuild->obj->target->arch->folder))
		return false;
	/* kbuild wraps the generic header of each asm header that an architecture lacks. */
	if (str_starts(path, "arch/") && path_is_public_header(path))
		return view_has(view, path) !=
		       fs_exists(path_join(scratch, view->source->root, path));
	return kind == PATH_GENERATOR ||
	       (kind == PATH_KCONFIG && !str_starts(path_base(path), "Kconfig"));
}

/* Whether @option, set to @value, is a bool or tristate that no generated file depends on. */
static bool is_unread(const struct kbuild *kbuild, const char *option, const char *value)
{
	const json_t *options = json_object_get(kbuild->obj->stamp, "options");

	return (!value || str_is_any(value, "y", "m")) && !json_object_get(options, option);
}

static struct digest prepare_key(struct kbuild *kbuild)
{
	const struct source *source = kbuild->view.source;
	struct hasher hasher;
	const char *path;
	json_t *unused;

	hasher_init(&hasher, "prepare");
	sandbox_hash(kbuild->obj->sandbox, &hasher);
	base_hash(kbuild->obj->cache, source, BASE_GENERATORS, &hasher);
	/* The copy of the base gives a file a new time when its content changes. */
	json_object_foreach(json_object_get(kbuild->obj->stamp, "inputs"), path, unused) {
		const struct tree_file *file = tree_find(&source->list, path);

		hasher_add(&hasher, file ? &file->mtime : NULL, file ? sizeof(file->mtime) : 0);
	}
	vec_each(option, &kbuild->obj->config.values.entries) {
		if (option->value && !is_unread(kbuild, option->key, option->value)) {
			hasher_str(&hasher, option->key);
			hasher_str(&hasher, option->value);
		}
	}
	objtree_hash_overlay(kbuild, &hasher, is_prepare_input);
	return hasher_finish(&hasher);
}

/* Writes the generated file @name anew, with the unread options as the config has them now. */
static bool rewrite(const struct kbuild *kbuild, const char *name, struct error *err)
{
	SCRATCH(scratch);
	const char *text = objtree_read(scratch, kbuild, name, NULL, err);
	const char *path = path_join(scratch, kbuild->obj->dir, name);
	struct strv lines = str_lines(scratch, text ? text : "");
	struct buf out = { .arena = scratch };
	bool header = str_ends(name, ".h");

	vec_each(line, &lines) {
		const char *at = str_after(*line, header ? "#define " : "");
		char *option = arena_strndup(scratch, at ? at : "", at ? word_length(at) : 0);

		if (header && str_ends(option, "_MODULE") && !kbuild_config(kbuild, option) &&
		    is_unread(kbuild, option, NULL))
			option[strlen(option) - strlen("_MODULE")] = '\0';
		if (!str_starts(option, "CONFIG_") ||
		    !is_unread(kbuild, option, kbuild_config(kbuild, option)))
			buf_printf(&out, "%s\n", *line);
	}
	vec_each(option, &kbuild->obj->config.values.entries) {
		const char *value = option->value;

		if (!value || !is_unread(kbuild, option->key, value))
			continue;
		if (header)
			buf_printf(&out, "#define %s%s 1\n", option->key,
				   *value == 'm' ? "_MODULE" : "");
		else
			buf_printf(&out, "%s=%s\n", option->key, value);
	}
	/* Older than .config, so that the next "make prepare" has Kconfig write it. */
	return text && fs_write_text(path, buf_str(&out), err) &&
	       (utimensat(AT_FDCWD, path, (struct timespec[2]){ { .tv_sec = 1 }, { .tv_sec = 1 } },
			  AT_SYMLINK_NOFOLLOW) == 0 ||
		error_errno(err, "cannot set the time of %s", path));
}

static struct digest config_digest(const struct kbuild *kbuild)
{
	return digest_of(kbuild->obj->config.text, strlen(kbuild->obj->config.text));
}

/* A new driver's option changes two generated files, and make would take seconds over them. */
static bool update_options(struct kbuild *kbuild, struct error *err)
{
	const struct digest config = config_digest(kbuild);

	if (objtree_stamped(kbuild, "config", &config))
		return true;
	objtree_forget(kbuild);
	objtree_stamp(kbuild, "config", &config);
	return rewrite(kbuild, AUTO_CONF, err) && rewrite(kbuild, AUTOCONF_H, err) &&
	       objtree_seal(kbuild, err);
}

/* The user's own variables are passed anew by each run, and may hold secrets. */
static bool keep_only_exports(const struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	struct buf kept = { .arena = scratch };
	size_t size;
	const char *saved = objtree_read(scratch, kbuild, ENVIRONMENT_FILE, &size, err);

	if (!saved)
		return false;
	for (const char *at = saved; at < saved + size; at += strlen(at) + 1)
		if (!sandbox_inherits(kbuild->obj->sandbox, at))
			buf_add(&kept, at, strlen(at) + 1);
	return fs_write(path_join(scratch, kbuild->obj->dir, ENVIRONMENT_FILE), kept.data,
			kept.length, err);
}

/*
 * Besides preparing, this saves what the top Makefile exports, for compile_cmds_query(). That
 * must come after "prepare", which adds flags of its own on several architectures. The goal has
 * a pattern rule because the outermost make, which only calls itself, has a rule for any goal.
 */
static bool run_prepare(struct kbuild *kbuild, struct error *err)
{
	struct proc make = { 0 };
	struct digest key = config_digest(kbuild);
	SCRATCH(scratch);

	progress("%s: preparing", kbuild->obj->target->name);
	objtree_stamp(kbuild, "prepare", NULL);
	objtree_stamp(kbuild, "config", &key);
	objtree_forget(kbuild);
	/* Nothing is linked here, and objtool or resolve_btfids takes longer than all the rest. */
	strv_add(scratch, &make.argv, "W=1", "CONFIG_OBJTOOL=", "CONFIG_DEBUG_INFO_BTF=",
		 "--eval=perfvet-%: prepare ; @env -0 >$@", ENVIRONMENT_FILE);
	if (!config_install(kbuild, err) || !objtree_make(scratch, kbuild, &make, err) ||
	    !keep_only_exports(kbuild, err))
		return false;
	record_inputs(kbuild);
	key = prepare_key(kbuild);
	objtree_stamp(kbuild, "prepare", &key);
	return objtree_seal(kbuild, err);
}

bool kbuild_prepare(struct kbuild *kbuild, struct error *err)
{
	struct objtree *obj = kbuild->obj;
	struct digest key;
	const char *text;
	SCRATCH(scratch);

	if (!kbuild_configure(kbuild, err) || !objtree_look(kbuild, err))
		return false;
	/* A first "prepare" builds the host programs, which every later series can use. */
	if (taint_of(kbuild)->changes.n && !json_object_get(obj->stamp, "inputs"))
		kbuild_prepare(taint_removed(kbuild), &(struct error){ "" });
	if (!kbuild_configure(kbuild, err) || !objtree_open(kbuild, err))
		return false;
	if (obj->prepared == kbuild)
		return true;
	key = prepare_key(kbuild);
	if (!(objtree_stamped(kbuild, "prepare", &key) && update_options(kbuild, err)) &&
	    !run_prepare(kbuild, err))
		return false;
	text = objtree_read(scratch, kbuild, "include/config/kernel.release", NULL, err);
	if (!text)
		return false;
	obj->release = arena_strndup(obj->memo_arena, text, strspn(text, "0123456789."));
	obj->prepared = kbuild;
	return true;
}
