// SPDX-License-Identifier: GPL-2.0-only
/// Print where each function, parameter, declaration, declared name, struct
/// member, initialiser, statement and expression begins and ends.  perfvet
/// nests these spans, and follows them across functions and files.
///
//# Each rule prints from a position constraint that then refuses the match.
//# Coccinelle so keeps no bindings, which is six times faster than a script
//# rule that inherits the position.
//
// Confidence: High
// Options: --no-includes --no-ifdef-to-if

@initialize:python@
@@

def span(kind: str, places: tuple) -> bool:
    for p in places:
        print(kind, p.line, p.column, p.line_end, p.column_end)
    return False

@function@
identifier f;
position p : script:python() { span("f", p) };
@@
* f@p(...) { ... }

@param@
identifier f, x;
type T;
position p : script:python() { span("p", p) };
@@
* f(..., T x@p, ...) { ... }

@decl@
declaration D;
position p : script:python() { span("d", p) };
@@
* D@p

@variable@
identifier x;
initializer I;
type T;
position p : script:python() { span("v", p) };
@@
(
* T x@p;
|
* T x@p = I;
)

@member@
identifier s, x;
type T;
position p : script:python() { span("m", p) };
@@
  struct s {
	...
*	T x@p;
	...
  };

@element@
identifier x;
initializer I;
position p : script:python() { span("i", p) };
@@
  {
*	.x = I@p,
  }

@stmt@
statement S;
position p : script:python() { span("s", p) };
@@
* S@p

@expr@
expression E;
position p : script:python() { span("e", p) };
@@
* E@p
