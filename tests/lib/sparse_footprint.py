#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""usage: sparse_footprint.py FUNCTION RESULT.json <IR

A second opinion on a footprint, from the offsets in what "sparse -ventry" prints for one file.
The object is the function's first argument. Prints each disagreement.
"""

import json
import re
import sys


def functions(text):
    parts = re.split(r"^(\w+):\n(?=\.L\d+:\n\t<entry-point>)", text, flags=re.M)
    return {name: body.splitlines() for name, body in zip(parts[1::2], parts[2::2])}


def accesses(program, name, pointers, seen, found):
    """pointers: the offset into the object that each register may hold."""
    key = (name, tuple(sorted(pointers.items())))
    if key in seen:
        return
    seen.add(key)
    for line in program[name] * 3:
        line = re.sub(r"(%\w+)\(\w+\)", r"\1", line.strip())
        if m := re.match(r"(add)\.\d+ +(%r\d+) <- (%\w+), \$(\w+)$", line):
            if m[3] in pointers:
                pointers[m[2]] = pointers[m[3]] + int(m[4], 0)
        elif m := re.match(r"(ptrcast|phi|phisrc|select|ptrtu|utptr)\S* +(%\w+)\S* <- (.*)", line):
            sources = re.findall(r"%\w+", m[3])[m[1] == "select" :]
            pointers.update({m[2]: pointers[r] for r in sources if r in pointers})
        elif m := re.match(r"(load|store)\.(\d+) +\S+ (?:<-|->) (\d+)\[(%\w+)\]", line):
            if m[4] in pointers:
                found.add((pointers[m[4]] + int(m[3]), int(m[2]) // 8, m[1] == "store"))
        elif m := re.match(r"(in|out): (.*)", line):
            for register in re.findall(r'"[=+]?m" \((%\w+)', m[2]):
                if register in pointers:
                    found.add((pointers[register], 1, m[1] == "out"))
        elif m := re.match(r"call\S* +(?:%r\d+ <- )?(\w+), (.*)", line):
            given = {f"%arg{i + 1}": pointers[a] for i, a in enumerate(m[2].split(", ")) if a in pointers}
            if m[1] in program and given:
                accesses(program, m[1], given, seen, found)
            else:
                found.update((offset, 1, True) for offset in given.values() if offset)


def main():
    found = set()
    accesses(functions(sys.stdin.read()), sys.argv[1], {"%arg1": 0}, set(), found)
    with open(sys.argv[2]) as result:
        members = json.load(result)["footprints"][0]["members"]

    def meets(member, offset, size):
        return member["offset"] < offset + size and offset < member["offset"] + member["size"]

    for offset, size, written in sorted(found):
        if not any(meets(m, offset, size) and (not written or m["access"] == "write") for m in members):
            print(f"only sparse {'writes' if written else 'reads'} byte {offset}")
    for member in members:
        if member["when"] != "rarely" and not any(meets(member, o, s) for o, s, _ in found):
            print(f"only perfvet has {member['name']}")
    print(f"{len(found)} accesses")


main()
