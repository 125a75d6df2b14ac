"""`explain`: what does this strategy do at a decision that the base does not, in a few lines?"""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Unpack

import numpy as np

from simulator.analysis.shared.contests import Contests, in_place_of_first, mean_length
from simulator.analysis.shared.metrics import WIN_RATE
from simulator.analysis.shared.paired import challenge, round_effort, slowness
from simulator.analysis.statistics.intervals import Estimate, rate_by_game
from simulator.analysis.study import RunOptions, begin, execute, refuse_storing, whole_option
from simulator.coach.choices.objective import Objective, metric_name
from simulator.core.contract.game import Game, asked_decision, find_game
from simulator.core.notation.errors import InputError, counted, notice
from simulator.core.notation.value_types import Whole, parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.explanation.cases import Cases, Gathering, joined_cases
from simulator.explanation.fitting import Fitter, Lines, first_applying, without
from simulator.explanation.follower import following
from simulator.explanation.line_search import NO_PICK, LineSearch
from simulator.explanation.lines import MOST_LINES, Vocabulary
from simulator.explanation.plugin import copied_features, plugin_path
from simulator.explanation.result import ExplainSettings, Explanation, MeasuredLine, WinRates
from simulator.observations.observation import Observer
from simulator.policies.catalog import tip_book
from simulator.policies.feature import own_features
from simulator.policies.policy import Strategy
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match

LINES = Whole(1, MOST_LINES)
FEWEST_GAMES = 20
_USUAL_LINES = 5
_MOST_USUAL_GAMES = 400_000
_EFFORT = 7.5  # of a guide's, where the players are rules of thumb
_ROUNDS, _ROUNDS_FITTED = 7, 4  # the latest so many share the actions that are kept
_MOST_ACTIONS = 900_000
_ACTIONS_A_TURN = 1.0  # for each move or turn of the games that measure a line
_SHARE = 0.5  # of the decisions, those that are kept
_SAMPLES, _HORIZON = 4, 1
# A bot is often near its best among its like, so mending it looks closer, and for smaller gains.
_SAMPLES_IN_MENDING, _LENIENCY_IN_MENDING = 24, 4
_PATIENCE, _MOST_GAMES_GATHERING = 200, 1  # games for a round: so many, and so many times `games`
_SELECTIONS, _SELECTING_EFFORT, _PICKING_EFFORT = 3, 0.3, 0.15
_CLEAR = 1.64  # standard errors, for a line to be kept
_POSITIONS_SHOWN = 4000
_EXAMPLES_READ = 60


def explain(
    game: str,
    spec: str,
    *,
    decision: str,
    base: str | None = None,
    against: str | None = None,
    lines: int | None = None,
    write: str | os.PathLike[str] | None = None,
    games: int | float | str | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    **options: Unpack[RunOptions],
) -> Explanation:
    """At most so many `lines` that say where `spec` makes this decision otherwise than `base`.

    By default `base` is the sensible player, and `lines` is 5. Each is kept only if it gains
    in real games among `spec`, and is measured in `games` fresh ones. With `against`, it must gain
    for `base` itself, among that opponent. `write` names a file for a plug-in that follows them.
    """
    begin(options, explain)
    refuse_storing(options, "explain")
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    name = asked_decision(found, rule_set, decision)
    teacher = parse_strategy(found, spec)
    usual = parse_strategy(found, found.baselines.sensible if base is None else base)
    if teacher.choices[name] == usual.choices[name]:
        raise InputError(
            f"{teacher.label} and {usual.label} have the same policy for {name}, so there is "
            "nothing to explain; give another --base"
        )
    features = own_features(found, name)
    for feature in features:
        feature.check(found)
    if write is not None:
        plugin_path(write)
        copied_features(found, features)
    effort = FEWEST_GAMES if games is None else parse_games(games)
    if effort < FEWEST_GAMES:
        raise InputError(f"games must be at least {FEWEST_GAMES}, as fewer tell nothing apart")
    pupil = _pupil(teacher, usual, name) if against is None else usual
    opponent = teacher if against is None else parse_strategy(found, against)
    study = ExplainStudy(
        Vocabulary(found, name, features),
        challenge(found, rule_set, pupil, [opponent], players),
        teacher,
        usual,
        against is not None,
        whole_option("lines", lines, LINES, _USUAL_LINES),
        effort,
        sets_effort=games is None and options.get("jit", True),
        announce=bool(options.get("progress")),
    )
    explanation = execute(study, **options)
    if write is not None and explanation.lines:
        explanation.write(write)
    return explanation


def _pupil(teacher: Strategy, base: Strategy, decision: str) -> Strategy:
    choice = base.choices[decision]
    changes = {**teacher.changes, decision: choice.policy.name}
    return replace(teacher, choices={**teacher.choices, decision: choice}, changes=changes)


def _quick(game: Game, strategy: Strategy) -> Strategy:
    """A stand-in, if it is too slow to play on with."""
    is_slow = any(each.policy.is_python or each.strategies for each in strategy.all_choices())
    return parse_strategy(game, game.baselines.skilled) if is_slow else strategy


@dataclass(frozen=True)
class ExplainStudy(ExplainSettings):
    kind: ClassVar[str] = "explain"
    sets_effort: bool = False
    """Whether `games` is still to be settled, by how long games are under these rules."""
    announce: bool = False

    def run(self, runner: Runner) -> Explanation:
        slower = slowness(self.table.lineup)
        length = mean_length(runner, self.table, max(int(100 / slower), 2))
        plan = self
        if self.sets_effort:
            games = _EFFORT * tip_book(self.table.game.name).effort / length / slower
            plan = replace(
                self, games=round_effort(min(max(games, FEWEST_GAMES), _MOST_USUAL_GAMES), 2)
            )
        asking = slowness([*self.table.lineup, self.teacher]) / slower
        actions = min(int(_ACTIONS_A_TURN * plan.games * length / asking), _MOST_ACTIONS)
        return _Explainer(plan, runner).explain(actions)


class _Explainer:
    def __init__(self, plan: ExplainStudy, runner: Runner) -> None:
        self._plan, self._runner = plan, runner
        self._contests = Contests(runner, [plan.table], WIN_RATE)

    def explain(self, actions: int) -> Explanation:
        plan, runner = self._plan, self._runner
        runner.expect(
            int(
                plan.games
                * ((plan.most_lines + 2) * (1 + _SELECTING_EFFORT) + _ROUNDS * _PICKING_EFFORT + 1)
            )
        )
        lines = self._kept(self._best(self._fitted(actions)))
        self._say(f"Measuring {counted(len(lines), 'line')} on fresh deals.")
        field = [lines, (), *(without(lines, at) for at in range(len(lines)))] if lines else [()]
        means, scores = self._contests.against_field([*map(self._follower, field)], plan.games)
        self._go_on()
        rates = [each.within(0, 1) for each in means.each()]
        losses = means.combined(np.eye(len(field))[:1] - np.eye(len(field))[2:]) if lines else None
        measured = list(self._described(lines, losses.each())) if losses else []
        found = WinRates(rates[0], rates[bool(lines)], int(scores.unfinished[0]))
        return Explanation(self._plan, measured, found, runner.seed)

    def _fitted(self, actions: int) -> Iterator[Lines]:
        """Each round gathers positions that arise under the last one's lines, and fits again."""
        parts: deque[Cases] = deque(maxlen=_ROUNDS_FITTED)
        lines: Lines = ()
        for number in range(1, _ROUNDS + 1):
            self._say(f"Round {number} of {_ROUNDS}: weighing choices, and fitting lines.")
            parts.append(self._gather(lines, max(actions // _ROUNDS_FITTED, 1))[0])
            if number == 1:
                self._learn_features(parts[0])
            plan, cases = self._plan, joined_cases(parts)
            fitter = Fitter(
                plan.vocabulary, cases, plan.most_lines, lambda: self._runner.interrupted
            )
            if number == 1:
                lines, copied = fitter.copying()
            leniency = _LENIENCY_IN_MENDING if plan.mends_base else 1
            earlier, lines = lines, fitter.gaining(lines, copied, leniency)
            yield lines
            if number > 1 and lines == earlier:
                return

    def _best(self, lists: Iterable[Lines]) -> Lines:
        """In real games. A case's values hold only if the teacher plays on, so a later fit may be
        the worse. Of those that play alike, the last has seen most."""
        field = [*dict.fromkeys(lists)][::-1]
        if len(field) == 1:
            return field[0]
        self._say(f"Trying {len(field)} lists of lines in real games.")
        games = _PICKING_EFFORT * self._plan.games
        merits = self._contests.merits([*map(self._follower, field)], games)
        self._go_on()
        return field[int(merits.values.argmax())]

    def _learn_features(self, cases: Cases) -> None:
        """How to speak of the user's features depends on the values that they give."""
        vocabulary, flags, steady = self._plan.vocabulary, set(), set()
        for feature in vocabulary.features:
            numbers = cases.of_actions[
                :, vocabulary.index(feature.name) - vocabulary.first_of_action
            ]
            if np.isin(numbers, (0, 1)).all():
                flags.add(feature.name)
            if np.array_equal(numbers, numbers[cases.starts].repeat(cases.sizes)):
                steady.add(feature.name)
        known = replace(vocabulary, flags=frozenset(flags), steady=frozenset(steady))
        self._plan = replace(self._plan, vocabulary=known)

    def _gather(self, lines: Lines, wanted: int, *, to_show: bool = False) -> tuple[Cases, Any]:
        """So many actions or, `to_show`, so many positions with their views and no values."""
        plan, objective = self._plan, self._objective()
        match = replace(in_place_of_first(plan.table, self._follower(lines)), rotate=False)
        samples = _SAMPLES_IN_MENDING / slowness(objective.match.lineup) if plan.mends_base else 0
        effort = 0 if to_show else max(int(samples), _SAMPLES), _HORIZON * objective.can_cut
        task = Gathering(
            match,
            (plan.vocabulary.decision,),
            _SHARE,
            plan.vocabulary,
            plan.teacher,
            plan.base,
            objective,
            *effort,
            keeps_views=to_show,
        )
        parts, views, found = [], [], 0
        deals = self._contests.fresh(_PATIENCE + _MOST_GAMES_GATHERING * plan.games)
        for columns in self._runner.tabulate("cases", task, deals):
            views.append(columns.pop("views"))
            parts.append(Cases(**columns))
            found += len(parts[-1].sizes if to_show else parts[-1].actions)
            if found >= wanted:
                break
        self._go_on()
        cases = joined_cases(parts)
        if not found:
            raise InputError(
                f"nobody had a choice to make at {plan.vocabulary.decision} in "
                f"{counted(len(deals), 'game')}; explain another decision, or change the rules"
            )
        count = wanted if to_show else 1 + int(cases.starts.searchsorted(wanted - 1, "right") - 1)
        return cases.first(count), np.concatenate(views)

    def _objective(self) -> Objective:
        """The table plays on, with the owner of the lines as it is without them."""
        game, table = self._plan.table.game, self._plan.table
        lineup = in_place_of_first(table, self._plan.owner).lineup
        match = Match(game, table.rules, tuple(_quick(game, each) for each in lineup))
        return Objective(match, metric_name(game, None))

    def _kept(self, lines: Lines) -> Lines:
        """While a line does not clearly gain in real games, drop it and try afresh."""
        for left in reversed(range(_SELECTIONS)):
            if not lines:
                break
            self._say(f"Trying {counted(len(lines), 'line')} in real games.")
            field = [lines, *(without(lines, at) for at in range(len(lines)))]
            games = _SELECTING_EFFORT * self._plan.games
            changes = self._contests.merits([*map(self._follower, field)], games).less(0)
            self._go_on()
            clearness = -changes.values / changes.errors.clip(np.finfo(float).tiny)
            if clearness.min() > _CLEAR:
                break
            dropped = [clearness.argmin()] if left else np.flatnonzero(clearness <= _CLEAR)
            lines = tuple(line for at, line in enumerate(lines) if at not in dropped)
        return lines

    def _described(self, lines: Lines, worths: Sequence[Estimate]) -> Iterator[MeasuredLine]:
        vocabulary = self._plan.vocabulary
        cases, views = self._gather(
            lines, min(_POSITIONS_SHOWN, 5 * self._plan.games), to_show=True
        )
        picks = [*map(LineSearch(vocabulary, cases).picks, lines)]
        taught, is_open = cases.starts + cases.taught, np.ones(len(cases.sizes), bool)
        for at, (line, worth) in enumerate(zip(lines, worths, strict=True)):
            applies = is_open & (picks[at] != NO_PICK)
            agrees = applies & (picks[at] == taught)
            otherwise = first_applying(picks[at + 1 :], cases.starts + cases.usual)
            telling = np.flatnonzero(agrees & (picks[at] != otherwise))[:_EXAMPLES_READ]
            examples = (
                self._example(views[index], *cases.actions[[picks[at][index], otherwise[index]]])
                for index in telling
            )
            share = rate_by_game(cases.game_numbers, applies)
            agreement = rate_by_game(cases.game_numbers[applies], agrees[applies])
            example = min(examples, key=len, default="")
            yield MeasuredLine(line, vocabulary.text(line), example, share, agreement, worth)
            is_open &= ~applies

    def _example(self, view: Any, better: int, usual: int) -> str:
        game, decision = self._plan.table.game, self._plan.vocabulary.decision
        seen = Observer(game, self._plan.table.rules, jit=False).of_view(view, decision)
        return tip_book(game.name).example(
            seen, *map(game.decisions[decision].action, (better, usual))
        )

    def _follower(self, lines: Lines) -> Strategy:
        return following(self._plan.table.lineup[0], self._plan.vocabulary, lines)

    def _say(self, text: str) -> None:
        if self._plan.announce:
            notice(text)

    def _go_on(self) -> None:
        """Lines that have not been measured are no explanation at all."""
        if self._runner.interrupted:
            raise KeyboardInterrupt
