#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Writes diffs, a thread's subjects and a manifest into the folder $1.
set -eu
"$(dirname "$0")/fuzz_mail.seed.sh" "$1"
printf '%s\n' '[PATCH v2 2/2] b' '[RFC PATCH 1/1] a' 'Re: [PATCH v2 0/2] c' \
	'[PATCH v2 1/2] a' '[PATCHv2 0/2] c' '[PATCH v2] d' >"$1/subjects"
printf '%s\n' 'tested-on 6.12 # note' 'config arm64 CONFIG_A=y' 'boot all' >"$1/manifest"
