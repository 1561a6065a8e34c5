# SPDX-License-Identifier: GPL-2.0-only
# Other kinds of machine, and a home folder with a marker in it.
# shellcheck disable=SC2154 # bats' run sets output

# For setup_file().
build_machine() {
	gcc -D_GNU_SOURCE -o "$BATS_FILE_TMPDIR/machine" "$ROOT/tests/lib/machine.c"
}

# From here on, perfvet runs as on a machine of the kind $1; see machine.c.
on_machine() {
	REAL_PERFVET=${REAL_PERFVET:-$PERFVET}
	PERFVET=$BATS_TEST_TMPDIR/on-$1
	printf '#!/bin/bash\nexec %q %q %q "$@"\n' "$BATS_FILE_TMPDIR/machine" "$1" "$REAL_PERFVET" \
		>"$PERFVET"
	chmod +x "$PERFVET"
}

# What the compiler says of a file that it may not see, on the machine that the tests run on.
unseen() {
	if unshare -Urpf --mount-proc true 2>/dev/null; then
		echo 'No such file'
	else
		echo 'Permission denied'
	fi
}
