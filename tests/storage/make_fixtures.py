"""Stores a small run of each kind, in today's format, for every later release to open.

    python -m tests.storage.make_fixtures

It makes only those that are not there. Once a release has gone out, its fixtures stay as they are.
"""

import contextlib
import tempfile
from pathlib import Path

import simulator
from simulator.storage.folder import FORMAT_VERSION
from tests.runs.helpers import CALLS, PLUGIN, QUIET, printed

FINDINGS = "findings.json"


def _with_a_plug_in_and_a_searcher(**more):
    Path("mine.py").write_text(PLUGIN)
    seats = ["lowest:play=stingy,play.keep=2", "lowest:play=search,play.rollouts=8", "random"]
    rules = "pub:skip=8+J"
    return simulator.simulate("palace", seats, rules=rules, plugins="mine.py", **more)


HELPED = """
from simulator import rummy

@rummy.policy("discard")
def tidy(view, params):
    for card in rummy.each(view.discardable):
        if rummy.can_lay_off(view, card) or rummy.try_take(view, 0).points > rummy.note(view, 0):
            return rummy.discard(card)
    return rummy.legal_action(view, rummy.random_below(view, rummy.legal_count(view)))

@rummy.policy("draw", python=True)
def shy(seen, params):
    return seen.legal_actions[-1] if rummy.size(seen.view.hand) > 5 else seen.legal_actions[0]

@rummy.counter("meld")
def sizes(view, action):
    return rummy.play_size(action)
"""


def _with_policies_that_call_our_helpers(**more):
    Path("helped.py").write_text(HELPED)
    seats = ["greedy:discard=tidy", "greedy:draw=shy"]
    return simulator.simulate(
        "rummy", seats, rules={"hands": 1}, plugins="helped.py", counts="sizes", **more
    )


def _takes(games, **more):
    takes = simulator.sample_positions("rummy", "draw", 3, seats="greedy", seed=2, **QUIET)
    return takes.evaluate("greedy", games=games, baseline=["stock", "pass"], **more)


def _confirmed_plays(games, seed, out, **quiet):
    plays = simulator.sample_positions("palace", "play", 70, seats="lowest", seed=2, **quiet)
    picked = plays.evaluate("lowest", games=games, drop=True, seed=seed, **quiet)
    return picked.confirm(top=1, out=out, **quiet)


def _learned(out, **more):
    """Its findings need neither of its large files. Its spec names its folder, wherever that is."""
    result = simulator.learn("palace", start="none", against="random", out=out, **more)
    for file in out.glob("*.safetensors"):
        file.unlink()
    result.spec = "master:weights=learn"
    return result


RUNS = {
    **CALLS,
    "compare": lambda **more: simulator.compare(
        "palace", "lowest:swap=high", "random", until_decided=True, **more
    ),
    "compare-partners": lambda **more: simulator.compare(
        "rummy", "greedy", "random", rules={"partners": True}, metric="mean_score", **more
    ),
    "simulate-recorded": lambda **more: simulator.simulate(
        "rummy", rules={"hands": 1}, record=["draw", "hands"], **more
    ),
    "design": lambda **more: simulator.design(
        "palace", want="moves<=0.8x", change=["stock=8,20", "skip=8"], most=2, **more
    ),
    "evaluate": _takes,
    "evaluate-confirmed": _confirmed_plays,
    "learn": _learned,
    # Last, since a plug-in stays loaded.
    "simulate-plug-in": _with_a_plug_in_and_a_searcher,
    "simulate-helped": _with_policies_that_call_our_helpers,
}


def main():
    shelf = Path(__file__).resolve().with_name(f"format-{FORMAT_VERSION}")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, run in RUNS.items():
            if not (shelf / name).exists():
                result = run(games=100, seed=1, out=shelf / name, **QUIET)
                (shelf / name / FINDINGS).write_text(printed(result))
                (shelf / name / ".upcard-lock").unlink(missing_ok=True)
                print(f"Made {shelf / name}")


if __name__ == "__main__":
    main()
