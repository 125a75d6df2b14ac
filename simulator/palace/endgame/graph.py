"""A graph of positions, in which one side, the *prover*, tries to force a win. It may have cycles.

A position is won if one of the prover's moves leads to a won one, or if all that the others and
luck can do does. Wins spread backwards, so going round in circles never counts as one. Of the
others' moves only one is followed, until it proves to lose (Liu and Smolka's local algorithm). When
all that is followed has been expanded, whatever is not won by then cannot be.
"""

from typing import Final

from simulator.core.jit import (
    Int16,
    Int32,
    Record,
    array,
    kernel,
    rarely,
    unsigned_shift,
    wrapping_multiply,
)

NEVER: Final = 0
"""The position that stands for all in which the prover has lost, or that cannot be followed."""
OUT: Final = 1
"""The one for all in which the prover has gone out."""
FIRST_ROOT: Final = 2
NOT_WON: Final = -1
MOST_NODES: Final = 1 << 21
MOST_MOVES: Final = 1 << 12
"""From one position. So much room is kept in hand."""
_NO_EDGE = -1
_FIRST_PLACES = 1 << 12
_MIX = 0x2545F4914F6CDD1D
_FAMILIAR = 1 << 10  # in the units of a promise
_LINES = 1024
_LEAST_LIKELY = 8  # so far behind the best move, and any further, in the units of a promise
_WORDS_A_NODE = 10  # with two players. With more, fewer positions fit
_EDGES_A_NODE = 3


class Node(Record):
    moves: Int32  # at most so many win from here, or NOT_WON
    first_edge: Int32  # its edges lie together. It has none until it is expanded
    edges: Int32
    open_edges: Int32  # so many more must lead to a win before it is one
    followed: Int32  # where the others move: the position that they are taken to choose
    parents: Int32  # the first edge that leads here
    visit: Int32  # the round in which it was last queued
    behind: Int32  # the next in its line of the queue
    urgency: Int16  # its line. The likelier the moves that lead here, the lower
    promise: Int16  # how good it looks for the prover
    is_provers: bool


class Edge(Record):
    source: Int32
    target: Int32
    sibling: Int32  # the next edge to the same target
    moves: Int32


class Graph(Record):
    width: int  # of a key, in words
    mask: int  # of the part of `places` that is used
    room: int  # for so many nodes
    first_keyed: int
    node_count: int
    edge_count: int
    visit: int
    line: int  # all before it are empty
    lines: list[Int32] = array(_LINES)  # the first node of each, or NEVER
    nodes: list[Node] = array(MOST_NODES)
    edges: list[Edge] = array(_EDGES_A_NODE * MOST_NODES)
    words: list[int] = array(_WORDS_A_NODE * MOST_NODES)  # each node's key
    places: list[Int32] = array(2 * MOST_NODES)  # a hash table of nodes, with NEVER for none
    news: list[Int32] = array(MOST_NODES)  # won, but their parents are yet to hear


@kernel
def start_graph(graph: Graph, width: int, roots: int, most_nodes: int) -> None:
    """The roots are the nodes from FIRST_ROOT on. They have no keys."""
    graph.width, graph.node_count, graph.edge_count = width, 0, 0
    graph.room = min(most_nodes, min(len(graph.words) // width, len(graph.nodes)) - MOST_MOVES)
    graph.first_keyed = FIRST_ROOT + roots
    for _ in range(graph.first_keyed):
        _new_node(graph)
    begin_edges(graph, NEVER, False)
    begin_edges(graph, OUT, False)
    graph.nodes[OUT].moves = 0
    _make_table(graph, _FIRST_PLACES)


@kernel
def _make_table(graph: Graph, places: int) -> None:
    graph.mask = min(places, len(graph.places)) - 1
    for place in range(graph.mask + 1):
        graph.places[place] = NEVER
    for number in range(graph.first_keyed, graph.node_count):
        graph.places[_place_of(graph, graph.words[number * graph.width :])] = number


@kernel
def is_full(graph: Graph) -> bool:
    return graph.node_count >= graph.room or graph.edge_count + MOST_MOVES > len(graph.edges)


@kernel
def _new_node(graph: Graph) -> int:
    node = graph.nodes[graph.node_count]
    node.moves, node.first_edge, node.parents, node.visit = NOT_WON, _NO_EDGE, _NO_EDGE, 0
    graph.node_count += 1
    return graph.node_count - 1


@kernel
def _place_of(graph: Graph, key: list[int]) -> int:
    """Where the node with this key is listed, or would be."""
    width, mixed = graph.width, 0
    for index in range(width):
        mixed = wrapping_multiply(mixed ^ unsigned_shift(mixed, 29) ^ key[index], _MIX)
    place = unsigned_shift(mixed, 32) & graph.mask
    while graph.places[place] != NEVER:
        first, differs = int(graph.places[place]) * width, 0
        for index in range(width):
            differs |= graph.words[first + index] ^ key[index]
        if not differs:
            break
        place = place + 1 & graph.mask
    return place


@kernel
def node_for(graph: Graph, key: list[int], promise: int) -> int:
    """It is added if it is new."""
    place = _place_of(graph, key)
    number = int(graph.places[place])
    if number == NEVER:
        number = graph.places[place] = _new_node(graph)
        graph.nodes[number].promise = promise
        for index in range(graph.width):
            graph.words[number * graph.width + index] = key[index]
        if rarely(2 * graph.node_count == graph.mask + 1):
            _make_table(graph, 8 * graph.node_count)
    return number


@kernel
def read_key(key: list[int], graph: Graph, number: int) -> None:
    for index in range(graph.width):
        key[index] = graph.words[number * graph.width + index]


@kernel
def begin_edges(graph: Graph, number: int, is_provers: bool) -> None:
    node = graph.nodes[number]
    node.first_edge, node.edges, node.is_provers, node.followed = (
        graph.edge_count,
        0,
        is_provers,
        NEVER,
    )


@kernel
def add_edge(graph: Graph, source: int, target: int, moves: int) -> None:
    """Of too many, the last leads nowhere."""
    node = graph.nodes[source]
    if node.edges < MOST_MOVES:
        node.edges += 1
        edge = graph.edges[graph.edge_count]
        edge.source, edge.target, edge.moves = (
            source,
            target if node.edges < MOST_MOVES else NEVER,
            moves,
        )
        edge.sibling = graph.nodes[edge.target].parents
        graph.nodes[edge.target].parents = graph.edge_count
        graph.edge_count += 1


@kernel
def end_edges(graph: Graph, number: int) -> None:
    node, won = graph.nodes[number], 0
    for index in range(node.first_edge, node.first_edge + node.edges):
        won += int(graph.nodes[graph.edges[index].target].moves != NOT_WON)
    node.open_edges = (1 if node.is_provers else max(int(node.edges), 1)) - won
    if node.open_edges <= 0:
        _spread_win(graph, number)


@kernel
def _moves_to_win(graph: Graph, node: Node) -> int:
    fewest, most = 1 << 30, 0
    for index in range(node.first_edge, node.first_edge + node.edges):
        edge = graph.edges[index]
        after = int(graph.nodes[edge.target].moves)
        if after != NOT_WON:
            fewest, most = min(fewest, after + int(edge.moves)), max(most, after + int(edge.moves))
    return fewest if node.is_provers else most


@kernel
def _spread_win(graph: Graph, number: int) -> None:
    graph.nodes[number].moves = _moves_to_win(graph, graph.nodes[number])
    graph.news[0], told, heard = number, 0, 1
    while told < heard:
        winner = int(graph.news[told])
        told, index = told + 1, int(graph.nodes[winner].parents)
        while index != _NO_EDGE:
            source, index = int(graph.edges[index].source), int(graph.edges[index].sibling)
            parent = graph.nodes[source]
            parent.open_edges -= 1
            if parent.open_edges == 0:
                parent.moves = _moves_to_win(graph, parent)
                graph.news[heard], heard = source, heard + 1
            elif parent.followed == winner and parent.visit == graph.visit:
                follow(graph, source)


@kernel
def begin_round(graph: Graph) -> None:
    """Each round starts from the roots again, and so leaves out what no longer matters."""
    graph.visit += 1
    for line in range(graph.line, _LINES):
        graph.lines[line] = NEVER
    graph.line = 0


@kernel
def enqueue(graph: Graph, number: int, urgency: int) -> None:
    node = graph.nodes[number]
    if node.visit != graph.visit and node.moves == NOT_WON and number != NEVER:
        line = min(urgency, _LINES - 1)
        node.visit, node.urgency, node.behind = graph.visit, line, graph.lines[line]
        graph.lines[line], graph.line = number, min(graph.line, line)


@kernel
def follow(graph: Graph, number: int) -> None:
    """Queue what comes after a position that has been expanded."""
    node, best = graph.nodes[number], -(1 << 30)
    if not node.is_provers:
        if node.followed == NEVER or graph.nodes[node.followed].moves != NOT_WON:
            node.followed = _best_defence(graph, node)
        enqueue(graph, int(node.followed), int(node.urgency))
        return
    for index in range(node.first_edge, node.first_edge + node.edges):
        if graph.edges[index].target != NEVER:
            best = max(best, int(graph.nodes[graph.edges[index].target].promise))
    for index in range(node.first_edge, node.first_edge + node.edges):
        target = int(graph.edges[index].target)
        gap = min(best - int(graph.nodes[target].promise), _LEAST_LIKELY)
        enqueue(graph, target, int(node.urgency) + 1 + gap)


@kernel
def _best_defence(graph: Graph, node: Node) -> int:
    """One that is being followed anyway adds no work."""
    best, least = NEVER, 1 << 30
    for index in range(node.first_edge, node.first_edge + node.edges):
        number = int(graph.edges[index].target)
        target = graph.nodes[number]
        if number == NEVER:
            return NEVER
        promise = int(target.promise) - _FAMILIAR * int(target.first_edge != _NO_EDGE)
        if target.moves == NOT_WON and promise < least:
            best, least = number, promise
    return best


@kernel
def next_to_expand(graph: Graph) -> int:
    """NEVER if there is none."""
    while graph.line < _LINES:
        number = int(graph.lines[graph.line])
        if number == NEVER:
            graph.line += 1
            continue
        node = graph.nodes[number]
        graph.lines[graph.line] = node.behind
        if node.moves != NOT_WON or not _is_wanted(graph, number):
            node.visit = 0
        elif node.first_edge == _NO_EDGE:
            return number
        else:
            follow(graph, number)
    return NEVER


@kernel
def _is_wanted(graph: Graph, number: int) -> bool:
    """A root always is."""
    index = int(graph.nodes[number].parents)
    is_root = index == _NO_EDGE
    while index != _NO_EDGE:
        parent = graph.nodes[graph.edges[index].source]
        if parent.moves == NOT_WON and (parent.is_provers or parent.followed == number):
            return True
        index = int(graph.edges[index].sibling)
    return is_root
