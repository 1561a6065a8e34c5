struct event {
	int flags;
	void *handler;
	char cold[96];
	int muted;
} __attribute__((aligned(64)));

/* contract
struct event { same-line muted handler }
*/
/* expect
fails: event: same-line muted handler

5: error: struct event: muted and handler are not in one 64-byte line at 1 of 1 possible start [layout-same-line]
broken when the object starts at byte 0 of a line:
Move muted into the 4-byte hole after flags.

fail
*/
