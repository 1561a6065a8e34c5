#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Footprints against a second source, on other kernels and machines, and on real regressions.
# shellcheck disable=SC2016,SC2154 # Perl and jq expand these; bats' run sets stderr

load ../lib/common
load ../lib/draft
load ../lib/footprint

export KERNEL_UNDER_TEST=latest

setup() {
	draft_begin "$(kernel_tree latest)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

@test "sparse finds the same loads and stores on the overflow path" {
	"$ROOT/tests/lib/prepare-tree" "$(kernel_tree 6.12)" "$PWD/obj"
	# sparse prints nothing for a file with an error, and core.c mixes address spaces.
	printf '#define %s unused\n' noderef 'address_space(x)' >plain.h
	# Without this, an atomic ends in an "asm goto", whose label sparse takes for dead.
	echo '#define __GCC_ASM_FLAG_OUTPUTS__ 1' >>plain.h
	make -C obj C=2 CHECK="sparse -ventry -include $PWD/plain.h" kernel/events/core.o >ir 2>/dev/null
	perfvet_exits 0 footprint --kernel 6.12 --target "x86_64:$PWD/obj/.config" \
		--from __perf_event_overflow perf_event --format json
	echo "$output" >result.json
	jq 'del(.footprints[0].members[] | select(.name == "event_limit"))' result.json >short.json
	run -0 "$ROOT/tests/lib/sparse_footprint.py" __perf_event_overflow result.json <ir
	[[ $output =~ ^[0-9]{2}\ accesses$ ]]
	run -0 "$ROOT/tests/lib/sparse_footprint.py" __perf_event_overflow short.json <ir
	contains "$output" 'only sparse writes'
}

@test "the overflow path is the same on mainline and on arm64" {
	local kernel

	for kernel in latest:x86_64 latest:arm64 6.12:arm64; do
		perfvet_exits 0 footprint --kernel "${kernel%:*}" --target "${kernel#*:}" \
			--from __perf_event_overflow perf_event --format json
		overflow_is_as_read
	done
}

@test "every function of the core that takes an event can be traced" {
	{
		echo 'struct perf_event { missing note'
		perl -0ne 'print "path $1 from $1\n" while /^(?:[a-z][^\n;(]*[ *])?([a-z_]\w+)\([^;{]*struct perf_event \*[^;{]*\)\n\{/mg' \
			"$DRAFT_BASE/$CORE" | sort -u
		echo '}'
	} >all.layout
	perfvet_exits 0 check --only layout --kernel latest --series none --contracts all.layout \
		--target x86_64 --target arm64 --format json
	json_holds '.unchecked == [] and (.footprints | length) > 400'
}

@test "with clang a budget on a path is unchecked, and the bundled paths are not applicable" {
	LLVM=1 perfvet_exits 0 check --only layout --kernel 6.12 --series none --format json
	json_holds 'any(.not_applicable[]; .cause == "no-tool" and (.why | test("GIMPLE")))'
	echo 'struct perf_event { path p from __perf_event_overflow; max-lines @p 1 }' >own.layout
	LLVM=1 perfvet_exits 2 check --only layout --kernel 6.12 --series none --contracts own.layout
}

# Undoes "fs: place f_ref to 3rd cache line in struct file to resolve false sharing".
@test "the reference count of a file goes back beside f_op" {
	draft_edit include/linux/fs.h 's/(^struct file \{\n)(.*?)(\tfile_ref_t\s+f_ref;\n)/$1$3$2/ms'
	draft_commit "Put the count first"
	echo 'struct file { assume-aligned line; path read from vfs_read; path put from fput }' >own.layout
	layouts 0 --contracts own.layout
	json_holds 'any(.findings[]; .rule == "layout-false-sharing" and .introduced_by == 1
		and (.message | test("f_ref, which the put path writes, now shares a line with .*f_op")))'
}

# Undoes a part of "sched: Reorder some fields in struct rq".
@test "the capacity of a run queue leaves the line that the load balancer reads" {
	draft_edit kernel/sched/sched.h 's/(^struct rq \{.*?)(\tunsigned long\s+cpu_capacity;\n)(.*?\n)(\tstruct balance_callback\s+\*balance_callback;\n)/$1$3$2$4/ms;
		s/(^struct rq \{.*?)(\tunsigned int\s+ttwu_pending;\n)(.*?\n)(\tunsigned int\s+clock_update_flags;\n)/$1$3$2$4/ms'
	draft_commit "Scatter what the balancer reads"
	echo 'struct rq in kernel/sched/sched.h { path balance from update_sg_lb_stats idle_cpu }' >own.layout
	layouts 1 --contracts own.layout
	json_holds 'any(.findings[]; .rule == "layout-footprint" and .severity == "warning"
		and (.message | test("moved member ttwu_pending, the balance path")))'
}

# Undoes "tcp: move tp->scaling_ratio to tcp_sock_read_txrx group".
@test "scaling_ratio of a TCP socket is filed outside its groups again" {
	draft_edit include/linux/tcp.h 's/(\tu8\s+scaling_ratio;[^\n]*\n)(.*?\t__cacheline_group_end\(tcp_sock_write_rx\);\n)/$2$1/s'
	draft_edit net/ipv4/tcp.c 's/\tCACHELINE_ASSERT_GROUP_MEMBER\([^;]*scaling_ratio\);\n//'
	draft_commit "Misfile a member"
	cat >own.layout <<-'END'
		struct tcp_sock in include/linux/tcp.h {
			path window reads from __tcp_select_window
			cacheline-group tcp_sock_read_tx tcp_sock_read_txrx tcp_sock_read_rx
			cacheline-group tcp_sock_write_tx tcp_sock_write_txrx tcp_sock_write_rx
			group read @tcp_sock_read_tx @tcp_sock_read_txrx @tcp_sock_read_rx
			group write @tcp_sock_write_tx @tcp_sock_write_txrx @tcp_sock_write_rx
			inside @window inet_conn @read @write
		}
	END
	layouts 1 --contracts own.layout --target x86_64:defconfig
	json_holds '[.findings[] | select(.status == "new")] | length == 1 and (.[0] | .rule == "layout-group"
		and (.message | test("scaling_ratio is in @window")) and (.cure | test("^Move scaling_ratio ")))'
}
