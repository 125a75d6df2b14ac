"""Many positions of one kind: their features, their choices, and the way to play them on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.study import RunOptions, begin, execute, not_given, refuse_storing
from simulator.coach.choices.kernels import choice_lister
from simulator.coach.choices.objective import Objective, metric_name
from simulator.coach.choices.rollouts import ChoiceSet
from simulator.coach.choices.styles import HIDDEN, INFERRED, REAL, Reading
from simulator.coach.evaluation import (
    CHOICES,
    ROSTER,
    AskStudy,
    Entries,
    EvaluateStudy,
    Evaluation,
    EvaluationSettings,
    horizon_for,
    parse_drop,
    seeing_through,
)
from simulator.compiler.native import native
from simulator.core.contract.decision import Columns, Decision, RowWriter, each_distinct
from simulator.core.contract.game import Game
from simulator.core.jit import Rows
from simulator.core.notation.errors import InputError, counted, match_name, quoted
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.schema import RuleSet
from simulator.observations.observation import written
from simulator.policies.feature import OwnColumns
from simulator.runs.matches.match import Counts, Match, line_up
from simulator.runs.matches.totals import Floats
from simulator.runs.tasks.sampling import PackedRows

if TYPE_CHECKING:
    import pandas as pd

BATCH = 2048
"""Positions are large, so only this many are unpacked at once."""

MOST_CHOICES = 2000
_ORIGIN = ("game", "entry")

Mask = NDArray[np.bool_]


class Setup(NamedTuple):
    game: Game
    rules: RuleSet
    players: int
    decision: str

    origin: str
    """With a position's number, this settles what the position is."""

    seed: int | None
    played_by: Match | None = None
    """If they were sampled."""


class Positions:
    """Select some as from a DataFrame: by a mask, a slice, a list of numbers or a query."""

    def __init__(self, setup: Setup, packed: PackedRows, numbers: Counts) -> None:
        self._setup = setup
        self._packed = packed
        self._numbers = numbers

        self.seed = setup.seed
        """Of the games that they were sampled from, or None."""

    def __len__(self) -> int:
        return len(self._numbers)

    def __repr__(self) -> str:
        game, rules, players = self._setup[:3]
        return (
            f"<{counted(len(self), f'{self._setup.decision} position')} of {game.title}, "
            f"{rules.label} rules, {players} players>"
        )

    def __getitem__(self, chosen: Any) -> "Positions":
        if isinstance(chosen, str):
            chosen = _query(self.features, chosen)
        if not isinstance(chosen, slice):
            chosen = self._mask_of(chosen)
        elif (chosen.step or 1) < 0:
            raise InputError("positions keep their order, so a slice cannot run backwards")
        return Positions(self._setup, self._packed[chosen], self._numbers[chosen])

    def _mask_of(self, chosen: Any) -> Mask:
        if hasattr(chosen, "columns"):
            chosen = chosen["position"] if "position" in chosen.columns else chosen.index
        numbers = np.atleast_1d(chosen)
        if numbers.dtype == bool:
            return _aligned(chosen, self._numbers, "position")
        if len(strangers := np.setdiff1d(numbers, self._numbers)):
            raise InputError(f"there is no position {strangers[0]} here; see features.index")
        return np.isin(self._numbers, numbers)

    @cached_property
    def features(self) -> "pd.DataFrame":
        """A row for each position. The index is its number, which selecting does not change."""
        import pandas as pd

        return pd.DataFrame(self._feature_columns(), pd.Index(self._numbers, name="position"))

    @cached_property
    def choices(self) -> "pd.DataFrame":
        """A row for each legal choice of each position: `position`, `choice` and its features."""
        import pandas as pd

        return pd.DataFrame(self._choice_columns())

    def chosen_by(self, strategy: str, **options: Unpack[RunOptions]) -> "pd.Series[bool]":
        """A mask over `choices`: the one that this strategy takes in each position."""
        import pandas as pd

        begin(options, self.chosen_by)
        refuse_storing(options, "chosen_by")
        sizes, actions = self._listed
        everything = self._choice_set(np.ones(len(actions), bool), None)
        taken = execute(AskStudy(self._match(strategy), everything), **options)
        return pd.Series(actions == taken.repeat(sizes), name=strategy)

    def evaluate(
        self,
        seats: str | Sequence[str] | None = None,
        *,
        games: int | float | str = 1000,
        metric: str | None = None,
        choices: Any = None,
        baseline: Any = None,
        drop: bool | float = False,
        hidden: str | None = None,
        cut: bool = False,
        **options: Unpack[RunOptions],
    ) -> Evaluation:
        """Play each choice on to the end `games` times, all of a position's on the same samples.

        The first of `seats` plays on for the seat that chooses, and the rest follow clockwise.
        `choices` limits what is played, and `baseline` names one choice a position to measure the
        others from, in place of the best. Each is a mask over `choices`, some of its rows, or
        choices in words. With `drop`, a choice stops once it is clearly behind the leader: by 3
        standard errors, or by as many as is given.

        `hidden` says how the cards that the seat cannot see are dealt: `"inferred"` from the play
        so far, which is the default; `"even"`, in every possible way alike; or, for sampled
        positions, `"real"`. With `cut`, a game among `master` is cut short after a few of the
        seat's turns, and judged by its network.
        """
        begin(options, self.evaluate)
        name = metric_name(self._setup.game, metric)
        played = np.ones(len(self._listed[1]), bool) if choices is None else self._among(choices)
        marked = None if baseline is None else self._among(baseline)
        effort = parse_games(games), 0, parse_drop(drop)
        entries = self._entries(played, marked, np.full(len(played), np.inf))
        match = self._match(seats)
        reading = self._reading(hidden, match, options.get("jit", True))
        is_one_each = baseline is None and len(entries.choice_set.entrants) == len(
            entries.choice_set.numbers
        )
        if reading.hidden == REAL and (effort[-1] or not (baseline is not None or is_one_each)):
            raise seeing_through("each position's best", "give a baseline, and leave out drop")
        plan = EvaluationSettings(match, self._setup.decision, name, *effort, reading=reading)
        plan = replace(plan, horizon=horizon_for(Objective(match, name)) if cut else 0)
        unset = not_given(seats=seats, metric=metric, hidden=hidden)
        return self._evaluate(plan, entries, options, unset)

    def _reading(self, hidden: str | None, plays_on: Match, jit: bool) -> Reading:
        """In a stated position, those who play on are taken to have played so far too."""
        name = INFERRED if hidden is None else match_name(str(hidden), HIDDEN, "value of hidden")
        if name == REAL and not self._setup.played_by:
            raise InputError(
                'stated positions have no real cards; use sample_positions for hidden="real"'
            )
        if name != INFERRED:
            return Reading(name)
        return Reading.of_lineup(self._setup.played_by or plays_on, jit)

    def _confirm(
        self, plan: EvaluationSettings, picked: Columns, top: int, choices: Any, options: RunOptions
    ) -> Evaluation:
        order = np.full(len(self._listed[1]), np.inf)
        order[picked["row"]] = picked["order"]
        played = order <= top
        if choices is not None:
            owners = self._owners()
            played |= self._among(choices) & np.isin(owners, owners[picked["row"]])
        return self._evaluate(plan, self._entries(played, order == 1, order), options)

    def _evaluate(
        self,
        plan: EvaluationSettings,
        entries: Entries,
        options: RunOptions,
        unset: Collection[str] = (),
    ) -> Evaluation:
        digest = entries.choice_set.digest(self._setup.origin)
        plan = replace(plan, positions=digest, charges_unfinished=True)
        study = EvaluateStudy(**vars(plan), entries=entries)
        return execute(study, {*unset, "read_as"}, **options)

    def _entries(self, played: Mask, baselines: Mask | None, picked: Floats) -> Entries:
        if baselines is not None:
            played = played | baselines
        choice_set = self._choice_set(played, baselines)
        if (most := choice_set.sizes.max(initial=0)) > MOST_CHOICES:
            raise InputError(
                f"position {choice_set.numbers[choice_set.sizes.argmax()]} has {most:,} choices, "
                f"and at most {MOST_CHOICES:,} can be played on together; narrow them down with "
                "`choices`"
            )
        roster = {
            "row": np.flatnonzero(played),
            "position": choice_set.numbers.repeat(choice_set.sizes),
            "is_baseline": choice_set.entrants["is_baseline"],
            "picked": picked[played],
        }
        return Entries(self, choice_set, roster, partial(self._stored_table, roster))

    def _stored_table(self, roster: Columns, name: str) -> Columns:
        if name == ROSTER:
            return roster
        if name == CHOICES:
            columns, rows = self._choice_columns(), roster["row"]
        else:
            columns = {"position": self._numbers, **self._feature_columns()}
            rows = np.isin(self._numbers, roster["position"])
        return {key: column[rows] for key, column in columns.items()}

    def _match(self, seats: str | Sequence[str] | None) -> Match:
        game, rules, players = self._setup[:3]
        return Match(game, rules, line_up(game, rules, seats or game.baselines.strong, players))

    def _choice_set(self, played: Mask, baselines: Mask | None) -> ChoiceSet:
        """Positions that have nothing to play are left out."""
        owners, actions = self._owners(), self._listed[1]
        sizes = np.bincount(owners[played], minlength=len(self))
        if baselines is not None:
            marks = np.bincount(owners[baselines], minlength=len(self))
            if len(odd := np.flatnonzero((marks != 1) & (sizes > 0))):
                raise InputError(
                    f"baseline must name one choice in each position, but names {marks[odd[0]]} "
                    f"in position {self._numbers[odd[0]]}; select the positions that it fits"
                )
        used = slice(None) if sizes.all() else sizes > 0
        marked = False if baselines is None else baselines[played]
        numbers = self._numbers[used]
        return ChoiceSet.of(self._packed[used], numbers, sizes[used], actions[played], marked)

    def _among(self, chosen: Any) -> Mask:
        """A mask over `choices`."""
        import pandas as pd

        table = self.choices
        if isinstance(chosen, pd.DataFrame):
            rows = chosen if "position" in chosen.columns else chosen.reset_index()
            if not {"position", "choice"} <= set(rows.columns):
                raise InputError("rows of choices need the columns position and choice")
            ours, theirs = (
                pd.MultiIndex.from_frame(each[["position", "choice"]]) for each in (table, rows)
            )
            return np.asarray(ours.isin(theirs))
        texts = np.atleast_1d(chosen)
        if texts.dtype == bool:
            return _aligned(chosen, table.index, "choice")
        named = table["choice"].isin(texts).to_numpy()
        if len(table) and not named.any():
            like = table["choice"].iloc[-1]
            raise InputError(f"no position has the choice {quoted(chosen)}; write it like '{like}'")
        return named

    @cached_property
    def _listed(self) -> tuple[Counts, Counts]:
        """How many choices each position has, and all their actions."""
        list_choices, sizes, actions = native(choice_lister(self._setup.game)), [], []
        for rows in self._batches():
            list_choices(rows, np.zeros(0, np.int64))
            sizes.append(rows["choices"].copy())
            actions.append(np.zeros(sizes[-1].sum(), np.int64))
            list_choices(rows, actions[-1])
        return np.concatenate(sizes), np.concatenate(actions)

    def _owners(self) -> Counts:
        return np.arange(len(self)).repeat(self._listed[0])

    def _feature_columns(self) -> Columns:
        writer, origin = self._decision.position_features, () if self.seed is None else _ORIGIN

        def columns(rows: Rows) -> Columns:
            each = np.arange(len(rows))
            return {name: rows[name] for name in origin} | self._columns(writer, rows, each, each)

        return {**_stacked(map(columns, self._batches())), "choice_count": self._listed[0]}

    def _choice_columns(self) -> Columns:
        writer, owners, actions = self._decision.action_features, self._owners(), self._listed[1]

        def columns(first: int, rows: Rows) -> Columns:
            own = slice(*owners.searchsorted([first, first + len(rows)]))
            return self._columns(writer, rows, owners[own] - first, actions[own])

        parts = (columns(index * BATCH, rows) for index, rows in enumerate(self._batches()))
        return {
            "position": self._numbers[owners],
            "choice": each_distinct(self._decision.spell, actions),
            **_stacked(parts),
        }

    def _columns(self, writer: RowWriter, rows: Rows, owners: Counts, actions: Counts) -> Columns:
        game = self._setup.game
        views = np.ascontiguousarray(game.facets.positions.views(rows))
        found = written(writer, views, owners, actions)
        numbers = {name: found[name] for name in found.dtype.names or ()}
        wide = {name: each.astype(int) for name, each in numbers.items() if each.dtype != bool}
        columns = writer.cards(views, owners, actions) | numbers | wide
        if writer is self._decision.action_features:
            return columns | OwnColumns(game, True)(self._setup.decision, views, owners, actions)
        return columns

    @property
    def _decision(self) -> Decision[Any]:
        return self._setup.game.decisions[self._setup.decision]

    def _batches(self) -> Iterator[Rows]:
        for start in range(0, max(len(self), 1), BATCH):
            yield self._packed[start : start + BATCH].unpack()


def _stacked(parts: Iterable[Columns]) -> Columns:
    """Each part is copied as it comes, since a column may be a view of all its unpacked rows."""
    copies = [{name: np.array(column) for name, column in part.items()} for part in parts]
    return {name: np.concatenate([part[name] for part in copies]) for name in copies[0]}


def _aligned(mask: Any, index: Any, row: str) -> Mask:
    labels = getattr(mask, "index", None)
    if np.shape(mask) != (len(index),) or not (
        labels is None or callable(labels) or np.array_equal(labels, index)
    ):
        raise InputError(
            f"a mask needs a value for each {row} here, in order: {len(index):,} of them"
        )
    return np.asarray(mask)


def _query(features: "pd.DataFrame", text: str) -> Any:
    try:
        mask = features.eval(text, local_dict={}, global_dict={})
    except Exception as error:  # pandas passes on whatever the expression raises.
        names = ", ".join(features.columns)
        raise InputError(f"cannot select by {quoted(text)}: {error}; there are {names}") from None
    if np.asarray(mask).dtype != bool:
        raise InputError(f"{quoted(text)} is not a condition, such as 'stock_size == 0'")
    return mask


def joined(parts: Sequence[Positions]) -> Positions:
    packed = PackedRows.joined([part._packed for part in parts])
    return Positions(parts[0]._setup, packed, np.concatenate([part._numbers for part in parts]))
