import os
import signal
import threading
import time
from concurrent.futures import CancelledError
from contextlib import closing

import pytest

import simulator
from simulator import InputError, RunError
from simulator.analysis.study import execute
from simulator.core.contract.game import find_game
from simulator.runs.execution.progress import Progress
from simulator.runs.execution.runner import CHUNKS_A_WORKER, Runner
from simulator.runs.execution.workers import Threads
from simulator.runs.tasks import jobs
from simulator.runs.tasks.jobs import Games, Job, RunningJob
from tests.runs.helpers import CALLS, QUIET, DivisorStudy, match_of, numbers_of, printed

NEVER_SO_MANY = "1e12"


@pytest.fixture
def runner():
    with closing(Threads(3)) as workers:
        yield Runner(1, workers, Progress(shown=False))


@pytest.mark.parametrize("chunk_deals", [None, 1, 7, 1000])
def test_every_game_comes_once_and_in_order(runner, chunk_deals):
    runner.chunk_deals = chunk_deals
    chunks = runner.run([match_of(rotate=True)], range(5, 300), numbers_of)
    assert [number for chunk in chunks for number in chunk] == list(range(10, 600))


@pytest.mark.parametrize("kind", CALLS)
def test_threads_and_chunks_change_nothing(kind, monkeypatch):
    alone = CALLS[kind](games=150, seed=5, **QUIET)
    monkeypatch.setattr(Threads, "most_games", 40)
    assert printed(CALLS[kind](games=150, seed=5, threads=2)) == printed(alone)


def test_plain_python_plays_the_same_games():
    compiled, plain = (simulator.simulate("palace", games=9, seed=2, jit=jit) for jit in (1, 0))
    assert plain.games.equals(compiled.games)


def test_few_chunks_are_in_flight_and_none_is_large(runner, monkeypatch):
    submitted, submit = [], runner.workers.submit
    runner.workers.most_games = 64
    monkeypatch.setattr(
        runner.workers, "submit", lambda deals: submitted.append(deals) or submit(deals)
    )
    for taken, _ in enumerate(runner.run([match_of()], range(5000), numbers_of)):
        assert len(submitted) - taken <= CHUNKS_A_WORKER * runner.workers.width
    assert max(map(len, submitted)) == 64


def test_a_run_that_was_let_go_leaves_the_next_one_whole(runner):
    assert next(runner.run([match_of()], range(10**12), numbers_of)) == [0]
    assert sum(map(len, runner.run([match_of()], range(500), numbers_of))) == 500


def test_a_stopped_shift_gives_no_cut_chunk():
    shift = RunningJob(Job(Games((match_of(),)), 1, numbers_of))
    threading.Timer(0.05, shift.stop).start()
    with pytest.raises(CancelledError):
        shift.play(range(5_000_000))


def test_a_task_of_another_kind_gives_its_rows_in_order():
    table = execute(DivisorStudy(find_game("palace"), 10), threads=2)
    assert table["number"].tolist() == [4, 6, 6, 8, 8, 9]


def test_of_many_faults_the_first_game_is_reported(tmp_path):
    (tmp_path / "bad.py").write_text(
        "from simulator import palace\n"
        "@palace.policy('play')\n"
        "def rash(view, params):\n"
        "    return palace.play(palace.lowest(view.playable), 9 if view.pile_size > 24 else 1)\n"
    )
    messages = set()
    for threads in (1, 4):
        with pytest.raises(RunError, match="policy rash chose an illegal action") as caught:
            simulator.simulate(
                "palace", "lowest:play=rash", seed=1, threads=threads, plugins=tmp_path / "bad.py"
            )
        messages.add(str(caught.value))
    assert len(messages) == 1


def press_ctrl_c_once_games_are_played(monkeypatch):
    advance, pressed = Progress.advance, []

    def advance_and_press(progress, games, **more):
        advance(progress, games, **more)
        if progress.games > 1000 and not pressed:
            pressed.append(progress.games)
            os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(Progress, "advance", advance_and_press)
    return pressed


def test_ctrl_c_gives_exactly_the_games_so_far_and_a_stored_run_keeps_them(monkeypatch, tmp_path):
    pressed = press_ctrl_c_once_games_are_played(monkeypatch)
    cut = simulator.simulate("palace", games=NEVER_SO_MANY, seed=1, out=tmp_path, **QUIET)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert cut.partial
    assert cut.games.equals(simulator.simulate("palace", games=pressed[0], seed=1).games)
    assert printed(simulator.load(tmp_path)) == printed(cut)


def test_ctrl_c_exits_with_130_and_marks_the_results(monkeypatch, command):
    press_ctrl_c_once_games_are_played(monkeypatch)
    status, out, err = command("simulate", "palace", "--games", NEVER_SO_MANY, "--threads", 1)
    assert status == 130
    assert "PARTIAL" in out
    assert "Ctrl-C" in err


@pytest.mark.parametrize("stuck", ["chunk_player", "play"])
def test_ctrl_c_waits_neither_for_the_compiler_nor_for_a_policy(monkeypatch, stuck):
    released, came_back = threading.Event(), []

    def hang(*_):
        time.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        came_back.append(released.wait(30))

    monkeypatch.setattr(jobs.Games if stuck == "chunk_player" else jobs.MatchPlayers, stuck, hang)
    with pytest.raises(KeyboardInterrupt):
        simulator.simulate("palace", games=1, **QUIET)
    assert not came_back
    released.set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threads": 0}, "threads: 0 is not allowed"),
        ({"seed": -1}, "seed: -1 is not allowed"),
        ({"outt": "x"}, "did you mean 'out'"),
        ({"out": ""}, "named by its folder"),
        ({"out": True}, "named by its folder"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        simulator.simulate("palace", games=1, **options)
