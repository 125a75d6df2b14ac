"""Cards and actions. Each is the number that compiled policies use, and prints as in a replay."""

from typing import Any, NoReturn, Self


class Frozen:
    __slots__ = ()

    def __setattr__(self, *_: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} cannot be changed")

    __delattr__ = __setattr__

    def __deepcopy__(self, _: object) -> Self:
        return self


class _Spelt(Frozen, int):
    """It equals its text as well as its number."""

    text: str

    def __new__(cls, number: int, text: str, **fields: object) -> Self:
        spelt = super().__new__(cls, number)
        vars(spelt).update(fields, text=text)
        return spelt

    def __getnewargs__(self) -> Any:
        return int(self), self.text

    def __repr__(self) -> str:
        return self.text

    def __format__(self, spec: str) -> str:
        return format(
            int(self) if spec[-1:] not in ("", "s") and spec[-1].isalpha() else self.text, spec
        )

    def __eq__(self, other: object) -> bool:
        return self.text == other if isinstance(other, str) else int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__


class Card(_Spelt):
    rank: int
    """From 2 to 14 for an ace, and 15 for a joker."""

    suit: int | None
    """From 0 to 3, in the order ♣ ♦ ♥ ♠, where suits matter."""


class Action(_Spelt):
    """A game adds fields of its own."""

    decision: str
    kind: str
    """The first word of its text."""

    cards: tuple[Card, ...]
    """Those that it names."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"an action has no {name!r}; it has {', '.join(vars(self))}")


def plain(value: Any) -> Any:
    """As JSON holds it."""
    if hasattr(value, "_asdict"):
        return {name: plain(each) for name, each in value._asdict().items()}
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return value.text if isinstance(value, _Spelt) else value
