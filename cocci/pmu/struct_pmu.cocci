// SPDX-License-Identifier: GPL-2.0-only
/// A struct pmu needs a read callback, and in a module an owner.  A PMU that
/// binds its events to one CPU needs perf_invalid_context, and one that never
/// looks at the exclude bits must say so.  Its driver must not be unbindable.
/// A core that revokes open events needs neither the owner nor a fixed binding.
///
//# Only a struct pmu that is filled in by an initialiser, and registered in the
//# same file, is seen.  A member that is set anywhere in the file counts for all.
//
// Confidence: High
// Options: --no-includes

virtual org
virtual report

@initialize:python@
@@
import os
import pathlib

def core_has(place: object, word: str) -> bool:
    """Whether perf_event.h has the word, in the file's tree or else in kbuild's."""
    for top in (*pathlib.Path(place.file).resolve().parents, os.environ.get("srctree", ".")):
        header = pathlib.Path(top, "include/linux/perf_event.h")
        if header.is_file():
            return word in header.read_text(errors="replace")
    return False

@registers@
@@
  perf_pmu_register(...)

@pmu depends on registers@
expression fn, add_fn;
position site;
@@
  { .event_init = fn@site, .add = add_fn, }

@modular depends on pmu@
declarer name MODULE_LICENSE;
@@
  MODULE_LICENSE(...);

@removable depends on pmu@
@@
  perf_pmu_unregister(...)

@owner depends on pmu@
@@
  THIS_MODULE

@no_module depends on modular && removable && !owner@
position pmu.site;
position p;
expression fn;
@@
  { .event_init = fn@site@p, }

@script:python depends on report@
p << no_module.p;
@@
if not core_has(p[0], "PERF_EVENT_STATE_REVOKED"):
    coccilib.report.print_report(p[0], "ERROR: pmu-module: set .module = THIS_MODULE")

@script:python depends on org@
p << no_module.p;
@@
if not core_has(p[0], "PERF_EVENT_STATE_REVOKED"):
    coccilib.org.print_todo(p[0], "ERROR: pmu-module: set .module = THIS_MODULE")

@sets_read depends on pmu@
expression value;
@@
  { .read = value, }

@assigns_read depends on pmu@
expression object, value;
@@
  \(object.read\|object->read\) = value

@no_read depends on pmu && !sets_read && !assigns_read@
position pmu.site;
position p;
expression fn;
@@
  { .event_init = fn@site@p, }

@script:python depends on report@
p << no_read.p;
@@
coccilib.report.print_report(p[0], "ERROR: pmu-callback: the core calls .read without a test")

@script:python depends on org@
p << no_read.p;
@@
coccilib.org.print_todo(p[0], "ERROR: pmu-callback: the core calls .read without a test")

@binds depends on pmu@
struct perf_event *event;
expression cpu_owner;
@@
  event->cpu = cpu_owner

@invalid depends on pmu@
symbol perf_invalid_context;
@@
  perf_invalid_context

@in_hw_context depends on binds && !invalid@
position pmu.site;
position p;
expression fn;
@@
  { .event_init = fn@site@p, }

@script:python depends on report@
p << in_hw_context.p;
@@
coccilib.report.print_report(p[0], "WARNING: task-context: set .task_ctx_nr = perf_invalid_context")

@script:python depends on org@
p << in_hw_context.p;
@@
coccilib.org.print_todo(p[0], "WARNING: task-context: set .task_ctx_nr = perf_invalid_context")

@excludes depends on pmu@
expression attr;
identifier bit =~ "^exclude_";
@@
  \(PERF_PMU_CAP_NO_EXCLUDE\|attr.bit\|attr->bit\|event_has_any_exclude_flag(...)\)

@no_cap depends on invalid && !excludes@
position pmu.site;
position p;
expression fn;
@@
  { .event_init = fn@site@p, }

@script:python depends on report@
p << no_cap.p;
@@
coccilib.report.print_report(p[0], "WARNING: cap-exclude: set PERF_PMU_CAP_NO_EXCLUDE")

@script:python depends on org@
p << no_cap.p;
@@
coccilib.org.print_todo(p[0], "WARNING: cap-exclude: set PERF_PMU_CAP_NO_EXCLUDE")

@suppresses depends on pmu@
symbol true;
@@
  { .suppress_bind_attrs = true, }

@suppresses_inner depends on pmu@
@@
  { .driver.suppress_bind_attrs = true, }

@unbindable depends on pmu && removable && !suppresses && !suppresses_inner@
identifier driver, probe_fn;
position p;
@@
(
  struct platform_driver driver@p = { .probe = probe_fn, };
|
  struct pci_driver driver@p = { .probe = probe_fn, };
)

@script:python depends on report@
p << unbindable.p;
@@
if not core_has(p[0], "PERF_EVENT_STATE_REVOKED"):
    coccilib.report.print_report(p[0], "WARNING: pmu-unbind: set .suppress_bind_attrs")

@script:python depends on org@
p << unbindable.p;
@@
if not core_has(p[0], "PERF_EVENT_STATE_REVOKED"):
    coccilib.org.print_todo(p[0], "WARNING: pmu-unbind: set .suppress_bind_attrs")
