// SPDX-License-Identifier: GPL-2.0-only
// rules: pmu-module pmu-parent pmu-unbind pmu-callback

static int any_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}

struct unit {
	struct pmu pmu;
};

static int nop_add(struct perf_event *event, int flags)
{
	return 0;
}

static void nop(struct perf_event *event, int flags)
{
}

static int unit_probe(struct platform_device *pdev)
{
	struct unit *unit = devm_kzalloc(&pdev->dev, sizeof(*unit), GFP_KERNEL);

	unit->pmu = (struct pmu) {
		.event_init = any_init, /* expect: pmu-module pmu-parent pmu-callback */
		.task_ctx_nr = perf_invalid_context,
		.add = nop_add,
		.del = nop,
		.start = nop,
		.stop = nop,
	};
	return perf_pmu_register(&unit->pmu, "unit", -1);
}

static void unit_remove(struct platform_device *pdev)
{
	perf_pmu_unregister(platform_get_drvdata(pdev));
}

static struct platform_driver unit_driver = { /* expect: old:pmu-unbind */
	.probe = unit_probe,
	.remove = unit_remove,
};
module_platform_driver(unit_driver);
MODULE_LICENSE("GPL");
