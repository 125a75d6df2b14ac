"""`positions` and `sample_positions`: positions that are stated as cards, or came up in games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Unpack

import numpy as np

from simulator.analysis.display.blocks import DataFrame
from simulator.analysis.study import RunOptions, begin, execute, refuse_storing
from simulator.coach.positions import BATCH, Positions, Setup, joined
from simulator.core.contract.game import Game, asked_decision, find_game
from simulator.core.contract.positions import Statement, stated_keys
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import Rows, new, new_rows
from simulator.core.notation.errors import InputError, about, counted
from simulator.core.notation.value_types import MOST_GAMES, parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.core.rules.schema import RuleSet
from simulator.interactive.start import stated_size
from simulator.policies.policy import Param, parse_param
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match, line_up
from simulator.runs.tasks.sampling import PackedRows, Sampling

Described = Mapping[str, object]
MOST_POSITIONS = 10**7
_SHARE = Param(0.1, low=1e-6, high=1.0)
_PATIENCE = 10  # a tenth of a game's default effort is played before giving up on finding any


Where = str | Callable[["DataFrame"], Any] | None


def positions(
    game: str,
    described: "Described | Iterable[Described] | DataFrame",
    *,
    players: int | None = None,
    rules: RulesLike = None,
) -> Positions:
    """Positions from cards, such as `[{"cards": "3 7 K 2 10 A"}, …]`, all at one kind of decision.

    Each is a dict, or a row of a DataFrame, with the keys that `advise` takes. What they leave
    unstated is dealt at random in each game that is played on.
    """
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    stated = _stated(found, described)
    size = stated_size(found, rule_set, players, stated)
    reader, parts = PositionReader(found, rule_set, size), []
    for start in range(0, len(stated), BATCH):
        rows = new_rows(found.facets.positions.position, len(stated[start : start + BATCH]))
        for index, row in enumerate(rows, start):
            with about(f"position {index}"):
                reader.read(stated[index], row)
        parts.append(PackedRows.of(rows))
    return reader.positions(PackedRows.joined(parts))


def _stated(game: Game, described: Any) -> list[dict[str, object]]:
    if hasattr(described, "columns"):
        described = described.to_dict("records")
    is_many = isinstance(described, Iterable) and not isinstance(described, Mapping)
    listed = list(described) if is_many else [described]
    if not listed or not all(isinstance(each, Mapping) for each in listed):
        raise InputError('give one or more positions, each as a dict such as {"hand": "3 7 K"}')
    return [stated_keys(each, game.facets.positions.keys) for each in listed]


class PositionReader:
    """Reads statements that are all of one decision, at one table."""

    def __init__(self, game: Game, rules: RuleSet, players: int) -> None:
        self._game, self._rules, self._players = game, rules, players
        self._table = new(game.table)
        self._decision = ""
        game.set_rules(self._table, rules, players)

    def read(self, stated: Described, row: Rows) -> list[str]:
        """Fill in a blank position, and return what had to be assumed."""
        statement = Statement(stated, self._rules, self._players)
        row["is_stated"], row["entries"] = True, range(MAX_SEATS)
        decision = self._game.facets.positions.read(statement, self._table, row)
        if decision != (self._decision or decision):
            raise InputError(f"this is a {decision}, and the others are not; keep them apart")
        self._decision = decision
        return statement.assumptions

    def positions(self, packed: PackedRows) -> Positions:
        setup = Setup(self._game, self._rules, self._players, self._decision, packed.digest(), None)
        return Positions(setup, packed, np.arange(len(packed)))


def sample_positions(
    game: str,
    decision: str,
    count: int | float | str = 1000,
    *,
    seats: str | Sequence[str] | None = None,
    where: Where = None,
    share: float = _SHARE.default,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Positions:
    """Positions from real games, in which a seat had more than one legal action at this decision.

    `seats` is the line-up that plays, by default `expert`. Each such position
    is kept with a chance of `share`, so that not too many come from one game, and then only if its
    features meet `where`: a query such as `"stock_size == 0"`, or a function of the DataFrame.
    """
    begin(options, sample_positions)
    refuse_storing(options, "sample_positions")
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    lineup = line_up(found, rule_set, seats or found.baselines.skilled, players)
    wanted = parse_games(count, "count")
    if wanted > MOST_POSITIONS:
        raise InputError(f"count can be at most {MOST_POSITIONS:,}; sample again with another seed")
    name = asked_decision(found, rule_set, decision)
    task = Sampling(Match(found, rule_set, lineup), (name,), parse_param(_SHARE, "share", share))
    return execute(_SampleStudy(task, wanted, where), **options)


@dataclass(frozen=True)
class _SampleStudy:
    kind: ClassVar[str] = "sample_positions"

    task: Sampling
    count: int
    where: Where

    def run(self, runner: Runner) -> Positions:
        task, match, game = self.task, self.task.match, self.task.game
        # This leaves out Upcard's own code, keys and presets, which a stored run outlives.
        code = [policy.identity().digest for policy in match.policies() if not policy.built_in]
        rules = sorted(match.rules.changes_from(game.schema.preset()).items())
        seats = [strategy.label for strategy in match.lineup]
        (decision,) = task.decisions
        origin = repr((rules, seats, code, decision, task.share, runner.seed))
        setup = Setup(game, match.rules, match.players, decision, origin, runner.seed, match)
        blank = PackedRows.of(new_rows(game.facets.positions.position, 0))
        parts, seen, kept = [self._chosen(Positions(setup, blank, np.arange(0)))], 0, 0
        for columns in runner.tabulate("positions", task, range(MOST_GAMES)):
            for packed in columns["packed"]:
                part = Positions(setup, packed, np.arange(seen, seen := seen + len(packed)))
                parts.append(self._chosen(part)[: self.count - kept])
                kept += len(parts[-1])
            if kept == self.count:
                break
            if kept:
                runner.expect(runner.progress.games * self.count // kept)
            elif runner.progress.games > game.default_games // _PATIENCE:
                raise InputError(self._none_found(seen, runner.progress.games))
        return joined(parts)

    def _chosen(self, part: Positions) -> Positions:
        if self.where is None:
            return part
        return part[self.where(part.features) if callable(self.where) else self.where]

    def _none_found(self, seen: int, games: int) -> str:
        played = f"in {counted(games, 'game')}"
        if seen:
            return f"none of {counted(seen, 'position')} {played} met `where`; ask for less"
        return (
            f"nobody had a choice of {self.task.decisions[0]} {played}; do these rules allow one?"
        )
