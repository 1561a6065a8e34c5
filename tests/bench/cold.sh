#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The main job on an empty cache, and once more, beside unpacking and building the same kernel.
set -euo pipefail
bundled=$(realpath "$(dirname "$0")/../../kernel-patches/6.12")
unset MAKEFLAGS MAKELEVEL CCACHE_DIR
work=$(mktemp -d "${TMPDIR:-/var/tmp}/perfvet-bench.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"

# Prints the seconds of a command, which must succeed.
measure() {
	/usr/bin/time -f %e -o time "$@" >log 2>&1 || { tail -n 30 log >&2 && exit 2; }
	cat time
}

export PERFVET_CACHE=$work/cache
cold=$(measure "$PERFVET" check --out out)
again=$(measure "$PERFVET" check --out out)

cat >by-hand <<'END'
tar -xf /usr/src/linux-source-6.12.tar.xz
cd linux-source-6.12
grep '^[^#]' "$1/series" | while read -r patch; do patch -s -p1 <"$1/$patch"; done
cp ../out/x86_64/config .config
make -s -j"$(nproc)" olddefconfig bzImage
END
build=$(measure bash -e by-hand "$bundled")

awk 'BEGIN { printf "%-44s %9s %9s %7s\n", "make check", "perfvet", "build", "ratio" }
{
	printf "%-44s %7.0f s %7.0f s %7.3f  (bar 1.600)  %s\n", "on an empty cache", $1, $3, $1 / $3,
		$1 / $3 <= 1.6 ? "met" : "MISSED"
	printf "%-44s %7.1f s %7.0f s %7.3f\n", "a second time", $2, $3, $2 / $3
}' <<<"$cold $again $build"
