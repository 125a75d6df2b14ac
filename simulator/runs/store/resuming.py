"""Opens a folder for a study: afresh, or to carry on if it holds the same study."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from simulator.core.errors import InputError, RunError
from simulator.core.game import Game
from simulator.core.notices import notice
from simulator.core.plugins import PathLike
from simulator.runs.progress import Progress
from simulator.runs.signature import behaviour_signature
from simulator.runs.store.codec import stored_fields
from simulator.runs.store.differences import differences
from simulator.runs.store.folder import Folder
from simulator.runs.store.manifest import new_manifest, plugin_files, python_version, read_manifest
from simulator.runs.store.run import StoredRun
from simulator.runs.store.writing import Writer
from simulator.runs.workers import Workers, in_background

_MOST_DIFFERENCES_NAMED = 3


@contextmanager
def resume(
    out: PathLike, study: Any, seed: int, seed_given: bool, workers: Workers, progress: Progress
) -> Iterator[Writer]:
    folder = Folder(out)
    _check_ours(folder)
    game = next(_games_in(study))
    signature = in_background(lambda: behaviour_signature(game)).result()  # This may compile.
    with folder.locked():
        stored = StoredRun.open(folder) if folder.has_manifest() else None
        # A run that played nothing, as when a policy did not compile, binds nobody.
        if stored and any(part.has_results for part in stored.parts):
            _check_same(stored, study, game, signature, seed if seed_given else None)
        else:
            stored = StoredRun(folder, new_manifest(study.kind, game, signature, seed))
        _adopt(stored, study)
        writer = Writer(stored, workers, progress)
        try:
            yield writer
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


def _check_same(
    stored: StoredRun, study: Any, game: Game, signature: str, seed: int | None
) -> None:
    manifest = stored.manifest
    if (manifest["kind"], manifest["game"]) != (study.kind, game.name):
        found = [f"it is `{manifest['kind']} {manifest['game']}`, not `{study.kind} {game.name}`"]
    elif manifest["signature"] != signature:
        found = [engine_change(stored, signature)]
    elif manifest["python_version"] != python_version():
        found = [f"its policies were hashed by Python {manifest['python_version']}, not this one"]
    else:
        found = list(differences(game, "seed", manifest["seed"], seed)) * (seed is not None)
        old = stored.study(type(study))
        found += differences(game, "study", _grown(stored, old, study), study)
    if found:
        named = "; ".join(list(dict.fromkeys(found))[:_MOST_DIFFERENCES_NAMED])
        raise InputError(
            f"{stored.folder} holds a different run: {named}. "
            "To carry on, repeat its command; otherwise give --out another folder"
        )


def engine_change(stored: StoredRun, signature: str) -> str:
    return (
        f"play has changed since Upcard {stored.manifest['upcard_version']} stored it "
        f"(behaviour signature {stored.manifest['signature']}, now {signature})"
    )


def _grown(stored: StoredRun, old: Any, new: Any) -> Any:
    """The old study, with those of the new one's amounts that it may take on."""
    names = [name for name in getattr(new, "grows", ("games",)) if hasattr(new, name)]
    least = {name: getattr(old, name) for name in names}
    if "games" in least and not stored.manifest["finished"]:  # It may have been too ambitious.
        least["games"] = min(least["games"], _most_games_stored(stored))
    asked = {name: getattr(new, name) for name in names}
    return replace(old, **{name: asked[name] for name in names if asked[name] >= least[name]})


def _most_games_stored(stored: StoredRun) -> int:
    """Of any one match."""
    most = 0
    for part in stored.game_parts():
        deals = sum(stop - first for first, stop in part.entry["stored"])
        most = max(most, deals * max(each.games_a_deal for each in stored.layout(part).matches))
    return most


def _adopt(stored: StoredRun, study: Any) -> None:
    """Make the manifest this study's, and clear away chunks that would be counted twice."""
    manifest, game = stored.manifest, stored.game
    carries_on = bool(manifest["study"])
    if carries_on and any(differences(game, "study", stored.study(type(study)), study)):
        manifest.update(finished=False, pinned=[])
    manifest.update(study=stored.codec.encode(study), plugins=plugin_files())
    if flaw := next(differences(game, "study", stored.study(type(study)), study), None):
        raise TypeError(f"{type(study).__name__} would not load as it was stored: {flaw}")
    for chunk in stored.strays + [chunk for part in stored.parts for chunk in part.surplus]:
        if carries_on:
            notice(f"In {stored.folder}, chunk {chunk.name} does not fit the others. Removing it.")
        stored.folder.remove(chunk.name)
    stored.save()
