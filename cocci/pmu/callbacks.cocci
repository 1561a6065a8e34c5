// SPDX-License-Identifier: GPL-2.0-only
/// A PMU's add, del, start, stop and read run with interrupts off, so they must
/// not sleep, and add fails with a negative errno.  filter is true for a CPU to
/// skip; filter_match is true for one to run on.
///
//# Only the callbacks' own bodies are read, and spinlock_t, which sleeps on
//# PREEMPT_RT alone, is left to "perfvet pmu".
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

callbacks: set = set()

def in_callback(places: tuple, *members: str) -> bool:
    return any((places[0].file, places[0].current_element, m) in callbacks for m in members)

// Every rule depends on this one, so that spatch need not parse a file without the word.
@perf@
identifier fn, event;
@@
  fn(struct perf_event *event, ...) { ... }

@initialised depends on perf@
identifier member = {add, del, start, stop, read, filter, filter_match};
identifier fn;
position p;
@@
  { .member = fn@p, }

@assigned depends on perf@
identifier member = {add, del, start, stop, read, filter, filter_match};
identifier fn;
expression object;
position p;
@@
  \(object.member\|object->member\) = fn@p

@script:python@
member << initialised.member;
fn << initialised.fn;
p << initialised.p;
@@
callbacks.add((p[0].file, fn, member))

@script:python@
member << assigned.member;
fn << assigned.fn;
p << assigned.p;
@@
callbacks.add((p[0].file, fn, member))

@sleeps depends on initialised || assigned exists@
identifier fn, event;
identifier sleep : script:python() { matches(sleep, "^(mutex_lock|msleep|usleep_range|down_read$|down_write$|wait_for_completion)") };
position p : script:python() { in_callback(p, "add", "del", "start", "stop", "read") };
@@
  fn(struct perf_event *event, ...)
  {
	... when any
	sleep@p(...)
	... when any
  }

@script:python depends on report@
p << sleeps.p;
@@
coccilib.report.print_report(p[0], "WARNING: atomic-sleep: this callback runs with interrupts off")

@script:python depends on org@
p << sleeps.p;
@@
coccilib.org.print_todo(p[0], "WARNING: atomic-sleep: this callback runs with interrupts off")

@positive depends on initialised || assigned exists@
identifier fn, event, flags;
constant value =~ "^[1-9E][0-9A-Z]*$";
position p : script:python() { in_callback(p, "add") };
@@
  int fn(struct perf_event *event, int flags)
  {
	... when any
	return@p value;
  }

@script:python depends on report@
p << positive.p;
@@
coccilib.report.print_report(p[0], "NOTE: add-return: fail with a negative errno")

@script:python depends on org@
p << positive.p;
@@
coccilib.org.print_todo(p[0], "NOTE: add-return: fail with a negative errno")

@skips depends on initialised || assigned exists@
identifier fn, pmu, cpu;
expression mask;
position p : script:python() { in_callback(p, "filter") };
@@
  fn(struct pmu *pmu, int cpu)
  {
	... when any
	return@p cpumask_test_cpu(cpu, mask);
  }

@script:python depends on report@
p << skips.p;
@@
coccilib.report.print_report(p[0], "ERROR: filter-polarity: filter is true for a CPU to skip")

@script:python depends on org@
p << skips.p;
@@
coccilib.org.print_todo(p[0], "ERROR: filter-polarity: filter is true for a CPU to skip")

@matches depends on initialised || assigned exists@
identifier fn, event;
position p : script:python() { in_callback(p, "filter_match") };
@@
  fn(struct perf_event *event)
  {
	... when any
	return@p !cpumask_test_cpu(...);
  }

@script:python depends on report@
p << matches.p;
@@
coccilib.report.print_report(p[0], "ERROR: filter-polarity: filter_match is true for a CPU to run on")

@script:python depends on org@
p << matches.p;
@@
coccilib.org.print_todo(p[0], "ERROR: filter-polarity: filter_match is true for a CPU to run on")
