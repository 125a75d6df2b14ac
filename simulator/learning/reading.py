"""Trains the reader of hidden cards on real games: `scripts/train-reader`.

Each real hand is dealt again in a random order, and the network learns to foresee each next card.
"""

import math
import random
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from simulator.compiler.native import native
from simulator.core.contract.dealing import SENSIBLE, BaseDealing, start_dealing, style_of_level
from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL, InputList, LongInputList
from simulator.core.engine.random_streams import next_word, uniform
from simulator.core.jit import Record, Rows, array, copy_record, kernel, new, new_rows
from simulator.core.notation.errors import notice
from simulator.learning.curriculum import varied_table
from simulator.learning.samples import ABSENT, Float32
from simulator.learning.self_play import FIRST_DEAL
from simulator.network.layers import Workspace
from simulator.network.player import level_of
from simulator.network.reader import option_describer, real_drawer
from simulator.network.scoring import workspace_for
from simulator.network.weights import READER, Weights, pack, unpack
from simulator.policies.policy import LEVEL, Setting
from simulator.runs.matches.match import Match, line_up
from simulator.runs.tasks.sampling import Sampler, Sampling
from simulator.storage.folder import Folder

_TABLES_A_BATCH = 12
_LESSONS_A_TABLE = 1536
_MINIBATCH = 256
_SAMPLED = 0.03  # of the decisions
_KEPT = 0.5  # of a position's cards
_STATED = 0.12  # of the positions
_STANDARD = 0.5  # of the tables. The rest are under varied rules
_USUAL_SIZES = (2, 2, 2, 2, 2, 2, 3, 4)  # Hidden cards matter most with two
_ONE_STYLE = 0.7  # of the tables
_STRONG, _LOWER = 0.68, 0.18  # of the seats. The rest are sensible
_RATE = 2e-3
_WARM_UP_BATCHES = 4
_BATCHES_A_SAVE = 50


@cache
def _lesson(game: Game) -> Any:
    """The layout of a sample: all the options of one card, and which of them were really held."""
    width = game.facets.reading.most_options

    class Truth(Record):
        boosts: list[Float32] = array(width)  # for the copies of each
        shares: list[Float32] = array(width)

    fields = {"position": LongInputList, "secrets": InputList, "compared": list[InputList]}
    fields["targets"] = Truth
    return type("Lesson", (Record,), {"__annotations__": fields, "compared": array(width)})


@cache
def _lesson_writer(game: Game) -> Callable[..., int]:
    kit, forget_past = game.rollouts.dealing, game.facets.reading.forget_past
    begin, list_options, give, yet_to_deal = kit.begin, kit.list_options, kit.give, kit.yet_to_deal
    describe, draw_real = option_describer(game), real_drawer(game)

    @kernel
    def write_lesson(lesson: Any, dealing: BaseDealing, work: Workspace, real: Any) -> None:
        describe(dealing, work)
        copy_record(lesson.position, work.position)
        boosts, shares, held = lesson.targets.boosts, lesson.targets.shares, 0
        for index in range(len(boosts)):
            lesson.compared[index].count, boosts[index], shares[index] = 0, ABSENT, 0.0
        for index in range(dealing.options):
            copy_record(lesson.compared[index], work.described[index])
            boosts[index] = math.log(dealing.weights[index])
            held += yet_to_deal(dealing, real, int(dealing.cards[index]))
        for index in range(dealing.options):
            shares[index] = yet_to_deal(dealing, real, int(dealing.cards[index])) / held

    @kernel
    def write_lessons(
        lessons: Any, dealing: Any, work: Workspace, positions: Any, styles: list[int]
    ) -> int:
        written = 0
        for position in positions:
            start_dealing(dealing, position.seat_view, next_word(dealing.stream))
            dealing.is_stated = uniform(dealing.stream) < _STATED
            if dealing.is_stated:
                forget_past(dealing.seat_view)
            for seat in range(len(styles)):
                dealing.styles[seat] = styles[position.entries[seat]]
            begin(dealing)
            while list_options(dealing) and written < len(lessons):
                index = draw_real(dealing, position.real_cards)
                if index < 0:
                    break
                if dealing.options > 1 and uniform(dealing.stream) < _KEPT:
                    write_lesson(lessons[written], dealing, work, position.real_cards)
                    written += 1
                give(dealing, int(dealing.cards[index]))
        return written

    return write_lessons


def _table(game: Game, chance: random.Random) -> tuple[Match, list[int]]:
    """With the style of each entry."""
    rules, players = game.schema.preset(), chance.choice(_USUAL_SIZES)
    if chance.random() >= _STANDARD:
        rules, players = varied_table(game, chance)
    baselines = game.baselines
    ordinary = [baselines.sensible, baselines.ordinary]
    lower = [f"{baselines.strong}:{LEVEL}={level}" for level in range(1, TOP_LEVEL)]
    kinds = {_STRONG: [baselines.strong], _LOWER: lower, 1 - _STRONG - _LOWER: ordinary}
    drawn = chance.choices(
        [*kinds.values()], [*kinds], k=1 if chance.random() < _ONE_STYLE else players
    )
    lineup = line_up(game, rules, [chance.choice(each) for each in drawn], players)
    styles = [style_of_level(level) if (level := level_of(each)) else SENSIBLE for each in lineup]
    return Match(game, rules, lineup), styles


def _fill(lessons: Rows, game: Game, chance: random.Random) -> int:
    """With the games of one table. Returns how many it wrote."""
    match, styles = _table(game, chance)
    sampler = Sampler(
        Sampling(match, tuple(game.decisions), _SAMPLED), chance.getrandbits(32), True
    )
    dealing, write_lessons = new(game.rollouts.dealing.record), native(_lesson_writer(game))
    dealing.stream.position, dealing.is_read = chance.getrandbits(32), True
    work = workspace_for(Setting(game, match.rules, match.players, True), READER)
    written, games = 0, range(FIRST_DEAL, FIRST_DEAL + 1)
    while written < len(lessons) and games.stop < FIRST_DEAL + len(lessons):
        for packed in sampler.play(games)["packed"]:
            positions = packed.unpack()
            written += write_lessons(lessons[written:], dealing, work, positions, np.array(styles))
        wanted = (games.stop - FIRST_DEAL) * (len(lessons) - written) // max(written, 1)
        games = range(games.stop, games.stop + min(wanted + 1, 4 * len(games)))
    return written


def train_reader(game: Game, checkpoint: Path, batches: int, seed: int) -> Weights:
    """The same call carries on from the checkpoint."""
    from simulator.learning.model import Trainer, random_weights

    state, first = random_weights(game, seed, READER), 0
    if checkpoint.is_file():
        state, about = unpack(game, checkpoint.read_bytes(), READER)
        first = about["batches"]
    trainer = Trainer(game, state, READER)
    lessons = new_rows(_lesson(game), _TABLES_A_BATCH * _LESSONS_A_TABLE)
    for batch in range(first, batches):
        chance, written = random.Random(f"{seed} {batch}"), 0
        for _ in range(_TABLES_A_BATCH):
            written += _fill(lessons[written:][:_LESSONS_A_TABLE], game, chance)
        order = np.random.default_rng([seed, batch]).permutation(written)
        rate = _RATE * min(1 - batch / batches, (batch + 1) / _WARM_UP_BATCHES)
        for chosen in np.resize(order, (written // _MINIBATCH, _MINIBATCH)):
            trainer.step(lessons, chosen, rate, 0.0)
        if (batch + 1) % _BATCHES_A_SAVE == 0 or batch + 1 == batches:
            content = pack(game, trainer.state(), {"batches": batch + 1}, READER)
            Folder(checkpoint.parent).write(checkpoint.name, content)
            notice(f"{game.title}: batch {batch + 1:,} of {batches:,}")
    return Weights.rounded(game, trainer.floats(), [{"batches": batches, "seed": seed}], READER)
