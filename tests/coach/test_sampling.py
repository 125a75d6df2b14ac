import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import simulator
from simulator import InputError
from simulator.runs.tasks import sampling
from simulator.runs.tasks.sampling import PackedRows

SEATS = ["lowest:swap=high", "random"]


def sample(decision="play", count=300, **options):
    options = {"seats": SEATS, "seed": 1, "threads": 1} | options
    return simulator.sample_positions("palace", decision, count, **options)


def real_decisions(games, seats=SEATS, **options):
    run = simulator.simulate("palace", seats, games=games, seed=1, threads=1, **options)
    return run.games.groupby("game").decisions.first()


def test_with_a_share_of_one_it_finds_each_real_decision_of_the_games_that_simulate_plays():
    found = sum(
        np.bincount(sample(decision, 3000, share=1).features.game)[:20]
        for decision in ("swap", "play", "offer")
    )
    assert found.tolist() == real_decisions(20).tolist()


def test_a_game_with_more_positions_than_the_tap_holds_loses_none():
    rules = "shithead:max_moves=6000,swap=false,burn=none,four_burns=false"
    expected = real_decisions(4, "random", rules=rules)
    assert expected.max() > 2 * sampling._CAPACITY
    found = sample("play", expected.sum(), share=1, seats="random", rules=rules).features
    assert found.groupby("game").size().tolist() == expected.tolist()
    assert not found.duplicated(["game", "moves"]).any()


def test_the_share_thins_positions_evenly():
    kept = sample(count=3000, share=0.2).features
    games = kept.game.max()
    everything = sample(count=40_000, share=1).features
    assert everything.game.max() > games
    there_were = (everything.game < games).sum()
    error = (0.2 * 0.8 / there_were) ** 0.5
    assert (kept.game < games).sum() / there_were == pytest.approx(0.2, abs=4 * error)


def test_threads_and_compiling_change_nothing():
    one = sample(count=2000)
    assert_frame_equal(one.features, sample(count=2000, threads=3).features)
    assert_frame_equal(one[:20].choices, sample(count=20, jit=False).choices)


def test_where_keeps_the_same_positions_as_selecting_afterwards():
    later = sample(count=1500)["stock_size == 0 and entry == 1"][:50].features
    assert len(later) == 50
    for where in ("stock_size == 0 and entry == 1", lambda f: (f.stock_size == 0) & (f.entry == 1)):
        assert_frame_equal(sample(count=50, where=where).features, later)


def test_every_way_to_select_keeps_the_numbers():
    found = sample()
    mask = found.features.pile_size > 3
    expected = found.features[mask]
    rows = found.choices[found.choices.position.isin(expected.index)]
    for chosen in (mask, mask.to_numpy(), list(expected.index), expected, rows, "pile_size > 3"):
        assert_frame_equal(found[chosen].features, expected)
    assert_frame_equal(found[mask].choices, rows.reset_index(drop=True))
    nothing = found["pile_size < 0"]
    assert (len(nothing.features), len(nothing.choices)) == (0, 0)
    assert len(nothing.evaluate("lowest", threads=1).summary()) == 0


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: sample("discard"), "unknown decision"),
        (lambda: sample("swap", rules="standard:swap=no"), "nobody had a choice of swap"),
        (lambda: sample(where="stok == 0"), "there are game, entry"),
        (lambda: sample(where="stock_size"), "not a condition"),
        (lambda: sample(share=0), "share"),
        (lambda: sample(out="somewhere"), "stores nothing"),
        (lambda: sample()[[10**9]], "no position 1000000000"),
        (lambda: sample()[[True, False]], "a value for each position"),
        (lambda: sample()[sample().features.sort_values("top").wilds > 0], "in order"),
    ],
)
def test_bad_input_is_refused(attempt, reason):
    with pytest.raises(InputError, match=reason):
        attempt()


def test_packed_rows_come_back_whole_and_keep_only_what_differs():
    rows = np.zeros(9, [("same", "i8", 50), ("small", "i8"), ("late", "i8")])
    rows["same"], rows["small"], rows["late"][6:] = 7, range(9), 3
    packed = PackedRows.joined([PackedRows.of(part) for part in (rows[:0], rows[:6], rows[6:])])
    assert packed.varying.shape == (9, 2)
    assert (packed.unpack() == rows).all()
    assert (packed[np.array([1, 8])].unpack() == rows[[1, 8]]).all()
