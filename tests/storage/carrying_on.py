"""What the tests of resuming a run in a later release share."""

from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import pandas as pd
import pyarrow.parquet as pq
import pytest

import simulator
from simulator import InputError
from simulator.core.contract.game import find_game, game_names
from simulator.policies.catalog import catalog
from simulator.policies.policy import Policy
from tests.runs.helpers import QUIET, chunks_in, contents, manifest_of, printed, stored_rows
from tests.storage.make_fixtures import RUNS

RELEASED = Path(__file__).with_name("format-1")


def longer(name, **more):
    if name == "tune":
        options = {"generations": 4, "population": 4, "games": 100, **QUIET, **more}
        return simulator.tune("palace", "lowest:play=spend", **options)
    if name == "variants" and "out" not in more:  # A fresh run, with the first release's tables.
        games = map(find_game, game_names())
        with mock.patch("simulator.analysis.variants.study.TABLES", 3), ExitStack() as patches:
            for game in games:
                baselines = game.baselines._replace(levels=())
                patches.enter_context(mock.patch.dict(vars(game), baselines=baselines))
            return RUNS[name](games=130, **QUIET, **more)
    return RUNS[name](games=130, **QUIET, **more)


def replays(folder):
    rows = stored_rows(folder)
    length = find_game(manifest_of(folder)["game"]).length
    for row in (rows.iloc[0], rows.iloc[-1]):
        game = simulator.replay(folder, match=int(row["match"]), number=int(row["game"]))
        assert game.to_dict()["result"][length] == row[length]


def goes_on(folder, extend, expected):
    """It replays and extends, its files stay alike, and it loads as it ended."""
    replays(folder)
    result = extend(out=folder)
    pd.testing.assert_frame_equal(result.summary(), expected.summary())
    assert printed(simulator.load(folder)) == printed(result) == printed(extend(out=folder))
    assert len({str(pq.read_schema(path).remove_metadata()) for path in chunks_in(folder)}) == 1
    rows = stored_rows(folder)
    assert not rows.duplicated(["match", "game", "seat"]).any()
    assert rows.groupby(["match", "entry"])["strategy"].nunique().max() == 1
    replays(folder)
    return result


def is_refused(folder, attempt, why):
    before = contents(folder)
    with pytest.raises(InputError, match=why) as refusal:
        attempt(out=folder)
    assert "\n" not in str(refusal.value)
    assert {path: each for path, each in contents(folder).items() if each} == {
        path: each for path, each in before.items() if each
    }
    assert not simulator.load(folder).partial


def build_in(monkeypatch, game, policy):
    """As a later release would."""
    was = Policy.built_in
    monkeypatch.setattr(Policy, "built_in", property(lambda self: self is policy or was.fget(self)))
    monkeypatch.setitem(catalog(game).policies[policy.decision], policy.name, policy)
