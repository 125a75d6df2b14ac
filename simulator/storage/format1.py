"""All that runs of earlier releases need, to be read and to be played on by today's code.

Upcard gains rule keys, decisions and columns, and its own policies gain and lose parameters. What a
run did settle stays as it was. Whether the games are then the same is for `spot_checks` to say.
"""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError
from simulator.network.player import MASTER, WEIGHTS
from simulator.policies.catalog import catalog, is_released
from simulator.policies.policy import Strategy
from simulator.policies.strategy_specs import change_strategy, parse_strategy
from simulator.runs.tasks.jobs import Games, Task
from simulator.storage.codec import Codec
from simulator.storage.folder import newer, python_version
from simulator.storage.run import StoredRun
from simulator.storage.stored_descriptions import Json, StoredGame, describe_policy


def brought_up_to_date(stored: StoredRun) -> StoredRun:
    """A copy. Nothing is written."""
    game, manifest = find_game(stored.game.name), deepcopy(stored.manifest)
    standard = game.schema.preset().to_dict()
    for entry in manifest["rule_sets"]:
        if unknown := sorted(entry["keys"].keys() - standard.keys()):
            raise newer(stored.folder, f"has the rule key {unknown[0]!r}")
        entry["keys"] |= {key: each for key, each in standard.items() if key not in entry["keys"]}
    for entry in manifest["policies"]:
        _update_policy(game, entry)
    codec = Codec(game, manifest)
    for entry in list(manifest["strategies"]):
        _fill_in(game, codec, manifest["policies"], entry)
        if manifest["kind"] == "learn":
            _renew_weights(game, codec, entry)
    return StoredRun(stored.folder, manifest)


def _update_policy(game: Game, entry: Json) -> None:
    """Give a built-in today's parameters. Those that it had keep the defaults that they had."""
    policy = catalog(game.name).policies[entry["decision"]].get(entry["name"])
    if policy and policy.built_in and was_built_in(game.name, entry) and not entry.get("counter"):
        today = describe_policy(policy)
        for kind in ("params", "strategy_params"):
            entry[kind] = {name: entry[kind].get(name, each) for name, each in today[kind].items()}


def was_built_in(game: str, data: Json) -> bool:
    """The first release did not say, but let no user's policy have a built-in's name."""
    return bool(data.get("built_in", is_released(game, data["decision"], data["name"])))


def why_unchecked(stored: StoredRun, entry: Json) -> str:
    """Why the stored hash of a user's policy proves nothing, if it does not."""
    if "built_in" not in entry:
        return "an earlier Upcard stored the run, with a hash that could miss an edit"
    if (version := stored.manifest["python_version"]) != python_version():
        return f"it was hashed by Python {version}, and this is {python_version()}"
    return str(entry["doubt"])


def in_todays_game(task: Task[Any]) -> Task[Any]:
    """A study whose columns are no longer the game's has a stand-in for it, which cannot play."""
    if isinstance(task, Games) and isinstance(task.game, StoredGame):
        game = find_game(task.game.name)
        return Games(tuple(replace(match, game=game) for match in task.matches))
    return task


def _fill_in(game: Game, codec: Codec, policies: Json, entry: Json) -> None:
    """Give a strategy the decisions and parameters that it lacks, as its namesake has them."""
    choices = entry["choices"]
    for decision in game.decisions:
        if decision not in choices:
            choices[decision] = codec.encode_choice(_namesake(game, entry).choices[decision])
        choice = choices[decision]
        policy = policies[choice["policy"]]
        for kind, listed in (("values", "params"), ("strategies", "strategy_params")):
            if choice[kind].keys() != policy[listed].keys():
                model = change_strategy(game, _namesake(game, entry), [(decision, policy["name"])])
                today = codec.encode_choice(model.choices[decision])[kind]
                choice[kind] = {name: choice[kind].get(name, each) for name, each in today.items()}
    entry["choices"] = {decision: choices[decision] for decision in game.decisions}


def _renew_weights(game: Game, codec: Codec, entry: Json) -> None:
    """Training goes on from its checkpoint, so today's `master` can take an earlier one's place."""
    if entry["name"] == MASTER and not any(key.endswith(WEIGHTS) for key in entry["changes"]):
        for decision, today in _namesake(game, entry).choices.items():
            if "files" in entry["choices"][decision]:
                entry["choices"][decision]["files"] = codec.encode_choice(today)["files"]


def _namesake(game: Game, entry: Json) -> Strategy:
    try:
        return parse_strategy(game, entry["name"])
    except InputError:  # A user's, whose plug-in is not loaded.
        return parse_strategy(game, game.baselines.sensible)


def why_played_otherwise(manifest: Json) -> str:
    """If it is sure, without a check, that today's code would not carry on with the same games."""
    if manifest["kind"] == "evaluate" and "reading" not in manifest["study"]:
        version = manifest["upcard_version"]
        return f"Upcard {version} dealt its hidden cards in a way that could contradict the play"
    return ""
