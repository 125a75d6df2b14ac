"""What Python and machine code spell differently gives the same numbers, and fair ones."""

import itertools
from collections import Counter

import numpy as np
from scipy.stats import chisquare

from simulator.compiler.native import native
from simulator.core import jit as primitives
from simulator.core.engine import random_streams as streams
from simulator.core.jit import kernel, new

EDGES = [0, 1, -1, 2**63 - 1, -(2**63), 0x0F00, 0x1234_5678_9ABC_DEF0]


@kernel
def _all_primitives(a, b, results):
    results[0] = primitives.wrapping_add(a, b)
    results[1] = primitives.wrapping_multiply(a, b)
    results[2] = primitives.unsigned_shift(a, 1 + (b & 31))
    results[3] = primitives.bit_count(a)
    results[4] = primitives.lowest_bit(a)
    results[5] = primitives.highest_bit(a)
    results[6] = (1 if primitives.rarely(a) else 0) + (2 if primitives.usually(a < b) else 0)
    for bit in primitives.each(a):
        results[7] = primitives.wrapping_multiply(results[7], 3) ^ bit


def test_both_forms_agree_at_the_edges():
    for a, b in itertools.product(EDGES, repeat=2):
        compiled, interpreted = np.zeros((2, 8), np.int64)
        native(_all_primitives)(a, b, compiled)
        _all_primitives(a, b, interpreted)
        assert compiled.tolist() == interpreted.tolist()


def test_a_stream_is_splitmix64():
    stream = new(streams.Stream)
    words = [streams.next_word(stream) % 2**64 for _ in range(2)]
    assert words == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_every_order_of_a_shuffle_is_as_likely():
    stream, orders = new(streams.Stream), Counter()
    for deal in range(2400):
        streams.start_stream(stream, streams.deal_key(1, deal), streams.DEAL, 0)
        items = [0, 1, 2, 3]
        streams.shuffle(stream, items, 4)
        orders[tuple(items)] += 1
    assert len(orders) == 24 and chisquare(list(orders.values())).pvalue > 1e-4


def test_neighbouring_seeds_share_no_deal():
    assert len({streams.deal_key(seed, deal) for seed in range(50) for deal in range(50)}) == 2500
