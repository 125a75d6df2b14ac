"""The memory of one game that Python drives, with all that has been done to it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simulator.analysis.replay import Heading, Replay, Tracing
from simulator.core.contract.game import Game
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit.records import dtype_of
from simulator.core.notation.errors import InputError
from simulator.core.observations.observer import Observer, read_prompt
from simulator.core.rules.keys import RuleSet
from simulator.interactive.stepper import session_layout, stepper

MOST_SAVED = 200
"""A saved game lists a step's legal actions only up to this many. Wild cards allow millions."""


class Setup:
    """What all games of one size and one set of rules share."""

    def __init__(self, game: Game, rules: RuleSet, players: int, jit: bool) -> None:
        self.game, self.rules, self.players, self.jit = game, rules, players, jit
        self.observer, self.stepper = Observer(game, rules, jit), stepper(game, jit)
        self.layout = dtype_of(session_layout(game))
        self.blank = bytearray(self.layout.itemsize)
        table = np.frombuffer(self.blank, self.layout)[0].table
        game.set_rules(table, rules, players)
        table.run.players, table.run.partners = players, game.has_partners(rules)
        table.run.games_a_deal = 1

    def origin(self, seed: int, deal: int) -> "Origin":
        return Origin(seed, deal, (1.0,) * self.players)

    def __reduce__(self) -> tuple[Any, ...]:
        return setup_of, (self.game, self.rules, self.players, self.jit)


def setup_of(game: Game, rules: RuleSet, players: int, jit: bool) -> Setup:
    return _setup(game, rules, players, jit, rules.label)


@lru_cache(64)
def _setup(game: Game, rules: RuleSet, players: int, jit: bool, _label: str) -> Setup:
    return Setup(game, rules, players, jit)


class Move(NamedTuple):
    seat: int
    decision: int
    action: int


class Redeal(NamedTuple):
    seat: int
    seed: int


class Origin(NamedTuple):
    seed: int
    deal: int
    recalls: tuple[float, ...]
    """By seat."""


class Session:
    """It stands at a question, or at the end of the game."""

    def __init__(
        self, setup: Setup, origin: Origin, data: bytearray, history: list[Move | Redeal]
    ) -> None:
        self.setup, self.origin, self.data, self.history = setup, origin, data, history
        self.rows = np.frombuffer(data, setup.layout)
        self.seat, self.decision, self.choices = read_prompt(data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Session, (self.setup, self.origin, self.data, self.history)

    @classmethod
    def dealt(cls, setup: Setup, origin: Origin, goes_on: bool = True) -> "Session":
        """Unless it `goes_on`, it stands at the first step even if that is forced."""
        session = cls(setup, origin, setup.blank.copy(), [])
        run = session.table["run"]
        run["seed"], run["lineup"]["recall"][: setup.players] = origin.seed, origin.recalls
        setup.stepper.begin(session.rows, origin.deal)
        if goes_on and session.only != NO_ACTION:
            setup.stepper.advance(session.rows, session.only, True)
        return cls(setup, origin, session.data, [])

    @property
    def table(self) -> Any:
        return self.rows[0]["table"]

    @property
    def only(self) -> int:
        """The one action of a seat that has no choice. Only a redeal stops at such a seat."""
        return int(self.rows[0]["only"])

    @property
    def privates(self) -> Any:
        """Each seat's notes and random stream."""
        return self.table["seat_view"]["_private"]

    def copy(self) -> "Session":
        return Session(self.setup, self.origin, self.data.copy(), self.history.copy())

    def advance(self, answer: int, goes_on: bool = True) -> int:
        """Returns the action that was taken, or NO_ACTION if nothing was."""
        action = self.setup.stepper.advance(self.rows, answer, goes_on)
        if action != NO_ACTION:
            self.history.append(Move(self.seat, self.decision, int(action)))
            self.seat, self.decision, self.choices = read_prompt(self.data)
        return action

    def redeal(self, seat: int, seed: int) -> None:
        self.setup.stepper.redeal(self.rows, self.copy().rows, seat, seed)
        self.history.append(Redeal(seat, seed))
        self.seat, self.decision, self.choices = read_prompt(self.data)

    def observe(self, seat: int) -> Any:
        self.setup.stepper.look(self.rows, seat)
        observer = self.setup.observer
        return observer.asked(self.data) if seat == self.seat else observer.onlooker(self.data)

    def restarted(self, goes_on: bool = True) -> "Session":
        """The same deal, with perfect recall in every seat."""
        return Session.dealt(self.setup, self.setup.origin(*self.origin[:2]), goes_on)

    def again(self, events: int, origin: Origin) -> "Session":
        """The game after so many events of its history, with blank notes."""
        session = Session.dealt(self.setup, origin)
        for event in self.history[:events]:
            if isinstance(event, Redeal):
                session.redeal(*event)
            else:
                session.advance(event.action)
        return session

    def with_recall(self, seat: int, recall: float) -> "Session":
        """The game as it would stand if the seat had had this recall all along."""
        recalls = self.origin.recalls
        if recalls[seat] == recall:
            return self
        origin = self.origin._replace(recalls=(*recalls[:seat], recall, *recalls[seat + 1 :]))
        session = self.again(len(self.history), origin)
        session.privates[:] = self.privates
        return session

    def replay(self, heading: Heading, most_listed: int = MOST_SAVED) -> Replay:
        if any(isinstance(each, Redeal) for each in self.history):
            raise InputError("a game that was dealt afresh has no replay; see its history")
        tracing = Tracing(self.setup.game, self.restarted().table, self.setup.jit, most_listed)
        tracing.play(self.origin.deal, [each[-1] for each in self.history])
        return tracing.replay(self.setup.rules, heading)
