"""`upcard play`, through standard input."""

import io
import json
import re
from pathlib import Path

import pytest

import simulator
from simulator.core.contract.events import Passage
from simulator.core.contract.game import find_game
from simulator.observations.printing import sentence
from simulator.palace import events as palace_events
from simulator.palace.notation import decode_victim
from simulator.rummy.events import Passed, Scored
from tests.interactive.cases import each_rule_set, short

PUB = "play palace --rules pub --seed 1 --seat lowest"
REMEMBERS = """
from simulator import palace

@palace.policy("play", python=True)
def counting(seen, params):
    seen.memory["turns"] = seen.memory.get("turns", 0) + 1
    index = seen.memory["turns"] + seen.rng.integers(9)
    return seen.legal_actions[index % len(seen.legal_actions)]

palace.strategy("counter", base="lowest", play="counting")
"""


def saved(name="game.json"):
    return json.loads(Path(name).read_text())


@each_rule_set
def test_a_whole_game_is_played_by_number_within_80_columns(
    game, rules, typing, monkeypatch, capsys
):
    options = short(game, rules)
    shorter = {"max_moves": 40, "max_turns": 12}
    options["rules"] = {key: shorter.get(key, value) for key, value in options["rules"].items()}
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n1\n" * 500))
    played = simulator.play(game.name, game.baselines.sensible, seed=2, you=1, **options)
    lines = capsys.readouterr().out.splitlines()
    assert played.over and played.labels[1] == "you"
    assert any(each.seat == 1 for each in played.history)
    assert max(map(len, lines)) <= 80 and lines[-2].startswith("Review your play?")
    assert not [line for line in lines if line.startswith("Seat 1 ")]


@pytest.mark.parametrize("name", ["palace", "rummy"])
def test_the_screen_shows_nothing_that_the_seat_cannot_know(name):
    pass

    game, found = simulator.new_game(name, players=3, seed=5), find_game(name)
    while len(game.history) < 20 or game.seat != 0:
        game.step(found.baselines.sensible)
    other, kit = game.redeal(0, seed=1), found.facets.text
    assert other.observe(1).hand != game.observe(1).hand
    assert list(kit.table(other.observe(0))) == list(kit.table(game.observe(0)))


def test_the_others_draws_are_hidden_and_their_discards_are_told(typing):
    out = typing("play rummy --seed 1 --seat greedy --save game.json", *"111111").out
    steps = [step for step in saved()["hands"][0]["steps"] if step["seat"] == 1]
    shown = out.translate(str.maketrans("♣♦♥♠", "CDHS"))
    last = [step for step in steps if step["decision"] == "discard"][-1]
    held = set(last["hand"]) - {card for step in steps for card in step.get("taken", ())}
    held.discard(last["action"].split()[1])
    assert held and not held & set(re.findall(r"\w+", shown))
    assert f"discards {last['action'].split()[1]}" in " ".join(shown.split())


def test_a_swap_is_secret_until_all_have_chosen(typing):
    before, _, after = typing(f"{PUB} --you 1", "keep").out.partition("> keep")
    assert "Seat 0 keeps" not in before and "Seat 0 keeps" in after


def test_whether_another_seat_could_have_played_is_not_told():
    replay = simulator.replay("palace", ["random"] * 2, rules="pub", seed=1)
    assert "Seat 1 will not play" in replay.text()
    steps = replay.to_dict()["steps"]
    hidden = [s for s in steps if s["seat"] == 1 and s["hand"] and s["action"] == "pick_up"]
    assert replay.text(0).count("Seat 1 does not play") == len(hidden)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("0", "no choice 0"),
        ("9" * 5000, "too long"),
        ("hnit", "did you mean 'hint'?"),
        ("[red]x\x1b[2J", "not a card or a move"),
        ("Q Q Q", "You have 6 8 K 5 5 A to choose from"),
        ("K A", "names the 3 cards"),
        ("flip", "Name the cards to lie face up"),
        ("undo", "no move to take back"),
        ("save no/such/folder.json", "Cannot save"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_line_says_why_and_asks_again(typing, line, answer):
    status, out, _ = typing(f"{PUB} --save game.json", line, "8, k, ace")
    assert status == 0 and answer in out and "\x1b" not in out
    assert saved()["steps"][0]["action"] == "swap 8 K A"


def test_a_number_is_a_choice_and_says_so_if_it_could_be_a_card(typing):
    out = typing(f"{PUB} --players 3", "keep", "pick up", "1", "1", "4", "undo", "play 4").out
    assert "Choice 4 is play 7. If you meant the card" in out and "You play 4 on" in out


def test_undo_and_taking_up_restore_what_the_opponents_remember(typing):
    Path("mine.py").write_text(REMEMBERS)
    command = "play palace --rules pub --seed 3 --seat counter:recall=0.5 --plugin mine.py --save"
    typing(f"{command} straight.json", *"1" * 12)
    typing(f"{command} undone.json", *"1" * 4, "2", "1", "undo", "undo", *"1" * 8)
    typing(f"{command} left.json", *"1" * 5, "quit")
    assert saved("left.json") != saved("straight.json")
    typing(f"{command} left.json", "1")
    outcome = typing("play left.json --plugin mine.py", "undo", *"1" * 7)
    assert saved("straight.json") == saved("undone.json") == saved("left.json")
    assert "Note" not in outcome.err and len(saved("left.json")["steps"]) > 24


def test_a_file_cannot_have_code_run(typing):
    Path("mine.py").write_text("open('ran', 'w')")
    typing(f"{PUB} --save game.json", "1", "1")
    game = saved()
    for label in ("mine.py", "mine", "lowest:play=mine"):
        edited = game | {"seats": ["you", label], "plugins": ["mine.py"]}
        Path("game.json").write_text(json.dumps(edited))
        assert "--seat names another opponent" in typing("play game.json").refusal
    outcome = typing("play game.json --seat random")
    assert not Path("ran").exists() and "would not have played" in outcome.err
    assert saved()["steps"] == game["steps"]


@pytest.mark.parametrize(("error", "status"), [(EOFError, 0), (KeyboardInterrupt, 130)])
def test_a_game_that_is_cut_short_is_kept(typing, monkeypatch, error, status):
    lines = ["1", "1"]

    def press(_prompt):
        if not lines:
            raise error
        return lines.pop()

    monkeypatch.setattr("builtins.input", press)
    outcome = typing(PUB)
    command = outcome.out.splitlines()[-1].split()
    assert outcome.status == status and command[:2] == ["upcard", "play"]
    assert [each.seat for each in simulator.load_game(command[2]).history].count(0) == 2


@pytest.mark.parametrize(
    ("answer", "files"), [("no", []), ("yes", ["palace-1.json"]), ("save my game", ["my game"])]
)
def test_quitting_saves_only_if_asked(typing, answer, files):
    assert typing(PUB, "1", "quit", answer).status == 0
    assert [path.name for path in Path().iterdir()] == files


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("play palace --save notes.txt", "would overwrite notes.txt"),
        ("play rummy --save game.json", "holds a game of palace"),
        ("play palace --seed 2 --save game.json", "differs in its --seed"),
        ("play game.json --save notes.txt", "already a file"),
        ("play game.json --rules pub", "its own rules"),
        ("play palace --save nowhere/game.json", "cannot save"),
        ("play missing.json", "missing.json"),
        ("play place", "did you mean 'palace'"),
        ("play palace --you 2", "you"),
        ("play palace --coach nobody", "nobody"),
        ("play palace --players 2 --seat lowest --seat random", "do not fit"),
    ],
)
def test_a_bad_command_is_refused_and_changes_no_file(typing, command, words):
    typing(f"{PUB} --save game.json", "1")
    Path("notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert words in typing(command).refusal
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("leaving", ["no", "", "quit", "1"])
def test_a_slip_at_the_offer_of_a_review_does_not_end_the_sitting(typing, leaving):
    command = f"{PUB} --set max_moves=6"
    out = typing(command, "keep", "1", "1", "1", "yse", leaving, "yse").out
    assert out.count("The game is over; type yes") == 1 and out.count("Review your play?") == 2


def test_the_command_to_carry_on_is_the_one_that_started_upcard(typing, monkeypatch):
    monkeypatch.setenv("UPCARD_COMMAND", "scripts/upcard")
    assert "scripts/upcard play game.json" in typing(f"{PUB} --save game.json", "1", "quit").out


def test_with_no_stock_the_question_says_that_a_pass_ends_the_hand():
    pass

    game = simulator.new_game("rummy", seed=1)
    while "pass" not in (seen := game.observe()).legal_actions:
        game.apply(seen.legal_actions[0])
    assert "pass, which ends the hand" in seen._asked.question(seen)
    assert ("Stock", "0 cards; this is hand 1") in seen.lines()


def test_rules_hint_and_review(typing):
    command = f"{PUB} --set max_moves=6 --coach lowest --threads 1 --save game.json"
    out = typing(command, "rules", "keep", "hint", "1", "1", "1", "yes").out
    assert "Differences from standard" in out and re.search(r"Best: .(play|pick up)", out)
    assert "mistake" in out.partition("Review your play?")[2] and "upcard review game.json" in out
    assert "is over" in typing(command).refusal


@pytest.mark.parametrize(
    ("game", "events", "said"),
    [
        (
            "palace",
            [
                palace_events.Played(1, ["3"], "play", "7", 1),
                palace_events.Copied(1, ["7"]),
                palace_events.WentOut(1, 1),
            ],
            "You play 3 on the 7, copy the 7, and are out 1st.",
        ),
        ("rummy", [Scored(1, ["2C"], 5, 3, 9)], "You played 5 and hold 2♣: score 3, total 9."),
        ("palace", [palace_events.Said(0, decode_victim(1))], "Seat 0 chooses you."),
        ("rummy", [Passed(0)], "Seat 0 passes."),
    ],
)
def test_the_news_is_addressed_to_the_person(game, events, said):
    assert sentence(find_game(game), Passage(events), listener=1) == said
