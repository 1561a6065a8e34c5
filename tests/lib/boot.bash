# SPDX-License-Identifier: GPL-2.0-only
# For the tests that boot real kernels.
# shellcheck disable=SC2016 # the dollars are jq's

# Builds and boots the series $2 on the kernel $1 for the target $3, which must pass. Sets $OUT and $output.
boot_series() {
	OUT=$BATS_TEST_TMPDIR/out
	perfvet_exits 0 check --kernel "$1" --series "$2" --target "$3" \
		--only boot --out "$OUT" --format json || {
		cat "$OUT/report.txt"
		return 1
	}
}

boot_bundled() {
	boot_series 6.12 "$ROOT/kernel-patches/6.12" "$1"
}

# Prints the path of a copy of the bundled series $1, whose manifest adds what mute-bpf-lsm needs.
with_bpf_lsm() {
	local copy=$BATS_TEST_TMPDIR/$1

	cp -R "$ROOT/kernel-patches/$1" "$copy"
	printf 'config x86_64 CONFIG_%s=y\n' BPF_JIT DEBUG_INFO_BTF SECURITY BPF_LSM \
		FUNCTION_TRACER DYNAMIC_FTRACE >>"$copy/manifest"
	echo "$copy"
}

# The scenario $1 has failed, with $2 in its message.
failed_with() {
	json_holds 'any(.findings[]; .symbol == $name and (.message | contains($text)))' \
		--arg name "$1" --arg text "$2"
}

consoles() {
	cat "$OUT"/*/boot-*.log
}

# The names of the scenarios whose name and kind, as "NAME KIND", match $1.
scenarios_matching() {
	"$PERFVET" boot --list | awk -v pattern="$1" '$1 " " $2 ~ pattern { print $1 }'
}

# Fails unless the scenarios with the status $1 are exactly the further arguments.
status_is_that_of() {
	diff <(printf '%s\n' "${@:2}" | sort) \
		<(jq -r --arg status "$1" '.boot[] | select(.status == $status) | .scenario' \
			<<<"${output:?}" | sort)
}

all_pass_but() {
	local rest

	mapfile -t rest < <(scenarios_matching . | grep -vxF -f <(printf '%s\n' "$@"))
	status_is_that_of skip "$@"
	status_is_that_of pass "${rest[@]}"
}

survived_the_long_race() {
	contains "$(consoles)" "Lock dependency validator"
	contains "$(consoles)" "KernelAddressSanitizer initialized"
	json_holds '.boot[] | select(.scenario == "hotplug-race") | .detail | startswith("200 cycles")'
}
