"""The command's peak memory, which must not grow with the number of games."""

from collections.abc import Iterator

from benchmarks.measuring import UPCARD, Ratio, usage

RUNS = {"palace": ("10M", "100M"), "rummy": ("200k", "2M")}


def measure() -> Iterator[Ratio]:
    for game, counts in RUNS.items():
        command = [UPCARD, "simulate", game, "--seed", "1", "--games"]
        usage([*command, "1"])  # Compiling takes memory of its own.
        few, many = (usage([*command, count]).peak_megabytes for count in counts)
        yield Ratio(
            f"{game}: peak memory at {counts[1]} games against {counts[0]}",
            many / few,
            f"{many:.0f} MB and {few:.0f} MB",
            at_most=1.1,
        )
