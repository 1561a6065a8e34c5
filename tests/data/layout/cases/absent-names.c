struct event {
	void *overflow_handler;
	struct {
		int state;
	} hw;
	int slots[2];
};

/* contract
struct event {
	same-line overflow_hanlder hw
	apart overflow_hanlder slots
	same-line hw.stat
	same-line slots[2]
	same-line hw[0]
	same-line unheard_of
}
struct event { missing note; same-line renamed }
struct nothing { max-size 8; max-lines 1 }
struct nothing if has x { max-size 8 }
*/
/* expect
fails: event: same-line overflow_hanlder hw
fails: event: apart overflow_hanlder slots
fails: event: same-line hw.stat
fails: event: same-line slots[2]
fails: event: same-line hw[0]
fails: event: same-line unheard_of
fails: event: same-line renamed
fails: nothing: max-size 8
fails: nothing: max-lines 1
not_applicable: nothing: max-size 8

0: error: struct nothing is not in case.o [layout-missing]

1: error: hw has no member stat; did you mean state? [layout-missing]

1: error: hw is not an array [layout-missing]

1: error: slots has 2 elements, so none at [2] [layout-missing]

1: error: struct event has no member overflow_hanlder; did you mean overflow_handler? [layout-missing]

1: note: struct event has no member renamed [layout-missing]

1: error: struct event has no member unheard_of [layout-missing]

fail
*/
