#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Makes a patch of each row of tests/data/pmu/rewrites.txt, and prints those that are misblamed.

Usage: pmu_rewrites.py PERFVET, in a checkout whose branch has no commits of its own
"""
import json
import shutil
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from pmu_forms import DATA, write  # noqa: E402


def commit(subject: str) -> None:
    subprocess.run(["git", "add", "."], check=True)
    subprocess.run(["git", "commit", "-qm", subject], check=True)


def main() -> None:
    rows = [(Path(f"drivers/line{number}"), *line.split(None, 2)) for number, line in
            enumerate((DATA / "rewrites.txt").read_text().splitlines(), 1) if line[:1] not in "#"]
    for folder, _, _, row in rows:
        write(folder, row, False)
    commit("base")
    for folder, _, _, row in rows:
        shutil.rmtree(folder)
        write(folder, row, True)
        commit(folder.name)
    result = json.loads(subprocess.run(
        [sys.argv[1], "check", "-q", "--only", "pmu", "--format", "json", "--series", f"HEAD~{len(rows)}.."],
        stdout=subprocess.PIPE, check=False).stdout)
    wrong = [gap["what"] for gap in result["unchecked"]]
    for folder, status, rule, _ in rows:
        found = {(finding["status"], finding["rule"]) for finding in result["findings"]
                 if Path(finding["file"]).parent == folder}
        if (status, rule) not in found or {pair for pair in found if pair[0] == "new"} - {(status, rule)}:
            wrong.append(f"{folder.name}: {sorted(found)}, not {status} {rule}")
    print(*wrong, f"{len(wrong)} of {len(rows)} are misblamed", sep="\n")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
