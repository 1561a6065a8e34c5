// SPDX-License-Identifier: GPL-2.0-only
// rules: *

struct unit {
	struct pmu pmu;
	struct hlist_node node;
	int cpu;
};

static int state;

static int unit_init(struct perf_event *event)
{
	struct unit *unit = container_of(event->pmu, struct unit, pmu);

	if (has_branch_stack(event))
		return -EOPNOTSUPP; /* expect: errno-foreign */

	/* Only ours from here on. */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;

	if (event->cpu < 0)
		return -ENOENT; /* expect: errno-owned */

	event->cpu = unit->cpu;
	return 0;
}

static int unit_add(struct perf_event *event, int flags)
{
	return 0;
}

static void unit_nop(struct perf_event *event, int flags)
{
}

static void unit_read(struct perf_event *event)
{
}

static int unit_offline(unsigned int cpu, struct hlist_node *node)
{
	struct unit *unit = hlist_entry_safe(node, struct unit, node);
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (cpu != unit->cpu || target >= nr_cpu_ids)
		return 0;
	perf_pmu_migrate_context(&unit->pmu, cpu, target);
	unit->cpu = target;
	return 0;
}

static int unit_probe(struct platform_device *pdev)
{
	struct unit *unit = devm_kzalloc(&pdev->dev, sizeof(*unit), GFP_KERNEL);
	int err;

	if (!unit)
		return -ENOMEM;
	unit->pmu = (struct pmu) {
		.parent		= &pdev->dev,
		.event_init	= unit_init, /* expect: cap-exclude cap-sampling pmu-module task-context */
		.add		= unit_add,
		.del		= unit_nop,
		.start		= unit_nop,
		.stop		= unit_nop,
		.read		= unit_read,
	};
	err = cpuhp_state_add_instance(state, &unit->node);
	if (err)
		return err;
	err = perf_pmu_register(&unit->pmu, "unit", -1);
	if (err)
		cpuhp_state_remove_instance(state, &unit->node); /* expect: old:hotplug-order */
	return err;
}

static void unit_remove(struct platform_device *pdev)
{
	struct unit *unit = platform_get_drvdata(pdev);

	cpuhp_state_remove_instance(state, &unit->node);
	perf_pmu_unregister(&unit->pmu);
}

static struct platform_driver unit_driver = { /* expect: old:pmu-unbind */
	.driver = {
		.name = "unit",
	},
	.probe = unit_probe,
	.remove = unit_remove,
};

static int __init load(void)
{
	int err;

	state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "unit", NULL, unit_offline);
	if (state < 0)
		return state;
	err = platform_driver_register(&unit_driver);
	if (err)
		cpuhp_remove_multi_state(state);
	return err;
}
module_init(load);

static void __exit unload(void)
{
	platform_driver_unregister(&unit_driver);
	cpuhp_remove_multi_state(state);
}
module_exit(unload);
MODULE_LICENSE("GPL");
