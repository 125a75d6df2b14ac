"""Rummy's features and moves, as a player would speak of them."""

from simulator.core.contract.phrases import Amount, Move, Phrases, Speech, Term, Trait

_POSITION: dict[str, Term] = {
    "hand_size": Amount("you hold {}"),
    "hand_points": Amount("your hand counts {}", "point"),
    "pile_size": Amount("the pile has {}"),
    "stock_size": Amount("the stock has {}"),
    "shortest_opposing_hand": Amount("they hold {}", meaning="the opponent with fewest"),
    "melds": Amount("the table has {}", "meld"),
    "played": Amount("you have played {} in this hand", "point"),
    "lead": Amount("your lead is {}", "point", "over the best opponent, before this hand"),
    "ready_cards": Amount(
        "you hold {}",
        "playable card",
        "each is playable with the rest of your hand",
    ),
    "unready_cards": Amount(
        "you hold {}", "unplayable card", "none is playable with the rest of your hand"
    ),
    "pile_points": Amount("the pile counts {}", "point"),
    "pile_outs": Amount(
        "{} would meld with the pile",
        "unseen card",
        "each would make a new meld with two of its cards",
    ),
    "own_take": Amount(
        "your deepest take has {}",
        meaning="down to the deepest discard that is playable with your hand and the pile",
    ),
    "their_take": Amount(
        "their deepest known take has {}",
        meaning="down to the deepest discard that is playable with their known cards and the pile",
    ),
    "their_known": Amount("you know {} of theirs"),
    "their_last_take": Amount("their last draw took {} from the pile"),
}
_AFTER_PLAYING = "once you had played all that you could, as `greedy` does"
_TAKE: dict[str, Term] = {
    "cards": Amount("brings {}", meaning="itself included"),
    "points": Amount(
        "lets you play {} extra", "point", f"beyond what you could without it, {_AFTER_PLAYING}"
    ),
    "deadwood": Amount(
        "adds {} to your deadwood", "point", f"what your hand would count, {_AFTER_PLAYING}"
    ),
    "cards_left": Amount("would leave you {}", meaning=f"before your discard, {_AFTER_PLAYING}"),
    "pile_left": Amount("leaves {} in the pile"),
    "keeps_take": Trait(
        "leaves you another take",
        "leaves you no other take",
        "a discard that stays is playable with your hand and the pile",
    ),
}
_PLAY: dict[str, Term] = {
    "cards": Amount("has {}"),
    "points": Amount("scores {}", "point"),
    "wilds": Amount("uses {}", "wild card"),
    "lays_off": Trait("is a lay-off", "is a new meld"),
    "cards_left": Amount("leaves you {}"),
    "keeps_take": Trait(
        "leaves you a take",
        "leaves you no take",
        "a discard is playable with the cards that you keep and the pile",
    ),
}
_OUTS = "unseen cards that would make a new meld with your hand, but not without this card"
_DISCARD: dict[str, Term] = {
    "points": Amount("counts {}", "point"),
    "connected": Trait(
        "is connected",
        "is loose",
        "a connected card has another in your hand of its rank, or next to it in its suit",
    ),
    "lays_off": Trait("fits a meld on the table", "fits no meld on the table"),
    "completes_pile": Trait("makes a meld in the pile", "makes no meld in the pile"),
    "completes_known": Trait(
        "melds with their known cards",
        "does not meld with their known cards",
        "those of any one opponent",
    ),
    "wild": Trait("is wild", "is not wild"),
    "ready": Trait("is playable", "is not playable", "with the rest of your hand"),
    "outs": Amount("has {}", "out", _OUTS),
    "takes_back": Trait(
        "you could take back",
        "you could not take back",
        "it is playable with the rest of your hand and the pile",
    ),
    "feeds": Trait(
        "gives them a known take",
        "gives them no known take",
        "once discarded, it is playable with their known cards and the pile",
    ),
    "opens_pile": Amount(
        "opens the pile to {}",
        "unseen card",
        "each would make a new meld with two cards of the pile, but not without this one",
    ),
    "pile_partners": Amount(
        "has {} in the pile", "partner", "cards of its rank, or next to it in its suit"
    ),
    "unseen_pairs": Amount("melds with {} of unseen cards", "pair"),
    "like_theirs": Trait(
        "is like a card that they let go",
        "is like no card that they let go",
        "another of its rank, or next to it in its suit, that in this hand they discarded, or left "
        "on top to draw from the stock",
    ),
}
_SWAP: dict[str, Term] = {
    "change": Amount("gains {} by itself", "point"),
    "points": _TAKE["points"],
    "deadwood": _TAKE["deadwood"],
    "cards_left": _TAKE["cards_left"],
}


def _takes(verb: str, otherwise: Move) -> Speech:
    taking = {"depth": True}
    moves = [
        otherwise,
        Move(f"{verb} the deepest card{{that}}", taking, ["depth"]),
        Move(f"{verb} the shallowest card{{that}}", taking, ["-depth"]),
    ]
    return Speech(_POSITION | _TAKE, moves, "make the choice")


_FROM_STOCK = Move("draw from the stock", {"depth": False}, meaning="if it is empty, pass")
_A_CARD, _A_PLAY = {"rank": True}, {"cards": True}
PHRASES = Phrases(
    {
        "draw": _takes("take", _FROM_STOCK),
        "meld": Speech(
            _POSITION | _PLAY,
            [
                Move("stop playing", {"cards": False}),
                Move("make the highest-scoring play{that}", _A_PLAY, ["points"]),
                Move("make the lowest-scoring play{that}", _A_PLAY, ["-points"]),
            ],
            "make the choice",
            "Of equal plays, make the one that is listed first.",
        ),
        "discard": Speech(
            _POSITION | _DISCARD,
            [
                Move("discard your highest card{that}", _A_CARD, ["points", "rank"]),
                Move("discard your lowest card{that}", _A_CARD, ["-points", "-rank"]),
                Move(
                    "discard your least useful card{that}",
                    _A_CARD,
                    ["-outs", "points", "rank"],
                    f"the highest of those with fewest outs, which are {_OUTS}",
                ),
                Move(
                    "discard your cheapest spare card{that}",
                    _A_CARD,
                    ["-outs", "-points", "-rank"],
                    f"the lowest of those with fewest outs, which are {_OUTS}",
                ),
                Move(
                    "discard your safest card{that}",
                    _A_CARD,
                    ["-unseen_pairs", "-points", "-rank"],
                    "the lowest of those that meld with fewest pairs of unseen cards",
                ),
                Move("discard nothing", {"rank": False}),
            ],
            "discard the card",
            "High and low go by points, and then by rank with the ace high. Of equal cards, "
            "discard the first in the order ♣ ♦ ♥ ♠, and then the lowest.",
        ),
        "call": _takes("call for", Move("do not call", {"depth": False})),
        "swap": Speech(
            _POSITION | _SWAP,
            [
                Move(
                    "make the highest-scoring swap{that}",
                    {},
                    ["points", "change"],
                    "it lets you play most, and then gains most by itself",
                ),
                Move(
                    "make the most gainful swap{that}",
                    {},
                    ["change", "points"],
                    "it gains most by itself, and then lets you play most",
                ),
                Move("make the swap{that} with least deadwood", most=["-deadwood"]),
            ],
            "make the swap",
            "No swap at all counts as one that gains nothing, and comes first among equals.",
        ),
    },
    "“They” is the next opponent, and their known cards are those that you saw them take. An "
    "unseen card is one whose place you do not know. A card is playable with some others if it "
    "makes a meld with them, or if it fits, with their help, one that you may add to. An ace "
    "is next to the king and, where it may be low, to the 2.",
)
