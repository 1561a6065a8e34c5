#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Seeds: the bundled contracts, and those of the test cases.
set -euo pipefail
root=$(dirname "$0")/../..

cp "$root"/layouts/*.layout "$root"/layouts/examples/*.layout "$1"
for file in "$root"/tests/data/layout/cases/*.c; do
	sed -n '/^\/\* contract$/,/^\*\//{//!p}' "$file" >"$1/$(basename "$file" .c)"
done
