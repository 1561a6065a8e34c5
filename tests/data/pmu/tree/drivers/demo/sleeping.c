// SPDX-License-Identifier: GPL-2.0-only
// rules: atomic-sleep

static void program(void)
{
	spin_lock(&plain); /* expect: atomic-sleep */
	raw_spin_lock(&raw);
}

static int sleepy_add(struct perf_event *event, int flags)
{
	mutex_lock(&lock); /* expect: atomic-sleep */
	program();
	return 0;
}

static void sleepy_read(struct perf_event *event)
{
	struct sample *sample __free(kfree) = kmalloc(8, GFP_KERNEL); /* expect: atomic-sleep */
	DECLARE_BITMAP(seen, 8) = { 0 };

	scoped_guard(mutex, &lock) { /* expect: atomic-sleep */
		with_power_on(unit) {
			guard(raw_spinlock)(&raw);
		}
	}
}

static void sleepy_enable(struct pmu *pmu)
{
	msleep(1); /* expect: atomic-sleep */
	ACQUIRE(mutex_intr, held)(&lock); /* expect: atomic-sleep */
	guard(cpus_read_lock)(); /* expect: atomic-sleep */
	scoped_cond_guard(mutex_kill, return, &lock) /* expect: atomic-sleep */
		enabled = true;
	scoped_cond_guard(raw_spinlock_try, return, &raw)
		enabled = true;
	scoped_guard(mutex, &lock) enabled = true; /* expect: atomic-sleep */
}

static int sleepy_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	guard(mutex)(&lock);
	return 0;
}
static struct pmu sleepy = {
	.event_init = sleepy_init,
	.pmu_enable = sleepy_enable,
	.add = sleepy_add,
	.read = sleepy_read,
};
