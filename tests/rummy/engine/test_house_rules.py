"""Rules 28 to 40 of the manual, but for swaps. Each is set beside the standard game."""

import pytest

from simulator import InputError, rummy
from simulator.core.jit import new
from simulator.core.rules.rule_sets import resolve_rules
from simulator.rummy.description import GAME
from simulator.rummy.engine.hidden_cards import imagine_state
from simulator.rummy.engine.scoring import standing
from simulator.rummy.model.cards import Bunch
from simulator.rummy.model.state import State
from tests.policies.imagining import evenly_dealt
from tests.rummy.table import card, discarding, playing, position, replay

RUN = "5♥ 6♥ 7♥"
TAKES = {"pile": "7♠ 2♦ 9♠ K♦", "hand": "7♣ 7♦ 9♣ 9♦"}


def takes(hand, **rest):
    return position(hand, **rest).legal - {"stock"}


class TestRule28Values:
    def test_a_card_counts_its_own_value_played_or_in_hand(self):
        game = playing("J♠ Q♠ K♠", "Q♥ 2♦", values="QS=40").meld("J♠ Q♠ K♠")
        assert game.scores == [60, -12]
        assert playing("2♣ 3♣ 4♣", "Q♠", values="QS=40").meld("2♣ 3♣ 4♣").scores == [9, -40]

    def test_a_card_comes_before_its_rank_and_both_before_pips(self):
        game = playing("9♣ 9♦ 9♥ 2♣", pips="five", values="9=7 / 9H=30").meld("9♣ 9♦ 9♥")
        assert game.played() == 7 + 7 + 30

    def test_they_come_before_the_values_of_aces_and_jokers(self):
        game = playing("K♠ A♠ joker 2♦", jokers=1, values="A=20 / joker=50")
        assert game.meld("joker=Q♠ K♠ A♠").played() == 50 + 10 + 20

    def test_a_low_ace_keeps_its_value(self):
        assert playing("A♠ 2♠ 3♠ 9♦", values="AS=50").meld("A♠(low) 2♠ 3♠").played() == 6

    def test_a_wild_rank_keeps_its_value(self):
        game = playing("2♠ 5♥ 6♥ 9♦", wild_rank=2, values="2S=7")
        assert game.meld("5♥ 6♥ wild=7♥").played() == 111

    def test_a_rank_has_its_values_back_when_it_is_no_longer_wild(self):
        rules = "5000:hands=6,call=off,values=2-K=3/QS=40"
        for hand in replay(rules=rules, players=3)["hands"]:
            for step in hand["steps"]:
                cards = step.get("cards", [])
                if cards and not any(name[:-1] in ("A", hand["wild_rank"]) for name in cards):
                    assert step["points"] == 3 * len(cards) + 37 * ("QS" in cards)


class TestRule29NoUpcard:
    def test_the_leader_has_one_more_and_begins_without_a_draw(self):
        for hand in replay(rules={"upcard": "discard", "hands": 3}, players=3)["hands"]:
            sizes = [len(cards) for cards in hand["deal"]["hands"]]
            assert sizes == [7 + (seat == hand["leader"]) for seat in range(3)]
            assert hand["deal"]["upcard"] is None
            assert (hand["steps"][0]["seat"], hand["steps"][0]["decision"]) == (
                hand["leader"],
                "meld",
            )

    def test_that_is_a_turn(self):
        (hand,) = replay(rules={"upcard": "discard", "hands": 1, "max_turns": 1})["hands"]
        assert (hand["ending"], hand["turns"]) == ("capped", 1)
        assert "draw" not in {step["decision"] for step in hand["steps"]}


class TestRule30HowDeep:
    @pytest.mark.parametrize(("depth", "legal"), [(0, "24"), (4, "24"), (3, "2"), (1, "")])
    def test_no_deeper_card_may_be_taken(self, depth, legal):
        assert takes(**TAKES, take_depth=depth) == {f"take {each}" for each in legal}

    def test_of_scattered_discards_it_counts_the_cards_that_come(self):
        pile = {"7♠": (0, 0), "9♠": (200, 200), "2♦": (210, 200), "K♦": (190, 200)}
        rules = {"pile": pile, "discards": "scattered"}
        assert takes(TAKES["hand"], **rules, take_depth=3) == {"take 3", "take 4"}
        assert takes(TAKES["hand"], **rules, take_depth=2) == {"take 4"}

    @pytest.mark.parametrize(("depth", "asked"), [(0, "call"), (2, "call"), (1, "draw")])
    def test_no_deeper_card_may_be_called(self, depth, asked):
        game = discarding(
            "K♣ 2♣", pile="8♥", melds=[RUN], call="rummy", call_depth=depth, take_depth=1
        )
        assert game.discard("K♣").waiting_for == (1, asked)


class TestRule31TheWholePile:
    def test_the_cards_beneath_come_too(self):
        game = position(TAKES["hand"], pile=TAKES["pile"], take_brings="pile").take(2)
        assert (game.pile, game.hand()) == ("", "7♣ 9♣ 2♦ 7♦ 9♦ K♦ 7♠ 9♠")
        assert game.plays == {"set 9♣ 9♦ 9♠"}

    def test_and_may_go_in_the_first_play(self):
        assert takes("5♥ K♣", pile="6♥ 7♥") == {"take 2"}
        assert takes("5♥ K♣", pile="6♥ 7♥", take_brings="pile", take_depth=1) == {"take 1"}

    def test_a_free_top_card_comes_alone(self):
        game = position("K♣", pile="6♥ 7♥", take_brings="pile", top_discard="free").take(1)
        assert game.pile == "6♥"

    def test_a_call_leaves_the_cards_beneath(self):
        game = discarding("8♥ 2♣", pile="K♦", melds=[RUN], call="rummy", take_brings="pile")
        assert game.discard("8♥").do("call 1").pile == "K♦"


class TestRule32PlayingFromTheHand:
    def test_the_cards_that_come_with_it_cannot_justify_a_take(self):
        assert takes("5♥ K♣", pile="6♥ 7♥") == {"take 2"}
        assert takes("5♥ K♣", pile="6♥ 7♥", take_with="hand") == set()

    def test_they_may_be_played_afterwards(self):
        game = position("5♥ 6♥ K♣", pile="7♥ 8♥", take_with="hand").take(2)
        assert game.plays == {f"run {RUN}"}
        assert game.meld(RUN).plays == {"lay_off 8♥ on 1"}

    def test_a_call_may_use_them(self):
        game = discarding("7♥ 2♣", pile="5♥ 6♥", call="rummy", take_with="hand").discard("7♥")
        assert game.legal == {"decline", "call 3"}


class TestRule33AFirstMeld:
    def test_it_must_count_enough(self):
        game = playing("5♥ 6♥ 7♥ 8♥ 2♣ 2♦ 2♠ K♣", first_meld=21)
        assert game.plays == {"run 6♥ 7♥ 8♥", "run 5♥ 6♥ 7♥ 8♥"}
        assert game.meld("6♥ 7♥ 8♥").plays == {"lay_off 5♥ on 1", "set 2♣ 2♦ 2♠"}

    def test_no_lay_off_comes_before_it(self):
        assert playing("8♥ K♣", melds=[RUN], first_meld=1).plays == set()

    def test_a_wild_counts_and_a_low_ace_counts_low(self):
        game = playing("A♣ 2♣ 3♣ joker K♦", jokers=1, first_meld=21)
        assert game.plays == {"run A♣(low) 2♣ 3♣ joker=4♣"}

    def test_doubling_does_not_count(self):
        assert playing("5♣ 5♦ 5♥ 5♠ K♦", four_doubles=True, first_meld=21).plays == set()

    def test_a_take_needs_it(self):
        assert takes(**TAKES, first_meld=25) == {"take 2"}

    def test_a_call_needs_it(self):
        for least, asked in [(18, "call"), (19, "draw")]:
            game = discarding("7♥ 2♣", pile="5♥ 6♥", call="rummy", first_meld=least)
            assert game.discard("7♥").waiting_for == (1, asked)

    def test_greedy_passes_over_a_run_that_counts_too_little(self):
        game = playing("2♥ 3♥ 4♥ K♣ K♦ K♠ 9♦", first_meld=30)
        assert game.plays_of() == ["set K♣ K♦ K♠", "run 2♥ 3♥ 4♥"]


class TestRule34WhoseMelds:
    MELDS = ((0, RUN), (1, "K♣ K♦ K♠"), (2, "2♣ 2♦ 2♠"))

    @pytest.mark.parametrize(
        ("rules", "melds"),
        [
            ({}, "123"),
            ({"lay_off": "own"}, "1"),
            ({"lay_off": "own", "partners": True}, "13"),
            ({"lay_off": "none"}, ""),
        ],
    )
    def test_only_these_take_a_lay_off_or_justify_a_take(self, rules, melds):
        hands = ("8♥ K♥ 2♥ 9♣", "3♣", "3♦", "3♠")
        assert {play[-1] for play in playing(*hands, melds=self.MELDS, **rules).plays} == set(melds)
        game = position("9♣", *hands[1:], pile="2♥ K♥ 8♥", melds=self.MELDS, **rules)
        assert game.legal == {"stock", *(f"take {meld}" for meld in melds)}

    def test_only_the_owner_may_call(self):
        game = discarding("2♥ 9♣", "3♣", "3♦", melds=self.MELDS, lay_off="own", call="stop")
        assert game.discard("2♥").waiting_for == (2, "call")

    def test_a_floating_player_goes_out_with_a_card_for_anothers_meld(self):
        game = position("", melds=[RUN], stock="8♥", go_out="discard", lay_off="own")
        assert game.draw().discard("8♥").ending == "out"


class TestRule35KeepingADiscard:
    def test_no_play_may_empty_the_hand(self):
        assert playing("5♥ 6♥ 7♥ 8♥", go_out="keep").plays == {f"run {RUN}", "run 6♥ 7♥ 8♥"}
        assert playing(RUN, go_out="keep").plays == set()

    def test_greedy_keeps_its_lowest_and_goes_out_with_it(self):
        game = playing("5♥ 6♥ 7♥ 8♥", go_out="keep")
        assert game.plays_of() == ["run 6♥ 7♥ 8♥"]
        assert game.discard("5♥").ending == "out"

    def test_a_take_must_leave_a_card(self):
        assert takes("5♥ 6♥", pile="7♥") == {"take 1"}
        assert takes("5♥ 6♥", pile="7♥", go_out="keep") == set()
        assert takes("5♥ 6♥", pile="7♥ K♣", go_out="keep", take_with="hand") == {"take 2"}


class TestRule37TurningThePileOver:
    def turned(self, **rest):
        return position(
            "K♣ 2♣", "K♦ 3♦", pile="4♠ 9♥ 6♦ J♣", stock="", stock_out="turn_over", **rest
        )

    def test_the_oldest_discard_is_drawn_first_and_the_newest_stays(self):
        game = self.turned()
        assert game.pile == "J♣"
        assert game.draw().discard("K♣").draw().hand(1) == "3♦ K♦ 9♥"

    def test_everyone_knows_the_order_and_what_was_drawn(self):
        game = self.turned().draw().discard("K♣")
        assert game.known(0) == "4♠"
        order = [rummy.stock_card(game.view, depth) for depth in (1, 2, 3)]
        assert order == [card("9♥"), card("6♦"), rummy.NO_CARD]
        assert rummy.stock_card(position("K♣").view, 1) == rummy.NO_CARD

    def test_an_imagined_deal_keeps_the_order(self):
        game, imagined, hands = self.turned(), new(State), set()
        for key in range(10):
            hidden = evenly_dealt("rummy", game.view, key)
            imagine_state(imagined, game.view, hidden, imagined.shuffler, new(Bunch))
            assert imagined.stock[:3].tolist() == game.state.stock[:3].tolist()
            hands.add(imagined.hands[1].once)
        assert len(hands) > 1


class TestRule38NoPenaltyWithoutAStock:
    @pytest.mark.parametrize(("penalty", "scores"), [(True, [-10, -3]), (False, [0, 0])])
    def test_nothing_comes_off(self, penalty, scores):
        assert position("K♣", "3♦", stock="", stock_out_penalty=penalty).do("pass").scores == scores

    def test_other_endings_still_subtract(self):
        assert playing(RUN, "3♦", stock_out_penalty=False).meld(RUN).scores == [18, -3]
        game = discarding("K♣ 2♣", "3♦", stock_out_penalty=False, max_turns=1)
        assert game.discard("K♣").scores == [-2, -3]


class TestRule39GoingRummy:
    def test_it_doubles_the_bonus_and_the_leftovers_too(self):
        rules = {"rummy_doubles": True, "out_bonus": 5, "leftovers": "to_winner"}
        game = playing(f"{RUN} K♣", "3♦", **rules).meld(RUN).discard("K♣")
        assert game.scores == [2 * (18 + 5 + 3), 0]

    def test_an_earlier_lay_off_spoils_it(self):
        game = playing("8♥ 9♥ K♣", "3♦", melds=[RUN], stock="2♠ 10♥", rummy_doubles=True)
        game.lay_off("8♥").discard("K♣").turn_over().draw().lay_off("9♥ 10♥")
        assert game.scores == [27, -3]

    def test_the_partners_score_is_not_doubled(self):
        game = playing(RUN, "3♦", "K♦", "2♦", partners=True, rummy_doubles=True).meld(RUN)
        assert game.scores == [36 - 10, -5] * 2


class TestRule40GoingOutToWin:
    def ended(self, totals, **rules):
        return playing(RUN, "3♦", "4♦", totals=totals, **rules).meld(RUN)

    def ahead(self, game):
        return [standing(game.board, seat)[0] for seat in range(3)]

    def test_whoever_went_out_beats_a_higher_total(self):
        assert self.ahead(self.ended([490, 600, 550])) == [2, 0, 1]
        assert self.ahead(self.ended([490, 600, 550], target_winner="out")) == [0, 1, 2]

    def test_or_an_equal_one(self):
        assert not self.ended([482, 503, 0]).game_over
        assert self.ended([482, 503, 0], target_winner="out").game_over

    def test_but_not_from_below_the_target(self):
        assert self.ahead(self.ended([400, 600, 550], target_winner="out")) == [2, 0, 1]


@pytest.mark.parametrize(
    "keys",
    ["lay_off=none,call=stop", "lay_off=none,call=card", "take_brings=pile,discards=scattered"],
)
def test_keys_that_contradict_each_other_are_refused_by_name(keys):
    with pytest.raises(InputError) as refusal:
        GAME.table_sizes(resolve_rules(GAME.schema, f"standard:{keys}"))
    assert all(each in str(refusal.value) for each in keys.split(","))
