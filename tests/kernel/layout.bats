#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The layout stage on Debian's kernels. check.bats has the promise of the bundled series.
# shellcheck disable=SC2016 # Perl expands these

load ../lib/common
load ../lib/draft

HEADER=include/linux/perf_event.h

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

# usage: layouts EXIT FLAG...
layouts() {
	perfvet_exits "$1" check --only layout --format json "${@:2}"
}

@test "the bundled contracts hold on four targets, each with its own line size" {
	layouts 0 --kernel 6.12 --series none --target x86_64 --target i386 --target arm64 --target s390
	json_holds '.findings == [] and .unchecked == []'
	json_holds '[.contracts[] | select(.struct == "perf_sample_data")] | length == 4
		and all(.status == "holds" and .source == "probe" and .alignment == .line_size)'
	json_holds '[.contracts[] | {(.target): .line_size}] | add | .x86_64 == 64 and .s390 == 256'
	json_holds '[.contracts[] | select(.contract == "perf-core.layout" and .struct == "perf_event")
		| {(.target): .alignment}] | add | .i386 <= 8 and .arm64 == 8'
}

@test "i_mmap and its lock share a line on 6.1, and not on 6.12" {
	local example=$ROOT/layouts/examples/address-space.layout

	layouts 0 --kernel 6.1 --series none --contracts "$example"
	json_holds '.contracts[0].status == "fails" and (.findings[0] | .rule == "layout-apart"
		and .status == "existing" and .file == "include/linux/fs.h" and (.source | test("i_mmap;")))'
	layouts 0 --kernel 6.12 --series none --contracts "$example"
	json_holds '.contracts[0].status == "holds"'
}

@test "breaking a stated intent fails its patch, and the finding says what moved" {
	draft_append kernel/events/core.c <<<'/* harmless */'
	draft_commit "Leave the layout alone"
	draft_edit $HEADER 's/(\tu64\s+sample_flags;\n)/$1\tu64 wedge[8];\n/'
	draft_commit "Split the hot group"
	layouts 1 --kernel 6.12 --series "$SERIES"
	json_holds '[.findings[] | select(.severity == "error")] | length == 1 and (.[0] |
		.rule == "layout-same-line" and .symbol == "perf_sample_data" and .introduced_by == 2
		and (.detail | test("because") and test("since the base, period moved from 8 to 72"))
		and (.cure | test("^Move wedge to just after \\w+\\.$")))'
}

@test "a renamed member and a burst budget are notes, and the change is reported" {
	draft_edit $HEADER 's/(struct perf_sample_data \{.*?\s)cpu_entry;/$1cpu_slot;/s;
		s/(\t__u32\s+orig_type;\n)/$1\tu64 ballast[256];\n/'
	draft_edit kernel/events/core.c 's/data->cpu_entry/data->cpu_slot/g'
	draft_commit "Rename and grow"
	layouts 0 --kernel 6.12 --series "$SERIES"
	json_holds '[.findings[] | [.rule, .severity, .status]] | sort ==
		[["layout-missing", "note", "new"], ["layout-size", "note", "new"]]'
	json_holds '[.structs[].struct] | sort == ["perf_event", "perf_sample_data"]'
	json_holds 'any(.structs[].changes[]; startswith("ballast is new: 2048 bytes"))'
}

@test "a kernel that lacks a struct of the bundled contracts does not fail" {
	local file

	for file in $HEADER kernel/events/{internal.h,core.c,ring_buffer.c}; do
		draft_edit "$file" 's/struct perf_buffer\b/struct perf_ring/g'
	done
	draft_commit "Rename the buffer"
	layouts 0 --kernel 6.12 --series "$SERIES"
	json_holds '[.findings[] | [.rule, .severity, .symbol]] | unique == [["layout-missing", "note", "perf_buffer"]]'
}

@test "a contract that cannot be evaluated is no pass, though the base is no better" {
	local text

	draft_append include/linux/perf_lone.h <<<'struct perf_lone { struct undefined_here inner; };'
	draft_commit "Add a header that does not compile alone"
	for text in 'perf_event { same-line count cuont }' 'perf_evnet { max-size 1 }' 'perf_lone { max-size 1 }'; do
		echo "struct $text" >own.layout
		layouts 2 --kernel 6.12 --series "$SERIES" --contracts own.layout
		json_holds '.checked == [] and (.unchecked | length) == 1'
	done
}

@test "a series may add the member that a contract names, and is blamed for removing one" {
	draft_edit $HEADER 's/(struct perf_sample_data \{.*?\s)cpu_entry;/$1cpu_slot;/s'
	draft_commit "Rename a member"
	echo 'struct perf_sample_data { same-line cpu_slot }' >own.layout
	layouts 0 --kernel 6.12 --series "$SERIES" --contracts own.layout
	sed -i s/cpu_slot/cpu_entry/ own.layout
	layouts 1 --kernel 6.12 --series "$SERIES" --contracts own.layout
	json_holds '[.findings[] | [.rule, .introduced_by]] == [["layout-missing", 1]]'
}

@test "a struct is found wherever it is, or the reason is given" {
	cat >own.layout <<-'END'
		struct swevent_htable { max-size 4096 }
		struct cpu_hw_events in arch/x86/events/perf_event.h { max-holes 4096 }
		struct paiext_map { max-size 1 }
		struct arm_ccn { max-size 1 }
		struct perf_cgroup_info { max-size 1 }
		typedef atomic_t { max-size 4 }
	END
	layouts 0 --kernel 6.12 --series none --contracts own.layout
	json_holds '[.contracts[].status] ==
		["holds", "holds", "not_applicable", "not_applicable", "not_applicable", "holds"]'
	json_holds '[.not_applicable[].why] | join(" ") | contains("another architecture")
		and contains("does not build") and contains("not defined with this config")'
}

@test "on top of the bundled series, the advice and the blame are for the last patch's members" {
	draft_stack_on "$ROOT/kernel-patches/6.12"
	draft_edit $HEADER 's/\tatomic_t\s+sample_disable[^\n]*\n/\tu64 wedge[8];\n$&/; s/\tstruct list_head\s+event_entry;\n/$&\tint hot;\n/'
	draft_edit kernel/events/core.c 's/^static int __perf_event_overflow\(.*?\t\treturn 0;\n/$&\tevent->hot++;\n/ms'
	draft_commit "Add two members"
	layouts 1 --series "$ROOT/kernel-patches/6.12" --series "$SERIES"
	json_holds '(.patches | length) as $last | [.findings[] | select(.status == "new" and .severity != "note")]
		| all(.introduced_by == $last) and any(.rule == "layout-same-line" and (.cure | test("^Move wedge ")))
		and any(.rule == "layout-footprint" and (.message | test("new member hot")))'
}

@test "an event from kzalloc() breaks the promise" {
	draft_stack_on "$ROOT/kernel-patches/6.12"
	draft_edit kernel/events/core.c \
		's/event = kmem_cache_alloc_node\(perf_event_cache,[^;]*;/event = kzalloc(sizeof(*event), GFP_KERNEL);/'
	draft_commit "Allocate events from kmalloc"
	layouts 1 --series "$ROOT/kernel-patches/6.12" --series "$SERIES"
	json_holds '[.findings[] | select(.status == "new" and .severity != "note")] | length == 1 and (.[0] |
		.rule == "alloc-unaligned" and .symbol == "perf_event_alloc" and (.source | test("kzalloc"))
		and .file == "kernel/events/core.c")'
}

@test "every struct of the built vmlinux agrees with pahole" {
	layouts 0 --link --out out
	run -0 make -s -C "$ROOT" layout-agreement VMLINUX="$PWD/out/x86_64/vmlinux"
	[[ $output =~ [0-9]{4}\ structs\ agree ]]
}
