#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# perfvet doctor, with the real tools.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy

setup() {
	private_cache
}

@test "a machine that setup prepared is ready" {
	perfvet_exits 0 doctor --target x86_64 --target arm64
	for tool in gcc pahole sparse spatch qemu-system-x86_64 qemu-system-aarch64; do
		grep -q "^ok  *$tool " <<<"$output"
	done
}

@test "missing and silent tools are named with their packages" {
	hide_tool pahole
	for tool in sparse spatch qemu-system-x86_64; do
		fake_tool $tool 'exit 0'
	done
	perfvet_exits 2 doctor
	grep '^MISSING  *pahole .*package dwarves' <<<"$output"
	grep '^BROKEN  *spatch .*printed nothing' <<<"$output"
	contains "${lines[-1]}" 'dwarves sparse coccinelle qemu-system-x86'
}

@test "a cross compiler is needed only for its target" {
	hide_tool s390x-linux-gnu-gcc
	perfvet_exits 0 doctor
	contains "$output" 'only for --target s390'
	perfvet_exits 2 doctor --target s390:defconfig
	contains "${lines[-1]}" gcc-s390x-linux-gnu
}

@test "a pahole that prints the struct and then fails is judged as a check judges it" {
	local pahole

	pahole=$(command -v pahole)
	fake_tool pahole "$pahole \"\$@\"; exit 1"
	perfvet_exits 0 doctor
	fake_tool pahole "$pahole \"\$@\"; exit 3"
	perfvet_exits 2 doctor
	grep '^BROKEN  *pahole ' <<<"$output"
}

@test "a compiler that cannot link the guest statically is not ready" {
	fake_tool gcc "case \$* in *-static*) echo 'cannot find -lc' >&2; exit 1;; esac
		exec $(command -v gcc) \"\$@\""
	perfvet_exits 2 doctor
	grep '^BROKEN  *x86_64 guest ' <<<"$output"
	contains "${lines[-1]}" libc6-dev
}

@test "in a checkout whose kbuild does not work, it is not ready, but setup leaves the verdict to the check" {
	toy_fixture "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR/repo"
	perfvet_exits 2 doctor
	grep '^BROKEN  *kernel ' <<<"$output"
	perfvet_exits 0 setup
	contains "$stderr" 'cannot be prepared'
}
