#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Six contracts against Debian's cloud vmlinux, beside pahole on the same structs.
# perfvet searches every unit. pahole stops at the first definition of the last struct, so it
# is also timed with a seventh name, which it does not find and so reads every unit for.
# Each figure is the best of three runs, with the file in the page cache.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL
vmlinux=$("$(dirname "$0")/../lib/debian-vmlinux")
contracts=$(dirname "$0")/../data/layout/six.layout
structs=$(sed -n 's/^struct \(\w*\).*/\1/p' "$contracts" | paste -sd,)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the seconds and kilobytes of a command, which must succeed.
best_of_three() {
	local start

	for _ in 1 2 3; do
		start=$EPOCHREALTIME
		/usr/bin/time -f %M -o "$work/memory" "$@" >"$work/out" || exit 2
		awk -v from="$start" -v to="$EPOCHREALTIME" '{ print to - from, $1 }' "$work/memory"
	done | sort -n | sed -n 1p
}

own=$(best_of_three "$PERFVET" layout --no-cache --format json --contracts "$contracts" "$vmlinux")
jq -e '[.contracts[] | select(.status == "holds")] | length == 6' "$work/out" >/dev/null
peer=$(best_of_three pahole -F dwarf -C "$structs" "$vmlinux")
(($(grep -c '^struct .* {$' "$work/out") == 6))
whole=$(best_of_three pahole -F dwarf -C "$structs,perfvet_absent" "$vmlinux" 2>/dev/null)

awk 'BEGIN { printf "%-44s %9s %9s %7s\n", "perfvet layout", "perfvet", "pahole", "ratio" }
function row(name, unit, own, peer, bar) {
	printf "%-44s %6.2f %-2s %6.2f %-2s %7.4f  (bar %.4f)  %s\n", name, own, unit, peer, unit,
		own / peer, bar, own / peer <= bar ? "met" : "MISSED"
}
{
	row("six contracts, time", "s", $1, $3, 1 / 20)
	row("six contracts, peak memory", "GB", $2 / 2 ^ 20, $4 / 2 ^ 20, 1 / 8)
	row("time, with pahole reading every unit too", "s", $1, $5, 1 / 40)
	row("memory, with pahole reading every unit too", "GB", $2 / 2 ^ 20, $6 / 2 ^ 20, 1 / 8)
}' <<<"$own $peer $whole"
