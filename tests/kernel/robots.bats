#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What the build robots report, on mainline and with no option given. Each patch has one fault.
# shellcheck disable=SC2016 # make's and Perl's variables

load ../lib/common
load ../lib/draft

# Adds the module $1, whose code is standard input, as a patch of that name.
add_module() {
	{
		printf '#include <linux/%s.h>\n' module platform_device "${@:2}"
		cat
		printf 'MODULE_%s("GPL");\n' LICENSE DESCRIPTION
	} | draft_append "drivers/perf/$1.c"
	draft_append drivers/perf/Makefile <<<"obj-\$(CONFIG_DEMO) += $1.o"
	draft_commit "$1"
}

# Prints a function of the name $1 that nothing can optimise away, with the body $2.
global() {
	printf 'int %s(int n);\nint %s(int n)\n{\n%b\n}\n' "$1" "$1" "$2"
}

draft_drivers() {
	shopt -s lastpipe
	draft_begin "$(kernel_tree latest)" "$BATS_FILE_TMPDIR/drivers"
	draft_edit drivers/perf/Kconfig \
		's/^endmenu/config DEMO\n\ttristate "Demo"\n\tdepends on ARM64 || COMPILE_TEST\n\n$&/m'
	{
		echo 'MODULE_IMPORT_NS("DMA_BUF");'
		global demo_clean '\treturn IS_ENABLED(CONFIG_DMA_SHARED_BUFFER) && dma_buf_get(n);'
	} | add_module clean dma-buf
	printf '%s\n' 'static const struct platform_device_id demo_ids[] = { { .name = "demo" } };' \
		'MODULE_DEVICE_TABLE(platform, demo_ids);' | add_module table
	global demo_import '\treturn IS_ENABLED(CONFIG_DMA_SHARED_BUFFER) && dma_buf_get(n);' |
		add_module import dma-buf
	{
		printf 'static noinline int __init demo_early(int n)\n{\n\treturn printk("%%d", n) + jiffies;\n}\n'
		global demo_late '\treturn demo_early(n) + 1;'
	} | add_module section
	global demo_crc '\treturn crc16(0, NULL, n);' | add_module dependency crc16
	global demo_unset '\tint error;\n\n\tif (n)\n\t\terror = 1;\n\treturn error;' | add_module unset
	global demo_frame '\tchar text[4096];\n\n\treturn sprintf(text, "%d", n) + printk("%s", text);' |
		add_module frame
	printf '__used static const int demo_%s[] = {\n\t[%s] = -1,\n\t[1] = 1,\n};\n' map '0 ... 3' twice 1 |
		add_module override
	{
		echo 'int demo_absent(void);'
		global demo_nothing '\tudelay(30000);\n\treturn demo_absent();'
	} | add_module nothing delay
	global demo_x86 '\treturn n + boot_cpu_data.x86;' | add_module x86
}

draft_core() {
	draft_begin "$(kernel_tree latest)" "$BATS_FILE_TMPDIR/core"
	printf 'u64 demo(u64 a, u64 b);\nu64 demo(u64 a, u64 b)\n{\n\treturn a / b;\n}\n' |
		draft_append kernel/events/callchain.c
	draft_commit division
	global demo_kvm '\tperf_get_x86_pmu_capability(NULL);\n\treturn n;' |
		draft_append arch/x86/events/intel/cstate.c
	draft_commit kvm
	{
		printf '#ifdef CONFIG_SMP\nstatic int demo_many(void)\n{\n\treturn 2;\n}\n#endif\n'
		global demo_outside '\treturn demo_many();'
	} | draft_append arch/x86/events/msr.c
	draft_commit outside
	{
		printf '#ifdef CONFIG_KPROBES\nstatic int demo_probes(void)\n{\n\treturn 2;\n}\n#endif\n'
		printf '#ifdef CONFIG_DEBUG_FS\n%s\n#endif\n' "$(global demo_other '\treturn demo_probes();')"
	} | draft_append arch/x86/events/probe.c
	draft_commit other
	printf '#ifdef CONFIG_SMP\n%s\n#endif\n' "$(global demo_far '\treturn n;')" | draft_append arch/x86/events/utils.c
	{
		echo 'int demo_far(int n);'
		global demo_near '\treturn demo_far(n);'
	} | draft_append kernel/events/callchain.c
	draft_commit far
	global demo_start '\treturn n + zhaoxin_pmu_init();' | draft_append arch/x86/events/utils.c
	draft_commit init
}

setup_file() {
	for name in drivers core; do
		draft_$name
		"$PERFVET" check --kernel latest --series "$SERIES" --only build --format json \
			>"$BATS_FILE_TMPDIR/$name.json" 2>"$BATS_FILE_TMPDIR/$name.log" || true
	done
}

# The series $1 has a finding that is blamed on its patch $2, and the jq condition $3 holds of all such.
blames() {
	output=$(jq --arg patch "$2" '(.patches[] | select(.subject == $patch).number) as $number |
		[.findings[] | select(.introduced_by == $number)]' "$BATS_FILE_TMPDIR/$1.json")
	json_holds "length > 0 and all(.status == \"new\" and $3)"
}

@test "a clean driver draws nothing, in any form" {
	output=$(cat "$BATS_FILE_TMPDIR/drivers.json")
	json_holds '.findings | all(.introduced_by != 1)'
	json_holds '[.checked[] | select(.what == "drivers/perf/clean.c").target | sub("[+]CONFIG.*"; "")] | sort ==
		["arm64:allmodconfig", "i386:allmodconfig", "x86_64:allmodconfig", "x86_64:allmodconfig+clang",
		"x86_64:minimal"]'
}

@test "modpost finds a device table without its end" {
	blames drivers table '.rule == "build-error" and (.message | contains("not terminated")) and
		(.source | contains("demo_ids[]"))'
}

@test "modpost finds a namespace that is not imported" {
	blames drivers import '.rule == "build-error" and (.message | contains("DMA_BUF")) and .symbol == "demo_import"'
}

@test "modpost finds a section mismatch" {
	blames drivers section '(.message | contains("section mismatch")) and .symbol == "demo_late"'
	json_holds 'length == 1'
}

@test "modpost finds the use of an export that is for KVM alone" {
	blames core kvm '.rule == "build-error" and (.message | contains("module:kvm")) and .symbol == "demo_kvm"'
}

@test "the minimal config shows a missing dependency, and the cure names the option" {
	blames drivers dependency '.rule == "build-error" and (.target | contains("minimal")) and
		(.message | contains("crc16")) and (.cure | contains("CRC16"))'
}

@test "clang finds a variable that is unset on one path" {
	blames drivers unset '(.target | endswith("+clang")) and (.message | contains("uninitialized"))'
}

@test "a stack frame over the limit is one warning, for gcc and clang" {
	blames drivers frame '.rule == "build-warning" and (.message | contains("frame"))'
	json_holds 'length == 1'
}

@test "an entry that overrides its table's default is a note, and one that is there twice is not" {
	blames drivers override '(.severity == "note") == (.symbol == "demo_map")'
	json_holds 'length == 2'
}

@test "a driver that builds only under COMPILE_TEST fails on its own architecture" {
	blames drivers x86 '.rule == "build-error" and .target == "arm64:allmodconfig"'
}

@test "a 64-bit division in the core is found" {
	blames core division '.rule == "build-error" and (.message | contains("__udivdi3"))'
}

@test "a function under an #ifdef may not be used outside it, nor under another" {
	blames core outside '.rule == "build-error" and (.message | contains("demo_many"))'
	blames core other '(.message | contains("demo_probes"))'
	json_holds 'any(.rule == "build-error" and .symbol == "demo_other")'
}

@test "nor in another file, where only a link would miss it" {
	blames core far '.rule == "build-error" and .symbol == "demo_near" and (.cure | contains("SMP"))'
}

@test "a call of another file's __init code is a section mismatch" {
	blames core init '(.message | contains("section mismatch")) and .symbol == "demo_start"'
}

@test "a name that nothing defines, and a udelay() that is too long, are errors" {
	blames drivers nothing '.rule == "build-error"'
	json_holds 'map(.key) | sort == ["needs __bad_udelay", "needs demo_absent"]'
}

@test "a finding is told before the last tree is compiled" {
	contains "$(sed '/+clang: compiling/q' "$BATS_FILE_TMPDIR/drivers.log")" 'found in patch 2: drivers/perf/table.c'
}

@test "without its own compiler or clang, the clean driver passes, and the report says what was left out" {
	hide_tool aarch64-linux-gnu-gcc
	for clang in $(compgen -c clang | grep -Ex 'clang(-[0-9]+)?' | sort -u); do
		hide_tool "$clang"
	done
	perfvet_exits 0 check --kernel latest --series "$BATS_FILE_TMPDIR/drivers/series/0001-clean.patch" \
		--only build --format json
	json_holds '[.not_applicable[] | select(.cause == "no-tool")] | length == 2'
	json_holds '.notes | any(contains("TARGETS=arm64")) and any(contains("with clang"))'
}
