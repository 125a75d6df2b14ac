"""What storing a run costs in time, disk and memory."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import UPCARD, Ratio, usage

GAMES = int(os.environ.get("UPCARD_STORED_GAMES", 50_000_000))
_SEATS = 2
_SMALLER = 10


def _simulate(games: int, out: Path | None = None) -> list[str]:
    words = [UPCARD, "simulate", "palace", "--seed", "1", "--games", str(games)]
    return [*words, "--out", str(out)] if out else words


def _report(folder: Path) -> list[str]:
    return [UPCARD, "report", str(folder)]


def measure() -> Iterator[Ratio]:
    size = f"{GAMES / 1e6:g}M"
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        usage(_simulate(1, small))  # This compiles, and the next fills the cache of fonts.
        usage(_report(small))
        shutil.rmtree(small)

        plain, stored = usage(_simulate(GAMES)), usage(_simulate(GAMES, large))
        yield Ratio(
            f"time to store {size} Palace games, over not storing them",
            stored.seconds / plain.seconds,
            f"{stored.seconds:.1f} s, {plain.seconds:.1f} s",
            at_most=1.25,
        )
        written = sum(path.stat().st_size for path in large.rglob("*") if path.is_file())
        yield Ratio(
            "bytes for each game and seat",
            written / (GAMES * _SEATS),
            f"{written / 1e6:,.0f} MB, {size} games of {_SEATS}",
            at_most=12,
        )
        peaks = {
            "storing": (stored, usage(_simulate(GAMES // _SMALLER, small))),
            "`report`": (usage(_report(large)), usage(_report(small))),
        }
        for name, (many, few) in peaks.items():
            yield Ratio(
                f"peak memory of {name}, at {size} games over {GAMES / _SMALLER / 1e6:g}M",
                many.peak_megabytes / few.peak_megabytes,
                f"{many.peak_megabytes:.0f} MB in {many.seconds:.1f} s, "
                f"{few.peak_megabytes:.0f} MB in {few.seconds:.1f} s",
                at_most=1.2,
            )
