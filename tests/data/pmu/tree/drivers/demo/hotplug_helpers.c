// SPDX-License-Identifier: GPL-2.0-only
// rules: hotplug-no-migrate hotplug-target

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

static void move(unsigned int cpu, unsigned int target)
{
	if (target < nr_cpu_ids)
		perf_pmu_migrate_context(&bound, cpu, target);
}

static int offline(unsigned int cpu)
{
	move(cpu, cpumask_any_andnot_but(cpu_online_mask, &isolated, cpu));
	move(cpu, cpumask_next_wrap(cpu, cpu_online_mask));
	move(cpu, cpumask_next_wrap(cpu, &near, cpu, false));
	move(cpu, cpumask_next_andnot(cpu, cpu_online_mask, &isolated));
	move(cpu, cpumask_first_andnot(cpu_online_mask, cpumask_of(cpu)));
	move(cpu, cpumask_random(cpu_active_mask));
	move(cpu, cpumask_random(cpu_online_mask)); /* expect: hotplug-target */
	move(cpu, cpumask_next_wrap(cpu, &near)); /* expect: hotplug-target */
	move(cpu, cpumask_next_and_wrap(cpu, &near, cpu_online_mask)); /* expect: hotplug-target */
	move(cpu, cpumask_first_andnot(cpu_online_mask, cpu_active_mask)); /* expect: hotplug-target */
	move(cpu, cpumask_any_andnot_but(cpu_online_mask, &isolated, -1)); /* expect: hotplug-target */
	move(cpu, cpumask_nth(cpu, cpu_online_mask)); /* expect: hotplug-target */
	cpumask_clear_cpus(&others, cpu, 1);
	move(cpu, cpumask_random(&others));
	return 0;
}

void start(void)
{
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, offline);
	perf_pmu_register(&bound, "bound", -1);
}
