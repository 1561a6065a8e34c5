// SPDX-License-Identifier: GPL-2.0-only
/// A PMU's poll period reads better as a multiple of NSEC_PER_SEC than as nine zeros.
///
//# Only a literal in the argument of ns_to_ktime() is seen.
//
// Confidence: High
// Options: --no-includes

virtual org
virtual report

@registers@
@@
  perf_pmu_register(...)

@literal depends on registers@
constant nanoseconds =~ "^[1-9][0-9]*000000000[UL]*$";
position p;
@@
  ns_to_ktime(<+... nanoseconds@p ...+>)

@script:python depends on report@
p << literal.p;
@@
coccilib.report.print_report(p[0], "NOTE: timer-literal: write this with NSEC_PER_SEC")

@script:python depends on org@
p << literal.p;
@@
coccilib.org.print_todo(p[0], "NOTE: timer-literal: write this with NSEC_PER_SEC")
