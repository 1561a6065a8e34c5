#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The HTML report as a browser lays it out.

load ../lib/common
load ../lib/report

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# measure RESULT [FLAG]...: sets $output to what measure.js sees of the report in Chromium.
measure() {
	run "$PERFVET" report "$1" --out out
	shift
	# The page's policy forbids scripts, so the copy that is measured goes without it.
	{
		grep -v Content-Security-Policy out/report.html
		printf '<script>%s</script>' "$(cat "$ROOT/tests/data/report/measure.js")"
	} >page.html
	output=$(HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu \
		--disable-background-networking --disable-component-update --no-first-run \
		--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=1280,900 \
		"$@" --dump-dom "file://$PWD/page.html" 2>/dev/null | sed -n 's/.*<title>\({.*}\)<.*/\1/p')
	echo "$output"
}

@test "the page is whole and readable in light" {
	measure "$REVIEW"
	json_holds '.paper > 0.9 and .contrast >= 4.5 and .overflow == false and .active == 0'
	json_holds '.grid[2] == ["2", "perf/demo: Add the driver", "pass", "1 error", "pass", "pass", "at the tip"]'
	json_holds '.headings == ["Patches", "Findings", "Structs", "Contracts", "Boot", "Coverage"]'
	# Before, the two members share a row; after, they do not.
	json_holds '.marked | map(.name) == ["muted", "handler", "muted", "handler"] and
		.[0].top == .[1].top and .[2].top < .[3].top and .[1].width > .[0].width'
	json_holds '.holes == 3'
}

@test "the page is readable in dark" {
	measure "$REVIEW" --blink-settings=preferredColorScheme=0
	json_holds '.paper < 0.1 and .contrast >= 4.5'
}

@test "text from a patch makes no element" {
	hostile_variant hostile
	measure hostile.json
	json_holds '.active == 0 and (.grid[1][1] | contains("<script>x</script>"))'
}
