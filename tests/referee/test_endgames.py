"""What `advise` proves of Palace's endgames is checked by a plain solver."""

import random
from collections import Counter

import pytest

import simulator
from simulator.core.contract.game import find_game
from tests.referee.palace.endgame_draws import PLAY_KEYS, Endgame, describe, draw_endgame
from tests.referee.palace.endgames import Game, State, solve, wins_unseen

SCHEMA = find_game("palace").schema
PRESETS = {name: SCHEMA.preset(name).to_dict() for name in SCHEMA.presets}
STANDARD = PRESETS["standard"]
OPEN_ENDGAMES, HIDDEN_ENDGAMES = 1000, 300
HIDDEN_SIZES = {4: 4, 5: 4, 6: 1}
"""Smaller than the others, as each is solved for every lie."""

WORTH = {"loss": 0, "draw": 1, "win": 2}
KEYS_OF_THE_DEAL = {"packs", "jokers", "hand_size", "table_size", "face_down", "face_up", "stock"}
KEYS_OF_THE_START = {"swap", "start_card", "start", "lead_lowest"}
IDLE_KEYS = {"reverse", "skip_stacks", "give_to", "drawn_match", "chance_draw"}
"""With two players and no stock, the plain solver's results cannot depend on these."""


def open_endgames():
    for number in range(OPEN_ENDGAMES):
        yield draw_endgame(random.Random(f"open {number}"), PRESETS)


def hidden_endgames():
    for number in range(HIDDEN_ENDGAMES):
        yield draw_endgame(random.Random(f"hidden {number}"), PRESETS, True, HIDDEN_SIZES)


def told(endgame):
    changes = {key: value for key, value in endgame.rules.items() if value != STANDARD[key]}
    return f"position={endgame.position}, rules={changes}"


def proved(endgame):
    """What the product claims for each choice. It must not prefer one that it has proved worse."""
    effort = {"seats": "lowest", "games": 2, "seed": 1, "threads": 1, "progress": False}
    advice = simulator.advise("palace", endgame.position, rules=endgame.rules, **effort).to_dict()
    claims = {row["choice"]: row["proved"] for row in advice["choices"]}
    worths = {choice: WORTH[claim] for choice, claim in claims.items() if claim}
    for first in {advice["choices"][0]["choice"], advice["best"]} & worths.keys():
        assert worths[first] == max(worths.values()), told(endgame)
    return claims


@pytest.mark.slow
def test_with_nothing_hidden_every_choice_is_settled_rightly():
    results, decisions = Counter(), set()
    for endgame in open_endgames():
        [expected] = solve(Game(endgame.rules), endgame.lies)
        assert proved(endgame) == expected, told(endgame)
        results.update(expected.values())
        decisions.add(endgame.lies[0].decision)
    assert min(results[result] for result in WORTH) >= 50
    assert decisions == {"play", "match", "complete", "name", "order", "victim", "gift"}


@pytest.mark.slow
def test_a_claim_holds_for_every_lie_and_needs_no_sight_of_it():
    claimed = Counter()
    for endgame in hidden_endgames():
        game, claims = Game(endgame.rules), proved(endgame)
        assert claims.keys() == game.moves(endgame.lies[0]).keys(), told(endgame)
        claimed.update(claims.values())
        claims = {choice: claim for choice, claim in claims.items() if claim}
        if not claims:
            continue
        for lie, results in zip(endgame.lies, solve(game, endgame.lies), strict=True):
            assert claims.items() <= results.items(), f"{told(endgame)}, {lie}"
        for choice, claim in claims.items():
            if claim != "draw":
                winner = int(claim == "loss")
                assert wins_unseen(game, endgame.lies, choice, winner), f"{choice}: {told(endgame)}"
    assert min(claimed["win"], claimed["loss"], claimed[None]) >= 50


def test_every_key_of_play_is_drawn():
    assert STANDARD.keys() - KEYS_OF_THE_DEAL - KEYS_OF_THE_START == {*PLAY_KEYS, "max_moves"}


@pytest.mark.slow
def test_every_key_changes_the_results_of_some_endgame():
    """So a solver that ignored a key would be caught."""
    untried = set(PLAY_KEYS) - IDLE_KEYS
    for rules, _, lies in open_endgames():
        keys = [key for key in untried if rules[key] != STANDARD[key]]
        if keys and lies[0].decision == "play":
            results = solve(Game(rules), lies)
            others = {key: solve(Game(rules | {key: STANDARD[key]}), lies) for key in keys}
            untried -= {key for key in keys if others[key] != results}
        if not untried:
            break
    assert not untried


def state(mine, theirs, face_down=""):
    """Seat 0 leads, and any face-down cards are seat 1's."""
    hands = tuple(mine.split()), tuple(theirs.split())
    return State(hands, ((), ()), ((), tuple(face_down.split())))


def check_one(changes, start, **keys):
    game = Game(STANDARD | changes)
    endgame = Endgame(game.rules, describe(game, start) | keys, [start])
    assert [proved(endgame)] == solve(game, [start])


def test_a_skip_waits_while_its_player_plays_again():
    """Whoever played the 4 had to play the 2 as well. So the 5 and the 6 follow unanswered."""
    start = state("5 6", "K")._replace(pile=("4", "2"), skip=True, again=True)
    check_one({"skip": [4], "again": [4]}, start)


@pytest.mark.parametrize(
    ("effect", "keys"), [("choose_order", {"order": "lower"}), ("any_rank", {"named": "A"})]
)
def test_what_was_named_still_holds_once_an_offer_is_declined(effect, keys):
    start = state("4 5 8", "4")._replace(
        pile=("8",),
        to_follow=keys.get("named", "8"),
        downwards="order" in keys,
        decision="complete",
    )
    check_one({effect: [8], "out_of_turn": "match"}, start, **keys)


@pytest.mark.parametrize(
    ("changes", "start", "results"),
    [
        ({}, state("4 K", "5"), {"play 4": "loss", "play K": "win"}),
        ({"skip": [4]}, state("4 K", "5"), {"play 4": "win", "play K": "win"}),
        ({"no_finish_on": [5]}, state("5", "5"), {"pass": "draw"}),
    ],
)
def test_the_plain_solver_on_endgames_that_are_plain_to_see(changes, start, results):
    assert solve(Game(STANDARD | changes), [start]) == [results]


def test_a_win_that_needs_sight_is_told_from_one_that_does_not():
    """After the 2, the king beats a hidden 3 and the lowering 7 beats a hidden ace."""
    game = Game(STANDARD | {"lower": [7]})
    lies = [state("2 7 K", "", card) for card in ("3", "A")]
    assert [results["play 2"] for results in solve(game, lies)] == ["win", "win"]
    assert all(wins_unseen(game, [lie], "play 2", 0) for lie in lies)
    assert not wins_unseen(game, lies, "play 2", 0)
