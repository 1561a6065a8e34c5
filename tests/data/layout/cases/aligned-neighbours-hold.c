struct event {
	char head[48];
	void *handler __attribute__((aligned(16)));
	void *context;
};

/* contract
struct event {
	same-line handler context
	aligned 16
	aligned line
}
*/
/* expect
holds: event: same-line handler context
holds: event: aligned 16
fails: event: aligned line

1: error: struct event: its proven alignment is 16, not 64 [layout-aligned]

fail
*/
