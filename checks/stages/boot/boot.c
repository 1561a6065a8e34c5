// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a plan. Each machine is booted with its scenarios; one that dies or hangs
 * is booted again for those that it did not reach.
 */
#include "stages/boot/boot.h"

#include <string.h>

#include "base/fs.h"
#include "base/local.h"
#include "base/outdir.h"
#include "base/proc.h"
#include "base/progress.h"
#include "base/tool.h"
#include "stages/boot/cpio.h"
#include "stages/boot/emit.h"
#include "stages/boot/initramfs.h"
#include "stages/boot/qemu.h"

#define TIMEOUT 120
#define DEBUG_TIMEOUT 300
#define MAX_ROUNDS 3
/* Bounds a kernel that prints for ever, and a guest that reports progress for ever. */
#define MAX_CONSOLE ((size_t)8 << 20)
#define MAX_RENEWALS 2000

struct boot_job {
	struct arena *arena;
	struct cache *cache;
	const struct boot_request *request;
	const struct arch *arch;
	struct boot_plan plan; /* its machines hold the scenarios that are still due */
	struct boot_emitter emitter;
	const char *image;
	size_t image_size;
	struct digest id; /* of the image, the guest and QEMU */
	unsigned int round;
};

struct vm {
	enum machine machine;
	struct proc *proc;
	const char *target;
	struct buf console;
	size_t scanned;
	unsigned int renewals;
};

static bool choose_timeout(struct boot_job *job, struct error *err)
{
	job->emitter.timeout = job->plan.debug ? DEBUG_TIMEOUT : TIMEOUT;
	if (!qemu_timeout(&job->emitter.timeout, err))
		return false;
	if (job->request->timeout)
		job->emitter.timeout = job->request->timeout;
	return true;
}

static bool identify(struct boot_job *job, struct error *err)
{
	struct hasher hasher;
	struct digest guest;

	if (!tool_find(job->arena, qemu_program(job->arch), err) ||
	    !initramfs_init_id(job->arch, &guest, err))
		return false;
	hasher_init(&hasher, "boot");
	hasher_add(&hasher, job->image, job->image_size);
	hasher_str(&hasher, guest.hex);
	tool_hash(&hasher, qemu_program(job->arch));
	job->id = hasher_finish(&hasher);
	return true;
}

static bool needs_perf(const struct scenarios *scenarios)
{
	vec_each(scenario, scenarios)
		if ((*scenario)->traits & PERF_TOOL)
			return true;
	return false;
}

static struct digest key_of(const struct boot_job *job, enum machine machine)
{
	struct strv command = qemu_command(job->arena, job->arch, &job->plan, machine);
	struct hasher hasher;

	hasher_init(&hasher, "boot console");
	hasher_str(&hasher, job->id.hex);
	hasher_strv(&hasher, &command);
	if (needs_perf(&job->plan.machines[machine])) {
		struct digest perf = initramfs_perf_id(job->request);

		hasher_str(&hasher, perf.hex);
	}
	return hasher_finish(&hasher);
}

/* Gives up on the scenarios of @machine that have any of @traits; on all, if that is 0. */
static void give_up(struct boot_job *job, enum machine machine, unsigned int traits,
		    enum cause cause, const char *why)
{
	struct scenarios *due = &job->plan.machines[machine], rest = { 0 };

	vec_each(scenario, due) {
		if (!traits || (*scenario)->traits & traits)
			boot_emit_skip(&job->emitter, *scenario, cause, why);
		else
			vec_push(job->arena, &rest, *scenario);
	}
	*due = rest;
}

static bool save_log(const struct boot_job *job, enum machine machine, const char *text,
		     size_t size, struct error *err)
{
	char *name;

	if (!job->request->log_dir)
		return true;
	name = arena_printf(job->arena, "boot-%s-%s%s.log",
			    local_hide(job->arena, job->request->target->name),
			    machine_name(machine),
			    job->round ? arena_printf(job->arena, "-%u", job->round + 1) : "");
	for (char *odd = name; (odd = strpbrk(odd, ":/ "));)
		*odd = '-';
	return outdir_write_log(path_join(job->arena, job->request->log_dir, name), text, size,
				err);
}

/* The scenarios that were not reached stay due, unless none was: another boot would die as early. */
static void take_console(struct boot_job *job, enum machine machine, const struct console *console,
			 bool hung)
{
	struct scenarios *due = &job->plan.machines[machine];
	size_t reached = 0;

	boot_emit_console(&job->emitter, console, hung);
	while (reached < due->n && console->outcomes.at[reached].progress != NOT_REACHED)
		reached++;
	due->at += reached;
	due->n -= reached;
	if (!reached)
		give_up(job, machine, 0, CAUSE_BUILD_FAILED, "the guest did not start");
}

static bool use_cached(struct boot_job *job, enum machine machine, struct error *err)
{
	struct digest key = key_of(job, machine);
	const struct console *console;
	const char *text;
	size_t size;

	text = cache_get(job->arena, job->cache, &key, &size);
	if (!text)
		return true;
	console = console_read(job->arena, text, size, &job->plan.machines[machine]);
	if (!console_is_clean(console))
		return true;
	take_console(job, machine, console, false);
	return save_log(job, machine, text, size, err);
}

/* Each line from the guest starts the deadline afresh. The kernel's own lines do not. */
static bool watch(void *context, const char *data, size_t size)
{
	struct vm *vm = context;
	const char *line, *end;

	buf_add(&vm->console, data, size);
	while (line = vm->console.data + vm->scanned,
	       (end = memchr(line, '\n', vm->console.length - vm->scanned))) {
		static const char run[] = GUEST_PREFIX "# run ";
		size_t length = (size_t)(end - line);
		const char *name = memmem(line, length, run, strlen(run));

		if (memmem(line, length, GUEST_PREFIX, strlen(GUEST_PREFIX)))
			vm->proc->renew |= ++vm->renewals < MAX_RENEWALS;
		if (name) {
			name += strlen(run);
			progress_tick("boot %s: %.*s", vm->target, (int)strcspn(name, "\r\n"),
				      name);
		}
		vm->scanned += length + 1;
	}
	return vm->console.length < MAX_CONSOLE;
}

/* Returns a folder for QEMU to run in. Only the scenarios that need perf depend on getting it. */
static const char *assemble(struct boot_job *job, enum machine machine, struct error *err)
{
	SCRATCH(scratch);
	struct buf archive = { .arena = scratch };
	const char *dir = cache_temp_dir(job->arena, job->cache, err);

	if (!dir || !initramfs_add_init(job->cache, job->arch, GUEST_SCENARIOS, &archive, err))
		return NULL;
	if (needs_perf(&job->plan.machines[machine]) &&
	    !initramfs_add_perf(job->cache, job->request, &archive, err))
		give_up(job, machine, PERF_TOOL, CAUSE_TOOL_FAILED, err->text);
	cpio_finish(&archive);
	if (!fs_write(path_join(scratch, dir, QEMU_INITRAMFS), archive.data, archive.length, err) ||
	    !fs_write(path_join(scratch, dir, QEMU_IMAGE), job->image, job->image_size, err))
		return NULL;
	return dir;
}

/* False if nothing is left to boot the machine for. */
static bool prepare(struct boot_job *job, struct vm *vm)
{
	struct error why;
	const char *dir = assemble(job, vm->machine, &why);
	struct sandbox_needs needs = { .temp = dir };

	if (!dir)
		give_up(job, vm->machine, 0, CAUSE_TOOL_FAILED, why.text);
	if (!dir || !job->plan.machines[vm->machine].n)
		return false;
	*vm->proc = (struct proc){
		.argv = qemu_command(job->arena, job->arch, &job->plan, vm->machine),
		.cwd = dir,
		.timeout = job->emitter.timeout,
		.watch = watch,
		.context = vm,
	};
	strv_push(job->arena, &needs.tools, qemu_program(job->arch));
	sandbox_enter(job->arena, job->request->sandbox, vm->proc, &needs);
	return true;
}

static bool conclude(struct boot_job *job, const struct vm *vm, struct error *err)
{
	const struct proc *proc = vm->proc;
	bool hung = proc->timed_out || proc->out_size >= MAX_CONSOLE;
	struct digest key = key_of(job, vm->machine);
	const struct console *console = console_read(job->arena, proc->out, proc->out_size,
						     &job->plan.machines[vm->machine]);

	/* Whatever the guest does, QEMU exits with 0. */
	if (proc->status && !hung) {
		const char *said = str_trim(job->arena, str_tail(proc->err, 3));

		give_up(job, vm->machine, 0, CAUSE_TOOL_FAILED,
			arena_printf(job->arena, "%s exited with status %d%s%s",
				     qemu_program(job->arch), proc->status, *said ? ": " : "",
				     said));
	} else {
		take_console(job, vm->machine, console, hung);
		if (!hung && console_is_clean(console))
			cache_put(job->cache, &key, proc->out, proc->out_size);
	}
	return save_log(job, vm->machine, proc->out, proc->out_size, err);
}

static bool run_round(struct boot_job *job, struct error *err)
{
	struct proc procs[MACHINES];
	struct vm vms[MACHINES];
	size_t count = 0, scenarios = 0;

	for (enum machine machine = 0; machine < MACHINES; machine++) {
		const struct scenarios *due = &job->plan.machines[machine];

		if (due->n && !use_cached(job, machine, err))
			return false;
		vms[count] = (struct vm){ .machine = machine,
					  .proc = &procs[count],
					  .target = job->emitter.target,
					  .console = { .arena = job->arena } };
		if (due->n && prepare(job, &vms[count]))
			count++;
		scenarios += due->n;
	}
	if (count)
		progress("booting %s %s %zu scenario%s", job->emitter.target,
			 job->round ? "again, for the last" : "for", scenarios,
			 scenarios == 1 ? "" : "s");
	if (!proc_run_all(job->arena, procs, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!conclude(job, &vms[i], err))
			return false;
	return true;
}

static bool run_plan(struct boot_job *job, struct error *err)
{
	vec_each(skip, &job->plan.skipped)
		boot_emit_skip(&job->emitter, skip->scenario, skip->cause, skip->why);
	for (; job->round < MAX_ROUNDS; job->round++)
		if (!run_round(job, err))
			return false;
	for (enum machine machine = 0; machine < MACHINES; machine++)
		give_up(job, machine, 0, CAUSE_BUILD_FAILED,
			"the guest died or hung again and again before it");
	return true;
}

bool boot_run(struct cache *cache, const struct boot_request *request, struct result *result,
	      struct error *err)
{
	SCRATCH(arena);
	struct boot_job job = {
		.arena = arena,
		.cache = cache,
		.request = request,
		.arch = request->target->arch,
		.emitter = { .result = result,
			     .target = request->target->name,
			     .promised = request->all || request->series_too,
			     .fixes = request->fixes,
			     .first_finding = result->findings.n },
	};
	const char *config = fs_read(arena, request->config, NULL, err);
	struct error why;

	job.image = config ? fs_read(arena, request->image, &job.image_size, err) : NULL;
	if (!job.image || !boot_plan_make(arena, request, config, &job.plan, err) ||
	    !choose_timeout(&job, err))
		return false;
	if (!qemu_program(job.arch))
		boot_emit_gap(&job.emitter, CAUSE_NO_TARGET, "only x86_64 and arm64 are booted");
	else if (job.plan.unbootable)
		boot_emit_gap(&job.emitter,
			      request->required ? CAUSE_NO_CONFIG : CAUSE_OTHER_CONFIG,
			      arena_printf(arena, "the guest %s", job.plan.unbootable));
	else if (!identify(&job, &why))
		boot_emit_gap(&job.emitter, CAUSE_TOOL_FAILED, why.text);
	else
		return run_plan(&job, err);
	return true;
}
