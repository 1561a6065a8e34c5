// SPDX-License-Identifier: GPL-2.0-only
// rules: atomic-sleep group-foreign

context_lock_struct(gate) {
	int depth __guarded_by(&lock);
	int *slots __pt_guarded_by(&lock);
};

static void excluded(struct gate *gate)
	__must_not_hold(&gate->lock) __must_hold(&one, &other)
{
	TYPEOF_UNQUAL(gate->depth) before = 0;
	typeof_unqual(gate->depth) now = 0;
	__typeof_unqual__(gate->depth) after = 0;

	msleep(1); /* expect: atomic-sleep */
}

static bool __no_context_analysis tried(int words[at_least 2])
	__cond_acquires(true, &lock)
	__context_unsafe(/* it is never contended */)
{
	return context_unsafe(mutex_lock_killable(&lock)); /* expect: atomic-sleep */
}

static void __printf(1, 2) __unforeseen(const char *format, ...)
	__not_invented_yet(lock) __acquires_ret
{
	if (format)
		context_unsafe(
			depth++;
			msleep(1); /* expect: atomic-sleep */
		);
	else
		depth--;
}

static int annotated_add(struct perf_event *event, int flags)
{
	for_each_unit(unit, units, id)
		break;
	each_slot(slot, unit)
		*slot = 0;
	for_each_unit(unit, units, id)
		do
			msleep(1); /* expect: atomic-sleep */
		while (busy(unit));
	excluded(&gate);
	__unforeseen("");
	return tried(words);
}

static int annotated_init(struct perf_event *event)
{
	struct perf_event *sibling;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	for_each_sibling_event(sibling, event->group_leader)
		*used |= BIT(sibling->hw.idx); /* expect: group-foreign group-foreign */
	return 0;
}
static struct pmu annotated = { .event_init = annotated_init, .add = annotated_add };
