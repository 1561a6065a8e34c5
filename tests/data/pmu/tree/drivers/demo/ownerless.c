// SPDX-License-Identifier: GPL-2.0-only
// rules: task-context hotplug-missing

static int any_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}

static int cpu_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return event->cpu < 0 ? -EINVAL : 0;
}

static void device_read(struct perf_event *event)
{
	local64_set(&event->count, readl(registers));
}

static void local_read(struct perf_event *event)
{
	local64_set(&event->count, this_cpu_read(ticks));
}

static struct pmu device = { .event_init = any_init, .read = device_read }; /* expect: task-context */
static struct pmu core = { .event_init = any_init, .read = local_read };
static struct pmu unscoped = { .event_init = cpu_init, .read = device_read, .task_ctx_nr = perf_invalid_context };
static struct pmu each = { .event_init = cpu_init, .read = local_read, .task_ctx_nr = perf_invalid_context };

void start(void)
{
	perf_pmu_register(&unscoped, "unscoped", -1); /* expect: hotplug-missing */
	perf_pmu_register(&each, "each", -1);
}
