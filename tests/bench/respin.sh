#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The everyday case on mainline: a new driver with its binding, its Kconfig entry and a hotplug state,
# checked again after each edit. The peer is one rule through "make coccicheck".
set -euo pipefail
# shellcheck source=../lib/draft.bash
. "$(dirname "$0")/../lib/draft.bash"
root=$(realpath "$(dirname "$0")/../..")
unset MAKEFLAGS MAKELEVEL

tree=$("$PERFVET" cache source latest)
work=$(mktemp -d "$(dirname "$tree")/../bench.XXXXXX")
trap 'rm -rf "$work"' EXIT

in_checkout() {
	git -C "$work/linux" -c user.name=tester -c user.email=tester@example.org -c core.compression=0 \
		-c gc.auto=0 "$@"
}

# Sets $seconds and $cpu for a command, which must exit with $1.
measure() {
	local status=0 user system

	/usr/bin/time -q -f '%e %U %S' -o "$work/time" "${@:2}" >"$work/log" 2>&1 || status=$?
	((status == $1)) || { tail -n 30 "$work/log" >&2 && exit 2; }
	read -r seconds user system <"$work/time"
	cpu=$(awk "BEGIN { print $user + $system }")
}

# Reviews the driver as the four variables have it. It has faults, so the review exits 1.
review() {
	draft_begin "$tree" "$(mktemp -d "$work/draft.XXXXXX")"
	draft_new_binding
	draft_commit binding
	draft_new_driver
	draft_edit drivers/perf/acme_l3_pmu.c "s/l3->cpu = target;/\$&\\n\\tpr_debug(\"$code\\\\n\");/"
	draft_edit drivers/perf/Kconfig \
		"s/(Acme L3 cache PMU\"\\n)(.*\\n)/\$1\$2\\tdepends on $depends\\n\\thelp\\n\\t  $help.\\n/"
	draft_edit include/linux/cpuhotplug.h "s/\\tCPUHP_AP_PERF_ONLINE,\\n/\$&\\tCPUHP_AP_PERF_$state,\\n/"
	draft_commit driver
	measure 1 "$PERFVET" check --kernel "$work/linux" --series "$SERIES" --skip boot
}

# usage: row CASE [BAR]
row() {
	awk -v name="$1" -v own="$seconds" -v cpu="$cpu" -v peer="$peer" -v peer_cpu="$peer_cpu" -v bar="${2:-}" 'BEGIN {
		printf "%-44s %7.1f s %7.1f s %7.3f %7.3f", name, own, peer, own / peer, cpu / peer_cpu
		print bar ? sprintf("  (bar %.3f)  %s", bar, own / peer <= bar ? "met" : "MISSED") : "" }'
}

echo "making a checkout" >&2
cp -a --reflink=auto "$tree" "$work/linux"
in_checkout init -q
in_checkout add -Af
in_checkout commit -qm base
coccicheck=(make -s -C "$work/linux" O="$work/obj" coccicheck MODE=report J="$(nproc)"
	COCCI="$root/cocci/pmu/event_init.cocci")
measure 0 "${coccicheck[@]}"
measure 0 "${coccicheck[@]}"
peer=$seconds peer_cpu=$cpu

printf '%-44s %9s %9s %7s %7s\n' "a new driver on mainline / one rule" perfvet peer ratio 'of CPU'
new=$(date +%s)
code=first$new help=Counts$new state=ACME_$new depends='ARM64 || COMPILE_TEST'
review
row "the first run in this checkout"
echo "  its first finding came at $(grep -m 1 -o '^\[.*\] found' "$work/log" | tr -dc 0-9:)"
code=second$new state=ACME_L3_$new depends="(ARM64 \\&\\& OF) || COMPILE_TEST"
review
row "C, Kconfig entry and cpuhotplug.h" 0.5
code=third$new
review
row "the C file alone" 0.25
help=Tells$new
review
row "help text" 0.25
echo "$new" >>"$work/linux/README"
echo "/* $new */" >>"$work/linux/fs/open.c"
in_checkout commit -qam unrelated
review
row "a rebase over README and fs/" 0.25
