"""The presets. Those that change a single key are tested with that key's rule."""

import pytest

from simulator.rummy.model.presets import PRESETS, SCHEMA
from tests.rummy.table import discarding, playing, position, replay, whole_games

RUN = "5♥ 6♥ 7♥"
SEVENS_WILD = {"base": "5000", "wild_rank": 7}

CHANGES = {
    "standard": "",
    "rummy-call": "call=rummy",
    "free-top": "top_discard=free",
    "throw-down": "discards=scattered",
    "shown-takes": "show_takes=true",
    "persian": "partners=true jokers=4 joker_role=set joker_value=20 aces=high four_doubles=true "
    "hands=2 out_bonus=25 game_bonus=50",
    "michigan": "call=stop hands=1",
    "5000": "target=5000 hand_size=upcard wild_rank=dealer natural_for_wild=true pips=five "
    "ace_value=100 low_ace_value=100 go_out=discard leftovers=to_winner call=card stock_out=end",
    "pagat": "jokers=auto top_discard=free set_duplicates=false call=rummy",
    "family": "pips=five low_ace_value=5 hand_size=7 go_out=discard",
}
STANDARD = (
    "packs=auto jokers=0 joker_role=wild wild_rank=none natural_for_wild=false hand_size=auto "
    "target=500 hands=0 partners=false aces=both pips=face ace_value=15 low_ace_value=1 "
    "joker_value=15 wild_value=100 wild_ace_value=200 min_run=3 set_duplicates=true "
    "top_discard=meld take_for=any lay_off_needs_meld=false go_out=any out_bonus=0 game_bonus=0 "
    "four_doubles=false leftovers=subtract stock_out=continue call=off discards=pile "
    "throw_area=300 throw_take=covering show_takes=false max_turns=500 max_hands=200 "
    "values=none upcard=turned take_depth=0 call_depth=0 take_brings=above take_with=any "
    "first_meld=0 lay_off=any wild_swap=false stock_out_penalty=true rummy_doubles=false "
    "target_winner=highest pile_penalty=none take_needs_meld=false discard_taken=false "
    "meld_points=true"
)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_made_of_these_keys_and_no_others(name):
    settings = f"{STANDARD} {CHANGES[name]}".split()
    assert dict(SCHEMA.preset(name)) == dict(SCHEMA.parse(*each.split("=")) for each in settings)


class TestPersian:
    def playing(self, hand, *others, **rest):
        return playing(hand, *others or ("2♠", "3♠", "4♠"), base="persian", **rest)

    def test_four_players_get_seven_each_from_52_and_four_jokers(self):
        deal = replay(rules="persian")["hands"][0]["deal"]
        assert [len(hand) for hand in deal["hands"]] == [7] * 4
        assert len(deal["stock"]) == 56 - 28 - 1

    def test_jokers_meld_only_with_each_other_and_count_twenty(self):
        game = self.playing("joker joker joker 5♥ 6♥")
        assert game.plays == {"set joker joker joker"}
        assert game.meld("joker joker joker").played() == 60

    def test_aces_are_high_only(self):
        assert self.playing("A♣ 2♣ 3♣ Q♣ K♣").plays == {"run Q♣ K♣ A♣"}

    def test_four_fives_make_forty_but_three_and_a_lay_off_twenty(self):
        assert self.playing("5♣ 5♦ 5♥ 5♠").meld("5♣ 5♦ 5♥ 5♠").played() == 40
        assert self.playing("5♣ 5♦ 5♥ 5♠").meld("5♣ 5♦ 5♥").lay_off("5♠").played() == 20

    def test_four_jokers_are_doubled_too(self):
        assert self.playing("joker " * 4).meld("joker joker joker joker").played() == 160

    def test_going_out_ends_the_hand_for_25_and_the_partners_hand_counts_against_the_side(self):
        game = self.playing(RUN, "2♠", "joker", "4♠").meld(RUN)
        assert game.scores == [18 + 25 - 20, -6] * 2

    def test_a_game_is_two_hands_and_the_side_ahead_then_gets_fifty(self):
        game = replay(rules="persian")
        _, last = game["hands"]
        best = max(last["totals"])
        assert game["result"]["score"] == [total + 50 * (total == best) for total in last["totals"]]


class TestMichigan:
    def test_points_count_as_they_are_played_and_the_rest_come_off_at_the_end(self):
        game = playing(f"{RUN} K♣", "9♠", base="michigan").meld(RUN)
        assert game.played() == 18
        assert (game.discard("K♣").scores, game.game_over) == ([18, -9], True)

    def test_each_hand_is_a_whole_game(self):
        rows = whole_games(rules="michigan", players=3)
        assert set(rows["hands"]) == {1} and rows["finished"].all()

    def test_anyone_may_stop_a_discard_even_with_no_meld(self):
        game = discarding("8♥ K♣", "2♠ 9♦", "3♠", melds=[RUN], base="michigan").discard("8♥")
        game.do("call 1", "decline").lay_off("8♥").discard("9♦")
        assert (game.played(1), game.waiting_for) == (8, (1, "draw"))


class TestFiveThousand:
    @pytest.mark.parametrize(("total", "over"), [(4979, False), (4980, True)])
    def test_the_target_is_5000(self, total, over):
        game = discarding("2♣", "K♠ Q♦", totals=[total, 0], base="5000").discard("2♣")
        assert game.game_over == over

    def test_the_face_up_cards_settle_the_hands_and_the_wild_rank(self):
        for hand in replay(players=3, rules="5000:hands=6")["hands"]:
            ranks = [card[:-1] for card in hand["deal"]["face_up"]]
            more = [int({"J": 10, "Q": 10, "K": 10, "A": 11}.get(rank, rank)) for rank in ranks]
            assert [len(cards) - 1 for cards in hand["deal"]["hands"]] == more
            assert hand["wild_rank"] == ranks[hand["dealer"]]

    def test_a_rank_that_was_wild_in_the_last_hand_has_its_own_value_again(self):
        for hand in replay(players=3, rules="5000:hands=10")["hands"]:
            values = dict.fromkeys(["10", "J", "Q", "K"], 10) | {"A": 100}
            values[hand["wild_rank"]] = 200 if hand["wild_rank"] == "A" else 100
            for step in (step for step in hand["steps"] if "points" in step):
                assert step["points"] == sum(values.get(card[:-1], 5) for card in step["cards"])

    def test_a_meld_needs_a_natural_card_or_is_a_set_of_the_wild_rank(self):
        assert playing("7♣ 7♦ 7♠", **SEVENS_WILD).plays == {"set wild=7 wild=7 wild=7"}

    def test_the_card_that_a_wild_stands_for_may_be_laid_off(self):
        game = playing("9♥ K♣", melds=["8♥ wild=9♥ 10♥"], **SEVENS_WILD)
        assert game.lay_off("9♥").played() == 5

    @pytest.mark.parametrize(
        ("hand", "wild", "meld", "points"),
        [
            ("9♣ 10♣ J♣", 7, "9♣ 10♣ J♣", 25),
            ("A♣ 2♣ 3♣", 7, "A♣(low) 2♣ 3♣", 110),
            ("Q♣ K♣ A♣", 7, "Q♣ K♣ A♣", 120),
            ("2♣ 3♣ 7♠", 7, "2♣ 3♣ wild=4♣", 110),
            ("2♣ 3♣ A♠", "A", "2♣ 3♣ wild=4♣", 210),
        ],
    )
    def test_what_cards_count(self, hand, wild, meld, points):
        assert playing(hand, base="5000", wild_rank=wild).meld(meld).played() == points

    def test_playing_the_last_card_floats_until_a_card_cannot_be_laid_off(self):
        game = playing("2♥ 3♥ 4♥", "K♠ A♦", stock="9♣ 5♥ J♦ Q♠ 8♦", **SEVENS_WILD).meld("2♥ 3♥ 4♥")
        assert game.turn_over().draw().legal == {"lay_off 5♥ on 1"}
        assert game.lay_off("5♥").turn_over().turn_over().ending == "out"

    def test_whoever_goes_out_scores_the_other_hands_which_are_not_also_subtracted(self):
        game = discarding("2♣", "K♠ A♦", "7♠ 3♦", **SEVENS_WILD).discard("2♣")
        assert game.scores == [110 + 105, 0, 0]

    def test_a_player_with_a_meld_may_call_and_play_goes_on_from_the_discarders_left(self):
        game = discarding("5♥ K♣", "2♠", "3♠", melds=[(2, "2♥ 3♥ 4♥")], **SEVENS_WILD).discard("5♥")
        assert game.waiting_for == (2, "call")
        assert game.do("call 1").lay_off("5♥").waiting_for == (1, "draw")

    def test_the_hand_ends_when_the_stock_runs_out_and_only_melds_score(self):
        game = position("2♥ 3♥ K♣ Q♦", "A♠", stock="4♥", **SEVENS_WILD).draw().meld("2♥ 3♥ 4♥")
        assert (game.discard("K♣").ending, game.scores) == ("stock", [15, 0])


def test_pagat_has_wild_jokers_in_sets_of_four_at_most_and_a_free_top_card():
    game = position("joker 9♦", pile="K♠", melds=["7♣ 7♦ 7♥ 7♠"], base="pagat")
    assert game.take(1).legal == {"stop"}


def test_family_counts_in_fives_and_takes_a_discard_to_go_out():
    game = playing("A♣ 2♣ 3♣", base="family").meld("A♣(low) 2♣ 3♣")
    assert (game.played(), game.waiting_for) == (15, (1, "draw"))
