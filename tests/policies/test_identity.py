"""However a policy reaches a value, an edit takes effect, and changes the policy's identity."""

import random
import sys
import textwrap
from pathlib import Path

import pytest

import simulator
from simulator import InputError, palace
from simulator.compiler import machine_code as compiler
from simulator.core.contract.game import find_game
from simulator.policies import catalog as catalogs
from simulator.policies.catalog import catalog
from simulator.policies.strategy_specs import parse_strategy

FAULTY = Path(__file__).with_name("faulty")
HEAD = """\
import dataclasses, enum, functools, types, typing
import numba
import numpy as np
from simulator import palace
"""
POLICY = """
@palace.policy("play")
def mine(view, params):
    cards = view.playable
    return palace.play(palace.highest(cards) if {} else palace.lowest(cards), 1)
"""

# Each way defines things from the Python expression {V}, and reads it back by its last line.
HOLDERS = {
    "global": "{N} = {V}\n{N}",
    "list": "{N} = [7, {V}]\n{N}[1]",
    "nested tuple": "{N} = ((3,), ({V},))\n{N}[1][0]",
    "array": "{N} = np.array([[5, {V}]], np.int8).T\n{N}[1, 0]",
    "large array": "{N} = np.zeros(300_000); {N}[250_000] = {V}\nint({N}[250_000])",
    "record array": "{N} = np.array([({V}, 2.0)], [('a', 'i8'), ('b', 'f8')])\n{N}[0]['a']",
    "class": "class {N}:\n    class Inner:\n        x = {V}\n{N}.Inner.x",
    "object": "{N} = types.SimpleNamespace(x={V})\n{N}.x",
    "dataclass": "@dataclasses.dataclass\nclass C{N}:\n    x: int\n{N} = C{N}({V})\n{N}.x",
    "named tuple": "class C{N}(typing.NamedTuple):\n    x: int\n{N} = C{N}({V})\n{N}.x",
    "enum": "class {N}(enum.IntEnum):\n    X = {V}\n{N}.X.value",
    "module": "{N} = types.ModuleType('m'); {N}.x = {V}\n{N}.x",
    "default": "def {N}(x={V}):\n    return x\n{N}()",
    "closure": "def m{N}(x):\n    return lambda: x\n{N} = m{N}({V})\n{N}()",
}
# Each of these puts an expression {E} behind a call.
CALLS = {
    "helper": "def {N}():\n    return {E}\n{N}()",
    "inner function": "def {N}():\n    def inner():\n        return {E}\n    return inner()\n{N}()",
    "listed helper": "def f{N}():\n    return {E}\n{N} = [f{N}]\n{N}[0]()",
    "default helper": "def f{N}():\n    return {E}\ndef {N}(f=f{N}):\n    return f()\n{N}()",
    "static method": "class {N}:\n    @staticmethod\n    def f():\n        return {E}\n{N}.f()",
    "njit": "@numba.njit\ndef {N}():\n    return {E}\n{N}()",
    "jitable": "@numba.extending.register_jitable\ndef {N}():\n    return {E}\n{N}()",
    "vectorize": "@numba.vectorize\ndef {N}(x):\n    return x + {E}\n{N}(0)",
    "cfunc": "@numba.cfunc('int64()')\ndef {N}():\n    return 0\n{N}() + {E}",
    "cache": "@functools.cache\ndef {N}():\n    return {E}\n{N}()",
    "wraps": "@functools.wraps(np.sum)\ndef {N}():\n    return {E}\n{N}()",
    "keyword": "def {N}(a=0, b=0):\n    return b\n{N}(b={E})",
    "mutual recursion": (
        "def {N}(n):\n    if n == 0:\n        return {E}\n    return g{N}(n - 1)\n"
        "def g{N}(n):\n    if n == 9:\n        return 0\n    return {N}(n)\n{N}(2)"
    ),
}
UNVOUCHED = {
    "method": "class C:\n    def get(self):\n        return K\nK = {V}; it = C()\nit.get()",
    "getattr": "class C:\n    x = {V}\ngetattr(C, 'x')",
    "ordered dict": "import collections\nD = collections.OrderedDict(a={V})\nD['a']",
}


def drawn_routes(seed):
    """Every holder and every call comes up, in chains that the seed picks."""
    rng = random.Random(seed)
    calls = rng.sample(sorted(CALLS), len(CALLS))
    for index, holder in enumerate(HOLDERS):
        yield holder, *calls[index : index + 1], *rng.sample(sorted(CALLS), rng.randrange(2))


def program(ways, value):
    text, expression = HEAD, ""
    for number, way in enumerate(ways):
        source = way.format(N=f"w{number}", V=value, E=expression)
        definitions, _, expression = source.rpartition("\n")
        text += f"{definitions}\n"
    return text + POLICY.format(expression)


def games(jit=True, **options):
    run = simulator.simulate(
        "palace", ["lowest:play=mine", "lowest"], games=2, seed=1, threads=1, jit=jit, **options
    )
    return run.to_dict()["means"]


def identity():
    return parse_strategy(find_game("palace"), "lowest:play=mine").choices["play"].policy.identity()


def define(text):
    names = {"__name__": "cell"}
    exec(text, names)
    return names


@pytest.fixture(scope="module")
def expected():
    found = []
    for value in (0, 1):
        define(HEAD + POLICY.format(value))
        found.append(games())
    del catalog("palace").policies["play"]["mine"]
    assert found[0] != found[1]
    return found


@pytest.mark.parametrize("route", list(drawn_routes(seed=11)), ids=", ".join)
def test_the_games_follow_an_edit(route, expected):
    ways, seen = [HOLDERS[route[0]], *(CALLS[name] for name in route[1:])], []
    for value in (0, 1, 0):
        define(program(ways, value))
        assert games() == expected[value]
        seen.append(identity())
    assert seen[0] == seen[2] != seen[1] and not seen[0].blind_spot
    define(program(ways, 1))
    assert games(jit=False) == expected[1]


@pytest.mark.parametrize("way", UNVOUCHED)
def test_what_cannot_be_vouched_for_still_runs_and_resumes_nothing(way, expected, tmp_path):
    for value in (0, 1):
        define(program([UNVOUCHED[way]], value))
        assert games(jit=False, out=tmp_path / str(value)) == expected[value]
        assert identity().blind_spot
    with pytest.raises(InputError, match="unnoticed"):
        games(jit=False, out=tmp_path / "1")


def test_a_value_in_doubt_is_compiled_afresh(expected):
    for value in (0, 1):
        define(program(["class A(np.ndarray): pass\nT = np.array([{V}]).view(A)\nT[0]"], value))
        assert games() == expected[value] and identity().blind_spot


@pytest.mark.parametrize("decorator", ["", "@numba.njit", "@numba.vectorize", "@functools.cache"])
def test_an_edit_in_place_takes_effect_behind_a_helper_that_has_run(decorator, expected):
    source = f"W = np.zeros(300_000)\n{decorator}\ndef f(i):\n    return W[i]\nf(0)\n"
    names = define(HEAD + source + POLICY.format("f(view.moves)"))
    assert games() == expected[0]
    names["W"] += 1
    assert games() == expected[1]
    names["W"] = names["W"] * 0
    assert games() == expected[0]


def test_a_result_keeps_the_policy_that_played_it():
    names = define(f"{HEAD}K = 0{POLICY.format('K')}")
    run = simulator.simulate("palace", ["lowest:play=mine", "lowest"], games=50, seed=1, threads=1)
    names["K"] = 1
    assert run.games.query("entry == 0").win.mean() == pytest.approx(run.summary().win_rate[0])


def test_comments_docstrings_and_places_do_not_count():
    plain = program([HOLDERS["global"], CALLS["helper"]], 1)
    define(plain)
    before = identity()
    define("# Mine.\n\n" + plain.replace("params):\n", 'params):\n    """Go high."""\n'))
    assert identity() == before


def test_a_users_module_with_a_librarys_name_is_looked_into(tmp_path, monkeypatch, expected):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for value in (0, 1):
        (tmp_path / "sched.py").write_text(f"def high():\n    return {value}")
        monkeypatch.delitem(sys.modules, "sched", raising=False)
        define(f"{HEAD}import sched{POLICY.format('sched.high()')}")
        assert games() == expected[value]
    del sys.modules["sched"]


def test_a_mutual_recursion_runs_in_a_later_process_too(expected, monkeypatch):
    for _ in range(2):
        monkeypatch.setattr(compiler, "_results", dict(compiler._results))
        define(program([HOLDERS["global"], CALLS["mutual recursion"]], 1))
        assert games() == expected[1]
        monkeypatch.undo()


def test_policies_that_differ_in_a_keyword_share_no_code(upcard):
    line = f"simulate palace --plugin {FAULTY}/keywords.py --games 300 --seed 1 --format json"
    low, high = (
        upcard(f"{line} --seat lowest:play={name} --seat random").json["players"][0]["win_rate"]
        for name in ("first", "second")
    )
    assert low > 0.8 and high < 0.05


@pytest.mark.parametrize(
    ("file", "old", "new", "mode"),
    [
        ("listed_helper.py", "palace.lowest", "palace.highest", ""),
        ("class_constant.py", "ALL = False", "ALL = True", "--no-jit"),
        ("class_constant.py", "else 1", "else 1 + (view.moves > 5000)", ""),
    ],
)
def test_an_edited_policy_never_resumes_a_run(upcard, file, old, new, mode):
    line = f"simulate palace --plugin mine.py --seat lowest:play=mine {mode} --out run"
    Path("mine.py").write_text((FAULTY / file).read_text())
    assert [upcard(f"{line} --games {games}").status for games in (2, 3)] == [0, 0]
    Path("mine.py").write_text((FAULTY / file).read_text().replace(old, new))
    assert "play policy mine has changed" in upcard(f"{line} --games 4").refusal


def test_a_users_name_takes_the_place_of_a_later_built_in(monkeypatch):
    found, game = catalog("palace"), find_game("palace")
    monkeypatch.setattr(found.built_ins, "RESERVED", {"play": ()})  # as if all were later ones
    built_in = parse_strategy(game, "expert").choices["play"].policy
    define(HEAD + textwrap.dedent(POLICY).format(1).replace("def mine", "def expert"))
    assert not parse_strategy(game, "lowest:play=expert").choices["play"].policy.built_in
    assert not parse_strategy(game, "expert:play=expert").choices["play"].policy.built_in
    assert parse_strategy(game, "expert").choices["play"].policy is built_in
    palace.strategy("expert", base="random")
    assert parse_strategy(game, "expert").plays_like(parse_strategy(game, "random"))
    assert not catalogs.is_released("palace", "play", "master")
