// SPDX-License-Identifier: GPL-2.0-only
/* The PMU rules about a registered PMU: hotplug, removal, interrupts, callbacks and timers. */
#include "finding/rule.h"

static const struct rule rules[] = {
	{
		.id = "hotplug-missing",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A PMU that one CPU serves has no hotplug handling",
		.harm = "When that CPU goes offline its events stop for good, and new ones are "
			"bound to a CPU that is not there.",
		.bad = "demo->cpu = raw_smp_processor_id();\n"
		       "return perf_pmu_register(&demo->pmu, name, -1);",
		.good = "cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, name, NULL, demo_offline);\n"
			"...\n"
			"cpuhp_state_add_instance_nocalls(demo_state, &demo->node);",
		.cure = "Install an offline callback that migrates the events, and add an "
			"instance for each PMU. Or set .scope where the kernel has it.",
	},
	{
		.id = "hotplug-no-migrate",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "The offline callback does not migrate the open events",
		.harm = "New events go to the new CPU, but the open ones stay in the context of "
			"the dead one and stop counting.",
		.bad = "target = cpumask_any_but(cpu_online_mask, cpu);\n"
		       "if (target >= nr_cpu_ids)\n"
		       "\treturn 0;\n"
		       "demo->cpu = target;",
		.good = "target = cpumask_any_but(cpu_online_mask, cpu);\n"
			"if (target >= nr_cpu_ids)\n"
			"\treturn 0;\n"
			"perf_pmu_migrate_context(&demo->pmu, cpu, target);\n"
			"demo->cpu = target;",
		.cure = "Call perf_pmu_migrate_context() from the old CPU to the new one.",
	},
	{
		.id = "hotplug-target",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "Events may be migrated to the dying CPU, or to no CPU",
		.harm = "The dying CPU is still in cpu_online_mask, and migrating to it takes "
			"one mutex twice. An empty mask gives nr_cpu_ids, which indexes per-CPU "
			"data out of bounds.",
		.bad = "target = cpumask_first(cpu_online_mask);\n"
		       "perf_pmu_migrate_context(&demo->pmu, cpu, target);",
		.good = "target = cpumask_any_but(cpu_online_mask, cpu);\n"
			"if (target >= nr_cpu_ids)\n"
			"\treturn 0;\n"
			"perf_pmu_migrate_context(&demo->pmu, cpu, target);",
		.cure = "Choose with cpumask_any_but(), and test the result against nr_cpu_ids.",
	},
	{
		.id = "hotplug-leak",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A hotplug state or instance is left behind on an error or remove path",
		.harm = "The next CPU to come or go runs a callback in an unloaded module, or "
			"on freed memory. A leaked dynamic state also uses up one of a few "
			"slots.",
		.bad = "demo_state = ret;\n"
		       "return platform_driver_register(&demo_driver);",
		.good = "demo_state = ret;\n"
			"ret = platform_driver_register(&demo_driver);\n"
			"if (ret)\n"
			"\tcpuhp_remove_multi_state(demo_state);\n"
			"return ret;",
		.cure = "Remove the state or instance on every path that fails after it was set "
			"up, and in remove or exit.",
	},
	{
		.id = "hotplug-order",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "The offline callback is run for a PMU that is not registered",
		.harm = "Removing an instance or state runs the offline callback on each CPU. "
			"That migrates the PMU's contexts. Where struct pmu has pmu_cpu_context, "
			"they exist only between perf_pmu_register() and perf_pmu_unregister(). "
			"The rule is off for any other kernel.",
		.bad = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
		       "if (ret)\n"
		       "\tcpuhp_state_remove_instance(demo_state, &demo->node);",
		.good = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
			"if (ret)\n"
			"\tcpuhp_state_remove_instance_nocalls(demo_state, &demo->node);",
		.cure = "Use the _nocalls form, or remove the instance while the PMU is still "
			"registered.",
	},
	{
		.id = "register-leak",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "A registered PMU is left behind on an error or remove path",
		.harm = "The PMU stays on the core's list after its memory is freed or its "
			"module unloaded, and any user's perf_event_open() can call into it.",
		.bad = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
		       "if (ret)\n"
		       "\treturn ret;\n"
		       "return cpuhp_state_add_instance(demo_state, &demo->node);",
		.good = "ret = perf_pmu_register(&demo->pmu, name, -1);\n"
			"if (ret)\n"
			"\treturn ret;\n"
			"ret = cpuhp_state_add_instance(demo_state, &demo->node);\n"
			"if (ret)\n"
			"\tperf_pmu_unregister(&demo->pmu);\n"
			"return ret;",
		.cure = "Call perf_pmu_unregister() on every path that fails after the "
			"registration, and in remove or exit.",
	},
	{
		.id = "unregister-order",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "What a PMU needs is freed or unmapped before it is unregistered",
		.harm = "Where perf_pmu_unregister() revokes the open events, it calls del and "
			"destroy for each. They then use freed memory, or registers that are "
			"unmapped or have no clock. On any kernel it uses the struct pmu itself.",
		.bad = "iounmap(demo->base);\n"
		       "perf_pmu_unregister(&demo->pmu);",
		.good = "perf_pmu_unregister(&demo->pmu);\n"
			"iounmap(demo->base);",
		.cure = "Unregister the PMU first. If a managed action does that, it runs after "
			"remove: make the other resources managed too.",
	},
	{
		.id = "unregister-busy",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "A PMU with event_unmapped is torn down although unregistering can fail",
		.harm = "The core cannot revoke the events of a PMU that has event_unmapped. While "
			"there is one, perf_pmu_unregister() returns -EBUSY and leaves the PMU "
			"registered, with callbacks that use whatever the driver goes on to free.",
		.bad = "perf_pmu_unregister(&demo->pmu);\n"
		       "kfree(demo);",
		.good = "ret = perf_pmu_unregister(&demo->pmu);\n"
			"if (ret)\n"
			"\treturn ret;\n"
			"kfree(demo);",
		.cure = "Test the result, and keep the PMU and all that it uses if the call fails. "
			"Or unregister it only in the exit of the module that .module names.",
	},
	{
		.id = "irq-affinity",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "An overflow interrupt is not pinned to the owning CPU, or does not "
			   "move with it",
		.harm = "The core keeps the handler out of add, del and read by turning "
			"interrupts off on the events' CPU. On any other CPU the handler races "
			"with them.",
		.bad = "ret = devm_request_irq(dev, irq, demo_isr, 0, name, demo);",
		.good = "ret = devm_request_irq(dev, irq, demo_isr,\n"
			"\t\t       IRQF_NOBALANCING | IRQF_NO_THREAD, name, demo);\n"
			"...\n"
			"irq_set_affinity(irq, cpumask_of(demo->cpu));",
		.cure = "Request it with IRQF_NOBALANCING, and call irq_set_affinity() wherever "
			"the owning CPU is chosen: in probe and in the hotplug callbacks.",
	},
	{
		.id = "atomic-sleep",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A callback that drives a counter can sleep",
		.harm = "The core calls add, del, start, stop, read, pmu_enable and pmu_disable "
			"with interrupts off and a raw lock held, also from the scheduler. Sleeping "
			"there can deadlock, and on PREEMPT_RT a spinlock_t sleeps too.",
		.bad = "static int demo_add(struct perf_event *event, int flags)\n"
		       "{\n"
		       "\tmutex_lock(&demo_lock);\n"
		       "\t...\n"
		       "}",
		.good = "static int demo_add(struct perf_event *event, int flags)\n"
			"{\n"
			"\traw_spin_lock(&demo_lock);\n"
			"\t...\n"
			"}",
		.cure = "Use a raw_spinlock_t, and move whatever must sleep to event_init or "
			"event->destroy.",
	},
	{
		.id = "timer-leak",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A poll timer can outlive its device",
		.harm = "A timer that is pending when the device goes fires on freed memory. "
			"Where del or stop cancels it, that needs an event still open at "
			"removal: the finding is then only a note, and there is none where "
			"unregistering revokes the open events.",
		.bad = "perf_pmu_unregister(&demo->pmu);",
		.good = "perf_pmu_unregister(&demo->pmu);\n"
			"hrtimer_cancel(&demo->timer);",
		.cure = "Cancel the timer, and wait for it, on the remove path.",
	},
	{
		.id = "add-return",
		.stage = "pmu",
		.severity = SEVERITY_NOTE,
		.summary = "add fails with a positive value",
		.harm = "The core only tests for non-zero, but callers within a driver, and "
			"readers, expect a negative errno.",
		.bad = "if (idx == DEMO_COUNTERS)\n"
		       "\treturn 1;",
		.good = "if (idx == DEMO_COUNTERS)\n"
			"\treturn -EAGAIN;",
		.cure = "Return -EAGAIN when no counter is free.",
	},
};
REGISTER_RULES(rules)
