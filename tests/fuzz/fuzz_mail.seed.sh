#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Writes small series of every kind into the folder $1.
set -eu
out=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# shellcheck source=../lib/toy.bash
. "$(dirname "$0")/../lib/toy.bash"

# The same seeds on each run.
export GIT_{AUTHOR,COMMITTER}_DATE=2024-01-01T00:00:00Z
cd "$work"
git init -q -b master
mkdir dir
seq 3 >dir/a
git add .
git commit -qm base
sed -i s/2/two/ dir/a
git commit -qam 'café: edit'
git mv dir/a 'b c'
printf '\0\1' >binary
ln -s 'b c' link
git add .
git commit -qm 'rename and add'

git format-patch -v2 --stdout --cover-letter --thread --base=HEAD~2 -2 >"$out/thread"
git format-patch --stdout --attach -1 HEAD~ | sed 's/$/\r/' >"$out/attached"
git show HEAD~ >"$out/shown"
git diff --binary HEAD~2 >"$out/diff"
git diff HEAD~2 HEAD~ | tail -n +3 >"$out/plain"
gzip -nc "$out/thread" >"$out/gzipped"
