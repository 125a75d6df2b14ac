"""Runs each module's `measure()`, and prints one Markdown table. A missed target exits with 1."""

import importlib
import os
import platform
import sys
from pathlib import Path

from benchmarks.measuring import Ratio
from simulator.compiler.specialised import NEVER, SETTING


def _sections() -> list[str]:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in sources if "\ndef measure(" in path.read_text(encoding="utf-8")]


def _row(ratio: Ratio) -> str:
    bounds = (("≥", ratio.at_least), ("≤", ratio.at_most))
    target = ", ".join(f"{sign} {bound:,g}" for sign, bound in bounds if bound is not None)
    verdict = "" if ratio.met else " **missed**"
    value = float(f"{ratio.value:.3g}")
    return f"| {ratio.name} | {value:,g} | {target}{verdict} | {ratio.detail} |"


def main(chosen: list[str]) -> int:
    if {"-h", "--help"} & set(chosen):
        print(f"Usage: scripts/benchmark [SECTION]...\n\nSections: {', '.join(_sections())}")
        return 0
    if unknown := set(chosen) - set(_sections()):
        print(f"No section {min(unknown)}; choose from {', '.join(_sections())}", file=sys.stderr)
        return 2
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| measure | value | target | from |\n|---|---|---|---|")
    os.environ[SETTING] = NEVER  # Each measure that wants a specialised engine asks for one.
    all_met = True
    for section in chosen or _sections():
        for ratio in importlib.import_module(f"benchmarks.{section}").measure():
            print(_row(ratio), flush=True)
            all_met &= ratio.met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
