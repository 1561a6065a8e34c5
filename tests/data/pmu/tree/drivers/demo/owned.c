// SPDX-License-Identifier: GPL-2.0-only
// rules: errno-foreign errno-owned init-no-type-test init-early-write

static int direct_init(struct perf_event *event)
{
	if (!hardware_present)
		return -ENOENT;
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (!to_box(event->pmu)->present)
		return -ENOENT;
	if (is_sampling_event(event))
		return -ENOENT; /* expect: errno-owned */
	if (event->attr.exclude_user || event->attr.exclude_kernel)
		return -ENOENT; /* expect: errno-owned */
	if (event->pmu != &to_box(event->pmu)->pmu)
		return -ENOENT; /* expect: errno-owned */
	return 0;
}
static struct pmu direct = { .event_init = direct_init };

struct model {
	int (*validate)(u64 config);
};

static int validate_big(u64 config)
{
	return config > LIMIT ? -ENOENT : 0; /* expect: errno-owned */
}
static const struct model models[] = { { .validate = validate_big } };

static int tabled_init(struct perf_event *event)
{
	const struct model *model = &models[which];

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return model->validate(event->attr.config);
}
static struct pmu tabled = { .event_init = tabled_init };

/* An unmapped generic event, and one that is forwarded, are passed on. */
static int cpu_init(struct perf_event *event)
{
	if (event->attr.type != PERF_TYPE_HARDWARE && event->attr.type != PERF_TYPE_RAW)
		return -ENOENT;
	if (event->attr.type == PERF_TYPE_HARDWARE && !generic[event->attr.config])
		return -ENOENT;
	if (event->attr.precise_ip) {
		event->attr.type = precise_type;
		return -ENOENT;
	}
	if (is_sampling_event(event))
		return -ENOENT; /* expect: errno-owned */
	return 0;
}
static struct pmu cpu = { .event_init = cpu_init };

/* One callback for two PMUs: the last arm cannot be reached. */
static struct pmu core, package;

static int both_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->cpu < 0)
		return -EINVAL;
	if (event->pmu == &core || event->pmu == &package)
		return 0;
	return -ENOENT;
}
static struct pmu core = { .event_init = both_init };
static struct pmu package = { .event_init = both_init };
