import pytest

from simulator.runs.execution.runner import CHUNKS_A_WORKER, ChunkSizes
from simulator.runs.execution.workers import Threads

PLENTY = 10**12


@pytest.mark.parametrize(
    ("seconds_a_game", "size"), [(1e-8, Threads.most_games), (1e-5, 5000), (0.02, 3), (60, 1)]
)
def test_chunks_soon_take_their_time_with_every_worker_busy(seconds_a_game, size):
    sizes = ChunkSizes(Threads(64), 1, None)
    assert (sizes.next_size(PLENTY), sizes.most_in_flight) == (1, 64)
    for _ in range(7):
        items = sizes.next_size(PLENTY)
        sizes.learn(items, items * seconds_a_game)
    assert sizes.next_size(PLENTY) == pytest.approx(size, rel=0.001)
    assert sizes.most_in_flight == CHUNKS_A_WORKER * 64


def test_tiny_chunks_are_few_and_the_last_items_are_shared_out():
    sizes = ChunkSizes(Threads(4), 1, None)
    sizes.learn(1, 1e-6)
    assert sizes.most_in_flight == 2
    sizes.learn(1000, Threads.chunk_seconds)
    assert [sizes.next_size(left) for left in (PLENTY, 1000)] == [1001, 251]


def test_chunks_grow_with_a_long_run_up_to_a_limit():
    sizes, seconds = ChunkSizes(Threads(1), 1, None), []
    while sum(seconds) < 60:
        items = sizes.next_size(PLENTY)
        seconds.append(items * 1e-5)
        sizes.learn(items, seconds[-1])
    assert seconds[8] == pytest.approx(Threads.chunk_seconds, rel=0.01)
    assert seconds[-1] == pytest.approx(Threads.most_seconds, rel=0.01)
