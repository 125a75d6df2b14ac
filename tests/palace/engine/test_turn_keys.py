"""The keys that change a turn: chances, passes, face-up cards, fours and plays out of turn."""

import pytest

import simulator
from simulator import palace
from tests.palace.table import position


def test_only_a_player_who_is_stuck_may_take_the_chance():
    assert position("4 K", "6", pile="9", stock="A", base="vandtia").legal == {"play K"}
    game = position("4 5 6", "6", pile="9", stock="A", base="vandtia")
    assert game.legal == {"chance", "pick_up"} and game.do("chance").pile == "9 A"


def test_whoever_picks_up_may_be_the_one_who_leads():
    assert position("4", "6", "7", pile="9", after_pickup="same").do("pick_up").turn == 0


class TestPassingInsteadOfPlayingAgain:
    def test_after_a_reset_the_next_player_gets_the_pile_as_it_is(self):
        game = position("2 5", "6", pile="K", again_must=False).play("2")
        assert game.legal == {"play 5", "pass"}
        assert (game.do("pass").turn, game.pile, game.legal) == (1, "2 K", {"play 6"})

    def test_spares_a_player_who_cannot_follow_their_own_card(self):
        game = position("4 9", "K", again=9, again_must=False).play("9")
        assert game.legal == {"pick_up", "pass"} and game.choice_of("lowest") == "pass"

    def test_spares_a_flip(self):
        assert position("2", "K", again_must=False).play("2").legal == {"flip", "pass"}

    def test_is_not_for_a_burn(self):
        assert position("5 10", "6", again_must=False).play("10").legal == {"play 5"}

    def test_keeps_a_skip(self):
        game = position("8 9", "K", "K", again=8, skip=8, again_must=False).play("8")
        assert game.do("pass").turn == 2


class TestHandWithFaceUp:
    def table(self, hand, **rules):
        return position(hand, "K", face_up=["7 7 9"], hand_with_face_up=True, **rules)

    def test_the_last_of_the_hand_takes_face_up_cards_of_its_rank(self):
        game = self.table("7")
        assert game.legal == {"play 7", "play 7 7", "play 7 7 7"}
        assert (game.play("7 7").hand(0), game.face_up(0)) == ("", "7 9")

    def test_needs_the_hand_to_be_emptied_and_no_stock(self):
        assert self.table("3 7", pile="5").legal == self.table("7", stock="4").legal == {"play 7"}

    @pytest.mark.parametrize("spec", ["lowest", "expert"])
    def test_the_built_ins_play_them_all(self, spec):
        assert self.table("7").choice_of(spec) == "play 7 7 7"

    def test_takes_only_one_without_face_up_sets(self):
        assert self.table("7", face_up_sets=False).legal == {"play 7", "play 7 7"}

    def test_may_not_go_out_on_a_barred_rank(self):
        rules = {"hand_with_face_up": True, "no_finish_on": 7}
        assert position("7", "K", face_up=["7"], face_down=(), **rules).legal == {"play 7"}


class TestFaceUpCardsOneAtATime:
    def test_in_a_turn(self):
        assert position("", "K", face_up=["7 7 9"], face_up_sets=False).legal == {
            "play 7",
            "play 9",
        }

    @pytest.mark.parametrize(("played", "phase"), [("7 7", "play"), ("7 7 7", "complete")])
    def test_in_a_completion(self, played, phase):
        game = position("7 7 7 K", "", face_up=["", "7 7"], face_up_sets=False, packs=2)
        assert game.play(played).waiting_for == (1, phase)


def test_face_up_cards_may_become_a_known_hand():
    game = position("5", "K A", face_up=["4 7 7"], face_up_to_hand=True).play("5")
    assert (game.hand(0), game.face_up(0), game.known(0)) == ("4 7 7", "", "4 7 7")


def test_take_rank_gives_up_any_number_of_one_rank():
    game = position("", "K", face_up=["4 7 7"], pile="A", failed_face_up="take_rank")
    assert game.legal == {"pick_up 4", "pick_up 7", "pick_up 7 7"}
    assert game.taken_as(palace.pick_up_with_several(4, 2)) is None
    assert (game.do("pick_up 7 7").hand(0), game.face_up(0)) == ("7 7 A", "4")


def test_take_one_refuses_several():
    game = position("", "K", face_up=["4 7 7"], pile="A", failed_face_up="take_one")
    assert game.taken_as(palace.pick_up_with_several(7, 2)) is None


class TestFourInOnePlay:
    def test_burns(self):
        game = position("6 6 6 6 K", "7", four_burns="one_play")
        assert game.view.four_burns and game.play("6 6 6 6").pile == ""

    def test_is_not_made_over_two_plays(self):
        game = position("6 K", "7", pile="6 6 6", four_burns="one_play")
        assert not palace.would_burn(game.view, 6, 1) and game.play("6").pile == "6 6 6 6"

    def test_leaves_no_completion(self):
        game = position("6 K", "7", "6 6 6", four_burns="one_play").play("6")
        assert game.waiting_for == (1, "play")


class TestMatchingOutOfTurn:
    def table(self, *hands, **rules):
        return position(*hands, out_of_turn="match", **rules)

    def test_adds_all_of_the_rank_and_play_goes_on_from_that_seat(self):
        game = self.table("6 K", "7", "6 6 9", "8").play("6")
        assert game.waiting_for == (2, "complete")
        assert (game.do("accept").pile, game.turn) == ("6 6 6", 3)

    def test_is_offered_in_playing_order_until_someone_accepts(self):
        game = self.table("6 K", "6 7", "6 9").play("6")
        assert game.do("decline").waiting_for == (2, "complete")
        assert game.do("decline").waiting_for == (1, "play")

    def test_the_first_player_may_match_in_their_turn_again(self):
        game = self.table("6 6 K", "7", "6 9").play("6").do("accept")
        assert game.waiting_for == (0, "complete")

    def test_does_not_need_four_burns(self):
        game = self.table("6 K", "7", "6 6 6 9", four_burns=False).play("6").do("accept")
        assert (game.pile, game.turn) == ("6 6 6 6", 0)

    def test_the_cards_have_their_effects(self):
        game = self.table("8 K", "9", "8 9", "9", "9", skip=8, skip_stacks=False)
        assert game.play("8").do("accept").turn == 4
        assert self.table("2 K", "9", "2 9").play("2").do("accept").turn == 2


class TestMostCards:
    def test_limits_a_play(self):
        assert position("5 5 5 K", "6", most_cards=2).legal == {"play 5", "play 5 5", "play K"}

    def test_limits_a_drawn_match(self):
        game = position("5 9", "6", stock="K 5 5", most_cards=1).play("5")
        assert game.do("accept").pile == "5 5"

    def test_bars_a_completion_that_needs_more(self):
        assert position("5 9", "K", "5 5 K", pile="5", most_cards=1).play("5").turn == 1

    def test_four_in_several_plays_still_burn(self):
        assert position("5 9", "K", pile="5 5 5", most_cards=1).play("5").burnt == "5 5 5 5"

    def test_lowest_plays_as_many_as_it_may(self):
        assert position("5 5 5", "6", most_cards=2).choice_of("lowest") == "play 5 5"


class TestAfterBurn:
    def test_the_next_player_leads(self):
        game = position("5 10", "6", "7", pile="9", stock="10", after_burn="next").play("10")
        assert (game.waiting_for, game.pile) == ((1, "play"), "")

    def test_also_after_a_burn_out_of_turn(self):
        game = position("5 9", "K", "5 A", "Q", pile="5 5", after_burn="next").play("5")
        assert game.do("accept").turn == 3


class TestNoLead:
    def test_bars_a_rank_on_an_empty_pile_only(self):
        assert position("5 10", "6", no_lead=10).legal == {"play 5"}
        assert position("5 10", "6", pile="3", no_lead=10).legal == {"play 5", "play 10"}

    def test_a_player_with_nothing_else_may_lead_it(self):
        assert position("2 10", "6", no_lead=[2, 10]).legal == {"play 2", "play 10"}

    def test_so_may_a_chance(self):
        assert position("5", "6", stock="A", no_lead="A", chance_draw=True).do("chance").pile == "A"


@pytest.mark.parametrize(("players", "jokers", "cards"), [(5, 0, 52), (6, 0, 104), (6, 2, 54)])
def test_a_second_pack_comes_only_if_the_deal_needs_it(players, jokers, cards):
    game = simulator.new_game("palace", players=players, rules={"packs": "auto", "jokers": jokers})
    assert game.observe().stock_size == cards - 9 * players
