"""Positions in bulk against plain games, and how long advice and reviews take."""

import itertools
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import simulator
from benchmarks.measuring import UPCARD, Ratio, fastest, simulation, usage

RANKS = "2 3 4 5 6 7 8 9 10 J Q K A"
PLAYER = "lowest:swap=high"
QUIET: dict[str, Any] = {"seed": 1, "threads": 1, "progress": False}
QUESTIONS = {
    "palace": ["--cards", "3 7 K 2 10 A", "--players", "4"],
    "rummy": ["--hand", "5h 6h 9c 9d Ks Qd 2c", "--pile", "7h Jc 9s", "--players", "3"],
}


def measure() -> Iterator[Ratio]:
    yield from _holdings()
    yield _takes()
    for game, words in QUESTIONS.items():
        command = [UPCARD, "advise", game, *words, "--seed", "1"]
        usage([*command, "--games", "1"])
        seconds = min(usage(command).seconds for _ in range(2))
        yield Ratio(f"{game}: seconds for advice, warm", seconds, "every core", at_most=5)
    yield _review("palace", "standard", PLAYER)
    yield _review("rummy", "standard:hands=1", "greedy")


def _review(name: str, rules: str, player: str) -> Ratio:
    game = simulator.new_game(name, rules=rules, seed=2)
    while not game.over:
        game.step("master" if game.seat else player)
    review = partial(simulator.review, game, seed=1, progress=False)
    review(games=20)
    (seconds,) = fastest(review, rounds=1)
    return Ratio(f"{name}: seconds to review one deal, warm", seconds, "every core", at_most=30)


def _holdings() -> Iterator[Ratio]:
    dealt = itertools.combinations_with_replacement(RANKS.split(), 6)
    stated = [{"cards": " ".join(cards)} for cards in dealt if max(map(cards.count, cards)) <= 4]
    simulator.positions("palace", stated[0])
    started = time.perf_counter()
    holdings = simulator.positions("palace", stated)
    choices = len(holdings.choices)
    reading = time.perf_counter() - started
    yield Ratio(
        "palace: seconds to make every six-card holding",
        reading,
        f"{len(holdings):,} holdings, {choices:,} choices",
    )
    some, samples = holdings[::400], 1000
    games = len(some.choices) * samples
    evaluate = partial(some.evaluate, PLAYER, **QUIET)
    evaluate(games=1)
    plain = simulation("palace", PLAYER, games=games)
    rolled, played = fastest(partial(evaluate, games=samples), plain, rounds=3)
    yield Ratio(
        "palace: games played on from a holding, against plain games",
        played / rolled,
        f"{games / rolled:,.0f} and {games / played:,.0f} a second",
        at_least=0.7,
    )


def _takes() -> Ratio:
    def gather(count: int) -> int:
        found = simulator.sample_positions("rummy", "draw", count, seats="greedy", **QUIET)
        assert len(found.choices) > count
        return int(found.features["game"].max())

    count = 50_000
    plain = simulation("rummy", "greedy", games=gather(count))
    gathered, played = fastest(partial(gather, count), plain, rounds=3)
    return Ratio(
        "rummy: sampling takes with their features, against their games alone",
        played / gathered,
        f"{count:,} positions in {gathered:.2f} s, and {played:.2f} s",
    )
