"""`review` and `hint` find what can be proved, and blame nobody for luck or for hidden cards."""

import json
import shlex
import signal
from pathlib import Path

import pytest

import simulator
from simulator import InputError
from simulator.analysis.statistics.intervals import Estimate
from simulator.analysis.study import execute
from simulator.coach.choices.evaluator import MOST_TRIED, Evaluator, Question
from simulator.coach.choices.objective import Objective
from simulator.coach.choices.styles import Reading
from simulator.coach.judgements import RealDecision, total
from simulator.coach.review.study import ReviewStudy
from simulator.observations.observation import Observer
from tests.interactive.cases import each_rule_set, play_out, short, until

RUN = {"coach": "expert", "seed": 1, "threads": 1}
TWO_CARDS = "standard:table_size=0,hand_size=2,stock=0"
ONE_HAND = "standard:hands=1,hand_size=7"


def last_pair():
    """Both cards win at once. One loses just if the other seat's last card can follow it."""

    def wanted(seen):
        pair = len(seen.hand) == 2 and set(seen.playable) == set(seen.hand) == {seen.hand[0]}
        is_led = seen.moves == 1 and seen.pile and seen.pile[0] < seen.hand[0]
        return pair and is_led and seen.hand[0] in ("7", "8", "9")

    return until("palace", wanted, "lowest", rules=TWO_CARDS, games=3000)


def test_a_planted_blunder_costs_what_can_be_counted():
    game = last_pair()
    seen, card = game.observe(), game.observe().hand[0]
    follows = sum(each >= card or each in seen.wilds for each in seen.unseen) / len(seen.unseen)
    game.apply(f"play {card}")
    game.labels[1 - seen.seat] = "random"  # So nothing is read into its lead.
    (found,) = simulator.review(game, seat=seen.seat, games=1000, **RUN).mistakes
    assert (found["action"], found["best"]) == (f"play {card}", f"play {card} {card}")
    assert found["cost_ci"][0] < follows < found["cost_ci"][1] < follows + 0.05
    assert "you go out at once 100% of the time, against 0%" in found["reason"]


def test_the_right_choice_costs_nothing_and_is_the_hint():
    game = last_pair()
    seat, card = game.seat, game.observe().hand[0]
    hint = simulator.hint(game, games=100, **RUN)
    assert (hint.action, hint.runner_up) == (f"play {card} {card}", f"play {card}")
    assert hint.lead.low > 0 and hint.reason in str(hint)
    game.apply(hint.action)
    (row,) = simulator.review(game, seat=seat, games=100, **RUN).to_dict()["decisions"]
    assert (row["cost"], row["cost_ci"], row["mistake"], row["chance"]) == (0, [0, 0], False, 1)
    with pytest.raises(InputError, match="the game is over"):
        simulator.hint(game, **RUN)


def test_keeping_back_a_meld_on_the_last_turn_costs_twice_its_points():
    def wanted(seen):
        return seen.decision == "meld" and len(seen.legal_actions) == 2 and not seen.must_play

    game = until("rummy", wanted, "greedy:draw=stock", rules=f"{ONE_HAND},max_turns=1")
    seat, meld, melded = game.seat, game.action_of("greedy"), game.copy()
    melded.apply(meld)
    points = melded.observe(seat).seats[seat].played
    game.apply("stop")
    (found,) = [
        each
        for each in simulator.review(game, metric="mean_lead", games=400, **RUN).mistakes
        if each["decision"] == "meld"
    ]
    assert found["best"] == str(meld)
    assert 2 * points - 15 <= found["cost"] <= 2 * points + 15  # The discard may differ.
    assert f"{points} points" in found["reason"]


def test_random_play_has_a_clear_cost_and_a_higher_one_than_master():
    def mean_cost(spec):
        costs = []
        for number in range(4):
            game = simulator.new_game("rummy", rules=ONE_HAND, seed=2, number=number)
            review = simulator.review(play_out(game, spec, "greedy"), seat=0, games=60, seed=1)
            (seat,) = review.to_dict()["seats"]
            costs.append(Estimate(seat["mean_cost"], *seat["mean_cost_ci"]))
        return total(costs)

    assert mean_cost("random").low > max(mean_cost("master").value, 0)


@pytest.mark.parametrize("name", ["palace", "rummy"])
def test_unseen_cards_change_nothing(name):
    game = until(name, lambda seen: seen.pile_size > 1 and len(seen.legal_actions) > 1, "expert")
    seat, action = game.seat, game.legal_actions()[0]
    games = [game, game.redeal(seat, 1), game.redeal(seat, 2)]
    assert len({each.observe(1 - seat).hand for each in games}) == 3
    assert len({str(simulator.hint(each, games=40, **RUN)) for each in games}) == 1
    for each in games:
        each.apply(action)
    first, *others = (simulator.review(each, seat=seat, games=40, **RUN) for each in games)
    assert all(each.to_dict() == first.to_dict() for each in others)


def test_equal_choices_are_seldom_called_mistakes_and_cost_nothing_on_average():
    """Nothing tells the clubs from the diamonds, either on the table or to a random coach."""
    stated = {"hand": "9c 9d", "decision": "discard", "pile": "9s"}
    position = simulator.positions("rummy", stated, rules="standard:hand_size=1,max_turns=6")
    view, choices = position._packed.unpack()[0].seat_view, position._listed[1].tolist()
    match = position._match("random")
    seen = Observer(match.game, match.rules, True).of_view(view, "discard")
    made = [RealDecision(Question.of(seen, Reading(), at), at, choices[0]) for at in range(10)]
    study = ReviewStudy(Objective(match, "mean_lead"), made, 100, report=bool)
    reviews = [execute(study, seed=seed, threads=1).judgements for seed in range(40)]
    assert sum(any(each.is_mistake for each in review) for review in reviews) <= 2
    costs = [each.part for review in reviews for each in review]
    assert len({each.value for each in costs}) > 50
    assert abs((mean := total(costs)).value) < 2 * mean.half_width


@each_rule_set
def test_every_rule_set_is_reviewed(game, rules):
    played = simulator.new_game(game.name, seed=1, **short(game, rules))
    while not played.over and len(played.history) < 12:
        played.step("random")
    real = [at for at in range(len(played.history)) if len(played.before(at).legal_actions()) > 1]
    run = RUN | {"coach": game.baselines.sensible}
    rows = simulator.review(played.to_dict(), games=20, **run).to_dict()["decisions"]
    assert [row["index"] for row in rows] == real
    for row in rows:
        played.before(row["index"]).apply(row["best"])
        assert row["action"] == played.history[row["index"]].action


def test_of_very_many_plays_some_are_tried_and_the_review_says_so():
    rules = "standard:packs=2,jokers=4,wild_rank=2,hand_size=16,hands=1,max_turns=2"
    game = until("rummy", lambda seen: len(seen.legal_actions) > 200, "greedy", rules=rules)
    assert simulator.hint(game, games=20, **RUN).action in game.legal_actions()
    seat = game.seat
    game.apply(game.legal_actions()[1])
    review = simulator.review(game, seat=seat, games=20, **RUN)
    assert review.to_dict()["decisions"][-1]["choices"] > MOST_TRIED
    assert "too many choices to try all" in " ".join(repr(review).split())


def test_games_that_have_no_file_are_named_by_their_place_in_the_list():
    games = [simulator.new_game("palace", seed=seed) for seed in (3, 4)]
    found = simulator.review(
        [play_out(each, "random", "lowest") for each in games], games=20, **RUN
    )
    assert [each["file"] for each in found.to_dict()["reviews"]] == ["game 0", "game 1"]


def test_luck_and_play_add_up_to_the_result_on_any_threads():
    game = play_out(simulator.new_game("palace", seed=3), "random", "lowest")
    found = simulator.review(game, games=40, **RUN).to_dict()
    assert found == simulator.review(game, games=40, **RUN | {"threads": 3}).to_dict()
    for row, other, wins in zip(
        found["seats"], found["seats"][::-1], game.result["wins"], strict=True
    ):
        costs = [each["cost"] for each in found["decisions"] if each["seat"] == row["seat"]]
        assert row["own_play"] == pytest.approx(-sum(costs)) == -other["others_play"]
        assert row["mean_cost"] == pytest.approx(sum(costs) / len(costs))
        assert 0.5 + row["own_play"] + row["others_play"] + row["luck"] == pytest.approx(wins)


def test_a_larger_table_of_palace_is_reviewed_by_place():
    game = play_out(simulator.new_game("palace", players=3, seed=1), "random", "lowest", "lowest")
    found = simulator.review(game, seat=0, games=100, **RUN).to_dict()
    (row,) = found["seats"]
    assert found["metric"] == "mean_place" and row["own_play"] == pytest.approx(
        row["mean_cost"] * row["decisions"]
    )
    assert 2 + row["own_play"] + row["luck"] == pytest.approx(game.result["places"][0])


def test_the_command_lists_a_persons_mistakes_and_its_page_can_be_made_again(upcard):
    game = last_pair()
    seat, card = game.seat, game.observe().hand[0]
    game.apply(f"play {card}")
    play_out(game, "lowest").labels[:] = [
        "<b>\x1b[2J" if each != seat else "you" for each in (0, 1)
    ]
    simulator.save_game(game, "my game.json")
    line = "review 'my game.json' --coach expert --games 100 --seed 1"
    printed = upcard(f"{line} --report page.html").out
    assert f"Seat {seat} (you) made 1 clear mistake in 1 real decision." in printed
    assert f"1. ‘play {card}’ (‘play {card} {card}’ was better)" in printed
    assert "\x1b" not in printed
    page = Path("page.html").read_text()
    assert page.count("<img") == 2 and "<b>" not in page
    review = simulator.review("my game.json", games=100, **RUN)
    assert shlex.split(review._source().line(1, ""))[1:] == shlex.split(line)
    assert upcard(f"{line} --format json").json == json.loads(json.dumps(review.to_dict()))
    assert len(upcard(f"{line} --format csv").out.split("play ")) > 2


def test_a_game_with_no_decision_yet_has_an_empty_review(tmp_path):
    review = simulator.review(simulator.new_game("palace", seed=1), **RUN)
    review.report(tmp_path / "page.html")
    assert review.to_dict()["decisions"] == [] and "no clear mistake in 0" in repr(review)


def test_ctrl_c_keeps_the_seats_that_are_done(monkeypatch):
    usual = Evaluator.usual

    def interrupting(self, questions):
        if questions[0].seen.seat:
            signal.raise_signal(signal.SIGINT)
        return usual(self, questions)

    monkeypatch.setattr(Evaluator, "usual", interrupting)
    game = play_out(simulator.new_game("palace", seed=3), "lowest")
    review = simulator.review(game, games=20, **RUN)
    assert {row["seat"] for row in review.to_dict()["decisions"]} == {0}
    assert "PARTIAL" in repr(review) and "Luck and play" not in repr(review)


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("--seat 2", "seat: "),
        ("--seat expert", "seat: "),
        ("--coach exprt", "did you mean 'expert'"),
        ("--metric points", "unknown metric"),
        ("--games 3", "at least 20"),
    ],
)
def test_bad_options_get_one_line(upcard, option, reason):
    simulator.save_game(simulator.new_game("palace", seed=1), "game.json")
    assert reason in upcard(f"review game.json {option}").refusal


def test_a_review_is_printed_in_the_words_of_play_and_kept_as_replays_spell_it():
    game = simulator.new_game("palace", rules="pub", seed=1)
    while not game.over:
        can_pick_up = game.seat == 0 and "pick_up" in game.observe().legal_actions
        game.step("lowest") if game.seat or not can_pick_up else game.apply("pick_up")
    review = simulator.review(game, seat=0, coach="lowest", games=200, seed=1, threads=1)
    printed = repr(review)
    assert "‘pick up’" in printed and "pick_up" not in printed and "Your turn: " in printed
    assert "pick_up" in [each["action"] for each in review.mistakes]


@pytest.mark.parametrize(
    ("name", "players", "metric"),
    [("palace", 2, "win_rate"), ("palace", 3, "mean_place"), ("rummy", 2, "outlook")],
)
def test_advice_and_reviews_value_a_position_by_one_metric(name, players, metric):
    stated = {
        "palace": {"hand": "3 7 K"},
        "rummy": {"hand": "5h 6h 9c", "pile": "7h", "rules": "standard:hand_size=3"},
    }[name]
    advice = simulator.advise(name, stated, players=players, seats="random", games=20, seed=1)
    review = simulator.review(simulator.new_game(name, players=players, seed=1), **RUN)
    assert advice.to_dict()["metric"] == review.metric == metric


@pytest.mark.parametrize(
    "hand", ["4h 5h 6h 7h 8h joker joker", "3h 4h 5h 6h 7h 8h joker joker 2c 2d"]
)
def test_among_very_many_plays_the_shortlist_has_one_that_wins(hand):
    """Only going out wins, and the coach, who plays at random, would seldom find the way."""
    size = len(hand.split())
    rules = f"standard:hands=1,jokers=4,wild_rank=2,hand_size={size - 1},max_turns=1"
    stated = {"hand": hand, "decision": "meld", "pile": "Kc", "rules": rules}
    advice = simulator.advise("rummy", stated, seats="random", metric="mean_lead", games=40, seed=1)
    assert len(advice.summary()) <= MOST_TRIED + 1 and "short trial" in advice.assumptions[-1]
    assert len(advice.best.split()) == 1 + size
