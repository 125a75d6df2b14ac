"""`master` finishes what is won."""

import random

import pytest

import simulator
from simulator.compiler.native import native
from simulator.core.jit import new
from simulator.learning.curriculum import varied_table
from simulator.network.scoring import blank_table
from simulator.runs.tasks.sampling import Sampler, Sampling
from tests.games.cases import GAMES, match_of

pytestmark = pytest.mark.slow

RUN = {"seed": 1, "threads": 1, "progress": False}
PALACE, RUMMY = GAMES
BARE = {
    "face_up": "none",
    "face_down": 0,
    "their_face_up": "none",
    "their_face_down": 0,
    "stock": 0,
}


def chosen(game, stated, spec="master", **table):
    found = simulator.positions(game, stated, **table)
    return found.choices["choice"][found.chosen_by(spec, **RUN)].item()


@pytest.mark.parametrize("level", [1, 5, 10])
def test_it_never_passes_up_going_out_to_win(level):
    stated = BARE | {"hand": "A A A", "pile": "J Q 2 2 2", "their_known": "4 7 K A"}
    assert (
        chosen("palace", stated | {"their_hand_size": 4}, f"master:level={level}") == "play A A A"
    )
    stated = {"hand": "5h 6h 7h 8h 8c 8d Ks", "decision": "meld", "total": 490, "pile": "2c"}
    found = chosen("rummy", stated, f"master:level={level}", rules="standard:hand_size=6")
    assert found in ("run 5H 6H 7H", "set 8C 8D 8H")  # The run of four would leave the 8s.


def test_it_finds_a_win_that_needs_their_pick_up():
    stated = BARE | {"hand": "5 J A", "pile": "6", "their_known": "7", "their_hand_size": 1}
    assert chosen("palace", stated, rules="pub") == "play J"


def claims(game, tables, per_table):
    """Each win that the look-ahead finds in some real games, with the solver's word on it."""
    ahead, chance = game.facets.network.look_ahead, random.Random(1)
    for number in range(tables):
        rules, players = varied_table(game, chance)
        match = match_of(game, rules, ["master", game.baselines.sensible], players)
        record = new(ahead.record)
        record["table"], record.level = blank_table(game, rules, players), 10
        sampler = Sampler(Sampling(match, tuple(game.decisions), 1.0), number, True)
        for packed in sampler.play(range(per_table))["packed"]:
            for position in packed.unpack():
                view = position.seat_view
                if (
                    native(ahead.is_worth_it)(view)
                    and (win := native(ahead.find_win)(view, record)) >= 0
                ):
                    table = blank_table(game, rules, players)
                    yield rules.label, game.facets.prover(table, position, [win], True)[0]


@pytest.mark.parametrize(("game", "per_table"), [(PALACE, 12), (RUMMY, 2)], ids=["palace", "rummy"])
def test_every_win_that_it_sees_ahead_is_one(game, per_table):
    found = list(claims(game, 40, per_table))
    assert len(found) > 40
    assert [label for label, proof in found if not proof or proof.outcome != "win"] == []
