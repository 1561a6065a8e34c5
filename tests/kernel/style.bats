#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The tree's own checkers, on mainline.
# shellcheck disable=SC2016 # YAML's and Perl's dollars

load ../lib/common
load ../lib/draft
load ../lib/toy

BINDING=Documentation/devicetree/bindings/perf/acme,l3-pmu.yaml
PAGES=Documentation/admin-guide/perf
CORE=kernel/events/callchain.c

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	KERNEL=latest
	draft_begin "$(kernel_tree $KERNEL)" "$PWD"
}

review() {
	perfvet_exits "$1" check --kernel "$KERNEL" --series "$SERIES" --only style --format json "${@:2}"
}

# The findings that fail must be these: "PATCH RULE FILE" each.
fails_for() {
	diff <(printf '%s\n' "$@" | sort) <(jq -r '.findings[] | select(.status == "new" and .severity != "note") |
		"\(.introduced_by) \(.rule) \(.file)"' <<<"$output" | sort)
}

@test "a driver with its binding, page and MAINTAINERS entry passes, in whatever order they come" {
	printf '\nACME L3 PMU\nS:\tOrphan\nF:\tdrivers/perf/acme_*\nF:\t%s\n' $BINDING | draft_append MAINTAINERS
	printf '.. SPDX-License-Identifier: GPL-2.0\n\nAcme\n====\n' | draft_append $PAGES/acme.rst
	draft_commit "entry and page"
	draft_new_driver
	draft_commit "driver"
	draft_new_binding
	draft_edit $PAGES/index.rst 's/^( +)hisi-pmu\n/$&$1Acme <acme>\n/m'
	draft_commit "binding and index"
	review 0
	json_holds '[.findings[] | select(.status == "fixed").rule] | unique == ["binding", "docs", "maintainers"]'
	json_holds '[.findings[] | select(.key == "MISSING_SIGN_OFF") | [.introduced_by, .severity]] ==
		[[1, "note"], [2, "note"], [3, "note"]]'
}

@test "an error of checkpatch is a warning on its line, which no later patch fixes" {
	printf '\nint demo(int n)\n{\n\tif(n)\n\t\treturn 1;\n\treturn 0;\n}\n' | draft_append $CORE
	draft_commit "no space"
	draft_edit $CORE 's/\tif\(n\)/\tif (n)/'
	draft_commit "space"
	review 1
	fails_for "1 checkpatch $CORE"
	json_holds '.findings | any(.key == "SPACING" and .source == "\tif(n)" and .symbol == "demo")'
}

@test "an error that the changed line had before is a note" {
	printf '\nint demo=1;\n' | draft_append $CORE
	draft_commit "old"
	draft_edit $CORE 's/demo=1/demo=2/'
	draft_commit "new"
	review 1
	fails_for "1 checkpatch $CORE"
	json_holds '.findings | any(.introduced_by == 2 and .key == "SPACING" and .severity == "note")'
}

@test "a macro that is a list and an event's name are notes, and a sum without brackets is not" {
	printf '#define DEMO_PAIR(n) DEMO(n), DEMO(n)\nstatic int demo[] = {\n\tDEMO(read-return-hit, 1),\n};\n' |
		draft_append $CORE
	draft_commit "idioms"
	draft_append $CORE <<<'#define DEMO_NEXT(n) (n) + 1'
	draft_commit "sum"
	review 1
	fails_for "2 checkpatch $CORE"
	json_holds '[.findings[] | select(.introduced_by == 1).key] | contains(["COMPLEX_MACRO", "SPACING"])'
}

@test "checkpatch reads the commit message, and the base's script whatever the patch does to it" {
	draft_edit scripts/checkpatch.pl 's/^use strict;/exit 0;\n$&/m'
	draft_commit $'silence it\n\nSome words.\n\nSigned-off-by: tester'
	review 1
	json_holds '.findings | any(.key == "BAD_SIGN_OFF" and .file == null and .introduced_by == 1)'
}

@test "checkpatch reads the message of a commit too, and no line of it is taken for the diff" {
	toy_tree repo
	install -D -t repo/scripts "$(kernel_tree latest)"/scripts/{checkpatch.pl,spelling.txt,const_structs.checkpatch}
	cd repo
	git init -q -b master
	git add .
	git commit -qm base
	git checkout -q -t -b work
	toy_commit $'docs: one\n\ndiff --git a/x b/x\n\nSigned-off-by: tester' 's/line 5 /five /'
	perfvet_exits 1 check --only style --format json
	json_holds '.unchecked == [] and (.findings | any(.key == "BAD_SIGN_OFF"))'
}

@test "the tree's Coccinelle scripts find what a patch brings into a large file, and nothing else" {
	printf '\nint demo_%s\n{\n%b\n}\n' \
		'freed(struct perf_event *event)' '\tkfree(event);\n\treturn event->cpu;' \
		'locked(spinlock_t *lock, int n)' \
		'\tspin_lock(lock);\n\tif (n < 0)\n\t\treturn -EINVAL;\n\tspin_unlock(lock);\n\treturn 0;' |
		draft_append kernel/events/core.c
	draft_commit "faults"
	review 1
	json_holds '[.findings[] | select(.rule == "coccicheck") | [.status, .symbol, (.key | sub(" .*"; ""))]] ==
		[["new", "demo_freed", "kfree.cocci"], ["new", "demo_locked", "mini_lock.cocci"]]'
}

@test "a binding's YAML and \$id are checked without dtschema, and the report says what was not" {
	hide_tool dt-doc-validate
	draft_new_binding
	draft_commit "binding"
	review 0
	json_holds '.not_applicable | any(.cause == "no-tool" and (.what | endswith("dt_binding_check")))'
	json_holds '.notes | any(contains("need dtschema"))'
	draft_edit $BINDING 's/^  reg:/   reg:/m'
	draft_commit "indent"
	draft_edit $BINDING 's/l3-pmu.yaml#/l2-pmu.yaml#/'
	draft_commit "id"
	review 1
	json_holds '[.findings[] | select(.rule == "binding") | .introduced_by] | unique == [2, 3]'
}

@test "a compatible needs a binding that has it outside its example, in C and in a device tree" {
	draft_new_binding
	draft_edit $BINDING 's/const: acme,l3-pmu/const: acme,l3-pmu-v2/; s/^title: .*/title: The acme,l3-pmu/m'
	draft_commit "binding"
	draft_new_driver
	draft_commit "driver"
	printf '// SPDX-License-Identifier: GPL-2.0\n/ {\n\tcompatible = "arm,juno",\n\t\t     "acme,board";\n};\n' |
		draft_append arch/arm64/boot/dts/arm/acme.dtsi
	draft_commit "board"
	draft_edit ${BINDING%/*}/arm,cmn.yaml 's/cmn-650/cmn-651/g'
	draft_commit "renamed"
	review 1
	fails_for "4 binding ${BINDING%/*}/arm,cmn.yaml" "2 binding drivers/perf/acme_l3_pmu.c" "3 binding arch/arm64/boot/dts/arm/acme.dtsi"
}

@test "a page that no index names, and an entry without its page, are warnings" {
	echo '.. SPDX-License-Identifier: GPL-2.0' | draft_append $PAGES/acme.rst
	draft_commit "page"
	draft_edit $PAGES/index.rst 's/hisi-pmu\n/hisi-pmus\n/'
	draft_commit "typo"
	review 1
	fails_for "1 docs $PAGES/acme.rst" "2 docs $PAGES/hisi-pmu.rst" "2 docs $PAGES/index.rst"
}

@test "a pattern of MAINTAINERS must match a file, also after a move" {
	printf '\nACME\nS:\tOrphan\nF:\tdrivers/*_pmu.c\nF:\tdrivers/perf/\nF:\tarch/*/events/\n' | draft_append MAINTAINERS
	draft_commit "entry"
	draft_take include/linux/perf_event.h
	draft_git mv include/linux/perf_event.h include/linux/perf-event.h
	draft_commit "move"
	review 1
	json_holds '[.findings[] | select(.rule == "maintainers") | [.introduced_by, .key]] | unique ==
		[[1, "drivers/*_pmu.c"], [2, "include/linux/perf_event.h"]]'
}

@test "a checker that is missing or silent is unchecked" {
	draft_new_binding
	draft_append $CORE <<<'/* a comment */'
	draft_commit "binding"
	for tool in yamllint spatch perl; do
		(
			hide_tool $tool
			review 2
			json_holds ".unchecked | any(.why | contains(\"$tool\"))"
		)
	done
	for tool in yamllint spatch perl; do
		(
			fake_tool $tool 'exit 0'
			review 2
		)
		rm "$BATS_TEST_TMPDIR/fakes/$tool"
	done
}

@test "a spatch that fails on every script is unchecked" {
	draft_append $CORE <<<'/* a comment */'
	draft_commit "comment"
	fake_tool spatch 'exit 1'
	review 2
	json_holds '.unchecked | any(.cause == "tool-failed" and (.why | contains("spatch")))'
}

@test "a spatch that is killed on one script is unchecked, and not taken for an old one" {
	draft_append $CORE <<<'/* a comment */'
	draft_commit "comment"
	fake_tool spatch "case \$* in *--parse-cocci*) grep -qs kstrdup ./*.cocci && kill -9 \$\$ ;; esac
		exec $(command -v spatch) \"\$@\""
	review 2
	json_holds '.unchecked | any(.cause == "tool-failed" and (.why | contains(".cocci")))'
}
