#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Footprints on Debian's 6.12: the command, the hot paths under "check", and the uapi.
# tests/unit/test_trace.c has the forms of C, and tests/full/footprint.bats the other proofs.
# shellcheck disable=SC2016,SC2154 # Perl and jq expand these; bats' run sets stderr

load ../lib/common
load ../lib/draft
load ../lib/footprint

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

@test "the overflow path is the one that a reading of the source gives" {
	perfvet_exits 0 footprint --kernel 6.12 --from __perf_event_overflow perf_event --format json
	overflow_is_as_read
	json_holds '.footprints[0] | .from == ["__perf_event_overflow"] and .target == "x86_64"
		and .starts == [range(0; 64; 8)] and .lines_always.mean < .lines_usual.mean
		and .lines_usual.mean < .lines.mean and .lines.min < .lines.max
		and any(.not_followed[]; .call == "overflow_handler" and .indirect)'
	perfvet_exits 0 footprint --kernel 6.12 --from __perf_event_overflow perf_event_output perf_event
	grep -qE '\| W! +hw\.interrupts$' <<<"$output"
	grep -qE '\| R +rb ' <<<"$output"
	contains "$output" 'overflow_handler, from __perf_event_overflow(): it is an indirect call'
}

@test "a footprint that cannot be had is an error with its cause" {
	perfvet_exits 2 footprint --from __perf_event_overflwo perf_event
	contains "$stderr" 'no C file defines __perf_event_overflwo()'
	perfvet_exits 2 footprint --from perf_event_cgroup_output perf_event
	contains "$stderr" 'this config compiles no perf_event_cgroup_output()'
	echo 'struct perf_event { path p from perf_event_cgroup_output }' >own.layout
	perfvet_exits 2 check --only layout --series none --contracts own.layout
	perfvet_exits 2 footprint --from perf_output_begin pmu
	contains "$stderr" 'it reaches none'
}

@test "a hot member far from the others is a warning on its patch, and the advice silences it" {
	local neighbour

	add_member orig_type 'u64 cold;'
	draft_commit "Add a cold member"
	add_member child_mutex 'atomic_t muted;'
	echo 'bool perf_is_muted(struct perf_event *event) { return atomic_read(&event->muted); }' |
		draft_append kernel/events/callchain.c
	on_overflow 'extern bool perf_is_muted(struct perf_event *); if (perf_is_muted(event)) return 0;'
	draft_commit "Mute samples"
	layouts 1 --out out
	json_holds '[.findings[] | select(.rule == "layout-footprint")] | length == 1 and (.[0] |
		.severity == "warning" and .introduced_by == 2 and (.source | test("muted"))
		and (.message | test("new member muted, the overflow path .* lines .* instead of")))'
	grep -q '<title>overflow always reads muted</title>' out/report.html
	grep -q 'class="crossed"><title>[a-z_]*: [0-9]* bytes at [0-9]*; before, in line' out/report.html

	neighbour=$(jq -r '.findings[] | select(.rule == "layout-footprint").cure
		| capture("^Move muted .* after (?<name>\\w+)\\.").name' <<<"$output")
	draft_edit "$HEADER" 's/\tatomic_t muted;\n//'
	add_member "$neighbour" 'atomic_t muted;'
	draft_commit "Take the advice"
	layouts 0
	json_holds 'all(.findings[]; .status == "fixed" and .fixed_by == 3)'

	perfvet_exits 0 show --kernel 6.12 --series "$SERIES" perf_event
	grep -qE '\| R! +muted +atomic_t +<- new$' <<<"$output"
	contains "$output" '<- crossed from line'
}

@test "beside the handler a member costs no line, and a written one is falsely shared" {
	add_member overflow_handler_context 'u64 hits;'
	add_member orig_type 'u64 errors;'
	on_overflow 'event->hits++; if (unlikely(!regs)) event->errors++;'
	draft_commit "Count overflows"
	layouts 0
	json_holds '[.findings[] | [.rule, .severity]] == [["layout-false-sharing", "note"]]
		and (.findings[0].message | test("hits, which the overflow path writes, .*overflow_handler"))'
	json_holds '[.footprints[] | select(.path == "overflow").members[] | {(.name): .when}] | add
		| .hits == "always" and .errors == "rarely"'
}

@test "a cold member that parts hot ones is named, and so is an old one that turns hot" {
	add_member overflow_handler_context 'u64 wedge[16];'
	draft_edit "$CORE" 's/^(static void\s+event_sched_out\(.*?)(\tif \(event->state != )/$1\tevent->orig_type++;\n$2/ms'
	draft_commit "Wedge and count"
	layouts 1
	json_holds '[.findings[] | select(.rule == "layout-footprint").message] | length == 2
		and any(test("new member wedge, the overflow path"))
		and any(test("now that it writes orig_type, the context_switch path"))'
}

@test "a looser alignment that adds a worse start is a note" {
	draft_edit "$HEADER" 's/(^struct perf_sample_data \{.*?^\}) ____cacheline_aligned;/$1;/ms'
	draft_commit "Drop the alignment"
	echo 'struct perf_sample_data { path prepare from perf_prepare_sample }' >own.layout
	layouts 0 --contracts own.layout
	json_holds '[.findings[] | select(.rule == "layout-footprint") | [.severity, .introduced_by]] == [["note", 1]]
		and any(.findings[]; .message | test("with its new alignment, the prepare path"))'
}

@test "a contract budgets a path, and holds a declared group to it" {
	local lines

	perfvet_exits 0 footprint --from perf_output_begin perf_buffer --format json
	lines=$(jq '.footprints[0].lines.max' <<<"$output")
	draft_edit kernel/events/internal.h 's/\t[^\n]*\snr_pages;[^\n]*\n/\t__cacheline_group_begin(read);\n$&\tint unused;\n\t__cacheline_group_end(read);\n/'
	draft_commit "Declare a group"
	cat >own.layout <<-END
		struct perf_buffer {
			note path begin from perf_output_begin
			path read_only reads from perf_output_begin
			max-lines @begin $((lines + 1))
			max-lines @begin 1
			cacheline-group read
			inside @read @read_only
			inside @read_only @read
		}
	END
	layouts 1 --contracts own.layout
	json_holds '[.contracts[0].statements[1:][].status] == ["holds", "fails", "fails", "fails"]'
	json_holds '[.findings[] | select(.rule == "layout-group" and .status == "new").message]
		| any(test("unused is in @read, and outside @read_only"))
		and any(test("paused is in @read_only, and outside @read"))
		and all(test("nr_pages|head") | not)'
}

@test "a path whose file does not compile, or whose dump is not understood, is unchecked" {
	draft_append kernel/events/ring_buffer.c <<<'not C'
	draft_commit "Break the ring buffer"
	layouts 2
	json_holds 'any(.unchecked[]; .cause == "build-failed" and (.why | test("ring_buffer.c")))'

	# This puts a place before each operand of the dump.
	KCFLAGS=-fdump-tree-profile_estimate-lineno perfvet_exits 2 footprint --from perf_output_begin perf_buffer
	contains "$stderr" "does not understand this compiler's GIMPLE"
}

@test "each struct that a series edits is compared, and show and diff need no object" {
	draft_edit "$HEADER" 's/struct perf_cpu_context \{\n/$&\tchar first[512];\n/'
	draft_edit drivers/perf/arm-ccn.c 's/struct arm_ccn_component \{\n/$&\tu64 spare;\n/'
	draft_commit "Grow two structs"
	perfvet_exits 0 check --only layout --kernel 6.12 --series "$SERIES"
	output=$(tr -s ' \n' ' ' <<<"$output")
	[[ $output =~ perf_cpu_context\ changed.*number\ of\ cachelines\ went.*slab\ size.*first\ is\ new ]]
	[[ $output =~ arm_ccn_component\ changed.*spare\ is\ new ]]

	perfvet_exits 1 diff --kernel 6.12 --series "$SERIES" --exit-code --format json
	json_holds '[.structs[].struct] | sort == ["arm_ccn_component", "perf_cpu_context"]'
	perfvet_exits 0 show --kernel 6.12 perf_sample_weight
	contains "$output" "union perf_sample_weight"
	perfvet_exits 0 show --kernel 6.12 --contract perf_cpu_context
	echo "$output" >own.layout
	layouts 1 --contracts own.layout
	json_holds 'any(.findings[]; .rule == "layout-size" and .introduced_by == 1)'
}

@test "a patch may extend the uapi, and each way to break it is an error on its patch" {
	draft_edit "$UAPI" 's/(\t__u64\s+config3;[^\n]*\n)/$1\t__u64 config9;\n/;
		s/#define PERF_ATTR_SIZE_VER8\s+(\d+)[^\n]*\n/$&."#define PERF_ATTR_SIZE_VER9 (PERF_ATTR_SIZE_VER8 + 8)\n"/e;
		s/__reserved_1(\s*): (\d+);/"added : 1, __reserved_1 : ".($2 - 1).";"/e'
	draft_commit "Extend the attribute"
	draft_edit "$UAPI" 's/\t__u64 config9;\n/$&\t__u64 unannounced;\n/'
	draft_commit "Forget the constant"
	draft_edit "$UAPI" 's/\t__u64\s+aux_size;\n/$&\tunsigned long wide;\n/'
	draft_commit "Add a long"
	draft_edit "$UAPI" 's/\t__u32\s+lock;/\t__u64 early;\n$&/; s/(\s)spec(\s*):\s*2,/$1spec:3,/; s/reserved\s*:\s*31;/reserved:30;/;
		s/(PERF_ATTR_SIZE_VER5\s+)112/${1}116/; s/(__BIG_ENDIAN_BITFIELD\)\n.*?mem_rsvd\s*:\s*\d+,)/$1 mem_more : 1,/s'
	draft_edit "$UAPI" 's/^struct perf_ns_link_info \{/struct __attribute__((aligned(4))) perf_new { __u32 a; __u64 b; };\n$&/m'
	draft_commit "Insert and widen"
	echo 'struct perf_event_header { max-size 8 }' >own.layout
	layouts 1 --contracts own.layout
	json_holds 'all(.findings[]; .rule == "layout-abi" and .severity == "error" and .status == "new")'
	json_holds '[.findings[] | "\(.introduced_by) \(.message)"] | all(test("^1") | not)
		and any(test("^4 .*VER5 is no longer the published 112"))
		and any(test("^4 union perf_mem_data_src on big-endian machines: mem_more moves"))
		and any(test("^4 struct perf_new: after a, b is at byte 4 on 32 bits and at byte 8 on 64"))
		and any(test("^2 struct perf_event_attr: with unannounced, .* no PERF_ATTR_SIZE_VER"))
		and any(test("^3 .*mmap_page: wide has 4 bytes on 32 bits and 8 on 64"))
		and any(test("^4 .*mmap_page: early moves lock from byte 8 to byte 16"))
		and any(test("^4 struct perf_branch_entry: spec went from 2 to 3 bits"))'
}
