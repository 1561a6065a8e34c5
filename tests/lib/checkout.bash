# SPDX-License-Identifier: GPL-2.0-only
# A made-up kernel checkout, just enough for "check --only pmu": load ../lib/checkout

# Commits drivers/perf/demo.c with the sed script $2 applied, under the subject $1.
change_driver() {
	sed -i "$2" drivers/perf/demo.c
	git commit -q -am "$1"
}

# Makes the checkout $1 and enters it. Its branch "topic" is three dependent patches ahead of
# "main": the second brings an errno-owned finding, and the third moves it down.
three_patches() {
	git init -q -b main "$1" && cd "$1" || return
	mkdir -p include/linux drivers/perf
	printf 'VERSION = 6\nPATCHLEVEL = 12\nSUBLEVEL = 0\n' >Makefile
	touch Kconfig
	cat >include/linux/perf_event.h <<-'END'
		struct pmu {
			int type;
			int (*event_init)(struct perf_event *event);
		};
	END
	cp "$ROOT/tests/data/report/demo.c" drivers/perf
	git add . && git commit -q -m base
	git checkout -q -b topic
	change_driver 'Name the limit' 's|^/\* limits \*/|#define DEMO_EVENTS 8|'
	change_driver 'Refuse unknown events' \
		's|/\* checks \*/|if (event->attr.config >= DEMO_EVENTS)\n\t\treturn -ENOENT;|'
	change_driver 'Explain the limit' 's|^#define DEMO_EVENTS|/* One for each counter. */\n&|'
}

mend_driver() {
	change_driver 'Answer -EINVAL' '/>= DEMO_EVENTS/{n;s/ENOENT/EINVAL/}'
}
