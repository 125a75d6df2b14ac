"""An observation holds what its seat knows, and nothing that it does not."""

import html
import json
from collections import Counter

import pytest

import simulator
from simulator import InputError
from tests.games.cases import each_game
from tests.interactive.cases import each_rule_set, play_out, random_play, until


def hands(played):
    return [played.observe(seat).hand for seat in range(played.players)]


@each_rule_set
def test_nothing_that_a_seat_sees_changes_when_the_hidden_cards_are_dealt_afresh(game, rules):
    changed, vector = 0, game.facets.encoding.vector
    for step, played in enumerate(random_play(game, rules)):
        for seat in range(played.players):
            afresh = played.redeal(seat, step)
            seen, again = played.observe(seat), afresh.observe(seat)
            assert seen.to_dict() == again.to_dict()
            assert list(vector(seen)) == list(vector(again))
            if seat == played.seat:  # The same actions give the same masks.
                assert list(seen.legal_actions) == list(again.legal_actions)
                assert seen.features().equals(again.features())
            assert afresh.seat == played.seat
            assert bool(seen.legal_actions) == (seat == played.seat)
            changed += hands(afresh) != hands(played)
    assert changed > step


@each_rule_set
def test_a_game_that_is_dealt_afresh_is_sound_and_tells_nothing_of_the_true_cards(game, rules):
    for step, played in enumerate(random_play(game, rules, seed=2)):
        seat = step % played.players
        afresh = played.redeal(seat, step)
        assert hands(afresh) == hands(played.redeal(seat, 99).redeal(seat, step))
        seen = afresh.observe(seat)
        hidden = Counter()
        for hand, shown in zip(hands(afresh), seen.seats, strict=True):
            assert len(hand) == shown.hand_size and not Counter(shown.known) - Counter(hand)
            hidden += Counter(hand) - Counter(shown.known)
        assert not hidden - Counter(seen.unseen)
        for action in afresh.legal_actions()[:5]:
            afresh.copy().apply(action)
        if step % 25 == 0:
            assert play_out(afresh, "random", "expert:recall=0.5").result["places"]


@each_game
def test_each_hidden_card_is_as_likely_as_any_other_to_be_dealt_afresh(game):
    played = simulator.new_game(game.name, seed=1)
    for _ in range(9):
        played.step("expert")
    seen, deals = played.observe(), 2000
    other = 1 - seen.seat
    dealt = Counter(
        card for seed in range(deals) for card in played.redeal(seen.seat, seed).observe(other).hand
    ) - Counter(seen.seats[other].known * deals)
    share = (seen.seats[other].hand_size - len(seen.seats[other].known)) / len(seen.unseen)
    assert share > 0
    for card, copies in Counter(seen.unseen).items():
        expected = deals * copies * share
        assert abs(dealt[card] - expected) < 4.5 * expected**0.5


@each_game
def test_a_game_that_is_dealt_afresh_has_no_replay(game):
    with pytest.raises(InputError, match="no replay"):
        simulator.new_game(game.name, seed=1).redeal(0, 1).to_dict()


@each_game
def test_an_observation_is_frozen_and_has_the_hand_of_the_replay(game):
    played = simulator.new_game(game.name, seed=1)
    seen, data = played.observe(1), played.to_dict()
    assert list(map(str, seen.hand)) == data.get("hands", [data])[0]["deal"]["hands"][1]
    kept = json.dumps(seen.to_dict())
    play_out(played, "expert")
    assert json.dumps(seen.to_dict()) == kept and seen in {seen}
    with pytest.raises(AttributeError, match="cannot be changed"):
        seen.hand = ()
    with pytest.raises(AttributeError, match="did you mean 'stock_size'"):
        seen.stocksize  # noqa: B018
    with pytest.raises(InputError, match="seat"):
        played.observe(2)


def test_a_game_prints_what_the_seat_that_is_asked_sees():
    played = until("rummy", lambda seen: seen.melds and seen.decision == "draw", "expert")
    text, page = repr(played), played._repr_html_()
    assert f"seat {played.seat} is asked (draw)" in text and "Meld 1" in text and "? ?" in text
    assert "<iframe" in page and "take " in page
    played.labels[0] = "<b>"
    page = play_out_as_people(played)._repr_html_()
    assert "\\u003cb\\u003e" in page and "<b>" not in html.unescape(page)


def play_out_as_people(played):
    while not played.over:
        played.apply(played.action_of("expert"))
    return played
