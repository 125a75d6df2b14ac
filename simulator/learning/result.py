"""What `learn` found: the new player, how it does on fresh deals, and how it got there."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

from simulator.analysis.display import charts
from simulator.analysis.display.blocks import Axes, Block, Code, DataFrame, Picture, Table
from simulator.analysis.display.figures import figure
from simulator.analysis.shared.metrics import WIN_RATE
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    json_fields,
    tidy,
)
from simulator.analysis.statistics.intervals import Estimate, wilson
from simulator.core.contract.game import Game
from simulator.core.notation.errors import counted
from simulator.core.notation.specs import command_line
from simulator.core.rules.schema import RuleSet
from simulator.learning.training import Log, Schedule
from simulator.network.player import MASTER, WEIGHTS
from simulator.runs.matches.match import PARTNERSHIPS


class LearnSettings(NamedTuple):
    game: Game
    rules: RuleSet
    players: int
    start: str
    against: Sequence[str]
    self_play: bool
    varied: float
    schedule: Schedule

    def provenance(self, log: Log, seed: int) -> dict[str, Any]:
        """What the weights say of this run. It names no folder, as weights are passed on."""
        return {
            "upcard_version": version("upcard"),
            "rules": self.game.schema.spec(self.rules),
            "players": self.players,
            "against": [label.partition(f"{WEIGHTS}=")[0].rstrip(":,") for label in self.against],
            "self_play": self.self_play,
            "varied": self.varied,
            "learning_rate": self.schedule.learning_rate,
            "exploration": self.schedule.exploration,
            "seed": seed,
            "games": log.games,
            "decisions": log.decisions,
        }


class Trial(NamedTuple):
    """The new player in one seat, or on one side, at a table of one opponent."""

    against: str
    win_rate: float
    low: float
    high: float
    games: int
    unfinished: int

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.win_rate, self.low, self.high)


def stretch_line(plan: LearnSettings, log: Log) -> str:
    point, done = log.curve[-1], f"{log.share_done(plan.schedule):.0%}"
    rate = figure(wilson(point["wins"], point["measured"]), percent=True)
    won = f", winning {rate} against {plan.against[0]}" if point["measured"] else ""
    return f"{done} trained: {counted(log.games, 'game')}{won}."


class Learning(Result):
    def __init__(
        self,
        plan: LearnSettings,
        folder: str,
        log: Log,
        trials: Sequence[Trial],
        seed: int,
        partial: bool,
    ) -> None:
        self.seed = seed
        self.partial = partial
        self._plan = plan
        self._folder = folder
        self._log = log
        self._trials = trials
        points = (point for point in log.curve if point["measured"])
        self._curve = {each["games"]: wilson(each["wins"], each["measured"]) for each in points}

        self.spec: str = f"{MASTER}:{WEIGHTS}={folder}"
        """The new player, as `--seat` takes it."""

    def summary(self) -> DataFrame:
        """A row for each opponent: the new player's win rate against it, on fresh deals."""
        return tidy(self._rows(frame_columns))

    def curve(self) -> DataFrame:
        """A row for each tenth of the training: its win rate then, against the first opponent.

        These are the games that it learned from, in which it also tries actions that it doubts.
        """
        return tidy(self._points(frame_columns))

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._header(),
            "players": self._plan.players,
            "start": self._plan.start,
            "spec": self.spec,
            "games": self._log.games,
            "decisions": self._log.decisions,
            "trials": self._rows(json_fields),
            "curve": self._points(json_fields),
        }

    def plot(self, ax: "Axes | None" = None) -> Axes:
        """The learning curve."""
        note = f"In training, against {self._plan.against[0]}; 95% intervals"
        lines = {"Learner": list(self._curve.values())}
        games = list(self._curve)
        return charts.curves(
            ax, "How it learned", note, "Games", games, lines, WIN_RATE.scale, self._fair_share()
        )

    def plot_trials(self, ax: "Axes | None" = None) -> Axes:
        """The win rate against each opponent."""
        rows = [(trial.against, trial.estimate) for trial in self._trials]
        title, note = "How the new player does", "Fresh deals, 95% intervals"
        return charts.intervals(ax, title, note, rows, WIN_RATE.scale, self._fair_share())

    def _fair_share(self) -> float:
        plan = self._plan
        return 1 / (PARTNERSHIPS if plan.game.has_partners(plan.rules) else plan.players)

    def _rows(self, spelled: Any) -> list[dict[str, Any]]:
        return [
            {"against": trial.against, **spelled({"win_rate": trial.estimate})}
            | {"games": trial.games, "unfinished": trial.unfinished}
            for trial in self._trials
        ]

    def _points(self, spelled: Any) -> list[dict[str, Any]]:
        return [{"games": n, **spelled({"win_rate": rate})} for n, rate in self._curve.items()]

    def _pictures(self) -> Sequence[Picture]:
        curve = Picture("The win rate in training, as the games go by", self.plot)
        opponents = [trial.against for trial in self._trials]
        trials = Picture("The win rate against each opponent", self.plot_trials, opponents)
        return ([curve] if self._curve else []) + ([trials] if self._trials else [])

    def _blocks(self) -> Sequence[Block]:
        plan = self._plan
        table = f"{plan.game.title}, {plan.rules.label} rules, {plan.players} players"
        effort = f"trained from {plan.start} on {counted(self._log.games, 'game')}"
        blocks: list[Block] = [f"{table}: {self._with_seed(effort)}"]
        if self._curve:
            points = [[f"{n:,}", figure(rate, percent=True)] for n, rate in self._curve.items()]
            title = f"In training, against {plan.against[0]}"
            blocks.append(Table(title, ["Games so far", "Win rate"], points, labels=0))
        rows = [
            [t.against, figure(t.estimate, percent=True), f"{t.games:,}", f"{t.unfinished:,}"]
            for t in self._trials
        ]
        header = ["Against", "Win rate", "Games", "Unfinished"]
        blocks.append(Table("On fresh deals", header, rows) if rows else "It is not measured yet.")
        notes = f"An equal player would win {self._fair_share():.0%}. Intervals are 95%."
        return [*blocks, notes, Code(command_line(["--seat", self.spec]))]

    def _source(self) -> Source:
        plan, schedule = self._plan, self._plan.schedule
        words = as_options(out=self._folder, start=plan.start, players=plan.players)
        words += [] if plan.self_play else as_options(against=list(plan.against))
        words += as_options(varied=plan.varied) if plan.varied else []
        words += as_options(minutes=schedule.minutes) if schedule.minutes else []
        rates = {"learning-rate": schedule.learning_rate, "exploration": schedule.exploration}
        words += as_options(**rates)
        return Source("learn", plan.game, [plan.rules], words, schedule.games)
