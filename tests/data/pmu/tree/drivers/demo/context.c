// SPDX-License-Identifier: GPL-2.0-only
// rules: task-context event-cpu

static int bound_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	event->cpu = owner;
	return 0;
}

static DEVICE_ATTR_RO(cpumask);

static struct pmu bound = { .event_init = bound_init, .task_ctx_nr = perf_invalid_context };
static struct pmu by_default = { .event_init = bound_init }; /* expect: task-context */

static int open_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	event->cpu = owner;
	return 0;
}
static struct pmu open = { .event_init = open_init, .task_ctx_nr = perf_sw_context }; /* expect: task-context */

static int loose_init(struct perf_event *event) /* expect: event-cpu */
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}
static struct pmu loose = { .event_init = loose_init, .task_ctx_nr = perf_invalid_context };

static int scoped_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}
static struct pmu scoped = { .event_init = scoped_init, .task_ctx_nr = perf_invalid_context, .scope = PERF_PMU_SCOPE_PKG };

static int fussy_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return event->cpu != owner ? -EINVAL : 0;
}
static struct pmu fussy = { .event_init = fussy_init, .task_ctx_nr = perf_invalid_context };
