"""One game that Python drives: its memory, its history, and the kernels that step it."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.dealing import ALL_EVIDENCE
from simulator.core.contract.game import Game
from simulator.core.engine.base_table import NO_ACTION, NOBODY
from simulator.core.engine.policy_calls import Decider, ask
from simulator.core.engine.random_streams import OWN_CHOICES, deal_key, start_stream
from simulator.core.jit import clear_record, dtype_of, kernel, new_rows
from simulator.core.rules.schema import RuleSet
from simulator.interactive.start import Start, lay_out
from simulator.observations.observation import Observer, prompt_layout, prompt_writer, read_prompt
from simulator.policies.feature import OwnColumns

_NO_GAME = -1  # so that a redeal is never a game of any run


class Stepper(NamedTuple):
    """Each takes a *session*: a prompt, a table, and `only`, the action if there is no choice.

    It comes as an array of one, which Numba takes in many times as fast as a large record.
    """

    begin: Callable[[Any, int], None]
    advance: Callable[[Any, int, bool], int]
    """(session, answer, whether to take forced steps too): the action, or NO_ACTION if illegal."""

    look: Callable[[Any, int], None]
    """(session, seat): write that seat's view into the prompt."""

    consult: Callable[[Any, Decider], int]
    redeal: Callable[[Any, Any, Any, int, int], None]
    """(session, a copy of it, a dealing, seat, seed)"""


@cache
def session_layout(game: Game) -> Any:
    return prompt_layout(game, table=game.table, only=int)


@cache
def stepper(game: Game, jit: bool) -> Stepper:
    steps, write_choices, deal_again = game.steps, prompt_writer(game), game.redeal
    start, to_move, decision, forced = steps.start, steps.to_move, steps.decision, steps.forced
    show, observe, check, apply = steps.show, steps.observe, steps.check, steps.apply

    @kernel
    def without_choice(table: Any) -> int:
        return NO_ACTION if to_move(table) == NOBODY else forced(table)

    @kernel
    def write_prompt(session: Any, only: int) -> None:
        table = session.table
        session.seat, session.decision, session.only = to_move(table), decision(table), only
        session.choices, session.legal[0] = int(only != NO_ACTION), only
        if session.seat != NOBODY and only == NO_ACTION:
            show(table)
            write_choices(session, table.seat_view)

    @kernel
    def begin(sessions: Any, number: int) -> None:
        session = sessions[0]
        if not session.table.run.is_laid_out:
            start(session.table, number)
        write_prompt(session, without_choice(session.table))

    @kernel
    def advance(sessions: Any, answer: int, goes_on: bool) -> int:
        session, table = sessions[0], sessions[0].table
        taken = action = check(table, answer)
        if taken == NO_ACTION or (session.only != NO_ACTION and taken != session.only):
            return NO_ACTION
        while True:
            apply(table, action)
            action = without_choice(table)
            if action == NO_ACTION or not goes_on:
                write_prompt(session, action)
                return taken

    @kernel
    def look(sessions: Any, seat: int) -> None:
        observe(sessions[0].table, seat, sessions[0].seen)

    @kernel
    def consult(sessions: Any, decider: Decider) -> int:
        return ask(decider, sessions[0].table.seat_view)

    @kernel
    def redeal(sessions: Any, spares: Any, dealings: Any, seat: int, seed: int) -> None:
        session, table = sessions[0], sessions[0].table
        table.run.key = deal_key(seed, _NO_GAME)
        for index in range(table.run.players):
            private = table.seat_view._private[index]
            start_stream(private.stream, table.run.key, OWN_CHOICES, index)
            if index != seat:
                clear_record(private.notes)
        only = deal_again(table, spares[0].table, dealings[0], seat)
        write_prompt(session, session.only if session.seat == seat else only)

    kernels: Any = (begin, advance, look, consult, redeal)
    return Stepper(*(native(each, jit=jit) for each in kernels))


class Setup:
    """What all games of one size and one set of rules share."""

    def __init__(self, game: Game, rules: RuleSet, players: int, jit: bool) -> None:
        self.game, self.rules, self.players, self.jit = game, rules, players, jit
        self.observer, self.stepper = (
            Observer(game, rules, jit, OwnColumns(game, jit)),
            stepper(game, jit),
        )
        self.layout = dtype_of(session_layout(game))
        self.blank = bytearray(self.layout.itemsize)
        table = np.frombuffer(self.blank, self.layout)[0].table
        game.set_rules(table, rules, players)
        game.rollouts.dealing.keep_evidence(table, ALL_EVIDENCE)
        table.run.players, table.run.partners = players, game.has_partners(rules)
        table.run.games_a_deal = 1

    def origin(self, seed: int, deal: int, start: Start = ()) -> "Origin":
        return Origin(seed, deal, (1.0,) * self.players, start)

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
    start: Start = ()
    """The position from which the game begins, if it is not simply dealt."""


def _dealt(setup: Setup, origin: Origin) -> bytearray:
    data = setup.blank.copy()
    rows = np.frombuffer(data, setup.layout)
    run = rows[0]["table"]["run"]
    run["seed"], run["lineup"]["recall"][: setup.players] = origin.seed, origin.recalls
    setup.stepper.begin(rows, origin.deal)
    return data


@lru_cache(16)
def _laid_out(setup: Setup, origin: Origin) -> bytearray:
    data = _dealt(setup, origin)
    rows = np.frombuffer(data, setup.layout)
    lay_out(setup.game, setup.rules, rows[0]["table"], origin.start)
    setup.stepper.begin(rows, origin.deal)
    return data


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
        data = (_laid_out if origin.start else _dealt)(setup, origin)
        session = cls(setup, origin, bytearray(data), [])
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
        dealing = new_rows(self.setup.game.rollouts.dealing.record, 1)
        self.setup.stepper.redeal(self.rows, self.copy().rows, dealing, seat, seed)
        self.history.append(Redeal(seat, seed))
        self.seat, self.decision, self.choices = read_prompt(self.data)

    def observe(self, seat: int) -> Any:
        self.setup.stepper.look(self.rows, seat)
        observer = self.setup.observer
        is_asked = seat == self.seat and self.decision < len(observer.decisions)  # Not a deal.
        return observer.asked(self.data) if is_asked else observer.onlooker(self.data)

    def restarted(self, goes_on: bool = True) -> "Session":
        """The same deal, with perfect recall in every seat."""
        return Session.dealt(
            self.setup, self.origin._replace(recalls=(1.0,) * self.setup.players), goes_on
        )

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
