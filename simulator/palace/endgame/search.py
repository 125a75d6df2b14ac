"""Expands positions by the engine's own moves, and searches for what the prover can force.

Whatever is hidden is settled as late as may be, and against the prover: a card that is flipped, or
that somebody plays from a hidden hand, may be any that is not yet ruled out. So a win that is found
needs no sight of any hidden card. The others, though, are taken to see the prover's.
"""

from simulator.core.engine.base_table import NO_ACTION
from simulator.core.jit import Record, array, each, kernel
from simulator.core.notation.ranks import Rank
from simulator.palace.endgame.graph import (
    NEVER,
    NOT_WON,
    OUT,
    Graph,
    add_edge,
    begin_edges,
    begin_round,
    end_edges,
    enqueue,
    follow,
    is_full,
    next_to_expand,
    node_for,
    read_key,
)
from simulator.palace.endgame.keys import BACKS, Ending, Key, ask_again, pack, unpack
from simulator.palace.engine.evidence import ruled_out_by
from simulator.palace.engine.legal import forced_action
from simulator.palace.engine.moves import apply_action
from simulator.palace.engine.steps import Table, show
from simulator.palace.model.actions import CHANCE, FLIP, PICK_UP, PLAY_CARDS, action_kind, play
from simulator.palace.model.cards import (
    ALL_RANKS,
    BACK_RANK,
    LOWEST_RANK,
    NO_RANK,
    RANK_BITS,
    Cards,
    RankSet,
    cards_of,
    count,
    one_of_each,
    only,
    rank_count,
    rank_set,
    size,
    without,
)
from simulator.palace.model.rule_keys import MAX_TABLE_SIZE, NO_COMPLETION
from simulator.palace.model.rule_schema import Rules
from simulator.palace.model.slots import bar, barred, open_to, strike_off
from simulator.palace.model.state import COMPLETE, GIFT, PLAY, State, open_cards
from simulator.palace.view.legal_actions import legal_action, legal_count

_MOST_FORCED = 4  # steps that are taken with the move before them. They may go on for ever
_MOST_ACTIONS = 127
# What weighs against a seat: each plain rank in hand, each card, and each low or face-up card. A
# wild card and the move weigh for it. These only steer the search.
_A_RANK, _A_FACE_UP, _A_WILD, _THE_MOVE = 3, 3, 2, 2
_LOW_RANKS = rank_set(range(LOWEST_RANK, 9))
_GROWTH = 3  # each round adds one part in so many


class Solver(Record):
    ending: Ending
    node: int  # the one that is being expanded
    here: Key  # its own
    before: Key  # the same, with any cards shown that the next action needs
    there: Key
    streaks: Cards  # after the latest action: the ranks that could be added to out of turn
    actions: list[int] = array(_MOST_ACTIONS)
    graph: Graph


@kernel
def _backs(cards: Cards) -> int:
    return count(cards, BACK_RANK)


@kernel
def _may_show(ending: Ending, state: State, seat: int, rank: Rank) -> int:
    """How many of a seat's hidden cards may be of a rank."""
    return min(
        _backs(state.seats[seat].hand) - barred(ending.slots[seat], rank), count(ending.pool, rank)
    )


@kernel
def _show(ending: Ending, state: State, seat: int, rank: Rank, number: int) -> None:
    held = state.seats[seat]
    for _ in range(number):
        ending.slots[seat] = strike_off(ending.slots[seat], rank, _backs(held.hand))
        held.hand += cards_of(rank, 1) - cards_of(BACK_RANK, 1)
    ending.pool -= cards_of(rank, number)


@kernel
def _list_actions(solver: Solver, table: Table) -> int:
    show(table)
    choices = min(legal_count(table.seat_view), _MOST_ACTIONS)
    for index in range(choices):
        solver.actions[index] = legal_action(table.seat_view, index)
    return choices


@kernel
def _is_beyond_sight(ending: Ending, state: State, rules: Rules) -> bool:
    """Whether somebody else could use face-up cards that a stated position did not name."""
    for index in range(ending.players):
        seat = state.seats[ending.seats[index]]
        is_using = seat.hand == 0 or (
            rules.hand_with_face_up and state.asked == ending.seats[index]
        )
        if ending.seats[index] != ending.prover and _backs(seat.face_up) and is_using:
            return True
    return False


@kernel
def _is_sure(ending: Ending, state: State, rules: Rules, action: int) -> bool:
    """Whether an action can lead to only one position."""
    if state.phase == PLAY and action in (FLIP, CHANCE):
        return False
    for index in range(ending.players if rules.out_of_turn != NO_COMPLETION else 0):
        seat = ending.seats[index]
        if seat != ending.prover and seat != state.asked and _backs(state.seats[seat].hand):
            return state.phase == PLAY and action_kind(action) == PICK_UP
    return True


@kernel
def _take(ending: Ending, state: State, rules: Rules, action: int) -> bool:
    """Returns whether what follows can be known: not if another may add cards just drawn."""
    stock, is_provers = state.stock_size, state.asked == ending.prover
    apply_action(state, rules, action)
    return is_provers or state.stock_size == stock or not rules.drawn_match


@kernel
def _arrive(solver: Solver, table: Table, is_known: bool, moves: int) -> None:
    """Add the edge to where the table stands, which is `moves` beyond the state's own count."""
    ending, state, rules = solver.ending, table.state, table.rules
    for _ in range(_MOST_FORCED):
        if not is_known or state.players_left < ending.players:
            break
        action = forced_action(state, rules)
        if action == NO_ACTION or _backs(open_cards(state.seats[state.asked])):
            break
        if not _is_sure(ending, state, rules, action):
            break
        is_known = _take(ending, state, rules, action)
    target = OUT if state.seats[ending.prover].place else NEVER
    if (
        is_known
        and state.players_left == ending.players
        and not _is_beyond_sight(ending, state, rules)
    ):
        pack(solver.there, ending, state, rules)
        target = node_for(solver.graph, solver.there.words, _promise(ending, state, rules.wild))
    add_edge(solver.graph, solver.node, target, moves + state.moves)


@kernel
def _promise(ending: Ending, state: State, wilds: RankSet) -> int:
    promise = _THE_MOVE * int(state.asked == ending.prover) * (1 + int(state.to_follow == NO_RANK))
    for index in range(ending.players):
        seat = state.seats[ending.seats[index]]
        plain = without(seat.hand, wilds)
        load = _A_RANK * rank_count(plain) + size(seat.hand) + size(only(plain, _LOW_RANKS))
        load += _A_FACE_UP * size(seat.face_up) - _A_WILD * size(seat.hand - plain)
        promise += -load if ending.seats[index] == ending.prover else load
    return promise


@kernel
def _try_action(
    solver: Solver, table: Table, action: int, blind: Rank, seat: int, rank: Rank, shown: int
) -> bool:
    """Take an action, with `blind` as the card that it turns, once a seat has shown some cards."""
    ending, state, rules = solver.ending, table.state, table.rules
    unpack(solver.before, ending, state, rules)
    actor, moves, top = state.seats[state.asked], state.moves, max(state.stock_size - 1, 0)
    ending.pending, ending.pool = 0, ending.pool - cards_of(blind, int(blind != NO_RANK))
    if shown and shown > _may_show(ending, state, seat, rank):
        return False
    _show(ending, state, seat, rank, shown)
    actor.face_down[max(actor.face_down_size - 1, 0)] = blind
    state.stock[top] = blind if blind and action == CHANCE else BACK_RANK
    is_known = _take(ending, state, rules, action)
    state.stock[top] = BACK_RANK
    solver.streaks = state.streaks + cards_of(state.counts_as, 1)
    if not shown or (state.phase == COMPLETE and state.asked == seat):
        _arrive(solver, table, is_known, -moves)
    return True


@kernel
def _add_interruptions(solver: Solver, table: Table, action: int, blind: Rank) -> None:
    """The action as it is, and with each play out of turn that hidden cards could allow."""
    ending = solver.ending
    _try_action(solver, table, action, blind, ending.prover, NO_RANK, 0)
    ranks = only(one_of_each(solver.streaks), ALL_RANKS)
    for index in range(ending.players if table.rules.out_of_turn != NO_COMPLETION else 0):
        for bit in each(ranks if ending.seats[index] != ending.prover else 0):
            shown = 1
            while _try_action(
                solver, table, action, blind, ending.seats[index], bit // RANK_BITS, shown
            ):
                shown += 1


@kernel
def add_outcomes(solver: Solver, table: Table, action: int) -> None:
    """Add an edge for each position that an action can lead to from where the table stands."""
    ending, state = solver.ending, table.state
    if _is_sure(ending, state, table.rules, action):
        moves = state.moves
        _arrive(solver, table, _take(ending, state, table.rules, action), -moves)
        return
    pack(solver.before, ending, state, table.rules)
    if state.phase == PLAY and action in (FLIP, CHANCE):
        for bit in each(one_of_each(ending.pool)):
            _add_interruptions(solver, table, action, bit // RANK_BITS)
    else:
        _add_interruptions(solver, table, action, NO_RANK)


@kernel
def _return(solver: Solver, table: Table) -> None:
    unpack(solver.here, solver.ending, table.state, table.rules)


@kernel
def _add_turned_cards(solver: Solver, table: Table) -> None:
    """The prover looks at one of its own cards."""
    ending, own = solver.ending, table.state.seats[solver.ending.prover]
    for bit in each(one_of_each(ending.pool)):
        _return(solver, table)
        turned = cards_of(bit // RANK_BITS, 1)
        ending.pool -= turned
        if _backs(own.hand):
            own.hand += turned - cards_of(BACK_RANK, 1)
        else:
            own.face_up += turned - cards_of(BACK_RANK, 1)
        ask_again(table.state, table.rules)
        _arrive(solver, table, True, -table.state.moves)


@kernel
def _add_provers_moves(solver: Solver, table: Table) -> None:
    ending, state = solver.ending, table.state
    for index in range(_list_actions(solver, table)):
        _return(solver, table)
        if _is_sure(ending, state, table.rules, solver.actions[index]):
            add_outcomes(solver, table, solver.actions[index])
        else:
            ending.pending = index + 1
            pack(solver.there, ending, state, table.rules)
            add_edge(solver.graph, solver.node, node_for(solver.graph, solver.there.words, 0), 0)


@kernel
def _add_others_moves(solver: Solver, table: Table) -> None:
    ending, state, seat = solver.ending, table.state, table.state.asked
    hidden = _backs(state.seats[seat].hand)
    for index in range(_list_actions(solver, table)):
        _return(solver, table)
        action = solver.actions[index]
        if hidden and state.phase == PLAY and action_kind(action) != PLAY_CARDS:
            shown = without(state.seats[seat].hand, BACKS)
            lacking = ruled_out_by(state, table.rules, action, shown, hidden)
            ending.slots[seat] = bar(ending.slots[seat], lacking, hidden)
            if size(only(ending.pool, open_to(ending.slots[seat], hidden - 1))) < hidden:
                continue
        add_outcomes(solver, table, action)
    _return(solver, table)
    ranks = (
        state.allowed if state.phase == PLAY else table.rules.give_pile * int(state.phase == GIFT)
    )
    for bit in each(one_of_each(only(ending.pool, ranks)) if hidden else 0):
        _return(solver, table)
        for number in range(1, _may_show(ending, state, seat, bit // RANK_BITS) + 1):
            _add_hidden_plays(solver, table, bit // RANK_BITS, number)


@kernel
def _add_hidden_plays(solver: Solver, table: Table, rank: Rank, number: int) -> None:
    """Those that take just so many hidden cards of a rank."""
    ending, state, rules = solver.ending, table.state, table.rules
    for more in range(MAX_TABLE_SIZE + 1):  # from among those face up
        _return(solver, table)
        _show(ending, state, state.asked, rank, number)
        ask_again(state, rules)
        cards = count(state.seats[state.asked].hand, rank) + more
        if cards > count(state.playable, rank):
            return
        add_outcomes(solver, table, rank if state.phase == GIFT else play(rank, cards))


@kernel
def _expand(solver: Solver, table: Table, number: int) -> None:
    ending, state, graph = solver.ending, table.state, solver.graph
    solver.node = number
    read_key(solver.here.words, graph, number)
    _return(solver, table)
    own, is_asked = state.seats[ending.prover], state.asked == ending.prover
    must_look = is_asked and _backs(open_cards(own)) > 0
    begin_edges(graph, number, is_asked and not must_look and not ending.pending)
    if ending.pending:
        _list_actions(solver, table)
        action, ending.pending = solver.actions[ending.pending - 1], 0
        add_outcomes(solver, table, action)
    elif must_look:
        _add_turned_cards(solver, table)
    elif is_asked:
        _add_provers_moves(solver, table)
    else:
        _add_others_moves(solver, table)
    end_edges(graph, number)


@kernel
def search(solver: Solver, table: Table, roots: list[int], most_nodes: int) -> bool:
    """Go on until there are so many positions. Returns whether every root is settled."""
    graph = solver.graph
    while not is_full(graph) and graph.node_count < most_nodes:
        begin_round(graph)
        for root in roots:
            enqueue(graph, root, 0)
        goal = min(graph.node_count + graph.node_count // _GROWTH + len(roots), most_nodes)
        while graph.node_count <= goal and not is_full(graph):
            number = next_to_expand(graph)
            if number == NEVER:
                return True
            _expand(solver, table, number)
            if graph.nodes[number].moves == NOT_WON:
                follow(graph, number)
    return False
