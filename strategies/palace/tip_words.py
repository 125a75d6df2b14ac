"""The tips that `guide` chooses from, in words. `tips.py` follows them, and must say the same."""

from collections.abc import Iterable, Sequence
from typing import Any

from simulator import Tip, TipBook, palace

EARLY, LATE, ALWAYS = 1, 2, 3
"""When a tip holds: while the stock lasts, once it is gone, or both."""

HIGHEST_FIRST, LOWEST_FIRST = 1, 2

_WHEN = {EARLY: "While the stock lasts", LATE: "Once the stock is gone", ALWAYS: "At any time"}
_ANY_TIME = (ALWAYS, EARLY, LATE)


def _rank(rank: int) -> str:
    return str(palace.show(palace.cards_of(rank, 1)))


def _plain(seen: Any, rank: int) -> str:
    """As the lower end of some plain ranks: 10 is J, where 10s are wild."""
    return _rank(next((int(each) for each in seen.plain_ranks if each >= rank), rank))


def _ranks(ranks: Iterable[int], between: str = " and ") -> str:
    names = [f"{_rank(int(rank))}s" for rank in ranks]
    return between.join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _cards(number: int) -> str:
    return f"{number} card{'s' if number != 1 else ''}"


def _spaced(cards: Iterable[object]) -> str:
    return " ".join(map(str, cards))


def _another_go(seen: Any) -> list[int]:
    return [each for each in seen.wilds if each in seen.burns + seen.plays_again]


def _one_of(ranks: Sequence[int]) -> str:
    return f"one of your {_ranks(ranks, ' or ')}{', the lowest first' if len(ranks) > 1 else ''}"


def _best_up(seen: Any, fit: Any) -> str:
    wilds = seen.wilds[::-1] if fit.best == HIGHEST_FIRST else seen.wilds
    order = "".join(f"{_ranks([each])}, then " for each in wilds)
    text = f"Put up your {order}{'your ' if wilds else ''}highest plain cards."
    if fit.best_pair:
        text += (
            f" A plain pair counts {fit.best_pair} ranks higher, and each further equal card adds"
            f" {fit.best_pair} more, if there is room for it. The larger set wins a tie."
        )
    return text


def _pick_up(seen: Any, fit: Any) -> str:
    stuck = "even if you could play" if fit.pick_up_freely else "rather than play a wild card"
    return (
        "While the stock lasts, pick up a pile with no plain card below"
        f" {_plain(seen, fit.pick_up)}, {stuck}."
    )


def _run_out(seen: Any, fit: Any) -> str:
    table = f"at most {_cards(fit.run_out_table)}" if fit.run_out_table else "nothing"
    return (
        f"Once the stock is gone, with {table} left beyond your hand: if your hand is just one"
        f" rank and some {_ranks(_another_go(seen), ' or ')}, play {_one_of(_another_go(seen))}."
    )


def _block(seen: Any, fit: Any) -> str:
    low = f" and the pile holds {fit.block_low} or more different plain ranks below 10"
    low *= bool(fit.block_low)
    return (
        f"{_WHEN[fit.block]}, if you know all of the next player's hand{low}, play your lowest"
        " plain rank that they cannot follow."
    )


def _squeeze(seen: Any, fit: Any) -> str:
    guess = ""
    if fit.squeeze_guess:
        guess = f" If you know none of it, play your lowest from {_rank(fit.squeeze_guess)} up."
    return (
        f"Once the stock is gone, if the next player has a hand of at most {_cards(fit.squeeze)}"
        f"{_with_spare(fit.squeeze_own)}, play your lowest plain rank that their lowest known"
        f" plain card cannot follow.{guess}"
    )


def _nudge(seen: Any, fit: Any) -> str:
    return (
        "Once the stock is gone, find your lowest plain rank that the next player's lowest known"
        " plain card cannot follow, and count the lower plain ranks that you could play. Play it if"
        f" your cards in all are at least {fit.nudge} × that count × their cards in all. If you"
        " know no plain card of theirs, skip this tip."
    )


def _blind(seen: Any, fit: Any) -> str:
    return (
        f"If the next player has only face-down cards left{_with_spare(fit.blind_own)}, play"
        f" {_from_or_highest(fit.blind)}."
    )


def _with_spare(cards: int) -> str:
    return f" and you have at least {_cards(cards)} in all" if cards else ""


def _from_or_highest(rank: int) -> str:
    if rank == palace.ACE:
        return "your highest plain rank"
    return f"your lowest plain rank from {_rank(rank)} up or, failing that, your highest plain rank"


def _press(seen: Any, fit: Any) -> str:
    return (
        f"Once the stock is gone, if the next player has at most {_cards(fit.press)} in all"
        f"{_with_spare(fit.press_own)}, play {_from_or_highest(fit.press_rank)}."
    )


def _spend(seen: Any, fit: Any) -> str:
    return (
        f"Once the stock is gone, if your hand has at most {_cards(fit.spend)} and a plain card"
        f" that cannot be played, play {_one_of(_another_go(seen))}."
    )


def _split(seen: Any, fit: Any) -> str:
    late = f", and from {_plain(seen, fit.split_late)} up after that" if fit.split_late else ""
    last = ", or if the stock is gone and it empties your hand" if fit.split_late else ""
    return (
        "Choose your rank first. If it is plain, play just one card of it from"
        f" {_plain(seen, fit.split)} up while the stock lasts{late}. But play the whole set if it"
        f" burns the pile{last}."
    )


_TIPS = (
    Tip(
        "swap",
        "Best cards up",
        {"best": (LOWEST_FIRST, HIGHEST_FIRST), "best_pair": (3, 0, 2, 5)},
        _best_up,
    ),
    Tip(
        "play",
        "Take a chance",
        {"chance": (1,)},
        lambda *_: "If you cannot play, chance the top of the stock rather than pick up.",
    ),
    Tip(
        "play",
        "Pass to save a wild card",
        {"rest": (1,)},
        lambda *_: "While the stock lasts, pass rather than play again with a wild card.",
    ),
    Tip(
        "play",
        "Collect good piles",
        {"pick_up": (11, 7, 9, 12), "pick_up_freely": (0, 1)},
        _pick_up,
    ),
    Tip("play", "Run out", {"run_out": (1,), "run_out_table": (0, 1, 2, 3, 6)}, _run_out),
    Tip(
        "play",
        "Make four",
        {"four": _ANY_TIME},
        lambda _, fit: f"{_WHEN[fit.four]}, play your lowest plain rank that would burn the pile.",
    ),
    Tip(
        "play",
        "Make them pick up",
        {"block": (LATE, EARLY, ALWAYS), "block_low": (3, 0, 2, 4)},
        _block,
    ),
    Tip(
        "play",
        "Play high at a blind player",
        {"blind": (9, 7, 8, 11, 14), "blind_own": (3, 0, 5)},
        _blind,
    ),
    Tip(
        "play",
        "Strand their last low card",
        {"squeeze": (2, 1, 3, 5), "squeeze_own": (4, 0, 6), "squeeze_guess": (7, 0, 9)},
        _squeeze,
    ),
    Tip("play", "When far behind, go over their lowest", {"nudge": (2, 1, 3, 4)}, _nudge),
    Tip(
        "play",
        "Play high at a player who is nearly out",
        {"press": (3, 1, 2, 4, 6), "press_rank": (7, 9, 11, 14), "press_own": (3, 0, 5, 7)},
        _press,
    ),
    Tip("play", "Free a low card", {"spend": (3, 4, 6)}, _spend),
    Tip(
        "play",
        "Raise a big pile",
        {"raise_pile": (4, 6, 9, 13), "raise_rank": (9, 11, 13, 14), "raise_when": _ANY_TIME},
        lambda _, fit: (
            f"{_WHEN[fit.raise_when]}, on a pile of {fit.raise_pile} cards or more, play"
            f" {_from_or_highest(fit.raise_rank)}."
        ),
    ),
    Tip(
        "play",
        "Shed sets",
        {"sets": (6, 7, 8, 9, 11, 14), "sets_when": _ANY_TIME},
        lambda _, fit: (
            f"{_WHEN[fit.sets_when]}, play the plain rank up to {_rank(fit.sets)} of which you can"
            " play the most cards, the lowest of equals."
        ),
    ),
    Tip(
        "play",
        "Burn before you spend another wild card",
        {"burn_first": _ANY_TIME},
        lambda seen, fit: (
            f"{_WHEN[fit.burn_first]}, if you can play only wild cards, play"
            f" {_one_of([each for each in seen.burns if each in seen.wilds])}."
        ),
    ),
    Tip(
        "play",
        "Pass the trouble on",
        {"see_through": _ANY_TIME},
        lambda seen, fit: (
            f"{_WHEN[fit.see_through]}, if you can play only wild cards, play"
            f" {_one_of(sorted({*seen.transparents, *seen.mirrors}))}."
        ),
    ),
    Tip(
        "play",
        "Make high cards last",
        {"split": (11, 7, 9, 12, 13), "split_late": (12, 0, 9, 11, 13, 14)},
        _split,
    ),
    Tip(
        "offer",
        "Keep a good match",
        {"keep": (9, 7, 11, 12, 13, 14)},
        lambda _, fit: (
            f"Decline to add cards that are wild or from {_rank(fit.keep)} up, unless they burn"
            " the pile."
        ),
    ),
    Tip(
        "name",
        "Name a hard rank",
        {"high": (7, 9, 11, 13, 14)},
        lambda _, fit: f"Name the highest plain rank up to {_rank(fit.high)}.",
    ),
    Tip(
        "order",
        "Say the harder way",
        {"lower": (9, 5, 7, 11, 14)},
        lambda _, fit: f"Say lower on a card up to {_rank(fit.lower)}.",
    ),
    Tip(
        "victim",
        "Stop the leader",
        {"leader": (1,)},
        lambda *_: "Give the pile to whoever has the fewest cards in all, the soonest of equals.",
    ),
)


def _habit(seen: Any, decision: str, tips: int) -> str:
    rules, start = seen.rules, "Otherwise " if tips else ""
    has_offers = rules["drawn_match"] or rules["out_of_turn"] != "never"
    text: str = {
        "swap": "" if tips or not (rules["swap"] and seen.table_size) else "leave them as dealt.",
        "play": (
            "play all of your lowest plain rank that can be played or, if none can, one card of"
            " your lowest such wild rank. If you cannot play, pass if you may, or else pick up,"
            " with your lowest face-up card if the rules make one go."
        ),
        "offer": ("add every match and every card out of turn that you may." if has_offers else ""),
        "name": "" if tips else "name the lowest plain rank.",
        "order": "say higher.",
        "victim": "" if tips else "give it to the next player.",
        "gift": "answer it whenever you can, with your lowest such rank.",
    }[decision]
    text = text and start + text
    first = (
        "Take the tips on play in order: the first that finds a legal play decides. "
        if tips > 1
        else ""
    )
    return first * (decision == "play") + text[:1].upper() + text[1:]


def _terms(seen: Any) -> str:
    jokers = ", and then the joker" if seen.rules["jokers"] else ""
    wilds = f"{_ranks(seen.wilds)} are wild, and the rest" if seen.wilds else "All cards"
    return (
        f"{wilds} are plain. Ranks run from 2 up to A{jokers}."
        " A player's hand is the cards that they play"
        " from: once they hold none, their face-up cards. You know those, and the cards that you"
        " saw go into a hand. Cards in all include those face up and face down. To play a rank is"
        " to play all that you have of it, unless a tip says one; wild cards go one at a time."
    )


def _example(seen: Any, better: Any, usual: Any) -> str:
    if seen.decision == "swap":
        held = _spaced(sorted(seen.hand + seen.face_up))
        return f"Of {held}, put up {_spaced(better.cards)}."
    rival = seen.seats[palace.next_seat(seen.view)]
    hand = [*rival.known, *"?" * (rival.hand_size - len(rival.known))] or rival.face_up
    pile = f"{seen.to_follow or 'anything'} to follow on a pile of {seen.pile_size}"
    stock = f"{seen.stock_size} in the stock" if seen.stock_size else "no stock"
    return (
        f"You have {_spaced(seen.hand or seen.face_up) or 'no hand'}"
        f" ({seen.seats[seen.seat].cards_left} in all), and the next player"
        f" {_spaced(hand) or 'no hand'} ({rival.cards_left} in all);"
        f" {pile if seen.pile else 'no pile'}; {stock}. {_deed(seen, better).capitalize()}"
        f"{_with(seen, better)}; don't {_deed(seen, usual)}{_with(seen, usual)}."
    )


def _deed(seen: Any, action: Any) -> str:
    if action == palace.CANNOT_PLAY:
        return "pass" if seen.can_pass else "pick up"
    return str(action.kind).replace("_", " ").replace("chance", "take a chance")


def _with(seen: Any, action: Any) -> str:
    if seen.decision == "offer":
        return f" the {_spaced([seen.offer_rank] * seen.offer_count)}"
    return str(action).removeprefix(action.kind)


TIP_BOOK = TipBook(
    strategy="tips",
    effort=7_000_000,  # moves
    tips=_TIPS,
    questions={
        "swap": "Which cards go face up?",
        "play": "What to play?",
        "offer": "When to add cards?",
        "name": "Which rank to name?",
        "order": "Higher or lower?",
        "victim": "Who gets the pile?",
        "gift": "When you are given the pile",
    },
    habit=_habit,
    terms=_terms,
    example=_example,
)
