// SPDX-License-Identifier: GPL-2.0-only
/// Frame the output of another rule file, so that one spatch can serve many
/// files: say where each file's output starts, which functions were parsed,
/// and that the file was finished.  spatch exits 0 after skipping a function
/// or timing out, so this is the only evidence of what it looked at.
///
//# perfvet puts the other file's rules in place of the RULES line.  The part
//# from EVERY LINE on is slow, and is kept only for a user's rule.  No line here
//# may have a star: that would forbid transformations, and make "..." exists.
//
// Confidence: High

@initialize:python@
@@

def frame_function(places: tuple) -> bool:
    if places[0].file == cocci.files()[0]:
        print("@function", places[0].line)
    return False

@script:python frame_start@
@@
print("@start", cocci.files()[0], flush=True)

@frame_function@
identifier f;
position p : script:python() { frame_function(p) };
@@
  f@p(...) { ... }

// EVERY LINE

@initialize:python@
@@

frame_lines = set()

def frame_line(places: tuple) -> bool:
    place = (places[0].file, places[0].line)
    if place not in frame_lines and place[0] == cocci.files()[0]:
        frame_lines.add(place)
        print("@line", place[1])
    return False

@frame_expression@
expression e;
position p : script:python() { frame_line(p) };
@@
  e@p

@frame_type@
type T;
position p : script:python() { frame_line(p) };
@@
  T@p

// RULES

@script:python frame_end@
@@
print("@end", flush=True)
