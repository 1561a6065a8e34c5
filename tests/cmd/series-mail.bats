#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Series as files: folders, mboxes, threads and their encodings.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy

setup_file() {
	toy_setup_file
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

refused() {
	toy_check 2 --kernel "$TREE" --series "$1"
	contains "$stderr" "$2"
}

# usage: reply SUBJECT <BODY
reply() {
	printf 'From x Mon Sep 17 00:00:00 2001\nFrom: r@example.org\nIn-Reply-To: <0@x>\n'
	printf 'Subject: %s\n\n' "$1"
	cat
}

@test "an mbox is the same series when gzipped, on standard input, or with CRLF" {
	cat "$OUT"/* >mbox
	gives_the_series --kernel "$TREE" --series mbox
	json_holds '.patches[1] | .author == "tester <tester@example.org>" and
		(.message_id | test("^<.*>$")) and .mail_subject == "[PATCH 2/3] docs: second"'
	gzip -k mbox
	gives_the_series --kernel "$TREE" --series - <mbox.gz
	sed 's/$/\r/' mbox >crlf
	gives_the_series --kernel "$TREE" --series crlf
}

@test "base64, quoted-printable, attachments and encoded subjects are decoded" {
	python3 - "$OUT" <<-'END'
		import email, email.charset, email.header, email.mime.multipart, email.mime.text, glob, sys
		with open("mbox", "w") as out:
		    for number, path in enumerate(sorted(glob.glob(sys.argv[1] + "/000[1-3]*"))):
		        old = email.message_from_file(open(path))
		        charset = email.charset.Charset("utf-8")
		        charset.body_encoding = email.charset.QP if number == 1 else email.charset.BASE64
		        body = old.get_payload().replace("\n", "\r\n" if number == 0 else "\n")
		        new = email.mime.text.MIMEText(body, "plain", charset)
		        if number == 2:
		            new = email.mime.multipart.MIMEMultipart(_subparts=[new])
		        new["From"] = old["From"]
		        new["Subject"] = email.header.Header(old["Subject"], "utf-8", 30)
		        out.write(new.as_string(unixfrom=True) + "\n")
	END
	lacks "$(<mbox)" 'docs: first'
	gives_the_series --kernel "$TREE" --series mbox
}

@test "bytes that are not in the declared charset do not stop a patch" {
	sed 's/docs: first/caf\xe9/; s/^Date:/Content-Type: text\/plain; charset=x-none\n&/' \
		"$OUT"/0001* >one.patch
	toy_check 0 --kernel "$TREE" --series one.patch
	subjects_are $'caf\xef\xbf\xbd'
}

@test "a thread is put in order, without its cover letter, replies, repeats and follow-ups" {
	{
		cat "$OUT"/0003* "$OUT"/0001*
		sed 's/^/> /' "$OUT"/0001* | reply 'Re: [PATCH 1/3] docs: first'
		cat "$OUT"/0000*
		git -C "$REPO" diff HEAD~3 | sed 's/^/ /' # an interdiff's text
		git -C "$REPO" diff HEAD~3
		git -C "$REPO" diff HEAD~2 | reply 'RE: [PATCH 2/3] docs: second'
		git -C "$REPO" diff HEAD~2 | reply '[PATCH] on top'
		cat "$OUT"/0002* "$OUT"/0001*
	} >mbox
	gives_the_series --kernel "$TREE" --series mbox
	notes_say 'left out 1 reply'
	notes_say "left out '[PATCH] on top'"
}

@test "of v1 beside v2, in an mbox or a folder, the newest is taken, and that is said" {
	git -C "$REPO" format-patch -q -2 HEAD~ -o "$PWD/both"
	git -C "$REPO" format-patch -q -v2 master -o "$PWD/both"
	gives_the_series --kernel "$TREE" --series both
	cat both/v2* both/0* >mbox
	gives_the_series --kernel "$TREE" --series mbox
	notes_say 'took v2, the newest version, and left out v1'
}

@test "a lone patch that was sent as an RFC, then for real, then again, is taken once" {
	local prefix

	for prefix in 'RFC PATCH' 'PATCH RESEND' PATCH; do
		git -C "$REPO" format-patch --stdout --subject-prefix="$prefix" -1 HEAD~2
	done >mbox
	toy_check 0 --kernel "$TREE" --series mbox
	json_holds '[.patches[].mail_subject] == ["[PATCH RESEND] docs: first"]'
}

@test "a gap in the numbering is an error, and an older version does not fill it" {
	cat "$OUT"/000[013]* >mbox
	refused mbox 'patch 2/3 is missing'
	cat "$OUT"/* >mbox
	git -C "$REPO" format-patch --stdout -v2 master | sed 's/v2 3\/3/3\/3/' >>mbox
	refused mbox 'patch 3/3 of v2 is missing'
}

@test "stale patches from an earlier format-patch are an error" {
	cp -r "$OUT" out
	sed 's/docs: second/old title/; /^Message-I/d' out/0002* >out/0002-old-title.patch
	refused out 'remove the stale one'
	sed -i 's/2\/3/2\/2/' out/0002-old-title.patch
	refused out 'two series'
}

@test "single patches stack in the order given, whatever their numbers" {
	local patches=("$OUT"/000[1-3]*)

	gives_the_series --kernel "$TREE" --series "${patches[0]}" --series "${patches[1]}" \
		--series "${patches[2]}"
}

@test "a quilt folder is read in the order of its series file" {
	mkdir -p quilt/patches
	cd quilt/patches
	cp "$OUT"/0001* z.patch
	cp "$OUT"/0002* 'with space.patch'
	cp "$OUT"/0003* a
	cp "$OUT"/0003* unlisted.patch
	printf '# comment\r\nz.patch -p1\r\n\r\nwith space.patch # why\r\na\r\n' >series
	gives_the_series --kernel "$TREE" --series ..
	notes_say 'does not list unlisted.patch'
	echo gone.patch >>series
	refused . 'series:6: cannot read ./gone.patch'
}

@test "a manifest's mistake is named by its line" {
	cp -r "$OUT" out
	printf '# promises\nconfig arm64 CONFIG_A=y\ncontract none.layout\n' >out/manifest
	refused out 'manifest:3: the contract none.layout'
	echo 'boot some' >out/manifest
	refused out "manifest:1: 'boot some'"
}

@test "a plain diff may come from git show, diff -u or PowerShell" {
	git -C "$REPO" show HEAD~2 >shown
	toy_check 0 --kernel "$TREE" --series shown
	subjects_are 'docs: first'
	(cd "$TREE" && sed 's/line 5 /x/' Documentation/a.rst |
		diff -u --label Documentation/a.rst.orig Documentation/a.rst \
			--label Documentation/a.rst -) >plain.diff || true
	sed 's/$/\r/' plain.diff | iconv -t UTF-16 >wide.diff
	toy_check 0 --kernel "$TREE" --series wide.diff
	json_holds '[.not_applicable[].what] == ["Documentation/a.rst"]'
}

@test "what is not a series is refused, with the cause" {
	refused /dev/null 'holds no patch'
	refused absent 'no such file'
	refused master..work 'needs --kernel to be a checkout'
	git -C "$REPO" diff --color master >colour
	refused colour '--no-color'
	git -C "$REPO" log -p master.. >commits
	refused commits 'several commits'
	cat "$OUT"/* | gzip | head -c 300 >short.gz
	refused short.gz 'cut short'
	tail -qn +2 "$OUT"/000[1-3]* >joined
	refused joined 'several messages'
	cp -r "$OUT" out
	: >out/0004-empty.patch
	refused out '0004-empty.patch holds no unified diff'
}

@test "a series past a limit is refused before any of it is decoded" {
	fake_tool git 'exit 1'
	truncate -s 65M big
	refused big 'limit of 64 MiB'
	seq -f $'From %g Mon Sep 17 00:00:00 2001\nSubject: x\n' 5001 >mbox
	refused mbox 'more than 5000 messages'
	mkdir quilt
	seq 1001 >quilt/series
	refused quilt 'limit of 1000 patches'
}

@test "a file that is named after a full disk is a patch that does not apply" {
	printf -- '--- a/No space left on device\n+++ b/No space left on device\n@@ -1 +1 @@\n-1\n+2\n' >full.patch
	toy_check 1 --kernel "$TREE" --series full.patch
	json_holds '[.findings[].rule] == ["apply-failed"]'
}

@test "a patch that git accepts but cannot write, as with an empty symlink, does not apply" {
	printf '%s\n' 'diff --git a/link b/link' 'new file mode 120000' 'index 0000000..e69de29' >link.patch
	toy_check 1 --kernel "$TREE" --series link.patch
	json_holds '[.findings[].rule] == ["apply-failed"]'
}
