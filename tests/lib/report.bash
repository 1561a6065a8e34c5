# SPDX-License-Identifier: GPL-2.0-only
# For the tests of reports: load ../lib/report, after ../lib/common

REVIEW=$ROOT/tests/data/report/review.json

# variant NAME FILTER: writes the sample result, changed by the jq filter, to NAME.json.
variant() {
	jq "$2" "$REVIEW" >"$1.json"
}

# The sample with markup, a header and terminal escapes in every text that a patch can choose.
hostile_variant() {
	jq --arg bad $'</pre></title><script>x</script>"\'&]]>\e[2J\xc2\x9b\r\nBcc: evil@example.org\n\nFrom evil\nCc: evil@example.org =?utf-8?q?=0A?= é' '
		def spoil: walk(if type == "string" then . + $bad else . end);
		.patches[] += {sender: "S <s@example.org>", date: "1 Mar", to: ["t@example.org"],
			cc: ["c@example.org"], references: ["<r@example.org>"]} |
		(.patches, .run, .checked, .not_applicable, .contracts, .structs, .pmus, .boot) |= spoil |
		.findings[] |= with_entries(if .key | IN("severity", "status") then . else .value |= spoil end) |
		.findings[0].cure |= "From here on, " + . | .findings[1].cure = "Cc: evil@example.org" |
		.unchecked = .not_applicable | .notes = [$bad]' "$REVIEW" >"$1.json"
}

# Fails unless the file $1 is valid by the published schema.
matches_schema() {
	/usr/bin/python3 -c '
import json, sys, jsonschema
jsonschema.validate(json.load(open(sys.argv[2])), json.load(open(sys.argv[1])))' \
		"$ROOT/docs/result.schema.json" "$1"
}

# Leaves git with an identity and no other settings of the user's.
private_git() {
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	export GIT_AUTHOR_NAME=Author GIT_AUTHOR_EMAIL=author@example.org
	export GIT_COMMITTER_NAME=Author GIT_COMMITTER_EMAIL=author@example.org
}

send_email() {
	git send-email --dry-run --confirm=never --from=sender@example.org --to=list@example.org "$@"
}
