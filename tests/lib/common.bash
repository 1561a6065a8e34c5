# SPDX-License-Identifier: GPL-2.0-only
# Shared by the bats tests: load ../lib/common
# shellcheck disable=SC2154 # bats' run sets status, output and stderr

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export ROOT
export PERFVET=${PERFVET:-$ROOT/build/perfvet}

# Runs perfvet, and fails unless it exits with $1. Sets $output and $stderr.
perfvet_exits() {
	local expected=$1

	shift
	run --separate-stderr "$PERFVET" "$@"
	if ((status != expected)); then
		printf 'expected exit %s, got %s\n%s\n' "$expected" "$status" "$stderr" >&2
		return 1
	fi
}

# Fails unless the jq filter is true of $output. Further arguments go to jq.
json_holds() {
	local filter=$1

	shift
	if [[ -z $output ]] || ! jq -e "$@" "$filter" <<<"$output" >/dev/null; then
		echo "not true of the result: $filter" >&2
		return 1
	fi
}

# Fails unless $1 holds the text $2.
contains() {
	if [[ $1 != *"$2"* ]]; then
		printf 'expected to find: %s\nin: %s\n' "$2" "$1" >&2
		return 1
	fi
}

lacks() {
	if [[ $1 == *"$2"* ]]; then
		printf 'did not expect: %s\nin: %s\n' "$2" "$1" >&2
		return 1
	fi
}

private_cache() {
	export PERFVET_CACHE=$BATS_TEST_TMPDIR/cache
}

# Puts a shell script with the body $2 first on PATH, under the name $1.
fake_tool() {
	mkdir -p "$BATS_TEST_TMPDIR/fakes"
	printf '#!/bin/sh\n%s\n' "$2" >"$BATS_TEST_TMPDIR/fakes/$1"
	chmod +x "$BATS_TEST_TMPDIR/fakes/$1"
	PATH=$BATS_TEST_TMPDIR/fakes:$PATH
}

# Leaves on PATH everything but the program $1.
hide_tool() {
	local dir dirs=() kept=() copy

	IFS=: read -ra dirs <<<"$PATH"
	for dir in "${dirs[@]}"; do
		if [[ -e $dir/$1 ]]; then
			copy=$(mktemp -d "$BATS_TEST_TMPDIR/path.XXXXXX")
			cp -sn "$(realpath "$dir")"/* "$copy" 2>/dev/null || true
			rm -f "$copy/$1"
			dir=$copy
		fi
		kept+=("$dir")
	done
	PATH=$(IFS=: && echo "${kept[*]}")
}

# Prints the path of a pristine tree of Debian's kernel $1 (6.12 or 6.1). Never write to it.
kernel_tree() {
	"$PERFVET" cache source "$1"
}
