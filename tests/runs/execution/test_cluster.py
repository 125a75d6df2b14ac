"""A real scheduler and real workers, on loopback."""

import socket
import sys
from contextlib import closing

import pytest
from distributed import Client

import simulator
from benchmarks.local_cluster import LocalCluster
from simulator import InputError, RunError
from simulator.analysis.study import execute
from simulator.core.contract.game import find_game
from simulator.runs.execution import cluster
from simulator.runs.execution import job_pickling as parcels
from simulator.runs.execution.progress import Progress
from tests.runs import helpers
from tests.runs.helpers import CALLS, PLUGIN, QUIET, printed, stored_rows

pytestmark = pytest.mark.slow


PATIENCE = 120


@pytest.fixture(scope="module")
def machines():
    with closing(LocalCluster()) as machines:
        machines.add_worker()
        yield machines


@pytest.fixture(scope="module")
def client(machines):
    with Client(machines.address, timeout=PATIENCE, set_as_default=False) as client:
        client.wait_for_workers(1, PATIENCE)
        yield client


def once_games_are_played(monkeypatch, games, deed):
    advance, deeds = Progress.advance, [deed]

    def advance_and_act(progress, played, **more):
        advance(progress, played, **more)
        if progress.games > games and deeds:
            deeds.pop()()

    monkeypatch.setattr(Progress, "advance", advance_and_act)


@pytest.mark.parametrize("kind", CALLS)
def test_every_command_gives_what_one_thread_gives(kind, client):
    remote = CALLS[kind](games=40, seed=1, client=client)
    assert printed(remote) == printed(CALLS[kind](games=40, seed=1, **QUIET))
    assert client.status == "running"


def test_positions_are_evaluated_and_stored_there_too(client, tmp_path):
    plays = simulator.sample_positions("palace", "play", 30, seats="lowest", seed=1, **QUIET)
    remote = plays.evaluate("lowest", games=20, seed=1, client=client, out=tmp_path)
    assert remote.summary().equals(plays.evaluate("lowest", games=20, seed=1, **QUIET).summary())


def test_a_worker_killed_midway_changes_nothing(machines, client, tmp_path, monkeypatch, command):
    words = ["simulate", "palace", "--games", "150k", "--seed", 1, "--format", "json", "--out"]
    _, alone, _ = command(*words, tmp_path / "alone", "--threads", 1)
    doomed = machines.add_worker("--name", "doomed")
    client.wait_for_workers(2, PATIENCE)
    held = []

    def kill():
        named = client.scheduler_info()["workers"].items()
        (address,) = (address for address, worker in named if worker["name"] == "doomed")
        held.append(bool(client.processing()[address]))
        if held[-1]:
            doomed.kill()
        else:
            once_games_are_played(monkeypatch, 0, kill)

    monkeypatch.setattr(cluster.Cluster, "most_games", 5000)
    once_games_are_played(monkeypatch, 30_000, kill)
    status, out, _ = command(*words, tmp_path / "remote", "--scheduler", machines.address)
    assert held[-1], "the worker had chunks in hand"
    assert (status, out) == (0, alone)
    assert stored_rows(tmp_path / "remote").equals(stored_rows(tmp_path / "alone"))


def test_a_plug_in_travels_with_its_neighbours(client, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "our_limits.py").write_text(
        "import threading\nLOCK = threading.Lock()\nLIMIT = 11\n"
        "def is_high(rank):\n    return rank >= LIMIT\n"
    )
    (tmp_path / "mine.py").write_text(
        "import our_limits\n"
        + PLUGIN.replace(
            "rank >= LIMIT", "our_limits.is_high(rank) and rank < our_limits.LIMIT + 3"
        )
    )
    run = {"seats": "lowest:play=stingy", "games": 300, "seed": 1, "plugins": tmp_path / "mine.py"}
    remote = simulator.simulate("palace", **run, client=client)
    assert remote.games.equals(simulator.simulate("palace", **run).games)


def test_a_policy_from_a_cell_travels_and_so_does_its_next_version(client):
    found = []
    for source in (PLUGIN, PLUGIN.replace("LIMIT = 12", "LIMIT = 5")):
        exec(compile(source, "<cell>", "exec"), {"__name__": "__main__"})
        run = {"seats": "lowest:play=stingy", "games": 300, "seed": 1}
        found.append(printed(simulator.simulate("palace", **run, client=client)))
        assert found[-1] == printed(simulator.simulate("palace", **run))
    assert found[0] != found[1]


def test_a_searcher_travels_in_a_parcel_that_is_sent_once(client, monkeypatch):
    monkeypatch.setattr(cluster, "_LARGEST_SENT_EACH_TIME", 0)
    run = {"seats": ["lowest:play=search,play.rollouts=6", "lowest"], "games": 5, "seed": 1}
    remote = simulator.simulate("palace", **run, client=client)
    assert printed(remote) == printed(simulator.simulate("palace", **run))


def test_a_fault_reads_as_it_does_at_home(client, plugin):
    plugin.write_text(PLUGIN.replace("min(held, params.keep)", "9"))
    messages = []
    for where in ({"client": client}, QUIET):
        with pytest.raises(RunError, match="illegal action") as caught:
            simulator.simulate("palace", "lowest:play=stingy", seed=1, plugins=plugin, **where)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


def test_a_worker_with_another_built_in_policy_is_refused(client, monkeypatch):
    from upcard_strategies.palace import play

    monkeypatch.setattr(play, "lowest_play", lambda view: 0)
    monkeypatch.setattr(cluster, "RunningJob", lambda job: None)
    with pytest.raises(RunError, match="is refused: it has other code for play policy lowest"):
        simulator.simulate("palace", games=1, client=client)


def test_code_that_the_cluster_lacks_is_one_clear_error(client, monkeypatch):
    monkeypatch.setitem(sys.modules, "only_here", helpers)
    monkeypatch.setattr(helpers.Divisors, "__module__", "only_here")
    with pytest.raises(RunError, match=r"the cluster failed \(ModuleNotFound.*Upcard and Dask"):
        execute(helpers.DivisorStudy(find_game("palace"), 10), client=client)


def test_a_scheduler_without_workers_is_waited_for_and_its_loss_is_an_error(monkeypatch):
    notices = []
    with closing(LocalCluster()) as empty:
        monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
        monkeypatch.setattr(cluster, "notice", lambda text: (notices.append(text), empty.close()))
        with pytest.raises(RunError, match="the scheduler was lost"):
            simulator.simulate("palace", games=10, scheduler=empty.address)
    assert notices == ["The scheduler has no workers. Waiting for `dask worker` to join."]


@pytest.mark.parametrize("listening", [False, True])
def test_a_closed_or_silent_port_is_an_error(command, monkeypatch, tmp_path, listening):
    assert cluster.CONNECT_SECONDS + cluster._GRACE_SECONDS <= 10
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        status, _, err = command("simulate", "palace", "--scheduler", address, "--out", tmp_path)
    assert status == 1
    assert err.startswith(f"Error: cannot reach a Dask scheduler at {address};")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(
            ({"scheduler": address}, "address is like tcp://HOST:8786")
            for address in ("", "8786", "127.0.0.1", "127.0.0.1:99999", "http://127.0.0.1:1", 8786)
        ),
        ({"client": "tcp://127.0.0.1:1"}, "must be a synchronous distributed.Client"),
        ({"client": object(), "scheduler": ""}, "not both"),
        ({"scheduler": "", "jit": False}, "--no-jit plays on this machine alone"),
    ],
)
def test_bad_options_are_refused_before_any_connection(options, message, monkeypatch):
    monkeypatch.setattr(cluster, "in_background", lambda _: pytest.fail("it tried to connect"))
    with pytest.raises(InputError, match=message):
        simulator.simulate("palace", games=1, **options)


def test_without_dask_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install '\.\[cluster\]'"):
        simulator.simulate("palace", games=1, scheduler="")


def test_a_worker_with_another_engine_is_refused(client, monkeypatch):
    monkeypatch.setattr(parcels, "source_digest", lambda _: "0123")
    with pytest.raises(RunError, match=r"worker tcp://127.* its engine is \w+, not 0123"):
        simulator.simulate("palace", games=1, client=client)


def test_counters_and_recordings_are_made_there_too(client, tmp_path):
    @simulator.palace.counter("play")
    def singles(view, action):
        return simulator.palace.action_count(action) == 1

    options = {"games": 40, "seed": 1, "counts": "singles", "by": "tens_dealt", "record": "play"}
    local = simulator.simulate("palace", **options, **QUIET)
    for out in (None, tmp_path):
        remote = simulator.simulate("palace", **options, client=client, out=out)
        assert remote.to_dict() == local.to_dict()
        assert remote.decisions.equals(local.decisions)


def test_a_python_policy_travels_with_its_helpers(client, tmp_path):
    (plugin := tmp_path / "bot.py").write_text(
        "from simulator import palace\n"
        "ORDER = {'pick_up': 1}\n"
        "@palace.policy('play', python=True)\n"
        "def keen(seen, params):\n"
        "    return min(seen.legal_actions, key=lambda a: ORDER.get(a.kind, seen.rng.random()))\n"
    )
    options = {"seats": ["lowest:play=keen", "lowest"], "games": 20, "seed": 1, "plugins": plugin}
    remote = simulator.simulate("palace", client=client, **options)
    assert printed(remote) == printed(simulator.simulate("palace", **options, **QUIET))
