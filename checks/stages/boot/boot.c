// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a plan. Each machine is booted with its scenarios; one that dies or hangs
 * is booted again for those that it did not reach.
 */
#include "stages/boot/boot.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/local.h"
#include "base/outdir.h"
#include "base/proc.h"
#include "base/progress.h"
#include "base/tool.h"
#include "stages/boot/cpio.h"
#include "stages/boot/guest_init.h"
#include "stages/boot/guest_perf.h"
#include "stages/boot/qemu.h"
#include "stages/boot/verdict.h"

#define TIMEOUT 120
#define DEBUG_TIMEOUT 300
#define MAX_TIMEOUT 86400
#define MAX_ROUNDS 3
/* Bounds a kernel that prints for ever, and a guest that reports progress for ever. */
#define MAX_CONSOLE ((size_t)8 << 20)
#define MAX_RENEWALS 2000

struct stage {
	struct arena *arena;
	struct cache *cache;
	const struct boot_request *request;
	const struct arch *arch;
	struct plan plan; /* its machines hold the scenarios that are still due */
	struct jury jury;
	const char *image;
	size_t image_size;
	struct digest id; /* of the image, the guest and QEMU */
	unsigned int round;
};

struct boot {
	enum machine machine;
	struct proc *proc;
	const char *target;
	struct buf console;
	size_t scanned;
	unsigned int renewals;
};

static bool choose_timeout(struct stage *stage, struct error *err)
{
	const char *setting = getenv("PERFVET_BOOT_TIMEOUT");
	uint64_t seconds = stage->plan.debug ? DEBUG_TIMEOUT : TIMEOUT;

	if (setting && *setting &&
	    (!str_to_u64(setting, &seconds) || !seconds || seconds > MAX_TIMEOUT))
		return error_set(err, "PERFVET_BOOT_TIMEOUT is '%s'; give 1 to %d seconds", setting,
				 MAX_TIMEOUT);
	stage->jury.timeout =
		stage->request->timeout ? stage->request->timeout : (unsigned int)seconds;
	return true;
}

static bool identify(struct stage *stage, struct error *err)
{
	struct hasher hasher;
	struct digest guest;

	if (!tool_find(stage->arena, qemu_program(stage->arch), err) ||
	    !guest_init_id(stage->arch, &guest, err))
		return false;
	hasher_init(&hasher, "boot");
	hasher_add(&hasher, stage->image, stage->image_size);
	hasher_str(&hasher, guest.hex);
	tool_hash(&hasher, qemu_program(stage->arch));
	stage->id = hasher_finish(&hasher);
	return true;
}

static bool needs_perf(const struct scenarios *scenarios)
{
	vec_each(scenario, scenarios)
		if ((*scenario)->traits & PERF_TOOL)
			return true;
	return false;
}

static struct digest key_of(const struct stage *stage, enum machine machine)
{
	struct strv command = qemu_command(stage->arena, stage->arch, &stage->plan, machine);
	struct hasher hasher;

	hasher_init(&hasher, "boot console");
	hasher_str(&hasher, stage->id.hex);
	hasher_strv(&hasher, &command);
	if (needs_perf(&stage->plan.machines[machine])) {
		struct digest perf = guest_perf_id(stage->request);

		hasher_str(&hasher, perf.hex);
	}
	return hasher_finish(&hasher);
}

/* Gives up on the scenarios of @machine that have any of @traits; on all, if that is 0. */
static void give_up(struct stage *stage, enum machine machine, unsigned int traits, const char *why)
{
	struct scenarios *due = &stage->plan.machines[machine], rest = { 0 };

	vec_each(scenario, due) {
		if (!traits || (*scenario)->traits & traits)
			verdict_skip(&stage->jury, *scenario, UNCHECKED, why);
		else
			vec_push(stage->arena, &rest, *scenario);
	}
	*due = rest;
}

static bool save_log(const struct stage *stage, enum machine machine, const char *text, size_t size,
		     struct error *err)
{
	char *name;

	if (!stage->request->log_dir)
		return true;
	name = arena_printf(
		stage->arena, "boot-%s-%s%s.log",
		local_hide(stage->arena, stage->request->target->name), machine_name(machine),
		stage->round ? arena_printf(stage->arena, "-%u", stage->round + 1) : "");
	for (char *odd = name; (odd = strpbrk(odd, ":/ "));)
		*odd = '-';
	return outdir_write_log(path_join(stage->arena, stage->request->log_dir, name), text, size,
				err);
}

/* Leaves due what the boot did not reach, unless it reached nothing: that would only recur. */
static void take_console(struct stage *stage, enum machine machine, const struct console *console,
			 bool hung)
{
	struct scenarios *due = &stage->plan.machines[machine];
	size_t reached = 0;

	verdict_on_console(&stage->jury, console, hung);
	while (reached < due->n && console->outcomes.at[reached].progress != NOT_REACHED)
		reached++;
	due->at += reached;
	due->n -= reached;
	if (!reached)
		give_up(stage, machine, 0, "the guest did not start");
}

static bool use_cached(struct stage *stage, enum machine machine, struct error *err)
{
	struct digest key = key_of(stage, machine);
	const struct console *console;
	const char *text;
	size_t size;

	text = cache_get(stage->arena, stage->cache, &key, &size);
	if (!text)
		return true;
	console = console_read(stage->arena, text, size, &stage->plan.machines[machine]);
	if (!console_is_clean(console))
		return true;
	take_console(stage, machine, console, false);
	return save_log(stage, machine, text, size, err);
}

/* Each line from the guest starts the deadline afresh. The kernel's own lines do not. */
static bool watch(void *context, const char *data, size_t size)
{
	struct boot *boot = context;
	const char *line, *end;

	buf_add(&boot->console, data, size);
	while (line = boot->console.data + boot->scanned,
	       (end = memchr(line, '\n', boot->console.length - boot->scanned))) {
		static const char run[] = GUEST_PREFIX "# run ";
		size_t length = (size_t)(end - line);
		const char *name = memmem(line, length, run, strlen(run));

		if (memmem(line, length, GUEST_PREFIX, strlen(GUEST_PREFIX)))
			boot->proc->renew |= ++boot->renewals < MAX_RENEWALS;
		if (name) {
			name += strlen(run);
			progress_tick("boot %s: %.*s", boot->target, (int)strcspn(name, "\r\n"),
				      name);
		}
		boot->scanned += length + 1;
	}
	return boot->console.length < MAX_CONSOLE;
}

/* Returns a folder for QEMU to run in. Only the scenarios that need perf depend on getting it. */
static const char *assemble(struct stage *stage, enum machine machine, struct error *err)
{
	SCRATCH(scratch);
	struct buf archive = { .arena = scratch };
	const char *dir = cache_temp_dir(stage->arena, stage->cache, err);

	if (!dir || !guest_init_pack(stage->cache, stage->arch, &archive, err))
		return NULL;
	if (needs_perf(&stage->plan.machines[machine]) &&
	    !guest_perf_pack(stage->cache, stage->request, &archive, err))
		give_up(stage, machine, PERF_TOOL, err->text);
	cpio_finish(&archive);
	if (!fs_write(path_join(scratch, dir, QEMU_INITRAMFS), archive.data, archive.length, err) ||
	    !fs_write(path_join(scratch, dir, QEMU_IMAGE), stage->image, stage->image_size, err))
		return NULL;
	return dir;
}

/* False if nothing is left to boot the machine for. */
static bool prepare(struct stage *stage, struct boot *boot)
{
	struct error why;
	const char *dir = assemble(stage, boot->machine, &why);
	struct sandbox_needs needs = { .temp = dir };

	if (!dir)
		give_up(stage, boot->machine, 0, why.text);
	if (!dir || !stage->plan.machines[boot->machine].n)
		return false;
	*boot->proc = (struct proc){
		.argv = qemu_command(stage->arena, stage->arch, &stage->plan, boot->machine),
		.cwd = dir,
		.timeout = stage->jury.timeout,
		.watch = watch,
		.context = boot,
	};
	strv_push(stage->arena, &needs.tools, qemu_program(stage->arch));
	sandbox_enter(stage->arena, stage->request->sandbox, boot->proc, &needs);
	return true;
}

static bool conclude(struct stage *stage, const struct boot *boot, struct error *err)
{
	const struct proc *proc = boot->proc;
	bool hung = proc->timed_out || proc->out_size >= MAX_CONSOLE;
	struct digest key = key_of(stage, boot->machine);
	const struct console *console = console_read(stage->arena, proc->out, proc->out_size,
						     &stage->plan.machines[boot->machine]);

	/* Whatever the guest does, QEMU exits with 0. */
	if (proc->status && !hung) {
		const char *said = str_trim(stage->arena, str_tail(proc->err, 3));

		give_up(stage, boot->machine, 0,
			arena_printf(stage->arena, "%s exited with status %d%s%s",
				     qemu_program(stage->arch), proc->status, *said ? ": " : "",
				     said));
	} else {
		take_console(stage, boot->machine, console, hung);
		if (!hung && console_is_clean(console))
			cache_put(stage->cache, &key, proc->out, proc->out_size);
	}
	return save_log(stage, boot->machine, proc->out, proc->out_size, err);
}

static bool run_round(struct stage *stage, struct error *err)
{
	struct proc procs[MACHINES];
	struct boot boots[MACHINES];
	size_t count = 0, scenarios = 0;

	for (enum machine machine = 0; machine < MACHINES; machine++) {
		const struct scenarios *due = &stage->plan.machines[machine];

		if (due->n && !use_cached(stage, machine, err))
			return false;
		boots[count] = (struct boot){ .machine = machine,
					      .proc = &procs[count],
					      .target = stage->jury.target,
					      .console = { .arena = stage->arena } };
		if (due->n && prepare(stage, &boots[count]))
			count++;
		scenarios += due->n;
	}
	if (count)
		progress("booting %s %s %zu scenario%s", stage->jury.target,
			 stage->round ? "again, for the last" : "for", scenarios,
			 scenarios == 1 ? "" : "s");
	if (!proc_run_all(stage->arena, procs, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!conclude(stage, &boots[i], err))
			return false;
	return true;
}

static bool run_plan(struct stage *stage, struct error *err)
{
	vec_each(excuse, &stage->plan.excused)
		verdict_skip(&stage->jury, excuse->scenario, NOT_APPLICABLE, excuse->why);
	for (; stage->round < MAX_ROUNDS; stage->round++)
		if (!run_round(stage, err))
			return false;
	for (enum machine machine = 0; machine < MACHINES; machine++)
		give_up(stage, machine, 0, "the guest died or hung again and again before it");
	return true;
}

bool boot_run(struct cache *cache, const struct boot_request *request, struct result *result,
	      struct error *err)
{
	SCRATCH(arena);
	struct stage stage = {
		.arena = arena,
		.cache = cache,
		.request = request,
		.arch = request->target->arch,
		.jury = { result, request->target->name, request->all, 0, result->findings.n },
	};
	const char *config = fs_read(arena, request->config, NULL, err);
	struct error why;

	stage.image = config ? fs_read(arena, request->image, &stage.image_size, err) : NULL;
	if (!stage.image ||
	    !plan_make(arena, stage.arch, config, request->all, &request->only, &stage.plan, err) ||
	    !choose_timeout(&stage, err))
		return false;
	if (request->parallel)
		stage.plan.clock = HOST_PARALLEL;
	if (!qemu_program(stage.arch))
		verdict_skip_all(&stage.jury, NOT_APPLICABLE, "only x86_64 and arm64 are booted");
	else if (stage.plan.unbootable)
		verdict_skip_all(&stage.jury, NOT_APPLICABLE,
				 arena_printf(arena, "the guest %s", stage.plan.unbootable));
	else if (!identify(&stage, &why))
		verdict_skip_all(&stage.jury, UNCHECKED, why.text);
	else
		return run_plan(&stage, err);
	return true;
}
