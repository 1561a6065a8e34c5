// SPDX-License-Identifier: GPL-2.0-only
#include "cli/doctor/doctor.h"

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "cli/doctor/trial.h"
#include "kbuild/sandbox.h"
#include "kbuild/toolchain.h"
#include "pipeline/check.h"
#include "stages/boot/guest_init.h"
#include "tree/source.h"
#include "types/pahole.h"

#define COMPILE "-g -Wall -c planted.c -o "
#define UNUSED "unused variable 'idle'"
#define QEMU "-nodefaults -display none -no-reboot -serial stdio -m 32 "

struct examination {
	struct arena *arena;
	struct cache *cache; /* NULL if it cannot be used */
	const char *dir;
	struct diagnoses *diagnoses;
};

static const struct trial tools[] = {
	{ "git", NULL, "apply --check planted.patch", "does not apply", "refuses a wrong patch",
	  NULL },
	{ "tar", NULL, "-tf planted.c", "tar archive", "refuses what is no archive", NULL },
	{ "xz", NULL, "-t planted.c", "not recognized", "refuses what is not compressed", NULL },
	{ "make", NULL, "-f planted.mk", "'absent'", "finds a missing prerequisite", NULL },
	{ "flex", NULL, "-t planted.l", "{absent}", "finds an undefined pattern", NULL },
	{ "bison", NULL, "planted.y", "absent", "finds an undefined symbol", NULL },
	{ "bc", NULL, "-q planted.bc", "by zero", "refuses to divide by zero", NULL },
	{ "perl", NULL, "-w -e absent()", "Undefined subroutine", "finds an undefined function",
	  NULL },
	{ "spatch", NULL, "--very-quiet --sp-file planted.cocci planted.c", "found idle",
	  "finds a variable and reports it through Python", NULL },
	{ "ccache", NULL, "gcc " COMPILE "cached.o", UNUSED, "passes a warning on",
	  "fast rebuilds" },
};

static const struct trial libraries[] = {
	{ "libelf", "libelf-dev", "-Wall -fsyntax-only elf.c", UNUSED,
	  "has the header that objtool needs", NULL },
	{ "libssl", "libssl-dev", "-Wall -fsyntax-only ssl.c", UNUSED,
	  "has the header that certificates need", "defconfig builds" },
};

static const struct trial host_compiler = {
	"gcc", NULL, COMPILE "planted.o", UNUSED, "finds an unused variable", NULL
};
static const struct trial pahole = { "pahole",	   NULL,	   "-C planted planted.o",
				     "bytes hole", "finds a hole", NULL };
static const struct trial sparse = {
	"sparse", "sparse", "planted.c", "plain integer as NULL", "finds 0 used as a pointer", NULL
};

static enum health try(struct examination *exam, const char *program, const struct trial *trial)
{
	struct diagnosis diagnosis = trial_run(exam->arena, exam->dir, program, trial);

	vec_push(exam->arena, &exam->diagnoses->list, diagnosis);
	return diagnosis.health;
}

/* For what is no tool. @trouble is the health unless @failure is NULL. */
static void observe(struct examination *exam, struct diagnosis diagnosis, enum health trouble,
		    const char *failure)
{
	diagnosis.health = failure ? trouble : HEALTH_OK;
	diagnosis.detail = arena_strdup(exam->arena, failure ? failure : diagnosis.detail);
	vec_push(exam->arena, &exam->diagnoses->list, diagnosis);
}

/* pahole may find the hole, and still end in a way that the layout stage refuses. */
static void try_pahole(struct examination *exam)
{
	SCRATCH(scratch);
	struct strv names = str_split(scratch, "planted", "");
	struct diagnosis diagnosis = trial_run(exam->arena, exam->dir, "pahole", &pahole);
	struct object *object;
	struct error err;

	if (diagnosis.health != HEALTH_OK) {
		vec_push(exam->arena, &exam->diagnoses->list, diagnosis);
		return;
	}
	object = object_open(scratch, path_join(scratch, exam->dir, "planted.o"), &err);
	observe(exam, diagnosis, HEALTH_BROKEN,
		object && pahole_read(object, NULL, &names, 64, &err) ? NULL : err.text);
}

static void try_guest(struct examination *exam, const struct arch *arch)
{
	SCRATCH(scratch);
	struct buf archive = { .arena = scratch };
	struct error err;

	observe(exam,
		(struct diagnosis){ .name = arena_printf(exam->arena, "%s guest", arch->name),
				    .package = guest_init_libc(arch),
				    .detail = "links statically" },
		HEALTH_BROKEN,
		guest_init_pack(exam->cache, arch, &archive, &err) ? NULL : err.text);
}

static void try_tools(struct examination *exam)
{
	struct strv checker = toolchain_checker(exam->arena);

	/* Without a compiler, the trials that need one would blame the wrong package. */
	if (try(exam, "gcc", &host_compiler) == HEALTH_OK) {
		try_pahole(exam);
		for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
			try(exam, "gcc", &libraries[i]);
	}
	try(exam, strv_join(exam->arena, &checker, " "), &sparse);
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++)
		try(exam, tools[i].name, &tools[i]);
}

static void try_arch(struct examination *exam, const struct arch *arch, bool wanted, bool primary)
{
	struct arena *arena = exam->arena;
	const char *compiler = toolchain_choose(arena, arch, primary).compiler;
	bool x86 = str_eq(arch->folder, "x86"), tried = false;
	struct trial trial = host_compiler;

	trial.name = compiler;
	trial.arguments = COMPILE "target.o";
	trial.needed_for =
		wanted ? NULL :
			 arena_printf(arena, "--target %s, or a series with its code", arch->name);
	vec_each(known, &exam->diagnoses->list) {
		if (!str_eq(known->name, compiler))
			continue;
		tried = true;
		if (wanted)
			known->needed_for = NULL;
	}
	if (!tried)
		try(exam, compiler, &trial);
	if (!arch->image)
		return;
	trial.name = x86 ? "qemu-system-x86_64" : "qemu-system-aarch64";
	trial.arguments =
		x86 ? QEMU "-bios x86.bin" : QEMU "-M virt -cpu cortex-a57 -bios arm64.bin";
	trial.needed_for = wanted ? NULL : arena_printf(arena, "--target %s", arch->name);
	trial.expected = "!!";
	trial.feat = "runs a few instructions";
	try(exam, trial.name, &trial);
	if (wanted && exam->cache)
		try_guest(exam, arch);
}

static bool try_targets(struct examination *exam, const struct strv *targets, struct error *err)
{
	struct strv wanted = { 0 };
	const struct arch *arch;

	vec_each(spec, targets) {
		const struct target *target = target_parse(exam->arena, *spec, err);

		if (!target)
			return false;
		strv_push(exam->arena, &wanted, target->arch->name);
	}
	if (!wanted.n)
		strv_push(exam->arena, &wanted, "x86_64");
	for (size_t i = 0; (arch = arch_at(i)); i++)
		try_arch(exam, arch, strv_has(&wanted, arch->name),
			 str_eq(wanted.at[0], arch->name));
	return true;
}

static void observe_sandbox(struct examination *exam)
{
	struct sandbox sandbox;
	struct error err;

	sandbox_open(exam->arena, SANDBOX_IF_POSSIBLE, &sandbox, &err);
	observe(exam,
		(struct diagnosis){ .name = "sandbox",
				    .needed_for = "a series from a file",
				    .detail = sandbox.method == JAIL_LANDLOCK ?
						      "confines with Landlock" :
						      "confines with namespaces" },
		HEALTH_BROKEN, sandbox.obstacle);
}

static void observe_files(struct examination *exam)
{
	static const char *const data[] = { "cocci", "layouts", "kernel-patches", "checks/guest" };
	const char *failure = NULL;
	struct arena *arena = exam->arena;
	struct cache *cache;
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(data) && !failure; i++)
		failure = data_path(arena, data[i], &err) ? NULL : err.text;
	observe(exam,
		(struct diagnosis){
			.name = "rules and contracts",
			.detail =
				failure ? NULL : path_dir(arena, data_path(arena, "cocci", &err)) },
		HEALTH_MISSING, failure);
	cache = cache_open(arena, true, &err);
	observe(exam,
		(struct diagnosis){ .name = "cache", .detail = cache ? cache_root(cache) : NULL },
		HEALTH_BROKEN, cache && cache_temp_dir(arena, cache, &err) ? NULL : err.text);
}

struct result *doctor_try_kernel(struct arena *arena, struct cache *cache, const char *kernel,
				 const struct strv *targets, struct error *err)
{
	struct check_options options = { .kernel = kernel,
					 .targets = *targets,
					 .tools_only = true };

	strv_push(arena, &options.series, "none");
	return check_run(arena, cache, &options, err);
}

static void observe_kernel(struct examination *exam, const char *kernel, const struct strv *targets)
{
	struct arena *arena = exam->arena;
	struct diagnosis diagnosis = { .name = "kernel" };
	const struct result *result;
	struct error err;

	if (!kernel && !source_checkout(arena, ".")) {
		diagnosis.needed_for = "trying the tools on it";
		observe(exam, diagnosis, HEALTH_MISSING,
			"this is no checkout, and --kernel names none");
		return;
	}
	result = doctor_try_kernel(arena, exam->cache, kernel, targets, &err);
	if (!result || !result->coverage[UNCHECKED].n) {
		diagnosis.detail = arena_printf(arena, "kbuild takes the compiler and sparse in %s",
						source_choose(arena, kernel));
		observe(exam, diagnosis, HEALTH_MISSING, result ? NULL : err.text);
		return;
	}
	exam->diagnoses->needs_setup = true;
	vec_each(failure, &result->coverage[UNCHECKED])
		observe(exam, diagnosis, HEALTH_BROKEN, failure->why);
}

bool doctor_examine(struct arena *arena, const char *kernel, const struct strv *targets,
		    struct diagnoses *diagnoses, struct error *err)
{
	/* A cache that cannot be used is one of the diagnoses, so it must not stop the others. */
	struct cache *cache = cache_open(arena, true, err);
	struct examination exam = { arena, cache, NULL, diagnoses };

	fs_set_temp_parent(arena, cache ? cache_temp_dir(arena, cache, err) : NULL);
	exam.dir = fs_temp_dir(arena, NULL, err);
	if (!exam.dir || !trial_plant(exam.dir, err))
		return false;
	/* First, because the kernel decides which sparse and which clang are to be tried. */
	if (cache)
		observe_kernel(&exam, kernel, targets);
	try_tools(&exam);
	if (!try_targets(&exam, targets, err))
		return false;
	observe_sandbox(&exam);
	observe_files(&exam);
	return true;
}
