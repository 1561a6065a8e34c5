#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A footprint on a prepared tree, beside kbuild's compile of the files that it reads; and how
# "apart" and "diff" grow with the struct.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL
lib=$(dirname "$0")/../lib
# shellcheck source=tests/lib/draft.bash
. "$lib/draft.bash"
tree=$("$PERFVET" cache source 6.12)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the seconds of a command, which must exit with $1.
seconds() {
	local start=$EPOCHREALTIME status=0

	"${@:2}" >"$work/out" 2>"$work/log" || status=$?
	((status == $1)) || { cat "$work/log" >&2 && exit 2; }
	awk -v from="$start" -v to="$EPOCHREALTIME" 'BEGIN { print to - from }'
}

# The footprint after a patch that adds a line, which no run has seen, to each of the files.
footprint_after() {
	local file

	rm -rf "$work/patch"
	draft_begin "$tree" "$work/patch"
	for file; do
		echo "extern int bench_$RANDOM$RANDOM;" | draft_append "$file"
	done
	draft_commit "Add a declaration"
	seconds 0 "$PERFVET" footprint --kernel 6.12 --series "$SERIES" --format json \
		--from __perf_event_overflow perf_event_output perf_event
}

growth() {
	local count=$1

	{ echo 'struct s {' && seq "$count" | sed 's/.*/char c&; long l&;/' && echo '} v;'; } >"$work/a.c"
	sed 's/char c1;/char x; long c1;/' "$work/a.c" >"$work/b.c"
	(cd "$work" && gcc -g -c a.c b.c)
	echo "struct s { apart $(seq -s ' ' -f 'c%g' "$count") }" >"$work/a.layout"
	seconds 1 "$PERFVET" layout --contracts "$work/a.layout" "$work/a.o"
	seconds 0 "$PERFVET" diff "$work/a.o" "$work/b.o" s
}

footprint_after mm/util.c >/dev/null
mapfile -t files < <(jq -r '.footprints[0].files[]' "$work/out")
elsewhere=$(footprint_after mm/util.c)
own=$(footprint_after "${files[@]}")
header=$(footprint_after include/linux/perf_event.h)
"$lib/prepare-tree" "$tree" "$work/obj"
peer=$(seconds 0 make -s -C "$work/obj" -j"$(nproc)" "${files[@]/%.c/.o}")
idle=$(seconds 0 make -s -C "$work/obj" -j"$(nproc)" "${files[@]/%.c/.o}")

awk 'BEGIN { printf "%-44s %9s %9s %7s\n", "perfvet footprint", "perfvet", "peer", "ratio" }
function row(name, own, peer, bar) {
	printf "%-44s %7.2f s %7.2f s %7.2f  (bar %.2f)  %s\n", name, own, peer, own / peer, bar,
		own / peer <= bar ? "met" : "MISSED"
}
{
	row("its files changed, to their compile", $1, $4 - $5, 2)
	row("perf_event.h changed, likewise", $2, $4 - $5, 2)
	row("another file changed, to an idle make", $3, $5, 1)
	row("apart: 20,000 members, to 2,000", $8, $6, 15)
	row("diff: 40,000 members, to 4,000", $9, $7, 15)
}' <<<"$own $header $elsewhere $peer $idle $(growth 2000 | xargs) $(growth 20000 | xargs)"
