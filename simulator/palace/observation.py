"""What a seat knows in Palace. A card is its rank, as suits never matter."""

from typing import NamedTuple

from simulator.core.contract.values import Card
from simulator.core.notation.ranks import Rank
from simulator.core.observations.observation import Observation, reader
from simulator.palace.model.cards import Cards, RankSet, one_of_each
from simulator.palace.notation import CARDS, cards
from simulator.palace.view.record import View
from simulator.palace.view.table_queries import goes_lower

_open_cards, _to_turn, _deck = (reader(View, name) for name in ("hand", "_to_turn", "_deck"))
_face_up = reader(View, "face_up")


class Seat(NamedTuple):
    hand_size: int
    known: tuple[Card, ...]
    """The part of its hand that you know."""

    face_up: tuple[Card, ...]
    face_down_size: int

    @property
    def cards_left(self) -> int:
        return self.hand_size + len(self.face_up) + self.face_down_size


class PalaceObservation(
    Observation,
    view=View,
    converters={Cards: cards, RankSet: lambda ranks: cards(one_of_each(ranks)), Rank: CARDS.get},
):
    @property
    def hand(self) -> tuple[Card, ...]:
        """Unlike a view's, it never stands for the face-up cards."""
        packed = _open_cards(self._data)
        is_empty = packed == _face_up(self._data) and not self._view._seats[self.seat].hand_size
        return () if is_empty else cards(packed[0])

    @property
    def turn(self) -> int:
        """The seat whose turn it is, or was before an offer."""
        return int(self.seat + _to_turn(self._data)[0])

    @property
    def seats(self) -> tuple[Seat, ...]:
        shown = self._view["_seats"][: self.players]
        fields = zip(*(shown[name].tolist() for name in Seat._fields), strict=True)
        return tuple(
            Seat(size, self.hand if seat == self.seat else cards(known), cards(face_up), face_down)
            for seat, (size, known, face_up, face_down) in enumerate(fields)
        )

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards whose place you do not know."""
        left = list(cards(_deck(self._data)[0]))
        for place in (self.pile, self.burnt, *(each.known + each.face_up for each in self.seats)):
            for card in place:
                left.remove(card)
        return tuple(left)

    @property
    def goes_lower(self) -> bool:
        """Whether the next play must go down from the rank to follow."""
        return bool(goes_lower(self._view))
