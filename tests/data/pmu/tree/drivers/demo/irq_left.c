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

static int offline(unsigned int cpu, struct hlist_node *node)
{
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (target < nr_cpu_ids)
		perf_pmu_migrate_context(&bound, cpu, target); /* expect: irq-affinity */
	return 0;
}

void start(struct device *dev)
{
	devm_request_irq(dev, 1, overflow, IRQF_SHARED, "demo", NULL); /* expect: irq-affinity */
	irq_set_affinity(1, cpumask_of(owner));
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, offline);
	perf_pmu_register(&bound, "bound", -1);
}
