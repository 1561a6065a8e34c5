// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/objtree.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"
#include "base/tool.h"
#include "kernel/sandbox.h"

static char *stamp_path(struct arena *arena, const struct kbuild *kbuild)
{
	return arena_printf(arena, "%s.stamp", kbuild->dir);
}

/* A sum, so that the order of the walk does not matter. */
static json_int_t signature(const char *dir)
{
	char *const roots[] = { (char *)dir, NULL };
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	const FTSENT *entry;
	uint64_t sum = 0;

	while (walk && (entry = fts_read(walk))) {
		uint64_t hash;

		if (entry->fts_info != FTS_F)
			continue;
		hash = (uint64_t)entry->fts_statp->st_size * 1000003 +
		       (uint64_t)entry->fts_statp->st_mtim.tv_sec;
		for (const char *at = entry->fts_path; *at; at++)
			hash = (hash ^ (unsigned char)*at) * 0x100000001b3ULL;
		sum += hash ^ hash >> 29;
	}
	if (walk)
		fts_close(walk);
	return (json_int_t)(sum >> 1);
}

void objtree_forget(struct kbuild *kbuild)
{
	arena_free(kbuild->memo_arena);
	kbuild->memo_arena = arena_new();
	kbuild->prepare_inputs = kbuild->recipes = (struct map){ 0 };
	kbuild->digests = kbuild->input_lists = (struct map){ 0 };
	kbuild->release = NULL;
}

bool objtree_open(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	const char *dir;

	if (!tool_find(scratch, kbuild->toolchain.compiler, err) ||
	    !workspace_sync(kbuild->workspace, err))
		return false;
	if (kbuild->stamp)
		return true;
	dir = kbuild->dir = path_join(kbuild->arena, kbuild->workspace->tree->dir, kbuild->name);
	if (!path_is_plain(dir))
		return error_set(err,
				 "kbuild cannot work in %s; set PERFVET_CACHE to a path without "
				 "spaces or other special characters",
				 dir);
	kbuild->stamp =
		json_keep(kbuild->arena, json_load_file(stamp_path(scratch, kbuild), 0, NULL));
	if (json_get_int(kbuild->stamp, "seal") == signature(dir) && json_is_object(kbuild->stamp))
		return fs_mkdirs(dir, err);
	kbuild->stamp = json_keep(kbuild->arena, json_object());
	return fs_remove(dir, err) && fs_mkdirs(dir, err);
}

bool objtree_seal(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	char *text;

	json_object_set_new(kbuild->stamp, "seal", json_integer(signature(kbuild->dir)));
	text = json_dumps(kbuild->stamp, JSON_COMPACT);
	arena_defer(scratch, free, text);
	return fs_write_text(stamp_path(scratch, kbuild), text, err);
}

bool objtree_stamped(const struct kbuild *kbuild, const char *step, const struct digest *key)
{
	return str_eq(json_get_str(kbuild->stamp, step), key->hex);
}

void objtree_stamp(struct kbuild *kbuild, const char *step, const struct digest *key)
{
	json_object_set_new(kbuild->stamp, step, json_text(key ? key->hex : NULL));
}

void objtree_hash_overlay(const struct kbuild *kbuild, struct hasher *hasher,
			  bool (*counts)(const struct kbuild *kbuild, const char *path))
{
	vec_each(file, &kbuild->workspace->view.overlay->files) {
		if (!counts(kbuild, (*file)->path))
			continue;
		hasher_str(hasher, (*file)->path);
		hasher_str(hasher, (*file)->mode ? (*file)->digest.hex : NULL);
		hasher_add(hasher, &(*file)->mode, sizeof((*file)->mode));
	}
}

void objtree_enter(struct arena *arena, const struct kbuild *kbuild, struct proc *proc,
		   const char *scratch)
{
	const struct workspace *workspace = kbuild->workspace;
	/* What a sandboxed patch leaves in ccache must not reach builds outside the sandbox. */
	const char *ccache = path_join(
		arena, workspace->sandbox ? workspace->tree->dir : cache_root(workspace->cache),
		"ccache");
	struct strv writable = { 0 };
	struct error ignored;

	proc->cwd = kbuild->dir;
	if (workspace->sandbox || !getenv("CCACHE_DIR"))
		strv_push(arena, &proc->env, arena_printf(arena, "CCACHE_DIR=%s", ccache));
	/* A miss would otherwise preprocess the file twice, which costs a seventh of a build. */
	strv_push(arena, &proc->env, "CCACHE_DEPEND=1");
	/* With these, and a fixed banner, every work tree hits the same ccache entries. */
	strv_add(arena, &proc->env, arena_printf(arena, "CCACHE_BASEDIR=%s", workspace->tree->dir),
		 "CCACHE_NOHASHDIR=1", "KBUILD_BUILD_TIMESTAMP=Thu Jan  1 00:00:00 UTC 1970",
		 "KBUILD_BUILD_USER=perfvet", "KBUILD_BUILD_HOST=perfvet", "KBUILD_BUILD_VERSION=1",
		 "PYTHONDONTWRITEBYTECODE=1",
		 arena_printf(arena, "GIT_CEILING_DIRECTORIES=%s", workspace->tree->dir));
	if (!workspace->sandbox)
		return;
	fs_mkdirs(ccache, &ignored);
	strv_add(arena, &writable, kbuild->dir, ccache, scratch);
	sandbox_wrap(arena, proc, &writable);
}

const char *machine_trouble(const char *output)
{
	static const char *const signs[] = {
		"No space left on device",  "Disk quota exceeded",	"Cannot allocate memory",
		"Killed signal terminated", "out of memory allocating", "File size limit exceeded",
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strstr(output, signs[i]))
			return signs[i];
	return NULL;
}

char *objtree_relative(struct arena *arena, const struct kbuild *kbuild, const char *text)
{
	const char *root = arena_printf(arena, "%s/", kbuild->workspace->tree->src);
	struct buf out = { .arena = arena };

	for (const char *at = text; *at;) {
		const char *rest = str_after(at, root);

		/* ccache rewrites paths to this form. */
		if (!rest && (at == text || at[-1] != '/'))
			rest = str_after(at, "../src/");
		if (rest)
			at = rest;
		else
			buf_putc(&out, *at++);
	}
	return buf_str(&out);
}

bool objtree_run_make(struct arena *arena, struct kbuild *kbuild, struct proc *make,
		      struct error *err)
{
	const char *log;

	make->merge = true;
	objtree_enter(arena, kbuild, make, NULL);
	if (!fs_remove(stamp_path(arena, kbuild), err) || !proc_run(arena, make, err))
		return false;
	if (make->status == 0)
		return true;

	log = objtree_relative(arena, kbuild, make->out);
	error_set(err, "make failed for %s:\n%s", kbuild->target->name,
		  str_trim(arena, str_tail(log, 12)));
	if (machine_trouble(log) || make->status >= 126)
		return false;
	kbuild->failure = arena_strdup(kbuild->arena, log);
	kbuild->failed_state = kbuild->workspace->view.overlay->digest;
	objtree_seal(kbuild, &(struct error){ "" });
	return false;
}

bool objtree_make(struct arena *arena, struct kbuild *kbuild, struct proc *make, struct error *err)
{
	struct strv arguments = make->argv;

	make->argv = (struct strv){ 0 };
	strv_add(arena, &make->argv, "make", "--no-print-directory", "-C",
		 kbuild->workspace->tree->src, arena_printf(arena, "O=%s", kbuild->dir));
	strv_push_all(arena, &make->argv, kbuild->toolchain.variables.at);
	strv_push_all(arena, &make->argv, arguments.at);
	/* What an outer make, a git hook or the user's own kernel build has exported. */
	strv_add(arena, &make->env, arena_printf(arena, "MAKEFLAGS=%s", jobs_makeflags(arena)),
		 "MAKELEVEL", "MAKEOVERRIDES", "MAKEFILES", "MFLAGS", "CFLAGS", "CPPFLAGS",
		 "LDFLAGS", "KBUILD_OUTPUT", "KBUILD_EXTMOD", "KBUILD_EXTRA_WARN",
		 "KBUILD_CHECKSRC", "KBUILD_VERBOSE", "KCONFIG_CONFIG", "KCONFIG_ALLCONFIG",
		 "sub_make_done", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE");
	return objtree_run_make(arena, kbuild, make, err);
}
