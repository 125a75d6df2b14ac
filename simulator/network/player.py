"""The policy that plays by a file of weights. The network is imported only when one is used."""

from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from simulator.core.contract.dealing import CLUES
from simulator.core.contract.game import Game, find_game, game_names
from simulator.core.engine.policy_calls import Binding
from simulator.core.notation.errors import about, quoted
from simulator.policies.policy import (
    LEVEL,
    LEVELS,
    Choice,
    Identity,
    NamedFile,
    Policy,
    Setting,
    Strategy,
    read_named_file,
)

MASTER = "master"
WEIGHTS = "weights"
WEIGHTS_FILE = "weights.safetensors"
_DOC = "Score each action with a small network that learned by self-play, and take the best."


def _bound_later(*_: object) -> NoReturn:
    raise TypeError("a learned policy plays only through its binding")


class LearnedPolicy(Policy):
    needs_evidence = CLUES

    def check(self, game: Game) -> None:
        """Its code is all the engine's, and its weights were checked as they were read."""

    def identity(self) -> Identity:
        from simulator.compiler.source_digest import source_digest
        from simulator.network import scoring

        kits = (find_game(name).facets.network for name in game_names())
        modules = [scoring.__name__, *(kit.list_actions.__module__ for kit in kits)]
        return Identity(str(source_digest(modules)), "")

    def read_file(self, game: Game, name: str, typed: str) -> NamedFile:
        from simulator.network.scoring import network_in

        with about(f"{name} {quoted(typed)}"):
            file = read_named_file(typed, WEIGHTS_FILE, "give a folder that `learn` made")
            network_in(game, file)
        return file

    def bind(self, choice: Choice, setting: Setting) -> Binding:
        from simulator.network.scoring import bind_player, network_in

        network = network_in(setting.game, choice.files[WEIGHTS])
        return bind_player(network, setting, int(choice.values[LEVEL]))


def learned_policies(game: Game, name: str, weights: Path) -> Mapping[str, LearnedPolicy]:
    """One for each decision."""
    files = {WEIGHTS: str(weights)}
    return {
        decision: LearnedPolicy(
            decision, name, _bound_later, {LEVEL: LEVELS}, _DOC, file_params=files
        )
        for decision in game.decisions
    }


def weights_of(strategy: Strategy) -> NamedFile | None:
    """Those of the first of its policies that has any."""
    files = (choice.files.get(WEIGHTS) for choice in strategy.all_choices())
    return next(filter(None, files), None)


def level_of(strategy: Strategy) -> int | None:
    """If all its policies are learned, and at one level."""
    choices = strategy.choices.values()
    levels = {
        each.values[LEVEL] if isinstance(each.policy, LearnedPolicy) else None for each in choices
    }
    level = levels.pop()
    return None if levels or level is None else int(level)
