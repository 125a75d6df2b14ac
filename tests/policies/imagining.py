"""Views from real games, and tables on which to imagine them. All of it runs as Python."""

from contextlib import contextmanager
from unittest.mock import patch

from simulator.core.contract.dealing import dealer
from simulator.core.contract.game import find_game
from simulator.core.engine import policy_calls as deciders
from simulator.core.jit import copy_record, new
from simulator.core.rules.rule_sets import resolve_rules
from simulator.policies.policy import Setting
from simulator.policies.seating import Seating
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match_player import MatchPlayer
from tests.games.adapters import adapter
from tests.games.cases import match_of, mixed_seats


def short_rules(game, name="standard"):
    return resolve_rules(game.schema, name, adapter(game).SHORT.items())


@contextmanager
def watching(game, every=1):
    """Yields a list that gets a copy of the views that policies are given."""
    views, call, calls = [], deciders.call_policy, 0

    def watched(function, view, argument):
        nonlocal calls
        if calls % every == 0:
            views.append(new(game.view))
            copy_record(views[-1], view)
        calls += 1
        return call(function, view, argument)

    with patch.object(deciders, "call_policy", watched):
        yield views


def real_views(game, rules, games=1, every=1):
    with watching(game, every) as views:
        MatchPlayer(match_of(game, rules, mixed_seats(game)), seed=1, jit=False).play(range(games))
    return views


class Imagination:
    """A scratch table, with one strategy in all its seats."""

    def __init__(self, game, rules, players, spec):
        self.scratch, self._rollouts = new(game.rollouts.scratch), game.rollouts
        game.set_rules(self.scratch, rules, players)
        lineup = [parse_strategy(game, spec)] * players
        self._seating = Seating(self.scratch, lineup, Setting(game, rules, players, jit=False))

    def deal(self, view, key):
        dealing = self.scratch.dealing
        dealer(self._rollouts.dealing)(dealing, view, key)
        self._rollouts.imagine(self.scratch, view, dealing.hidden, key)
        return self

    def usual_action(self):
        return self._rollouts.usual_action(self.scratch)

    def value(self, action, metric):
        self.scratch.metric = self._rollouts.metrics[metric].code
        return self._rollouts.play_on(self.scratch, action)


def legal_actions(game, view):
    count = game.steps.legal_count(view)
    return [game.steps.legal_action(view, index) for index in range(count)]


def searching(game, rollouts):
    """A spec that searches at every decision, briefly, with no favourite."""
    settings = {"rollouts": rollouts, "trust": 0, "rollout": game.baselines.random}
    keys = (f"{each}.{key}={value}" for each in game.decisions for key, value in settings.items())
    return f"search:{','.join(keys)}"


def evenly_dealt(name, view, key):
    kit = find_game(name).rollouts.dealing
    dealing = new(kit.record)
    dealer(kit)(dealing, view, key)
    return dealing.hidden
