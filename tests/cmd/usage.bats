#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Bad usage is refused before any work, with the cause and the fix.

load ../lib/common

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
}

# usage: refused TEXT ARGUMENT...
refused() {
	perfvet_exits 2 "${@:2}"
	contains "${stderr:?}" "$1"
	[[ -z $output ]]
}

@test "an unknown command, option, stage, format or target is named" {
	refused "unknown command 'chekc'" chekc
	refused "unknown option '--seris'" check --seris x
	refused "--series needs a value" check --series
	refused "--kernel is given twice" check --kernel a --kernel b
	refused "unexpected argument 'a.patch'" check a.patch
	refused "no stage 'layuot'" check --only pmu,layuot
	refused "yaml" check --format yaml
	refused "must be one of x86_64" check --target vax
	refused "no file 'my.config'" check --target x86_64:my.config
	refused "--jobs takes a number" check -j0
}

@test "an escape in an argument does not reach the terminal" {
	refused '\x1b[2J' $'\e[2J'
}

@test "every command has help, and exits 0 with it" {
	perfvet_exits 0 --help
	mapfile -t commands < <(sed -n 's/^  \([a-z]\+\) .*/\1/p' <<<"$output")
	((${#commands[@]} >= 9))
	for command in "${commands[@]}"; do
		perfvet_exits 0 "$command" --help
		contains "$output" "usage: perfvet $command"
	done
}

@test "output that cannot be written is an error" {
	run -2 sh -c '"$0" --help >/dev/full' "$PERFVET"
}

@test "make check hands its variables over as text" {
	touch "it's \`x\` here.patch"
	mkdir b
	printf '#!/bin/sh\nprintf "<%%s>" "$@"\n' >b/perfvet
	chmod +x b/perfvet
	run -0 make -s -C "$ROOT" B="$PWD/b" -o "$PWD/b/perfvet" check KERNEL=6.1 ONLY=pmu OUT='o t' \
		TARGETS='x86_64,arm64 s390' SERIES="$PWD/it's \`x\` here.patch"
	[[ $output == "<check><--kernel><6.1><--series><$PWD/it's \`x\` here.patch><--target><x86_64>\
<--target><arm64><--target><s390><--only><pmu><--out><o t>" ]]
}

@test "make help lists the targets" {
	run -0 make -s -C "$ROOT" help
	for target in setup check test test-quick test-full bench install; do
		grep -q "^  $target " <<<"$output"
	done
}
