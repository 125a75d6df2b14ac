"""`guide`. The coach is `expert`, so that nothing here depends on learned weights."""

import html
from functools import cache

import pytest

import simulator
from simulator import palace
from simulator.policies.catalog import catalog

pytestmark = pytest.mark.slow


GAMES = {"palace": 3000, "rummy": 200}
each_game = pytest.mark.parametrize("game", GAMES)


@cache
def guide_to(game):
    return simulator.guide(game, coach="expert", games=GAMES[game], seed=1, threads=1)


@each_game
def test_each_tip_is_clearly_worth_something_and_has_an_example(game):
    found = guide_to(game).to_dict()
    assert 2 <= len(found["tips"]) <= 7
    for tip in found["tips"]:
        assert 0 < tip["worth_ci"][0] < tip["worth"] < tip["worth_ci"][1]
        assert tip["example"] and f"{tip['name']}=" in found["spec"]


@each_game
def test_the_spec_does_on_other_deals_what_the_guide_says(game):
    found = guide_to(game).to_dict()
    trial = found["trials"][0]
    seats = [found["spec"], trial["against"]]
    run = simulator.simulate(game, seats, games=5 * GAMES[game], seed=2, threads=1)
    low, high = trial["win_rate_ci"]
    wins = run.summary()["win_rate"][0]
    assert wins == pytest.approx(trial["win_rate"], abs=high - low)
    assert wins > 0.52


def test_a_worth_is_what_leaving_the_tip_out_costs():
    guide = guide_to("palace")
    tip = guide.tips[0]
    assert tip.name == "swap.best"
    rest = [each for each in guide.spec.removeprefix("tips:").split(",") if "swap." not in each]
    pair = guide.spec, f"tips:{','.join(rest)}"
    found = simulator.compare("palace", *pair, against="lowest:swap=high", games=20_000, seed=2)
    assert found.to_dict()["difference"] == pytest.approx(
        tip.worth.value, abs=2 * tip.worth.half_width
    )


def test_the_same_seed_gives_the_same_guide_on_any_threads():
    again = simulator.guide("palace", coach="expert", games=GAMES["palace"], seed=1, threads=3)
    assert again.to_dict() == guide_to("palace").to_dict()


def test_only_what_the_coach_does_is_a_candidate():
    found = simulator.guide("palace", coach="lowest:swap=high", games=1000, seed=1).to_dict()
    assert (found["candidates"], [tip["name"] for tip in found["tips"]]) == (1, ["swap.best"])


def test_a_coach_like_the_baseline_teaches_nothing(upcard):
    out = upcard("guide palace --coach lowest --games 100 --seed 1 --report page.html").out
    assert "No tip was clearly worth anything" in out and "--seat tips" not in out
    csv = upcard("guide palace --coach lowest --games 100 --seed 1 --format csv").out
    assert csv.startswith("name,title,text,example,worth,") and len(csv.splitlines()) == 1


def test_a_worth_is_a_gain_where_less_is_better():
    settings = {"coach": "lowest:swap=high", "games": 3000, "players": 3, "seed": 1}
    found = simulator.guide("palace", metric="loss_rate", **settings).to_dict()
    assert found["tips"][0]["worth"] > 0.05
    assert found["trials"][0]["loss_rate"] < found["baseline"]["loss_rate"]


@pytest.mark.parametrize(("metric", "better"), [("win_rate", 1), ("loss_rate", -1)])
def test_the_coachs_gap_is_the_difference_of_the_figures_beside_it(metric, better):
    guide = simulator.guide("palace", coach="lowest:swap=high", metric=metric, games=400, seed=1)
    found = guide.to_dict()
    coach, (trial,) = found["coach"], found["trials"]
    assert coach["gap"] == pytest.approx(better * (coach[metric] - trial[metric]))
    assert coach["gap_ci"][0] < coach["gap"] < coach["gap_ci"][1]


def test_a_python_policy_can_coach():
    @palace.policy("swap", python=True)
    def last(seen, params):
        return seen.legal_actions[-1]

    found = simulator.guide("palace", coach="lowest:swap=last", games=400, seed=1)
    assert [tip.name for tip in found.tips] == ["swap.best"]


@each_game
def test_the_page_has_all_that_is_needed_to_follow_it(game, tmp_path):
    guide = guide_to(game)
    guide.report(tmp_path / "guide.html")
    page = html.unescape((tmp_path / "guide.html").read_text(encoding="utf-8"))
    found = guide.to_dict()
    texts = [tip[part] for tip in found["tips"] for part in ("text", "example")]
    for text in [*texts, *found["otherwise"].values(), found["terms"]]:
        assert text in page and text in " ".join(repr(guide).split())
    assert ("Which cards go face up?" if game == "palace" else "When to go deep?") in page


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--games 5", "at least 20"),
        ("--coach nobody", "nobody"),
        ("--metric moves", "no metric"),
        ("--out here", "--out"),
    ],
)
def test_bad_input_is_refused(upcard, words, message):
    assert message in upcard(f"guide palace {words}").refusal


def test_a_users_own_tips_is_not_taken_for_ours():
    palace.strategy("tips", base="lowest")
    with pytest.raises(simulator.InputError, match="rename your own"):
        simulator.guide("palace", coach="expert", games=100)


def test_longer_games_get_fewer_by_default(monkeypatch):
    built_ins = catalog("palace").built_ins
    monkeypatch.setattr(built_ins, "TIP_BOOK", built_ins.TIP_BOOK._replace(effort=20_000))
    short, long = (
        simulator.guide("palace", coach="lowest", rules=rules, seed=1).to_dict()["games"]
        for rules in ("standard", "standard:packs=2")
    )
    assert 200 <= short <= 400 and long < 0.7 * short


def test_no_interval_holds_an_impossible_rate():
    found = simulator.guide("palace", coach="lowest", games=20, seed=1).to_dict()
    for part in (*found["trials"], found["baseline"], found["coach"], found["against_coach"]):
        assert 0 <= part["win_rate_ci"][0] < part["win_rate_ci"][1] <= 1


def test_with_no_tips_there_is_no_advice_and_one_figure_against_the_coach(tmp_path):
    found = simulator.guide("rummy", against="master", games=20, seed=1, progress=False)
    data = found.to_dict()
    assert (data["tips"], data["otherwise"]) == ([], {})
    assert data["against_coach"]["win_rate"] == data["trials"][0]["win_rate"]
    found.report(tmp_path / "page.html")
    for text in (repr(found), (tmp_path / "page.html").read_text()):
        assert "no advice" in " ".join(text.split())
        assert "How to play" not in text and "discard" not in text
