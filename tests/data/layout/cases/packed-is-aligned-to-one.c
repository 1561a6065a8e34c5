struct wire {
	char kind;
	int length;
	unsigned int flags:30, more:5;
} __attribute__((packed));

/* contract
struct wire {
	same-line length
	same-line more
	aligned 4
}
*/
/* expect
fails: wire: same-line length
fails: wire: same-line more
fails: wire: aligned 4

1: error: struct wire: its proven alignment is 1, not 4 [layout-aligned]

3: error: struct wire: length is not in one 64-byte line at 3 of 64 possible starts [layout-same-line]
broken when the object starts at byte 60, 61, 62 of a line; at 60:
Align the struct to 8 bytes, with __aligned(8) or in its kmem_cache.

4: error: struct wire: more is not in one 64-byte line at 1 of 64 possible starts [layout-same-line]
broken when the object starts at byte 55 of a line:
Align the struct to 2 bytes, with __aligned(2) or in its kmem_cache.

fail
*/
