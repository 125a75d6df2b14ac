"""The strategy `tips`: the baseline with none on, and like other policies that say the same."""

import itertools
from types import SimpleNamespace

import pytest

import simulator
from simulator.policies.catalog import catalog
from tests.games.cases import GAMES, each_game

BASELINES = {"palace": "lowest", "rummy": "greedy"}
EVERY_DECISION = {
    "palace": [
        "pub:chance_draw=stuck,reset_plays_again=true,again_must=false,drawn_match=true",
        "standard:jokers=2,any_rank=joker,choose_order=8,give_pile=3,give_to=chosen",
    ],
    "rummy": ["pagat:wild_swap=true,hands=2"],
}


def games_of(game, spec, rules=None, games=200, players=None):
    seats = [spec, BASELINES[game]]
    run = simulator.simulate(
        game, seats, rules=rules, players=players, games=games, seed=1, threads=1
    )
    return run.games.drop(columns="strategy")


def book_of(game):
    return catalog(game.name).built_ins.TIP_BOOK


@each_game
def test_with_no_tip_it_plays_as_the_baseline(game):
    for rules in [*game.schema.presets, *EVERY_DECISION[game.name]]:
        plain = games_of(game.name, BASELINES[game.name], rules, 30)
        assert games_of(game.name, "tips", rules, 30).equals(plain), rules


@pytest.mark.parametrize(
    ("game", "tips", "twin"),
    [
        ("palace", "swap.best=1", "swap=high"),
        ("palace", "play.split=12", "play=split"),
        ("palace", "offer.keep=11", "offer=expert"),
        ("rummy", "discard.safe=1,discard.low=2,discard.low_loose=1", "discard=safe"),
        ("rummy", "meld.hold=4,meld.hold_stock=2,meld.hold_out=1", "meld=hold"),
    ],
)
def test_a_tip_plays_as_the_policy_that_says_the_same(game, tips, twin):
    assert games_of(game, f"tips:{tips}").equals(games_of(game, f"{BASELINES[game]}:{twin}"))


@pytest.mark.parametrize(
    ("game", "tip"),
    [pytest.param(game, tip, id=tip.name) for game in GAMES for tip in book_of(game).tips],
)
def test_every_tip_changes_some_game(game, tip):
    usual = [f"{tip.decision}.{name}={values[0]}" for name, values in tip.settings.items()]
    # Only a player who holds melds back has a playable card to throw.
    others = ["meld.hold=1", "discard.low=1"] * (tip.name in ("discard.trap", "discard.whole"))
    on, off = ("tips:" + ",".join(["recall=1", *others, *each]) for each in (usual, []))
    assert any(
        not games_of(game.name, on, rules, 300, 3).equals(games_of(game.name, off, rules, 300, 3))
        for rules in EVERY_DECISION[game.name]
    )


@each_game
def test_each_setting_changes_a_tips_words(game):
    seen = simulator.new_game(game.name, rules="standard", seed=1).observe()
    for tip in book_of(game).tips:
        fits = list(itertools.product(*tip.settings.values()))
        named = (SimpleNamespace(**dict(zip(tip.settings, fit, strict=True))) for fit in fits)
        texts = {tip.text(seen, each) for each in named}
        assert len(texts) == len(fits), tip.name
        assert all(text[0].isupper() and text.endswith(".") for text in texts)


def test_tips_name_the_rules_own_cards():
    seen = simulator.new_game("palace", rules="standard:burn=9", seed=1).observe()
    (tip,) = (each for each in book_of(GAMES[0]).tips if each.name == "play.burn_first")
    assert tip.text(seen, SimpleNamespace(burn_first=3)).endswith("play one of your 9s.")
