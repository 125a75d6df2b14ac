"""The expert follows its own advice, each piece can be switched off, and it wins."""

from types import SimpleNamespace

import pytest

import simulator
from benchmarks import ladder
from simulator.core.contract.game import find_game
from simulator.palace.decisions import decision_in
from simulator.policies.strategy_specs import parse_strategy
from tests.palace.table import dealt, position

STOCK = "3 3 3 4 4 4"


def expert(game, decision="play", **changes):
    choice = parse_strategy(find_game("palace"), "expert").choices[decision]
    action = choice.policy.function(game.view, SimpleNamespace(**{**choice.values, **changes}))
    return decision_in(game.state.phase).spell(int(action))


def known(game):
    """The same position, with the next player's hand known."""
    game.state.seats[1].seen = game.state.seats[1].hand
    return game


def test_low_sets_go_whole_and_high_ones_singly():
    assert expert(position("5 5 K", "6 7 8", stock=STOCK)) == "play 5 5"
    kings = position("5 K K", "6 7 8", stock=STOCK, pile="9")
    assert (expert(kings), expert(kings, split_from=16)) == ("play K", "play K K")


def test_a_high_set_goes_whole_to_make_four():
    assert expert(position("5 K K", "6 7 8", stock=STOCK, pile="K K")) == "play K K"


def test_wild_cards_are_hoarded_while_the_stock_lasts():
    game = position("2 5 A", "6 7 8", stock=STOCK, pile="9")
    assert (expert(game), expert(game, spend_from=14)) == ("play A", "play 2")


def test_a_four_is_not_set_up():
    game = known(position("6 7 A", "6 6 K", stock=STOCK, pile="6"))
    assert (expert(game), expert(game, block_four=0)) == ("play 7", "play 6")


def test_a_player_who_is_nearly_out_is_blocked():
    game = known(position("4 5 6 Q A", "9", face_down=()))
    assert expert(game) == "play Q"
    assert expert(game, squeeze=0, force=0) == "play 4"


def test_a_sure_way_out_is_taken():
    assert expert(known(position("2 Q Q", "K", pile="9", face_down=()))) == "play 2"


def test_good_cards_are_picked_up_by_choice():
    game = position("4 5 10", "6 7 8", stock=STOCK, pile="2 A", base="shithead")
    assert (expert(game), expert(game, pick_up=-200)) == ("pick_up", "play 10")


def test_the_swap_prefers_wild_cards_and_pairs():
    game = dealt("2 J J", "6 7 8", face_up=["4 Q K", "9 J Q"])
    assert expert(game, "swap") == "swap 2 J J"
    assert expert(game, "swap", pair=0) == "swap 2 Q K"


@pytest.mark.parametrize(("rank", "answer"), [("5", "accept"), ("K", "decline")])
def test_a_drawn_match_is_kept_if_it_is_high(rank, answer):
    assert expert(position(f"3 4 {rank}", "6 7 8", stock=rank).play(rank), "offer") == answer


def test_experts_do_not_go_round_in_circles():
    def unfinished(spec):
        return simulator.simulate("palace", spec, games=5000, seed=5, threads=1).to_dict()[
            "unfinished"
        ]

    assert unfinished("expert") <= 2 < unfinished("expert:play.patience=1000")


def test_expert_beats_the_baseline_at_every_table_under_every_preset(capsys):
    status = ladder.main(["palace", "--only", "expert", "--games", "60k", "--seed", "12"])
    assert status == 0, capsys.readouterr().out


def test_the_ladder_reports_a_missed_floor(capsys):
    rung = ladder.Rung("lowest", "expert", "expert", floor=0.0)
    assert not ladder.climb(find_game("palace"), rung, games=1000, seed=1, progress=False)
    assert "**missed**" in capsys.readouterr().out
