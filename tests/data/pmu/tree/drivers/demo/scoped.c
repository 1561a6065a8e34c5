// SPDX-License-Identifier: GPL-2.0-only
// rules: event-cpu

static DEVICE_ATTR_RO(cpumask);

static int reading_add(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, readq(counter));
	return 0;
}

static int racy_add(struct perf_event *event, int flags)
{
	guard(rcu)();
	if (unit.used == COUNTERS)
		return -EAGAIN;
	unit.events[unit.used++] = event;
	return 0;
}

static int locked_add(struct perf_event *event, int flags)
{
	guard(raw_spinlock)(&unit.lock);
	return racy_add(event, flags);
}

static int reading_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	return 0;
}
static struct pmu reading = {
	.task_ctx_nr = perf_invalid_context,
	.scope = PERF_PMU_SCOPE_PKG,
	.event_init = reading_init,
	.add = reading_add,
};

static int racy_init(struct perf_event *event) /* expect: event-cpu */
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	return 0;
}
static struct pmu racy = {
	.task_ctx_nr = perf_invalid_context,
	.scope = PERF_PMU_SCOPE_PKG,
	.event_init = racy_init,
	.add = racy_add,
};

static int locked_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	return 0;
}
static struct pmu locked = {
	.task_ctx_nr = perf_invalid_context,
	.scope = PERF_PMU_SCOPE_PKG,
	.event_init = locked_init,
	.add = locked_add,
};

static int unscoped_init(struct perf_event *event) /* expect: event-cpu */
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || event->cpu < 0)
		return -EINVAL;
	return 0;
}
static struct pmu unscoped = {
	.task_ctx_nr = perf_invalid_context,
	.scope = PERF_PMU_SCOPE_NONE,
	.event_init = unscoped_init,
	.add = reading_add,
};
