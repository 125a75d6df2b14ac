"""The helpers that take short cuts, against the long way round, in positions from random play."""

import random
from collections import Counter
from itertools import combinations

import pytest

from simulator import rummy
from simulator.rummy import show
from simulator.rummy.melds.run_arithmetic import EVERYONE, open_only
from simulator.rummy.model.actions import is_play
from simulator.rummy.model.cards import JOKER_CARD, PACK, jokers
from simulator.rummy.model.meld_records import bunch_worth
from simulator.rummy.view.pile_reading import melding_pairs
from tests.rummy.random_play import (
    RULE_SETS,
    Supposing,
    copy_of,
    in_some_play,
    positions,
    token,
    tokens,
)

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("rules", RULE_SETS)]


def now_and_then(rules, every):
    return [game for game, _ in positions(rules)[every::every]]


def kinds_of_card(game):
    return list(rummy.each(game.board.rules.pack.once & (PACK | 1 << JOKER_CARD)))


def some_cards(rng, game):
    """Up to ten cards, with few enough wilds for their plays to be listed."""
    naturals = rng.sample(list(rummy.each(PACK)), rng.randint(0, 9))
    joker = jokers(rng.randint(0, 1)) & game.board.rules.pack.once
    return int(sum(map(rummy.just, naturals)) | joker)


def test_lay_offs(rules):
    for game in now_and_then(rules, 15):
        view, supposing, kinds = game.view, Supposing(game), kinds_of_card(game)
        open_only(supposing.tableau, EVERYONE)
        fit = [card for card in kinds if supposing.plays(rummy.just(card))]
        assert [card for card in kinds if rummy.has(rummy.lay_offs(view), card)] == fit
        assert all(rummy.can_lay_off(view, card) for card in fit)


def test_playable_from(rules):
    rng = random.Random(1)
    for game in now_and_then(rules, 2):
        view, cards = game.view, some_cards(rng, game)
        expected = in_some_play(view, cards, Supposing(game).plays(cards))
        assert show(rummy.playable_from(view, cards)) == show(expected)


def test_completing(rules):
    rng = random.Random(1)
    for game in now_and_then(rules, 20):
        view, supposing, cards = game.view, Supposing(game), some_cards(rng, game)
        expected = 0
        for card in rummy.each(PACK & ~view.wilds & ~cards):
            plays = supposing.plays(cards | rummy.just(card), may_lay_off=False)
            expected |= any(card in tokens(play) for play in plays) << card
        assert show(rummy.completing(view, cards)) == show(expected)


def test_melding_pairs(rules):
    game = now_and_then(rules, 20)[0]
    view, supposing = game.view, Supposing(game)
    for rank in (2, 3, 8, rummy.KING, rummy.ACE):
        alone = rummy.just(rummy.card(rank, rummy.HEARTS))
        near = (rummy.of_rank(rank) | rummy.of_suit(rummy.HEARTS)) & ~alone & ~view.wilds
        pairs = [sum(map(rummy.just, pair)) for pair in combinations(rummy.each(near), 2)]
        melds = sum(bool(supposing.plays(pair | alone, may_lay_off=False)) for pair in pairs)
        assert alone & view.wilds or melding_pairs(view, near, alone) == melds


def test_unseen_is_the_stock_and_what_is_not_known_of_the_other_hands(rules):
    for game in now_and_then(rules, 3):
        state, view = game.state, game.view
        hidden = Counter(show(1 << int(card)) for card in state.stock[: view.stock_size])
        for seat in set(range(view.players)) - {view.seat}:
            hidden.update(game.hand(seat).split())
            hidden.subtract(show(state.seen[seat].once, state.seen[seat].twice).split())
        del hidden["nothing"]
        assert min(hidden.values(), default=0) >= 0
        expected = {name: number if name == "joker" else 1 for name, number in (+hidden).items()}
        assert Counter(show(rummy.unseen(view)).replace("nothing", "").split()) == expected


def test_try_take_foresees_what_greedy_would_do(rules):
    tried = 0
    for game, _ in positions(rules):
        view, (seat, decision) = game.view, game.waiting_for
        for depth in range(1, view.pile_size + 1):
            if not rummy.can_take(view, depth):
                continue
            after, tried = copy_of(game), tried + 1
            after.state.unasked = after.state.callers = 0
            after.apply((rummy.take if decision == "draw" else rummy.call)(depth))
            assert rummy.take_size(view, depth) == rummy.last_take(after.view, seat)
            after.board.rules.wild_swap = False
            after.plays_of("greedy")
            values, left = game.board.tableau.rules, after.state.hands[seat]
            assert rummy.try_take(view, depth) == (
                after.played(seat) - game.played(seat),
                bunch_worth(values, left) - bunch_worth(values, game.state.hands[seat]),
                left.once,
                after.board.seats[seat].hand_size,
            )
    assert tried > 5


def test_play_with_finds_a_legal_play_for_each_playable_card(rules):
    for game, legal in positions(rules):
        view = game.view
        for card in rummy.each(view.playable if any(map(is_play, legal)) else 0):
            play = rummy.play_with(view, card)
            assert play in legal and token(view, card) in tokens(play)
