"""Sets a stored game up to be played again, if today's code would play the same one."""

from dataclasses import replace

import numpy as np

from simulator.core.catalog import catalog
from simulator.core.errors import InputError
from simulator.core.game import Game, find_game
from simulator.core.strategy import Choice, Strategy
from simulator.runs.dealer import Dealer
from simulator.runs.match import Batch, Match
from simulator.runs.signature import behaviour_signature
from simulator.runs.store.differences import all_keys
from simulator.runs.store.folder import Folder
from simulator.runs.store.manifest import python_version
from simulator.runs.store.parts import Part
from simulator.runs.store.resuming import engine_change
from simulator.runs.store.run import StoredRun

_MOST_LISTED = 4


def recall_game(folder: Folder, match_number: int | None, number: int, jit: bool) -> Dealer:
    stored = StoredRun.open(folder)
    part, index, old = _choose_match(stored, match_number)
    kept = _stored_batch(stored, part, index, old, number)
    game = find_game(stored.game.name)
    if (signature := behaviour_signature(game)) != stored.manifest["signature"]:
        raise _refusal(stored, f"{engine_change(stored, signature)}; use that release")
    lineup = tuple(_revive(stored, game, each) for each in old.lineup)
    match = replace(old, game=game, rules=all_keys(game, old.rules), lineup=lineup)
    dealer = Dealer(match, stored.manifest["seed"], jit=jit)
    # Signatures and hashes cannot see everything, but the game's own result is at hand.
    if not _same_game(kept, dealer.play(range(number, number + 1))):
        raise _refusal(stored, f"game {number} no longer ends as it did when it was stored")
    return dealer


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


def _stored_batch(stored: StoredRun, part: Part, index: int, match: Match, number: int) -> Batch:
    """The games of the deal that this one was played on."""
    held = [match.games_of(range(*each)) for each in part.entry["stored"]]
    if not any(number in games for games in held):
        spans = " and ".join(f"{games[0]} to {games[-1]}" for games in held[:_MOST_LISTED])
        raise InputError(f"{stored.folder} has no game {number}; it has {spans or 'none yet'}")
    deal = number // match.games_a_deal
    return next(stored.batches(part, range(deal, deal + 1)))[index]


def _revive(stored: StoredRun, game: Game, old: Strategy) -> Strategy:
    """The strategy with today's policies, and the parameters that it had then."""
    choices = {}
    for decision, choice in old.choices.items():
        name = f"{decision} policy {choice.policy.name}"
        policy = catalog(game.name).policies[decision].get(choice.policy.name)
        if policy is None:
            files = ", ".join(stored.manifest["plugins"])
            raise _refusal(
                stored, f"it needs {name}; give --plugin {f'({files})' if files else ''}"
            )
        comparable = stored.manifest["python_version"] == python_version()
        same_code = policy.fingerprint() == choice.policy.fingerprint() or not comparable
        if not same_code or policy.params.keys() != choice.values.keys():
            raise _refusal(stored, f"the code of {name} has changed since; use it as it was")
        inner = {key: _revive(stored, game, each) for key, each in choice.strategies.items()}
        choices[decision] = Choice(policy, choice.values, inner)
    return replace(old, choices=choices)


def _same_game(kept: Batch, again: Batch) -> bool:
    index = again.first - kept.first
    return all(
        np.array_equal(old[name][index], new[name][0])
        for old, new in ((kept.games, again.games), (kept.seats, again.seats))
        for name in old.dtype.names or ()
    )


def _refusal(stored: StoredRun, why: str) -> InputError:
    return InputError(f"cannot replay the run in {stored.folder}: {why}".rstrip())
