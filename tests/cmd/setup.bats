#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# make setup, against stand-ins for apt that only record what they are asked.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	fake_tool apt-get "[ \$1 = indextargets ] && exec cat '$PWD/lists'
		echo \"apt-get \$*\" >>'$PWD/calls'"
	fake_tool apt-cache "[ \$1 = depends ] && exec echo '  Depends: clang-14'; cat '$PWD/known'"
	fake_tool sudo "echo sudo >>'$PWD/calls'; exec \"\$@\""
	fake_tool id 'echo 0'
	fake_tool dpkg-query "sed 's/^/installed /' '$PWD/installed'"
	: >installed
	echo main >lists
	{
		sed 's/#.*//' "$ROOT"/ci/packages/*.list | xargs -n 1
		printf '%s\n' gcc-{aarch64,powerpc64le,riscv64,s390x,x86-64}-linux-gnu \
			libc6-dev-{amd64,arm64}-cross {clang,lld,llvm}-{14,16,19,22}
	} >known
	"$ROOT/ci/setup" --for test 2>/dev/null
	grep ' install ' calls | tr ' ' '\n' >installed
	rm calls
}

@test "it does nothing when all is there" {
	run -0 make -s -C "$ROOT" setup
	[[ -z $output && ! -e calls ]]
}

@test "it installs just what is missing, and says so" {
	sed -i '/^sparse$/d' installed
	run -0 make -s -C "$ROOT" setup TARGETS=riscv:defconfig
	[[ $output == "setup: installing gcc-riscv64-linux-gnu sparse" ]]
	grep -q 'install gcc-riscv64-linux-gnu sparse$' calls
	lacks "$(<calls)" sudo
}

@test "an ordinary user goes through sudo" {
	sed -i '/^sparse$/d' installed
	fake_tool id 'echo 1000'
	run -0 "$ROOT/ci/setup"
	grep -q sudo calls
}

@test "what apt lacks is listed, the rest is installed, and the next run needs no root" {
	sed -i '/^sparse$/d; /^linux-perf$/d' installed
	sed -i '/^linux-perf$/d' known
	run -0 "$ROOT/ci/setup"
	grep -q 'install sparse$' calls
	[[ ${lines[-1]} == '  linux-perf ' ]]
	echo sparse >>installed
	rm calls
	run -0 "$ROOT/ci/setup"
	contains "$output" linux-perf
	[[ ! -e calls ]]
}

@test "without package lists, and with no way to get them, it fails" {
	sed -i '/^sparse$/d' installed
	: >known
	: >lists
	run -2 "$ROOT/ci/setup"
	contains "$output" 'cannot fetch its package lists'
}

@test "for another kernel it installs no source package, and the oldest clang that will do" {
	sed -i '/^linux-source/d' installed
	run -0 "$ROOT/ci/setup" --kernel latest --clang 14
	[[ ! -e calls ]]
	run -0 "$ROOT/ci/setup" --kernel latest --clang 17
	grep -q 'install clang-19 lld-19 llvm-19$' calls
}

@test "on another distribution it lists what is needed" {
	mkdir bin
	for tool in sed tr sort fold dirname uname; do
		ln -s "$(command -v $tool)" bin/
	done
	PATH=$PWD/bin run -0 "$ROOT/ci/setup"
	contains "$output" "not Debian"
	contains "$output" coccinelle
}

@test "under -j nothing is compiled before setup has ended" {
	sed -i '/^sparse$/d' installed
	fake_tool apt-get "echo main; sleep 0.3; echo apt >>'$PWD/order'"
	fake_tool early-cc "echo cc >>'$PWD/order'; exit 1"
	run -2 make -s -j4 -C "$ROOT" B="$PWD/b" HOSTCC=early-cc setup check
	[[ $(uniq order | xargs) == "apt cc" ]]
}
