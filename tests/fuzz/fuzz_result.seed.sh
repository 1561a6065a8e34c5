#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
set -e
cp "$(dirname "$0")/../data/report/review.json" "$1"
echo 'sparse "drivers/perf/a b.c" - A reason.' >"$1/waivers"
