"""Palace's features and moves, as a player would speak of them."""

from simulator.core.contract.phrases import RANK, Amount, Move, Phrases, Speech, Term, Trait

_OWN = "among those that you play from"


def _rank(words: str, some: str, none: str, meaning: str = "") -> Amount:
    """One that may be missing."""
    whole = "; ".join(filter(None, [meaning, "with none, it is below any rank"]))
    return Amount(words, RANK, whole, Trait(some, none, meaning))


_POSITION: dict[str, Term] = {
    "hand_size": Amount("you hold {}"),
    "cards_left": Amount("you have {} in all", meaning="in hand, face up and face down"),
    "next_hand_size": Amount("they hold {}"),
    "next_cards_left": Amount("they have {} in all", meaning="in hand, face up and face down"),
    "pile_size": Amount("the pile has {}"),
    "stock_size": Amount("the stock has {}"),
    "wilds": Amount("you have {}", "wild card", _OWN),
    "plain_plays": Amount("you can play {}", "plain rank"),
    "to_follow": _rank(
        "the rank to follow is {}", "there is a rank to follow", "there is no rank to follow"
    ),
    "pile_wilds": Amount("the pile has {}", "wild card"),
    "pile_lowest": _rank(
        "the pile's lowest plain card is {}",
        "the pile has a plain card",
        "the pile has no plain card",
    ),
    "players_left": Amount("the game has {} left", "player"),
    "hand_ranks": Amount("you have {}", "plain rank", "among the cards that you play from"),
    "hand_lowest": _rank(
        "your lowest plain card is {}", "you have a plain card", "you have no plain card", _OWN
    ),
    "next_hidden": Amount(
        "they play from {} that you do not know", meaning="face-down cards count as one"
    ),
    "next_wilds": Amount("they are known to have {}", "wild card"),
    "next_lowest": _rank(
        "their lowest known plain card is {}",
        "they have a known plain card",
        "they have no known plain card",
    ),
    "next_ranks": Amount("they are known to have {}", "plain rank"),
    "stuck_ranks": Amount(
        "you have {} that cannot be played",
        "plain rank",
        "among the cards that you play from, on this pile",
    ),
}
_HAS_RANK = Trait("has a rank", "has no rank")
_AFTER_A_BURN = "any card can follow a burn"
_PLAY: dict[str, Term] = {
    "rank": Amount("is of rank {}", RANK, if_any=_HAS_RANK),
    "number": Amount("has {}"),
    "burns": Trait("burns the pile", "does not burn the pile"),
    "splits": Trait("leaves you some of its rank", "leaves you none of its rank"),
    "highest_kept": _rank(
        "leaves your highest plain card {}",
        "leaves you a plain card",
        "leaves you no plain card",
        _OWN,
    ),
    "next_answers": Amount("{} of theirs can follow", "known plain card", _AFTER_A_BURN),
    "next_too_low": Amount(
        "shuts out {} of theirs", "known card", f"those that cannot follow it; {_AFTER_A_BURN}"
    ),
    "sets_up_four": Trait(
        "lets them make four",
        "does not let them make four",
        "it does not burn, but would with their known cards of its rank added",
    ),
    "keeps_cover": Trait(
        "keeps your cover",
        "leaves you no cover",
        "of the cards that you play from, it leaves you a plain one as high as their highest known "
        "plain card. If they have none, any play does",
    ),
}
_PLAIN, _WILD = {"plain": True}, {"wild": True}
_PLAYS = [
    Move(
        "make the lowest plain play{that}, with as many cards as you can",
        _PLAIN,
        ["-rank", "number"],
    ),
    Move(
        "make the lowest plain play{that}, with as few cards as you can",
        _PLAIN,
        ["-rank", "-number"],
    ),
    Move(
        "make the highest plain play{that}, with as many cards as you can",
        _PLAIN,
        ["rank", "number"],
    ),
    Move(
        "make the highest plain play{that}, with as few cards as you can",
        _PLAIN,
        ["rank", "-number"],
    ),
    Move("make the largest plain play{that}, the lowest of equals", _PLAIN, ["number", "-rank"]),
    Move(
        "make the lowest wild play{that}, with as few cards as you can", _WILD, ["-rank", "-number"]
    ),
    Move(
        "make the highest wild play{that}, with as few cards as you can", _WILD, ["rank", "-number"]
    ),
    Move("make the largest wild play{that}, the lowest of equals", _WILD, ["number", "-rank"]),
    Move("pick up the pile", {"picks_up": True}),
    Move("take a chance on the stock", {"takes_chance": True}),
    Move("pass", {"passes": True}),
]
_KEEPS_PLAIN = "keeps a plain card in hand", "keeps no plain card in hand"
_HIGH_UP = ("lowest_up", "-highest_kept")
_SWAP = Speech(
    {
        "wilds": Amount("you were dealt {} in hand and face up", "wild card"),
        "ranks": Amount("you were dealt {} in hand and face up", "different rank"),
        "wilds_up": Amount("puts {} up", "wild card"),
        "ranks_up": Amount("puts {} up", "different rank"),
        "lowest_up": _rank(
            "leaves the lowest plain card face up {}",
            "puts a plain card up",
            "puts no plain card up",
        ),
        "ranks_kept": Amount("keeps {} in hand", "different rank"),
        "lowest_kept": _rank("leaves the lowest plain card in hand {}", *_KEEPS_PLAIN),
        "highest_kept": _rank("leaves the highest plain card in hand {}", *_KEEPS_PLAIN),
    },
    [
        Move("make the swap{that} with most wild cards up", most=["wilds_up", *_HIGH_UP]),
        Move("make the swap{that} with fewest wild cards up", most=["-wilds_up", *_HIGH_UP]),
        Move("make the swap{that} with fewest ranks up", most=["-ranks_up", "wilds_up", *_HIGH_UP]),
        Move(
            "make the swap{that} with fewest ranks in hand",
            most=["-ranks_kept", "wilds_up", *_HIGH_UP],
        ),
    ],
    "make the swap",
    "Of equal swaps, prefer in turn: more wild cards up, unless the line says fewest; a higher "
    "lowest plain card up; a lower highest plain card in hand; and lower cards up.",
)
_OFFERED: dict[str, Term] = {
    "offer_rank": Amount("the rank is {}", RANK),
    "offer_count": Amount("you could add {}"),
    "out_of_turn": Trait("it is out of turn", "you have just drawn it"),
}
_RANKED = _POSITION | {"rank": Amount("is {}", RANK, if_any=_HAS_RANK)}

PHRASES = Phrases(
    {
        "swap": _SWAP,
        "play": Speech(
            _POSITION | _PLAY,
            _PLAYS,
            "make the move",
            "Of equal moves, take the lowest rank, and then the fewest cards.",
        ),
        "offer": Speech(
            _POSITION | _OFFERED,
            [Move("add the cards", {"accepts": True}), Move("keep the cards", {"accepts": False})],
            "give the answer",
        ),
        "name": Speech(
            _RANKED,
            [
                Move("name the highest rank{that}", most=["rank"]),
                Move("name the lowest rank{that}", most=["-rank"]),
            ],
            "name the rank",
            "Of equal ranks, name the lowest.",
        ),
        "order": Speech(
            _POSITION,
            [Move("say lower", {"lower": True}), Move("say higher", {"lower": False})],
            "give the order",
        ),
        "victim": Speech(
            _POSITION | {"victim_cards_left": Amount("has {} in all")},
            [
                Move("give the pile to the nearest player{that}", most=["-seats_on"]),
                Move("give the pile to the furthest player{that}", most=["seats_on"]),
                Move(
                    "give the pile to the player with fewest cards{that}",
                    most=["-victim_cards_left"],
                ),
                Move(
                    "give the pile to the player with most cards{that}", most=["victim_cards_left"]
                ),
            ],
            "give the pile to the player",
            "Near and far go by the order of play. Of equal players, choose the lowest seat.",
        ),
        "gift": Speech(
            _RANKED,
            [
                Move("answer with the lowest card{that}", {"rank": True}, ["-rank"]),
                Move("take the pile", {"rank": False}),
            ],
            "give the answer",
        ),
    },
    "“They” is the next player. A wild card goes on anything, and all others are plain. A player "
    "plays from the hand or, once that is empty, from the cards face up. Their known cards are "
    "those of these that you have seen. Ranks run from 2 up to the ace, and then the joker.",
)
