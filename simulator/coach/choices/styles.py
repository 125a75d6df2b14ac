"""Whose play is read how: as that of the strong strategy, of the sensible one, or not at all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simulator.compiler.native import native
from simulator.core.contract.dealing import EVENLY, SENSIBLE, STRONG, style_of_level
from simulator.core.contract.game import Game
from simulator.core.contract.network import TOP_LEVEL
from simulator.core.engine.base_view import MAX_SEATS
from simulator.core.jit import new
from simulator.core.notation.errors import normal_name, printable
from simulator.interactive.game import UNNAMED
from simulator.network.player import level_of
from simulator.network.reader import Surprise, bind_reader, shipped_reader, surprise_meter
from simulator.network.weights import STYLES, Weights
from simulator.policies.policy import LEVEL, Setting, Strategy
from simulator.policies.strategy_specs import parse_strategy
from simulator.runs.matches.match import Match
from simulator.runs.tasks.sampling import Sampler, Sampling

INFERRED, EVEN, REAL = HIDDEN = ("inferred", "even", "real")

_LOWER_LEVEL = re.compile(rf"[:,]{LEVEL}=([1-9])(,|$)")
_TRIAL_SEED = 0
_TRIAL_SHARE = 0.2
_TRIAL_CARDS = 1500
_TRIAL_GAMES = 40


class Reading(NamedTuple):
    """How the hidden cards of some positions are dealt."""

    hidden: str = EVEN
    read_as: tuple[tuple[str, int], ...] = ()
    """If they are inferred: the label and the style of each entry that has played so far."""

    @classmethod
    def of_lineup(cls, match: Match, jit: bool) -> "Reading":
        return cls(
            INFERRED, tuple((each.label, style_of(match, each, jit)) for each in match.lineup)
        )

    @classmethod
    def of_labels(cls, labels: Sequence[str], coach: Match, jit: bool) -> "Reading":
        """Labels may come from a file, so what they name is never run. A person is read as the
        coach is, who also plays on in their place."""
        nearest = shipped_reader(coach.game).provenance[-1]["styles"]
        names = [normal_name(label.partition(":")[0]) for label in labels]
        styles = [
            _style_named(STYLES.index(nearest[name]), label)
            if name in nearest
            else style_of(coach, coach.lineup[0], jit)
            for name, label in zip(names, labels, strict=True)
        ]
        return cls(INFERRED, tuple(zip(labels, styles, strict=True)))

    @property
    def styles(self) -> list[int]:
        """By entry, for a table of any size."""
        found = [style for _, style in self.read_as]
        return found + [EVENLY] * (MAX_SEATS - len(found))

    def remarks(self, game: Game, own: int | None = None) -> list[str]:
        """`own` is the entry whose cards are never hidden."""
        if self.hidden != INFERRED:
            how = "are the real ones" if self.hidden == REAL else "are dealt in every way alike"
            return [f"The hidden cards {how}."]
        found = ["Hidden cards are dealt as the play so far suggests."]
        for entry, (label, style) in enumerate(self.read_as):
            shown = printable(label)
            if entry != own and style == EVENLY:
                neither = " nor ".join(_model(game, each) for each in (SENSIBLE, STRONG))
                found.append(
                    f"Nothing is read into the play of {shown}: it is like neither {neither}."
                )
            elif entry != own and label != (model := _model(game, style)):
                shown = "a person" if label == UNNAMED else shown
                found.append(f"The play of {shown} is read as that of {model}.")
        return list(dict.fromkeys(found))


def _model(game: Game, style: int) -> str:
    """The spec of the player who plays in that style."""
    level = f":{LEVEL}={TOP_LEVEL + STRONG - style}" if style > STRONG else ""
    return game.baselines.sensible if style == SENSIBLE else game.baselines.strong + level


def _style_named(style: int, label: str) -> int:
    level = _LOWER_LEVEL.search(label)
    return style_of_level(int(level[1])) if level and style == STRONG else style


def style_of(match: Match, strategy: Strategy, jit: bool) -> int:
    """The one by which its real hidden cards are least surprising, at such a table."""
    game, baselines = match.game, match.game.baselines
    if level := level_of(strategy):
        return style_of_level(level)
    trained = {baselines.sensible: SENSIBLE, baselines.ordinary: SENSIBLE}
    for spec, style in trained.items():
        if strategy.plays_like(parse_strategy(game, spec)):
            return style
    bits = bits_saved(Match(game, match.rules, (strategy,) * match.players), jit)
    return max(bits, key=bits.__getitem__)


def bits_saved(
    match: Match, jit: bool, weights: Weights | None = None, effort: int = 1
) -> dict[int, float]:
    """By style, how much it tells of each hidden card in some games. They are always the same."""
    game, surprises = match.game, {style: new(Surprise) for style in (SENSIBLE, STRONG)}
    sampler = Sampler(Sampling(match, tuple(game.decisions), _TRIAL_SHARE), _TRIAL_SEED, jit)
    dealing, measure = new(game.rollouts.dealing.record), native(surprise_meter(game), jit=jit)
    reader = bind_reader(Setting(game, match.rules, match.players, jit), weights)
    reader.install(dealing.reader)
    dealing.is_read = True
    for number in range(effort * _TRIAL_GAMES):
        for packed in sampler.play(range(number, number + 1))["packed"]:
            for style, surprise in surprises.items():
                dealing.styles[:] = [style] * MAX_SEATS
                measure(dealing, packed.unpack(), surprise)
        if surprises[STRONG].cards >= effort * _TRIAL_CARDS:
            break
    found = {style: float(each.bits) / max(each.cards, 1) for style, each in surprises.items()}
    return {EVENLY: 0.0, **found}
