#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Writes some cases into the folder $1. Small ones keep the fuzzer fast.
set -euo pipefail
root=$(dirname "$0")/../..

for name in task_context unbind timer delta formats index leak; do
	cp "$root/checks/stages/pmu/rules/$name.test" "$1/$name"
done
