"""Imagined deals agree with all that a seat has seen, and no deal that does is ruled out."""

import random
from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
import pytest
from scipy.stats import chisquare

import simulator
from simulator.core.contract.game import find_game
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import new
from simulator.interactive.session import Session
from simulator.palace.engine import dealing, steps
from simulator.palace.engine.deal import open_game
from simulator.palace.model import slots
from simulator.palace.model.cards import ALL_RANKS, cards_of, just, less, names, rank_set, size
from tests.policies.imagining import evenly_dealt
from tests.referee.draws import draw_rules

PALACE = find_game("palace")
IN_TURN = {"out_of_turn": "never", "stock": 0, "max_moves": 60}


def random_steps(game, chance):
    while not game.over:
        yield game
        game.apply(chance.choice(game.legal_actions()))


def hands(game):
    return game._session.table["state"]["seats"]["hand"][: game.players].tolist()


def could_have_happened(game, imagined_hands):
    """With no stock, whatever is hidden now was dealt. So deal that, and make the same moves."""
    real = Session.dealt(game._setup, game._session.origin, goes_on=False)
    other = real.copy()
    table, twin = real.rows[0].table, other.rows[0].table
    for seat, (now, imagined) in enumerate(zip(hands(game), imagined_hands, strict=True)):
        twin.state.seats[seat].hand += imagined - now
    open_game(twin.state, twin.rules)
    moves = [each.action for each in game._session.history]
    while moves or (steps.to_move(table) >= 0 and steps.forced(table) != NO_ACTION):
        action = steps.forced(table) if steps.forced(table) != NO_ACTION else moves.pop(0)
        if steps.to_move(twin) != steps.to_move(table) or steps.check(twin, action) != action:
            return False
        steps.apply(table, action)
        steps.apply(twin, action)
    return steps.to_move(twin) == steps.to_move(table)


def is_allowed(game, seat):
    """Whether the real hands are among those that can be dealt."""
    deal, real = new(dealing.Dealing), hands(game)
    deal.seat_view = game.observe(seat).view
    dealing.begin(deal)
    deal.is_read = True
    while dealing.list_options(deal):
        left = real[deal.seat] - deal.hidden.hands[deal.seat]
        held = [int(each) for each in deal.cards[: deal.options] if left & just(int(each))]
        if not held:
            return False
        dealing.give(deal, held[0])
    return dealing.is_possible(deal) and deal.hidden.hands[: game.players].tolist() == real


def drawn_game(number, **keys):
    chance = random.Random(number)
    rules = dict(draw_rules(chance, PALACE)) | keys
    players = min(
        chance.choice([2, 2, 3, 4]),
        PALACE.table_sizes(PALACE.schema.change(PALACE.schema.preset(), *rules.items()))[-1],
    )
    return simulator.new_game("palace", rules=rules, players=players, seed=number), chance


def test_no_deal_contradicts_the_play_under_any_rules():
    checked = contradicted_at_random = 0
    for number in range(60):
        game, chance = drawn_game(number, **IN_TURN)
        for played in random_steps(game, chance):
            if played.decision != "swap" and chance.random() < 0.15:
                seat = chance.randrange(played.players)
                assert could_have_happened(played, hands(played.redeal(seat, checked))), number
                blind = played.copy()
                view = blind._session.table.seat_view
                view["_evidence"] = view["_opening"] = 0
                contradicted_at_random += not could_have_happened(
                    played, hands(blind.redeal(seat, 1))
                )
                checked += 1
    assert checked > 200 and contradicted_at_random > 10


def test_the_real_hands_are_never_ruled_out_under_any_rules():
    for number in range(80):
        game, chance = drawn_game(number, max_moves=70)
        for played in random_steps(game, chance):
            if played.decision != "swap" and chance.random() < 0.3:
                assert is_allowed(played, chance.randrange(played.players)), number


def test_a_forced_pick_up_rules_out_what_could_have_followed_until_a_card_is_drawn():
    for number in range(40):
        game = simulator.new_game("palace", seed=1, number=number)
        while not game.over:
            view = game.observe().view
            other = view._seats[1 - game.seat]
            if simulator.palace.action_kind(other.last_action) == simulator.palace.PICK_UP:
                could_follow = view._legal_on[simulator.palace.action_rank(other.last_action)]
                hidden = hands(game.redeal(game.seat, number))[1 - game.seat] - other.known
                assert hidden & could_follow == 0
            game.step("lowest")


def test_deals_are_even_where_two_hands_want_the_same_cards():
    """One hidden card is a 3 or a 4, and the other a 4 or a 5. Two 3s and one of each are left."""
    stated = {"hand": "K", "their_hand_size": 1, "face_down": 2, "their_face_down": 0, "players": 3}
    burnt = less(PALACE_PACK, cards_of(3, 2) + cards_of(4, 1) + cards_of(5, 1) + cards_of(13, 1))
    stated |= {"face_up": "none", "their_face_up": "none / none", "burnt": " ".join(names(burnt))}
    players = stated.pop("players")
    view = simulator.positions("palace", stated, players=players)._packed.unpack()[0].seat_view
    for seat, ranks in ((1, (3, 4)), (2, (4, 5))):
        view._evidence.seats[seat].certain = slots.bar(0, ALL_RANKS & ~rank_set(ranks), 1)
    found = Counter(
        tuple(names(int(each))[0] for each in evenly_dealt("palace", view, key).hands[1:3])
        for key in range(1000)
    )
    ways = {("3", "4"): 2, ("3", "5"): 2, ("4", "5"): 1}
    assert found.keys() == ways.keys()
    assert chisquare([found[each] for each in ways], [200 * n for n in ways.values()]).pvalue > 1e-3


PALACE_PACK = sum(cards_of(rank, 4) for rank in range(2, 15))


@pytest.mark.parametrize("seed", range(20))
def test_slots_allow_just_the_hands_that_a_plain_account_does(seed):
    """Cards are drawn, shown and ruled out, and every possible hand is listed alongside."""
    chance, ranks = random.Random(seed), (2, 7, 14, 15)
    word, hidden, possible = 0, 0, {()}
    for _ in range(25):
        rank, step = chance.choice(ranks), chance.random()
        if step < 0.4 and hidden < 5:
            possible = {tuple(sorted((*hand, each))) for hand in possible for each in ranks}
            hidden += 1
        elif step < 0.7 and (left := {hand for hand in possible if rank not in hand}):
            possible, word = left, slots.bar(word, just(rank), hidden)
        elif holding := [hand for hand in possible if rank in hand]:
            possible = {tuple(np.delete(hand, hand.index(rank)).tolist()) for hand in holding}
            word, hidden = slots.strike_off(word, rank, hidden), hidden - 1
        every = combinations_with_replacement(ranks, hidden)
        bunches = {hand: sum(cards_of(each, 1) for each in hand) for hand in every}
        assert {hand for hand, cards in bunches.items() if slots.fits(word, cards)} == possible
        assert all(size(cards) == hidden for cards in bunches.values())
