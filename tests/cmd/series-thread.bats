#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Which patches of a thread are meant. The faulty one is never left out of a run that passes.
# shellcheck disable=SC2154 # bats' run sets stderr

load ../lib/common
load ../lib/toy
load ../lib/mailbox

setup_file() {
	mailbox_setup_file
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

@test "the later posting is taken, whatever its place in the mailbox and however it is tagged" {
	local pair

	for pair in 'PATCH v2:PATCH' 'RFC PATCH v3:PATCH' 'RFC:PATCH v2' 'PATCH:PATCH RESEND' 'PATCH:PATCH' \
		'PATCH v9:PATCHv10' 'PATCH v2:PATCH v2.1' 'PATCH v6.12:PATCH v6.12 v2' 'PATCH:PATCH take 2'; do
		{ posting bad "${pair#*:}" new '' 9 && posting good "${pair%:*}" old '' 1; } >mbox
		finds_the_fault
		sets_aside '<old2@example.org>' 'posted again'
	done
}

@test "a version that only the cover letter has holds for its patches" {
	{
		echo Again. | letter '[PATCH v3 0/3] toy' cover '' 1
		posting bad PATCH new cover 1
		posting good 'PATCH v2' old '' 1
	} >mbox
	finds_the_fault
	notes_say 'took v3, the newest version, and left out v2'
	sets_aside '<cover@example.org>' 'cover letter'
}

@test "one patch that is sent again takes its place among the others" {
	local tags

	for tags in 'PATCH v3 2/3' 'PATCH v2.1 2/3' 'PATCH v2b 2/3' 'PATCH RESEND v2 2/3' 'PATCH 2/3' 'PATCH v3'; do
		{ post bad~ "$tags" again a2 1 && posting good 'PATCH v2' a '' 1; } >mbox
		finds_the_fault
	done
	{ posting good PATCH a '' 1 && TITLE=Renamed post bad~ 'PATCH v2 2/3' again a2 2; } >mbox
	finds_the_fault
}

@test "a new version in a reply replaces its patch, and one without a version is unclear" {
	reply() {
		{ echo '-- >8 --' && git -C "$REPO" format-patch -1 --stdout bad~ | sed "1d; s/\[PATCH/&$1/"; } |
			letter 'Re: [PATCH 2/3] toy: Test it' again a2 2
	}
	{ posting good PATCH a '' 1 && reply ' v2 2\/3'; } >mbox
	finds_the_fault
	{ posting good PATCH a '' 1 && reply ''; } >mbox
	is_refused 'again in a reply'
	{ posting good PATCH a '' 1 && reply '' | sed '/^-- >8/,/^Subject/{/>8/!d}'; } >mbox
	is_refused 'again in a reply'
}

@test "where the evidence disagrees or is lacking, nothing is guessed" {
	{ posting good 'PATCH v3' a '' 1 && posting bad 'PATCH v2' b '' 9; } >mbox
	is_refused 'has a lower version'
	{ posting good 'RFC v2' a '' 1 && posting bad PATCH b '' 1; } >mbox
	is_refused 'nothing tells whether'
	{ posting bad PATCH a '' 1 && post good~ PATCH b '' 1; } >mbox
	is_refused 'remove the stale one'
	{ posting good PATCH a '' 1 && post bad~ 'PATCH v2 2/3' b '' 2; } >mbox
	is_refused 'patch 1/3, 3/3 of v2 is missing'
	{ posting good PATCH a '' 1 && TITLE=Squashed post bad~ 'PATCH v2' b a1 2; } >mbox
	is_refused 'two series'
	{ posting good PATCH a '' 1 && echo Soon. | letter '[PATCH v2 0/3] toy' b a1 2; } >mbox
	is_refused 'of v2 is missing'
}

@test "numbers are read in every spelling, and one that gives no place is refused" {
	local form

	for form in 'PATCH N of 3' 'PATCH 0N/003' 'PATCH N / 3' 'v2,N/3' 'PATCH][N/3' 'RFC/PATCH N/3' '[PATCH] N/3'; do
		{ post bad "${form/N/3}" a3 a1 1 && post bad~2 "${form/N/1}" a1 '' 1; } >mbox
		is_refused 'numbering: patch 2/3 '
	done
	post bad~ 'PATCH 2/3' a2 a1 1 >>mbox
	finds_the_fault
	{ post bad~2 'PATCH 1/2' a1 '' 1 && post bad~ 'PATCH 1.5/2' a2 a1 1 && post other 'PATCH 2/2' a3 a1 1; } >mbox
	is_refused "the number of '[PATCH 1.5/2]"
	{ post bad~ 'PATCH 0/1' a0 '' 1 && post other 'PATCH 1/1' a1 a0 1; } >mbox
	is_refused 'has the number of a cover letter'
}

@test "a stranger's patch or a bot's copy displaces nothing, and is named" {
	{
		posting bad PATCH a '' 1
		FROM=stranger@example.org post other 'PATCH v7' s a2 2
		FROM=bot@example.org post good~ 'tip: perf/core' bot a2 3
	} >mbox
	finds_the_fault
	notes_say "left out '[PATCH v7] docs: Apart'"
	sets_aside '<bot@example.org>' 'a reply with a diff'
	{ post bad~2 PATCH a '' 1 && FROM=stranger@example.org post other 'PATCH v2' s a 2; } >mbox
	passes_with 1
	subjects_are 'toy: Size it'
	{ posting bad PATCH a '' 1 && FROM=stranger@example.org post good~ 'PATCH v2 2/3' s a2 2; } >mbox
	is_refused 'somebody else sent it'
}

@test "what only resembles a new version hides no patch" {
	local tags

	for tags in 'PATCH 6.6.y' 'PATCH v6.1'; do
		{ posting bad 'PATCH v3' a '' 1 && post bad~2 "$tags" b '' 2; } >mbox
		toy_check 1 --kernel "$BASE" --series mbox --each
		json_holds 'map(.result.verdict) == ["fail", "pass"]'
	done
	{ posting bad PATCH a '' 1 && post bad~2 'PATCH RESEND' b '' 2; } >mbox
	finds_the_fault
	{ posting bad PATCH a '' 1 && FROM=b@example.org posting good PATCH b '' 2; } >mbox
	is_refused 'two series'
	{ post bad~ 'PATCH v2' a '' 1 && post other 'PATCH v3' b a 2; } >mbox
	toy_check 1 --kernel "$BASE" --series mbox
	json_holds '(.patches | length) == 2'
	{ post bad~ PATCH a '' 1 && TITLE='toy: Test it' post other PATCH b '' 2; } >mbox
	toy_check 1 --kernel "$BASE" --series mbox
	json_holds '(.patches | length) == 2'
}

@test "a robot's report and a ping are no patches" {
	{
		posting bad PATCH a '' 1
		echo '>> warning' | FROM=robot@example.org letter '[tree:next 30/912] a.c:1: warning' r '' 2
		echo 'Any news?' | letter '[PING] [PATCH 2/3] toy: Test it' ping a2 3
		FROM=bot@example.org post bad~2 'tip: perf/core' bot lost 4
	} >mbox
	finds_the_fault
	json_holds '(.set_aside | length) == 3'
}

@test "the patches that the base has are named, and the rest are reviewed" {
	posting bad PATCH a '' 1 >mbox
	git clone -q -b bad "$REPO" merged && rm -rf merged/.git
	toy_check 1 --kernel merged --series mbox
	json_holds '[.findings[].message | test("patch 1 .*applied already")] == [true]'
	git -C "$REPO" show bad~2:drivers/perf/toy.c >merged/drivers/perf/toy.c
	toy_check 1 --kernel merged --series mbox
	json_holds '[.findings[] | [.rule, .introduced_by]] == [["apply-failed", 1], ["errno-owned", 2]]'
}

@test "a thread's only patch may be in a reply, but not in one of two" {
	echo 'It is too large.' | letter 'toy: a question' q '' 1 >mbox
	git -C "$REPO" diff master bad | letter 'Re: toy: a question' r1 q 2 >>mbox
	toy_check 1 --kernel "$BASE" --series mbox
	sets_aside 'toy: a question' 'holds no patch'
	git -C "$REPO" diff master good | letter 'Re: toy: a question' r2 r1 3 >>mbox
	is_refused 'diffs in several replies'
}

@test "a thread without numbers is a series, and a patch sent twice is not" {
	{ post bad~2 PATCH a1 '' 1 && post bad~ PATCH a2 a1 1 && post bad PATCH a3 a1 1; } >mbox
	finds_the_fault
	{ post bad~2 PATCH a '' 1 && post bad~2 PATCH b '' 2; } >mbox
	passes_with 1
}

# usage: attached FILE...
attached() {
	python3 - "$@" <<-'END'
		import email.message, sys
		mail = email.message.EmailMessage()
		mail["From"], mail["Subject"], mail["Message-ID"] = "a@example.org", "[PATCH] toy", "<m@example.org>"
		mail.set_content("See below.")
		mail.add_alternative("<html>See below.</html>", subtype="html")
		for name in sys.argv[1:]:
		    mail.add_attachment(open(name, "rb").read(), "application", "octet-stream", filename=name)
		print(mail.as_string(unixfrom=True))
	END
}

@test "attachments are read as the files that they would be saved as" {
	git -C "$REPO" format-patch -q -o "$PWD" --numbered-files master..bad
	mv 1 1.patch && gzip <./2 >2.patch.gz && mv 3 3.txt && echo words | tee dmesg | xz >config.xz
	attached 3.txt dmesg 1.patch config.xz 2.patch.gz >mbox
	finds_the_fault
	json_holds 'all(.patches[]; .message_id == "<m@example.org>") and .patches[1].subject == "toy: Test it"'
	sets_aside dmesg 'without a patch'
	attached 1.patch 3.txt >mbox
	is_refused 'patch 2/3 is missing'
	xz <./2 >2.patch.xz
	attached 1.patch 2.patch.xz >mbox
	is_refused '2.patch.xz is packed with xz'
	sed '/^diff/,$d' 2 >2.patch
	attached 1.patch 2.patch >mbox
	is_refused '2.patch holds no unified diff'
	git -C "$REPO" format-patch --stdout --attach master..bad >mbox
	finds_the_fault
}

@test "an attachment's own 'From ' line does not end its mail" {
	{
		printf -- '--cut\n\nSee below.\n'
		for commit in bad~2 bad~ bad; do
			printf -- '--cut\nContent-Disposition: attachment; filename=a.patch\n\n'
			git -C "$REPO" format-patch -1 --stdout $commit
		done
		echo --cut--
	} | HEADERS='Content-Type: multipart/mixed; boundary=cut' letter '[PATCH] toy' m '' 1 >mbox
	finds_the_fault
}

@test "an attachment stands for the inline copy that a mailer spoilt" {
	{
		printf -- '--cut\n\n'
		git -C "$REPO" diff master other | expand
		printf -- '--cut\nContent-Disposition: attachment; filename=a.patch\n\n'
		git -C "$REPO" diff master other
		echo --cut--
	} | HEADERS='Content-Type: multipart/mixed; boundary=cut' letter '[PATCH] docs' m '' 1 >mbox
	passes_with 1
}

@test "a damaged patch is refused with its cause, unless a later version replaces it" {
	local damage

	# shellcheck disable=SC2016 # sed's last line
	for damage in '/^diff/,$d:cut short' '/^diff/,$s/^/  /:indented' '/^diff/,$s/^/> /:quoted' \
		$'/^diff/,$s/^/\e[1m/:colour codes'; do
		{ post other PATCH a '' 1 && post bad~2 PATCH b '' 1 | sed "${damage%:*}"; } >mbox
		is_refused "'[PATCH] toy: Size it' holds no unified diff"
		contains "$stderr" "${damage#*:}"
	done
	post bad~2 'PATCH v2' c b 2 >>mbox
	passes_with 2
	post bad~2 x d c 3 | sed '/^diff/,$s/^/  /; s/^Subject: .x./Subject: Re: [PATCH v3]/' >>mbox
	is_refused indented
}

@test "a patch that is cut between two files does not apply, and one edited by hand does" {
	git -C "$REPO" diff --stat --patch master bad | sed '1i ---' | sed 's/changed, /&1/' >stat
	letter '[PATCH] toy' a '' 1 <stat >mbox
	toy_check 1 --kernel "$BASE" --series mbox
	json_holds '.findings[0].message | test("cut short: its diffstat")'
	printf -- '-- \n2.39\n' >>mbox
	toy_check 1 --kernel "$BASE" --series mbox
	json_holds '.findings[0].rule == "errno-owned"'
}

@test "in a folder, a name with 'cover' in it is no cover letter, and other files are accounted for" {
	mkdir mbox
	post other PATCH a '' 1 >mbox/1.patch
	echo 'About these.' >mbox/0000-cover-letter.patch
	git -C "$REPO" diff master bad >mbox/2.txt
	passes_with 1
	notes_say 2.txt
	sets_aside cover-letter 'a cover letter'
	for name in recovery cover-more; do
		echo 'Lost.' >mbox/$name.patch
		is_refused "$name.patch holds no unified diff"
		rm mbox/$name.patch
	done
	mv mbox/2.txt mbox/discover1.patch
	printf '1.patch\n# discover1.patch\n' >mbox/series
	passes_with 1
	notes_say 'does not list discover1.patch'
}

@test "a diff that lacks a new file is refused" {
	cp -r "$BASE" a && cp -r "$BASE" b
	echo more | tee -a b/MAINTAINERS >b/drivers/perf/new.c
	diff -ru a b >mbox || true
	is_refused 'Only in b/drivers/perf: new.c'
}

@test "-U0 and git log's order give the result, and format=flowed and a diff in the log their cause" {
	git -C "$REPO" format-patch -U0 --stdout master..bad >mbox
	finds_the_fault
	json_holds '.findings[0].line == 10'
	git -C "$REPO" log -p --format=email master..bad >mbox
	finds_the_fault
	HEADERS='Content-Type: text/plain; format="Flowed"' post bad~2 PATCH a '' 1 | sed 's/^ /  /' >mbox
	toy_check 1 --kernel "$BASE" --series mbox
	json_holds '.findings[0].message | test("format=flowed")'
	{ git -C "$REPO" diff master other && git -C "$REPO" format-patch -1 --stdout bad~2 | sed '1,/^$/d'; } |
		letter '[PATCH] toy' a '' 1 >mbox
	toy_check 1 --kernel "$BASE" --series mbox
	json_holds '.findings[0].message | test("log message holds a diff")'
}

@test "a hunk outside the code that fails is reported, and the code is checked all the same" {
	prose() {
		printf -- '--- a/%s\n+++ b/%s\n@@ -2,3 +2,3 @@\n x\n-y\n+z\n x\n' "$1" "$1"
	}
	{ git -C "$REPO" diff master good~2 && prose MAINTAINERS; } >1.patch
	{ prose Documentation/gone.rst && git -C "$REPO" diff good~2 bad; } >2.patch
	toy_check 1 --kernel "$BASE" --series . --out ../out
	json_holds '[.findings[] | "\(.rule) \(.file) \(.introduced_by)"] == ["apply-failed MAINTAINERS 1",
		"apply-failed Documentation/gone.rst 2", "errno-owned drivers/perf/toy.c 2"] and .unchecked == []'
	lacks "$(cat ../out/review.eml)" 'not checked'
	prose drivers/perf/toy.c >>1.patch
	toy_check 1 --kernel "$BASE" --series .
	json_holds '(.findings | length) == 1 and (.unchecked | length) == 1'
}

mailbox() {
	posting good PATCH old '' 1
	TITLE='Stale: $(x) ../up' FROM=b@example.org post bad PATCH stale '' 2
	TITLE=Gap FROM=c@example.org post other 'PATCH 2/2' gap '' 3
	posting bad 'PATCH v2' new '' 4
	FROM=d@example.org post other PATCH docs '' 5
	echo Hello. | letter 'A question' q '' 6
}

@test "--each gives every series a line and a folder, and one that fails stops no other" {
	mailbox >mbox
	perfvet_exits 1 check --only pmu --kernel "$BASE" --series mbox --each --out out
	[ "${#lines[@]}" = 4 ]
	[[ ${lines[0]} == 'fail        out/01-toy-size-it (3 patches; 1 error)' ]]
	[[ ${lines[1]} == 'fail        out/02-stale-x-up (patch 1 does not apply'* ]]
	[[ ${lines[2]} == 'incomplete  out/03-gap ('*'patch 1/2 is missing'* ]]
	[[ ${lines[3]} == 'pass        out/04-docs-apart (1 patch;'* ]]
	contains "$stderr" 'set aside 1 item'
	grep -q 'In-Reply-To: <new2@example.org>' out/01-*/mail/0002.eml
	perfvet_exits 2 report out/03-gap
	[ ! -e out/03-gap/mail ]
	toy_check 1 --kernel "$BASE" --series - --each <mbox
	json_holds 'map(.result.verdict) == ["fail", "fail", "incomplete", "pass"]'
	posting good PATCH a '' 1 >mbox
	perfvet_exits 0 check --only pmu --kernel "$BASE" --series mbox --each --out out
	[ ! -e out/04-docs-apart/result.json ]
}

@test "without --each, unrelated threads are stacked or refused, and that is said" {
	{ posting bad PATCH a '' 1 && FROM=b@example.org post other 'PATCH v4' b '' 2; } >mbox
	toy_check 1 --kernel "$BASE" --series mbox
	json_holds '(.patches | length) == 4'
	notes_say '2 unrelated threads'
	{ posting bad PATCH a '' 1 && post other 'PATCH v4 1/1' b '' 2; } >mbox
	is_refused --each
}
