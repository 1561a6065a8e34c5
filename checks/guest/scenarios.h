/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Every scenario, in the order in which they run. The guest and perfvet both
 * expand this list, so perfvet knows which results it is owed.
 *
 * X(name, function, machine, traits, config options that it needs, title)
 *
 * An option that the bundled series adds is never listed as needed: losing it
 * must fail the scenario, not excuse it.
 */
#ifndef PERFVET_GUEST_SCENARIOS_H
#define PERFVET_GUEST_SCENARIOS_H

/* Each is one boot, with its own kernel parameters. */
enum machine { MACHINE_PLAIN, MACHINE_MODEL, MACHINE_REDZONE, MACHINES };

enum trait {
	SERIES = 0, /* it needs the bundled series */
	STOCK = 1 << 0, /* Linux passes it, from 6.1 on */
	X86_ONLY = 1 << 1,
	ARM_ONLY = 1 << 2,
	PERF_TOOL = 1 << 3, /* it runs /bin/perf */
	SHUTS_DOWN = 1 << 4, /* last on its machine, and passes only if that ends cleanly */
	DEBUG_CONFIG = 1 << 5, /* of the bundled configs, only ARCH:debug has its options */
	EXTRA_CONFIG = 1 << 6, /* no bundled config has its options, but a manifest may add them */
};

/* What starts each line of the guest's among the kernel's own. */
#define GUEST_PREFIX "perfvet: "
#define GUEST_KEXEC_ARRIVED "# kexec arrived"

#define WITH_TRACE "FTRACE_SYSCALLS "
#define WITH_BPF "BPF_EVENTS FTRACE_SYSCALLS "
#define WITH_WATCH "HAVE_HW_BREAKPOINT "
#define WITH_UNPLUG "HOTPLUG_CPU "
#define WITH_STEPS "HOTPLUG_CPU CPU_HOTPLUG_STATE_CONTROL "
#define WITH_UNCORE "PERF_EVENTS_INTEL_UNCORE ACPI "
#define WITH_CYCLES "ARM_PMU HW_PERF_EVENTS "
#define WITH_CLIENT "DEBUG_FS "

/* clang-format off */
#define SCENARIOS(X) \
X("count", core_count, PLAIN, STOCK, "", \
  "Software events count while they are enabled, alone and in a group") \
X("sample", core_sample, PLAIN, STOCK, "HIGH_RES_TIMERS", \
  "Clock and page fault samples reach the ring buffer") \
X("inherit", core_inherit, PLAIN, STOCK, "", \
  "An inherited event adds the counts of children") \
X("tracepoint", core_tracepoint, PLAIN, STOCK, WITH_TRACE, \
  "A tracepoint event counts every hit") \
X("breakpoint", core_breakpoint, PLAIN, STOCK, WITH_WATCH, \
  "A breakpoint event counts every write") \
X("throttle", core_throttle, PLAIN, STOCK, "HIGH_RES_TIMERS", \
  "Sampling above the maximum rate is throttled") \
X("bpf-overflow", core_bpf_overflow, PLAIN, STOCK, "BPF_EVENTS", \
  "An event's BPF program decides which samples are kept") \
X("multiplex", core_multiplex, PLAIN, STOCK | ARM_ONLY, WITH_CYCLES, \
  "More hardware events than counters take turns") \
X("probe", probe_errnos, PLAIN, STOCK, "", \
  "Every PMU keeps the errno contract") \
X("hotplug-detach", hotplug_detach, PLAIN, STOCK, WITH_UNPLUG, \
  "By default an offline CPU refuses new events and ends its old ones") \
X("uncore-errors", uncore_errors, PLAIN, STOCK | X86_ONLY, WITH_UNCORE, \
  "The uncore PMU gives EINVAL for what it cannot do, and ENOENT for a foreign type") \
X("uncore-groups", uncore_groups, PLAIN, STOCK | X86_ONLY, WITH_UNCORE, \
  "An uncore group holds eight general events and one fixed") \
X("uncore-owner", uncore_owner, PLAIN, STOCK | X86_ONLY, WITH_UNCORE WITH_UNPLUG, \
  "One CPU serves each package, and another takes over when it goes") \
X("uncore-package", uncore_package, PLAIN, STOCK | X86_ONLY, WITH_UNCORE WITH_UNPLUG, \
  "Uncore events end with their package's last CPU, and new ones work when it is back") \
X("align", align_default, PLAIN, SERIES, WITH_CLIENT, \
  "Every struct perf_event starts on a cacheline") \
X("filter-flexible", filter_flexible, PLAIN, SERIES, "", \
  "Events that cannot run on a CPU cost the one behind them no time") \
X("filter-control", filter_control, PLAIN, SERIES, "", \
  "With the hook turned off, they starve it") \
X("filter-group", filter_group, PLAIN, SERIES, "", \
  "A vetoed sibling idles its group, and a vetoed pinned event waits without error") \
X("filter-release", filter_release, PLAIN, SERIES, "", \
  "A group runs once its vetoed member is disabled or closed") \
X("mute-ioctl", mute_ioctl, PLAIN, SERIES, WITH_TRACE WITH_WATCH "HIGH_RES_TIMERS", \
  "Muted events of each kind count but take no samples") \
X("mute-nesting", mute_nesting, PLAIN, SERIES, "", \
  "The mute level nests, and can be set outright") \
X("mute-signals", mute_signals, PLAIN, SERIES, "BPF_EVENTS", \
  "A muted event raises no signal, spends no refresh and runs no program") \
X("mute-inherit", mute_inherit, PLAIN, SERIES, "BPF_EVENTS", \
  "Inherited events follow their parent's mute level") \
X("mute-throttle", mute_throttle, PLAIN, SERIES, "HIGH_RES_TIMERS", \
  "A muted event is still throttled, and its group goes on afterwards") \
X("mute-read", mute_read, PLAIN, SERIES, "", \
  "The counts in a sample leave out what was counted while muted") \
X("mute-errors", mute_errors, PLAIN, SERIES, "BPF_EVENTS", \
  "Muting is refused where it cannot work") \
X("mute-bpf-window", mute_bpf_window, PLAIN, SERIES, WITH_BPF, \
  "BPF programs confine samples to windows, which may overlap across CPUs") \
X("mute-bpf-errors", mute_bpf_errors, PLAIN, SERIES, WITH_BPF, \
  "The BPF call refuses a bad map, slot, flag, operation or event") \
X("mute-bpf-lsm", mute_bpf_lsm, PLAIN, SERIES | X86_ONLY | EXTRA_CONFIG, \
  WITH_BPF "BPF_LSM DEBUG_INFO_BTF DYNAMIC_FTRACE", \
  "An LSM that forbids changing an event keeps it from BPF programs too") \
X("mute-bpf-lifetime", mute_bpf_lifetime, PLAIN, SERIES, WITH_BPF, \
  "Slots, maps and events can go while a program toggles them") \
X("hotplug-leader", hotplug_leader, PLAIN, SERIES, WITH_UNPLUG, \
  "No sibling can join a leader that hotplug has detached") \
X("hotplug-open", hotplug_open, PLAIN, SERIES, WITH_UNPLUG, \
  "An event opened on an offline CPU starts when that comes online") \
X("hotplug-resume", hotplug_resume, PLAIN, SERIES, WITH_UNPLUG WITH_TRACE, \
  "Counts and times stand still while the CPU is offline, then go on") \
X("hotplug-ioctl", hotplug_ioctl, PLAIN, SERIES, WITH_UNPLUG, \
  "What was last asked of an offline event holds when its CPU is back") \
X("hotplug-group", hotplug_group, PLAIN, SERIES, WITH_UNPLUG WITH_WATCH, \
  "Groups, pinned events, ring buffers and breakpoints survive a cycle") \
X("hotplug-close", hotplug_close, PLAIN, SERIES, WITH_UNPLUG, \
  "Events can be closed offline, or revoked where the core does that, and the rest count on") \
X("hotplug-throttle", hotplug_throttle, PLAIN, SERIES, WITH_UNPLUG "HIGH_RES_TIMERS", \
  "A group that is throttled when its CPU goes down samples and counts again") \
X("hotplug-watchdog", hotplug_watchdog, PLAIN, SERIES, WITH_STEPS, \
  "A pinned event that is created as the CPU comes up goes before the kept ones") \
X("hotplug-start", hotplug_start, PLAIN, SERIES, WITH_STEPS, \
  "Kept events start only after the dynamic hotplug states") \
X("hotplug-rotation", hotplug_rotation, PLAIN, SERIES, WITH_UNPLUG, \
  "Multiplexing stops with the CPU and resumes with it") \
X("hotplug-hardware", hotplug_hardware, PLAIN, SERIES | ARM_ONLY, WITH_UNPLUG WITH_CYCLES, \
  "So does that of real hardware events") \
X("hotplug-timer", hotplug_timer, PLAIN, SERIES, WITH_UNPLUG, \
  "A multiplexing timer that was pending at offline comes back with the CPU") \
X("hotplug-errors", hotplug_errors, PLAIN, SERIES, WITH_UNPLUG, \
  "keep_offline is refused on a task event and in a mixed group") \
X("hotplug-uncore", hotplug_uncore, PLAIN, SERIES | X86_ONLY, WITH_UNPLUG WITH_UNCORE, \
  "Uncore events refuse keep_offline and ignore the sysctl") \
X("hotplug-sysctl", hotplug_sysctl, PLAIN, SERIES, WITH_UNPLUG, \
  "The sysctl is off by default, and keeps the groups opened while it is on") \
X("hotplug-client", hotplug_client, PLAIN, SERIES, WITH_UNPLUG WITH_CLIENT, \
  "A kernel counter is kept only if it asks, and can be freed offline") \
X("hotplug-cgroup", hotplug_cgroup, PLAIN, SERIES | DEBUG_CONFIG, WITH_UNPLUG "CGROUP_PERF", \
  "A cgroup event enabled offline from elsewhere counts only its own cgroup") \
X("hotplug-cgroup-close", hotplug_cgroup_close, PLAIN, SERIES | DEBUG_CONFIG, \
  WITH_UNPLUG "CGROUP_PERF", \
  "A cgroup event and its cgroup can go while the CPU is offline") \
X("hotplug-cgroup-time", hotplug_cgroup_time, PLAIN, SERIES | DEBUG_CONFIG, \
  WITH_UNPLUG "CGROUP_PERF", \
  "The time of the hotplug thread's own cgroup stands still too") \
X("hotplug-cgroup-uncore", hotplug_cgroup_uncore, PLAIN, SERIES | X86_ONLY | DEBUG_CONFIG, \
  WITH_UNPLUG WITH_UNCORE "CGROUP_PERF", \
  "An uncore event runs on after moving to a CPU that has only an idle cgroup's event") \
X("hotplug-suspend", hotplug_suspend, PLAIN, SERIES | X86_ONLY, \
  WITH_UNPLUG "SUSPEND PM_DEBUG ACPI_SLEEP", \
  "Kept events count again after a suspend") \
X("hotplug-reboot", hotplug_reboot, PLAIN, SERIES | SHUTS_DOWN, WITH_UNPLUG, \
  "The machine reboots with events kept on an offline CPU") \
X("align-nomerge", align_nomerge, MODEL, SERIES, WITH_CLIENT "SLUB_DEBUG", \
  "Every struct perf_event starts on a cacheline under slab_nomerge") \
X("uncore-counts", uncore_counts, MODEL, SERIES | X86_ONLY, WITH_UNCORE, \
  "Each of the nine modelled counters counts its own event") \
X("uncore-multiplex", uncore_multiplex, MODEL, SERIES | X86_ONLY, WITH_UNCORE, \
  "Nine general events share eight counters, and two fixed events share one") \
X("uncore-wrap", uncore_wrap, MODEL, SERIES | X86_ONLY, WITH_UNCORE, \
  "Polling carries a count across counter wraps") \
X("uncore-wrap-control", uncore_wrap_control, MODEL, SERIES | X86_ONLY, WITH_UNCORE, \
  "Polling too slowly loses whole wraps") \
X("uncore-migrate", uncore_migrate, MODEL, SERIES | X86_ONLY, WITH_UNCORE WITH_UNPLUG, \
  "A group moves to the new owner whole, and is still polled") \
X("uncore-migrate-disabled", uncore_migrate_disabled, MODEL, SERIES | X86_ONLY, \
  WITH_UNCORE WITH_UNPLUG, \
  "A disabled event stays disabled when it moves") \
X("uncore-migrate-time", uncore_migrate_time, MODEL, SERIES | X86_ONLY, \
  WITH_UNCORE WITH_UNPLUG, \
  "A sibling that moves gains no time as enabled but not running") \
X("uncore-migrate-poll", uncore_migrate_poll, MODEL, SERIES | X86_ONLY, \
  WITH_UNCORE WITH_UNPLUG "HIGH_RES_TIMERS BPF_EVENTS KPROBE_EVENTS KRETPROBES", \
  "A poll that falls within a migration is not the last") \
X("uncore-reentry", uncore_reentry, MODEL, SERIES | X86_ONLY, WITH_UNCORE "KPROBE_EVENTS", \
  "A probe within the model can read its events") \
X("uncore-shutdown", uncore_shutdown, MODEL, SERIES | X86_ONLY, \
  WITH_UNCORE WITH_UNPLUG "KPROBE_EVENTS", \
  "Hotplug leaves alone the box of a package that has gone") \
X("hotplug-rollback", hotplug_rollback, MODEL, SERIES, WITH_UNPLUG, \
  "Events survive a hotplug operation that fails half way") \
X("hotplug-race", hotplug_race, MODEL, SERIES, WITH_UNPLUG, \
  "Hotplug races open, ioctl, read and close, and no count goes backwards") \
X("hotplug-late-cpu", hotplug_late_cpu, REDZONE, SERIES, WITH_UNPLUG, \
  "An event can wait for a CPU that maxcpus= held back") \
X("align-redzone", align_redzone, REDZONE, SERIES, WITH_CLIENT "SLUB_DEBUG", \
  "Every struct perf_event starts on a cacheline behind a red zone") \
X("hotplug-perf-stat", hotplug_perf_stat, REDZONE, SERIES | PERF_TOOL, WITH_UNPLUG, \
  "With the sysctl on, perf stat shows <not counted> only while the CPU is offline") \
X("hotplug-kexec", hotplug_kexec, REDZONE, SERIES | SHUTS_DOWN | DEBUG_CONFIG, \
  WITH_UNPLUG "KEXEC", \
  "kexec works with events kept on an offline CPU")
/* clang-format on */

#endif
