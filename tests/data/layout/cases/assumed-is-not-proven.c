struct event {
	long a, b;
};

/* contract
struct event {
	assume-aligned line
	same-line a b
	aligned line
}
*/
/* expect
holds: event: assume-aligned line
holds: event: same-line a b
fails: event: aligned line

1: error: struct event: its proven alignment is 8, not 64 [layout-aligned]

fail
*/
