// SPDX-License-Identifier: GPL-2.0-only
#include "cli/doctor.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "base/tool.h"
#include "kbuild/sandbox.h"
#include "kbuild/toolchain.h"
#include "pipeline/check.h"
#include "stages/boot/initramfs.h"
#include "tree/source.h"
#include "types/pahole.h"

#define COMPILE "-g -Wall -c planted.c -o "
#define UNUSED "unused variable 'idle'"
#define QEMU "-nodefaults -display none -no-reboot -serial stdio -m 32 "
#define TIMEOUT 60
#define BIOS_SIZE 65536
#define RESET_VECTOR (BIOS_SIZE - 16)

/* A tool, a tiny input, and what the tool must say of it. */
struct tool_trial {
	const char *name; /* of the tool, or of the library that the compiler is tried on */
	const char *package; /* NULL for the tool's own */
	const char *arguments; /* apart by spaces */
	const char *expected; /* in its output */
	const char *does; /* "finds a hole" */
	const char *needed_for;
};

static const char *const inputs[][2] = {
	{ "planted.c", "struct planted { char small; long large; } planted;\n"
		       "int peek(int *pointer);\n"
		       "int peek(int *pointer) { int idle; return pointer == 0; }\n" },
	{ "planted.cocci", "@r@\nidentifier x;\n@@\n*int x;\n\n"
			   "@script:python@\nx << r.x;\n@@\nprint('found ' + x)\n" },
	{ "planted.patch", "--- a/planted.c\n+++ b/planted.c\n@@ -1 +1 @@\n-absent\n+present\n" },
	{ "planted.mk", "all: absent\n" },
	{ "planted.l", "%%\n{absent} ;\n" },
	{ "planted.y", "%%\nstart: absent;\n" },
	{ "planted.bc", "1 / 0\nquit\n" },
	{ "elf.c", "#include <gelf.h>\nint main(void) { int idle; }\n" },
	{ "ssl.c", "#include <openssl/opensslv.h>\nint main(void) { int idle; }\n" },
};

/* Firmware that writes "!!" to the serial port and stops the machine. */
static bool plant_firmware(const char *dir, struct error *err)
{
	/* mov dx, 0x3f8; mov al, '!'; out; out; then a reset through the keyboard controller */
	static const unsigned char x86[] = { 0xba, 0xf8, 0x03, 0xb0, 0x21, 0xee,
					     0xee, 0xb0, 0xfe, 0xe6, 0x64, 0xf4 };
	/* mov x1, 0x9000000; mov w2, '!'; strb; strb; then PSCI's SYSTEM_OFF */
	static const unsigned char arm64[] = { 0x01, 0x20, 0xa1, 0xd2, 0x22, 0x04, 0x80,
					       0x52, 0x22, 0x00, 0x00, 0x39, 0x22, 0x00,
					       0x00, 0x39, 0x00, 0x01, 0x80, 0x52, 0x00,
					       0x80, 0xb0, 0x72, 0x02, 0x00, 0x00, 0xd4 };
	SCRATCH(scratch);
	unsigned char *bios = arena_alloc(scratch, BIOS_SIZE);

	memcpy(bios + RESET_VECTOR, x86, sizeof(x86));
	return fs_write(path_join(scratch, dir, "x86.bin"), bios, BIOS_SIZE, err) &&
	       fs_write(path_join(scratch, dir, "arm64.bin"), arm64, sizeof(arm64), err);
}

/* Writes the inputs that the trials name. */
static bool trial_plant(const char *dir, struct error *err)
{
	SCRATCH(scratch);

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++)
		if (!fs_write_text(path_join(scratch, dir, inputs[i][0]), inputs[i][1], err))
			return false;
	return plant_firmware(dir, err);
}

static const char *complaint(struct arena *arena, const struct proc *proc)
{
	const char *said = str_trim(arena, proc->out);

	if (proc->timed_out)
		return "it timed out";
	if (!*said)
		return "it printed nothing";
	return arena_printf(arena, "it said: %.*s", (int)strcspn(said, "\n"), said);
}

/* Runs @program, which may have arguments of its own, in @dir. */
static struct diagnosis trial_run(struct arena *arena, const char *dir, const char *program,
				  const struct tool_trial *trial)
{
	struct proc proc = { .cwd = dir, .timeout = TIMEOUT, .merge = true };
	struct diagnosis diagnosis = { trial->name, trial->package, trial->needed_for,
				       HEALTH_MISSING, "not found" };
	struct error err;

	proc.argv = str_split(arena, arena_printf(arena, "%s %s", program, trial->arguments), " ");
	if (!diagnosis.package)
		diagnosis.package = tool_package(arena, proc.argv.at[0]);
	proc.argv.at[0] = tool_find(arena, proc.argv.at[0], &err);
	if (!proc.argv.at[0])
		return diagnosis;
	strv_add(arena, &proc.env, "CCACHE_DIR=ccache", "TMPDIR=.");
	diagnosis.health = HEALTH_BROKEN;
	if (!proc_run(arena, &proc, &err)) {
		diagnosis.detail = arena_strdup(arena, err.text);
	} else if (proc.timed_out || !strstr(proc.out, trial->expected)) {
		diagnosis.detail = arena_printf(arena, "a working one %s, but %s", trial->does,
						complaint(arena, &proc));
	} else {
		diagnosis.health = HEALTH_OK;
		diagnosis.detail = trial->does;
	}
	return diagnosis;
}

struct doctor {
	struct arena *arena;
	struct cache *cache; /* NULL if it cannot be used */
	const char *dir;
	struct diagnoses *diagnoses;
};

static const struct tool_trial tools[] = {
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

static const struct tool_trial libraries[] = {
	{ "libelf", "libelf-dev", "-Wall -fsyntax-only elf.c", UNUSED,
	  "has the header that objtool needs", NULL },
	{ "libssl", "libssl-dev", "-Wall -fsyntax-only ssl.c", UNUSED,
	  "has the header that certificates need", "defconfig builds" },
};

static const struct tool_trial host_compiler = {
	"gcc", NULL, COMPILE "planted.o", UNUSED, "finds an unused variable", NULL
};
static const struct tool_trial pahole = { "pahole",	NULL,		"-C planted planted.o",
					  "bytes hole", "finds a hole", NULL };
static const struct tool_trial sparse = {
	"sparse", "sparse", "planted.c", "plain integer as NULL", "finds 0 used as a pointer", NULL
};

static enum health try(struct doctor *doctor, const char *program, const struct tool_trial *trial)
{
	struct diagnosis diagnosis = trial_run(doctor->arena, doctor->dir, program, trial);

	vec_push(doctor->arena, &doctor->diagnoses->list, diagnosis);
	return diagnosis.health;
}

/* The health is @trouble if there is a @failure, else HEALTH_OK. */
static void add_diagnosis(struct doctor *doctor, struct diagnosis diagnosis, enum health trouble,
			  const char *failure)
{
	diagnosis.health = failure ? trouble : HEALTH_OK;
	diagnosis.detail = arena_strdup(doctor->arena, failure ? failure : diagnosis.detail);
	vec_push(doctor->arena, &doctor->diagnoses->list, diagnosis);
}

/* pahole may find the hole, and still end in a way that the layout stage refuses. */
static void try_pahole(struct doctor *doctor)
{
	SCRATCH(scratch);
	struct strv names = str_split(scratch, "planted", "");
	struct diagnosis diagnosis = trial_run(doctor->arena, doctor->dir, "pahole", &pahole);
	struct object *object;
	struct error err;

	if (diagnosis.health != HEALTH_OK) {
		vec_push(doctor->arena, &doctor->diagnoses->list, diagnosis);
		return;
	}
	object = object_open(scratch, path_join(scratch, doctor->dir, "planted.o"), &err);
	add_diagnosis(doctor, diagnosis, HEALTH_BROKEN,
		      object && pahole_read(object, NULL, &names, 64, &err) ? NULL : err.text);
}

static void try_guest(struct doctor *doctor, const struct arch *arch)
{
	SCRATCH(scratch);
	struct buf archive = { .arena = scratch };
	struct error err;

	add_diagnosis(
		doctor,
		(struct diagnosis){ .name = arena_printf(doctor->arena, "%s guest", arch->name),
				    .package = initramfs_libc_package(arch),
				    .detail = "links statically" },
		HEALTH_BROKEN,
		initramfs_add_init(doctor->cache, arch, GUEST_SCENARIOS, &archive, &err) ?
			NULL :
			err.text);
}

static void try_tools(struct doctor *doctor)
{
	struct strv checker = toolchain_checker(doctor->arena);

	/* Without a compiler, the trials that need one would blame the wrong package. */
	if (try(doctor, "gcc", &host_compiler) == HEALTH_OK) {
		try_pahole(doctor);
		for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
			try(doctor, "gcc", &libraries[i]);
	}
	try(doctor, strv_join(doctor->arena, &checker, " "), &sparse);
	for (size_t i = 0; i < ARRAY_SIZE(tools); i++)
		try(doctor, tools[i].name, &tools[i]);
}

static void try_arch(struct doctor *doctor, const struct arch *arch, bool wanted, bool primary)
{
	struct arena *arena = doctor->arena;
	const char *compiler = toolchain_choose(arena, arch, primary, false).compiler;
	bool x86 = str_eq(arch->folder, "x86"), tried = false;
	struct tool_trial trial = host_compiler;

	trial.name = compiler;
	trial.arguments = COMPILE "target.o";
	trial.needed_for =
		wanted ? NULL :
			 arena_printf(arena, "--target %s, or a series with its code", arch->name);
	vec_each(known, &doctor->diagnoses->list) {
		if (!str_eq(known->name, compiler))
			continue;
		tried = true;
		if (wanted)
			known->needed_for = NULL;
	}
	if (!tried)
		try(doctor, compiler, &trial);
	if (!arch->image)
		return;
	trial.name = x86 ? "qemu-system-x86_64" : "qemu-system-aarch64";
	trial.arguments =
		x86 ? QEMU "-bios x86.bin" : QEMU "-M virt -cpu cortex-a57 -bios arm64.bin";
	trial.needed_for = wanted ? NULL : arena_printf(arena, "--target %s", arch->name);
	trial.expected = "!!";
	trial.does = "runs a few instructions";
	try(doctor, trial.name, &trial);
	if (wanted && doctor->cache)
		try_guest(doctor, arch);
}

static bool try_targets(struct doctor *doctor, const struct strv *targets, struct error *err)
{
	struct strv wanted = { 0 };
	const struct arch *arch;

	vec_each(spec, targets) {
		const struct target *target = target_parse(doctor->arena, *spec, err);

		if (!target)
			return false;
		strv_push(doctor->arena, &wanted, target->arch->name);
	}
	if (!wanted.n)
		strv_push(doctor->arena, &wanted, "x86_64");
	for (size_t i = 0; (arch = arch_at(i)); i++)
		try_arch(doctor, arch, strv_has(&wanted, arch->name),
			 str_eq(wanted.at[0], arch->name));
	return true;
}

static void check_sandbox(struct doctor *doctor)
{
	struct sandbox sandbox;
	struct error err;

	sandbox_open(doctor->arena, SANDBOX_IF_POSSIBLE, &sandbox, &err);
	add_diagnosis(doctor,
		      (struct diagnosis){ .name = "sandbox",
					  .needed_for = "a series from a file",
					  .detail = sandbox.method == JAIL_LANDLOCK ?
							    "confines with Landlock" :
							    "confines with namespaces" },
		      HEALTH_BROKEN, sandbox.obstacle);
}

static void check_files(struct doctor *doctor)
{
	static const char *const data[] = { "cocci", "layouts", "kernel-patches", "checks/guest" };
	const char *failure = NULL;
	struct arena *arena = doctor->arena;
	struct cache *cache;
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(data) && !failure; i++)
		failure = data_path(arena, data[i], &err) ? NULL : err.text;
	add_diagnosis(doctor,
		      (struct diagnosis){
			      .name = "rules and contracts",
			      .detail = failure ?
						NULL :
						path_dir(arena, data_path(arena, "cocci", &err)) },
		      HEALTH_MISSING, failure);
	cache = cache_open(arena, true, &err);
	add_diagnosis(
		doctor,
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

static void check_kernel(struct doctor *doctor, const char *kernel, const struct strv *targets)
{
	struct arena *arena = doctor->arena;
	struct diagnosis diagnosis = { .name = "kernel" };
	const struct result *result;
	struct error err;

	if (!kernel && !source_checkout(arena, ".")) {
		diagnosis.needed_for = "trying the tools on it";
		add_diagnosis(doctor, diagnosis, HEALTH_MISSING,
			      "this is no checkout, and --kernel names none");
		return;
	}
	result = doctor_try_kernel(arena, doctor->cache, kernel, targets, &err);
	if (!result || !result->coverage[UNCHECKED].n) {
		diagnosis.detail = arena_printf(arena, "kbuild takes the compiler and sparse in %s",
						source_choose(arena, kernel));
		add_diagnosis(doctor, diagnosis, HEALTH_MISSING, result ? NULL : err.text);
		return;
	}
	doctor->diagnoses->needs_setup = true;
	vec_each(failure, &result->coverage[UNCHECKED])
		add_diagnosis(doctor, diagnosis, HEALTH_BROKEN, failure->why);
}

bool doctor_examine(struct arena *arena, const char *kernel, const struct strv *targets,
		    struct diagnoses *diagnoses, struct error *err)
{
	/* A cache that cannot be used is one of the diagnoses, so it must not stop the others. */
	struct cache *cache = cache_open(arena, true, err);
	struct doctor doctor = { arena, cache, NULL, diagnoses };

	fs_set_temp_parent(arena, cache ? cache_temp_dir(arena, cache, err) : NULL);
	doctor.dir = fs_temp_dir(arena, NULL, err);
	if (!doctor.dir || !trial_plant(doctor.dir, err))
		return false;
	/* First, because the kernel decides which sparse and which clang are to be tried. */
	if (cache)
		check_kernel(&doctor, kernel, targets);
	try_tools(&doctor);
	if (!try_targets(&doctor, targets, err))
		return false;
	check_sandbox(&doctor);
	check_files(&doctor);
	return true;
}
