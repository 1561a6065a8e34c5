#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# --kernel latest and X.Y, with the real apt and a small signed mirror in a folder.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy

setup_file() {
	export GNUPGHOME=$BATS_FILE_TMPDIR/gpg
	mkdir -m 700 "$GNUPGHOME"
	for name in archive stranger; do
		gpg -q --batch --passphrase '' --quick-generate-key $name ed25519
	done
	gpg --export archive >"$BATS_FILE_TMPDIR/archive.gpg"
}

teardown_file() {
	gpgconf --kill gpg-agent
}

setup() {
	private_cache
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p debian/pool etc/empty system/lists/partial
	echo "deb file:$PWD/debian stable main" >etc/sources.list
	cat >etc/apt.conf <<-END
		Dir::Etc::parts "$PWD/etc/empty";
		Dir::Etc::sourceparts "$PWD/etc/empty";
		Dir::Etc::sourcelist "$PWD/etc/sources.list";
		Dir::State "$PWD/system";
		Dir::Cache "$PWD/system";
		APT::Default-Release "stable";
		APT::Update::Post-Invoke { "touch $PWD/hook-ran"; };
	END
	export APT_CONFIG=$PWD/etc/apt.conf
	# The mirror's key takes the place of Debian's in the private list.
	fake_tool apt-get "[ \$1 != update ] ||
		sed -i 's|/usr/share/keyrings/[^ ]*|$BATS_FILE_TMPDIR/archive.gpg|' sources.list
		exec $(command -v apt-get) \"\$@\""
}

# publish SUITE RELEASE VERSION [KEY [RELEASE_FIELD]]: the suite then has just that package.
publish() {
	local name=linux-source-$2 deb=pool/$2_$3.deb suite=debian/dists/$1 index

	index=main/binary-$(dpkg --print-architecture)/Packages
	rm -rf package "$name"
	mkdir -p package/{DEBIAN,usr/src} "$suite/${index%/*}"
	toy_tree "$name"
	echo "$3" >"$name/version"
	tar cJf "package/usr/src/$name.tar.xz" "$name"
	printf '%s\n' "Package: $name" "Version: $3" 'Architecture: all' \
		'Maintainer: tester <tester@example.org>' 'Description: toy' >package/DEBIAN/control
	dpkg-deb --build -Znone package "debian/$deb" >/dev/null
	printf '%s\n' "$(<package/DEBIAN/control)" "Filename: $deb" "Size: $(stat -c %s "debian/$deb")" \
		"SHA256: $(sha256sum <"debian/$deb" | cut -c -64)" >"$suite/$index"
	printf '%s\n' "Suite: $1" "Date: $(date -Ru -d '-3 days')" ${5:+"$5"} 'Components: main' SHA256: \
		" $(sha256sum <"$suite/$index" | cut -c -64) $(stat -c %s "$suite/$index") $index" |
		gpg --clearsign --local-user "${4:-archive}" >"$suite/InRelease"
}

gives() {
	perfvet_exits 0 cache source "$1"
	[[ $(<"$output/version") == "$2" ]]
}

# Forgets when Debian was last asked.
next_day() {
	rm -r "$PERFVET_CACHE"/store-*/results
}

notes_on_latest() {
	toy_fixture "$PWD/toy"
	perfvet_exits 0 check --kernel latest --series toy/out --format json
	jq -r '.notes[]' <<<"$output"
}

@test "latest is the newest release, X.Y comes from any suite, and the system's apt is left alone" {
	publish oldstable 90.9 90.9.20-1
	publish stable-backports 90.10 90.10.2-1~bpo1
	publish testing 90.10 90.10.11-1
	publish experimental 90.11 90.11~rc3-1~exp1
	gives latest 90.10.11-1
	gives 90.9 90.9.20-1
	gives 90.11 90.11~rc3-1~exp1
	[[ ! -e hook-ran && -z $(find system/lists -type f) ]]
	perfvet_exits 2 cache source 2.5
	contains "$stderr" 'only 90.10, 90.11, 90.9'
	contains "$stderr" 'install the package linux-source-2.5'
}

@test "Debian is asked once a day, and a newer version replaces the one in the cache" {
	publish testing 90.1 90.1.1-1
	gives latest 90.1.1-1
	publish testing 90.1 90.1.2-1
	gives latest 90.1.1-1
	next_day
	gives latest 90.1.2-1
	[[ $(find "$PERFVET_CACHE" -name '*.tar.xz' -printf %f) == 90.1.2-1.tar.xz ]]
}

@test "offline, what is in the cache serves, even if damaged, and the rest is named" {
	publish testing 90.1 90.1.1-1
	gives 90.1 90.1.1-1
	rm -r debian "$output/version"
	next_day
	gives 90.1 90.1.1-1
	contains "$(notes_on_latest)" 'linux-source-90.1 90.1.1-1 is from the cache'
	perfvet_exits 2 cache source 90.2
	contains "$stderr" 'Linux 90.2 is not in the cache'
}

@test "a suite with a foreign key or an expired list is left out and named, as apt's settings have it" {
	publish stable 90.1 90.1.1-1
	publish testing 90.2 90.2.1-1 archive "Valid-Until: $(date -Ru -d '-1 day')"
	publish unstable 90.3 90.3.1-1 stranger
	gives latest 90.1.1-1
	contains "$(notes_on_latest)" 'unstable, testing'
	echo 'Acquire::Check-Valid-Until "false";' >>etc/apt.conf
	next_day
	gives latest 90.2.1-1
}

@test "a package that is not the one that was signed is refused" {
	publish testing 90.1 90.1.1-1
	sed -i 's/debian-binary/debian-binarx/' debian/pool/*.deb
	perfvet_exits 2 cache source latest
	contains "$stderr" 'Hash Sum mismatch'
}

@test "without a Debian mirror it says so" {
	echo "deb file:$PWD/ubuntu noble main" >etc/sources.list
	perfvet_exits 2 cache source latest
	contains "$stderr" 'no Debian mirror'
}
