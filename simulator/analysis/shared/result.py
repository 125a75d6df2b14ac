"""What every command's result can do: print itself, draw itself, and write a page."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from simulator.analysis.display.blocks import Block, Picture
from simulator.analysis.display.hints import DataFrame
from simulator.core.contract.game import Game
from simulator.core.notation.commands import command_line
from simulator.core.notation.errors import InputError
from simulator.core.policies.plugins import plugin_options
from simulator.core.rules.keys import RuleSet
from simulator.core.rules.schema import STANDARD
from simulator.runs.matches.match import Match

_QUESTIONS = {
    "simulate": "how does this line-up do?",
    "compare": "is A better than B?",
    "tournament": "who is best?",
    "sweep": "what does a setting do?",
    "variants": "what do these house rules do?",
    "tune": "which parameters are best?",
    "learn": "how is it best played?",
    "advise": "what should I do with these cards?",
    "guide": "how should a person play?",
    "review": "where did I go wrong?",
}


class Source(NamedTuple):
    """The command that gives a result."""

    command: str
    game: Game
    rules: Sequence[RuleSet]
    """One is given as `--rules`, and more as arguments."""

    words: Sequence[str]
    """All else but the plug-ins, the games and the seed."""

    games: int | None
    file: str = ""
    """It stands for the game and the rules."""

    def line(self, seed: int, plugins: Sequence[str] | None = None) -> str:
        specs = [self.game.schema.spec(rules) for rules in self.rules]
        if len(specs) == 1:
            specs = [] if specs == [STANDARD] else ["--rules", *specs]
        effort = as_options(games=self.games)
        subject = [self.file] if self.file else [self.game.name, *specs]
        words = ["upcard", self.command, *subject, *self.words, *effort]
        return command_line([*words, *plugin_options(plugins), "--seed", str(seed)])


class Result(ABC):
    _plugins: Sequence[str] | None = None
    """The files of a stored run's plug-ins."""

    def __init__(self, seed: int, partial: bool) -> None:
        self.seed = seed
        self.partial = partial
        """Ctrl-C cut the run short."""

    @abstractmethod
    def summary(self) -> "DataFrame":
        """The main table."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """All the findings as plain data, which is also what `--format json` prints."""

    @abstractmethod
    def _blocks(self) -> Sequence[Block]:
        """The findings for people to read."""

    def _main_table(self) -> "DataFrame":
        """What `--format csv` prints."""
        return self.summary()

    def _pictures(self) -> Sequence[Picture]:
        return ()

    def _source(self) -> Source | None:
        return None

    def save_plot(self, path: str | os.PathLike[str]) -> None:
        """Draw all the pictures on one sheet, as `--plot` does: a PNG, SVG or PDF file."""
        from simulator.analysis.display.outputs import picture_path, write_output
        from simulator.analysis.display.sheets import sheet

        target, pictures = picture_path(path), self._pictures()
        if not pictures:
            raise InputError("this result has no pictures")
        write_output(target, sheet(pictures, target.suffix[1:].lower()))

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained page, as `--report` does."""
        from simulator.analysis.display.outputs import page_path, write_output
        from simulator.analysis.display.page import page
        from simulator.analysis.shared.listings import explained_rules

        target, source = page_path(path), self._source()
        title, rules, command = "Upcard", {}, ""
        if source:
            title = f"{source.game.title}: {_QUESTIONS.get(source.command, source.command)}"
            rules = {each.label: explained_rules(source.game, each)[1:] for each in source.rules}
            command = source.line(self.seed, self._plugins)
        text = page(title, self._blocks(), self._pictures(), rules, command)
        write_output(target, text.encode(errors="replace"))

    def _heading(self, match: Match, effort: str) -> str:
        table = f"{match.game.title}, {match.rules.label} rules, {match.players} players"
        return f"{table}: {self._with_seed(effort)}"

    def _with_seed(self, effort: str) -> str:
        return f"{effort}{' (PARTIAL)' * self.partial}, seed {self.seed}"

    def _header(self) -> dict[str, Any]:
        """The fields with which `to_dict` starts."""
        source, named = self._source(), {}
        if source:
            named = {"game": source.game.name, "rules": source.rules[0].to_dict()}
        return {**named, "seed": self.seed, "partial": self.partial}

    def __repr__(self) -> str:
        from simulator.analysis.display.terminal import as_text

        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        from simulator.analysis.display.page import fragment

        return fragment(self._blocks())


def as_options(**values: object) -> list[str]:
    """Command-line words. A list repeats its option, True is a flag, and None or False is none."""
    words = []
    for name, value in values.items():
        option = f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, list) else [value]:
            if each:
                words += [option] if each is True else [option, str(each)]
    return words
