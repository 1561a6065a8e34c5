#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Breaks files of perf at random. Wherever plain make then fails, perfvet must not pass.

usage: differential.py PERFVET TREE CONFIG WORK SEED COUNT

TREE is Debian's 6.12, and CONFIG the .config of the default target. COUNT breakages of each
kind must make make fail; those that it survives are passed over.
"""
import difflib
import os
import random
import re
import subprocess
import sys
from pathlib import Path

FOLDERS = ["kernel/events/", "arch/x86/events/", "drivers/perf/"]
KINDS = {
    "core": ["kernel/events/*.c", "arch/x86/events/**/*.c"],
    "driver": ["drivers/perf/**/*.c"],
    "header": ["kernel/events/*.h", "arch/x86/events/**/*.h", "drivers/perf/**/*.h",
               "include/linux/perf/*.h", "include/linux/perf_*.h", "arch/x86/include/asm/perf_*.h"],
    "makefile": ["kernel/events/Makefile", "arch/x86/events/**/Makefile", "drivers/perf/**/Makefile"],
    "kconfig": ["arch/x86/events/Kconfig", "drivers/perf/**/Kconfig"],
}
MAX_TRIES = 12
MODULES = "CONFIG_COMPILE_TEST=y\nCONFIG_WERROR=n\n" + "".join(
    f"CONFIG_{option}=n\n" for option in ("KASAN", "UBSAN", "KCOV", "KCSAN", "GCOV_KERNEL", "GCC_PLUGINS"))


def mutate(rng, lines):
    """The file's new lines; None to delete it."""
    at = rng.choice([n for n, line in enumerate(lines) if re.match(r"\s*(\w|#\w)", line)])
    line, how = lines[at], rng.choice(["drop", "drop", "twice", "rename", "rename", "cut", "slash", "delete"])
    words = list(re.finditer(r"[A-Za-z_]\w*", line))
    word = rng.choice(words) if words else None
    if how == "delete":
        return None
    if how == "rename" and word:
        new = [line[:word.end()] + "x" + line[word.end():]]
    elif how == "cut":
        new = [line[:rng.randrange(len(line))] + "\n"]
    elif how == "slash" and ".o" in line:
        new = [line.replace(".o", "/", 1)]
    else:
        new = [line, line] if how == "twice" else []
    return lines[:at] + new + lines[at + 1:]


def put(path, text):
    """The copy's files are hard links into the cache, so none is ever written in place."""
    path.unlink(missing_ok=True)
    if text is not None:
        path.write_text(text)


class Kernel:
    def __init__(self, tree, config, work):
        self.work, self.src = work, work / "src"
        subprocess.run(["cp", "-a", "--link", tree, self.src], check=True)
        (work / "modules.config").write_text(MODULES)
        self.config, self.stale = config.read_text(), False
        for name, goals in (("small", ["vmlinux"]), ("modules", ["drivers/perf/"])):
            (work / name).mkdir()
            assert self.configure(name) and self.make(name, *goals), f"the base does not build: {self.log}"

    def make(self, name, *goals):
        environment = dict(os.environ, CCACHE_BASEDIR=str(self.work), CCACHE_NOHASHDIR="1", CCACHE_DEPEND="1")
        done = subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "-C", self.src, f"O={self.work / name}",
                               "CC=ccache gcc", *goals], env=environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        self.log = done.stdout
        return done.returncode == 0

    def configure(self, name):
        if name == "modules":
            return self.make(name, f"KCONFIG_ALLCONFIG={self.work / 'modules.config'}", "allmodconfig")
        (self.work / name / ".config").write_text(self.config)
        return self.make(name, "olddefconfig")

    def builds(self, kind, path):
        name = "modules" if path.startswith(("drivers/", "include/linux/perf/")) else "small"
        if kind == "kconfig" or self.stale:
            self.stale = kind == "kconfig"
            if not (self.configure("small") and self.configure("modules")):
                return False
        if name == "modules":
            return self.make(name, "drivers/perf/")
        # After a header, the rest of the kernel would take minutes.
        return self.make(name, *FOLDERS) and (kind in ("header", "core") or self.make(name, "vmlinux"))

    def is_built(self, path):
        return not path.endswith(".c") or any((self.work / name / path).with_suffix(".o").exists()
                                              for name in ("small", "modules"))


def passes(perfvet, patch):
    """The build stage alone is the quicker, and a whole review passes only if it does."""
    return all(subprocess.run([perfvet, "check", "-q", "--kernel", "6.12", "--series", patch, *flags],
                              stdout=subprocess.DEVNULL).returncode == 0
               for flags in (["--only", "build"], []))


def main():
    perfvet, tree, config, work = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), Path(sys.argv[4])
    rng, count = random.Random(int(sys.argv[5])), int(sys.argv[6])
    kernel, patch, wrong = Kernel(tree, config, work), work / "broken.patch", 0
    for kind, globs in KINDS.items():
        paths = sorted(str(path.relative_to(tree)) for glob in globs for path in tree.glob(glob))
        paths, broken = [path for path in paths if kernel.is_built(path)], 0
        for _ in range(count * MAX_TRIES):
            path = rng.choice(paths)
            old = (tree / path).read_text().splitlines(True)
            new = mutate(rng, old)
            put(kernel.src / path, None if new is None else "".join(new))
            fails = not kernel.builds(kind, path)
            put(kernel.src / path, "".join(old))
            if not fails:
                continue
            diff = "".join(difflib.unified_diff(old, new or [], f"a/{path}",
                                                "/dev/null" if new is None else f"b/{path}"))
            patch.write_text(diff)
            passed = passes(perfvet, patch)
            print(f"{'PASSED' if passed else 'caught'}: {kind} {path}", flush=True)
            if passed:
                print(diff[:2000], kernel.log[-2000:], sep="\n")
            wrong, broken = wrong + passed, broken + 1
            if broken == count:
                break
        else:
            sys.exit(f"only {broken} breakages of the kind '{kind}' made make fail")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
