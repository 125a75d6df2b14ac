"""The result of `design`."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.axes import Axes as Axes
from pandas import DataFrame as DataFrame

from simulator.analysis.design.answers import STALLS, Design
from simulator.analysis.design.trials import DesignSettings
from simulator.analysis.display.blocks import Block, Code, Picture, Table, Verdict, listed
from simulator.analysis.display.figures import change_heading, figure
from simulator.analysis.display.trade_off import ANYWHERE, draw_trade_off
from simulator.analysis.shared.result import (
    Result,
    Source,
    as_options,
    frame_columns,
    tidy,
    writable,
    write_output,
)
from simulator.analysis.variants import telling
from simulator.analysis.variants.findings import Findings
from simulator.analysis.variants.levels import GAMES_TO_LEAD, SKILL
from simulator.analysis.variants.measures import MINUTES
from simulator.core.notation.errors import InputError, counted, quoted
from simulator.core.notation.specs import command_line
from simulator.core.notation.value_types import as_text
from simulator.core.rules.rule_sets import write_rule_file

_MOST_RANKED = 4  # each way, for each measure
_STOPPED = "It was stopped before any answer was measured."
_NONE_PLAYABLE = "No such change can be played at this table."


class Effort(NamedTuple):
    candidates: int
    tried: Sequence[Mapping[str, float]]
    """For each that was played in the search, its measures there."""
    games: int
    """In the search."""


def rule_file_path(typed: str | os.PathLike[str], content: str | None = None) -> Path:
    """A file that is there is never replaced, unless by the very same."""
    path = writable(typed, "a rule file", (".toml",))
    if path.is_file() and path.read_text("utf-8", "replace") != content:
        raise InputError(f"{quoted(str(typed))} is there already; give another name, or remove it")
    return path


class Designs(Result):
    def __init__(
        self,
        plan: DesignSettings,
        found: Findings,
        designs: Sequence[Design],
        effort: Effort,
        seed: int,
        partial: bool,
    ) -> None:
        super().__init__(seed, partial)
        self.designs = designs
        """Best first. Each has `rules`, `changes`, `words` and `meets`."""
        self._plan, self._found, self._effort = plan, found, effort
        self._goal_measures = list(dict.fromkeys(goal.measure for goal in plan.goals))

    def write(self, path: str | os.PathLike[str], number: int = 1) -> None:
        """Save a design, by default the best, as a rule file."""
        if not 1 <= number <= len(self.designs):
            raise InputError(f"there is no design {number}; there are {len(self.designs)}")
        game, rules = self._found.game, self._found.variants[self.designs[number - 1].place].rules
        text = write_rule_file(game.schema, rules, game.title)
        write_output(rule_file_path(path, text), text.encode())

    def summary(self) -> "DataFrame":
        """One row for each design and measure, with its difference from today's rules."""
        return tidy(
            {"design": number, "rules": each.rules, "meets": each.meets, "measure": name}
            | frame_columns(findings[each.place]._asdict())
            for number, each in enumerate(self.designs, 1)
            for name, findings in self._found.of.items()
        )

    def to_dict(self) -> dict[str, Any]:
        found, effort = self._found, self._effort
        confirming = sum(each.games for each in found.seatings) * len(found.variants)
        return {
            **self._header(),
            **telling.company_fields(found),
            "goals": [goal.text for goal in self._plan.goals],
            "candidates": effort.candidates,
            "tried": len(effort.tried),
            "games_played": effort.games + confirming,
            "today": found.fields(0),
            "designs": [
                {
                    **{
                        name: getattr(each, name) for name in ("rules", "changes", "words", "meets")
                    },
                    "meets_clearly": each.is_clear,
                    "misses": each.misses,
                    "headline": self._headline(each),
                    "measures": found.fields(each.place),
                }
                for each in self.designs
            ],
            "rankings": {name: [each.rules for each in self._by(name)] for name in self._ranked()},
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The trade-off between two measures: the first goals', or else length and skill."""
        names = [*self._goal_measures, MINUTES, SKILL]
        if self._found.game.length in names:
            names.remove(MINUTES)
        across, up = [SKILL if each == GAMES_TO_LEAD else each for each in dict.fromkeys(names)][:2]
        up = MINUTES if up == across else up
        scatter = telling.trade_off(self._found, self._legend(), across, up)
        others = [
            (each[across], each[up]) for each in self._effort.tried if {across, up} <= each.keys()
        ]
        scatter = scatter._replace(others=others, wanted=(self._wanted(across), self._wanted(up)))
        notes = ["95% intervals", *["shaded: the goals"] * (scatter.wanted != (ANYWHERE, ANYWHERE))]
        return draw_trade_off(
            ax,
            "The trade-off",
            "; ".join(notes + ["dots: others, roughly measured"] * bool(others)),
            scatter,
        )

    def _wanted(self, name: str) -> tuple[float, float]:
        today = self._found.of[name][0].value.value
        bounds = [
            (g.way, g.threshold(today))
            for g in self._plan.goals
            if g.measure == name and g.bound is not None
        ]
        least = max((each for way, each in bounds if way > 0), default=-math.inf)
        return least, min((each for way, each in bounds if way < 0), default=math.inf)

    def _legend(self) -> dict[int, str]:
        return {0: "today"} | {each.place: _keys(each) for each in self.designs if each.place}

    def _pictures(self) -> Sequence[Picture]:
        return [
            Picture(
                "The trade-off between two measures", self.plot, legend=[*self._legend().values()]
            )
        ]

    def _ranked(self) -> list[str]:
        """With no goal, the measures by which the changes are ranked."""
        measures = () if self._plan.goals else telling.shown(self._found).values()
        return [
            each.name for each in measures if each.is_told and each.name != self._found.game.length
        ]

    def _by(self, name: str) -> list[Design]:
        known = [
            each for each in self.designs if self._found.of[name][each.place].difference.is_known
        ]
        return sorted(known, key=lambda each: self._found.of[name][each.place].difference.value)

    def _headline(self, design: Design) -> str:
        first = [SKILL if each == GAMES_TO_LEAD else each for each in self._goal_measures]
        return telling.headline(self._found, design.place, first) if design.place else ""

    def _blocks(self) -> Sequence[Block]:
        found, effort = self._found, self._effort
        table = f"{found.game.title}, {self._plan.rules.label} rules, {found.players} players"
        count = max(len(effort.tried), len(self.designs))
        tried = f"{count:,} of {counted(effort.candidates, 'candidate')} tried"
        heading = f"{table}: {self._with_seed(tried)}"
        if not found.games or not self.designs:
            return [heading, Verdict(_STOPPED if self.partial else _NONE_PLAYABLE)]
        fresh = (
            f"Each figure is from {counted(found.games, 'game')} that played no part in the search."
        )
        remarks = " ".join([fresh, *telling.remarks(found)])
        body = self._answers() if self._plan.goals else self._rankings()
        return [heading, *body, remarks]

    def _answers(self) -> Iterator[Block]:
        found, best = self._found, self.designs[0]
        yield Verdict(self._verdict())
        answers = [
            f"Design {number}: {each.words} ({_keys(each)})\n"
            f"{self._headline(each)} {self._standing(each)}"
            for number, each in enumerate((each for each in self.designs if each.place), 1)
        ]
        yield from answers[:1]
        yield from self._pictures()
        yield from answers[1:]
        yield telling.on_pace(found)
        names = {
            place: f"design {at}" if at else "today" for at, place in enumerate(self._legend())
        }
        yield from telling.tables(found, names, self._goal_measures)
        if best.place:
            yield "To keep one as a rule file, give --write, or:"
            yield Code(
                command_line(["upcard", "rules", found.game.name, best.rules, "--format", "toml"])
                + " > ours.toml"
            )

    def _verdict(self) -> str:
        found, best = self._found, self.designs[0]
        wishes = (
            goal.in_words(found.measures[goal.measure], found.of[goal.measure][0].value.value)
            for goal in self._plan.goals
        )
        wanted = f"You want {listed(list(wishes))}."
        if best.meets and not best.place:
            return f"{wanted} Your rules need no change for that."
        if best.meets:
            return f"{wanted} The best change is {_keys(best)}."
        within = f"No change of up to {counted(self._plan.most, 'key')} was found that gives that"
        return f"{wanted} {within}. The nearest is {_keys(best)}."

    def _standing(self, design: Design) -> str:
        if design.meets:
            is_bounded = any(goal.bound is not None for goal in self._plan.goals)
            return (
                "It meets the goals." if design.is_clear else "It meets the goals, but within luck."
            ) * is_bounded
        goals = [each for each in design.misses if each != STALLS]
        return f"It misses {listed(goals)}. " * bool(goals) + "More games stall under it." * (
            STALLS in design.misses
        )

    def _rankings(self) -> Iterator[Block]:
        found = self._found
        for name in (each for each in (MINUTES, SKILL, "win_rate[0]") if each in self._ranked()):
            measure, ends = found.measures[name], self._clear_ends(name, 1)
            told = (
                f"With {_keys(each)}, {telling.clause(found, measure, each.place)}."
                for each in ends
            )
            yield from [Verdict("\n".join(told))] if ends else ()
        yield telling.on_pace(found)
        yield from self._pictures()
        unmoved = []
        for name in self._ranked():
            label, percent, signed = found.measures[name].scale
            rows = [
                [
                    _keys(each),
                    figure(own.value, percent=percent, change=signed),
                    figure(own.difference, percent=percent, change=True),
                ]
                for each in self._clear_ends(name, _MOST_RANKED)
                for own in [found.of[name][each.place]]
            ]
            today = figure(found.of[name][0].value, percent=percent, change=signed)
            header = ["Change", "Value", change_heading("Difference", percent)]
            yield from [Table(f"{label}: {today} today", header, rows)] if rows else ()
            unmoved += [] if rows else [found.measures[name].noun]
        yield from [f"No clear change: {listed(unmoved)}."] if unmoved else ()

    def _clear_ends(self, name: str, count: int) -> list[Design]:
        """Those that lower the measure most, and those that raise it most."""
        signs = {
            each.place: self._found.of[name][each.place].difference.sign for each in self.designs
        }
        lower, higher = (
            [each for each in self._by(name) if signs[each.place] == way] for way in (-1, 1)
        )
        return [*lower[:count], *higher[-count:]]

    def _source(self) -> Source:
        plan = self._plan
        words = as_options(
            want=[goal.text for goal in plan.goals], change=list(plan.changes), most=plan.most
        )
        return Source(
            "design",
            self._found.game,
            [plan.rules],
            [*telling.own_options(self._found), *words],
            plan.games,
        )


def _keys(design: Design) -> str:
    return (
        ", ".join(f"{key}={as_text(value)}" for key, value in design.changes.items()) or "no change"
    )
