"""A progress bar with the rate and the time left. It shows only where someone is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from time import perf_counter
from typing import Any

from simulator.core.notation.errors import counted, notice

_QUIET_SECONDS = 0.3
_REFRESH_SECONDS = 0.2
_SAMPLE_SECONDS = 1.0
LONG_RUN_SECONDS = 180


_watcher: ContextVar[Callable[[int, int | None], object] | None] = ContextVar(
    "watcher", default=None
)


@contextmanager
def watching(watcher: Callable[[int, int | None], object]) -> Iterator[None]:
    """Have it told now and then how many games have been played, and how many are expected."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class Progress:
    def __init__(self, shown: bool = True) -> None:
        self.games = 0
        self._read = 0
        self._sample_games, self._sample_seconds = 0, 0.0
        self.expected: int | None = None
        self._opened = perf_counter()
        self._started: float | None = None
        self._in_notebook = _is_notebook()
        self._shown = shown and (self._in_notebook or bool(sys.stderr and sys.stderr.isatty()))
        self._bar: Any = None
        self._cell_output: Any = None
        self._next_drawing = self._opened + _QUIET_SECONDS

    def start(self) -> None:
        """Play begins. The rate is reckoned from here, so without the compiling."""
        if self._started is None:
            self._started = perf_counter()
            self._next_drawing = self._started + _QUIET_SECONDS

    def advance(self, games: int, *, read: bool = False) -> None:
        """Count games that were played, or that were read from a stored run."""
        self.games += games
        self._read += games * read
        self.refresh()

    def foresee(self, games: int, seconds: float, workers: int) -> None:
        """Given each chunk of a run with Python policies, say early on if it will take long."""
        if self._sample_seconds >= _SAMPLE_SECONDS or not self.expected:
            return
        if self.games - self._read == games:  # The first chunk may have had to import or compile.
            return
        self._sample_games += games
        self._sample_seconds += seconds
        rate = max(workers * self._sample_games / max(self._sample_seconds, 1e-9), 1e-9)
        left = (self.expected - self.games) / rate
        if self._sample_seconds >= _SAMPLE_SECONDS and left > LONG_RUN_SECONDS:
            span = f"{left / 3600:,.0f} hours" if left > 2 * 3600 else f"{left / 60:.0f} minutes"
            notice(
                f"Note: with a Python policy, {counted(self.expected, 'game')} would take about "
                f"{span}. Ask for fewer with --games, or press Ctrl-C for the results so far."
            )

    def refresh(self) -> None:
        now = perf_counter()
        if self.games and now >= self._next_drawing:
            self._next_drawing = now + _REFRESH_SECONDS
            if self._shown:
                self._draw()
            if watcher := _watcher.get():
                watcher(self.games, self.expected)

    def close(self) -> None:
        if self._cell_output:
            self._cell_output.update({"text/html": "", "text/plain": ""}, raw=True)
        elif self._bar:
            self._bar.stop()

    def summary(self) -> str:
        played = self.games - self._read
        sentences = [f"Read {counted(self._read, 'stored game')}."] if self._read else []
        if played or not self._read:
            sentences.append(
                f"Played {counted(played, 'game')} in {self._seconds():.2f} s, "
                f"{played / self._seconds():,.0f} a second."
            )
        return " ".join(sentences)

    def _draw(self) -> None:
        bar = self._bar = self._bar or _new_bar()
        bar.update(
            *bar.task_ids, completed=self.games, total=self.expected, description=self._status()
        )
        if not self._in_notebook:
            bar.start()
            bar.refresh()
        elif self._cell_output:
            self._cell_output.update(bar.make_tasks_table(bar.tasks))
        else:  # Rich's own live display would need ipywidgets.
            from IPython.display import display

            self._cell_output = display(bar.make_tasks_table(bar.tasks), display_id=True)

    def _seconds(self) -> float:
        return max(perf_counter() - (self._started or self._opened), 1e-9)

    def _status(self) -> str:
        played = self.games - self._read
        if not played:
            return f"{counted(self.games, 'stored game')} read"
        rate = played / self._seconds()
        status = f"{counted(self.games, 'game')}, {rate:,.{0 if rate >= 10 else 1}f} games/s"
        if self.expected is None:
            return status
        left = min(max(self.expected - self.games, 0) / rate, timedelta.max.days)
        return f"{status}, {timedelta(seconds=round(left))} left"


def _new_bar() -> Any:
    from rich import console, progress

    columns = progress.BarColumn(), progress.TaskProgressColumn(), "{task.description}"
    stderr = console.Console(stderr=True)
    bar = progress.Progress(
        *columns, console=stderr, auto_refresh=False, transient=True, redirect_stdout=False
    )
    bar.add_task("", total=None)
    return bar


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return bool(ipython and hasattr(ipython.get_ipython(), "kernel"))
