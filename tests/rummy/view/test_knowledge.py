"""Rules 45 and 46 of docs/rummy.md: what a seat knows, how it forgets, and shown takes."""

import math

import pytest

from simulator import rummy
from simulator.rummy.engine.turns import deal
from tests.rummy.table import discarding, playing, position, suit, whole_games


def after_a_take(**rest):
    """Seat 0 takes four cards, plays one and discards another. Seat 1 is to draw."""
    game = position("7♣ 7♦ 2♠ 9♦", "K♠", "Q♦", pile="7♥ 8♣ A♦ J♠", stock="3♣ 4♦ 5♠ 6♥ 10♣", **rest)
    return game.take(4).meld("7♣ 7♦ 7♥").discard("J♠")


def known_to(game, observer, holder):
    game.board.asked = observer
    return set(game.known(holder).split()) - {"nothing"}


class TestRule28WhatAPlayerKnows:
    def test_the_cards_that_were_taken_and_not_seen_to_leave(self):
        assert after_a_take().known(0) == "8♣ A♦"

    def test_not_one_that_was_drawn(self):
        assert position("2♣", "3♣").draw().discard("2♣").known(0) == "nothing"

    def test_the_cards_that_a_call_brought(self):
        game = discarding("2♠ K♣", "9♦ 3♦", pile="8♥", melds=["5♥ 6♥ 7♥"], call="rummy")
        game.discard("2♠").do("call 2").lay_off("8♥").discard("9♦")
        assert game.known(1) == "2♠"

    @pytest.mark.parametrize(("recall", "known"), [(1, 1), (0, 0)])
    def test_a_card_that_was_dealt_face_up_and_nothing_of_the_hand_before(self, recall, known):
        game = after_a_take(hand_size="upcard", recall=[1, recall])
        deal(game.state, game.board, 1)
        assert known_to(game, 1, 0) == {*[rummy.show(1 << int(game.state.face_up[0]))] * known}

    def test_an_equal_card_that_leaves_is_struck_off_though_another_may_be_left(self):
        game = position("7♣ 7♦ 8♣ 2♠", pile="7♥ 8♣", packs=2).take(2).meld("7♣ 7♦ 7♥")
        assert game.discard("8♣").known(0) == "nothing"

    @pytest.mark.parametrize("recall", [1, 0.999999])
    @pytest.mark.parametrize("name", ["8♣", "joker"])
    def test_but_only_one(self, name, recall):
        game = position("7♣ 7♦", pile=f"7♥ {name} {name}", packs=2, jokers=2, recall=[1, recall])
        assert game.take(3).meld("7♣ 7♦ 7♥").discard(name).known(0) == name

    @pytest.mark.parametrize("recall", [1, 0.999999])
    def test_two_equal_cards_that_are_played_are_both_struck_off(self, recall):
        game = position("7♦ 2♠ 3♦", pile="7♥ 7♥", packs=2, recall=[1, recall]).take(2)
        assert game.meld("7♦ 7♥ 7♥").discard("2♠").known(0) == "nothing"

    def test_nobody_learns_of_a_call_that_was_declined_or_lost_the_draw(self):
        def views(*answers):
            for key in range(6):
                game = discarding("8♥ K♣", "2♠ 9♦", "3♠", melds=["5♥ 6♥ 7♥"], call="stop", key=key)
                if game.discard("8♥").do(*answers).waiting_for == (1, "meld"):
                    yield key, game.view.tobytes()

        lost_the_draw = dict(views("call 1", "call 1"))
        assert lost_the_draw and lost_the_draw.items() < dict(views("call 1", "decline")).items()

    def test_each_seat_has_its_own_recall(self):
        game = after_a_take(recall=[0, 0, 1])
        assert (known_to(game, 1, 0), known_to(game, 2, 0)) == (set(), {"8♣", "A♦"})

    def test_nobody_forgets_their_own_hand_or_what_lies_open(self):
        game = after_a_take(recall=[0, 0, 0])
        assert (game.known(1), rummy.show(rummy.pile_cards(game.view))) == ("K♠", "J♠")

    def test_a_forgotten_card_is_among_the_unseen(self):
        sharp, blank = (rummy.unseen(after_a_take(recall=[1, recall]).view) for recall in (1, 0))
        assert rummy.show(blank ^ sharp) == "8♣ A♦"

    @pytest.mark.parametrize(("show_takes", "chance"), [(False, 0.4), (True, 1 - 0.6**2)])
    def test_recall_is_the_chance_for_each_card_and_shown_takes_give_two(self, show_takes, chance):
        first, second = set(), set()
        taken = f"{suit('♠')} {suit('♣', '8')} {suit('♦', '8')} {suit('♥', '8')}"
        sevens = playing("7♣ 7♦ 7♥").actions["set 7♣ 7♦ 7♥"]
        games, cards = 15, len(taken.split())
        for key in range(games):
            rest = {"recall": [1, 0.4, 0.4], "key": key, "show_takes": show_takes}
            game = position("7♣ 7♦ 2♣", "2♦", "2♥", pile=f"7♥ {taken}", **rest)
            game.apply(rummy.take(cards + 1))
            game.apply(sevens)
            game.apply(rummy.STOP)
            game.do("discard 2♣").turn_over().turn_over().apply(rummy.STOCK)
            first |= {(key, card) for card in known_to(game, 1, 0)}
            second |= {(key, card) for card in known_to(game, 2, 0)}
        for found, rate in [(first, chance), (second, chance), (first & second, chance**2)]:
            error = math.sqrt(rate * (1 - rate) / (games * cards))
            assert len(found) / (games * cards) == pytest.approx(rate, abs=4 * error)


class TestRule29ShownTakes:
    def game(self):
        return after_a_take(base="shown-takes", recall=[1, 0, 0])

    def test_everyone_sees_the_cards_that_were_taken_and_not_played(self):
        game = self.game()
        assert game.known(0) == game.turn_over().known(0) == "8♣ A♦"

    def test_until_the_takers_next_turn(self):
        assert self.game().turn_over().turn_over().turn_over().known(0) == "nothing"

    def test_which_may_be_a_call(self):
        game = position(
            "7♣ 7♦ 2♠ 9♦", "7♠ K♠", pile="7♥ 8♣", base="shown-takes", call="card", recall=[1, 0]
        )
        game.take(2).meld("7♣ 7♦ 7♥").discard("2♠").draw()
        assert game.known(0) == "8♣"
        game.discard("7♠").do("call 1").lay_off("7♠")
        assert known_to(game, 1, 0) == set()

    def test_they_are_still_part_of_the_hand(self):
        game = after_a_take(base="shown-takes", max_turns=1)
        assert game.scores[0] == 21 - (2 + 9 + 8 + 15)

    @pytest.mark.parametrize("rules", ["standard", "rummy-call", "5000"])
    def test_the_key_changes_nothing_when_every_recall_is_1(self, rules):
        seats = ["greedy:discard=safe", "greedy:discard=bait", "greedy:discard=safe"]
        plain, shown = (
            whole_games(seats, rules=f"{rules}:show_takes={key}") for key in (False, True)
        )
        assert shown.equals(plain)

    def test_it_helps_a_forgetful_seat_that_uses_what_it_knows(self):
        """Both runs have the same deals, so each game is compared with itself."""

        def lead(rules):
            seats = ["greedy:discard=safe,recall=0", "greedy:discard=safe"]
            rows = whole_games(seats, games=20_000, rules=rules)
            scores = rows.pivot(index="game", columns="entry", values="score")
            return scores[0] - scores[1]

        gain = lead("shown-takes") - lead("standard")
        assert gain.mean() > 4 * gain.sem()

    def test_but_not_one_that_ignores_it(self):
        plain, shown = (
            whole_games("greedy:recall=0.3", rules=r) for r in ("standard", "shown-takes")
        )
        assert shown.equals(plain)
