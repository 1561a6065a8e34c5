struct queue {
	long head, pushes, drops;
	char gap[48];
	long tail, pops;
	char far[56];
	long limit;
};

/* contract
struct queue {
	group producer head..drops
	group consumer = tail, pops
	apart @producer @consumer
	apart @consumer limit
	warning apart head pops limit
	same-line head..tail
}
*/
/* expect
fails: queue: apart @producer @consumer
holds: queue: apart @consumer limit
holds: queue: apart head pops limit
fails: queue: same-line head..tail

2: error: struct queue: @producer and @consumer share a 64-byte line at 1 of 8 possible starts [layout-apart]
broken when the object starts at byte 48 of a line:
Align the struct to 32 bytes, with __aligned(32) or in its kmem_cache; or mark tail __aligned(16).

2: error: struct queue: head..tail is not in one 64-byte line at 8 of 8 possible starts [layout-same-line]
broken when the object starts at byte 0, 8, 16, 24, 32, 40, 48, 56 of a line; at 0:
The members take 80 bytes and a line has 64: shrink them, or ask for fewer.

fail
*/
