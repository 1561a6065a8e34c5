// SPDX-License-Identifier: GPL-2.0-only
/* The rules about a running kernel. */
#include "finding/rule.h"

static const struct rule rules[] = {
	{
		.id = "boot-failed",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary = "A scenario fails in the booted kernel, or the kernel hangs or dies",
		.harm = "The kernel builds, but perf does not do what its users rely on.",
		.cure = "Read the quoted console; --out keeps all of it. 'perfvet boot IMAGE "
			"--scenario NAME' runs one scenario again, on any build.",
	},
	{
		.id = "boot-splat",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary =
			"The booted kernel reports a fault: WARN, oops, lockdep, KASAN or the like",
		.harm = "The kernel has caught itself breaking a rule. Where panic_on_warn is set, even "
			"a warning takes the machine down.",
		.bad = "mutex_lock(&pmu->lock);\t/* in pmu::add(), with interrupts off */",
		.good = "raw_spin_lock(&pmu->lock);",
		.cure = "Fix the first report, as later ones often follow from it. "
			"scripts/decode_stacktrace.sh, given the vmlinux that --out keeps, adds source "
			"lines to its stack.",
	},
	{
		.id = "probe-errno",
		.stage = "boot",
		.severity = SEVERITY_ERROR,
		.summary = "A running PMU breaks the errno contract of event_init()",
		.harm = "-ENOENT means \"not my event\". From the owner, it tells the user that an event "
			"does not exist, when it is only refused. Any other answer to a foreign event "
			"ends the core's search before the right PMU is asked.",
		.bad = "if (is_sampling_event(event))\n\treturn -ENOENT;",
		.good = "if (event->attr.type != event->pmu->type)\n\treturn -ENOENT;\n"
			"if (is_sampling_event(event))\n\treturn -EINVAL;",
		.cure = "Return -ENOENT for a foreign type, before any other test. Refuse the PMU's own "
			"events with -EINVAL or -EOPNOTSUPP.",
	},
};
REGISTER_RULES(rules)
