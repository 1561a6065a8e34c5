// SPDX-License-Identifier: GPL-2.0-only
/// A table of sysfs attributes or groups does not end with NULL.
///
/// sysfs walks such a table up to a NULL. Without one it takes what follows in
/// memory for attributes, and registering the PMU may crash.
///
/// Bad:
///	static struct attribute *demo_format_attrs[] = {
///		&format_attr_event.attr,
///	};
/// Good:
///	static struct attribute *demo_format_attrs[] = {
///		&format_attr_event.attr,
///		NULL
///	};
/// Fix:
/// End the table with NULL.
///
//# Only a table whose last entry is an address is seen: a macro may hold the NULL.
//
// Severity: error
// Confidence: High
// Words: .attrs .attr_groups .attr_update
// Options: --no-includes

virtual context
virtual org
virtual patch
virtual report

@open@
identifier table;
identifier tag =~ "^attribute";
expression last;
position p;
@@
  struct tag *table@p[] = { ..., &last, };

// A table that is only copied from, by ARRAY_SIZE(), needs no end.
@walked@
identifier open.table;
identifier member = {attrs, attr_groups, attr_update};
@@
  { .member = table, }

@depends on context && walked@
identifier open.table, open.tag;
expression open.last;
@@
  struct tag *table[] = { ...,
* &last,
  };

@depends on patch && walked@
identifier open.table, open.tag;
expression open.last;
@@
  struct tag *table[] = { ..., &last,
+ NULL,
  };

@script:python depends on org && walked@
p << open.p;
@@
coccilib.org.print_todo(p[0], "ERROR: attrs-unterminated: this table does not end with NULL")

@script:python depends on report && walked@
p << open.p;
@@
coccilib.report.print_report(p[0], "ERROR: attrs-unterminated: this table does not end with NULL")
