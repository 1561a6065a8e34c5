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

static int to_dying(unsigned int cpu)
{
	unsigned int target;

	target = cpumask_first(cpu_online_mask); /* expect: hotplug-target */
	if (target >= nr_cpu_ids)
		return 0;
	perf_pmu_migrate_context(&bound, cpu, target);
	return 0;
}

static int to_nowhere(unsigned int cpu)
{
	unsigned int target = cpumask_any_but(cpumask_of_node(node), cpu); /* expect: hotplug-target */

	if (target > nr_cpu_ids)
		return 0;
	perf_pmu_migrate_context(&bound, cpu, target);
	return 0;
}

static int to_itself(unsigned int cpu)
{
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (target >= nr_cpu_ids)
		return 0;
	owner = target;
	perf_pmu_migrate_context(&bound, owner, target); /* expect: hotplug-target */
	return 0;
}

static int to_another(unsigned int cpu)
{
	unsigned int target;
	cpumask_t others;

	cpumask_andnot(&others, cpu_online_mask, cpumask_of(cpu));
	target = cpumask_first(&others);
	if (target < nr_cpu_ids)
		perf_pmu_migrate_context(&bound, cpu, target);
	return 0;
}

void start(void)
{
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, to_dying);
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, to_nowhere);
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, to_another);
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, to_itself);
	perf_pmu_register(&bound, "bound", -1);
}
