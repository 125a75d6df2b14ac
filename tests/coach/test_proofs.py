"""What is proved is called so, has no interval and comes first. The rest is never falsely sure."""

import pytest

import simulator
from simulator.coach.judgements import GRADES
from simulator.core.contract.game import find_game
from simulator.core.jit import new
from simulator.palace import proofs

RUN = {"seed": 1, "threads": 1, "progress": False}
BARE = {
    "face_up": "none",
    "face_down": 0,
    "their_face_up": "none",
    "their_face_down": 0,
    "stock": 0,
}
LAST_HAND = {"rules": "standard:hand_size=4", "hand": "5h 6h 7h Ks", "pile": "2c 8h"}


def endgame(hand, theirs, pile="none", **more):
    known = {"their_known": theirs, "their_hand_size": len(theirs.split())}
    return BARE | {"hand": hand, "pile": pile} | known | more


def proved(game, stated, **more):
    found = simulator.advise(game, stated, **{"games": 50, **RUN, **more}).to_dict()
    for each in found["choices"]:
        assert not each["proved"] or each["value_ci"] == [each["value"]] * 2
    return found, {each["choice"]: each["proved"] for each in found["choices"]}


def after(spec, number, decisions, **options):
    game = simulator.new_game("palace", number=number, **options)
    for _ in range(decisions):
        game.step(spec)
    return game


def test_a_forced_win_comes_before_a_forced_loss():
    found, outcomes = proved("palace", endgame("5 J A", "7", "6", rules="pub"))
    assert outcomes == {"play J": "win", "play A": "loss", "pick_up": "loss"}
    assert [each["value"] for each in found["choices"]] == [1, 0, 0] and not found["ties"]
    assert found["sentence"] == "Best: ‘play J’. It is proved to win within 5 moves."


def test_of_equal_wins_the_one_that_ends_the_game_is_best():
    found, outcomes = proved("palace", endgame("A A A", "4 7 K A", "J Q 2 2 2"))
    assert found["best"] == "play A A A" and set(outcomes.values()) == {"win"}
    assert "proved to win at once" in found["sentence"]


def test_a_draw_is_worth_half_and_comes_before_a_loss():
    found, outcomes = proved("palace", endgame("2", "10", rules="standard:no_finish_on=2+10"))
    assert outcomes == {"pass": "draw"} and found["choices"][0]["value"] == 0.5


def test_a_win_that_the_limit_on_moves_would_cut_short_is_not_proved():
    for limit, outcome in ((6, "win"), (5, None)):
        stated = endgame("5 J A", "7", "6", rules=f"pub:max_moves={limit}")
        assert proved("palace", stated)[1]["play J"] == outcome


@pytest.mark.parametrize(("hand", "outcome"), [("10", "win"), ("3", None)])
def test_a_last_face_down_card_is_sure_only_after_a_burn(hand, outcome):
    stated = endgame(hand, "4 4 A A", face_down=1)
    assert proved("palace", stated)[1] == {f"play {hand}": outcome}


def test_a_short_win_is_found_among_three_and_gives_the_place():
    stated = {
        "hand": "10 4",
        "face_up": "none",
        "face_down": 0,
        "pile": "K",
        "their_hand_size": "3 / 5",
    }
    found, outcomes = proved("palace", stated)
    assert (outcomes["play 10"], found["metric"], found["choices"][0]["value"]) == (
        "win",
        "mean_place",
        1,
    )


def test_a_position_that_is_too_large_is_played_on_and_never_falsely_sure(monkeypatch):
    monkeypatch.setattr(proofs, "MOST_POSITIONS", 256)
    stated = endgame("3 4 5 6 8 9 J Q K", "3 4 5 6 7 9 J Q A")
    for seats in ("master", "lowest"):
        advice = simulator.advise("palace", stated, seats=seats, games=3000, **RUN)
        rows = advice.summary()
        assert rows.proved.isna().all() and (rows.value_high - rows.value_low).min() > 0.002
    assert "the same game, over and over" in " ".join(repr(advice).split())
    assert rows.tied.all()


def test_the_hint_and_the_review_know_a_forced_win():
    game = after("expert", 9024, 89, rules="pub", seed=5)
    hint = simulator.hint(game, games=50, **RUN)
    assert (hint.action, hint.proved) == ("play J", "win") and "proved to win" in str(hint)
    for move, grade, cost in (("play J", "best", 0), ("play K K", "blunder", 1)):
        played = game.copy()
        played.apply(move)
        row = simulator.review(played, seat=1, games=20, coach="lowest", **RUN).to_dict()[
            "decisions"
        ][-1]
        assert (row["grade"], row["cost"], row["cost_ci"], row["best"]) == (
            grade,
            cost,
            [cost] * 2,
            "play J",
        )


def test_a_forced_pick_up_can_make_a_win_sure():
    replay = simulator.replay("palace", "lowest:swap=high", fixed_seats=True, seed=571)
    hint = simulator.hint(simulator.load_game(replay).before(58), games=50, **RUN)
    assert hint.proved == "win"
    rows = (
        simulator.review(replay, seat=0, games=20, coach="lowest", **RUN)
        .summary()
        .set_index("index")
    )
    assert (rows.action[58], rows.proved[58], rows.cost[58]) == ("play 4", "win", 0)


def test_grades_follow_the_evidence():
    game = simulator.replay("palace", ["random", "lowest"], fixed_seats=True, seed=3)
    found = simulator.review(game, seat=0, coach="expert", games=400, **RUN).to_dict()
    for row in found["decisions"]:
        assert row["mistake"] == (row["grade"] in ("mistake", "blunder")) == (row["cost_ci"][0] > 0)
        assert (row["grade"] == "best") == (row["action"] == row["best"])
        assert (row["grade"] == "blunder") == (row["mistake"] and row["cost"] >= 0.1)
    counts = found["seats"][0]["grades"]
    assert tuple(counts) == GRADES and sum(counts.values()) == len(found["decisions"])
    assert sum(map(bool, counts.values())) >= 4


class TestRummy:
    def test_a_take_that_goes_out_and_wins_is_proved(self):
        found, outcomes = proved("rummy", LAST_HAND | {"total": 480, "their_total": 400})
        assert outcomes == {"take 1": "win", "stock": None} and found["best"] == "take 1"

    def test_it_must_win_whatever_they_are_caught_with(self):
        """It ends on 500. They hold four cards, which count 2 + 2 + 2 + 3 at least."""
        stated = LAST_HAND | {"total": 474}
        for points, outcome in ((9, "win"), (10, None)):
            more = {"their_total": 499, "their_points": points}
            assert proved("rummy", stated | more)[1]["take 1"] == outcome

    def test_any_card_from_the_stock_can_be_thrown_away(self):
        stated = LAST_HAND | {"hand": "4h 5h 6h 7h", "pile": "Kc", "total": 490}
        assert proved("rummy", stated)[1] == {"stock": "win"}

    def test_going_out_to_lose_is_proved_and_avoided(self):
        stated = LAST_HAND | {"hand": "4h 5h 6h 7h Ks", "pile": "Kc", "decision": "meld"}
        found, outcomes = proved("rummy", stated | {"their_total": 499, "their_points": 100})
        assert outcomes["run 4H 5H 6H 7H"] == "loss" == found["choices"][-1]["proved"]

    def test_points_are_never_proved(self):
        assert not any(proved("rummy", LAST_HAND | {"total": 480}, metric="mean_lead")[1].values())


@pytest.mark.parametrize(
    ("name", "stated"),
    [("palace", endgame("5 10", "7 ?", "4")), ("rummy", LAST_HAND | {"total": 480})],
)
def test_a_prover_finds_the_same_without_compilation(name, stated):
    stated = dict(stated)
    game, positions = (
        find_game(name),
        simulator.positions(name, stated, rules=stated.pop("rules", None)),
    )

    def prove(jit):
        table = new(game.table)
        game.set_rules(table, positions._setup.rules, 2)
        return game.facets.prover(
            table, positions._packed.unpack()[0], positions._listed[1].tolist(), jit
        )

    assert prove(False) == prove(True) and any(prove(True))
