// SPDX-License-Identifier: GPL-2.0-only
// A correct driver. A row of forms.txt replaces some of the parts between the comments.
#include <linux/perf_event.h>

struct dev {
	struct pmu pmu;
	struct hlist_node link;
	const struct ops *ops;
	int owner;
};

static enum cpuhp_state slot;
/*TOP*/ /**/

static int dev_init(struct perf_event *e)
{
	struct dev *d = container_of(e->pmu, struct dev, pmu);
	u64 id = e->attr.config;
	int ret = 0;

	/*TYPE*/ if (e->attr.type != e->pmu->type) return -ENOENT; /**/
	/*CHECK*/ /**/
	/*BIND*/ if (e->cpu < 0) return -EINVAL; e->cpu = d->owner; /**/
	return ret;
}

static int dev_add(struct perf_event *e, int flags)
{
	struct dev *d = container_of(e->pmu, struct dev, pmu);

	/*ADD*/ /**/
	return 0;
}

static void dev_halt(struct perf_event *e, int flags) { }
static void dev_read(struct perf_event *e) { }

static int dev_down(unsigned int cpu, struct hlist_node *link)
{
	struct dev *d = hlist_entry(link, struct dev, link);
	unsigned int to;

	if (d->owner != cpu)
		return 0;
	/*PICK*/ to = cpumask_any_but(cpu_online_mask, cpu); if (to >= nr_cpu_ids) return 0; /**/
	/*MOVE*/ perf_pmu_migrate_context(&d->pmu, cpu, to); d->owner = to; /**/
	return 0;
}

static int dev_probe(struct platform_device *pdev)
{
	struct dev *d = devm_kzalloc(&pdev->dev, sizeof(*d), GFP_KERNEL);
	int ret;

	if (!d)
		return -ENOMEM;
	platform_set_drvdata(pdev, d);
	d->pmu = (struct pmu){
		/*OWNER*/ .module = THIS_MODULE, /**/
		/*CONTEXT*/ .task_ctx_nr = perf_invalid_context, /**/
		/*CAPS*/ .capabilities = PERF_PMU_CAP_NO_INTERRUPT | PERF_PMU_CAP_NO_EXCLUDE, /**/
		/*OPS*/ .event_init = dev_init, .add = dev_add, .read = dev_read, /**/
		.del = dev_halt, .start = dev_halt, .stop = dev_halt,
	};
	/*SETUP*/ /**/
	/*JOIN*/ ret = cpuhp_state_add_instance(slot, &d->link); if (ret) return ret; /**/
	ret = perf_pmu_register(&d->pmu, "dev", -1);
	/*UNDO*/ if (ret) cpuhp_state_remove_instance_nocalls(slot, &d->link); /**/
	return ret;
}

static void dev_remove(struct platform_device *pdev)
{
	struct dev *d = platform_get_drvdata(pdev);

	/*REMOVE*/ /**/
	/*LEAVE*/ cpuhp_state_remove_instance_nocalls(slot, &d->link); /**/
	perf_pmu_unregister(&d->pmu);
}

static struct platform_driver dev_driver = {
	/*DRIVER*/ .driver.suppress_bind_attrs = true, .remove = dev_remove, /**/
	.probe = dev_probe,
};

static int __init dev_load(void)
{
	int ret = /*STATE*/ cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "dev", NULL, dev_down) /**/;

	if (ret < 0)
		return ret;
	slot = ret;
	ret = platform_driver_register(&dev_driver);
	if (ret)
		cpuhp_remove_multi_state(slot);
	return ret;
}
module_init(dev_load)

static void __exit dev_unload(void)
{
	platform_driver_unregister(&dev_driver);
	cpuhp_remove_multi_state(slot);
}
module_exit(dev_unload)
MODULE_LICENSE("GPL");
