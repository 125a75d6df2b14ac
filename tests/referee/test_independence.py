"""The referees share no code with the engines."""

import ast
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def imports(module):
    """What a module imports, at any point in it."""
    source = ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def outside_imports(module):
    """What it imports from outside this folder, also by way of its neighbours."""
    found = set()
    for name in imports(module):
        is_neighbour = name.startswith("tests.referee.")
        found |= outside_imports(name) if is_neighbour else {name.split(".")[0]}
    return found


@pytest.mark.parametrize("game", ["palace", "rummy"])
def test_a_referee_imports_only_the_standard_library(game):
    assert outside_imports(f"tests.referee.{game}.referee") <= sys.stdlib_module_names - {
        "importlib"
    }


def test_the_plain_solver_imports_only_the_standard_library():
    assert outside_imports("tests.referee.palace.endgames") <= sys.stdlib_module_names - {
        "importlib"
    }


def test_an_import_of_the_product_would_be_seen():
    assert "simulator" in outside_imports("tests.referee.trials")
