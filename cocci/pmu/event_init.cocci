// SPDX-License-Identifier: GPL-2.0-only
/// A PMU's event_init sees the events of other PMUs too.  It must answer those
/// with -ENOENT and leave them unchanged, and must not answer its own with
/// -ENOENT.  A new group leader has no context yet for a walk of its siblings.
///
//# Only the callback's own body is read, and only the usual type test is known.
//# "perfvet pmu" follows helpers, result variables and other files.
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
identifier member =~ "^event_init$";
identifier fn;
position p;
@@
  { .member = fn@p, }

@assigned depends on perf@
identifier member =~ "^event_init$";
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

@foreign depends on initialised || assigned exists@
identifier fn, event;
identifier error : script:python() { matches(error, "^E(?!NOENT$)[A-Z]+$") };
expression own;
position p : script:python() { in_callback(p, "event_init") };
@@
  int fn(struct perf_event *event)
  {
	... when any
	if (...) return@p -error;
	... when any
	if (event->attr.type != own) return -ENOENT;
	... when any
  }

@script:python depends on report@
p << foreign.p;
@@
coccilib.report.print_report(p[0], "ERROR: errno-foreign: return -ENOENT until the type is tested")

@script:python depends on org@
p << foreign.p;
@@
coccilib.org.print_todo(p[0], "ERROR: errno-foreign: return -ENOENT until the type is tested")

@early depends on initialised || assigned exists@
identifier fn, event, member;
expression own, value;
position p : script:python() { in_callback(p, "event_init") };
@@
  int fn(struct perf_event *event)
  {
	... when any
	\(event->hw.member\|event->cpu\) =@p value;
	... when any
	if (event->attr.type != own) return -ENOENT;
	... when any
  }

@script:python depends on report@
p << early.p;
@@
coccilib.report.print_report(p[0], "ERROR: init-early-write: the event may be another PMU's")

@script:python depends on org@
p << early.p;
@@
coccilib.org.print_todo(p[0], "ERROR: init-early-write: the event may be another PMU's")

@delegates depends on initialised || assigned exists@
identifier fn, event, method;
identifier helper != {is_sampling_event, has_branch_stack};
expression ops;
position tested;
@@
  int fn@tested(struct perf_event *event)
  {
	... when any
(
	ENOENT
|
	event->attr.type
|
	&event->attr
|
	helper(..., event, ...)
|
	ops->method(..., event, ...)
)
	... when any
  }

@registers depends on perf@
@@
  perf_pmu_register(...)

@untyped depends on registers@
identifier fn, event;
position other != delegates.tested;
position p : script:python() { in_callback(p, "event_init") };
@@
  int fn@other@p(struct perf_event *event) { ... }

@script:python depends on report@
p << untyped.p;
@@
coccilib.report.print_report(p[0], "ERROR: init-no-type-test: event_init never answers -ENOENT")

@script:python depends on org@
p << untyped.p;
@@
coccilib.org.print_todo(p[0], "ERROR: init-no-type-test: event_init never answers -ENOENT")

@owned depends on initialised || assigned exists@
identifier fn, event;
identifier mode : script:python() { matches(mode, "^(exclude_|sample_period$)") };
position p : script:python() { in_callback(p, "event_init") };
@@
  int fn(struct perf_event *event)
  {
	... when any
	if (event->attr.type != event->pmu->type) return -ENOENT;
	... when any
	if (<+... \(is_sampling_event(event)\|has_branch_stack(event)\|event->attr.mode\) ...+>)
		return@p -ENOENT;
	... when any
  }

@script:python depends on report@
p << owned.p;
@@
coccilib.report.print_report(p[0], "ERROR: errno-owned: the event is this PMU's, return -EINVAL or -EOPNOTSUPP")

@script:python depends on org@
p << owned.p;
@@
coccilib.org.print_todo(p[0], "ERROR: errno-owned: the event is this PMU's, return -EINVAL or -EOPNOTSUPP")

@walk depends on initialised || assigned exists@
iterator name for_each_sibling_event;
identifier fn, event;
expression sibling;
statement S;
position p : script:python() { in_callback(p, "event_init") };
@@
  int fn(struct perf_event *event)
  {
	... when any
	    when != event->group_leader == event
	    when != event->group_leader != event
	    when != event->group_leader->nr_siblings
	for_each_sibling_event(sibling, event@p->group_leader) S
	... when any
  }

@script:python depends on report@
p << walk.p;
@@
coccilib.report.print_report(p[0], "WARNING: group-leader-walk: return first if the event is its own leader")

@script:python depends on org@
p << walk.p;
@@
coccilib.org.print_todo(p[0], "WARNING: group-leader-walk: return first if the event is its own leader")
