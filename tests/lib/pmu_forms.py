#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Writes each form of tests/data/pmu/forms.txt into a tree, and prints those that are misread.

Usage: pmu_forms.py PERFVET NEW_TREE
"""
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

DATA = Path(__file__).parent.parent / "data/pmu"
SLOT = re.compile(r"/\*(\w+)\*/(.*?)/\*\*/", re.S)
CHOICE = re.compile(r"\[\[(.*?)::(.*?)\]\]")


def write(folder: Path, row: str, faulty: bool) -> None:
    row = CHOICE.sub(lambda choice: choice[1 + faulty], row).replace("\\n", "\n")
    parts = dict(part.lstrip().split(": ", 1) for part in row.split("@@"))
    files = {name: text for name, text in parts.items() if "." in name}
    template = (DATA / "form.c").read_text()
    assert set(parts) - set(files) <= {slot[0] for slot in SLOT.findall(template)}, row
    files["dev.c"] = SLOT.sub(lambda slot: f"\n{parts.get(slot[1], slot[2])}\n", template)
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text + "\n")


def main() -> None:
    perfvet, tree = sys.argv[1], Path(sys.argv[2])
    shutil.copytree(DATA / "tree/include", tree / "include")
    expected = {}
    for number, line in enumerate((DATA / "forms.txt").read_text().splitlines(), 1):
        if not line or line.startswith("#"):
            continue
        rules, row = line.replace("EBAD", "[[EINVAL::ENOENT]]").split(None, 1)
        for faulty in (False, True):
            name = f"{number}-{'faulty' if faulty else 'clean'}"
            write(tree / "drivers" / name, row, faulty)
            expected[name] = set(rules.split(",")) if faulty else set()
    result = json.loads(subprocess.run([perfvet, "pmu", "-q", "--format", "json", tree],
                                       stdout=subprocess.PIPE, check=False).stdout)
    found: dict[str, set[str]] = {name: set() for name in expected}
    for finding in result["findings"]:
        if finding["severity"] != "note":
            found[finding["file"].split("/")[1]].add(finding["rule"])
    for gap in result["unchecked"]:
        found[gap["what"].split("/")[1]].add("unchecked")
    wrong = [name for name in expected if found[name] != expected[name]]
    for name in wrong:
        print(f"line {name}: {sorted(found[name])}, not {sorted(expected[name])}")
    print(f"{len(wrong)} of {len(expected)} are misread")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
