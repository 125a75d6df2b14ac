"""Reads the values that a key is to take, as in `a,b,c` or `1..12` or `0..1:0.25`."""

from collections.abc import Iterable
from decimal import Decimal, InvalidOperation

from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.value_types import as_text

MOST_VALUES = 1000


def several(given: object) -> Iterable[object]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def typed_values(key: str, values: object) -> list[str]:
    texts: list[str] = []
    for value in values.split(",") if isinstance(values, str) else several(values):
        # Twelve digits leave out the noise in 0.1 + 0.2.
        text = f"{value:.12g}" if isinstance(value, float) else as_text(value).strip()
        texts += _expanded(text) if ".." in text else ([text] if text else [])
        if len(texts) > MOST_VALUES:
            raise InputError(f"a key takes at most {MOST_VALUES:,} values; {key} has more")
    if not texts:
        raise InputError(f"{key} has no values; give some, such as {key}=1..5")
    return texts


def _expanded(text: str) -> list[str]:
    """`1..12`, or `0..1:0.25` with a step. Both ends belong to it."""
    ends, _, typed_step = text.partition(":")
    try:
        first, last, step = (Decimal(part) for part in (*ends.split(".."), typed_step or "1"))
        if "..." in text or not all(abs(each) < 10**15 for each in (first, last, step)):
            raise ValueError
    except (InvalidOperation, ValueError):
        raise InputError(
            f"{quoted(text)} is not a range; write it as 1..12, or with a step as 0..1:0.25"
        ) from None
    if last < first:
        raise InputError(f"the range {quoted(text)} is empty; put the smaller end first")
    if step <= 0 or (not typed_step and (first % 1 or last % 1)):
        raise InputError(f"the range {quoted(text)} needs a step above 0, as in {ends}:0.1")
    count = int((last - first) / step) + 1 if last - first < step * MOST_VALUES else MOST_VALUES + 1
    return [f"{(first + index * step).normalize():f}" for index in range(count)]
