struct event {
	long count;
};

/* contract
struct event {
	max-size 1 if arch arm64
	max-size 2 if arch x86 and has count and CONFIG_64BIT
	max-size 3 if not has count or line > 64
	max-size 4 if CONFIG_SMP
	max-size 5 if arch s390 and kernel >= 6.3
	if arch x86_64 or kernel >= 6.3 {
		max-size 6 if line = 64
	}
	note max-size 7 if CONFIG_SMP
}
*/
/* expect
not_applicable: event: max-size 1
fails: event: max-size 2
not_applicable: event: max-size 3
unchecked: event: max-size 4
not_applicable: event: max-size 5
fails: event: max-size 6
not_applicable: event: max-size 7

1: error: struct event: it has 8 bytes, 2 over the budget of 6 [layout-size]

1: error: struct event: it has 8 bytes, 6 over the budget of 2 [layout-size]

fail
*/
