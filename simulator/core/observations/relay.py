"""Lets a Python function decide for a seat of the compiled engine."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from simulator.core.compiler.native import bound_kernel
from simulator.core.contract.game import Game
from simulator.core.contract.values import Action
from simulator.core.engine.base_view import keep_own_private
from simulator.core.engine.policy_calls import Binding, call_python
from simulator.core.jit.kernel import kernel
from simulator.core.jit.primitives import copy_record
from simulator.core.jit.records import dtype_of, new
from simulator.core.notation.errors import InputError
from simulator.core.observations.answers import action_number, refusal
from simulator.core.observations.observation import Mind, reader
from simulator.core.observations.observer import Observer, prompt_layout, prompt_writer, read_prompt


class BadAnswerError(Exception):
    """What a Python policy returned cannot be put to the engine."""


@cache
def _layout(game: Game) -> Any:
    return prompt_layout(game, callback=int)


@cache
def _relay(game: Game) -> Callable[[Any, Any], int]:
    write_choices = prompt_writer(game)

    @kernel
    def relay(view: Any, prompt: Any) -> int:
        copy_record(prompt.seen, view)
        keep_own_private(prompt.seen)
        prompt.seat = view.seat
        write_choices(prompt, prompt.seen)
        answer = call_python(prompt.callback)
        copy_record(view._private[view.seat], prompt.seen._private[view.seat])
        return answer

    return relay


def relay_to(
    choose: Callable[[Any, Any], Any],
    params: object,
    observer: Observer,
    decision: str,
    minds: dict[int, Mind],
) -> Binding:
    """`minds`, by seat, is shared by all the Python policies of one table."""
    game, layout = observer.game, dtype_of(_layout(observer.game))
    prompt = bytearray(layout.itemsize)
    record, asked = np.frombuffer(prompt, layout)[0], observer.asked
    games_begun = reader(game.view, "_games_begun")

    def answer() -> int:
        seen, seat = asked(prompt), read_prompt(prompt)[0]
        own, (begun,) = seen.__dict__, games_begun(seen._data)
        mind = minds.get(seat)
        if mind is None or mind.game not in (begun, None):
            mind = minds[seat] = Mind(begun)
        own["_mind"] = mind
        action = choose(seen, params)
        if "view" in own:  # Helpers may have drawn random numbers, or kept notes.
            record["seen"]["_private"][seat] = seen.view["_private"][seat]
        if type(action) is Action and action.decision == decision:
            return action
        return _number(seen, action)

    record.decision, record.callback = observer.decisions.index(decision), id(answer)
    return bound_kernel(_relay(game), new(game.view), record, observer.jit, answer)


def _number(seen: Any, answer: object) -> int:
    try:
        if isinstance(answer, Action):
            raise refusal(seen, answer)
        return action_number(seen, answer)
    except InputError as error:
        raise BadAnswerError(error) from None
