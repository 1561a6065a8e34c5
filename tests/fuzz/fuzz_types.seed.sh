#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Seeds: the same structs as DWARF 4 and 5, in both byte orders, linked, and as BTF.
set -euo pipefail
cases=$(realpath "$(dirname "$0")/../data/layout/cases")
flags=(-g -fno-eliminate-unused-debug-types -include "$cases/packed-is-aligned-to-one.c"
	-c "$cases/paths-unions-and-flexible-arrays.c")

cd "$1"
gcc "${flags[@]}" -o gcc.o
gcc -m32 -gdwarf-4 "${flags[@]}" -o i386.o
clang --target=s390x-linux-gnu "${flags[@]}" -o s390.o
ld -N -e 0 -o linked gcc.o
pahole --btf_encode_detached=raw.btf gcc.o
