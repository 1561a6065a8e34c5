/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The scenarios that a driver runs on its mock device, and what they check. The guest and perfvet
 * both read these tables.
 */
#ifndef PERFVET_GUEST_MOCK_CHECKS_H
#define PERFVET_GUEST_MOCK_CHECKS_H

/* Those of one lane share a guest until something spoils it. The lanes run side by side. */
enum mock_lane { LANE_EVENTS, LANE_LIFETIME, MOCK_LANES };

/* name, lane, title */
#define MOCK_SCENARIOS(ROW)                                                                    \
	ROW(open, LANE_EVENTS, "each event of sysfs; the errno contract; wild configs")        \
	ROW(groups, LANE_EVENTS, "software leaders and members; full groups; shared counters") \
	ROW(counting, LANE_EVENTS, "deltas, wraps, disable and enable, throttling")            \
	ROW(interrupts, LANE_EVENTS, "each counter's overflow; a status bit with no event")    \
	ROW(failure, LANE_LIFETIME, "each allocation and resource of init and probe fails")    \
	ROW(pending, LANE_LIFETIME, "an interrupt is pending during probe")                    \
	ROW(hotplug, LANE_LIFETIME, "events, cpumask and interrupt follow the owning CPU")     \
	ROW(removal, LANE_LIFETIME, "unbind and unload under open events")

/* id, name, its rule, the static rules that report the same fault */
#define MOCK_CHECKS(ROW)                                                                     \
	ROW(EVENT_REFUSED, "event-refused", "mock-open", "event-term")                       \
	ROW(EVENT_IDLE, "event-idle", "mock-open", "config-late")                            \
	ROW(EVENT_LOGS, "event-logs", "mock-open", "user-log")                               \
	ROW(EVENT_TASK, "event-task", "mock-open", "task-context")                           \
	ROW(EVENT_CPU, "event-cpu", "mock-open", "event-cpu")                                \
	ROW(ERRNO_OWNED, "errno-owned", "mock-errno", "errno-owned")                         \
	ROW(ERRNO_FOREIGN, "errno-foreign", "mock-errno", "errno-foreign init-no-type-test") \
	ROW(GROUP_IDLE, "group-idle", "mock-group", "group-size group-omits-event")          \
	ROW(COUNTER_SHARED, "counter-shared", "mock-group", "slot-busy")                     \
	ROW(COUNTER_KEPT, "counter-kept", "mock-group", "slot-leak del-frees")               \
	ROW(COUNT_STILL, "count-still", "mock-count", "")                                    \
	ROW(COUNT_BACK, "count-back", "mock-count", "")                                      \
	ROW(COUNT_TWICE, "count-twice", "mock-count", "count-prev")                          \
	ROW(COUNT_WRAP, "count-wrap", "mock-count", "count-mask")                            \
	ROW(COUNT_STOP, "count-stop", "mock-count", "del-update")                            \
	ROW(COUNT_START, "count-start", "mock-count", "count-base")                          \
	ROW(COUNT_THROTTLE, "count-throttle", "mock-count", "throttle-count")                \
	ROW(OVERFLOW_MISSED, "overflow-missed", "mock-count", "")                            \
	ROW(HOTPLUG_REFUSED, "hotplug-refused", "mock-hotplug", "")                          \
	ROW(HOTPLUG_EVENT, "hotplug-event", "mock-hotplug",                                  \
	    "hotplug-missing hotplug-no-migrate hotplug-target hotplug-state-order")         \
	ROW(HOTPLUG_CPUMASK, "hotplug-cpumask", "mock-hotplug",                              \
	    "hotplug-owner hotplug-no-migrate hotplug-other-cpu")                            \
	ROW(HOTPLUG_IRQ, "hotplug-irq", "mock-hotplug", "irq-affinity")                      \
	ROW(LEFT_PMU, "left-pmu", "mock-leftover", "register-leak resource-leak")            \
	ROW(LEFT_INSTANCE, "left-instance", "mock-leftover", "hotplug-leak resource-leak")   \
	ROW(LEFT_STATE, "left-state", "mock-leftover", "hotplug-leak resource-leak")         \
	ROW(LEFT_IRQ, "left-irq", "mock-leftover", "resource-leak")                          \
	ROW(LEFT_DRIVER, "left-driver", "mock-leftover", "resource-leak")

/* The trials of a block differ only in a value. If some crash alike, the rest are left out. */
#define TRIAL_BLOCK 2000

/* A key that starts so names an event of sysfs. Such faults at one place are one finding. */
#define EVENT_KEY "event "

#define CHECK_ID(id, ...) id,
enum mock_check { MOCK_CHECKS(CHECK_ID) MOCK_CHECK_COUNT };
#undef CHECK_ID

#endif
