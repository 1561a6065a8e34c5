#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What the bundled series touches compiles, with no W=1 warning of its own, in
# the configurations that no target has.

load ../lib/common

UNCORE=(arch/x86/events/intel/uncore.o arch/x86/events/intel/uncore_snb.o)
TEST_DRIVERS=(drivers/perf/test_pmu.o kernel/events/test_client.o)

setup_file() {
	local patches=$ROOT/kernel-patches/6.12 tree name

	tree=$(kernel_tree 6.12)
	export SOURCE=$BATS_FILE_TMPDIR/source
	cp -R --reflink=auto "$tree/." "$SOURCE"
	chmod -R u+w "$SOURCE"
	while read -r name; do
		GIT_CEILING_DIRECTORIES=$BATS_FILE_TMPDIR git -C "$SOURCE" apply "$patches/$name"
	done <"$patches/series"
}

kbuild() {
	local cross=

	[[ $ARCH != arm64 ]] || cross=aarch64-linux-gnu-
	env -u MAKEFLAGS make -s -j"$(nproc)" -C "$SOURCE" O="$OBJECTS" ARCH="$ARCH" \
		CROSS_COMPILE="$cross" "$@"
}

# Configures the target $1 with the series' options, then sets each further
# argument: NAME=y, NAME=m or NAME=n. Fails if Kconfig overrules one.
configure() {
	local setting

	ARCH=$1 OBJECTS=$BATS_FILE_TMPDIR/$1
	shift
	kbuild tinyconfig >/dev/null
	{
		cat "$ROOT"/ci/targets/{common,"$ARCH"}.config
		sed -n 's/^config .*\(CONFIG_\)/\1/p' "$ROOT/kernel-patches/6.12/manifest"
		printf 'CONFIG_%s\n' "$@"
	} >>"$OBJECTS/.config"
	kbuild olddefconfig 2>/dev/null
	for setting; do
		if [[ $setting == *=n ]]; then
			run -1 grep "^CONFIG_${setting%n}[ym]" "$OBJECTS/.config"
		else
			grep -qx "CONFIG_$setting" "$OBJECTS/.config"
		fi
	done
	kbuild prepare W=1
}

# Prints the warnings in $output that are about a line that the series adds. Stock has others.
our_warnings() {
	local file line rest

	while IFS=: read -r file line rest; do
		if grep -qxF -- "+$(sed -n "${line}p" "$file")" "$ROOT"/kernel-patches/6.12/*.patch; then
			echo "$file:$line:$rest"
		fi
	done < <(grep '^/.*: warning: ' <<<"$output")
}

compiles_quietly() {
	local object

	run -0 kbuild W=1 "$@"
	lacks "$(our_warnings)" warning
	for object; do
		[[ -s $OBJECTS/$object ]]
	done
}

@test "the series compiles without SMP" {
	configure x86_64 SMP=n HOTPLUG_CPU=n
	compiles_quietly kernel/events/{core,hw_breakpoint}.o kernel/trace/bpf_trace.o \
		arch/x86/events/{core,intel/core,intel/uncore_model}.o "${UNCORE[@]}" "${TEST_DRIVERS[@]}"
}

@test "the series compiles without BPF, tracing or sysctl" {
	configure x86_64 BPF_SYSCALL=n BPF_EVENTS=n FTRACE=n PROC_SYSCTL=n SYSCTL=n
	compiles_quietly kernel/events/{core,hw_breakpoint}.o "${TEST_DRIVERS[@]}"
}

@test "the series compiles as modules, which leaves out the uncore model" {
	configure x86_64 PERF_EVENTS_INTEL_UNCORE=m PERF_EVENTS_INTEL_UNCORE_MODEL=n \
		PERF_TEST_PMU=m PERF_TEST_CLIENT=m
	compiles_quietly "${UNCORE[@]}" "${TEST_DRIVERS[@]}"
	run -0 nm --undefined-only "${UNCORE[@]/#/$OBJECTS/}"
	lacks "$output" uncore_model
}

# x86 cannot turn perf off.
@test "users of the changed headers compile without PERF_EVENTS" {
	configure arm64 PERF_EVENTS=n PERF_TEST_PMU=n PERF_TEST_CLIENT=n BPF_SYSCALL=y
	compiles_quietly kernel/{cpu,fork}.o kernel/bpf/{arraymap,verifier}.o
}

@test "a warning on a line of the series is noticed" {
	configure x86_64 PERF_TEST_PMU=y
	sed '/\.filter_match\t=/d' "$SOURCE/drivers/perf/test_pmu.c" >"$SOURCE/drivers/perf/unhooked.c"
	run -0 kbuild W=1 drivers/perf/unhooked.o
	contains "$(our_warnings)" test_pmu_filter_match
}
