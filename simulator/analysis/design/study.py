"""`design`: which smallest change of rules gives us the game that we want?"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Unpack

from simulator.analysis.design.answers import ranked_designs
from simulator.analysis.design.gauges import measures_of
from simulator.analysis.design.goals import read_goals
from simulator.analysis.design.result import Designs, Effort, rule_file_path
from simulator.analysis.design.search import MOST_ANSWERS, Search, search_effort
from simulator.analysis.design.space import MOST_CANDIDATES, Wanted, count_candidates, steps_for
from simulator.analysis.design.trials import TODAY, DesignSettings, Trials
from simulator.analysis.shared.metrics import COMEBACK
from simulator.analysis.shared.paired import round_effort
from simulator.analysis.shared.value_lists import several, typed_values
from simulator.analysis.study import RunOptions, begin, execute, not_given, whole_option
from simulator.analysis.variants.levels import SKILL
from simulator.analysis.variants.measures import MINUTES, SEAT_ADVANTAGE, STALEMATES
from simulator.analysis.variants.study import Players, left_out, planned, read_pace
from simulator.core.contract.game import find_game
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import Whole
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.runs.execution.runner import Runner

MOST_KEYS = Whole(1, 8)
_USUAL_MOST = 3
_MOST_SINGLES = 24
_OF_SINGLES = 0.4  # of the usual games, as there are so many
_FEWEST_GAMES = 20


def design(
    game: str,
    *,
    want: str | Sequence[str] = (),
    change: Wanted = None,
    most: int | None = None,
    seats: Players = None,
    turn_seconds: float | None = None,
    deal_seconds: float | None = None,
    write: str | os.PathLike[str] | None = None,
    games: int | float | str | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Designs:
    """Search changes of up to `most` keys for the fewest and mildest that meet the goals.

    `want` has goals such as `"minutes<=0.75x"`, `"win_rate[0]>=25%"` or `"skill=max"`. With none,
    single changes are ranked by each measure. `change` names the keys that may vary, each as
    `"skip"` or `"stock=4,8,16"`, or is a dict; by default, they are what households vary. `seats`
    and the seconds are as for `variants`. `games` is the effort for each answer's last measurement,
    and the search takes up to 26 times as many. `write` names a rule file for the best.
    """
    begin(options, design)
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    pace = read_pace(found, turn_seconds, deal_seconds)
    table = planned(found, [rule_set], seats, players, games, pace)
    known = {name: measure for name, (_, measure) in measures_of(table).items()}
    goals = read_goals(list(several(want or ())), known)
    if any(goal.measure.startswith(COMEBACK) for goal in goals) and not found.comebacks.half_way(
        rule_set
    ):
        raise InputError(
            "games have no half-way under these rules, and so no comebacks; give another goal"
        )
    steps = steps_for(found, rule_set, change)
    keys = whole_option("most", most, MOST_KEYS, _USUAL_MOST)
    if goals and (count := count_candidates(steps, keys)) > MOST_CANDIDATES:
        raise InputError(
            f"that makes {count:,} candidates, and the limit is {MOST_CANDIDATES:,}; give a "
            "smaller --most, or fewer keys and values with --change"
        )
    if write is not None:
        rule_file_path(write)
    effort = table.games if goals or games is not None else round_effort(table.games * _OF_SINGLES)
    if games is not None and effort < _FEWEST_GAMES:
        raise InputError(f"games must be at least {_FEWEST_GAMES}, as fewer tell nothing apart")
    effort = max(effort, _FEWEST_GAMES)
    asked = (
        [
            f"{key}={','.join(typed_values(key, each))}" if each is not None else key
            for key, each in change.items()
        ]
        if isinstance(change, Mapping)
        else [*map(str, several(change or ()))]
    )
    study = DesignStudy(
        replace(table, games=_FEWEST_GAMES), goals, steps, keys, effort, tuple(asked)
    )
    unset = left_out(seats, players, games, turn_seconds, deal_seconds) | {
        "random",
        "sensible",
        "strong",
        "boldness",
    }
    unset |= not_given(rules=rules, goals=want, steps=change, changes=change, most=most)
    designs = execute(study, unset, **options)
    if write is not None and designs.designs and not designs.partial:
        designs.write(write)
    return designs


@dataclass(frozen=True)
class DesignStudy(DesignSettings):
    kind: ClassVar[str] = "design"

    def run(self, runner: Runner) -> Designs:
        plan = replace(self, table=replace(self.table, games=self.games))
        trials = Trials(plan, runner, self._measures())
        answers = MOST_ANSWERS if self.goals else _MOST_SINGLES
        runner.expect(
            int(self.games * (search_effort(len(trials.candidates)) + 1.3 * (1 + answers)))
        )
        search = Search(plan, runner, trials)
        picked = search.answers() if self.goals else search.most_telling(_MOST_SINGLES)
        played = list(dict.fromkeys([TODAY, *picked]))
        table = replace(plan.table, variants=tuple(map(trials.variant, played)))
        found = table.findings(runner, trials.tables)
        boldness = {
            played.index(each): max(
                (plan.steps[at].boldness for at in trials.steps_of(each)), default=0
            )
            for each in picked
        }
        designs = ranked_designs(plan, found, boldness)
        tried = [
            {name: value for name, (value, _) in each.items()}
            for at, each in trials.found.items()
            if at != TODAY
        ]
        effort = Effort(len(trials.candidates) - 1, tried, trials.games)
        return Designs(plan, found, designs, effort, runner.seed, runner.interrupted)

    def _measures(self) -> list[str]:
        """Those that the search goes by."""
        if self.goals:
            return [*(goal.measure for goal in self.goals), *self.stalls]
        own = ["win_rate[0]"] if self.table.seats else []
        return [MINUTES, SKILL, *own, COMEBACK, SEAT_ADVANTAGE, "decisions", STALEMATES]
