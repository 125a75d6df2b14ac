"""Numbers of games, as people write them."""

import re
from decimal import Decimal, InvalidOperation

from simulator.core.errors import InputError, quoted

MOST_GAMES = 10**12
_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_IN_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3})+")


def parse_games(written: object, name: str = "games") -> int:
    """`250000`, `250_000`, `250,000`, `250k`, `1.5M` or `1e6`."""
    text = str(written).strip().casefold()
    if _IN_THOUSANDS.fullmatch(text):
        text = re.sub("[, ]", "", text)
    multiple = _MULTIPLES.get(text[-1:], 1)
    try:
        number = Decimal(text if multiple == 1 else text[:-1])
        if Decimal(1) / multiple <= number <= MOST_GAMES // multiple and number * multiple % 1 == 0:
            return int(number * multiple)
    except InvalidOperation:
        pass
    raise InputError(
        f"{name} must be a whole number from 1 to 10^12, such as 250000, 250k or 1.5M, "
        f"not {quoted(written)}"
    )
