#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Files that users write: configs, manifests, waivers and contracts, as people save them.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/draft
load ../lib/layout
load ../lib/report

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	compile s.o 'struct s { char bytes[128]; } s;'
}

# usage: condition_exits EXIT CONDITION CONFIG    Exit 1 if the condition is true, 0 if false.
condition_exits() {
	echo "# $2 in $3"
	printf '%b' "$3" >config
	layout_exits "$1" "struct s { max-size 64 if $2 }" s.o --config config
}

# Writes the file $1 again in other ways, each under its own name in a folder of saved/.
save_otherwise() {
	mkdir -p saved/{bom,crlf,cr,blanks,nbsp,unended}
	sed '1s/^/\xef\xbb\xbf/' "$1" >"saved/bom/$1"
	sed 's/$/\r/' "$1" >"saved/crlf/$1"
	tr '\n' '\r' <"$1" >"saved/cr/$1"
	sed 's/$/ \t/' "$1" >"saved/blanks/$1"
	sed 's/ /\xc2\xa0/g' "$1" >"saved/nbsp/$1"
	head -c -1 "$1" >"saved/unended/$1"
}

# A series on a made-up kbuild, whose olddefconfig keeps every line.
make_series() {
	cp -r "$ROOT/tests/data/sandbox/kbuild" tree
	draft_begin "$PWD/tree" "$PWD"
	draft_append drivers/perf/demo.c <<<'/* more */'
	draft_commit 'add a comment'
}

series_exits() {
	perfvet_exits "$1" check --kernel tree --series series --only build --format json "${@:2}"
}

# What Kconfig was given for the one target whose config has the symbol $1, from that line on.
given_to_kconfig() {
	find "$PERFVET_CACHE" -name .config -exec sed -n "/$1/,\$p" {} +
}

@test "a line of a config means what it means to Kconfig" {
	while IFS='|' read -r condition config; do
		condition_exits 1 "$condition" "$config"
	done <<-'EOF'
		CONFIG_A = y|CONFIG_A=yes
		CONFIG_A = m|CONFIG_A=y\nCONFIG_A=m # as a module
		not CONFIG_A|CONFIG_A=y\nCONFIG_A=no
		not CONFIG_A|CONFIG_A=n (too slow)
		not CONFIG_A|CONFIG_A=y\n# CONFIG_A is not set
		CONFIG_A|CONFIG_A=y\n# CONFIG_A matters if CONFIG_B is not set
		CONFIG_A|CONFIG_A=y\n#CONFIG_A is not set\n# CONFIG_A=n
		CONFIG_A|My config\n\nCONFIG_A=y
		CONFIG_N = 64|CONFIG_N=64 # why
		CONFIG_N = 64|CONFIG_N=64\nCONFIG_N=
		CONFIG_N = 16|CONFIG_N=0X10
		CONFIG_N = 16|CONFIG_N=0010
		CONFIG_N = 0xc0000000|CONFIG_N=C0000000
		CONFIG_S = "a \"b\" #\\"|CONFIG_S="\\a \\"b\\" #\\\\" # why
		CONFIG_S|CONFIG_S=""
	EOF
}

@test "numbers compare with their sign, and in 64 bits" {
	condition_exits 1 'CONFIG_N < 0 and CONFIG_N > -3 and CONFIG_N <= -2' CONFIG_N=-2
	condition_exits 0 'CONFIG_N >= 2 or CONFIG_N = 2 or CONFIG_N < -2' CONFIG_N=-2
	condition_exits 1 'CONFIG_N > -1 and CONFIG_N > 0xdeac000000000000' CONFIG_N=0xdead000000000000
	condition_exits 1 'CONFIG_N = -0' CONFIG_N=0
}

@test "a value that cannot be compared is unchecked, not false" {
	for config in CONFIG_N=y 'CONFIG_N="many"' CONFIG_N= CONFIG_N=0x10000000000000000; do
		condition_exits 2 'CONFIG_N > 8' "$config"
		json_holds '.unchecked[0].why | contains("for that symbol in the config")'
	done
	condition_exits 0 'CONFIG_N > 8' '# CONFIG_N is not set'
}

@test "a setting that Kconfig would drop is refused with its line" {
	while IFS='|' read -r line message; do
		condition_exits 2 CONFIG_A "CONFIG_B=y\r\n\r\n$line\r\n"
		contains "$stderr" "config:3: $message"
	done <<-'EOF'
		\tCONFIG_A=y|Kconfig ignores an indented line
		 # CONFIG_B is not set|Kconfig ignores an indented line
		CONFIG_A = y|Kconfig ignores 'CONFIG_A = y'; write CONFIG_NAME=VALUE
		CONFIG_A|Kconfig ignores 'CONFIG_A'
		+CONFIG_A=y|Kconfig ignores '+CONFIG_A=y'
		SMP=y|Kconfig ignores 'SMP=y'
		CONFIG_A=Y|the value in 'CONFIG_A=Y' is not y, m, n
		CONFIG_A= y|the value in
		CONFIG_A=64k|the value in
		CONFIG_A=1 000|the value in
		CONFIG_A="open\\"|the value in
		CONFIG_A=y CONFIG_C=y|the value in
	EOF
}

@test "every command that takes a config refuses a bad one" {
	make_series
	printf 'CONFIG_X86_64=y\nCONFIG_SMP = y\n' >config
	series_exits 2 --target x86_64:config
	contains "$stderr" 'config:2: Kconfig ignores'
	perfvet_exits 2 boot s.o --config config
	contains "$stderr" 'config:2: Kconfig ignores'
	echo CONFIG_SMP=y | gzip >config
	series_exits 2 --target x86_64:config
	contains "$stderr" 'config: not a text file'
	echo '# nothing' >config
	series_exits 2 --target x86_64:config
	contains "$stderr" 'config sets no CONFIG_ symbol'
}

@test "Kconfig is given the user's settings in their order, and in the form that it reads" {
	make_series
	printf '\xef\xbb\xbfCONFIG_OWN=y\rCONFIG_N=64 \rCONFIG_OWN=n\rCONFIG_H=ff # why' >config
	series_exits 0 --target x86_64:config
	diff <(given_to_kconfig CONFIG_OWN | head -4) - <<-'EOF'
		CONFIG_OWN=y
		CONFIG_N=64
		# CONFIG_OWN is not set
		CONFIG_H=0xff
	EOF
}

@test "a manifest's options reach their architecture whole, and in their order" {
	make_series
	cat >series/manifest <<-'EOF'
		config CONFIG_OWN=y
		config CONFIG_OWN=n
		config x86_64 CONFIG_OWN=y
		config arm64 CONFIG_OTHER=y
		config loongarch CONFIG_OTHER=y
		config x86 CONFIG_CMDLINE="a \" #b" # why
	EOF
	series_exits 0 --target x86_64
	diff <(given_to_kconfig CONFIG_OWN | head -4) - <<-'EOF'
		CONFIG_OWN=y
		CONFIG_OWN=n
		CONFIG_OWN=y
		CONFIG_CMDLINE="a \" #b"
	EOF
}

@test "a manifest's unknown architecture or bad option is refused with its line" {
	make_series
	while IFS='|' read -r line message; do
		printf '# promises\n%s\n' "$line" >series/manifest
		series_exits 2
		contains "$stderr" "manifest:2: $message"
	done <<-'EOF'
		config aarch64 CONFIG_A=y|the kernel has no architecture 'aarch64'; write one of alpha, arc, arm, arm64
		config X86_64 CONFIG_A=y|the kernel has no architecture 'X86_64'
		config CONFIG_A=on|the value in 'CONFIG_A=on'
		config CONFIG_A=y CONFIG_B=y|the value in
		config CONFIG_A-B=y|Kconfig ignores
	EOF
}

@test "a manifest that cannot be read is not taken for none" {
	make_series
	ln -s moved series/manifest
	series_exits 2
	contains "$stderr" 'cannot read series/manifest'
	rm series/manifest
	echo 'boot all' | iconv -t UTF-16BE >series/manifest
	series_exits 2
	contains "$stderr" 'series/manifest: not a text file; save a manifest as UTF-8'
}

@test "a manifest is read however it was saved" {
	make_series
	printf '# promises\nboot all\ncontract absent.layout\n' >manifest
	save_otherwise manifest
	for file in saved/*/manifest; do
		cp "$file" series
		series_exits 2
		contains "$stderr" 'manifest:3: the contract absent.layout is neither'
	done
}

@test "so are a config and a contract" {
	printf 'CONFIG_A=y\nCONFIG_B=y\n# CONFIG_B is not set\nCONFIG_N=64\n' >config
	printf '# why\nstruct s {\n\tmax-size 64 if CONFIG_A and not CONFIG_B and CONFIG_N = 64\n}\n' >s.layout
	save_otherwise config
	save_otherwise s.layout
	for dir in saved/*; do
		perfvet_exits 1 layout s.o --config "$dir/config" --contracts s.layout \
			--contracts "$dir/s.layout" --format json
		json_holds '.findings | length == 1 and .[0].detail == "s.layout:3: max-size 64"'
		perfvet_exits 1 layout s.o --config config --contracts "$dir/s.layout"
		contains "$output" 's.layout:3: max-size 64'
	done
}

@test "so are waivers" {
	printf '%s\n' '# known' 'errno-owned drivers/perf/demo.c demo_check Old tools.' \
		'layout-same-line include/linux/demo.h demo Cold path.' >waivers
	save_otherwise waivers
	for file in saved/*/waivers; do
		perfvet_exits 0 report "$REVIEW" --waivers "$file" --format json
		json_holds '[.waivers[] | .reason + .origin[-2:]] == ["Old tools.:2", "Cold path.:3"]'
	done
}

@test "each of many waivers has its own outcome, and stands once after a merge" {
	# shellcheck disable=SC2016 # a variable of jq
	variant many '.findings = [range(300) as $i | .findings[] | select(.symbol == "demo_check") |
		.symbol = "f\($i)"] | .checked += [{ stage: "pmu", what: "a.c", file: "a.c" }]'
	{
		seq -f 'errno-owned drivers/perf/demo.c f%g Known.' 1 299
		seq -f 'errno-owned a.c f%g Gone.' 20
		seq -f 'errno-owned b.c f%g Elsewhere.' 10
	} >waivers
	perfvet_exits 1 report many.json --waivers waivers --waivers waivers --out out
	perfvet_exits 1 report out/result.json out/result.json --format json
	json_holds '(.findings | length == 300 and map(select(.waived | not).symbol) == ["f0"]) and
		(.waivers | group_by(.status) | map([.[0].status, length])) ==
		[["stale", 20], ["unused", 10], ["used", 299]]'
}

@test "contracts on one struct each get a row and a JUnit case" {
	seq -f 'struct s { max-size %g }' 3 >s.layout
	perfvet_exits 1 layout s.o --contracts s.layout -v --out out
	contains "$output" 's (s.layout, 3)'
	lacks "$output" 's (s.layout, 4)'
	perfvet_exits 1 report out/result.json out/result.json --format json
	json_holds '[.contracts, .findings, .structs, .checked | length] == [3, 3, 1, 1]'
	perfvet_exits 1 report out --format junit
	[[ $(grep -o 'name="layout-size: [^"]*"' <<<"$output" | sort -u | wc -l) == 3 ]]
}
