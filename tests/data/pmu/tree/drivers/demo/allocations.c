// SPDX-License-Identifier: GPL-2.0-only
// rules: atomic-sleep

static int allocating_add(struct perf_event *event, int flags)
{
	struct slot *slot = kzalloc_obj(*slot); /* expect: atomic-sleep */

	slot = kmalloc_obj(struct slot); /* expect: atomic-sleep */
	slot = kvzalloc_objs(struct slot, min(n, 4)); /* expect: atomic-sleep */
	slot = kvmalloc_flex(*slot, words, n); /* expect: atomic-sleep */
	slot = kzalloc_obj(*slot, GFP_KERNEL); /* expect: atomic-sleep */
	slot = kzalloc_obj(*slot, GFP_KERNEL_ACCOUNT); /* expect: atomic-sleep */
	slot = kzalloc_obj(struct slot, GFP_ATOMIC);
	slot = kmalloc_objs(struct slot, n, GFP_NOWAIT);
	slot = kzalloc_flex(struct slot, words, n, GFP_ATOMIC);
	slot = kzalloc_obj(*slot, (GFP_KERNEL | __GFP_NOWARN) & ~__GFP_DIRECT_RECLAIM);
	slot = kzalloc_obj(*slot, GFP_KERNEL & ~__GFP_FS); /* expect: atomic-sleep */
	slot = vcalloc(n, size); /* expect: atomic-sleep */
	slot = alloc_percpu(struct slot); /* expect: atomic-sleep */
	slot = alloc_percpu_gfp(struct slot, GFP_ATOMIC);
	return 0;
}

static int allocating_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	event->pmu_private = kzalloc_obj(struct slot);
	return 0;
}
static struct pmu allocating = { .event_init = allocating_init, .add = allocating_add };
