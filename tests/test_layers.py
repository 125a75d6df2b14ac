"""Imports point one way, in every folder, and nothing above the games asks which game it is."""

import ast
import graphlib
import importlib
from pathlib import Path

import pytest

import simulator
from simulator.core.contract.game import game_names

PACKAGE = Path(simulator.__file__).parent
GAMES = game_names()
MOST_MODULES = 14

# By folder, its parts from the bottom up. Parts that are joined by | do not import each other, and
# * stands for any that is not named. A folder that is not here may hold modules, but no folders.
A_GAME = (
    "model < melds < view < engine < notation|features|endgame < network|observation < decisions"
    " < events|replay|typed_moves|positions < text|proofs|phrases < scenes < description"
)
ORDER = {
    "": (
        f"core < compiler < observations < policies < network < authoring < {'|'.join(GAMES)}"
        " < runs < storage < analysis < interactive|learning < coach"
        " < explanation|terminal|loading|web < cli"
    ),
    "core": "notation < jit < rules < engine < contract",
    "compiler": "snapshot < *",
    **dict.fromkeys(GAMES, A_GAME),
    "coach": "choices < * < review",
    "runs": "cores < matches < tasks < execution",
    "analysis": "study < statistics < display < shared < variants < *",
}
FREE_ON_TOP = ("compiler", "coach")
"""Their own modules may import each other, short of a circle."""
ONLY_IMPORTER = {
    "pettingzoo": "interactive/environment.py",
    "gymnasium": "interactive/environment.py",
    "fastapi": "web",
    "uvicorn": "web",
    "numba": "compiler",
    "llvmlite": "compiler",
    "jax": "learning/model.py",
    "optax": "learning/model.py",
}
SHARED = sorted({path.parent.name for path in PACKAGE.glob("*/__init__.py")} - set(GAMES))


def import_graph(package):
    """By module, the modules of the package that it imports anywhere, as tuples of names."""
    paths = {
        path.relative_to(package).with_suffix("").parts: path for path in package.rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        graph[module] = set()
        for _, (top, *inner) in imports(path):
            assert top not in ("upcard_strategies", "tests", "benchmarks"), path
            if top == "simulator":
                ends = [tuple(inner), tuple(inner[:-1]), (*inner, "__init__")]
                found = [each for each in (*ends, (*inner[:-1], "__init__")) if each in paths]
                graph[module].add(found[0])
    return graph


def level(folder, part):
    levels = [each.split("|") for each in ORDER[folder].split(" < ")]
    found = [index for name in (part, "*") for index, each in enumerate(levels) if name in each]
    assert found, f"{folder}/{part} has no place in ORDER"
    return found[0]


def upward_imports(graph):
    for module, others in graph.items():
        for other in others - {module}:
            depth = next(depth for depth in range(len(module)) if module[depth] != other[depth])
            folder, own, theirs = "/".join(module[:depth]), module[depth], other[depth]
            if theirs == "__init__":  # The public API, on which these two stand.
                is_allowed = module[0] in ("cli", "web")
            else:
                is_free = folder not in ORDER or own == "__init__"
                is_allowed = is_free or level(folder, theirs) < level(folder, own)
                is_allowed |= folder in FREE_ON_TOP and level(folder, theirs) <= level(folder, own)
            if not is_allowed:
                yield f"{'/'.join(module)} imports {'/'.join(other)}"


def nodes(folder):
    paths = [folder] if folder.is_file() else sorted(folder.rglob("*.py"))
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            yield f"{path.name}:{getattr(node, 'lineno', 0)}", node


def imports(folder):
    """Where each import stands, and the dotted name that it brings in, as a list."""
    for where, node in nodes(folder):
        if isinstance(node, ast.Import | ast.ImportFrom):
            if getattr(node, "level", 0):
                assert folder.name == "strategies", f"{where} is a relative import"
                continue
            start = node.module.split(".") if isinstance(node, ast.ImportFrom) else []
            for alias in node.names:
                yield where, start + alias.name.split(".")


GRAPH = import_graph(PACKAGE)


def test_nothing_imports_upwards():
    assert sorted(upward_imports(GRAPH)) == []


def test_nothing_imports_in_a_circle():
    graphlib.TopologicalSorter(GRAPH).prepare()


def test_every_folder_has_its_place_and_a_readable_size():
    for folder in {module[:-1] for module in GRAPH} - {()}:
        assert "/".join(folder[:-1]) in ORDER, f"{folder} needs an ORDER for its parent"
        level("/".join(folder[:-1]), folder[-1])
        modules = [each for each in GRAPH if each[:-1] == folder and each[-1] != "__init__"]
        assert len(modules) <= MOST_MODULES or folder == ("cli",), folder


@pytest.mark.parametrize("library", ONLY_IMPORTER)
def test_a_library_is_imported_in_one_place(library):
    files = [path for path in PACKAGE.rglob("*.py") for _, n in imports(path) if n[0] == library]
    assert files and all(ONLY_IMPORTER[library] in path.as_posix() for path in files)


@pytest.mark.parametrize(
    ("module", "line", "fault"),
    [
        ("core/jit", "import simulator.runs.matches.b", "core/jit imports runs/matches/b"),
        (
            "runs/matches/a",
            "def f():\n from simulator.loading import g",
            "imports loading",
        ),
        ("analysis/tune/a", "from simulator.analysis.sweep import b", "imports analysis/sweep/b"),
        ("runs/extra/a", "from simulator.runs.matches import b", "runs/extra has no place"),
        ("runs/matches/a", "from simulator.runs.matches.b import f", "cycle"),
    ],
)
def test_a_fault_in_the_layers_would_be_seen(tmp_path, module, line, fault):
    files = {"loading": "", "analysis/sweep/b": "", "runs/matches/a": "", module: line}
    for name, text in (files | {"runs/matches/b": "import simulator.runs.matches.a"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.py").write_text(text)
    with pytest.raises((AssertionError, graphlib.CycleError), match=fault):
        assert not (found := list(upward_imports(import_graph(tmp_path)))), found[0]
        graphlib.TopologicalSorter(import_graph(tmp_path)).prepare()


def test_strategies_use_only_the_public_api():
    for where, (package, *inner) in imports(PACKAGE.with_name("strategies")):
        assert package not in ("numba", "llvmlite"), where
        if package == "simulator" and inner:
            home = ".".join([package, *inner[:-1]])
            assert home in ["simulator", *(f"simulator.{name}" for name in game_names())], where
            assert inner[-1] in importlib.import_module(home).__all__, where


@pytest.mark.parametrize("layer", SHARED)
def test_shared_code_names_no_game(layer):
    """Help texts may give a game as an example, but no value or name may be one."""
    for where, node in nodes(PACKAGE / layer):
        for field in ("value", "id", "attr"):
            assert str(getattr(node, field, "")).casefold() not in GAMES, where


def test_the_browser_names_no_game():
    scripts = [*PACKAGE.rglob("*.js")]
    named = [path.name for path in scripts for game in GAMES if game in path.read_text("utf-8")]
    assert scripts and named == []


@pytest.mark.parametrize("module", ["simulator", *(f"simulator.{name}" for name in game_names())])
def test_every_public_name_exists(module):
    module = importlib.import_module(module)
    assert [name for name in module.__all__ if not hasattr(module, name)] == []
