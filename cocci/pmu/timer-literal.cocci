// SPDX-License-Identifier: GPL-2.0-only
/// A timer's period is a raw number of nanoseconds.
///
/// Nine zeros are easily miscounted, and a poll that is ten times too slow
/// misses a counter's wrap.
///
/// Bad:
///	hrtimer_forward_now(timer, ns_to_ktime(10000000000ULL));
/// Good:
///	hrtimer_forward_now(timer, ns_to_ktime(10ULL * NSEC_PER_SEC));
/// Fix:
/// Write it with NSEC_PER_SEC, and a 64-bit factor: the constant is a long.
///
//# A literal counts if it is given to a timer, directly or through one macro,
//# variable or member, or if that has "hrtimer" in its name.
//
// Severity: note
// Confidence: High
// Words: 000000000
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

@initialize:python@
@@
import re

def takes_nanoseconds(function: str) -> bool:
    return re.match(r"ns_to_ktime$|hrtimer_(start|forward)", function) is not None

@literal@
constant number =~ "^[1-9][0-9]*000000000[uUlL]*$";
position p;
@@
  number@p

@stored@
constant literal.number;
position literal.p;
identifier id;
expression object;
@@
  \(id\|object.id\|object->id\) = <+... number@p ...+>

@declared@
constant literal.number;
position literal.p;
identifier id;
type T;
@@
  T id = <+... number@p ...+>;

@defined@
constant literal.number;
position literal.p;
identifier id;
@@
  #define id <+... number@p ...+>

@initialised@
constant literal.number;
position literal.p;
identifier id;
@@
  { .id = <+... number@p ...+>, }

@script:python holder@
p << literal.p;
target << stored.id = "";
variable << declared.id = "";
macro << defined.id = "";
member << initialised.id = "";
id;
@@
coccinelle.id = target or variable or macro or member or "no_holder"

@direct@
identifier timer : script:python() { takes_nanoseconds(timer) };
constant literal.number;
position literal.p;
@@
  timer(..., <+... number@p ...+>, ...)

@timed@
identifier timer : script:python() { takes_nanoseconds(timer) };
identifier holder.id;
expression object;
@@
  timer(..., <+... \(id\|object.id\|object->id\) ...+>, ...)

@named@
constant literal.number;
position literal.p;
position same : script:python(holder.id) { "hrtimer" in id.lower() };
@@
  number@p@same

@depends on context && (direct || timed || named)@
constant literal.number;
position literal.p;
@@
* number@p

@script:python seconds depends on patch && (direct || timed || named)@
number << literal.number;
product;
@@
count = number.rstrip("uUlL")[:-9]
coccinelle.product = "NSEC_PER_SEC" if count == "1" else f"({count}ULL * NSEC_PER_SEC)"

@depends on patch@
constant literal.number;
position literal.p;
identifier seconds.product;
@@
- number@p
+ product

@script:python depends on org && (direct || timed || named)@
p << literal.p;
number << literal.number;
@@
coccilib.org.print_todo(p[0], f"NOTE: timer-literal: {number} is a number of seconds, written out in nanoseconds")

@script:python depends on report && (direct || timed || named)@
p << literal.p;
number << literal.number;
@@
coccilib.report.print_report(p[0], f"NOTE: timer-literal: {number} is a number of seconds, written out in nanoseconds")
