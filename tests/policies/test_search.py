"""The searcher: it cannot peek, it repeats, and it costs nothing where it is not used."""

import pytest

import simulator
from simulator import palace
from simulator.compiler import machine_code as compiler
from simulator.compiler.snapshot.copier import follows
from simulator.compiler.snapshot.origins import uses
from simulator.core.jit import kind_of
from simulator.core.rules.rule_sets import resolve_rules
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.cases import each_game, match_of, rows_of
from tests.policies.imagining import Imagination, legal_actions, real_views, searching, short_rules


@each_game
def test_the_same_view_and_seed_give_the_same_action_whatever_the_hidden_cards(game):
    """The engine asks search about games that differ only in what the seat cannot see."""
    rules = short_rules(game)
    views = [view for view in real_views(game, rules) if 2 <= len(legal_actions(game, view)) <= 4]
    table = Imagination(game, rules, views[0].players, searching(game, rollouts=4))

    def search(view, deal, seed):
        table.deal(view, deal)
        table.scratch.run.key = seed  # The seats' own streams start from this.
        return table.usual_action(), table.scratch.start.tobytes()

    seed_mattered = False
    for view in views[:: len(views) // 6]:
        (first, cards), (second, other_cards) = search(view, 1, seed=7), search(view, 2, seed=7)
        assert cards != other_cards
        assert first == second
        seed_mattered = seed_mattered or search(view, 1, seed=8)[0] != first
    assert seed_mattered


@each_game
def test_a_game_is_the_same_alone_as_after_others(game):
    match = match_of(game, short_rules(game), [searching(game, 12), game.baselines.sensible], 2)
    together = MatchPlayer(match, seed=3).play(range(4))
    alone = [MatchPlayer(match, seed=3).play(range(number, number + 1)) for number in range(4)]
    assert rows_of(together) == rows_of(*alone)


def kernels_under(function):
    found, waiting = set(), [function]
    while waiting:
        if kind_of(each := waiting.pop()) and each not in found:
            found.add(each)
            waiting += [use.values[-1] for use in uses(each, follows, enclosed=False)]
    return found


@each_game
def test_a_run_without_search_does_not_compile_it(game, monkeypatch):
    asked_for, address = [], compiler.kernel_address

    def noted(function, *records):
        asked_for.append(function.__name__)
        return address(function, *records)

    monkeypatch.setattr(compiler, "kernel_address", noted)
    rules = resolve_rules(game.schema, "standard")
    MatchPlayer(match_of(game, rules, ["expert", game.baselines.sensible], 2), seed=1)
    assert "search" not in asked_for
    assert not {game.rollouts.imagine, game.rollouts.play_on} & kernels_under(game.play_batch)
    MatchPlayer(match_of(game, rules, ["search", "expert"], 2), seed=1)
    assert "search" in asked_for


@each_game
def test_search_within_a_search_is_refused(game, upcard):
    decision = next(iter(game.decisions))
    line = upcard(f"simulate {game.name} --seat search:{decision}.rollout=search --games 1").refusal
    assert "would search within a search" in line


def test_a_fault_in_a_rollout_names_the_policy_at_fault():
    @palace.policy("play")
    def reckless(view, params):
        return palace.play(palace.JOKER, 1)

    palace.strategy("reckless_one", "Plays a card that it lacks.", base="lowest", play=reckless)
    seats = ["lowest:play=search,play.rollout=reckless_one", "lowest"]
    with pytest.raises(simulator.RunError, match=r"(?s)reckless chose an illegal.*in a rollout"):
        simulator.simulate("palace", seats, games=1, seed=1, threads=1)


def test_palace_search_beats_the_baseline_on_a_small_budget():
    spec = "search:swap.rollouts=60,play.rollouts=100,offer.rollouts=20"
    found = simulator.compare("palace", spec, "lowest:swap=high", games=600, seed=11, threads=1)
    assert found.to_dict()["difference_ci"][0] > 0.08
