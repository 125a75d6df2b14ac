"""What has happened since the person last looked: the lines of a replay, addressed to them."""

import re
from itertools import takewhile

from simulator.interactive.game import GameInPlay

_HEADING = 2  # lines, beside one for each seat
_MOVE_NUMBER = re.compile(r"^ *(\d+  )?")
_HELD = re.compile(r" +\[.*\]$")
_VERB = re.compile(r"(?:^|(?<=, )|(?<=: )|(?<=and )|(?<=but ))[a-z]+s\b")
_IRREGULAR = {"is": "are", "has": "have", "passes": "pass", "copies": "copy", "does": "do"}


def addressed(text: str, you: int) -> str:
    """`Seat 0 plays 7, and is out` becomes `You play 7, and are out`."""
    if subject := re.search(rf"(?:^|(?<=: ))([Ss])eat {you} ", text):
        rest = _VERB.sub(lambda verb: _IRREGULAR.get(verb[0], verb[0][:-1]), text[subject.end() :])
        text = f"{text[: subject.start()]}{'You' if subject[1] == 'S' else 'you'} {rest}"
    return re.sub(rf"\bseat {you}\b", "you", text)


class News:
    def __init__(self, you: int) -> None:
        self._you = you
        self._told: list[str] = []

    def since(self, game: GameInPlay) -> list[str]:
        """A line that has grown, as that of a turn under way does, is told again."""
        lines = game._replay().text(self._you).splitlines()[_HEADING + game.players :]
        lines = [_HELD.sub("", _MOVE_NUMBER.sub("", line)) for line in lines]
        same = takewhile(lambda pair: pair[0] == pair[1], zip(lines, self._told, strict=False))
        fresh, self._told = lines[len(list(same)) :], lines
        return [addressed(line, self._you) for line in fresh]
