#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The boot stage around a scripted QEMU. tests/kernel/boot.bats has the real one.
# It is unconfined, to take its script from the environment and to leave what it saw.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031 # run sets stderr; $THEN is for the script

load ../lib/common

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	export SEEN=$PWD
	echo kernel >image
	printf 'CONFIG_%s=y\n' X86_64 PERF_EVENTS BLK_DEV_INITRD BINFMT_ELF PRINTK DEVTMPFS PROC_FS \
		SYSCTL SYSFS SMP SERIAL_8250_CONSOLE ACPI HOTPLUG_CPU HIGH_RES_TIMERS >.config
	fake_tool qemu-system-x86_64 "exec '$ROOT/tests/data/boot/qemu' \"\$@\""
	local compiler='while [ "$1" != -o ]; do shift; done; echo program >"$2"'
	fake_tool gcc "$compiler"
	fake_tool x86_64-linux-gnu-gcc "$compiler"
	fake_tool perf :
}

boot_exits() {
	perfvet_exits "$1" boot image --no-sandbox --format json "${@:2}"
}

statuses_are() {
	json_holds '[.boot[].status] | join(" ") == $all' --arg all "$1"
}

only_finding_is() {
	json_holds '[.findings[] | [.rule, .symbol, .key] | join(" ")] == [$it]' --arg it "$1"
}

@test "by default only the scenarios of a stock kernel run, with no network and no KVM" {
	boot_exits 0
	json_holds 'any(.checked[]; .what == "count" and .stage == "boot" and .target == "x86_64")'
	json_holds 'all(.boot[]; .scenario | test("^(mute|filter|align|multiplex)") | not)'
	contains "$(cat boots)" "-accel tcg"
	contains "$(cat boots)" "-nic none"
}

@test "the clock is counted, but for an old x86 kernel or with --parallel" {
	sed -i '1i # Linux/x86 6.12.1 Kernel Configuration' .config
	boot_exits 0
	boot_exits 0 --parallel
	sed -i 's/6\.12\.1/6.1.100/' .config
	boot_exits 0
	[[ $(grep -oE 'icount|thread=[a-z]+' boots | xargs) == "icount thread=multi thread=single" ]]
}

@test "a scenario for another target or config is not applicable, with the reason" {
	boot_exits 0 --scenario count,multiplex,hotplug-kexec
	json_holds '[.not_applicable[].why] == ["needs the target arm64", "needs CONFIG_KEXEC=y"]'
	boot_exits 2 --scenario count,multiplex --strict
}

@test "a kernel that cannot run the guest is no pass" {
	sed -i /INITRD/d .config
	boot_exits 2
	json_holds '.unchecked[0] | .cause == "no-config" and (.why | contains("CONFIG_BLK_DEV_INITRD=y"))'
}

@test "a failed scenario is a finding that quotes the console" {
	AT=sample THEN='echo a clue; say "# failed: no samples"; result="not ok"' \
		boot_exits 1 --scenario count,sample,inherit
	only_finding_is "boot-failed sample failed"
	json_holds '.findings[0] | (.message | contains("no samples")) and (.detail | contains("a clue"))'
	statuses_are "pass fail pass"
}

@test "a warning fails a scenario that says ok, and is reported once" {
	AT='*[te]' THEN='echo "WARNING: CPU: 0 PID: $i at kernel/events/core.c:7 demo+0x1/0x2"' \
		boot_exits 1 --scenario count,sample
	only_finding_is "boot-splat demo WARNING"
	json_holds '.findings[0] | .file == "kernel/events/core.c" and .line == 7'
	statuses_are "fail fail"
}

@test "a hang is stopped though the kernel chatters, and the rest run on a new boot" {
	AT=sample THEN='while sleep 0.1; do echo chatter; done' \
		boot_exits 1 --scenario count,sample,inherit --timeout 2
	only_finding_is "boot-failed sample hung"
	statuses_are "pass fail pass"
}

@test "the deadline is for each step, not for the whole boot" {
	AT=count THEN='for _ in {1..12}; do sleep 0.2; say "# busy"; done' \
		boot_exits 0 --scenario count --timeout 2
}

@test "a guest that keeps dying leaves the rest unchecked" {
	AT='[cit]*' THEN='exit 0' boot_exits 1 --scenario count,inherit,throttle,probe
	statuses_are "fail fail fail skip"
	json_holds '[.unchecked[].what] == ["probe"]'
}

@test "a silent guest fails" {
	AT=boot THEN='exit 0' boot_exits 1
	only_finding_is "boot-failed boot died"
	json_holds '.checked == []'
}

@test "a bad shutdown fails the scenario that asked for it, or else stands alone" {
	AT=shutdown THEN='exit 0' boot_exits 1 --scenario count,hotplug-reboot
	only_finding_is "boot-failed hotplug-reboot died"
	AT=shutdown THEN='exit 0' boot_exits 1 --scenario count
	only_finding_is "boot-failed shutdown died"
}

@test "the guest's probe reports under its own rule" {
	AT=probe THEN='say "# errno demo task demo answers ENOENT"; result="not ok"' boot_exits 1
	only_finding_is "probe-errno demo task"
}

@test "a QEMU that fails or is missing is unchecked, and blames no kernel" {
	AT=sample THEN='echo "out of memory" >&2; exit 1' boot_exits 2
	json_holds '.findings == [] and (.unchecked[0].why | contains("out of memory"))'
	rm fakes/qemu-system-x86_64
	hide_tool qemu-system-x86_64
	boot_exits 2
	contains "$output" "install the package qemu-system-x86"
}

@test "a guest that does not compile is unchecked" {
	fake_tool gcc 'echo "cannot find -lc" >&2; exit 1'
	cp fakes/gcc fakes/x86_64-linux-gnu-gcc
	boot_exits 2
	json_holds '.checked == [] and (.unchecked[0].why | contains("libc6-dev"))'
}

@test "without a perf, only its own scenario is unchecked" {
	boot_exits 2 --all
	json_holds '[.unchecked[].what] == ["hotplug-perf-stat"]'
	json_holds 'any(.checked[]; .what == "hotplug-late-cpu")'
}

@test "a console in --out names no builder, and a log of the user's is kept" {
	AT=count THEN='echo "Linux version 6.12.0 (marker@marker) in /home/marker/linux/x.c"' \
		boot_exits 0 --out out
	contains "$(cat out/logs/boot-x86_64-plain.log)" '6.12.0 (user@host) in x.c'
	echo mine >out/logs/boot-x86_64-plain.log
	boot_exits 2 --out out
	[[ $(<out/logs/boot-x86_64-plain.log) == mine ]]
}

@test "a pass is cached by image, guest and QEMU, and a failure never" {
	AT=count THEN='result="not ok"' boot_exits 1
	boot_exits 0
	boot_exits 0 --out out
	[[ $(wc -l <boots) == 2 ]]
	contains "$(cat out/logs/boot-x86_64-plain.log)" "ok 1 count"
	echo other >image
	boot_exits 0
	echo "# newer" >>fakes/qemu-system-x86_64
	boot_exits 0
	mkdir -p data/checks
	cp -r "$ROOT/checks/guest" data/checks
	echo >>data/checks/guest/init.c
	PERFVET_DATA=data boot_exits 0
	[[ $(wc -l <boots) == 5 ]]
}

@test "cpio reads the initramfs" {
	boot_exits 0
	run -0 cpio --list --verbose --numeric-uid-gid -F initramfs-*
	[[ $output =~ -rwxr-xr-x\ +1\ 0\ +0\ +8\ .*\ init ]]
	[[ $output =~ crw-------.*\ 5,\ +1\ .*\ dev/console ]]
}

@test "bad usage names the cause and the fix" {
	boot_exits 2 --scenario cuont
	contains "$stderr" "no scenario 'cuont'; see 'perfvet boot --list'"
	PERFVET_BOOT_TIMEOUT=soon boot_exits 2
	contains "$stderr" "PERFVET_BOOT_TIMEOUT is 'soon'"
	echo CONFIG_RISCV=y >riscv
	boot_exits 2 --config riscv
	contains "$stderr" "riscv is not the config of an x86_64 or arm64 kernel"
	rm .config
	boot_exits 2
	contains "$stderr" "name it with --config"
}

@test "--list gives each scenario its kind and what it shows" {
	perfvet_exits 0 boot --list
	grep -qE '^count +stock +Software events count' <<<"$output"
	grep -qE '^mute-ioctl +series +Muted events' <<<"$output"
}
