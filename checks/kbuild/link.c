// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/link.h"

#include <string.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "kbuild/config.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"

struct counter {
	const char *target;
	size_t steps;
};

static bool count_steps(void *context, const char *data, size_t size)
{
	struct counter *counter = context;

	for (size_t i = 0; i < size; i++)
		counter->steps += data[i] == '\n';
	progress_tick("%s: building the kernel, %zu steps done", counter->target, counter->steps);
	return true;
}

/* vmlinux.a is a thin archive: it names its members, and holds nothing else of them. */
static char *list_objects(struct arena *arena, const struct kbuild *kbuild, struct error *err)
{
	struct proc ar = { 0 };

	strv_add(arena, &ar.argv, "ar", "t", "vmlinux.a");
	objtree_enter(arena, kbuild, &ar, NULL);
	return proc_check(arena, &ar, err) ? ar.out : NULL;
}

/* Returns what make said. @modules is added to @goal if the config has any. */
static const char *make_kernel(struct arena *arena, struct kbuild *kbuild, const char *goal,
			       const char *modules, struct error *err)
{
	struct counter counter = { .target = kbuild->obj->target->name };
	struct proc make = { .watch = count_steps, .context = &counter };

	if (!kbuild_configure(kbuild, err) || !objtree_open(kbuild, err) ||
	    !config_install(kbuild, err))
		return NULL;
	objtree_stamp(kbuild, MODULES_STAMP, NULL);
	strv_add(arena, &make.argv, goal,
		 strstr(kbuild->obj->config.text, "=m\n") ? modules : NULL);
	return objtree_make(arena, kbuild, &make, err) && objtree_seal(kbuild, err) ? make.out :
										      NULL;
}

static bool copy_built(const struct kbuild *kbuild, const char *name, const char *to,
		       struct error *err)
{
	SCRATCH(scratch);
	const char *from = sandbox_file(scratch, kbuild->obj->dir, name, err);

	return from && fs_copy(from, to, err);
}

static bool build(struct kbuild *kbuild, const struct linked *linked, const char *list,
		  struct error *err)
{
	const char *image = kbuild->obj->target->arch->image, *log, *objects;
	SCRATCH(scratch);

	if (!objtree_look(kbuild, err))
		return false;
	progress("%s: building the kernel", kbuild->obj->target->name);
	/* "." descends into every folder. "vmlinux.a" would be taken for a single file. */
	if (taint_of(kbuild)->changes.n && !objtree_is_tainted(kbuild))
		make_kernel(scratch, taint_removed(kbuild), ".", "KBUILD_MODULES=y",
			    &(struct error){ "" });
	log = make_kernel(scratch, kbuild, image ? path_base(image) : "vmlinux", "modules", err);
	objects = log ? list_objects(scratch, kbuild, err) : NULL;
	return objects && fs_write_text(list, objects, err) &&
	       fs_write_text(linked->log, objtree_relative(scratch, kbuild, log), err) &&
	       fs_write_text(linked->config, kbuild->obj->config.text, err) &&
	       copy_built(kbuild, "vmlinux", linked->vmlinux, err) &&
	       (!image || copy_built(kbuild, image, linked->image, err));
}

static bool folder_digest(const char *dir, struct digest *digest, struct error *err)
{
	struct hasher hasher;

	hasher_init(&hasher, "kernel files");
	if (!hasher_path(&hasher, dir, err))
		return false;
	*digest = hasher_finish(&hasher);
	return true;
}

static bool find_or_build(struct arena *arena, struct kbuild *kbuild, struct linked *linked,
			  struct error *err)
{
	struct cache *cache = kbuild->obj->cache;
	const char *slot, *dir, *list, *recorded, *objects;
	struct digest key, content;
	struct hasher hasher;

	hasher_init(&hasher, "kernel");
	kbuild_hash(kbuild, &hasher);
	key = hasher_finish(&hasher);
	slot = cache_slot(arena, cache, arena_printf(arena, "kernel-%.16s", key.hex), err);
	if (!slot)
		return false;
	dir = path_join(arena, slot, "files");
	list = path_join(arena, dir, "objects");
	*linked = (struct linked){
		.vmlinux = path_join(arena, dir, "vmlinux"),
		.config = path_join(arena, dir, "config"),
		.image = path_join(arena, dir,
				   kbuild->obj->target->arch->image ? "image" : "vmlinux"),
		.log = path_join(arena, dir, "build.log"),
	};

	recorded = cache_get(arena, cache, &key, NULL);
	if (recorded && folder_digest(dir, &content, err) && str_eq(recorded, content.hex)) {
		progress("%s: the kernel is built already", kbuild->obj->target->name);
	} else {
		if (!fs_remove(dir, err) || !build(kbuild, linked, list, err) ||
		    !folder_digest(dir, &content, err))
			return false;
		cache_put(cache, &key, content.hex, strlen(content.hex));
	}
	objects = fs_read(arena, list, NULL, err);
	if (objects)
		linked->objects = str_lines(arena, objects);
	return objects != NULL;
}

static void release_arena(void *arena)
{
	arena_free(arena);
}

bool link_kernel(struct arena *arena, struct kbuild *kbuild, struct linked *linked,
		 struct error *err)
{
	struct arena *holder = arena_new();

	if (find_or_build(holder, kbuild, linked, err)) {
		arena_defer(arena, release_arena, holder);
		return true;
	}
	arena_free(holder);
	*linked = (struct linked){ 0 };
	return false;
}
