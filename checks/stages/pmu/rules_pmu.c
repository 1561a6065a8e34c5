// SPDX-License-Identifier: GPL-2.0-only
/* The PMU rules about event_init and what a struct pmu declares. */
#include "finding/rule.h"

static const struct rule rules[] = {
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
			"only read, it is a note. The core leaves event->cpu alone for a PMU with .scope too.",
		.bad = "if (event->cpu < 0)\n"
		       "\treturn -EINVAL;\n"
		       "return 0;",
		.good = "if (event->cpu < 0)\n"
			"\treturn -EINVAL;\n"
			"event->cpu = demo->cpu;\n"
			"return 0;",
		.cure = "Set event->cpu to the owning CPU in event_init, or refuse any other, "
			"and keep that CPU up to date in the hotplug callbacks. For counters "
			"that are only read, it is enough to set .scope where the kernel has it.",
	},
	{
		.id = "pmu-module",
		.stage = "pmu",
		.severity = SEVERITY_ERROR,
		.summary = "A PMU in modular code has no .module",
		.harm = "The core pins .module for as long as an event is open. Without it the "
			"module can be unloaded, and the next callback jumps into freed memory. "
			"Where unregistering revokes the open events, it is a note, unless the "
			"PMU has an AUX buffer or event_unmapped.",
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
			"so a user who opens or reads an event can crash the kernel. A core that "
			"throttles whole groups calls start and stop for any event that is "
			"grouped with a sampling one. An older core calls them only for sampling "
			"events and traces: there, for a PMU that has neither, it is a note.",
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
};
REGISTER_RULES(rules)
