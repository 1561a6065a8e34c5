#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What the bundled series touch compiles, with no W=1 warning of their own, in the
# configurations that no target has. And they work on 32-bit Arm.

load ../lib/common

UNCORE=(arch/x86/events/intel/uncore.o arch/x86/events/intel/uncore_snb.o)
TEST_DRIVERS=(drivers/perf/test_pmu.o kernel/events/test_client.o)

setup_file() {
	local series name

	for series in 6.12 mainline; do
		cp -R --reflink=auto "$(kernel_tree "${series/mainline/latest}")/." "$BATS_FILE_TMPDIR/$series"
		chmod -R u+w "$BATS_FILE_TMPDIR/$series"
		while read -r name; do
			GIT_CEILING_DIRECTORIES=$BATS_FILE_TMPDIR git -C "$BATS_FILE_TMPDIR/$series" \
				apply "$ROOT/kernel-patches/$series/$name"
		done <"$ROOT/kernel-patches/$series/series"
	done
}

use_series() {
	PATCHES=$ROOT/kernel-patches/$1 SOURCE=$BATS_FILE_TMPDIR/$1
}

kbuild() {
	local cross=

	[[ $ARCH != arm64 ]] || cross=aarch64-linux-gnu-
	[[ $ARCH != arm ]] || cross=arm-linux-gnueabihf-
	env -u MAKEFLAGS make -s -j"$(nproc)" -C "$SOURCE" O="$OBJECTS" ARCH="$ARCH" \
		CROSS_COMPILE="$cross" "$@"
}

# Configures the target $1 with the series' options, then sets each further
# argument: NAME=y, NAME=m or NAME=n. Fails if Kconfig overrules one.
configure() {
	local setting

	ARCH=$1 OBJECTS=$SOURCE-$1
	shift
	kbuild tinyconfig >/dev/null
	{
		cat "$ROOT"/ci/targets/{common,"$ARCH"}.config
		sed -n 's/^config .*\(CONFIG_\)/\1/p' "$PATCHES/manifest" | grep -v BTF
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
		if grep -qxF -- "+$(sed -n "${line}p" "$file")" "$PATCHES"/*.patch; then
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

@test "each series compiles without SMP" {
	for series in 6.12 mainline; do
		use_series $series
		configure x86_64 SMP=n HOTPLUG_CPU=n
		compiles_quietly kernel/events/{core,hw_breakpoint}.o kernel/trace/bpf_trace.o \
			arch/x86/events/{core,intel/core,intel/uncore_model}.o "${UNCORE[@]}" "${TEST_DRIVERS[@]}"
	done
}

@test "each series compiles without BPF, tracing or sysctl" {
	for series in 6.12 mainline; do
		use_series $series
		configure x86_64 BPF_SYSCALL=n BPF_EVENTS=n FTRACE=n PROC_SYSCTL=n SYSCTL=n
		compiles_quietly kernel/events/{core,hw_breakpoint}.o "${TEST_DRIVERS[@]}"
	done
}

@test "each series compiles as modules, which leaves out the uncore model" {
	for series in 6.12 mainline; do
		use_series $series
		configure x86_64 PERF_EVENTS_INTEL_UNCORE=m PERF_EVENTS_INTEL_UNCORE_MODEL=n \
			PERF_TEST_PMU=m PERF_TEST_CLIENT=m
		compiles_quietly "${UNCORE[@]}" "${TEST_DRIVERS[@]}"
		run -0 nm --undefined-only "${UNCORE[@]/#/$OBJECTS/}"
		lacks "$output" uncore_model
	done
}

# x86 cannot turn perf off.
@test "users of the changed headers compile without PERF_EVENTS" {
	for series in 6.12 mainline; do
		use_series $series
		configure arm64 PERF_EVENTS=n PERF_TEST_PMU=n PERF_TEST_CLIENT=n BPF_SYSCALL=y
		compiles_quietly kernel/{cpu,fork}.o kernel/bpf/{arraymap,verifier}.o
	done
}

@test "a warning on a line of the series is noticed" {
	use_series 6.12
	configure x86_64 PERF_TEST_PMU=y
	sed '/\.filter_match\t=/d' "$SOURCE/drivers/perf/test_pmu.c" >"$SOURCE/drivers/perf/unhooked.c"
	run -0 kbuild W=1 drivers/perf/unhooked.o
	contains "$(our_warnings)" test_pmu_filter_match
}

boot_arm() {
	kbuild zImage
	timeout 120 qemu-system-arm -M virt -cpu cortex-a15 -smp 2 -nographic -nic none -no-reboot \
		-kernel "$OBJECTS/arch/arm/boot/zImage" -initrd initrd -append 'console=ttyAMA0 panic=-1' </dev/null | tee console
	grep -q 'plain: 1 hits' console
}

@test "a kept breakpoint on 32-bit Arm fires after a hotplug, but not if it starts before the dynamic states" {
	cd "$BATS_TEST_TMPDIR"
	arm-linux-gnueabihf-gcc -static -O2 -D_GNU_SOURCE -I"$ROOT/checks" -o init \
		"$ROOT/tests/lib/arm_breakpoint.c" "$ROOT"/checks/guest/{event,system,tap,work}.c
	echo init | cpio --quiet -o -H newc >initrd
	use_series 6.12
	# There only the kernel's own counters may bind a breakpoint to a CPU. Let ours stand for one.
	sed -i 's/if (!bp->hw.target)/if (0)/' "$SOURCE/arch/arm/kernel/hw_breakpoint.c"
	configure arm {HOTPLUG_CPU,HAVE_HW_BREAKPOINT,VFP,VFPv3,NEON,BLK_DEV_INITRD,BINFMT_ELF,DEVTMPFS}=y \
		{TTY,SERIAL_AMBA_PL011,SERIAL_AMBA_PL011_CONSOLE,ARM_THUMB,COMPAT_32BIT_TIME}=y \
		{BPF_SYSCALL,FTRACE,KPROBES,MODULES,VT,DEBUG_INFO_DWARF5}=n DEBUG_INFO_NONE=y
	boot_arm
	grep -q 'kept: 1 hits' console
	sed -i 's/^\(\t*\)cpuctx->starting = true;/\1__perf_cpu_context_online();/' "$SOURCE/kernel/events/core.c"
	boot_arm
	grep -q 'kept: 0 hits' console
}
