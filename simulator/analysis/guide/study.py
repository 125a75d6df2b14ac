"""`guide`: how should a person play under these rules?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Unpack

import numpy as np

from simulator.analysis.guide.picking import (
    MOST_TIPS,
    PICKING_EFFORT,
    Chosen,
    GuideSettings,
    Picker,
    Sample,
    without,
)
from simulator.analysis.guide.result import Guide, Section, Standings, WrittenTip
from simulator.analysis.shared.contests import Contests, mean_length
from simulator.analysis.shared.metrics import find_metric
from simulator.analysis.shared.paired import challenge, round_effort
from simulator.analysis.statistics.intervals import Estimate
from simulator.analysis.study import RunOptions, begin, execute, refuse_storing
from simulator.core.contract.game import find_game
from simulator.core.notation.errors import InputError
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.policies.catalog import tip_book
from simulator.policies.strategy_specs import parse_strategies, parse_strategy, strategy_keys
from simulator.runs.execution.runner import Runner

FEWEST_GAMES = 20
_MOST_USUAL_GAMES = 100_000
_COACH_EFFORT = 0.25  # of the plan's games, as a coach may be slow


def guide(
    game: str,
    *,
    coach: str | None = None,
    against: str | Sequence[str] | None = None,
    metric: str = "win_rate",
    games: int | float | str | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Guide:
    """At most seven tips for these rules and this table, each with its worth on fresh deals.

    The candidates are the tips that play as `coach` does where the baseline does not. `against` is
    the field: each opponent fills a table of its own, and by default they are ordinary players.
    `games` is the effort for each tip's last measurement. Picking takes about 30 times as many.
    """
    begin(options, guide)
    refuse_storing(options, "guide")
    found = find_game(game)
    rule_set, levels = resolve_rules(found.schema, rules), found.baselines
    book = tip_book(found.name)
    baseline = parse_strategy(found, book.strategy)
    keys = strategy_keys(baseline)
    if any(tip.name not in keys for tip in book.tips):
        raise InputError(f"guide needs the built-in strategy {book.strategy}; rename your own")
    usual_field = list(dict.fromkeys([levels.sensible, levels.ordinary]))
    opponents = parse_strategies(found, against or usual_field)
    jit = options.get("jit", True)
    effort = FEWEST_GAMES if games is None else parse_games(games)
    if effort < FEWEST_GAMES:
        raise InputError(f"games must be at least {FEWEST_GAMES}, as fewer tell nothing apart")
    study = GuideStudy(
        book,
        tuple(challenge(found, rule_set, baseline, [each], players) for each in opponents),
        parse_strategy(found, levels.strong if coach is None else coach),
        find_metric(found, metric),
        effort,
        jit,
        sets_effort=games is None and jit,
    )
    return execute(study, **options)


@dataclass(frozen=True)
class GuideStudy(GuideSettings):
    kind: ClassVar[str] = "guide"

    sets_effort: bool = False
    """Whether `games` is still to be settled, by how long games are under these rules."""

    def run(self, runner: Runner) -> Guide:
        if self.sets_effort:
            return replace(self, games=self._usual_games(runner), sets_effort=False).run(runner)
        runner.expect(int(self.games * (PICKING_EFFORT + 2 * MOST_TIPS)))
        idle = self.game.idle_decisions(self.tables[0].rules)
        decisions = [each for each in self.book.questions if each not in idle]
        samples = [Sample(self, runner, self.coach, decision) for decision in decisions]
        samples = [each for each in samples if len(each)]
        if not samples and not runner.interrupted:
            raise InputError("nobody had a choice to make under these rules, so there are no tips")
        candidates = [each for sample in samples for each in sample.candidates()]
        contests = Contests(runner, self.tables, self.metric)
        chosen, worths = self._confirmed(contests, Picker(self, contests).pick(candidates))
        standings = self._standings(contests, chosen)
        if runner.interrupted:  # Tips that have not been measured are no guide at all.
            raise KeyboardInterrupt
        seen = samples[0].seen(0)
        examples = self._examples(runner, chosen, samples)
        sections = []
        for decision in decisions if chosen else ():  # The baseline's habits alone are no advice.
            tips = [
                WrittenTip.of(tip, chosen[tip.name], seen, examples[tip.name], worths[tip.name])
                for tip in self.tips_of(chosen)
                if tip.decision == decision
            ]
            habit = self.book.habit(seen, decision, len(tips))
            if tips or habit:
                sections.append(Section(decision, self.book.questions[decision], tips, habit))
        spec, terms = self.follower(chosen).label, self.book.terms(seen) if chosen else ""
        return Guide(self, spec, sections, terms, standings, len(candidates), runner.seed)

    def _usual_games(self, runner: Runner) -> int:
        games = self.book.effort / mean_length(runner, self.tables[0])
        return round_effort(min(max(games, FEWEST_GAMES), _MOST_USUAL_GAMES), digits=2)

    def _confirmed(self, contests: Contests, chosen: Chosen) -> tuple[Chosen, dict[str, Estimate]]:
        """What leaving out each tip costs. While one is in doubt, drop it and measure afresh."""
        while chosen:
            field = [chosen, *(without(chosen, name) for name in chosen)]
            means, _ = contests.against_field([self.follower(each) for each in field], self.games)
            losses = means.less(0).combined(-self.metric.better * np.eye(len(chosen)))
            worths = dict(zip(chosen, losses.each(), strict=True))
            doubtful = [name for name, worth in worths.items() if not worth.low > 0]
            if not doubtful:
                return chosen, worths
            chosen = without(chosen, min(doubtful, key=lambda name: worths[name].value))
        return chosen, {}

    def _standings(self, contests: Contests, chosen: Chosen) -> Standings:
        follower, games = self.follower(chosen), _COACH_EFFORT * self.games
        overall, own = contests.against_field([follower], self.games)
        means, _ = contests.against_field([self.coach, self.baseline], games)
        met = [table.lineup[1].plays_like(self.coach) for table in self.tables]
        if any(met):
            meeting = own.means().each()[met.index(True)]
        else:
            table = self.tables[0]
            match = challenge(self.game, table.rules, follower, [self.coach], table.players)
            (meeting,) = contests.scores([match], games).means().each()
        (tips,), (coach, baseline) = overall.each(), means.each()
        # The two share no deals, so their errors are independent.
        lead = self.metric.better * (coach.value - tips.value)
        half = math.hypot(coach.margin, tips.margin)
        sides = self.tables[0].sides
        *trials, tips, coach, baseline, against_coach = (
            each.within(*self.metric.bounds(sides))
            for each in (*own.means().each(), tips, coach, baseline, meeting)
        )
        gap = Estimate(lead, lead - half, lead + half).within(*self.metric.difference_bounds(sides))
        unfinished = int(own.unfinished.sum())
        return Standings(trials, tips, coach, baseline, gap, against_coach, unfinished)

    def _examples(self, runner: Runner, chosen: Chosen, coached: list[Sample]) -> dict[str, str]:
        """From the games of a player who follows the tips or, failing that, from the coach's."""
        examples = {}
        for sample in coached:
            tips = [tip.name for tip in self.tips_of(chosen) if tip.decision == sample.decision]
            own = Sample(self, runner, self.follower(chosen), sample.decision) if tips else sample
            for name in tips:
                examples[name] = own.example(chosen, name) or sample.example(chosen, name)
        return examples
