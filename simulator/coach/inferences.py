"""What the play so far says of the hidden cards, in words."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from simulator.analysis.display.blocks import listed
from simulator.coach.choices.evaluator import Question
from simulator.coach.choices.styles import Reading
from simulator.compiler.native import native
from simulator.core.contract.dealing import BaseDealing, dealer
from simulator.core.contract.game import Game
from simulator.core.engine.random_streams import deal_key, next_word
from simulator.core.jit import Record, Rows, copy_record, kernel, new, new_rows
from simulator.network.reader import bind_reader
from simulator.policies.policy import Setting
from simulator.runs.matches.match import Counts, Match
from simulator.runs.matches.totals import Floats

_DEALS = 1000
_LIKELY = 0.6
_NOTABLE = 0.1  # more or less often than in an even deal
_LIKELIER_CARD = 0.15
_MOST_CARDS = 4
_BITS = np.arange(63)


class Holding(Record):
    """Of one seat, in one deal. Each is a set, as in `ReadingKit`."""

    traits: int
    dealt: int
    ruled_out: int


@cache
def _surveyor(game: Game) -> Callable[..., None]:
    kit, fill_gaps = game.facets.reading, game.facets.positions.fill_gaps
    traits_of, dealt_to, ruled_out = kit.traits_of, kit.dealt_to, kit.ruled_out
    deal_hidden = dealer(game.rollouts.dealing)

    @kernel(cold=True)
    def survey(dealing: BaseDealing, position: Any, spare: Any, seed: int, holdings: Any) -> None:
        for sample in range(len(holdings)):
            copy_record(spare, position)
            dealing.stream.position = deal_key(seed, sample)
            fill_gaps(spare, dealing.stream)
            deal_hidden(dealing, spare.seat_view, next_word(dealing.stream))
            for seat in range(spare.seat_view.players):
                holding = holdings[sample][seat]
                holding.traits, holding.dealt = traits_of(dealing, seat), dealt_to(dealing, seat)
                holding.ruled_out = ruled_out(dealing, seat)

    return survey


def infer(question: Question, match: Match, seed: int) -> list[str]:
    """A few sentences about each other hand, where it is unlike one dealt at random."""
    read, even = (_holdings(question, match, each, seed) for each in (question.reading, Reading()))
    found = []
    for seat in [each for each in range(match.players) if each != question.seen.seat]:
        name = "Opponent" if question.position.is_stated else "Seat"
        who = "" if match.players == 2 else f"{name} {seat}: "
        found += [who + each for each in _sentences(match.game, read[:, seat], even[:, seat])]
    return found


def _holdings(question: Question, match: Match, reading: Reading, seed: int) -> Rows:
    """By deal, and then by seat."""
    game, dealing = match.game, new(match.game.rollouts.dealing.record)
    dealing.styles[:], dealing.is_stated = reading.styles, question.position.is_stated
    reader = bind_reader(Setting(game, match.rules, match.players, True))
    reader.install(dealing.reader)
    holdings = new_rows(Holding, _DEALS, match.players)
    native(_surveyor(game))(
        dealing, question.position, new(game.facets.positions.position), seed, holdings
    )
    return holdings


def _rates(sets: Counts) -> Floats:
    """By member, how often it is there."""
    rates: Floats = (sets[:, None] >> _BITS & 1).mean(axis=0)
    return rates


def _sentences(game: Game, read: Rows, even: Rows) -> Iterator[str]:
    kit = game.facets.reading
    if impossible := np.flatnonzero(_rates(read["ruled_out"]) == 1).tolist():
        yield f"Their play rules out a hidden {listed([*map(kit.card_name, impossible)], 'or')}."
    found = zip(kit.traits, _rates(read["traits"]), _rates(even["traits"]), strict=False)
    for trait, rate, usual in found:
        for words, odds in ((trait.has, (rate, usual)), (trait.lacks, (1 - rate, 1 - usual))):
            if odds[0] >= max(_LIKELY, odds[1] + _NOTABLE):
                yield "They probably {} ({}, against {} at random).".format(
                    words, *map(_percent, odds)
                )
    rates = _rates(read["dealt"])
    likelier = np.flatnonzero(rates - _rates(even["dealt"]) >= _LIKELIER_CARD)
    if cards := sorted(likelier.tolist(), key=lambda card: -rates[card])[:_MOST_CARDS]:
        told = [f"{kit.card_name(card)} ({_percent(rates[card])})" for card in cards]
        yield f"Their play points to {listed(told)}."


def _percent(rate: float) -> str:
    """Nothing that is only inferred is sure."""
    return f"{min(max(rate, 0.01), 0.99):.0%}"
