// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/kbuild.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "kbuild/config.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"
#include "tree/base_files.h"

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
		.toolchain = toolchain_choose(arena, target->arch, primary, target->clang),
		.fragment = survey ? config_fragment(arena, target, extra, err) : NULL,
		.memo_arena = arena_new(),
	};
	obj->name = folder_name(obj);
	arena_defer(arena, release_arenas, obj);

	hasher_init(&hasher, "kbuild");
	hasher_str(&hasher, obj->name);
	hasher_str(&hasher, obj->fragment);
	/* Kconfig asks pahole whether BTF can be had, which ours want only for a manifest. */
	if (target->kind == CONFIG_FILE || target->kind == CONFIG_DEFAULT ||
	    (extra && strv_has(extra, "CONFIG_DEBUG_INFO_BTF=y")))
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

static bool is_header_copy(const char *path)
{
	return str_starts_any(path, "tools/include/", "tools/arch/") && str_ends(path, ".h");
}

/*
 * A change to the ABI comes with one to its copy in tools/. Host programs may include that, so it
 * would taint each tree. Unless they change too, those that only compile do without it.
 */
static const struct overlay *without_copies(struct arena *arena, const struct overlay *overlay)
{
	struct overlay *rest = arena_make(arena, struct overlay);
	struct hasher hasher;

	hasher_init(&hasher, overlay->digest.hex);
	rest->digest = hasher_finish(&hasher);
	vec_each(file, &overlay->files) {
		const char *path = (*file)->path;

		if (is_header_copy(path))
			continue;
		if (str_starts_any(path, "scripts/", "tools/") &&
		    !str_starts_any(path, "tools/perf/", "tools/testing/"))
			return overlay;
		vec_push(arena, &rest->files, *file);
	}
	return rest->files.n < overlay->files.n ? rest : overlay;
}

struct kbuild *kbuild_at(struct objtree *obj, const struct overlay *overlay)
{
	struct kbuild *kbuild = map_get(&obj->patches, overlay->digest.hex);

	if (!kbuild) {
		kbuild = arena_make(obj->arena, struct kbuild);
		kbuild->obj = obj;
		kbuild->view = (struct view){ obj->workspace->source,
					      obj->workspace->links ?
						      overlay :
						      without_copies(obj->arena, overlay) };
		map_put(obj->arena, &obj->patches, overlay->digest.hex, kbuild);
	}
	return kbuild;
}

void kbuild_hash(const struct kbuild *kbuild, struct hasher *hasher)
{
	hasher_str(hasher, kbuild->obj->id.hex);
	hasher_str(hasher, kbuild->view.source->id.hex);
	hasher_str(hasher, kbuild->view.overlay->digest.hex);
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
	base_hash(kbuild->obj->cache, kbuild->view.source, BASE_SCRIPTS, &hasher);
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
