"""The requests that concern one's own games: dealing, moving, reviewing, bringing in and out."""

import json
import secrets
from contextlib import suppress
from functools import partial

from fastapi import APIRouter

from simulator.coach.review.many import added_kinds
from simulator.coach.review.table import showing
from simulator.core.notation.errors import InputError
from simulator.core.notation.files import as_plain_text
from simulator.interactive.frames import Json, prompt_in
from simulator.interactive.game import UNNAMED, GameInPlay, new_game
from simulator.interactive.saved_games import load_game, parse_saved, saved_form
from simulator.interactive.start import start_of
from simulator.runs.matches.match import filled
from simulator.web import work
from simulator.web.kept_games import KeptGame
from simulator.web.lanes import DONE, TooMuchWorkError
from simulator.web.requests import Branch, Held, Move, NewGame, Picks, Revealing, Stamped, Upload
from simulator.web.shelves import Shelves

router = APIRouter(prefix="/api/games")
_SEED_BITS = 62  # Too many to find a game's seed from one's own cards.
_MOST_KINDS = 5


class UnfinishedError(InputError):
    """The page must ask first."""


@router.get("")
def listed(shelves: Held) -> Json:
    games = shelves.games.listed()
    by_metric: dict[tuple[str, str], list[Json]] = {}
    for each in games:
        if each["summary"] and each["summary"]["decisions"]:
            by_metric.setdefault((each["game"], each["summary"]["metric"]), []).append(each)
    return {"games": games, "progress": [_progress(each) for each in by_metric.values()]}


def _progress(games: list[Json]) -> Json:
    summaries = [each["summary"] for each in games]
    scale = 100 if summaries[0]["is_rate"] else 1
    kinds = [
        each
        for each in added_kinds(each["kinds"] for each in summaries).items()
        if each[1].cost > 0
    ]
    return {
        "game": games[0]["game"],
        "unit": summaries[0]["unit"],
        "costs": [[scale * end for end in each["mean_cost"]] for each in summaries],
        "kinds": [
            {"kind": kind, "moves": moves, "share": cost / sum(each.cost for _, each in kinds)}
            for kind, (moves, cost) in kinds[:_MOST_KINDS]
        ],
    }


@router.put("/{name}")
def deal(name: str, sent: NewGame, shelves: Held) -> Json:
    rules, seed = sent.rule_set, secrets.randbits(_SEED_BITS)
    start = None if sent.position is None else dict(start_of(sent.found, sent.position))
    played = new_game(sent.game, players=sent.players, rules=rules, seed=seed, start=start)
    you = played._seat(0 if start else sent.you)
    others = filled(sent.specs or [sent.found.baselines.strong], sent.players - 1)
    if len(others) >= sent.players:
        raise InputError(f"{len(others)} opponents do not fit a table of {sent.players} players")
    played.labels[:] = [*others[:you], UNNAMED, *others[you:]]
    return {"id": shelves.games.add(played, you, rules.label, name)}


@router.put("/{name}/file")
def bring_in(name: str, content: Upload, shelves: Held) -> Json:
    played = load_game(parse_saved(as_plain_text(content)))
    you = played.labels.index(UNNAMED) if UNNAMED in played.labels else 0
    shelves.games.add(played, you, played.rules.label, name)
    _review_if_over(name, shelves)
    return {"id": name}


@router.put("/{name}/branch")
def play_on(name: str, sent: Branch, shelves: Held) -> Json:
    with shelves.games.opened(sent.source) as kept:
        played = kept.played.before(sent.decision)
    return {"id": shelves.games.add(played, kept.you, kept.about["rules"], name)}


@router.get("/{name}")
def look(name: str, shelves: Held) -> Json:
    """Until the player has moved, it shows what the others did first."""
    with shelves.games.opened(name) as kept:
        shelves.warm_up(kept.played.name)
        has_moved = any(each.seat == kept.you for each in kept.played.history)
        return kept.view(None if has_moved else 0)


@router.post("/{name}/move")
def move(name: str, sent: Move, shelves: Held) -> Json:
    with shelves.games.opened(name) as kept:
        before = kept.steps
        kept.move(sent.stamp, sent.actions)
        view = kept.view(before + 1)
    _review_if_over(name, shelves)
    return view


def _review_if_over(name: str, shelves: Shelves) -> None:
    with shelves.games.opened(name) as kept, suppress(TooMuchWorkError):
        if kept.played.over:
            shelves.review(kept)


@router.post("/{name}/undo")
def undo(name: str, sent: Stamped, shelves: Held) -> Json:
    with shelves.games.opened(name) as kept:
        kept.undo(sent.stamp)
        return kept.view()


@router.post("/{name}/moves")
def moves_of(name: str, sent: Picks, shelves: Held) -> Json:
    with shelves.games.opened(name) as kept:
        return prompt_in(_at_your_turn(kept, sent)._session, sent.picks)


@router.post("/{name}/hint")
def hint(name: str, sent: Stamped, shelves: Held) -> Json:
    with shelves.games.opened(name) as kept:
        hinting = partial(work.hint, _at_your_turn(kept, sent).copy())
    return shelves.coach.submit(hinting, (name, sent.stamp)).to_dict()


def _at_your_turn(kept: KeptGame, sent: Stamped) -> GameInPlay:
    kept.check(sent.stamp)
    if kept.played.over:
        raise InputError("the game is over")
    return kept.played


@router.post("/{name}/review")
def review(name: str, sent: Revealing, shelves: Held) -> Json:
    """The game comes at once, and its grades as a job, unless they are kept already."""
    with shelves.games.opened(name) as kept:
        _check_may_reveal(kept, sent)
        grades = shelves.games.review(name, kept.about["stamp"])
        shown = showing(kept.played, kept.you, [], is_rate=True) | {"names": kept.names}
        job = {"state": DONE, "result": grades} if grades else shelves.review(kept).to_dict()
        return {
            "showing": shown,
            "grading": job,
            "game": kept.played.name,
            "rules": kept.about["rules"],
        }


@router.post("/{name}/file")
def take_out(name: str, sent: Revealing, shelves: Held) -> Json:
    """As text, since a browser's numbers would round the seed."""
    with shelves.games.opened(name) as kept:
        _check_may_reveal(kept, sent)
        file = f"{kept.played.name}-{kept.about['begun'][:10]}-{name[:4]}.json"
        return {"name": file, "text": json.dumps(saved_form(kept.replay)) + "\n"}


def _check_may_reveal(kept: KeptGame, sent: Revealing) -> None:
    if not (kept.played.over or sent.is_sure):
        raise UnfinishedError("this game is not over, and that may show you its hidden cards")


@router.delete("/{name}")
def delete(name: str, shelves: Held) -> Json:
    shelves.games.delete(name)
    return {}
