"""The catalog of a game's strategies."""

import subprocess
import sys

ALL_AT_ONCE = """
from concurrent.futures import ThreadPoolExecutor
from simulator.core.contract.game import find_game
from simulator.policies.strategy_specs import parse_strategy

game = find_game("palace")
with ThreadPoolExecutor(4) as pool:
    print(*(each.label for each in pool.map(parse_strategy, [game] * 4, ["master"] * 4)))
"""


def test_a_thread_waits_for_the_built_ins_that_another_is_loading():
    printed = subprocess.check_output([sys.executable, "-c", ALL_AT_ONCE], text=True)
    assert printed.split() == ["master"] * 4
