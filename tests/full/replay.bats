#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Accepted drivers of mainline, taken out of the tree and put back, must not draw false alarms.

load ../lib/common
load ../lib/draft

COUNT=20

# Prints "FILE OPTION" for the drivers that are one file with an option that nothing else needs.
standalone_drivers() {
	local option object

	sed -n 's/^obj-$(CONFIG_\(\w*\)) *+= \([-a-z0-9_]*\)\.o$/\1 \2/p' "$TREE/drivers/perf/Makefile" |
		while read -r option object; do
			[[ $(grep -rhw "$option" "$TREE/drivers/perf" --include=Kconfig | wc -l) == 1 ]] || continue
			grep -q '^module_\|^MODULE_\|^builtin_' "$TREE/drivers/perf/$object.c" || continue
			# The PMUs of 32-bit Arm CPUs have code that no config compiles.
			[[ $object != arm_xscale_* && $object != arm_v[67]_* ]] || continue
			grep -q EXPORT_SYMBOL "$TREE/drivers/perf/$object.c" || echo "drivers/perf/$object.c $option"
		done | tail -n $COUNT
}

# The bindings below Documentation/devicetree/bindings/perf of the compatibles in the file $1.
bindings_of() {
	sed -n 's/.*\.compatible *= *"\([^"]*\)".*/\1/p' "$TREE/$1" >"$BATS_FILE_TMPDIR/compatibles"
	(cd "$TREE" && grep -rlFf "$BATS_FILE_TMPDIR/compatibles" Documentation/devicetree/bindings/perf) || true
}

# Makes $BASE, which lacks all those drivers, with their lines in the files that they share.
setup_file() {
	local file option

	TREE=$(kernel_tree latest)
	export TREE BASE=$BATS_FILE_TMPDIR/base
	cp -a --reflink=auto "$TREE" "$BASE"
	standalone_drivers >"$BATS_FILE_TMPDIR/drivers"
	cd "$BASE" || return
	while read -r file option; do
		bindings_of "$file" | xargs rm -f "$file"
		sed -i "/(CONFIG_$option)/d" drivers/perf/Makefile
		perl -0pi -e "s/^config $option\\n.*?(?=^\\S)//ms" drivers/perf/Kconfig
	done <"$BATS_FILE_TMPDIR/drivers"
}

put_back() {
	local file=$1 option=$2 binding

	draft_begin "$BASE" "$BATS_TEST_TMPDIR/$option"
	for binding in $(bindings_of "$file"); do
		draft_append "$binding" <"$TREE/$binding"
		draft_commit "dt-bindings: perf: Add ${binding##*/}"
	done
	draft_append "$file" <"$TREE/$file"
	grep -F "(CONFIG_$option)" "$TREE/drivers/perf/Makefile" | draft_append drivers/perf/Makefile
	ENTRY=$(perl -0ne "print /^(config $option\\n.*?)(?=^\\S)/ms" "$TREE/drivers/perf/Kconfig") \
		draft_edit drivers/perf/Kconfig 's/^endmenu/$ENV{ENTRY}\n\n$&/m'
	draft_commit "perf: Add ${file##*/}"
}

@test "twenty accepted drivers come back with nothing unchecked, no build error and no false minimal config" {
	[[ $(wc -l <"$BATS_FILE_TMPDIR/drivers") == "$COUNT" ]]
	failed=0
	while read -r file option; do
		put_back "$file" "$option"
		run --separate-stderr "$PERFVET" check --kernel "$BASE" --series "$SERIES" \
			--only sparse,build,style --format json </dev/null
		jq -r --arg file "$file" '"# \($file): \(.verdict)", (.notes[]? | "#   \(.)"), (.unchecked[] | "#   \(.)"),
			(.findings[] | select(.status == "new" and .severity != "note") |
			"#   \(.file):\(.line): \(.severity): \(.message) [\(.rule)] \(.target // "")")' <<<"$output" >&3
		json_holds '.unchecked == [] and (.findings | all(.status != "new" or .rule != "build-error")) and
			(.not_applicable | all(.what | contains("minimal") | not))' || failed=1
	done <"$BATS_FILE_TMPDIR/drivers"
	((!failed))
}
