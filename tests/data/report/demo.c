#include <linux/perf_event.h>

/* limits */

static int demo_event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	/* checks */
	return 0;
}

static struct pmu demo_pmu = {
	.task_ctx_nr	= perf_sw_context,
	.event_init	= demo_event_init,
};
