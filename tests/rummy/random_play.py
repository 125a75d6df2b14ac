"""Positions from random play, and their legal actions, listed by machine code for speed."""

import random
from collections import Counter
from functools import cache

import numpy as np

from simulator import rummy
from simulator.compiler.native import native
from simulator.core.jit import kernel, new_rows
from simulator.core.rules.rule_sets import resolve_rules
from simulator.rummy.description import GAME
from simulator.rummy.engine.legal import accepted_action
from simulator.rummy.melds.single_play import natural_cards
from simulator.rummy.model import actions
from simulator.rummy.model.cards import JOKER_CARD, fill
from simulator.rummy.model.state import MELD
from simulator.rummy.view.legal_actions import legal_action, legal_count
from tests.rummy.table import Position, blank_table

WILD = "wild"
MOST_LISTED = 2500
POSITIONS = 200

RULE_SETS = (
    "standard",
    "persian",
    "pagat",
    "5000",
    "michigan:packs=2,aces=low,min_run=4,lay_off_needs_meld=true",
    "rummy-call:packs=2,hand_size=24,aces=around,set_duplicates=false",
    "throw-down:top_discard=free,take_for=new_meld,call=rummy,throw_area=150,wild_rank=A",
    "free-top:take_for=new_meld",
    "pagat:packs=2,wild_rank=K,natural_for_wild=true,aces=around,hand_size=9,go_out=discard",
    "free-top:packs=2,jokers=4,joker_role=set,wild_rank=2,aces=high,min_run=5,hand_size=16",
    "pagat:first_meld=35,go_out=keep,take_with=hand,values=QS=40/2=20,hand_size=9,call_depth=2",
    "standard:wild_rank=2,jokers=4,wild_swap=true,natural_for_wild=true,go_out=keep,hand_size=4",
    "free-top:take_brings=pile,take_depth=3,lay_off=own,first_meld=20,packs=2,hand_size=12",
)


@kernel
def _list_and_try(view, listed, answers):
    """List the legal actions if there is room, and turn each answer into what it is taken as."""
    number = legal_count(view)
    for index in range(number if number <= len(listed) else 0):
        listed[index] = legal_action(view, index)
    for index in range(len(answers)):
        answers[index] = accepted_action(view._board, answers[index])
    return number


def legal_actions(view):
    """None if there are too many to list in good time."""
    listed = np.zeros(MOST_LISTED, int)
    number = native(_list_and_try)(view, listed, listed[:0])
    return listed[:number].tolist() if number <= MOST_LISTED else None


def taken_as(view, answers):
    found = np.array(answers, int)
    native(_list_and_try)(view, found[:0], found)
    return found


@cache
def positions(spec):
    """Games before each step of some hands, with their legal actions. Act only on a copy."""
    rules, rng, found = resolve_rules(GAME.schema, spec), random.Random(spec), []
    players = max(GAME.table_sizes(rules)[0], 3)
    while len(found) < POSITIONS:
        game = Position(blank_table(rules, players))
        game.table.run.games_a_deal = 1
        game.table.run.lineup["recall"] = 1
        GAME.steps.start(game.table, rng.getrandbits(30))
        while len(found) < POSITIONS and not game.ending and (legal := legal_actions(game.view)):
            found.append((copy_of(game), legal))
            game.apply(rng.choice(legal))
    return found


def copy_of(game):
    rows = new_rows(GAME.table, 1)
    rows[0] = game.table
    return Position(rows[0])


class Supposing:
    """What could be played from other cards, with the melds as they lie."""

    def __init__(self, game):
        self.view = copy_of(game).view
        board = self.view._board
        self.tableau = board.tableau
        board.phase, board.playable = MELD, -1
        self.tableau.must_play = False
        self.tableau.least_points = self.tableau.whole_hand = 0

    def plays(self, once, twice=0, may_lay_off=True):
        fill(self.tableau.usable, once, twice)
        self.tableau.may_lay_off = may_lay_off
        listed = legal_actions(self.view)
        return listed and [action for action in listed if action != rummy.STOP]


def tokens(play):
    """The cards of a play, with WILD for any of the wild rank."""
    once, twice = natural_cards(play)
    jokers, wilds = actions.jokers_of(play).bit_count(), actions.wilds_of(play).bit_count()
    return Counter([*rummy.each(once), *rummy.each(twice), *[JOKER_CARD] * jokers, *[WILD] * wilds])


def token(view, card):
    if rummy.rank_of(card) == rummy.JOKER:
        return JOKER_CARD
    return WILD if rummy.has(view.wilds, card) else card


def in_some_play(view, cards, plays):
    used = {each for play in plays for each in tokens(play)}
    return sum(1 << card for card in rummy.each(cards) if token(view, card) in used)
