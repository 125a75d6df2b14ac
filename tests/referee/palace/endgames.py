"""Palace for two with no stock, solved the plain way: list every state, and work back from the end.

It was written from docs/palace.md without sight of the product's solver. What is legal, and what
the pile makes of a card, come from the referee. There is no `max_moves`.
"""

from collections import defaultdict
from typing import NamedTuple

from tests.referee.palace.ranks import in_order
from tests.referee.palace.table import Table
from tests.referee.transcript import without

OVER = "over"


class State(NamedTuple):
    """A decision that is due. The first three fields hold a tuple of cards for each seat."""

    hands: tuple
    face_up: tuple
    face_down: tuple
    pile: tuple = ()
    to_follow: str | None = None
    downwards: bool = False
    seat: int = 0
    """Who decides or, once the game is over, who has won."""

    decision: str = "play"
    """As replays name it, or `over`."""

    skip: bool = False
    """Whether a skip is waiting. With two players, several do no more than one."""

    again: bool = False
    """Whether this turn was earned by a reset or an `again` card."""

    declined: int = 0
    """How many offers out of turn have been declined since the last play."""


class Game:
    """The moves under one rule set. A state is laid out on the referee's table, and read back."""

    def __init__(self, rules):
        self.rules = rules
        self.table = Table(rules, {"stock": [], "hands": [[], []], "face_up": [], "face_down": []})
        self.pile = self.table.pile
        self.effects = self.table.effects
        self.skip = False
        self._moves = {}

    def moves(self, state):
        """The state that each legal action leads to, by the action as replays spell it."""
        if state not in self._moves:
            self._moves[state] = {action: self.after(state, action) for action in self.legal(state)}
        return self._moves[state]

    def lay_out(self, state):
        self.table.hands = list(map(list, state.hands))
        self.table.face_up = list(map(list, state.face_up))
        self.table.face_down = list(map(list, state.face_down))
        self.pile.take()
        for card in state.pile:
            self.pile.add([card])
        self.pile.demand(state.to_follow, state.downwards)
        self.skip = state.skip

    def due(self, seat, decision, again=False, declined=0):
        table, pile = self.table, self.pile
        rows = [tuple(map(tuple, row)) for row in (table.hands, table.face_up, table.face_down)]
        follow = pile.to_follow, pile.downwards
        return State(*rows, tuple(pile.cards), *follow, seat, decision, self.skip, again, declined)

    def legal(self, state):
        self.lay_out(state)
        may_pass = state.again and not self.rules["again_must"]
        match state.decision:
            case "play":
                return sorted(self.table.actions_in_turn(state.seat, False, may_pass))
            case "match" | "complete":
                return ["accept", "decline"]
            case "name":
                return [f"name {rank}" for rank in in_order(self.effects.plain)]
            case "order":
                return ["higher", "lower"]
            case "victim":
                return [f"give {1 - state.seat}"]
            case "gift":
                return sorted(self.table.replies_to_a_gift(state.seat))
        return []

    def after(self, state, action):
        self.lay_out(state)
        table, seat = self.table, state.seat
        verb, *cards = action.split()
        match state.decision, verb:
            case "play", "play":
                table.give_up(seat, cards)
                return self.play_in_turn(seat, cards)
            case "play", "flip":
                return self.flip(seat)
            case "play", "pass":
                return self.pass_on(seat)
            case "play", "pick_up":
                table.face_up[seat] = without(table.face_up[seat], cards)
                return self.pick_up(seat, cards, self.rules["after_pickup"])
            case "match", "accept":
                # Only the first state can be a drawn match: of one card, the last of the stock.
                table.give_up(seat, [state.pile[-1]])
                return self.play(seat, [state.pile[-1]])
            case "match", "decline":
                return self.ask_what_follows(seat)
            case "complete", "accept":
                cards = self.offers(seat)[state.declined]
                table.give_up(seat, cards)
                return self.play(seat, cards)
            case "complete", "decline":
                return self.offer_or_end_turn(1 - seat, state.declined + 1)
            case "name", "name":
                self.pile.demand(cards[0])
                return self.offer_or_end_turn(seat)
            case "order", _:
                self.pile.demand(state.pile[-1], downwards=verb == "lower")
                return self.offer_or_end_turn(seat)
            case "victim", "give":
                return self.due(1 - seat, "gift")
            case "gift", "answer":
                table.give_up(seat, cards)
                return self.give(seat)
            case "gift", "pick_up":
                return self.pick_up(seat, [], "next")
        raise ValueError(f"{action!r} does not answer a {state.decision} decision")

    # Each of these goes on to the next decision, and returns its state.

    def flip(self, seat):
        card = self.table.face_down[seat][0]
        fits = card in self.pile.playable() and self.table.may_shed(seat, card, 1)
        del self.table.face_down[seat][0]
        if fits:
            return self.play_in_turn(seat, [card])
        return self.pick_up(seat, [card], self.rules["after_pickup"])

    def pick_up(self, seat, extra, leader):
        self.table.hands[seat] = in_order(self.table.hands[seat] + self.pile.take() + extra)
        self.skip = False
        return self.due(seat if leader == "same" else 1 - seat, "play")

    def play_in_turn(self, seat, cards):
        if cards[0] in self.effects.give_pile and not self.pile.would_burn(cards):
            return self.give(seat)
        return self.play(seat, cards)

    def give(self, seat):
        if self.goes_out(seat):
            return self.due(seat, OVER)
        if not self.pile:
            return self.pass_on(seat)
        if self.rules["give_to"] == "chosen":
            return self.due(seat, "victim")
        return self.due(1 - seat, "gift")

    def play(self, seat, cards):
        burns = self.pile.would_burn(cards)
        self.pile.add(cards)
        if self.goes_out(seat):
            return self.due(seat, OVER)
        if burns:
            self.pile.take()
            self.skip = False
            return self.due(seat if self.rules["after_burn"] == "same" else 1 - seat, "play")
        self.skip |= self.pile.counted[-1] in self.effects.skip
        return self.ask_what_follows(seat)

    def ask_what_follows(self, seat):
        if self.pile.cards[-1] in self.effects.any_rank:
            return self.due(seat, "name")
        if self.pile.cards[-1] in self.effects.choose_order:
            return self.due(seat, "order")
        return self.offer_or_end_turn(seat)

    def offer_or_end_turn(self, player, declined=0):
        if declined < len(self.offers(1 - player)):
            return self.due(1 - player, "complete", declined=declined)
        if self.pile.counted[-1] in self.effects.again:
            return self.due(player, "play", again=True)
        return self.pass_on(player)

    def pass_on(self, seat):
        skip, self.skip = self.skip, False
        return self.due(seat if skip else 1 - seat, "play")

    def offers(self, seat):
        """The sets of cards that this seat may add out of turn, in the order of asking."""
        offers = [cards for _, cards in self.table.offers_out_of_turn([seat])]
        return [cards for cards in offers if self.table.may_shed(seat, cards[0], len(cards))]

    def goes_out(self, seat):
        """Take up the face-up cards if that is due, and say whether no card is left."""
        table = self.table
        if self.rules["face_up_to_hand"] and not table.hands[seat]:
            table.hands[seat], table.face_up[seat] = table.face_up[seat], []
        return not table.card_count(seat)


def explore(starts, successors):
    """Every node that can be reached, with the set of those that follow it."""
    graph, waiting = {}, list(starts)
    while waiting:
        node = waiting.pop()
        if node not in graph:
            graph[node] = set(successors(node))
            waiting += graph[node]
    return graph


def forced(graph, goals, chooses):
    """The nodes from which a player can force a goal, if they pick the way wherever `chooses`."""
    parents = defaultdict(list)
    for node, children in graph.items():
        for child in children:
            parents[child].append(node)
    needed = {node: 1 if chooses(node) else len(children) for node, children in graph.items()}
    found, waiting = set(goals), list(goals)
    while waiting:
        for parent in parents[waiting.pop()]:
            needed[parent] -= 1
            if needed[parent] == 0:
                found.add(parent)
                waiting.append(parent)
    return found


def solve(game, starts):
    """For each start, what comes of each choice for seat 0, if both players see every card."""
    graph = explore(starts, lambda state: game.moves(state).values())

    def won_by(seat):
        ends = [state for state in graph if state.decision == OVER and state.seat == seat]
        return forced(graph, ends, lambda state: state.seat == seat)

    results = dict.fromkeys(won_by(0), "win") | dict.fromkeys(won_by(1), "loss")
    return [
        {action: results.get(state, "draw") for action, state in game.moves(start).items()}
        for start in starts
    ]


def wins_unseen(game, lies, choice, seat):
    """Whether this seat can force a win after a choice, without being told how the cards lie.

    A node is a set of states that look alike to the seat, or such a set with the action that the
    seat takes in all of them. The seat sees its hand, every action (a declined offer too), every
    flipped card, and whose decision is due.
    """

    def alike(steps):
        groups = defaultdict(set)
        for before, action in steps:
            flipped = before.face_down[before.seat][0] if action == "flip" else None
            after = game.moves(before)[action]
            groups[action, flipped, after.hands[seat], after.seat, after.decision].add(after)
        return [(frozenset(group), None) for group in groups.values()]

    def any_of(node):
        return next(iter(node[0]))

    def chooses(node):
        return node[1] is None and any_of(node).seat == seat

    def successors(node):
        group, action = node
        if chooses(node):
            return [(group, each) for each in game.moves(any_of(node))]
        if action:
            return alike((state, action) for state in group)
        return alike((state, each) for state in group for each in game.moves(state))

    starts = alike((state, choice) for state in lies)
    graph = explore(starts, successors)
    ends = [node for node in graph if chooses(node) and any_of(node).decision == OVER]
    return forced(graph, ends, chooses).issuperset(starts)
