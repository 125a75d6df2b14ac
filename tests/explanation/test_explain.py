"""`explain` finds rules that are there, and what it writes plays as it says."""

import pytest

import simulator
from simulator import InputError, rummy
from simulator.analysis.shared.contests import in_place_of_first
from simulator.explanation.follower import following
from simulator.policies.catalog import load_plugins
from simulator.policies.strategy_specs import parse_strategy
from simulator.rummy import features
from simulator.runs.matches.match_player import MatchPlayer
from tests.runs.helpers import QUIET, printed

pytestmark = pytest.mark.slow
SMALL = {"decision": "draw", "base": "greedy:draw=stock", "games": 600, "seed": 1, **QUIET}


@pytest.fixture
def planted():
    """Three rules on top of always drawing from the stock."""

    @rummy.policy("draw")
    def three_rules(view, params):
        now, chosen = features.position(view), rummy.DEFER
        for index in range(rummy.legal_count(view)):
            action = rummy.legal_action(view, index)
            take = features.take(view, action)
            if take.cards and (take.points >= 40 or now.stock_size < 6 or now.hand_size < 4):
                chosen = action
        return chosen

    rummy.strategy("never_takes", base="greedy", draw="stock")
    return rummy.strategy("planted", base="never_takes", draw=three_rules)


def test_it_finds_three_planted_rules(planted):
    found = simulator.explain("rummy", planted, **SMALL | {"games": 8000, "threads": 2})
    assert sorted(each.text for each in found.lines) == [
        "If the stock has under 6 cards, take the deepest card.",
        "If you hold under 4 cards, take the deepest card.",
        "Take the deepest card that lets you play 40 or more points extra.",
    ]
    assert all(each.agreement.value == 1 and each.worth.low > 0 for each in found.lines)
    assert found.win_rate.low < 0.5 < found.win_rate.high


@pytest.mark.parametrize(
    ("game", "spec", "decision", "base"),
    [
        ("rummy", "expert", "draw", "greedy:draw=stock"),
        ("rummy", "expert", "discard", "random"),
        ("palace", "expert", "play", "random"),
        ("palace", "expert", "swap", "random"),
    ],
)
def test_the_written_plugin_plays_the_games_that_were_measured(
    tmp_path, game, spec, decision, base
):
    asked = SMALL | {"decision": decision, "base": base, "write": tmp_path / "lines.py"}
    found = simulator.explain(game, spec, **asked)
    assert found.lines
    assert all(len(each.line.conditions) <= 3 and each.example for each in found.lines)
    plan = found._plan
    follower = following(plan.table.lineup[0], plan.vocabulary, [e.line for e in found.lines])
    load_plugins(tmp_path / "lines.py")
    written = parse_strategy(plan.table.game, found.spec)
    one, other = (
        MatchPlayer(in_place_of_first(plan.table, each), 5).play(range(200))
        for each in (follower, written)
    )
    assert (one.games.tobytes(), one.seats.tobytes()) == (
        other.games.tobytes(),
        other.seats.tobytes(),
    )


def test_against_an_opponent_it_mends_the_base_itself(command):
    """With the teacher's other decisions, or among the teacher, the rates would be far off."""
    base, opponent = "greedy:draw=stock", "greedy"
    words = ["--decision", "draw", "--base", base, "--against", opponent, "--games", 2000]
    words += ["--seed", 1, "--write", "lines.py", "--format", "json"]
    found = command("explain", "rummy", "expert", *words).json
    assert (found["against"], bool(found["lines"])) == (opponent, True)
    words = ["--against", opponent, "--plugin", "lines.py", "--games", 2000, "--seed", 2]
    real = command("compare", "rummy", found["spec"], base, *words, "--format", "json").json
    assert real["verdict"] == "a"
    for told, played in [("win_rate", "a"), ("base_win_rate", "b")]:
        (low, high), (least, most) = found[f"{told}_ci"], real[f"{played}_ci"]
        assert low <= most and least <= high


def test_the_answer_is_the_same_on_any_threads():
    one, other = (
        printed(simulator.explain("rummy", "expert", **SMALL | {"threads": each}))
        for each in (1, 2)
    )
    assert one == other


def test_a_feature_of_ones_own_is_used_and_copied_into_the_plugin(tmp_path, command):
    (tmp_path / "mine.py").write_text(
        "from simulator import rummy\n\n"
        "def is_odd(number):\n    return number % 2 == 1\n\n"
        '@rummy.feature("draw")\n'
        "def odd_stock(view, action):\n    return is_odd(view.stock_size)\n\n"
        '@rummy.policy("draw")\n'
        "def odd(view, params):\n"
        "    last = rummy.legal_action(view, rummy.legal_count(view) - 1)\n"
        "    return last if is_odd(view.stock_size) else rummy.legal_action(view, 0)\n"
    )
    words = ["--decision", "draw", "--base", "greedy:draw=stock", "--games", 2000, "--seed", 1]
    words += ["--plugin", "mine.py", "--write", "lines.py", "--format", "json"]
    found = command("explain", "rummy", "greedy:draw=odd", *words).json
    assert "odd_stock is true" in found["lines"][0]["text"]
    assert {"text", "share", "worth", "worth_ci"} <= found["lines"][0].keys()
    assert {"spec", "win_rate", "win_rate_ci"} <= found.keys()
    assert "def is_odd(number):" in (tmp_path / "lines.py").read_text()


def test_if_no_line_helps_it_says_so_and_writes_nothing(tmp_path):
    asked = SMALL | {"base": "expert", "write": tmp_path / "lines.py"}
    found = simulator.explain("rummy", "greedy:draw=stock", **asked)
    assert (found.lines, found.spec, list(tmp_path.iterdir())) == ([], None, [])
    assert "nothing is written" in str(found)


def test_it_replaces_only_its_own_unedited_file(tmp_path):
    path = tmp_path / "lines.py"
    for _ in range(2):
        simulator.explain("rummy", "expert", write=path, **SMALL)
    for text, why in [(path.read_text() + "# mine\n", "edited"), ("x = 1\n", "did not write")]:
        path.write_text(text)
        with pytest.raises(InputError, match=why):
            simulator.explain("rummy", "expert", write=path, **SMALL)
        assert path.read_text() == text


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("explain rummy master --decision call", "these rules have no decision call"),
        ("explain rummy master --decision drow", "draw"),
        ("explain rummy greedy --decision draw --base greedy", "nothing to explain"),
        ("explain rummy master --decision draw --lines 0", "1 to 20"),
        ("explain rummy master --decision draw --write lines.txt", ".py"),
    ],
)
def test_bad_input_gets_one_line(upcard, line, said):
    assert said in upcard(line).refusal
