// SPDX-License-Identifier: GPL-2.0-only
// rules: atomic-sleep

/* This architecture has no PREEMPT_RT. */
static int plain_add(struct perf_event *event, int flags)
{
	spin_lock(&lock);
	mutex_lock(&other); /* expect: atomic-sleep */
	return 0;
}

static int plain_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}
static struct pmu plain = { .event_init = plain_init, .add = plain_add };
