"""`learn`: how is this game best played, or this strategy best beaten?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Unpack

import numpy as np

from simulator.analysis.shared.metrics import WIN_RATE
from simulator.analysis.shared.paired import challenge, deals_for, play_paired
from simulator.analysis.study import RunOptions, begin, execute, not_given
from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError, RunError, about, normal_name, notice, quoted
from simulator.core.notation.value_types import parse_games
from simulator.core.rules.rule_sets import RulesLike, resolve_rules
from simulator.core.rules.schema import RuleSet
from simulator.learning.curriculum import Curriculum
from simulator.learning.result import Learning, LearnSettings, Trial, stretch_line
from simulator.learning.training import Log, Schedule, Training, check_extra
from simulator.network.player import MASTER, WEIGHTS, WEIGHTS_FILE, weights_of
from simulator.network.weights import Tensors, Weights, pack, unpack
from simulator.policies.catalog import PathLike
from simulator.policies.policy import Param, Strategy, parse_param
from simulator.policies.strategy_specs import change_strategy, parse_strategies, parse_strategy
from simulator.runs.execution.runner import Runner
from simulator.runs.matches.match import table_size
from simulator.storage.folder import Folder
from simulator.storage.reading import ReadingRunner
from simulator.storage.writing import WritingRunner

CHECKPOINT = "checkpoint.safetensors"
NO_START = "none"

MINUTES = Param(5.0, low=0.001, high=1e6)
VARIED = Param(0.0, low=0.0, high=1.0)
# Weights that already play well are moved less.
LEARNING_RATE = {False: Param(5e-3, low=0.0, high=0.1), True: Param(5e-4, low=0.0, high=0.1)}
EXPLORATION = {False: Param(0.03, low=0.0, high=1.0), True: Param(0.01, low=0.0, high=1.0)}

_SHARE_OF_DEFAULT_GAMES = 50
_FEWEST_TRIAL_GAMES = 200


def learn(
    game: str,
    *,
    games: int | float | str | None = None,
    minutes: float | str | None = None,
    start: PathLike | None = None,
    against: str | Sequence[str] | None = None,
    players: int | None = None,
    rules: RulesLike = None,
    varied: float | None = None,
    learning_rate: float | None = None,
    exploration: float | None = None,
    **options: Unpack[RunOptions],
) -> Learning:
    """Train a player into the folder `out`, and measure it on fresh deals.

    It trains for so many `games` or `minutes`, by default five minutes. `start` is `"master"` (the
    default), `"none"` or a folder that `learn` made. It plays `against` those strategies or else,
    by default, against itself, its past selves and the built-ins. `varied` is the share of its
    games that are under other rules, at any size of table. `learning_rate` and `exploration`, the
    bonus for entropy, are those at the start: both fall as it goes.
    """
    begin(options, learn)
    found = find_game(game)
    rule_set = resolve_rules(found.schema, rules)
    _check_request(games, minutes, options.get("out"))
    master = parse_strategy(found, MASTER)
    first = _start(found, master, MASTER if start is None else str(start))
    study = LearnStudy(
        game=found,
        rules=rule_set,
        players=table_size(found, rule_set, players, 1),
        start=first,
        against=tuple(parse_strategies(found, against or found.facets.network.opponents)),
        self_play=not against,
        varied=_number(VARIED, "varied", varied),
        games=0 if games is None else parse_games(games),
        minutes=_number(MINUTES, "minutes", minutes) if games is None else 0.0,
        learning_rate=_number(LEARNING_RATE[bool(first)], "learning_rate", learning_rate),
        exploration=_number(EXPLORATION[bool(first)], "exploration", exploration),
        master=master,
        announce=bool(options.get("progress")),
    )
    check_extra()
    unset = not_given(start=start, against=against, self_play=against, players=players, rules=rules)
    unset |= not_given(varied=varied, learning_rate=learning_rate, exploration=exploration)
    unset |= {"games", "minutes"} if games is None and minutes is None else set()
    return execute(study, unset, **options)


def _check_request(games: object, minutes: object, out: PathLike | None) -> None:
    if games is not None and minutes is not None:
        raise InputError("give games or minutes, not both")
    if out is None:
        raise InputError("learn needs a folder for the weights; name one with --out DIR")
    name = Folder(out).name
    if "," in name or name != name.strip():
        raise InputError(
            f"{MASTER}:{WEIGHTS}=DIR could not name {quoted(name)}; give --out a folder with no "
            "comma in it, and no space at either end"
        )


def _number(param: Param, name: str, value: object) -> float:
    return param.default if value is None else parse_param(param, name, value)


def _start(game: Game, master: Strategy, typed: str) -> Strategy | None:
    if weights_of(master) is None:
        raise InputError(f"learn needs the built-in {MASTER}; leave out your own of that name")
    if normal_name(typed) == NO_START:
        return None
    if normal_name(typed) == MASTER:
        return master
    with about("start"):
        return change_strategy(
            game, master, [(WEIGHTS, typed.removeprefix(f"{MASTER}:{WEIGHTS}="))]
        )


@dataclass(frozen=True)
class LearnStudy:
    """Its games are not stored. The folder has the weights, and the manifest keeps the figures."""

    kind: ClassVar[str] = "learn"
    grows: ClassVar[tuple[str, ...]] = ("games", "minutes")

    game: Game
    rules: RuleSet
    players: int
    start: Strategy | None
    against: tuple[Strategy, ...]
    self_play: bool
    varied: float
    games: int
    minutes: float
    learning_rate: float
    exploration: float
    master: Strategy | None = field(default=None, compare=False)
    announce: bool = field(default=False, compare=False)

    @property
    def plan(self) -> LearnSettings:
        start = self.start.changes.get(WEIGHTS, MASTER) if self.start else NO_START
        against = [each.label for each in self.against]
        schedule = Schedule(self.games, self.minutes, self.learning_rate, self.exploration)
        table = self.game, self.rules, self.players
        return LearnSettings(*table, start, against, self.self_play, self.varied, schedule)

    def run(self, runner: Runner) -> Learning:
        assert isinstance(runner, ReadingRunner)
        stored = runner.stored
        if isinstance(runner, WritingRunner):
            self._train(runner)
        kept = stored.manifest.get("kept", {})
        log, trials = Log(**kept.get("log", {})), [Trial(**each) for each in kept.get("trials", ())]
        is_partial = not trials or log.share_done(self.plan.schedule) < 1
        return Learning(self.plan, str(stored.folder.name), log, trials, runner.seed, is_partial)

    def _train(self, writer: WritingRunner) -> None:
        stored, plan = writer.stored, self.plan
        state, log, history = self._resume(stored.folder, stored.manifest, writer.seed)
        runner = _Unstored(writer)
        table = self.game, self.rules, self.players
        curriculum = Curriculum(*table, self.against, self.self_play, self.varied)
        training = Training(curriculum, plan.schedule, state, log, runner)

        def save() -> None:
            if not all(np.isfinite(each).all() for each in training.trainer.floats().values()):
                raise RunError("training has diverged; start again with a lower --learning-rate")
            provenance = [*history, plan.provenance(log, writer.seed)]
            weights = Weights.rounded(self.game, training.trainer.floats(), provenance)
            checkpoint = {"log": asdict(log), "history": history}
            stored.folder.write(CHECKPOINT, pack(self.game, training.trainer.state(), checkpoint))
            stored.folder.write(WEIGHTS_FILE, weights.to_bytes(), durable=True)
            stored.manifest["kept"] = {"log": asdict(log)}
            stored.save()

        def on_stretch() -> None:
            if self.announce:
                notice(stretch_line(plan, log))

        kept = stored.manifest.get("kept", {})
        is_done = kept.get("trials") and log.share_done(plan.schedule) >= 1
        if is_done and self._has_its_weights(stored.folder, state):
            return
        training.run(save, on_stretch)
        runner.chunk_deals = None
        trials = [] if runner.interrupted else self._trials(runner, stored.folder, log)
        if not runner.interrupted:
            stored.manifest["kept"]["trials"] = [each._asdict() for each in trials]

    def _has_its_weights(self, folder: Folder, state: Tensors) -> bool:
        with suppress(InputError, OSError):
            kept = Weights.from_bytes(self.game, (folder.path / WEIGHTS_FILE).read_bytes()).tensors
            meant = Weights.rounded(self.game, state).tensors
            if all(np.array_equal(kept[name], meant[name]) for name in meant):
                return True
        notice(f"The weights in {folder} are damaged or gone. Writing them from the checkpoint.")
        return False

    def _resume(self, folder: Folder, manifest: Any, seed: int) -> tuple[Tensors, Log, list[Any]]:
        """The trainer's state, how far it had come, and the provenance of what it began with."""
        if "kept" in manifest:
            with about(f"the {CHECKPOINT} in {folder}"):
                if not (folder.path / CHECKPOINT).is_file():
                    raise InputError(f"it is gone; give --start {folder}, and another --out")
                state, noted = unpack(self.game, (folder.path / CHECKPOINT).read_bytes())
            return state, Log(**noted["log"]), noted["history"]
        from simulator.learning.model import random_weights, with_all_units

        if self.start and (file := weights_of(self.start)):
            weights = Weights.from_bytes(self.game, file.content)
            return (
                with_all_units(self.game, weights.floats(), seed),
                Log(),
                list(weights.provenance),
            )
        return random_weights(self.game, seed), Log(), []

    def _trials(self, runner: Runner, folder: Folder, log: Log) -> list[Trial]:
        """Against each opponent, and against the player that it began as."""
        assert self.master
        learned = change_strategy(self.game, self.master, [(WEIGHTS, folder.name)])
        opponents = list(self.against)
        if self.start and not any(map(self.start.plays_like, opponents)):
            opponents.append(self.start)
        usual = self.game.default_games // _SHARE_OF_DEFAULT_GAMES
        games = min(usual, max(log.games, _FEWEST_TRIAL_GAMES))
        runner.expect(runner.progress.games + games * len(opponents))
        trials = []
        for opponent in opponents:
            match = challenge(self.game, self.rules, learned, [opponent], self.players)
            deals = range(deals_for(games, self.players))
            scores = play_paired(runner, [match], deals, WIN_RATE, None)
            rate, low, high = map(float, scores.means().each()[0].within(0, 1))
            counts = scores.games, int(scores.unfinished[0])
            trials.append(Trial(opponent.label, rate, low, high, *counts))
        return trials


class _Unstored(Runner):
    """Plays on a stored run's workers, one scenario to a chunk, and hears the same Ctrl-C."""

    def __init__(self, writer: Runner) -> None:
        self._writer = writer
        super().__init__(writer.seed, writer.workers, writer.progress)
        self.chunk_deals = 1

    @property
    def interrupted(self) -> bool:
        return self._writer.interrupted

    @interrupted.setter
    def interrupted(self, value: bool) -> None:
        self._writer.interrupted |= value
