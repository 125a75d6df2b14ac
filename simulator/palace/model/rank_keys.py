"""The rule keys that make some ranks special: for each, its field, its values and its sentence."""

from collections.abc import Callable, Iterable
from typing import Any

from simulator.core.jit import Record
from simulator.core.notation.ranks import JOKER, RANKS, parse_rank, rank_name
from simulator.core.notation.value_types import Flag, OneOf, Ranks
from simulator.core.rules.rank_tables import RanksOn, ranks_on
from simulator.core.rules.schema import RuleSet, key
from simulator.palace.model.cards import RankSet, rank_set

GIVE_TO_NEXT, GIVE_TO_CHOSEN = range(2)

EXCLUSIVE = ("any_rank", "choose_order", "mirror", "give_pile")
"""No rank may be in two of these."""

CANCELLED_BY = {
    **dict.fromkeys(["reset", "transparent", "lower"], ("burn", *EXCLUSIVE)),
    **dict.fromkeys(["skip", "reverse", "again"], ("burn", "mirror", "give_pile")),
    **dict.fromkeys(EXCLUSIVE, ("burn",)),
}
_MAKE_WILD = ("reset", "burn", "transparent", "any_rank", "mirror", "give_pile", "wild")
_WORDS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}

Chosen = Callable[[RuleSet], set[int]]


def ranks_in(rules: RuleSet, *names: str) -> set[int]:
    return {parse_rank(rank) for name in names for rank in rules[name]}


def pack_ranks(rules: RuleSet) -> set[int]:
    return {rank for rank in RANKS if rank != JOKER or rules["jokers"]}


def wild_ranks(rules: RuleSet) -> set[int]:
    return ranks_in(rules, *_MAKE_WILD) - ranks_in(rules, "in_rank")


def _effect(name: str) -> Chosen:
    return lambda rules: ranks_in(rules, name) - ranks_in(rules, *CANCELLED_BY.get(name, ()))


def _word(rank: int) -> str:
    return _WORDS.get(rank_name(rank), rank_name(rank))


def _joined(words: Iterable[str], last_word: str) -> str:
    *first, last = words
    return f"{', '.join(first)} {last_word} {last}" if first else last


def listed(ranks: Iterable[int], word: str = "and") -> str:
    return _joined((f"{_word(rank)}s" for rank in sorted(ranks)), word)


def _sentence(ranks: set[int], does: str) -> str:
    text = f"{listed(ranks)} {does}." if ranks else ""
    return text[:1].upper() + text[1:]


def ranks_key(
    standard: list[int], meaning: str, ranks: Chosen,
    does: str | Callable[[RuleSet], str] = "", told: Chosen | None = None, **more: Any,
) -> Any:  # fmt: skip
    """A key that lists ranks. The engine gets those for which it holds, and they `do` something.

    `told` picks those of which that is said, where another key decides for some.
    """

    def says(rules: RuleSet) -> str:
        if not (does and (dealt := (told or ranks)(rules) & pack_ranks(rules))):
            return ""
        return _sentence(dealt, does(rules) if callable(does) else does)

    more = {"topic": "cards", "says": says} | more
    return key(standard, Ranks(), meaning, packs=lambda rules, _: rank_set(ranks(rules)), **more)


def _going_down(rules: RuleSet) -> set[int]:
    return _effect("lower")(rules) | _effect("choose_order")(rules)


def _resets(rules: RuleSet) -> set[int]:
    """As to what may follow, transparent comes before reset, and reset before lower."""
    return _effect("reset")(rules) - _effect("transparent")(rules)


def _lowers(rules: RuleSet) -> set[int]:
    return _effect("lower")(rules) - _effect("transparent")(rules) - _effect("reset")(rules)


def _lowering(rules: RuleSet) -> set[int]:
    return (_lowers(rules) | _effect("choose_order")(rules)) & pack_ranks(rules)


def _again_on_their_own(rules: RuleSet) -> set[int]:
    resets = _effect("reset")(rules) if rules["reset_plays_again"] else set()
    return (_effect("again")(rules) | resets) - (resets & _resets(rules))


def _may_pass(rules: RuleSet) -> str:
    earns_a_play = _effect("again")(rules) or (
        rules["reset_plays_again"] and _effect("reset")(rules)
    )
    if rules["again_must"] or not earns_a_play:
        return ""
    return "You may pass instead of playing again, except after a burn."


def _blocked(rules: RuleSet) -> set[int]:
    return wild_ranks(rules) & ranks_in(rules, "lower_blocks") if _going_down(rules) else set()


def _gifts(rules: RuleSet) -> str:
    victim = "the next player" if rules["give_to"] == "next" else "a player of your choice"
    return (
        f"leave the game and give the pile to {victim}, who may send it on in the same way with "
        "one such card; the player after the taker leads"
    )


def _only_on(rules: RuleSet) -> str:
    """What many entries say together is said once: that a rank is followed only by a few."""
    table, wilds = ranks_on(rules["only_on"]), wild_ranks(rules)
    tops, pack = pack_ranks(rules) - ranks_in(rules, "burn"), pack_ranks(rules)
    usual = {rank: {top for top in tops if top <= rank or rank in wilds} for rank in pack}
    actual = {rank: tops.intersection(table.get(rank, usual[rank])) for rank in pack}
    closed = {top for top in tops if [rank for rank in pack if top in actual[rank]] == [top]}
    closed = {top for top in closed if any(top in usual[rank] for rank in pack - {top})}
    is_plain_order = rules["equal_allowed"] and not _going_down(rules)
    closed = closed if is_plain_order else set()
    sentences = [f"Only {listed([top])} go on {listed([top])}." for top in sorted(closed)]
    for rank in sorted(pack.intersection(table)):
        if rank in wilds or not is_plain_order or actual[rank] - closed != usual[rank] - closed:
            beneath = [*map(_word, sorted(actual[rank])), "an empty pile"]
            beneath += ["a reset"] if _resets(rules) else []
            sentences.append(_sentence({rank}, f"go only on {_joined(beneath, 'or')}"))
    return " ".join(sentences)


def leads_after_burn(rules: RuleSet, same: str = "you lead") -> str:
    return same if rules["after_burn"] == "same" else "the next player leads"


# fmt: off
class RankKeys(Record):
    wild: RankSet = ranks_key([], "Further ranks that go on anything.", wild_ranks,
        says=lambda rules: _sentence(
            wild_ranks(rules) & pack_ranks(rules) - set(ranks_on(rules["only_on"])),
            "go on anything"),
        also_called=("wild cards", "wildcard", "magic", "magic cards", "power cards", "trumps"))
    in_rank: RankSet = ranks_key([], "Ranks that keep their effect but do not go on anything.",
        _effect("in_rank"), also_called=("not wild", "in order", "in sequence"))
    only_on: bool = key("none", RanksOn(),
        "For some ranks, the only ranks that they go on, in place of the usual order.",
        packs=lambda rules, _: bool(ranks_on(rules["only_on"])), topic="cards", says=_only_on,
        also_called=("goes on", "plays on", "playable on", "restrictions"))
    burn: RankSet = ranks_key([10], "Wild ranks that burn the pile.", _effect("burn"),
        lambda rules: f"burn the pile: it leaves the game, and {leads_after_burn(rules)}",
        also_called=("clear", "bomb", "blow up", "nuke", "kill", "flush", "explode", "wipe"))
    reset: RankSet = ranks_key([2], "Wild ranks that anything may follow.", _effect("reset"),
        lambda rules: "let anything follow"
        + (", and you play again" if rules["reset_plays_again"] else ""),
        _resets, also_called=("restart", "start over", "deuces"))
    reset_plays_again: bool = key(True, Flag(), "Whoever plays a reset plays again.",
        needs="reset", also_called=("two plays again", "again after two", "again after reset"))
    transparent: RankSet = ranks_key([],
        "Wild ranks that leave the card beneath as the one to follow.", _effect("transparent"),
        "are see-through: the card beneath stays the one to follow",
        also_called=("invisible", "glass", "see through", "ghost", "window"))
    mirror: RankSet = ranks_key([],
        "Wild ranks that copy the card beneath, with its effects, and count as it towards a four.",
        _effect("mirror"), "copy the card beneath, effects and all, and count as its rank",
        also_called=("copy", "copycat", "clone", "mimic", "chameleon", "repeat"))
    any_rank: RankSet = ranks_key([], "Wild ranks whose player names the plain rank to follow.",
        _effect("any_rank"), "are followed as any plain rank that you name, without its effect",
        also_called=("any card", "any value", "name rank", "choose rank", "declare", "substitute"))
    lower: RankSet = ranks_key([],
        "Ranks that must be followed by the same rank or lower, or a wild.", _effect("lower"),
        lambda rules: "must be followed by "
        + ("the same rank or lower" if rules["equal_allowed"] else "a lower rank"), _lowers,
        also_called=("lower than", "go low", "under", "below", "less than"))
    choose_order: RankSet = ranks_key([],
        "Ranks whose player says whether the next play must be higher or lower.",
        _effect("choose_order"), "let you say whether the next play goes up or down from them",
        also_called=("higher or lower", "up or down", "high low", "hi lo", "over under"))
    lower_blocks: RankSet = ranks_key([], "Wild ranks that may not be played when play goes lower.",
        _blocked, lambda rules: f"may not go on {listed(_lowering(rules), 'or')}"
        + (" when play goes down" if rules["choose_order"] else ""),
        lambda rules: _blocked(rules) if _lowering(rules) else set(),
        also_called=("blocked", "seven blocks", "no ten on seven"))
    skip: RankSet = ranks_key([], "Ranks that make the next player miss a turn.", _effect("skip"),
        lambda rules: "skip one player for each card" if rules["skip_stacks"]
        else "skip the next player",
        also_called=("miss a turn", "miss a go", "lose a turn", "stop", "wait"))
    skip_stacks: bool = key(True, Flag(), "One skip for each card, rather than one for each turn.",
        needs="skip", also_called=("skip per card", "multiple skips", "cumulative skips"))
    reverse: RankSet = ranks_key([], "Ranks of which each card turns the direction of play round.",
        _effect("reverse"), "each turn the direction of play round",
        also_called=("direction", "change direction", "switch direction", "turn around"))
    again: RankSet = ranks_key([], "Ranks whose player plays again, on their own card.",
        _effect("again"), "make you play again, on your own card", _again_on_their_own,
        also_called=("go again", "play again", "extra turn", "another go", "sticky"))
    again_must: bool = key(True, Flag(),
        "Whoever plays again after a reset or an `again` card must do so, and may not pass.",
        topic="cards", says=_may_pass,
        also_called=("must play again", "optional again", "may pass", "pass"))
    give_pile: RankSet = ranks_key([],
        "Wild ranks that leave the game, and make another player take the pile or answer in kind.",
        _effect("give_pile"), _gifts,
        also_called=("gift", "attack", "shoot", "pick up card", "force pickup", "pass the pile"))
    give_to: int = key("next", OneOf(("next", "chosen")),
        "Who is given the pile: the next player, or one whom the giver chooses.",
        needs="give_pile", also_called=("victim", "attack target", "choose victim"))
# fmt: on
