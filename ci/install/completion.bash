# SPDX-License-Identifier: GPL-2.0-only
# Completion for perfvet. Commands, options and rules come from the program itself.

_perfvet_words() {
	local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]}

	if ((COMP_CWORD == 1)); then
		"$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'
		echo --help --version
		return
	fi
	case $command:$previous in
	compare:--format) echo text json ;;
	*:--format) echo text json mail html sarif junit patchwork brief ;;
	*:--only | *:--skip) echo layout pmu sparse build style boot ;;
	*:--cocci) ;;
	*:--target) echo x86_64 i386 arm64 arm riscv powerpc s390 ;;
	hooks:hooks) echo install uninstall run ;;
	hooks:run) echo pre-push sendemail-validate b4 nipa ;;
	explain:*) "$program" explain | cut -d ' ' -f 1 ;;
	esac
	if [[ $word == -* ]]; then
		"$program" "$command" --help | sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p'
	fi
}

_perfvet() {
	mapfile -t COMPREPLY < <(compgen -W "$(_perfvet_words "$@" 2>/dev/null)" -- "$2")
}

complete -o default -F _perfvet perfvet
