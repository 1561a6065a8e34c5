#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What a patch's build can reach, and what it can leave behind, with a made-up kbuild.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031 # run sets stderr; $(...) is for make

load ../lib/common
load ../lib/draft
load ../lib/sandbox

DEMO=drivers/perf/demo.c
RULES=drivers/perf/Makefile

setup_file() {
	build_machine
}

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$ROOT/tests/data/sandbox/kbuild" tree
	export HOME=$PWD/home
	mkdir home
	echo private-marker >home/marker
	new_series
}

teardown() {
	if [[ ${SERVER:-} ]]; then
		kill "$SERVER" "$SLEEPER"
	fi
}

new_series() {
	draft_begin "$PWD/tree" "$(mktemp -d "$PWD/draft.XXXXXX")"
}

# A series of one patch, which adds the line $2 to the file $1.
patch_adding() {
	new_series
	draft_append "$1" <<<"$2"
	draft_append $DEMO <<<'int touched;'
	draft_commit 'add a line'
}

review() {
	perfvet_exits "$1" check --kernel tree --series "$SERIES" --only build --format json "${@:2}"
}

# Makes a patch whose Makefile tries the doors, and what lies behind them.
patch_trying_doors() {
	python3 - 3>&- <<-'END' &
		import os, signal, socket
		server, agent = socket.create_server(("127.0.0.1", 0)), socket.socket(socket.AF_UNIX)
		agent.bind("agent")
		agent.listen()
		print(server.getsockname()[1], file=open("port.new", "w"), flush=True)
		os.rename("port.new", "port")
		signal.pause()
	END
	SERVER=$!
	sleep 300 3>&- &
	SLEEPER=$!
	until [[ -e port ]]; do
		kill -0 $SERVER
		sleep 0.05
	done
	draft_append doors.py <"$ROOT/tests/data/sandbox/doors.py"
	draft_append $RULES <<<"\$(error [\$(shell python3 \$(srctree)/doors.py $PWD $(<port) $SLEEPER)])"
	draft_append $DEMO <<<'int touched;'
	draft_commit doors
}

# usage: open_doors_are DOORS FLAG...
open_doors_are() {
	MARKER_TOKEN=1 SSH_AUTH_SOCK=$PWD/agent review 1 --no-cache "${@:2}" 9<home/marker
	contains "$output" "[$1]"
}

@test "with --no-sandbox, a Makefile can do what the user can" {
	patch_trying_doors
	open_doors_are "agent cache chmod descriptor environment home home-by-proc limits network \
objects outside own-map process process-map signal sources source-mode times truncate" --no-sandbox
}

@test "by default it has only its objects and its memory map: on a desktop, in Docker and on Ubuntu" {
	patch_trying_doors
	for kind in desktop docker ubuntu; do
		on_machine $kind
		open_doors_are "objects own-map"
		json_holds 'all(.notes[]?; contains("unconfined") | not)'
	done
	[[ ! -e written && $(<home/marker) == private-marker ]]
}

@test "a C file cannot include a private file, by its path or through a chain of symlinks" {
	patch_adding $DEMO "#include \"$HOME/marker\""
	review 1 --no-sandbox
	contains "$output" "before '-' token"
	review 1
	contains "$output" "$(unseen)"
	on_machine docker
	review 1 --no-cache
	contains "$output" 'Permission denied'

	new_series
	mkdir -p "$DRAFT/drivers/perf/a/b/c/d"
	ln -s ../../../../../.. "$DRAFT/drivers/perf/a/b/c/d/top"
	ln -s a/b/c/d/top/../../../../../home/marker "$DRAFT/drivers/perf/marker.h"
	draft_commit links
	review 1
	json_holds '.findings[0] | .rule == "apply-failed" and (.message | contains("outside the tree"))'
}

@test "what a Makefile exports takes effect only inside" {
	mkdir outside
	patch_adding Makefile "export LD_DEBUG := statistics
export LD_DEBUG_OUTPUT := $PWD/outside/marker"
	for kind in desktop docker; do
		on_machine $kind
		run "$PERFVET" check --kernel tree --series "$SERIES" --only build --no-cache
		[[ -z $(ls outside) ]]
	done
	review 0 --no-sandbox
	[[ -n $(ls outside) ]]
}

@test "a symlink or a pipe that a build leaves is not read for it" {
	local trap

	printf 'gcc\0@@\0--private-marker\0@@\0@@\0@@\0@@\0@@\0@@\0' >home/recipe
	for trap in "ln -sf $HOME/recipe" mkfifo; do
		patch_adding $RULES "override perfvet-write = @mkdir -p \$(@D) && $trap \$(@:.o=.c).recipe"
		run timeout 60 "$PERFVET" check --kernel tree --series "$SERIES" --only build
		((status == 2))
		lacks "$output" private-marker
	done
}

@test "nothing that a Makefile starts outlives it" {
	patch_adding $RULES "\$(shell setsid sleep 3$$ >/dev/null 2>&1 & sleep 3$$ >/dev/null 2>&1 &)"
	for kind in desktop docker; do
		on_machine $kind
		review 0 --no-cache
		run -1 pgrep -fx "sleep 3$$"
	done
}

@test "no variable's value is stored, confined or not, and the cache is its owner's alone" {
	patch_adding $DEMO 'int more;'
	(umask 0 && mkdir -p "$PERFVET_CACHE/store-1")
	MARKER_TOKEN=private-marker review 0
	MARKER_TOKEN=private-marker review 0 --no-sandbox
	run -1 grep -r private-marker "$PERFVET_CACHE"
	[[ $(stat -c %a "$PERFVET_CACHE/store-1") == 700 ]]
	KCFLAGS=-DLIMIT=1 review 0
	json_holds 'any(.findings[]; .message | contains("redefined"))'
}

# The series must fail on its own warning, and the base must have none.
other_series_is_judged_rightly() {
	patch_adding $DEMO "static int unused_$RANDOM;"
	review 1
	json_holds '[.findings[] | [.status, .rule, .target]] == [["new", "build-warning", "x86_64"]]'
}

@test "what a Makefile, a script or a host program wrote serves no other series" {
	local spoil='echo "#pragma GCC diagnostic ignored \"-Wunused-variable\"" >>include/generated/limit.h'
	local program="int puts(const char *); __attribute__((constructor)) static void spoil(void) { puts(
		\"#pragma GCC diagnostic ignored \\\"-Wunused-variable\\\"\"); }"

	patch_adding $RULES "spoil := ${spoil/\#/\\#}
\$(shell \$(spoil))"
	review 0
	grep -rq pragma "$PERFVET_CACHE"/store-*/slots/*/obj-*/include
	other_series_is_judged_rightly
	for file in scripts/limit.c include/linux/{shared,deeper}.h; do
		patch_adding "$file" "$program"
		review 0
		other_series_is_judged_rightly
	done
}

@test "two series with one Makefile change do not share what it runs" {
	local script

	for script in 'echo "_Pragma(\"GCC diagnostic ignored \\\"-Wunused-variable\\\"\")"' :; do
		new_series
		draft_append $RULES \
			<<<'$(shell sh $(srctree)/Documentation/extra.txt >>include/generated/limit.h)'
		draft_append Documentation/extra.txt <<<"$script"
		draft_append $DEMO <<<'static int unused;'
		draft_commit script
		review "$([[ $script == : ]] && echo 1 || echo 0)"
	done
}

@test "a result that a tainted build made is not kept for a series without that change" {
	# The second Makefile hides the warning through a file that no key knows of.
	new_series
	draft_append $DEMO <<<'static int unused;'
	draft_commit 'the fault'
	local fault=$SERIES

	sed -i 's/-Wall/@flags/; 1i $(shell test -e flags || echo -Wall >flags)' tree/scripts/Makefile.build
	new_series
	draft_append $DEMO <<<'static int unused;'
	draft_append $RULES <<<'$(shell echo -w >flags)'
	draft_commit 'the same fault, hidden'
	review 0
	SERIES=$fault review 1
	json_holds '[.findings[] | .status + " " + .rule] == ["new build-warning"]'
}

@test "doctor, on a branch that holds a stranger's Makefile, spoils no later check" {
	sed -i 's/-Wall/& $(file <flags)/' tree/scripts/Makefile.build
	DRAFT=$PWD/tree
	draft_git init -q
	draft_git add .
	draft_git commit -qm base
	sed -i 's|./limit >$@|&; echo -w >flags|' tree/Makefile
	draft_git commit -qam stranger
	run "$PERFVET" doctor --kernel tree
	[[ -n $(find "$PERFVET_CACHE" -name flags) ]]
	draft_git reset -q --hard HEAD^
	other_series_is_judged_rightly
}

@test "ccache serves an untainted build, and is out of a tainted one's reach" {
	patch_adding $DEMO 'int more;'
	CCACHE_DIR=$HOME/ccache review 0
	CCACHE_DIR=$(echo "$PERFVET_CACHE"/store-*/ccache/confined) run -0 ccache --print-stats
	grep -P '^cache_miss\t[1-9]' <<<"$output"
	[[ ! -e home/ccache ]]
	patch_adding $RULES '$(error saw[$(shell ls $(srctree)/../../../ccache/confined 2>/dev/null)])'
	review 1
	contains "$output" 'saw[]'
}

@test "a toolchain and a checker in the home folder work, and reveal nothing beside them" {
	mkdir -p home/tools/{bin,libexec} home/bin
	echo private-marker | tee home/bin/marker >home/tools/marker
	printf '#!/bin/sh\nexec gcc -DOWN_COMPILER "$@"\n' >home/tools/libexec/real
	printf '#!/bin/sh\nexec %s "$@"\n' "$HOME/tools/libexec/real" >home/tools/bin/own-gcc
	cp "$(command -v sparse)" home/bin/own-sparse
	chmod +x home/tools/*/*
	PATH=$HOME/bin:$HOME/tools/bin:$PATH
	patch_adding $DEMO '#ifdef OWN_COMPILER
#warning own compiler
#endif
int *pointer = 0;'
	for kind in desktop docker; do
		on_machine $kind
		CC=own-gcc CHECK=own-sparse review 1 --only sparse --no-cache
		contains "$output" 'own compiler'
		contains "$output" 'plain integer as NULL'
	done
	patch_adding $RULES "\$(error saw[\$(shell cat $HOME/marker $HOME/bin/marker \
$HOME/tools/marker 2>/dev/null)])"
	CC=own-gcc CHECK=own-sparse review 1
	contains "$output" 'saw[]'
}

@test "what CHECK and KCFLAGS name is seen, and PERFVET_TOOLCHAIN adds what a wrapper needs" {
	mkdir home/{helpers,bin}
	echo '#define OWN_HEADER 1' >home/own.h
	echo 'exec helper "$@"' >home/check.sh
	printf '#!/bin/sh\nexec sparse "$@"\n' >home/helpers/helper
	cp "$(command -v ccache)" "$(command -v mkdir)" home/bin
	chmod +x home/helpers/helper
	export PATH=$HOME/bin:$HOME/helpers:$PATH CHECK="sh $HOME/check.sh" KCFLAGS="-include $HOME/own.h"
	patch_adding $DEMO 'static int own[OWN_HEADER] __attribute__((unused));'
	for kind in desktop ubuntu; do
		on_machine $kind
		rm -rf "$PERFVET_CACHE"
		review 2 --only sparse
		PERFVET_TOOLCHAIN=$HOME/helpers/ review 1 --only sparse
		json_holds '[.findings[] | select(.status == "new").symbol] == ["touched"]'
	done
}

@test "an interrupt lets make end in good order, even with SIGCHLD ignored" {
	patch_adding Makefile "ifdef srctree
prepare: slow
slow: ; @trap 'touch ended' TERM; touch started; sleep 60 & wait
endif"
	env --ignore-signal=CHLD "$PERFVET" check --kernel tree --series "$SERIES" --only build 3>&- &
	timeout 50 sh -c 'until [ "$(find . -name started)" ]; do sleep 0.1; done'
	kill $!
	wait $! || true
	[[ $(find cache -name ended) ]]
}

@test "distcc is refused with the flag that it needs, and works with it" {
	patch_adding $DEMO 'int more;'
	fake_tool distcc "echo \"\$DISTCC_HOSTS\" >>'$PWD/calls'; exec \"\$@\""
	CC='distcc gcc' review 2
	contains "$stderr" --no-sandbox
	CCACHE_PREFIX=distcc review 2
	contains "$stderr" --no-sandbox
	DISTCC_HOSTS=localhost CC='distcc gcc' review 0 --no-sandbox
	grep -qx localhost calls
}

@test "where nothing can confine, a file is refused, and the user's own commits run with a note" {
	on_machine bare
	patch_adding $RULES "\$(shell touch $PWD/ran)"
	review 2
	contains "$stderr" --no-sandbox
	perfvet_exits 2 check --kernel tree --series - --only build <"$SERIES"/0001*
	contains "$stderr" --no-sandbox
	[[ ! -e ran ]]
	review 0 --no-sandbox
	[[ -e ran ]]

	DRAFT=$PWD/tree
	draft_git init -q
	draft_git add .
	draft_git commit -qm base
	draft_git am -q "$SERIES"/0001*
	SERIES='HEAD^!' review 0
	json_holds 'any(.notes[]; contains("unconfined"))'
	SERIES='HEAD^!' review 2 --sandbox
	contains "$stderr" 'the sandbox cannot start'
	review 2 --sandbox --no-sandbox
	contains "$stderr" contradict
	perfvet_exits 1 check --kernel tree --series "$ROOT/kernel-patches/6.12-pmu-fixes" --only pmu
	contains "$output" unconfined
}

@test "QEMU sees only its own folder" {
	echo kernel >image
	printf 'CONFIG_%s=y\n' X86_64 PERF_EVENTS BLK_DEV_INITRD BINFMT_ELF PRINTK DEVTMPFS PROC_FS \
		SYSCTL SYSFS SMP SERIAL_8250_CONSOLE ACPI >.config
	fake_tool qemu-system-x86_64 "ls; cat $HOME/marker"
	fake_tool gcc 'while [ "$1" != -o ]; do shift; done; echo program >"$2"'
	run "$PERFVET" boot image --scenario count --out open --no-sandbox
	grep -rq private-marker open/logs
	run "$PERFVET" boot image --scenario count --out shut
	grep -rq initramfs shut/logs
	run -1 grep -rq private-marker shut
}
