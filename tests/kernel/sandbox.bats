#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What a patch's Makefile can reach, with and without --sandbox.

load ../lib/common
load ../lib/toy

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	toy_tree tree
	mkdir outside
	python3 - "$PWD" 3>&- <<-'END' &
		import os, socket, sys
		server = socket.create_server(("127.0.0.1", 0))
		print(server.getsockname()[1], file=open(sys.argv[1] + "/port.new", "w"), flush=True)
		os.rename(sys.argv[1] + "/port.new", sys.argv[1] + "/port")
		while True:
		    server.accept()[0].close()
	END
	SERVER=$!
	until [[ -e port ]]; do
		kill -0 $SERVER
		sleep 0.05
	done

	# Any make of this tree tries each door, and notes in the object tree which were open.
	cat >tree/doors <<-END
		echo ran
		(: >"$PWD/outside/file") && echo outside
		(: >>Kconfig) && echo sources
		(: >"$PERFVET_CACHE/file") && echo cache
		(: <>/dev/tcp/127.0.0.1/$(<port)) && echo network
	END
	# shellcheck disable=SC2016 # for make
	printf '%%: FORCE\n\t@bash doors >$(O)/open 2>/dev/null; false\nFORCE: ;\nMakefile: ;\n' \
		>>tree/Makefile
	printf -- '--- /dev/null\n+++ b/kernel/a.c\n@@ -0,0 +1 @@\n+int a;\n' >one.patch
}

teardown() {
	kill "$SERVER"
}

open_doors() {
	"$PERFVET" check --kernel tree --series one.patch --only build "$@" >&2
	find "$PERFVET_CACHE" -name open -exec cat {} + | sort -u | xargs
}

@test "without the sandbox, a Makefile can do what the user can" {
	[[ $(open_doors) == 'cache network outside ran sources' ]]
}

@test "in the sandbox, it can write only its objects, and has no network" {
	[[ $(open_doors --sandbox) == ran ]]
	[[ ! -e outside/file && ! -e $PERFVET_CACHE/file ]]
}

@test "a sandbox that is missing or broken stops the run before any make" {
	fake_tool bwrap 'echo "No permissions to create new namespace" >&2; exit 1'
	perfvet_exits 2 check --kernel tree --series one.patch --sandbox
	# shellcheck disable=SC2154 # bats' run sets stderr
	contains "$stderr" 'needs user namespaces'
	hide_tool bwrap
	perfvet_exits 2 check --kernel tree --series one.patch --sandbox
	contains "$stderr" 'bubblewrap'
	[[ ! -e outside/file ]]
}
