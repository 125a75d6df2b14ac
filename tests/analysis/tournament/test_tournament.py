from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

import simulator
from simulator.analysis.shared.metrics import strategy_metrics
from simulator.analysis.tournament.result import Tournament
from simulator.analysis.tournament.scoreboard import Schedule, Scoreboard
from simulator.core.contract.game import find_game
from simulator.policies.strategy_specs import parse_strategies
from simulator.runs.matches.match import Match
from tests.analysis.helpers import HIGH, PAIRS, QUIET, by_entry, played, wins


@pytest.mark.parametrize(("entrants", "players"), list(product([2, 3, 5, 7], [2, 3, 4, 8])))
def test_everyone_plays_and_meets_equally_often(entrants, players):
    tables = Schedule(entrants, players, partners=False).tables
    seats = Counter(entrant for table in tables for entrant in table)
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert {len(table) for table in tables} == {players}
    assert len({seats[entrant] for entrant in range(entrants)}) == 1
    assert len({met[pair] for pair in combinations(range(entrants), 2)}) == 1


@pytest.mark.parametrize("players", [2, 3, 5])
def test_the_results_are_those_of_the_games(players):
    entrants = ["lowest", HIGH, "random", PAIRS]
    rules = "standard:max_moves=90"  # Stalemates make ties.
    result = simulator.tournament(
        "palace", entrants, players=players, games=600, rules=rules, **QUIET
    )
    ahead, won = {}, {}
    for table in Schedule(4, players, partners=False).tables:
        names = [entrants[index] for index in table]
        rows = by_entry(played("palace", names, range(result.to_dict()["deals"]), rules)).T
        for (name, own), (other, theirs) in product(zip(names, rows, strict=True), repeat=2):
            share = (own["place"] < theirs["place"]) + (own["place"] == theirs["place"]) / 2
            ahead.setdefault((name, other), []).append(share)
        for name, own in zip(names, rows, strict=True):
            won.setdefault(name, []).append(wins(own))
    assert len(result.pairings()) == 12
    for row in result.pairings().itertuples():
        assert row.ahead_rate == pytest.approx(np.mean(ahead[row.strategy, row.opponent]))
    for row in result.summary().itertuples():
        assert row.win_rate == pytest.approx(np.mean(won[row.strategy]))
    assert result.summary()["rating"].is_monotonic_decreasing
    assert result.ranking[-1] == "random"


def test_twins_are_not_separated():
    result = simulator.tournament("palace", ["lowest", HIGH, "lowest"], games=2000, **QUIET)
    assert result.ranking == [HIGH, "lowest", "lowest (2)"]
    assert result.not_separated == [("lowest", "lowest (2)")]
    assert result.cycles == []
    assert "Too close to rank: 2 and 3" in repr(result)


@pytest.mark.parametrize(("deals", "found"), [(100, True), (2, False)])
def test_a_cycle_is_pointed_out_once_it_is_sure(deals, found):
    game, names = find_game("palace"), ["rock", "scissors", "paper"]
    match = Match(game, game.schema.preset(), tuple(parse_strategies(game, ["lowest"] * 2)))
    schedule, batches = Schedule(3, 2, partners=False), []
    for first, second in schedule.tables:
        batches.append(match.blank_batch(range(2 * deals)))
        batches[-1].seats["entry"] = [0, 1]
        batches[-1].games["finished"] = True
        batches[-1].seats["tied"] = 1
        batches[-1].seats["place"] = [1, 2] if second == first + 1 else [2, 1]
    board = Scoreboard.of(schedule, strategy_metrics(game), batches)
    result = Tournament(match, names, board, seed=0, partial=False)
    assert result.cycles == [names] * found
    assert ("rock beats scissors, which beats paper, which beats rock" in repr(result)) == found
    assert result.summary()["rating"].tolist() == pytest.approx([0, 0, 0])


def test_the_head_to_head_picture_gives_the_games_behind_a_cell():
    entrants = ["lowest", "lowest:swap=high", "random"]
    found = simulator.tournament("palace", entrants, games=400, seed=1, progress=False)
    assert "200 games for each pair" in [each.get_text() for each in found.plot_matrix().texts]
