"""What every game's batch kernel shares: the line-up, the seating and the rows of results.

The two formulas work on numbers in a kernel, and on whole columns in NumPy.
"""

from typing import Any, Final

from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.policy_calls import Decider, call_seated_policy
from simulator.core.engine.random_streams import (
    SEATING,
    Stream,
    below,
    deal_key,
    shuffle,
    start_stream,
)
from simulator.core.jit import Int8, Record, array, kernel

MAX_DECISIONS: Final = 8
NO_ACTION: Final = -1
IMPOSSIBLE: Final = -2
"""What a helper gives for an action that no number can stand for."""
DEFER: Final = -0xDEFE4
"""A policy's answer that leaves the decision to the policy that it replaced.

It is a number that no code has by chance, since a policy is searched for it.
"""
NOBODY: Final = -1


class IllegalActionError(Exception):
    """Raised by a kernel, which leaves the position as it was and the action in `run.action`."""


class Player(Record):
    """One entry of the line-up, with a decider for each of its game's decisions, in their order."""

    deciders: list[Decider] = array(MAX_DECISIONS)
    recall: float


class Run(Record):
    # Set by the caller.
    seed: int
    players: int
    partners: bool  # entries 0 and 2, and 1 and 3, stay opposite
    shuffle_seats: bool
    games_a_deal: int  # each deal is played this often, with everyone moved on by one seat
    first_game: int
    is_laid_out: bool  # a position stands on the table, in place of a deal
    stopping: bool  # another thread sets this, to end the batch after the current game
    lineup: list[Player] = array(MAX_SEATS)
    after_deal: Decider  # hooks, for counting and recording: when a game's first cards are dealt,
    after_hand: Decider  # and when a hand has been scored, in a game that has hands
    before_forced: Decider  # only `stepped_batch` calls this, with the step in `action`

    # The game in progress.
    game: int
    key: int  # see `streams.deal_key`
    entry_at: list[int] = array(MAX_SEATS)  # by seat
    seating: Stream
    action: int  # the one that was refused, or is forced


HOOKS: Final = tuple(name for name, kind in Run.__annotations__.items() if kind is Decider)


class BaseTable(Record):
    """All the memory that one thread needs to play one line-up under one set of rules."""

    run: Run


class BaseGameRow(Record):
    finished: bool


@kernel
def begin_game(run: Run, game: int) -> None:
    """Find a game's deal, and seat the line-up."""
    deal, turns = (game, 0) if run.games_a_deal == 1 else divmod(game, run.games_a_deal)
    run.game = game
    run.key = deal_key(run.seed, deal)
    for seat in range(run.players):
        run.entry_at[seat] = seat
    if run.shuffle_seats:
        start_stream(run.seating, run.key, SEATING, 0)
        if run.partners:
            _cut_for_partners(run)
        else:
            shuffle(run.seating, run.entry_at, run.players)
    for _ in range(turns):
        _move_on_one_seat(run)


@kernel
def _cut_for_partners(run: Run) -> None:
    """Choose among the eight seatings of four that keep partners opposite."""
    first = below(run.seating, run.players)
    step = 1 if below(run.seating, 2) else run.players - 1
    for seat in range(run.players):
        run.entry_at[seat] = (first + seat * step) % run.players


@kernel
def _move_on_one_seat(run: Run) -> None:
    last = run.entry_at[run.players - 1]
    for seat in range(run.players - 1, 0, -1):
        run.entry_at[seat] = run.entry_at[seat - 1]
    run.entry_at[0] = last


@kernel
def player_at(run: Run, seat: int) -> Player:
    return run.lineup[run.entry_at[seat]]


@kernel(inline=True)
def ask_seat(run: Run, seat: int, decision: int, view: Record) -> int:
    """The action that a seat's policy chooses, not yet checked."""
    entry = run.entry_at[seat]
    decider = run.lineup[entry].deciders[decision]
    return call_seated_policy(decider.function, view, decider.argument, entry, decision)


@kernel
def refuse(run: Run, action: int) -> None:
    run.action = action
    raise IllegalActionError


class Standing(Record):
    """How a seat ended. Nobody wins or loses a game that was stopped before they had."""

    entry: Int8
    place: Int8  # from 1
    tied: Int8  # how many sides share the place, this one included
    won: bool
    lost: bool


@kernel
def share(won_or_lost: Any, tied: Any) -> Any:
    return won_or_lost / tied


@kernel
def mean_place(place: Any, tied: Any) -> Any:
    return place + (tied - 1) / 2
