// SPDX-License-Identifier: GPL-2.0-only
/// A PMU whose events cannot run on some CPUs has no CPU filter.
///
/// The core calls add on a CPU where it must fail. A pinned event goes into the
/// error state for good, and a flexible one blocks the events behind it and
/// causes needless rotation.
///
/// Bad:
///	static int demo_add(struct perf_event *event, int flags)
///	{
///		if (!cpumask_test_cpu(smp_processor_id(), &demo_cpus))
///			return -ENOENT;
///		...
///	}
/// Good:
///	static bool demo_filter(struct pmu *pmu, int cpu)
///	{
///		return !cpumask_test_cpu(cpu, &demo_cpus);
///	}
///	...
///		.filter = demo_filter,
/// Fix:
/// Add the callback that this kernel has: filter (true skips the CPU) or
/// filter_match (non-zero runs the event here). Or bind the events to one CPU.
///
//# Only a struct pmu with an initialiser is seen, whose add tests a cpumask
//# itself. A filter, a scope or a store to event->cpu anywhere in the file
//# counts for all of its PMUs. perfvet also follows helpers and other files,
//# and knows PMUs that serve some CPUs although add never says so.
//
// Severity: warning
// Confidence: High
// Words: event_init
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

@refuses exists@
identifier add_fn, event, flags;
identifier this_cpu = {smp_processor_id, raw_smp_processor_id};
identifier here;
constant error;
@@
  int add_fn(struct perf_event *event, int flags)
  {
	... when any
(
	if (unlikely(!cpumask_test_cpu(\(this_cpu()\|event->cpu\|event->oncpu\), ...) || ...))
		{ ... return -error; }
|
	here = this_cpu()
	... when any
	if (unlikely(!cpumask_test_cpu(here, ...) || ...))
		{ ... return -error; }
)
	... when any
  }

@site@
identifier refuses.add_fn, init_fn;
position p;
@@
  { .event_init = init_fn@p, .add = add_fn, }

@initialised depends on ever site@
identifier member = {filter, filter_match, scope};
expression value;
@@
  { .member = value, }

@assigned depends on ever site@
identifier member = {filter, filter_match, scope};
struct perf_event *event;
expression object, value;
@@
  \(object.member\|object->member\|event->cpu\) = value

// An event that must name a CPU of the mask stays there, as in a PMU for one cluster.
@vets exists@
identifier site.init_fn, event;
@@
  int init_fn(struct perf_event *event)
  {
	... when any
	cpumask_test_cpu(event->cpu, ...)
	... when any
  }

@no_tasks depends on ever site@
symbol perf_invalid_context;
@@
  perf_invalid_context

@fault depends on !initialised && !assigned && (!vets || !no_tasks)@
identifier site.init_fn;
position site.p;
@@
  init_fn@p

@depends on context && fault@
identifier site.init_fn;
position site.p;
@@
* init_fn@p

@script:python depends on org && fault@
p << site.p;
@@
coccilib.org.print_todo(p[0], "WARNING: filter-missing: this PMU needs a CPU filter, as its add refuses events by CPU, and has none")

@script:python depends on report && fault@
p << site.p;
@@
coccilib.report.print_report(p[0], "WARNING: filter-missing: this PMU needs a CPU filter, as its add refuses events by CPU, and has none")
