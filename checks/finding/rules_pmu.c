// SPDX-License-Identifier: GPL-2.0-only
#include "finding/rule.h"

const struct rule pmu_rules[] = {
	{
		.id = "errno-foreign",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "event_init refuses another PMU's event with an error other than "
			   "-ENOENT",
		.harm = "The core offers an event to one PMU after another. Only -ENOENT makes "
			"it go on, so any other error from a PMU that does not own the event "
			"hides the PMU that does, or gives the user the wrong errno.",
		.bad = "if (has_branch_stack(event))\n"
		       "\treturn -EOPNOTSUPP;\n"
		       "if (event->attr.type != event->pmu->type)\n"
		       "\treturn -ENOENT;",
		.good = "if (event->attr.type != event->pmu->type)\n"
			"\treturn -ENOENT;\n"
			"if (has_branch_stack(event))\n"
			"\treturn -EOPNOTSUPP;",
		.cure = "Test the type first, and the config range too where PMUs share a type. "
			"Return -ENOENT until the event is known to be this PMU's.",
	},
	{
		.id = "errno-owned",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "event_init returns -ENOENT for an event that is its own",
		.harm = "-ENOENT means that no PMU has this event. The perf tool then says that "
			"the event does not exist, and does not retry with the attributes that "
			"this PMU would take.",
		.bad = "if (event->attr.type != event->pmu->type)\n"
		       "\treturn -ENOENT;\n"
		       "if (is_sampling_event(event))\n"
		       "\treturn -ENOENT;",
		.good = "if (event->attr.type != event->pmu->type)\n"
			"\treturn -ENOENT;\n"
			"if (is_sampling_event(event))\n"
			"\treturn -EINVAL;",
		.cure = "Return -EINVAL for a bad request, or -EOPNOTSUPP for one that the "
			"hardware cannot serve.",
	},
	{
		.id = "init-no-type-test",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "event_init has no ownership test",
		.harm = "The core offers generic events, and those of unknown type, to every "
			"PMU. One that does not test the type takes events that belong to the "
			"CPU's PMU, or refuses them for it.",
		.bad = "static int demo_event_init(struct perf_event *event)\n"
		       "{\n"
		       "\tevent->hw.config = event->attr.config;\n"
		       "\treturn 0;\n"
		       "}",
		.good = "static int demo_event_init(struct perf_event *event)\n"
			"{\n"
			"\tif (event->attr.type != event->pmu->type)\n"
			"\t\treturn -ENOENT;\n"
			"\tevent->hw.config = event->attr.config;\n"
			"\treturn 0;\n"
			"}",
		.cure = "Start with a test of event->attr.type against event->pmu->type, and "
			"return -ENOENT if they differ. The core has already set event->pmu, so "
			"testing that alone proves nothing.",
	},
	{
		.id = "init-early-write",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "event_init writes to an event before it knows that it owns it",
		.harm = "The same event goes to each PMU in turn, and nothing is undone in "
			"between. The PMU that owns it finds another CPU in event->cpu, or "
			"stale state in the union event->hw.",
		.bad = "event->cpu = demo->cpu;\n"
		       "if (event->attr.type != event->pmu->type)\n"
		       "\treturn -ENOENT;",
		.good = "if (event->attr.type != event->pmu->type)\n"
			"\treturn -ENOENT;\n"
			"event->cpu = demo->cpu;",
		.cure = "Move the write after the ownership test, and after the test of a "
			"helper's result.",
	},
	{
		.id = "filter-missing",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A PMU whose events cannot run on some CPUs has no CPU filter",
		.harm = "The core calls add on a CPU where it must fail. A pinned event goes "
			"into the error state for good, and a flexible one blocks the events "
			"behind it and causes needless rotation.",
		.bad = "static int demo_add(struct perf_event *event, int flags)\n"
		       "{\n"
		       "\tif (!cpumask_test_cpu(smp_processor_id(), &demo_cpus))\n"
		       "\t\treturn -ENOENT;\n"
		       "\t...\n"
		       "}",
		.good = "static bool demo_filter(struct pmu *pmu, int cpu)\n"
			"{\n"
			"\treturn !cpumask_test_cpu(cpu, &demo_cpus);\n"
			"}\n"
			"...\n"
			"\t.filter = demo_filter,",
		.cure = "Add the callback that this kernel has: filter (true skips the CPU) or "
			"filter_match (non-zero runs the event here). Or bind the events to one "
			"CPU.",
	},
	{
		.id = "filter-polarity",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "A CPU filter has the wrong sense",
		.harm = "filter_match is true for \"run here\" and filter for \"skip\". With the "
			"sense reversed, events are kept off the CPUs that can count them and "
			"tried on the others, so they count nothing.",
		.bad = "static bool demo_filter(struct pmu *pmu, int cpu)\n"
		       "{\n"
		       "\treturn cpumask_test_cpu(cpu, &demo_cpus);\n"
		       "}",
		.good = "static bool demo_filter(struct pmu *pmu, int cpu)\n"
			"{\n"
			"\treturn !cpumask_test_cpu(cpu, &demo_cpus);\n"
			"}",
		.cure = "Negate the result.",
	},
	{
		.id = "cap-exclude",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A PMU accepts exclude bits that it cannot honour",
		.harm = "A user who asks for user or kernel mode alone gets the count of both, "
			"and no error. An unprivileged event counts the kernel's activity.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.capabilities = PERF_PMU_CAP_NO_EXCLUDE,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set PERF_PMU_CAP_NO_EXCLUDE, and the core refuses such events.",
	},
	{
		.id = "cap-sampling",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A PMU accepts sampling events but delivers no samples",
		.harm = "perf record opens the event, runs to the end and has recorded nothing.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.capabilities = PERF_PMU_CAP_NO_INTERRUPT,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set PERF_PMU_CAP_NO_INTERRUPT, or refuse is_sampling_event() after the "
			"type test.",
	},
	{
		.id = "cap-extended-type",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "One of several CPU PMUs cannot be named by a generic event",
		.harm = "A generic event such as cycles goes to whichever PMU takes it first, "
			"and counts on that kind of CPU alone. The user cannot ask for the "
			"others.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.filter = demo_filter,\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.capabilities = PERF_PMU_CAP_EXTENDED_HW_TYPE,\n"
			"\t.filter = demo_filter,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set PERF_PMU_CAP_EXTENDED_HW_TYPE.",
	},
	{
		.id = "task-context",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A system PMU is in the hardware context, or open to task events",
		.harm = "Counters that the whole system shares cannot be charged to a task. "
			"task_ctx_nr defaults to perf_hw_context, so the core takes the PMU for "
			"the CPU's own and lets task events through to it.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.task_ctx_nr = perf_invalid_context,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set .task_ctx_nr to perf_invalid_context.",
	},
	{
		.id = "event-cpu",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "Events are not bound to the one CPU that serves the PMU",
		.harm = "Events opened on different CPUs land in different contexts, which "
			"program the same counters with no common lock and rotate apart. A "
			"system-wide tool counts everything once for each CPU, and hotplug "
			"migrates only some of the events. For counters that run freely and are "
			"only read, it is a note.",
		.bad = "if (event->cpu < 0)\n"
		       "\treturn -EINVAL;\n"
		       "return 0;",
		.good = "if (event->cpu < 0)\n"
			"\treturn -EINVAL;\n"
			"event->cpu = demo->cpu;\n"
			"return 0;",
		.cure = "Set event->cpu to the owning CPU in event_init, or refuse any other, "
			"or set .scope where the kernel has it. Keep that CPU up to date in the "
			"hotplug callbacks.",
	},
	{
		.id = "pmu-module",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "A PMU in modular code has no .module",
		.harm = "The core pins .module for as long as an event is open. Without it the "
			"module can be unloaded, and the next callback jumps into freed memory.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.module = THIS_MODULE,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set .module to THIS_MODULE.",
	},
	{
		.id = "pmu-parent",
		.stage = "pmu",
		.severity = SEVERITY_NOTE,
		.summary = "A device's PMU has no .parent",
		.harm = "The PMU's device appears at the top of /sys/devices, where tools "
			"cannot tell which hardware it measures.",
		.bad = "demo->pmu = (struct pmu) {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "demo->pmu = (struct pmu) {\n"
			"\t.parent = &pdev->dev,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set .parent to the device that was probed.",
	},
	{
		.id = "pmu-unbind",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "A PMU driver can be unbound under live events",
		.harm = "perf_pmu_unregister() does not wait for open events in this kernel. A "
			"write to the driver's unbind file frees the PMU and unmaps its "
			"registers while they still use both.",
		.bad = ".driver = {\n"
		       "\t.name = \"demo-pmu\",\n"
		       "},",
		.good = ".driver = {\n"
			"\t.name = \"demo-pmu\",\n"
			"\t.suppress_bind_attrs = true,\n"
			"},",
		.cure = "Set .suppress_bind_attrs in the driver.",
	},
	{
		.id = "pmu-callback",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "A callback that the core calls unconditionally is missing",
		.harm = "The core calls add, del, start, stop and read without a test for NULL, "
			"so a user who opens or reads an event can crash the kernel. It calls "
			"start and stop only for sampling events and traces: for a PMU that has "
			"neither, it is a note.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.add = demo_add,\n"
		       "\t.del = demo_del,\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.add = demo_add,\n"
			"\t.del = demo_del,\n"
			"\t.start = demo_start,\n"
			"\t.stop = demo_stop,\n"
			"\t.read = demo_read,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Supply the callback, even if it is empty.",
	},
	{
		.id = "group-foreign",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "Another PMU's group member is treated as this PMU's",
		.harm = "The core refuses a group of two hardware PMUs only after event_init "
			"has run. Until then the leader or a sibling may be anybody's, and its "
			"pmu, hw and config mean something else.",
		.bad = "for_each_sibling_event(sibling, leader)\n"
		       "\tif (!is_software_event(sibling))\n"
		       "\t\tused |= BIT(sibling->hw.idx);",
		.good = "for_each_sibling_event(sibling, leader)\n"
			"\tif (sibling->pmu == event->pmu)\n"
			"\t\tused |= BIT(sibling->hw.idx);",
		.cure = "Compare each member's pmu with event->pmu before using anything else "
			"of it, the leader's too.",
	},
	{
		.id = "group-leader-walk",
		.stage = "pmu",
		.severity = SEVERITY_WARNING,
		.summary = "The siblings of a new leader are walked",
		.harm = "for_each_sibling_event() asserts that the leader's context is locked. "
			"An event that leads its own group has no context yet in event_init, so "
			"lockdep warns on an ordinary open.",
		.bad = "for_each_sibling_event(sibling, event->group_leader)\n"
		       "\tcounters++;",
		.good = "if (event->group_leader == event)\n"
			"\treturn 0;\n"
			"for_each_sibling_event(sibling, event->group_leader)\n"
			"\tcounters++;",
		.cure = "Skip the group's validation when event->group_leader is the event.",
	},
	{
		.id = "group-size",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "A group is not checked against the counters, or overruns an array",
		.harm = "A user chooses the size of a group. One that is collected in an array "
			"without a bound overwrites what follows it. One that is merely "
			"accepted can never be scheduled, and counts nothing without an error: "
			"that is only a note.",
		.bad = "for_each_sibling_event(sibling, leader)\n"
		       "\tmembers[n++] = sibling;\n"
		       "return n <= DEMO_COUNTERS;",
		.good = "for_each_sibling_event(sibling, leader) {\n"
			"\tif (n == DEMO_COUNTERS)\n"
			"\t\treturn false;\n"
			"\tmembers[n++] = sibling;\n"
			"}\n"
			"return true;",
		.cure = "Count the group's members in event_init, test the count before each "
			"store, and return -EINVAL if they do not fit.",
	},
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
			"That migrates the PMU's contexts, which exist only between "
			"perf_pmu_register() and perf_pmu_unregister().",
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
			"removal, and the finding is only a note.",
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
	{
		.id = "timer-literal",
		.stage = "pmu",
		.severity = SEVERITY_NOTE,
		.summary = "A timer's period is a raw number of nanoseconds",
		.harm = "Nine zeros are easily miscounted, and a poll that is ten times too "
			"slow misses a counter's wrap.",
		.bad = "hrtimer_forward_now(timer, ns_to_ktime(10000000000ULL));",
		.good = "hrtimer_forward_now(timer, ns_to_ktime(10ULL * NSEC_PER_SEC));",
		.cure = "Write it with NSEC_PER_SEC, and a 64-bit factor: the constant is a "
			"long.",
	},
	{ 0 },
};
