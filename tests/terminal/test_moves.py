"""Menus, and moves as people type them."""

import itertools

import pytest

import simulator
from simulator.core.contract.game import find_game
from simulator.core.contract.words import Ahead
from simulator.observations.observation import numbers_of
from tests.interactive.cases import each_rule_set, random_play, until

PALACE, RUMMY = (find_game(name).facets.typed_moves for name in ("palace", "rummy"))


def leaves(kit, seen, actions, longest):
    options = kit.menu(seen, actions)
    longest.append(len(options))
    for option in options:
        if len(option.actions) == 1:
            yield int(option.actions[0])
        else:
            assert len(options) > 1
            yield from leaves(kit, seen, option.actions, longest)


@each_rule_set
def test_each_legal_action_is_in_the_menu_and_can_be_typed(game, rules):
    kit = game.facets.typed_moves
    for played in itertools.islice(random_play(game, rules), 70):
        if played.over:
            break
        seen = played.observe()
        actions = numbers_of(seen.legal_actions)
        assert seen._asked.question(seen) and all(game.facets.text.table(seen))
        assert sorted(leaves(kit, seen, actions[:100], [])) == sorted(actions[:100])
        for action in map(seen._asked.action, actions[:: 1 + len(actions) // 10]):
            for text in (kit.label(seen, action), action.text, action.text.upper()):
                assert kit.read(seen, text).tolist() == [int(action)], text


def test_hundreds_of_plays_come_in_short_menus():
    game = until(
        "rummy",
        lambda seen: len(seen.legal_actions) > 300,
        "random",
        rules="standard:hand_size=13,jokers=4,wild_rank=2,hands=1,max_turns=2",
    )
    seen, longest = game.observe(), []
    actions = numbers_of(seen.legal_actions)
    assert sorted(leaves(RUMMY, seen, actions, longest)) == sorted(actions)
    assert max(longest) <= 30


def meant(kit, seen, text):
    try:
        found = kit.read(seen, text)
    except simulator.InputError as error:
        return str(error)
    return (
        found if isinstance(found, Ahead) else ", ".join(map(str, map(seen._asked.action, found)))
    )


@pytest.fixture(scope="module")
def kings_on_a_nine():
    """The hand is 3 4 5 6 7 8 K K A."""
    game = simulator.new_game("palace", rules="pub", players=3, seed=1)
    for move in ("swap 5 5 A", "pick up", "play K"):
        game.apply(move)
        while game.seat != 0:
            game.step("lowest")
    return game.observe()


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        *((text, "play K") for text in ("k", "King", "play the K", "K♥", "p kh")),
        *((text, "play K K") for text in ("kk", "K, K", "kings", "Ks", "two kings", "all k")),
        ("3s", "play 3"),
        ("Pick-up", "pick_up"),
        ("play 7", "7 cannot be played with 9 to follow"),
        ("K A", "a play is one or more cards of one rank"),
        ("K K K", "you have 3 4 5 6 7 8 K K A to choose from"),
    ],
)
def test_palace_moves(kings_on_a_nine, typed, action):
    assert meant(PALACE, kings_on_a_nine, typed) == action


@pytest.fixture(scope="module")
def three_kings():
    """The hand is J♣ A♣ 2♦ 8♦ K♦ 3♥ 6♥ J♥ K♥ 8♠ Q♠ K♠, after the draw."""
    return simulator.new_game("rummy", rules="5000", seed=1).observe()


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        *((text, "set KD KH KS") for text in ("kkk", "meld ks, kh, kd", "three kings", "set")),
        ("done", "stop"),
        ("kd kd kh", "you hold no other K♦"),
        ("discard 9c", "you hold no 9♣"),
        ("qs", "Q♠ cannot be laid off; to discard it, type discard Q♠"),
        ("qs on 4", "there is no meld 4"),
        ("qs ks ac", "Q♠ K♠ A♣ make no set, run or lay-off that the rules allow here"),
    ],
)
def test_rummy_moves(three_kings, typed, action):
    assert meant(RUMMY, three_kings, typed) == action


def test_a_discard_ends_the_plays(three_kings):
    assert meant(RUMMY, three_kings, "d qs") == Ahead(three_kings.legal_actions[0])


def test_a_wild_is_typed_as_itself_and_its_meanings_are_offered():
    def has_open_run(seen):
        return seen.decision == "meld" and any(
            each.kind == "run" and each.text.count("joker") == 1 and each.count == 3
            for each in seen.legal_actions[:50]
        )

    seen = until("rummy", has_open_run, "greedy", rules="pagat").observe()
    runs = [each for each in seen.legal_actions if each.kind == "run" and each.wilds == 1]
    naturals = [[word for word in each.text.split()[1:] if "=" not in word] for each in runs]
    typed = " ".join(naturals[0]).replace("(low)", "")
    expected = [each.text for each, own in zip(runs, naturals, strict=True) if own == naturals[0]]
    assert meant(RUMMY, seen, f"joker {typed}") == ", ".join(expected)
