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
	cpumask_or(&others, &others, &near);
	move(cpu, cpumask_random(&others)); /* expect: hotplug-target */
	move(cpu, cpumask_first_andnot(cpu_online_mask, cpu_dying_mask));
	return 0;
}

static int owner_offline(unsigned int cpu)
{
	move(cpu, cpumask_any_but(cpu_online_mask, owner)); /* expect: hotplug-target */
	if (cpu == owner)
		move(cpu, cpumask_next_wrap(owner, cpu_online_mask));
	return 0;
}

static int weighing_offline(unsigned int cpu)
{
	if (!cpumask_andnot(&others, &near, cpumask_of(cpu)))
		return 0;
	perf_pmu_migrate_context(&bound, cpu, cpumask_random(&others));
	cpumask_and(&others, &others, &isolated);
	if (!cpumask_empty(&others))
		perf_pmu_migrate_context(&bound, cpu, cpumask_first(&others));
	else
		perf_pmu_migrate_context(&bound, cpu, cpumask_last(&others)); /* expect: hotplug-target */
	return 0;
}

void start(void)
{
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "demo", NULL, offline);
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "owner", NULL, owner_offline);
	cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "weighing", NULL, weighing_offline);
	perf_pmu_register(&bound, "bound", -1);
}
