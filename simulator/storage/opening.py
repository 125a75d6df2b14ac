"""Opens a folder: for a study, afresh or to carry on, or to play one of its games again."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from typing import Any

from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError, RunError, notice
from simulator.policies.catalog import PathLike, plugin_files
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.workers import Workers
from simulator.runs.matches.match import Batch, Match
from simulator.runs.matches.match_player import MatchPlayer
from simulator.storage.codec import Differences, stored_fields
from simulator.storage.folder import Folder, new_manifest, position_layout, read_manifest
from simulator.storage.format1 import brought_up_to_date, why_played_otherwise
from simulator.storage.run import Part, StoredRun
from simulator.storage.spot_checks import (
    UnvouchedError,
    game_differences,
    play_has_changed,
    reviver,
    vouch_for_games,
    vouch_for_tables,
)
from simulator.storage.stored_descriptions import describe_columns
from simulator.storage.writing import WritingRunner

_MOST_DIFFERENCES_NAMED = 3
_DIGEST = "positions"
"""The field with a hash of the engine's records of positions, which depends on their layout."""
_MOST_LISTED = 4


@contextmanager
def resume(
    out: PathLike,
    study: Any,
    seed: int,
    unset: Collection[str],
    workers: Workers,
    progress: Progress,
) -> Iterator[tuple[Any, WritingRunner]]:
    """The study to run, and its runner. A stored run settles all that `unset` names."""
    folder = Folder(out)
    _check_ours(folder)
    game = next(_games_in(study))
    with folder.locked():
        stored = StoredRun.open(folder) if folder.has_manifest() else None
        # A run that played nothing, as when a policy did not compile, may be overwritten.
        if stored and stored.has_results:
            stored, study = _carry_on(stored, study, game, seed, unset, workers)
        else:
            stored = _start(folder, study, game, seed)
        stored.save()
        writer = WritingRunner(stored, workers, progress)
        try:
            yield study, writer
        except BaseException:
            with suppress(RunError):
                writer.save()
            raise
        writer.save()
        if not writer.interrupted:
            stored.manifest["finished"] = True
            stored.save()


def _check_ours(folder: Folder) -> None:
    if folder.has_manifest():
        read_manifest(folder)
    else:
        folder.check_unused()


def _games_in(value: Any) -> Iterator[Game]:
    if isinstance(value, Game):
        yield value
    elif (named := value if isinstance(value, Mapping) else stored_fields(value)) is not None:
        yield from _games_in(list(named.values()))
    elif isinstance(value, tuple | list):
        for each in value:
            yield from _games_in(each)


def _start(folder: Folder, study: Any, game: Game, seed: int) -> StoredRun:
    stored = StoredRun(folder, new_manifest(study.kind, game, seed))
    stored.manifest["study"] = stored.codec.encode(study)
    if flaw := next(Differences().of("study", stored.study(type(study)), study), None):
        raise TypeError(f"{type(study).__name__} would not load as it was stored: {flaw}")
    for chunk in stored.strays:
        folder.remove(chunk.name)
    return stored


def _carry_on(
    stored: StoredRun, asked: Any, game: Game, seed: int, unset: Collection[str], workers: Workers
) -> tuple[StoredRun, Any]:
    """The run in today's terms, and its own study. Nothing is written unless it may go on."""
    was = f"{stored.manifest['kind']} {stored.manifest['game']}"
    if was != f"{asked.kind} {game.name}":
        raise _different(stored, [f"it is `{was}`, not `{asked.kind} {game.name}`"])
    if why := why_played_otherwise(stored.manifest):
        raise _cannot_carry_on(stored, why)
    stored = brought_up_to_date(stored)
    manifest = stored.manifest
    _grow(stored, asked, unset)
    old = stored.study(type(asked))
    by_digest = manifest.get("position_layout") == position_layout(game)
    unknowable = set() if by_digest else {_DIGEST}
    given = Differences({*unset, *unknowable})
    if found := [*given.of("seed", manifest["seed"], seed), *given.of("study", old, asked)]:
        raise _different(stored, found)
    try:
        study = _revived(stored, asked, game)
        vouch_for_games(stored, workers)
        vouch_for_tables(stored, study, workers, check_given=not by_digest)
    except UnvouchedError as error:
        raise _cannot_carry_on(stored, error) from None
    if kept := list(Differences(unknowable).of("study", old, asked)):
        notice(
            f"Carrying on the run in {stored.folder}, with its own settings in place of the "
            f"defaults: {_listed(kept)}."
        )
    manifest["plugins"] = plugin_files() or manifest["plugins"]
    for chunk in stored.strays + [chunk for part in stored.parts for chunk in part.surplus]:
        notice(f"In {stored.folder}, chunk {chunk.name} does not fit the others. Removing it.")
        stored.folder.remove(chunk.name)
    return stored, study


def _revived(stored: StoredRun, asked: Any, game: Game) -> Any:
    """The stored study, fit to play, with the asker's fields that are never stored."""
    as_today = describe_columns(game) == stored.manifest["columns"] or not stored.game_parts()
    codec = reviver(stored, game if as_today else stored.game)
    unstored = {each.name: getattr(asked, each.name) for each in fields(asked) if not each.compare}
    return replace(codec.decode(type(asked), stored.manifest["study"]), **unstored)


def _grow(stored: StoredRun, asked: Any, unset: Collection[str]) -> None:
    """Give the stored study those of the asker's amounts that it may take on."""
    manifest, old = stored.manifest, stored.study(type(asked))
    for name in getattr(asked, "grows", ("games",)):
        if name in unset or not hasattr(asked, name):
            continue
        amount, least = getattr(asked, name), getattr(old, name)
        if name == "games" and not manifest["finished"]:  # It may have been too ambitious.
            least = min(least, _most_games_stored(stored))
        if amount >= least and amount != getattr(old, name):
            manifest["study"][name] = amount
            manifest.update(finished=False, pinned=[])


def _most_games_stored(stored: StoredRun) -> int:
    """Of any one match."""
    most = 0
    for part in stored.game_parts():
        deals = sum(stop - first for first, stop in part.entry["stored"])
        most = max(most, deals * max(each.games_a_deal for each in stored.layout(part).matches))
    return most


def _cannot_carry_on(stored: StoredRun, why: object) -> InputError:
    return InputError(
        f"cannot carry on the run in {stored.folder}: {why}. "
        "It still loads; to start afresh, give --out another folder"
    )


def _different(stored: StoredRun, found: list[str]) -> InputError:
    return InputError(
        f"{stored.folder} holds a different run: {_listed(found)}. "
        "To carry on, repeat its command; otherwise give --out another folder"
    )


def _listed(found: list[str]) -> str:
    return "; ".join(list(dict.fromkeys(found))[:_MOST_DIFFERENCES_NAMED])


def player_for_stored_game(
    folder: Folder, match_number: int | None, number: int, jit: bool
) -> MatchPlayer:
    stored = brought_up_to_date(StoredRun.open(folder))
    part, index, old = _choose_match(stored, match_number)
    kept = _stored_game(stored, part, index, old, number)
    codec = reviver(stored, find_game(stored.game.name), allow_blind_spots=True)
    try:
        match = codec.decode(Match, part.entry["matches"][index] | {"counters": []})
        player = MatchPlayer(match, stored.manifest["seed"], jit=jit)
        again = player.play(range(number, number + 1))
        if found := next(game_differences(match_number or 0, kept, again), ""):
            raise play_has_changed(stored, f"{found}; use the code that stored it")
    except UnvouchedError as error:
        raise InputError(f"cannot replay the run in {stored.folder}: {error}") from None
    return player


def _choose_match(stored: StoredRun, number: int | None) -> tuple[Part, int, Match]:
    matches = [
        (part, index, match)
        for part in stored.game_parts()
        for index, match in enumerate(stored.layout(part).matches)
    ]
    if not matches:
        raise InputError(f"{stored.folder} holds no games to replay")
    if number is None and len(matches) == 1:
        return matches[0]
    if number is not None and number < len(matches):
        return matches[number]
    listed = [
        f"{number} is {' v '.join(each.label for each in match.lineup)} ({match.rules.label})"
        for number, (_, _, match) in enumerate(matches[:_MOST_LISTED])
    ]
    raise InputError(
        f"choose a --match of {stored.folder}, from 0 to {len(matches) - 1}, as in its `match` "
        f"column: {', '.join(listed + ['…'] * (len(matches) > _MOST_LISTED))}"
    )


def _stored_game(stored: StoredRun, part: Part, index: int, match: Match, number: int) -> Batch:
    held = [match.games_of(range(*each)) for each in part.entry["stored"]]
    if not any(number in games for games in held):
        spans = " and ".join(f"{games[0]} to {games[-1]}" for games in held[:_MOST_LISTED])
        raise InputError(f"{stored.folder} has no game {number}; it has {spans or 'none yet'}")
    deal = number // match.games_a_deal
    batch = next(stored.batches(part, range(deal, deal + 1)))[index]
    own = slice(number - batch.first, number - batch.first + 1)
    return Batch(number, batch.games[own], batch.seats[own], {})
