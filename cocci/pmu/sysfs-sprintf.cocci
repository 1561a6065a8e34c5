// SPDX-License-Identifier: GPL-2.0-only
/// A show function writes to its buffer with sprintf().
///
/// sysfs gives it one page. sprintf() does not know that, so a list or a name
/// that grows overruns the page.
///
/// Bad:
///	return sprintf(buf, "%s\n", demo->identifier);
/// Good:
///	return sysfs_emit(buf, "%s\n", demo->identifier);
/// Fix:
/// Use sysfs_emit().
//
// Severity: note
// Confidence: High
// Words: sprintf
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

@shown exists@
identifier show, dev, attr, page;
position p;
@@
  show(struct device *dev, struct device_attribute *attr, char *page)
  {
  ... when any
  sprintf@p(page, ...)
  ... when any
  }

@depends on context@
position shown.p;
@@
* sprintf@p(...)

@depends on patch@
position shown.p;
@@
- sprintf@p
+ sysfs_emit
  (...)

@script:python depends on org@
p << shown.p;
@@
coccilib.org.print_todo(p[0], "NOTE: sysfs-sprintf: sprintf() does not know the size of the page")

@script:python depends on report@
p << shown.p;
@@
coccilib.report.print_report(p[0], "NOTE: sysfs-sprintf: sprintf() does not know the size of the page")
