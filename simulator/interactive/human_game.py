"""A person's game against strategies: who sits where, and the positions to go back to."""

from collections.abc import Mapping
from itertools import takewhile

from simulator.core.contract.events import Passage
from simulator.core.contract.values import Action
from simulator.core.notation.errors import notice
from simulator.interactive.game import UNNAMED, GameInPlay


class HumanGame:
    """Each move is made on a copy, so that Ctrl-C never leaves half of one."""

    def __init__(self, game: GameInPlay, you: int, opponents: Mapping[int, str]) -> None:
        self.game, self.you, self.opponents = game, you, opponents
        self.earlier: list[GameInPlay] = []
        """The game before each of the person's moves, with what the strategies remembered then."""

        self._told: list[Passage] = []
        game.labels[:] = [opponents.get(seat, UNNAMED) for seat in range(game.players)]

    @classmethod
    def taken_up(cls, saved: GameInPlay, you: int, opponents: Mapping[int, str]) -> "HumanGame":
        """The strategies play the game again, since their memories are not in the file."""
        history, strays = saved.history, set()
        human = cls(saved.before(0) if history else saved, you, opponents)
        for seat, _, action in history:
            if seat == you:
                human.make(action)
                continue
            game = human.game.copy()
            if game.step(opponents[seat]) != action:
                strays.add(seat)
                game = human.game.copy()
                game.apply(action)
            human.game = game
        for seat in sorted(strays):
            notice(
                f"Note: {opponents[seat]} would not have played seat {seat} as it was played. "
                "The moves stand, but it may remember less of them."
            )
        return human

    def make(self, *actions: Action | int | str) -> None:
        """One move of the person's, which may answer several decisions."""
        game = self.after(*actions)
        self.earlier.append(self.game)
        self.game = game

    def after(self, *actions: Action | int | str) -> GameInPlay:
        game = self.game.copy()
        for action in actions:
            game.apply(action)
        return game

    def let_others_play(self) -> None:
        while (seat := self.game.seat) not in (None, self.you):
            game = self.game.copy()
            game.step(self.opponents[seat or 0])
            self.game = game

    def news(self) -> list[Passage]:
        """Since it was last asked. A passage that has grown, as a turn does, is told again."""
        story = [each._replace(hand=None) for each in self.game._replay()._story(self.you)]
        story = story if story[-1].events else story[:-1]
        same = takewhile(lambda pair: pair[0] == pair[1], zip(story, self._told, strict=False))
        fresh, self._told = story[len(list(same)) :], story
        return fresh

    def undo(self) -> Action:
        """Go back to before the person's last move, and return that."""
        action = self.game.history[len(self.earlier[-1].history)].action
        self.game = self.earlier.pop()
        return action
