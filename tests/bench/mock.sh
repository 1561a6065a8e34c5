#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A changed driver on a mock device, with the kernel and the base's run cached. The peer is one rule
# through "make coccicheck".
set -euo pipefail
# shellcheck source=../lib/draft.bash
. "$(dirname "$0")/../lib/draft.bash"
root=$(realpath "$(dirname "$0")/../..")
unset MAKEFLAGS MAKELEVEL

tree=$("$PERFVET" cache source latest)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Sets $seconds for a command, which must pass.
measure() {
	/usr/bin/time -q -f %e -o "$work/time" "$@" >"$work/log" 2>&1 || { tail -n 30 "$work/log" >&2 && exit 2; }
	read -r seconds <"$work/time"
}

respin() {
	draft_begin "$tree" "$(mktemp -d "$work/draft.XXXXXX")"
	draft_append "$1" <<<"/* $(date +%s%N) */"
	draft_commit respin
	measure "$PERFVET" mock --kernel latest --series "$SERIES" "$1"
}

coccicheck=(make -s -C "$tree" O="$work/obj" coccicheck MODE=report J="$(nproc)"
	COCCI="$root/cocci/pmu/event_init.cocci")
measure "${coccicheck[@]}"
measure "${coccicheck[@]}"
peer=$seconds

printf '%-44s %9s %9s %7s\n' "a changed driver on a mock / one rule" perfvet peer ratio
for driver in arm_dmc620_pmu arm_smmuv3_pmu fujitsu_uncore_pmu fsl_imx8_ddr_perf; do
	respin "drivers/perf/$driver.c"
	respin "drivers/perf/$driver.c"
	awk -v name="$driver" -v own="$seconds" -v peer="$peer" 'BEGIN {
		printf "%-44s %7.1f s %7.1f s %7.3f  (bar 1)  %s\n", name, own, peer, own / peer,
			own <= peer ? "met" : "MISSED" }'
done
