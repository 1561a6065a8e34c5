#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Put each kind of fault into every PMU driver that has a place for it, and count the catches.

Usage: pmu_mutants.py PERFVET TREE [ROUND...]

TREE is a scratch copy, which may share its files with another: each is replaced, never rewritten.
The faults of one round do not hide one another, so a round costs one run. A line of output has
the kind, the faults caught, the faults planted, and the files in which it was not caught.
Some of those edits are harmless: they remove a second line of defence, or touch no PMU code.
"""
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    rules: str
    pattern: str
    replacement: str = ""
    last: bool = False


TYPE_TEST = r"\tif \(event->attr\.type != [^\n|&]*\)\n\t\treturn -ENOENT;\n"
REFUSAL = r"(?: \{\n(?:\t\t[^\n]*\n)+?\t\}|\n\t\treturn [^\n]*;)\n"


def member(name: str) -> str:
    return rf"\t+[\w>.-]*[.>]{name}\s*=[^,;]*[,;]\n"


def call(name: str) -> str:
    return rf"(?:WARN_ON\()?\b{name}\([^;]*\);"


ROUNDS = [
    [
        Kind("no-type-test", "init-no-type-test errno-foreign", TYPE_TEST),
        Kind("no-module", "pmu-module", r"\t+[\w>.-]*[.>]module\s*= THIS_MODULE[,;]\n"),
        Kind("no-parent", "pmu-parent", r"\t+\.parent\s*=[^,;]*,\n"),
        Kind("unbindable", "pmu-unbind", member("suppress_bind_attrs")),
        Kind("no-migration", "hotplug-no-migrate", call("perf_pmu_migrate_context"), "0;"),
        Kind("state-kept-at-exit", "hotplug-leak", call(r"cpuhp_remove_\w*state\w*"), "0;", True),
    ],
    [
        Kind("refusal-first", "errno-foreign", f"({TYPE_TEST})",
             r"\tif (has_branch_stack(event))\n\t\treturn -EOPNOTSUPP;\n\1"),
        Kind("no-exclude-cap", "cap-exclude", "PERF_PMU_CAP_NO_EXCLUDE", "0"),
        Kind("hardware-context", "task-context", "= perf_invalid_context", "= perf_hw_context"),
        Kind("instance-kept-at-remove", "hotplug-leak",
             call(r"cpuhp_state_remove_instance\w*"), "0;", True),
        Kind("dying-target", "hotplug-target",
             r"cpumask_any_but\(([^;]*), cpu\);", r"cpumask_first(\1);"),
        Kind("balanced-irq", "irq-affinity", "IRQF_NOBALANCING", "0"),
    ],
    [
        Kind("owned-enoent", "errno-owned", f"({TYPE_TEST})",
             r"\1\tif (event->attr.exclude_idle)\n\t\treturn -ENOENT;\n"),
        Kind("unbound-event", "event-cpu", r"\tevent->cpu = [^;]*;", "\t;"),
        Kind("pmu-kept-at-remove", "register-leak", call("perf_pmu_unregister"), "0;", True),
        Kind("irq-left-behind", "irq-affinity", call(r"irq_set_affinity\w*"), "0;", True),
        Kind("no-read", "pmu-callback", r"(\t+\.stop\s*=[^,]*,\n)\t+\.read\s*=[^,]*,\n", r"\1"),
    ],
    [
        Kind("early-write", "init-early-write", f"({TYPE_TEST})", r"\tevent->hw.idx = -1;\n\1"),
        Kind("sampling-accepted", "cap-sampling",
             r"if \((?:is_sampling_event\(event\)|[\w>.-]*sample_period)(?=\)| \|\|)", "if (0"),
        Kind("new-leader-walked", "group-leader-walk",
             r"if \((?:(?:event->group_)?leader == event|event == (?:event->group_)?leader)\)",
             "if (0)"),
        Kind("unchecked-target", "hotplug-target",
             r"if \(\w+ >= nr_cpu_ids\)(?=(?: \{\n[^}]*)?\s*return 0;)", "if (0)"),
        Kind("sleeping-add", "atomic-sleep",
             r"(int \w+_add\(struct perf_event \*event, int \w+\)\n\{\n)", r"\1\tmsleep(1);\n"),
    ],
    [
        Kind("no-offline-callback", "hotplug-missing hotplug-no-migrate",
             r"(cpuhp_setup_state\w*\([^;]*,\s*)\w*(?:offline|teardown|exit)\w*\)", r"\1NULL)"),
        Kind("foreign-member", "group-foreign",
             r"if \((?:event->pmu != pmu|(?:leader|sibling)->pmu != event->pmu)\)", "if (0)"),
        Kind("instance-kept-on-error", "hotplug-leak",
             call(r"cpuhp_state_remove_instance\w*"), "0;"),
        Kind("timer-kept", "timer-leak", call("hrtimer_cancel"), "0;", True),
    ],
]


def measure(perfvet: str, tree: Path) -> dict:
    done = subprocess.run([perfvet, "pmu", "-q", "--format", "json", tree],
                          capture_output=True, text=True, check=False)
    if done.returncode != 1:
        sys.exit(f"perfvet exited {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)


def tally(result: dict) -> Counter:
    return Counter((f["rule"], f["file"], f["symbol"], f.get("key")) for f in result["findings"])


def replace(path: Path, text: str) -> None:
    path.unlink()
    path.write_text(text)


def plant(kind: Kind, text: str) -> str:
    places = list(re.finditer(kind.pattern, text))
    if not places:
        return text
    place = places[-1 if kind.last else 0]
    return text[:place.start()] + place.expand(kind.replacement) + text[place.end():]


def play(perfvet: str, tree: Path, stock: dict, kinds: list[Kind]) -> None:
    originals = {pmu["file"]: (tree / pmu["file"]).read_text() for pmu in stock["pmus"]
                 if not pmu["file"].startswith("kernel/")}
    planted: dict[str, list[str]] = {kind.name: [] for kind in kinds}
    for file, text in originals.items():
        for kind in kinds:
            text, before = plant(kind, text), text
            if text != before:
                planted[kind.name].append(file)
        replace(tree / file, text)
    new = tally(measure(perfvet, tree)) - tally(stock)
    for file, text in originals.items():
        replace(tree / file, text)
    for kind in kinds:
        caught = {key[1] for key in new if key[0] in kind.rules.split()}
        missed = [file for file in planted[kind.name] if file not in caught]
        total = len(planted[kind.name])
        print(kind.name, total - len(missed), total, *missed, flush=True)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    perfvet, tree = sys.argv[1], Path(sys.argv[2])
    stock = measure(perfvet, tree)
    for number in map(int, sys.argv[3:]) if sys.argv[3:] else range(len(ROUNDS)):
        play(perfvet, tree, stock, ROUNDS[number])


if __name__ == "__main__":
    main()
