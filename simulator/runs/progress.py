"""A progress bar with the rate and the time left. It shows only where someone is watching."""

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_QUIET_SECONDS = 0.3
_REFRESH_SECONDS = 0.1


class Progress:
    def __init__(self, shown: bool | None = None) -> None:
        self.games = 0
        self._shown = sys.stderr.isatty() if shown is None else shown
        self._expected: int | None = None
        self._started: float | None = None
        self._refreshed = 0.0
        self._bar: Bar | None = None

    @property
    def seconds(self) -> float:
        """Since the first game, so without the compiling."""
        return 0.0 if self._started is None else time.perf_counter() - self._started

    def expect(self, games: int) -> None:
        self._expected = games

    def start(self) -> None:
        self._started = self._started or time.perf_counter()

    def advance(self, games: int) -> None:
        self.games += games
        if self._shown and self.seconds > max(_QUIET_SECONDS, self._refreshed + _REFRESH_SECONDS):
            self._refreshed = self.seconds
            self._draw()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _draw(self) -> None:
        self._bar = self._bar or _new_bar()
        rate = f"{self.games / self.seconds:,.0f} games/s"
        self._bar.update(
            self._bar.task_ids[0], completed=self.games, total=self._expected, description=rate
        )
        self._bar.refresh()


def _new_bar() -> "Bar":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.completed:,.0f} games, {task.description},"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
    )
    bar.add_task("")
    bar.start()
    return bar
