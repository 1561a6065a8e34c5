// SPDX-License-Identifier: GPL-2.0-only
/// The rules about a PMU's event_init, for one run of "make coccicheck".
//
// "make docs" writes this file from errno-foreign, errno-owned and init-early-write.
// Confidence: High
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
