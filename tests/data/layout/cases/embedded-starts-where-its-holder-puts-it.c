struct inner {
	long a, b;
};

struct outer {
	struct inner first;
	char pad[40];
	struct inner second;
	struct inner many[3];
	long other;
} __attribute__((aligned(64)));

/* contract
struct inner { embedded-in outer.first; same-line a b; aligned line }
struct inner { embedded-in outer.second; same-line a b; aligned 16 }
struct inner { embedded-in outer.many; same-line a b }
struct inner { embedded-in outer.other; same-line a b }
struct inner { embedded-in nowhere.first; same-line a b }
*/
/* expect
holds: inner: embedded-in outer.first
holds: inner: same-line a b
holds: inner: aligned line
holds: inner: embedded-in outer.second
fails: inner: same-line a b
fails: inner: aligned 16
holds: inner: embedded-in outer.many
holds: inner: same-line a b
fails: inner: embedded-in outer.other
unchecked: inner: same-line a b
fails: inner: embedded-in nowhere.first
unchecked: inner: same-line a b

1: error: struct inner: its proven alignment is 8, not 16 [layout-aligned]

1: error: struct inner: outer.other is of another type [layout-missing]

1: error: struct nowhere is not in case.o [layout-missing]

2: error: struct inner: a and b are not in one 64-byte line at 1 of 1 possible start [layout-same-line]
broken when the object starts at byte 56 of a line:
Declare the members (16 bytes) next to each other, and mark the first ____cacheline_aligned.

fail
*/
