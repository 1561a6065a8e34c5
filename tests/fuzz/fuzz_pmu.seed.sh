#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Writes some cases, each with its spans, into the folder $1. Small ones keep the fuzzer fast.
set -euo pipefail
root=$(dirname "$0")/../..

for name in hotplug_stranded untyped designators; do
	file=$root/tests/data/pmu/tree/drivers/demo/$name.c
	{
		cat "$file"
		printf '\0'
		spatch --very-quiet --no-includes --sp-file "$root/cocci/facts/syntax.cocci" "$file"
	} >"$1/$name"
done
