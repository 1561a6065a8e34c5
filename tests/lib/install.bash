# SPDX-License-Identifier: GPL-2.0-only
# For the tests of an installed perfvet: load ../lib/install, after ../lib/common

# Runs make in the clone, on the program under test as it is.
make_here() {
	local build=$BATS_TEST_TMPDIR/build

	mkdir -p "$build" && cp "$PERFVET" "$build/perfvet"
	MAKEFLAGS='' make -s -C "$ROOT" B="$build" -o "$build/perfvet" "$@"
}

# as_stranger PREFIX ARG...: runs the perfvet of PREFIX without root's powers, with the clone hidden
# and only ./home writable. $STRANGER_CACHE may name a cache for it to use.
as_stranger() {
	local cache=${STRANGER_CACHE:-$PWD/home/cache}
	local stranger=(bwrap --unshare-user --uid 4242 --gid 4242 --ro-bind / / --dev /dev --tmpfs /tmp
		--tmpfs "$ROOT" --ro-bind "$PWD" "$PWD" --bind "$PWD/home" "$PWD/home"
		--bind "$cache" "$cache" --proc /proc)

	# A chroot has no user namespaces. There root gives up its powers, and keeps its files.
	unshare --user true 2>/dev/null ||
		stranger=("$ROOT/tests/lib/with-mount" '-t tmpfs' tmpfs "$ROOT"
			setpriv --securebits +noroot --bounding-set -all --inh-caps -all)
	mkdir -p home "$cache"
	"${stranger[@]}" env -i -C / PATH=/usr/bin:/bin HOME="$PWD/home" PERFVET_CACHE="$cache" \
		"$PWD/$1/bin/perfvet" "${@:2}"
}
