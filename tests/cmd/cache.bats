#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The copies of base kernels, the size cap and "perfvet cache".
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	toy_tree tree
	ln -s a.rst tree/Documentation/link
	install -m 755 /dev/null 'tree/a script'
}

# The copy of $1 must equal the folder "tree". Sets $copy.
copy_is_true() {
	copy=$("$PERFVET" cache source "$1")
	diff -r --no-dereference -x .git tree "$copy"
	[[ -x "$copy/a script" && ! -x $copy/Kconfig ]]
}

# Makes "tree" into the kind of source $1, and prints its name.
pack() {
	case $1 in
	tarball) tar czf tree.tar.gz tree && echo tree.tar.gz ;;
	checkout) git -C tree init -q --template= && git -C tree add -A &&
		git -C tree commit -qm next && echo tree ;;
	folder) echo tree ;;
	esac
}

@test "a copy follows its folder, tarball or checkout, and rewrites only what changed" {
	local kind before

	for kind in folder tarball checkout; do
		touch tree/gone
		copy_is_true "$(pack $kind)"
		before=$(stat -c '%i %y' "$copy/Documentation/b.rst")
		rm tree/gone
		mkdir tree/gone
		echo $kind >tree/gone/file
		sed -i '1y/abcdefghijklmno/bcdefghijklmnoa/' tree/Documentation/a.rst
		touch tree/Documentation/b.rst
		copy_is_true "$(pack $kind)"
		[[ $(stat -c '%i %y' "$copy/Documentation/b.rst") == "$before" ]]
		[[ $(stat -c %h tree/Makefile) == 1 ]]
		rm -r tree/gone
	done
}

@test "a damaged copy is repaired" {
	local kind source

	for kind in folder tarball checkout; do
		source=$(pack $kind)
		copy_is_true "$source"
		printf X | dd of="$copy/Makefile" conv=notrunc status=none
		rm "$copy/Kconfig"
		touch "$copy/stray"
		copy_is_true "$source"
		find "$PERFVET_CACHE" -type f -exec truncate -s 7 {} +
		copy_is_true "$source"
	done
}

@test "what a build left in a folder, and a cache inside it, stay out of the copy" {
	cp -r tree built
	mkdir -p built/include/{config,generated} built/arch/x86/include/generated
	touch built/{.config,a.o,.a.o.cmd,table.c,.table.c.cmd,include/config/auto.conf} \
		built/arch/x86/include/generated/a.h
	PERFVET_CACHE=built/cache copy_is_true built
}

@test "what is no kernel is refused, with the cause" {
	perfvet_exits 2 cache source tree/Documentation
	contains "$stderr" 'not a kernel tree'
	tar czf - tree | head -c 200 >short.tar.gz
	perfvet_exits 2 cache source short.tar.gz
	contains "$stderr" 'cannot unpack'
	PERFVET_CACHE=tree/Makefile perfvet_exits 2 cache
	contains "$stderr" 'set PERFVET_CACHE'
	PERFVET_CACHE_SIZE=lots perfvet_exits 2 cache
	contains "$stderr" '500M'
}

@test "past the cap, what has gone unused the longest goes first" {
	local name

	head -c 1000000 /dev/zero | tr '\0' x >tree/big
	for name in one two one three; do
		[[ -d $name ]] || cp -r tree $name
		PERFVET_CACHE_SIZE=2.5M "$PERFVET" cache source $name
	done
	perfvet_exits 0 cache show --format json
	json_holds '[.trees[].name | split("-")[0]] == ["one", "three"] and .bytes > 2000000'
}

@test "clean empties the cache, and leaves other people's files" {
	mkdir -p "$PERFVET_CACHE"/{tmp,ccache/a,store-1/ccache/confined/a}
	echo mine | tee "$PERFVET_CACHE"/{tmp/mine,ccache/a/object,store-1/ccache/confined/a/object}
	copy_is_true tree
	perfvet_exits 0 cache clean
	contains "$output" '0.0 KiB left'
	[[ ! -e $copy && ! -e $PERFVET_CACHE/store-1/ccache/confined/a/object ]]
	[[ -e $PERFVET_CACHE/tmp/mine && -e $PERFVET_CACHE/ccache/a/object ]]
}

@test "runs at once get one whole copy" {
	local pids=() run

	pack tarball
	for run in 1 2 3 4; do
		"$PERFVET" cache source tree.tar.gz >"path$run" 2>"said$run" &
		pids+=($!)
	done
	for run in "${pids[@]}"; do
		wait "$run"
	done
	[[ $(cat said? | grep -c unpacking) == 1 ]]
	diff -r --no-dereference tree "$(sort -u path?)"
}

@test "another build of perfvet uses no result of this one" {
	local runs=$BATS_TEST_TMPDIR/runs other=$BATS_TEST_TMPDIR/other tree=$ROOT/tests/data/pmu/tree

	fake_tool spatch "echo >>'$runs'; exec '$(command -v spatch)' \"\$@\""
	cp "$PERFVET" "$other"
	perfvet_exits 0 pmu "$tree" drivers/demo/clean.c
	PERFVET_DATA=$ROOT "$other" pmu "$tree" drivers/demo/clean.c
	(($(wc -l <"$runs") == 1))
	echo >>"$other"
	PERFVET_DATA=$ROOT "$other" pmu "$tree" drivers/demo/clean.c
	(($(wc -l <"$runs") == 2))
}
