// SPDX-License-Identifier: GPL-2.0-only
/// event_init refuses another PMU's event with an error other than -ENOENT.
///
/// The core offers an event to one PMU after another. Only -ENOENT makes it go
/// on, so any other error from a PMU that does not own the event hides the PMU
/// that does, or gives the user the wrong errno.
///
/// Bad:
///	if (has_branch_stack(event))
///		return -EOPNOTSUPP;
///	if (event->attr.type != event->pmu->type)
///		return -ENOENT;
/// Good:
///	if (event->attr.type != event->pmu->type)
///		return -ENOENT;
///	if (has_branch_stack(event))
///		return -EOPNOTSUPP;
/// Fix:
/// Test the type first, and the config range too where PMUs share a type.
/// Return -ENOENT until the event is known to be this PMU's.
///
//# Only event_init's own body is read, up to the usual type test. perfvet also
//# follows helpers, result variables and macros. Patch mode corrects the errno
//# of the type test itself; "perfvet pmu --fix" moves a late test up.
//
// Severity: error
// Confidence: High
// Words: event_init
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

@foreign_owner exists@
identifier fn, event;
expression own;
statement S;
position test;
@@
  int fn(struct perf_event *event)
  {
	... when any
(
	if@test (unlikely(event->attr.type != own || ...)) S
|
	switch@test (event->attr.type) { default: ... return -ENOENT; ... }
)
	... when any
  }

// A helper that is given the event, and whose result is tested, may have tested its type.
@foreign_refusal exists@
identifier foreign_owner.fn, foreign_owner.event;
identifier member != type;
identifier helper != {is_sampling_event, has_branch_stack};
identifier code != ENOENT;
identifier state, flag != pmu;
idexpression int status;
expression own;
statement S, S1;
position foreign_owner.test, p;
@@
  int fn(struct perf_event *event)
  {
	... when any
	    when != event->attr.type
	    when != &event->attr
	    when != if (<+... helper(..., event, ...) ...+>) S1
	    when != status = helper(..., event, ...)
(
	if@test (unlikely(event->attr.type != own || ...))
		{ ... return -code@p; }
|
	if (<+... \(event->attr.type\|helper(..., event, ...)\) ...+>) S
|
	if (<+... \(event->attr.member\|state->flag\|is_sampling_event(event)\|has_branch_stack(event)\) ...+>)
		return -code@p;
	... when any
(
	if@test (...) S
|
	switch@test (...) { default: ... }
)
)
	... when any
  }

@errno@
identifier code =~ "^E[A-Z0-9]*$";
position foreign_refusal.p;
@@
  code@p

@foreign_initialised depends on errno@
identifier foreign_owner.fn;
@@
  { .event_init = fn, }

@foreign_assigned depends on errno@
identifier foreign_owner.fn;
expression pmu;
@@
  \(pmu.event_init\|pmu->event_init\) = fn

@depends on context && (foreign_initialised || foreign_assigned)@
identifier code;
position foreign_refusal.p;
@@
* code@p

@depends on patch && (foreign_initialised || foreign_assigned) exists@
identifier code;
expression event, own;
position foreign_refusal.p;
@@
  if (event->attr.type != own)
	{ ... return
-	-code@p
+	-ENOENT
	; }

@script:python depends on org && (foreign_initialised || foreign_assigned)@
p << foreign_refusal.p;
code << errno.code;
@@
coccilib.org.print_todo(p[0], f"ERROR: errno-foreign: event_init returns -{code} for an event of another type, which ends the search for its PMU")

@script:python depends on report && (foreign_initialised || foreign_assigned)@
p << foreign_refusal.p;
code << errno.code;
@@
coccilib.report.print_report(p[0], f"ERROR: errno-foreign: event_init returns -{code} for an event of another type, which ends the search for its PMU")
