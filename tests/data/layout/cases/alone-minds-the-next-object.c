struct shared {
	int before;
	int hits __attribute__((aligned(64)));
	int after;
};

struct padded {
	int before;
	int hits __attribute__((aligned(64)));
};

struct bare {
	long hits;
};

/* contract
struct shared { alone hits; alone before }
struct padded { alone hits }
struct bare { alone hits }
*/
/* expect
fails: shared: alone hits
holds: shared: alone before
holds: padded: alone hits
fails: bare: alone hits

3: error: struct shared: hits shares a 64-byte line with other data at 1 of 1 possible start [layout-alone]
broken when the object starts at byte 0 of a line:
Move hits into the 56-byte hole after after.

13: error: struct bare: hits shares a 64-byte line with other data at 8 of 8 possible starts [layout-alone]
broken when the object starts at byte 0, 8, 16, 24, 32, 40, 48, 56 of a line; at 0:
Align the struct to 64 bytes, with ____cacheline_aligned or in its kmem_cache; or mark hits ____cacheline_aligned.

fail
*/
