"""Lines in words."""

import pytest

from simulator.core.contract.game import find_game
from simulator.core.contract.phrases import RANK, Amount
from simulator.explanation.lines import Condition, Line, Vocabulary

PALACE = find_game("palace")


@pytest.mark.parametrize(
    ("at_least", "rank", "words"),
    [
        (False, 2, "there is no rank to follow"),
        (True, 2, "there is a rank to follow"),
        (False, 9, "the rank to follow is below 9"),
    ],
)
def test_a_missing_rank_is_not_told_as_one_below_2(at_least, rank, words):
    vocabulary = Vocabulary(PALACE, "play", ())
    move = [each.words for each in vocabulary.moves].index("pick up the pile")
    line = Line(move, (Condition(vocabulary.index("to_follow"), at_least, rank),))
    assert vocabulary.text(line) == f"If {words}, pick up the pile."
    assert bool(vocabulary.glossary([line])) == (rank > 2)


def test_every_rank_that_may_be_missing_has_words_for_that():
    wordless = {
        name
        for speech in PALACE.facets.phrases.decisions.values()
        for name, term in speech.terms.items()
        if isinstance(term, Amount) and term.unit == RANK and not term.if_any
    }
    assert wordless == {"offer_rank"}
