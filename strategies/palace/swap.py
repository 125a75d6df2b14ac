"""Which cards lie face up. A swap policy returns those cards."""

from simulator import Params, palace
from simulator.palace import View


def best_cards(cards: int, favoured: int, number: int) -> int:
    """The highest cards of the favoured ranks, and then as many of the highest others as needed."""
    chosen = palace.highest_cards(palace.only(cards, favoured), number)
    others = palace.without(cards, favoured)
    return chosen + palace.highest_cards(others, number - palace.size(chosen))


@palace.policy("swap")
def none(view: View, params: Params) -> int:
    """Leave the cards as they were dealt."""
    return view.face_up


@palace.policy("swap")
def high(view: View, params: Params) -> int:
    """Put the best cards face up: wild ones first, and then the highest."""
    return best_cards(view.hand + view.face_up, view.wilds, view.table_size)


@palace.policy("swap")
def keep_wilds(view: View, params: Params) -> int:
    """Keep wild cards in hand, and put the highest of the others face up."""
    return best_cards(view.hand + view.face_up, ~view.wilds, view.table_size)


@palace.policy("swap")
def pairs(view: View, params: Params) -> int:
    """Put the largest set of equal ranks face up, to go in one play, and the best cards with it."""
    cards = view.hand + view.face_up
    plain = palace.without(cards, view.wilds)
    best_rank, most = palace.NO_RANK, 0
    for rank in range(2, palace.JOKER + 1):
        if palace.count(plain, rank) >= max(most, 2):
            best_rank, most = rank, palace.count(plain, rank)
    together = min(most, view.table_size)
    chosen = palace.cards_of(best_rank, together)
    return chosen + best_cards(cards - chosen, view.wilds, view.table_size - together)


@palace.policy("swap")
def random(view: View, params: Params) -> int:
    """Any choice of face-up ranks, each as likely as the next."""
    return palace.legal_action(view, palace.random_below(view, palace.legal_count(view)))
