#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The pmu stage of "check", on a checkout with one small driver outside the perf folders.
# shellcheck disable=SC2016 # $(...) is for make

load ../lib/common
load ../lib/toy

DIR=drivers/acme

setup() {
	private_cache
	toy_tree "$BATS_TEST_TMPDIR/repo"
	cd "$BATS_TEST_TMPDIR/repo" || return
	cp "$ROOT/tests/data/pmu/tree/include/linux/perf_event.h" include/linux
	mkdir -p $DIR
	printf 'config ACME\n\tbool "Acme"\n' >$DIR/Kconfig
	echo 'obj-$(CONFIG_ACME) += acme.o' >$DIR/Makefile
	echo '#define REFUSED (-EINVAL)' >$DIR/errors.h
	cat >$DIR/acme.c <<-'END'
		#include <linux/perf_event.h>
		#include "errors.h"

		static int acme_init(struct perf_event *event)
		{
		    if (event->attr.type != event->pmu->type)
		        return -ENOENT;
		    if (is_sampling_event(event))
		        return -EINVAL;
		    return event->attr.config > 3 ? REFUSED : 0;
		}

		static struct pmu acme_pmu = {
		    .task_ctx_nr = perf_sw_context,
		    .event_init = acme_init,
		};

		static int __init acme_load(void)
		{
		    return perf_pmu_register(&acme_pmu, "acme", -1);
		}
		device_initcall(acme_load);
	END
	git init -q -b master --template=
	git add .
	git commit -qm base
	git checkout -q -t -b work
}

# Commits the sed script $2 on the file $1.
edit() {
	sed -i "$2" "$1"
	git commit -qam edit
}

brings() {
	json_holds ".findings | any(.rule == \"$1\" and .status == \"new\" and .severity != \"note\")"
}

@test "a Kconfig entry that makes a driver modular is checked, wherever it is" {
	edit $DIR/Kconfig 's/bool/tristate/'
	toy_check 1
	brings pmu-module
}

@test "so is a header that never mentions perf" {
	edit $DIR/errors.h 's/EINVAL/ENOENT/'
	toy_check 1
	brings errno-owned
}

@test "a patch to a driver that stands alone gets the result of a walk of the whole tree" {
	local whole

	cp "$ROOT/tests/data/pmu/tree/drivers/demo/"{clean,fixable}.c $DIR
	git add .
	git commit -qm more
	edit $DIR/clean.c 's/return -EOPNOTSUPP/return -ENOENT/'
	edit $DIR/fixable.c 's/return -ENOENT/return -EINVAL/'
	PERFVET_CACHE=$BATS_TEST_TMPDIR/other toy_check 1 --no-cache
	whole=$(jq -S '{findings, checked: (.checked | sort), pmus: (.pmus | sort)}' <<<"$output")
	toy_check 1
	json_holds 'any(.findings[]; .rule == "errno-owned" and .introduced_by == 2)'
	diff <(echo "$whole") <(jq -S '{findings, checked: (.checked | sort), pmus: (.pmus | sort)}' <<<"$output")
}

@test "so does a new driver with its entry, but not one that comes with a change to another entry" {
	local shape='{findings, checked: (.checked | sort), pmus: (.pmus | sort)}' whole

	cp "$ROOT/tests/data/pmu/tree/drivers/demo/fixable.c" $DIR
	printf '\nconfig NEW\n\ttristate "New"\n' >>$DIR/Kconfig
	echo 'obj-$(CONFIG_NEW) += fixable.o' >>$DIR/Makefile
	git add .
	git commit -qm new
	edit Documentation/a.rst 's/line 5/five/'
	PERFVET_CACHE=$BATS_TEST_TMPDIR/other toy_check 1 --no-cache
	whole=$(jq -S "$shape" <<<"$output")
	toy_check 1
	diff <(echo "$whole") <(jq -S "$shape" <<<"$output")
	cp "$ROOT/tests/data/pmu/tree/drivers/demo/clean.c" $DIR
	echo 'obj-$(CONFIG_NEW) += clean.o' >>$DIR/Makefile
	sed -i 's/bool/tristate/' $DIR/Kconfig
	git add .
	git commit -qm module
	toy_check 1
	json_holds 'any(.findings[]; .rule == "pmu-module" and .introduced_by == 3 and (.file | endswith("acme.c")))'
}

@test "a patch to a back end is still followed into the code that calls it" {
	printf '%s\n' 'int acme_map(struct perf_event *event)' '{' 'return -EINVAL;' '}' \
		'static struct pmu other = { .event_init = acme_map };' >$DIR/back.c
	sed -i 's/? REFUSED :/? acme_map(event) :/' $DIR/acme.c
	git add .
	git commit -qm more
	edit $DIR/back.c 's/EINVAL/ENOENT/'
	toy_check 1
	json_holds 'any(.findings[]; .rule == "errno-owned" and .via == "acme_init" and .introduced_by == 2)'
}

@test "a patch that takes away a driver's last call into another file has that file judged again" {
	printf '%s\n' 'int acme_check(struct perf_event *event)' '{' 'msleep(1);' 'return 0;' '}' >$DIR/helper.c
	sed -i '/errors.h/d; s/REFUSED/-EINVAL/; s/^    .event_init = acme_init,/& .add = acme_check,/' $DIR/acme.c
	git add .
	git commit -qm more
	git branch -f master
	edit $DIR/acme.c 's/ .add = acme_check,//'
	toy_check 1
	json_holds 'any(.findings[]; .rule == "atomic-sleep" and .status == "fixed")'
}

@test "a spatch that fails on a file which the series leaves alone is no pass, and is not remembered" {
	fake_tool spatch "[ -e '$PWD/.git/ill' ] && exit 1; exec $(command -v spatch) \"\$@\""
	touch .git/ill
	edit $DIR/errors.h 's/EINVAL/EOPNOTSUPP/'
	toy_check 2
	json_holds '.unchecked | any(.cause == "tool-failed")'
	rm .git/ill
	toy_check 0
}

@test "a sparse checkout without the top Makefile is still the kernel under review" {
	edit $DIR/acme.c 's/return -EINVAL/return -ENOENT/'
	git sparse-checkout set --no-cone /drivers/
	[[ ! -e Makefile ]]
	toy_check 1
	brings errno-owned
}

@test "a rewrite of faulty code brings nothing new, and a second fault does not hide behind the first" {
	"$ROOT/tests/lib/pmu_rewrites.py" "$PERFVET"
}

@test "a user's rule is blamed in any C file that the series touches, and not for what the base had" {
	printf '@@\n@@\n* udelay(...);\n' >../wait.cocci
	mkdir -p tools
	printf 'void old(void)\n{\n\tudelay(1);\n}\n' | tee tools/a.c >$DIR/untouched.c
	git add .
	git commit -qm more
	edit tools/a.c '$a void fresh(void)\n{\n\tudelay(2);\n}'
	toy_check 0 --series HEAD~..
	toy_check 1 --series HEAD~.. --cocci ../wait.cocci
	json_holds '[.findings[] | select(.rule == "wait") | [.file, .symbol, .status]] | sort ==
		[["tools/a.c", "fresh", "new"], ["tools/a.c", "old", "existing"]]'
}

@test "a user's finding stays existing when its line moves into a new helper" {
	printf '@@\n@@\n* udelay(...);\n' >../wait.cocci
	edit $DIR/acme.c 's/^    return perf_pmu_register/    udelay(1);\n&/'
	edit $DIR/acme.c 's/udelay(1)/settle()/; s/^static int __init/static void settle(void)\n{\n    udelay(1);\n}\n\n&/'
	toy_check 0 --series HEAD~.. --cocci ../wait.cocci
	json_holds '[.findings[] | select(.rule == "wait") | [.symbol, .status]] == [["settle", "existing"]]'
}

@test "a user's finding stays existing when one of two calls of its helper is inlined" {
	printf '@@\n@@\n* udelay(...);\n' >../wait.cocci
	edit $DIR/acme.c '$a static void settle(void)\n{\n    udelay(1);\n}\nvoid reset(void)\n{\n    settle();\n    settle();\n}'
	edit $DIR/acme.c '0,/settle();/s//udelay(1);/'
	toy_check 0 --series HEAD~.. --cocci ../wait.cocci
	json_holds '[.findings[] | select(.rule == "wait") | .status] == ["existing", "existing"]'
}

@test "a macro that spatch skips is a gap for a user's rule only if the series changes it" {
	printf '@@\n@@\n* udelay(...)\n' >../wait.cocci
	edit $DIR/acme.c '$a #define WAIT(n) case n: udelay(n)'
	toy_check 2 --series HEAD~.. --cocci ../wait.cocci
	edit $DIR/acme.c 's/config > 3/config > 4/'
	toy_check 0 --series HEAD~.. --cocci ../wait.cocci
	json_holds '.not_applicable | any(.cause == "as-in-base")'
}
