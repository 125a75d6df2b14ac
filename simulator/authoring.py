"""The decorators and functions with which users define policies and strategies."""

import inspect
import os
from collections.abc import Callable
from pathlib import Path

from simulator.core.contract.game import find_game
from simulator.core.jit import F
from simulator.core.notation.errors import InputError, match_name
from simulator.network.player import learned_policies
from simulator.policies.catalog import Recipe, add_policy, add_strategy
from simulator.policies.policy import Param, Policy
from simulator.policies.search import searcher


class Definitions:
    """What a game's public module offers for defining policies and strategies."""

    def __init__(self, game: str) -> None:
        self._game = game

    def policy(
        self, decision: str, /, python: bool | Param = False, **params: Param
    ) -> Callable[[F], F]:
        """Decorate `function(view, params)` to make it a policy for one decision.

        It goes by the function's name. Defining it again, as in a notebook, replaces it.
        With `python=True` it is not compiled, and gets an observation in place of the view.
        """
        kind = Policy
        if isinstance(python, Param):
            params["python"] = python
        elif python:
            from simulator.policies.python_policy import PythonPolicy

            kind = PythonPolicy
        decisions = find_game(self._game).decisions
        if not isinstance(decision, str):
            raise InputError(f'name the decision: @{self._game}.policy("{next(iter(decisions))}")')
        decision = match_name(decision, decisions, "decision")

        def register(function: F) -> F:
            add_policy(self._game, kind.of(decision, function, params))
            return function

        return register

    def counter(self, decision: str, /, *, forced: bool = False) -> Callable[[F], F]:
        """Decorate `function(view, action)`, whose whole numbers are added up by seat and game.

        It is called whenever a policy has made this decision or, for "deal", once for each seat.
        With `forced=True` it also sees the steps with no alternative, which nobody is asked.
        """
        from simulator.policies.counter import DEAL, add_counter

        game = find_game(self._game)
        if not isinstance(decision, str):
            raise InputError(f'name the decision: @{self._game}.counter("{DEAL}")')
        decision = match_name(decision, [DEAL, *game.decisions], "decision")

        def register(function: F) -> F:
            add_counter(game, decision, function, bool(forced) and decision != DEAL)
            return function

        return register

    def feature(self, decision: str, /) -> Callable[[F], F]:
        """Decorate `function(view, action)`, which gives a number for each legal action.

        It is then a column wherever that decision's features are, and `explain` may use it.
        """
        from simulator.policies.feature import define_feature

        game = find_game(self._game)
        if not isinstance(decision, str):
            raise InputError(
                f'name the decision: @{self._game}.feature("{next(iter(game.decisions))}")'
            )
        decision = match_name(decision, game.decisions, "decision")

        def register(function: F) -> F:
            define_feature(game, decision, function)
            return function

        return register

    def searcher(
        self,
        decision: str,
        name: str,
        /,
        *,
        rollout: str,
        rollouts: int,
        patience: float = 0.5,
        trust: float = 4.0,
    ) -> str:
        """Define a policy that searches, with these defaults for its parameters. Returns `name`."""
        game = find_game(self._game)
        decision = match_name(decision, game.decisions, "decision")
        add_policy(self._game, searcher(game, decision, name, rollout, rollouts, patience, trust))
        return name

    def learned(self, name: str, /, doc: str = "", *, weights: str | os.PathLike[str]) -> str:
        """Name a strategy, and a policy for each decision, that play by what `learn` made.

        It returns the name, which is a spec.
        """
        policies = learned_policies(find_game(self._game), name, Path(weights).absolute())
        for policy in policies.values():
            add_policy(self._game, policy)
        return self.strategy(name, doc, None, **policies)

    def strategy(
        self, name: str, /, doc: str = "", base: str | None = None, **settings: object
    ) -> str:
        """Name a strategy: a policy for each decision, or only what differs from `base`.

        `base` is a spec, such as `"lowest:swap=high"`. A policy is a name or a decorated function.
        It returns the name, which is a spec.
        """
        if not name.replace("-", "_").isidentifier():
            raise InputError(f"a strategy's name is made of letters, digits and _, unlike {name!r}")
        named = {key: getattr(value, "__name__", value) for key, value in settings.items()}
        add_strategy(self._game, name, Recipe(inspect.cleandoc(doc), base, named))
        return name
