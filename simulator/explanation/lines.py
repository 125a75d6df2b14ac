"""A line, such as "If the pile has under 4 cards, draw from the stock", as data and in words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Final, NamedTuple

from simulator.analysis.display.blocks import listed
from simulator.core.contract.decision import fields_of, takes_action
from simulator.core.contract.game import Game
from simulator.core.contract.phrases import RANK, Amount, Move, Speech, Term, Trait
from simulator.core.notation.ranks import RANKS, rank_name
from simulator.policies.policy import Policy

MOST_LINES: Final = 20
MOST_CONDITIONS: Final = 3
_THAT = "{that}"


class Condition(NamedTuple):
    column: int
    at_least: bool
    """Otherwise the number must be under the threshold."""
    threshold: float


class Line(NamedTuple):
    """It applies if a legal action is such a move, and meets all the conditions."""

    move: int
    conditions: tuple[Condition, ...]


class Column(NamedTuple):
    """One of the numbers that describe an action in a position."""

    name: str
    source: Callable[..., Any] | Policy
    """The helper that gives it, or the user's own feature."""
    is_of_action: bool
    is_flag: bool


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """All that lines can say of one decision."""

    game: Game
    decision: str
    features: tuple[Policy, ...]
    flags: frozenset[str] = frozenset()
    """Those of the user's features that proved to be only ever 0 or 1."""
    steady: frozenset[str] = frozenset()
    """Those that proved to be the same for every action of a position."""

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def speech(self) -> Speech:
        return self.game.facets.phrases.decisions[self.decision]

    @property
    def helpers(self) -> tuple[Callable[..., Any], ...]:
        asked = self.game.decisions[self.decision]
        return asked.position_features.helpers + asked.action_features.helpers

    @cached_property
    def columns(self) -> list[Column]:
        """Those of the position, then those of the action, and then the user's."""
        built_in = [
            Column(name, helper, takes_action(helper), kind is bool)
            for helper in self.helpers
            for name, kind in fields_of(helper).items()
        ]
        own = [Column(each.name, each, True, each.name in self.flags) for each in self.features]
        return built_in + own

    @property
    def first_of_action(self) -> int:
        return sum(not each.is_of_action for each in self.columns)

    @cached_property
    def moves(self) -> list[Move]:
        choose = self.speech.any_move + _THAT
        own = [
            Move(f"{choose} with the {word} {each.name}", {}, [sign + each.name], _summary(each))
            for each in self.features
            if each.name not in self.steady
            for word, sign in (("highest", ""), ("lowest", "-"))
        ]
        return [*self.speech.moves, *own]

    def index(self, name: str) -> int:
        return [each.name for each in self.columns].index(name)

    def needs(self, move: int) -> list[Condition]:
        return [Condition(self.index(k), wanted, 1) for k, wanted in self.moves[move].needs.items()]

    def keys(self, move: int) -> list[tuple[int, int]]:
        """Columns, each with a sign. Of the actions that fit, the one with the least is made."""
        most = self.moves[move].most
        return [(self.index(name.lstrip("-")), 1 if name[0] == "-" else -1) for name in most]

    def may_ask(self, move: int, column: int) -> bool:
        """Whether a line with this move can have a condition on that column."""
        has_room = _THAT in self.moves[move].words or not self._tells_of_move(column)
        return has_room and self.term(column) is not None

    def _tells_of_move(self, column: int) -> bool:
        return self.columns[column].is_of_action and self.columns[column].name not in self.steady

    def term(self, column: int) -> Term | None:
        name, source, _, is_flag = self.columns[column]
        if not isinstance(source, Policy):
            return self.speech.terms.get(name)
        meaning = _summary(source)
        if name in self.steady:
            trait = Trait(f"{name} is true", f"{name} is false", meaning)
            return trait if is_flag else Amount(f"{name} is {{}}", "", meaning)
        trait = Trait(f"counts as {name}", f"does not count as {name}", meaning)
        return trait if is_flag else Amount(f"has {name} of {{}}", "", meaning)

    def text(self, line: Line) -> str:
        ifs: list[str] = []
        thats: list[str] = []
        for condition in sorted(line.conditions, key=lambda each: (each.column, not each.at_least)):
            clause = self._clause(condition)
            (thats if self._tells_of_move(condition.column) else ifs).append(clause)
        that = " " + listed([f"that {each}" for each in thats]) if thats else ""
        move = self.moves[line.move].words.replace(_THAT, that)
        return f"If {listed(ifs)}, {move}." if ifs else f"{move[0].upper()}{move[1:]}."

    def _term_of(self, condition: Condition) -> Term:
        """Only a missing rank is below the lowest."""
        term = self.term(condition.column)
        assert term
        if isinstance(term, Amount) and term.if_any and condition.threshold == min(RANKS):
            return term.if_any
        return term

    def _clause(self, condition: Condition) -> str:
        term = self._term_of(condition)
        if isinstance(term, Trait):
            return term.yes if condition.at_least else term.no
        return term.words.format(_amount(condition, term.unit))

    def glossary(self, lines: Sequence[Line]) -> dict[str, str]:
        """By phrase, what exactly these lines mean by it."""
        return {
            phrase: meaning for line in lines for phrase, meaning in self._told(line) if meaning
        }

    def _told(self, line: Line) -> Iterator[tuple[str, str]]:
        for condition in line.conditions:
            term = self._term_of(condition)
            if isinstance(term, Amount):
                unit = "" if term.unit in ("", RANK) else f" {term.unit}s"
                yield term.words.format(f"N{unit}"), term.meaning
            else:
                yield term.yes, term.meaning
        yield self.moves[line.move].words.replace(_THAT, ""), self.moves[line.move].meaning


def _summary(feature: Policy) -> str:
    return " ".join(feature.doc.partition("\n\n")[0].split()).rstrip(".")


def _amount(condition: Condition, unit: str) -> str:
    _, at_least, threshold = condition
    if unit == RANK:
        rank = rank_name(int(threshold))
        return f"{rank} or higher" if at_least else f"below {rank}"
    if unit and threshold == 1 and "point" not in unit:
        return f"at least one {unit}" if at_least else f"no {unit}s"
    number, units = f"{threshold:g}".replace("-", "−"), f" {unit}s" if unit else ""
    return f"{number} or more{units}" if at_least else f"under {number}{units}"
