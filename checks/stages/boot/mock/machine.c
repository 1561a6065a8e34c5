// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/machine.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/tool.h"
#include "stages/boot/cpio.h"
#include "stages/boot/initramfs.h"
#include "stages/boot/mock/modules.h"
#include "stages/boot/mock/transcript.h"
#include "stages/boot/qemu.h"

#define TIMEOUT 60
#define BOOT_TIMEOUT 600
#define MAX_CONSOLE ((size_t)8 << 20)
#define STATE "state"
#define MONITOR "monitor"

struct mock_machine {
	struct arena *arena;
	struct cache *cache;
	const struct sandbox *sandbox;
	struct kbuild *kbuild;
	const struct linked *linked;
	struct digest id;
	unsigned int timeout;
	const char *dir; /* with the saved guest in it; NULL until that is needed */
};

struct guest_watch {
	struct proc *proc;
	struct buf line;
	size_t size;
	struct spoilage spoilage;
	bool stopped;
	int monitor; /* to save the guest when it is ready; else -1 */
};

static const struct arch *arch_of(const struct mock_machine *machine)
{
	return kbuild_target(machine->kbuild)->arch;
}

/* With a counted clock, a run is the same on a busy host, and a sleep costs nothing. */
static struct strv machine_command(struct arena *arena, const struct mock_machine *machine)
{
	struct strv argv = { 0 };

	strv_add(arena, &argv, qemu_program(arch_of(machine)), "-nodefaults", "-no-user-config",
		 "-no-reboot", "-accel", "tcg", "-icount", "shift=3,sleep=off", "-machine", "virt",
		 "-cpu", "cortex-a57", "-smp", "4", "-m", "256", "-nic", "none", "-display", "none",
		 "-serial", "stdio", "-global", "migration.store-global-state=off");
	return argv;
}

static const char parameters[] =
	"console=ttyAMA0 panic=-1 oops=panic loglevel=7 printk.time=0 printk.devkmsg=on "
	"rcupdate.rcu_expedited=1 nokaslr mitigations=off kasan_multi_shot log_buf_len=1M";

struct mock_machine *mock_machine_new(struct arena *arena, struct cache *cache,
				      const struct sandbox *sandbox, struct kbuild *kbuild,
				      const struct linked *linked, struct error *err)
{
	struct mock_machine *machine = arena_make(arena, struct mock_machine);
	struct hasher hasher;
	struct digest init;

	*machine =
		(struct mock_machine){ arena, cache, sandbox, kbuild, linked, .timeout = TIMEOUT };
	if (!qemu_timeout(&machine->timeout, err) ||
	    !initramfs_init_id(arch_of(machine), &init, err))
		return NULL;
	hasher_init(&hasher, "mock machine");
	kbuild_hash(kbuild, &hasher);
	hasher_str(&hasher, init.hex);
	tool_hash(&hasher, qemu_program(arch_of(machine)));
	machine->id = hasher_finish(&hasher);
	return machine;
}

static bool take_line(struct guest_watch *watch, const char *line)
{
	static const char save[] = "stop\nmigrate \"exec:cat >" STATE "\"\nquit\n";

	watch->proc->renew |= str_starts(line, MOCK_PREFIX);
	if (watch->monitor >= 0)
		return !str_starts(line, MOCK_PREFIX "ready") ||
		       fs_write_all(watch->monitor, save, strlen(save));
	watch->stopped =
		!spoilage_allows(&watch->spoilage, line) || str_starts(line, MOCK_PREFIX "end");
	return !watch->stopped;
}

static bool watch_console(void *context, const char *data, size_t size)
{
	struct guest_watch *watch = context;

	watch->size += size;
	for (size_t i = 0; i < size; i++) {
		buf_putc(&watch->line, data[i]);
		if (data[i] != '\n')
			continue;
		if (!take_line(watch, buf_str(&watch->line)))
			return false;
		watch->line.length = 0;
	}
	return watch->size < MAX_CONSOLE;
}

static void set_up(struct arena *arena, const struct mock_machine *machine, const char *dir,
		   struct proc *proc, struct guest_watch *watch)
{
	struct sandbox_needs needs = { .temp = dir };

	*watch = (struct guest_watch){ proc, { .arena = arena }, .monitor = -1 };
	proc->cwd = dir;
	proc->watch = watch_console;
	proc->context = watch;
	strv_push(arena, &needs.tools, proc->argv.at[0]);
	strv_add(arena, &needs.readable, machine->dir);
	sandbox_enter(arena, machine->sandbox, proc, &needs);
}

/* A guest that fails says why just before its kernel panics. */
static bool qemu_failed(struct arena *arena, const struct proc *proc, struct error *err)
{
	const char *panic = strstr(proc->out, "Kernel panic");
	const char *said = panic ? arena_strndup(arena, proc->out, (size_t)(panic - proc->out)) :
			   *proc->err ? proc->err :
					proc->out;

	return error_set(err, "%s did not run the guest (status %d): %s",
			 path_base(proc->argv.at[0]), proc->status,
			 str_trim(arena, str_tail(said, 4)));
}

static bool lay_boot_files(struct arena *arena, struct mock_machine *machine, const char *dir,
			   struct error *err)
{
	struct buf archive = { .arena = arena };
	struct external_modules mock;

	if (!modules_of_mock(arena, &mock, err) ||
	    !external_build(arena, machine->kbuild, &mock, NULL, err) ||
	    !initramfs_add_init(machine->cache, arch_of(machine), GUEST_MOCK, &archive, err))
		return error_prefix(err, "cannot build the mock");
	cpio_add_program(&archive, "/" MOCK_MODULE ".ko", mock.list.at[0].data,
			 mock.list.at[0].size);
	cpio_finish(&archive);
	if (mkfifo(path_join(arena, dir, MONITOR ".in"), 0600) != 0)
		return error_errno(err, "cannot make a FIFO in %s", dir);
	return fs_write(path_join(arena, dir, QEMU_INITRAMFS), archive.data, archive.length, err) &&
	       fs_copy(machine->linked->image, path_join(arena, dir, QEMU_IMAGE), err) &&
	       fs_write_text(path_join(arena, dir, MONITOR ".out"), "", err);
}

static char *boot_and_save(struct arena *arena, struct mock_machine *machine, size_t *size,
			   struct error *err)
{
	const char *dir = cache_temp_dir(arena, machine->cache, err);
	struct proc proc = { machine_command(arena, machine), .timeout = BOOT_TIMEOUT };
	struct guest_watch watch;
	bool ran;

	progress("building the mock device and booting its kernel, once");
	if (!dir || !lay_boot_files(arena, machine, dir, err))
		return NULL;
	strv_add(arena, &proc.argv, "-kernel", QEMU_IMAGE, "-initrd", QEMU_INITRAMFS, "-append",
		 parameters, "-monitor", arena_printf(arena, "pipe:%s", MONITOR));
	set_up(arena, machine, dir, &proc, &watch);
	watch.monitor = open(path_join(arena, dir, MONITOR ".in"), O_RDWR | O_CLOEXEC);
	if (watch.monitor < 0)
		return error_errno_null(err, "cannot open QEMU's monitor");
	ran = proc_run(arena, &proc, err);
	close(watch.monitor);
	if (!ran || ((proc.status || !fs_exists(path_join(arena, dir, STATE))) &&
		     !qemu_failed(arena, &proc, err)))
		return NULL;
	return sandbox_read(arena, dir, STATE, size, err);
}

static bool lay_state(struct mock_machine *machine, struct error *err)
{
	SCRATCH(scratch);
	const char *state, *dir;
	size_t size;

	if (machine->dir)
		return true;
	if (!tool_find(scratch, qemu_program(arch_of(machine)), err))
		return false;
	state = cache_get(scratch, machine->cache, &machine->id, &size);
	if (!state) {
		state = boot_and_save(scratch, machine, &size, err);
		if (!state)
			return false;
		cache_put(machine->cache, &machine->id, state, size);
	}
	dir = cache_temp_dir(machine->arena, machine->cache, err);
	if (dir && fs_write(path_join(scratch, dir, STATE), state, size, err))
		machine->dir = dir;
	return machine->dir;
}

static struct digest key_of(const struct mock_machine *machine, const struct mock_guest *guest)
{
	struct hasher hasher;

	hasher_init(&hasher, "mock console");
	hasher_str(&hasher, machine->id.hex);
	hasher_str(&hasher, guest->modules->id.hex);
	hasher_add(&hasher, &guest->job, sizeof(guest->job));
	return hasher_finish(&hasher);
}

static bool offer(struct arena *arena, struct proc *proc, const char *name, const void *data,
		  size_t size, struct error *err)
{
	strv_add(arena, &proc->argv, "-fw_cfg",
		 arena_printf(arena, "name=opt/perfvet/%s,file=%s", name, name));
	return fs_write(path_join(arena, proc->cwd, name), data, size, err);
}

static bool prepare(struct arena *arena, const struct mock_machine *machine,
		    const struct mock_guest *guest, struct proc *proc, struct guest_watch *watch,
		    struct error *err)
{
	*proc = (struct proc){ machine_command(arena, machine),
			       cache_temp_dir(arena, machine->cache, err),
			       .timeout = machine->timeout };
	if (!proc->cwd || !offer(arena, proc, "job", &guest->job, sizeof(guest->job), err))
		return false;
	for (size_t i = 0; i < guest->modules->list.n; i++)
		if (!offer(arena, proc, arena_printf(arena, "%zu", i),
			   guest->modules->list.at[i].data, guest->modules->list.at[i].size, err))
			return false;
	strv_add(arena, &proc->argv, "-incoming",
		 arena_printf(arena, "exec:cat %s",
			      str_shell_quote(arena, path_join(arena, machine->dir, STATE))));
	set_up(arena, machine, proc->cwd, proc, watch);
	return true;
}

static bool conclude(const struct mock_machine *machine, struct mock_guest *guest,
		     const struct guest_watch *watch, struct error *err)
{
	const struct proc *proc = watch->proc;
	const struct digest key = key_of(machine, guest);

	guest->hung = proc->timed_out || watch->size >= MAX_CONSOLE;
	guest->console = arena_strndup(machine->arena, proc->out, proc->out_size);
	guest->size = proc->out_size;
	if ((proc->status && !guest->hung && !watch->stopped) ||
	    !memmem(proc->out, proc->out_size, MOCK_PREFIX, strlen(MOCK_PREFIX)))
		return qemu_failed(machine->arena, proc, err);
	if (!guest->hung)
		cache_put(machine->cache, &key, proc->out, proc->out_size);
	return true;
}

bool mock_machine_run(struct mock_machine *machine, struct mock_guest *const *guests, size_t count,
		      struct error *err)
{
	SCRATCH(scratch);
	struct proc *procs = arena_array(scratch, count, sizeof(*procs));
	struct guest_watch *watches = arena_array(scratch, count, sizeof(*watches));
	size_t running = 0;

	for (size_t i = 0; i < count; i++) {
		const struct digest key = key_of(machine, guests[i]);

		guests[i]->hung = false;
		guests[i]->console =
			cache_get(machine->arena, machine->cache, &key, &guests[i]->size);
		if (guests[i]->console)
			continue;
		if (!lay_state(machine, err) ||
		    !prepare(scratch, machine, guests[i], &procs[running], &watches[running], err))
			return false;
		running++;
	}
	if (!proc_run_all(scratch, procs, running, err))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!guests[i]->console && !conclude(machine, guests[i], watches++, err))
			return false;
	return true;
}
