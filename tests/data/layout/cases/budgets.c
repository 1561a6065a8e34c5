struct slot {
	int flags;
	long count;
	int index;
};

/* contract
struct slot {
	max-size 24
	max-size 16
	max-holes 4
	note max-holes 0
	max-lines 2
	max-lines 1
	offset index 16
	offset count 4
}
*/
/* expect
holds: slot: max-size 24
fails: slot: max-size 16
holds: slot: max-holes 4
fails: slot: max-holes 0
holds: slot: max-lines 2
fails: slot: max-lines 1
holds: slot: offset index 16
fails: slot: offset count 4

1: note: struct slot: its holes take 4 bytes, 4 over the budget of 0 [layout-holes]
To save 8 bytes, move index into the 4-byte hole after flags.

1: error: struct slot: its 24 bytes touch more than 1 line of 64 bytes at 2 of 8 possible starts [layout-lines]
broken when the object starts at byte 48, 56 of a line
Align the struct to 32 bytes, with __aligned(32) or in its kmem_cache.

1: error: struct slot: it has 24 bytes, 8 over the budget of 16 [layout-size]
To save 8 bytes, move index into the 4-byte hole after flags.

3: error: struct slot: count is at byte 8, not 4 [layout-offset]

fail
*/
