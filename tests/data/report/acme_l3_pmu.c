// SPDX-License-Identifier: GPL-2.0-only
/*
 * The L3 cache PMU of an imaginary chip: one free-running 64-bit counter for
 * each event. This is a first draft, with three mistakes in it.
 */
#include <linux/cpuhotplug.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/platform_device.h>

#define ACME_L3_EVENTS		4
#define ACME_L3_COUNTER(n)	(0x100 + 8 * (n))

struct acme_l3 {
	struct pmu pmu;
	struct hlist_node node;
	void *base;
	unsigned int cpu;
};

#define to_acme_l3(p) container_of(p, struct acme_l3, pmu)

static enum cpuhp_state acme_l3_cpuhp;

static int acme_l3_event_init(struct perf_event *event)
{
	struct acme_l3 *l3 = to_acme_l3(event->pmu);

	if (event->attr.type != event->pmu->type)
		return -ENOENT;

	if (is_sampling_event(event) || event->cpu < 0)
		return -ENOENT;

	if (event->attr.config >= ACME_L3_EVENTS)
		return -EINVAL;

	event->cpu = l3->cpu;
	return 0;
}

static u64 acme_l3_count(struct perf_event *event)
{
	struct acme_l3 *l3 = to_acme_l3(event->pmu);

	return readq(l3->base + ACME_L3_COUNTER(event->attr.config));
}

static void acme_l3_read(struct perf_event *event)
{
	u64 now = acme_l3_count(event);

	local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
}

static void acme_l3_start(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, acme_l3_count(event));
}

static void acme_l3_stop(struct perf_event *event, int flags)
{
	acme_l3_read(event);
}

static int acme_l3_add(struct perf_event *event, int flags)
{
	if (flags & PERF_EF_START)
		acme_l3_start(event, flags);
	return 0;
}

static int acme_l3_offline_cpu(unsigned int cpu, struct hlist_node *node)
{
	struct acme_l3 *l3 = hlist_entry(node, struct acme_l3, node);
	unsigned int target;

	if (cpu != l3->cpu)
		return 0;

	target = cpumask_any_but(cpu_online_mask, cpu);
	if (target >= nr_cpu_ids)
		return 0;

	l3->cpu = target;
	return 0;
}

static int acme_l3_probe(struct platform_device *pdev)
{
	struct acme_l3 *l3;
	int ret;

	l3 = devm_kzalloc(&pdev->dev, sizeof(*l3), GFP_KERNEL);
	if (!l3)
		return -ENOMEM;

	l3->base = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(l3->base))
		return PTR_ERR(l3->base);

	l3->cpu = raw_smp_processor_id();
	l3->pmu = (struct pmu) {
		.module		= THIS_MODULE,
		.parent		= &pdev->dev,
		.capabilities	= PERF_PMU_CAP_NO_EXCLUDE,
		.task_ctx_nr	= perf_invalid_context,
		.event_init	= acme_l3_event_init,
		.add		= acme_l3_add,
		.del		= acme_l3_stop,
		.start		= acme_l3_start,
		.stop		= acme_l3_stop,
		.read		= acme_l3_read,
	};
	platform_set_drvdata(pdev, l3);

	ret = perf_pmu_register(&l3->pmu, "acme_l3", -1);
	if (ret)
		return ret;

	ret = cpuhp_state_add_instance_nocalls(acme_l3_cpuhp, &l3->node);
	if (ret)
		perf_pmu_unregister(&l3->pmu);
	return ret;
}

static void acme_l3_remove(struct platform_device *pdev)
{
	struct acme_l3 *l3 = platform_get_drvdata(pdev);

	cpuhp_state_remove_instance_nocalls(acme_l3_cpuhp, &l3->node);
	perf_pmu_unregister(&l3->pmu);
}

static const struct of_device_id acme_l3_match[] = {
	{ .compatible = "acme,l3-pmu" },
	{ }
};
MODULE_DEVICE_TABLE(of, acme_l3_match);

static struct platform_driver acme_l3_driver = {
	.driver = {
		.name = "acme-l3-pmu",
		.of_match_table = acme_l3_match,
		.suppress_bind_attrs = true,
	},
	.probe = acme_l3_probe,
	.remove = acme_l3_remove,
};

static int __init acme_l3_init(void)
{
	int ret;

	ret = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/acme/l3:online",
				      NULL, acme_l3_offline_cpu);
	if (ret < 0)
		return ret;
	acme_l3_cpuhp = ret;

	ret = platform_driver_register(&acme_l3_driver);
	if (ret)
		cpuhp_remove_multi_state(acme_l3_cpuhp);
	return ret;
}
module_init(acme_l3_init);

static void __exit acme_l3_exit(void)
{
	platform_driver_unregister(&acme_l3_driver);
	cpuhp_remove_multi_state(acme_l3_cpuhp);
}
module_exit(acme_l3_exit);

MODULE_DESCRIPTION("Acme L3 cache PMU");
MODULE_LICENSE("GPL");
