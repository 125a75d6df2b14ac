"""Reads what a person or a Python policy gives as an action, and says why one is illegal."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from simulator.core.contract.values import Action, Card
from simulator.core.contract.words import Actions, Ahead, Option
from simulator.core.notation.cards import NotACardError
from simulator.core.notation.errors import InputError, normal_name, quoted
from simulator.observations.observation import Observation
from simulator.observations.printing import some_of

LONGEST_MOVE = 300
_LARGEST = 2**63 - 1
_JOINER = re.compile(r"_|(?<=[a-z]{2})-(?=[a-z]{2})", re.IGNORECASE)
_FILLERS = ("the", "my", "and", "with", "please")


def action_number(seen: Observation, answer: object) -> int:
    """The number to put to the engine, which has the last word on whether it is legal."""
    if isinstance(answer, str):
        return _read(seen, answer)
    if not isinstance(answer, int | np.integer | np.bool_) or abs(number := int(answer)) > _LARGEST:
        raise _not_an_action(seen, " ".join(quoted(answer).split()))
    return number


def refusal(seen: Observation, answer: object) -> InputError:
    """For an answer that the engine has refused."""
    if not isinstance(answer, Action | str):
        if seen._asked.decode(number := action_number(seen, answer)) is None:
            what = "card" if isinstance(answer, Card) else "number"
            return _not_an_action(seen, f"the {what} {answer}")
        answer = seen._asked.action(number)
    try:
        _read(seen, str(answer))
    except InputError as error:
        return error
    return _illegal(seen, str(answer), "")


def _read(seen: Observation, text: str) -> int:
    """As a person's move is read, but it must begin with its kind, and mean only one action."""
    legal = seen.legal_actions
    if isinstance(legal, tuple) and text in legal:
        return int(legal[legal.index(text)])
    try:
        meant = seen._observer.game.facets.typed_moves.read(seen, text[:LONGEST_MOVE])
    except NotACardError as error:
        why = "" if error.word == text.casefold() else f"{quoted(error.word)} is not a card"
        raise _illegal(seen, text, why) from None
    except InputError as error:
        raise _illegal(seen, text, str(error)) from None
    if isinstance(meant, Ahead):
        raise _illegal(seen, text, f"{seen._asked.spell(meant.action)} comes first")
    if len(meant) > 1:
        raise _illegal(seen, text, "it could mean several actions")
    if not f"{normal_name(text)}_".startswith(f"{seen._asked.action(meant[0]).kind}_"):
        raise _illegal(seen, text, "")
    return int(meant[0])


def _illegal(seen: Observation, text: str, why: str) -> InputError:
    legal = seen.legal_actions
    if not why:
        near = difflib.get_close_matches(text[:LONGEST_MOVE], map(str, legal[:100]), 1, 0.8)
        why = f"seat {seen.seat} is asked {seen._asked.meaning}"
        why = f"{why} (did you mean '{near[0]}'?)" if near else why
    return InputError(f"{quoted(text)} is not legal: {why}; legal: {some_of(legal)}")


def _not_an_action(seen: Observation, what: str) -> InputError:
    way_out = f"give one of the legal actions, or its text: {some_of(seen.legal_actions)}"
    return InputError(f"{what} is not an action; {way_out}")


def verb_and_rest(text: str, verbs: Mapping[str, str]) -> tuple[str, str]:
    """`verbs` gives, for each kind of action, the ways to say it, with commas between them.

    The kind is empty if the text begins with none of them. The longest wins.
    """
    words = [word for word in _JOINER.sub(" ", text).split() if word.casefold() not in _FILLERS]
    kinds = {said: kind for kind, ways in verbs.items() for said in ways.split(", ")}
    for length in range(len(words), 0, -1):
        if kind := kinds.get(" ".join(words[:length]).casefold()):
            return kind, " ".join(words[length:])
    return "", " ".join(words)


def some(actions: Iterable[Action], why_none: Callable[[], str]) -> Actions:
    if not len(found := np.fromiter(actions, np.int64)):
        raise InputError(why_none())
    return found


def an_option_each(seen: Observation, actions: Actions, label: Callable[..., str]) -> list[Option]:
    return [Option(label(seen, seen._asked.action(each)), np.array([each])) for each in actions]
