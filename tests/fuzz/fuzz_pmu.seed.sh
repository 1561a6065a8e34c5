#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Writes some cases into the folder $1. Small ones keep the fuzzer fast.
set -euo pipefail
root=$(dirname "$0")/../..

for name in hotplug_stranded untyped designators annotated; do
	cp "$root/tests/data/pmu/tree/drivers/demo/$name.c" "$1/$name"
done
