#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Anybody's series on the stock kernel: what is new, and which patch did it.

load ../lib/common
load ../lib/draft

CHAIN=kernel/events/callchain.c
UNCORE=arch/x86/events/intel/uncore.c

setup() {
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

# usage: review EXIT STAGES [OPTION]...
review() {
	perfvet_exits "$1" check --series "$SERIES" --only "$2" --format json "${@:3}"
}

# The findings that the series brought or removed must be $1: [rule, symbol, by, fixed by]...
changes_are() {
	jq -c '[.findings[] | select(.status != "existing") |
		[.rule, .symbol, .introduced_by, .fixed_by]]' <<<"$output" >&2
	json_holds "[.findings[] | select(.status != \"existing\") |
		[.rule, .symbol, .introduced_by, .fixed_by]] | sort == ([$1] | sort)"
}

add_null_pointer() {
	printf 'static __maybe_unused void *%s(void)\n{\n\treturn 0;\n}\n' "$2" | draft_append "$1"
}

@test "-ENOENT for sampling after the type matched is errno-owned, on that return alone" {
	draft_edit $UNCORE 's/(if \(hwc->sample_period\)\s+return )-EINVAL/$1-ENOENT/'
	draft_commit "wrong errno"
	review 1 pmu
	changes_are '["errno-owned", "uncore_pmu_event_init", 1, null]'
	line=$(grep -n 'if (hwc->sample_period)' "$DRAFT/$UNCORE" | cut -d: -f1)
	json_holds "[.findings[] | select(.rule == \"errno-owned\" and .file == \"$UNCORE\") | .line] ==
		[$((line + 1))]"
}

@test "a sparse warning is blamed on its patch, and one that a later patch removes is fixed" {
	add_null_pointer $CHAIN passing
	draft_commit "one"
	add_null_pointer $CHAIN lasting
	draft_commit "two"
	draft_edit $CHAIN 's/(passing\(void\)\s+\{\s+return )0/$1NULL/'
	draft_commit "three"
	review 1 sparse
	changes_are '["sparse", "lasting", 2, null], ["sparse", "passing", 1, 3]'
	json_holds '.findings[0] | . as $f | (.hunk | split("\n"))[$f.hunk_line - 1] == "+" + .source'
}

@test "shifted lines, a renamed file and a renamed function make nothing new" {
	draft_edit kernel/events/ring_buffer.c 's/\n/\n\n\n\n/; s/\b__perf_output_begin\b/begin_output/g'
	draft_commit "shift and rename"
	draft_git mv kernel/events/ring_buffer.c kernel/events/ring.c
	draft_edit kernel/events/Makefile 's/ring_buffer\.o/ring.o/'
	draft_commit "move"
	review 0 sparse,build
	changes_are ''
	json_holds '.findings | any(.file == "kernel/events/ring.c" and .symbol == "begin_output")'
}

@test "a header's warning is reported once" {
	draft_edit kernel/events/internal.h \
		's/(\{\n)(\treturn !!rb->aux_nr_pages;)/$1\tvoid *unused = 0;\n$2/'
	draft_commit "header"
	review 1 sparse,build
	changes_are '["sparse", "rb_has_aux", 1, null], ["build-warning", "rb_has_aux", 1, null]'
}

@test "one more use of a member that lacks __rcu is a note, and another member's is not" {
	draft_append $CHAIN <<-'END'
		static __maybe_unused void *peek(struct perf_event *event)
		{
		return rcu_dereference(event->rb);
		}
	END
	draft_commit "known member"
	review 0 sparse
	json_holds '[.findings[] | select(.status == "new") | .severity] == ["note"]'

	draft_edit $CHAIN 's/rcu_dereference\(event->rb\)/rcu_dereference(event->group_leader)/'
	draft_commit "other member"
	review 1 sparse
}

@test "a build that is broken between two patches fails" {
	printf 'void bisect(void);\nvoid bisect(void)\n{\n\tlater++;\n}\n' | draft_append $CHAIN
	draft_commit "use"
	draft_edit $CHAIN 's/(void bisect\(void\);)/static int later;\n$1/'
	draft_commit "define"
	review 1 build
	changes_are '["build-error", "bisect", 1, 2]'
}

@test "a patch that stops make prepare is a build-error, and no fault of the machine" {
	draft_append include/linux/sched.h <<<'#error planted'
	draft_commit "break everything"
	review 1 layout,sparse,build
	json_holds '[.findings[] | select(.status == "new") | [.rule, .file, .introduced_by]] ==
		[["build-error", "include/linux/sched.h", 1]]'
}

@test "W=1 warnings count, kernel-doc's too" {
	printf '/**\n * bare() - does nothing\n */\nvoid bare(int x)\n{\n}\n' | draft_append $CHAIN
	draft_commit "W=1"
	review 1 build
	changes_are '["build-warning", "bare", 1, null], ["build-warning", "bare", 1, null]'
}

@test "a series that does not touch perf says so, and is still compiled" {
	add_null_pointer lib/sort.c elsewhere
	draft_commit "lib"
	perfvet_exits 1 check --series "$SERIES" --skip style --format json
	changes_are '["sparse", "elsewhere", 1, null]'
	json_holds '(.notes | any(contains("does not touch perf"))) and
		([.checked[].what] | unique == ["lib/sort.c"])'
}

@test "documentation is for the style stage alone, and else not applicable, which counts only with --strict" {
	draft_append Documentation/admin-guide/perf/index.rst <<<'More.'
	draft_commit "docs"
	fake_tool make 'exit 1'
	perfvet_exits 0 check --series "$SERIES" --format json
	json_holds '(.checked | all(.stage == "style")) and (.not_applicable | length) == 1'
	perfvet_exits 2 check --series "$SERIES" --strict
}

@test "a changed header invalidates the results of the files that include it" {
	draft_append $CHAIN <<<'static __maybe_unused void *pointer = NOWHERE;'
	draft_append kernel/events/internal.h <<<'#define NOWHERE NULL'
	draft_commit "right"
	review 0 sparse
	draft_edit kernel/events/internal.h 's/NOWHERE NULL/NOWHERE 0/'
	draft_commit "wrong"
	review 1 sparse
	changes_are '["sparse", "pointer", 2, null]'
}

@test "an old sparse error does not hide a new warning in its function" {
	draft_edit kernel/events/ring_buffer.c \
		's/(\trb = rcu_dereference\(event->rb\);\n)/$1\thandle->rb = 0;\n/'
	draft_commit "after the error"
	review 1 sparse
	changes_are '["sparse", "__perf_output_begin", 1, null]'
}

@test "built-in code that needs what a later patch defines breaks bisection" {
	printf 'void not_yet(void);\nvoid (*early)(void) = not_yet;\n' | draft_append $CHAIN
	draft_commit "use"
	printf 'void not_yet(void);\nvoid not_yet(void)\n{\n}\n' | draft_append kernel/events/ring_buffer.c
	draft_commit "define"
	review 1 build
	json_holds '[.findings[] | select(.rule == "build-error") | [.introduced_by, .fixed_by]] == [[1, 2]]'
}

@test "a correct guard() is a note, and a lock that is left held beside one is not" {
	draft_append kernel/events/callchain.c <<<'static DEFINE_RAW_SPINLOCK(demo_lock);'
	printf 'void demo_%s(void);\nvoid demo_%s(void)\n{\n%b\n}\n' \
		guard guard '\tguard(raw_spinlock_irqsave)(&demo_lock);\n\tnr_callchain_events.counter++;' \
		scoped scoped '\tscoped_guard(raw_spinlock, &demo_lock)\n\t\tnr_callchain_events.counter++;' |
		draft_append kernel/events/callchain.c
	draft_commit "guard"
	perfvet_exits 0 check --series "$SERIES" --only sparse --format json
	json_holds '.findings | any(.symbol == "demo_guard" and .severity == "note")'
	printf 'void demo_held(void);\nvoid demo_held(void)\n{\n\tguard(rcu)();\n\traw_spin_lock(&demo_lock);\n}\n' |
		draft_append kernel/events/callchain.c
	draft_commit "held"
	perfvet_exits 1 check --series "$SERIES" --only sparse --format json
	json_holds '[.findings[] | select(.status == "new" and .severity != "note").symbol] == ["demo_held"]'
}

@test "a kfunc without a prototype is a note, and another such function is not" {
	printf '%s\n' '#include <linux/btf.h>' '__bpf_kfunc void demo_kfunc(void) { }' \
		'void demo_plain(void) { }' '__bpf_kfunc void' 'demo_wrapped(void) { }' |
		draft_append kernel/events/callchain.c
	draft_commit "kfuncs"
	perfvet_exits 1 check --series "$SERIES" --only sparse --format json
	json_holds '[.findings[] | select(.status == "new") | (.message | scan("demo_\\w+")) + " " + .severity] |
		sort == ["demo_kfunc note", "demo_plain warning", "demo_wrapped note"]'
}
