// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/guest_init.h"

#include "base/data.h"
#include "base/fs.h"
#include "base/proc.h"
#include "base/progress.h"
#include "base/tool.h"
#include "stages/boot/cpio.h"

#define SOURCES "checks/guest"

static struct strv compiler_command(struct arena *arena, const struct arch *arch)
{
	struct strv argv = { 0 };

	strv_add(arena, &argv, arena_printf(arena, "%sgcc", arch_cross_prefix(arena, arch)),
		 "-std=c11", "-D_GNU_SOURCE", "-O1", "-pipe", "-static", "-s");
	return argv;
}

bool guest_init_id(const struct arch *arch, struct digest *id, struct error *err)
{
	SCRATCH(scratch);
	struct strv command = compiler_command(scratch, arch);
	const char *sources = data_path(scratch, SOURCES, err);
	struct hasher hasher;

	hasher_init(&hasher, "boot guest");
	hasher_strv(&hasher, &command);
	tool_hash(&hasher, command.at[0]);
	if (!sources || !hasher_path(&hasher, sources, err))
		return false;
	*id = hasher_finish(&hasher);
	return true;
}

const char *guest_init_libc(const struct arch *arch)
{
	SCRATCH(scratch);

	if (!*arch_cross_prefix(scratch, arch))
		return "libc6-dev";
	return str_eq(arch->name, "arm64") ? "libc6-dev-arm64-cross" : "libc6-dev-amd64-cross";
}

static char *compile(struct arena *arena, struct cache *cache, const struct arch *arch,
		     size_t *size, struct error *err)
{
	struct proc proc = { .argv = compiler_command(arena, arch), .timeout = 600 };
	const char *dir = cache_temp_dir(arena, cache, err), *output;
	struct strv names = { 0 };

	proc.cwd = dir ? data_path(arena, SOURCES, err) : NULL;
	if (!proc.cwd || !tool_find(arena, proc.argv.at[0], err) ||
	    !fs_list(arena, proc.cwd, &names, err))
		return NULL;
	output = path_join(arena, dir, "init");
	strv_add(arena, &proc.argv, "-o", output);
	strv_pushf(arena, &proc.env, "TMPDIR=%s", dir);
	vec_each(name, &names)
		if (str_ends(*name, ".c"))
			strv_push(arena, &proc.argv, *name);
	progress("compiling the guest for %s", arch->name);
	if (proc_check(arena, &proc, err))
		return fs_read(arena, output, size, err);
	return error_prefix_null(err,
				 "cannot compile the guest, which needs the static C library of %s",
				 guest_init_libc(arch));
}

bool guest_init_pack(struct cache *cache, const struct arch *arch, struct buf *archive,
		     struct error *err)
{
	SCRATCH(scratch);
	const char *program;
	struct digest id;
	size_t size;

	if (!guest_init_id(arch, &id, err))
		return false;
	program = cache_get(scratch, cache, &id, &size);
	if (!program) {
		program = compile(scratch, cache, arch, &size, err);
		if (!program)
			return false;
		cache_put(cache, &id, program, size);
	}
	cpio_add_program(archive, "/init", program, size);
	return true;
}
