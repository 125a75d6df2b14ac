"""Rules 16 to 18 and 41 to 44 of docs/rummy.md: other ways to take, and what they cost."""

import math

import numpy as np
import pytest
from scipy import stats

import simulator
from simulator.core.engine.random_streams import Stream
from simulator.core.jit import new
from simulator.rummy.model.pile import land
from simulator.rummy.model.state import Throw
from tests.rummy.table import discarding, playing, position, replay

RUN = "5♥ 6♥ 7♥"


class TestRule16FreeTop:
    def game(self, hand, pile, **rest):
        return position(hand, pile=pile, base="free-top", **rest)

    def test_the_top_card_may_be_taken_without_being_played(self):
        game = self.game("2♣ 9♦", "4♠ K♥")
        assert game.legal == {"stock", "take 1"}
        assert game.take(1).discard("2♣").hand() == "9♦ K♥"

    def test_even_if_it_could_be_played(self):
        assert self.game("7♣ 7♦", "7♥").take(1).legal == {"stop", "set 7♣ 7♦ 7♥"}

    def test_a_deeper_card_must_still_be_played(self):
        assert self.game("7♣ 7♦", "7♥ K♠").take(2).legal == {"set 7♣ 7♦ 7♥"}

    def test_the_top_card_may_not_be_discarded_again(self):
        assert self.game("2♣ K♠", "K♥").take(1).do("stop").legal == {"discard 2♣", "discard K♠"}

    def test_nor_may_an_equal_one(self):
        assert self.game("2♣ K♥", "K♥", packs=2).take(1).do("stop").legal == {"discard 2♣"}

    def test_nor_another_joker(self):
        game = self.game("2♣ joker", "joker", jokers=2)
        assert game.take(1).do("stop").legal == {"discard 2♣"}

    def test_but_another_card_of_the_wild_rank_may(self):
        game = self.game("2♣ 9♦", "2♠", wild_rank=2)
        assert game.take(1).do("stop").legal == {"discard 2♣", "discard 9♦"}

    def test_once_it_is_played_an_equal_one_may_go(self):
        game = self.game("2♣ 8♥", "8♥", melds=[RUN], packs=2).take(1).lay_off("8♥")
        assert game.do("stop").legal == {"discard 2♣", "discard 8♥"}

    def test_it_may_go_if_the_hand_holds_nothing_else(self):
        assert self.game(RUN, "K♠").take(1).meld(RUN).discard("K♠").ending == "out"

    def test_and_in_a_later_turn(self):
        game = self.game("2♣ 9♦", "K♥").take(1).discard("2♣").turn_over()
        assert "discard K♥" in game.draw().do("stop").legal

    def test_it_keeps_a_hand_going_with_no_stock(self):
        assert self.game("2♣", "K♥", stock="").legal == {"pass", "take 1"}

    def test_one_that_came_with_a_deeper_card_may_be_discarded(self):
        game = self.game("7♣ 7♦ 2♠", "7♥ K♠").take(2).meld("7♣ 7♦ 7♥")
        assert "discard K♠" in game.do("stop").legal


class TestRule17LimitsOnLayOffs:
    def test_under_take_for_a_lay_off_does_not_justify_a_take(self):
        assert position("K♣", pile="8♥", melds=[RUN], take_for="new_meld").legal == {"stock"}

    def test_the_demanded_play_is_a_new_meld_and_later_ones_are_free(self):
        game = position("8♣ 8♦ 4♥", pile="8♥", melds=[RUN], take_for="new_meld").take(1)
        assert game.legal == {"set 8♣ 8♦ 8♥"}
        assert game.meld("8♣ 8♦ 8♥").plays == {"lay_off 4♥ on 1"}

    def test_take_for_does_not_bind_a_free_top_card(self):
        game = position("K♣", pile="4♥ 8♥", melds=[RUN], take_for="new_meld", top_discard="free")
        assert game.legal == {"stock", "take 1"}
        assert game.take(1).plays == {"lay_off 8♥ on 1"}

    def test_a_lay_off_may_need_a_meld_of_ones_own_which_may_be_from_the_same_turn(self):
        game = playing("8♥ 2♣ 2♦ 2♠", melds=[RUN], lay_off_needs_meld=True)
        assert game.plays == {"set 2♣ 2♦ 2♠"}
        assert game.meld("2♣ 2♦ 2♠").plays == {"lay_off 8♥ on 1"}

    @pytest.mark.parametrize(("owner", "legal"), [(0, {"stock", "take 1"}), (1, {"stock"})])
    def test_until_then_a_lay_off_justifies_no_take(self, owner, legal):
        game = position("2♣ 2♦ 2♠", pile="8♥", melds=[(owner, RUN)], lay_off_needs_meld=True)
        assert game.legal == legal

    def test_a_partners_meld_is_not_ones_own(self):
        rules = {"partners": True, "lay_off_needs_meld": True}
        assert playing("8♥", "2♣", "3♣", "4♣", melds=[(2, RUN)], **rules).legal == {"stop"}

    def test_nor_does_a_meld_of_an_earlier_hand_count(self):
        for hand in replay(players=4, rules={"lay_off_needs_meld": True})["hands"]:
            melded = set()
            for step in hand["steps"]:
                assert step["seat"] in melded or "lay_off" not in " ".join(step["legal"])
                melded |= {step["seat"]} if step["action"].startswith(("run", "set")) else set()


class TestRule18ScatteredDiscards:
    def game(self, pile, hand="7♣ 7♦", **rest):
        return position(hand, pile=pile, base="throw-down", **rest)

    def test_an_uncovered_card_comes_alone_however_old_it_is(self):
        game = self.game({"7♥": (0, 0), "K♠": (200, 0), "4♦": (0, 200)}).take(3)
        assert (game.hand(), game.pile) == ("7♣ 7♦ 7♥", "K♠ 4♦")

    def test_a_card_comes_with_all_that_cover_it_and_none_that_it_covers(self):
        pile = {"2♠": (100, 100), "7♥": (100, 100), "K♠": (50, 100), "4♦": (150, 100)}
        game = self.game(pile).take(3)
        assert (game.hand(), game.pile) == ("7♣ 4♦ 7♦ 7♥ K♠", "2♠")

    def test_only_direct_cover_counts(self):
        game = self.game({"7♥": (0, 0), "K♠": (50, 0), "4♦": (100, 0)}).take(3)
        assert (game.hand(), game.pile) == ("7♣ 7♦ 7♥ K♠", "4♦")

    @pytest.mark.parametrize(
        ("place", "covers"),
        [
            ((62.99, 0), True),
            ((63, 0), False),
            ((0, 87.99), True),
            ((0, 88), False),
            ((62.99, 87.99), True),
            ((75.49, 0, 90), True),
            ((75.51, 0, 90), False),
            # A corner points at the long edge, and reaches (63 + 88) / 2 / √2 = 53.39 mm.
            ((84.8, 0, 45), True),
            ((85.0, 0, 45), False),
            # Only the thrown card's own edge keeps these two apart.
            ((31.5 + 22.2, 44 + 22.2, 45), True),
            ((31.5 + 22.4, 44 + 22.4, 45), False),
            ((31.5 + 22.4, 44 + 22.4, 135), True),
        ],
    )
    def test_a_card_is_63_by_88_and_covers_however_slightly(self, place, covers):
        assert ("K♠" in self.game({"7♥": (0, 0), "K♠": place}).take(2).hand()) == covers

    def test_the_chosen_card_must_be_played_at_once(self):
        game = self.game({"7♥": (0, 0), "K♠": (200, 0)})
        assert game.legal == {"stock", "take 2"}
        assert game.take(2).legal == {"set 7♣ 7♦ 7♥"}

    @pytest.mark.parametrize(("x", "legal"), [(40, {"stock", "take 2"}), (200, {"stock"})])
    def test_a_covering_card_may_help_to_play_it_and_no_other(self, x, legal):
        assert self.game({"7♥": (0, 0), "7♠": (x, 0)}, hand="7♣").legal == legal

    def test_a_discard_covers_what_it_lands_on(self):
        game = discarding("K♠ 2♣", "7♣ 7♦", pile={"7♥": (0, 0)}, base="throw-down")
        assert game.discard("K♠", lands=(30, 30)).take(2).hand(1) == "7♣ 7♦ 7♥ K♠"

    def test_a_card_is_uncovered_when_its_cover_is_taken(self):
        pile = {"7♥": (0, 0), "9♠": (30, 0)}
        game = position("9♣ 9♦ 2♠ 3♦", "7♣ 7♦", pile=pile, base="throw-down")
        game.take(1).meld("9♣ 9♦ 9♠").discard("2♠", lands=(200, 200))
        assert game.take(2).hand(1) == "7♣ 7♦ 7♥"

    def test_but_not_when_an_equal_card_is_taken_from_elsewhere(self):
        pile = {"7♥": (0, 0), "9♠": (30, 0), "9s": (200, 0)}
        game = position("9♣ 9♦ 2♠ 3♦", "7♣ 7♦", pile=pile, base="throw-down", packs=2)
        game.take(1).meld("9♣ 9♦ 9♠").discard("2♠", lands=(200, 200))
        assert game.take(3).hand(1) == "7♣ 7♦ 7♥ 9♠"

    def test_a_single_card_is_slid_out_alone(self):
        game = self.game({"7♥": (0, 0), "K♠": (10, 0)}, throw_take="single").take(2)
        assert (game.hand(), game.pile) == ("7♣ 7♦ 7♥", "K♠")

    def test_so_its_cover_cannot_help_to_play_it(self):
        game = self.game({"7♥": (0, 0), "7♠": (10, 0)}, hand="7♣", throw_take="single")
        assert game.legal == {"stock"}

    @pytest.mark.parametrize("throw_take", ["covering", "single"])
    def test_top_means_uncovered(self, throw_take):
        pile = {"2♠": (200, 0), "9♥": (0, 0), "K♠": (10, 0)}
        game = self.game(pile, top_discard="free", throw_take=throw_take)
        assert game.legal == {"stock", "take 1", "take 3"}

    @pytest.mark.parametrize(("x", "asked"), [(30, "call"), (200, "draw")])
    def test_above_means_covering(self, x, asked):
        pile = {"7♥": (0, 0), "7♠": (10, 0)}
        game = discarding("7♣ 2♣", pile=pile, base="throw-down", call="rummy")
        assert game.discard("7♣", lands=(x, 0)).waiting_for == (1, asked)

    def test_every_card_is_thrown_within_the_area_the_one_turned_up_too(self):
        hand = replay(rules={"base": "throw-down", "throw_area": 40, "hands": 1})["hands"][0]
        discards = [step for step in hand["steps"] if step["decision"] == "discard"]
        places = [each["throw"][axis] for each in (hand["deal"], *discards) for axis in "xy"]
        assert 0 <= min(places) < 10 and 30 < max(places) <= 40

    def test_the_centre_and_the_angle_are_uniform_and_independent(self):
        throw, stream, landings = new(Throw), new(Stream), []
        for _ in range(2700):
            land(throw, stream, 300)
            angle = math.atan2(throw.sin, throw.cos) / math.pi
            landings.append((throw.x / 300, throw.y / 300, angle))
        for column in np.transpose(landings):
            assert stats.kstest(column, "uniform").pvalue > 0.001
        cells, _ = np.histogramdd(np.array(landings), bins=(3, 3, 8), range=[(0, 1)] * 3)
        assert stats.chisquare(cells.ravel()).pvalue > 0.001


class TestRule41ThePileAtAPrice:
    def game(self, hand, pile="4♠ J♦ K♥", **rest):
        return position(hand, pile=pile, pile_penalty=50, max_turns=1, **rest)

    def test_the_takes_are_the_top_card_and_the_whole_pile(self):
        assert self.game("J♣ J♠ 2♦").legal == {"stock", "take 3"}
        assert self.game("K♣ K♠ 2♦").legal == {"stock", "take 1", "take 3"}
        assert self.game("2♦ 9♣", pile="K♥").legal == {"stock"}

    def test_with_no_new_meld_it_costs_the_penalty(self):
        game = self.game("8♥ 2♦", melds=[RUN]).take(3).lay_off("8♥").discard("4♠")
        assert game.scores[0] == 8 - (2 + 10 + 10) - 50

    def test_any_new_meld_lifts_it(self):
        game = self.game("9♣ 9♦ 9♥").take(3)
        assert game.view.owes_meld
        assert game.meld("9♣ 9♦ 9♥").discard("K♥").scores[0] == 27 - (4 + 10)

    def test_it_is_not_doubled(self):
        game = self.game("8♥", pile="9♥ 10♥", melds=[RUN], rummy_doubles=True)
        assert game.take(2).lay_off("8♥ 9♥ 10♥").scores[0] == 2 * 27 - 50

    def test_greedy_takes_the_pile_only_for_a_new_meld(self):
        assert self.game("9♣ 9♦ 9♥").choice_of() == "take 3"
        assert self.game("8♥ 2♦", melds=[RUN]).choice_of() == "stock"

    def test_a_person_takes_the_pile_by_name(self):
        game = simulator.new_game("rummy", rules={"pile_penalty": 50}, seed=1)
        while len(game.observe().pile) < 3 or game.decision != "draw":
            game.apply(game.legal_actions()[0])
        game.apply("take the pile")
        assert "takes the whole pile" in game.replay().text() and "penalty 50" in repr(game)


def test_rule_42_only_a_player_who_has_melded_may_dig():
    hand, pile = "J♣ J♠ K♣ K♠ 2♦", "J♦ K♥"
    assert position(hand, pile=pile, take_needs_meld=True).legal == {"stock", "take 1"}
    melded = position(hand, pile=pile, melds=[(0, RUN)], take_needs_meld=True)
    assert melded.legal == {"stock", "take 1", "take 2"}


def test_rule_43_a_free_top_card_may_be_thrown_back():
    game = position("2♣ K♠", pile="K♥", base="free-top", discard_taken=True)
    assert "discard K♥" in game.take(1).do("stop").legal


def test_rule_44_only_the_cards_left_in_hand_score():
    rules = {"meld_points": False, "leftovers": "to_winner", "first_meld": 20}
    game = position("9♣ 9♦ 9♥", "K♠ 2♦", pile="4♠", stock="9♠", **rules)
    assert game.draw().meld("9♣ 9♦ 9♥ 9♠").scores == [12, 0]
