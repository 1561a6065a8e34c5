// SPDX-License-Identifier: GPL-2.0-only
// rules: hotplug-leak hotplug-order register-leak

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

static int offline(unsigned int cpu, struct hlist_node *node)
{
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (target < nr_cpu_ids)
		perf_pmu_migrate_context(&bound, cpu, target);
	return 0;
}

static int leaky_probe(struct platform_device *pdev)
{
	int err = cpuhp_state_add_instance(state, &node);

	if (err)
		return err;
	if (!request_clock(pdev))
		return -ENODEV; /* expect: hotplug-leak */
	err = perf_pmu_register(&bound, "bound", -1);
	if (err)
		goto remove_instance;
	err = request_reset(pdev);
	if (err) {
		cpuhp_state_remove_instance(state, &node);
		return err; /* expect: register-leak */
	}
	return 0;

remove_instance:
	cpuhp_state_remove_instance(state, &node); /* expect: old:hotplug-order */
	return err;
}

static void leaky_remove(struct platform_device *pdev) /* expect: hotplug-leak */
{
	perf_pmu_unregister(&bound);
}
static struct platform_driver leaky_driver = { .probe = leaky_probe, .remove = leaky_remove };

static void drop_instance(void *node)
{
	cpuhp_state_remove_instance_nocalls(state, node);
}

static void drop_pmu(void *pmu)
{
	perf_pmu_unregister(pmu);
}

static int managed_probe(struct platform_device *pdev)
{
	int err = cpuhp_state_add_instance(state, &node);

	if (err)
		return err;
	err = devm_add_action_or_reset(&pdev->dev, drop_instance, &node);
	if (err)
		return err;
	err = perf_pmu_register(&bound, "bound", -1);
	if (err)
		return dev_err_probe(&pdev->dev, err, "no PMU\n");
	return devm_add_action_or_reset(&pdev->dev, drop_pmu, &bound);
}
static struct platform_driver managed_driver = { .probe = managed_probe };

static void drop_with_calls(void *node)
{
	cpuhp_state_remove_instance(state, node); /* expect: old:hotplug-order */
}

static int hasty_probe(struct platform_device *pdev)
{
	cpuhp_state_add_instance(state, &node);
	devm_add_action_or_reset(&pdev->dev, drop_with_calls, &node);
	if (!perf_pmu_register(&bound, "bound", -1))
		devm_add_action_or_reset(&pdev->dev, drop_pmu, &bound);
	return 0;
}
static struct platform_driver hasty_driver = { .probe = hasty_probe };

static int __init load(void)
{
	state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "demo", NULL, offline);
	if (state < 0)
		return state;
	return platform_driver_register(&leaky_driver); /* expect: hotplug-leak */
}
module_init(load);

static void __exit unload(void) /* expect: hotplug-leak */
{
	platform_driver_unregister(&leaky_driver);
}
module_exit(unload);
