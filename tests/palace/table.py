"""A Palace table for tests: cards as players write them, on the real engine run as Python."""

from types import SimpleNamespace

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.engine.base_view import reset_private
from simulator.core.jit import new
from simulator.core.notation.ranks import parse_rank
from simulator.core.rules.rule_sets import resolve_rules
from simulator.palace.decisions import decision_in
from simulator.palace.description import GAME
from simulator.palace.engine.deal import open_game
from simulator.palace.engine.pile import add_to_pile, close_streaks, reset_memory
from simulator.palace.engine.steps import STEPS, Table
from simulator.palace.engine.turns import begin_turn
from simulator.palace.model import cards as bunches
from simulator.palace.model.state import COMPLETE, MATCH, OVER, PLAY
from simulator.palace.view.table_queries import known
from simulator.policies.strategy_specs import parse_strategy

_PHASES = {MATCH: "match", COMPLETE: "complete", OVER: "over"}


def ranks(text):
    return [parse_rank(word) for word in text.split()]


def cards(text):
    return sum(bunches.cards_of(rank, 1) for rank in ranks(text))


def shown(bunch):
    return " ".join(bunches.names(int(bunch)))


def dealt(*hands, face_up=(), face_down=None, stock="", recall=(), **rules):
    """A game that has just been dealt. The stock and the face-down cards are listed from the top.

    Unless `face_down` is given, everyone has one such card, so that nobody goes out by accident.
    The key `face_up` is given as `face_up_size`.
    """
    rules = {key.replace("face_up_size", "face_up"): value for key, value in rules.items()}
    table = new(Table)
    GAME.set_rules(table, resolve_rules(GAME.schema, rules), len(hands))
    state = table.state
    for index, hand in enumerate(hands):
        seat = state.seats[index]
        seat.hand, seat.hand_size = cards(hand), len(ranks(hand))
        seat.face_up = cards(_of_seat(face_up, index, ""))
        hidden = ranks("9" if face_down is None else _of_seat(face_down, index, ""))
        seat.face_down[: len(hidden)], seat.face_down_size = hidden[::-1], len(hidden)
        reset_memory(state.memories, 1, index, _of_seat(recall, index, 1), len(hands))
    state.stock_size = len(ranks(stock))
    state.stock[: state.stock_size] = ranks(stock)[::-1]
    reset_private(table.seat_view, 1)
    open_game(state, table.rules)
    return Position(table)


def position(*hands, pile="", turn=0, moves=1, **rest):
    """A game in progress. The pile is listed from the bottom, and a seat with no cards is out."""
    game = dealt(*hands, **rest | {"swap": False})
    state, rules = game.state, game.table.rules
    for rank in ranks(pile):
        add_to_pile(state, rules, rank, 1)
        close_streaks(state, rules)
    for index, seat in enumerate(state.seats[: len(hands)]):
        if not (seat.hand or seat.face_up or seat.face_down_size):
            state.players_left -= 1
            state.gone |= 1 << index
            seat.place = len(hands) - state.players_left
    state.turn, state.moves = turn, moves
    begin_turn(state, rules)
    return game


def _of_seat(values, seat, otherwise):
    return values[seat] if seat < len(values) else otherwise


class Position:
    """Actions are spelled as in replays. Those that act return the game, so that calls chain."""

    def __init__(self, table):
        self.table, self.state = table, table.state

    def do(self, *actions):
        for text in actions:
            assert text in self.legal, f"{text} is not among {self.legal}"
            STEPS.apply(self.table, self._actions()[text])
        return self

    def play(self, text):
        return self.do(f"play {text}")

    def choice_of(self, spec):
        """What a strategy would do here, as the engine takes it."""
        choice = list(parse_strategy(GAME, spec).choices.values())[STEPS.decision(self.table)]
        answer = choice.policy.function(self.view, SimpleNamespace(**choice.values))
        return self.taken_as(int(answer))

    def taken_as(self, answer):
        """The action that a policy's answer stands for, or None if the engine refuses it."""
        action = STEPS.check(self.table, answer)
        return None if action == NO_ACTION else decision_in(self.state.phase).spell(action)

    def _actions(self):
        view = self.view
        actions = [STEPS.legal_action(view, index) for index in range(STEPS.legal_count(view))]
        return {decision_in(self.state.phase).spell(action): action for action in actions}

    @property
    def legal(self):
        """What the view lists. The engine must take each, and force only one that stands alone."""
        actions = self._actions()
        assert [self.taken_as(action) for action in actions.values()] == list(actions)
        forced = STEPS.forced(self.table)
        assert forced == NO_ACTION or [forced] == list(actions.values())
        return set(actions)

    @property
    def view(self):
        """That of the seat that is asked."""
        STEPS.show(self.table)
        return self.table.seat_view

    @property
    def waiting_for(self):
        """Such as `(1, "play")`."""
        return self.state.asked, _PHASES.get(self.state.phase) or decision_in(self.state.phase).name

    @property
    def turn(self):
        assert self.state.phase == PLAY
        return self.state.asked

    @property
    def over(self):
        return self.state.phase == OVER

    @property
    def pile(self):
        return shown(self.state.pile)

    @property
    def burnt(self):
        return shown(self.state.burnt)

    @property
    def places(self):
        return self.state.seats["place"][: self.table.rules.players].tolist()

    def hand(self, seat):
        assert self.state.seats[seat].hand_size == bunches.size(self.state.seats[seat].hand)
        return shown(self.state.seats[seat].hand)

    def face_up(self, seat):
        return shown(self.state.seats[seat].face_up)

    def known(self, holder):
        """What the seat that is asked knows of a hand."""
        return shown(known(self.view, holder))
