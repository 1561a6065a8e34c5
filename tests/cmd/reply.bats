#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The reply to the list, from a posted series to what its recipient can do with it.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy
load ../lib/mailbox
load ../lib/report

setup_file() {
	mailbox_setup_file
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

reply_to() {
	perfvet_exits "$1" check --only pmu --format mail "${@:2}"
}

@test "a reply goes to all, stays in its thread and says who wrote what it quotes" {
	HEADERS=$'To: "Keeper, A. (x@y)" <keeper@example.org>,\n\tlist@example.org\nCC: author@example.org (me),
 =?utf-8?q?=C3=89?= <e@example.org>\nCc: KEEPER@example.org' posting bad PATCH a cover 1 >mbox
	reply_to 1 --kernel "$BASE" --series mbox --out out
	contains "$output" $'To: author@example.org\nCc: keeper@example.org,\n list@example.org,\n e@example.org\n'
	contains "$output" $'References: <a1@example.org>\n <a2@example.org>\n'
	contains "$output" $'\n\nOn 1 May 2025 12:00:00 +0200, Sender wrote:\n> diff --git'
	contains "$output" $'\nstages: pmu\n'
	matches_schema out/result.json
	run -0 send_email out/mail/0002.eml
	contains "$output" 'RCPT TO:<e@example.org>'
}

@test "a relayed patch is answered to its author, and one that does not apply with a question" {
	git -C "$REPO" format-patch -1 --stdout bad | sed '1d; /^Date/d; /^Subject/d' |
		FROM=relay@example.org HEADERS='Reply-To: tester@example.org' letter '[PATCH] toy' a '' 1 >mbox
	reply_to 1 --kernel "$BASE" --series mbox
	contains "$output" $'\nTo: tester@example.org\nSubject'
	contains "$output" 'which tree is it for?'
	lacks "$output" --kernel
}

@test "the command in a reply works in the author's own checkout" {
	posting bad PATCH a '' 1 >inbox.mbox
	echo 'sparse a.c - Mine.' >mine.waivers
	for kernel in "$BASE" "$REPO"; do
		reply_to 1 --kernel "$kernel" --series inbox.mbox --waivers mine.waivers
		lacks "$output" inbox
		lacks "$output" mine
		lacks "$output" 'local source'
		command=$(sed '1,/^To reproduce/d' <<<"$output")
		rm -rf theirs && git clone -q -b bad "$REPO" theirs
		PATH=$(dirname "$PERFVET"):$PATH run -1 env -C theirs bash -c "$command"
		contains "$output" errno-owned
	done
}

@test "a comment stands under its own line, where the hunk has moved and its text repeats" {
	cp -r "$BASE" moved
	sed -i '2d; 4d' moved/drivers/perf/toy.c
	git -C "$REPO" diff -U2 bad~2 bad~ >p
	reply_to 1 --kernel moved --series p
	contains "$output" $'TOY_MAX)\n> +  return -ENOENT;\n\nevent_init returns -ENOENT'
}

@test "a fault outside the hunk is shown below what caused it, and is not passed off as quoted" {
	cp -r "$BASE" macro
	sed -i 's|/\* sizes \*/|#define TOY_FULL EINVAL|; s|/\* tests \*/|if (event->cpu < 0)\n  return -TOY_FULL;|' \
		macro/drivers/perf/toy.c
	sed 's/FULL EINVAL/FULL ENOENT/' macro/drivers/perf/toy.c |
		diff -u --label a/drivers/perf/toy.c --label b/drivers/perf/toy.c macro/drivers/perf/toy.c - >p || true
	reply_to 1 --kernel macro --series p
	contains "$output" $'> +#define TOY_FULL ENOENT\n\nWith this change, at drivers/perf/toy.c:10'
	contains "$output" $'\n    return -TOY_FULL;\n'
}

@test "a tool's trouble goes to the reviewer, and the reply only says that it is incomplete" {
	posting good PATCH a '' 1 >mbox
	hide_tool spatch
	reply_to 2 --kernel "$BASE" --series mbox
	contains "$output" $'incomplete. This was not checked:\n  - all or part of the stage pmu'
	lacks "$output" spatch
	contains "$stderr" spatch
}

@test "a patch that the base has already is not told as its author's fault" {
	git clone -q -b good "$REPO" merged && rm -rf merged/.git
	git -C "$REPO" diff master good | letter '[PATCH] toy' a '' 1 >mbox
	reply_to 1 --kernel merged --series mbox
	contains "$output" 'Nothing is needed from you.'
	lacks "$output" error
	lacks "$output" 'does not apply'
}

@test "a hook shows the series' findings, though its first patch fails only as unchecked" {
	git clone -q -b bad "$REPO" theirs
	cd theirs
	git config perfvet.option --only=pmu
	git format-patch -q -o ../out -3
	hide_tool spatch
	run -1 "$PERFVET" hooks run sendemail-validate ../out/0001*
	[[ $output == *errno-owned*Unchecked* ]]
}

@test "compare takes --out folders" {
	reply_to 1 --kernel "$REPO" --series master..bad --out v1
	reply_to 0 --kernel "$REPO" --series master..good --out v2
	perfvet_exits 0 compare v1 v2/ --format json
	json_holds '[.fixed[].rule] == ["errno-owned"]'
}
