// SPDX-License-Identifier: GPL-2.0-only
/*
 * An uncore PMU of the usual kind, with no fault: four 32-bit counters and an overflow
 * interrupt. tests/data/mock/faults has the edits that each give it one.
 */
#include <linux/bitfield.h>
#include <linux/cpuhotplug.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/platform_device.h>

#define DEMO_COUNTERS	4
#define DEMO_SOURCES	3
#define DEMO_STATUS	0x00
#define DEMO_SELECT(n)	(0x10 + 4 * (n))
#define DEMO_COUNT(n)	(0x40 + 4 * (n))
#define DEMO_RUN	BIT(31)
#define DEMO_EVENT	GENMASK(3, 0)

struct demo {
	struct pmu pmu;
	struct hlist_node node;
	struct perf_event **events;
	u32 codes[DEMO_SOURCES];
	void __iomem *base;
	unsigned int cpu;
	int irq;
};

#define to_demo(p) container_of(p, struct demo, pmu)

static enum cpuhp_state demo_state;

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct pmu *pmu = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%u\n", to_demo(pmu)->cpu);
}
static DEVICE_ATTR_RO(cpumask);

PMU_FORMAT_ATTR(event, "config:0-3");
PMU_EVENT_ATTR_STRING(reads, demo_reads, "event=0");
PMU_EVENT_ATTR_STRING(writes, demo_writes, "event=2");

static struct attribute *demo_top[] = { &dev_attr_cpumask.attr, NULL };
static struct attribute *demo_formats[] = { &format_attr_event.attr, NULL };
static struct attribute *demo_events[] = { &demo_reads.attr.attr, &demo_writes.attr.attr, NULL };
static const struct attribute_group demo_top_group = { .attrs = demo_top };
static const struct attribute_group demo_format_group = { .name = "format", .attrs = demo_formats };
static const struct attribute_group demo_event_group = { .name = "events", .attrs = demo_events };
static const struct attribute_group *demo_groups[] = {
	&demo_top_group, &demo_format_group, &demo_event_group, NULL
};

static bool demo_group_fits(struct perf_event *event)
{
	struct perf_event *sibling, *leader = event->group_leader;
	unsigned int count = 1;

	if (leader == event)
		return true;
	count += leader->pmu == event->pmu;
	for_each_sibling_event(sibling, leader)
		count += sibling->pmu == event->pmu;
	return count <= DEMO_COUNTERS;
}

static int demo_event_init(struct perf_event *event)
{
	unsigned int source = FIELD_GET(DEMO_EVENT, event->attr.config);
	struct demo *demo = to_demo(event->pmu);

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	if (source >= DEMO_SOURCES)
		return -EINVAL;
	if (!demo_group_fits(event))
		return -EINVAL;
	event->cpu = demo->cpu;
	event->hw.config = demo->codes[source];
	return 0;
}

static void demo_read(struct perf_event *event)
{
	struct hw_perf_event *hwc = &event->hw;
	u64 now = readl(to_demo(event->pmu)->base + DEMO_COUNT(hwc->idx));
	u64 prev = local64_xchg(&hwc->prev_count, now);

	local64_add((now - prev) & U32_MAX, &event->count);
}

static void demo_start(struct perf_event *event, int flags)
{
	struct demo *demo = to_demo(event->pmu);
	struct hw_perf_event *hwc = &event->hw;

	writel(0, demo->base + DEMO_COUNT(hwc->idx));
	local64_set(&hwc->prev_count, 0);
	writel(hwc->config | DEMO_RUN, demo->base + DEMO_SELECT(hwc->idx));
	hwc->state = 0;
}

static void demo_stop(struct perf_event *event, int flags)
{
	struct hw_perf_event *hwc = &event->hw;

	if (hwc->state & PERF_HES_STOPPED)
		return;
	writel(0, to_demo(event->pmu)->base + DEMO_SELECT(hwc->idx));
	demo_read(event);
	hwc->state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static int demo_add(struct perf_event *event, int flags)
{
	struct demo *demo = to_demo(event->pmu);
	int idx = 0;

	while (idx < DEMO_COUNTERS && demo->events[idx])
		idx++;
	if (idx == DEMO_COUNTERS)
		return -EAGAIN;
	demo->events[idx] = event;
	event->hw.idx = idx;
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	if (flags & PERF_EF_START)
		demo_start(event, PERF_EF_RELOAD);
	return 0;
}

static void demo_del(struct perf_event *event, int flags)
{
	demo_stop(event, PERF_EF_UPDATE);
	to_demo(event->pmu)->events[event->hw.idx] = NULL;
}

static irqreturn_t demo_interrupt(int irq, void *data)
{
	struct demo *demo = data;
	unsigned long status = readl(demo->base + DEMO_STATUS);
	unsigned int idx;

	writel(status, demo->base + DEMO_STATUS);
	for_each_set_bit(idx, &status, DEMO_COUNTERS)
		if (demo->events[idx])
			demo_read(demo->events[idx]);
	return IRQ_RETVAL(status);
}

static int demo_offline_cpu(unsigned int cpu, struct hlist_node *node)
{
	struct demo *demo = hlist_entry(node, struct demo, node);
	unsigned int target = cpumask_any_but(cpu_online_mask, cpu);

	if (cpu != demo->cpu || target >= nr_cpu_ids)
		return 0;
	perf_pmu_migrate_context(&demo->pmu, cpu, target);
	demo->cpu = target;
	irq_set_affinity(demo->irq, cpumask_of(target));
	return 0;
}

static int demo_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct demo *demo;
	int ret;

	demo = devm_kzalloc(dev, sizeof(*demo), GFP_KERNEL);
	if (!demo)
		return -ENOMEM;
	demo->base = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(demo->base))
		return PTR_ERR(demo->base);
	demo->irq = platform_get_irq(pdev, 0);
	if (demo->irq < 0)
		return demo->irq;
	demo->events = devm_kcalloc(dev, DEMO_COUNTERS, sizeof(*demo->events), GFP_KERNEL);
	if (!demo->events)
		return -ENOMEM;
	ret = devm_request_irq(dev, demo->irq, demo_interrupt, IRQF_NOBALANCING | IRQF_NO_THREAD,
			       "demo", demo);
	if (ret)
		return ret;

	for (int i = 0; i < DEMO_SOURCES; i++)
		demo->codes[i] = 0x20 + i;
	demo->cpu = raw_smp_processor_id();
	irq_set_affinity(demo->irq, cpumask_of(demo->cpu));
	demo->pmu = (struct pmu) {
		.module		= THIS_MODULE,
		.parent		= dev,
		.attr_groups	= demo_groups,
		.capabilities	= PERF_PMU_CAP_NO_EXCLUDE,
		.task_ctx_nr	= perf_invalid_context,
		.event_init	= demo_event_init,
		.add		= demo_add,
		.del		= demo_del,
		.start		= demo_start,
		.stop		= demo_stop,
		.read		= demo_read,
	};
	platform_set_drvdata(pdev, demo);

	ret = perf_pmu_register(&demo->pmu, "demo", -1);
	if (ret)
		return ret;
	ret = cpuhp_state_add_instance(demo_state, &demo->node);
	if (ret)
		perf_pmu_unregister(&demo->pmu);
	return ret;
}

static void demo_remove(struct platform_device *pdev)
{
	struct demo *demo = platform_get_drvdata(pdev);

	cpuhp_state_remove_instance_nocalls(demo_state, &demo->node);
	perf_pmu_unregister(&demo->pmu);
}

static const struct of_device_id demo_match[] = {
	{ .compatible = "acme,demo-pmu" },
	{ }
};
MODULE_DEVICE_TABLE(of, demo_match);

static struct platform_driver demo_driver = {
	.driver = {
		.name = "demo-pmu",
		.of_match_table = demo_match,
		.suppress_bind_attrs = true,
	},
	.probe = demo_probe,
	.remove = demo_remove,
};

static int __init demo_init(void)
{
	int ret;

	ret = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/demo:online", NULL,
				      demo_offline_cpu);
	if (ret < 0)
		return ret;
	demo_state = ret;
	ret = platform_driver_register(&demo_driver);
	if (ret)
		cpuhp_remove_multi_state(demo_state);
	return ret;
}
module_init(demo_init);

static void __exit demo_exit(void)
{
	platform_driver_unregister(&demo_driver);
	cpuhp_remove_multi_state(demo_state);
}
module_exit(demo_exit);

MODULE_DESCRIPTION("A PMU for perfvet's tests");
MODULE_LICENSE("GPL");
