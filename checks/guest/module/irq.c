// SPDX-License-Identifier: GPL-2.0-only
/* An interrupt controller whose lines fire on demand, on the CPU that the driver has chosen. */
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irq_work.h>
#include <linux/smp.h>

#include "mock.h"

struct mock_line {
	struct irq_work work;
	unsigned int cpu;
	bool pending; /* it was raised before it was requested */
	unsigned long handler, requested_at;
};

static struct mock_line lines[MOCK_IRQS];
static int first_irq;

int irq_of_line(unsigned int line)
{
	return line < job.interrupts ? first_irq + line : -ENXIO;
}

/* A driver that has written to its device may have cleared the status, but not the line. */
static void deliver(struct irq_work *work)
{
	struct mock_line *line = container_of(work, struct mock_line, work);

	if (line->pending)
		registers_raise(!registers_written());
	generic_handle_irq(first_irq + (line - lines));
	if (line->pending)
		registers_lower();
	line->pending = false;
}

static void mask(struct irq_data *data)
{
}

static void unmask(struct irq_data *data)
{
	struct mock_line *line = &lines[data->irq - first_irq];

	if (mode & MOCK_PENDING) {
		line->pending = true;
		irq_work_queue(&line->work);
	}
}

/* As a GIC does: one CPU of the mask takes the interrupt. */
static int set_affinity(struct irq_data *data, const struct cpumask *wanted, bool force)
{
	unsigned int cpu =
		force ? cpumask_first(wanted) : cpumask_first_and(wanted, cpu_online_mask);

	if (cpu >= nr_cpu_ids)
		return -EINVAL;
	lines[data->irq - first_irq].cpu = cpu;
	irq_data_update_effective_affinity(data, cpumask_of(cpu));
	return IRQ_SET_MASK_OK;
}

static struct irq_chip chip = {
	.name = MOCK_MODULE,
	.irq_mask = mask,
	.irq_unmask = unmask,
	.irq_set_affinity = set_affinity,
};

int irqs_init(void)
{
	first_irq = irq_alloc_descs_from(1, MOCK_IRQS, NUMA_NO_NODE);
	for (int i = 0; first_irq > 0 && i < MOCK_IRQS; i++) {
		lines[i].work = IRQ_WORK_INIT_HARD(deliver);
		irq_set_chip_and_handler(first_irq + i, &chip, handle_simple_irq);
		irq_clear_status_flags(first_irq + i, IRQ_NOREQUEST);
	}
	return min(first_irq, 0);
}

void irqs_read(void)
{
	for (int i = 0; i < MOCK_IRQS; i++) {
		state.irqs[i] = (struct mock_irq){ .cpu = lines[i].cpu };
		if (irq_has_action(first_irq + i)) {
			state.irqs[i].handler = lines[i].handler;
			state.irqs[i].requested_at = lines[i].requested_at;
		}
	}
}

static void raise_here(void *line)
{
	irq_work_queue(&((struct mock_line *)line)->work);
}

void irqs_fire(u64 status)
{
	for (int i = 0; i < MOCK_IRQS; i++) {
		if (!irq_has_action(first_irq + i))
			continue;
		registers_raise(status);
		smp_call_function_single(lines[i].cpu, raise_here, &lines[i], true);
		irq_work_sync(&lines[i].work);
		synchronize_irq(first_irq + i);
		registers_lower();
	}
}

/* From @first on, the arguments are the interrupt, its handler and its thread's function. */
static long request(struct hooked_call *call, unsigned int first)
{
	unsigned int line = ARG(int, first) - first_irq;

	if (line < MOCK_IRQS) {
		lines[line].handler = ARG(long, first + 1) ?: ARG(long, first + 2);
		lines[line].requested_at = code_keep(call->caller);
	}
	return call_real(call);
}

static long request_plain(struct hooked_call *call)
{
	return request(call, 0);
}

static long request_managed(struct hooked_call *call)
{
	return request(call, 1);
}

HOOK(request_threaded_irq, FAILS_ERRNO, request_plain);
HOOK(devm_request_threaded_irq, FAILS_ERRNO, request_managed);
