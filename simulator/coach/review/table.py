"""A review as the card table shows it: each graded move on its frame, ready to be tried again."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from simulator.analysis.display.figures import figure
from simulator.analysis.statistics.intervals import Estimate
from simulator.coach.judgements import FINE, Judgement, total
from simulator.interactive.frames import Json, prompt_in, seat_names
from simulator.interactive.game import GameInPlay

_MOST_ALTERNATIVES = 6
_NO_CLEAR_COST = "none clear"


def showing(played: GameInPlay, seat: int, judged: Sequence[Judgement], is_rate: bool) -> Json:
    """Other hands are given only of a game that is over."""
    placed = played._replay()._film(seat).placed_frames(shows_all=played.over)
    frames, places = zip(*placed, strict=True)
    moves = [
        _graded(played, each, is_rate)
        | {"frame": max(bisect_right(places, each.made.place) - 1, 0)}
        for each in judged
    ]
    asked = {
        bisect_right(places, at) - 1: at
        for at, each in reversed([*enumerate(played.history)])
        if each.seat == seat
    }
    return {
        "names": seat_names(played.labels, seat),
        "frames": frames,
        "graded": moves,
        "starts": asked,
    }


def _graded(played: GameInPlay, judged: Judgement, is_rate: bool) -> Json:
    made, question = judged.made, judged.made.question
    tried = sorted(judged.tried, key=lambda each: (each != judged.best, -judged.tried[each].value))
    listed = dict.fromkeys([*tried[:_MOST_ALTERNATIVES], made.action])

    def text(cost: Estimate) -> str:
        return figure(cost, percent=is_rate).replace("%", "")

    def cost_of(action: int) -> str:
        """That of the move that was made is measured more closely than the rest."""
        rough = total([judged.tried[judged.best], total([judged.tried[action]], -1)])
        if action == made.action:
            return _NO_CLEAR_COST if judged.grade == FINE else text(judged.cost)
        return text(rough) if rough.low > 0 else _NO_CLEAR_COST

    graded: dict[str, Any] = {
        "number": made.place + 1,
        "label": question.label(made.action),
        "best": question.label(judged.best),
        "grade": judged.grade,
        "is_mistake": judged.is_mistake,
        "cost": text(judged.cost) if judged.best != made.action else "",
        "kind": judged.kind,
        "reason": judged.reason,
        "chance": judged.chance,
        "alternatives": [
            {
                "label": question.label(each),
                "cost": "" if each == judged.best else cost_of(each),
                "is_best": each == judged.best,
                "is_played": each == made.action,
            }
            for each in listed
        ],
    }
    if judged.is_mistake:
        answers = {question.action(each).text: _answer(judged, each) for each in judged.tried}
        graded["retry"] = prompt_in(played.before(made.place)._session) | {"answers": answers}
    return graded


def _answer(judged: Judgement, action: int) -> Json:
    """What to say to someone who tries this in place of the mistake."""
    if action == judged.best:
        return {"is_right": True, "text": "That is the best move."}
    if action == judged.made.action:
        return {"is_right": False, "text": "That is what was played. Look for something better."}
    own, best, played = (judged.tried[each] for each in (action, judged.best, judged.made.action))
    outcomes = {judged.made.question.outcome(each) for each in (action, judged.best)}
    if own.high >= best.value and own.low > played.value and len(outcomes) == 1:
        return {"is_right": True, "text": "That is good too: it cannot be told from the best."}
    better = own.low > played.high
    return {
        "is_right": False,
        "text": "Better, but not the best." if better else "That is no better. Try again.",
    }
