// SPDX-License-Identifier: GPL-2.0-only
/// Print where a kmem_cache is created, and where a struct gets its memory.
/// perfvet shows from these that every object of a struct is cacheline-aligned,
/// or reports alloc-unaligned.  Each line has five words:
///
///   cache LINE VARIABLE ALIGNMENT FLAGS    (for KMEM_CACHE(), the struct's tag)
///   args  LINE VARIABLE ALIGNMENT -        (a struct kmem_cache_args)
///   heap  LINE TAG FUNCTION ARGUMENT       (any call that is named like an allocator)
///   typed LINE TAG HOLDER -                (memory that has the type's alignment)
///
//# Headers are not read: an allocation is missed if only a header tells the type
//# of what it is assigned to and of what its size is taken from.
//
// Confidence: High
// Options: --no-includes

@initialize:python@
@@
import re

def allocates(name: object) -> bool:
    return "alloc" in str(name) or "memdup" in str(name)

# Not with =~: Debian 13's spatch has no PCRE, and takes ( | ) literally.
def takes_type(name: object) -> bool:
    return re.search(r"alloc_(objs?|flex)$", str(name)) is not None

def fact(kind: str, places: tuple, *words: object) -> None:
    print(kind, places[0].line, *("".join(str(word).split()) for word in words))

@by_macro@
identifier cache, tag;
identifier f = {KMEM_CACHE, KMEM_CACHE_USERCOPY};
expression flags;
position p;
@@
  cache = f@p(tag, flags, ...)

@script:python@
p << by_macro.p;
cache << by_macro.cache;
tag << by_macro.tag;
flags << by_macro.flags;
@@
fact("cache", p, cache, tag, flags)

@by_call@
identifier cache;
identifier f = {kmem_cache_create, kmem_cache_create_usercopy};
expression name, size, boundary, flags;
position p;
@@
  cache = f@p(name, size, boundary, flags, ...)

@script:python@
p << by_call.p;
cache << by_call.cache;
boundary << by_call.boundary;
flags << by_call.flags;
@@
fact("cache", p, cache, boundary, flags)

@args@
identifier x;
expression value;
position p;
@@
  struct kmem_cache_args x@p = { .align = value, };

@script:python@
p << args.p;
x << args.x;
value << args.value;
@@
fact("args", p, x, value, "-")

@call@
identifier f : script:python() { allocates(f) };
expression first;
position p;
@@
  f@p(first, ...)

@heap@
identifier f, tag;
struct tag *pointer;
struct tag object;
type T;
position call.p;
@@
(
  pointer = f@p(...)
|
  pointer = (T)f@p(...)
|
  f@p(..., <+... sizeof(struct tag) ...+>, ...)
|
  f@p(..., <+... sizeof(object) ...+>, ...)
|
  f@p(..., <+... struct_size(pointer, ...) ...+>, ...)
|
  f@p(..., <+... struct_size_t(struct tag, ...) ...+>, ...)
)

@script:python@
p << call.p;
f << call.f;
first << call.first;
tag << heap.tag;
@@
fact("heap", p, tag, f, first)

// kzalloc_obj() and its family take the type, or an object of it, in place of a size.
@by_object@
identifier f : script:python() { takes_type(f) };
identifier tag;
struct tag object;
position p;
@@
(
  f@p(typeof(object), ...)
|
  f@p(object, ...)
)

@script:python@
p << by_object.p;
f << by_object.f;
tag << by_object.tag;
@@
fact("heap", p, tag, f, "-")

@by_type@
identifier f : script:python() { takes_type(f) };
type T;
position p;
@@
  f@p(T, ...)

@script:python@
p << by_type.p;
f << by_type.f;
T << by_type.T;
@@
named = re.search(r"\bstruct\s+(\w+)\b(?!.*\*)", T)
if named:
    fact("heap", p, named[1], f, "-")

@variable@
identifier tag, x;
position p;
@@
(
  struct tag x@p;
|
  struct tag x@p = ...;
|
  struct tag x@p[...];
)

@script:python@
p << variable.p;
tag << variable.tag;
x << variable.x;
@@
fact("typed", p, tag, x, "-")

@member@
identifier outer, tag, x;
position p;
@@
  struct outer {
	...
(
	struct tag x@p;
|
	struct tag x@p[...];
)
	...
  };

@script:python@
p << member.p;
tag << member.tag;
x << member.x;
@@
fact("typed", p, tag, x, "-")

@percpu@
identifier tag;
identifier f =~ "alloc_percpu";
position p;
@@
  f@p(..., struct tag, ...)

@script:python@
p << percpu.p;
tag << percpu.tag;
f << percpu.f;
@@
fact("typed", p, tag, f, "-")

@static_percpu@
identifier tag, x;
declarer name DEFINE_PER_CPU;
position p;
@@
  DEFINE_PER_CPU(struct tag, x@p);

@script:python@
p << static_percpu.p;
tag << static_percpu.tag;
x << static_percpu.x;
@@
fact("typed", p, tag, x, "-")
