// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/objtree.h"

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"
#include "base/tool.h"
#include "kbuild/diagnostic.h"
#include "kbuild/taint.h"
#include "tree/base_files.h"

#define SPARE ".untainted"
#define ANSWERS "perfvet-answers"
#define ANSWERS_HEADER "shell_answers.h"

static char *beside(struct arena *arena, const struct kbuild *kbuild, const char *suffix)
{
	return arena_printf(arena, "%s%s", kbuild->obj->dir, suffix);
}

static char *stamp_path(struct arena *arena, const struct kbuild *kbuild)
{
	return beside(arena, kbuild, ".stamp");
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
	arena_free(kbuild->obj->memo_arena);
	kbuild->obj->memo_arena = arena_new();
	kbuild->obj->prepared = NULL;
	kbuild->obj->commands = (struct map){ 0 };
	kbuild->obj->digests = kbuild->obj->input_lists = (struct map){ 0 };
	kbuild->obj->release = NULL;
}

static bool load_stamp(struct kbuild *kbuild)
{
	SCRATCH(scratch);

	kbuild->obj->stamp =
		json_keep(kbuild->obj->arena, json_load_file(stamp_path(scratch, kbuild), 0, NULL));
	return json_is_object(kbuild->obj->stamp) && fs_is_dir(kbuild->obj->dir) &&
	       json_get_int(kbuild->obj->stamp, "seal") == signature(kbuild->obj->dir);
}

static bool empty_temp(const struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	const char *temp = beside(scratch, kbuild, ".tmp");

	return fs_remove(temp, err) && fs_mkdirs(temp, err);
}

/* Goes back to the copy that was set aside, or else to nothing. */
static bool take_back(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	const char *stamp = stamp_path(scratch, kbuild);

	objtree_forget(kbuild);
	kbuild->obj->stamp = NULL;
	if (!fs_remove(stamp, err) || !fs_remove(kbuild->obj->dir, err) || !empty_temp(kbuild, err))
		return false;
	if (rename(beside(scratch, kbuild, SPARE), kbuild->obj->dir) == 0 &&
	    rename(beside(scratch, kbuild, SPARE ".stamp"), stamp) == 0 && load_stamp(kbuild))
		return true;
	kbuild->obj->stamp = json_keep(kbuild->obj->arena, json_object());
	return fs_remove(kbuild->obj->dir, err) && fs_mkdirs(kbuild->obj->dir, err);
}

static bool set_aside(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	const char *spare = beside(scratch, kbuild, SPARE);
	struct proc cp = { 0 };

	strv_add(scratch, &cp.argv, "cp", "-a", "--reflink=auto", kbuild->obj->dir, spare);
	return objtree_seal(kbuild, err) && fs_remove(spare, err) &&
	       proc_check(scratch, &cp, err) &&
	       fs_copy(stamp_path(scratch, kbuild), beside(scratch, kbuild, SPARE ".stamp"), err);
}

static size_t taint_held(const struct kbuild *kbuild)
{
	return json_array_size(json_object_get(kbuild->obj->stamp, "taint"));
}

static bool holds_other_taint(struct kbuild *kbuild)
{
	SCRATCH(scratch);
	struct strv held = json_get_strv(scratch, kbuild->obj->stamp, "taint");

	vec_each(change, &held)
		if (!strv_has(&taint_of(kbuild)->changes, *change))
			return true;
	return false;
}

static bool load(struct kbuild *kbuild, struct error *err)
{
	kbuild->obj->dir =
		path_join(kbuild->obj->arena, kbuild->obj->workspace->tree->dir, kbuild->obj->name);
	if (!path_is_plain(kbuild->obj->dir))
		return error_set(err,
				 "kbuild cannot work in %s; set PERFVET_CACHE to a path without "
				 "spaces or other special characters",
				 kbuild->obj->dir);
	return empty_temp(kbuild, err) && (load_stamp(kbuild) || take_back(kbuild, err));
}

bool objtree_look(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);

	return tool_find(scratch, kbuild->obj->toolchain.compiler, err) &&
	       workspace_sync(kbuild->obj->workspace, kbuild->view.overlay, err) &&
	       (kbuild->obj->stamp || load(kbuild, err)) &&
	       (!holds_other_taint(kbuild) || take_back(kbuild, err));
}

bool objtree_open(struct kbuild *kbuild, struct error *err)
{
	const struct strv *wanted = &taint_of(kbuild)->changes;

	if (!objtree_look(kbuild, err))
		return false;
	if (taint_held(kbuild) == wanted->n)
		return true;
	if (!taint_held(kbuild) && !set_aside(kbuild, err))
		return false;
	json_object_set_new(kbuild->obj->stamp, "taint", json_texts(wanted));
	return objtree_seal(kbuild, err);
}

bool objtree_is_tainted(const struct kbuild *kbuild)
{
	return taint_held(kbuild) != 0;
}

char *objtree_read(struct arena *arena, const struct kbuild *kbuild, const char *name, size_t *size,
		   struct error *err)
{
	return sandbox_read(arena, kbuild->obj->dir, name, size, err);
}

bool objtree_seal(struct kbuild *kbuild, struct error *err)
{
	SCRATCH(scratch);
	char *text;

	json_object_set_new(kbuild->obj->stamp, "seal", json_integer(signature(kbuild->obj->dir)));
	text = json_dumps(kbuild->obj->stamp, JSON_COMPACT);
	arena_defer(scratch, free, text);
	return fs_write_text(stamp_path(scratch, kbuild), text, err);
}

bool objtree_stamped(const struct kbuild *kbuild, const char *step, const struct digest *key)
{
	return str_eq(json_get_str(kbuild->obj->stamp, step), key->hex);
}

void objtree_stamp(struct kbuild *kbuild, const char *step, const struct digest *key)
{
	json_object_set_new(kbuild->obj->stamp, step, json_text(key ? key->hex : NULL));
}

void objtree_hash_overlay(const struct kbuild *kbuild, struct hasher *hasher,
			  bool (*counts)(const struct kbuild *kbuild, const char *path))
{
	vec_each(file, &kbuild->view.overlay->files) {
		if (!counts(kbuild, (*file)->path))
			continue;
		hasher_str(hasher, (*file)->path);
		hasher_str(hasher, (*file)->mode ? (*file)->digest.hex : NULL);
		hasher_add(hasher, &(*file)->mode, sizeof((*file)->mode));
	}
}

/* The programs that may be the user's own, and not the system's. */
static struct strv tools_of(struct arena *arena, const struct kbuild *kbuild)
{
	struct strv tools = toolchain_checker(arena);

	strv_push(
		arena, &tools,
		"{make,ccache,pahole,bison,flex,bc,cc,gcc,as,ar,nm,ld,ld.*,objcopy,objdump,readelf,"
		"strip}");
	vec_each(variable, &kbuild->obj->toolchain.variables) {
		const char *value = strchr(*variable, '=') + 1;
		struct strv words = str_split(arena, value, " \t");

		if (str_starts(*variable, "LLVM="))
			strv_push(arena, &tools,
				  arena_printf(arena, "%s{clang,llvm-,ld.lld}*",
					       str_ends(value, "/") ? value : ""));
		else if (str_starts(*variable, "CROSS_COMPILE=") && *value)
			strv_push(arena, &tools, arena_printf(arena, "%s*", value));
		else if (!str_starts(*variable, "ARCH="))
			strv_push_all(arena, &tools, words.at);
	}
	return tools;
}

static void enter(struct arena *arena, const struct kbuild *kbuild, struct proc *proc,
		  const char *also_writable)
{
	const struct workspace *workspace = kbuild->obj->workspace;
	struct sandbox_needs needs = { .tools = tools_of(arena, kbuild),
				       .flags = toolchain_checker(arena),
				       .temp = beside(arena, kbuild, ".tmp") };

	proc->cwd = kbuild->obj->dir;
	strv_add(arena, &needs.flags, getenv("CC"));
	strv_push(arena, &needs.readable, workspace->tree->src);
	strv_add(arena, &needs.writable, kbuild->obj->dir, also_writable);
	sandbox_enter(arena, workspace->sandbox, proc, &needs);
	/* With a fixed banner, every work tree hits the same ccache entries. */
	strv_add(arena, &proc->env, "KBUILD_BUILD_TIMESTAMP=Thu Jan  1 00:00:00 UTC 1970",
		 "KBUILD_BUILD_USER=perfvet", "KBUILD_BUILD_HOST=perfvet", "KBUILD_BUILD_VERSION=1",
		 "PYTHONDONTWRITEBYTECODE=1",
		 arena_printf(arena, "GIT_CEILING_DIRECTORIES=%s", workspace->tree->dir));
}

void objtree_enter(struct arena *arena, const struct kbuild *kbuild, struct proc *proc,
		   const char *scratch)
{
	enter(arena, kbuild, proc, scratch);
	strv_push(arena, &proc->env, "CCACHE_DISABLE=1");
}

/* ccache holds the objects of other series, which a tainted build must neither read nor write. */
static void enter_make(struct arena *arena, const struct kbuild *kbuild, struct proc *make)
{
	const struct workspace *workspace = kbuild->obj->workspace;
	const char *ccache =
		cache_ccache(arena, workspace->cache, sandbox_kind(workspace->sandbox));
	struct error ignored;

	if (taint_held(kbuild) || !fs_mkdirs(ccache, &ignored)) {
		objtree_enter(arena, kbuild, make, NULL);
		return;
	}
	enter(arena, kbuild, make, ccache);
	if (sandbox_confines(workspace->sandbox) || !getenv("CCACHE_DIR"))
		strv_push(arena, &make->env, arena_printf(arena, "CCACHE_DIR=%s", ccache));
	/* A miss would otherwise preprocess the file twice, which costs a seventh of a build. */
	strv_add(arena, &make->env, "CCACHE_DEPEND=1", "CCACHE_NOHASHDIR=1",
		 arena_printf(arena, "CCACHE_BASEDIR=%s", workspace->tree->dir));
}

char *objtree_relative(struct arena *arena, const struct kbuild *kbuild, const char *text)
{
	const char *root = arena_printf(arena, "%s/", kbuild_source(kbuild));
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
	enter_make(arena, kbuild, make);
	if (!fs_remove(stamp_path(arena, kbuild), err) || !proc_run(arena, make, err))
		return false;
	if (make->status == 0)
		return true;

	log = objtree_relative(arena, kbuild, make->out);
	error_set(err, "make failed for %s:\n%s", kbuild->obj->target->name,
		  str_trim(arena, str_tail(log, 12)));
	if (diagnostics_trouble(arena, log) || make->status >= 126)
		return false;
	kbuild->refusal = arena_strdup(kbuild->obj->arena, log);
	objtree_seal(kbuild, &(struct error){ "" });
	return false;
}

/* All trees of one toolchain share the answers: see ci/targets/shell_answers.h. */
static struct digest answers_key(const struct kbuild *kbuild)
{
	struct hasher hasher;

	hasher_init(&hasher, "shell answers");
	hasher_str(&hasher, kbuild->obj->toolchain.id.hex);
	sandbox_hash(kbuild->obj->sandbox, &hasher);
	base_hash(kbuild->obj->cache, kbuild->view.source, BASE_GENERATORS, &hasher);
	tool_hash(&hasher, "pahole");
	tool_hash(&hasher, "rustc");
	tool_hash(&hasher, "bindgen");
	return hasher_finish(&hasher);
}

/* A tainted build may have other scripts, so it starts with no answers, and its own are dropped. */
static bool lay_answers(const struct kbuild *kbuild, const struct digest *key, size_t *size,
			struct error *err)
{
	SCRATCH(scratch);
	const char *source = data_path(scratch, "ci/targets/" ANSWERS_HEADER, err);
	const char *header = source ? fs_read(scratch, source, NULL, err) : NULL;
	const char *answers =
		taint_held(kbuild) ? NULL : cache_get(scratch, kbuild->obj->cache, key, size);

	return header &&
	       (str_eq(header, objtree_read(scratch, kbuild, ANSWERS_HEADER, NULL, NULL)) ||
		fs_write_text(path_join(scratch, kbuild->obj->dir, ANSWERS_HEADER), header, err)) &&
	       fs_write(path_join(scratch, kbuild->obj->dir, ANSWERS), answers ? answers : "",
			*size, err);
}

bool objtree_make(struct arena *arena, struct kbuild *kbuild, struct proc *make, struct error *err)
{
	const struct digest key = answers_key(kbuild);
	struct strv arguments = make->argv;
	size_t known = 0, size = 0;
	const char *answers;

	make->argv = (struct strv){ 0 };
	strv_add(arena, &make->argv, "make", "--no-print-directory", "-C", kbuild_source(kbuild),
		 arena_printf(arena, "O=%s", kbuild->obj->dir));
	strv_push_all(arena, &make->argv, kbuild->obj->toolchain.variables.at);
	strv_push(arena, &make->argv, "HOSTCFLAGS_preprocess.o=-include " ANSWERS_HEADER);
	strv_push_all(arena, &make->argv, arguments.at);
	strv_push(arena, &make->env, "PERFVET_ANSWERS=" ANSWERS);
	strv_push(arena, &make->env, arena_printf(arena, "MAKEFLAGS=%s", jobs_makeflags(arena)));
	if (!lay_answers(kbuild, &key, &known, err) || !objtree_run_make(arena, kbuild, make, err))
		return false;
	answers = objtree_read(arena, kbuild, ANSWERS, &size, NULL);
	if (answers && size > known && !taint_held(kbuild))
		cache_put(kbuild->obj->cache, &key, answers, size);
	return true;
}
