"""`mean_by`: means over recorded rows, of which those from one game are not independent."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from simulator.analysis.shared.result import frame_columns
from simulator.analysis.statistics.intervals import Estimate, clustered_mean
from simulator.core.notation.errors import InputError, match_name, quoted, suggestion

Column = str | pd.Series
Key = tuple[Hashable, ...]

_UNKNOWN = Estimate(math.nan, math.nan, math.nan)


class _Group(NamedTuple):
    rows: int
    mean: Estimate
    residuals: pd.Series
    """By game: its sum, less what the mean would give for as many rows."""


def mean_by(
    rows: pd.DataFrame,
    column: Column,
    by: Column | Sequence[Column] | None = (),
    *,
    baseline: Hashable | None = None,
) -> pd.DataFrame:
    """The mean of a column for each group of rows, with a 95% interval.

    `rows` is `run.decisions`, `run.hands` or `run.games`, or any frame with their column `game`.
    The rows of a game share its deal and its result, so the interval takes games as the sample.
    A column is a name, or a Series such as `rows.seat == 0`.

    `baseline` is a value of the last column of `by`. Each group then has its `difference` from the
    group that has that value, and is the same in the other columns.
    """
    if not isinstance(rows, pd.DataFrame) or "game" not in rows:
        raise InputError("mean_by takes a DataFrame with a column `game`, such as run.decisions")
    values = _column(rows, column, "column")
    if not pd.api.types.is_numeric_dtype(values):
        raise InputError(f"{values.name} must hold numbers, or True and False, to have a mean")
    keys = [_column(rows, each, "by") for each in _listed(by)]
    names = ["group" if key.name is None else key.name for key in keys]
    estimates = ["mean"] if baseline is None else ["mean", "difference"]
    header = [*names, "rows", "games", *frame_columns(dict.fromkeys(estimates, _UNKNOWN))]
    if twice := [name for name in names if header.count(name) > 1]:
        raise InputError(f"the result would have two columns {quoted(twice[0])}; rename one in by=")
    groups = dict(_groups(values.astype(float), keys, rows["game"]))
    if baseline is not None:
        _check_baseline(baseline, names, groups)
    found = []
    for key, group in groups.items():
        row = [*key, group.rows, len(group.residuals), *group.mean]
        if baseline is not None:
            row += _difference(group, groups.get((*key[:-1], baseline)))
        found.append(row)
    return pd.DataFrame(found, columns=header)


def _listed(by: Any) -> list[Any]:
    if by is None:
        return []
    return [by] if isinstance(by, Column) or not isinstance(by, Iterable) else list(by)


def _column(rows: pd.DataFrame, given: object, argument: str) -> pd.Series:
    if isinstance(given, str):
        names = [name for name in rows.columns if isinstance(name, str)]
        return rows[match_name(given, names, "column")]
    if not isinstance(given, pd.Series):
        raise InputError(f"{argument}= takes a column's name or a Series, not {quoted(given)}")
    if given.index.equals(rows.index):
        return given
    if not given.index.is_unique or not rows.index.isin(given.index).all():
        raise InputError(f"a Series in {argument}= must have one value for each of the rows")
    return given.reindex(rows.index)


def _check_baseline(baseline: Hashable, names: Sequence[Hashable], keys: Iterable[Key]) -> None:
    if not names:
        raise InputError("baseline= is a value of the last column of by=, so give by= too")
    values = list(dict.fromkeys(key[-1] for key in keys))
    if not isinstance(baseline, Hashable) or baseline not in set(values):
        hint = suggestion("", map(str, values))
        raise InputError(f"the baseline {quoted(baseline)} is no value of {names[-1]}; {hint}")


def _groups(
    values: pd.Series, keys: Sequence[pd.Series], game: pd.Series
) -> Iterator[tuple[Key, _Group]]:
    is_rate = bool(values.dropna().between(0, 1).all())
    levels: list[Any] = [each.rename(None) for each in (*keys, game)]
    by_game = values.groupby(levels, observed=True).agg(["sum", "count"]).query("count > 0")
    if by_game.empty:
        return
    outer = [*range(len(keys))]
    parts: Any = by_game.groupby(level=outer, observed=True) if keys else [((), by_game)]
    for key, games in parts:
        sums, counts = games["sum"].to_numpy(), games["count"].to_numpy()
        mean = clustered_mean(sums, counts, is_rate)
        residuals = pd.Series(sums - mean.value * counts, games.index.get_level_values(-1))
        yield key, _Group(int(counts.sum()), mean, residuals)


def _difference(group: _Group, baseline: _Group | None) -> Estimate:
    """The two intervals combined as in Newcombe's method, with the correlation that comes from
    the games that have rows in both groups."""
    if baseline is None:
        return _UNKNOWN
    if group is baseline:
        return Estimate(0.0, 0.0, 0.0)
    ours, theirs = group.residuals, baseline.residuals
    spread = math.sqrt(ours.dot(ours) * theirs.dot(theirs))
    correlation = (ours * theirs).sum() / spread if spread else 0.0

    def margin(one: float, other: float) -> float:
        return math.sqrt(abs(one**2 + other**2 - 2 * correlation * one * other))

    a, b = group.mean, baseline.mean
    difference = a.value - b.value
    below = margin(a.value - a.low, b.high - b.value)
    above = margin(a.high - a.value, b.value - b.low)
    return Estimate(difference, difference - below, difference + above)
