# SPDX-License-Identifier: GPL-2.0-only
# For the tests that boot real kernels.
# shellcheck disable=SC2016 # the dollars are jq's

# Builds and boots the bundled series for the target $1, which must pass. Sets $OUT and $output.
boot_bundled() {
	OUT=$BATS_TEST_TMPDIR/out
	perfvet_exits 0 check --kernel 6.12 --series "$ROOT/kernel-patches/6.12" --target "$1" \
		--only boot --out "$OUT" --format json || {
		cat "$OUT/report.txt"
		return 1
	}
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
