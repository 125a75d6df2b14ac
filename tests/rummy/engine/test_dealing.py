"""Imagined deals agree with what a reshuffle has told, and the real one is never ruled out."""

import random

import pytest

import simulator
from simulator.core.jit import new
from simulator.rummy.engine import dealing
from simulator.rummy.model.cards import size

SMALL_STOCK = "standard:stock_out=reshuffle,hand_size=11,hands=1,max_turns=40"


def hands(game):
    return game._session.table["state"]["hands"][: game.players]


def after_reshuffles(rules, players):
    for number in range(8):
        game, chance = (
            simulator.new_game("rummy", rules=rules, players=players, seed=number),
            random.Random(number),
        )
        while not game.over:
            board = game.observe().view._board
            if board.stock_from.once != board.rules.pack.once and game.decision == "draw":
                yield game, board
            game.apply(
                game.legal_actions()[0]
                if chance.random() < 0.85
                else chance.choice(game.legal_actions())
            )


def test_each_hand_has_as_many_reshuffled_cards_as_it_drew_and_kept():
    counts = set()
    for key, (game, board) in enumerate(after_reshuffles(SMALL_STOCK, 4)):
        real, imagined = (
            [size(hand & board.stock_from.once) for hand in hands(each)["once"].tolist()]
            for each in (game, game.redeal(game.seat, key))
        )
        assert imagined == real
        counts.update(real)
    assert len(counts) > 2


@pytest.mark.parametrize(
    ("more", "players"),
    [("", 4), (",jokers=4,wild_rank=2,wild_swap=yes", 4), (",packs=2,jokers=4", 8)],
)
def test_the_real_hands_are_never_ruled_out(more, players):
    checked = 0
    for game, board in after_reshuffles(SMALL_STOCK + more, players):
        deal, real = new(dealing.Dealing), new(dealing.Hidden)
        deal.seat_view = game.observe().view
        dealing.write_real(real, game._session.rows[0].table)
        dealing.begin(deal)
        old = 0
        for seat in range(players):
            deal.seat, may_be_new = seat, 0
            for card in range(63):
                is_listed = deal.others.once >> card & 1 and (card % 16 != 14 or card == 14)
                may_be_new += dealing.yet_to_deal(deal, real, card) if is_listed else 0
            assert seat == game.seat or board.seats[seat].reshuffled <= may_be_new
            old += deal.old_wanted[seat]
        assert old == size(deal.old.once) + size(deal.old.twice)
        checked += 1
    assert checked > 20
