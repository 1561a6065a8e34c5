// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/kbuild.h"

#include <fts.h>
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tool.h"
#include "kbuild/config.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"

static void release_arenas(void *object)
{
	struct objtree *obj = object;

	arena_free(obj->config_arena);
	arena_free(obj->memo_arena);
}

/* A folder is shared by all configs of one name, so that a small change rebuilds little. */
static const char *folder_name(const struct objtree *obj)
{
	struct hasher hasher;

	hasher_init(&hasher, "object tree");
	hasher_str(&hasher, obj->target->name);
	hasher_str(&hasher, obj->toolchain.id.hex);
	return arena_printf(obj->arena, "obj-%s-%.8s", obj->target->arch->name,
			    hasher_finish(&hasher).hex);
}

struct objtree *objtree_new(struct workspace *workspace, const struct target *target, bool primary,
			    const struct strv *extra, struct error *err)
{
	struct arena *arena = workspace->arena;
	struct objtree *obj = arena_make(arena, struct objtree);
	const char *survey = data_path(arena, SURVEY_MAKEFILE, err);
	struct hasher hasher;

	*obj = (struct objtree){
		.arena = arena,
		.cache = workspace->cache,
		.sandbox = workspace->sandbox,
		.workspace = workspace,
		.target = target,
		.toolchain = toolchain_choose(arena, target->arch, primary),
		.fragment = survey ? config_fragment(arena, target, extra, err) : NULL,
		.memo_arena = arena_new(),
	};
	obj->name = folder_name(obj);
	arena_defer(arena, release_arenas, obj);

	hasher_init(&hasher, "kbuild");
	hasher_str(&hasher, workspace->source->id.hex);
	hasher_str(&hasher, obj->name);
	hasher_str(&hasher, obj->fragment);
	/* Kconfig asks pahole whether BTF can be had, which only our own configs never want. */
	if (target->kind == CONFIG_FILE || target->kind == CONFIG_DEFAULT)
		tool_hash(&hasher, "pahole");
	sandbox_hash(obj->sandbox, &hasher);
	if (!obj->fragment || !hasher_path(&hasher, survey, err) ||
	    (target->kind == CONFIG_FILE && !hasher_path(&hasher, target->config, err)))
		return NULL;
	obj->id = hasher_finish(&hasher);
	return obj;
}

const struct toolchain *objtree_toolchain(const struct objtree *obj)
{
	return &obj->toolchain;
}

struct kbuild *kbuild_at(struct objtree *obj, const struct overlay *overlay)
{
	struct kbuild *kbuild = map_get(&obj->patches, overlay->digest.hex);

	if (!kbuild) {
		kbuild = arena_make(obj->arena, struct kbuild);
		*kbuild =
			(struct kbuild){ .obj = obj, .view = { obj->workspace->source, overlay } };
		map_put(obj->arena, &obj->patches, overlay->digest.hex, kbuild);
	}
	return kbuild;
}

void kbuild_hash(const struct kbuild *kbuild, struct hasher *hasher)
{
	hasher_str(hasher, kbuild->obj->id.hex);
	hasher_str(hasher, kbuild->view.overlay->digest.hex);
}

static void add_command_inputs(struct arena *arena, const struct kbuild *kbuild, const char *path,
			       struct map *inputs)
{
	SCRATCH(scratch);
	struct error ignored;
	const char *text = objtree_read(scratch, kbuild, path, NULL, &ignored);
	struct strv words = str_split(scratch, text ? text : "", " \t\n");

	vec_each(word, &words) {
		const char *source = path_below(*word, kbuild_source(kbuild));

		if (!source)
			source = str_after(*word, "../src/");
		if (source)
			map_put(arena, inputs, path_normal(scratch, source), NULL);
	}
}

/* kbuild has recorded, in its .cmd files, every source that the generated files came from. */
static json_t *recorded_inputs(const struct kbuild *kbuild)
{
	char *const roots[] = { (char *)kbuild->obj->dir, NULL };
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	json_t *list = json_array();
	struct map inputs = { 0 };
	const FTSENT *entry;
	SCRATCH(scratch);

	while (walk && (entry = fts_read(walk)))
		if (entry->fts_name[0] == '.' && str_ends(entry->fts_name, ".cmd"))
			add_command_inputs(scratch, kbuild, entry->fts_path, &inputs);
	if (walk)
		fts_close(walk);
	vec_each(input, &inputs.entries)
		json_array_append_new(list, json_text(input->key));
	return list;
}

static bool is_prepare_input(const struct kbuild *kbuild, const char *path)
{
	const struct view *view = &kbuild->view;
	enum path_kind kind = path_kind(path);
	SCRATCH(scratch);

	if (map_has(&kbuild->obj->prepare_inputs, path))
		return true;
	if (path_is_other_arch(path, kbuild->obj->target->arch->folder))
		return false;
	/* kbuild wraps the generic header of each asm header that an architecture lacks. */
	if (str_starts(path, "arch/") && path_is_public_header(path))
		return view_has(view, path) !=
		       fs_exists(path_join(scratch, view->source->root, path));
	return kind == PATH_GENERATOR ||
	       (kind == PATH_KCONFIG && !str_starts(path_base(path), "Kconfig"));
}

static struct digest prepare_key(struct kbuild *kbuild)
{
	const json_t *inputs = json_object_get(kbuild->obj->stamp, "inputs");
	struct hasher hasher;

	if (!kbuild->obj->prepare_inputs.entries.n)
		for (size_t i = 0; i < json_array_size(inputs); i++)
			if (json_is_string(json_array_get(inputs, i)))
				map_put(kbuild->obj->memo_arena, &kbuild->obj->prepare_inputs,
					json_string_value(json_array_get(inputs, i)), NULL);
	hasher_init(&hasher, "prepare");
	hasher_str(&hasher, kbuild->obj->id.hex);
	hasher_str(&hasher, kbuild->obj->config.text);
	objtree_hash_overlay(kbuild, &hasher, is_prepare_input);
	return hasher_finish(&hasher);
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
	struct digest key;
	SCRATCH(scratch);

	progress("%s: preparing", kbuild->obj->target->name);
	objtree_stamp(kbuild, "prepare", NULL);
	objtree_forget(kbuild);
	/* Nothing is linked in this tree, and objtool takes longer to build than all the rest. */
	strv_add(scratch, &make.argv, "W=1",
		 "CONFIG_OBJTOOL=", "--eval=perfvet-%: prepare ; @env -0 >$@", ENVIRONMENT_FILE);
	if (!config_install(kbuild, err) || !objtree_make(scratch, kbuild, &make, err) ||
	    !keep_only_exports(kbuild, err))
		return false;
	json_object_set_new(kbuild->obj->stamp, "inputs", recorded_inputs(kbuild));
	key = prepare_key(kbuild);
	objtree_stamp(kbuild, "prepare", &key);
	return objtree_seal(kbuild, err);
}

bool kbuild_prepare(struct kbuild *kbuild, struct error *err)
{
	struct digest key;
	const char *text;
	SCRATCH(scratch);

	if (!kbuild_configure(kbuild, err) || !objtree_look(kbuild, err))
		return false;
	/* A first "prepare" builds the host programs, which every later series can use. */
	if (taint_of(kbuild)->changes.n && !json_object_get(kbuild->obj->stamp, "inputs"))
		kbuild_prepare(taint_removed(kbuild), &(struct error){ "" });
	if (!kbuild_configure(kbuild, err) || !objtree_open(kbuild, err))
		return false;
	key = prepare_key(kbuild);
	if (!objtree_stamped(kbuild, "prepare", &key) && !run_prepare(kbuild, err))
		return false;
	if (kbuild->obj->release)
		return true;
	text = objtree_read(scratch, kbuild, "include/config/kernel.release", NULL, err);
	if (text)
		kbuild->obj->release =
			arena_strndup(kbuild->obj->memo_arena, text, strspn(text, "0123456789."));
	return text != NULL;
}

static bool is_top_level(const struct kbuild *kbuild, const char *path)
{
	(void)kbuild;
	return str_eq(path, "Makefile") || str_starts(path, "scripts/");
}

bool kbuild_accepts_checker(struct kbuild *kbuild, bool *accepts, struct error *err)
{
	SCRATCH(scratch);
	struct strv checker = toolchain_checker(scratch);
	struct proc make = { 0 };
	struct hasher hasher;
	struct digest key;

	hasher_init(&hasher, "checker");
	hasher_str(&hasher, kbuild->view.source->id.hex);
	sandbox_hash(kbuild->obj->sandbox, &hasher);
	hasher_strv(&hasher, &checker);
	tool_hash(&hasher, checker.at[0]);
	objtree_hash_overlay(kbuild, &hasher, is_top_level);
	key = hasher_finish(&hasher);

	make.out = taint_get(scratch, kbuild, &key, NULL);
	if (!make.out) {
		strv_add(scratch, &make.argv, "C=2",
			 arena_printf(scratch, "CHECK=%s", strv_join(scratch, &checker, " ")),
			 "--eval=perfvet-%: ; @echo checking=$(KBUILD_CHECKSRC)",
			 "perfvet-checker");
		if (!kbuild_prepare(kbuild, err) || !objtree_make(scratch, kbuild, &make, err) ||
		    !objtree_seal(kbuild, err))
			return false;
		taint_put(kbuild, &key, make.out, make.out_size);
	}
	*accepts = strstr(make.out, "checking=2") != NULL;
	return true;
}

const struct target *kbuild_target(const struct kbuild *kbuild)
{
	return kbuild->obj->target;
}

const struct view *kbuild_view(const struct kbuild *kbuild)
{
	return &kbuild->view;
}

const char *kbuild_refusal(const struct kbuild *kbuild)
{
	return kbuild->refusal;
}

const char *kbuild_source(const struct kbuild *kbuild)
{
	return kbuild->obj->workspace->tree->src;
}

const char *kbuild_release(const struct kbuild *kbuild)
{
	return kbuild->obj->release;
}
