typedef struct {
	int counter;
} atomic_t;

struct ring {
	union {
		struct {
			unsigned int busy:1, mode:12;
		};
		atomic_t word;
	};
	struct {
		long state, count;
	} slots[4];
	char marker[0];
	long pad[6];
	long length;
	long data[];
} __attribute__((aligned(64)));

/* contract
struct ring {
	same-line mode word.counter slots[3].state marker
	same-line busy slots[3].count
	same-line length data
	same-line data[0] data[7]
}
typedef atomic_t { max-size 2 }
*/
/* expect
holds: ring: same-line mode word.counter slots[3].state marker
fails: ring: same-line busy slots[3].count
fails: ring: same-line length data
holds: ring: same-line data[0] data[7]
fails: atomic_t: max-size 2

1: error: struct atomic_t: it has 4 bytes, 2 over the budget of 2 [layout-size]

8: error: struct ring: busy and slots[3].count are not in one 64-byte line at 1 of 1 possible start [layout-same-line]
broken when the object starts at byte 0 of a line:
Declare the members (9 bytes) next to each other, and mark the first ____cacheline_aligned.

17: error: struct ring: length and data are not in one 64-byte line at 1 of 1 possible start [layout-same-line]
broken when the object starts at byte 0 of a line:
Mark length __aligned(16).

fail
*/
