"""Features of one's own, and the cards, as columns."""

import pytest

import simulator
from simulator import InputError, RunError, palace, rummy
from tests.runs.helpers import QUIET

RUN = {"games": 20, "seed": 1, **QUIET}


@pytest.fixture
def half_pile():
    @palace.feature("play")
    def half_pile(view, action):
        return view.pile_size / 2


@pytest.mark.parametrize("jit", [True, False])
def test_a_feature_is_a_column_of_recorded_decisions(half_pile, jit):
    rows = simulator.simulate("palace", record="play", jit=jit, **RUN).decisions
    assert rows["half_pile"].tolist() == (rows["pile_size"] / 2).tolist()
    assert rows["half_pile"].nunique() > 3


def test_it_is_stored_with_the_run(half_pile, tmp_path):
    run = simulator.simulate("palace", record="play", cards=True, out=tmp_path / "run", **RUN)
    assert simulator.load(tmp_path / "run").decisions.equals(run.decisions)


def test_it_is_a_column_of_positions_and_sees_each_action():
    @rummy.feature("discard")
    def twice(view, action):
        return 2 * rummy.rank_of(rummy.card_of(action))

    found = simulator.sample_positions("rummy", "discard", 20, seed=1, **QUIET)
    rows = found.evaluate(games=20, **QUIET).summary()
    assert rows["twice"].tolist() == (2 * rows["rank"]).tolist()


def test_a_row_can_carry_the_cards():
    rows = simulator.simulate("rummy", record="draw", cards=True, **RUN).decisions
    assert rows["hand_cards"].str.split().map(len).tolist() == rows["hand_size"].tolist()
    plain = simulator.simulate("rummy", record="draw", **RUN).decisions
    assert "hand_cards" not in plain
    assert plain.equals(rows[plain.columns])


def test_one_that_fails_is_named_with_its_line():
    @palace.feature("play")
    def share(view, action):
        return 1 // view.stock_size

    for run in (
        lambda: simulator.simulate("palace", record="play", **RUN),
        lambda: simulator.explain("palace", "expert", decision="play", **RUN),
    ):
        with pytest.raises(RunError, match=r"(?s)feature share .*ZeroDiv.*test_features.py"):
            run()


def test_it_cannot_take_the_name_of_a_column():
    with pytest.raises(InputError, match="already have a column called pile_size"):

        @palace.feature("play")
        def pile_size(view, action):
            return 0
