"""What 500 Rummy says to people: rules that it refuses, rules in plain words, and narration."""

import copy
import re

import pytest

import simulator
from simulator.core.notation.cards import with_symbols
from simulator.core.notation.errors import InputError
from simulator.core.rules.rule_sets import resolve_rules
from simulator.rummy.model.presets import PRESETS, SCHEMA

CARD = re.compile(r"\b(?:10|[2-9JQKA])[♣♦♥♠]|joker")


class TestRefusals:
    @pytest.mark.parametrize(
        ("options", "words"),
        [
            ("--players 9", ["2 to 8 players", "9"]),
            ("--players 1", ["2 to 8 players", "1"]),
            ("--rules persian --players 3", ["partners=true", "4 players", "3"]),
            ("--set packs=1 --players 8", ["hand_size=auto", "57", "packs=1", "jokers=0", "52"]),
            ("--set hand_size=26", ["hand_size=26", "53", "52"]),
            ("--rules 5000:packs=1 --players 5", ["hand_size=upcard", "61", "52"]),
            ("--set wild_rank=dealer", ["wild_rank=dealer", "hand_size=upcard"]),
            ("--set hands=201", ["hands=201", "max_hands=200"]),
            ("--set wild_rank=joker", ["wild_rank", "joker"]),
            ("--set jokers=5", ["jokers", "0 to 4"]),
            ("--set min_run=2", ["min_run", "3 to 13"]),
            ("--set top_discrad=free", ["top_discrad", "top_discard"]),
            ("--set call=rumy", ["rumy", "rummy"]),
            ("--rules persain", ["persain", "persian"]),
        ],
    )
    def test_in_one_line_that_names_the_cause(self, upcard, options, words):
        line = upcard(f"simulate rummy --games 1 {options}").refusal
        assert [word for word in words if word not in line] == [], line

    def test_a_deal_that_just_fits_is_allowed(self):
        SCHEMA.check(resolve_rules(SCHEMA, {"hand_size": 26, "jokers": 1}), 2)
        with pytest.raises(InputError):
            SCHEMA.check(resolve_rules(SCHEMA, {"hand_size": 26}), 2)


def explained(rules):
    return " ".join(SCHEMA.told(resolve_rules(SCHEMA, rules)))


class TestExplanations:
    SAYS = (
        ("standard", "thirteen if two play", "counts 15, or 1 at the low end", "someone has 500"),
        ("rummy-call", "with no card from a hand", "goes on from their left"),
        ("free-top", "unless nothing lay on it"),
        ("throw-down", "square of 300 mm", "all those that cover it"),
        ("shown-takes", "lie face up until your next turn"),
        ("persian", "4 jokers", "share one score", "only with each other", "A joker counts 20",
         "only high", "counts double", "Going out scores 25", "2 hands", "50 more"),
        ("michigan", '"stop"', "first discarder's left", "A game is 1 hand"),
        ("5000", "dealt face up", "dealer's face-up card is wild", "may lay it off", "count 5,",
         "ace counts 100.", "200 for aces", "float", "scores the opposing hands", "has melded",
         "there is no stock", "5,000"),
        ("pagat", "two jokers a pack", "Jokers are wild", "three or four different cards"),
        ("family", "7 cards", "or 5 at the low end", "float"),
    )  # fmt: skip

    @pytest.mark.parametrize("name", PRESETS)
    def test_a_preset_says_what_sets_it_apart(self, name):
        (phrases,) = [phrases for preset, *phrases in self.SAYS if preset == name]
        assert [phrase for phrase in phrases if phrase not in explained(name)] == []
        assert name == "standard" or not any(phrase in explained("standard") for phrase in phrases)


def replay(seats="greedy", **options):
    """A whole game as data, with the replay that tells it."""
    found = simulator.replay("rummy", seats, seed=1, **options)
    return found.to_dict() | {"replay": found}


def told(game, viewer=None):
    other = copy.copy(game["replay"])
    other._data = game
    return other.text(viewer).partition("\n\n")[2]


def with_other_secrets(hand, viewer):
    """The hand, with every card changed that the viewer cannot see before it ends."""

    def disguised(step):
        if step["seat"] == viewer:
            return step
        step = step | {"legal": []} | ({"drew": "secret"} if "drew" in step else {})
        return step | {"hand": [*step["hand"], "secret"]}

    deal = hand["deal"]
    hands = [
        cards if seat == viewer else ["secret"] * len(cards)
        for seat, cards in enumerate(deal["hands"])
    ]
    return hand | {
        "deal": deal | {"hands": hands, "stock": ["secret"] * len(deal["stock"])},
        "steps": [disguised(step) for step in hand["steps"]],
    }


class TestNarration:
    def test_it_tells_of_no_upcard_of_swaps_and_of_a_pile_turned_over(self):
        rules = "pagat:upcard=discard,wild_swap=true,stock_out=turn_over,hand_size=12,hands=3"
        story = told(replay("random", rules=rules, players=4), 0)
        assert "No card is turned up" in story
        assert re.search(r"   1  Seat 0 (melds|discards)", story)
        assert re.search(r"swaps \S+ for joker on meld \d+ \([+-]\d+ for seat \d\)", story)
        after_turning = story.partition("The pile is turned over")[2].partition("\nHand ")[0]
        assert "draws" in after_turning and "draws a card" not in after_turning

    @pytest.mark.parametrize("name", PRESETS)
    def test_one_seats_story_does_not_depend_on_what_it_cannot_see(self, name):
        game = replay(players=4, rules=f"{name}:hands=1,stock_out=reshuffle")
        for viewer in range(4):
            other = game | {"hands": [with_other_secrets(hand, viewer) for hand in game["hands"]]}
            assert told(other, viewer) == told(game, viewer)
            assert "secret" in told(other)

    def test_it_shows_the_seats_own_cards_and_all_that_was_open(self):
        game = replay(players=3, rules="5000:hands=1")
        (hand,), text = game["hands"], told(game, 1)
        assert with_symbols(f"Seat 1 is dealt {' '.join(hand['deal']['hands'][1])}") in text
        assert f"Seat 0 is dealt {len(hand['deal']['hands'][0])} cards" in text
        assert f"The wild rank is {hand['wild_rank']}." in text
        seen = [*hand["deal"]["face_up"], hand["deal"]["upcard"]]
        for step in hand["steps"]:
            seen += step.get("taken", []) + step["action"].split()[1:] * (
                step["decision"] == "discard"
            )
            seen += [step["drew"]] if "drew" in step and step["seat"] == 1 else []
        assert set(map(with_symbols, seen)) <= set(CARD.findall(text.partition(" is out.")[0]))

    def test_it_says_nothing_of_calls_that_were_not_made(self):
        game = replay("greedy:call=never", players=3, rules="rummy-call:hands=3")
        assert any(step["action"] == "decline" for hand in game["hands"] for step in hand["steps"])
        assert not re.search("call|decline", told(game))

    def test_each_turn_has_a_numbered_line(self):
        game = replay("random", players=3, rules="michigan")
        numbers = re.findall(r"^ *(\d+)  Seat \d (?!passes)", told(game), re.MULTILINE)
        assert numbers == [str(turn + 1) for turn in range(game["result"]["turns"])]

    @pytest.mark.parametrize(
        ("seats", "rules", "words"),
        [
            ("greedy", "rummy-call", r"calls for \S+"),
            ("greedy", "throw-down", r"throws \S+"),
            ("greedy", "persian", r"Seat \d gets 50 for the game\."),
            ("greedy", "standard:max_turns=2", r"The hand has reached its limit of turns\."),
            (
                "greedy:draw=stock,discard=high,meld=random",
                "standard:hand_size=12",
                r"passes\.\nThe stock is out\.",
            ),
            (
                "greedy:draw=stock",
                "standard:hand_size=12,stock_out=reshuffle",
                r"shuffled into a stock of \d",
            ),
            ("random", "michigan:hand_size=3", r"on meld \d+ for \d+, discards nothing"),
        ],
    )
    def test_the_rarer_events_have_their_words(self, seats, rules, words):
        rules += f"{',' if ':' in rules else ':'}hands=8"
        assert re.search(
            words, simulator.replay("rummy", seats, seed=1, players=4, rules=rules).text()
        )
