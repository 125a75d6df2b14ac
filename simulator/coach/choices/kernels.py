"""Lists the choices of many positions, and plays them on. Nothing here knows which game it is."""

from collections.abc import Callable
from functools import cache
from typing import Any, Final

from simulator.core.contract.dealing import dealer
from simulator.core.contract.game import Game
from simulator.core.contract.rollouts import BaseScratch
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.engine.random_streams import Stream, deal_key, next_word, scramble
from simulator.core.jit import Int8, Record, array, copy_record, kernel, unsigned_shift

FIRST_LOOK: Final = 32
"""Choices are first dropped after so many games, and again whenever those grow by a quarter."""

SKETCH_WORDS: Final = 2
SKETCH_BITS: Final = 63
THINNING: Final = 32


class RolloutSettings(Record):
    # Set by the caller.
    seed: int
    stage: int  # stages share no samples
    first_sample: int
    samples: int
    drop: float  # how many standard errors behind the leader a choice is dropped; 0 for never
    better: int  # 1 if more is better, and -1 if less is
    worst: float  # what an unfinished game is worth
    # What a game that is cut short adds to the squares, so that intervals allow for the critic.
    doubt_of_value: float
    doubt_of_difference: float

    styles: list[Int8] = array(MAX_SEATS)  # by entry of those who played up to a position
    keeps_real_cards: bool

    number: int  # of the position in hand
    stream: Stream


class Entrant(Record):
    """One choice of one position."""

    action: int
    is_baseline: bool  # and so is never dropped
    is_proved: bool  # and so is not played on: `latest` is its value
    is_dropped: bool  # in an earlier round
    merit: int  # of its proof
    hope: float  # how it does against those who play on, if it is proved not to win
    games: int
    unfinished: int
    latest: float
    was_cut: bool  # the latest game
    seen: list[int] = array(SKETCH_WORDS)  # see `_note_game`


class Pair(Record):
    """Sums over the samples that two choices both played. A position's pairs lie in a square."""

    total: float  # of the first one's values
    squares: float  # of their differences or, for a choice with itself, of its values


@cache
def choice_lister(game: Game) -> Callable[..., None]:
    legal_count, list_actions = game.steps.legal_count, game.steps.list_actions

    @kernel
    def list_choices(positions: list[Any], actions: list[int]) -> None:
        """Count each position's choices, and list as many as there is room for."""
        listed = 0
        for position in positions:
            position.choices = legal_count(position.seat_view)
            list_actions(position.seat_view, actions[listed : listed + position.choices])
            listed += position.choices

    return list_choices


@cache
def sampler(game: Game) -> Callable[..., None]:
    fill_gaps, imagine = game.facets.positions.fill_gaps, game.rollouts.imagine
    deal_hidden = dealer(game.rollouts.dealing)

    @kernel
    def deal_sample(
        scratch: Any, settings: RolloutSettings, position: Any, spare: Any, at: int
    ) -> None:
        """A sample depends on the seed, the stage, the position's number and its own."""
        settings.number = position.number
        key = deal_key(deal_key(deal_key(settings.seed, -1 - settings.stage), position.number), at)
        settings.stream.position = key
        if position.has_gaps:
            copy_record(spare, position)
            fill_gaps(spare, settings.stream)
            position = spare
        view, dealing, key = position.seat_view, scratch.dealing, next_word(settings.stream)
        if settings.keeps_real_cards:
            copy_record(dealing.hidden, position.real_cards)
        else:
            dealing.is_stated = position.is_stated
            for seat in range(view.players):
                dealing.styles[seat] = settings.styles[position.entries[seat]]
            deal_hidden(dealing, view, key)
        imagine(scratch, view, dealing.hidden, key)

    return deal_sample


@cache
def usual_finder(game: Game) -> Callable[..., None]:
    deal_sample, usual_action = sampler(game), game.rollouts.usual_action

    @kernel(cold=True)
    def find_usual(
        scratch: BaseScratch,
        settings: RolloutSettings,
        spare: Any,
        positions: list[Any],
        actions: list[int],
    ) -> None:
        for index in range(len(positions)):
            if not scratch.run.stopping:
                deal_sample(scratch, settings, positions[index], spare, 0)
                actions[index] = usual_action(scratch)

    return find_usual


@cache
def follower(game: Game) -> Callable[..., None]:
    deal_sample, follow = sampler(game), game.facets.consequences.follow

    @kernel(cold=True)
    def follow_choices(
        scratch: BaseScratch,
        settings: RolloutSettings,
        spare: Any,
        positions: list[Any],
        entrants: list[Entrant],
        aftermaths: list[list[Any]],
    ) -> None:
        """There is at most one position. Its aftermaths are by sample, and then by entrant."""
        for position in positions:
            for sample in range(len(aftermaths)):
                if scratch.run.stopping:
                    return
                deal_sample(scratch, settings, position, spare, sample)
                for index in range(len(entrants)):
                    follow(scratch, entrants[index].action, aftermaths[sample][index])

    return follow_choices


@cache
def weigher(game: Game) -> Callable[..., None]:
    deal_sample, play_on = sampler(game), game.rollouts.play_on

    @kernel
    def play_entrant(scratch: BaseScratch, settings: RolloutSettings, entrant: Entrant) -> None:
        entrant.latest = play_on(scratch, entrant.action)
        entrant.was_cut = scratch.was_cut
        _note_game(entrant, scratch.signature)
        if scratch.unfinished:
            entrant.unfinished, entrant.latest = entrant.unfinished + 1, settings.worst

    @kernel
    def weigh(
        scratch: BaseScratch,
        settings: RolloutSettings,
        spare: Any,
        positions: list[Any],
        all_entrants: list[Entrant],
        all_pairs: list[Pair],
        room: list[int],
    ) -> None:
        """Play each position's entrants on the same samples. `room` holds one number for each."""
        first = corner = 0
        for position in positions:
            entrants, pairs = all_entrants[first : first + position.choices], all_pairs[corner:]
            first, corner = first + len(entrants), corner + len(entrants) * len(entrants)
            running, look = room[: _list_running(entrants, room)], FIRST_LOOK
            for sample in range(settings.samples):
                if scratch.run.stopping or len(running) == 0:
                    break
                deal_sample(scratch, settings, position, spare, settings.first_sample + sample)
                for index in running:
                    if not entrants[index].is_proved:
                        play_entrant(scratch, settings, entrants[index])
                _add_sample(entrants, pairs, running, settings)
                if settings.drop > 0 and sample + 1 == look:
                    running = running[: _drop_laggards(entrants, pairs, running, settings)]
                    look += look // 4

    return weigh


@kernel
def _note_game(entrant: Entrant, signature: int) -> None:
    """Set a bit by which different games can be counted. Each word takes fewer than the last."""
    number = unsigned_shift(scramble(signature), 1)
    number, bit = divmod(number, SKETCH_BITS)
    for word in range(SKETCH_WORDS):
        entrant.seen[word] |= 1 << bit
        number, left = divmod(number, THINNING)
        if left:
            return


@kernel
def _list_running(entrants: list[Entrant], running: list[int]) -> int:
    listed = 0
    for index in range(len(entrants)):
        if not entrants[index].is_dropped:
            running[listed], listed = index, listed + 1
    return listed


@kernel
def _add_sample(
    entrants: list[Entrant], pairs: list[Pair], running: list[int], settings: RolloutSettings
) -> None:
    for one in running:
        entrants[one].games += 1
        value = entrants[one].latest
        for other in running:
            pair = pairs[one * len(entrants) + other]
            apart = value if one == other else value - entrants[other].latest
            pair.total += value
            pair.squares += apart * apart
            if entrants[one].was_cut or entrants[other].was_cut:
                pair.squares += (
                    settings.doubt_of_value if one == other else settings.doubt_of_difference
                )


@kernel
def _drop_laggards(
    entrants: list[Entrant], pairs: list[Pair], running: list[int], settings: RolloutSettings
) -> int:
    """Returns how many run on: those not clearly behind the leader, or none if it stands alone."""
    size, leader, kept = len(entrants), running[0], 0
    for one in running:
        if settings.better * _lead(pairs, size, one, leader) > 0:
            leader = one
    games = entrants[leader].games
    for one in running:
        behind = _lead(pairs, size, leader, one)
        scatter = pairs[one * size + leader].squares - behind * behind / games
        # A steady lead is not yet a sure one: allow for a few samples that go the other way.
        is_clear = behind * behind > settings.drop * settings.drop * (scatter + settings.drop)
        if entrants[one].is_baseline or one == leader or not is_clear:
            running[kept] = one
            kept += 1
    return kept if kept > 1 else 0


@kernel
def _lead(pairs: list[Pair], size: int, one: int, other: int) -> float:
    return pairs[one * size + other].total - pairs[other * size + one].total
