// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign pmu-unbind

struct unit {
	struct pmu pmu;
};

static int unit_init(struct perf_event *event)
{
	if (broken)
		return -ENODEV; /* expect: errno-foreign */
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}
static struct unit unit = { .pmu.event_init = unit_init };

static int unit_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	return perf_pmu_register(&unit.pmu, "unit", -1);
}

static struct pci_driver unit_driver = {
	.driver.suppress_bind_attrs = true,
	.probe = unit_probe,
};
