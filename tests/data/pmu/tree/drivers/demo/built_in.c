// SPDX-License-Identifier: GPL-2.0-only
// rules: pmu-module pmu-parent hotplug-leak register-leak

static int any_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	return 0;
}

static struct pmu any = { .event_init = any_init };

/* The state is set up once and for good, and a built-in PMU never goes away. */
int built_in_start(void)
{
	int err;

	if (!state)
		state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "demo", NULL, NULL);
	err = perf_pmu_register(&any, "any", -1);
	if (err)
		return err;
	return register_notifier(&notifier);
}
MODULE_LICENSE("GPL");
