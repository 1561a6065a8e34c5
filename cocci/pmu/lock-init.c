// SPDX-License-Identifier: GPL-2.0-only

static struct unit fixed = { .lock = __RAW_SPIN_LOCK_UNLOCKED(fixed.lock) };

static void set_up(struct unit *unit, struct unit *other)
{
	unit->lock = __RAW_SPIN_LOCK_UNLOCKED(unit->lock); /* expect: lock-init warning */
	unit->mutex = (struct mutex)__MUTEX_INITIALIZER(unit->mutex); /* expect: lock-init warning */
	*other = (struct unit){
		.cpu = -1,
		.lock = __SPIN_LOCK_UNLOCKED(other->lock), /* expect: lock-init warning */
	};
	raw_spin_lock_init(&unit->lock);
}

static int any_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}
static struct pmu demo = { .event_init = any_init };
