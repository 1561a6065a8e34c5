#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# "perfvet check" on a warm base, beside the by-hand way: make C=1 W=1, coccicheck and
# pahole, before and after each patch. Every timed patch has content that was never seen.
set -euo pipefail
# shellcheck source=../lib/draft.bash
. "$(dirname "$0")/../lib/draft.bash"
root=$(realpath "$(dirname "$0")/../..")
unset MAKEFLAGS MAKELEVEL

tree=$("$PERFVET" cache source 6.12)
work=$(mktemp -d "$(dirname "$tree")/../bench.XXXXXX")
trap 'rm -rf "$work"' EXIT
jobs=$(nproc)
fast=--only=layout,pmu,sparse
rule=$root/cocci/pmu/event_init.cocci

# Nine drivers that x86 can compile, whichever the tree has.
mapfile -t drivers < <(cd "$tree" && for file in drivers/perf/*.c; do
	option=$(sed -n "s/^obj-\$(CONFIG_\(\w*\)).*= $(basename "$file" .c).o$/\1/p" drivers/perf/Makefile)
	if [[ $option ]] && sed -n "/^config $option$/,/help/p" drivers/perf/Kconfig |
		grep -q '|| COMPILE_TEST$'; then echo "$file"; fi
done | head -n 9)

# Writes $2 patches as the series $1. Every tenth changes perf_event.h.
write_series() {
	local i name

	draft_begin "$tree" "$work/$1"
	for ((i = 1; i <= $2; i++)); do
		name=bench_$(date +%s%N)
		if ((i % 10 == 5)); then
			draft_edit include/linux/perf_event.h \
				"s/(struct perf_event \\{.*?)(\\tstruct hw_perf_event\\s+hw;)/\$1\\tu64 $name;\\n\$2/s"
		else
			draft_append "${drivers[i % ${#drivers[@]}]}" \
				<<<"static int __maybe_unused $name(void) { return $i; }"
		fi
		draft_commit "patch $i"
	done
}

# Sets $seconds and $megabytes for a command, which must succeed.
measure() {
	/usr/bin/time -f '%e %M' -o "$work/time" "$@" >"$work/log" 2>&1 ||
		{ tail -n 30 "$work/log" >&2 && exit 2; }
	read -r seconds megabytes <"$work/time"
	megabytes=$((megabytes / 1024))
}

review() {
	measure "$PERFVET" check --kernel 6.12 --series "$work/$1/series" "${@:2}"
}

# usage: row CASE SECONDS PEER_SECONDS [BAR]
row() {
	awk -v name="$1" -v own="$2" -v peer="$3" -v bar="${4:-}" 'BEGIN {
		printf "%-44s %7.1f s %7.1f s %7.3f", name, own, peer, own / peer
		print bar ? sprintf("  (bar %.3f)  %s", bar, own / peer <= bar ? "met" : "MISSED") : "" }'
}

# The by-hand way needs one config that builds both the core and the drivers.
cp -al "$tree" "$work/src"
kbuild=(make -s -j"$jobs" -C "$work/src" O="$work/obj")
coccicheck=("${kbuild[@]}" coccicheck MODE=report J="$jobs" COCCI="$rule")
"${kbuild[@]}" tinyconfig >/dev/null
{
	cat "$root"/ci/targets/{common,x86_64}.config
	printf 'CONFIG_%s=y\n' COMPILE_TEST OF
	sed -n 's/^config \(.*\)/CONFIG_\1=y/p' "$tree/drivers/perf/Kconfig"
} >>"$work/obj/.config"
"${kbuild[@]}" olddefconfig >/dev/null 2>&1
cat >"$work/by-hand" <<END
look() {
	${kbuild[*]@Q} C=1 W=1 kernel/events/ arch/x86/events/ ${drivers[*]/%.c/.o}
	${coccicheck[*]@Q}
	pahole -C perf_event,perf_sample_data,hw_perf_event '$work/obj/kernel/events/core.o'
}
look
for patch; do
	patch -s -p1 -d '$work/src' <"\$patch"
	look
done
END

echo "warming the base" >&2
write_series warm 10
review warm --only=layout,pmu,sparse,build
measure bash -e "$work/by-hand"
measure "${coccicheck[@]}"
one_rule=$seconds

printf '%-44s %9s %9s %7s\n' "perfvet check" perfvet peer ratio
write_series rules 1
review rules --only=pmu
row "a one-driver patch, PMU rules / one rule" "$seconds" "$one_rule" 0.25
write_series one 1
review one $fast
row "a new one-driver patch / one coccicheck rule" "$seconds" "$one_rule" 0.5
write_series compiled 1
review compiled --skip=boot
row "the same, compiled too" "$seconds" "$one_rule" 1
review one $fast
row "the same series again" "$seconds" "$one_rule" 0.125

# The two take turns, and each has its best of five: a tenth is less than one run's noise.
review warm --only=layout,pmu,sparse,build --no-sandbox
for round in 0 1 2 3 4 5; do
	for flag in --sandbox --no-sandbox; do
		write_series "turn$round$flag" 1
		review "turn$round$flag" --skip=boot $flag
		((round == 0)) || echo "$seconds" >>"$work/times$flag"
	done
done
row "a one-driver patch, confined / --no-sandbox" "$(sort -n "$work/times--sandbox" | head -n 1)" \
	"$(sort -n "$work/times--no-sandbox" | head -n 1)" 1.1

write_series ten 10
review ten $fast
ten=$seconds ten_megabytes=$megabytes
measure bash -e "$work/by-hand" "$work"/ten/series/*.patch
row "ten patches / by hand" "$ten" "$seconds" 0.1
write_series hundred 100
review hundred $fast
row "a hundred patches / ten" "$seconds" "$ten" 10
echo "peak memory of any one process: $ten_megabytes MB for ten, $megabytes MB for a hundred"
