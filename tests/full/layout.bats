#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The layout stage on the targets and configs that "make test" leaves out.

load ../lib/common
load ../lib/layout

# usage: hold_on KERNEL TARGET...
hold_on() {
	local targets=("${@:2}")

	perfvet_exits 0 check --only layout --format json --kernel "$1" --series none \
		"${targets[@]/#/--target=}"
	json_holds '.findings == [] and .unchecked == []'
	json_holds "[.contracts[] | select(.struct == \"perf_sample_data\" and .status == \"holds\")]
		| length == ${#targets[@]}"
}

@test "the bundled contracts hold on arm, riscv and powerpc" {
	hold_on 6.12 arm riscv powerpc
	json_holds '[.contracts[] | {(.target): .line_size}] | add | .powerpc == 128'
}

@test "they hold with lockdep, and with a defconfig whose debug info is reduced" {
	hold_on 6.12 x86_64:debug x86_64:defconfig arm64:defconfig s390:defconfig
}

@test "they hold on 6.1 with 32 bits, long lines and lockdep" {
	hold_on 6.1 i386 s390 arm64:debug
}

@test "a user's config decides the line size" {
	printf 'CONFIG_%s=y\n' 64BIT SMP PERF_EVENTS MPSC >"$BATS_TEST_TMPDIR/config"
	hold_on 6.12 "x86_64:$BATS_TEST_TMPDIR/config"
	json_holds 'all(.contracts[]; .line_size == 128)'
}

@test "random structs get the oracle's verdicts on seven architectures, from both compilers" {
	local seed=100 line triplet flag

	while read -r line triplet flag; do
		for dwarf in -gdwarf-4 -gdwarf-5; do
			oracle $((seed++)) 200 "$line" "$triplet-gcc" ${flag:+"$flag"} $dwarf
			perfvet_exits 0 show --cross-check "$BATS_TEST_TMPDIR/types.o"
			oracle $((seed++)) 200 "$line" clang --target="$triplet" ${flag:+"$flag"} $dwarf
		done
	done <<-'END'
		64 x86_64-linux-gnu
		64 x86_64-linux-gnu -m32
		64 aarch64-linux-gnu
		64 arm-linux-gnueabihf
		64 riscv64-linux-gnu
		128 powerpc64le-linux-gnu
		256 s390x-linux-gnu
	END
}

@test "each case gives the same verdicts and fixes with clang" {
	for file in "$ROOT"/tests/data/layout/cases/*.c; do
		"$ROOT/tests/lib/layout-case" "$file" clang
	done
}

@test "the bundled contracts hold on 6.1 and on mainline" {
	local version

	for version in 6.1 latest; do
		perfvet_exits 0 check --only layout --format json --kernel $version --series none
		json_holds '.findings == [] and .unchecked == [] and any(.contracts[]; .status == "holds")'
	done
}
