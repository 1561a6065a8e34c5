// SPDX-License-Identifier: GPL-2.0-only
/// When the CPU that serves a PMU goes offline, its events must be migrated to
/// another CPU that exists.  Where struct pmu holds the CPU contexts, the
/// offline callback must not run for a PMU that is not registered.  A hotplug
/// state must not outlive a failed module load.
///
//# Each rule reads one function.  "perfvet pmu" follows helpers and every path.
//
// Confidence: High
// Options: --no-includes

virtual org
virtual report

@initialize:python@
@@
import re

# For what =~ cannot say where spatch is built without PCRE.
def matches(name, pattern):
    return re.search(pattern, str(name)) is not None

import os
import pathlib

def core_has(place: object, word: str) -> bool:
    """Whether perf_event.h has the word, in the file's tree or else in kbuild's."""
    for top in (*pathlib.Path(place.file).resolve().parents, os.environ.get("srctree", ".")):
        header = pathlib.Path(top, "include/linux/perf_event.h")
        if header.is_file():
            return word in header.read_text(errors="replace")
    return False

@binds@
struct perf_event *event;
expression owner;
@@
  event->cpu = owner

@registers@
@@
  perf_pmu_register(...)

@migrates@
@@
  perf_pmu_migrate_context(...)

@stranded depends on binds && registers && !migrates@
expression cpu;
position p;
@@
  \(cpumask_any_but@p\|cpumask_any_and_but@p\|cpumask_any_andnot_but@p\)(..., cpu)

@script:python depends on report@
p << stranded.p;
@@
coccilib.report.print_report(p[0], "WARNING: hotplug-no-migrate: call perf_pmu_migrate_context()")

@script:python depends on org@
p << stranded.p;
@@
coccilib.org.print_todo(p[0], "WARNING: hotplug-no-migrate: call perf_pmu_migrate_context()")

@dying depends on migrates exists@
identifier pick = {cpumask_first, cpumask_last, cpumask_any, cpumask_random};
expression pmu, cpu, target;
symbol cpu_online_mask;
position p;
@@
  target = pick@p(cpu_online_mask);
  ... when != target == cpu
      when != target != cpu
  perf_pmu_migrate_context(pmu, cpu, target);

@script:python depends on report@
p << dying.p;
@@
coccilib.report.print_report(p[0], "ERROR: hotplug-target: this may be the CPU that is going offline")

@script:python depends on org@
p << dying.p;
@@
coccilib.org.print_todo(p[0], "ERROR: hotplug-target: this may be the CPU that is going offline")

@order depends on migrates exists@
expression ret;
position p;
@@
(
  perf_pmu_unregister(...);
  ...
  cpuhp_state_remove_instance@p(...);
|
  ret = perf_pmu_register(...);
  if (ret) {
	...
	cpuhp_state_remove_instance@p(...);
	...
  }
)

@script:python depends on report@
p << order.p;
@@
if core_has(p[0], "*pmu_cpu_context;"):
    coccilib.report.print_report(p[0], "WARNING: hotplug-order: use cpuhp_state_remove_instance_nocalls()")

@script:python depends on org@
p << order.p;
@@
if core_has(p[0], "*pmu_cpu_context;"):
    coccilib.org.print_todo(p[0], "WARNING: hotplug-order: use cpuhp_state_remove_instance_nocalls()")

@leak depends on registers exists@
identifier register_driver : script:python() { matches(register_driver, "_driver_register$|^pci_register_driver$") };
position p;
@@
  cpuhp_setup_state_multi(...)
  ... when any
  return@p register_driver(...);

@script:python depends on report@
p << leak.p;
@@
coccilib.report.print_report(p[0], "WARNING: hotplug-leak: remove the hotplug state if this fails")

@script:python depends on org@
p << leak.p;
@@
coccilib.org.print_todo(p[0], "WARNING: hotplug-leak: remove the hotplug state if this fails")
