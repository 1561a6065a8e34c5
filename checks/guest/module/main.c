// SPDX-License-Identifier: GPL-2.0-only
/* The module's file in debugfs, the files that QEMU offers, and the watch for a hang. */
#include <linux/debugfs.h>
#include <linux/delay.h>
#include <linux/file.h>
#include <linux/kallsyms.h>
#include <linux/kthread.h>
#include <linux/perf_event.h>
#include <linux/reboot.h>
#include <linux/sched/debug.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "mock.h"

/* QEMU's firmware configuration device: its DMA register, and the item that lists the files. */
#define FW_CFG_DMA 0x09020010
#define FW_CFG_DIRECTORY 0x19
#define FW_CFG_READ 0x02
#define FW_CFG_SELECT 0x08
#define FW_CFG_FILES 32

/* Seconds of the guest's clock, which skips the time in which nothing runs. */
#define SPIN_LIMIT 5
#define SLEEP_LIMIT 60

struct fw_cfg_listing {
	__be32 count;
	struct {
		__be32 size;
		__be16 item, reserved;
		char name[56];
	} files[FW_CFG_FILES];
};

struct mock_job job;
struct mock_state state;
unsigned int mode;

static void __iomem *fw_cfg;
static struct task_struct *runner;
static unsigned int commands;

/* QEMU copies the item before the store returns. The store must not go through the mock. */
static void *fw_cfg_read(unsigned int item, size_t size)
{
	struct {
		__be32 control, size;
		__be64 address;
		u8 data[];
	} *request = kmalloc(sizeof(*request) + size, GFP_KERNEL);

	if (!request)
		return NULL;
	request->control = cpu_to_be32(item << 16 | FW_CFG_SELECT | FW_CFG_READ);
	request->size = cpu_to_be32(size);
	request->address = cpu_to_be64(virt_to_phys(request->data));
	mb();
	WRITE_ONCE(*(__be64 __force *)fw_cfg, cpu_to_be64(virt_to_phys(request)));
	mb();
	return memmove(request, request->data, size);
}

static long fetch(const struct mock_text *wanted)
{
	struct fw_cfg_listing *listing = fw_cfg_read(FW_CFG_DIRECTORY, sizeof(*listing));
	long result = -ENOENT;

	for (size_t i = 0; listing && i < FW_CFG_FILES; i++) {
		size_t size = be32_to_cpu(listing->files[i].size);
		void *data;

		if (strcmp(listing->files[i].name, wanted->text) != 0)
			continue;
		data = size <= wanted->size ?
			       fw_cfg_read(be16_to_cpu(listing->files[i].item), size) :
			       NULL;
		result = data && !copy_to_user(u64_to_user_ptr(wanted->address), data, size) ?
				 size :
				 -EFBIG;
		kfree(data);
	}
	kfree(listing);
	return result;
}

static long look_at_event(struct mock_event *seen)
{
	struct file *file = fget(seen->fd);
	const struct perf_event *event;

	if (!file)
		return -EBADF;
	event = file->private_data;
	seen->cpu = event->cpu;
	seen->index = event->hw.idx;
	seen->active = event->state == PERF_EVENT_STATE_ACTIVE;
	seen->throttled = event->hw.interrupts == ~0ULL;
	seen->prev_count = local64_read(&event->hw.prev_count);
	fput(file);
	return 0;
}

static void show_own_stack(void *unused)
{
	dump_stack();
}

/* One runs on the first CPU and one on the last: the driver may spin with interrupts off. */
static int watch(void *unused)
{
	unsigned int seen = 0, slept = 0, spun = 0;

	while (slept < SLEEP_LIMIT && spun < SPIN_LIMIT) {
		ssleep(1);
		if (!runner || seen != commands)
			slept = spun = 0;
		else if (task_is_running(runner))
			spun++;
		else
			slept++;
		seen = commands;
	}
	tell("hang %pS", (void *)last_caller);
	sched_show_task(runner);
	smp_call_function(show_own_stack, NULL, false);
	ssleep(1);
	emergency_restart();
	return 0;
}

static long set_job(const void __user *from)
{
	if (copy_from_user(&job, from, sizeof(job)))
		return -EFAULT;
	runner = get_task_struct(current);
	registers_reset();
	return job.own_device ? PTR_ERR_OR_ZERO(pci_add_function(0)) : 0;
}

static long give(void __user *to, const void *data, size_t size)
{
	return to && copy_to_user(to, data, size) ? -EFAULT : 0;
}

/* The commands whose argument is a struct that goes both ways. */
static long exchange(unsigned int command, void __user *pointer, size_t size)
{
	union {
		struct mock_text text;
		struct mock_access access;
		struct mock_event event;
	} data;
	long result = 0;

	if (copy_from_user(&data, pointer, size))
		return -EFAULT;
	if (command == MOCK_FETCH)
		result = fetch(&data.text);
	else if (command == MOCK_SYMBOL)
		code_name(&data.text);
	else if (command == MOCK_PEEK)
		register_peek(&data.access);
	else if (command == MOCK_POKE)
		register_poke(&data.access);
	else
		result = look_at_event(&data.event);
	return give(pointer, &data, size) ?: result;
}

static long run_command(struct file *file, unsigned int command, unsigned long argument)
{
	static struct mock_trace trace;
	void __user *pointer = (void __user *)argument;
	u64 logged;

	commands++;
	registers_end_polls();
	switch (command) {
	case MOCK_FETCH:
	case MOCK_SYMBOL:
		return exchange(command, pointer, sizeof(struct mock_text));
	case MOCK_PEEK:
	case MOCK_POKE:
		return exchange(command, pointer, sizeof(struct mock_access));
	case MOCK_EVENT:
		return exchange(command, pointer, sizeof(struct mock_event));
	case MOCK_SET_JOB:
		return set_job(pointer);
	case MOCK_SET_MODE:
		mode = argument;
		return 0;
	case MOCK_GET_STATE:
		ledger_read();
		irqs_read();
		device_read();
		return give(pointer, &state, sizeof(state));
	case MOCK_PLUG:
		return device_plug(argument);
	case MOCK_UNBIND:
		device_unbind();
		return 0;
	case MOCK_FAIL:
		hooks_fail(argument);
		return 0;
	case MOCK_DROP_STATES:
		ledger_drop_states();
		return 0;
	case MOCK_TRACE:
		registers_take_trace(&trace);
		return give(pointer, &trace, offsetof(struct mock_trace, accesses[trace.count]));
	case MOCK_FIRE:
		irqs_fire(argument);
		return 0;
	case MOCK_LOGGED:
		logged = hooks_take_logged();
		return give(pointer, &logged, sizeof(logged));
	default:
		return -ENOTTY;
	}
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = run_command,
};

static int start_watch(unsigned int cpu)
{
	struct task_struct *task = kthread_run(watch, NULL, MOCK_MODULE);

	return IS_ERR(task) ? PTR_ERR(task) : set_cpus_allowed_ptr(task, cpumask_of(cpu));
}

static int __init mock_init(void)
{
	fw_cfg = ioremap(FW_CFG_DMA, sizeof(u64));
	if (!fw_cfg)
		return -ENOMEM;
	debugfs_create_file_unsafe(MOCK_MODULE, 0600, NULL, NULL, &operations);
	return irqs_init() ?: start_watch(0) ?: start_watch(nr_cpu_ids - 1);
}
module_init(mock_init);

MODULE_DESCRIPTION("perfvet's mock device for PMU drivers");
