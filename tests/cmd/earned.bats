#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# A pass must be earned, and a tool's failure is nobody's bug. The kbuild is a made-up one.
# shellcheck disable=SC2154,SC2016 # run sets stderr; $(...) is for make and for the fake tools

load ../lib/common
load ../lib/draft

DEMO=drivers/perf/demo.c

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$ROOT/tests/data/sandbox/kbuild" tree
	new_series
}

new_series() {
	draft_begin "$PWD/tree" "$(mktemp -d "$PWD/draft.XXXXXX")"
}

# One more patch, which adds the line $2 to the file $1.
patch_adding() {
	draft_append "$1" <<<"$2"
	draft_commit 'add a line'
}

# usage: review EXIT STAGES [OPTION]...
review() {
	perfvet_exits "$1" check --kernel tree --series "$SERIES" --only "$2" --format json "${@:3}"
}

brings_error() {
	json_holds ".findings | any(.rule == \"build-error\" and .status == \"new\" and $1)"
}

# While the file "ill" exists, the tool $1 runs the script $2 on a source that says ILL.
ill_tool() {
	fake_tool "$1" "real=$(command -v "$1"); for file; do :; done
if [ -e '$PWD/ill' ] && grep -qs ILL \"\$file\"; then $2; fi
exec \$real \"\$@\""
	touch ill
}

tool_failed() {
	json_holds '.findings == [] and (.unchecked | length > 0 and all(.cause == "tool-failed"))'
}

@test "a Makefile that names a folder which is not there is a build-error" {
	patch_adding kernel/Makefile 'obj-y += absent/'
	review 1 build
	brings_error '.file == "kernel/Makefile" and (.message | contains("kernel/absent/"))'
}

@test "so is one that loses the line which says what an object is made of" {
	printf 'parts := exit.o\nobj-y += $(or $(parts),whole.o)\n' >tree/kernel/Makefile
	draft_edit kernel/Makefile 's/^parts.*\n//'
	draft_commit 'drop the parts'
	review 1 build
	brings_error '(.message | contains("kernel/whole.o"))'
}

@test "so is a deleted Makefile" {
	draft_take kernel/Makefile
	rm "$DRAFT/kernel/Makefile"
	draft_commit 'delete'
	review 1 build
	brings_error '.introduced_by == 1'
}

@test "a Makefile is checked only where make has read it" {
	patch_adding kernel/Makefile '# a comment'
	patch_adding nowhere/Makefile 'obj-y += absent/'
	review 0 build
	json_holds '(.checked | any(.what == "kernel/Makefile") and all(.what != "nowhere/Makefile")) and
		[.not_applicable[].what] == ["nowhere/Makefile"]'
}

@test "after a patch that breaks make, no later one passes, even if that is waived" {
	patch_adding drivers/perf/Makefile '$(error planted)'
	patch_adding $DEMO 'int broken = ;'
	review 1 build --out out
	json_holds '[.unchecked[] | [.cause, .patch]] | unique == [["build-failed", 1], ["build-failed", 2]]'
	perfvet_exits 2 report out --patch 2
	echo 'build-error drivers/perf/Makefile - known' >waivers
	review 2 build --waivers waivers
}

@test "a patch to a file that an earlier one broke does not pass, though a later one fixes it" {
	patch_adding $DEMO 'int broken = ;'
	patch_adding $DEMO 'int unseen;'
	draft_edit $DEMO 's/broken = ;/broken;/'
	draft_commit fix
	review 1 build --out out
	perfvet_exits 2 report out --patch 2
	perfvet_exits 0 report out --patch 3
}

@test "whatever C includes is code, by any name" {
	local name

	for name in include/dt-bindings/ids.h include/linux/table.inc drivers/perf/events.def; do
		install -D /dev/stdin tree/$name <<<'#define FIRST 1'
		printf '#include "../../%s"\nint id = FIRST;\n' $name >tree/$DEMO
		new_series
		draft_edit $name 's/FIRST/OTHER/'
		draft_commit rename
		review 1 build
		brings_error ".file == \"$DEMO\""
	done
	new_series
	patch_adding drivers/perf/notes.txt 'FIRST'
	review 0 build
	json_holds '.not_applicable | any(.what == "drivers/perf/notes.txt" and .cause == "not-kernel-code")'
}

@test "so is a file that only a macro names" {
	local macro

	echo '#define FIRST 1' >tree/drivers/perf/events.def
	for macro in '"events.def"' 'QUOTE(events.def)' 'NAME(events)'; do
		printf '%s\n' '#define QUOTE(text) #text' '#define NAME(stem) QUOTE(stem.def)' \
			"#define TABLE $macro" '#include TABLE' 'int id = FIRST;' >tree/$DEMO
		new_series
		draft_edit drivers/perf/events.def 's/FIRST/OTHER/'
		draft_commit rename
		review 1 build
		brings_error ".file == \"$DEMO\""
	done
	new_series
	patch_adding drivers/perf/notes.de 'FIRST'
	review 0 build
}

@test "Rust is kernel code that was not checked" {
	patch_adding drivers/perf/demo.rs 'fn main() {}'
	review 2 build
	json_holds '[.unchecked[].what] == ["drivers/perf/demo.rs"]'
}

@test "a header is checked only if a file that includes it was" {
	echo 'int first;' >tree/drivers/perf/demo.h
	printf '#include "demo.h"\nint broken = ;\n' >tree/$DEMO
	patch_adding drivers/perf/demo.h 'int second;'
	review 2 build
	json_holds '.checked | all(.what != "drivers/perf/demo.h")'
}

@test "a compiler that runs short brings no finding, and the next run is right" {
	ill_tool gcc 'case " $* " in *" -c "*) ulimit -n 4;; esac'
	patch_adding $DEMO '/* ILL */'
	review 2 build --no-sandbox
	tool_failed
	rm ill
	review 0 build --no-sandbox
}

@test "nor does one that fails without saying what is wrong with the code" {
	ill_tool gcc 'case " $* " in *" -c "*) echo "license server is down"; exit 1;; esac'
	patch_adding $DEMO '/* ILL */'
	review 2 build --no-sandbox
	tool_failed
}

@test "a sparse that dies after its first message is no pass, and the next run is right" {
	echo 'int *old = 0;' >tree/$DEMO
	ill_tool sparse '$real "$@" 2>&1 | head -1; echo "giving up"; exit 1'
	patch_adding $DEMO 'static int *new = 0; /* ILL */'
	review 2 sparse --no-sandbox
	json_holds '.unchecked | length > 0 and all(.cause == "tool-failed")'
	rm ill
	review 1 sparse --no-sandbox
}

@test "source that speaks of a full disk is still the patch's error" {
	local line

	for line in 'char *why = "No space left on device" 1;' '#error Cannot allocate memory'; do
		new_series
		patch_adding $DEMO "$line"
		review 1 build
		brings_error ".file == \"$DEMO\""
	done
	new_series
	patch_adding drivers/perf/Makefile '$(error No space left on device)'
	review 1 build
}

@test "a checker in smatch's format is read, and one that cannot be read is no pass" {
	patch_adding $DEMO 'int marked;'
	fake_tool other 'for file; do :; done; grep -qs "planted\|marked" "$file" || exit 0
echo "$file:1 demo() warn: impossible condition"'
	CHECK=other review 1 sparse
	json_holds '[.findings[].message] == ["impossible condition"]'
	fake_tool other 'for file; do :; done; echo "trouble in $file: line 1"'
	CHECK=other review 2 sparse
}

@test "a stage whose files the config leaves out has checked nothing" {
	echo >tree/drivers/perf/Makefile
	perfvet_exits 2 check --kernel tree --series none --only sparse --format json
	json_holds '[.unchecked[] | [.stage, .cause]] == [["sparse", "not-run"]]'
}

@test "--skip leaves stages out, and a stage with nothing to do says why" {
	patch_adding kernel/exit.c 'static int more;'
	perfvet_exits 1 check --kernel tree --series "$SERIES" --skip sparse --skip pmu,boot --format json
	json_holds '.run | .stages == ["layout", "build", "style"] and (.idle_stages | keys) == ["layout", "style"] and
		(.command | contains("--skip sparse,pmu,boot"))'
	review 0 layout
	json_holds '[.not_applicable[] | [.stage, .cause]] == [["layout", "out-of-scope"]]'
	review 2 layout --strict
	perfvet_exits 2 check --kernel tree --series "$SERIES" --skip link
	contains "$stderr" "there is no stage 'link'"
	review 2 build --skip build
	contains "$stderr" 'no stage to run'
	review 2 build --boot --skip boot
	contains "$stderr" 'both asked for and skipped'
}

@test "with boot skipped, a change to perf links no kernel" {
	patch_adding $DEMO 'int more;'
	review 2 build,boot
	json_holds '.unchecked | any(.what == "vmlinux")'
	perfvet_exits 0 check --kernel tree --series "$SERIES" --skip layout,pmu,sparse,boot
}

@test "a boot that was asked for, with a config that cannot boot, is no pass" {
	printf '%s\n' 'ifdef srctree' 'all vmlinux bzImage modules:' \
		$'\t@mkdir -p arch/x86/boot && touch vmlinux arch/x86/boot/bzImage && ar cr vmlinux.a' endif >>tree/Makefile
	new_series
	patch_adding $DEMO 'int more;'
	review 2 build --boot
	json_holds '.unchecked | any(.stage == "boot" and .cause == "no-config")'
}

@test "a Makefile line that starts to build broken code is a build-error, however it names that" {
	local line

	mkdir tree/drivers/perf/sub
	echo 'obj-y += bad.o' >tree/drivers/perf/sub/Makefile
	echo 'int bad = ;' | tee tree/drivers/perf/sub/bad.c >tree/drivers/perf/bad_1.c
	for line in 'obj-y += sub/' $'N := 1\nobj-y += bad_$(N).o'; do
		new_series
		patch_adding drivers/perf/Makefile "$line"
		review 1 build
		brings_error '(.file | contains("bad"))'
	done
}

@test "a file that a Makefile includes is read by make" {
	touch tree/drivers/perf/objects.mk
	echo 'include $(srctree)/drivers/perf/objects.mk' >>tree/drivers/perf/Makefile
	new_series
	patch_adding drivers/perf/objects.mk '$(error broken)'
	review 1 build
}
