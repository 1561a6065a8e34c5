// SPDX-License-Identifier: GPL-2.0-only
// rules: unregister-order unregister-busy

struct unit {
	struct pmu pmu;
	void __iomem *base, *fuses;
	struct clk *clock;
	u64 *totals, *optional, *owners;
	char *label;
};

static void unit_destroy(struct perf_event *event)
{
	to_unit(event->pmu)->owners[event->hw.idx] = 0;
}

static int unit_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	event->hw.event_base = to_unit(event->pmu)->base;
	event->destroy = unit_destroy;
	return 0;
}

static int unit_add(struct perf_event *event, int flags)
{
	return 0;
}

static void unit_del(struct perf_event *event, int flags)
{
	struct unit *unit = to_unit(event->pmu);

	unit->totals[event->hw.idx] += readq(event->hw.event_base);
	if (unit->optional)
		unit->optional[0]++;
}

static int unit_register(struct unit *unit)
{
	unit->pmu = (struct pmu) { .event_init = unit_init, .add = unit_add, .del = unit_del };
	return perf_pmu_register(&unit->pmu, "unit", -1);
}

static void free_tables(struct unit *unit)
{
	u64 *totals = unit->totals;

	kfree(totals); /* expect: new:unregister-order */
}

void hasty_remove(struct unit *unit)
{
	iounmap(unit->base); /* expect: new:unregister-order */
	clk_disable_unprepare(unit->clock); /* expect: new:unregister-order */
	free_tables(unit);
	devm_kfree(dev, unit->owners); /* expect: new:unregister-order */
	clk_bulk_disable_unprepare(2, unit->clocks); /* expect: new:unregister-order */
	kfree(unit); /* expect: unregister-order */
	kmem_cache_free(cache, unit); /* expect: unregister-order */
	perf_pmu_unregister(&unit->pmu);
}

void tidy_remove(struct unit *unit, struct unit *spare)
{
	kfree(unit->label);
	kfree(spare->totals);
	writel(0, unit->fuses + LOCK);
	iounmap(unit->fuses);
	kfree(unit->optional);
	unit->optional = NULL;
	perf_pmu_unregister(&unit->pmu);
	iounmap(unit->base);
	kfree(unit->totals);
	kfree(unit);
}

void remove_each(struct unit *units, int count)
{
	for (int i = 0; i < count; i++) {
		if (units[i].label)
			perf_pmu_unregister(&units[i].pmu);
		kfree(units[i].totals);
	}
}

void free_then_remove(struct unit *units, struct unit *spares)
{
	struct unit *unit, *next;
	int i;

	for (i = 0; i < 8; i++) {
		kfree(units[i].totals); /* expect: new:unregister-order */
		kfree(spares[i].totals);
	}
	for (i = 8; i < 16; i++)
		kfree(units[i].owners);
	for (int j = 0; j < 8; j++)
		perf_pmu_unregister(&units[j].pmu);

	list_for_each_entry(unit, &live, entry)
		iounmap(unit->base); /* expect: new:unregister-order */
	list_for_each_entry(unit, &dead, entry)
		iounmap(unit->base);
	list_for_each_entry_safe(unit, next, &live, entry) {
		if (is_registered(unit))
			continue;
		list_del(&unit->entry);
		kfree(unit);
	}
	list_for_each_entry_safe(unit, next, &live, entry) {
		list_del(&unit->entry);
		perf_pmu_unregister(&unit->pmu);
		kfree(unit);
	}
}

int probe_each(struct unit *units, int count)
{
	int i, j;

	for (i = 0; i < count; i++) {
		if (unit_register(&units[i]))
			break;
		if (announce(i)) {
			perf_pmu_unregister(&units[i].pmu);
			kfree(units[i].totals);
			break;
		}
	}
	for (j = 0; j < i; j++)
		perf_pmu_unregister(&units[j].pmu);
	return -ENODEV;
}

int acquiring_probe(struct device *dev)
{
	struct unit *unit = kzalloc_obj(*unit);

	unit->base = ioremap(START, SIZE);
	unit->totals = kzalloc_objs(u64, 8);
	unit->label = make_label();
	if (unit_register(unit))
		return -ENODEV;
	if (!announce(dev))
		return 0;
	kfree(unit->label);
	kfree(unit->totals); /* expect: new:unregister-order */
	iounmap(unit->base); /* expect: new:unregister-order */
	perf_pmu_unregister(&unit->pmu);
	return -ENODEV;
}

int failing_probe(struct unit *unit)
{
	int err = unit_register(unit);

	if (err) {
		iounmap(unit->base);
		goto out;
	}
	unit->label = make_label();
	if (unit->label)
		return 0;
	kfree(unit->totals); /* expect: new:unregister-order */
out:
	if (is_registered(unit))
		perf_pmu_unregister(&unit->pmu);
	return -ENODEV;
}

static void drop_unit(void *data)
{
	struct unit *unit = data;

	perf_pmu_unregister(&unit->pmu);
}

static int managed_probe(struct platform_device *pdev)
{
	struct unit *unit = platform_get_drvdata(pdev);

	return unit_register(unit) ?: devm_add_action_or_reset(&pdev->dev, drop_unit, unit);
}

int failing_managed_probe(struct device *dev, struct unit *unit, struct unit *spare)
{
	if (unit_register(unit))
		return -ENODEV;
	if (devm_add_action_or_reset(dev, drop_unit, unit)) {
		iounmap(unit->base);
		return -ENOMEM;
	}
	if (!announce(dev))
		return 0;
	iounmap(spare->base);
	iounmap(unit->base); /* expect: new:unregister-order */
	return -ENODEV;
}

static void managed_remove(struct platform_device *pdev)
{
	struct unit *unit = platform_get_drvdata(pdev);

	kfree(unit->label);
	iounmap(unit->base); /* expect: new:unregister-order */
}
static struct platform_driver managed = { .probe = managed_probe, .remove = managed_remove };

static void mapped_del(struct perf_event *event, int flags)
{
	page[event->hw.idx] = 0;
}

static struct pmu mapped = {
	.module = THIS_MODULE,
	.event_init = unit_init,
	.del = mapped_del,
	.event_unmapped = unmapped,
};

void deaf_stop(void)
{
	perf_pmu_unregister(&mapped); /* expect: new:unregister-busy */
}

void stubborn_stop(void)
{
	WARN_ON(perf_pmu_unregister(&mapped)); /* expect: new:unregister-busy */
	vfree(page);
}

int careful_stop(void)
{
	int err = perf_pmu_unregister(&mapped);

	if (!err)
		vfree(page);
	return err;
}

/* An open event would have kept the module loaded. */
static void __exit unload(void)
{
	vfree(page);
	perf_pmu_unregister(&mapped);
}
module_exit(unload);
