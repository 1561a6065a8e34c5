# SPDX-License-Identifier: GPL-2.0-only
# Shared by the tests of footprints. The edits need draft.bash.
# shellcheck disable=SC2016,SC2034 # jq's variables; the tests use these

HEADER=include/linux/perf_event.h
UAPI=include/uapi/linux/perf_event.h
CORE=kernel/events/core.c

# usage: layouts EXIT FLAG...    Checks the drafted series on $KERNEL_UNDER_TEST, or on 6.12.
layouts() {
	perfvet_exits "$1" check --only layout --format json --kernel "${KERNEL_UNDER_TEST:-6.12}" \
		--series "$SERIES" "${@:2}"
}

# usage: add_member AFTER DECLARATION    In struct perf_event.
add_member() {
	draft_edit $HEADER "s/^struct perf_event \\{.*?[\\s*]$1\\b[^;\\n]*;[^\\n]*\\n/\$&\\t$2\\n/ms"
}

# Puts the statements $1 at the start of the overflow path.
on_overflow() {
	draft_edit $CORE "s/^static int __perf_event_overflow\\(.*?\\t\\treturn 0;\\n/\$&\\t{ $1 }\\n/ms"
}

# What an ordinary sample touches, from a reading of __perf_event_overflow() and its callees.
overflow_is_as_read() {
	json_holds '[.footprints[0].members[] | select(.usual) | {(.name): .access}] | add == {
		"attr.sample_period": "read", "attr.freq": "read", "attr.sigtrap": "read",
		"attr.aux_pause": "read", "attr.aux_resume": "read", "hw.interrupts_seq": "write",
		"hw.interrupts": "write", parent: "read", fasync: "read", pending_kill: "write",
		event_limit: "write", overflow_handler: "read", prog: "read"}'
	json_holds '[.footprints[0].members[] | {(.name): "\(.access) \(.when)"}] | add
		| .["hw.interrupts"] == "write always" and .["hw.freq_time_stamp"] == "write sometimes"
		and .refcount == "write sometimes" and .ctx == "read sometimes" and .group_index == null
		and any(.[]; . == "read rarely")'
}
