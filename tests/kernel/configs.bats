#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Code that the target's config leaves out must not pass in silence.

load ../lib/common
load ../lib/draft

CSPMU=drivers/perf/arm_cspmu
DRIVER=drivers/perf/arm_dmc620_pmu.c

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

review() {
	perfvet_exits "$1" check --series "$SERIES" --only build --format json "${@:2}"
}

# Some error must be new, and match the jq condition $1.
has_error() {
	json_holds ".findings | any(.rule == \"build-error\" and .status == \"new\" and $1)"
}

@test "a new driver is compiled as a module, and for 32 bits too" {
	draft_edit include/linux/cpuhotplug.h 's/(\tCPUHP_AP_PERF_ONLINE,\n)/$1\tCPUHP_AP_PERF_DEMO,\n/'
	draft_edit drivers/perf/Kconfig \
		's/\nendmenu\s*$/\nconfig DEMO\n\ttristate "Demo"\n\tdepends on ARM64 || COMPILE_TEST\n\nendmenu\n/'
	draft_append drivers/perf/Makefile <<<'obj-$(CONFIG_DEMO) += demo.o'
	draft_append drivers/perf/demo.c <<-'END'
		#include <linux/module.h>
		#include <linux/perf_event.h>
		u64 demo(u64 total, u64 count);
		u64 demo(u64 total, u64 count)
		{
		perf_event_task_tick();
		perf_pmu_unregister(NULL);
		dev_err(NULL, "a macro defines and exports this\n");
		return total / count + CPUHP_AP_PERF_DEMO;
		}
		MODULE_LICENSE("GPL");
		MODULE_DESCRIPTION("Demo");
	END
	draft_commit "new driver"
	review 1
	has_error '.line == 6 and .target == "x86_64:allmodconfig" and (.message | test("not exported"))'
	has_error '.line == 9 and .target == "i386:allmodconfig" and (.message | test("__udivdi3"))'
	json_holds '[.findings[] | select(.status == "new")] | length == 2'
}

@test "every includer of a touched private header is compiled" {
	draft_edit $CSPMU/arm_cspmu.h 's/\bget_name\b/name_of/'
	draft_edit $CSPMU/arm_cspmu.c 's/\bget_name\b/name_of/g'
	draft_commit "rename a callback"
	review 1
	has_error ".file == \"$CSPMU/nvidia_cspmu.c\""
}

@test "a block that needs an option turned off gets a config without it" {
	printf '#ifndef CONFIG_KPROBES\nstatic int x = nothing;\n#endif\n' |
		draft_append kernel/events/callchain.c
	draft_commit "no kprobes"
	review 1
	has_error '.target == "x86_64+CONFIG_KPROBES=n"'
}

@test "a block that no config compiles is unchecked, but #if 0 and other machines do not count" {
	printf '#if 0\nold\n#endif\n#ifdef CONFIG_SPARC64\nother\n#endif\n' | draft_append $DRIVER
	draft_append arch/sparc/kernel/perf_event.c <<<'int other;'
	draft_commit "dead"
	review 0
	json_holds '.not_applicable | length == 3'
	printf '#ifdef NEVER_DEFINED\nunseen\n#endif\n' | draft_append $DRIVER
	draft_commit "unseen"
	review 2
	json_holds '.unchecked | length == 1 and (.[0].what | contains("NEVER_DEFINED"))'
}

@test "a file that no Makefile builds is unchecked, and a Makefile without its file an error" {
	draft_append kernel/events/orphan.c <<<'int orphan;'
	draft_commit "orphan"
	review 2
	json_holds '.unchecked[0] | .what == "kernel/events/orphan.c" and (.why | contains("Makefile"))'
	draft_append kernel/events/Makefile <<<'obj-y += orphan.o absent.o'
	draft_commit "absent"
	review 1
	has_error '.file == "kernel/events/absent.c" and .introduced_by == 2'
}

@test "what the target builds in, but can be a module, may use only exported symbols; each use is placed" {
	printf 'void (*tick)(void) = perf_event_task_tick;\n' |
		draft_append arch/x86/events/intel/uncore_nhmex.c
	echo 'static inline void demo_fork(void) { perf_event_fork(NULL); }' | draft_append arch/x86/events/intel/demo.h
	printf '#include "demo.h"\nvoid demo(void);\nvoid demo(void)\n{\n\tdemo_fork();\n}\n' |
		draft_append arch/x86/events/intel/uncore_nhmex.c
	draft_commit "unexported"
	review 1 --out out
	has_error '.target == "x86_64:allmodconfig" and (.message | contains("perf_event_task_tick")) and
		(.source | contains("(*tick)"))'
	has_error '(.message | test("perf_event_fork.*demo_fork"))'
	contains "$(cat out/mail/0001.eml)" $'> +\tdemo_fork();\n\nas a module'
}

@test "a Makefile that misspells an object's suffix is an error" {
	draft_edit $CSPMU/Makefile 's/(-y\s*:=.*\.o)$/$1x/m'
	draft_commit "suffix"
	review 1
	has_error '(.message | contains(".ox"))'
}

@test "a new assembly file passes, and a Makefile's bad flag does not" {
	draft_append kernel/events/demo.S <<<'.text'
	draft_append kernel/events/Makefile <<<'obj-y += demo.o'
	draft_commit "assembly"
	review 0
	json_holds '.checked | any(.what == "kernel/events/demo.S")'
	draft_append kernel/events/Makefile <<<'CFLAGS_callchain.o += -fbogus'
	draft_commit "flag"
	review 1
	has_error '.file == "kernel/events/callchain.c" and .introduced_by == 2'
}
