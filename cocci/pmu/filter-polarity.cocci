// SPDX-License-Identifier: GPL-2.0-only
/// A CPU filter has the wrong sense.
///
/// filter_match is true for "run here" and filter for "skip". With the sense
/// reversed, events are kept off the CPUs that can count them and tried on the
/// others, so they count nothing.
///
/// Bad:
///	static bool demo_filter(struct pmu *pmu, int cpu)
///	{
///		return cpumask_test_cpu(cpu, &demo_cpus);
///	}
/// Good:
///	static bool demo_filter(struct pmu *pmu, int cpu)
///	{
///		return !cpumask_test_cpu(cpu, &demo_cpus);
///	}
/// Fix:
/// Negate the result.
///
//# Only a filter that returns a test of a cpumask is seen. The mask is taken to
//# list the CPUs that can count, unless the file also tests it without a
//# negation.
//
// Severity: error
// Confidence: High
// Words: event_init
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

@test@
expression cpu, mask;
position p;
@@
  cpumask_test_cpu@p(cpu, mask)

@skips exists@
identifier fn, pmu, cpu;
position test.p;
@@
  fn(struct pmu *pmu, int cpu)
  {
	... when any
	return cpumask_test_cpu@p(cpu, ...);
  }

@runs exists@
identifier fn, event;
position test.p;
@@
  fn(struct perf_event *event)
  {
	... when any
	return \(!cpumask_test_cpu@p(...)\);
  }

@is_filter@
identifier skips.fn;
@@
  { .filter = fn, }

@is_match@
identifier runs.fn;
@@
  { .filter_match = fn, }

@negated depends on ever is_filter || ever is_match@
position p;
@@
  !cpumask_test_cpu@p(...)

// With "if (cpumask_test_cpu(cpu, mask)) return -ENOENT;" in add, the mask lists the others.
@excluded depends on is_filter || is_match@
expression test.mask, cpu;
position plain != negated.p;
position other : script:python(test.p) { other[0].current_element != p[0].current_element };
@@
  cpumask_test_cpu@plain@other(cpu, mask)

@fault depends on (is_filter || is_match) && !excluded@
position test.p;
@@
  cpumask_test_cpu@p(...)

@depends on context && fault@
position test.p;
@@
* cpumask_test_cpu@p(...)

@depends on patch && fault@
position test.p;
@@
(
- !
  cpumask_test_cpu@p(...)
|
+ !
  cpumask_test_cpu@p(...)
)

@script:python depends on org && fault@
p << test.p;
@@
coccilib.org.print_todo(p[0], "ERROR: filter-polarity: filter is true for a CPU to skip, and filter_match for one to run on")

@script:python depends on report && fault@
p << test.p;
@@
coccilib.report.print_report(p[0], "ERROR: filter-polarity: filter is true for a CPU to skip, and filter_match for one to run on")
