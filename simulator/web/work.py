"""The slow work that the app can ask for. Each runs in a lane, and gives data for JSON."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import simulator
from simulator.analysis.display.blocks import Block, Board, Code, Picture, Table, Verdict
from simulator.analysis.display.page import as_image
from simulator.analysis.shared.result import Result
from simulator.analysis.study import SEEDS, RunOptions
from simulator.coach.choices.objective import FEWEST_GAMES
from simulator.coach.review.result import Review
from simulator.coach.review.study import Reviewer
from simulator.core.contract.game import find_game
from simulator.core.notation.value_types import as_text
from simulator.core.rules.schema import RuleSet
from simulator.interactive.frames import Json
from simulator.interactive.game import GameInPlay, new_game

Report = Callable[[Any], object]
_REVIEW_SEED = 1
_ON_OPTIONS = re.compile(r"; [^.;]*--\w[^.]*|(?<=\.) [^.]*--\w[^.]*\.")
"""A clause or sentence that names an option of the command line."""


def warm_up_play(name: str, _: object) -> None:
    """Compile, or load, what a game at the table needs."""
    played = new_game(name, seed=0)
    while not played.over and len(played.history) < 30:
        played.step(find_game(name).baselines.strong)
    played._replay()._film(0).frames()


def warm_up_coach(name: str, _: Report) -> None:
    played = new_game(name, seed=0)
    simulator.hint(played, games=FEWEST_GAMES, progress=False)
    played.step(find_game(name).baselines.random)
    simulator.review(played, games=FEWEST_GAMES, progress=False)


def hint(played: GameInPlay, _: Report) -> Json:
    """If the best is what goes without saying, the hint is for the move that then follows."""
    seat, actions = played.seat, []
    while True:
        seen, found = (
            played.observe(),
            simulator.hint(played, seed=(played.seed + 1) % SEEDS.high, progress=False),
        )
        actions.append(found.action.text)
        is_skipped = found.action == played._setup.game.facets.scenes.skipped_by(seen)
        played.apply(found.action)
        if not (
            is_skipped
            and played.seat == seat
            and played.observe().turn == seen.turn
            and len(actions) == 1
        ):
            return {"actions": actions, "text": found.sentence, "inferences": [*found.inferences]}


def review(played: GameInPlay, seat: int, report: Report) -> Json:
    options: RunOptions = {"seed": _REVIEW_SEED, "progress": False}
    reviewer = Reviewer(played, seats=[seat], coach=None, metric=None, games=None, options=options)
    found = reviewer.run(lambda so_far: report(_grades(so_far, seat)))
    summary = found._in_brief()
    (own,) = summary.seats
    brief = {"metric": summary.metric, "unit": summary.unit, "is_rate": summary.is_rate}
    brief |= {"mean_cost": own.mean_cost, "mistakes": own.row["mistakes"], "kinds": own.kinds}
    return _grades(found, seat) | {
        "summary": brief | {"decisions": own.row["decisions"], "level": own.row["level"]}
    }


def _grades(found: Review, seat: int) -> Json:
    shown = found._showing(seat)
    return {"graded": shown["graded"], "review": shown["review"]}


def advise(name: str, position: Mapping[str, str], rules: RuleSet, players: int, _: Report) -> Json:
    found = simulator.advise(name, position, rules=rules, players=players, progress=False)
    return _as_page(found, found._answer())


def compare(name: str, rules: Mapping[str, RuleSet], options: Mapping[str, Any], _: Report) -> Json:
    return _as_page(simulator.variants(name, rules, **options, progress=False))


def guide(name: str, rules: RuleSet, players: int, _: Report) -> Json:
    return _as_page(simulator.guide(name, rules=rules, players=players, progress=False))


def design(name: str, rules: RuleSet, options: Mapping[str, Any], _: Report) -> Json:
    found = simulator.design(name, rules=rules, **options, progress=False)
    changed = (each.changes for each in found.designs if each.changes)
    return _as_page(found) | {
        "designs": [{key: as_text(value) for key, value in each.items()} for each in changed]
    }


def _as_page(result: Result, answer: Sequence[Block] = ()) -> Json:
    """Without an `answer`, that is all but the heading and the closing remarks."""
    whole = list(_without_commands(result._blocks()))
    answer = answer or whole[1 : max(len(whole) - 1, 2)]
    more = (each for each in whole if each not in answer)
    return {"blocks": [*map(_as_data, answer)], "more": [*map(_as_data, more)]}


def _without_commands(blocks: Sequence[Block]) -> Iterator[Block]:
    """The words that lead to one go too."""
    for block, after in zip(blocks, [*blocks[1:], ""], strict=True):
        if isinstance(block, Table | Picture):
            yield block
        elif not isinstance(block, Code | Board):
            text = block[: block.rfind(". ") + 1] if isinstance(after, Code) else block
            if text := _ON_OPTIONS.sub("", text).strip():
                yield type(block)(text)


def _as_data(block: Block) -> Json:
    if isinstance(block, Table):
        return {"kind": "table", **block._asdict()}
    if isinstance(block, Picture):
        return {"kind": "picture", "text": block.about, "source": as_image(block)}
    return {"kind": "verdict" if isinstance(block, Verdict) else "text", "text": str(block)}
