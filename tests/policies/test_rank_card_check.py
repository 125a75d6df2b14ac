"""A rank, a card and a set are all numbers, so one in place of another would run, and mislead."""

import textwrap

import pytest

from simulator import InputError
from simulator.core.contract.game import find_game
from simulator.policies.catalog import catalog, load_plugins

DECISIONS = {"palace": "play", "rummy": "discard"}


@pytest.fixture
def check(tmp_path):
    def check(game, body):
        path, decision = tmp_path / "mine.py", DECISIONS[game]
        path.write_text(
            f"from simulator import {game} as g\nfrom simulator.{game} import KING, only\n"
            f"@g.policy('{decision}')\ndef mine(v, params):\n{textwrap.indent(body, '    ')}"
        )
        load_plugins(path)
        catalog(game).policies[decision]["mine"].check(find_game(game))

    return check


@pytest.mark.parametrize(
    ("game", "body", "message"),
    [
        ("palace", "g.without(v.hand, 10)", "without() takes a set of ranks there, not a rank"),
        ("palace", "only(v.hand, KING)", "use just(rank)"),
        ("palace", "g.only(v.hand, ranks=v.top)", "use just(rank)"),
        ("palace", "g.without(v.hand, g.known(v, 1))", "use ranks_of(cards)"),
        ("palace", "g.size(v.wilds)", "takes cards there, not a set of ranks"),
        ("palace", "g.size(g.without(v.wilds, v.burns))", "not a set of ranks"),
        ("palace", "g.play(v.playable, 1)", "use lowest(cards)"),
        ("palace", "g.has(v.hand, 1)", "an ace is ACE"),
        ("palace", "v.hand | v.face_up", "join them with +"),
        ("palace", "10 in v.hand", "use has()"),
        ("palace", "plain = g.without(v.playable, v.wilds)\nmin(plain)", "use lowest()"),
        ("palace", "v.hand > 3", "compares cards with a rank or a count"),
        ("rummy", "g.without(v.hand, g.card(13, g.HEARTS))", "use just(card)"),
        ("rummy", "g.has(v.hand, g.KING)", "use card(rank, suit)"),
        ("rummy", "g.only(v.hand, g.KING)", "use of_rank(rank)"),
        ("rummy", "g.card(1, g.HEARTS)", "an ace is ACE"),
        ("rummy", "g.discard(v.discardable)", "takes a card there, not cards"),
        ("rummy", "g.highest(v.hand) >= g.JACK", "use rank_of(card)"),
        ("rummy", "for card in g.each(v.hand):\n    g.points(v, card)", "use just(card)"),
    ],
)
def test_it_is_refused_at_its_line(check, game, body, message):
    with pytest.raises(InputError) as caught:
        check(game, body)
    assert f"line {5 + body.count(chr(10))} " in str(caught.value) and message in str(caught.value)


@pytest.mark.parametrize(
    ("game", "body"),
    [
        ("palace", "g.has(v.wilds | v.skips, g.lowest(v.hand))"),
        ("palace", "g.without(v.hand, g.ranks_of(v.playable) | g.just(10))"),
        ("palace", "g.size(g.only(v.hand + v.face_up, ~v.wilds)) > 3"),
        ("palace", "x = v.hand\nx = g.lowest(x)\ng.play(x, 2)"),
        ("palace", "x = 0\nx += v.hand\ng.size(x)"),
        ("palace", "x, y = v.top, v.hand\ng.count(y, x)"),
        ("palace", "g.play(*(v.top, 1))"),
        ("palace", "max(v.top, 3) in (2, 10) and v.hand != 0 and v.hand == v.playable"),
        ("palace", "only = max\nonly(v.hand, 10)"),
        ("rummy", "g.size(v.hand | v.doubles) > 2 and v.chosen != g.NO_CARD"),
        ("rummy", "for card in g.each(v.hand):\n    g.rank_of(card) >= KING and g.value(v, card)"),
        ("rummy", "for seat in g.each(6):\n    g.known(v, seat)"),
    ],
)
def test_what_may_be_right_is_let_through(check, game, body):
    assert check(game, body) is None
