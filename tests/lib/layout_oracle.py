#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""usage: layout_oracle.py PERFVET FOLDER SEED COUNT LINE COMPILER...

Generates COUNT structs with a contract each, and compares every verdict of
"perfvet layout" with one that is found by trying each byte at each start. The
oracle reads no debug info: the compiler writes the offsets into a data section.
"""
import json
import random
import re
import subprocess
import sys
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

SCALARS = ["char", "short", "int", "long", "long long", "void *", "double", "long double",
           "enum colour", "word"]
UNITS = [("unsigned char", 8), ("unsigned short", 16), ("unsigned", 32),
         ("unsigned long long", 64)]
PRELUDE = """enum colour { RED };
typedef const volatile unsigned word;
#define FACT(name, value) \\
	const unsigned char name[4] __attribute__((section(".facts"), used)) = \\
		{ (value) >> 24 & 255, (value) >> 16 & 255, (value) >> 8 & 255, (value) & 255 };
"""


@dataclass
class Struct:
    name: str
    packed: bool
    text: str = ""
    holds_packed: bool = False
    fields: list = field(default_factory=list)  # what "max-holes" sees
    leaves: list = field(default_factory=list)  # what holds data
    paths: list = field(default_factory=list)  # what a contract may name
    bitfields: set = field(default_factory=set)
    size: int = 0
    align: int = 0
    bytes: dict = field(default_factory=dict)


def member(rng, owner, earlier, depth):
    roll = rng.random()
    if roll < 0.12 and depth < 2:
        body = " ".join(member(rng, owner, earlier, depth + 1) for _ in range(rng.randint(1, 3)))
        return f"{rng.choice(['struct', 'union'])} {{ {body} }};"
    name = f"m{len(owner.fields)}"
    owner.fields.append(name)
    owner.paths.append(name)
    small = [inner for inner in earlier if len(inner.paths) < 12]
    if roll < 0.22 and small:
        inner = rng.choice(small)
        owner.holds_packed |= inner.packed or inner.holds_packed
        owner.paths += [f"{name}.{path}" for path in inner.paths]
        owner.leaves += [f"{name}.{path}" for path in inner.leaves]
        owner.bitfields |= {f"{name}.{path}" for path in inner.bitfields}
        return f"struct {inner.name} {name};"
    owner.leaves.append(name)
    if roll < 0.42:
        unit, width = rng.choice(UNITS)
        owner.bitfields.add(name)
        return f"{unit} {name}:{rng.randint(1, width - 1)};"
    if roll < 0.6:
        counts = [rng.randint(1, 7) for _ in range(rng.randint(1, 2))]
        owner.paths.append(name + "".join(f"[{rng.randrange(count)}]" for count in counts))
        return f"{rng.choice(SCALARS)} {name}{''.join(f'[{count}]' for count in counts)};"
    aligned = f" __attribute__((aligned({2 ** rng.randint(1, 7)})))" if roll > 0.95 else ""
    return f"{rng.choice(SCALARS)} {name}{aligned};"


def generate(rng, count):
    structs = []
    for index in range(count):
        new = Struct(f"s{index}", rng.random() < 0.15)
        body = "\n\t".join(member(rng, new, structs, 0) for _ in range(rng.randint(2, 9)))
        tail = " __attribute__((packed))" if new.packed else ""
        if rng.random() < 0.15:
            tail += f" __attribute__((aligned({2 ** rng.randint(4, 8)})))"
        new.text = f"struct {new.name} {{\n\t{body}\n}}{tail} v_{new.name};\n"
        structs.append(new)
    return structs


def symbol(one, path):
    return f"{one.name}_{path.replace('.', '_')}"


def measure(structs, folder, compiler):
    """Has the compiler state every offset. A bitfield is found by setting all its bits."""
    text, facts = [PRELUDE], []
    for one in structs:
        tag = f"struct {one.name}"
        text.append(one.text)
        facts += [f"sizeof({tag})", f"_Alignof({tag})"]
        for path in one.paths:
            if path in one.bitfields:
                text.append(f"const {tag} {symbol(one, path)} __attribute__((section(\".bits\")))"
                            f" = {{ .{path} = -1 }};\n")
            else:
                facts += [f"__builtin_offsetof({tag}, {path})", f"sizeof(v_{one.name}.{path})"]
    text += [f"FACT(f{index}, {fact})\n" for index, fact in enumerate(facts)]
    (folder / "types.c").write_text("".join(text))
    subprocess.run([*compiler, "-g", "-w", "-c", "types.c"], cwd=folder, check=True,
                   stderr=subprocess.DEVNULL)
    subprocess.run(["llvm-objcopy", "--dump-section", ".facts=facts", "--dump-section",
                    ".bits=bits", "types.o", "copy.o"], cwd=folder, check=True)
    raw, bits = (folder / "facts").read_bytes(), (folder / "bits").read_bytes()
    listing = subprocess.check_output(["llvm-nm", "-P", "types.o"], cwd=folder, text=True)
    at = {words[0]: int(words[2], 16) for words in map(str.split, listing.splitlines())}
    numbers = (int.from_bytes(raw[at[f"f{i}"]:][:4], "big") for i in range(len(facts)))
    for one in structs:
        one.size, one.align = next(numbers), next(numbers)
        for path in one.paths:
            if path in one.bitfields:
                one.bytes[path] = {i for i in range(one.size) if bits[at[symbol(one, path)] + i]}
            else:
                offset = next(numbers)
                one.bytes[path] = set(range(offset, offset + next(numbers)))


def operand(rng, one):
    first, last = rng.choice(one.paths), rng.choice(one.paths)
    if rng.random() < 0.8:
        return first, one.bytes[first]
    both = one.bytes[first] | one.bytes[last]
    return f"{first}..{last}", set(range(min(both), max(both) + 1))


def statements(rng, one, line):
    """Maps each statement to whether it holds at a start, or to a plain verdict."""
    def lines(data, start):
        return {(start + byte) // line for byte in data}

    def apart(sides, start):
        return not any(lines(a, start) & lines(b, start) for a, b in combinations(sides, 2))

    found = {}
    for keyword, least in [("same-line", 1), ("same-line", 2), ("apart", 2), ("alone", 1)]:
        names, sides = zip(*(operand(rng, one) for _ in range(least + (rng.random() < 0.2))))
        own = set().union(*sides)
        if keyword == "alone":
            data = set().union(*(one.bytes[leaf] for leaf in one.leaves))
            sides = [own, data - own | {-1, one.size}]
        found[f"{keyword} {' '.join(names)}"] = (
            (lambda start, own=own: len(lines(own, start)) == 1) if keyword == "same-line"
            else (lambda start, sides=sides: apart(sides, start)))
    most = one.size // line + rng.randint(0, 2)
    found[f"max-lines {most}"] = lambda start: len(lines(range(one.size), start)) <= most
    used = set().union(*(one.bytes[name] for name in one.fields))
    holes, slack = max(used) + 1 - len(used), rng.randint(-1, 1)
    found[f"max-holes {max(holes + slack, 0)}"] = slack >= 0 or not holes
    found[f"max-size {one.size + slack}"] = slack >= 0
    path = rng.choice(one.paths)
    found[f"offset {path} {min(one.bytes[path]) + abs(slack)}"] = not slack
    return found


def compare(one, expected, entry, messages, line, compiler):
    align = entry["alignment"]
    # What debug info does not always show. docs/contracts.md states both limits.
    unrecorded = compiler.startswith(("arm", "riscv")) and align < one.align <= 16
    if align != one.align and not (one.packed or one.holds_packed or unrecorded):
        yield f"alignment {align}, but the compiler has {one.align}"
    if len(entry["statements"]) != len(expected):
        yield "statements are missing"
    starts = range(0, line, align)
    for statement in entry["statements"]:
        text, test = statement["text"], expected[statement["text"]]
        broken = sum(not test(start) for start in starts) if callable(test) else not test
        if statement["status"] != ("fails" if broken else "holds"):
            yield f"{text}: {statement['status']}, but {broken} starts break it"
        elif broken and callable(test):
            told = re.search(r"at (\d+) of (\d+) possible", messages[one.name, text])
            if (int(told[1]), int(told[2])) != (broken, len(starts)):
                yield f"{text}: '{told[0]}', but it is {broken} of {len(starts)}"


def main():
    perfvet, folder, compiler = sys.argv[1], Path(sys.argv[2]), sys.argv[6:]
    seed, count, line = map(int, sys.argv[3:6])
    rng = random.Random(seed)
    structs = generate(rng, count)
    measure(structs, folder, compiler)
    expected = [statements(rng, one, line) for one in structs]
    (folder / "t.layout").write_text("".join(
        f"struct {one.name} {{ {'; '.join(tests)} }}\n" for one, tests in zip(structs, expected)))
    result = json.loads(subprocess.run(
        [perfvet, "layout", "--format", "json", "--contracts", "t.layout", "types.o"],
        cwd=folder, stdout=subprocess.PIPE, check=False).stdout)
    messages = {(found["symbol"], found["key"].removeprefix("t.layout: ")): found["message"]
                for found in result["findings"]}
    entries = {entry["struct"]: entry for entry in result["contracts"]}
    wrong = [f"{one.text}{one.name}: {fault}" for one, tests in zip(structs, expected)
             for fault in compare(one, tests, entries[one.name], messages, line, compiler[0])]
    verdicts = [s["status"] for entry in entries.values() for s in entry["statements"]]
    print(*wrong[:5], f"{verdicts.count('holds')} hold, {verdicts.count('fails')} fail, "
          f"{len(wrong)} differ from the oracle", sep="\n")
    return bool(wrong) or not {"holds", "fails"} <= set(verdicts)


if __name__ == "__main__":
    sys.exit(main())
