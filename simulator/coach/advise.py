"""`advise`: what should I do with these cards?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, cast

from simulator.analysis.shared.paired import round_effort
from simulator.analysis.shared.result import Source, as_options
from simulator.analysis.study import RunOptions, begin, execute, refuse_storing
from simulator.coach.advice import Advice, Findings, Ranking
from simulator.coach.choices.evaluator import Evaluator, Question
from simulator.coach.choices.objective import FEWEST_GAMES, Objective, metric_name
from simulator.coach.choices.styles import Reading
from simulator.coach.early_coach import coach_compiling_aside
from simulator.coach.inferences import infer
from simulator.coach.sources import PositionReader
from simulator.core.contract.game import find_game
from simulator.core.contract.positions import as_written, stated_keys
from simulator.core.contract.rollouts import WINNING
from simulator.core.jit import new_rows
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.interactive.start import TABLE_KEYS, read_position, stated_size
from simulator.observations.observation import Observer
from simulator.policies.catalog import PathLike
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import Match, line_up
from simulator.runs.tasks.sampling import PackedRows

_MOST_EXPLAINED = 3
_WHY_SHARE = 1 / 8
_ORDINARY_SHARE = 1 / 3  # of the games are played again, against ordinary opponents

_FEWEST_TO_SHARE = 200


_HARDLY_EVER = 0.02

_LAST_HOPE = (
    "With {} playing on, every choice all but loses, so they are ranked against weaker players."
)
_SHORTLISTED = "Of {:,} legal choices, those that did best in a short trial are ranked."
_SETTLED = "No choice seems to change who wins the game, so they are ranked by points."


def advise(
    game: str,
    position: PathLike | Mapping[str, object] | None = None,
    *,
    seats: str | Sequence[str] | None = None,
    games: int | float | str | None = None,
    metric: str | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    **keys: Any,
) -> Advice:
    """Rank the choices in one position, by playing each of them on in the same imagined games.

    The position is a file, a dict, or keywords such as `cards="3 7 K 2 10 A"`, which have the last
    word. The first of `seats` plays on for you, and the rest follow clockwise; by default all are
    the game's strong strategy, and the advice is checked against ordinary opponents too. `games` is
    the effort for each choice. The other keywords, such as `seed`, are those of `simulate`.
    """
    run_keys = RunOptions.__annotations__
    options = cast(RunOptions, {key: keys[key] for key in keys if key in run_keys})
    begin(options, advise)
    refuse_storing(options, "advise")
    found, jit = find_game(game), options.get("jit", True)
    stated = read_position(found, position)
    stated |= stated_keys(
        {key: keys[key] for key in keys if key not in run_keys}, found.facets.positions.keys
    )
    its_players, its_rules = (stated.pop(key, None) for key in TABLE_KEYS)
    rule_set = resolve_rules(found.schema, its_rules if rules is None else rules)
    players = its_players if players is None else players
    entries = 1 if isinstance(seats, str) else len(seats or ())
    reader = PositionReader(
        found, rule_set, stated_size(found, rule_set, players, [stated], entries)
    )
    rows = new_rows(found.facets.positions.position, 1)
    with coach_compiling_aside(found, jit):
        assumptions = reader.read(stated, rows[0])
        decision = reader.positions(PackedRows.of(rows))._setup.decision
        seen = Observer(found, rule_set, jit).of_view(rows[0].seat_view, decision)
        lineup = line_up(found, rule_set, seats or found.baselines.strong, seen.players)
        objective = Objective.of_coach(Match(found, rule_set, lineup), metric)
        effort = None if jit else FEWEST_GAMES
        effort = effort if games is None else parse_games(games)
        question = Question(seen, rows[0], Reading.of_lineup(objective.match, jit))
        study = AdviceStudy(question, objective, effort, not seats, not metric, jit)
        findings = execute(study, **options)
    words = [f"--{key.replace('_', '-')}={as_written(key, each)}" for key, each in stated.items()]
    labels = [strategy.label for strategy in lineup] if seats else None
    words += as_options(seat=labels, players=seen.players, metric=metric and objective.name)
    source = Source("advise", found, [rule_set], words, effort)
    return Advice(findings, assumptions, source)


@dataclass(frozen=True)
class AdviceStudy:
    kind: ClassVar[str] = "advise"

    question: Question
    objective: Objective
    games: int | None
    picks_opponents: bool
    picks_metric: bool
    jit: bool

    def run(self, runner: Runner) -> Findings:
        game, evaluator = self.objective.match.game, Evaluator(runner, self.objective)
        question = evaluator.proved(self.question)
        actions = evaluator.shortlist(question)
        question = evaluator.with_hopes(question, self._games(self.objective, actions))
        rank = partial(self._rank, runner, question, actions)
        found, remarks = rank(self.objective), list[str]()
        if (
            self.picks_metric
            and not runner.interrupted
            and not question.proofs
            and _is_settled(found)
        ):
            found, remarks = self._break_tie(rank, found)
        if len(actions) < (legal := len(self.question.seen.legal_actions)):
            remarks.append(_SHORTLISTED.format(legal))
        objective, games = found.weighing.objective, found.weighing.task.samples
        why = self._explain(Evaluator(runner, objective), found, _part(games, _WHY_SHARE))
        ordinary = None
        if self.picks_opponents:
            objective = _against(objective, game.baselines.strong, game.baselines.ordinary)
            ordinary = rank(objective, _part(games, _ORDINARY_SHARE))
        inferences = infer(question, self.objective.match, runner.seed)
        return Findings(found, remarks, why, inferences, ordinary, runner.seed, runner.interrupted)

    def _games(self, objective: Objective, actions: list[int]) -> int:
        usual = round_effort(objective.budget * objective.slowness / max(len(actions), 2))
        return self.games or round_effort(max(usual / objective.slowness, FEWEST_GAMES), digits=2)

    def _rank(
        self,
        runner: Runner,
        question: Question,
        actions: list[int],
        objective: Objective,
        games: int | None = None,
    ) -> Ranking:
        """Whoever plays on is taken to have played so far too."""
        evaluator = Evaluator(runner, objective)
        if objective.match is not self.objective.match:
            reading = Reading.of_lineup(objective.match, self.jit)
            question = question._replace(reading=reading)
        choice_set = evaluator.choices([question], [actions], has_baselines=False)
        games = games or self._games(objective, actions)
        return Ranking(question, evaluator.weigh(choice_set, games, races=True))

    def _break_tie(
        self, rank: Callable[[Objective], Ranking], settled: Ranking
    ) -> tuple[Ranking, list[str]]:
        """Look for a chance against weaker players, which playing for points might throw away."""
        baselines = self.objective.match.game.baselines
        weaker = (baselines.skilled, baselines.ordinary, baselines.random)
        for opponent in weaker if self.picks_opponents and _is_lost(settled) else ():
            if not _is_settled(hope := rank(_against(self.objective, baselines.skilled, opponent))):
                return hope, [_LAST_HOPE.format(baselines.strong)]
        points = metric_name(self.objective.match.game, None)
        return rank(replace(self.objective, name=points)), [_SETTLED]

    def _explain(self, evaluator: Evaluator, ranking: Ranking, games: int) -> dict[str, str]:
        """The nearest choices that are ruled out or, if none is, the runner-up."""
        best, *others = ranking.order or [0]
        rivals = [row for row in others if ranking.rules_out(ranking.names[row])] or others[:1]
        rows = [best, *rivals[:_MOST_EXPLAINED]]
        if not (ranking.best and rivals):
            return {}
        why = evaluator.reasons([ranking.question], [[ranking.actions[row] for row in rows]], games)
        return {ranking.names[row]: each for row, each in zip(rows[1:], why, strict=False)}


def _against(objective: Objective, own: str, opponent: str) -> Objective:
    """A partner is no opponent, and plays as you do."""
    match, seats = objective.match, [own, opponent]
    seats *= match.players // 2 if match.partners else 1
    lineup = line_up(match.game, match.rules, seats, match.players)
    return replace(objective, match=replace(match, lineup=lineup))


def _part(games: int, share: float) -> int:
    return min(games, max(round(games * share), _FEWEST_TO_SHARE))


def _is_settled(ranking: Ranking) -> bool:
    """Whether a game that has points too is as good as won or lost, whatever is chosen."""
    figures = ranking.weighing.figures
    if ranking.weighing.objective.match.game.rollouts.chance == WINNING:
        return False
    is_won = figures["value_low"].min() > 1 - _HARDLY_EVER
    return bool(figures["tied"].all() and is_won) or _is_lost(ranking)


def _is_lost(ranking: Ranking) -> bool:
    weighing = ranking.weighing
    return bool(weighing.figures["value_high"].max() < _HARDLY_EVER and not weighing.unfinished)
