"""Runs each module's `measure()`, and prints one Markdown table. A missed target exits with 1."""

import importlib
import os
import sys
from pathlib import Path

from benchmarks.measuring import print_table
from simulator.compiler.specialised import NEVER, SETTING


def _sections() -> list[str]:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in sources if "\ndef measure(" in path.read_text(encoding="utf-8")]


def main(chosen: list[str]) -> int:
    if {"-h", "--help"} & set(chosen):
        print(f"Usage: scripts/benchmark [SECTION]...\n\nSections: {', '.join(_sections())}")
        return 0
    if unknown := set(chosen) - set(_sections()):
        print(f"No section {min(unknown)}; choose from {', '.join(_sections())}", file=sys.stderr)
        return 2
    os.environ[SETTING] = NEVER  # Each measure that wants a specialised engine asks for one.
    modules = (importlib.import_module(f"benchmarks.{each}") for each in chosen or _sections())
    return print_table(ratio for module in modules for ratio in module.measure())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
