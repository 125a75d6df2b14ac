"""The requests that concern rules and stated positions, and the slow work that they start."""

from functools import partial

from fastapi import APIRouter

from simulator.analysis.display.blocks import distinct
from simulator.core.contract.game import find_game, game_names
from simulator.core.notation.errors import InputError
from simulator.interactive.frames import Json
from simulator.interactive.start import start_of
from simulator.web import work
from simulator.web.choices import about_game, described, rules_of
from simulator.web.kept_rules import rule_file, rules_in
from simulator.web.lanes import Lane, Work
from simulator.web.requests import Comparison, Held, Rules, Seated, Stated, Upload, Wish

router = APIRouter(prefix="/api")


@router.get("/choices")
def choices(shelves: Held) -> list[Json]:
    games = map(find_game, game_names())
    return [about_game(game) | {"saved": shelves.rules.listed(game)} for game in games]


@router.post("/rules/words")
def words(sent: Rules) -> Json:
    return described(sent.found, sent.rule_set)


@router.post("/rules/save")
def save(sent: Rules, shelves: Held) -> list[Json]:
    if not sent.rules.name.strip():
        raise InputError("give your rules a name")
    sent.found.table_sizes(sent.rule_set)
    shelves.rules.save(sent.found, sent.rule_set)
    return shelves.rules.listed(sent.found)


@router.delete("/rules/{game}/{name}")
def delete(game: str, name: str, shelves: Held) -> list[Json]:
    shelves.rules.delete(find_game(game), name)
    return shelves.rules.listed(find_game(game))


@router.post("/rules/file")
def take_out(sent: Rules) -> Json:
    return {"name": f"{sent.found.name}-rules.toml", "text": rule_file(sent.found, sent.rule_set)}


@router.put("/rules/{game}/file")
def bring_in(game: str, content: Upload) -> Json:
    return described(find_game(game), rules_in(find_game(game), content))


def _start(lane: Lane, sent: Seated, task: Work) -> Json:
    """The same question again gets the same job, so a double click starts one."""
    sent.found.schema.check(sent.rule_set, sent.players)
    return lane.submit(task, (type(sent), sent.model_dump_json())).to_dict()


@router.post("/advice")
def advise(sent: Stated, shelves: Held) -> Json:
    position = dict(start_of(sent.found, sent.position))
    return _start(
        shelves.coach, sent, partial(work.advise, sent.game, position, sent.rule_set, sent.players)
    )


@router.post("/compare")
def compare(sent: Comparison, shelves: Held) -> Json:
    rule_sets = [
        *(rules_of(sent.found, each.keys, each.name) for each in sent.others),
        sent.rule_set,
    ]
    named = dict(zip(distinct(each.label for each in rule_sets), rule_sets, strict=True))
    options = {"players": sent.players, "seats": sent.specs}
    return _start(shelves.workshop, sent, partial(work.compare, sent.game, named, options))


@router.post("/guide")
def guide(sent: Seated, shelves: Held) -> Json:
    return _start(
        shelves.workshop, sent, partial(work.guide, sent.game, sent.rule_set, sent.players)
    )


@router.post("/design")
def design(sent: Wish, shelves: Held) -> Json:
    options = {"players": sent.players, "seats": sent.specs, "want": sent.goals, "most": sent.most}
    return _start(shelves.workshop, sent, partial(work.design, sent.game, sent.rule_set, options))


@router.get("/jobs/{name}")
def job(name: str, shelves: Held) -> Json:
    return shelves.job(name)[1].to_dict()


@router.delete("/jobs/{name}")
def stop(name: str, shelves: Held) -> Json:
    lane, found = shelves.job(name)
    lane.stop(found)
    return found.to_dict()
