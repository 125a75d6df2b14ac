"""`simulate`: how does this line-up do?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Unpack

from simulator.analysis.simulate.result import MOST_ROWS_KEPT, Simulation
from simulator.analysis.study import RunOptions, begin, execute, flag_option, not_given
from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError, quoted
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.policies.policy import Policy
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Batch, Match, line_up
from simulator.runs.matches.totals import Totals

if TYPE_CHECKING:  # A run imports these only if it counts or records.
    from simulator.analysis.simulate.counted import Counted
    from simulator.analysis.simulate.recorded import Recorded


def simulate(
    game: str,
    seats: str | Sequence[str] | None = None,
    *,
    games: int | float | str | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    fixed_seats: bool = False,
    keep_games: bool = True,
    counts: str | Sequence[str] = (),
    by: str | None = None,
    record: str | Sequence[str] = (),
    alternatives: bool | None = None,
    cards: bool | None = None,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play a line-up many times, each game with a fresh deal and a random seating.

    `seats` has a spec for each entry, such as `"lowest:swap=high"`; the last one fills the table up
    to `players`. `rules` is a preset's name, a rule file's path or a dict of keys. With
    `keep_games=False` memory stays flat, and the result has a `games` table only if `out` is given.

    `counts` names counters, and `by` a counter or a column of `games` to split the results by.
    `record` names a decision, for `decisions`, or "hands". With `alternatives=True`, each legal
    action has a row, and not only the chosen one. With `cards=True`, it has the cards as text.
    """
    begin(options, simulate)
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    lineup = line_up(found, rule_set, seats, players)
    counters, column = _counting(found, _names("counts", counts), by)
    match = Match(found, rule_set, lineup, flag_option("fixed_seats", fixed_seats), False, counters)
    count = found.default_games if games is None else parse_games(games)
    recorded = _names("record", record)
    every_action = flag_option("alternatives", alternatives)
    with_cards = flag_option("cards", cards)
    if recorded or every_action or with_cards:
        from simulator.analysis.simulate.recorded import parse_record
        from simulator.policies.feature import own_features

        recorded = parse_record(found, recorded, every_action, with_cards)
        match = replace(match, features=own_features(found, recorded[0]))
    study = SimulateStudy(
        match, count, keep_games, column, " ".join(recorded) or None, every_action, with_cards
    )
    unset = not_given(seats=seats, games=games, players=players, rules=rules, counts=counts, by=by)
    unset |= not_given(record=record, alternatives=alternatives, cards=cards)
    return execute(study, unset, **options)


def _names(option: str, given: object) -> Sequence[str]:
    """Several may share a string, with commas between them."""
    names = [given] if isinstance(given, str) or callable(given) else given or []
    if not isinstance(names, Iterable):
        raise InputError(f"{option} takes a name or a list of names, not {quoted(given)}")
    texts = [str(getattr(name, "__name__", name)) for name in names]
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]


def _counting(
    game: Game, names: Sequence[str], by: object
) -> tuple[tuple[Policy, ...], str | None]:
    """The counters, and the column to split by. To split by a counter turns it on."""
    if not names and by is None:
        return (), None
    from simulator.analysis.simulate.counted import find_column
    from simulator.policies.counter import find_counters, known_counters

    known = known_counters(game)
    column = None if by is None else find_column(game, by, known)
    return find_counters(game, [*names, *known.keys() & {column}]), column


@dataclass(frozen=True)
class SimulateStudy:
    kind: ClassVar[str] = "simulate"

    match: Match
    games: int
    keep_games: bool = field(default=True, compare=False)
    by: str | None = None
    record: str | None = None
    """A decision, "hands", or both with a space between them."""

    alternatives: bool = False
    cards: bool = False

    def run(self, runner: Runner) -> Simulation:
        kept = [self.match.blank_batch()]
        in_memory = self.keep_games and self._fit(self.games) and not runner.stores
        reduce = partial(_reduced, in_memory, self.by)
        totals, counted, _ = reduce(kept)
        recorded = self._recorded()
        if recorded:
            chunks = recorded.play(runner, self.games, reduce)
        else:
            runner.expect(self.games)
            chunks = runner.run([self.match], range(self.games), reduce)
        for part, counted_part, batches in chunks:
            totals += part
            counted = counted and counted_part and counted + counted_part
            kept += batches
        rows: Iterable[Batch] | None = kept if in_memory else None
        if runner.stores and self._fit(totals.games):
            rows = runner.stored_games(self.match, range(totals.games))
        stopped = runner.interrupted
        return Simulation(self.match, runner.seed, totals, rows, stopped, counted, recorded)

    def _fit(self, games: int) -> bool:
        return games * self.match.players <= MOST_ROWS_KEPT

    def _recorded(self) -> "Recorded | None":
        if not self.record:
            return None
        from simulator.analysis.simulate.recorded import Recorded

        return Recorded(self.match, self.record.split(), self.alternatives, self.cards)


def _reduced(
    keep: bool, by: str | None, batches: Sequence[Batch]
) -> tuple[Totals, "Counted | None", Sequence[Batch]]:
    counted = None
    if by or batches[0].counts:
        from simulator.analysis.simulate.counted import Counted

        counted = Counted.of(batches[0], by)
    return Totals.of(batches[0]), counted, batches if keep else ()
