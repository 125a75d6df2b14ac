import signal

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import simulator
from simulator import InputError, RunError, palace
from simulator.runs.execution.runner import Runner
from tests.runs.helpers import forbid_play

PLAYER = "lowest:swap=high"
RUN = {"seed": 1, "threads": 1}

# One hidden card decides. Of the 50 that it may be, 15 follow a king, and all follow a 3.
LAST_CARD = {"face_up": "none", "face_down": 0, "their_face_up": "none", "their_face_down": 1}
KING_OR_THREE = LAST_CARD | {"hand": "3 K"}
KING_OR_QUEEN = LAST_CARD | {"hand": "Q K", "burnt": "J J J J"}


@pytest.fixture(scope="module")
def plays():
    return simulator.sample_positions("palace", "play", 100, seats=PLAYER, players=3, **RUN)


def test_the_intervals_of_values_and_of_differences_hold_95_times_in_100():
    """Of 46 hidden cards, 15 follow a king, and 3 more a queen."""
    many = simulator.positions("palace", [KING_OR_QUEEN] * 1000)
    table = many.evaluate(PLAYER, games=400, baseline="play K", **RUN).summary()
    queen = table[table.choice == "play Q"]
    for name, truth in (("value", 28 / 46), ("difference", -3 / 46)):
        holds = (queen[f"{name}_low"] <= truth) & (truth <= queen[f"{name}_high"])
        assert holds.mean() == pytest.approx(0.95, abs=4 * (0.95 * 0.05 / 1000) ** 0.5)
    assert (queen.difference <= 0).all()  # On shared samples the queen is never luckier.


@pytest.mark.parametrize("rules", ["standard", "shithead"])
def test_stated_holdings_are_worth_on_average_what_real_deals_are(rules):
    """So what is unstated, the seat and the cards dealt face up too, is dealt as in a real game."""
    seats, table = [PLAYER, "lowest"], {"players": 3, "rules": rules}
    pack = np.array("2 3 4 5 6 7 8 9 10 J Q K A".split() * 4)  # noqa: SIM905
    generator = np.random.default_rng(1)
    dealt = [{"cards": " ".join(generator.permutation(pack)[:6])} for _ in range(3000)]
    holdings = simulator.positions("palace", dealt, **table)
    own = holdings.chosen_by(PLAYER, **RUN)
    values = holdings.evaluate(seats, games=30, choices=own, **RUN).summary().value
    real = simulator.simulate("palace", seats, games=100_000, **table, **RUN).summary()
    error = np.hypot(values.sem(), 0.5 / 100_000**0.5)
    assert len(values) == 3000
    assert values.mean() == pytest.approx(real.win_rate[0], abs=4 * error)


def test_a_positions_figures_depend_on_neither_threads_nor_its_company(plays):
    def table(positions, **options):
        found = positions.evaluate(PLAYER, games=70, metric="mean_place", **RUN | options)
        return found.summary().set_index(["position", "choice"])

    whole = table(plays)
    assert_frame_equal(table(plays, threads=3), whole, check_exact=True)
    for threads in (1, 3):
        few = table(plays[10:12], threads=threads)
        assert_frame_equal(few, whole.loc[few.index], check_exact=True)
    assert not table(plays, seed=2).value.equals(whole.value)


@pytest.mark.parametrize("decision", ["swap", "play", "offer"])
def test_features_and_figures_have_names_of_their_own(decision):
    real = simulator.sample_positions("palace", decision, 9, seats=PLAYER, **RUN)
    table = real.evaluate(PLAYER, games=2, **RUN).summary()
    assert_frame_equal(table[real.choices.columns], real.choices)
    assert not set(table) & set(real.features)


def test_plain_python_gives_the_same():
    one = simulator.positions("palace", {"cards": "3 3 3 K K 2"})
    compiled, plain = (one.evaluate(PLAYER, games=2, jit=jit, **RUN) for jit in (True, False))
    assert_frame_equal(compiled.summary(), plain.summary())


@pytest.mark.parametrize("metric", ["win_rate", "loss_rate", "mean_place"])
def test_the_best_is_the_best_whichever_way_the_metric_runs(metric):
    found = simulator.positions("palace", KING_OR_THREE).evaluate(PLAYER, metric=metric, **RUN)
    best = found.best.iloc[0]
    assert (best.choice, best.runner_up, best.ties) == ("play K", "play 3", 0)
    assert 0.6 < best.margin_low < 0.7 < best.margin_high < 0.8


def test_the_truly_best_choice_is_among_the_ties_though_it_often_does_not_come_first():
    many = simulator.positions("palace", [{"hand": "5 5 6 7 9 J", "their_hand_size": 6}] * 300)
    truth = many[:1].evaluate("lowest", games=40_000, seed=9, threads=1).best.choice[0]
    table = many.evaluate("lowest", games=60, **RUN).summary()
    assert table[table.choice == truth].tied.mean() >= 0.95
    assert (table[table["order"] == 1].choice != truth).mean() > 0.2


def test_dropping_saves_games_and_keeps_the_best():
    dealt = ["3 7 K 2 10 A", "3 3 4 9 Q A", "5 6 7 8 9 J", "2 2 4 4 K K"]
    holdings = simulator.positions("palace", [{"cards": cards} for cards in dealt])
    whole, raced = (holdings.evaluate(PLAYER, games=3000, drop=d, **RUN) for d in (False, True))
    assert raced.summary().games.sum() < 0.6 * whole.summary().games.sum()
    assert raced.best.choice.equals(whole.best.choice)


def test_a_baseline_is_never_dropped():
    one = simulator.positions("palace", KING_OR_THREE)
    assert set(one.evaluate(PLAYER, drop=True, **RUN).summary().games) == {32}
    assert set(one.evaluate(PLAYER, drop=True, baseline="play 3", **RUN).summary().games) == {1000}


def test_confirming_keeps_the_pick_and_takes_the_luck_out_of_its_margin():
    one = {"cards": "3 7 K 2 10 A"}
    picked = simulator.positions("palace", [one] * 200).evaluate(PLAYER, games=20, **RUN)
    fresh = picked.confirm(40, threads=1)
    assert fresh.best[["choice", "runner_up"]].equals(picked.best[["choice", "runner_up"]])
    assert picked.best.value.mean() > fresh.best.value.mean() + 0.05
    assert (picked.best.margin >= 0).all()
    assert (fresh.best.margin < 0).mean() > 0.25
    more = picked.confirm(5, top=1, choices="swap 3 7 K", threads=1).summary()
    assert set(more[more["order"] == 2].choice) == {"swap 3 7 K"}


def test_an_average_counts_each_game_once_in_its_interval(plays):
    found = plays.evaluate(PLAYER, games=20, baseline=plays.chosen_by(PLAYER, **RUN), **RUN)
    others = found.summary()[~plays.chosen_by(PLAYER, **RUN)].join(plays.features, on="position")
    wild = others[others.wild]
    by_game = (wild.difference - wild.difference.mean()).groupby(wild.game).sum()
    error = by_game.std() * len(by_game) ** 0.5 / len(wild)
    row = found.average("wild").set_index("wild").loc[True]
    assert (row.choices, row.difference) == (len(wild), pytest.approx(wild.difference.mean()))
    assert 1.96 * error < row.difference_high - row.difference < 2.3 * error
    assert found.average().choices.item() == len(others)
    late = found.average([others.stock_size == 0, "players_left"])
    sizes = others.groupby([others.stock_size == 0, "players_left"]).size()
    assert late.choices.tolist() == sizes.tolist()
    with pytest.raises(InputError, match=r"cannot group by 'depth'.*stock_size"):
        found.average("depth")


def test_choices_can_be_given_as_a_mask_as_rows_or_in_words(plays):
    mask = plays.choices.choice.isin(["play 10", "play A"])
    tables = [
        plays.evaluate(PLAYER, games=5, choices=chosen, **RUN).summary()
        for chosen in (mask, plays.choices[mask], ["play 10", "play A"])
    ]
    assert tables[0].index.equals(plays.choices.index[mask])
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])


def test_ctrl_c_keeps_what_was_done_and_the_same_call_carries_on(plays, tmp_path, monkeypatch):
    whole, tabulate = plays.evaluate(PLAYER, games=50, **RUN).summary(), Runner._play

    def interrupting(self, *arguments):
        for part in tabulate(self, *arguments):
            yield part
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(Runner, "_play", interrupting)
        cut = plays.evaluate(PLAYER, games=50, out=tmp_path, **RUN)
    assert cut.partial and 0 < len(cut.summary()) < len(whole)
    assert_frame_equal(cut.summary(), whole[: len(cut.summary())])
    assert_frame_equal(simulator.load(tmp_path).summary(), cut.summary())
    assert_frame_equal(plays.evaluate(PLAYER, games=50, out=tmp_path, **RUN).summary(), whole)
    with pytest.raises(InputError, match="positions"):
        plays[1:].evaluate(PLAYER, games=50, out=tmp_path, **RUN)


@pytest.mark.parametrize("some", [slice(1, 4), slice(None), slice(0)], ids=["few", "all", "none"])
def test_a_stored_evaluation_loads_without_its_positions(plays, some, tmp_path, monkeypatch):
    picked = plays[some].evaluate(PLAYER, games=20, out=tmp_path / "pick", **RUN)
    confirmed = picked.confirm(top=3, out=tmp_path / "confirm", threads=1)
    picked.summary(), confirmed.summary()  # These have their positions, and describe them lazily.
    forbid_play(monkeypatch)
    for name, played in (("pick", picked), ("confirm", confirmed)):
        loaded = simulator.load(tmp_path / name)
        assert loaded.to_dict() == played.to_dict() and repr(loaded) == repr(played)
        if len(played.summary()):
            assert_frame_equal(loaded.summary(), played.summary())
            assert_frame_equal(loaded.best, played.best)
    if len(played.summary()):
        assert_frame_equal(loaded.average("hand_size"), confirmed.average("hand_size"))
    with pytest.raises(InputError, match="same call to evaluate"):
        loaded.confirm()


def test_a_damaged_table_of_an_evaluation_is_named_and_made_again(plays, tmp_path, capsys):
    whole = plays.evaluate(PLAYER, games=5, out=tmp_path, **RUN).summary()
    for path in sorted(tmp_path.glob("tables/*"))[:4]:
        path.write_bytes(b"scribble")
        with pytest.raises(InputError, match=f"{path.name} is damaged"):
            simulator.load(tmp_path)
        plays.evaluate(PLAYER, games=5, out=tmp_path, **RUN)
        assert f"{path.name} is damaged" in capsys.readouterr().err
        assert_frame_equal(simulator.load(tmp_path).summary(), whole)


def test_an_evaluation_that_played_nothing_leaves_its_folder_free(plays, tmp_path, capsys):
    @palace.policy("play")
    def always_flips(view, params):
        return palace.FLIP

    with pytest.raises(RunError):
        plays.evaluate("lowest:play=always_flips", out=tmp_path, **RUN)
    whole = plays[2:].evaluate(PLAYER, games=5, out=tmp_path, **RUN).summary()
    assert "Removing" not in capsys.readouterr().err
    assert_frame_equal(simulator.load(tmp_path).summary(), whole)


def test_a_faulty_policy_is_named_with_the_position(plays):
    @palace.policy("play")
    def always_flips(view, params):
        return palace.FLIP

    with pytest.raises(RunError, match=r"(?s)always_flips chose an illegal.*from position 0,"):
        plays.evaluate("lowest:play=always_flips", **RUN)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"baseline": "play 10"}, "one choice in each position"),
        ({"choices": "play 11"}, "no position has the choice"),
        ({"choices": [True]}, "a value for each choice"),
        ({"metric": "wins"}, "unknown metric"),
        ({"drop": 0.1}, "drop"),
        ({"seats": ["lowest"] * 4}, "do not fit"),
    ],
)
def test_bad_input_is_refused(plays, options, reason):
    with pytest.raises(InputError, match=reason):
        plays.evaluate(**options)
