#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# perfvet doctor, with the real tools.

load ../lib/common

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
