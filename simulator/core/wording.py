"""Small pieces of English."""


def counted(number: int, noun: str) -> str:
    """`1 card` or `1,000 cards`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ordinal(place: int) -> str:
    """`1st` to `20th`."""
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"
