// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/initramfs.h"

#include <elf.h>
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/jobs.h"
#include "base/proc.h"
#include "base/progress.h"
#include "base/tool.h"
#include "stages/boot/cpio.h"

#define SOURCES "checks/guest"
#define PERF_PATH "/bin/perf"

static struct strv compiler_command(struct arena *arena, const struct arch *arch)
{
	struct strv argv = { 0 };

	strv_add(arena, &argv, arena_printf(arena, "%sgcc", arch_cross_prefix(arena, arch)),
		 "-std=c11", "-D_GNU_SOURCE", "-O1", "-pipe", "-static", "-s", "-I..");
	return argv;
}

bool initramfs_init_id(const struct arch *arch, struct digest *id, struct error *err)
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

const char *initramfs_libc_package(const struct arch *arch)
{
	SCRATCH(scratch);

	if (!*arch_cross_prefix(scratch, arch))
		return "libc6-dev";
	return str_eq(arch->name, "arm64") ? "libc6-dev-arm64-cross" : "libc6-dev-amd64-cross";
}

static char *compile_init(struct arena *arena, struct cache *cache, const struct arch *arch,
			  enum guest_kind kind, size_t *size, struct error *err)
{
	struct proc proc = { .argv = compiler_command(arena, arch), .timeout = 600 };
	const char *folder = kind == GUEST_MOCK ? "mock" : ".";
	const char *dir = cache_temp_dir(arena, cache, err), *output;
	struct strv names = { 0 };

	proc.cwd = dir ? data_path(arena, SOURCES, err) : NULL;
	if (!proc.cwd || !tool_find(arena, proc.argv.at[0], err) ||
	    !fs_list(arena, path_join(arena, proc.cwd, folder), &names, err))
		return NULL;
	output = path_join(arena, dir, "init");
	strv_add(arena, &proc.argv, "-o", output);
	strv_pushf(arena, &proc.env, "TMPDIR=%s", dir);
	vec_each(name, &names)
		if (str_ends(*name, ".c"))
			strv_push(arena, &proc.argv, path_join(arena, folder, *name));
	if (kind == GUEST_MOCK)
		strv_add(arena, &proc.argv, "event.c", "ring.c", "system.c", "tap.c", "work.c");
	progress("compiling the guest for %s", arch->name);
	if (proc_check(arena, &proc, err))
		return fs_read(arena, output, size, err);
	return error_prefix_null(err,
				 "cannot compile the guest, which needs the static C library of %s",
				 initramfs_libc_package(arch));
}

bool initramfs_add_init(struct cache *cache, const struct arch *arch, enum guest_kind kind,
			struct buf *archive, struct error *err)
{
	SCRATCH(scratch);
	const char *program;
	struct hasher hasher;
	struct digest id;
	size_t size;

	if (!initramfs_init_id(arch, &id, err))
		return false;
	hasher_init(&hasher, id.hex);
	hasher_add(&hasher, &kind, sizeof(kind));
	id = hasher_finish(&hasher);
	program = cache_get(scratch, cache, &id, &size);
	if (!program) {
		program = compile_init(scratch, cache, arch, kind, &size, err);
		if (!program)
			return false;
		cache_put(cache, &id, program, size);
	}
	cpio_add_program(archive, "/init", program, size);
	return true;
}

/* Only "perf stat" is run, so no library and no optimization is worth its build time. */
static const char perf_options[] =
	"DEBUG=1 WERROR=0 NO_AUXTRACE=1 NO_DEMANGLE=1 NO_JEVENTS=1 NO_JVMTI=1 NO_LIBELF=1 "
	"NO_LIBLLVM=1 NO_LIBPERL=1 NO_LIBPYTHON=1 NO_LIBTRACEEVENT=1 NO_LIBUNWIND=1 "
	"NO_SHELLCHECK=1 NO_SLANG=1 NO_CAPSTONE=1 NO_LIBCAP=1 NO_LIBCRYPTO=1 NO_LIBNUMA=1 "
	"NO_LIBPFM4=1 NO_LIBZSTD=1 NO_LZMA=1 NO_ZLIB=1";

/* Some distributions have a script by that name, which picks a perf for the running kernel. */
static const char *host_perf(struct arena *arena, const struct arch *arch)
{
	SCRATCH(scratch);
	const char *path = *arch_cross_prefix(arena, arch) ? NULL : tool_find(arena, "perf", NULL);
	const char *content = path ? fs_read(scratch, path, NULL, NULL) : NULL;

	return content && str_starts(content, ELFMAG) ? path : NULL;
}

static struct digest built_id(const struct boot_request *request)
{
	SCRATCH(scratch);
	const char *prefix = arch_cross_prefix(scratch, request->target->arch);
	struct hasher hasher;

	hasher_init(&hasher, "boot perf");
	hasher_str(&hasher, request->base_id.hex);
	sandbox_hash(request->sandbox, &hasher);
	tool_hash(&hasher, arena_printf(scratch, "%sgcc", prefix));
	hasher_str(&hasher, perf_options);
	return hasher_finish(&hasher);
}

struct digest initramfs_perf_id(const struct boot_request *request)
{
	SCRATCH(scratch);
	struct hasher hasher;

	if (!host_perf(scratch, request->target->arch))
		return built_id(request);
	hasher_init(&hasher, "boot host perf");
	tool_hash(&hasher, "perf");
	return hasher_finish(&hasher);
}

static bool pack_file(struct buf *archive, const char *from, const char *to, struct error *err)
{
	SCRATCH(scratch);
	size_t size;
	const char *content = fs_read(scratch, from, &size, err);

	if (content)
		cpio_add_program(archive, to, content, size);
	return content;
}

/* ldd prints "NAME => PATH (ADDRESS)" for a library, and "PATH (ADDRESS)" for the loader. */
static bool pack_host_perf(const char *perf, struct buf *archive, struct error *err)
{
	SCRATCH(scratch);
	struct proc ldd = { .timeout = 60 };
	struct strv lines;

	strv_add(scratch, &ldd.argv, "ldd", perf);
	strv_add(scratch, &ldd.env, "LD_PRELOAD");
	/* It fails for a static program, which needs nothing more. */
	if (!proc_run(scratch, &ldd, err))
		return false;
	lines = str_lines(scratch, ldd.out);
	vec_each(line, &lines) {
		struct strv words = str_split(scratch, *line, " \t");
		bool library = words.n == 4 && str_eq(words.at[1], "=>");

		if (library && words.at[2][0] != '/')
			return error_set(err, "%s lacks its library %s; reinstall linux-perf", perf,
					 words.at[0]);
		if (library &&
		    !pack_file(archive, words.at[2], path_join(scratch, "/lib", words.at[0]), err))
			return false;
		if (words.n == 2 && words.at[0][0] == '/' &&
		    !pack_file(archive, words.at[0], words.at[0], err))
			return false;
	}
	return pack_file(archive, perf, PERF_PATH, err);
}

/* This script names /tmp, which the sandbox lacks. make gets a copy that uses $TMPDIR. */
static bool avoid_tmp(struct arena *arena, const char *base, const char *dir, struct strv *argv,
		      struct error *err)
{
	const char *script = path_join(arena, base, "tools/perf/trace/beauty/syscalltbl.sh");
	const char *copy = path_join(arena, dir, "syscalltbl.sh"), *text, *at;
	const char *bad = "mktemp /tmp/";

	if (!fs_exists(script))
		return true;
	text = fs_read(arena, script, NULL, err);
	at = text ? strstr(text, bad) : NULL;
	if (!at)
		return text != NULL;
	strv_pushf(arena, argv, "syscall_tbl=%s", copy);
	return fs_write_text(
		copy,
		arena_printf(arena, "%.*smktemp -t %s", (int)(at - text), text, at + strlen(bad)),
		err);
}

static char *build_perf(struct arena *arena, struct cache *cache,
			const struct boot_request *request, size_t *size, struct error *err)
{
	const struct arch *arch = request->target->arch;
	const char *dir = cache_temp_dir(arena, cache, err), *output;
	struct proc make = { .cwd = dir, .timeout = 3600 };
	struct sandbox_needs needs = { .temp = dir };

	if (!dir)
		return NULL;
	output = path_join(arena, dir, "perf");
	strv_add(arena, &make.argv, "make", "-s", "-C",
		 path_join(arena, request->base, "tools/perf"), "-f", "Makefile.perf",
		 arena_printf(arena, "O=%s", dir), arena_printf(arena, "ARCH=%s", arch->name),
		 arena_printf(arena, "CROSS_COMPILE=%s", arch_cross_prefix(arena, arch)), output);
	strv_add(arena, &make.argv, "LDFLAGS=-static -s", "EXTRA_CFLAGS=-O0 -g0 -w");
	strv_push_all(arena, &make.argv, str_split(arena, perf_options, " ").at);
	if (!avoid_tmp(arena, request->base, dir, &make.argv, err))
		return NULL;
	strv_pushf(arena, &make.env, "MAKEFLAGS=%s", jobs_makeflags(arena));
	strv_add(arena, &needs.tools, "{make,bison,flex,gcc}",
		 arena_printf(arena, "%s{gcc,as,ar,ld}", arch_cross_prefix(arena, arch)));
	strv_push(arena, &needs.readable, request->base);
	sandbox_enter(arena, request->sandbox, &make, &needs);
	progress("building tools/perf for %s, once", arch->name);
	if (proc_check(arena, &make, err))
		return sandbox_read(arena, dir, output, size, err);
	return error_prefix_null(err, "cannot build tools/perf");
}

bool initramfs_add_perf(struct cache *cache, const struct boot_request *request,
			struct buf *archive, struct error *err)
{
	SCRATCH(scratch);
	const char *program = host_perf(scratch, request->target->arch);
	struct digest id = built_id(request);
	size_t size;

	if (program)
		return pack_host_perf(program, archive, err);
	if (!request->base)
		return error_set(err, "there is no perf for %s; name a source tree with --kernel",
				 request->target->arch->name);
	program = cache_get(scratch, cache, &id, &size);
	if (!program) {
		program = build_perf(scratch, cache, request, &size, err);
		if (!program)
			return false;
		cache_put(cache, &id, program, size);
	}
	cpio_add_program(archive, PERF_PATH, program, size);
	return true;
}
