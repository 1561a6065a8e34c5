// SPDX-License-Identifier: GPL-2.0-only
// rules: hotplug-missing hotplug-no-migrate hotplug-target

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

static int leave(unsigned int cpu)
{
	owner = cpumask_any_but(cpu_online_mask, cpu);
	if (owner < nr_cpu_ids)
		perf_pmu_migrate_context(&bound, cpu, owner);
	return 0;
}

static void never_called(void)
{
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, leave);
}

void start(void)
{
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, NULL);
	perf_pmu_register(&bound, "bound", -1); /* expect: hotplug-missing */
}
