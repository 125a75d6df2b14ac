"""Policies that stay plain Python."""

import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator import InputError, Param, RunError, palace, rummy
from simulator.runs.execution import progress
from tests.games.cases import each_game
from tests.interactive.cases import play_out, short
from tests.runs.helpers import QUIET, printed

pytestmark = pytest.mark.slow


def define_twins(game):
    """Random play as the strategies `compiled` and `plain`."""
    module = getattr(simulator, game.name)
    for decision in game.decisions:

        @module.policy(decision)
        def compiled(view, params):
            return module.legal_action(view, module.random_below(view, module.legal_count(view)))

        @module.policy(decision, python=True)
        def plain(seen, params):
            action = seen.legal_actions[module.random_below(seen.view, len(seen.legal_actions))]
            return (action, str(action), int(action))[len(seen.hand) % 3]

    for name in ("compiled", "plain"):
        module.strategy(name, **dict.fromkeys(game.decisions, name))


@each_game
@pytest.mark.parametrize("jit", [True, False])
def test_a_python_policy_plays_the_games_of_its_compiled_twin(game, jit):
    define_twins(game)
    options = {"games": 20 if jit else 1, "seed": 1, **short(game, None), **QUIET}
    plain = simulator.simulate(game.name, ["plain", "expert"], jit=jit, **options)
    compiled = simulator.simulate(game.name, ["compiled", "expert"], **options)
    assert plain.games.drop(columns="strategy").equals(compiled.games.drop(columns="strategy"))


def define_mindful():
    @palace.policy("swap", python=True)
    def mindful(seen, params):
        assert seen.memory == {}
        seen.memory.update(seat=seen.seat, turns=0)
        return seen.rng.choice(seen.legal_actions)

    @palace.policy("play", python=True, dare=Param(0.2, low=0.0, high=1.0))
    def mindful(seen, params):  # noqa: F811
        assert seen.memory["seat"] == seen.seat
        seen.memory["turns"] += 1
        dares = seen.memory["turns"] % 3 == 0 and seen.rng.random() < params.dare
        return seen.legal_actions[-dares]

    return palace.strategy("mindful", base="lowest", swap="mindful", play="mindful")


def test_memory_and_chance_belong_to_the_seat_and_the_game():
    spec = define_mindful()
    run = simulator.simulate("palace", [spec, spec], games=30, seed=4, fixed_seats=True, **QUIET)
    replay = simulator.replay("palace", [spec], seed=4, number=29, fixed_seats=True).to_dict()
    assert replay["result"]["moves"] == run.games["moves"].iloc[-1]
    stepped = simulator.new_game("palace", seed=4, number=29)
    for _ in range(9):
        stepped.step(spec)
    assert play_out(stepped.copy(), spec).to_dict() == replay == play_out(stepped, spec).to_dict()
    assert run.games["moves"].nunique() > 10


@pytest.mark.parametrize(
    "command",
    [
        lambda spec, **more: simulator.compare("palace", spec, "random", **more),
        lambda spec, **more: simulator.tournament("palace", [spec, "lowest", "random"], **more),
        lambda spec, **more: simulator.sweep(
            "palace", [spec, "lowest"], vary="play.dare=0,1", **more
        ),
        lambda spec, **more: simulator.variants("palace", ["standard", "pub"], strong=spec, **more),
        lambda spec, **more: simulator.tune("palace", spec, generations=2, population=4, **more),
    ],
)
def test_every_command_takes_a_python_policy(command):
    spec = define_mindful()
    once = printed(command(spec, games=20, seed=1, **QUIET))
    assert "mindful" in once and once == printed(command(spec, games=20, seed=1, threads=2))


def test_features_are_those_that_are_recorded():
    tables = []

    @rummy.policy("discard", python=True)
    def spy(seen, params):
        tables.append(seen.features())
        return seen.legal_actions[0]

    seats, options = ["greedy:discard=spy"], {"record": "discard", "alternatives": True}
    run = simulator.simulate(
        "rummy", seats, games=1, seed=1, rules={"hands": 1}, **options, **QUIET
    )
    rows = [row for table in tables for row in table.to_numpy().tolist()]
    assert list(tables[0]) == run.features
    assert rows[: len(run.decisions)] == run.decisions[run.features].to_numpy().tolist()


FAULTY = """from simulator import palace

def helper(seen):
    return {}

@palace.policy("play", python=True)
def faulty(seen, params):
    return helper(seen)
"""


@pytest.mark.parametrize(
    ("answer", "deed", "line"),
    [
        ("{}['risk']", "raised KeyError: 'risk'", 4),
        ("seen.hands", "raised AttributeError: an observation has no 'hands'; did you mean", 4),
        ("palace.hand_size(seen, 1)", "gave hand_size() the observation; helpers take its", 4),
        ("palace.lowest(seen.hand)", "gave lowest() a tuple; helpers take cards as one", 4),
        ("None", "gave a wrong answer: None is not an action", 8),
        ("seen.legal_actions", "gave a wrong answer: (play", 8),
        ("'play joker'", "gave a wrong answer: 'play joker' is not legal: you have", 8),
        ("palace.FLIP", "chose an illegal action: flip", 8),
    ],
)
def test_a_fault_names_the_line_and_the_command_that_replays_it(upcard, answer, deed, line):
    Path("bot.py").write_text(FAULTY.format(answer))
    failed = upcard("simulate palace --plugin bot.py --seat lowest:play=faulty --seed 1")
    assert failed.status and f"play policy faulty {deed}" in failed.err
    assert f"bot.py, line {line}" in failed.err and "Traceback" not in failed.err
    replayed = upcard(failed.err.partition("To see the game: upcard ")[2])
    assert "Seat 0 is dealt" in replayed.out and deed in replayed.out + replayed.err
    played = simulator.new_game("palace", seed=1)
    with pytest.raises(RunError, match=f"bot.py, line {line}"):
        play_out(played, "lowest:play=faulty")
    assert len(played.history) == 2


def test_it_is_refused_in_rollouts():
    spec = define_mindful()
    with pytest.raises(InputError, match="too slow to play rollouts"):
        simulator.simulate("palace", [f"lowest:play=search,play.rollout={spec}"], games=2, **QUIET)
    positions = simulator.sample_positions("palace", "play", 2, seats=spec, seed=1, **QUIET)
    with pytest.raises(InputError, match="too slow to play rollouts"):
        positions.evaluate(spec, games=2, **QUIET)


def test_a_policy_that_does_not_compile_is_told_of_python():
    @palace.policy("play")
    def sorts(view, params):
        return max({"a": object()})

    @palace.policy("play")
    def observes(seen, params):
        return seen.legal_actions[0]

    for name in ("sorts", "observes"):
        with pytest.raises(InputError, match="python=True"):
            simulator.simulate("palace", [f"lowest:play={name}"], games=1, **QUIET)


def test_a_long_run_says_so_once_at_the_start(monkeypatch, capsys):
    spec = define_mindful()
    monkeypatch.setattr(progress, "_SAMPLE_SECONDS", 1e-6)
    simulator.simulate("palace", [spec], games=20, **QUIET)
    assert "would take" not in capsys.readouterr().err
    monkeypatch.setattr(progress, "LONG_RUN_SECONDS", 0)
    simulator.simulate("palace", [spec], games=20, **QUIET)
    assert capsys.readouterr().err.count("20 games would take about") == 1


MODELLED = """import dataclasses, functools, pathlib
import numpy as np
from sklearn.tree import DecisionTreeRegressor
from simulator import palace

RISKS, WILD = {"play": 1, "pick_up": 2}, {"2", "10", "joker"}
TREE = DecisionTreeRegressor(random_state=1).fit([[2], [5], [14]], [9, 1, 3])

@dataclasses.dataclass
class Judge:
    weight: float
    def risk(self, action):
        is_wild = str(action.rank) in WILD
        return RISKS.get(action.kind, 0) + self.weight * cost(action.rank) + is_wild

@functools.cache
def cost(rank):
    return TREE.predict(np.array([[rank]]))[0]

JUDGE = Judge(0.5)

@palace.policy("play", python=True)
def judged(seen, params):
    return min(seen.legal_actions, key=JUDGE.risk)
"""
STORING = "simulate palace --plugin bot.py --seat lowest:play=judged --seed 1 --format json --games"


def test_a_run_resumes_in_another_process_with_the_same_model(upcard):
    Path("bot.py").write_text(MODELLED)
    assert upcard(f"{STORING} 10 --out run").status == 0
    program = "import sys; from simulator.cli.main import run; sys.exit(run(sys.argv[1:]))"
    command = [sys.executable, "-c", program, *f"{STORING} 20 --out run".split()]
    resumed = subprocess.run(command, capture_output=True, text=True, check=False)
    assert resumed.stdout == upcard(f"{STORING} 20").out, resumed.stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"pick_up": 2', '"pick_up": 3'),
        ("[9, 1, 3]", "[9, 1, 4]"),
        ("0.5", "0.6"),
        ("[0]\n", "[-1]\n"),
        (', "joker"', ""),
        ("kind, 0", "kind, 1"),
    ],
)
def test_a_run_does_not_resume_after_any_edit(upcard, old, new):
    Path("bot.py").write_text(MODELLED)
    assert upcard(f"{STORING} 2 --out run").status == 0
    Path("bot.py").write_text(MODELLED.replace(old, new))
    assert "has changed since" in upcard(f"{STORING} 4 --out run").refusal


@pytest.mark.parametrize("line", ["pathlib.Path('bot.py').read_text()", "import os", "np.load"])
def test_a_run_does_not_resume_if_an_edit_could_go_unnoticed(upcard, line):
    Path("bot.py").write_text(MODELLED.replace("    return min", f"    {line}\n    return min"))
    assert upcard(f"{STORING} 2 --out run").status == 0
    assert "no telling whether" in upcard(f"{STORING} 4 --out run").refusal


def test_the_manuals_model_beats_the_baseline():
    page = (Path(simulator.__file__).parents[1] / "docs/strategies.md").read_text("utf-8")
    (example,) = [block for block in page.split("```") if block.startswith("python\nfrom sklearn")]
    exec(example.removeprefix("python"), names := {"__name__": "__main__"})
    assert names["trial"].summary()["win_rate_low"][0] > 0.5


def test_a_plain_run_imports_none_of_this():
    code = "import simulator, sys; repr(simulator.simulate('palace', games=9)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = ("observations", "interactive", "python_policy", "fingerprint", "processes")
    assert "simulator.analysis.study" in modules and not {"pettingzoo", "gymnasium"} & set(modules)
    assert [
        name
        for name in modules
        if name.startswith("simulator") and set(ours) & set(name.split("."))
    ] == []
