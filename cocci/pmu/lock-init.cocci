// SPDX-License-Identifier: GPL-2.0-only
/// A lock is set up at run time with the initialiser for static ones.
///
/// Such a lock has no lockdep class. At its first use lockdep complains of a
/// key that is not static, and turns itself off.
///
/// Bad:
///	demo->lock = __RAW_SPIN_LOCK_UNLOCKED(demo->lock);
/// Good:
///	raw_spin_lock_init(&demo->lock);
/// Fix:
/// Call the lock's init function.
//
// Severity: warning
// Confidence: High
// Words: LOCK_UNLOCKED __MUTEX_INITIALIZER
// Options: --no-includes

virtual context
virtual org
virtual report

@assigned@
identifier initialiser = {__SPIN_LOCK_UNLOCKED, __RAW_SPIN_LOCK_UNLOCKED, __RW_LOCK_UNLOCKED, __MUTEX_INITIALIZER};
identifier member;
expression object;
type T;
position p;
@@
(
  object->member = initialiser@p(...)
|
  object->member = (T)initialiser@p(...)
|
  *object = (T){ .member = initialiser@p(...), }
)

@depends on context@
identifier assigned.initialiser;
position assigned.p;
@@
* initialiser@p(...)

@script:python depends on org@
p << assigned.p;
@@
coccilib.org.print_todo(p[0], "WARNING: lock-init: this initialiser is for a static lock")

@script:python depends on report@
p << assigned.p;
@@
coccilib.report.print_report(p[0], "WARNING: lock-init: this initialiser is for a static lock")
