// SPDX-License-Identifier: GPL-2.0-only
/// event_init writes to an event before it knows that it owns it.
///
/// The same event goes to each PMU in turn, and nothing is undone in between.
/// The PMU that owns it finds another CPU in event->cpu, or stale state in the
/// union event->hw.
///
/// Bad:
///	event->cpu = demo->cpu;
///	if (event->attr.type != event->pmu->type)
///		return -ENOENT;
/// Good:
///	if (event->attr.type != event->pmu->type)
///		return -ENOENT;
///	event->cpu = demo->cpu;
/// Fix:
/// Move the write after the ownership test, and after the test of a helper's
/// result.
///
//# Only event_init's own body is read, up to the usual type test. perfvet also
//# follows helpers and pointers into the event.
//
// Severity: error
// Confidence: High
// Words: event_init
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

// A helper that is given the event, and whose result is tested, may have tested its type.
@write exists@
identifier fn, event, member;
identifier helper != {is_sampling_event, has_branch_stack};
idexpression int status;
expression own, value;
statement S1;
position p;
@@
  int fn(struct perf_event *event)
  {
	... when any
	    when != event->attr.type
	    when != &event->attr
	    when != if (<+... helper(..., event, ...) ...+>) S1
	    when != status = helper(..., event, ...)
	\(event@p->hw.member\|event@p->cpu\) = value;
	... when any
	if (unlikely(event->attr.type != own || ...))
		return -ENOENT;
	... when any
  }

@write_initialised depends on write@
identifier write.fn;
@@
  { .event_init = fn, }

@write_assigned depends on write@
identifier write.fn;
expression pmu;
@@
  \(pmu.event_init\|pmu->event_init\) = fn

@depends on context && (write_initialised || write_assigned)@
identifier event;
position write.p;
@@
* event@p

@script:python depends on org && (write_initialised || write_assigned)@
p << write.p;
@@
coccilib.org.print_todo(p[0], "ERROR: init-early-write: the event is written before it is known to be this PMU's")

@script:python depends on report && (write_initialised || write_assigned)@
p << write.p;
@@
coccilib.report.print_report(p[0], "ERROR: init-early-write: the event is written before it is known to be this PMU's")
