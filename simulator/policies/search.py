"""The searcher: a policy that tries each action in many imagined games.

All that are still running are played on every sample, so their totals differ by the choice alone.
A candidate is dropped once it trails the leader by a margin, which shrinks to nothing as the budget
runs out. So an easy decision ends early, and a hard one is between the last two.

It is called as any policy is, with a view and nothing else of the real game, so it cannot peek.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

from simulator.compiler.native import bound_kernel
from simulator.core.contract.dealing import ALL_EVIDENCE, dealer
from simulator.core.contract.game import Game
from simulator.core.contract.rollouts import MOST_CANDIDATES, SEARCH_GOAL, BaseScratch, Race
from simulator.core.engine.base_view import BaseView, own_stream
from simulator.core.engine.policy_calls import Binding
from simulator.core.engine.random_streams import below, next_word
from simulator.core.jit import kernel, new
from simulator.core.notation.errors import InputError
from simulator.policies.policy import Choice, Param, Policy, Setting
from simulator.policies.seating import Seating

ROLLOUT = "rollout"
MOST_ROLLOUTS = 10**7
_DOC = (
    "Deal the unseen cards afresh many times, and play each action on in every such deal, with "
    "the rollout strategy in all seats. Take the action that does best."
)


def set_race(race: Race, rollouts: int, patience: float, trust: float, spread: float) -> None:
    """`spread` is the standard deviation of one rollout's value, roughly."""
    race.budget = rollouts
    race.margin = patience * spread * math.sqrt(rollouts)
    race.head_start = trust * spread


@kernel
def begin_race(race: Race, favourite: int) -> None:
    """The favourite gets the head start, and wins a tie."""
    race.left = race.budget
    race.running = 1
    race.actions[0], race.totals[0] = favourite, race.head_start


@kernel
def enter(race: Race, action: int) -> None:
    """Add a candidate, unless it is there already or the race is full."""
    for index in range(race.running):
        if race.actions[index] == action:
            return
    if race.running < MOST_CANDIDATES:
        race.actions[race.running], race.totals[race.running] = action, 0.0
        race.running += 1


@kernel
def is_open(race: Race) -> bool:
    """Whether there is a question left, and the budget for one more sample."""
    return 1 < race.running <= race.left


@kernel
def leader(race: Race) -> int:
    """The index of the candidate that is ahead."""
    best = 0
    for index in range(1, race.running):
        best = index if race.totals[index] > race.totals[best] else best
    return best


@kernel
def end_lap(race: Race) -> None:
    """Every candidate has had one more rollout: pay for them, and drop the laggards."""
    race.left -= race.running
    cut = race.totals[leader(race)] - (race.margin + race.head_start) * race.left / race.budget
    kept = 0
    for index in range(race.running):
        race.actions[kept], race.totals[kept] = race.actions[index], race.totals[index]
        kept += race.totals[index] >= cut
    race.running = kept


@cache
def _search_kernel(game: Game) -> Callable[[Any, Any], int]:
    rollouts = game.rollouts
    legal_count, legal_action = game.steps.legal_count, game.steps.legal_action
    imagine, usual_action, play_on = rollouts.imagine, rollouts.usual_action, rollouts.play_on
    deal_hidden = dealer(rollouts.dealing)

    @kernel
    def deal_sample(scratch: Any, view: BaseView, key: int) -> None:
        deal_hidden(scratch.dealing, view, key)
        imagine(scratch, view, scratch.dealing.hidden, key)

    @kernel
    def search(view: BaseView, scratch: BaseScratch) -> int:
        choices = legal_count(view)
        if choices == 1:
            return legal_action(view, 0)
        race, stream = scratch.race, own_stream(view)
        deal_sample(scratch, view, next_word(stream))
        begin_race(race, usual_action(scratch))
        for index in range(min(choices, MOST_CANDIDATES)):
            all_fit = choices <= MOST_CANDIDATES
            enter(race, legal_action(view, index if all_fit else below(stream, choices)))
        while is_open(race):
            deal_sample(scratch, view, next_word(stream))
            for index in range(race.running):
                race.totals[index] += play_on(scratch, race.actions[index])
            end_lap(race)
        return race.actions[leader(race)]

    return search


class Searcher(Policy):
    needs_evidence = ALL_EVIDENCE

    def check(self, game: Game) -> None:
        """Its code is all the engine's. The policies that it plays on with have their own turn."""

    def bind(self, choice: Choice, setting: Setting) -> Binding:
        game, rollout, values = setting.game, choice.strategies[ROLLOUT], choice.values
        if any(each.strategies for each in rollout.all_choices()):
            raise InputError(
                f"{self.decision}.{ROLLOUT}={rollout.label} would search within a search; "
                f"name a strategy that does not, such as {self.strategy_params[ROLLOUT]}"
            )
        scratch = new(game.rollouts.scratch)
        scratch.metric = SEARCH_GOAL
        terms = int(values["rollouts"]), values["patience"], values["trust"]
        set_race(scratch.race, *terms, game.rollouts.spread)
        game.set_rules(scratch, setting.rules, setting.players)
        seating = Seating(scratch, [rollout] * setting.players, setting._replace(memories=None))
        return bound_kernel(self.function, new(game.view), scratch, setting.jit, seating)


def searcher(
    game: Game, decision: str, name: str, rollout: str, rollouts: int, patience: float, trust: float
) -> Searcher:
    """A searching policy, with these defaults for its parameters."""
    params = {
        "rollouts": Param(
            rollouts, low=1, high=MOST_ROLLOUTS, doc="the most games to play out for one decision"
        ),
        "patience": Param(
            patience, low=0.0, high=10.0, doc="how far behind an action falls before it is dropped"
        ),
        "trust": Param(
            trust, low=0.0, high=100.0, doc="the head start of the rollout strategy's own action"
        ),
    }
    function = _search_kernel(game)
    return Searcher(decision, name, function, params, _DOC, {ROLLOUT: rollout})
