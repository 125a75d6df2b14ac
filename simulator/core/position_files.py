"""Position files, which are typed just as rule files are."""

from collections.abc import Iterable
from pathlib import Path

from simulator.core.errors import InputError, match_name
from simulator.core.rule_files import assignment, statements
from simulator.core.text_files import read_text


def read_position_file(path: Path, keys: Iterable[str]) -> dict[str, object]:
    known, lines, values = list(keys), dict[str, int](), {}
    for line, statement in statements(read_text(path, "position file")):
        try:
            typed_key, value = assignment(statement)
            key = match_name(typed_key, known, "position key")
            if key in lines:
                raise InputError(f"{key} is already set on line {lines[key]}; keep one")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        lines[key], values[key] = line, value
    return values
