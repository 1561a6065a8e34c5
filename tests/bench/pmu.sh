#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# All PMU rules over Debian's 6.12, beside the parsing floor: spatch with one trivial rule on the
# files that set event_init, in one process a CPU. The tree is in the page cache.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL
tree=$("$PERFVET" cache source 6.12)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the seconds and kilobytes of a command, which must exit with $1.
measure() {
	local status=0

	/usr/bin/time -q -f '%e %M' -o "$work/time" "${@:2}" >"$work/out" 2>"$work/log" || status=$?
	((status == $1)) || { cat "$work/log" >&2 && exit 2; }
	cat "$work/time"
}

(cd "$tree" && grep -rlE --include='*.c' '[.>]event_init\s*=' arch drivers kernel) |
	sed "s|^|$tree/|; G" >"$work/files"
cat >"$work/floor.cocci" <<'END'
@@
struct perf_event *event;
@@
* event->attr
END
floor=$(measure 0 spatch --very-quiet --no-includes --no-show-diff -j "$(nproc)" \
	--tmp-dir "$work/spatch" --sp-file "$work/floor.cocci" --file-groups "$work/files")

export PERFVET_CACHE=$work/cache
cold=$(measure 1 "$PERFVET" pmu --format json "$tree")
jq -e '.unchecked == [] and (.pmus | length > 70)' "$work/out" >/dev/null
warm=$(measure 1 "$PERFVET" pmu --format json "$tree")

awk -v jobs="$(nproc)" '
BEGIN { printf "%-44s %9s %9s %7s\n", "perfvet pmu", "perfvet", "peer", "ratio" }
function row(name, unit, own, peer, bar) {
	printf "%-44s %6.2f %-2s %6.2f %-2s %7.2f  (bar %.2f)  %s\n", name, own, unit, peer, unit,
		own / peer, bar, own / peer <= bar ? "met" : "MISSED"
}
{
	row("whole tree, cold, to the parsing floor", "s", $3, $1, 8)
	row("whole tree, warm", "s", $5, $1, 1)
	row("memory: largest process, times jobs + 1", "GB", $4 * (jobs + 1) / 2 ^ 20, 2, 1)
}' <<<"$floor $cold $warm"
