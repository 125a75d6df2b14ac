"""A policy carries nothing between games, plays the same compiled or not, and crashes nothing."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import simulator
from simulator import RunError, UpcardError, palace, rummy

FAULTY = Path(__file__).with_name("faulty")
UPCARD = str(Path(sys.executable).with_name("upcard"))
HEAD = "import itertools, operator\nimport numpy as np\nfrom simulator import Param, palace\n"
SEATS = ["lowest:play=mine", "lowest"]
each_mode = pytest.mark.parametrize("jit", [True, False])


def define(before, body):
    """A policy that runs this, and plays high if that sets `high`."""
    body += "\nreturn palace.play(palace.highest(view.playable) if high else palace.lowest(view.playable), 1)"  # noqa: E501
    policy = '@palace.policy("play", n=Param(0, low=0, high=9))\ndef mine(view, params):\n'
    exec(f"{HEAD}{before}\n{policy}{textwrap.indent(body, '    ')}", {"__name__": "cell"})


def play(jit, games=3):
    return simulator.simulate("palace", SEATS, games=games, seed=1, threads=1, jit=jit)


LARGE = "T = np.zeros(200_000, np.int64)"
CHANGES = [
    ("", "params['n'] += 1"),
    ("def keep(p, key):\n    p[key] = 1", "keep(params, 'n')"),
    ("", "setattr(params, 'n', 1)"),
    ("", "view[2] = 0"),
    ("", "operator.setitem(view, 'wilds', 0)"),
    ("L = [0]", "L[0] += 1"),
    ("L = []", "L.append(1)"),
    ("L = []; push = L.append", "push(1)"),
    ("D = {}", "D[1] = 1"),
    ("S = set()", "S.add(1)"),
    ("def f(seen=[0]):\n    seen[0] += 1", "f()"),
    (
        "def m(n):\n    def f():\n        nonlocal n\n        n += 1\n    return f\nf = m(0)",
        "f()",
    ),
    ("G = (n for n in range(99))", "next(G)"),
    ("R = np.zeros(100_000, 'i8,i8')", "row = R[0]\nrow['f0'] += 1"),
    (LARGE, "T[0] += 1"),
    (LARGE, "t = T\nt += 1"),
    (LARGE, "T.fill(1)"),
    (LARGE, "T.sort()"),
    (LARGE, "T.flat[0] = 1"),
    (LARGE, "np.add(T, 1, T)"),
    (LARGE, "T[:9][0] = 1"),
    (LARGE, "T.reshape(2, -1)[0, 0] = 1"),
    (LARGE, "T.ravel()[0] = 1"),
    (LARGE, "T.view(np.int8)[0] = 1"),
    (LARGE, "np.asarray(T)[0] = 1"),
    (LARGE, "np.flip(T)[0] = 1"),
    (LARGE, "np.split(T, 2)[0][0] = 1"),
    (LARGE, "np.frombuffer(T, np.int8)[0] = 1"),
    (LARGE, "np.clip(T, 1, 2, T)"),
    (LARGE, "np.broadcast_arrays(T, T)[0][0] = 1"),
    (LARGE, "np.atleast_2d(T)[0, 0] = 1"),
    (LARGE, "T.T[0] = 1"),
    (LARGE, "np.lib.stride_tricks.as_strided(T, (2,), (8,))[0] = 1"),
    (LARGE, "for cell in np.nditer(T):\n    cell[()] = 1"),
]


@each_mode
@pytest.mark.parametrize(("before", "change"), CHANGES, ids=[each for _, each in CHANGES])
def test_a_change_that_could_outlast_the_game_is_refused(before, change, jit):
    define(before, f"{change}\nhigh = False")
    with pytest.raises(UpcardError, match="policy mine"):
        play(jit)


@pytest.mark.parametrize(
    ("before", "count"),
    [
        ("C = itertools.count(1)", "next(C)"),
        ("class C:\n    n = 0", "setattr(C, 'n', C.n + 1) or C.n"),
        ("n = 0", "globals().update(n=n + 1) or n"),
        ("B = bytearray()", "B.append(1) or len(B)"),
        (
            "class C:\n    n = 0\n    def up(self):\n        type(self).n += 1\n        return self.n\n"  # noqa: E501
            "it = C()",
            "it.up()",
        ),
    ],
)
def test_what_has_no_read_only_form_starts_afresh_with_each_game(before, count):
    decisions = "palace.set_note(view, 0, palace.note(view, 0) + 1)"
    define(before, f"{decisions}\nhigh = False\nassert ({count}) == palace.note(view, 0)")
    assert play(jit=False).to_dict()["games"] == 3


@pytest.mark.parametrize("function", ["ascontiguousarray", "asfortranarray"])
def test_a_writable_form_of_a_constant_array_is_a_copy(function):
    define(LARGE, f"np.{function}(T)[0] += 1\nhigh = False\nassert T[view.seat] == 0")
    assert play(jit=True).to_dict()["games"] == 3


@each_mode
@pytest.mark.parametrize(
    "read", ["view['_pri' + 'vate']", "view[3]", "getattr(view, '_' + 'seats')"]
)
def test_no_spelling_reaches_a_private_field(read, jit):
    define("", f"high = len({read}) > 0")
    with pytest.raises(UpcardError, match="policy mine"):
        play(jit)


@pytest.mark.parametrize(
    ("before", "high"),
    [
        ("", "(view.pile_size > 3) + (view.stock_size > 3) == 2"),
        ("", "view.hand * 6364136223846793005 < 0"),
        ("", "~view.can_pick_up == 1"),
        ("", "2 ** -view.pile_size > 0"),
        ("", "params['n'] + view['pile_size'] > 2"),
        ("T = np.arange(16)", "(T[view.top] > 3) + (T[view.top] > 8) == 2"),
        ("T = np.full(16, 100, np.int8)", "T[view.top] + T[3] > 0"),
        ("", "palace.random_float(view) < 0.5"),
    ],
)
def test_a_policy_plays_the_same_games_compiled_and_not(before, high):
    define(before, f"high = {high}")
    assert play(jit=True).games.equals(play(jit=False).games)


def test_printing_changes_no_game_and_prints_once(capsys):
    high = "high = T[view.top] + T[3] > 0"
    define("T = np.full(16, 100, np.int8)", high)
    compiled = play(jit=True).games
    shown = "\nif view.moves < 2:\n    print('I hold', palace.show(view.hand))"
    define("T = np.full(16, 100, np.int8)", high + shown)
    assert play(jit=False).games.equals(compiled)
    once = capsys.readouterr().out.splitlines()
    assert 3 <= len(once) == len(set(once)) and all(line[:6] == "I hold" for line in once)


def test_a_sum_of_comparisons_counts(upcard):
    line = f"simulate palace --plugin {FAULTY}/bool_sum.py --seat lowest:play=both --seat lowest"
    found = upcard(f"{line} --games 40 --seed 1 --format json --no-jit")
    assert found.json["players"][0]["win_rate"] == 0.325 and "Note" not in found.err


@pytest.mark.parametrize("mode", ["", "--no-jit"])
def test_a_parameter_cannot_be_spent(upcard, mode):
    line = f"simulate palace --plugin {FAULTY}/params_subscript.py --seat lowest:play=spendy {mode}"
    assert '(`params["budget"] -= 1`): a policy may not assign' in upcard(line).refusal


@each_mode
@pytest.mark.parametrize(
    ("kind", "value", "is_held"),
    [
        ("note", "2**53", True),
        ("note", "2**60", True),
        ("note", "1e300", True),
        ("note", "2**53 + 1", False),
        ("note", "-(2**53) - 1", False),
        ("note", "2**63 - 256", False),
        ("whole_note", "2**63 - 1", True),
        ("whole_note", "-3.0", True),
        ("whole_note", "0.5", False),
        ("whole_note", "1e300", False),
    ],
)
def test_a_note_holds_a_number_exactly_or_refuses_it(kind, value, is_held, jit):
    body = f"palace.set_{kind}(view, 7, V)\nassert palace.{kind}(view, 7) == V\nhigh = False"
    define(f"V = {value}", body)
    if is_held:
        assert play(jit, 1).to_dict()["games"] == 1
    else:
        with pytest.raises(RunError, match=f"ValueError: set_{kind} "):
            play(jit, 1)


def test_a_whole_note_holds_cards_and_starts_each_game_empty(upcard):
    text = (FAULTY / "note_drops_cards.py").read_text()
    Path("mine.py").write_text(text)
    line = (
        "simulate rummy --plugin mine.py --games 200 --seed 1 --format json --seat greedy:discard"
    )
    status, _, err = upcard(f"{line}=remember")
    assert status == 1 and "set_whole_note" in err and "rummy.set_note(view, 0, view.hand)" in err
    fresh = "assert view.turns > 1 or view.hand_number or not rummy.whole_note(view, 0)\n    "
    text = text.replace("rummy.note", "rummy.whole_note")
    Path("mine.py").write_text(text.replace("rummy.set_note", f"{fresh}rummy.set_whole_note"))
    assert upcard(f"{line}=remember").json["means"] == upcard(f"{line}=direct").json["means"]
    assert palace.whole_note is rummy.whole_note


@pytest.mark.parametrize("mode", ["", "--no-jit"])
def test_recursion_without_end_is_shown_its_line(upcard, mode):
    line = f"simulate palace --plugin {FAULTY}/runaway_recursion.py --seat lowest:play=runaway"
    status, _, err = upcard(f"{line} --games 9 --seed 1 {mode}")
    assert status == 1 and "RecursionError" in err and "(`return 1 + depth(n + 1) % 7" in err


@pytest.mark.parametrize(
    "before",
    [
        "def f(n):\n    return 0 if n < 0 else f(n + 1)",
        "def f(n):\n    return 0 if n < 0 else g(n)\ndef g(n):\n    return 0 if n < 0 else -f(n)",
    ],
)
def test_tail_and_mutual_recursion_end_too(before):
    define(before, "high = f(view.moves) > 0")
    with pytest.raises(RunError, match="RecursionError"):
        play(jit=True)


def test_deep_recursion_that_ends_is_played():
    define("def f(n):\n    return 0 if n == 0 else f(n - 1) + 1", "high = f(900) != 900")
    assert play(jit=True).to_dict()["games"] == 3


@pytest.mark.parametrize(
    ("mode", "place"), [("", "(`def spin(view, params):`)"), ("--no-jit", "endless_loop.py, line")]
)
def test_ctrl_c_names_a_policy_that_never_returns(mode, place):
    """The program presses Ctrl-C itself, once the table has stood still for a second."""
    program = f"""
import os, signal, threading, time
from simulator.cli.main import main
from simulator.policies import seating
def press():
    turns = []
    while len(turns) < 5 or len(set(turns[-5:])) > 1 or not turns[-1]:
        time.sleep(0.25)
        turns.append(next(map(seating.turn_on, list(seating._in_play)), None))
        turns[-1] = turns[-1] if turns[-1] and turns[-1].deal else None
    os.kill(os.getpid(), {signal.SIGINT.value})
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press, daemon=True).start()
main()"""
    line = f"simulate palace --plugin {FAULTY}/endless_loop.py --seat lowest:play=spin --seed 1"
    command = [sys.executable, "-c", program, *line.split(), "--threads", "1", *mode.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=600)
    assert done.returncode == 130
    assert "play policy spin ha" in done.stderr and place in done.stderr


def test_numbas_settings_cannot_switch_off_index_checks(tmp_path):
    (tmp_path / ".numba_config.yaml").write_text("boundscheck: 0")
    (tmp_path / "mine.py").write_text(
        (FAULTY / "boundscheck_cached.py").read_text().replace("123456789", str(os.getpid()))
    )
    line = "simulate palace --games 10 --seat lowest:play=mine --plugin mine.py"
    done = subprocess.run([UPCARD, *line.split()], cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 1 and b"IndexError" in done.stderr


def test_our_llvm_settings_do_not_reach_the_users_own_code():
    program = f"""
import json, re, numba, simulator
from simulator import palace
def assembly():
    @numba.njit("int64(int64, int64)")
    def f(k, x):
        if k == 0: return x + 3
        if k == 1: return x * 7
        if k == 2: return x ^ 99
        if k == 3: return x * x
        if k == 4: return x >> 3
        if k == 5: return x - 11
        return 0
    return re.findall(r"^\\t([a-z]\\w+)", f.inspect_asm(f.signatures[0]), re.M)
before = assembly()
@palace.policy("play")
def mine(view, params):
    return palace.play(palace.lowest(view.playable), 1 + (view.moves == -{os.getpid()}))
simulator.simulate("palace", "lowest:play=mine", games=1)
print(json.dumps([before, assembly()]))"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    before, after = json.loads(done.stdout)
    assert before == after and b"Compiling" in done.stderr
