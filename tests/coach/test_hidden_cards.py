"""What the coach expects agrees with real games, and it says how it read the hidden cards."""

import numpy as np
import pandas as pd
import pytest

import simulator
from benchmarks.calibrate import CUT, DEEP, LATE, TABLES, VALUE, WHOLE, Calibration
from simulator import InputError, rummy
from simulator.coach.choices.styles import bits_saved
from simulator.core.contract.dealing import SENSIBLE, STRONG
from simulator.core.contract.game import find_game
from simulator.network.layers import SCORE_UNIT
from simulator.network.reader import _LEAST_LIKELY
from simulator.network.softmax import LIKELIEST, odds
from simulator.runs.matches.match import Match, line_up
from tests.interactive.cases import until

RUN = {"seed": 1, "threads": 1, "progress": False}
WITH_FLOORS = [table for table in TABLES if table.floors]
Z = 3.3 / 1.96  # in margins: a true claim then fails once in a thousand


def rows_of(table, effort, hidden="inferred"):
    calibration = Calibration(table, effort, seed=11, hidden=hidden)
    gains = calibration.gains(first_only=True) if DEEP in table.floors else ()
    return {row["row"]: row for row in (*calibration.values(), *gains)}


@pytest.mark.slow
@pytest.mark.parametrize("table", WITH_FLOORS, ids=lambda table: table.name)
def test_no_error_is_clearly_beyond_its_floor(table):
    rows = rows_of(table, 0.12)
    for name, floor in table.floors.items():
        for way in (WHOLE, CUT) if name == DEEP else (WHOLE,):
            assert abs(rows[name][way]) < floor + rows[name][f"± {way}"]
    assert rows[LATE if table.game == "palace" else VALUE]["± error"] < 1.5


@pytest.mark.slow
def test_an_even_deal_would_fail_that_check():
    table = WITH_FLOORS[0]
    row = rows_of(table._replace(floors={}), 0.12, "even")[VALUE]
    assert abs(row["error"]) > table.floors[VALUE] + row["± error"]


def test_the_real_cards_give_what_then_happened():
    options = {"seats": "greedy:discard=safe", "rules": {"hands": 1}, "seed": 3, "threads": 1}
    draws = simulator.sample_positions("rummy", "draw", 4000, **options)
    played = draws.chosen_by(options["seats"], **RUN)
    found = draws.evaluate(
        options["seats"], games=4, choices=played, hidden="real", **RUN
    ).summary()
    games = simulator.simulate("rummy", games=int(draws.features.game.max()) + 1, **options).games
    games["lead"] = 2 * games.score - games.groupby("game").score.transform("sum")
    rows = draws.features[["game", "entry"]].assign(value=found.value.to_numpy()).merge(games)
    gap = simulator.mean_by(rows, rows.value - rows.lead).iloc[0]
    assert abs(gap["mean"]) < Z * (gap["mean_high"] - gap["mean"]) < 6
    assert np.corrcoef(rows.value, rows.lead)[0, 1] > 0.5  # The rest is the luck of the stock.


def test_the_real_cards_are_for_averages_only():
    plays = simulator.sample_positions("palace", "play", 20, **RUN)
    found = plays.evaluate(
        "lowest", games=5, baseline=plays.chosen_by("lowest"), hidden="Real", **RUN
    )
    assert len(found.average()) == 1 and found.to_dict()["hidden"] == "real"
    assert not {"order", "tied"} & set(found.summary().columns)
    for peek in (lambda: found.best, found.confirm, lambda: plays.evaluate(hidden="real")):
        with pytest.raises(InputError, match="see through them"):
            peek()
    with pytest.raises(InputError, match="stated positions have no real cards"):
        simulator.positions("palace", {"hand": "3 4 5"}).evaluate(hidden="real")
    with pytest.raises(InputError, match="unknown value of hidden 'true'"):
        plays.evaluate(hidden="true")


@pytest.mark.parametrize("hidden", ["inferred", "even"])
def test_imagined_games_never_look_at_the_real_cards(hidden):
    def values(positions):
        return positions.evaluate("greedy", games=5, hidden=hidden, **RUN).summary()

    draws = simulator.sample_positions("rummy", "draw", 10, seats="master", **RUN)
    rows = draws._packed.unpack()
    rows["real_cards"] = 0
    blind = type(draws)(draws._setup, draws._packed.of(rows), draws._numbers)
    pd.testing.assert_frame_equal(values(draws), values(blind))


@pytest.mark.parametrize("name", ["palace", "rummy"])
def test_each_style_reads_its_own_player_best(name):
    game = find_game(name)
    rules = game.schema.preset()
    for style, spec in ((SENSIBLE, game.baselines.sensible), (STRONG, game.baselines.strong)):
        bits = bits_saved(Match(game, rules, line_up(game, rules, spec, 2)), True)
        assert max(bits, key=bits.get) == style and bits[style] > 0.1


def test_another_player_is_read_as_the_nearer_one_and_the_answer_says_so():
    @rummy.policy("discard")
    def dearest_loose(view, params):
        loose = view.discardable & ~rummy.paired(view.hand)
        return rummy.discard(rummy.highest(loose if loose else view.discardable))

    stated = {"hand": "5h 6h 9c 9d Ks Qd 2c", "pile": "7h Jc 9s", "rules": "standard:hand_size=7"}
    for opponent, told in {
        "greedy:discard=dearest_loose": "The play of greedy:discard=dearest_loose is read as that "
        "of greedy.",
        "random": "Nothing is read into the play of random: it is like neither greedy nor master.",
    }.items():
        assert (
            told
            in simulator.advise(
                "rummy", stated, seats=["greedy", opponent], games=5, **RUN
            ).assumptions
        )


def test_the_coach_says_that_a_strong_player_probably_holds_a_meld():
    def wanted(seen):
        other = seen.seats[1 - seen.seat]
        return (
            seen.turns >= 16
            and not other.known
            and not other.played
            and len(seen.legal_actions) > 1
        )

    def told(opponent):
        for game in games:
            game.labels[1 - game.seat] = opponent
        return str([simulator.hint(game, games=20, **RUN).inferences for game in games])

    games = [until("rummy", wanted, "master", first=number) for number in range(4)]
    strong, ordinary = told("master"), told("greedy")
    assert "They probably hold a meld" in strong and "hold no meld" not in strong
    assert "They probably hold no meld" in ordinary and "hold a meld" not in ordinary


def test_the_coach_says_what_a_pick_up_rules_out():
    def wanted(seen):
        other = seen.view._seats[1 - seen.seat]
        is_stuck = simulator.palace.action_kind(other.last_action) == simulator.palace.PICK_UP
        on_a_king = simulator.palace.action_rank(other.last_action) == 13
        return is_stuck and on_a_king and seen.moves < 9 and len(seen.legal_actions) > 1

    hint = simulator.hint(until("palace", wanted, "lowest"), games=20, **RUN)
    assert hint.inferences[0].startswith("Their play rules out a hidden 2, ")
    assert hint.inferences[0].endswith("10, K or A.") and hint.inferences[0] in str(hint)


def test_odds_follow_the_exponential_and_the_reader_keeps_them_above_nothing():
    for gap in np.linspace(0, 6, 61):
        assert odds(int(gap * SCORE_UNIT)) / LIKELIEST == pytest.approx(np.exp(-gap), rel=0.012)
    assert odds(1 << 32) == 0 < _LEAST_LIKELY == LIKELIEST // 1024
