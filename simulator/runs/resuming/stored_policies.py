"""Puts today's policies in the place of a stored run's stand-ins, if they are the same ones."""

from functools import partial

from simulator.core.contract.game import Game, find_game
from simulator.core.notation.errors import InputError
from simulator.core.policies.catalog import catalog, is_released
from simulator.core.policies.policy import Policy
from simulator.runs.resuming.manifest_upgrade import was_built_in, why_unchecked
from simulator.runs.store.codec import Codec
from simulator.runs.store.run import StoredRun
from simulator.runs.store.stored_descriptions import Json, describe_params


class UnvouchedError(InputError):
    """A clause that says why today's games might not be those of a stored run."""


def reviver(stored: StoredRun, game: Game, *, allow_doubt: bool = False) -> Codec:
    """Decodes values that can play. The run must have been brought up to date.

    With `allow_doubt`, a user's policy will do unless it is known to have been edited.
    """
    return Codec(game, stored.manifest, partial(_todays_policy, stored, allow_doubt))


def _todays_policy(stored: StoredRun, allow_doubt: bool, entry: Json) -> Policy:
    name, policy = _namesake(stored, entry)
    is_own_searcher = bool(entry["strategy_params"]) and not is_released(
        stored.game.name, entry["decision"], entry["name"]
    )
    if was_built_in(stored.game.name, entry) and not is_own_searcher:
        if policy is None:
            raise UnvouchedError(f"it needs the built-in {name}, which this Upcard lacks")
        if not policy.built_in:
            raise UnvouchedError(f"it needs the built-in {name}; leave out your own of that name")
        return policy
    if policy is None or (policy.built_in and not is_own_searcher):
        files = ", ".join(stored.manifest["plugins"])
        whose = "your own " * (policy is not None)
        raise UnvouchedError(f"it needs {whose}{name}; give --plugin{f' ({files})' * bool(files)}")
    if is_own_searcher:  # Its code is Upcard's, and only its defaults are the user's.
        defaults = describe_params(policy), policy.strategy_params
        if defaults != (entry["params"], entry["strategy_params"]):
            raise UnvouchedError(f"the definition of {name} has changed since; use it as it was")
        return policy
    identity, doubt = policy.identity(), why_unchecked(stored, entry)
    if policy.params.keys() != entry["params"].keys() or (
        not doubt and identity.digest != entry["hash"]
    ):
        raise UnvouchedError(f"the code of {name} has changed since; use it as it was")
    if (doubt := doubt or identity.doubt) and not allow_doubt:
        raise UnvouchedError(f"there is no telling whether {name} was edited, since {doubt}")
    return policy


def _namesake(stored: StoredRun, entry: Json) -> tuple[str, Policy | None]:
    """What to call a stored policy or counter, and today's of that name."""
    decision, name = entry["decision"], entry["name"]
    if not entry.get("counter"):
        return f"{decision} policy {name}", catalog(stored.game.name).policies[decision].get(name)
    from simulator.core.policies.counter import known_counters

    game = find_game(stored.game.name)
    counter = known_counters(game).get(name)
    if counter and counter.decision != decision:
        raise UnvouchedError(
            f"counter {name} was for {decision}, and is now for {counter.decision}"
        )
    if counter and counter.forced != entry.get("forced", False):
        raise UnvouchedError(f"counter {name} did not have forced={counter.forced}")
    return f"counter {name}", counter and counter.frozen(game)
