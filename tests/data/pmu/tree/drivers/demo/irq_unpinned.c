// SPDX-License-Identifier: GPL-2.0-only
// rules: irq-affinity

static int bound_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	event->cpu = owner;
	return 0;
}
static struct pmu bound = { .event_init = bound_init, .task_ctx_nr = perf_invalid_context };

static irqreturn_t overflow(int irq, void *data)
{
	struct perf_event *event = data;

	return IRQ_HANDLED;
}

static irqreturn_t error(int irq, void *data)
{
	return IRQ_HANDLED;
}

void start(void)
{
	request_irq(1, overflow, IRQF_NOBALANCING, "demo", NULL); /* expect: irq-affinity */
	request_irq(2, error, 0, "demo", NULL);
	perf_pmu_register(&bound, "bound", -1);
}
