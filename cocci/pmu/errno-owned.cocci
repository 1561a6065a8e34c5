// SPDX-License-Identifier: GPL-2.0-only
/// event_init returns -ENOENT for an event that is its own.
///
/// -ENOENT means that no PMU has this event. The perf tool then says that the
/// event does not exist, and does not retry with the attributes that this PMU
/// would take.
///
/// Bad:
///	if (event->attr.type != event->pmu->type)
///		return -ENOENT;
///	if (is_sampling_event(event))
///		return -ENOENT;
/// Good:
///	if (event->attr.type != event->pmu->type)
///		return -ENOENT;
///	if (is_sampling_event(event))
///		return -EINVAL;
/// Fix:
/// Return -EINVAL for a bad request, or -EOPNOTSUPP for one that the hardware
/// cannot serve.
///
//# Only event_init's own body is read, and only a PMU with a dynamic type:
//# -ENOENT is right for a generic or raw event that another PMU may take.
//# perfvet also follows helpers, result variables and macros.
//
// Severity: error
// Confidence: High
// Words: event_init
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

@owner exists@
identifier fn, event;
expression pmu;
position test;
@@
  int fn(struct perf_event *event)
  {
	... when any
	if@test (unlikely(event->attr.type != \(pmu->type\|pmu.type\) || ...))
		return -ENOENT;
	... when any
  }

@refusal exists@
identifier owner.fn, owner.event;
identifier member != type;
struct perf_event_attr *request;
identifier copy;
expression other;
position branch, p;
@@
  int fn(struct perf_event *event)
  {
	... when any
(
	if@branch (<+... \(event->attr.member\|request->member\|is_sampling_event(event)\|has_branch_stack(event)\) ...+>)
		{ ... return -ENOENT@p; }
|
	(copy = <+... \(event->attr.member\|request->member\) ...+>)
	... when any
	    when != copy = other
	if@branch (<+... copy ...+>)
		{ ... return -ENOENT@p; }
)
	... when any
  }

@owned exists@
position owner.test, refusal.branch;
statement S1, S2;
@@
(
  if@test@branch (...) S1
|
  if@test (...) S1
  ... when any
  if@branch (...) S2
)

// AMD's IBS takes events that the core PMU forwards by rewriting attr.type, and a
// PMU that is registered as PERF_TYPE_RAW may share that type with another.
@shared depends on ever owned@
expression event, value;
struct perf_event_attr *request;
identifier fixed =~ "^PERF_TYPE_";
@@
(
  \(event->attr.type\|request->type\) = value
|
  perf_pmu_register(..., <+... fixed ...+>)
)

@initialised depends on owned@
identifier owner.fn;
@@
  { .event_init = fn, }

@assigned depends on owned@
identifier owner.fn;
expression pmu;
@@
  \(pmu.event_init\|pmu->event_init\) = fn

@fault depends on owned && !shared && (initialised || assigned)@
position refusal.p;
@@
  ENOENT@p

@depends on context && fault@
position refusal.p;
@@
* ENOENT@p

@depends on patch && fault@
position refusal.p;
@@
- ENOENT@p
+ EINVAL

@script:python depends on org && fault@
p << refusal.p;
@@
coccilib.org.print_todo(p[0], "ERROR: errno-owned: event_init returns -ENOENT for an event that is known to be its own")

@script:python depends on report && fault@
p << refusal.p;
@@
coccilib.report.print_report(p[0], "ERROR: errno-owned: event_init returns -ENOENT for an event that is known to be its own")
