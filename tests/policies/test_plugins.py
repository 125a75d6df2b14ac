"""Users' own policies: from files and notebook cells, when right and when wrong."""

import shlex
import sys
import textwrap
from pathlib import Path

import pytest

import simulator

RUN = "simulate palace --plugin mine.py --seat lowest:play=mine --games 50 --seed 1 --threads 1"
HEAD = "import random\nimport numpy as np\nfrom simulator import Param, palace\n"

LIKE_LOWEST = """\
MOST = 4

def how_many(cards, rank):
    return min(max(palace.count(cards, rank), 1), MOST)

@palace.policy("play")
def mine(view, params):
    plain = palace.without(view.playable, view.wilds)
    rank = palace.lowest(plain if plain else view.playable)
    return palace.play(rank, how_many(plain, rank))
"""


def write_policy(body, before=""):
    """A policy that does this, and then plays on legally. The fault is at the line marked `#!`."""
    policy = f"{body}\nreturn palace.play(palace.lowest(view.playable), 1)\n"
    text = f'{HEAD}{before}\n@palace.policy("play")\ndef mine(view, params):\n'
    text += textwrap.indent(policy, "    ")
    Path("mine.py").write_text(text)
    return f"mine.py, line {text[: text.find('#!')].count(chr(10)) + 1} "


def means(upcard, line=RUN):
    return upcard(f"{line} --format json").json["means"]


@pytest.fixture
def of_lowest(upcard):
    return means(upcard, "simulate palace --seat lowest --games 50 --seed 1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_file_with_a_helper_plays_as_the_built_in_does(upcard, of_lowest, encoding):
    coding = "# coding: cp1252\n" * (encoding == "cp1252")
    Path("mine.py").write_text(f"{coding}# Zoé\n{HEAD}{LIKE_LOWEST}", encoding, newline="\r\n")
    assert means(upcard) == of_lowest


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", [f"# Zoé\n{HEAD}", f"{HEAD}# Zoé\n"], ids=["first", "last"])
def test_a_file_that_python_cannot_read_is_refused(upcard, text, encoding):
    Path("mine.py").write_text(text, encoding)
    assert "save it as UTF-8" in upcard("strategies palace --plugin mine.py").refusal


def test_an_edit_to_a_constant_takes_effect(upcard, of_lowest):
    Path("mine.py").write_text(HEAD + LIKE_LOWEST)
    assert means(upcard) == of_lowest
    Path("mine.py").write_text(HEAD + LIKE_LOWEST.replace("MOST = 4", "MOST = 1"))
    assert means(upcard) == means(upcard, f"{RUN} --no-jit") != of_lowest


def test_an_edit_to_a_helper_in_the_file_beside_takes_effect(upcard, of_lowest):
    helper, policy = LIKE_LOWEST.split("@")
    Path("mine.py").write_text(f"{HEAD}from my_helpers import how_many\n@{policy}")
    Path("my_helpers.py").write_text(HEAD + helper)
    assert means(upcard) == of_lowest
    Path("my_helpers.py").write_text(HEAD + helper.replace("MOST = 4", "MOST = 1"))
    assert means(upcard) != of_lowest


@pytest.mark.parametrize("name", ["strategies", "simulator", "random"])
def test_a_plug_in_may_have_any_name_and_hides_nothing(upcard, of_lowest, name):
    Path(f"{name}.py").write_text(HEAD + LIKE_LOWEST)
    path, module = list(sys.path), sys.modules.get(name)
    assert means(upcard, RUN.replace("mine.py", f"{name}.py")) == of_lowest
    assert (sys.path, sys.modules.get(name)) == (path, module)


def test_notebook_cells_can_change_a_helper_and_run_again(of_lowest):
    from IPython.core.interactiveshell import InteractiveShell

    def play():
        run = simulator.simulate("palace", "lowest:play=mine", games=50, seed=1, threads=1)
        return run.to_dict()["means"]

    main, shell = sys.modules["__main__"], InteractiveShell(enable_tip=False)
    sys.modules["__main__"] = main
    shell.run_cell(HEAD + LIKE_LOWEST).raise_error()
    assert play() == of_lowest
    shell.run_cell("def how_many(cards, rank):\n    return 1").raise_error()
    assert play() != of_lowest
    shell.run_cell("def how_many(cards, rank):\n    return len(cards)").raise_error()
    with pytest.raises(
        simulator.InputError, match=r"notebook cell, line 2 \(`return len\(cards\)`"
    ):
        play()


@pytest.mark.parametrize(
    ("before", "body", "message"),
    [
        ("", "return 1 +  #!", "invalid syntax"),
        ("import no_such_module  #!", "", "No module named 'no_such_module'"),
        ("raise SystemExit  #!", "", "SystemExit"),
        ('palace.policy("plya")  #!', "", "unknown decision 'plya'; did you mean 'play'?"),
        ("", "palace.lowst(view.hand)  #!", "did you mean 'lowest'?"),
        ("", "x = view.hnd  #!", "view has no hnd; did you mean 'hand'?"),
        ("", "x = params.greed  #!", "params has no greed"),
        ("", "x = np.random.randint(3)  #!", "ignores the run's seed"),
        ("", "x = random.random()  #!", "ignores the run's seed"),
        ("DICE = np.random.default_rng()", "x = DICE.random()  #!", "ignores the run's seed"),
        ("", "view.hand = 0  #!", "may not assign"),
        ("", "view['wilds'] = 0  #!", "may not assign"),
        ("def keep(view):\n    global x\n    x = 1  #!", "keep(view)", "set_note()"),
        ("", "x = view._seats[0].known  #!", "_seats is private"),
        ("", "import math  #!", "import at the top"),
        ("", "for card in view.hand:  #!\n    pass", "loop over range(2, 16)"),
        ("", "x = [card for card in view.hand]  #!", "loop over range(2, 16)"),
        ("", "x = len(view.hand)  #!", "such as size()"),
        ("", "print(palace.show(view.hand))  #!", "show() does not compile; run with --no-jit"),
        ("", "x = palace.play(3)  #!", "do not fit play(rank, count)"),
        ("", "x = palace.size(view, view.hand)  #!", "do not fit size(cards)"),
        ("", "x = palace.lowest(view)  #!", "lowest(view) is not possible"),
        ("def held(v):\n    return v.hnd  #!", "x = held(view)", "there is no field 'hnd'"),
        ("WORTH = {2: 5}", "x = WORTH[view.top]  #!", "WORTH is a dict; make it a tuple"),
        ("WILD = {2, 10}", "x = view.top in WILD  #!", "WILD is a set; make it a tuple"),
        ("", "x = sum(rank for rank in (2, 10))  #!", "or as a list: sum(["),
        ("", "x = 1\nx = any(r > 3 for r in (2, 10))  #!", "as a for loop"),
        ("", "x = all([r > 3 for r in (2, 10)])  #!", "write all() as a for loop"),
        ("", "x = 1\nx = min((2, 3), key=lambda r: r - view.top)  #!", "loop that keeps the best"),
        ("", "x = max((2, 3), key=abs)  #!", "max() takes no key="),
        ("", "x = palace.legal_action(view, 0).rank  #!", "plain number here, with no .rank"),
        ("", "x = view.top == 'K'  #!", "numbers, not text"),
        ("", "x = palace.lowest(view.hand) in ('2', '10')  #!", "numbers, not text"),
        ("", "x = palace.has(view.hand, 'K')  #!", "numbers, not text"),
        ("", "x = view.hand.count(3)  #!", "cards are held in one number"),
        ("", "x = min(view.hand)  #!", "cards are held in one number"),
        ("", "x = view.hand_size  #!", "use the helper hand_size(view, seat)"),
        ("", "x = palace.without(view.hand, 10)  #!", "not a rank; use just(rank)"),
        ("", "x = view.pile_size()  #!", "Invalid use of int64"),
        ("from upcard import palace  #!", "", "start with: from simulator import"),
        ("rummy.policy('draw')  #!", "", "start with: from simulator import"),
        ("", "return 'play'  #!", "A policy returns an action"),
        ("", "return 0.7  #!", "returns a fraction"),
    ],
)
def test_a_broken_policy_gets_one_line_that_points_at_it(upcard, before, body, message):
    where = write_policy(body, before)
    line = upcard(RUN).refusal
    assert where in line and message in line and len(line) < 300


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("for card in view.hand: return rummy.discard(card)", 4, "loop over each(cards)"),
        ("return rummy.highest(view.hand).suit", 4, "use suit_of(card)"),
        ("return rummy.value(rummy.highest(view.hand))", 4, "do not fit value(view, card)"),
        ("return view.pile", 4, "or the helper pile_card(view, depth) or pile_cards(view)?"),
        ("return view.melds", 4, "meld_cards(view, number)"),
        ("for card in rummy.each(view.hand): return rummy.discard(card)", 3, "without returning"),
    ],
)
def test_a_broken_rummy_policy_is_told_what_to_write(upcard, body, line, message):
    Path("mine.py").write_text(
        f"from simulator import rummy\n@rummy.policy('discard')\ndef mine(view, params):\n {body}"
    )
    refusal = upcard("simulate rummy --plugin mine.py --seat greedy:discard=mine --games 1").refusal
    assert f"mine.py, line {line} " in refusal and message in refusal


def test_what_the_messages_advise_does_compile(upcard):
    write_policy(
        "x = sum([WORTH[rank] for rank in range(2, 16) if palace.has(view.hand, rank)])\n"
        "y = view.top in WILD",
        before="WORTH, WILD = (1,) * 16, (2, 10)",
    )
    assert upcard(RUN).status == 0


def test_text_from_show_may_be_compared(upcard):
    write_policy("x = palace.show(view.hand) == 'K'")
    assert upcard(f"{RUN} --games 2 --no-jit").status == 0


def test_a_function_without_its_decorator_is_pointed_out(upcard):
    Path("mine.py").write_text("def mine(view, params):\n    return 0")
    assert (
        'mine in mine.py is not a play policy; it needs @palace.policy("play")'
        in upcard(RUN).refusal
    )


@pytest.mark.parametrize(
    ("game", "decision", "way_out"),
    [("palace", "play", "play(rank, count)"), ("rummy", "discard", "discard(card)")],
)
def test_a_bare_card_is_answered_with_how_to_make_an_action(upcard, game, decision, way_out):
    Path("mine.py").write_text(
        f"from simulator import {game}\n@{game}.policy('{decision}')\n"
        f"def mine(view, params):\n    return {game}.highest(view.hand)"
    )
    seat = f"--seat random:{decision}=mine"
    status, _, err = upcard(f"simulate {game} --plugin mine.py {seat} --games 1 --seed 1 --no-jit")
    assert status == 1 and "is not an action" in err and way_out in err


def test_an_assignment_in_a_condition_is_named_as_the_cause(upcard):
    write_policy("if held := palace.size(view.hand):  #!\n    x = held + 1", "")
    assert ":= in a condition" in upcard(RUN).refusal


@pytest.mark.parametrize("mode", ["", "--no-jit"])
@pytest.mark.parametrize(
    ("before", "body", "message"),
    [
        ("", "if view.top == 9:\n    raise ValueError('no nines')  #!", "ValueError: no nines"),
        ("", "x = 10 // view.pile_size  #!", "by zero"),
        ("T = np.zeros(3)\ndef at(i):\n    return T[i]  #!", "x = at(view.top)", "IndexError"),
        ("", "x = palace.known(view, 7)  #!", "there is no such seat"),
    ],
)
def test_a_policy_that_raises_is_shown_its_line(upcard, mode, before, body, message):
    where = write_policy(body, before)
    status, out, err = upcard(f"{RUN} {mode}")
    assert (status, out) == (1, "")
    assert "play policy mine raised" in err and where in err and message in err


def test_an_illegal_action_is_told_with_its_position_and_replays(upcard):
    write_policy("if view.top == palace.ACE:\n    return palace.play(3, 1)")
    status, _, err = upcard(f"{RUN} --rules pub:transparent=none --players 3")
    assert status == 1
    assert "play policy mine chose an illegal action: play 3" in err
    assert "(`def mine(view, params):`)" in err and "A on top, A to follow" in err
    command = shlex.split(err.partition("To see the game: upcard ")[2])
    replay = upcard(shlex.join(command))
    assert replay.status == 1 and "Seat 2 is dealt" in replay.out
    assert replay.err.partition("Error")[2] == err.partition("Error")[2]


def test_without_compilation_print_works(upcard):
    write_policy("if view.moves == 0:\n    print('I hold', palace.show(view.hand))")
    assert upcard(f"{RUN} --games 2 --no-jit").out.count("I hold ") == 2


def test_notes_last_for_one_game_and_belong_to_one_seat(upcard):
    write_policy(
        "if palace.note(view, 0) not in (0, view.seat + 1) or palace.note(view, 1) > view.moves:\n"
        "    raise ValueError('not my note')\n"
        "if palace.note(view, 0) == 0 and view.stock_size == 0 and view.moves > 60:\n"
        "    raise ValueError('my note is lost')\n"
        "palace.set_note(view, 0, view.seat + 1)\n"
        "palace.set_note(view, 1, view.moves)"
    )
    assert upcard(RUN).status == 0


def test_drawing_random_numbers_changes_nobodys_cards(upcard):
    write_policy("")
    plain = means(upcard)
    write_policy("palace.set_note(view, 0, palace.random_float(view))")
    assert means(upcard) == plain
