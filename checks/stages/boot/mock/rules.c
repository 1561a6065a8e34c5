// SPDX-License-Identifier: GPL-2.0-only
/* The rules about a driver that runs on a mock device. */
#include "finding/rule.h"

static const struct rule rules[] = {
	{
		.id = "mock-splat",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary = "A driver on a mock device crashes, or the kernel reports a fault in it",
		.harm = "An oops, a WARN(), or a report of KASAN, UBSAN or lockdep. The steps are "
			"those of a user with access to the PMU, or of hardware at a bad moment.",
		.bad = "pmu->events[idx] = event;\t/* idx is a field of attr.config */",
		.good = "if (idx >= ARRAY_SIZE(pmu->events))\n\treturn -EINVAL;",
		.cure = "Follow the steps and the stack to the line. The command below them runs "
			"just that scenario again.",
	},
	{
		.id = "mock-hang",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary = "A driver on a mock device spins or sleeps for ever",
		.harm = "The CPU, or the task that asked, never comes back.",
		.cure = "Bound the loop, or release what is waited for. If it polls for a value "
			"that only hardware gives, put that register in a description.",
	},
	{
		.id = "mock-probe",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary = "A driver that ran on the base no longer gives a PMU that works",
		.harm = "The same hardware and firmware would lose their PMU. Where the driver did "
			"not run before either, this is a note, and the driver is unchecked.",
		.cure = "Fix the probe. If it rightly needs another register or property, give "
			"that in DRIVER.device, beside the series or with --device.",
	},
	{
		.id = "mock-errno",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary = "A driver on a mock device breaks the errno contract of event_init()",
		.harm = "-ENOENT means \"not my event\". From the owner, it tells the user that an "
			"event does not exist. Any other answer to a foreign event ends the core's "
			"search before the right PMU is asked.",
		.cure = "Return -ENOENT for a foreign type, before any other test. Refuse the PMU's "
			"own events with -EINVAL or -EOPNOTSUPP.",
	},
	{
		.id = "mock-hotplug",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary = "Events, cpumask and interrupt do not stay together on an online CPU",
		.harm = "Events stop for good when their CPU goes offline, or the handler runs on "
			"another CPU than the callbacks, which nothing locks against.",
		.good = "perf_pmu_migrate_context(&pmu->pmu, cpu, target);\npmu->cpu = target;\n"
			"irq_set_affinity(pmu->irq, cpumask_of(target));",
		.cure = "Whenever the owner is chosen or changed, in probe too, move all three.",
	},
	{
		.id = "mock-leftover",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary =
			"Something is still registered after a failed probe, a remove or an unload",
		.harm = "The core keeps a pointer into freed memory or code, and uses it at the "
			"next hotplug, interrupt or perf_event_open().",
		.cure = "Undo it on that path too, in the reverse order of probe.",
	},
	{
		.id = "mock-open",
		.stage = "boot",
		.severity = SEVERITY_WARNING,
		.summary = "event_init() accepts what cannot work, refuses a listed event, or logs",
		.harm = "perf shows <not counted> or <not supported> with no reason, and any user "
			"with access to the PMU can flood the kernel's log.",
		.cure = "Refuse in event_init(), and quietly, each event that add() could never "
			"take. List in sysfs only the events that open.",
	},
	{
		.id = "mock-group",
		.stage = "boot",
		.severity = SEVERITY_WARNING,
		.summary = "A group that can never run is accepted, or a counter is shared or lost",
		.harm = "The group counts nothing, or two events count into one register.",
		.cure = "Hold a group against the counters in event_init(). In add(), return "
			"-EAGAIN when none is free, and give the counter back in del().",
	},
	{
		.id = "mock-count",
		.stage = "boot",
		.severity = SEVERITY_WARNING,
		.summary = "An event's count does not follow its counter",
		.harm = "perf prints wrong numbers, and nothing shows that they are wrong.",
		.cure = "Add the masked delta once, and keep prev_count equal to the counter "
			"whenever that is set or restarted. If the hardware does what RAM cannot, "
			"skip this check in a description, with the reason.",
	},
};
REGISTER_RULES(rules)
