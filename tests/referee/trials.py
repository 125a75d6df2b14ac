"""A trial plays some games of one random match, and sends each through the referee."""

import importlib
import random
import shlex
import traceback
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from simulator.core.contract.game import find_game
from simulator.interactive.replay import record_game
from simulator.runs.matches.match_player import MatchPlayer
from tests.referee.draws import draw_match, draw_rules
from tests.referee.rare_paths import rare_paths
from tests.referee.transcript import Disagreement


def judge(replay):
    if "fault" in replay:
        raise Disagreement(f"the game broke off: {replay['fault']}")
    importlib.import_module(f"tests.referee.{replay['game']}.referee").judge(replay)


class Verdict(NamedTuple):
    games: int
    """How many games the referee passed."""

    fault: str | None = None
    paths: Counter | None = None
    """If all passed, how many games took each rare path."""


class Trial:
    """The game, a seed and a name settle all of it. A preset's name stands for that preset, and
    any other name for a random rule set."""

    def __init__(self, game, seed, name):
        self.game = game
        self.seed = seed
        self.name = name

    @cached_property
    def match(self):
        game = find_game(self.game)
        rng = random.Random(f"{self.seed} {self.name}")
        is_preset = self.name in game.schema.presets
        rules = game.schema.preset(self.name) if is_preset else draw_rules(rng, game)
        return draw_match(rng, game, rules)

    @property
    def run_seed(self):
        return random.Random(f"{self.seed} {self.name} deals").getrandbits(32)

    @cached_property
    def player(self):
        return MatchPlayer(self.match, self.run_seed)

    def replay(self, number):
        return record_game(self.player, number).to_dict()

    def run(self, games, on_game=lambda number: None):
        """Judge games until one fails."""
        number, paths = 0, Counter()
        try:
            _ = self.player  # Compile before the first game starts, so as not to seem to hang.
            for number in range(games):
                on_game(number)
                judge(replay := self.replay(number))
                paths.update(rare_paths(replay))
        except Disagreement as error:
            return self.failure(number, f"The referee disagrees: {error}")
        except Exception:
            return self.failure(number, traceback.format_exc().rstrip())
        return Verdict(games, paths=paths)

    def failure(self, number, what):
        command = (
            f"upcard replay {self.game} {shlex.join(self.match.options())} "
            f"--seed {self.run_seed} --game {number}"
        )
        return Verdict(number, f"{what}\nTo see the game: {command}")
