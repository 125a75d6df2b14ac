"""Sets what the coach expects beside what happens from the real cards, in the same positions.

An error is the first less the second. It exits with 1 if an error that has a floor is beyond it.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import simulator
from simulator.core.contract.game import find_game

STAGE_SLACK = 1.5
"""No stage may be clearly beyond so many times the floor."""
WHOLE, CUT = "error", "error if cut"
"""Of games that are played to the end, and of those that are cut short, which give only gains."""
_MOST_CHOICES = 24  # of one position
_GAMES = 2  # for each choice. More positions tell more than more games do


class Table(NamedTuple):
    game: str
    seat: str
    players: int = 2
    rules: str = "standard"
    positions: int = 20_000
    floors: dict[str, float] = {}  # noqa: RUF012
    """By row: the most that its error may be, in points or in games of 100."""

    @property
    def name(self) -> str:
        return f"{self.game} {self.rules} {self.players} x {self.seat}"


class Kinds(NamedTuple):
    """Choices of one decision, in groups. Each is measured from `base` or the sensible one."""

    decision: str
    label: Callable[[pd.DataFrame], Any]
    base: tuple[str, ...] = ()
    effort: float = 0.25


class Plan(NamedTuple):
    decision: str
    """At which positions are valued."""
    share: float
    unit: float
    stages: Callable[[pd.DataFrame], Any]
    kinds: list[Kinds]


def _first_that_holds(**labels: Any) -> Any:
    return np.select(list(labels.values()), [each.replace("_", " ") for each in labels], "other")


def _palace_plays(rows: pd.DataFrame) -> Any:
    kinds = {"pick_up": rows.picks_up, "play_a_wild": rows.wild, "split_a_rank": rows.splits}
    return _first_that_holds(**kinds, play_higher=rows["rank"] > 0)


def _takes(rows: pd.DataFrame) -> Any:
    names = ["take 1", "take 2", "take 3 or 4", "take 5 or more"]
    return pd.cut(rows.cards, [0, 1, 2, 4, np.inf], labels=names).astype(str)


def _discards(rows: pd.DataFrame) -> Any:
    feeds = rows.completes_pile | rows.completes_known | rows.lays_off
    return _first_that_holds(
        discard_what_they_can_use=feeds,
        discard_a_connected_card=rows.connected,
        discard_a_loose_card=~rows.connected,
    )


def _laps(rows: pd.DataFrame) -> Any:
    names = ["laps 1 and 2", "laps 3 to 6", "laps 7 to 12", "laps from 13"]
    return pd.cut(rows.lap, [0, 2, 6, 12, np.inf], labels=names).astype(str)


def _palace_stages(rows: pd.DataFrame) -> Any:
    return _first_that_holds(
        early_in_the_stock=rows.stock_size > 12,
        late_in_the_stock=rows.stock_size > 0,
        after_the_stock_with_over_8_cards=rows.cards_left > 8,
        after_the_stock_with_8_or_fewer=rows.cards_left <= 8,
    )


PLANS = {
    "palace": Plan(
        "play",
        0.02,
        100,
        _palace_stages,
        [
            Kinds("play", _palace_plays, effort=0.1),
            Kinds("swap", lambda rows: "another swap", effort=0.01),
        ],
    ),
    "rummy": Plan(
        "draw",
        0.05,
        1,
        _laps,
        [
            Kinds("draw", _takes, ("stock", "pass"), effort=1),
            Kinds(
                "meld", lambda rows: np.where(rows.cards > 0, "another play", "hold"), effort=0.1
            ),
            Kinds("discard", _discards, effort=0.05),
        ],
    ),
}
VALUE, LATE, DEEP = "value", "value after the stock", "gain: take 5 or more"
_ORDINARY = {name: find_game(name).baselines.ordinary for name in PLANS}
TABLES = [
    Table("rummy", "master", positions=200_000, floors={VALUE: 4, DEEP: 6}),
    Table("rummy", "master", 4, positions=60_000, floors={VALUE: 2}),
    Table("rummy", _ORDINARY["rummy"], positions=150_000, floors={VALUE: 2}),
    Table("rummy", _ORDINARY["rummy"], 4),
    Table("rummy", "expert"),
    Table("rummy", "master", rules="family"),
    Table("rummy", "master", rules="pagat"),
    Table("palace", "master", positions=300_000, floors={LATE: 0.7}),
    Table("palace", "master", 4, positions=60_000),
    Table("palace", _ORDINARY["palace"], positions=200_000),
    Table("palace", _ORDINARY["palace"], 4, positions=200_000),
    Table("palace", "expert", positions=100_000),
    Table("palace", "master", rules="pub", positions=60_000),
]


class Calibration:
    def __init__(self, table: Table, effort: float, seed: int, hidden: str = "inferred") -> None:
        self._table, self._plan, self._effort = table, PLANS[table.game], effort
        self._seed, self._hidden = seed, hidden

    def _sample(self, decision: str, effort: float) -> Any:
        table = self._table
        return simulator.sample_positions(
            table.game,
            decision,
            max(round(table.positions * effort * self._effort), 100),
            seats=table.seat,
            players=table.players,
            rules=table.rules,
            share=1 if decision == "swap" else self._plan.share,
            seed=self._seed,
            progress=False,
        )

    def _both_ways(
        self, positions: Any, column: str, metrics: tuple[Any, Any] = (None, None), **keys: Any
    ) -> pd.DataFrame:
        """A row for each choice. The ways share no luck."""
        keys |= {"seats": self._table.seat, "games": _GAMES, "progress": False}
        ways: dict[str, dict[str, Any]] = {
            "happened": {"hidden": "real", "metric": metrics[1]},
            WHOLE: {"hidden": self._hidden, "metric": metrics[0]},
        }
        if (
            column == "difference"
            and self._table.seat == find_game(self._table.game).baselines.strong
        ):
            ways[CUT] = ways[WHOLE] | {"cut": True}
        found = {
            name: positions.evaluate(seed=self._seed + step, **way, **keys).summary()
            for step, (name, way) in enumerate(ways.items(), 1)
        }
        rows: pd.DataFrame = found[WHOLE].assign(**{k: each[column] for k, each in found.items()})
        return rows.join(positions.features["game"], on="position")

    def values(self) -> Iterator[dict[str, Any]]:
        """Of the move that was played."""
        positions = self._sample(self._plan.decision, 1)
        played = positions.chosen_by(self._table.seat, seed=self._seed, progress=False)
        rows = self._both_ways(positions, "value", choices=played)
        features = positions.features.loc[rows.position]
        yield from _means(rows, VALUE, self._plan.unit)
        if self._table.game == "palace":
            yield from _means(rows[features.stock_size.to_numpy() == 0], LATE, self._plan.unit)
        yield from _means(
            rows, "  " + pd.Series(self._plan.stages(features)).to_numpy(), self._plan.unit
        )

    def gains(self, first_only: bool = False) -> Iterator[dict[str, Any]]:
        sensible = find_game(self._table.game).baselines.sensible
        for kinds in self._plan.kinds[: 1 if first_only else None]:
            positions = self._sample(kinds.decision, kinds.effort)
            base: Any = list(kinds.base) or positions.chosen_by(
                sensible, seed=self._seed, progress=False
            )
            is_base = positions.choices.choice.isin(base) if kinds.base else base
            few = positions.choices.groupby("position").cumcount() < _MOST_CHOICES
            rows = self._both_ways(positions, "difference", choices=few, baseline=is_base)
            rows = rows[~is_base[rows.index]]
            yield from _means(
                rows, "gain: " + pd.Series(kinds.label(rows), rows.index), self._plan.unit
            )

    def outlooks(self) -> Iterator[dict[str, Any]]:
        """Rummy's guess at the chance of winning, against whole games, by the lead so far."""
        positions = self._sample(self._plan.decision, 0.1)
        played = positions.chosen_by(self._table.seat, seed=self._seed, progress=False)
        rows = self._both_ways(positions, "value", ("outlook", "win_rate"), choices=played)
        lead = positions.features.lead[rows.position].to_numpy()
        names = [
            "over 150 behind",
            "up to 150 behind",
            "level",
            "up to 150 ahead",
            "over 150 ahead",
        ]
        groups = pd.cut(lead, [-np.inf, -151, -1, 0, 150, np.inf], labels=names).astype(str)
        yield from _means(rows, "outlook in 100: " + pd.Series(groups).to_numpy(), 100)


def _means(rows: pd.DataFrame, labels: Any, unit: float) -> Iterator[dict[str, Any]]:
    for name, own in rows.assign(row=labels).groupby("row"):
        row = {"row": name, "choices": len(own), "happened": unit * own.happened.mean()}
        for way in own.columns.intersection([WHOLE, CUT]):
            error = simulator.mean_by(own, own[way] - own.happened).iloc[0]
            row[way] = unit * error["mean"]
            row[f"± {way}"] = unit * (error["mean_high"] - error["mean_low"]) / 2
        yield row


def verdict(table: Table, row: dict[str, Any]) -> str:
    """Of the worse way to play on. Blank if the row has no floor."""
    errors = [(abs(row[way]), row[f"± {way}"]) for way in (WHOLE, CUT) if way in row]
    if row["row"].startswith(" ") and (floor := table.floors.get(VALUE, table.floors.get(LATE))):
        is_beyond = any(size - margin > STAGE_SLACK * floor for size, margin in errors)
        return "MISSED" if is_beyond else ""
    if (floor := table.floors.get(row["row"])) is None:
        return ""
    size, margin = map(max, zip(*errors, strict=True))
    if size > floor:
        return f"MISSED {floor:g}"
    return f"within {floor:g}" + ", but the margin is too wide" * bool(3 * margin > floor)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/calibrate", description=__doc__)
    parser.add_argument("words", nargs="*", help="only tables whose names have all of these")
    parser.add_argument("--effort", type=float, default=1, help="times the usual positions")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--hidden", choices=("inferred", "even"), default="inferred")
    parser.add_argument("--floors", action="store_true", help="only tables that have floors")
    asked, is_missed = parser.parse_args(), False
    for table in TABLES:
        if not set(asked.words) <= set(table.name.split()) or (asked.floors and not table.floors):
            continue
        calibration = Calibration(table, asked.effort, asked.seed, asked.hidden)
        outlooks = calibration.outlooks() if table.game == "rummy" else ()
        rows = [*calibration.values(), *calibration.gains(), *outlooks]
        found = pd.DataFrame(rows).set_index("row").rename_axis(None)
        found[""] = [verdict(table, row) for row in rows]
        is_missed |= any(each.startswith("MISSED") for each in found[""])
        print(
            f"{table.name}\n{found.to_string(na_rep='', float_format='{:.2f}'.format)}\n",
            flush=True,
        )
    sys.exit(int(is_missed))


if __name__ == "__main__":
    main()
