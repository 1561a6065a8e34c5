#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The main job, and the promise of the bundled series.

load ../lib/common
load ../lib/draft

HEADER=include/linux/perf_event.h

setup_file() {
	cd "$ROOT" || return
	make -s check OUT="$BATS_FILE_TMPDIR/out" >"$BATS_FILE_TMPDIR/report" \
		2>"$BATS_FILE_TMPDIR/progress" || echo $? >"$BATS_FILE_TMPDIR/failed"
}

setup() {
	OUT=$BATS_FILE_TMPDIR/out BUNDLED=$ROOT/kernel-patches/6.12
	PATCHES=$(grep -c '^[^#]' "$BUNDLED/series")
	draft_begin "$(kernel_tree 6.12)" "$BATS_TEST_TMPDIR"
	cd "$BATS_TEST_TMPDIR" || return
}

# The draft, on top of the bundled series, must fail with rule $1 blamed on it.
stacked_fails_with() {
	perfvet_exits 1 check --series "$BUNDLED" --series "$SERIES" --only "${2:-layout}" --format json
	json_holds "[.findings[] | select(.status == \"new\" and .severity != \"note\")] |
		any(.rule == \"$1\") and all(.introduced_by == $((PATCHES + 1)))"
}

@test "make check passes, with every stage checked and nothing unchecked" {
	cat "$BATS_FILE_TMPDIR/report" "$BATS_FILE_TMPDIR/progress"
	[[ ! -e $BATS_FILE_TMPDIR/failed ]]
	output=$(<"$OUT/result.json")
	json_holds ".verdict == \"pass\" and .unchecked == [] and (.patches | length) == $PATCHES"
	json_holds '[.checked[].stage] | unique == ["boot", "build", "layout", "pmu", "sparse", "style"]'
	json_holds '[.checked[] | select(.stage == "build") | .what] |
		contains(["kernel/events/core.o", "arch/x86/events/intel/uncore.o"])'
}

@test "the stock sparse warnings are existing, and fail nothing" {
	output=$(<"$OUT/result.json")
	json_holds '[.findings[] | select(.rule == "sparse" and .status == "existing")] | length > 20'
}

@test "the promise is judged on the linked vmlinux, and the report quotes pahole" {
	output=$(<"$OUT/result.json")
	json_holds '[.contracts[] | select(.promised)] |
		length > 0 and all(.source == "vmlinux" and .status == "holds")'
	grep -E 'atomic_t +sample_disable.*/\* +[0-9]+ +4 \*/' "$BATS_FILE_TMPDIR/report"
	grep -E ' overflow_handler\b.*/\* +[0-9]+ +8 \*/' "$BATS_FILE_TMPDIR/report"
	pahole -C perf_event "$OUT/x86_64/vmlinux" | grep sample_disable
	[[ -s $OUT/x86_64/image ]]
}

@test "the bulk of that kernel was compiled without its Makefiles, and so can serve other series" {
	# A tainted build has no ccache, and preparing a tree compiles some tens of files.
	CCACHE_DIR=$(dirname "$(kernel_tree 6.12)")/../../ccache/confined run -0 ccache --print-stats
	(($(awk '$1 == "cache_miss" { print $2 }' <<<"$output") > 600))
}

@test "a second run starts no make, and gives the same result" {
	fake_tool make 'exit 1'
	PERFVET_TRACE=1 perfvet_exits 0 check --format json
	# shellcheck disable=SC2154 # bats' run sets stderr
	lacks "$stderr" ' s: make '
	diff <(jq -S '.findings, .checked' <<<"$output") <(jq -S '.findings, .checked' "$OUT/result.json")
}

@test "padding between the two members is blamed on its patch" {
	draft_stack_on "$BUNDLED"
	draft_edit $HEADER 's/(\tatomic_t\s+sample_disable;)/\tchar pad[64];\n$1/'
	draft_commit "pad"
	stacked_fails_with layout-same-line
}

@test "an ordinary sample touches the four lines that the contract lists" {
	perfvet_exits 0 footprint --series "$BUNDLED" --format json \
		--from __perf_event_overflow perf_event_output_forward perf_event
	json_holds '.footprints[0].lines_usual.max == 4'
	perfvet_exits 0 layout "$OUT/x86_64/vmlinux" --contracts "$ROOT/layouts/sample-path.layout"
}

@test "a member of the sample path that leaves its line breaks the budget of four" {
	draft_stack_on "$BUNDLED"
	draft_edit $HEADER 's/(\tstruct perf_buffer\s+\*rb;\n)((?:.*\n)*?)(.*rb_entry;)/\tvoid *spare;\n$2$1$3/'
	draft_commit "move"
	stacked_fails_with layout-lines
}

@test "renaming the member fails, although the base lacks it too" {
	draft_stack_on "$BUNDLED"
	draft_edit $HEADER 's/\bsample_disable\b/mute_level/'
	draft_edit kernel/events/core.c 's/->sample_disable\b/->mute_level/g'
	draft_commit "rename"
	stacked_fails_with layout-missing
}

@test "losing the alignment fails, although the base lacks it too" {
	draft_stack_on "$BUNDLED"
	draft_edit $HEADER 's/(overflow_handler) ____cacheline_aligned/$1/'
	draft_edit kernel/events/core.c 's/(KMEM_CACHE\(perf_event, )SLAB_HWCACHE_ALIGN \| /$1/'
	draft_commit "unalign"
	stacked_fails_with layout-aligned
}

@test "deleting the test PMU's hook gives filter-missing" {
	draft_stack_on "$BUNDLED"
	draft_edit drivers/perf/test_pmu.c 's/^[^\n]*\.filter_match\s*=[^\n]*\n//mg'
	draft_commit "drop the hook"
	stacked_fails_with filter-missing pmu
}

@test "the naive placement on the stock struct gives layout-same-line" {
	draft_edit $HEADER 's/(\*overflow_handler_context;\n)/$1\tatomic_t *sample_disable;\n/'
	draft_commit "naive"
	perfvet_exits 1 check --series "$SERIES" --only layout --format json
	json_holds '.findings | any(.rule == "layout-same-line" and .severity == "error" and
		.symbol == "perf_event" and .introduced_by == 1)'
}

@test "for another series the promise is not applicable" {
	draft_append kernel/events/core.c <<<'/* a comment */'
	draft_commit "comment"
	perfvet_exits 0 check --series "$SERIES" --only layout --format json
	json_holds '.not_applicable | any(.stage == "layout" and (.what + .why | test("sample.disable")))'
}

@test "a newer Debian kernel that refuses a patch is drift, and no fault of the series" {
	mkdir drifted
	cp "$BUNDLED"/{series,*.patch} drifted
	sed -i 's/^-\tperf_overflow_handler_t/-\tno_such_type/' drifted/0001-*.patch
	echo 'tested-on 6.12.1-1' >drifted/manifest
	perfvet_exits 2 check --series drifted --format json
	json_holds '.findings == [] and (.unchecked[0].why | contains("drifted"))'

	echo "tested-on $(dpkg-query -W -f '${Version}' linux-source-6.12)" >drifted/manifest
	perfvet_exits 1 check --series drifted --format json
	json_holds '.findings[0] | .rule == "apply-failed" and .introduced_by == 1'
}

@test "a manifest that promises to fix an unknown scenario is an error" {
	draft_append kernel/events/core.c <<<'/* a comment */'
	draft_commit "comment"
	echo 'fixes hotplug-laeder' >"$SERIES/manifest"
	perfvet_exits 2 check --series "$SERIES" --only boot
	contains "$stderr" "manifest: there is no scenario 'hotplug-laeder'"
}

@test "an option that does not survive olddefconfig is unchecked" {
	draft_append kernel/events/core.c <<<'/* a comment */'
	draft_commit "comment"
	echo 'config CONFIG_INET=y' >"$SERIES/manifest"
	perfvet_exits 2 check --series "$SERIES" --only sparse --format json
	json_holds '[.unchecked[].what] == ["CONFIG_INET=y"]'
}
