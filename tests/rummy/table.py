"""A Rummy table for tests: cards as players write them, on the real engine run as Python."""

import math
from collections import Counter
from functools import reduce
from operator import or_
from types import SimpleNamespace
from unittest.mock import patch

import simulator
from simulator import rummy
from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.base_view import reset_private
from simulator.core.jit import new
from simulator.core.notation.cards import parse_cards, with_symbols
from simulator.core.rules.rule_sets import resolve_rules
from simulator.policies.strategy_specs import parse_strategy
from simulator.rummy.decisions import DECISIONS
from simulator.rummy.description import GAME
from simulator.rummy.engine import scoring
from simulator.rummy.engine.seen_cards import set_recall
from simulator.rummy.engine.steps import score_if_over
from simulator.rummy.engine.turns import begin_turn, begin_turn_after_draw, clear_table
from simulator.rummy.melds.single_play import is_legal_play, put_down, set_kind
from simulator.rummy.melds.wild_swaps import note_wilds
from simulator.rummy.model import actions
from simulator.rummy.model.cards import JOKER_CARD, add, count, fill, joined
from simulator.rummy.model.pile import drop
from simulator.rummy.model.presets import deck_of
from simulator.rummy.model.state import CAPPED, SCORED, STOCK_OUT, WENT_OUT

STEPS = GAME.steps
_ENDINGS = {WENT_OUT: "out", STOCK_OUT: "stock", CAPPED: "capped"}


def card_list(text):
    return [
        JOKER_CARD if suit is None else rummy.card(rank, suit) for rank, suit in parse_cards(text)
    ]


def card(text):
    (only,) = card_list(text)
    return only


def cards(text):
    """As a set, of the kind that policies work with."""
    return reduce(lambda found, each: joined(found, 0, 1 << each)[0], card_list(text), 0)


def suit(symbol, first="2", last="A"):
    """Such as `2♣ 3♣ 4♣`."""
    ranks = "2 3 4 5 6 7 8 9 10 J Q K A".split()  # noqa: SIM905
    return " ".join(rank + symbol for rank in ranks[ranks.index(first) : ranks.index(last) + 1])


def spelt(action):
    return with_symbols(DECISIONS["draw"].spell(int(action)))


def blank_table(rules, players, key=1, recall=()):
    table = new(GAME.table)
    GAME.set_rules(table, rules, players)
    table.run.players = players
    reset_private(table.seat_view, key)
    for seat, chance in enumerate(recall):
        set_recall(table.state, seat, chance)
    clear_table(table.state, table.seat_view._board, key)
    return table


def position(*hands, pile="", melds=(), stock=None, turn=0, totals=(), recall=(), key=1, **changes):
    """The start of a turn. Any other keyword is a rule key, or `base` for a preset.

    The pile is listed from the bottom, or for scattered cards maps each to its x, y and angle. The
    stock is listed from the top, and is all the other cards unless it is given. A meld is the last
    seat's, unless it is given as `(seat, cards)`. A lone hand gets an opponent with five cards.
    """
    rules = resolve_rules(GAME.schema, changes)
    players = max(len(hands), 2)
    game = Position(blank_table(rules, players, key, recall))
    game.unused = Counter(deck_of(rules, players))
    for meld in melds:
        game.put_meld(*meld if isinstance(meld, tuple) else (players - 1, meld))
    for name in pile if isinstance(pile, dict) else pile.split():
        with _landing(pile[name] if isinstance(pile, dict) else None):
            drop(game.board, *game.use(card_list(name)), game.state.chance)
    held = [game.use(card_list(hand)) for hand in hands]
    from_top = game.use(card_list(stock or ""))
    if len(hands) == 1:
        held.append(game.use(list(game.unused.elements())[::7][:5]))
    if stock is None:
        from_top = list(game.unused.elements())
    for seat, hand in enumerate(held):
        for each in hand:
            add(game.state.hands[seat], 1 << each)
        game.board.seats[seat].hand_size = len(hand)
    for seat, total in enumerate(totals):
        game.board.seats[seat].total = total
    game.board.stock_size = len(from_top)
    game.state.stock[: len(from_top)] = from_top[::-1]
    begin_turn(game.state, game.board, turn)
    score_if_over(game.table)
    return game


def playing(*hands, **rest):
    """As `position`, but the draw has been made: the hand is as given, and its seat may play."""
    game = position(*hands, **rest)
    begin_turn_after_draw(game.state, game.board, game.board.turn)
    return game


def discarding(*hands, **rest):
    return playing(*hands, **rest).do("stop")


def replay(seats="greedy", number=0, **options):
    """A whole game, as data."""
    return simulator.replay("rummy", seats, seed=1, number=number, **options).to_dict()


def whole_games(seats="greedy", games=200, **options):
    """A row for each game and seat."""
    return simulator.simulate("rummy", seats, games=games, seed=1, threads=1, **options).games


def _landing(place):
    """While this is open, a thrown card lands at an x, a y and an angle, if they are given."""

    def land(throw, _stream, _area):
        throw.x, throw.y, *angle = place
        throw.cos, throw.sin = (wave(math.radians(sum(angle))) for wave in (math.cos, math.sin))

    return patch.dict(vars(simulator.rummy.model.pile), {"land": land} if place else {})


def _new_meld(rules, text):
    """The play for a meld that is spelt as in replays, but for its first word."""
    words = [word.rpartition("=") for word in text.split()]
    named = [parse_cards(name.removesuffix("(low)"))[0] for _, _, name in words]
    is_run = len({each.rank for each in named}) > 1
    kind = actions.RUN if is_run else set_kind(rules, named[0].rank)
    slots = {"": 0, "joker": 0, "wild": 0}
    for (token, _, name), each in zip(words, named, strict=True):
        token = "joker" if name == "joker" else token
        if is_run:
            slots[token] |= 1 if name.endswith("(low)") else 1 << each.rank - 1
        elif each.suit is None:
            slots[token] = slots[token] << 1 | 1
        else:
            slots[token] |= 1 << each.suit + 4 * (slots[token] >> each.suit & 1)
    head = actions.head_of(kind, named[0].suit if is_run else named[0].rank, 0)
    return actions.with_cards(head, *slots.values())


class Position:
    """Actions are spelt as in replays. Those that act return the game, so that calls chain."""

    def __init__(self, table):
        self.table, self.state, self.board = table, table.state, table.seat_view._board
        self.players = int(self.board.rules.players)
        self.unused = Counter()

    def use(self, wanted):
        assert Counter(wanted) <= self.unused, "the packs do not hold all of these cards"
        self.unused -= Counter(wanted)
        return wanted

    def put_meld(self, seat, text):
        tableau = self.board.tableau
        fill(tableau.usable, 0, 0)
        for each in self.unused.elements():
            add(tableau.usable, 1 << each)
        play = _new_meld(tableau.rules, text)
        assert is_legal_play(tableau, play), f"{text} is no meld"
        self.use(card_list(rummy.show(tableau.spent.once, tableau.spent.twice)))
        put_down(tableau, play, seat)
        note_wilds(self.board, play, seat)
        self.board.seats[seat].has_melded = True

    # Acting.

    def do(self, *texts):
        for text in texts:
            legal = self.actions
            assert text in legal, f"{text} is not among {list(legal)}"
            self.apply(legal[text])
        return self

    def apply(self, action):
        assert STEPS.check(self.table, action) == action, f"{spelt(action)} is refused"
        STEPS.apply(self.table, action)

    def draw(self):
        return self.do("stock")

    def take(self, depth):
        return self.do(f"take {depth}")

    def meld(self, text):
        return self.do(f"run {text}" if f"run {text}" in self.actions else f"set {text}")

    def lay_off(self, text, on=1):
        return self.do(f"lay_off {text} on {on}")

    def discard(self, text, lands=None):
        """Play no more, and discard."""
        if self.waiting_for[1] == "meld":
            self.do("stop")
        with _landing(lands):
            return self.do(f"discard {text}")

    def turn_over(self):
        """Draw from the stock, and discard that card."""
        drawn = rummy.show(1 << int(self.state.stock[self.board.stock_size - 1]))
        return self.draw().discard(drawn)

    # Policies.

    def answer_of(self, spec):
        choice = list(parse_strategy(GAME, spec).choices.values())[STEPS.decision(self.table)]
        return int(choice.policy.function(self.view, SimpleNamespace(**choice.values)))

    def choice_of(self, spec="greedy"):
        """What a strategy would do here, as the engine takes it."""
        return self.taken_as(self.answer_of(spec))

    def taken_as(self, answer):
        """The action that a policy's answer stands for, or None if the engine refuses it."""
        action = STEPS.check(self.table, answer)
        return None if action == NO_ACTION else spelt(action)

    def plays_of(self, spec="greedy"):
        """Let a strategy play until it stops, and list its plays."""
        made = []
        while self.waiting_for[1] == "meld" and (answer := self.answer_of(spec)) != rummy.STOP:
            made.append(spelt(answer))
            self.apply(answer)
        return made

    # Looking.

    @property
    def view(self):
        """That of the seat that is asked."""
        STEPS.show(self.table)
        return self.table.seat_view

    @property
    def actions(self):
        assert self.board.phase != SCORED, "the hand is over"
        view = self.view
        found = [int(rummy.legal_action(view, index)) for index in range(rummy.legal_count(view))]
        by_text = {spelt(action): action for action in found}
        assert len(by_text) == len(found), "an action is listed twice"
        return by_text

    @property
    def legal(self):
        """What the view lists. The engine must take each."""
        found = self.actions
        assert [self.taken_as(action) for action in found.values()] == list(found)
        return set(found)

    @property
    def plays(self):
        return self.legal - {"stop"}

    @property
    def waiting_for(self):
        """Such as `(1, "draw")`, or `(None, "out")` with the way in which the hand ended."""
        if self.board.phase == SCORED:
            return None, _ENDINGS[self.board.ending]
        return STEPS.to_move(self.table), GAME.decision_at(STEPS.decision(self.table)).name

    @property
    def ending(self):
        return _ENDINGS[self.board.ending] if self.board.phase == SCORED else None

    @property
    def pile(self):
        """From the bottom."""
        pile = self.board.pile
        found = [1 << int(each) for each in pile.cards[: pile.length]]
        assert (reduce(or_, found, 0) ^ pile.held.once) & ~rummy.of_rank(rummy.JOKER) == 0
        assert len(found) == count(pile.held)
        return " ".join(map(rummy.show, found))

    def hand(self, seat=0):
        hand = self.state.hands[seat]
        assert self.board.seats[seat].hand_size == count(hand)
        return rummy.show(hand.once, hand.twice)

    def known(self, holder):
        """What the seat that is asked knows of a hand."""
        return rummy.show(rummy.known(self.view, holder))

    def played(self, seat=0):
        return self.board.seats[seat].played

    @property
    def scores(self):
        assert self.ending
        return self.state.scores[: self.players].tolist()

    @property
    def totals(self):
        return self.board.seats["total"][: self.players].tolist()

    @property
    def game_over(self):
        assert self.ending
        return not scoring.has_another_hand(self.board)
