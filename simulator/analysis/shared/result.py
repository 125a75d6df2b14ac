"""What every command's result can do: print itself, draw itself, and write a page, JSON or CSV."""

import json
import math
import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.analysis.display.blocks import Block, DataFrame
from simulator.analysis.display.blocks import Picture as Picture
from simulator.analysis.statistics.intervals import Estimate
from simulator.core.contract.game import Game
from simulator.core.notation import files
from simulator.core.notation.errors import InputError, RunError, quoted
from simulator.core.notation.specs import command_line
from simulator.core.rules.schema import STANDARD, RuleSet
from simulator.policies.catalog import plugin_options
from simulator.runs.matches.match import Match

PICTURE_ENDINGS = (".png", ".svg", ".pdf")
PAGE_ENDINGS = (".html", ".htm")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
QUESTIONS = {
    "simulate": "how does this line-up do?",
    "compare": "is A better than B?",
    "tournament": "who is best?",
    "sweep": "what does a setting do?",
    "variants": "what do these house rules do?",
    "tune": "which parameters are best?",
    "learn": "how is it best played?",
    "advise": "what should I do with these cards?",
    "guide": "how should a person play?",
    "explain": "what does this strategy know?",
    "design": "which rules give the game that we want?",
    "replay": "what happened?",
    "review": "where did I go wrong?",
}


def picture_path(typed: str | os.PathLike[str], to_be_made: str | None = None) -> Path:
    return writable(typed, "a picture", PICTURE_ENDINGS, to_be_made)


def page_path(typed: str | os.PathLike[str], to_be_made: str | None = None) -> Path:
    return writable(typed, "a page", PAGE_ENDINGS, to_be_made)


def writable(
    typed: str | os.PathLike[str],
    what: str,
    endings: tuple[str, ...],
    to_be_made: str | None = None,
) -> Path:
    """Asking for the ending also keeps a slip from overwriting a rule file or a plug-in.

    `to_be_made` is a folder that need not be there yet.
    """
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (this never raises)
    refusal = f"cannot write {what} to {quoted(str(typed))}"
    if path.suffix.lower() not in endings:
        raise InputError(f"{refusal}; give a name that ends in {' or '.join(endings)}")
    try:
        if path.is_dir():
            raise InputError(f"{refusal}: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{refusal}: it is read-only")
        with suppress(FileNotFoundError):
            path.stat()  # This refuses a link that leads back to itself.
        if path.is_file() or not path.exists():
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except FileNotFoundError:
        if to_be_made and path.resolve().parent == Path(to_be_made).expanduser().resolve():
            return path
        raise InputError(f"{refusal}: there is no folder {quoted(str(path.parent))}") from None
    except OSError as error:
        raise InputError(f"{refusal}: {error.strerror}") from None
    return path


def write_output(path: Path, content: bytes) -> None:
    try:
        files.write_whole(path, content)
    except OSError as error:
        raise RunError(f"could not write {path}: {error.strerror}") from None


def tidy(rows: Iterable[Mapping[str, Any]]) -> "DataFrame":
    """A frame whose columns of names are categorical, in the order in which the names came."""
    import pandas as pd

    frame = pd.DataFrame(list(rows))
    for name in frame.columns:
        if len(frame) and all(isinstance(cell, str) for cell in frame[name]):
            frame[name] = pd.Categorical(frame[name], list(dict.fromkeys(frame[name])))
    return frame


def categorical(texts: Sequence[str], indices: NDArray[Any]) -> Any:
    """A column of these texts, by their indices. A text may be listed twice."""
    import pandas as pd

    codes, names = pd.Series(texts, dtype=str).factorize()
    narrow = codes.astype(np.min_scalar_type(-len(names) - 1))
    return pd.Categorical.from_codes(narrow.take(indices), pd.Index(names), validate=False)


def as_json(data: Any) -> str:
    """Strict JSON: what could not be estimated is null."""
    return json.dumps(without_nan(data), indent=2, allow_nan=False) + "\n"


def without_nan(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: without_nan(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [without_nan(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data


def as_csv(frame: "DataFrame") -> str:
    """CSV in which no text is taken for a formula by a spreadsheet."""

    def inert(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell

    safe = frame.astype(object).map(inert).rename(columns=inert)
    return safe.to_csv(index=False, lineterminator="\n")


def json_fields(estimates: dict[str, Estimate]) -> dict[str, Any]:
    """`win_rate` and `win_rate_ci`, and so on."""
    fields: dict[str, Any] = {}
    for name, (value, low, high) in estimates.items():
        fields |= {name: value, f"{name}_ci": [low, high]}
    return fields


def frame_columns(estimates: dict[str, Estimate]) -> dict[str, float]:
    """`win_rate`, `win_rate_low` and `win_rate_high`, and so on."""
    columns: dict[str, float] = {}
    for name, (value, low, high) in estimates.items():
        columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return columns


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

    def _page_blocks(self) -> Sequence[Block]:
        """The same, with whatever only a browser can show and would take time to make."""
        return self._blocks()

    def _main_table(self) -> "DataFrame":
        """What `--format csv` prints."""
        return self.summary()

    def _pictures(self) -> Sequence[Picture]:
        return ()

    def _source(self) -> Source | None:
        return None

    def save_plot(self, path: str | os.PathLike[str]) -> None:
        """Draw all the pictures on one sheet, as `--plot` does: a PNG, SVG or PDF file."""
        pass
        from simulator.analysis.display.picture_files import sheet

        target, pictures = picture_path(path), self._pictures()
        if not pictures:
            raise InputError("this result has no pictures")
        write_output(target, sheet(pictures, target.suffix[1:].lower()))

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained page, as `--report` does."""
        pass
        from simulator.analysis.display.page import page
        from simulator.analysis.shared.listings import explained_rules

        target, source = page_path(path), self._source()
        title, rules, command = "Upcard", {}, ""
        if source:
            title = f"{source.game.title}: {QUESTIONS.get(source.command, source.command)}"
            rules = {each.label: explained_rules(source.game, each)[1:] for each in source.rules}
            command = source.line(self.seed, self._plugins)
        text = page(title, self._page_blocks(), self._pictures(), rules, command)
        write_output(target, text.encode(errors="replace"))

    def _heading(self, match: Match, effort: str) -> str:
        table = f"{match.game.title}, {match.rules.label} rules, {match.players} players"
        return f"{table}: {self._with_seed(effort)}"

    def _with_seed(self, effort: str) -> str:
        return f"{effort}{' (PARTIAL)' if self.partial else ''}, seed {self.seed}"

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

        return fragment(self._page_blocks())


def as_options(**values: object) -> list[str]:
    """Command-line words. A list repeats its option, True is a flag, and None or False is none."""
    words = []
    for name, value in values.items():
        option = f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, list) else [value]:
            if each:
                words += [option] if each is True else [option, str(each)]
    return words
