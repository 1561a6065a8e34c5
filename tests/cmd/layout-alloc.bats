#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# kmem-cache and alloc-unaligned, on tests/data/layout/tree.

load ../lib/common
load ../lib/layout

CONTRACT='struct event { kmem-cache event_cache; aligned line; same-line a b }'

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$ROOT/tests/data/layout/tree" .
	compile event.o 'struct event { long a, b, rest[20]; } event;'
}

@test "an aligned cache that alone allocates the struct proves its alignment" {
	rm tree/kernel/strays.c
	layout_exits 0 "$CONTRACT" event.o --kernel tree
	json_holds '.contracts[0] | .alignment == 64 and (.alignment_from | contains("event_cache"))'
}

@test "without the source nothing is proven" {
	layout_exits 1 "$CONTRACT" event.o
	rules_are layout-aligned layout-same-line
}

@test "every other allocation is reported on its line, and voids the proof" {
	layout_exits 1 "$CONTRACT" event.o --kernel tree
	# shellcheck disable=SC2016 # a variable of jq
	json_holds '[.findings[] | select(.rule == "alloc-unaligned" and .file == "kernel/strays.c").line]
		== $lines' --argjson lines "[$(grep -n 'stray \*/' tree/kernel/strays.c | cut -d: -f1 | paste -sd,)]"
	json_holds '.contracts[0].alignment == 8 and any(.findings[]; .symbol == "by_size")'
}

@test "each way to create the cache is weighed" {
	rm tree/kernel/strays.c
	cp "$ROOT/tests/data/layout/caches.c" tree/kernel/core.c
	layout_exits 1 "$CONTRACT" event.o --kernel tree
	# shellcheck disable=SC2016 # a variable of jq
	json_holds '[.findings[] | select(.rule == "alloc-unaligned").line] == $lines' \
		--argjson lines "[$(grep -n 'unaligned \*/' tree/kernel/core.c | cut -d: -f1 | paste -sd,)]"
}

@test "a cache that nothing creates is missing" {
	rm tree/kernel/*.c
	layout_exits 1 'struct event { kmem-cache event_cache }' event.o --kernel tree
	rules_are layout-missing
}

@test "a silent spatch leaves unchecked all that rests on the cache" {
	fake_tool spatch 'exit 0'
	layout_exits 2 "$CONTRACT" event.o --kernel tree
	json_holds '.findings == [] and (.unchecked[0].why | contains("spatch"))'
	layout_exits 2 'struct event { note kmem-cache event_cache }' event.o --kernel tree
	json_holds '[.unchecked[].cause] == ["tool-failed"]'
}
