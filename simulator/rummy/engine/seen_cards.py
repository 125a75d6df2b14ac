"""Who knows what of the other hands: the cards that were seen to go in, and not to leave."""

from simulator.core.engine.random_streams import RECALL, start_stream, uniform
from simulator.core.jit import each, kernel, rarely
from simulator.rummy.model.cards import Bunch, Cards, add, add_all, fill, has, just, plain, remove
from simulator.rummy.model.state import MAX_PLAYERS, Memory, Rules, State, copy_cards


@kernel
def set_recall(state: State, seat: int, recall: float) -> None:
    state.forgetful = state.forgetful & ~(1 << seat) | int(recall < 1) << seat
    state.memories[seat].recall = recall


@kernel
def forget_all(state: State, key: int, hand_number: int, players: int) -> None:
    for holder in range(players):
        fill(state.seen[holder], 0, 0)
        fill(state.shown[holder], 0, 0)
    for observer in each(state.forgetful):
        memory = state.memories[observer]
        start_stream(memory.stream, key, RECALL, hand_number * MAX_PLAYERS + observer)
        for holder in range(players):
            fill(memory.known[holder], 0, 0)


@kernel(inline=True)
def write_known(known: list[Bunch], state: State, observer: int, rules: Rules) -> None:
    """Write what one seat knows of each hand."""
    if rarely(state.forgetful >> observer & 1):
        _write_remembered(known, state, observer, rules.players)
        return
    for holder in range(rules.players):
        copy_cards(known[holder], state.seen[holder], rules)


@kernel
def _write_remembered(known: list[Bunch], state: State, observer: int, players: int) -> None:
    for holder in range(players):
        remembered = state.memories[observer].known[holder]
        fill(known[holder], remembered.once, remembered.twice)
        add_all(known[holder], state.shown[holder])


@kernel
def see_enter(state: State, holder: int, card: int) -> None:
    """For a card that is seen to enter a hand, and does not come from the pile."""
    add(state.seen[holder], just(card))
    for observer in each(state.forgetful):
        _remember(state.memories[observer], holder, just(card), 1)


@kernel(inline=True)
def see_taken(state: State, rules: Rules, holder: int, cards: Bunch) -> None:
    add_all(state.seen[holder], cards)
    if rarely(state.forgetful):
        if rules.show_takes:
            add_all(state.shown[holder], cards)
        else:
            _remember_some(state, holder, cards, 1)


@kernel
def pick_up_shown(state: State, holder: int) -> None:
    """Cards that lay face up were seen twice: as they were taken, and as they are picked up."""
    _remember_some(state, holder, state.shown[holder], 2)
    fill(state.shown[holder], 0, 0)


@kernel(inline=True)
def see_leave(state: State, holder: int, once: Cards, twice: Cards) -> None:
    seen = state.seen[holder]
    remove(seen, once)
    seen.once &= ~twice
    if rarely(state.forgetful):
        _strike_off(state, holder, once)
        _strike_off(state, holder, twice)


@kernel
def _remember_some(state: State, holder: int, cards: Bunch, chances: int) -> None:
    for observer in each(state.forgetful):
        _remember(state.memories[observer], holder, cards.once, chances)
        _remember(state.memories[observer], holder, cards.twice, chances)


@kernel
def _remember(memory: Memory, holder: int, cards: Cards, chances: int) -> None:
    missed = 1 - memory.recall
    for card in each(cards):
        if uniform(memory.stream) >= (missed if chances == 1 else missed * missed):
            add(memory.known[holder], just(card))


@kernel
def _strike_off(state: State, holder: int, cards: Cards) -> None:
    """A card that lies face up goes before an equal one that is only remembered."""
    shown = state.shown[holder]
    for card in each(cards):
        was_shown = has(shown.once, plain(card))
        remove(shown, just(card))
        for observer in each(0 if was_shown else state.forgetful):
            remove(state.memories[observer].known[holder], just(card))
